// Moves a value down to the branch that alone uses it, or out of a loop that only leaves it behind.
#include "passes/loops/loops.h"

// Walks up the dominator tree are cut short, which only leaves a node where it is.
enum { MAX_CLIMB = 12 };

typedef struct {
    Loops *loops;
    BlockId *users; // by node: 1 + a block that dominates its uses so far, or 0
} Sinker;

APART static void note_other_use(Sinker *sinker, Ref ref, BlockId user) {
    const Cfg *cfg = sinker->loops->cfg;
    BlockId common = sinker->users[ref] - 1;
    BlockId home = node_at(sinker->loops->function, ref)->block;
    if (home == NO_BLOCK) return;
    for (unsigned steps = 0; !dominates(cfg, common, user); steps++)
        common = steps < MAX_CLIMB ? cfg->blocks[common].dominator : home;
    sinker->users[ref] = common + 1;
}

static inline void note_use(Sinker *sinker, Ref ref, BlockId user) {
    BlockId *users = &sinker->users[ref];
    if ((*users != 0) & (*users != user + 1) & (ref != 0))
        note_other_use(sinker, ref, user);
    else
        *users = user + 1;
}

static void note_exit_uses(Sinker *sinker, BlockId id) {
    const Function *function = sinker->loops->function;
    const Block *block = block_at(function, id);
    note_use(sinker, block->value, id);
    for (uint32_t e = 0; e < block->edges.count; e++) {
        const Refs *args = &block->edges.items[e].args;
        for (uint32_t i = 0; i < args->count; i++) note_use(sinker, args->items[i], id);
    }
}

// The lowest block between `home` and `users` that runs less often than `home`.
static BlockId rarer_block(const Loops *loops, BlockId home, BlockId users) {
    const Cfg *cfg = loops->cfg;
    for (unsigned steps = 0; users != home && steps < MAX_CLIMB; steps++, users = cfg->blocks[users].dominator) {
        const BlockFacts *facts = &cfg->blocks[users];
        bool is_arm = facts->predecessor_count == 1 && block_at(loops->function, facts->dominator)->exit != EXIT_JUMP;
        if (facts->loop == cfg->blocks[home].loop ? is_arm
                                                  : facts->loop == NO_BLOCK || loop_contains(cfg, facts->loop, home))
            return users;
    }
    return home;
}

static bool can_sink(const Function *function, const Node *node) {
    if (node->op == OP_PARAM || node->op == OP_RESULT || node->type == LANE_VOID) return false;
    if (has_trait(function, node, TRAIT_READS | TRAIT_WRITES)) return false;
    // What a load can fold into stays beside it.
    for (unsigned i = 0; i < 3; i++)
        if (node_at(function, node->args[i])->op == OP_LOAD && node_at(function, node->args[i])->block == node->block &&
            !node->args[1])
            return false;
    return true;
}

void sink_nodes(Loops *loops) {
    Function *function = loops->function;
    Sinker sinker = {loops, NEW_ZEROED(loops->context->scratch, BlockId, loops->node_count)};
    for (uint32_t i = 0; i < loops->cfg->reachable_count; i++) note_exit_uses(&sinker, loops->cfg->order[i]);
    for (Ref ref = loops->node_count; --ref;) {
        const Node *node = node_at(function, ref);
        // What an edge passes to a dead parameter is still on the edge, and so must stay valid.
        if (!(loops->uses[ref] || sinker.users[ref]) || node->block == NO_BLOCK || node->op == OP_PREDICATE) continue;
        BlockId block = node->block, users = sinker.users[ref] - 1;
        if (sinker.users[ref] && users != block && loops->uses[ref] && can_sink(function, node)) {
            block = rarer_block(loops, block, users);
            if (block != node->block) move_node(loops, ref, block);
            node = node_at(function, ref);
        }
        note_use(&sinker, node->args[0], block);
        note_use(&sinker, node->args[1], block);
        if (node->args[2]) note_use(&sinker, node->args[2], block);
        for (unsigned i = 0; node->predicate && i < 3; i++) note_use(&sinker, predicate_part(function, node, i), block);
    }
}
