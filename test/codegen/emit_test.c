#include "codegen/syntax.h"
#include "test/codegen/tiny_target.h"

#include <stdarg.h>

#include <cmocka.h>

static Failure failure;
static Arena arena;

static void print_nothing(Printer *printer) { (void)printer; }

static void print_return(Printer *printer, const Inst *inst) {
    (void)inst;
    text_string(printer->out, "\tret\n");
}

static const Syntax syntax = {.comment = "#",
                              .jump = "\tjump ",
                              .trap = "\ttrap\n",
                              .function_alignment = "",
                              .relocated_constants = "\t.section .relocated\n",
                              .has_relative_tables = true,
                              .print_prologue = print_nothing,
                              .print_return = print_return,
                              .print_address = print_base_label};
static Target target;

static void assert_contains(Text *text, const char *expected) {
    if (!strstr(text_finish(text), expected)) fail_msg("expected\n%s\nin\n%s", expected, text->bytes);
}

static MFunction *named_function(uint32_t block_count) {
    MFunction *function = new_machine_function(&target, &arena, block_count);
    module_symbol((Module *)function->source->module, "f", 1);
    return function;
}

static Text compile(MFunction *function, PoolUses *pool) {
    Text out = {.arena = &arena};
    finish_edges(function);
    allocate_registers(function);
    emit_function(finalize(function), true, &out, pool);
    return out;
}

static void a_branch_flips_to_fall_through(void **state) {
    (void)state;
    static const Form branch = {.text = "if \2", .inverse_text = "unless \2"};
    MFunction *function = named_function(4);
    add_machine_edge(function, 0, 1);
    add_machine_edge(function, 0, 2);
    add_machine_edge(function, 2, 3);
    APPEND_INST(function, 0, INST_BRANCH, {.kind = OPERAND_NUMBER})->form = &branch;
    APPEND_INST(function, 1, INST_RETURN, {.kind = OPERAND_NUMBER})->line = 7;
    Text out = compile(function, &(PoolUses){0});
    assert_contains(&out, "f:\n\tunless .LB0_3\n\t# line 7\n\tret\n.LB0_3:\n\ttrap\n\t.size f, .-f\n");
}

static void a_jump_table_lists_every_edge(void **state) {
    (void)state;
    static const Form jump = {.text = "through \2"};
    MFunction *function = named_function(3);
    for (unsigned i = 0; i < 3; i++) add_machine_edge(function, 0, 1 + i % 2);
    APPEND_INST(function, 0, INST_TABLE_JUMP, {.kind = OPERAND_NUMBER})->form = &jump;
    Text out = compile(function, &(PoolUses){0});
    assert_contains(&out, "\tthrough .LT0_0\n");
    assert_contains(&out, ".LT0_0:\n\t.long .LB0_1-.LT0_0\n\t.long .LB0_2-.LT0_0\n\t.long .LB0_1-.LT0_0\n");
    assert_contains(&out, ".LB0_1:\n");
    assert_contains(&out, ".LB0_2:\n");
}

static void only_named_constants_are_listed(void **state) {
    (void)state;
    static const Form read = {.text = "read \1\1\17\nagain"};
    MFunction *function = named_function(1);
    for (unsigned i = 0; i < 2; i++) PUSH(&arena, function->pool, (PoolEntry){(const uint8_t *)"abcde" + i, 4});
    APPEND_INST(function, 0, INST_FORM, {.kind = OPERAND_ADDRESS, .base = BASE_POOL, .id = 1})->form = &read;
    PoolUses pool = {0};
    Text out = compile(function, &pool);
    assert_contains(&out, "\tread .LC0_1\n\tagain\n");
    assert_int_equal(pool.count, 1);
    assert_memory_equal(pool.items[0].entry.bytes, "bcde", 4);
}

static void equal_constants_share_an_entry(void **state) {
    (void)state;
    const uint8_t bytes[] = {1, 0, 0, 0, 0, 1, 0, 0};
    const PoolUse pool[] = {{1, 0, {bytes, 4}}, {1, 1, {bytes, 8}}, {2, 5, {bytes, 4}}};
    Text out = {.arena = &arena};
    emit_module_end(&target, new_module(&arena), pool, COUNT_OF(pool), &out);
    assert_string_equal(text_finish(&out),
                        "\t.section .rodata\n\t.p2align 3\n.LC1_1:\n\t.long 1, 0x100\n.LC1_0:\n.LC2_5:\n\t.long 1\n");
}

static void data_names_its_symbols_safely(void **state) {
    (void)state;
    Module *module = new_module(&arena);
    Data table = {.size = 19, .alignment = 8, .read_only = true, .bytes = (const uint8_t[19]){[16] = 1, 2, 3}};
    Data zeros = {.size = 100, .alignment = 1};
    SymbolId odd = module_symbol(module, "a b", 3), hidden = module_symbol(module, ".text", 5);
    PUSH(&arena, table.relocations, (Relocation){.offset = 8, .symbol = hidden, .addend = -4});
    symbol_at(module, odd)->data = &table;
    symbol_at(module, hidden)->data = &zeros;
    symbol_at(module, hidden)->linkage = LINKAGE_INTERNAL;
    Text out = {.arena = &arena};
    emit_module_end(&target, module, NULL, 0, &out);
    assert_contains(&out, "\t.section .relocated\n\t.p2align 3\n\t.globl \"a b\"\n");
    assert_contains(&out, "\"a b\":\n\t.zero 8\n\t.quad .LS1-4\n\t.byte 1, 2, 3\n\t.size \"a b\", 19\n\t.bss\n");
    assert_contains(&out, ".LS1:\n\t.zero 100\n");

    symbol_at(module, hidden)->linkage = LINKAGE_EXPORTED;
    if (!setjmp(failure.landing)) emit_module_end(&target, module, NULL, 0, &out);
    assert_int_equal(failure.kind, FAILURE_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_flips_to_fall_through),  cmocka_unit_test(a_jump_table_lists_every_edge),
        cmocka_unit_test(only_named_constants_are_listed), cmocka_unit_test(equal_constants_share_an_entry),
        cmocka_unit_test(data_names_its_symbols_safely),
    };
    target = tiny_target;
    target.syntax = &syntax;
    arena_init(&arena, (Allocator){0}, &failure);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
