#include "ir/graph.h"

enum {
    LANEWISE = TRAIT_LANEWISE,
    COMMUTES = TRAIT_COMMUTES,
    REDUCES = TRAIT_REDUCES,
    TRAPS = TRAIT_TRAPS,
    READS = TRAIT_READS,
    WRITES = TRAIT_WRITES,
    FLOATING = TRAIT_FLOATING,
    LOWERED = TRAIT_LOWERED,
};

const OpInfo generic_ops[OP_FIRST_TARGET] = {
#define OP(constant, name, operand_count, signature, traits, summary)                                                  \
    {name, operand_count, SIGNATURE_##signature, traits, 0},
#include "ir/ops.def"
#undef OP
};

const char *cond_name(Cond cond) {
    static const char names[COND_LIMIT][4] = {
        [COND_FOEQ] = "oeq",
        "ogt",
        "oge",
        "olt",
        "ole",
        "one",
        "ord",
        "uno",
        "ueq",
        "ugt",
        "uge",
        "ult",
        "ule",
        "une",
        [COND_EQ] = "eq",
        "sgt",
        "sge",
        "slt",
        "sle",
        "ne",
        [COND_UGT] = "ugt",
        "uge",
        "ult",
        "ule",
    };
    return cond < COND_LIMIT && names[cond][0] ? names[cond] : 0;
}

uint64_t reduction_identity(Op op, Type type) {
    uint64_t sign = lane_sign_bit(type), infinity = (sign - 1) & ~low_bits(fraction_bits(type));
    switch (op) {
    case OP_MUL: return 1;
    case OP_AND:
    case OP_UMIN: return lane_ones(type);
    case OP_SMIN: return sign - 1;
    case OP_SMAX:
    case OP_FADD: return sign;
    case OP_FMUL: return infinity & infinity >> 1;
    case OP_MINNUM:
    case OP_MAXNUM: return infinity | infinity >> 1;
    case OP_MINIMUM: return infinity;
    case OP_MAXIMUM: return sign | infinity;
    default: return 0;
    }
}

uint64_t identity_of(const Node *reduction) {
    Op op = reduction->aux;
    if (reduction->flags & FLAG_NNAN && op == OP_MINNUM) op = OP_MINIMUM;
    if (reduction->flags & FLAG_NNAN && op == OP_MAXNUM) op = OP_MAXIMUM;
    // The largest finite number is one step from infinity.
    bool must_be_finite = reduction->flags & FLAG_NINF && (op == OP_MINIMUM || op == OP_MAXIMUM);
    return reduction_identity(op, reduction->type) - must_be_finite;
}

const char *const *variant_names(unsigned op) {
    static const char *const orderings[] = {"seq_cst", "relaxed", "acquire", "release", "acq_rel", NULL};
    static const char *const purposes[] = {"read",     "read_l2",  "read_l3",    "read_once", "write",
                                           "write_l2", "write_l3", "write_once", NULL};
    return is_atomic(op) ? orderings : op == OP_PREFETCH ? purposes : NULL;
}
