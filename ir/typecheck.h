// The typing rules of one node, which the verifier and the parser share.
#pragma once

#include "ir/module.h"

// What a fault points at: 0 to 2 are the operands, then come the parts of the predicate.
enum { CULPRIT_PREDICATE = 3, CULPRIT_NODE = 6, CULPRIT_KINDS };

typedef struct {
    unsigned culprit;
    char message[200];
} TypeFault;

// `predicate` stands for the node's own, which need not be built yet. Operands must be nodes of the function.
bool check_node_types(const Function *function, const Node *node, const Ref predicate[3], TypeFault *fault);

// The type of the integer lanes that a node gives or takes in the place of a mask, or LANE_VOID. Only machines that
// keep their masks so have this form. The operand of tobits is left out, since all have that.
Type mask_in_lanes(const Function *function, const Node *node, Ref mask);

bool is_value_type(Type type);
// `ptr`, or the integer that lowering puts in its place.
static inline bool is_address_lane(const Module *module, Type type) {
    return is_pointer(type) || (is_integer(type) && lane_bits(type) == pointer_bits(module));
}
static inline bool is_access(unsigned op) { return op >= OP_LOAD && op <= OP_SCATTER; }
// The index of an edge whose case an earlier edge has too, or 0.
uint32_t find_repeated_case(const Block *block, Arena *scratch);
