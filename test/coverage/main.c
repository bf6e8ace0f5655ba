// Lists the rules and rows of a target that a corpus does not use; README.md describes it.
#include "test/coverage/idioms.h"
#include "test/coverage/watch.h"
#include "test/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: check-coverage TARGET PROGRAMS [FILE | --lanes N | --last-registers | --then TARGET PROGRAMS]...\n"
    "  The corpus is the fuzzer's first PROGRAMS, and each FILE: .vir, .ll, or .idioms, which are also run.\n"
    "  --then goes on with another level of the target, or with features, as in x86-avx512+avx512vnni,avx512vbmi.\n";

// The multiples of this seed have the default pipeline, and run by way of assembly.
enum { PLAIN_SEED = 32, IDIOMS_AT_ONCE = 400 };

typedef struct {
    Fuzzer fuzzer;
    Inventory inventory;
    Arena arena;
    bool has_failed;
} Survey;

static Inventory read_inventory(const char *target, Arena *arena) {
    Text path = {.arena = arena};
    text_string(&path, INVENTORIES "/");
    for (; *target; target++) text_char(&path, (char)(*target == '-' ? '_' : *target));
    text_string(&path, ".inventory");
    Inventory inventory = {0};
    for (const char *line = read_whole_file(text_finish(&path), arena); *line; line = strchr(line, '\n') + 1)
        PUSH(arena, inventory, (Item){.text = arena_string(arena, line, strcspn(line, "\n"))});
    return inventory;
}

static lw_status compile(const Survey *survey, const Case *one, bool is_watched) {
    lw_module *module = read_program(&survey->fuzzer, one->text);
    if (!module) return LW_BAD_INPUT;
    if (is_watched) module->target = watch_target(module->target, survey->inventory);
    Arena arena = new_arena();
    Text code = {.arena = &arena};
    lw_pipeline pipeline = pipeline_for(&survey->fuzzer, one->seed, &arena);
    lw_status status = is_watched && module->target->encoder
                           ? lw_module_compile_object(module, &pipeline, output_to(&code))
                           : lw_module_compile(module, &pipeline, output_to(&code));
    lw_module_destroy(module);
    arena_release(&arena);
    return status;
}

// Returns whether the target takes it. What fires on the way to a refusal is never run, and so does not count.
static bool count_uses_of(const Survey *survey, Case *one) {
    lw_status status = one->state == CASE_PASSED ? LW_OK : compile(survey, one, false);
    if (status == LW_BAD_INPUT) return false;
    if (status || compile(survey, one, true)) fail_case(one, "%s", survey->fuzzer.message);
    return one->state != CASE_FAILED;
}

// The names in them must differ.
static void survey_cases(Survey *survey, Case *cases, size_t count) {
    ARRAY(Case *) taken = {0};
    for (Case *one = cases; one < cases + count; one++)
        if (one->state != CASE_FAILED && count_uses_of(survey, one)) PUSH(&survey->arena, taken, one);
    if (taken.count && target_of(survey->fuzzer.target)->encoder)
        check_encoding(&survey->fuzzer, taken.items, taken.count);
}

static bool fails(Survey *survey, const Case *one) {
    survey->has_failed |= one->state == CASE_FAILED;
    return one->state == CASE_FAILED;
}

static void survey_programs(Survey *survey, size_t count) {
    Case *cases = NEW_ZEROED(&survey->arena, Case, count);
    for (size_t i = 0; i < count; i++) {
        cases[i].seed = i + 1;
        cases[i].text = generate_program(cases[i].seed, survey->fuzzer.dialect, &survey->arena);
    }
    survey_cases(survey, cases, count);
    for (size_t i = 0; i < count; i++)
        if (fails(survey, &cases[i])) printf("the fuzzer's seed %zu: %s\n", i + 1, cases[i].message);
}

static lw_pipeline pipeline_of(Survey *survey, Treatment treatment) {
    lw_pipeline usual = pipeline_for(&survey->fuzzer, PLAIN_SEED, &survey->arena), chosen = {.context = usual.context};
    if (treatment == TREAT_USUAL) return usual;
    chosen.contents.strict = treatment == TREAT_UNPACKED;
    FOR_EACH (const Step, step, usual.contents.steps)
        if (treatment == TREAT_UNPACKED && strcmp(step->pass->name, "pack-constants") != 0)
            PUSH(&survey->arena, chosen.contents.steps, *step);
    return chosen;
}

static void survey_idioms(Survey *survey, const char *path, Treatment treatment) {
    Idioms idioms = list_idioms(read_whole_file(path, &survey->arena), treatment, &survey->arena);
    lw_pipeline pipeline = pipeline_of(survey, treatment);
    survey->fuzzer.pipeline = &pipeline;
    Case *cases = new_cases(IDIOMS_AT_ONCE);
    for (size_t first = 0; first < idioms.count; first += IDIOMS_AT_ONCE) {
        const Idiom *batch = idioms.items + first;
        size_t count = (size_t)min_of(IDIOMS_AT_ONCE, (int64_t)(idioms.count - first));
        for (size_t i = 0; i < count; i++) {
            cases[i].seed = PLAIN_SEED * (first + i);
            cases[i].text = program_of(&batch[i], cases[i].seed, &survey->arena);
        }
        check_cases(&survey->fuzzer, cases, count);
        for (Case *one = cases; one < cases + count; one++)
            if (one->state == CASE_DISCARDED && strcmp(one->stage, "running") != 0)
                fail_case(one, "it is refused, or unspecified bits steer it");
        survey_cases(survey, cases, count);
        for (size_t i = 0; i < count; i++)
            if (fails(survey, &cases[i]))
                printf("%s:%u: %s: %s\n; lanewise-fuzz --target %s --seed %llu FILE\n%s\n", path, batch[i].line,
                       batch[i].text, cases[i].message, lw_target_name(survey->fuzzer.target),
                       (unsigned long long)cases[i].seed, cases[i].text);
    }
    survey->fuzzer.pipeline = NULL;
}

static void survey_file(Survey *survey, const char *path) {
    const char *ending = strrchr(path, '.');
    if (ending && !strcmp(ending, ".idioms")) {
        for (Treatment treatment = 0; treatment < TREATMENTS; treatment++) survey_idioms(survey, path, treatment);
        return;
    }
    Case one = {.seed = PLAIN_SEED, .text = read_whole_file(path, &survey->arena)};
    survey_cases(survey, &one, 1);
    if (fails(survey, &one)) printf("%s: %s\n", path, one.message);
}

static unsigned list_unused(Inventory inventory, const char *target) {
    unsigned count = 0;
    FOR_EACH (const Item, item, inventory) {
        if (!item->uses) puts(item->text);
        count += !item->uses;
    }
    if (count)
        printf("No test exercises these %u of the %u rules and rows of %s. For each, do one of these:\n"
               "- add an expression that reaches it to test/coverage/%s.idioms (README.md there says how);\n"
               "- reach it from a kernel: any .vir or .ll file under test/ with a 'buffers:' line counts;\n"
               "- if another test runs code that has it, name that test's input in test/coverage/%s.test;\n"
               "- delete it, or its choice in braces or row of `for`, if no program can reach it.\n",
               count, inventory.count, target, target, target);
    else
        printf("All %u rules and rows of %s are exercised.\n", inventory.count, target);
    return count;
}

static void begin_target(Survey *survey, const char *name) {
    start_fuzzer(&survey->fuzzer, name);
    lw_context_set_option(survey->fuzzer.context, LW_VERIFY_EACH, 0);
}

// So that short programs use the registers that only crowded ones would.
static void prefer_last_registers(Survey *survey) {
    Target *target = arena_copy(&survey->arena, target_of(survey->fuzzer.target), sizeof(Target));
    Reg *list = target->classes[class_for(target, vector_of(LANE_I32, 1)) - 1].allocatable;
    for (Reg *last = list + strlen((const char *)list) - 1; list < last; list++, last--) {
        Reg first = *list;
        *list = *last;
        *last = first;
    }
    survey->fuzzer.target = (const lw_target *)target;
}

static void end_target(Survey *survey) {
    remove_files(&survey->fuzzer);
    lw_context_destroy(survey->fuzzer.context);
}

int main(int count, char **arguments) {
    char *end = NULL;
    size_t programs = count >= 3 ? strtoul(arguments[2], &end, 10) : 0;
    if (!end || *end) {
        fputs(usage, stderr);
        return 2;
    }
    Survey survey = {.arena = new_arena()};
    begin_target(&survey, arguments[1]);
    const char *target = lw_target_name(survey.fuzzer.target);
    survey.inventory = read_inventory(target, &survey.arena);
    survey_programs(&survey, programs);
    for (char **word = arguments + 3; *word; word++) {
        if (!strcmp(*word, "--lanes") && word[1]) {
            lw_context_set_option(survey.fuzzer.context, LW_LANES, strtoul(*++word, NULL, 10));
        } else if (!strcmp(*word, "--last-registers")) {
            prefer_last_registers(&survey);
        } else if (!strcmp(*word, "--then") && word[1] && word[2]) {
            end_target(&survey);
            begin_target(&survey, *++word);
            survey_programs(&survey, strtoul(*++word, NULL, 10));
        } else {
            survey_file(&survey, *word);
        }
    }
    unsigned unused = list_unused(survey.inventory, target);
    end_target(&survey);
    arena_release(&survey.arena);
    return unused || survey.has_failed;
}
