#include "ir/math/helpers.h"

#include "ir/rule_support.h"

enum { MAX_TERMS = 24, LONGEST_CHAIN = 4 };

typedef struct {
    unsigned count;
    double items[MAX_TERMS];
} Terms;

#define F64(...)                                                                                                       \
    {                                                                                                                  \
        sizeof(double[]){__VA_ARGS__} / sizeof(double), { __VA_ARGS__ }                                                \
    }
#define F32 F64

static const Terms *terms_of(Series series, Type type) {
    static const Terms table[][2] = {
#define SERIES(name, narrow, wide) {narrow, wide},
#define INVERSE_PI_WORDS(...)
#include "ir/math/coefficients.def"
#undef INVERSE_PI_WORDS
#undef SERIES
    };
    return &table[series][lane_of(type) == LANE_F64];
}

double series_term(Series series, unsigned index, Type type) { return terms_of(series, type)->items[index]; }

uint64_t inverse_pi_word(unsigned index, Type type) {
    static const uint32_t words[] = {
#define SERIES(...)
#define INVERSE_PI_WORDS(...) __VA_ARGS__
#include "ir/math/coefficients.def"
    };
    if (!index--) return 0;
    if (lane_bits(type) == 32) return words[index];
    const uint32_t *halves = words + (size_t)index * 2;
    return (uint64_t)halves[0] << 32 | halves[1];
}

bool has_fused_multiply_add(Builder *builder, Type type) {
    return !builder->machine || lane_of(type) == LANE_F64 || has_native_op(builder, OP_FMA, LANE_F32) ||
           has_native_op(builder, OP_FMA, vector_of(type, 1));
}

static Ref multiply_add(Builder *builder, bool is_fused, Ref a, Ref b, Ref c) {
    if (is_fused) return build_op(builder, OP_FMA, type_of(builder, a), a, b, c, 0);
    return build_binary(builder, OP_FADD, build_binary(builder, OP_FMUL, a, b), c);
}

Ref build_multiply_add(Builder *builder, Ref a, Ref b, Ref c) {
    return multiply_add(builder, has_fused_multiply_add(builder, type_of(builder, a)), a, b, c);
}

// A long chain of steps would leave the processor waiting, so neighbouring terms are joined in pairs until it is
// short. The first term is added last, which keeps the rounding errors of the others small beside it.
Ref build_polynomial(Builder *builder, Series series, unsigned first, Ref x) {
    Type type = type_of(builder, x);
    const Terms *terms = terms_of(series, type);
    bool is_fused = has_fused_multiply_add(builder, type);
    Ref parts[MAX_TERMS] = {0}, power = x;
    unsigned count = 0;
    for (unsigned i = first + 1; i < terms->count; i++) parts[count++] = build_float(builder, type, terms->items[i]);
    for (; count > LONGEST_CHAIN + 1; count = (count + 1) / 2) {
        for (unsigned i = 0; i < count; i += 2)
            parts[i / 2] = i + 1 < count ? multiply_add(builder, is_fused, power, parts[i + 1], parts[i]) : parts[i];
        power = build_binary(builder, OP_FMUL, power, power);
    }
    Ref sum = parts[count - 1];
    while (--count) sum = multiply_add(builder, is_fused, sum, power, parts[count - 1]);
    return multiply_add(builder, is_fused, sum, x, build_float(builder, type, terms->items[first]));
}

static void add_edge_with(Function *function, BlockId from, BlockId target, Ref value) {
    Edge *edge = add_edge(function, from, target);
    PUSH(function->arena, edge->args, value);
}

// The block where the paths meet is the one after the rare block.
bool branch_off(Builder *builder, Ref is_rare, Ref usual) {
    if (node_of(builder, is_rare)->op == OP_CONST) return !is_zero_constant(builder, is_rare);
    Function *function = builder->function;
    if (is_vector(type_of(builder, is_rare))) is_rare = build_op(builder, OP_REDUCE, LANE_I1, is_rare, 0, 0, OP_OR);
    BlockId rare = add_block(function), join = add_block(function);
    Block *block = block_at(function, builder->block);
    block->exit = EXIT_BRANCH;
    block->value = is_rare;
    block->line = builder->line;
    block_at(function, rare)->is_rare = true;
    block_at(function, join)->is_rare = block->is_rare;
    add_edge(function, builder->block, rare);
    add_edge_with(function, builder->block, join, usual);
    builder->block = rare;
    return true;
}

Ref rejoin(Builder *builder, Ref is_rare, Ref usual, Ref special) {
    if (node_of(builder, is_rare)->op == OP_CONST) return special;
    Ref value = is_vector(type_of(builder, usual)) ? build_select(builder, is_rare, special, usual) : special;
    BlockId rare = builder->block++;
    block_at(builder->function, rare)->exit = EXIT_JUMP;
    block_at(builder->function, rare)->line = builder->line;
    add_edge_with(builder->function, rare, builder->block, value);
    return build_param(builder, builder->block, type_of(builder, usual));
}
