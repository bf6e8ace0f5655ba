#include "test/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH_SIZE = 200 };

static const char usage[] =
    "usage: lanewise-fuzz [OPTION...] [FILE]\n"
    "  --target T    also compile for T and run the code; without it, only the generic passes are checked\n"
    "  --seed N      the first seed (1)\n"
    "  --count N     how many programs (1000)\n"
    "  --findings N  stop after this many failures (1)\n"
    "  --distinct    report one failure for each stage and message\n"
    "  --quick       check whole pipelines, but not each pass alone\n"
    "  --no-reduce   print failures as they are\n"
    "  --print       print the programs, and check nothing\n"
    "  FILE          check this program, with the input and pipeline of --seed\n";

typedef struct {
    const char *target, *file;
    uint64_t seed, count, findings;
    bool is_distinct, is_quick, keeps_whole, prints;
} Options;

typedef struct {
    Options options;
    Fuzzer fuzzer;
    Arena lasting;
    ARRAY(Case *) reported; // as they were before reducing
    uint64_t counts[CASE_FAILED + 1];
} Campaign;

_Noreturn static void fail_usage(void) {
    fputs(usage, stderr);
    exit(2);
}

static uint64_t parse_number(const char *text) {
    char *end;
    if (!text || *text < '0' || *text > '9') fail_usage();
    uint64_t value = strtoull(text, &end, 10);
    if (*end) fail_usage();
    return value;
}

static Options parse_options(char **word) {
    Options options = {.seed = 1, .count = 1000, .findings = 1};
    for (; *word; word++) {
        if (!strcmp(*word, "--target") && word[1])
            options.target = *++word;
        else if (!strcmp(*word, "--seed"))
            options.seed = parse_number(*++word);
        else if (!strcmp(*word, "--count"))
            options.count = parse_number(*++word);
        else if (!strcmp(*word, "--findings"))
            options.findings = parse_number(*++word);
        else if (!strcmp(*word, "--distinct"))
            options.is_distinct = true;
        else if (!strcmp(*word, "--quick"))
            options.is_quick = true;
        else if (!strcmp(*word, "--no-reduce"))
            options.keeps_whole = true;
        else if (!strcmp(*word, "--print"))
            options.prints = true;
        else if (**word != '-' && !options.file)
            options.file = *word;
        else
            fail_usage();
    }
    if (options.file) options.count = 1;
    return options;
}

static void print_failure(const Campaign *campaign, const Case *failed, Arena *arena) {
    const char *target = campaign->options.target;
    printf("; %s: %s\n; lanewise-fuzz%s%s --seed %llu FILE\n; passes:", failed->stage, failed->message,
           target ? " --target " : "", target ? target : "", (unsigned long long)failed->seed);
    Pipeline pipeline = pipeline_for(&campaign->fuzzer, failed->seed, arena).contents;
    for (uint32_t i = 0; i < pipeline.steps.count; i++) {
        const Step *step = &pipeline.steps.items[i];
        printf("%s%s", i ? "," : " ", step->pass->name);
        for (unsigned o = 0; o < MAX_PASS_OPTIONS; o++)
            if (step->options[o] != step->pass->options[o].initial)
                printf("(%s=%s)", step->pass->options[o].name, step->options[o] ? "true" : "false");
    }
    printf("\n%s\n", failed->text);
    fflush(stdout);
}

static void report(Campaign *campaign, Case *failed, Arena *arena) {
    for (uint32_t i = 0; campaign->options.is_distinct && i < campaign->reported.count; i++)
        if (fail_alike(failed, campaign->reported.items[i])) return;
    PUSH(&campaign->lasting, campaign->reported, arena_copy(&campaign->lasting, failed, sizeof *failed));
    if (!campaign->options.keeps_whole) reduce_case(&campaign->fuzzer, failed, arena);
    print_failure(campaign, failed, arena);
}

static bool wants_more(const Campaign *campaign) { return campaign->reported.count < campaign->options.findings; }

static void run_batch(Campaign *campaign, Case *cases, uint64_t seed, size_t count) {
    const Options *options = &campaign->options;
    Arena arena = new_arena();
    for (size_t i = 0; i < count; i++) {
        cases[i].seed = seed + i;
        cases[i].text = options->file ? read_whole_file(options->file, &arena)
                                      : generate_program(seed + i, campaign->fuzzer.dialect, &arena);
        if (options->prints) puts(cases[i].text);
    }
    if (!options->prints) check_cases(&campaign->fuzzer, cases, count);
    for (size_t i = 0; i < count; i++) {
        campaign->counts[cases[i].state]++;
        if (cases[i].state == CASE_FAILED && wants_more(campaign)) report(campaign, &cases[i], &arena);
    }
    arena_release(&arena);
}

int main(int count, char **arguments) {
    (void)count;
    Campaign campaign = {.options = parse_options(arguments + 1), .lasting = new_arena()};
    const Options *options = &campaign.options;
    Fuzzer *fuzzer = &campaign.fuzzer;
    start_fuzzer(fuzzer, options->target);
    fuzzer->checks_passes = !options->is_quick;

    Case *cases = new_cases(BATCH_SIZE);
    for (uint64_t done = 0; done < options->count && wants_more(&campaign); done += BATCH_SIZE)
        run_batch(&campaign, cases, options->seed + done,
                  options->count - done < BATCH_SIZE ? options->count - done : BATCH_SIZE);
    const uint64_t *counts = campaign.counts;
    if (!options->prints)
        printf("; %llu passed, %llu failed, %llu discarded\n", (unsigned long long)counts[CASE_PASSED],
               (unsigned long long)counts[CASE_FAILED], (unsigned long long)counts[CASE_DISCARDED]);
    remove_files(fuzzer);
    arena_release(&campaign.lasting);
    lw_context_destroy(fuzzer->context);
    return counts[CASE_FAILED] != 0;
}
