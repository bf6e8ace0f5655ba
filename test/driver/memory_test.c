// The library takes its memory from the caller, survives every refusal, and gives it all back.
#include "test/driver/fixture.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    atomic_long calls, blocks, bytes;
    long failing_call; // from 1
} Ledger;

typedef union {
    size_t size;
    max_align_t alignment;
} Header;

static void *allocate(void *user, size_t size) {
    Ledger *ledger = user;
    if (++ledger->calls == ledger->failing_call) return NULL;
    Header *header = malloc(sizeof *header + size);
    header->size = size;
    ledger->blocks++;
    ledger->bytes += (long)size;
    return header + 1;
}

static void release(void *user, void *block) {
    Ledger *ledger = user;
    Header *header = (Header *)block - 1;
    ledger->blocks--;
    ledger->bytes -= (long)header->size;
    free(header);
}

static void fail_each_allocation(const lw_target *target, unsigned jobs) {
    for (long call = 1;; call++) {
        static Transcript diagnostics, output;
        diagnostics.diagnostics = diagnostics.length = output.length = 0;
        Ledger ledger = {.failing_call = call};
        lw_context *context = context_with(&(lw_allocator){allocate, release, &ledger}, &diagnostics);
        if (!context) continue;
        lw_context_set_option(context, LW_JOBS, jobs);
        lw_context_set_option(context, LW_VERIFY_EACH, true);
        lw_status status = use_everything(context, target, output_to(&output));
        lw_context_destroy(context);
        assert_int_equal(ledger.blocks, 0);
        if (ledger.calls < call) {
            assert_int_equal(status, LW_OK);
            assert_true(call > 10);
            return;
        }
        assert_int_equal(status, LW_OUT_OF_MEMORY);
        assert_string_equal(diagnostics.text, "0: out of memory");
    }
}

static void each_failed_allocation_is_an_error_and_no_leak(void **state) {
    (void)state;
    fail_each_allocation(NULL, 1);
    for (size_t i = 0; lw_target_at(i); i++) {
        fail_each_allocation(lw_target_at(i), 1);
        fail_each_allocation(lw_target_at(i), 3);
    }
}

static bool discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

static void compile_functions(lw_context *context, unsigned first, unsigned count) {
    lw_module *module;
    assert_int_equal(lw_module_create(context, lw_target_at(0), "module", &module), LW_OK);
    for (unsigned i = first; i < first + count; i++) {
        char text[100];
        int size =
            snprintf(text, sizeof text, "func @f%u(%%a: i32) -> i32 {\n%%b = xor i32 %%a, %u\nret %%b\n}\n", i, i);
        assert_int_equal(lw_module_read(module, LW_FORMAT_VIR, text, (size_t)size + 1), LW_OK);
    }
    assert_int_equal(lw_module_compile(module, NULL, (lw_output){discard, NULL}), LW_OK);
    lw_module_destroy(module);
}

// The environment can ask for a longer run.
static void compiling_does_not_grow_the_context(void **state) {
    enum { PER_MODULE = 50 };
    (void)state;
    const char *wanted = getenv("LANEWISE_TEST_FUNCTIONS");
    unsigned total = wanted ? (unsigned)strtoul(wanted, NULL, 10) : 20000;
    Ledger ledger = {0};
    lw_context *context = lw_context_create(&(lw_allocator){allocate, release, &ledger});
    compile_functions(context, 0, PER_MODULE);
    long held = ledger.bytes;
    for (unsigned done = PER_MODULE; done < total; done += PER_MODULE) compile_functions(context, done, PER_MODULE);
    assert_int_equal(ledger.bytes, held);
    lw_context_destroy(context);
    assert_int_equal(ledger.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_an_error_and_no_leak),
        cmocka_unit_test(compiling_does_not_grow_the_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
