#include "test/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static void keep_message(void *fuzzer, const lw_diagnostic *diagnostic) {
    snprintf(((Fuzzer *)fuzzer)->message, sizeof((Fuzzer *)fuzzer)->message, "line %u: %s", diagnostic->line,
             diagnostic->message);
}

static void choose_target(Fuzzer *fuzzer, const char *name) {
    char base[32];
    size_t length = strcspn(name, "+");
    snprintf(base, sizeof base, "%.*s", (int)length, name);
    if (lw_target_find(fuzzer->context, base, &fuzzer->target)) {
        fprintf(stderr, "lanewise-fuzz: this build has no target '%s'\n", name);
        exit(EXIT_SKIPPED);
    }
    if (lw_target_with_features(fuzzer->context, fuzzer->target, name + length, &fuzzer->target)) {
        fprintf(stderr, "lanewise-fuzz: error: %s\n", fuzzer->message);
        exit(2);
    }
    name = lw_target_name(fuzzer->target);
    fuzzer->platform = find_platform(name);
    fuzzer->simulator = sim_find(name);
    if (!fuzzer->platform && !fuzzer->simulator) {
        fprintf(stderr, "lanewise-fuzz: error: test/fuzz/native.c does not say how to run code for '%s'\n", name);
        exit(2);
    }
    const Machine *machine = &target_of(fuzzer->target)->machine;
    bool refuses_fma = false;
    for (size_t i = 0; i < COUNT_OF(machine->refused_ops); i++) refuses_fma |= machine->refused_ops[i] == OP_FMA;
    fuzzer->dialect = (Dialect){machine->refused | target_of(fuzzer->target)->stored_only,
                                refuses_fma,
                                {.lanes = machine->max_lanes[machine->most_lanes ? LANE_I16 : LANE_I32],
                                 .vscale = vector_register_bits(machine) / GRANULE_BITS}};
    // The emulator of a machine that scales takes its size from the same variable.
    unsigned bits = getenv("VLEN") ? (unsigned)strtoul(getenv("VLEN"), NULL, 10) : 2 * GRANULE_BITS;
    if (machine->most_vscale) fuzzer->dialect.scale = (Scale){.lanes = bits / 32, .vscale = bits / GRANULE_BITS};
}

void start_fuzzer(Fuzzer *fuzzer, const char *target) {
    *fuzzer = (Fuzzer){.context = lw_context_create(NULL), .dialect.scale = {.lanes = 8, .vscale = 3}};
    lw_context_set_handler(fuzzer->context, keep_message, fuzzer);
    lw_context_set_option(fuzzer->context, LW_VERIFY_EACH, 1);
    lw_context_set_option(fuzzer->context, LW_CHECK_ALLOCATION, 1);
    if (target) choose_target(fuzzer, target);
}

const char *read_whole_file(const char *path, Arena *arena) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(2);
    }
    Text text = {.arena = arena};
    for (int c; (c = getc(file)) != EOF;) text_char(&text, (char)c);
    fclose(file);
    return text_finish(&text);
}
