#include "codegen/layout.h"
#include "test/codegen/random_function.h"

#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { DEFAULT_SEEDS = 3000 };

static Failure failure;
static Arena arena;

static bool passes_check(const MFunction *function) {
    if (setjmp(failure.landing)) return false;
    check_allocation(function);
    return true;
}

static void allocate_and_check(MFunction *function, uint64_t seed) {
    if (setjmp(failure.landing)) fail_msg("seed %llu: %s", (unsigned long long)seed, failure.message);
    allocate_registers(function);
    check_allocation(function);
}

// The checker sees neither the original constraints nor which registers the prologue will save.
static void check_registers(const MFunction *function, const Insts *insts) {
    for (uint32_t i = 0; i < insts->count; i++)
        for (unsigned j = 0; j < insts->items[i].operand_count; j++) {
            const Operand *operand = &insts->items[i].operands[j];
            if (operand->kind != OPERAND_REGISTER) continue;
            if (operand->number) assert_int_equal(operand->reg, operand->number);
            if (operand->role != ROLE_USE)
                assert_true(function->written[reg_class(operand->reg)] & reg_bit(operand->reg));
            if (operand->run.index) assert_int_equal(operand->reg, operand[-1].reg + 1);
            if (operand->run.length && function->target == &tiny_target_with_aligned_tuples)
                assert_int_equal(reg_number(operand->reg) % operand->run.length, operand->run.index);
        }
}

// An edge may share the moves of another.
static void assert_same_moves(const Insts *found, const Insts *wanted) {
    assert_int_equal(found->count, wanted->count);
    for (uint32_t i = 0; i < wanted->count; i++) {
        const Inst *a = &found->items[i], *b = &wanted->items[i];
        assert_int_equal(a->kind, b->kind);
        assert_ptr_equal(a->form, b->form);
        assert_int_equal(a->operand_count, b->operand_count);
        assert_memory_equal(a->operands, b->operands, b->operand_count * sizeof(Operand));
    }
}

// Every edge must lead, through its moves and past empty blocks only, to a piece that is printed.
static void check_layout(const MFunction *function) {
    const Piece *pieces = lay_out(function);
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next)
        for (uint32_t i = 0; id < function->blocks.count && i < pieces[id].successor_count; i++) {
            const MEdge *edge = &function->blocks.items[id].edges.items[i];
            PieceId reached = pieces[id].successors[i], printed = 0;
            if (edge->moves.count) {
                assert_same_moves(pieces[reached].insts, &edge->moves);
                reached = pieces[reached].successors[0];
            }
            for (BlockId block = edge->target; block != reached; block = edge->target) {
                assert_int_equal(function->blocks.items[block].insts.count, 0);
                edge = function->blocks.items[block].edges.items;
                assert_int_equal(edge->moves.count, 0);
            }
            while (printed != reached && printed != NO_PIECE) printed = pieces[printed].next;
            assert_int_equal(printed, reached);
        }
}

static void random_functions_are_allocated_correctly(void **state) {
    (void)state;
    const char *wanted = getenv("REGALLOC_SEEDS");
    for (uint64_t seed = 0; seed < (wanted ? strtoull(wanted, NULL, 10) : DEFAULT_SEEDS); seed++) {
        arena_reset(&arena);
        MFunction *function = random_function(&arena, seed);
        allocate_and_check(function, seed);
        check_layout(function);
        for (BlockId id = 0; id < function->blocks.count; id++) {
            const MBlock *block = &function->blocks.items[id];
            check_registers(function, &block->insts);
            for (uint32_t i = 0; i < block->edges.count; i++) check_registers(function, &block->edges.items[i].moves);
        }
    }
}

static unsigned count_inserted(const MFunction *function, BlockId id) {
    const MBlock *block = &function->blocks.items[id];
    unsigned count = 0;
    for (uint32_t i = 0; i < block->insts.count; i++) count += block->insts.items[i].is_inserted;
    for (uint32_t i = 0; i < block->edges.count; i++)
        if (block->edges.items[i].target == id) count += block->edges.items[i].moves.count;
    return count;
}

enum { BEFORE, LOOP, AFTER };

// A loop of one block that sums into `*sum`; the caller fills in the rest.
static MFunction *start_loop(VReg *sum, VReg *next_sum) {
    MFunction *function = new_machine_function(&tiny_target, &arena, 3);
    *sum = add_vreg(function, LANE_I32);
    *next_sum = add_vreg(function, LANE_I32);
    PUSH(&arena, function->blocks.items[LOOP].params, *sum);
    MEdge *edge = add_machine_edge(function, BEFORE, LOOP);
    PUSH(&arena, edge->args, add_rebuilt_vreg(function, LANE_I32, 0, false));
    edge = add_machine_edge(function, LOOP, LOOP);
    PUSH(&arena, edge->args, *next_sum);
    add_machine_edge(function, LOOP, AFTER);
    finish_edges(function);
    return function;
}

static void idle_values_make_way_for_a_loop(void **state) {
    (void)state;
    VReg sum, next_sum, idle[SCALAR_COUNT];
    MFunction *function = start_loop(&sum, &next_sum);
    for (unsigned i = 0; i < SCALAR_COUNT; i++) {
        idle[i] = add_vreg(function, LANE_I32);
        APPEND_INST(function, BEFORE, INST_FORM, def_of(idle[i]));
        APPEND_INST(function, AFTER, INST_FORM, use_of(idle[i]));
    }
    VReg term = add_vreg(function, LANE_I32), constant = add_rebuilt_vreg(function, LANE_I32, 0, false);
    APPEND_INST(function, LOOP, INST_FORM, def_of(term), use_of(constant), use_of(idle[0]));
    APPEND_INST(function, LOOP, INST_FORM, {.role = ROLE_DEF, .vreg = next_sum, .tied = 2, .or_tied = 3}, use_of(term),
                use_of(sum));
    APPEND_INST(function, LOOP, INST_BRANCH, use_of(next_sum));
    allocate_and_check(function, 0);
    assert_int_equal(count_inserted(function, LOOP), 0);
}

static void a_result_is_stored_after_its_loop(void **state) {
    (void)state;
    VReg sum, next_sum;
    MFunction *function = start_loop(&sum, &next_sum);
    VReg vector = add_vreg(function, V4I32);
    APPEND_INST(function, LOOP, INST_FORM, def_of(vector), use_of(sum));
    APPEND_INST(function, LOOP, INST_FORM, def_of(next_sum), use_of(sum));
    APPEND_INST(function, LOOP, INST_BRANCH, use_of(next_sum));
    APPEND_INST(function, AFTER, INST_CALL, use_of(next_sum));
    APPEND_INST(function, AFTER, INST_RETURN, use_of(vector));
    allocate_and_check(function, 0);
    assert_int_equal(count_inserted(function, LOOP), 0);
    assert_int_equal(function->blocks.items[AFTER].insts.items[0].kind, INST_STORE);
}

static MFunction *allocate_across_call(Type type) {
    MFunction *function = new_machine_function(&tiny_target, &arena, 1);
    finish_edges(function);
    VReg value = add_vreg(function, type);
    APPEND_INST(function, 0, INST_FORM, def_of(value));
    APPEND_INST(function, 0, INST_CALL, {.kind = OPERAND_NUMBER});
    APPEND_INST(function, 0, INST_RETURN, use_of(value));
    allocate_and_check(function, 0);
    return function;
}

static void only_what_fits_stays_in_a_half_preserved_register(void **state) {
    (void)state;
    assert_int_equal(count_inserted(allocate_across_call(LANE_F64), 0), 0);
    assert_int_equal(count_inserted(allocate_across_call(V4I32), 0), 2);
}

static void the_checker_notices_a_missing_copy(void **state) {
    (void)state;
    for (unsigned missing = 1; missing <= 3; missing += 2) { // the store, then the reload
        MFunction *function = allocate_across_call(V4I32);
        assert_true(passes_check(function));
        function->blocks.items[0].insts.items[missing] = (Inst){.form = &plain_form};
        assert_false(passes_check(function));
    }
}

static void a_loop_ends_in_its_branch(void **state) {
    (void)state;
    enum { ENTRY, TEST, BODY, EXIT };
    MFunction *function = new_machine_function(&tiny_target, &arena, 4);
    add_machine_edge(function, ENTRY, TEST);
    add_machine_edge(function, TEST, EXIT);
    add_machine_edge(function, TEST, BODY);
    add_machine_edge(function, BODY, TEST);
    finish_edges(function);
    APPEND_INST(function, TEST, INST_BRANCH, {.kind = OPERAND_NUMBER});
    APPEND_INST(function, BODY, INST_FORM, {.kind = OPERAND_NUMBER});
    allocate_and_check(function, 0);
    const Piece *pieces = lay_out(function);
    assert_int_equal(pieces[ENTRY].next, BODY);
    assert_int_equal(pieces[BODY].next, TEST);
    assert_int_equal(pieces[TEST].next, EXIT);
    assert_true(pieces[BODY].starts_inner_loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_functions_are_allocated_correctly),
        cmocka_unit_test(idle_values_make_way_for_a_loop),
        cmocka_unit_test(a_result_is_stored_after_its_loop),
        cmocka_unit_test(only_what_fits_stays_in_a_half_preserved_register),
        cmocka_unit_test(the_checker_notices_a_missing_copy),
        cmocka_unit_test(a_loop_ends_in_its_branch),
    };
    arena_init(&arena, (Allocator){0}, &failure);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
