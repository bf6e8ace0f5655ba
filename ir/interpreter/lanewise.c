// Lane-wise operations: ir/evaluate.c gives the bits, and this says which of them are unspecified.
#include "ir/evaluate.h"
#include "ir/interpreter/interpreter.h"

Activity activity_of(const Interpreter *interpreter, const Node *node) {
    const Ref *parts = running_node(interpreter, node->predicate)->args;
    const Cell *cells[3];
    for (unsigned i = 0; i < 3; i++) cells[i] = parts[i] ? cells_of(interpreter, parts[i]) : NULL;
    return (Activity){cells[PREDICATE_MASK], cells[PREDICATE_LENGTH], cells[PREDICATE_ELSE],
                      running_node(interpreter, parts[PREDICATE_MASK])->type};
}

// Whether it is a NaN whatever its unspecified bits are. A fraction that is all unspecified is how a computed NaN that
// may be signalling is recorded.
static bool is_surely_nan(Type type, Cell cell) {
    uint64_t fraction = low_bits(fraction_bits(type));
    return is_float(type) && is_nan_bits(type, cell.bits) && !(cell.unknown & float_exponent_mask(type)) &&
           (least_value(cell) & fraction || (cell.unknown & fraction) == fraction);
}

Cell computed_float(Type type, uint64_t bits) {
    return (Cell){bits, is_nan_bits(type, bits) ? lane_sign_bit(type) | (float_quiet_bit(type) - 1) : 0};
}

bool lane_refines(Type type, uint64_t expected, uint64_t expected_unspecified, uint64_t actual,
                  uint64_t actual_unspecified) {
    uint64_t wrong = ((expected ^ actual) | actual_unspecified) & ~expected_unspecified;
    bool is_computed_nan = is_surely_nan(type, (Cell){expected, expected_unspecified}) &&
                           !(~expected_unspecified & (float_quiet_bit(type) - 1));
    if (!is_computed_nan) return !wrong;
    return is_surely_nan(type, (Cell){actual, actual_unspecified}) && !(wrong & lane_sign_bit(type));
}

// For operations that only move bits about: the unspecified ones move the same way.
static uint64_t move_unknown(const Node *node, Type operand, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t moved;
    evaluate_lane(node, operand, (uint64_t[]){a, b, c}, &moved);
    return moved;
}

static uint64_t unknown_of_product(Cell a, Cell b) {
    unsigned from_a = trailing_zeros(a.unknown) + trailing_zeros(most_value(b));
    unsigned from_b = trailing_zeros(b.unknown) + trailing_zeros(most_value(a));
    return low_bits(bit_width(most_value(a)) + bit_width(most_value(b))) & ~low_bits((unsigned)min_of(from_a, from_b));
}

static bool is_compare_decided(Cond cond, Type type, Cell a, Cell b) {
    if (cond == COND_EQ || cond == COND_NE) return (a.bits ^ b.bits) & ~(a.unknown | b.unknown);
    if (!(cond & COND_UNSIGNED)) {
        a.bits ^= lane_sign_bit(type);
        b.bits ^= lane_sign_bit(type);
    }
    bool can_be_less = least_value(a)<most_value(b), can_be_greater = most_value(a)> least_value(b);
    bool can_be_equal = least_value(a) <= most_value(b) && most_value(a) >= least_value(b);
    unsigned possible = can_be_less * IF_LESS | can_be_greater * IF_GREATER | can_be_equal * IF_EQUAL;
    return !(possible & cond) || !(possible & ~cond);
}

static bool only_moves_bits(Op op) { return op == OP_FNEG || op == OP_FABS || op == OP_COPYSIGN || op == OP_FENCE; }

// Some operand has unspecified bits. The caller cuts the result to the lane width.
static uint64_t propagate_unknown(const Node *node, Type operand, const Cell in[3]) {
    const uint64_t all = ~UINT64_C(0);
    Cell a = in[0], b = in[1], c = in[2];
    uint64_t either = a.unknown | b.unknown;
    if (is_float(operand) && !only_moves_bits(node->op)) {
        for (unsigned i = 0; i < 3; i++)
            if (in[i].unknown && !is_surely_nan(operand, in[i])) return all;
        return 0;
    }
    if (node->flags & (FLAG_NSW | FLAG_NUW | FLAG_NNAN | FLAG_NINF)) return all;
    switch (node->op) {
    case OP_AND: return either & most_value(a) & most_value(b);
    case OP_OR: return either & ~least_value(a) & ~least_value(b);
    case OP_XOR: return either;
    case OP_ADD: return either | ((least_value(a) + least_value(b)) ^ (most_value(a) + most_value(b)));
    case OP_SUB: return either | ((least_value(a) - most_value(b)) ^ (most_value(a) - least_value(b)));
    case OP_MUL: return unknown_of_product(a, b);
    case OP_CARRY_OUT:
    case OP_BORROW_OUT: return 1;
    case OP_UMIN: return low_bits(bit_width(most_value(a) < most_value(b) ? most_value(a) : most_value(b)));
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return b.unknown ? all : move_unknown(node, operand, a.unknown, b.bits, 0);
    case OP_FSHL:
    case OP_FSHR:
        return c.unknown % lane_bits(operand) ? all : move_unknown(node, operand, a.unknown, b.unknown, c.bits);
    case OP_FENCE:
    case OP_FNEG: return a.unknown;
    case OP_FABS:
    case OP_COPYSIGN:
    case OP_BSWAP:
    case OP_BITREVERSE:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_PAIR:
    case OP_HIGH: return move_unknown(node, operand, a.unknown, b.unknown, 0);
    case OP_ICMP:
    case OP_SETCC: return is_compare_decided(node->aux, operand, a, b) ? 0 : all;
    default: return all;
    }
}

static uint64_t unknown_of_float(const Node *node, Type operand, const Cell in[3], uint64_t bits) {
    uint64_t sign = lane_sign_bit(node->type);
    if (!(bits & ~sign)) {
        bool picks_a_zero = (node->op == OP_MINNUM || node->op == OP_MAXNUM) && (in[0].bits ^ in[1].bits) == sign;
        return picks_a_zero || node->flags & FLAG_NSZ ? sign : 0;
    }
    if (!is_nan_bits(node->type, bits) || only_moves_bits(node->op)) return 0;
    // A signalling NaN may come through as it is.
    uint64_t unknown = computed_float(node->type, bits).unknown;
    for (unsigned i = 0; node->op != OP_CANONICALIZE && i < 3; i++)
        if (is_nan_bits(operand, in[i].bits) && !(least_value(in[i]) & float_quiet_bit(operand)))
            unknown |= float_quiet_bit(node->type);
    return unknown;
}

static bool could_trap(const Node *node, const Cell in[3]) {
    bool is_signed = node->op == OP_SDIV || node->op == OP_SREM;
    uint64_t sign = lane_sign_bit(node->type);
    return !least_value(in[1]) ||
           (is_signed && most_value(in[1]) == lane_ones(node->type) && !((in[0].bits ^ sign) & ~in[0].unknown));
}

// The least normal number counts too, since a flushing machine may not round up to it.
// Math also computes with parts of a number, far below its last place.
static bool could_be_flushed(Op op, Type type, uint64_t bits) {
    uint64_t magnitude = bits & ~lane_sign_bit(type), greatest_exponent = is_math(op) ? 48 : 1;
    return (lane_of(type) == LANE_F32 || lane_of(type) == LANE_BF16) && magnitude &&
           magnitude <= greatest_exponent << fraction_bits(type);
}

Cell compute_lane(const Interpreter *interpreter, const Node *node, Type operand, const Cell in[3]) {
    Cell out = {0};
    Outcome outcome = evaluate_lane(node, operand, (uint64_t[]){in[0].bits, in[1].bits, in[2].bits}, &out.bits);
    if (outcome == OUTCOME_UNDEFINED)
        FAIL(interpreter, in[1].bits ? "'%s' of the most negative integer by -1" : "'%s' by zero",
             generic_ops[node->op].name);
    if (in[0].unknown | in[1].unknown | in[2].unknown) {
        out.unknown = propagate_unknown(node, operand, in) & lane_ones(node->type);
        if (generic_ops[node->op].traits & TRAIT_TRAPS && could_trap(node, in))
            interpreter->execution->followed_unspecified = true;
    }
    bool is_flushed = interpreter->execution->may_flush && could_be_flushed(node->op, node->type, out.bits);
    for (unsigned i = 0; interpreter->execution->may_flush && i < 3; i++)
        is_flushed |= could_be_flushed(node->op, operand, in[i].bits);
    if (outcome == OUTCOME_UNSPECIFIED || is_flushed) out.unknown = lane_ones(node->type);
    if (is_float(node->type)) out.unknown |= unknown_of_float(node, operand, in, out.bits);
    return out;
}

static Cell add_to_address(const Interpreter *interpreter, const Node *node, Type offset, const Cell in[3]) {
    uint64_t ones = lane_ones(node->type);
    Cell extended = {(uint64_t)sign_extend(in[1].bits, lane_bits(offset)) & ones,
                     (uint64_t)sign_extend(in[1].unknown, lane_bits(offset)) & ones};
    Node add = {.op = OP_ADD, .flags = node->flags, .type = node->type};
    return compute_lane(interpreter, &add, node->type, (Cell[3]){in[0], extended});
}

static Cell select_lane(const Node *node, Type condition, const Cell in[3]) {
    Cell out = choose(truth_of(condition, in[0]), in[1], in[2]);
    if (!node->flags || !is_float(node->type)) return out;
    uint64_t sign = lane_sign_bit(node->type), magnitude = out.bits & ~sign, infinity = float_exponent_mask(node->type);
    if ((node->flags & FLAG_NNAN && magnitude > infinity) || (node->flags & FLAG_NINF && magnitude == infinity))
        out.unknown = lane_ones(node->type);
    if (node->flags & FLAG_NSZ && !magnitude) out.unknown |= sign;
    return out;
}

void run_lanewise(const Interpreter *interpreter, const Node *node, Cell *out) {
    static const Cell absent = {0};
    const Cell *operands[3];
    size_t strides[3];
    for (unsigned i = 0; i < 3; i++) {
        operands[i] = node->args[i] ? cells_of(interpreter, node->args[i]) : &absent;
        strides[i] = is_vector(running_node(interpreter, node->args[i])->type);
    }
    Type first = running_node(interpreter, node->args[0])->type,
         second = running_node(interpreter, node->args[1])->type;
    Type typed = typed_operand(node->op) ? second : first;
    Activity activity = node->predicate ? activity_of(interpreter, node) : (Activity){0};
    for (unsigned lane = 0, count = lane_count(node->type); lane < count; lane++) {
        Cell active = is_active(&activity, lane), value = unspecified_cell(node->type);
        Cell in[3] = {operands[0][lane * strides[0]], operands[1][lane * strides[1]], operands[2][lane * strides[2]]};
        if (active.unknown && generic_ops[node->op].traits & TRAIT_TRAPS && could_trap(node, in))
            follow(interpreter, active);
        if (active.bits)
            value = node->op == OP_SELECT   ? select_lane(node, first, in)
                    : node->op == OP_PTRADD ? add_to_address(interpreter, node, second, in)
                                            : compute_lane(interpreter, node, typed, in);
        out[lane] = node->predicate ? choose(active, value, inactive_cell(&activity, node->type, lane)) : value;
    }
}
