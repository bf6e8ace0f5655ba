// Orders each block for register pressure. Effects keep their order and pull in what they need, depth first, so a split
// vector is finished part by part. In between, a vector operation runs as soon as it can if it frees a register.
// The scalars that leave the block come last: a loop counter is then stepped after its last use, and needs no copy.
//
// What stays true:
// - Each node of the block is placed once, after its operands, and a call's results straight after the call.
// - A load may sink past a write only if the two cannot overlap, and never rises above one.
#include "codegen/selector.h"
#include "ir/alias.h"

#include <assert.h>

enum { MAX_OPERANDS = 6, MAX_WAITING_LOADS = 48, SHORT_BLOCK = 24 };

typedef struct {
    uint32_t first_user, first_operand; // in Scheduler.links
    uint32_t unplaced_users;
    uint8_t operand_count, unplaced_operands;
    bool is_placed, escapes;
    bool is_vector, is_load;
    bool may_run_early;
} Progress;

// A use within one block; a predicate's parts count as its user's. Those by one user lie together, last operand first.
typedef struct {
    Ref user, operand;
    uint32_t next; // use of the same operand
} Link;

typedef struct {
    const Function *function;
    Progress *nodes;
    Link *links;
    BlockId block;
    Ref *order, *stack, *eager;
    uint32_t placed;
    Ref waiting[MAX_WAITING_LOADS]; // loads that have been passed over
    uint32_t waiting_count;
} Scheduler;

static inline bool is_worth_running_now(const Scheduler *scheduler, Ref ref) {
    const Progress *node = &scheduler->nodes[ref];
    if (node->is_placed | node->unplaced_operands | !node->may_run_early) return false;
    for (unsigned i = 0; i < node->operand_count; i++) {
        const Progress *operand = &scheduler->nodes[scheduler->links[node->first_operand + i].operand];
        if ((operand->unplaced_users == 1) & !operand->escapes & operand->is_vector) return true;
    }
    return false;
}

static inline void release_users(Scheduler *scheduler, Ref ref) {
    scheduler->nodes[ref].is_placed = true;
    for (uint32_t at = scheduler->nodes[ref].first_user; at; at = scheduler->links[at].next)
        scheduler->nodes[scheduler->links[at].user].unplaced_operands--;
}

static void place(Scheduler *scheduler, Ref first) {
    uint32_t count = 0;
    scheduler->eager[count++] = first;
    scheduler->nodes[first].is_placed = true;
    while (count) {
        Ref ref = scheduler->order[scheduler->placed++] = scheduler->eager[--count], changed[MAX_OPERANDS + 1];
        const Progress *node = &scheduler->nodes[ref];
        assert(!node->unplaced_operands);
        unsigned changes = 0;
        for (unsigned i = node->operand_count; i--;) {
            Ref operand = changed[changes] = scheduler->links[node->first_operand + i].operand;
            changes += --scheduler->nodes[operand].unplaced_users == 1;
        }
        changed[changes++] = ref;
        release_users(scheduler, ref);
        if (!node->is_vector && node_at(scheduler->function, ref)->op != OP_STORE) continue;
        for (unsigned i = 0; i < changes; i++) {
            for (uint32_t at = scheduler->nodes[changed[i]].first_user; at; at = scheduler->links[at].next) {
                Ref user = scheduler->links[at].user;
                if (!is_worth_running_now(scheduler, user)) continue;
                scheduler->nodes[user].is_placed = true;
                scheduler->eager[count++] = user;
            }
        }
    }
}

// The earliest one that is not yet placed; but loads come last, next to the user that may fold them.
static inline Ref next_operand(const Scheduler *scheduler, Ref ref) {
    const Progress *node = &scheduler->nodes[ref];
    if (!node->unplaced_operands) return 0;
    const uint64_t none = UINT64_C(2) << 32;
    uint64_t best = none;
    for (unsigned i = 0; i < node->operand_count; i++) {
        Ref operand = scheduler->links[node->first_operand + i].operand;
        const Progress *progress = &scheduler->nodes[operand];
        uint64_t key = (uint64_t)(progress->is_placed * 2 + progress->is_load) << 32 | operand;
        best = key < best ? key : best;
    }
    return (Ref)best;
}

static void require(Scheduler *scheduler, Ref root) {
    uint32_t depth = 0;
    scheduler->stack[depth++] = root;
    while (depth) {
        Ref ref = scheduler->stack[depth - 1];
        Ref operand = scheduler->nodes[ref].is_placed ? 0 : next_operand(scheduler, ref);
        if (operand) {
            scheduler->stack[depth++] = operand;
            continue;
        }
        depth--;
        if (!scheduler->nodes[ref].is_placed) place(scheduler, ref);
    }
}

static void require_operands(Scheduler *scheduler, Ref ref) {
    for (Ref operand; (operand = next_operand(scheduler, ref));) require(scheduler, operand);
}

// Keeps waiting only the loads that are unplaced and that `write` cannot change.
static void settle_loads(Scheduler *scheduler, const Node *write) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scheduler->waiting_count; i++) {
        Ref load = scheduler->waiting[i];
        if (scheduler->nodes[load].is_placed) continue;
        if (may_overlap(scheduler->function, node_at(scheduler->function, load), write))
            require(scheduler, load);
        else
            scheduler->waiting[kept++] = load;
    }
    scheduler->waiting_count = kept;
}

static inline void link_operands(Scheduler *scheduler, Ref user, const Ref *operands, uint32_t *link_count) {
    Progress *node = &scheduler->nodes[user];
#pragma GCC unroll 3
    for (unsigned i = 3; i--;) {
        if (node_at(scheduler->function, operands[i])->block != scheduler->block) continue;
        Progress *operand = &scheduler->nodes[operands[i]];
        scheduler->links[*link_count] = (Link){user, operands[i], operand->first_user};
        operand->first_user = (*link_count)++;
        operand->unplaced_users++;
        node->unplaced_operands += !operand->is_placed;
    }
}

static void link_users(Scheduler *scheduler, const Ref *refs, uint32_t count, const uint32_t *uses) {
    const Function *function = scheduler->function;
    uint32_t link_count = 1;
    for (uint32_t i = count; i--;) {
        const Node *node = node_at(function, refs[i]);
        Progress *progress = &scheduler->nodes[refs[i]];
        progress->escapes = uses[refs[i]] > progress->unplaced_users;
        progress->is_vector = is_vector(node->type);
        progress->is_load = node->op == OP_LOAD;
        progress->may_run_early =
            progress->is_vector & !has_trait(function, node, TRAIT_READS | TRAIT_WRITES | TRAIT_TRAPS);
        progress->first_operand = link_count;
        if (node->predicate) link_operands(scheduler, refs[i], node_at(function, node->predicate)->args, &link_count);
        if (node->op != OP_PREDICATE) link_operands(scheduler, refs[i], node->args, &link_count);
        progress->operand_count = (uint8_t)(link_count - progress->first_operand);
    }
}

static void place_effects(Scheduler *scheduler, const Ref *refs, uint32_t count) {
    const Function *function = scheduler->function;
    for (uint32_t i = 0, after_call = 0, after_write = 0; i < count; i++) {
        const Node *node = node_at(function, refs[i]);
        if (!node->is_effect) continue;
        // What is computed before a call stays there, lest its operands have to outlive the call.
        for (; node->op == OP_CALL && after_call < i; after_call++) require(scheduler, refs[after_call]);
        require_operands(scheduler, refs[i]);
        for (; after_write < i; after_write++) {
            Ref load = refs[after_write];
            if (scheduler->nodes[load].is_placed || !has_trait(function, node_at(function, load), TRAIT_READS))
                continue;
            if (scheduler->waiting_count == MAX_WAITING_LOADS)
                require(scheduler, load);
            else
                scheduler->waiting[scheduler->waiting_count++] = load;
        }
        settle_loads(scheduler, node);
        place(scheduler, refs[i]);
        if (node->op != OP_CALL) continue;
        uint32_t first = scheduler->nodes[refs[i]].first_user;
        for (uint32_t at = first; at; at = scheduler->links[at].next)
            scheduler->order[scheduler->placed++] = scheduler->links[at].user;
        for (uint32_t at = first; at; at = scheduler->links[at].next)
            release_users(scheduler, scheduler->links[at].user);
    }
}

static void schedule_block(Scheduler *scheduler, Ref *refs, uint32_t count, const uint32_t *uses) {
    const Function *function = scheduler->function;
    const Refs *params = &block_at(function, scheduler->block)->params;
    for (uint32_t i = 0; i < params->count; i++) scheduler->nodes[params->items[i]].is_placed = true;
    link_users(scheduler, refs, count, uses);
    for (uint32_t i = 0; i < params->count; i++) {
        Progress *param = &scheduler->nodes[params->items[i]];
        param->escapes = uses[params->items[i]] > param->unplaced_users;
        param->is_vector = is_vector(node_at(function, params->items[i])->type);
    }
    scheduler->placed = scheduler->waiting_count = 0;
    place_effects(scheduler, refs, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!scheduler->nodes[refs[i]].escapes) continue;
        const Node *node = node_at(function, refs[i]);
        bool may_be_step = !is_vector(node->type) && (node->op == OP_ADD || node->op == OP_SETCC);
        if (!may_be_step) require(scheduler, refs[i]);
    }
    for (uint32_t i = 0; scheduler->placed < count; i++)
        if (!scheduler->nodes[refs[i]].is_placed) require(scheduler, refs[i]);
    assert(scheduler->placed == count);
    memcpy(refs, scheduler->order, count * sizeof *refs);
}

// The source's order will do for a short block, unless it ends a trip of a loop or must keep results with their call.
static bool is_worth_scheduling(const Function *function, const Cfg *cfg, BlockId id, const Ref *refs, uint32_t count) {
    if (count < 2 || count > SHORT_BLOCK) return count > 1;
    const Block *block = block_at(function, id);
    for (uint32_t i = 0; i < block->edges.count; i++)
        if (block->edges.items[i].target == cfg->blocks[id].loop && block->exit != EXIT_RETURN) return true;
    for (uint32_t i = 0; i < count; i++)
        if (node_at(function, refs[i])->op == OP_RESULT) return true;
    return false;
}

static bool has_several_masks(const Function *function, const Ref *refs, uint32_t count) {
    unsigned masks = 0;
    for (uint32_t i = 0; i < count && masks < 2; i++) masks += is_mask(node_at(function, refs[i])->type);
    return masks == 2;
}

void schedule_blocks(const Target *target, const Function *function, const Cfg *cfg, const uint32_t *uses,
                     BlockNodes *nodes, Arena *arena) {
    uint32_t longest = 0;
    for (BlockId id = 0; id < cfg->block_count; id++)
        longest = (uint32_t)max_of(longest, nodes->start[id + 1] - nodes->start[id]);
    Scheduler scheduler = {
        .function = function,
        .nodes = NEW_ZEROED(arena, Progress, function->nodes.count),
        .links = NEW_ARRAY(arena, Link, longest * MAX_OPERANDS + 1),
        .order = NEW_ARRAY(arena, Ref, longest),
        .stack = NEW_ARRAY(arena, Ref, longest),
        .eager = NEW_ARRAY(arena, Ref, longest),
    };
    for (BlockId id = 0; id < cfg->block_count; id++) {
        scheduler.block = id;
        uint32_t count = nodes->start[id + 1] - nodes->start[id];
        Ref *refs = nodes->refs + nodes->start[id];
        // A machine with a state register has room for one mask, however short the block is.
        if (is_worth_scheduling(function, cfg, id, refs, count) ||
            (target->states->reg && has_several_masks(function, refs, count)))
            schedule_block(&scheduler, refs, count, uses);
    }
}
