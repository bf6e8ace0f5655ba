// The parser lets no faulty function through, so these tests damage a sound one.
#include "ir/verify.h"
#include "test/ir/fixture.h"

static Function *function;

static int parse_diamond(void **state) {
    (void)state;
    function = find_symbol(parse("func @f(%c: i1, %x: i32) -> i32 {\n"
                                 "  branch %c, left, right\n"
                                 "left:\n"
                                 "  %l = abs i32 %x\n"
                                 "  jump join(%l)\n"
                                 "right:\n"
                                 "  %r = ctpop i32 %x\n"
                                 "  jump join(%r)\n"
                                 "join(%j: i32):\n"
                                 "  %s = add i32 %j, %x\n"
                                 "  ret %s\n"
                                 "}\n"),
                           "f")
                   ->function;
    return 0;
}

static Ref find(Op op) {
    Ref ref = 1;
    while (node_at(function, ref)->op != op) ref++;
    return ref;
}

static const char *verdict(void) {
    if (setjmp(failure.landing)) return failure_text();
    verify_function(function, &arena);
    return "";
}

static void a_use_must_be_dominated(void **state) {
    (void)state;
    node_at(function, find(OP_ADD))->args[1] = find(OP_ABS);
    assert_string_equal(verdict(), "10:0: in @f: the 'abs' of line 4 does not dominate this use");
}

static void an_edge_value_must_be_dominated(void **state) {
    (void)state;
    block_at(function, 2)->edges.items[0].args.items[0] = find(OP_ABS);
    assert_string_equal(verdict(), "8:0: in @f: the 'abs' of line 4 does not dominate this use");
}

static void operands_come_first(void **state) {
    (void)state;
    node_at(function, find(OP_ABS))->args[0] = find(OP_ADD);
    assert_string_equal(verdict(), "4:0: in @f: 'abs' comes before its operand");
}

static void types_must_fit(void **state) {
    (void)state;
    node_at(function, find(OP_ADD))->args[1] = find(OP_PARAM);
    assert_string_equal(verdict(), "10:0: in @f: the second operand of 'add' must be i32, not i1");
}

static void results_must_fit(void **state) {
    (void)state;
    function->results.items[0] = LANE_F32;
    assert_string_equal(verdict(), "11:0: in @f: value 1 of 'ret' must be f32, not i32");
}

static void edges_pass_every_parameter(void **state) {
    (void)state;
    block_at(function, 1)->edges.items[0].args.count = 0;
    assert_string_equal(verdict(), "5:0: in @f: a jump passes 0 values instead of 1");
}

static void nothing_jumps_to_the_entry(void **state) {
    (void)state;
    block_at(function, 0)->edges.items[1].target = 0;
    assert_string_equal(verdict(), "2:0: in @f: block 0 jumps to the entry block");
}

static void a_parameter_is_listed_in_its_block(void **state) {
    (void)state;
    block_at(function, 0)->params.count = 1;
    assert_string_equal(verdict(), "1:0: in @f: a parameter is not one of a reachable block");
}

static void dead_nodes_mean_nothing(void **state) {
    (void)state;
    node_at(function, find(OP_ADD))->type = LANE_F64;
    block_at(function, 3)->edges.items[0].args.items[0] = block_at(function, 3)->params.items[0];
    assert_string_equal(verdict(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_use_must_be_dominated, parse_diamond),
        cmocka_unit_test_setup(an_edge_value_must_be_dominated, parse_diamond),
        cmocka_unit_test_setup(operands_come_first, parse_diamond),
        cmocka_unit_test_setup(types_must_fit, parse_diamond),
        cmocka_unit_test_setup(results_must_fit, parse_diamond),
        cmocka_unit_test_setup(edges_pass_every_parameter, parse_diamond),
        cmocka_unit_test_setup(nothing_jumps_to_the_entry, parse_diamond),
        cmocka_unit_test_setup(a_parameter_is_listed_in_its_block, parse_diamond),
        cmocka_unit_test_setup(dead_nodes_mean_nothing, parse_diamond),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
