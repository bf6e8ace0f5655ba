#include "ir/cfg.h"

// A reachable block in Lengauer and Tarjan's search for dominators. All but `block` are numbers in the preorder of the
// walk, which index these.
typedef struct {
    BlockId block;
    uint32_t ancestor; // its parent in the walk, until paths are compressed
    uint32_t parent, semidominator, dominator;
    uint32_t lowest;       // the one with the least semidominator on the way to `ancestor`
    uint32_t bucket, next; // the list of those whose semidominator it is
} Vertex;

// Successors are walked last first, which leaves edge 0 of a branch straight after it in the order. Leaves each block's
// number in the preorder in `enter`.
static void order_blocks(const Function *function, Cfg *cfg, Vertex *vertices, Arena *arena) {
    Predecessor *stack = NEW_ARRAY(arena, Predecessor, cfg->block_count);
    uint32_t seen = 1;
    vertices[0] = (Vertex){0};
    uint32_t depth = 0, free = cfg->block_count;
    stack[depth++] = (Predecessor){0, block_at(function, 0)->edges.count};
    cfg->blocks[0].position = 0;
    while (depth) {
        Predecessor *top = &stack[depth - 1];
        if (!top->edge) {
            cfg->order[--free] = top->block;
            depth--;
            continue;
        }
        BlockId next = block_at(function, top->block)->edges.items[--top->edge].target;
        if (next == NO_BLOCK) continue;
        cfg->blocks[next].predecessor_count++;
        if (is_reachable(cfg, next)) continue;
        cfg->blocks[next].position = 0;
        uint32_t parent = cfg->blocks[top->block].enter, number = cfg->blocks[next].enter = seen++;
        vertices[number] = (Vertex){next, parent, parent, .semidominator = number, .lowest = number};
        stack[depth++] = (Predecessor){next, block_at(function, next)->edges.count};
    }
    cfg->order += free;
    cfg->reachable_count = cfg->block_count - free;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) cfg->blocks[cfg->order[i]].position = i;
}

static void list_predecessors(const Function *function, Cfg *cfg, Arena *arena) {
    for (BlockId id = 0; id < cfg->block_count; id++) {
        cfg->blocks[id].predecessors = NEW_ARRAY(arena, Predecessor, cfg->blocks[id].predecessor_count);
        cfg->blocks[id].predecessor_count = 0;
    }
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const Block *block = block_at(function, cfg->order[i]);
        for (uint32_t edge = 0; edge < block->edges.count; edge++) {
            BlockId target = block->edges.items[edge].target;
            if (target == NO_BLOCK) continue;
            BlockFacts *facts = &cfg->blocks[target];
            facts->predecessors[facts->predecessor_count++] = (Predecessor){cfg->order[i], edge};
        }
    }
}

// The vertex with the least semidominator above `start`, among those from `first_linked` on.
static uint32_t lowest_above(Vertex *vertices, uint32_t start, uint32_t first_linked, uint32_t *stack) {
    uint32_t depth = 0;
    for (uint32_t at = start; vertices[at].ancestor >= first_linked; at = vertices[at].ancestor) stack[depth++] = at;
    while (depth) {
        Vertex *vertex = &vertices[stack[--depth]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->lowest].semidominator < vertices[vertex->lowest].semidominator)
            vertex->lowest = above->lowest;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].lowest;
}

// Takes O(m log n) steps on any graph.
static void find_dominators(Cfg *cfg, Vertex *vertices, Arena *arena) {
    uint32_t *stack = NEW_ARRAY(arena, uint32_t, cfg->reachable_count);
    for (uint32_t number = cfg->reachable_count; --number;) {
        Vertex *vertex = &vertices[number], *parent = &vertices[vertex->parent];
        const BlockFacts *facts = &cfg->blocks[vertex->block];
        for (uint32_t p = 0; p < facts->predecessor_count; p++) {
            uint32_t from = cfg->blocks[facts->predecessors[p].block].enter;
            if (from > number) from = vertices[lowest_above(vertices, from, number + 1, stack)].semidominator;
            if (from < vertex->semidominator) vertex->semidominator = from;
        }
        vertex->next = vertices[vertex->semidominator].bucket;
        vertices[vertex->semidominator].bucket = number;
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next) {
            uint32_t lowest = lowest_above(vertices, parent->bucket, number, stack);
            vertices[parent->bucket].dominator =
                vertices[lowest].semidominator < vertex->parent ? lowest : vertex->parent;
        }
    }
    for (Vertex *vertex = vertices + 1; vertex < vertices + cfg->reachable_count; vertex++) {
        if (vertex->dominator != vertex->semidominator) vertex->dominator = vertices[vertex->dominator].dominator;
        cfg->blocks[vertex->block].dominator = vertices[vertex->dominator].block;
    }
}

static void number_dominator_tree(Cfg *cfg) {
    // `leave` first counts each subtree, then marks the next free number inside it.
    for (uint32_t i = cfg->reachable_count; i--;) {
        BlockFacts *facts = &cfg->blocks[cfg->order[i]];
        facts->leave++;
        if (i) cfg->blocks[facts->dominator].leave += facts->leave;
    }
    cfg->blocks[0].leave = 1;
    for (uint32_t i = 1; i < cfg->reachable_count; i++) {
        BlockFacts *facts = &cfg->blocks[cfg->order[i]], *above = &cfg->blocks[facts->dominator];
        facts->enter = above->leave;
        above->leave += facts->leave;
        facts->leave = facts->enter + 1;
    }
}

// `enclosing` leads from a loop to some loop around it, or to itself. Each search halves the path that it takes.
static BlockId outermost_known_loop(BlockId *enclosing, BlockId loop) {
    for (; enclosing[loop] != loop; loop = enclosing[loop]) enclosing[loop] = enclosing[enclosing[loop]];
    return loop;
}

// Walks back from the latches. Inner loops are already known, and are stepped over whole.
static void collect_loop(Cfg *cfg, BlockId header, BlockId *enclosing, Refs *work, Arena *arena) {
    BlockFacts *head = &cfg->blocks[header];
    for (uint32_t p = 0; p < head->predecessor_count; p++)
        if (dominates(cfg, header, head->predecessors[p].block)) PUSH(arena, *work, head->predecessors[p].block);
    if (work->count) head->loop = enclosing[header] = header;
    while (work->count) {
        BlockId id = work->items[--work->count];
        if (cfg->blocks[id].loop == NO_BLOCK) {
            cfg->blocks[id].loop = header;
        } else {
            id = outermost_known_loop(enclosing, cfg->blocks[id].loop);
            if (id == header) continue;
            cfg->blocks[id].outer_loop = enclosing[id] = header;
        }
        for (uint32_t p = 0; p < cfg->blocks[id].predecessor_count; p++)
            PUSH(arena, *work, cfg->blocks[id].predecessors[p].block);
    }
}

// Two equally long leaps make one, so that any loop further out is a logarithmic number of leaps and steps away.
static BlockId far_loop_inside(const Cfg *cfg, BlockId around) {
    const BlockFacts *near = &cfg->blocks[around], *far = &cfg->blocks[near->far_loop];
    bool are_equal = near->loop_depth - far->loop_depth == far->loop_depth - cfg->blocks[far->far_loop].loop_depth;
    return are_equal ? far->far_loop : around;
}

static void find_loops(Cfg *cfg, Arena *arena) {
    Refs work = {0};
    BlockId *enclosing = NEW_ARRAY(arena, BlockId, cfg->block_count);
    for (uint32_t i = cfg->reachable_count; i--;) collect_loop(cfg, cfg->order[i], enclosing, &work, arena);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockFacts *facts = &cfg->blocks[cfg->order[i]];
        bool is_header = facts->loop == cfg->order[i];
        BlockId around = is_header ? facts->outer_loop : facts->loop;
        facts->loop_depth = (around == NO_BLOCK ? 0 : cfg->blocks[around].loop_depth) + is_header;
        if (is_header) facts->far_loop = around == NO_BLOCK ? facts->loop : far_loop_inside(cfg, around);
    }
}

Cfg *analyze_cfg(const Function *function, Arena *arena) {
    uint32_t count = function->blocks.count;
    Cfg *cfg = NEW_ARRAY(arena, Cfg, 1);
    *cfg = (Cfg){
        .blocks = NEW_ARRAY(arena, BlockFacts, count), .block_count = count, .order = NEW_ARRAY(arena, BlockId, count)};
    for (BlockId id = 0; id < count; id++)
        cfg->blocks[id] =
            (BlockFacts){.position = NO_BLOCK, .dominator = NO_BLOCK, .loop = NO_BLOCK, .outer_loop = NO_BLOCK};
    Vertex *vertices = NEW_ARRAY(arena, Vertex, count);
    order_blocks(function, cfg, vertices, arena);
    list_predecessors(function, cfg, arena);
    find_dominators(cfg, vertices, arena);
    number_dominator_tree(cfg);
    find_loops(cfg, arena);
    return cfg;
}

static bool still_holds(const Cfg *cfg, const Function *function) {
    if (cfg->block_count != function->blocks.count) return false;
    int64_t unmatched_edges = 0;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const Block *block = block_at(function, cfg->order[i]);
        const BlockFacts *facts = &cfg->blocks[cfg->order[i]];
        unmatched_edges += (int64_t)(block->exit == EXIT_RETURN ? 0 : block->edges.count) - facts->predecessor_count;
        for (const Predecessor *from = facts->predecessors; from != facts->predecessors + facts->predecessor_count;
             from++) {
            const Block *source = block_at(function, from->block);
            if (from->edge >= source->edges.count || source->edges.items[from->edge].target != cfg->order[i])
                return false;
        }
    }
    return !unmatched_edges;
}

const Cfg *current_cfg(Function *function) {
    if (!function->last_cfg || !still_holds(function->last_cfg, function))
        function->last_cfg = analyze_cfg(function, function->arena);
    return function->last_cfg;
}

bool loop_contains(const Cfg *cfg, BlockId header, BlockId block) {
    BlockId loop = cfg->blocks[block].loop;
    uint32_t depth = cfg->blocks[header].loop_depth;
    while (loop != NO_BLOCK && cfg->blocks[loop].loop_depth > depth) {
        const BlockFacts *facts = &cfg->blocks[loop];
        loop = facts->far_loop != loop && cfg->blocks[facts->far_loop].loop_depth >= depth ? facts->far_loop
                                                                                           : facts->outer_loop;
    }
    return loop == header;
}
