#include "ir/alias.h"

enum { ANY_REGION, SHARED_REGION, FIRST_OWN_REGION, REGION_LIMIT = 1 << 16, UNSEEN = REGION_LIMIT };

// Pointers that are derived from each other form a set, with the one region that all their sources are in.
typedef struct {
    Ref leader; // 0 for the set's own leader
    uint32_t region;
    bool is_derived;
} Pointer;

static Ref find_leader(Pointer *pointers, Ref ref) {
    for (Ref above; (above = pointers[ref].leader); ref = above)
        if (pointers[above].leader) pointers[ref].leader = pointers[above].leader;
    return ref;
}

static void derive(Pointer *pointers, Ref derived, Ref source) {
    Ref leader = find_leader(pointers, derived), other = find_leader(pointers, source);
    if (leader == other) return;
    uint32_t own = pointers[leader].region, given = pointers[other].region;
    uint32_t region = own == UNSEEN ? given : given == UNSEEN || given == own ? own : ANY_REGION;
    if (pointers[other].is_derived) {
        pointers[leader].leader = other;
        leader = other;
    }
    pointers[leader].region = region;
}

static uint32_t own_region(uint32_t number) {
    return number < REGION_LIMIT - FIRST_OWN_REGION ? FIRST_OWN_REGION + number : ANY_REGION;
}

static void classify(const Function *function, Pointer *pointers, Ref ref) {
    const Node *node = node_at(function, ref);
    if (node->predicate) return;
    switch (node->op) {
    case OP_SYMBOL: pointers[ref].region = SHARED_REGION; return;
    case OP_SLOT: pointers[ref].region = own_region(node->aux); return;
    case OP_PARAM:
        if (node->block) break;
        pointers[ref].region = node->flags & FLAG_NOALIAS ? own_region(function->slots.count + ref) : SHARED_REGION;
        return;
    case OP_PTRADD:
    case OP_FREEZE:
    case OP_SPLAT:
    case OP_SELECT: break;
    default: return;
    }
    pointers[ref] = (Pointer){.region = UNSEEN, .is_derived = true};
    if (node->op == OP_PARAM) return;
    derive(pointers, ref, node->args[node->op == OP_SELECT]);
    if (node->op == OP_SELECT) derive(pointers, ref, node->args[2]);
}

static void derive_params(const Function *function, Pointer *pointers, const Edge *edge) {
    if (edge->target == NO_BLOCK) return;
    const Ref *params = block_at(function, edge->target)->params.items;
    for (uint32_t i = 0; i < edge->args.count; i++)
        if (pointers[params[i]].is_derived) derive(pointers, params[i], edge->args.items[i]);
}

static bool has_own_regions(const Function *function) {
    const Refs *params = &block_at(function, 0)->params;
    for (uint32_t i = 0; i < params->count; i++)
        if (node_at(function, params->items[i])->flags & FLAG_NOALIAS) return true;
    return function->slots.count;
}

static bool is_access(const Node *node) { return node->op >= OP_LOAD && node->op <= OP_SCATTER; }

void assign_regions(Function *function, Arena *scratch) {
    if (!has_own_regions(function)) return;
    Pointer *pointers = NEW_ZEROED(scratch, Pointer, function->nodes.count);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (is_pointer(node_at(function, ref)->type)) classify(function, pointers, ref);
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const Block *block = block_at(function, id);
        for (uint32_t i = 0; i < block->edges.count; i++) derive_params(function, pointers, &block->edges.items[i]);
    }
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        if (!is_access(node)) continue;
        const Ref *address = &node->args[address_operand(node)];
        bool takes_pointers =
            (node->op == OP_GATHER || node->op == OP_SCATTER) && is_pointer(node_at(function, address[1])->type);
        uint32_t region = pointers[find_leader(pointers, address[takes_pointers])].region;
        node->access.region = region == UNSEEN ? ANY_REGION : region;
    }
}

BaseAndOffset split_address(const Function *function, Ref address) {
    const Node *sum = node_at(function, address);
    if ((sum->op != OP_ADD && sum->op != OP_PTRADD) || sum->predicate) return (BaseAndOffset){address, 0};
    const Node *offset = node_at(function, sum->args[1]);
    if (offset->op != OP_CONST) return (BaseAndOffset){address, 0};
    return (BaseAndOffset){sum->args[0], const_signed(offset)};
}

// 0 if the access is not one run of bytes of a known length.
static uint32_t extent(const Function *function, const Node *access) {
    if (access->op == OP_LOAD || access->op == OP_LOAD_FIELDS) return type_bytes(access->type);
    return access->op == OP_STORE || access->op == OP_STORE_FIELDS
               ? type_bytes(node_at(function, access->args[0])->type)
               : 0;
}

bool may_overlap(const Function *function, const Node *a, const Node *b) {
    if (!is_access(a) || !is_access(b)) return a->op != OP_PREFETCH && b->op != OP_PREFETCH;
    if (a->access.region && b->access.region && a->access.region != b->access.region) return false;
    uint32_t size_a = extent(function, a), size_b = extent(function, b);
    if (!size_a || !size_b) return true;
    BaseAndOffset at_a = split_address(function, a->args[address_operand(a)]);
    BaseAndOffset at_b = split_address(function, b->args[address_operand(b)]);
    // Addresses may be 32 bits wide, so the distance is taken modulo that.
    uint32_t distance = (uint32_t)at_b.offset - (uint32_t)at_a.offset;
    return at_a.base != at_b.base || distance < size_a || -distance < size_b;
}
