// vintrin: turns definitions of intrinsics into a header, a library of IR, tables and tests.
#include "tools/common/arguments.h"
#include "tools/common/report.h"
#include "tools/intrin/emit.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

static const char *product = "header", *output_path = "-", *filter;
static uint64_t stride = 1;

static const Flag flags[] = {
    {"--emit", "WHAT", "header (the default), vir, table, reference, tests or calls", .text = &product},
    {"--filter", "REGEX", "only the intrinsics whose names match, and what they call", .text = &filter},
    {"--every", "N", "only every Nth of those", .number = &stride},
    {"-o", "FILE", "write to FILE, not to standard output", .text = &output_path},
    {0},
};

static const Command command = {"vintrin", "FILE", "Makes a C header, or more, from the intrinsics that FILE defines.",
                                flags};

typedef void Emitter(const Library *library, Text *out);

static Emitter *find_emitter(void) {
    static const struct {
        const char *name;
        Emitter *emit;
    } emitters[] = {{"header", emit_header},       {"vir", emit_vir},     {"table", emit_table},
                    {"reference", emit_reference}, {"tests", emit_tests}, {"calls", emit_calls}};
    for (size_t i = 0; i < COUNT_OF(emitters); i++)
        if (equals(emitters[i].name, product)) return emitters[i].emit;
    die_of_usage("'%s' is not header, vir, table, reference, tests or calls", product);
}

static pcre2_code *compile_filter(void) {
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)(filter ? filter : ""), PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL);
    if (code) return code;
    PCRE2_UCHAR message[200];
    pcre2_get_error_message(error, message, sizeof message);
    die_of_usage("in the filter, at character %zu: %s", (size_t)offset + 1, (const char *)message);
}

static void choose(Library *library) {
    pcre2_code *code = compile_filter();
    pcre2_match_data *match = require_memory(pcre2_match_data_create(1, NULL));
    uint64_t matches = 0;
    for (uint32_t i = 0; i < library->written.count; i++) {
        Intrinsic *intrinsic = library->written.items[i];
        if (!is_private(intrinsic) &&
            pcre2_match(code, (PCRE2_SPTR)intrinsic->name, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) >= 0)
            intrinsic->is_needed = intrinsic->is_chosen = matches++ % stride == 0;
    }
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    if (filter && !matches) die("no intrinsic matches '%s'", filter);
    for (uint32_t i = library->ordered.count; i--;) {
        const Intrinsic *caller = library->ordered.items[i];
        for (uint32_t k = 0; caller->is_needed && k < caller->steps.count; k++)
            if (caller->steps.items[k].callee) caller->steps.items[k].callee->is_needed = true;
    }
}

int main(int argc, char **argv) {
    if (read_arguments(&command, argc, argv) != 1) die_of_usage("expected one file of definitions");
    if (!stride) die_of_usage("--every needs a number above 0");
    Emitter *emit = find_emitter();
    static Failure failure;
    if (setjmp(failure.landing)) die("%s", failure.message);
    arena_init(&arena, (Allocator){0}, &failure);

    Library library = {0};
    load_definitions(&library, argv[0]);
    instantiate(&library);
    choose(&library);
    Text text = new_text();
    emit(&library, &text);

    Output *output = open_output(output_path);
    lw_output writer = writer_for(output);
    writer.write(writer.user, text.bytes, text.length);
    finish_output(output);
    arena_release(&arena);
    return EXIT_SUCCESS;
}
