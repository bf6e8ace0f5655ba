// What the library computes does not depend on the floating-point mode of its host, which it leaves as it was.
#include "test/driver/fixture.h"

#include <fenv.h>
#include <string.h>

static const char program[] = "func @f() -> f32, f64, f64, f64 {\n"
                              "  %sine = sin f32 0.0625\n"
                              "  %third = fdiv f64 1.0, 3.0\n"
                              "  %tiny = fadd f64 1e-310, 1e-310\n"
                              "  %rare = pow f64 1e-310, 0.001\n"
                              "  ret %sine, %third, %tiny, %rare\n"
                              "}\n";

static void compile_into(Transcript *output) {
    lw_context *context = context_with(NULL, output);
    lw_module *module;
    assert_int_equal(lw_module_create(context, lw_target_at(0), "module", &module), LW_OK);
    assert_int_equal(lw_module_read(module, LW_FORMAT_VIR, program, strlen(program)), LW_OK);
    assert_int_equal(lw_module_print(module, output_to(output)), LW_OK);
    assert_int_equal(lw_module_compile(module, NULL, output_to(output)), LW_OK);
    lw_module_destroy(module);
    lw_context_destroy(context);
}

static void flush_denormals(void) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

static void the_mode_changes_nothing(void **state) {
    static Transcript usual, changed;
    (void)state;
    compile_into(&usual);
    fesetround(FE_UPWARD);
    flush_denormals();
    compile_into(&changed);
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_string_equal(changed.text, usual.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_mode_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
