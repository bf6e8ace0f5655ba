#include "ir/cfg.h"

// Successors are walked last first, which leaves edge 0 of a branch straight after it in the order.
static void order_blocks(const Function *function, Cfg *cfg, Arena *arena) {
    Predecessor *stack = NEW_ARRAY(arena, Predecessor, cfg->block_count);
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

static BlockId common_dominator(const Cfg *cfg, BlockId a, BlockId b) {
    while (a != b) {
        if (cfg->blocks[a].position > cfg->blocks[b].position)
            a = cfg->blocks[a].dominator;
        else
            b = cfg->blocks[b].dominator;
    }
    return a;
}

// One round of Cooper, Harvey and Kennedy's iteration; returns whether it changed anything. Taking the latest
// predecessor first keeps a long ladder of exits linear.
static bool refine_dominators(Cfg *cfg) {
    bool changed = false;
    for (uint32_t i = 1; i < cfg->reachable_count; i++) {
        BlockFacts *facts = &cfg->blocks[cfg->order[i]];
        BlockId common = NO_BLOCK;
        for (uint32_t p = facts->predecessor_count; p--;) {
            BlockId from = facts->predecessors[p].block;
            if (from && cfg->blocks[from].dominator == NO_BLOCK) continue;
            common = common == NO_BLOCK ? from : common_dominator(cfg, common, from);
        }
        changed |= facts->dominator != common;
        facts->dominator = common;
    }
    return changed;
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

// Whether every edge that goes back in the order goes to a dominator.
static bool is_reducible(const Cfg *cfg) {
    for (uint32_t i = 1; i < cfg->reachable_count; i++) {
        const BlockFacts *facts = &cfg->blocks[cfg->order[i]];
        for (uint32_t p = 0; p < facts->predecessor_count; p++) {
            BlockId from = facts->predecessors[p].block;
            if (cfg->blocks[from].position > i && !dominates(cfg, cfg->order[i], from)) return false;
        }
    }
    return true;
}

// The first round sees no back edges. They change nothing in a reducible graph, and would each cost a walk of its loop.
static void find_dominators(Cfg *cfg) {
    refine_dominators(cfg);
    number_dominator_tree(cfg);
    if (is_reducible(cfg)) return;
    while (refine_dominators(cfg)) continue;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) cfg->blocks[cfg->order[i]].leave = 0;
    number_dominator_tree(cfg);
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

static void find_loops(Cfg *cfg, Arena *arena) {
    Refs work = {0};
    BlockId *enclosing = NEW_ARRAY(arena, BlockId, cfg->block_count);
    for (uint32_t i = cfg->reachable_count; i--;) collect_loop(cfg, cfg->order[i], enclosing, &work, arena);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        BlockFacts *facts = &cfg->blocks[cfg->order[i]];
        bool is_header = facts->loop == cfg->order[i];
        BlockId around = is_header ? facts->outer_loop : facts->loop;
        facts->loop_depth = (around == NO_BLOCK ? 0 : cfg->blocks[around].loop_depth) + is_header;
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
    order_blocks(function, cfg, arena);
    list_predecessors(function, cfg, arena);
    find_dominators(cfg);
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
    while (loop != NO_BLOCK && cfg->blocks[loop].loop_depth > cfg->blocks[header].loop_depth)
        loop = cfg->blocks[loop].outer_loop;
    return loop == header;
}
