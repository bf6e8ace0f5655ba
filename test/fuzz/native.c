// Runs compiled programs on the processor or under an emulator. Many share one run of the assembler and linker.
#include "test/fuzz/fuzz.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef enum { ROUTE_MEMORY, ROUTE_ASSEMBLY, ROUTE_OBJECT } Route;

static const Platform platforms[] = {
    {"x86-avx2", .compiler = "cc", .launcher = ""},
    // docs/targets/x86-avx512.md says what Bochs gets wrong.
    {"x86-avx512", .compiler = "cc -static -s", .launcher = RUN_AVX512, .most_at_once = 50,
     .miscomputed = {"vcvtps2ph", "vcvtudq2ps", "vcvtusi2s", "vcvttpd2uqq", "vcvttsd2usi"}},
    {"aarch64", .compiler = "aarch64-linux-gnu-gcc -static", .launcher = "qemu-aarch64"},
    {"aarch64-sve", .compiler = "aarch64-linux-gnu-gcc -static",
     .launcher = "qemu-aarch64 -cpu max,sve-default-vector-length=$((${VLEN:-256} / 8))"},
    {"riscv-v", .compiler = RISCV "/cc", .launcher = RISCV "/run"},
    {"arm-mve", .compiler = BOARD "/cc", .launcher = BOARD "/run"},
    // With these options GCC fuses products and sums where it can.
    {"connex", .compiler = "cc", .launcher = "", .source_name = "batch.cpp",
     .link_flags = "-O1 -fexpensive-optimizations -march=native -I\"$3/connex\" -lstdc++", .local_prefix = "lws"},
};

const Platform *find_platform(const char *target) {
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        if (!strcmp(platforms[i].target, target)) return &platforms[i];
    return NULL;
}

_Noreturn static void give_up(const char *what, const char *detail) {
    fprintf(stderr, "lanewise-fuzz: error: cannot %s %s\n", what, detail);
    exit(2);
}

// In the fuzzer's folder, with the errors in its file `log`. "$2" is the runner's source, and "$3" is sim/.
static int run_command(const Fuzzer *fuzzer, const char *tool, const char *arguments) {
    char script[512];
    snprintf(script, sizeof script, "cd \"$1\" && ulimit -c 0 && exec %s %s 2>log", tool, arguments);
    const char *words[] = {"sh", "-c", script, "sh", fuzzer->folder, RUNNER_SOURCE, SIM_FOLDER, NULL};
    pid_t child;
    int status;
    if (posix_spawnp(&child, "sh", NULL, NULL, (char **)words, environ) || waitpid(child, &status, 0) < 0)
        give_up("start", "a shell");
    return status;
}

static FILE *open_file(const Fuzzer *fuzzer, const char *name, const char *mode) {
    char path[sizeof fuzzer->folder + 32];
    snprintf(path, sizeof path, "%s/%s", fuzzer->folder, name);
    FILE *file = fopen(path, mode);
    if (!file) give_up("open", path);
    return file;
}

static void write_file(const Fuzzer *fuzzer, const char *name, const Text *text) {
    FILE *file = open_file(fuzzer, name, "wb");
    if (fwrite(text->bytes, 1, text->length, file) != text->length || fclose(file)) give_up("write", name);
}

static void make_folder(Fuzzer *fuzzer) {
    const char *parent = getenv("TMPDIR");
    snprintf(fuzzer->folder, sizeof fuzzer->folder, "%s/lanewise-fuzz-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(fuzzer->folder)) give_up("make", fuzzer->folder);
    if (run_command(fuzzer, fuzzer->platform->compiler, "-O1 -c \"$2\" -o runner.o"))
        give_up("compile the runner; see the log in", fuzzer->folder);
}

void remove_files(Fuzzer *fuzzer) {
    if (!fuzzer->folder[0]) return;
    run_command(fuzzer, "rm", "-f runner.o batch.s batch.cpp batch.o part*.o parts batch inputs outputs log");
    rmdir(fuzzer->folder);
}

// Modules can share a file once each has its own local labels, all of which start alike.
static void append_assembly(const Fuzzer *fuzzer, Text *batch, const char *program, const lw_pipeline *pipeline) {
    Text assembly = {.arena = batch->arena};
    lw_module *module = read_program(fuzzer, program);
    if (!module || lw_module_compile(module, pipeline, output_to(&assembly)))
        give_up("compile again:", fuzzer->message);
    lw_module_destroy(module);
    // So that its functions lie as far apart as in its own object.
    if (target_of(fuzzer->target)->encoder) text_string(batch, "\t.text\n\t.p2align 8\n");
    size_t tag = batch->length;
    const char *rest = text_finish(&assembly);
    const char *prefix = fuzzer->platform->local_prefix ? fuzzer->platform->local_prefix : ".L";
    for (const char *label; (label = strstr(rest, prefix)); rest = label + strlen(prefix)) {
        text_bytes(batch, rest, (size_t)(label - rest) + strlen(prefix));
        text_hex(batch, tag);
        text_char(batch, '_');
    }
    text_string(batch, rest);
}

static Text compile_object(const Fuzzer *fuzzer, const char *program, const lw_pipeline *pipeline, Arena *arena) {
    Text object = {.arena = arena};
    lw_module *module = read_program(fuzzer, program);
    if (!module || lw_module_compile_object(module, pipeline, output_to(&object)))
        give_up("make an object:", fuzzer->message);
    lw_module_destroy(module);
    return object;
}

static void compare_with_assembler(const Fuzzer *fuzzer, Case *const *cases, size_t count, Arena *arena) {
    Text assembled = {.arena = arena};
    FILE *file = open_file(fuzzer, "batch.o", "rb");
    for (size_t size; (size = fread(text_reserve(&assembled, BUFSIZ), 1, BUFSIZ, file));) assembled.length += size;
    fclose(file);
    for (size_t i = 0; i < count; i++) {
        lw_pipeline pipeline = pipeline_for(fuzzer, cases[i]->seed, arena);
        snprintf(cases[i]->stage, sizeof cases[i]->stage, "encoding");
        compare_code(cases[i], compile_object(fuzzer, cases[i]->text, &pipeline, arena).bytes, assembled.bytes);
    }
}

// The table of the programs is assembly even if they are objects.
static const char *write_batch(const Fuzzer *fuzzer, Case *const *cases, size_t count, Route route, Arena *arena) {
    Text batch = {.arena = arena}, table = batch, inputs = batch, objects = batch;
    text_string(&table, "const @fuzzed_programs align 8 {\n");
    for (size_t i = 0; i < count; i++) {
        lw_pipeline pipeline = pipeline_for(fuzzer, cases[i]->seed, arena);
        if (route == ROUTE_OBJECT) {
            size_t name = objects.length + 1;
            text_format(&objects, " part%zu.o", i);
            Text object = compile_object(fuzzer, cases[i]->text, &pipeline, arena);
            write_file(fuzzer, text_finish(&objects) + name, &object);
        } else {
            append_assembly(fuzzer, &batch, cases[i]->text, &pipeline);
        }
        text_format(&table, "ptr @p%llu\n", (unsigned long long)cases[i]->seed);
        generate_input(cases[i]->seed, (uint8_t *)text_reserve(&inputs, BUFFER_SIZE));
        inputs.length += BUFFER_SIZE;
    }
    text_string(&table, "ptr null }");
    append_assembly(fuzzer, &batch, text_finish(&table), NULL);
    const char *source = fuzzer->platform->source_name ? fuzzer->platform->source_name : "batch.s";
    write_file(fuzzer, source, &batch);
    write_file(fuzzer, "inputs", &inputs);
    text_char(&objects, '\n');
    write_file(fuzzer, "parts", &objects);
    return source;
}

static bool link_batch(const Fuzzer *fuzzer, Case *const *cases, size_t count, Route route) {
    const Platform *platform = fuzzer->platform;
    Arena arena = new_arena();
    const char *source = write_batch(fuzzer, cases, count, route, &arena);
    bool is_sound = true;
    if (route == ROUTE_ASSEMBLY && target_of(fuzzer->target)->encoder) {
        is_sound = !run_command(fuzzer, platform->compiler, "-c batch.s");
        if (is_sound) compare_with_assembler(fuzzer, cases, count, &arena);
        source = "batch.o";
    }
    arena_release(&arena);
    char arguments[192];
    snprintf(arguments, sizeof arguments, "runner.o %s $(cat parts) %s -lm -o batch", source,
             platform->link_flags ? platform->link_flags : "");
    return is_sound && !run_command(fuzzer, platform->compiler, arguments);
}

static void fail_with_log(const Fuzzer *fuzzer, Case *one) {
    char log[sizeof one->message] = {0};
    FILE *file = open_file(fuzzer, "log", "rb");
    size_t size = fread(log, 1, sizeof log - 1, file);
    fclose(file);
    for (size_t i = 0; i < size; i++)
        if (log[i] == '\n') log[i] = ' ';
    snprintf(one->stage, sizeof one->stage, "assembling");
    fail_case(one, "%s", log);
}

void check_encoding(Fuzzer *fuzzer, Case *const *cases, size_t count) {
    if (!fuzzer->folder[0]) make_folder(fuzzer);
    Arena arena = new_arena();
    Text batch = {.arena = &arena};
    for (size_t i = 0; i < count; i++) {
        lw_pipeline pipeline = pipeline_for(fuzzer, cases[i]->seed, &arena);
        append_assembly(fuzzer, &batch, cases[i]->text, &pipeline);
    }
    write_file(fuzzer, "batch.s", &batch);
    if (run_command(fuzzer, fuzzer->platform->compiler, "-c batch.s"))
        fail_with_log(fuzzer, cases[0]);
    else
        compare_with_assembler(fuzzer, cases, count, &arena);
    arena_release(&arena);
}

// Where code cannot be loaded, an emulator runs it.
static bool may_be_miscomputed(const Fuzzer *fuzzer, const Case *one) {
    if (!*fuzzer->platform->miscomputed || can_load(fuzzer)) return false;
    Arena arena = new_arena();
    Text assembly = {.arena = &arena};
    lw_pipeline pipeline = pipeline_for(fuzzer, one->seed, &arena);
    append_assembly(fuzzer, &assembly, one->text, &pipeline);
    bool is_found = false;
    for (const char *const *name = fuzzer->platform->miscomputed; *name; name++)
        is_found |= strstr(text_finish(&assembly), *name) != NULL;
    arena_release(&arena);
    return is_found;
}

// Returns the number of the first case that has not run.
static size_t run_from(const Fuzzer *fuzzer, Case *const *cases, size_t first, size_t count) {
    char arguments[64];
    snprintf(arguments, sizeof arguments, "./batch %zu inputs outputs", first);
    write_file(fuzzer, "outputs", &(Text){.bytes = arguments});
    int status = run_command(fuzzer, fuzzer->platform->launcher, arguments);
    FILE *outputs = open_file(fuzzer, "outputs", "rb");
    for (bool has_crashed = false; first < count && !has_crashed; first++) {
        uint8_t output[BUFFER_SIZE];
        Case *one = cases[first];
        has_crashed = fread(output, 1, BUFFER_SIZE, outputs) != BUFFER_SIZE;
        if (one->state == CASE_FAILED) continue;
        snprintf(one->stage, sizeof one->stage, "running");
        if (has_crashed)
            fail_case(one, "%s", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the runner exits");
        else if (compare_output(one, output))
            one->state = CASE_PASSED;
        else if (may_be_miscomputed(fuzzer, one))
            one->state = CASE_DISCARDED;
    }
    fclose(outputs);
    return first;
}

static void run_batch(const Fuzzer *fuzzer, Case *const *cases, size_t count, Route route) {
    size_t most = fuzzer->platform->most_at_once;
    if ((!most || count <= most) && link_batch(fuzzer, cases, count, route)) {
        for (size_t next = 0; next < count;) next = run_from(fuzzer, cases, next, count);
    } else if (count == 1) {
        fail_with_log(fuzzer, cases[0]);
    } else {
        run_batch(fuzzer, cases, count / 2, route);
        run_batch(fuzzer, cases + count / 2, count - count / 2, route);
    }
}

// By the seed alone, so that a failure comes again. Its lowest bits pick the pipeline.
static Route route_of(const Fuzzer *fuzzer, uint64_t seed, bool loads) {
    uint64_t turn = seed / 4 % 8;
    if (turn == 1 && target_of(fuzzer->target)->encoder) return ROUTE_OBJECT;
    return turn && loads ? ROUTE_MEMORY : ROUTE_ASSEMBLY;
}

void run_natively(Fuzzer *fuzzer, Case *cases, size_t count) {
    Arena arena = new_arena();
    bool loads = can_load(fuzzer);
    for (Route route = ROUTE_MEMORY; route <= ROUTE_OBJECT; route++) {
        ARRAY(Case *) compiled = {0};
        for (size_t i = 0; i < count; i++)
            if (cases[i].state == CASE_COMPILED && route_of(fuzzer, cases[i].seed, loads) == route)
                PUSH(&arena, compiled, &cases[i]);
        if (route == ROUTE_MEMORY) {
            run_loaded(fuzzer, compiled.items, compiled.count);
        } else if (compiled.count) {
            if (!fuzzer->folder[0]) make_folder(fuzzer);
            run_batch(fuzzer, compiled.items, compiled.count, route);
        }
    }
    arena_release(&arena);
}
