// Operations that move lanes about or join them.
#include "ir/evaluate.h"
#include "ir/interpreter/interpreter.h"

#include <math.h>

typedef struct {
    const Cell *cells;
    Type type;
    unsigned count; // 0 if the operand is absent
} Operand;

static Operand operand_of(const Interpreter *interpreter, const Node *node, unsigned index) {
    Ref ref = node->args[index];
    Type type = running_node(interpreter, ref)->type;
    return (Operand){cells_of(interpreter, ref), type, ref ? lane_count(type) : 0};
}

static Cell lane_or_unspecified(Operand vector, Type type, uint64_t lane) {
    return lane < vector.count ? vector.cells[lane] : unspecified_cell(type);
}

static Cell lane_of_two(Operand a, Operand b, unsigned lane) {
    return lane < a.count ? a.cells[lane] : lane_or_unspecified(b, a.type, lane - a.count);
}

static Cell picked_lane(Operand vector, Cell index) {
    Cell cell = lane_or_unspecified(vector, vector.type, index.bits);
    if (index.unknown) cell.unknown = lane_ones(vector.type);
    return cell;
}

static void reinterpret(Operand source, Type type, Cell *out) {
    unsigned from = lane_bits(source.type), to = lane_bits(type), step = from < to ? from : to;
    memset(out, 0, lane_count(type) * sizeof *out);
    for (unsigned bit = 0; bit < type_bits(type); bit += step) {
        Cell cell = source.cells[bit / from];
        out[bit / to].bits |= (cell.bits >> bit % from & low_bits(step)) << bit % to;
        out[bit / to].unknown |= (cell.unknown >> bit % from & low_bits(step)) << bit % to;
    }
}

static Cell mask_to_bits(Operand mask) {
    Cell word = {0};
    for (unsigned lane = 0; lane < mask.count; lane++) {
        Cell truth = truth_of(mask.type, mask.cells[lane]);
        word.bits |= truth.bits << lane;
        word.unknown |= truth.unknown << lane;
    }
    return word;
}

static void insert(Operand vector, Cell scalar, Cell index, Cell *out) {
    memcpy(out, vector.cells, vector.count * sizeof *out);
    if (index.bits < vector.count) out[index.bits] = scalar;
    for (unsigned lane = 0; (index.unknown || index.bits >= vector.count) && lane < vector.count; lane++)
        out[lane].unknown = lane_ones(vector.type);
}

static void compress_or_expand(bool compresses, Operand vector, Operand mask, Cell *out) {
    for (unsigned lane = 0; lane < vector.count; lane++) out[lane] = unspecified_cell(vector.type);
    bool has_lost_count = false;
    for (unsigned lane = 0, packed = 0; lane < vector.count; lane++) {
        Cell truth = truth_of(mask.type, mask.cells[lane]);
        has_lost_count |= truth.unknown;
        if (!truth.bits) continue;
        Cell cell = vector.cells[compresses ? lane : packed];
        out[compresses ? packed : lane] = (Cell){cell.bits, has_lost_count ? lane_ones(vector.type) : cell.unknown};
        packed++;
    }
}

static void splice(Operand a, Operand b, Operand offset, Cell *out) {
    int64_t start = sign_extend(offset.cells->bits, lane_bits(offset.type)), count = a.count;
    bool is_known = !offset.cells->unknown && start >= -count && start <= count;
    for (unsigned i = 0; i < a.count; i++)
        out[i] =
            is_known ? lane_of_two(a, b, (unsigned)(start < 0 ? count + start : start) + i) : unspecified_cell(a.type);
}

static uint64_t factor_at(Operand factors, unsigned lane, bool is_signed) {
    uint64_t bits = factors.cells[lane].bits;
    return is_signed ? (uint64_t)sign_extend(bits, lane_bits(factors.type)) : bits;
}

static void add_products(Op op, Operand sums, Operand a, Operand b, Cell *out) {
    uint64_t ones = lane_ones(sums.type);
    for (unsigned i = 0; i < sums.count; i++) out[i] = (Cell){sums.cells[i].bits, sums.cells[i].unknown ? ones : 0};
    for (unsigned i = 0; i < a.count; i++) {
        Cell *sum = &out[i / (a.count / sums.count)];
        sum->bits = (sum->bits + factor_at(a, i, op == OP_SDOT) * factor_at(b, i, op != OP_UDOT)) & ones;
        // A product with zero is zero, so that one factor's zeros can pad a tail.
        if ((a.cells[i].unknown | b.cells[i].unknown) && most_value(a.cells[i]) && most_value(b.cells[i]))
            sum->unknown = ones;
    }
}

// Bounds on every partial sum and product of some floats, whatever their order.
typedef struct {
    unsigned count;
    bool has_nan;
    double sum, unit;        // of the finite magnitudes; the largest power of two that divides them all
    double most, least, odd; // the products of the magnitudes above 1, of those below, and of their odd parts
} FloatBounds;

static void note_float(FloatBounds *bounds, double value) {
    double magnitude = fabs(value);
    bounds->count++;
    bounds->has_nan |= isnan(value);
    if (!isfinite(value) || value == 0) return;
    int exponent;
    uint64_t digits = (uint64_t)ldexp(frexp(magnitude, &exponent), 53);
    bounds->sum += magnitude;
    bounds->unit = fmin(bounds->unit, ldexp(1, exponent - 53 + (int)trailing_zeros(digits)));
    bounds->most *= fmax(magnitude, 1);
    bounds->least *= fmin(magnitude, 1);
    bounds->odd *= (double)(digits >> trailing_zeros(digits));
}

// It cannot if no step rounds.
static bool order_could_matter(const FloatBounds *bounds, Op op, Type type) {
    double limit = ldexp(2, (int)fraction_bits(type)), largest = float_value(type, float_exponent_mask(type) - 1);
    if (bounds->count <= 2 || bounds->has_nan) return false;
    if (op == OP_FADD) return bounds->sum >= bounds->unit * limit || bounds->sum > largest;
    return bounds->odd >= limit || bounds->most > largest ||
           bounds->least <= float_value(type, UINT64_C(1) << fraction_bits(type));
}

static Cell reduce(const Interpreter *interpreter, const Node *node) {
    bool accumulates = node->op == OP_ACCUMULATE;
    Operand vector = operand_of(interpreter, node, accumulates);
    Node join = {.op = (uint16_t)node->aux, .flags = node->flags & ~(FLAG_NSW | FLAG_NUW), .type = node->type};
    bool rounds_in_any_order =
        (join.op == OP_FADD || join.op == OP_FMUL) && (!accumulates || node->flags & FLAG_REASSOC);
    Activity activity = activity_of(interpreter, node);
    Cell identity = {identity_of(node), 0};
    Cell total = accumulates ? *cells_of(interpreter, node->args[0]) : identity;
    // A NaN as the identity of minnum is one that was computed.
    if (!accumulates && is_float(node->type)) total = computed_float(node->type, total.bits);
    FloatBounds bounds = {.unit = INFINITY, .most = 1, .least = 1, .odd = 1};
    if (accumulates && rounds_in_any_order) note_float(&bounds, float_value(node->type, total.bits));
    for (unsigned lane = 0; lane < vector.count; lane++) {
        Cell active = is_active(&activity, lane), cell = choose(active, vector.cells[lane], identity);
        if (!most_value(active) && !is_float(node->type)) continue;
        if (!most_value(active)) {
            // The identity may be joined in an inactive lane's place, which can change a NaN or break a promise.
            if (is_nan_bits(node->type, total.bits))
                total.unknown |= lane_sign_bit(node->type) | low_bits(fraction_bits(node->type));
            if (join.flags)
                total.unknown |= compute_lane(interpreter, &join, node->type, (Cell[3]){total, cell}).unknown;
            continue;
        }
        if (rounds_in_any_order) note_float(&bounds, float_value(node->type, cell.bits));
        total = compute_lane(interpreter, &join, node->type, (Cell[3]){total, cell});
    }
    if (rounds_in_any_order && order_could_matter(&bounds, join.op, node->type)) total.unknown = lane_ones(node->type);
    return total;
}

void run_across_lanes(const Interpreter *interpreter, const Node *node, Cell *out) {
    Operand a = operand_of(interpreter, node, 0), b = operand_of(interpreter, node, 1);
    Type type = node->type;
    unsigned count = lane_count(type);
    switch (node->op) {
    case OP_IOTA:
        for (unsigned i = 0; i < count; i++) out[i] = (Cell){i & lane_ones(type), 0};
        break;
    case OP_WIDTH: *out = (Cell){interpreter->execution->scale.lanes & lane_ones(type), 0}; break;
    case OP_VSCALE: *out = (Cell){interpreter->execution->scale.vscale & lane_ones(type), 0}; break;
    case OP_SDOT:
    case OP_UDOT:
    case OP_USDOT: add_products(node->op, a, b, operand_of(interpreter, node, 2), out); break;
    case OP_ZIP_LOW:
    case OP_ZIP_HIGH:
        for (unsigned i = 0, k = node->op == OP_ZIP_HIGH ? count : 0; i < count; i++, k++)
            out[i] = (k % 2 ? b : a).cells[k / 2];
        break;
    case OP_UNZIP_EVEN:
    case OP_UNZIP_ODD:
        for (unsigned i = 0; i < count; i++) out[i] = lane_of_two(a, b, 2 * i + (node->op == OP_UNZIP_ODD));
        break;
    case OP_REVERSE:
        for (unsigned i = 0; i < count; i++) out[i] = a.cells[count - 1 - i];
        break;
    case OP_SPLICE: splice(a, b, operand_of(interpreter, node, 2), out); break;
    case OP_BITCAST:
    case OP_FROMBITS: reinterpret(a, type, out); break;
    case OP_TOBITS: *out = mask_to_bits(a); break;
    case OP_SPLAT:
        for (unsigned i = 0; i < count; i++) out[i] = *a.cells;
        break;
    case OP_FIRST:
        for (unsigned i = 0; i < count; i++) out[i] = is_below(i, *a.cells);
        break;
    case OP_EXTRACT: *out = picked_lane(a, *b.cells); break;
    case OP_INSERT: insert(a, *b.cells, *cells_of(interpreter, node->args[2]), out); break;
    case OP_SHUFFLE:
    case OP_NATIVE_SHUFFLE: {
        const int16_t *lanes = shuffle_lanes(interpreter->frame->program->function, node);
        for (unsigned i = 0; i < count; i++) out[i] = lane_of_two(a, b, (unsigned)lanes[i]);
        break;
    }
    case OP_PERMUTE:
        for (unsigned i = 0; i < count; i++) out[i] = picked_lane(a, b.cells[i]);
        break;
    case OP_SLICE:
        for (unsigned i = 0; i < count; i++) out[i] = lane_or_unspecified(a, type, (uint64_t)node->aux + i);
        break;
    case OP_SCALED_SLICE:
        for (unsigned i = 0; i < count; i++)
            out[i] = lane_or_unspecified(a, type, (uint64_t)node->aux * interpreter->execution->scale.vscale + i);
        break;
    case OP_SCALED_CONCAT:
    case OP_CONCAT:
        for (unsigned i = 0; i < count; i++) out[i] = i < a.count ? a.cells[i] : b.cells[i - a.count];
        break;
    case OP_FIELD:
        for (unsigned i = 0; i < count; i++) out[i] = a.cells[i * (a.count / count) + node->aux];
        break;
    case OP_INTERLEAVE:
        for (unsigned i = 0, fields = count / b.count; i < count; i++)
            out[i] = i % fields == fields - 1 ? b.cells[i / fields] : a.cells[i - i / fields];
        break;
    case OP_COMPRESS:
    case OP_EXPAND: compress_or_expand(node->op == OP_COMPRESS, a, b, out); break;
    case OP_REDUCE:
    case OP_ACCUMULATE: *out = reduce(interpreter, node); break;
    default:
        fail_internally(interpreter->arena->failure, node->line, "cannot interpret '%s'", generic_ops[node->op].name);
    }
}
