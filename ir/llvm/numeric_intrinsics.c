// Fixed-point numbers, and matrices, which lie in a vector column after column.
#include "ir/llvm/intrinsics.h"

static bool is_signed(const IntrinsicCall *call) { return *call->intrinsic->name == 's'; }

static Value quotient_rounded_down(Reader *reader, Value a, Value b) {
    Value zero = ll_constant(reader, a.type, 0), quotient = combine(reader, OP_SDIV, a, b);
    Value rest = combine(reader, OP_SUB, a, combine(reader, OP_MUL, quotient, b));
    Ref is_low = build_binary(&reader->builder, OP_AND, ll_compare(reader, COND_NE, rest, zero, 0),
                              ll_compare(reader, COND_SLT, combine(reader, OP_XOR, a, b), zero, 0));
    return combine(reader, OP_SUB, quotient, ll_resize(reader, plain_value(reader, is_low), a.type, false));
}

// Twice the width holds the exact result. It is rounded down, as LLVM's code does.
static Value fixed_point(Reader *reader, const IntrinsicCall *call) {
    LlvmType type = call->type, wide = ll_with_bits(reader, type, 2 * type.bits);
    uint64_t scale = known_bits_of(reader, call->values[2]);
    if (scale > type.bits) REFUSE(reader, "the scale is greater than the width");
    Value a = ll_resize(reader, call->values[0], wide, is_signed(call)),
          b = ll_resize(reader, call->values[1], wide, is_signed(call));
    Value shift = ll_constant(reader, wide, (int64_t)scale), result;
    if (call->op == OP_MUL) {
        result = combine(reader, is_signed(call) ? OP_ASHR : OP_LSHR, combine(reader, OP_MUL, a, b), shift);
    } else {
        a = combine(reader, OP_SHL, a, shift);
        result = is_signed(call) ? quotient_rounded_down(reader, a, b) : combine(reader, OP_UDIV, a, b);
    }
    if (strstr(call->intrinsic->name, ".sat")) {
        Value ones = ll_constant(reader, wide, -1);
        Value most = combine(reader, OP_LSHR, ones, ll_constant(reader, wide, type.bits + is_signed(call)));
        result = combine(reader, is_signed(call) ? OP_SMIN : OP_UMIN, result, most);
        if (is_signed(call)) result = combine(reader, OP_SMAX, result, combine(reader, OP_XOR, most, ones));
    }
    return ll_resize(reader, result, type, false);
}

typedef struct {
    unsigned rows, columns;
} Shape;

static Shape shape_of(Reader *reader, LlvmType type, Value rows, Value columns) {
    uint64_t height = known_bits_of(reader, rows), width = known_bits_of(reader, columns);
    if (is_scalable(type.held) || is_mask(type.held) || height > MAX_LANES || width > MAX_LANES ||
        height * width != lane_count(type.held))
        ll_fail_type(reader, type, "a matrix of the stated rows and columns");
    return (Shape){(unsigned)height, (unsigned)width};
}

// The matrix whose element in row r and column c is lane `first + r * row_step + c * column_step` of the source.
static Value pick(Reader *reader, Value source, Shape shape, unsigned first, unsigned row_step, unsigned column_step) {
    unsigned count = shape.rows * shape.columns;
    int16_t *lanes = NEW_ARRAY(reader->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (int16_t)(first + i % shape.rows * row_step + i / shape.rows * column_step);
    return plain_value(reader, build_shuffle(&reader->builder, source.ref, 0, lanes, count));
}

static Value transpose(Reader *reader, const IntrinsicCall *call) {
    Shape shape = shape_of(reader, call->type, call->values[1], call->values[2]);
    return pick(reader, call->values[0], (Shape){shape.columns, shape.rows}, 0, shape.rows, 1);
}

// The sum of the outer products, in order.
static Value multiply(Reader *reader, const IntrinsicCall *call) {
    const Value *values = call->values;
    Shape left = shape_of(reader, values[0].type, values[2], values[3]),
          right = shape_of(reader, values[1].type, values[3], values[4]);
    Shape shape = shape_of(reader, call->type, values[2], values[4]);
    for (unsigned i = 0; i < 2; i++) require_type(reader, element_type(values[i].type), element_type(call->type));
    if (is_pointer(call->type.held)) ll_fail_type(reader, call->type, "numbers");
    bool has_floats = is_float(call->type.held);
    unsigned flags = has_floats ? call->flags : 0;
    Value sum = {0};
    for (unsigned i = 0; i < left.columns; i++) {
        Value factors[] = {pick(reader, values[0], shape, i * left.rows, 1, 0),
                           pick(reader, values[1], shape, i, 0, right.rows)};
        Value product = ll_operate(reader, has_floats ? OP_FMUL : OP_MUL, factors, flags);
        sum = i ? ll_operate(reader, has_floats ? OP_FADD : OP_ADD, (Value[]){sum, product}, flags) : product;
    }
    return sum;
}

// The arguments are the matrix if it is stored, and then its address, stride, volatility, rows and columns.
static Value move_columns(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    bool stores = call->op == OP_STORE;
    const Value *place = call->values + stores;
    LlvmType type = stores ? call->values[0].type : call->type;
    Shape shape = shape_of(reader, type, place[3], place[4]);
    Ref stride = ll_resize(reader, place[1], plain_type(address_lane(reader)), false).ref, matrix = 0;
    for (unsigned i = 0; i < shape.columns; i++) {
        Ref offset = build_with_number(builder, OP_MUL, stride, i * ll_size_of(reader, element_type(type)));
        Ref column = stores ? build_slice(builder, call->values[0].ref, i * shape.rows, shape.rows) : 0;
        column = ll_access(reader, vector_of(type.held, shape.rows), column,
                           build_binary(builder, OP_PTRADD, place[0].ref, offset), 0, 1,
                           known_bits_of(reader, place[2]) ? FLAG_VOLATILE : 0);
        if (!stores) matrix = i ? build_concat(builder, matrix, column) : column;
    }
    return stores ? (Value){0} : value_of(type, matrix);
}

const Intrinsic ll_numeric_intrinsics[] = {
    {"smul.fix", "i RRk", fixed_point, OP_MUL},
    {"umul.fix", "i RRk", fixed_point, OP_MUL},
    {"smul.fix.sat", "i RRk", fixed_point, OP_MUL},
    {"umul.fix.sat", "i RRk", fixed_point, OP_MUL},
    {"sdiv.fix", "i RRk", fixed_point, OP_SDIV},
    {"udiv.fix", "i RRk", fixed_point, OP_UDIV},
    {"sdiv.fix.sat", "i RRk", fixed_point, OP_SDIV},
    {"udiv.fix.sat", "i RRk", fixed_point, OP_UDIV},
    {"matrix.transpose", "w Rkk", transpose, 0},
    {"matrix.multiply", "w wwkkk", multiply, 0},
    {"matrix.column.major.load", "w pnkkk", move_columns, OP_LOAD},
    {"matrix.column.major.store", "- wpnkkk", move_columns, OP_STORE},
    {0},
};
