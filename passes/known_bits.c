// A lane that is off, out of range or shifted too far may hold any bits, so nothing is known of a value with one.
#include "passes/known_bits.h"

// A query looks this far past the answers that are already cached.
enum { MAX_DEPTH = 8 };

static const KnownBits unknown = {.sign_bits = 1};

static KnownBits look_up(Builder *builder, Ref value, unsigned depth);

static unsigned leading_ones(uint64_t bits, unsigned width) { return width - bit_width(~bits & low_bits(width)); }
static uint64_t largest(KnownBits known, unsigned width) { return ~known.zeros & low_bits(width); }
static unsigned low_zeros(KnownBits known) { return trailing_zeros(~known.zeros); }
static unsigned fewer(unsigned a, unsigned b) { return a < b ? a : b; }
static unsigned minus(unsigned sign_bits, unsigned lost) { return sign_bits > lost ? sign_bits - lost : 1; }
static KnownBits at_most(uint64_t limit) { return (KnownBits){.zeros = ~low_bits(bit_width(limit)), .sign_bits = 1}; }
static KnownBits inverted(KnownBits known) { return (KnownBits){known.ones, known.zeros, known.sign_bits}; }

static KnownBits either(KnownBits a, KnownBits b) {
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones, fewer(a.sign_bits, b.sign_bits)};
}

static KnownBits exactly(uint64_t bits, unsigned width) {
    return (KnownBits){~bits & low_bits(width), bits,
                       (unsigned)max_of(leading_ones(bits, width), leading_ones(~bits, width))};
}

static KnownBits of_lanes(const Function *function, const Node *node) {
    unsigned width = lane_bits(node->type);
    KnownBits known = exactly(constant_lane(function, node, 0), width);
    for (unsigned lane = 1; lane < lane_count(node->type); lane++)
        known = either(known, exactly(constant_lane(function, node, lane), width));
    return known;
}

// A bit of the sum is known where both operands are, and the smallest and largest sums agree on the carry.
static KnownBits of_sum(KnownBits a, KnownBits b, bool carry) {
    uint64_t most = ~a.zeros + ~b.zeros + carry, least = a.ones + b.ones + carry;
    uint64_t carries = ~(most ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
    uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & carries;
    return (KnownBits){~most & known, least & known, minus(fewer(a.sign_bits, b.sign_bits), 1)};
}

static KnownBits of_product(KnownBits a, KnownBits b, unsigned width) {
    uint64_t most;
    KnownBits known = __builtin_mul_overflow(largest(a, width), largest(b, width), &most) ? unknown : at_most(most);
    known.zeros |= low_bits(low_zeros(a) + low_zeros(b));
    known.sign_bits = minus(a.sign_bits + b.sign_bits, width + 1);
    return known;
}

static KnownBits of_shift(Op op, KnownBits a, KnownBits amount, unsigned width) {
    if (largest(amount, width) >= width) return unknown;
    unsigned least = (unsigned)amount.ones, most = (unsigned)largest(amount, width);
    if (op == OP_SHL) {
        if (least == most)
            return (KnownBits){a.zeros << least | low_bits(least), a.ones << least, minus(a.sign_bits, most)};
        uint64_t span = low_bits(bit_width(largest(a, width)) + most) & ~low_bits(low_zeros(a) + least);
        return (KnownBits){~span, 0, minus(a.sign_bits, most)};
    }
    if (op == OP_LSHR || a.zeros >> (width - 1)) {
        if (least != most) return at_most(largest(a, width) >> least);
        return (KnownBits){~(largest(a, width) >> least), a.ones >> least, 1};
    }
    unsigned sign_bits = fewer(a.sign_bits + least, width);
    if (least != most) return (KnownBits){.sign_bits = sign_bits};
    return (KnownBits){a.zeros >> least, (uint64_t)(sign_extend(a.ones, width) >> least), sign_bits};
}

// For smin and smax, where a constant bounds the result on one side. Two of them make a clamp.
static KnownBits of_signed_bound(Builder *builder, const Node *node, KnownBits a, KnownBits b) {
    unsigned width = lane_bits(node->type);
    uint64_t sign = lane_sign_bit(node->type);
    KnownBits known = either(a, b);
    if (node->op == OP_SMAX) known.zeros |= (a.zeros | b.zeros) & sign;
    if (node->op == OP_SMIN && known.zeros & sign) known.zeros |= at_most(largest(b, width)).zeros;
    const Node *inner = node_of(builder, node->args[0]);
    if (inner->op != (node->op == OP_SMIN ? OP_SMAX : OP_SMIN) || inner->predicate) return known;
    const Node *bound = node_of(builder, inner->args[1]);
    if (bound->op != OP_CONST) return known;
    unsigned clamped = fewer(b.sign_bits, exactly(const_bits(bound), width).sign_bits);
    known.sign_bits = (unsigned)max_of(known.sign_bits, clamped);
    return known;
}

static KnownBits of_binary(Builder *builder, const Node *node, unsigned depth) {
    unsigned width = lane_bits(node->type);
    KnownBits a = look_up(builder, node->args[0], depth), b = look_up(builder, node->args[1], depth);
    unsigned sign_bits = fewer(a.sign_bits, b.sign_bits);
    uint64_t most_a = largest(a, width), most_b = largest(b, width);
    switch (node->op) {
    case OP_AND: return (KnownBits){a.zeros | b.zeros, a.ones & b.ones, sign_bits};
    case OP_OR: return (KnownBits){a.zeros & b.zeros, a.ones | b.ones, sign_bits};
    case OP_XOR:
        return (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros), sign_bits};
    case OP_ADD: return of_sum(a, b, false);
    case OP_SUB: return !most_a && most_b <= 1 ? (KnownBits){.sign_bits = width} : of_sum(a, inverted(b), true);
    case OP_MUL: return of_product(a, b, width);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return of_shift(node->op, a, b, width);
    case OP_SMIN:
    case OP_SMAX: return of_signed_bound(builder, node, a, b);
    case OP_UMAX: return either(a, b);
    case OP_TRIP_LENGTH:
    case OP_UMIN: return at_most(most_a < most_b ? most_a : most_b);
    case OP_UREM: return at_most(most_a < most_b - 1 ? most_a : most_b - 1);
    case OP_UDIV: return at_most(most_a >> floor_log2(b.ones));
    case OP_USUB_SAT: return at_most(most_a);
    case OP_UMULH: return at_most(low_bits((unsigned)max_of(0, (int)(bit_width(most_a) + bit_width(most_b) - width))));
    case OP_SABD:
        return (most_a | most_b) >> (width - 1) ? at_most(low_bits(width + 1 - sign_bits)) : at_most(most_a | most_b);
    default: return at_most(most_a | most_b); // uavg, uabd
    }
}

static KnownBits recut_lanes(KnownBits a, unsigned from, unsigned to) {
    KnownBits known = {a.zeros, a.ones, from >= to && a.sign_bits == from ? to : 1};
    for (unsigned bits = from; bits < to; bits *= 2) {
        known.zeros |= known.zeros << bits;
        known.ones |= known.ones << bits;
    }
    for (unsigned bits = from / 2; bits >= to; bits /= 2) {
        known.zeros &= known.zeros >> bits;
        known.ones &= known.ones >> bits;
    }
    return known;
}

static KnownBits of_cast(Builder *builder, const Node *node, unsigned depth) {
    Type source = type_of(builder, node->args[0]);
    unsigned from = lane_bits(source), to = lane_bits(node->type);
    KnownBits a = look_up(builder, node->args[0], depth);
    switch (node->op) {
    case OP_ZEXT: return (KnownBits){a.zeros | ~low_bits(from), a.ones, 1};
    case OP_SEXT:
        return (KnownBits){(uint64_t)sign_extend(a.zeros, from), (uint64_t)sign_extend(a.ones, from),
                           a.sign_bits + to - from};
    case OP_TRUNC: return (KnownBits){a.zeros, a.ones, minus(a.sign_bits, from - to)};
    case OP_TRUNC_SSAT: return (KnownBits){.sign_bits = minus(a.sign_bits, from - to)};
    default: return is_integer(source) ? recut_lanes(a, from, to) : unknown;
    }
}

static KnownBits of_shuffle(Builder *builder, const Node *node, unsigned depth) {
    const int16_t *lanes = shuffle_lanes(builder->function, node);
    int width = (int)lane_count(type_of(builder, node->args[0]));
    bool reads_second = false;
    for (unsigned i = 0; i < lane_count(node->type); i++) {
        if (lanes[i] == ANY_LANE) return unknown;
        reads_second |= lanes[i] >= width;
    }
    KnownBits known = look_up(builder, node->args[0], depth);
    return reads_second ? either(known, look_up(builder, node->args[1], depth)) : known;
}

static bool is_lane_of(const Builder *builder, Ref index, Type vector) {
    return node_of(builder, index)->op == OP_CONST && const_bits(node_of(builder, index)) < lane_count(vector);
}

static KnownBits of_active_lanes(Builder *builder, const Node *node, unsigned depth) {
    const Ref *args = node->args;
    unsigned width = lane_bits(node->type);
    switch (node->op) {
    case OP_LANES: return of_lanes(builder->function, node);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_SMIN:
    case OP_SMAX:
    case OP_TRIP_LENGTH:
    case OP_UMIN:
    case OP_UMAX:
    case OP_UREM:
    case OP_UDIV:
    case OP_USUB_SAT:
    case OP_UMULH:
    case OP_UAVG:
    case OP_UABD:
    case OP_SABD: return of_binary(builder, node, depth);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
    case OP_TRUNC_SSAT:
    case OP_BITCAST: return of_cast(builder, node, depth);
    case OP_ABS: return at_most(UINT64_C(1) << (width - look_up(builder, args[0], depth).sign_bits));
    case OP_CARRY_OUT:
    case OP_BORROW_OUT: return at_most(1);
    case OP_VSCALE:
        return builder->machine && builder->machine->most_vscale && width > 8 ? at_most(builder->machine->most_vscale)
                                                                              : unknown;
    case OP_CTLZ:
    case OP_CTTZ: return at_most(width);
    case OP_CTPOP: return at_most(bit_width(largest(look_up(builder, args[0], depth), width)));
    case OP_ICMP:
    case OP_FCMP:
    case OP_SETCC: return (KnownBits){.sign_bits = width};
    case OP_TOBITS:
        return is_scalable(type_of(builder, args[0])) ? unknown
                                                      : at_most(low_bits(lane_count(type_of(builder, args[0]))));
    case OP_SELECT: return either(look_up(builder, args[1], depth), look_up(builder, args[2], depth));
    case OP_SPLAT: return type_of(builder, args[0]) == lane_of(node->type) ? look_up(builder, args[0], depth) : unknown;
    case OP_CONCAT: return either(look_up(builder, args[0], depth), look_up(builder, args[1], depth));
    case OP_SHUFFLE: return of_shuffle(builder, node, depth);
    case OP_SLICE:
        if (node->aux + lane_count(node->type) > lane_count(type_of(builder, args[0]))) return unknown;
        return look_up(builder, args[0], depth);
    case OP_EXTRACT:
        return is_lane_of(builder, args[1], type_of(builder, args[0])) ? look_up(builder, args[0], depth) : unknown;
    case OP_GATHER: {
        unsigned stored = lane_bits(node->access.narrow_lane);
        if (!stored) return unknown;
        return node->access.sign_extends ? (KnownBits){.sign_bits = width - stored + 1} : at_most(low_bits(stored));
    }
    default: return unknown;
    }
}

static KnownBits compute(Builder *builder, const Node *node, unsigned depth) {
    Ref otherwise = predicate_part(builder->function, node, PREDICATE_ELSE);
    if (node->predicate && !otherwise) return unknown;
    KnownBits known = of_active_lanes(builder, node, depth);
    if (otherwise) known = either(known, look_up(builder, otherwise, depth));
    unsigned width = lane_bits(node->type);
    known.zeros &= low_bits(width);
    known.ones &= low_bits(width);
    known.sign_bits =
        (unsigned)max_of(known.sign_bits, max_of(leading_ones(known.zeros, width), leading_ones(known.ones, width)));
    return known;
}

static void grow_cache(Builder *builder) {
    uint32_t count = builder->function->nodes.capacity;
    KnownBits *cache = NEW_ZEROED(builder->scratch, KnownBits, count);
    if (builder->known_count) memcpy(cache, builder->known, builder->known_count * sizeof *cache);
    builder->known = cache;
    builder->known_count = count;
}

static KnownBits look_up(Builder *builder, Ref value, unsigned depth) {
    const Node *node = node_of(builder, value);
    if (value < builder->known_count && builder->known[value].sign_bits) return builder->known[value];
    if (!is_integer(node->type) || node->op == OP_PARAM || node->op == OP_LOAD) return unknown;
    if (node->op == OP_CONST) return exactly(const_bits(node), lane_bits(node->type));
    if (value >= builder->known_count) grow_cache(builder);
    if (depth == MAX_DEPTH) return unknown;
    KnownBits known = compute(builder, node, depth + 1);
    return builder->known[value] = known;
}

void assume_zeros(Builder *builder, Ref param, uint64_t zeros) {
    if (param >= builder->known_count) grow_cache(builder);
    builder->known[param] = (KnownBits){.zeros = zeros & lane_ones(type_of(builder, param)), .sign_bits = 1};
}

KnownBits known_bits(Builder *builder, Ref value) { return look_up(builder, value, 0); }
