// Runs programs that are loaded into a child of this process.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "lanewise/load.h"
#include "test/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GUARD_SIZE = 65536, SECONDS_A_PROGRAM = 10 };

typedef void Program(const uint8_t *in, uint8_t *out);

bool can_load(const Fuzzer *fuzzer) {
    lw_module *empty = read_program(fuzzer, "");
    lw_code *code = NULL;
    bool loads = empty && !lw_module_load(empty, NULL, NULL, NULL, &code);
    lw_code_destroy(code);
    lw_module_destroy(empty);
    return loads;
}

static uint8_t *guarded_buffer(void) {
    uint8_t *pages = mmap(NULL, 3 * (size_t)GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + GUARD_SIZE, GUARD_SIZE, PROT_READ | PROT_WRITE)) abort();
    return pages + 2 * (size_t)GUARD_SIZE - BUFFER_SIZE;
}

static void run_case(const Fuzzer *fuzzer, Case *one, uint8_t *in, uint8_t *out) {
    Arena arena = new_arena();
    lw_pipeline pipeline = pipeline_for(fuzzer, one->seed, &arena);
    lw_module *module = read_program(fuzzer, one->text);
    lw_code *code = NULL;
    snprintf(one->stage, sizeof one->stage, "loading");
    if (module && !lw_module_load(module, &pipeline, NULL, NULL, &code)) {
        char name[32];
        snprintf(name, sizeof name, "p%llu", (unsigned long long)one->seed);
        snprintf(one->stage, sizeof one->stage, "running");
        generate_input(one->seed, in);
        memset(out, OUTPUT_FILL, BUFFER_SIZE);
        ((Program *)lw_code_symbol(code, name))(in, out);
        if (compare_output(one, out)) one->state = CASE_PASSED;
    } else {
        fail_case(one, "%s", fuzzer->message);
    }
    lw_code_destroy(code);
    lw_module_destroy(module);
    arena_release(&arena);
}

// Returns how many are done with. A crash ends the child, and fails the case that it was at.
static size_t run_in_child(const Fuzzer *fuzzer, Case *const *cases, size_t count) {
    pid_t child = fork();
    if (child < 0) abort();
    if (!child) {
        uint8_t *in = guarded_buffer(), *out = guarded_buffer();
        // The same passes have run under these checks already.
        lw_context_set_option(fuzzer->context, LW_VERIFY_EACH, false);
        lw_context_set_option(fuzzer->context, LW_CHECK_ALLOCATION, false);
        for (size_t i = 0; i < count; i++) {
            alarm(SECONDS_A_PROGRAM);
            run_case(fuzzer, cases[i], in, out);
        }
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    for (size_t i = 0; i < count; i++) {
        if (cases[i]->state != CASE_COMPILED) continue;
        fail_case(cases[i], "%s", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exits");
        return i + 1;
    }
    return count;
}

void run_loaded(const Fuzzer *fuzzer, Case *const *cases, size_t count) {
    for (size_t done = 0; done < count;) done += run_in_child(fuzzer, cases + done, count - done);
}
