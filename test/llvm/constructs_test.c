// Each row of the reader's table is found, and a module that uses it is accepted or refused as the row says.
#include "ir/llvm/constructs.h"
#include "ir/llvm/reader.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

// The text before and after the name.
static const char *const uses[KIND_COUNT][2] = {
    [KIND_ATTRIBUTE] = {"define void @f() #0 {\n ret void\n}\nattributes #0 = { ", " }"},
    [KIND_SYMBOL_WORD] = {"@g = ", " global i32 0"},
    [KIND_CONVENTION] = {"define void @f(ptr %p) {\n call ", " void %p()\n ret void\n}"},
    [KIND_STRING] = {"define void @f() {\n call void @g()\n ret void\n}\ndeclare void @g() \"", "\"=\"1\""},
    [KIND_FEATURE] = {"target triple = \"x86_64\"\ndefine void @f() \"target-features\"=\"+cx8,", "\" {\n ret void\n}"},
    [KIND_MODULE_FLAG] = {"!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"", "\", i32 1}"},
    [KIND_ATTACHMENT] = {"define void @f() {\n ret void, !", " !0\n}"},
    [KIND_SPECIAL] = {"!", " = !{!0}"},
    [KIND_BUNDLE] = {"define void @f(ptr %p) {\n call void %p() [ \"", "\"(i32 1) ]\n ret void\n}"},
    [KIND_INTRINSIC] = {"define void @f() {\n call void @llvm.", "()\n ret void\n}"},
    [KIND_SYSTEM] = {"target triple = \"x86_64-pc-", "\""},
};

static Failure failure;
static Arena arena, scratch;

static bool reads(ConstructKind kind, const char *name) {
    static const Machine machine = {.name = "test", .pointer_bits = 64};
    char text[256];
    snprintf(text, sizeof text, "%s%s%s\n", uses[kind][0], name, uses[kind][1]);
    if (setjmp(failure.landing)) return false;
    read_llvm(new_module(&arena), text, strlen(text), &machine, "x86_64", &scratch);
    return true;
}

static void assert_refused(ConstructKind kind, const char *name) {
    if (reads(kind, name)) fail_msg("%s is accepted", name);
    if (!strstr(failure.message, name) || !strstr(failure.message, "not supported") || !failure.line)
        fail_msg("%s: %s", name, failure.message);
}

static void check_row(ConstructKind kind, const Construct *row) {
    char name[64];
    snprintf(name, sizeof name, "%s", row->name);
    char *star = strchr(name, '*');
    if (star) *star = 'q';
    assert_ptr_equal(ll_find_construct(kind, name, strlen(name)), row);
    bool is_for_another_architecture = !strcmp(name, "-neon") || !strcmp(name, "-fpregs");
    bool takes_operands = !strcmp(name, "personality");
    if (is_refused(row) && !is_for_another_architecture) assert_refused(kind, name);
    if (ll_treatments[row->treatment].verdict == DROPPED && !takes_operands && !reads(kind, name))
        fail_msg("%s: %s", name, failure.message);
}

static void every_row_is_obeyed(void **state) {
    (void)state;
    for (ConstructKind kind = 0; kind < KIND_COUNT; kind++) {
        const Construct *rows = ll_constructs[kind].rows;
        for (size_t i = 0; i < ll_constructs[kind].count; i++) {
            if (i && strcmp(rows[i - 1].name, rows[i].name) >= 0) fail_msg("%s is out of order", rows[i].name);
            check_row(kind, &rows[i]);
        }
    }
}

static void an_unknown_name_is_refused(void **state) {
    (void)state;
    for (ConstructKind kind = 0; kind < KIND_COUNT; kind++)
        if (kind != KIND_FEATURE && kind != KIND_ATTACHMENT)
            assert_refused(kind, kind == KIND_SPECIAL ? "llvm.novel" : "novel");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_is_obeyed),
                                       cmocka_unit_test(an_unknown_name_is_refused)};
    arena_init(&arena, (Allocator){0}, &failure);
    arena_init(&scratch, (Allocator){0}, &failure);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    arena_release(&scratch);
    return failed;
}
