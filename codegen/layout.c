#include "codegen/layout.h"

enum { MOST_TWIN_TRIES = 4 };

static bool is_header(const Cfg *cfg, BlockId id) { return cfg->blocks[id].loop == id; }

static BlockId loop_around(const Cfg *cfg, BlockId id) {
    return is_header(cfg, id) ? cfg->blocks[id].outer_loop : cfg->blocks[id].loop;
}

BlockId *order_by_loops(const Cfg *cfg, Arena *arena) {
    BlockId *order = NEW_ARRAY(arena, BlockId, cfg->reachable_count);
    // For a header, first how many other blocks its loop has, then where the next of them goes.
    uint32_t *inside = NEW_ZEROED(arena, uint32_t, cfg->block_count), outside = 0;
    for (uint32_t i = cfg->reachable_count; i--;) {
        BlockId around = loop_around(cfg, cfg->order[i]);
        if (around != NO_BLOCK) inside[around] += inside[cfg->order[i]] + 1;
    }
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockId id = cfg->order[i], around = loop_around(cfg, id);
        uint32_t *free = around == NO_BLOCK ? &outside : &inside[around], place = *free;
        order[place] = id;
        *free += inside[id] + 1;
        inside[id] = place + 1;
    }
    return order;
}

typedef struct {
    PieceId shortcut;      // the block itself, or where it leads if it is empty
    PieceId last, leaving; // of a header: its loop's last piece, and the last of its own that can leave the loop
    PieceId approaches;    // the edges' pieces that go just before the block, linked by `next`
    uint32_t loops_before; // how many headers precede the block
    bool has_inner_loop;
} BlockPlan;

typedef struct {
    const MFunction *function;
    const Cfg *cfg;
    BlockPlan *plans;
    Piece *pieces;
    uint32_t piece_count;
    PieceId last;
    PieceId detours; // the edges' pieces that go at the very end, linked by `next`
} Layout;

static void find_shortcuts(Layout *layout) {
    const Cfg *cfg = layout->cfg;

    for (uint32_t i = cfg->reachable_count; --i;) {
        BlockId id = cfg->order[i];
        const MBlock *block = &layout->function->blocks.items[id];
        if (block->insts.count || block->edges.count != 1 || block->edges.items->moves.count || is_header(cfg, id))
            continue;
        BlockId target = block->edges.items->target;
        if (cfg->blocks[target].position > i || is_header(cfg, target))
            layout->plans[id].shortcut = layout->plans[target].shortcut;
    }
}

static void link(Layout *layout, PieceId first, PieceId second) {
    if (first != NO_PIECE) layout->pieces[first].next = second;
    if (second != NO_PIECE) layout->pieces[second].previous = first;
}

static void append(Layout *layout, PieceId piece) {
    link(layout, layout->last, piece);
    link(layout, piece, NO_PIECE);
    layout->last = piece;
}

static void append_all(Layout *layout, PieceId list) {
    for (PieceId next; list != NO_PIECE; list = next) {
        next = layout->pieces[list].next;
        append(layout, list);
    }
}

static bool is_placed(const Layout *layout, BlockId id) { return layout->pieces[id].insts; }

static bool is_same_operand(const Operand *a, const Operand *b) {
    return a->kind == b->kind && a->vreg == b->vreg && a->reg == b->reg && a->index_reg == b->index_reg &&
           a->type == b->type && a->piece == b->piece && a->id == b->id && a->number == b->number &&
           a->base == b->base && a->scale_log2 == b->scale_log2 && a->memory_bytes == b->memory_bytes;
}

static bool are_same_moves(const Insts *a, const Insts *b) {
    if (a->count != b->count) return false;
    for (const Inst *x = a->items, *y = b->items; x != a->items + a->count; x++, y++) {
        if (x->kind != y->kind || x->form != y->form || x->operand_count != y->operand_count) return false;
        for (unsigned i = 0; i < x->operand_count; i++)
            if (!is_same_operand(&x->operands[i], &y->operands[i])) return false;
    }
    return true;
}

// Many edges into one block do the same, such as the failed checks that all return 0.
static PieceId find_twin(const Layout *layout, PieceId list, const Insts *moves) {
    for (unsigned tries = 0; list != NO_PIECE && tries < MOST_TWIN_TRIES; tries++, list = layout->pieces[list].next)
        if (are_same_moves(layout->pieces[list].insts, moves)) return list;
    return NO_PIECE;
}

// The moves of an edge go before its target, where they fall into it; after its source if the edge goes back; and out
// of the way if it skips a loop, which is rare.
static PieceId route_edge(Layout *layout, BlockId from, const MEdge *edge, PieceId *successor) {
    BlockPlan *target = &layout->plans[layout->plans[edge->target].shortcut];
    if (!edge->moves.count) return *successor = target->shortcut;
    *successor = is_placed(layout, target->shortcut) ? NO_PIECE : find_twin(layout, target->approaches, &edge->moves);
    if (*successor != NO_PIECE) return target->shortcut;
    PieceId piece = *successor = layout->piece_count++;
    layout->pieces[piece] = (Piece){.insts = &edge->moves, .successors = &target->shortcut, .successor_count = 1};
    if (is_placed(layout, target->shortcut)) {
        append(layout, piece);
    } else {
        bool skips_loop = layout->pieces[from].successor_count > 1 &&
                          target->loops_before > layout->plans[from].loops_before + is_header(layout->cfg, from);
        PieceId *list = skips_loop ? &layout->detours : &target->approaches;
        layout->pieces[piece].next = *list;
        *list = piece;
    }
    return target->shortcut;
}

static bool jumps_to(const Layout *layout, PieceId piece, BlockId target) {
    return piece != NO_PIECE && layout->pieces[piece].successor_count == 1 &&
           layout->pieces[piece].successors[0] == target;
}

// Where many cases have met, their jump to `id` matters more than that of one last case in between.
static void make_way(Layout *layout, BlockId id) {
    PieceId lone = layout->last, busy = lone == NO_PIECE ? NO_PIECE : layout->pieces[lone].previous;
    if (!jumps_to(layout, lone, id) || !jumps_to(layout, busy, id) || busy >= layout->cfg->block_count) return;
    const BlockFacts *facts = layout->cfg->blocks;
    if (facts[busy].predecessor_count < 3) return;
    if (lone < layout->cfg->block_count && (facts[lone].predecessor_count > 1 || facts[lone].loop != facts[id].loop))
        return;
    layout->last = busy;
    layout->pieces[lone].next = layout->detours;
    layout->detours = lone;
}

static void place_block(Layout *layout, BlockId id) {
    const MBlock *block = &layout->function->blocks.items[id];
    append_all(layout, layout->plans[id].approaches);
    make_way(layout, id);
    PieceId *successors = NEW_ARRAY(layout->function->arena, PieceId, block->edges.count);
    layout->pieces[id] =
        (Piece){.insts = &block->insts, .successors = successors, .successor_count = block->edges.count};
    append(layout, id);
    BlockId header = is_rare(layout->function, id) ? NO_BLOCK : layout->cfg->blocks[id].loop;
    for (uint32_t i = 0; i < block->edges.count; i++) {
        BlockId target = route_edge(layout, id, &block->edges.items[i], &successors[i]);
        if (header != NO_BLOCK && block->edges.count == 2 && !loop_contains(layout->cfg, header, target))
            layout->plans[header].leaving = id;
    }
    if (header != NO_BLOCK) layout->plans[header].last = layout->last;
}

// A loop that ends in a jump to its header is turned until it ends in the branch that leaves it. Returns its top.
static PieceId rotate_loop(Layout *layout, BlockId header) {
    const BlockPlan *plan = &layout->plans[header];
    const Piece *last = &layout->pieces[plan->last];
    if (last->successor_count != 1 || last->successors[0] != header || plan->leaving == NO_PIECE) return header;
    PieceId top = layout->pieces[plan->leaving].next;
    link(layout, plan->leaving, last->next);
    link(layout, layout->pieces[header].previous, top);
    link(layout, plan->last, header);
    return top;
}

Piece *lay_out(const MFunction *function) {
    const Cfg *cfg = function->cfg;
    uint32_t most_pieces = cfg->block_count;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const MBlock *block = &function->blocks.items[cfg->order[i]];
        for (uint32_t edge = 0; edge < block->edges.count; edge++)
            most_pieces += block->edges.items[edge].moves.count > 0;
    }
    Layout layout = {.function = function,
                     .cfg = cfg,
                     .plans = NEW_ARRAY(function->arena, BlockPlan, cfg->block_count),
                     .pieces = NEW_ZEROED(function->arena, Piece, most_pieces),
                     .piece_count = cfg->block_count,
                     .last = NO_PIECE,
                     .detours = NO_PIECE};
    for (uint32_t i = 0, loops = 0; i < cfg->reachable_count; i++) {
        BlockId id = function->order[i];
        layout.plans[id] =
            (BlockPlan){.shortcut = id, .leaving = NO_PIECE, .approaches = NO_PIECE, .loops_before = loops};
        loops += is_header(cfg, id);
    }
    find_shortcuts(&layout);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockId id = function->order[i];
        if (layout.plans[id].shortcut == id && !is_rare(function, id)) place_block(&layout, id);
        if (is_header(cfg, id) && cfg->blocks[id].outer_loop != NO_BLOCK)
            layout.plans[cfg->blocks[id].outer_loop].has_inner_loop = true;
    }
    for (BlockId id = 0; id < cfg->block_count; id++)
        if (is_rare(function, id) && is_reachable(cfg, id) && layout.plans[id].shortcut == id) place_block(&layout, id);
    append_all(&layout, layout.detours);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockId id = function->order[i];
        if (is_header(cfg, id))
            layout.pieces[rotate_loop(&layout, id)].starts_inner_loop = !layout.plans[id].has_inner_loop;
    }
    return layout.pieces;
}
