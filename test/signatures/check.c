// Builds and runs a batch of signatures, so that one's failure hides nothing about the others.
#include "test/signatures/signatures.h"
#include "tools/common/files.h"
#include "tools/common/report.h"

#include <stdio.h>
#include <stdlib.h>

#define C_FLAGS "-w -Wno-psabi -ffreestanding -fno-strict-aliasing -fno-stack-protector -I '" INPUTS "'"

// One of our functions in the LLVM text.
typedef struct {
    const char *start, *end;
    unsigned check;
    bool is_left_out;
} Definition;

typedef struct {
    const Options *options;
    const Signature *signatures;
    unsigned count;
    const char *module;
    ARRAY(Definition) definitions;
    const char **failures; // for each check
} Batch;

static void must_run(const char *command) {
    if (system(command)) die("this failed in %s: %s", getenv("PWD"), command);
}

static char *read_text(const char *path) {
    Input input = read_file(path);
    char *text = arena_string(&arena, input.bytes, input.size);
    free(input.bytes);
    return text;
}

static void write_text(const char *path, const char *text) { replace_file(path, text, strlen(text)); }

static const char *first_line(const char *text) { return arena_string(&arena, text, strcspn(text, "\n")); }

void build_runner(const Target *target) { must_run(format("%s -O2 -c '" INPUTS "/runner.c'", target->gcc)); }

static void find_definitions(Batch *batch) {
    for (const char *start = batch->module; (start = strstr(start, "\ndefine ")); start++) {
        const char *name = strstr(start, "@ours_calle") + strlen("@ours_calle");
        unsigned index = (unsigned)strtoul(name + 1, NULL, 10) - batch->signatures->seed;
        unsigned check = index * DIRECTIONS + (*name == 'r' ? WE_CALL : PEER_CALLS);
        PUSH(&arena, batch->definitions, (Definition){start, strstr(start, "\n}") + 2, .check = check});
    }
}

// Makes ours.o of the definitions in the range that are not left out.
static bool compile(const Batch *batch, uint32_t first, uint32_t end) {
    FILE *file = fopen("part.ll", "w");
    if (!file) die("cannot write part.ll");
    const char *next = batch->module;
    for (uint32_t i = 0; i < batch->definitions.count; i++) {
        const Definition *definition = &batch->definitions.items[i];
        if (i >= first && i < end && !definition->is_left_out) continue;
        fwrite(next, 1, (size_t)(definition->start - next), file);
        next = definition->end;
    }
    fputs(next, file);
    if (fclose(file)) die("cannot write part.ll");
    const Target *target = batch->options->target;
    if (batch->options->uses_llc)
        return !system("llc-22 -relocation-model=pic -filetype=obj part.ll -o ours.o 2>errors");
    return !system(format("exec 2>errors; timeout 20 '" VLLC "' --target %s --verify-each --check-allocation part.ll "
                          "-o ours.s && %s -c ours.s",
                          target->name, target->gcc));
}

// Halves a range that does not compile until it has found each function to blame.
static bool leave_out_refused(Batch *batch, uint32_t first, uint32_t end) {
    if (compile(batch, first, end)) return false;
    if (end - first > 1) {
        leave_out_refused(batch, first, (first + end) / 2);
        leave_out_refused(batch, (first + end) / 2, end);
        return true;
    }
    Definition *definition = &batch->definitions.items[first];
    const char *errors = read_text("errors"), *reason = strstr(errors, "rror: ");
    definition->is_left_out = true;
    batch->failures[definition->check] =
        format("not compiled: %s", first_line(reason ? reason + strlen("rror: ") : errors));
    return true;
}

static void build_program(Batch *batch) {
    const Target *target = batch->options->target;
    // On a record that it cannot place, clang may allocate without end.
    const char *clang = format("ulimit -v 1500000; '" CLANG "' %s", target->clang_flags);
    write_text("calls.c", write_program(batch->signatures, batch->count));
    must_run(format("%s " C_FLAGS " -O1 -DPEER -c calls.c -o peer.o", clang));
    must_run(format("%s " C_FLAGS " -O2 -S -emit-llvm calls.c -o ours.ll", clang));
    batch->module = read_text("ours.ll");
    find_definitions(batch);
    uint32_t all = batch->definitions.count;
    if (leave_out_refused(batch, 0, all) && !compile(batch, 0, all))
        die("functions that compile apart do not compile together; see %s", getenv("PWD"));
    must_run(format("%s %s runner.o peer.o ours.o -o program", target->gcc, target->link_flags));
}

static void run_program(Batch *batch) {
    for (unsigned first = 0;;) {
        bool has_ended_well =
            !system(format("exec >output 2>errors; timeout 10 %s %u", batch->options->target->run, first));
        char *last = strrchr(read_text("output"), '\n'), *reason = NULL;
        if (has_ended_well && last && !strcmp(last, "\ndone")) return;
        unsigned long check = last ? strtoul(last, &reason, 10) : 0;
        if (reason == last || check < first || check >= DIRECTIONS * batch->count)
            die("the program failed outside any call; see %s", getenv("PWD"));
        reason += strspn(reason, " ");
        batch->failures[check] = *reason ? reason : "crashed or hung";
        first = (unsigned)check + 1;
    }
}

// The line that calls the peer, which has the LLVM types of all the arguments.
static const char *llvm_call(const Batch *batch, unsigned seed) {
    const char *line = strstr(batch->module, format("@peer_callee%u(", seed));
    while (line[-1] != '\n') line--;
    return first_line(line + strspn(line, " "));
}

static bool report(const Batch *batch, unsigned index) {
    const Signature *signature = &batch->signatures[index];
    const char **failures = &batch->failures[index * DIRECTIONS];
    if (!failures[WE_CALL] && !failures[PEER_CALLS]) return false;
    for (unsigned i = 0; i < DIRECTIONS; i++)
        if (failures[i])
            printf("seed %u, as the %s: %s\n", signature->seed, i == WE_CALL ? "caller" : "callee", failures[i]);
    printf("%s%s\n\n", signature->source, llvm_call(batch, signature->seed));
    fflush(stdout);
    return true;
}

unsigned check_signatures(const Options *options, const Signature *signatures, unsigned count) {
    Batch batch = {options, signatures, count, .failures = NEW_ZEROED(&arena, const char *, DIRECTIONS *count)};
    build_program(&batch);
    run_program(&batch);
    unsigned failed = 0;
    for (unsigned i = 0; i < count; i++) failed += report(&batch, i);
    return failed;
}
