// Moves what is the same on every trip of a loop to its preheader.
#include "ir/alias.h"
#include "passes/loops/loops.h"

// No load leaves a loop that has more writes than this.
enum { MAX_WRITES = 32 };
// And nothing leaves more loops than this, which keeps deep nests linear.
enum { MAX_LEVELS = 8 };

typedef struct {
    Loops *loops;
    Refs *writes;         // by header, with those of inner loops; one more than MAX_WRITES stands for any number
    BlockId *reach;       // by node: 1 + where a node that folds into its users could go, or 0
    uint32_t reach_count; // of those that are not 0
} Hoister;

static void list_writes(Hoister *hoister) {
    const Loops *loops = hoister->loops;
    FOR_EACH (const Ref, ref, loops->in_loops) {
        const Node *node = node_at(loops->function, *ref);
        if (!node->is_effect) continue;
        BlockId header = loops->cfg->blocks[node->block].loop;
        for (; header != NO_BLOCK && hoister->writes[header].count <= MAX_WRITES;
             header = loops->cfg->blocks[header].outer_loop)
            PUSH(loops->context->scratch, hoister->writes[header], *ref);
    }
}

// Whether a node that reads or may trap gives the same before the loop, and is sure to be reached.
static bool is_safe_before(const Hoister *hoister, const Node *node, BlockId block, BlockId header) {
    const Loops *loops = hoister->loops;
    const Refs *writes = &hoister->writes[header];
    if (!dominates(loops->cfg, block, loops->by_header[header].every_trip) || writes->count > MAX_WRITES) return false;
    bool reads = has_trait(loops->function, node, TRAIT_READS);
    for (uint32_t i = 0; i < writes->count; i++) {
        const Node *write = node_at(loops->function, writes->items[i]);
        if (reads ? may_overlap(loops->function, node, write) : acts_like_call(write->op)) return false;
    }
    return true;
}

static inline bool are_invariant(const Hoister *hoister, const Ref *operands, BlockId header) {
    for (unsigned i = 0; i < 3; i++) {
        BlockId home = hoister->reach[operands[i]] ? hoister->reach[operands[i]] - 1
                                                   : node_at(hoister->loops->function, operands[i])->block;
        if (!is_invariant_at(hoister->loops->cfg, header, home)) return false;
    }
    return true;
}

// A quick test that settles most nodes.
static inline bool has_fixed_operand(const Hoister *hoister, const Node *node) {
    return node_at(hoister->loops->function, node->args[0])->block == node->block && !hoister->reach[node->args[0]];
}

APART static BlockId outermost_block(const Hoister *hoister, const Node *node) {
    const Loops *loops = hoister->loops;
    const Function *function = loops->function;
    BlockId block = node->block;
    for (unsigned level = 0; level < MAX_LEVELS && loops->cfg->blocks[block].loop != NO_BLOCK; level++) {
        BlockId header = loops->cfg->blocks[block].loop;
        if (!are_invariant(hoister, node->args, header)) break;
        if (node->predicate && !are_invariant(hoister, node_at(function, node->predicate)->args, header)) break;
        if (node->op == OP_PARAM || node->op == OP_RESULT || node->type == LANE_VOID || node->is_effect) break;
        if (has_trait(function, node, TRAIT_READS | TRAIT_TRAPS) && !is_safe_before(hoister, node, block, header))
            break;
        BlockId preheader = loops->by_header[header].preheader;
        // A load runs in the order of its index, so it must not land before a write in the preheader.
        if (has_trait(function, node, TRAIT_READS) &&
            node < node_at(function, block_at(function, preheader)->last_write))
            break;
        block = preheader;
    }
    return block;
}

static bool is_offset(const Function *function, const Node *node) {
    return (node->op == OP_ADD || node->op == OP_PTRADD) && !is_vector(node->type) &&
           node_at(function, node->args[1])->op == OP_CONST;
}

// An offset folds into an address and a compare into a branch or select, so ahead of the loop they would only hold a
// register.
static bool folds_into_users(const Function *function, const Node *node) {
    bool is_compare = node->op == OP_ICMP || node->op == OP_FCMP || node->op == OP_SETCC;
    return !node->predicate && (is_offset(function, node) || (is_compare && !is_vector(node->type)));
}

static inline void pull_operands(Hoister *hoister, const Node *user, const Ref *operands, bool is_leaving) {
    Function *function = hoister->loops->function;
    for (unsigned i = 0; i < 3 && hoister->reach_count; i++) {
        Ref operand = operands[i];
        if (!hoister->reach[operand]) continue;
        bool is_address = (user->op == OP_LOAD || user->op == OP_STORE) && i == address_operand(user);
        if (!is_leaving && (is_address || !is_offset(function, node_at(function, operand)))) continue;
        node_at(function, operand)->block = hoister->reach[operand] - 1;
        hoister->reach[operand] = 0;
        hoister->reach_count--;
    }
}

// Far more than any machine has registers for: the rest would only be spilled.
enum { MAX_HOISTED = 1024 };

void hoist_invariants(Loops *loops) {
    Function *function = loops->function;
    Arena *scratch = loops->context->scratch;
    Hoister hoister = {loops, NEW_ZEROED(scratch, Refs, function->blocks.count),
                       NEW_ZEROED(scratch, BlockId, loops->node_count), 0};
    uint32_t *hoisted = NEW_ZEROED(scratch, uint32_t, function->blocks.count); // by header
    list_nodes_in_loops(loops);
    list_writes(&hoister);
    for (uint32_t i = 0; i < loops->in_loops.count; i++) {
        Ref ref = loops->in_loops.items[i];
        const Node *node = node_at(function, ref);
        if (!loops->uses[ref] || loops->cfg->blocks[node->block].loop == NO_BLOCK) continue;
        if (block_at(function, node->block)->is_rare) continue;
        uint32_t *count = &hoisted[loops->cfg->blocks[node->block].loop];
        BlockId block =
            *count == MAX_HOISTED || has_fixed_operand(&hoister, node) ? node->block : outermost_block(&hoister, node);
        bool is_leaving = block != node->block;
        pull_operands(&hoister, node, node->args, is_leaving);
        if (!is_leaving) continue;
        if (node->predicate) pull_operands(&hoister, node, node_at(function, node->predicate)->args, true);
        if (folds_into_users(function, node)) {
            hoister.reach[ref] = block + 1;
            hoister.reach_count++;
        } else {
            move_node(loops, ref, block);
            ++*count;
        }
    }
}
