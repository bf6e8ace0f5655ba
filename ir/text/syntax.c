#include "ir/text/syntax.h"

const char *const flag_names[NAMED_FLAG_COUNT] = {"nsw",      "nuw",     "nnan", "ninf",     "nsz",      "arcp",
                                                  "contract", "reassoc", "afn",  "volatile", "unordered"};
const char *const call_flag_names[CALL_FLAG_COUNT] = {"must_tail", "returns_twice"};
const char *const linkage_names[LINKAGE_COMMON + 1] = {"", "internal", "weak", "common"};
const char *const visibility_names[VISIBILITY_PROTECTED + 1] = {"", "hidden", "protected"};
const char *const threading_names[THREAD_INITIAL_EXEC + 1] = {"", "thread_local", "initial_exec"};
const char *const clause_names[CLAUSE_KINDS] = {"cleanup", "catch", "filter", "allow"};
const char *const attribute_names[ATTRIBUTE_COUNT] = {
    "frame_pointer",        "frame_pointer_if_calls", "stack_protector", "branch_targets", "sign_return",
    "sign_return_if_calls", "sign_with_b_key",        "unwind_tables",   "realign_stack",  "no_red_zone",
    "shadow_stack",         "no_jump_tables",         "variadic"};

unsigned meaningful_flags(unsigned op) {
    enum {
        WRAP = FLAG_NSW | FLAG_NUW,
        FLOAT = FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_REASSOC | FLAG_AFN,
    };
    if (op >= OP_FIRST_TARGET) return (unsigned)low_bits(NAMED_FLAG_COUNT);
    if (generic_ops[op].signature == SIGNATURE_INTEGER || op == OP_TRUNC || op == OP_PTRADD) return WRAP;
    if (is_access(op)) return FLAG_VOLATILE | (op == OP_SCATTER ? FLAG_UNORDERED : 0);
    bool takes_floats = generic_ops[op].signature == SIGNATURE_FLOAT || (op >= OP_FPEXT && op <= OP_FPTOUI_SAT) ||
                        op == OP_FCMP || op == OP_SETCC || op == OP_SELECT || op == OP_REDUCE || op == OP_ACCUMULATE;
    return takes_floats ? FLOAT : 0;
}

static Type implied_operand_type(const TypeContext *context, unsigned index) {
    Type named = context->named;
    if (context->op >= OP_FIRST_TARGET || generic_ops[context->op].signature == SIGNATURE_CAST) return LANE_VOID;
    if (is_access(context->op)) {
        unsigned base = names_operand_type(context->op);
        if (index <= base) return index < base ? named : context->address;
        return context->op == OP_GATHER || context->op == OP_SCATTER ? with_lane(named, LANE_I32) : LANE_I32;
    }
    if (context->op == OP_STACK_ALLOCATE) return LANE_I64;
    if (needs_platform(context->op))
        return index + 1 < generic_ops[context->op].operand_count ? named : context->address;
    switch (context->op) {
    case OP_SELECT: return index ? named : mask_of(named);
    case OP_PTRADD: return index && is_pointer(named) ? with_lane(named, LANE_I32) : named;
    case OP_SPLAT: return lane_of(named);
    case OP_FIRST: return LANE_I32;
    case OP_EXTRACT: return index ? LANE_I32 : LANE_VOID;
    case OP_INSERT: return index == 0 ? named : index == 1 ? lane_of(named) : LANE_I32;
    case OP_SHUFFLE:
    case OP_NATIVE_SHUFFLE: return index == 0 ? named : index == 1 ? context->operands[0] : LANE_VOID;
    case OP_SPLICE: return index == 2 ? LANE_I32 : named;
    case OP_CRC32C: return index ? LANE_VOID : named;
    case OP_SDOT:
    case OP_UDOT:
    case OP_USDOT: return index == 0 ? named : index == 1 ? LANE_VOID : context->operands[1];
    case OP_PERMUTE: return index ? with_lane(named, LANE_I32) : named;
    case OP_COMPRESS:
    case OP_EXPAND: return index ? mask_of(named) : named;
    case OP_ACCUMULATE: return index ? LANE_VOID : named;
    case OP_PAIR: return with_integer_lanes(named, lane_bits(named) / 2);
    case OP_SLICE:
    case OP_FIELD:
    case OP_INTERLEAVE:
    case OP_SCALED_SLICE:
    case OP_SCALED_CONCAT:
    case OP_CONCAT:
    case OP_REDUCE: return LANE_VOID;
    default: return named;
    }
}

Type implied_type(const TypeContext *context, unsigned position) {
    unsigned op = context->op;
    if (position < CULPRIT_PREDICATE) return implied_operand_type(context, position);
    switch (position - CULPRIT_PREDICATE) {
    case PREDICATE_MASK:
        return mask_of(op == OP_REDUCE || op == OP_ACCUMULATE ? context->operands[op == OP_ACCUMULATE]
                                                              : context->named);
    case PREDICATE_LENGTH: return LANE_I32;
    default: return names_operand_type(op) ? mask_of(context->named) : context->named;
    }
}

unsigned default_align_log2(const Module *module, Type value, Access access) {
    // A pointer of unknown size promises only what the smaller size would.
    if (is_pointer(value)) return module->pointer_bits == 64 ? 3 : 2;
    return floor_log2(lane_bits(access.narrow_lane ? access.narrow_lane : value) / 8);
}
