// vcheck: checks text against the patterns in a test file.
#include "support/nearest.h"
#include "tools/check/check.h"
#include "tools/check/update.h"
#include "tools/common/files.h"
#include "tools/common/report.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: vcheck [OPTION...] PATTERNS < TEXT\n"
                            "\n"
                            "Checks TEXT against the directives in the file PATTERNS: CHECK, CHECK-NEXT, -SAME,\n"
                            "-NOT, -DAG, -LABEL, -EMPTY and -COUNT-n.\n"
                            "\n"
                            "  --check-prefix P         use P in place of CHECK; may be repeated\n"
                            "  --check-prefixes P,Q     the same, for several\n"
                            "  --implicit-check-not P   the pattern P must not occur between matches\n"
                            "  --input-file FILE        read TEXT from FILE\n"
                            "  --allow-empty            accept an empty TEXT\n"
                            "  --update                 first rewrite the directives that fail, from TEXT\n"
                            "  -DNAME=TEXT, -D#NAME=N   define a string or a numeric variable\n"
                            "  --help, --version\n"
                            "\n"
                            "Exits with 0 if TEXT passes, 1 if it fails or PATTERNS is malformed, 2 for bad usage.\n";

typedef struct {
    const char *patterns_path, *input_path;
    bool allow_empty, updates;
    Prefixes prefixes;
    Variables variables;
    Directives forbidden;
    Source *forbidden_sources; // has room for one an argument
} Options;

static _Noreturn void bad_usage(const char *problem, const char *argument) {
    die_of_usage("%s '%s'", problem, argument);
}

static void add_prefixes(Options *options, const char *list) {
    Prefixes *prefixes = &options->prefixes;
    for (Span rest = span_of(list); rest.begin <= rest.end;) {
        Span prefix = {rest.begin, span_find(rest, ",")};
        if (!is_valid_prefix(prefix)) bad_usage("invalid prefix in", list);
        for (size_t i = 0; i < prefixes->count; i++)
            if (span_equal(prefixes->items[i], prefix)) bad_usage("repeated prefix in", list);
        prefixes->items = resize(prefixes->items, (prefixes->count + 1) * sizeof prefix);
        prefixes->items[prefixes->count++] = prefix;
        rest.begin = prefix.end + 1;
    }
}

static void add_forbidden(Options *options, const char *pattern) {
    if (!*pattern) bad_usage("empty pattern after", "--implicit-check-not");
    Source *source = &options->forbidden_sources[options->forbidden.count];
    source_from_string(source, "<command line>", pattern);
    directives_add(&options->forbidden,
                   (Directive){CHECK_NOT, 1, span_of("--implicit-check-not"), {source, source->all, false}});
}

static void set_input(Options *options, const char *path) { options->input_path = path; }

static void define_variable(Options *options, const char *definition) {
    Span rest = span_of(definition);
    Variable variable = {.is_number = span_take(&rest, "#")};
    bool ok = !variable.is_number || take_format(&rest, &variable.format);
    variable.name = take_name(&rest);
    ok = ok && span_size(variable.name) && span_take(&rest, "=");
    variable.text = rest;
    if (ok && variable.is_number) {
        Source source;
        source_from_string(&source, "<command line>", rest.begin);
        ok = evaluate(&source, source.all, &options->variables, &variable.number, &variable.format);
        source_free(&source);
    }
    if (!ok) bad_usage("invalid definition", definition);
    variables_set(&options->variables, variable);
}

static void allow_empty(Options *options, const char *none) {
    (void)none;
    options->allow_empty = true;
}

static void ask_for_update(Options *options, const char *none) {
    (void)none;
    options->updates = true;
}

static const struct {
    const char *name;
    bool has_value;
    void (*apply)(Options *options, const char *value);
} known_options[] = {
    {"--check-prefix", true, add_prefixes},        {"--check-prefixes", true, add_prefixes},
    {"--implicit-check-not", true, add_forbidden}, {"--input-file", true, set_input},
    {"--allow-empty", false, allow_empty},         {"--update", false, ask_for_update},
};

static _Noreturn void answer(const char *text) {
    fputs(text, stdout);
    flush_standard_output();
    exit(EXIT_SUCCESS);
}

// Reads the option at `**cursor`, and leaves the cursor on its last word. As in FileCheck, one dash does for two.
static void parse_option(Options *options, char ***cursor) {
    const char *argument = **cursor, *name = argument + (argument[1] == '-' ? 2 : 1);
    if (strcmp(name, "help") == 0 || strcmp(name, "h") == 0) answer(usage);
    if (strcmp(name, "version") == 0) answer("vcheck (Lanewise) " VCHECK_VERSION "\n");
    const char *name_end = span_find(span_of(name), "=");
    Nearest nearest = {.wanted = argument, .length = (size_t)(name_end - argument)};
    for (size_t i = 0; i < sizeof known_options / sizeof *known_options; i++) {
        offer_name(&nearest, known_options[i].name);
        if (!span_equal((Span){name, name_end}, span_of(known_options[i].name + 2))) continue;
        if (!known_options[i].has_value && *name_end) bad_usage("unexpected value in", argument);
        const char *value = !known_options[i].has_value ? "" : *name_end ? name_end + 1 : *++*cursor;
        if (!value) bad_usage("missing value after", argument);
        known_options[i].apply(options, value);
        return;
    }
    die_of_usage("unknown option '%s'%s", argument, suggest(likely_name(&nearest)).text);
}

static void parse_arguments(Options *options, char **arguments) {
    for (; *arguments; arguments++) {
        if (!strncmp(*arguments, "-D", 2)) {
            define_variable(options, *arguments + 2);
        } else if (**arguments == '-' && (*arguments)[1]) {
            parse_option(options, &arguments);
        } else if (options->patterns_path) {
            bad_usage("a second pattern file,", *arguments);
        } else {
            options->patterns_path = *arguments;
        }
    }
    if (!options->patterns_path) bad_usage("missing argument", "PATTERNS");
    if (strcmp(options->patterns_path, "-") == 0 && strcmp(options->input_path, "-") == 0)
        bad_usage("PATTERNS and TEXT cannot both be", "-");
    if (options->updates && (options->prefixes.count > 1 || strcmp(options->patterns_path, "-") == 0))
        bad_usage("expected a pattern file and one prefix for", "--update");
    if (!options->prefixes.count) add_prefixes(options, "CHECK");
}

static bool read_patterns(const Options *options, Source *patterns, Directives *directives) {
    source_read(patterns, options->patterns_path);
    require_plain_text(&(Input){patterns->name, patterns->original, patterns->original_size, false});
    return directives_parse(directives, patterns, options->prefixes);
}

// It has variables of its own, since those that it defines point into the old patterns.
static bool update(const Options *options, const Source *input) {
    Source patterns = {0};
    Directives directives = {0};
    Variables variables = {0};
    for (size_t i = 0; i < options->variables.count; i++) variables_set(&variables, options->variables.items[i]);
    bool ok = read_patterns(options, &patterns, &directives) &&
              update_patterns(&patterns, options->prefixes.items[0], directives, input, &variables);
    free(variables.items);
    free(directives.items);
    source_free(&patterns);
    return ok;
}

static bool run(Options *options) {
    Source patterns = {0}, input = {0};
    Directives directives = {0};
    bool ok = options->updates || read_patterns(options, &patterns, &directives);
    if (ok) source_read(&input, options->input_path);
    // A tool that crashed prints nothing, and that satisfies any -NOT.
    if (ok && !span_size(input.all) && !options->allow_empty)
        ok = source_error(&input, input.text, "the input is empty");
    if (options->updates) ok = ok && update(options, &input) && read_patterns(options, &patterns, &directives);
    ok = ok && check_input(&input, directives, options->forbidden, &options->variables);
    free(directives.items);
    source_free(&input);
    source_free(&patterns);
    return ok;
}

int main(int argc, char **argv) {
    set_tool_name("vcheck");
    static Options options;
    options = (Options){.input_path = "-", .forbidden_sources = resize(NULL, (size_t)argc * sizeof(Source))};
    parse_arguments(&options, argv + 1);
    bool passes = run(&options);
    for (size_t i = 0; i < options.forbidden.count; i++) source_free(&options.forbidden_sources[i]);
    free(options.forbidden_sources);
    free(options.forbidden.items);
    free(options.variables.items);
    free(options.prefixes.items);
    return passes ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
