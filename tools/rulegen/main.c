// rulegen compiles files of rules, and a target's description, to C. docs/rules.md is its manual.
#include "tools/rulegen/check.h"
#include "tools/rulegen/emit.h"
#include "tools/rulegen/parse.h"
#include "tools/rulegen/table.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name, *output, *header, *depfile, *target, *root;
    bool wants_shapes, wants_inventory;
    Strings inputs;
} Options;

static _Noreturn void usage(FILE *stream) {
    fputs("usage: rulegen --name NAME -o OUT.c [--target target.yaml] [--header OUT.h] [--depfile OUT.d]\n"
          "               [--root DIRECTORY] [--shapes | --inventory] FILE.rules...\n",
          stream);
    exit(stream == stdout ? 0 : 2);
}

static Options parse_options(int count, char **arguments) {
    Options options = {.root = "."};
    const struct {
        const char *flag, **value;
    } flags[] = {{"--name", &options.name},       {"-o", &options.output},       {"--header", &options.header},
                 {"--depfile", &options.depfile}, {"--target", &options.target}, {"--root", &options.root}};
    for (int i = 1; i < count; i++) {
        size_t flag = 0;
        while (flag < COUNT_OF(flags) && !equal(flags[flag].flag, arguments[i])) flag++;
        if (flag < COUNT_OF(flags) && i + 1 < count)
            *flags[flag].value = arguments[++i];
        else if (equal(arguments[i], "--shapes"))
            options.wants_shapes = true;
        else if (equal(arguments[i], "--inventory"))
            options.wants_inventory = true;
        else if (arguments[i][0] == '-')
            usage(equal(arguments[i], "--help") ? stdout : stderr);
        else
            APPEND(options.inputs, arguments[i]);
    }
    if (!options.name || !options.output) usage(stderr);
    return options;
}

static void append_make_path(Text *text, const char *path) {
    for (; *path; path++) {
        if (*path == ' ' || *path == '#') text_char(text, '\\');
        text_char(text, *path);
    }
}

static const char *dependencies_of(const char *output) {
    Text text = new_text();
    append_make_path(&text, output);
    text_char(&text, ':');
    for (uint32_t i = 0; i < files_read()->count; i++) {
        text_char(&text, ' ');
        append_make_path(&text, files_read()->items[i]);
    }
    text_char(&text, '\n');
    return text_finish(&text);
}

static void generate(const Options *options) {
    Table *table = options->target ? read_table(options->root, options->target) : NULL;
    const Program *program = read_program(options->root, &options->inputs, table);
    const TargetDescription *target =
        options->target ? read_target(program, options->name, options->root, options->target) : NULL;
    // Writing the C comes first, as it finds the faults that would confuse the checks.
    const char *source = (options->wants_shapes ? emit_shapes : emit_source)(program, options->name, target);
    for (uint32_t i = 0; i < program->rules.count; i++) {
        check_reachable(program, i);
        check_measure(program, program->rules.items[i]);
    }
    write_file(options->output, options->wants_inventory ? emit_inventory(program) : source);
    if (options->header) write_file(options->header, emit_header(program, options->name, target));
    if (options->depfile) write_file(options->depfile, dependencies_of(options->output));
}

int main(int count, char **arguments) {
    static Failure failure;
    if (setjmp(failure.landing)) error_at((Location){.file = "rulegen"}, "%s", failure.message);
    start_afresh(&failure);
    Options options = parse_options(count, arguments);
    generate(&options);
    arena_release(&arena);
    return 0;
}
