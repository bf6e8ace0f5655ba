// What one loaded module can do, and how loading fails.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "test/driver/loading.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static Transcript diagnostics;

// The module and the context are gone when it returns.
static lw_code *load(const char *text) {
    diagnostics.length = diagnostics.diagnostics = 0;
    diagnostics.text[0] = '\0';
    lw_context *context = context_with(NULL, &diagnostics);
    lw_code *code = load_text(context, host_target(context), text);
    lw_context_destroy(context);
    return code;
}

static lw_code *load_cleanly(const char *text) {
    lw_code *code = load(text);
    assert_string_equal(diagnostics.text, "");
    return code;
}

static void assert_refused(const char *text, const char *message) {
    assert_null(load(text));
    assert_int_equal(diagnostics.diagnostics, 1);
    if (!strstr(diagnostics.text, message)) fail_msg("the diagnostic is %s", diagnostics.text);
}

static int call(const lw_code *code, const char *name, int x) { return ((Callback *)lw_code_symbol(code, name))(x); }

static void symbols_of_every_kind(void **state) {
    (void)state;
    lw_code *code =
        load_cleanly("const @table align 4 { i32 [1, 2, 3] }\n"
                     "alias @tail = @table + 8 size 4\n"
                     "common global @shared align 4 { zero 64 }\n"
                     "weak global @\"odd \\0a name\" align 4 { i32 7 }\n"
                     "global @empty align 1 { }\n"
                     "weak extern @maybe\n"
                     "const @addresses align 8 { ptr @maybe, ptr @table + 4, ptr @host_value, ptr @step }\n"
                     "internal func @step(%x: i32) -> i32 comdat \"step\" {\n"
                     " %old = load i32 @shared\n %new = add i32 %old, %x\n store i32 %new, @shared\n ret %new\n}\n"
                     "hidden func @count(%x: i32) -> i32 section \".text.hot\" {\n"
                     " %y = call i32 @step(%x)\n ret %y\n}\n");
    assert_int_equal(call(code, "count", 3), 3);
    assert_int_equal(call(code, "count", 4), 7);
    assert_int_equal(*(int *)lw_code_symbol(code, "shared"), 7);
    assert_int_equal(*(int *)lw_code_symbol(code, "tail"), 3);
    assert_int_equal(*(int *)lw_code_symbol(code, "odd \n name"), 7);
    assert_non_null(lw_code_symbol(code, "empty"));
    void *const *addresses = lw_code_symbol(code, "addresses");
    assert_null(addresses[0]);
    assert_int_equal(*(int *)addresses[1], 2);
    assert_ptr_equal(addresses[2], &host_value);
    assert_int_equal(((Callback *)addresses[3])(1), 8);
    static const char *const absent[] = {"step", "maybe", "host_value", "tabl", ""};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) assert_null(lw_code_symbol(code, absent[i]));
    assert_int_equal(survey_mappings().writable_code, 0);
    lw_code_destroy(code);
    lw_code_destroy(NULL);

    code = load_cleanly("");
    assert_null(lw_code_symbol(code, "f"));
    lw_code_destroy(code);
}

// The program lies terabytes from the pool. Hidden names would otherwise be taken to be near.
static void host_names_at_any_distance(void **state) {
    (void)state;
    static const char *const declarations[] = {"", "hidden extern @host_twice\nhidden extern @host_value\n"};
    for (size_t i = 0; i < 2; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "%sfunc @f(%%x: i32) -> i32 {\n %%v = load i32 @host_value\n %%y = call i32 @host_twice(%%x)\n"
                 " %%sum = add i32 %%y, %%v\n %%z = call must_tail i32 @host_twice(%%sum)\n ret %%z\n}\n",
                 declarations[i]);
        lw_code *code = load_cleanly(text);
        assert_int_equal(call(code, "f", 1), 84);
        lw_code_destroy(code);
    }
}

static void runtime_needs_no_resolver(void **state) {
    (void)state;
    static const char text[] = "define double @f(ptr %to, ptr %from, i64 %n, i128 %a, i128 %b) sspreq {\n"
                               "  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)\n"
                               "  %q = udiv i128 %a, %b\n  %i = trunc i128 %q to i32\n  %x = sitofp i32 %i to double\n"
                               "  %y = call double @llvm.pow.f64(double %x, double %x)\n  ret double %y\n}\n";
    lw_context *context = lw_context_create(NULL);
    lw_module *module;
    lw_code *code;
    assert_int_equal(lw_module_create(context, host_target(context), NULL, &module), LW_OK);
    assert_int_equal(lw_module_read(module, LW_FORMAT_LLVM, text, sizeof text), LW_OK);
    assert_int_equal(lw_module_load(module, NULL, NULL, NULL, &code), LW_OK);
    double (*function)(char *, const char *, size_t, __uint128_t, __uint128_t) = lw_code_symbol(code, "f");
    char copy[4];
    assert_true(function(copy, "abc", 4, (__uint128_t)3 << 70, (__uint128_t)1 << 70) == 27);
    assert_string_equal(copy, "abc");
    lw_code_destroy(code);
    lw_module_destroy(module);
    lw_context_destroy(context);
}

// Twice, since used memory must be zeros again.
static void data_of_any_size_and_alignment(void **state) {
    (void)state;
    static const unsigned sizes[] = {8, 5000, 300000, 50000000}, alignments[] = {8, 1024, 1 << 17};
    for (unsigned i = 0; i < 24; i++) {
        unsigned size = sizes[i / 6], alignment = alignments[i / 2 % 3];
        char text[512];
        snprintf(text, sizeof text,
                 "internal global @v align %u { zero %u }\nconst @c align %u { zero %u, i32 5 }\n"
                 "func @f() -> ptr align 8192 {\n ret @v\n}",
                 alignment, size, alignment, size);
        lw_code *code = load_cleanly(text);
        char *(*function)(void) = lw_code_symbol(code, "f"), *variable = function(),
             *constant = lw_code_symbol(code, "c");
        assert_int_equal(((uintptr_t)variable | (uintptr_t)constant) % alignment + (uintptr_t)function % 8192, 0);
        assert_int_equal(variable[0] | variable[size - 1] | constant[0] | constant[size - 1], 0);
        assert_int_equal(constant[size], 5);
        variable[0] = variable[size - 1] = 1;
        lw_code_destroy(code);
    }
}

static void hooks_and_bounds_of_sections(void **state) {
    (void)state;
    char text[2048], *end = text;
    static const char *const sections[] = {".init_array", ".init_array.00200", ".init_array.00101",
                                           ".fini_array", ".fini_array.00101", "plugins"};
    for (int i = 0; i < 6; i++)
        end += sprintf(end,
                       "internal func @hook%d() {\n %%old = load i32 @host_value\n %%high = mul i32 %%old, 10\n"
                       " %%new = add i32 %%high, %d\n store i32 %%new, @host_value\n ret\n}\n"
                       "internal const @entry%d align 8 section \"%s\" retain { ptr @hook%d }\n",
                       i, i + 1, i, sections[i], i);
    sprintf(end, "const @bounds align 8 { ptr @__start_plugins, ptr @__stop_plugins }\n");
    host_value = 0;
    lw_code *code = load_cleanly(text);
    assert_int_equal(host_value, 321);
    void (**const *bounds)(void) = lw_code_symbol(code, "bounds");
    assert_int_equal(bounds[1] - bounds[0], 1);
    (*bounds[0])();
    lw_code_destroy(code);
    assert_int_equal(host_value, 321645);
    host_value = 40;
}

// A chain of functions with different frames, some longer than a page, in several sections.
static void unwinding_through_many_functions(void **state) {
    (void)state;
    enum { FUNCTIONS = 60, LONG_CALLS = 900 };
    static char text[1 << 18];
#ifdef __aarch64__
    static const char *const kinds[] = {"", "sign_return sign_with_b_key", "section \"a\"",
                                        "sign_return frame_pointer"};
#else
    static const char *const kinds[] = {"", "realign_stack", "section \"a\"", "frame_pointer"};
#endif
    char *end = text + sprintf(text, "func @f0(%%g: ptr, %%x: i32) -> i32 {\n %%y = call i32 %%g(%%x)\n ret %%y\n}\n");
    for (int i = 1; i <= FUNCTIONS; i++) {
        end += sprintf(end, "func @f%d(%%g: ptr, %%x: i32) -> i32 %s {\n %%s = slot %d, align 16\n", i, kinds[i % 4],
                       16 * i);
        end += sprintf(end, " %%none = icmp eq i32 %%x, 0\n branch %%none, early, late\nearly:\n ret 0\nlate:\n");
        for (int k = 0; k < (i % 19 ? 1 : LONG_CALLS); k++)
            end += sprintf(end, " _ = call i32 @host_twice(%%x, %%s)\n");
        end += sprintf(end, " %%y = call i32 @f%d(%%g, %%x)\n %%z = add i32 %%y, 1\n ret %%z\n}\n", i - 1);
    }
    lw_code *code = load_cleanly(text);
    assert_int_equal(((Caller *)lw_code_symbol(code, "f60"))(unwind_fully, 5), 5 + FUNCTIONS);
    lw_code_destroy(code);
}

static void refusals(void **state) {
    (void)state;
    assert_refused("func @f() {\n call @puts()\n ret\n}", "2: cannot resolve the name @puts");
    assert_refused("\nglobal @v align 4 section \".text\" { i32 1 }", "2: the section .text cannot be loaded");
    assert_refused("const @v align 8 section \".ctors\" { ptr null }", "the section .ctors cannot be loaded");

    lw_context *context = context_with(NULL, &diagnostics);
    const lw_target *host = host_target(context);
    for (size_t i = 0; lw_target_at(i); i++) {
        diagnostics.length = 0;
        // The levels of a target have its features.
        const char *feature = lw_target_feature_at(lw_target_at(i), 0);
        if (lw_target_at(i) == host || (feature && feature == lw_target_feature_at(host, 0))) continue;
        assert_null(load_text(context, lw_target_at(i), ""));
        assert_non_null(strstr(diagnostics.text, "is not this machine's target"));
    }
    assert_null(load_text(context, NULL, ""));
    assert_non_null(strstr(diagnostics.text, "loading needs a target"));
    lw_context_destroy(context);
}

// As systemd's MemoryDenyWriteExecute does.
static bool forbid_executable_memory(void) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
                                  BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
                                  BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static void system_forbids_executable_memory(void **state) {
    (void)state;
    enum { CANNOT_FORBID = 77 };
    lw_context *context = context_with(NULL, &diagnostics);
    const lw_target *target = host_target(context);
    pid_t child = fork();
    if (!child) {
        if (!forbid_executable_memory()) _exit(CANNOT_FORBID);
        unsigned before = 0;
        for (int i = 0; i < 3000; i++) {
            diagnostics.length = 0;
            if (load_caller(context, target, 1) || !strstr(diagnostics.text, "executable memory")) _exit(1);
            if (i == 1000) before = survey_mappings().count;
        }
        _exit(survey_mappings().count > before + 2);
    }
    lw_context_destroy(context);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_FORBID) skip();
    assert_int_equal(status, 0);
}

typedef struct {
    int allowed, live;
} Budget;

static void *allocate(void *user, size_t size) {
    Budget *budget = user;
    if (budget->allowed-- <= 0) return NULL;
    budget->live++;
    return malloc(size);
}

static void release(void *user, void *block) {
    ((Budget *)user)->live--;
    free(block);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    (void)state;
    lw_context *finder = lw_context_create(NULL);
    const lw_target *target = host_target(finder);
    lw_context_destroy(finder);
    lw_code *code = NULL;
    for (int allowed = 1; !code; allowed++) {
        Budget budget = {.allowed = allowed};
        diagnostics.length = 0;
        lw_context *context = context_with(&(lw_allocator){allocate, release, &budget}, &diagnostics);
        lw_context_set_option(context, LW_TELL_DEBUGGER, true);
        code = load_caller(context, target, 2);
        lw_context_destroy(context);
        assert_true(code || strstr(diagnostics.text, "out of memory"));
        assert_int_equal(budget.live, 0);
    }
    assert_int_equal(((Caller *)lw_code_symbol(code, "f"))(unwind_fully, 5), 7);
    lw_code_destroy(code);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_of_every_kind),
        cmocka_unit_test(host_names_at_any_distance),
        cmocka_unit_test(runtime_needs_no_resolver),
        cmocka_unit_test(data_of_any_size_and_alignment),
        cmocka_unit_test(hooks_and_bounds_of_sections),
        cmocka_unit_test(unwinding_through_many_functions),
        cmocka_unit_test(refusals),
        cmocka_unit_test(system_forbids_executable_memory),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
