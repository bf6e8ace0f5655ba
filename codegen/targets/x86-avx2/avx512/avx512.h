// What the rules for AVX-512 need from C.
#pragma once

#include "codegen/select.h"
#include "codegen/targets/x86-avx2/generated.h"
#include "ir/alias.h"
#include "ir/rule_support.h"

// masking.c
// Whether an arm of a `select` is an operation of its own that a mask might turn into the whole.
bool could_take_mask(const Builder *builder, Ref arm);
// Selects the `select` and its first arm, as one instruction if that arm's row takes a mask of such lanes.
bool select_under_mask(Selector *selector, const Node *select);
// Keeps the operands of instructions that have no EVEX form in the first 16 registers.
void limit_to_low_registers(Selector *selector, const Ref *nodes, uint32_t count);
// Whether a mask has zeros past its last lane.
bool ends_in_zeros(const Builder *builder, Ref mask);

// logic.c
// An operand of the vpternlog that stands for `node` and the logic below it; 0 if that would save nothing.
Ref logic_input(const Builder *builder, const Node *node, unsigned index);
unsigned logic_table(const Builder *builder, const Node *node);

static inline Ref build_vscalef(Builder *builder, Ref x, Ref power) {
    return build_binary(builder, (Op)NODE_SCALE_FLOATS, x, power);
}

// The condition within the mnemonic of vpcmpeqd and its kin.
static inline const char *integer_lane_condition(Cond cond) {
    static const char *const names[COND_LIMIT] = {
        [COND_EQ] = "eq",  [COND_NE] = "neq",   [COND_SGT] = "gt",   [COND_SGE] = "nlt", [COND_SLT] = "lt",
        [COND_SLE] = "le", [COND_UGT] = "nleu", [COND_UGE] = "nltu", [COND_ULT] = "ltu", [COND_ULE] = "leu",
    };
    return names[cond];
}

static inline bool is_lone_compare(const Builder *builder, Ref value) {
    Op op = node_of(builder, value)->op;
    return (op == OP_ICMP || op == OP_FCMP) && is_used_once(builder, value);
}

// Whether one load starts where another ends.
static inline bool lies_after(const Builder *builder, Ref first, Ref second) {
    const Node *a = node_of(builder, first), *b = node_of(builder, second);
    BaseAndOffset low = split_address(builder->function, a->args[0]),
                  high = split_address(builder->function, b->args[0]);
    return low.base == high.base && (uint64_t)high.offset - (uint64_t)low.offset == type_bytes(a->type) &&
           a->access.region == b->access.region;
}
