// Operations that touch no memory.
#include "test/fuzz/generator.h"

static Op pick_op(Generator *generator, OpSignature signature, unsigned traits) {
    for (;;) {
        Op op = below(generator, OP_FIRST_TARGET);
        const OpInfo *info = &generic_ops[op];
        if (info->signature == signature && (info->traits & traits) == traits && !is_math(op) &&
            !(op == OP_FMA && generator->dialect.refuses_fma))
            return op;
    }
}

// Only those whose effect the interpreter knows.
static const char *pick_flags(Generator *generator, Op op) {
    static const char *const wraps[] = {" nsw", " nuw", " nsw nuw"}, *const floats[] = {" nnan", " ninf", " nnan ninf",
                                                                                        " nsz"};
    if (is_math(op) && chance(generator, 2)) return " afn";
    if (!chance(generator, 10)) return "";
    if (generic_ops[op].signature == SIGNATURE_FLOAT || op == OP_FCMP || op == OP_FPEXT || op == OP_FPTRUNC)
        return PICK(generator, floats);
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL || op == OP_TRUNC ? PICK(generator, wraps) : "";
}

static Term pick_divisor(Generator *generator, Type type, bool is_signed) {
    uint64_t bits = random_lane(&generator->random, type);
    if (chance(generator, 2) && bits && bits != lane_ones(type)) return constant(generator, type, bits);
    Term term = exact_term(generator, type);
    if (!is_signed) return define(generator, type, true, "umax %s %s, 1", TYPE(type), term.text);
    Term next = define(generator, type, true, "add %s %s, 1", TYPE(type), term.text);
    Term traps = define(generator, mask_of(type), true, "icmp ult %s %s, 2", TYPE(type), next.text);
    return define(generator, type, true, "select %s %s, 3, %s", TYPE(type), traps.text, term.text);
}

// The lanes that would trap are switched off instead.
static void generate_masked_division(Generator *generator, Op op, Type type) {
    Term a = any_term(generator, type), b = exact_term(generator, type);
    Term safe = define(generator, mask_of(type), true, "icmp sgt %s %s, 0", TYPE(type), b.text);
    share(generator, define(generator, type, a.is_exact, "%s %s %s, %s, mask %s, else %s", generic_ops[op].name,
                            TYPE(type), a.text, b.text, safe.text, a.text));
}

// Without a fused multiply-add, the bits are not the interpreter's.
static bool has_exact_math(const Generator *generator, Type type) {
    return is_float(type) && !generator->dialect.refuses_fma &&
           !type_in(with_lane(type, LANE_F32), generator->dialect.refused);
}

static void generate_arithmetic(Generator *generator, Type type) {
    static const Op common[] = {OP_ADD, OP_SUB, OP_MUL, OP_AND, OP_OR, OP_XOR, OP_SHL, OP_LSHR, OP_ASHR};
    Op op = is_integer(type) && chance(generator, 3)
                ? PICK(generator, common)
                : pick_op(generator, is_float(type) ? SIGNATURE_FLOAT : SIGNATURE_INTEGER, 0);
    if (has_exact_math(generator, type) && chance(generator, 12)) op = OP_EXP + below(generator, OP_HYPOT - OP_EXP + 1);
    const OpInfo *info = &generic_ops[op];
    if (info->traits & TRAIT_TRAPS && (lane_of(type) == LANE_I1 || chance(generator, 4))) {
        generate_masked_division(generator, op, type);
        return;
    }
    const char *flags = pick_flags(generator, op), *operands = "";
    bool shifts = op >= OP_SHL && op <= OP_ASHR, may_overshift = shifts && chance(generator, 8);
    bool is_exact = !*flags && !may_overshift && op != OP_MINNUM && op != OP_MAXNUM && op != OP_COPYSIGN;
    for (unsigned i = 0; i < info->operand_count; i++) {
        Term term = i && info->traits & TRAIT_TRAPS ? pick_divisor(generator, type, op == OP_SDIV || op == OP_SREM)
                    : i && shifts && !may_overshift ? small_term(generator, type, lane_bits(type) - 1)
                                                    : any_term(generator, type);
        operands = format(generator, "%s%s%s", operands, i ? ", " : "", term.text);
        is_exact &= term.is_exact;
    }
    Settings settings = pick_predicate(generator, type, type);
    share(generator, define(generator, type, is_exact && settings.is_exact, "%s%s %s %s%s", info->name, flags,
                            TYPE(type), operands, settings.text));
}

Term generate_compare(Generator *generator, Type operand) {
    const char *name, *flags = "";
    if (is_float(operand)) {
        name = format(generator, "fcmp %s", cond_name(COND_FOEQ + below(generator, COND_FUNE)));
        flags = pick_flags(generator, OP_FCMP);
    } else if (chance(generator, 5)) {
        name = generic_ops[pick_op(generator, SIGNATURE_INTEGER_TEST, 0)].name;
    } else {
        unsigned index = below(generator, 10);
        name = format(generator, "icmp %s", cond_name(index < 6 ? COND_EQ + index : COND_UGT + index - 6));
    }
    Term a = any_term(generator, operand), b = any_term(generator, operand);
    Settings settings = lane_of(operand) != LANE_I1 && chance(generator, 2)
                            ? pick_predicate(generator, operand, mask_of(operand))
                            : (Settings){"", true};
    return define(generator, mask_of(operand), a.is_exact && b.is_exact && !*flags && settings.is_exact,
                  "%s%s %s %s, %s%s", name, flags, TYPE(operand), a.text, b.text, settings.text);
}

static void generate_select(Generator *generator, Type type) {
    Term condition = any_term(generator, chance(generator, 5) ? LANE_I1 : mask_of(type));
    Term a = any_term(generator, type), b = any_term(generator, type);
    Settings settings = chance(generator, 2) ? pick_predicate(generator, type, type) : (Settings){"", true};
    const char *flags = is_float(type) ? pick_flags(generator, OP_FADD) : "";
    share(generator,
          define(generator, type, condition.is_exact && a.is_exact && b.is_exact && settings.is_exact && !*flags,
                 "select%s %s %s, %s, %s%s", flags, TYPE(type), condition.text, a.text, b.text, settings.text));
}

// OP_NONE if no one cast does it.
static Op pick_cast(Generator *generator, Type from, Type to) {
    if (is_float(from) != is_float(to))
        return is_float(to) ? OP_SITOFP + below(generator, 2) : OP_FPTOSI + below(generator, 4);
    if (lane_bits(from) == lane_bits(to)) return OP_NONE;
    bool widens = lane_bits(to) > lane_bits(from);
    if (is_float(from)) return widens ? OP_FPEXT : OP_FPTRUNC;
    if (widens) return OP_ZEXT + below(generator, 2);
    return chance(generator, 2) ? OP_TRUNC : OP_TRUNC_SSAT + below(generator, 3);
}

static Lane pick_other_lane(Generator *generator) {
    return chance(generator, 2) ? PICK(generator, generator->lanes) : LANE_I1 + below(generator, LANE_F64);
}

static void generate_cast(Generator *generator, Type from) {
    Type to = with_lane(from, pick_other_lane(generator));
    Op op = pick_cast(generator, from, to);
    if (!op || !is_allowed(generator, to)) return;
    const char *flags = pick_flags(generator, op);
    Term a = any_term(generator, from);
    Settings settings = pick_predicate(generator, to, to);
    bool is_exact = a.is_exact && !*flags && settings.is_exact && op != OP_FPTOSI && op != OP_FPTOUI;
    share(generator, define(generator, to, is_exact, "%s%s %s %s%s", generic_ops[op].name, flags, TYPE(to), a.text,
                            settings.text));
}

static void generate_bitcast(Generator *generator, Type from) {
    Lane lane = pick_other_lane(generator);
    unsigned count = type_bits(from) / lane_bits(lane);
    if (generator->is_scalable && !is_vector(from)) return;
    Type to = count == 1 && !generator->is_scalable && !chance(generator, 4) ? lane : vector_of(lane, count);
    if (!has_width(generator, count) || type_bits(to) != type_bits(from) || !is_allowed(generator, to)) return;
    Term a = any_term(generator, from);
    share(generator, define(generator, to, a.is_exact && !is_float(from), "bitcast %s %s", TYPE(to), a.text));
}

static void generate_mask_operation(Generator *generator, Type vector) {
    Type mask = mask_of(vector), word = pick_integers(generator, LANE_VOID);
    unsigned kind = lane_count(mask) > lane_bits(word) || generator->is_scalable ? 0 : below(generator, 3);
    Term a = kind ? any_term(generator, kind == 1 ? mask : word) : small_term(generator, word, lane_count(mask) * 2);
    Type type = kind == 1 ? word : mask;
    share(generator, define(generator, type, a.is_exact, "%s %s %s",
                            kind == 1 ? "tobits"
                            : kind    ? "frombits"
                                      : "first",
                            TYPE(type), a.text));
}

// The patterns that machines have instructions for, and also none at all.
static unsigned shuffled_lane(Generator *generator, unsigned pattern, unsigned i, unsigned width, unsigned shift) {
    switch (pattern) {
    case 0: return shift;
    case 1: return i + shift;
    case 2: return (i + shift) % width;
    case 3: return width - 1 - i % width;
    case 4: return i / 2 + i % 2 * width + shift % 2 * (width / 2);
    case 5: return i * (2 + shift / 2 % 3) + shift % 2;
    case 6: return i + below(generator, 2) * width;
    case 7: return i ^ (shift & 7);
    case 8: return i / 4 * 4 + (shift >> i % 4 * 2 & 3);
    case 9: return below(generator, width);
    default: return below(generator, 2 * (size_t)width);
    }
}

static Type with_other_width(Generator *generator, Type vector) {
    unsigned width = chance(generator, 2) ? lane_count(vector) : PICK(generator, generator->widths);
    if (!width && generator->is_scalable) return vector;
    return vector_of(vector, width ? width : (lane_count(vector) + 1) / 2);
}

static void generate_shuffle(Generator *generator, Type source) {
    if (generator->is_scalable) return;
    Type type = with_other_width(generator, source);
    Term a = any_term(generator, source), b = any_term(generator, source);
    unsigned pattern = below(generator, 12), shift = below(generator, 256), width = lane_count(source);
    bool has_gaps = chance(generator, 5);
    Text lanes = {.arena = generator->text.arena};
    for (unsigned i = 0; i < lane_count(type); i++) {
        if (i) text_string(&lanes, ", ");
        if (has_gaps && chance(generator, 4))
            text_char(&lanes, '_');
        else
            text_unsigned(&lanes, shuffled_lane(generator, pattern, i, width, shift) % (2 * width));
    }
    share(generator, define(generator, type, a.is_exact && b.is_exact && !has_gaps, "shuffle %s %s, %s, [%s]",
                            TYPE(type), a.text, b.text, text_finish(&lanes)));
}

static void generate_lane_move(Generator *generator, Type vector) {
    Type other = with_other_width(generator, vector), lane = lane_of(vector),
         index = pick_integers(generator, LANE_VOID);
    unsigned count = lane_count(vector), kind = below(generator, 7);
    if (generator->is_scalable && (kind == 4 || kind == 5)) return;
    bool may_miss = chance(generator, 12);
    uint64_t last = may_miss ? 2 * count : count - 1;
    Term a = any_term(generator, vector), b, c;
    bool is_exact = a.is_exact && !may_miss;
    switch (kind) {
    case 0:
    case 1:
        b = small_term(generator, index, last);
        c = define(generator, lane, is_exact, "extract %s %s, %s", TYPE(lane), a.text, b.text);
        break;
    case 2:
        b = any_term(generator, lane);
        c = small_term(generator, index, last);
        c = define(generator, vector, is_exact && b.is_exact, "insert %s %s, %s, %s", TYPE(vector), a.text, b.text,
                   c.text);
        break;
    case 3:
        b = small_term(generator, pick_integers(generator, other), last);
        c = define(generator, other, is_exact, "permute %s %s, %s", TYPE(other), a.text, b.text);
        break;
    case 4: {
        unsigned first = below(generator, count);
        if (!may_miss && first + lane_count(other) > count) other = vector_of(lane, count - first);
        c = define(generator, other, is_exact, "slice %s %s, %u", TYPE(other), a.text, first);
        break;
    }
    case 5:
        if (count + lane_count(other) > MOST_WIDTH) other = vector_of(lane, 1);
        b = any_term(generator, other);
        other = vector_of(lane, count + lane_count(other));
        c = define(generator, other, is_exact && b.is_exact, "concat %s %s, %s", TYPE(other), a.text, b.text);
        break;
    default:
        b = exact_term(generator, mask_of(vector));
        c = define(generator, vector, false, "%s %s %s, %s", chance(generator, 2) ? "compress" : "expand", TYPE(vector),
                   a.text, b.text);
        break;
    }
    share(generator, c);
}

static void generate_patterned_move(Generator *generator, Type vector) {
    Op op = OP_ZIP_LOW + below(generator, OP_SPLICE - OP_ZIP_LOW + 1);
    Term a = any_term(generator, vector), b = op == OP_REVERSE ? a : any_term(generator, vector);
    const char *operands = op == OP_REVERSE ? a.text : format(generator, "%s, %s", a.text, b.text);
    if (op == OP_SPLICE) {
        Term offset = small_term(generator, LANE_I32, 2 * (uint64_t)lane_count(vector));
        offset = define(generator, LANE_I32, true, "sub i32 %s, %u", offset.text, lane_count(vector));
        operands = format(generator, "%s, %s", operands, offset.text);
    }
    share(generator, define(generator, vector, a.is_exact && b.is_exact, "%s %s %s", generic_ops[op].name, TYPE(vector),
                            operands));
}

static void generate_dot(Generator *generator, Type vector) {
    Type sums = pick_integers(generator, vector), lane = LANE_I8 + below(generator, 3);
    Type factors = vector_of(lane, type_bits(sums) / lane_bits(lane));
    if (lane >= lane_of(sums) || !has_width(generator, lane_count(factors)) || !is_allowed(generator, factors)) return;
    Term sum = any_term(generator, sums), b = any_term(generator, factors);
    Term a = chance(generator, 4) ? small_term(generator, factors, low_bits(5 + below(generator, 3)))
                                  : any_term(generator, factors);
    bool swaps = chance(generator, 2);
    share(generator, define(generator, sums, sum.is_exact && a.is_exact && b.is_exact, "%s %s %s, %s, %s",
                            generic_ops[OP_SDOT + below(generator, 3)].name, TYPE(sums), sum.text, (swaps ? b : a).text,
                            (swaps ? a : b).text));
}

static Term every_nth_lane(Generator *generator, Term whole, unsigned ways, unsigned place) {
    Type type = vector_of(whole.type, lane_count(whole.type) / ways);
    const char *lanes = format(generator, "%u", place);
    for (unsigned i = 1; i < lane_count(type); i++) lanes = format(generator, "%s, %u", lanes, i * ways + place);
    return define(generator, type, true, "shuffle %s %s, undef, [%s]", TYPE(type), whole.text, lanes);
}

// The total of the products of narrow lanes, or the sums of their groups, in which a term may be from the wrong place.
static void generate_spelled_dot(Generator *generator, Type vector) {
    unsigned ways = 1U << below(generator, 3), stage = ways > 1 ? below(generator, 3) : 3;
    Type sums = with_lane(vector, LANE_I32), wide = vector_of(sums, lane_count(sums) * ways);
    if (generator->is_scalable || !has_width(generator, lane_count(wide)) || !is_allowed(generator, sums)) return;
    const char *casts[] = {chance(generator, 3) ? "zext" : "sext", chance(generator, 3) ? "zext" : "sext"};
    Term narrow[2], sum = exact_term(generator, sums);
    for (unsigned i = 0; i < 2; i++) narrow[i] = exact_term(generator, with_lane(wide, LANE_I8 + below(generator, 2)));
    for (unsigned term = 0; term < ways; term++) {
        Term factors[2];
        unsigned place = chance(generator, 20) ? below(generator, ways) : term;
        for (unsigned i = 0; i < 2; i++) {
            factors[i] = stage == 0 ? every_nth_lane(generator, narrow[i], ways, i ? term : place) : narrow[i];
            Type type = with_lane(factors[i].type, sums);
            factors[i] = define(generator, type, true, "%s %s %s", casts[i], TYPE(type), factors[i].text);
            if (stage == 1) factors[i] = every_nth_lane(generator, factors[i], ways, i ? term : place);
        }
        Term product = define(generator, factors->type, true, "mul %s %s, %s", TYPE(factors->type), factors[0].text,
                              factors[1].text);
        if (stage == 2) product = every_nth_lane(generator, product, ways, place);
        sum = define(generator, sums, true, "add %s %s, %s", TYPE(sums), sum.text, product.text);
    }
    if (ways > 1 || chance(generator, 3)) share(generator, sum);
    share(generator, define(generator, LANE_I32, true, "reduce add i32 %s", sum.text));
}

static void generate_checksum(Generator *generator, Type type) {
    type = with_lane(type, LANE_I32);
    if (!is_allowed(generator, type)) return;
    Term crc = any_term(generator, type), data = any_term(generator, pick_integers(generator, type));
    Settings settings = pick_predicate(generator, type, type);
    share(generator, define(generator, type, crc.is_exact && data.is_exact && settings.is_exact, "crc32c %s %s, %s%s",
                            TYPE(type), crc.text, data.text, settings.text));
}

// Small whole numbers, which keep every promise and can be summed in any order.
static Term tame_floats(Generator *generator, Type type) {
    Type integers = with_lane(type, LANE_I16);
    Term small = small_term(generator, integers, 7);
    small = define(generator, integers, true, "sub %s %s, %u", TYPE(integers), small.text, below(generator, 9));
    return define(generator, type, true, "sitofp %s %s", TYPE(type), small.text);
}

static void generate_reduction(Generator *generator, Type vector) {
    Op op = pick_op(generator, is_float(vector) ? SIGNATURE_FLOAT : SIGNATURE_INTEGER, TRAIT_REDUCES);
    Type lane = lane_of(vector);
    bool accumulates = chance(generator, 3);
    static const char *const promises[] = {" nnan", " ninf", " nnan ninf", " reassoc", " nnan ninf nsz reassoc"};
    const char *flags = is_float(vector) && chance(generator, 2) ? PICK(generator, promises) : "";
    Term (*pick)(Generator *, Type) = *flags && !chance(generator, 4) ? tame_floats : any_term;
    Term start = accumulates ? pick(generator, lane) : (Term){"", lane, true}, lanes = pick(generator, vector);
    Settings settings = pick_predicate(generator, vector, LANE_VOID);
    share(generator, define(generator, lane, start.is_exact && lanes.is_exact && is_integer(lane),
                            "%s %s%s %s %s%s%s%s", accumulates ? "accumulate" : "reduce", generic_ops[op].name, flags,
                            TYPE(lane), start.text, accumulates ? ", " : "", lanes.text, settings.text));
}

static void generate_vector(Generator *generator, Type vector) {
    if (generator->is_scalable && chance(generator, 3))
        share(generator, define(generator, LANE_I32, true, "%s i32", generator->has_vscale ? "vscale" : "width"));
    if (is_integer(vector) && chance(generator, 3)) {
        share(generator, define(generator, vector, true, "iota %s", TYPE(vector)));
        return;
    }
    Term scalar = any_term(generator, lane_of(vector));
    share(generator, define(generator, vector, scalar.is_exact, "splat %s %s", TYPE(vector), scalar.text));
}

// Widening arithmetic that is narrowed again, as in averages, high products and saturation.
static void generate_widened(Generator *generator, Type type) {
    static const char *const joins[] = {"add", "sub", "mul"};
    Type wide = with_integer_lanes(type, lane_bits(type) * (chance(generator, 3) ? 4 : 2));
    if (!is_integer(type) || lane_bits(wide) <= lane_bits(type) || !is_allowed(generator, wide)) return;
    const char *extension = chance(generator, 2) ? "sext" : "zext";
    Term a = any_term(generator, type), b = any_term(generator, type);
    bool is_exact = a.is_exact && b.is_exact;
    a = define(generator, wide, is_exact, "%s %s %s", extension, TYPE(wide), a.text);
    b = define(generator, wide, is_exact, "%s %s %s", chance(generator, 6) ? "zext" : extension, TYPE(wide), b.text);
    a = define(generator, wide, is_exact, "%s %s %s, %s", PICK(generator, joins), TYPE(wide), a.text, b.text);
    const struct {
        const char *op;
        uint64_t bits;
    } steps[] = {{"add", 1},
                 {"lshr", 1},
                 {"ashr", 1},
                 {"lshr", lane_bits(type)},
                 {"ashr", lane_bits(type) - 1},
                 {"smax", 0},
                 {"smax", -lane_sign_bit(type)},
                 {"smin", lane_sign_bit(type) - 1},
                 {"smin", lane_ones(type)},
                 {"umin", lane_ones(type)}};
    for (unsigned left = below(generator, 3); left; left--) {
        unsigned step = below(generator, COUNT_OF(steps));
        a = define(generator, wide, is_exact, "%s %s %s, %s", steps[step].op, TYPE(wide), a.text,
                   constant(generator, wide, steps[step].bits).text);
    }
    share(generator, chance(generator, 4) ? a : define(generator, type, is_exact, "trunc %s %s", TYPE(type), a.text));
}

static void generate_copy(Generator *generator, Type type) {
    Term a = any_term(generator, type);
    share(generator, define(generator, type, a.is_exact, "%s %s %s", chance(generator, 3) ? "opaque" : "freeze",
                            TYPE(type), a.text));
}

// A product that goes into a sum is rounded first.
static void generate_sum_of_product(Generator *generator, Type type) {
    // Some machines have floats only as scalars, and then no other statement makes one.
    if (!is_float(type)) type = is_allowed(generator, LANE_F64) && chance(generator, 2) ? LANE_F64 : LANE_F32;
    Term a = any_term(generator, type), b = any_term(generator, type);
    // The sum is then 0, and if fused it would be the error of the rounding.
    Term c = define(generator, type, false, "fmul %s %s, %s", TYPE(type), through_volatile(generator, a).text, b.text);
    c = through_volatile(generator, define(generator, type, false, "fneg %s %s", TYPE(type), c.text));
    bool is_fenced = chance(generator, 2);
    const char *flags = is_fenced ? " contract" : "";
    Term product = define(generator, type, false, "fmul%s %s %s, %s", flags, TYPE(type), a.text, b.text);
    if (is_fenced) product = define(generator, type, false, "fence %s %s", TYPE(type), product.text);
    share(generator, define(generator, type, false, "fadd%s %s %s, %s", flags, TYPE(type), product.text, c.text));
}

static void generate_test(Generator *generator, Type type) { share(generator, generate_compare(generator, type)); }

void generate_operation(Generator *generator) {
    static const struct {
        void (*generate)(Generator *generator, Type type);
        bool needs_vector;
        unsigned weight;
    } kinds[] = {
        {generate_arithmetic, false, 12},   {generate_test, false, 3},
        {generate_select, false, 3},        {generate_cast, false, 5},
        {generate_bitcast, false, 2},       {generate_widened, false, 1},
        {generate_mask_operation, true, 1}, {generate_shuffle, true, 3},
        {generate_lane_move, true, 4},      {generate_reduction, true, 2},
        {generate_vector, true, 1},         {generate_copy, false, 2},
        {generate_witness, false, 1},       {generate_sum_of_product, false, 1},
        {generate_patterned_move, true, 1}, {generate_dot, true, 1},
        {generate_checksum, false, 1},      {generate_spelled_dot, true, 1},
    };
    unsigned kind;
    do kind = below(generator, COUNT_OF(kinds));
    while (below(generator, kinds[0].weight) >= kinds[kind].weight);
    kinds[kind].generate(generator, kinds[kind].needs_vector ? pick_vector_type(generator) : pick_type(generator));
}
