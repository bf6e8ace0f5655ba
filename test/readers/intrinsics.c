// Fuzzes vintrin. The input is a file of definitions, and its length picks the kind of output.
#include "test/readers/command.h"
#include "test/readers/fuzzer.h"
#include "tools/intrin/emit.h"

enum { LONGEST_INPUT = 1 << 16 };

Input read_definitions_file(const char *path);

// Static, since diagnostics keep pointing into what they were given.
static char bytes[LONGEST_INPUT + 1];
static Input input = {.name = "input.yaml", .bytes = bytes}, common;

// Stands in for read_source, so that only one other file can be included.
Input read_definitions_file(const char *path) {
    static const char folder[] = ROOT "/intrinsics/", only[] = ROOT "/intrinsics/common.yaml";
    if (equals(path, only)) return common.bytes ? common : (common = read_file(only));
    if (!equals(path, folder)) leave_command(1);
    return input;
}

static void generate(void) {
    static Failure failure;
    if (setjmp(failure.landing)) return;
    arena_init(&arena, (Allocator){0}, &failure);
    set_subject((Subject){0});
    Library library = {0};
    load_definitions(&library, ROOT "/intrinsics/");
    instantiate(&library);
    for (uint32_t i = 0; i < library.ordered.count; i++) {
        library.ordered.items[i]->is_needed = true;
        library.ordered.items[i]->is_chosen = !is_private(library.ordered.items[i]);
    }
    void (*const emitters[])(const Library *, Text *) = {emit_header,    emit_vir,   emit_table,
                                                         emit_reference, emit_tests, emit_calls};
    Text text = new_text();
    emitters[input.size % COUNT_OF(emitters)](&library, &text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input.size = size < LONGEST_INPUT ? size : LONGEST_INPUT;
    memcpy(bytes, data, input.size);
    bytes[input.size] = '\0';
    run_command(generate);
    arena_release(&arena);
    return 0;
}
