#include "passes/loops/loops.h"

// An exit is followed out of this many loops, and up this many dominators. Past that, only headers are sure to run.
enum { MAX_LOOPS_LEFT = 8, MAX_CLIMB = 64 };

static Edge *edge_of(const Function *function, Predecessor from) {
    return &block_at(function, from.block)->edges.items[from.edge];
}

static Ref append_node(Function *function, Node node) {
    PUSH(function->arena, function->nodes, node);
    return function->nodes.count - 1;
}

// Sends the edges that enter the loop through a new block, unless one that only jumps there is the only way in.
static bool add_preheader(Function *function, const Cfg *cfg, BlockId header) {
    const BlockFacts *facts = &cfg->blocks[header];
    Predecessor entry = {0};
    uint32_t entry_count = 0;
    for (uint32_t i = 0; i < facts->predecessor_count; i++) {
        if (dominates(cfg, header, facts->predecessors[i].block)) continue;
        entry = facts->predecessors[i];
        entry_count++;
    }
    bool is_beside = cfg->blocks[entry.block].loop == facts->outer_loop;
    if (entry_count == 1 && block_at(function, entry.block)->exit == EXIT_JUMP && is_beside) return false;

    BlockId id = add_block(function);
    Edge *jump = add_edge(function, id, header);
    Block *preheader = block_at(function, id);
    preheader->exit = EXIT_JUMP;
    preheader->line = block_at(function, entry.block)->line;
    if (entry_count == 1) {
        Edge *edge = edge_of(function, entry);
        jump->args = edge->args;
        *edge = (Edge){.target = id, .value = edge->value};
        return true;
    }
    const Refs *params = &block_at(function, header)->params;
    for (uint32_t i = 0; i < params->count; i++) {
        Node param = *node_at(function, params->items[i]);
        param.block = id;
        Ref ref = append_node(function, param);
        PUSH(function->arena, preheader->params, ref);
        PUSH(function->arena, jump->args, ref);
    }
    for (uint32_t i = 0; i < facts->predecessor_count; i++)
        if (!dominates(cfg, header, facts->predecessors[i].block))
            edge_of(function, facts->predecessors[i])->target = id;
    return true;
}

static void describe_loop(Loops *loops, BlockId header) {
    const BlockFacts *facts = &loops->cfg->blocks[header];
    Loop *loop = &loops->by_header[header];
    *loop = (Loop){.preheader = facts->dominator, .latch = {NO_BLOCK, 0}, .every_trip = header};
    if (facts->predecessor_count != 2) return;
    loop->latch = facts->predecessors[facts->predecessors[0].block == loop->preheader];
    if (loops->cfg->blocks[loop->latch.block].loop == header) loop->every_trip = loop->latch.block;
}

static void note_exit(Loops *loops, BlockId from, BlockId header) {
    BlockId *sure = &loops->by_header[header].every_trip;
    for (unsigned steps = 0; !dominates(loops->cfg, *sure, from); steps++)
        *sure = steps < MAX_CLIMB ? loops->cfg->blocks[*sure].dominator : header;
}

// A block runs on every trip only if it dominates each way out.
static void note_exits(Loops *loops, BlockId id) {
    const Cfg *cfg = loops->cfg;
    FOR_EACH (const Edge, edge, block_at(loops->function, id)->edges) {
        BlockId header = cfg->blocks[id].loop;
        unsigned left = 0;
        for (; header != NO_BLOCK && left < MAX_LOOPS_LEFT && !loop_contains(cfg, header, edge->target); left++) {
            note_exit(loops, id, header);
            header = cfg->blocks[header].outer_loop;
        }
        for (; left == MAX_LOOPS_LEFT && header != NO_BLOCK && !loops->by_header[header].has_far_exit;
             header = cfg->blocks[header].outer_loop) {
            loops->by_header[header].every_trip = header;
            loops->by_header[header].has_far_exit = true;
        }
    }
}

void list_nodes_in_loops(Loops *loops) {
    const Node *nodes = loops->function->nodes.items;
    uint32_t count = 0;
    for (Ref ref = 1; ref < loops->node_count; ref++) {
        BlockId block = nodes[ref].block == NO_BLOCK ? 0 : nodes[ref].block;
        loops->in_loops.items[count] = ref;
        count += (loops->uses[ref] != 0) & (loops->cfg->blocks[block].loop != NO_BLOCK);
    }
    loops->in_loops.count = count;
}

Loops find_loops(PassContext *context, Function *function) {
    Arena *scratch = context->scratch;
    Loops loops = {.context = context, .function = function, .cfg = current_cfg(function)};
    bool has_changed = false;
    for (BlockId id = 0; id < loops.cfg->block_count; id++) {
        if (loops.cfg->blocks[id].loop != id) continue;
        loops.count++;
        has_changed |= add_preheader(function, loops.cfg, id);
    }
    if (has_changed) loops.cfg = current_cfg(function);
    loops.by_header = NEW_ARRAY(scratch, Loop, function->blocks.count);
    for (BlockId id = 0; id < function->blocks.count; id++)
        if (loops.cfg->blocks[id].loop == id) describe_loop(&loops, id);
    for (BlockId id = 0; id < function->blocks.count; id++)
        if (loops.cfg->blocks[id].loop != NO_BLOCK) note_exits(&loops, id);
    loops.uses = count_uses(function, loops.cfg, scratch);
    loops.node_count = function->nodes.count;
    RESERVE(scratch, loops.in_loops, loops.node_count);
    return loops;
}

void move_node(Loops *loops, Ref ref, BlockId block) {
    Function *function = loops->function;
    node_at(function, ref)->block = block;
    Ref predicate = node_at(function, ref)->predicate;
    if (!predicate) return;
    // A predicate stays in its user's block, and this one may have other users.
    if (predicate < loops->node_count && loops->uses[predicate] > 1) {
        loops->uses[predicate]--;
        predicate = append_node(function, *node_at(function, predicate));
        node_at(function, ref)->predicate = predicate;
        loops->is_out_of_order = true;
    }
    node_at(function, predicate)->block = block;
}

typedef struct {
    const Node *old;
    Node *nodes;
    uint32_t count;
    Ref *renamed;
} Numbering;

static Ref number_node(Numbering *numbering, Ref ref);

static inline Ref numbered(Numbering *numbering, Ref ref) {
    return numbering->renamed[ref] || !ref ? numbering->renamed[ref] : number_node(numbering, ref);
}

static Ref number_node(Numbering *numbering, Ref ref) {
    Node node = numbering->old[ref];
    if (node.op != OP_CONST) {
        for (unsigned i = 0; i < 3; i++) node.args[i] = numbered(numbering, node.args[i]);
        node.predicate = numbered(numbering, node.predicate);
    }
    numbering->nodes[numbering->count] = node;
    return numbering->renamed[ref] = numbering->count++;
}

// The same, for a node whose earlier operands all have their numbers.
static inline void number_next(Numbering *numbering, Ref ref) {
    const Node *node = &numbering->old[ref];
    Ref latest = (Ref)max_of(max_of(node->args[0], node->args[1]), max_of(node->args[2], node->predicate));
    if (node->op != OP_CONST && latest > ref) {
        number_node(numbering, ref);
        return;
    }
    Node *copy = &numbering->nodes[numbering->renamed[ref] = numbering->count++];
    *copy = *node;
    if (node->op == OP_CONST) return;
    for (unsigned i = 0; i < 3; i++) copy->args[i] = numbering->renamed[node->args[i]];
    copy->predicate = numbering->renamed[node->predicate];
}

static void rename_all(Refs *refs, const Ref *renamed) {
    for (uint32_t i = 0; i < refs->count; i++) refs->items[i] = renamed[refs->items[i]];
}

void restore_node_order(PassContext *context, Function *function) {
    uint32_t count = function->nodes.count, capacity = count + count / 8;
    Numbering numbering = {function->nodes.items, NEW_ARRAY(function->arena, Node, capacity), 1,
                           NEW_ZEROED(context->scratch, Ref, count)};
    numbering.nodes[0] = numbering.old[0];
    for (Ref ref = 1; ref < count; ref++)
        if (!numbering.renamed[ref]) number_next(&numbering, ref);
    arena_hand_over(function->arena, context->scratch, function->nodes.items);
    function->nodes.items = numbering.nodes;
    function->nodes.capacity = capacity;
    for (BlockId id = 0; id < function->blocks.count; id++) {
        Block *block = block_at(function, id);
        block->value = numbering.renamed[block->value];
        block->last_write = numbering.renamed[block->last_write];
        rename_all(&block->params, numbering.renamed);
        for (uint32_t i = 0; i < block->edges.count; i++) rename_all(&block->edges.items[i].args, numbering.renamed);
    }
}
