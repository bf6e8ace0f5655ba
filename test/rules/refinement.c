#include "test/rules/refinement.h"

#include "ir/evaluate.h"
#include "ir/interpret.h"

#include <inttypes.h>
#include <math.h>

enum { EXHAUSTIVE_BITS = 16, MEMORY_SIZE = 1024, MOST_LANES = 512 };

typedef struct {
    Value values[MAX_INPUTS];
    uint64_t lanes[MAX_INPUTS][MOST_LANES];
    uint64_t unspecified[MAX_INPUTS][MOST_LANES];
    unsigned count;
    uint8_t memory[MEMORY_SIZE];
} Inputs;

typedef struct {
    Failure failure;
    Arena arena;
    Execution execution;
    uint8_t memory[MEMORY_SIZE], unspecified[MEMORY_SIZE];
} Run;

typedef enum { AGREES, DIFFERS, SOURCE_IS_UNDEFINED } Verdict;

static const Refs *params_of(const Function *function) { return &block_at(function, 0)->params; }

static bool lay_out_inputs(Inputs *inputs, const Function *function) {
    inputs->count = params_of(function)->count;
    for (unsigned i = 0; i < inputs->count; i++) {
        inputs->values[i] = (Value){node_at(function, params_of(function)->items[i])->type, inputs->lanes[i], NULL};
        if (lane_count(inputs->values[i].type) > MOST_LANES) return false;
    }
    return true;
}

// False if the function's behaviour is undefined.
static bool execute(Run *run, const Function *function, const Inputs *inputs, bool has_memory, uint64_t choice) {
    if (!run->arena.failure) arena_init(&run->arena, (Allocator){0}, &run->failure);
    arena_reset(&run->arena);
    Buffer buffer = {run->memory, MEMORY_SIZE, run->unspecified};
    if (has_memory) {
        memcpy(run->memory, inputs->memory, MEMORY_SIZE);
        memset(run->unspecified, 0, MEMORY_SIZE);
    }
    run->execution = (Execution){.arguments = inputs->values,
                                 .argument_count = inputs->count,
                                 .buffers = &buffer,
                                 .buffer_count = has_memory,
                                 .choice = choice,
                                 .varies_uses = choice};
    if (setjmp(run->failure.landing)) return false;
    interpret(function, &run->execution, &run->arena);
    return true;
}

static bool is_close(Type type, uint64_t expected, uint64_t actual) {
    double a = float_value(type, expected), b = float_value(type, actual);
    return !isfinite(a) || fabs(a - b) <= ldexp(fmax(fabs(a), 1), -(int)fraction_bits(type) / 2);
}

static void describe_inputs(Text *text, const Inputs *inputs) {
    for (unsigned i = 0; i < inputs->count; i++) {
        text_format(text, "\n  input %u:", i);
        for (unsigned lane = 0; lane < lane_count(inputs->values[i].type); lane++) {
            if (inputs->values[i].unspecified && inputs->unspecified[i][lane])
                text_string(text, " undef");
            else
                text_format(text, " %" PRIx64, inputs->lanes[i][lane]);
        }
    }
}

// The interpreter overestimates what is open after an operation on values that are partly so, such as a zero of either
// sign. There the bits that it computed have to do.
static bool lane_agrees(const Instance *instance, const Value *expected, const Value *actual, unsigned i) {
    Type type = expected->type;
    bool is_vague = instance->has_vague_operands || (is_float(type) && expected->unspecified[i]);
    if (is_vague && !((expected->lanes[i] ^ actual->lanes[i]) & ~expected->unspecified[i])) return true;
    if (is_vague && is_float(type) && is_nan_bits(type, expected->lanes[i]) && is_nan_bits(type, actual->lanes[i]))
        return true;
    return lane_refines(type, expected->lanes[i], expected->unspecified[i], actual->lanes[i],
                        is_vague ? 0 : actual->unspecified[i]);
}

static bool results_agree(Comparison *comparison, const Value *expected, const Value *actual) {
    bool is_approximate = comparison->instance->is_approximate && is_float(expected->type);
    for (unsigned i = 0; i < lane_count(expected->type); i++) {
        if (lane_agrees(comparison->instance, expected, actual, i)) continue;
        if (is_approximate && is_close(expected->type, expected->lanes[i], actual->lanes[i])) continue;
        text_format(comparison->complaint,
                    "lane %u is %" PRIx64 " (unspecified bits %" PRIx64 ") and should be %" PRIx64 " (%" PRIx64 ")", i,
                    actual->lanes[i], actual->unspecified[i], expected->lanes[i], expected->unspecified[i]);
        return false;
    }
    return true;
}

static bool memories_agree(Comparison *comparison, const Run *expected, const Run *actual) {
    for (unsigned i = 0; i < MEMORY_SIZE; i++) {
        if (lane_refines(LANE_I8, expected->memory[i], expected->unspecified[i], actual->memory[i],
                         actual->unspecified[i]))
            continue;
        text_format(comparison->complaint, "byte %u of memory is %x and should be %x", i, actual->memory[i],
                    expected->memory[i]);
        return false;
    }
    return true;
}

static Verdict compare_runs(Comparison *comparison, const Inputs *inputs) {
    static Run expected, actual;
    bool has_memory = comparison->instance->touches_memory;
    comparison->lanes_compared += lane_count(comparison->instance->recipe.type);
    if (!execute(&expected, comparison->source, inputs, has_memory, 0) || expected.execution.followed_unspecified)
        return SOURCE_IS_UNDEFINED;
    if (!execute(&actual, comparison->replacement, inputs, has_memory, 0))
        text_format(comparison->complaint, "the result is undefined: %s", actual.failure.message);
    else if (actual.execution.followed_unspecified && !comparison->instance->has_vague_operands)
        text_string(comparison->complaint, "unspecified bits decide an address, a divisor or what is stored");
    else if ((!has_memory || memories_agree(comparison, &expected, &actual)) &&
             (!expected.execution.result_count ||
              results_agree(comparison, expected.execution.results, actual.execution.results)))
        return AGREES;
    describe_inputs(comparison->complaint, inputs);
    return DIFFERS;
}

bool has_few_inputs(const Function *function) {
    unsigned bits = 0;
    for (uint32_t i = 0; i < params_of(function)->count; i++)
        bits += lane_bits(node_at(function, params_of(function)->items[i])->type);
    return bits <= EXHAUSTIVE_BITS;
}

// Spreads the digits of `number` over one lane of every vector input, or over every scalar input.
static void set_digits(Inputs *inputs, bool of_vectors, unsigned lane, uint64_t number) {
    for (unsigned i = 0; i < inputs->count; i++) {
        Type type = inputs->values[i].type;
        if (is_vector(type) != of_vectors) continue;
        if (lane < lane_count(type)) inputs->lanes[i][lane] = number & lane_ones(type);
        number >>= lane_bits(type);
    }
}

// Tries `width` values from `first`, and tries them singly if one of them hides the rest by being undefined.
static bool refines_on_run(Comparison *comparison, Inputs *inputs, uint64_t first, unsigned width) {
    for (unsigned lane = 0; lane < width; lane++) set_digits(inputs, true, lane, first + lane);
    Verdict verdict = compare_runs(comparison, inputs);
    for (unsigned i = 0; verdict == SOURCE_IS_UNDEFINED && width > 1 && i < width; i++) {
        for (unsigned lane = 0; lane < width; lane++) set_digits(inputs, true, lane, first + i);
        if (compare_runs(comparison, inputs) == DIFFERS) return false;
    }
    return verdict != DIFFERS;
}

bool refines_on_all_inputs(Comparison *comparison) {
    Inputs inputs;
    if (!lay_out_inputs(&inputs, comparison->source)) return true;
    unsigned bits[2] = {0}, width = 1;
    for (unsigned i = 0; i < inputs.count; i++) {
        bits[is_vector(inputs.values[i].type)] += lane_bits(inputs.values[i].type);
        width = (unsigned)max_of(width, lane_count(inputs.values[i].type));
    }
    for (uint64_t scalars = 0; !(scalars >> bits[0]); scalars++) {
        set_digits(&inputs, false, 0, scalars);
        for (uint64_t first = 0; !(first >> bits[1]); first += width)
            if (!refines_on_run(comparison, &inputs, first, width)) return false;
    }
    return true;
}

// Whole inputs of zeros or of ones make empty and full masks, and lengths of 0.
static void sample_input(Comparison *comparison, Inputs *inputs, unsigned index) {
    Random *random = comparison->random;
    const Instance *instance = comparison->instance;
    Type type = inputs->values[index].type;
    unsigned style = random_below(random, lane_bits(type) == 1 ? 6 : 24);
    bool has_twin = index && inputs->values[index - 1].type == type, avoids_zero = lane_bits(type) > 1 && style & 1;
    bool is_tame = is_float(type) ? instance->is_approximate : instance->touches_memory && style & 3;
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        uint64_t bits = sample_lane(random, type);
        if (instance->is_address[index])
            bits = buffer_address(&(Buffer){.size = MEMORY_SIZE}, 0) + MEMORY_SIZE / 2;
        else if (is_tame)
            bits = sample_tame_lane(random, type);
        else if (style < 2)
            bits = style ? lane_ones(type) : 0;
        else if (has_twin && one_in(random, 8))
            bits =
                inputs->lanes[index - 1][lane] ^ (uint64_t[]) { 0, 0, 1, lane_sign_bit(type) }[random_below(random, 4)];
        inputs->lanes[index][lane] = !bits && avoids_zero ? 1 : bits;
    }
}

static bool has_specified_bits(Comparison *comparison, const Value *expected, const Value *actual) {
    Type type = expected->type;
    for (unsigned i = 0; i < lane_count(type); i++) {
        uint64_t wanted = expected->lanes[i], given = actual->lanes[i];
        if (!((wanted ^ given) & ~expected->unspecified[i])) continue;
        if (is_float(type) && is_nan_bits(type, wanted) && is_nan_bits(type, given)) continue;
        text_format(comparison->complaint, "where uses differ, lane %u is %" PRIx64 " and should be %" PRIx64, i, given,
                    wanted);
        return false;
    }
    return true;
}

static bool is_frozen(Comparison *comparison, const Value *actual) {
    for (unsigned i = 0; i < lane_count(actual->type); i++) {
        if (!actual->unspecified[i]) continue;
        text_format(comparison->complaint, "lane %u is no longer frozen", i);
        return false;
    }
    return true;
}

// Some lanes of one input are unspecified, and each use in the replacement sees other bits there.
static bool refines_where_uses_differ(Comparison *comparison, Inputs *inputs) {
    static Run expected, actual;
    const Instance *instance = comparison->instance;
    if (!inputs->count || instance->is_approximate || !instance->root.type) return true;
    unsigned index = random_below(comparison->random, inputs->count);
    Value *input = &inputs->values[index];
    for (unsigned lane = 0; lane < lane_count(input->type); lane++)
        inputs->unspecified[index][lane] = one_in(comparison->random, 3) ? 0 : lane_ones(input->type);
    input->unspecified = inputs->unspecified[index];
    bool holds = true;
    if (execute(&expected, comparison->source, inputs, instance->touches_memory, 0) &&
        !expected.execution.followed_unspecified) {
        holds = execute(&actual, comparison->replacement, inputs, instance->touches_memory,
                        random_bits(comparison->random) | 1);
        if (!holds) text_format(comparison->complaint, "where uses differ: %s", actual.failure.message);
        holds = holds && has_specified_bits(comparison, expected.execution.results, actual.execution.results) &&
                (!freezes(instance->root.op) || is_frozen(comparison, actual.execution.results));
    }
    if (!holds) describe_inputs(comparison->complaint, inputs);
    input->unspecified = NULL;
    return holds;
}

bool refines_on_samples(Comparison *comparison, unsigned runs) {
    Inputs inputs;
    if (!lay_out_inputs(&inputs, comparison->source)) return true;
    for (unsigned i = 0; comparison->instance->touches_memory && i < MEMORY_SIZE; i++)
        inputs.memory[i] = (uint8_t)random_bits(comparison->random);
    for (unsigned run = 0; run < runs; run++) {
        for (unsigned i = 0; i < inputs.count; i++) sample_input(comparison, &inputs, i);
        if (compare_runs(comparison, &inputs) == DIFFERS) return false;
        if (run % 4 == 0 && !refines_where_uses_differ(comparison, &inputs)) return false;
    }
    return true;
}
