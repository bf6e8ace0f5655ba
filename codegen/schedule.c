// Orders each block for register pressure. Effects keep their order and pull in what they need, depth first, so a split
// vector is finished part by part. In between, a vector operation runs as soon as it can if it frees a register.
// The scalars that leave the block come last: a loop counter is then stepped after its last use, and needs no copy.
#include "codegen/selector.h"
#include "ir/alias.h"

enum { MAX_OPERANDS = 6, MAX_WAITING_LOADS = 48, SHORT_BLOCK = 24 };

typedef struct {
    uint32_t first_user; // in Scheduler.users
    uint32_t unplaced_users;
    uint8_t unplaced_operands;
    bool is_placed, escapes;
} Progress;

typedef struct {
    Ref user;
    uint32_t next;
} User;

typedef struct {
    const Function *function;
    Progress *nodes;
    User *users; // lists of the users within a node's own block
    uint32_t user_count;
    BlockId block;
    Ref *order, *stack, *eager;
    uint32_t placed;
    Ref waiting[MAX_WAITING_LOADS]; // loads that have been passed over
    uint32_t waiting_count;
} Scheduler;

// Those in the node's own block; a predicate's parts count as its user's.
static inline unsigned local_operands(const Scheduler *scheduler, const Node *node, Ref operands[MAX_OPERANDS]) {
    unsigned count = 0;
    for (unsigned i = 0; node->op != OP_PREDICATE && i < 3; i++) {
        operands[count] = node->args[i];
        count += node_at(scheduler->function, node->args[i])->block == scheduler->block;
    }
    for (unsigned i = 0; node->predicate && i < 3; i++) {
        operands[count] = predicate_part(scheduler->function, node, i);
        count += node_at(scheduler->function, operands[count])->block == scheduler->block;
    }
    return count;
}

static bool frees_register(const Scheduler *scheduler, const Node *node) {
    Ref operands[MAX_OPERANDS];
    for (unsigned i = local_operands(scheduler, node, operands); i--;) {
        const Progress *operand = &scheduler->nodes[operands[i]];
        if (operand->unplaced_users == 1 && !operand->escapes &&
            is_vector(node_at(scheduler->function, operands[i])->type))
            return true;
    }
    return false;
}

static inline bool is_worth_running_now(const Scheduler *scheduler, Ref ref) {
    if (scheduler->nodes[ref].is_placed || scheduler->nodes[ref].unplaced_operands) return false;
    const Node *node = node_at(scheduler->function, ref);
    return is_vector(node->type) && !has_trait(scheduler->function, node, TRAIT_READS | TRAIT_WRITES | TRAIT_TRAPS) &&
           frees_register(scheduler, node);
}

static inline void release_users(Scheduler *scheduler, Ref ref) {
    scheduler->nodes[ref].is_placed = true;
    for (uint32_t at = scheduler->nodes[ref].first_user; at; at = scheduler->users[at].next)
        scheduler->nodes[scheduler->users[at].user].unplaced_operands--;
}

static void place(Scheduler *scheduler, Ref first) {
    uint32_t count = 0;
    scheduler->eager[count++] = first;
    scheduler->nodes[first].is_placed = true;
    while (count) {
        Ref ref = scheduler->order[scheduler->placed++] = scheduler->eager[--count], operands[MAX_OPERANDS];
        const Node *node = node_at(scheduler->function, ref);
        unsigned sources = local_operands(scheduler, node, operands), freed = 0;
        for (unsigned i = 0; i < sources; i++)
            if (--scheduler->nodes[operands[i]].unplaced_users == 1) operands[freed++] = operands[i];
        release_users(scheduler, ref);
        if (!is_vector(node->type) && node->op != OP_STORE) continue;
        for (unsigned i = 0; i <= freed; i++) {
            for (uint32_t at = scheduler->nodes[i < freed ? operands[i] : ref].first_user; at;
                 at = scheduler->users[at].next) {
                Ref user = scheduler->users[at].user;
                if (!is_worth_running_now(scheduler, user)) continue;
                scheduler->nodes[user].is_placed = true;
                scheduler->eager[count++] = user;
            }
        }
    }
}

// The earliest one that is not yet placed; but loads come last, next to the user that may fold them.
static Ref next_operand(const Scheduler *scheduler, Ref ref) {
    if (!scheduler->nodes[ref].unplaced_operands) return 0;
    Ref operands[MAX_OPERANDS], best = 0;
    uint64_t best_key = UINT64_MAX;
    for (unsigned i = local_operands(scheduler, node_at(scheduler->function, ref), operands); i--;) {
        uint64_t key = (uint64_t)(node_at(scheduler->function, operands[i])->op == OP_LOAD) << 32 | operands[i];
        if (scheduler->nodes[operands[i]].is_placed || key >= best_key) continue;
        best = operands[i];
        best_key = key;
    }
    return best;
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

static void link_users(Scheduler *scheduler, const Ref *refs, uint32_t count, const uint32_t *uses) {
    scheduler->user_count = 1;
    for (uint32_t i = count; i--;) {
        const Node *node = node_at(scheduler->function, refs[i]);
        Progress *progress = &scheduler->nodes[refs[i]];
        progress->escapes = uses[refs[i]] > progress->unplaced_users;
        Ref operands[MAX_OPERANDS];
        for (unsigned k = local_operands(scheduler, node, operands); k--;) {
            Progress *operand = &scheduler->nodes[operands[k]];
            scheduler->users[scheduler->user_count] = (User){refs[i], operand->first_user};
            operand->first_user = scheduler->user_count++;
            operand->unplaced_users++;
            progress->unplaced_operands += !operand->is_placed;
        }
    }
}

static void place_effects(Scheduler *scheduler, const Ref *refs, uint32_t count) {
    const Function *function = scheduler->function;
    for (uint32_t i = 0, after_call = 0, after_write = 0; i < count; i++) {
        const Node *node = node_at(function, refs[i]);
        if (!has_effect(function, node)) continue;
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
        for (uint32_t at = first; at; at = scheduler->users[at].next)
            scheduler->order[scheduler->placed++] = scheduler->users[at].user;
        for (uint32_t at = first; at; at = scheduler->users[at].next)
            release_users(scheduler, scheduler->users[at].user);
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
    }
    scheduler->placed = scheduler->waiting_count = 0;
    place_effects(scheduler, refs, count);
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = node_at(function, refs[i]);
        bool may_be_step = !is_vector(node->type) && (node->op == OP_ADD || node->op == OP_SETCC);
        if (scheduler->nodes[refs[i]].escapes && !may_be_step) require(scheduler, refs[i]);
    }
    for (uint32_t i = 0; i < count; i++) require(scheduler, refs[i]);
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

void schedule_blocks(const Function *function, const Cfg *cfg, const uint32_t *uses, BlockNodes *nodes, Arena *arena) {
    uint32_t longest = 0;
    for (BlockId id = 0; id < cfg->block_count; id++)
        longest = (uint32_t)max_of(longest, nodes->start[id + 1] - nodes->start[id]);
    Scheduler scheduler = {
        .function = function,
        .nodes = NEW_ZEROED(arena, Progress, function->nodes.count),
        .users = NEW_ARRAY(arena, User, longest * MAX_OPERANDS + 1),
        .order = NEW_ARRAY(arena, Ref, longest),
        .stack = NEW_ARRAY(arena, Ref, longest),
        .eager = NEW_ARRAY(arena, Ref, longest),
    };
    for (BlockId id = 0; id < cfg->block_count; id++) {
        scheduler.block = id;
        uint32_t count = nodes->start[id + 1] - nodes->start[id];
        if (is_worth_scheduling(function, cfg, id, nodes->refs + nodes->start[id], count))
            schedule_block(&scheduler, nodes->refs + nodes->start[id], count, uses);
    }
}
