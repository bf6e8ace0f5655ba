// Takes programs through the passes and the compiler, and compares each result with the interpreter's.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "ir/interpret.h"
#include "test/fuzz/fuzz.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_A_CASE = 10, WATCHING_ODDS = 16 };

Arena new_arena(void) {
    Arena arena;
    arena_init(&arena, (Allocator){0}, NULL);
    return arena;
}

Case *new_cases(size_t count) {
    Case *cases = mmap(NULL, count * sizeof *cases, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (cases == MAP_FAILED) abort();
    return cases;
}

void fail_case(Case *one, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(one->message, sizeof one->message, format, arguments);
    va_end(arguments);
    one->state = CASE_FAILED;
}

static void enter_stage(Case *one, const char *prefix, const char *name) {
    snprintf(one->stage, sizeof one->stage, "%s%s", prefix, name);
}

bool compare_output(Case *one, const uint8_t *bytes) {
    const Output *expected = &one->expected;
    if (!memcmp(bytes, expected->bytes, BUFFER_SIZE)) return true;
    for (unsigned i = 0; i < BUFFER_SIZE; i++) {
        if (!((bytes[i] ^ expected->bytes[i]) & ~expected->unspecified[i])) continue;
        fail_case(one, "wrong result: byte %u of the output is %u, not %u", i, bytes[i], expected->bytes[i]);
        return false;
    }
    return true;
}

static bool append(void *text, const char *bytes, size_t size) {
    text_bytes(text, bytes, size);
    return true;
}

lw_output output_to(Text *text) { return (lw_output){append, text}; }

lw_module *read_program(const Fuzzer *fuzzer, const char *text) {
    lw_module *module;
    if (lw_module_create(fuzzer->context, fuzzer->target, "program", &module)) return NULL;
    if (!lw_module_read(module, LW_FORMAT_DETECT, text, strlen(text) + 1)) return module;
    lw_module_destroy(module);
    return NULL;
}

static Step random_step(const Fuzzer *fuzzer, Random *random, bool is_first) {
    size_t count = 0;
    while (pass_at(fuzzer->context, NULL, count)) count++;
    for (;;) {
        Step step = {.pass = pass_at(fuzzer->context, NULL, random_below(random, count))};
        for (unsigned i = 0; i < MAX_PASS_OPTIONS; i++)
            step.options[i] = step.pass->options[i].name && one_in(random, 2);
        if (is_inlining(&step) && !is_first) continue;
        if (fuzzer->target || !step_needs_target(&step)) return step;
    }
}

lw_pipeline pipeline_for(const Fuzzer *fuzzer, uint64_t seed, Arena *arena) {
    if (fuzzer->pipeline) return *fuzzer->pipeline;
    lw_pipeline pipeline = {.context = fuzzer->context}, *standard;
    Random random = {seed << 1};
    if (seed % 4 == 3 || !fuzzer->target) {
        for (unsigned left = random_below(&random, 9) + !fuzzer->target; left; left--)
            PUSH(arena, pipeline.contents.steps, random_step(fuzzer, &random, !pipeline.contents.steps.count));
        return pipeline;
    }
    if (lw_pipeline_create(fuzzer->context, fuzzer->target, "default", NULL, 0, &standard)) abort();
    for (uint32_t i = 0; i < standard->contents.steps.count; i++)
        PUSH(arena, pipeline.contents.steps, standard->contents.steps.items[i]);
    lw_pipeline_destroy(standard);
    return pipeline;
}

// One case on its way through the checks.
typedef struct {
    Fuzzer *fuzzer;
    Case *one;
    Arena arena;
    char name[32];
    uint8_t input[BUFFER_SIZE];
    lw_pipeline pipeline;
    Execution execution; // the latest
} Trial;

static bool succeeds(Trial *trial, bool success) {
    const char *message = trial->fuzzer->message, *refusal = success ? NULL : strstr(message, " does not support ");
    // Where a scalable vector gets its width at run time, what must count lanes is refused. So are offsets of 64 bits
    // on a machine without such lanes, if the pipeline does not narrow them.
    const Machine *machine = refusal ? &target_of(trial->fuzzer->target)->machine : NULL;
    bool is_excused = refusal && (strstr(refusal, "more scalable results") ||
                                  (machine->most_lanes && strstr(trial->one->text, " vx")) ||
                                  (trial->one->seed % 4 == 3 && type_in(vector_of(LANE_I64, 1), machine->refused) &&
                                   strstr(trial->one->text, "i64 [")));
    if (is_excused)
        trial->one->state = CASE_DISCARDED;
    else if (!success)
        fail_case(trial->one, "%s", message);
    return success;
}

static bool run_interpreter(Trial *trial, const lw_module *module, Output *output, uint64_t choice) {
    static Failure failure;
    static Arena arena;
    if (!arena.failure) arena_init(&arena, (Allocator){0}, &failure);
    arena_reset(&arena);
    memset(output->bytes, OUTPUT_FILL, BUFFER_SIZE);
    memset(output->unspecified, 0, BUFFER_SIZE);
    Buffer buffers[] = {{trial->input, BUFFER_SIZE, NULL}, {output->bytes, BUFFER_SIZE, output->unspecified}};
    uint64_t addresses[] = {buffer_address(buffers, 0), buffer_address(buffers, 1)};
    Value arguments[] = {{.lanes = &addresses[0]}, {.lanes = &addresses[1]}};
    trial->execution = (Execution){.arguments = arguments,
                                   .argument_count = COUNT_OF(arguments),
                                   .buffers = buffers,
                                   .buffer_count = COUNT_OF(buffers),
                                   .step_limit = STEP_LIMIT,
                                   .scale = trial->fuzzer->dialect.scale,
                                   .may_flush = module->target && module->target->flushes_denormals,
                                   .choice = choice};
    if (setjmp(failure.landing)) {
        fail_case(trial->one, "line %u: %s", failure.line, failure.message);
        return false;
    }
    const Symbol *symbol = find_symbol(module->ir, trial->name);
    if (!symbol || !symbol->function) fail_at(&failure, 0, 0, "there is no function @%s", trial->name);
    interpret(symbol->function, &trial->execution, &arena);
    return true;
}

// An expansion may compute junk and then cancel it, which the interpreter cannot see; so only the bits are compared.
static bool check_meaning(Trial *trial, lw_module *module) {
    Output output;
    return run_interpreter(trial, module, &output, 0) && compare_output(trial->one, output.bytes);
}

// The witnesses depend on frozen bits, so they count as unspecified until two runs have chosen those.
static bool expect_witnesses(Trial *trial, const lw_module *module) {
    Output runs[2], *expected = &trial->one->expected;
    for (unsigned i = 0; i < WITNESS_SIZE; i++) {
        if (!expected->unspecified[i]) continue;
        if (!run_interpreter(trial, module, &runs[0], 1) || !run_interpreter(trial, module, &runs[1], 2)) return false;
        for (; i < WITNESS_SIZE; i++)
            if (!(runs[0].bytes[i] | runs[1].bytes[i] | runs[0].unspecified[i] | runs[1].unspecified[i]))
                expected->bytes[i] = expected->unspecified[i] = 0;
    }
    return true;
}

static const char *print_program(Trial *trial, lw_module *module) {
    Text text = {.arena = &trial->arena};
    lw_module_print(module, output_to(&text));
    return text_finish(&text);
}

// Reading folds and shares nodes, so the text may shrink once. After that it must stay as it is.
static bool check_text(Trial *trial, lw_module *module) {
    const char *text = print_program(trial, module);
    for (unsigned round = 0; round < 2; round++) {
        lw_module *reread = read_program(trial->fuzzer, text);
        if (!succeeds(trial, reread)) return false;
        const char *again = print_program(trial, reread);
        bool is_stable = !strcmp(text, again), is_sound = is_stable || check_meaning(trial, reread);
        lw_module_destroy(reread);
        if (is_stable || !is_sound) return is_sound;
        text = again;
    }
    fail_case(trial->one, "the text changes each time that it is read");
    return false;
}

static bool check_each_pass(Trial *trial) {
    lw_module *module = read_program(trial->fuzzer, trial->one->text);
    const Pipeline *pipeline = &trial->pipeline.contents;
    bool is_sound = true;
    for (uint32_t i = 0; is_sound && i < pipeline->steps.count; i++) {
        Step *step = &pipeline->steps.items[i];
        lw_pipeline single = {.context = trial->fuzzer->context, .contents.steps = {step, 1, 1}};
        enter_stage(trial->one, "", step->pass->name);
        uint64_t stored_before = trial->execution.stored_bytes;
        is_sound = succeeds(trial, !lw_module_transform(module, &single)) && check_meaning(trial, module);
        // A store that is done twice leaves the same bytes.
        if (is_sound && !strcmp(step->pass->name, "dag-combine") && trial->execution.stored_bytes > stored_before) {
            fail_case(trial->one, "it stores more than before");
            is_sound = false;
        }
        if (!is_sound || (i + trial->one->seed / 4) % 4) continue;
        enter_stage(trial->one, "the text after ", step->pass->name);
        is_sound = check_text(trial, module);
    }
    lw_module_destroy(module);
    return is_sound;
}

static bool check_whole_pipeline(Trial *trial) {
    lw_module *module = read_program(trial->fuzzer, trial->one->text);
    enter_stage(trial->one, "", "the whole pipeline");
    bool is_sound = succeeds(trial, !lw_module_transform(module, &trial->pipeline)) && check_meaning(trial, module);
    lw_module_destroy(module);
    return is_sound;
}

static bool simulate(Trial *trial, const Text *assembly) {
    uint8_t output[BUFFER_SIZE];
    memset(output, OUTPUT_FILL, BUFFER_SIZE);
    SimArgument arguments[] = {{NULL, trial->input, BUFFER_SIZE}, {NULL, output, BUFFER_SIZE}};
    SimJob job = {.keeps_denormals = true,
                  .text = assembly->bytes,
                  .text_size = assembly->length,
                  .function = trial->name,
                  .arguments = arguments,
                  .argument_count = COUNT_OF(arguments),
                  .step_limit = MACHINE_STEP_LIMIT};
    SimOutcome outcome;
    enter_stage(trial->one, "", "running");
    if (sim_run(trial->fuzzer->simulator, &job, &outcome)) return compare_output(trial->one, output);
    fail_case(trial->one, "%s", outcome.error);
    return false;
}

static bool check_watching(Trial *trial, const Text *assembly) {
    static const lw_option options[] = {LW_PRINT_AFTER_ALL, LW_TIME_STEPS, LW_TRACE_RULES};
    lw_context *context = trial->fuzzer->context;
    lw_option option = options[trial->one->seed / WATCHING_ODDS % COUNT_OF(options)];
    lw_module *module = read_program(trial->fuzzer, trial->one->text);
    Text watched = {.arena = &trial->arena};
    enter_stage(trial->one, "", "watching");
    lw_context_set_option(context, option, true);
    bool is_same = succeeds(trial, !lw_module_compile(module, &trial->pipeline, output_to(&watched)));
    lw_context_set_option(context, option, false);
    lw_module_destroy(module);
    if (!is_same) return false;
    is_same = watched.length == assembly->length && !memcmp(watched.bytes, assembly->bytes, watched.length);
    if (!is_same) fail_case(trial->one, "the code changes");
    return is_same;
}

static void check_code(Trial *trial, lw_module *module) {
    Text assembly = {.arena = &trial->arena};
    enter_stage(trial->one, "", "compiling");
    if (!succeeds(trial, !lw_module_compile(module, &trial->pipeline, output_to(&assembly)))) return;
    if (trial->one->seed % WATCHING_ODDS == 0 && !check_watching(trial, &assembly)) return;
    if (!trial->fuzzer->simulator)
        trial->one->state = CASE_COMPILED;
    else if (simulate(trial, &assembly))
        trial->one->state = CASE_PASSED;
}

static void check_module(Trial *trial, lw_module *module) {
    const Fuzzer *fuzzer = trial->fuzzer;
    enter_stage(trial->one, "", "interpreting");
    if (!run_interpreter(trial, module, &trial->one->expected, 0)) return;
    if (trial->execution.followed_unspecified) {
        trial->one->state = CASE_DISCARDED;
        return;
    }
    if (!expect_witnesses(trial, module)) return;
    if ((fuzzer->checks_passes && !check_each_pass(trial)) || !check_whole_pipeline(trial)) return;
    if (fuzzer->target)
        check_code(trial, module);
    else
        trial->one->state = CASE_PASSED;
}

static void check_case(Fuzzer *fuzzer, Case *one) {
    Trial trial = {.fuzzer = fuzzer, .one = one, .arena = new_arena()};
    snprintf(trial.name, sizeof trial.name, "p%llu", (unsigned long long)one->seed);
    generate_input(one->seed, trial.input);
    trial.pipeline = pipeline_for(fuzzer, one->seed, &trial.arena);
    enter_stage(one, "", "reading");
    lw_module *module = read_program(fuzzer, one->text);
    if (succeeds(&trial, module)) check_module(&trial, module);
    lw_module_destroy(module);
    arena_release(&trial.arena);
}

// Returns how many are done with. A crash ends the child, and fails the case that it was at.
static size_t check_in_child(Fuzzer *fuzzer, Case *cases, size_t count) {
    pid_t child = fork();
    if (child < 0) abort();
    if (!child) {
        for (size_t i = 0; i < count; i++) {
            alarm(SECONDS_A_CASE);
            check_case(fuzzer, &cases[i]);
        }
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    for (size_t i = 0; i < count; i++) {
        if (cases[i].state != CASE_WAITING) continue;
        fail_case(&cases[i], "%s",
                  !WIFSIGNALED(status)          ? "the process exits"
                  : WTERMSIG(status) == SIGALRM ? "it hangs"
                                                : strsignal(WTERMSIG(status)));
        return i + 1;
    }
    return count;
}

void check_cases(Fuzzer *fuzzer, Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) cases[i].state = CASE_WAITING;
    for (size_t done = 0; done < count;) done += check_in_child(fuzzer, cases + done, count - done);
    if (fuzzer->target && !fuzzer->simulator) run_natively(fuzzer, cases, count);
}
