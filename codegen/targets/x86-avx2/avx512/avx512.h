// What the rules for AVX-512 need from C.
#pragma once

#include "codegen/select.h"
#include "codegen/targets/x86-avx2/generated.h"

// masking.c
// Whether the first arm of a `select` is an operation of its own that a mask might turn into the whole.
bool has_maskable_arm(const Builder *builder, const Node *select);
// Selects the two, as one instruction if that arm's row takes a mask of such lanes.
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

static inline bool is_load_value(const Builder *builder, Ref value) { return node_of(builder, value)->op == OP_LOAD; }
