// Makes the test at the end of a loop cheap.
#include "ir/rule_support.h"
#include "passes/known_bits.h"
#include "passes/loops/reducer.h"

enum { MAX_EXIT_STEP = 4096, MAX_MOVED_BASES = 5, LEAST_VECTOR_STEP = 4 };

bool find_exit_test(const Reducer *reducer, ExitTest *test) {
    const Loops *loops = reducer->loops;
    const Builder *builder = &reducer->builder;
    Predecessor latch = current_loop(reducer)->latch;
    const Block *block = block_at(loops->function, latch.block);
    const Node *compare = node_of(builder, block->value);
    if (block->exit != EXIT_BRANCH || (compare->op != OP_ICMP && compare->op != OP_SETCC)) return false;
    if (loops->uses[block->value] != 1 || loops->cfg->blocks[latch.block].loop != reducer->header) return false;
    bool is_swapped = is_invariant(reducer, compare->args[0]);
    Ref tested = compare->args[is_swapped], limit = compare->args[!is_swapped];
    if (tested >= loops->node_count) return false;
    if (!reducer->steps[tested].step || is_invariant(reducer, tested) || !is_invariant(reducer, limit)) return false;
    Ref counter = node_of(builder, tested)->op == OP_ADD ? node_of(builder, tested)->args[0] : tested;
    const Node *param = node_of(builder, counter);
    if (param->op != OP_PARAM || param->block != reducer->header || !reducer->steps[counter].step) return false;
    Stepping stepping = reducer->steps[counter];
    Ref next = *next_argument(loops, reducer->header, stepping.param);
    Cond cond = is_swapped ? swapped_cond(compare->aux) : (Cond)compare->aux;
    *test = (ExitTest){.compare = block->value,
                       .counter = counter,
                       .next = next,
                       .first = *first_argument(loops, reducer->header, stepping.param),
                       .limit = limit,
                       .cond = latch.edge ? inverse_cond(cond) : cond,
                       .is_next = tested == next,
                       .step = stepping.step};
    return tested == next || tested == counter;
}

static bool has_value(const Builder *builder, Ref value, int64_t *number) {
    const Node *node = node_of(builder, value);
    *number = const_signed(node);
    return node->op == OP_CONST && *number >= 0 && *number <= (int64_t)(lane_sign_bit(node->type) / 4);
}

Ref build_last_value(Reducer *reducer, const ExitTest *test) {
    Builder *builder = in_preheader(reducer);
    Type type = type_of(builder, test->counter);
    Ref step = build_const(builder, type, (uint64_t)test->step);
    if (test->cond == COND_NE) return test->is_next ? test->limit : build_binary(builder, OP_ADD, test->limit, step);
    unsigned order = test->cond & (IF_LESS | IF_GREATER | IF_EQUAL);
    if (test->step <= 0 || !(order & IF_LESS)) return 0;
    int64_t first, limit;
    if (has_value(builder, test->first, &first) && has_value(builder, test->limit, &limit) &&
        test->step <= (int64_t)(lane_sign_bit(type) / 4)) {
        limit += (order & IF_EQUAL) + (test->is_next ? 0 : test->step);
        int64_t distance = (int64_t)round_up((uint64_t)max_of(limit - first, 1), (uint64_t)test->step);
        return build_const(builder, type, (uint64_t)(first + distance));
    }
    // Where a branch can compare, a test for order costs no more than one for zero.
    if (order != IF_LESS || test->step != 1 || !test->is_next || !builder->machine || builder->machine->index_scales)
        return 0;
    Ref second = build_binary(builder, OP_ADD, test->first, step);
    return build_binary(builder, test->cond & COND_UNSIGNED ? OP_UMAX : OP_SMAX, test->limit, second);
}

static void exit_when_equal(Reducer *reducer, const ExitTest *test, Ref a, Ref b) {
    Predecessor latch = current_loop(reducer)->latch;
    Builder *builder = building_in(reducer, latch.block);
    Node compare = {.op = node_of(builder, test->compare)->op,
                    .type = LANE_I1,
                    .args = {a, b},
                    .aux = latch.edge ? COND_EQ : COND_NE};
    // A condition that the target lacks is left to the legalizer.
    if (compare.op == OP_SETCC && builder->machine && !builder->machine->is_native(builder, &compare))
        compare.op = OP_ICMP;
    block_at(builder->function, latch.block)->value = build(builder, &compare);
}

// Only where a branch can compare for free. The end is less than 2^32 steps away, so no earlier value wraps onto it.
static bool exit_by_latest(Reducer *reducer, const ExitTest *test, Ref last) {
    Index index = reducer->latest;
    Builder *builder = in_preheader(reducer);
    Type type = type_of(builder, index.param);
    if (type != LANE_I64 || !builder->machine->index_scales || index.step <= 0 || index.step > MAX_EXIT_STEP)
        return false;
    if (test->step <= 0 || !is_power_of_two((uint64_t)test->step) || index.step % test->step) return false;
    Ref distance = build_binary(builder, OP_SUB, last, test->first);
    uint64_t most = possible_bits(builder, distance);
    if (most > UINT32_MAX || most & (uint64_t)(test->step - 1)) return false;
    // A narrow counter that starts at its end goes all the way round.
    if (type_of(builder, distance) != type && !known_ones(builder, distance)) return false;
    uint64_t ratio = (uint64_t)(index.step / test->step);
    distance = build_cast(builder, OP_ZEXT, type, distance);
    Ref span = is_power_of_two(ratio)
                   ? build_binary(builder, OP_SHL, distance, build_const(builder, type, floor_log2(ratio)))
                   : build_binary(builder, OP_MUL, distance, build_const(builder, type, ratio));
    exit_when_equal(reducer, test, reducer->latest_next, build_binary(builder, OP_ADD, index.first, span));
    return true;
}

static void count_down(Reducer *reducer, const ExitTest *test, Ref last) {
    Builder *builder = in_preheader(reducer);
    Type type = type_of(builder, test->counter);
    Ref distance = build_binary(builder, OP_SUB, last, test->first);
    uint32_t param = reducer->steps[test->counter].param;
    *first_argument(reducer->loops, reducer->header, param) = distance;
    count_use(reducer->loops, distance);
    builder = building_in(reducer, current_loop(reducer)->latch.block);
    Ref left = build_binary(builder, OP_ADD, test->counter, build_const(builder, type, (uint64_t)-test->step));
    *next_argument(reducer->loops, reducer->header, param) = left;
    exit_when_equal(reducer, test, left, build_const(builder, type, 0));
}

// The sums of an invariant base and the counter, perhaps shifted. None if the counter has any other use.
typedef struct {
    Ref sums[MAX_MOVED_BASES];
    bool is_second[MAX_MOVED_BASES]; // the operand that has the counter
    unsigned count;
} Indexed;

static Indexed find_indexed(const Reducer *reducer, const ExitTest *test) {
    const Builder *builder = &reducer->builder;
    const uint32_t *uses = reducer->loops->uses;
    Indexed found = {0};
    Ref indices[MAX_MOVED_BASES];
    FOR_EACH (const Ref, sum, reducer->sums[reducer->header]) {
        const Node *node = node_of(builder, *sum);
        if (*sum == test->next || node->op != OP_ADD || !uses[*sum]) continue;
        bool is_second = is_invariant(reducer, node->args[0]);
        const Node *index = node_of(builder, node->args[is_second]);
        if ((index->op == OP_SHL ? index->args[0] : node->args[is_second]) != test->counter) continue;
        if (found.count == MAX_MOVED_BASES || !is_invariant(reducer, node->args[!is_second])) return (Indexed){0};
        indices[found.count] = node->args[is_second];
        found.is_second[found.count] = is_second;
        found.sums[found.count++] = *sum;
    }
    uint32_t counter_uses = 1;
    for (unsigned i = 0; i < found.count; i++) {
        uint32_t earlier = 0, all = 0;
        for (unsigned k = 0; k < found.count; k++) {
            all += indices[k] == indices[i];
            earlier += indices[k] == indices[i] && k < i;
        }
        if (indices[i] != test->counter && uses[indices[i]] != all) return (Indexed){0};
        counter_uses += indices[i] == test->counter || !earlier;
    }
    return uses[test->counter] == counter_uses && uses[test->next] == 2 ? found : (Indexed){0};
}

// An index of a vector loop runs up to zero from bases at the far end, so that its step is its test.
static bool index_from_the_end(Reducer *reducer, const ExitTest *test) {
    const Machine *machine = reducer->builder.machine;
    Loops *loops = reducer->loops;
    if (!machine || machine->index_scales < 2 || test->cond != COND_NE || test->step < LEAST_VECTOR_STEP) return false;
    if (current_loop(reducer)->latch.block != reducer->header || reducer->roots[reducer->header].count) return false;
    if (!is_constant_value(&reducer->builder, test->first) || is_constant_value(&reducer->builder, test->limit))
        return false;
    Indexed indexed = find_indexed(reducer, test);
    if (!indexed.count) return false;
    Builder *builder = in_preheader(reducer);
    for (unsigned i = 0; i < indexed.count; i++) {
        const Node sum = *node_of(builder, indexed.sums[i]);
        Node *index = node_at(loops->function, sum.args[indexed.is_second[i]]);
        if (index->op == OP_SHL) index->flags = 0;
        Ref span = index->op == OP_SHL ? build_binary(builder, OP_SHL, test->limit, index->args[1]) : test->limit;
        Ref end = build_binary(builder, OP_ADD, sum.args[!indexed.is_second[i]], span);
        count_use(loops, end);
        *node_at(loops->function, indexed.sums[i]) = (Node){.op = OP_ADD,
                                                            .type = sum.type,
                                                            .args = {end, sum.args[indexed.is_second[i]]},
                                                            .block = sum.block,
                                                            .line = sum.line};
    }
    Ref start = build_binary(builder, OP_SUB, test->first, test->limit);
    *first_argument(loops, reducer->header, reducer->steps[test->counter].param) = start;
    count_use(loops, start);
    node_at(loops->function, test->next)->flags = 0;
    exit_when_equal(reducer, test, test->next, build_const(builder, type_of(builder, start), 0));
    return loops->is_out_of_order = true;
}

// A counter that only counts trips gives way to a new index or pointer, or counts down to zero. Any other is tested
// after its step, so that the old value is dead by then and the two can share a register.
void simplify_exit_test(Reducer *reducer) {
    ExitTest test;
    if (!find_exit_test(reducer, &test)) return;
    const uint32_t *uses = reducer->loops->uses;
    bool only_counts = uses[test.counter] + uses[test.next] == 3;
    if (test.is_next && !only_counts && index_from_the_end(reducer, &test)) return;
    const Node *limit = node_of(&reducer->builder, test.limit);
    if (test.is_next && (!only_counts || (limit->op == OP_CONST && !const_bits(limit)))) return;
    reducer->builder.line = node_of(&reducer->builder, test.compare)->line;
    Ref last = build_last_value(reducer, &test);
    if (!last) return;
    if (!only_counts) {
        node_at(reducer->loops->function, test.next)->flags = 0; // the last step used to be ignored
        exit_when_equal(reducer, &test, test.next, last);
    } else if (!exit_by_latest(reducer, &test, last)) {
        count_down(reducer, &test, last);
    }
}
