// Pushes lane numbers through the splitting and lowering of shuffles, on every target's table and on made-up machines.
#include "codegen/target.h"
#include "ir/interpret.h"
#include "ir/rule_support.h"
#include "ir/verify.h"
#include "legalize/shuffles/shuffles.h"

#include <stdarg.h>

#include <cmocka.h>

enum { MOST_LANES = 512 };

typedef struct {
    Type source;
    bool second_is_zero;
    unsigned count;
    int16_t lanes[MOST_LANES];
} Shuffle;

static const Lane lane_types[] = {LANE_I8, LANE_I16, LANE_I32, LANE_I64, LANE_F32, LANE_F64};

static bool never(Builder *builder, const Node *node) { return (void)builder, (void)node, false; }
static bool only_permute(Builder *builder, const Node *node) { return (void)builder, node->op == OP_PERMUTE; }

#define AT_EVERY_WIDTH(name)                                                                                           \
    {.family = (name), .lane_bits = 64, .cost = 4}, {.family = (name), .lane_bits = 32, .cost = 4},                    \
        {.family = (name), .lane_bits = 16, .cost = 4}, {                                                              \
        .family = (name), .lane_bits = 8, .cost = 4                                                                    \
    }
#define LANES_OF_128_BITS                                                                                              \
    { [LANE_I8] = 16, [LANE_I16] = 8, [LANE_I32] = 4, [LANE_I64] = 2, [LANE_F32] = 4, [LANE_F64] = 2 }

static const ShuffleTable rich_table = {
    .narrowest_bits = 64,
    .logic_cost = 4,
    .rows = {AT_EVERY_WIDTH(SHUFFLE_DUPLICATE),
             AT_EVERY_WIDTH(SHUFFLE_ZIP_LOW),
             AT_EVERY_WIDTH(SHUFFLE_ZIP_HIGH),
             AT_EVERY_WIDTH(SHUFFLE_UNZIP_EVEN),
             AT_EVERY_WIDTH(SHUFFLE_UNZIP_ODD),
             AT_EVERY_WIDTH(SHUFFLE_TRANSPOSE_EVEN),
             AT_EVERY_WIDTH(SHUFFLE_TRANSPOSE_ODD),
             AT_EVERY_WIDTH(SHUFFLE_INSERT),
             {.family = SHUFFLE_REVERSE, .lane_bits = 32, .block_bits = 64, .cost = 4},
             {.family = SHUFFLE_REVERSE, .lane_bits = 8, .block_bits = 32, .cost = 4},
             {.family = SHUFFLE_ALIGN, .lane_bits = 8, .cost = 4},
             {.family = SHUFFLE_LOOKUP, .lane_bits = 8, .zeroes = true, .cost = 6},
             {.family = SHUFFLE_LOOKUP_BOTH, .lane_bits = 8, .zeroes = true, .cost = 11}}};

static const ShuffleTable poor_table = {
    .narrowest_bits = 128,
    .logic_cost = 4,
    .rows = {{.family = SHUFFLE_REVERSE, .lane_bits = 16, .block_bits = 64, .cost = 4},
             {.family = SHUFFLE_INSERT, .lane_bits = 32, .cost = 4}}};

static const Machine rich = {
    .name = "rich", .max_lanes = LANES_OF_128_BITS, .shuffles = &rich_table, .is_native = never};
static const Machine poor = {
    .name = "poor", .max_lanes = LANES_OF_128_BITS, .shuffles = &poor_table, .is_native = never};
static const Machine permuting = {.name = "permuting",
                                  .narrowest_lane_bits = 32,
                                  .max_lanes = {[LANE_I8] = 16, [LANE_I16] = 16, [LANE_I32] = 16, [LANE_F32] = 16},
                                  .is_native = only_permute};

// Stands in for the legalizer, and leaves every other operation as it is.
static Ref legalize_shuffles(Builder *builder, const Node *node) {
    if (node->op != OP_SHUFFLE && node->op != OP_SLICE && node->op != OP_CONCAT) return 0;
    if (type_fits(builder, node->type) && type_fits(builder, type_of(builder, node->args[0])))
        return lower_shuffle(builder, node);
    return node->op == OP_SHUFFLE ? split_shuffle(builder, node) : 0;
}

// No lane is zero or equal to its neighbours, nor to the same lane of another register.
static uint64_t lane_value(Type type, unsigned number) {
    return (number % 251 + 1 + number * UINT64_C(0x0102030405060700)) & lane_ones(type) &
           ~(is_float(type) ? lane_sign_bit(type) / 2 : 0);
}

static void describe(const Machine *machine, const Shuffle *shuffle) {
    print_error("%s, %s%s:", machine->name, type_name(shuffle->source).text,
                shuffle->second_is_zero ? " and zero" : "");
    for (unsigned i = 0; i < shuffle->count; i++) print_error(" %d", shuffle->lanes[i]);
    print_error("\n");
}

static Function *lower(const Machine *machine, const Shuffle *shuffle, Arena *arena) {
    Module *module = new_module(arena);
    module->target_ops = machine->ops;
    Function *function = new_function(module, arena, module_symbol(module, "f", 1));
    if (!function->blocks.count) add_block(function);
    Builder builder;
    builder_init(&builder, function, arena, 16);
    builder.machine = machine;
    builder.rewrite = legalize_shuffles;
    Ref a = build_param(&builder, 0, shuffle->source), b = build_param(&builder, 0, shuffle->source);
    if (shuffle->second_is_zero) b = build_const(&builder, shuffle->source, 0);
    Ref result = build_shuffle(&builder, a, b, shuffle->lanes, shuffle->count);
    PUSH(arena, function->results, vector_of(shuffle->source, shuffle->count));
    block_at(function, 0)->exit = EXIT_RETURN;
    Edge *edge = add_edge(function, 0, NO_BLOCK);
    PUSH(arena, edge->args, result);
    verify_function(function, arena);
    return function;
}

static bool gives_right_lanes(const Function *function, const Shuffle *shuffle, Arena *arena) {
    unsigned width = lane_count(shuffle->source);
    uint64_t *lanes = NEW_ARRAY(arena, uint64_t, 2 * width);
    for (unsigned i = 0; i < 2 * width; i++)
        lanes[i] = i >= width && shuffle->second_is_zero ? 0 : lane_value(shuffle->source, i);
    Value arguments[] = {{shuffle->source, lanes, NULL}, {shuffle->source, lanes + width, NULL}};
    Execution execution = {.arguments = arguments, .argument_count = 2};
    interpret(function, &execution, arena);
    const Value *result = execution.results;
    for (unsigned i = 0; i < shuffle->count; i++)
        if (shuffle->lanes[i] != ANY_LANE && (result->unspecified[i] || result->lanes[i] != lanes[shuffle->lanes[i]]))
            return false;
    return true;
}

// Returns how many instructions the shuffle became.
static unsigned check(const Machine *machine, const Shuffle *shuffle) {
    static Failure failure;
    static Arena arena;
    if (!arena.failure) arena_init(&arena, (Allocator){0}, &failure);
    arena_reset(&arena);
    if (!machine->max_lanes[lane_of(shuffle->source)]) return 0;
    if (setjmp(failure.landing)) {
        describe(machine, shuffle);
        fail_msg("%s", failure.message);
    }
    const Function *function = lower(machine, shuffle, &arena);
    if (!gives_right_lanes(function, shuffle, &arena)) {
        describe(machine, shuffle);
        fail_msg("wrong lanes");
    }
    unsigned instructions = 0;
    for (Ref ref = 0; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        assert_int_not_equal(node->op, OP_SHUFFLE);
        instructions += node->op == OP_NATIVE_SHUFFLE || node->op == OP_PERMUTE || node->op == OP_INSERT ||
                        has_trait(function, node, TRAIT_LANEWISE);
    }
    return instructions;
}

static void check_everywhere(const Shuffle *shuffle) {
    check(&rich, shuffle);
    check(&poor, shuffle);
    check(&permuting, shuffle);
    for (const Target *const *target = all_targets; *target; target++)
        for (const Machine *level = &(*target)->machine; level; level = level->next_level) check(level, shuffle);
}

static unsigned random_below(unsigned limit) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (unsigned)(state >> 33) % limit;
}

static void every_shuffle_of_four_lanes(void **state) {
    (void)state;
    const Lane lanes[] = {LANE_I16, LANE_F32, LANE_I64};
    for (unsigned code = 0; code < 9 * 9 * 9 * 9 * 6; code++) {
        Shuffle shuffle = {vector_of(lanes[code % 3], 4), code / 3 % 2, 4, {0}};
        for (unsigned i = 0, rest = code / 6; i < 4; i++, rest /= 9) shuffle.lanes[i] = (int16_t)((int)(rest % 9) - 1);
        check_everywhere(&shuffle);
    }
}

// Uniform choices would hardly ever match a row, so lanes come in runs, strides and repeats, with holes.
static void pick_lanes(Shuffle *shuffle) {
    unsigned range = lane_count(shuffle->source) << random_below(2), period = 1U << random_below(6),
             holes = random_below(4);
    unsigned stride = random_below(5), run = 1U << random_below(4), step = period << random_below(3) >> 1;
    bool repeats = random_below(2);
    unsigned picks[MOST_LANES];
    for (unsigned i = 0; i < shuffle->count; i++) {
        if (repeats && i >= period)
            picks[i] = picks[i - period] + step;
        else
            picks[i] = i % run ? picks[i - 1] + stride : random_below(range) & -(stride == 1 ? run : 1);
        shuffle->lanes[i] = (int16_t)(random_below(4) < holes ? ANY_LANE : (int)(picks[i] % range));
    }
}

static unsigned random_count(void) { return random_below(4) ? 1U << random_below(7) : 1 + random_below(100); }

static void random_shuffles(void **state) {
    (void)state;
    for (unsigned round = 0; round < 30000; round++) {
        Shuffle shuffle = {
            vector_of(lane_types[round % COUNT_OF(lane_types)], random_count()), !random_below(5), random_count(), {0}};
        if (random_below(2)) shuffle.count = lane_count(shuffle.source);
        pick_lanes(&shuffle);
        check_everywhere(&shuffle);
    }
}

static Shuffle interleaving(Lane lane, unsigned ways, unsigned length) {
    Shuffle shuffle = {vector_of(lane, ways * length), false, ways * length, {0}};
    for (unsigned i = 0; i < shuffle.count; i++) shuffle.lanes[i] = (int16_t)(i % ways * length + i / ways);
    return shuffle;
}

static void channels(void **state) {
    (void)state;
    for (unsigned type = 0; type < COUNT_OF(lane_types); type++) {
        for (unsigned ways = 2; ways <= 8; ways++) {
            for (unsigned length = 2; length <= 64; length *= 2) {
                Shuffle joined = interleaving(lane_types[type], ways, length),
                        parted = interleaving(lane_types[type], length, ways);
                check_everywhere(&joined);
                check_everywhere(&parted);
            }
        }
    }
}

static void cheapest_forms_are_found(void **state) {
    (void)state;
    Type words = vector_of(LANE_I32, 4);
    assert_int_equal(check(&rich, &(Shuffle){words, false, 4, {4, 0, 5, 1}}), 1);
    assert_int_equal(check(&rich, &(Shuffle){words, false, 4, {3, 4, ANY_LANE, 6}}), 1);
    assert_int_equal(check(&poor, &(Shuffle){words, false, 4, {0, 1, 7, 3}}), 1);
    assert_int_equal(check(&permuting, &(Shuffle){words, false, 4, {0, 7, 2, 4}}), 2);
    Shuffle transpose = interleaving(LANE_I32, 4, 4);
    assert_int_equal(check(&rich, &transpose), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shuffle_of_four_lanes), cmocka_unit_test(random_shuffles),
                                       cmocka_unit_test(channels), cmocka_unit_test(cheapest_forms_are_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
