// What the description and the rules need from C.
#pragma once

#include "codegen/operands.h"
#include "codegen/syntax.h"

extern const Syntax x86_avx2_syntax;
extern const Frames x86_frames;
extern const InlineAssembly x86_inline_assembly;

enum { SUBSET_LOW = 1 }; // the vector registers that VEX can name

// compress.c
Operand packed_index_table(Selector *selector, Type type, bool compresses);
Operand packed_index_shifts(Selector *selector);

// retests.c
void drop_repeated_tests(Listing *listing);

// system_v.c
void classify_system_v(CallSignature *signature);
Type system_v_passed_vector(Type type, bool follows_llvm);
Type system_v_passed_vector_512(Type type, bool follows_llvm);

// The suffix of jcc, setcc and cmovcc after cmp, or for a float condition after ucomis; NULL if no one flag test does.
static inline const char *flag_condition(Cond cond) {
    static const char *const names[COND_LIMIT] = {
        [COND_EQ] = "e",    [COND_NE] = "ne",   [COND_SGT] = "g",   [COND_SGE] = "ge",  [COND_SLT] = "l",
        [COND_SLE] = "le",  [COND_UGT] = "a",   [COND_UGE] = "ae",  [COND_ULT] = "b",   [COND_ULE] = "be",
        [COND_FOGT] = "a",  [COND_FOGE] = "ae", [COND_FULT] = "b",  [COND_FULE] = "be", [COND_FUEQ] = "e",
        [COND_FONE] = "ne", [COND_FUNO] = "p",  [COND_FORD] = "np",
    };
    return names[cond];
}

static inline bool has_flag_condition(Cond cond) { return flag_condition(cond); }

// Whether the instruction for an integer leaves zeros in the rest of its register.
static inline bool clears_rest(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    switch (node->op) {
    case OP_LOAD:
    case OP_TOBITS: return true;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_CTPOP:
    case OP_SELECT: return node->type == LANE_I32;
    default: return false;
    }
}

// The condition within the mnemonic of vcmpps and its kin.
static inline const char *lane_condition(Cond cond) {
    static const char *const names[COND_INTEGER] = {
        [COND_FOEQ] = "eq",     [COND_FOGT] = "gt",  [COND_FOGE] = "ge",    [COND_FOLT] = "lt",    [COND_FOLE] = "le",
        [COND_FONE] = "neq_oq", [COND_FORD] = "ord", [COND_FUNO] = "unord", [COND_FUEQ] = "eq_uq", [COND_FUGT] = "nle",
        [COND_FUGE] = "nlt",    [COND_FULT] = "nge", [COND_FULE] = "ngt",   [COND_FUNE] = "neq",
    };
    return names[cond];
}

// A pack leaves 64 bits of each operand in turn. This puts lanes that are in order like that, or else back.
static inline Ref reorder_packed(Builder *builder, Ref vector, bool as_packed) {
    int16_t picks[64];
    Type type = type_of(builder, vector);
    unsigned count = lane_count(type), run = 64 / lane_bits(type);
    for (unsigned i = 0; i < count; i++) {
        unsigned in_order = i / run % 2 * count / 2 + i / run / 2 * run + i % run;
        picks[as_packed ? i : in_order] = (int16_t)(as_packed ? in_order : i);
    }
    return build_shuffle(builder, vector, 0, picks, count);
}
