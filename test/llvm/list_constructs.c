// Prints docs/llvm-constructs.md from the reader's tables. Given names of a kind, prints those that are in no table.
// usage: list-constructs [attributes|intrinsics NAME...]
#include "ir/llvm/intrinsics.h"

#include <stdio.h>

static const char introduction[] =
    "# LLVM's constructs\n\n"
    "What [the reader](llvm.md) does with each named construct of LLVM 15 to 22. A name that is not here is refused, "
    "unless it is\n"
    "a string set to `\"false\"` or a module flag set to 0. `*` stands for any ending that has no row of its own.\n"
    "`build/test/bin/list-constructs` prints this page from `ir/llvm/constructs.def`.\n";

static const char *const headings[KIND_COUNT] = {
    [KIND_ATTRIBUTE] = "Attributes",
    [KIND_SYMBOL_WORD] = "Linkages and other words on a symbol",
    [KIND_CONVENTION] = "Calling conventions",
    [KIND_STRING] = "String attributes",
    [KIND_FEATURE] = "Processors and features\n\nLimits count only in a module for the target's own architecture.",
    [KIND_MODULE_FLAG] = "Module flags",
    [KIND_ATTACHMENT] = "Attached metadata",
    [KIND_SPECIAL] = "Special variables and named metadata",
    [KIND_BUNDLE] = "Operand bundles\n\nThose of `llvm.assume` are dropped with it.",
    [KIND_INTRINSIC] = "Intrinsics\n\nNames are without `llvm.`, `experimental.` and their types.",
    [KIND_SYSTEM] = "Parts of a triple",
};

static const struct {
    const Intrinsic *rows;
    const char *note;
} built[] = {
    {ll_lanewise_intrinsics, "operations or calls to libm, also with `vp.` in front"},
    {ll_vector_intrinsics, "reductions, shuffles and lane operations"},
    {ll_memory_intrinsics, "accesses and copies"},
    {ll_hint_intrinsics, "a trap, the argument itself, or the answer \"unknown\""},
    {ll_platform_intrinsics, "operations on the frame, the cache and threads, where the target has them"},
    {ll_numeric_intrinsics, "wider arithmetic, and shuffles"},
    {ll_constrained_intrinsics, "one instruction or call for each lane, which stays in its place"},
};

static void print_built_intrinsics(void) {
    for (size_t i = 0; i < COUNT_OF(built); i++) {
        printf("|");
        for (const Intrinsic *row = built[i].rows; row->name; row++) printf(" `%s`", row->name);
        printf(" | honoured | %s |\n", built[i].note);
    }
}

static void print_kind(ConstructKind kind) {
    static const char *const verdicts[] = {[HONOURED] = "honoured", [DROPPED] = "dropped", [REFUSED] = "refused"};
    printf("\n## %s\n\n| Names | Verdict | How or why |\n|---|---|---|\n", headings[kind]);
    if (kind == KIND_INTRINSIC) print_built_intrinsics();
    for (Treatment treatment = 0; treatment < TREATMENT_COUNT; treatment++) {
        unsigned count = 0;
        for (size_t i = 0; i < ll_constructs[kind].count; i++) {
            const Construct *row = &ll_constructs[kind].rows[i];
            if (row->treatment == treatment) printf("%s `%s`", count++ ? "" : "|", row->name);
        }
        if (count) printf(" | %s | %s |\n", verdicts[ll_treatments[treatment].verdict], ll_treatments[treatment].note);
    }
}

static bool is_built(const char *name, size_t table_count) {
    for (size_t i = 0; i < table_count; i++)
        for (const Intrinsic *row = built[i].rows; row->name; row++)
            if (!strcmp(row->name, name)) return true;
    return false;
}

static bool is_listed_intrinsic(const char *name) {
    skip_text(&name, "experimental.");
    if (is_built(name, COUNT_OF(built)) || ll_find_construct(KIND_INTRINSIC, name, strlen(name))) return true;
    return skip_text(&name, "vp.") && is_built(name, 1);
}

static bool is_listed_attribute(const char *name) {
    return ll_find_construct(KIND_ATTRIBUTE, name, strlen(name)) || ll_find_construct(KIND_STRING, name, strlen(name));
}

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++)
        if (!(strcmp(argv[1], "intrinsics") ? is_listed_attribute : is_listed_intrinsic)(argv[i])) puts(argv[i]);
    if (argc > 1) return 0;
    fputs(introduction, stdout);
    for (ConstructKind kind = 0; kind < KIND_COUNT; kind++) print_kind(kind);
    return 0;
}
