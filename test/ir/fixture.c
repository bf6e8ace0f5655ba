#include "test/ir/fixture.h"

#include "ir/parse.h"
#include "ir/print.h"
#include "ir/verify.h"

#include <stdio.h>

Failure failure;
Arena arena;

int open_arena(void **state) {
    (void)state;
    arena_init(&arena, (Allocator){0}, &failure);
    return 0;
}

int close_arena(void **state) {
    (void)state;
    arena_release(&arena);
    return 0;
}

const char *failure_text(void) {
    static char text[sizeof failure.message + 32];
    snprintf(text, sizeof text, "%u:%u: %s", failure.line, failure.column, failure.message);
    return text;
}

const char *try_parsing(Module *module, const char *text) {
    if (setjmp(failure.landing)) return failure_text();
    parse_vir(module, text, strlen(text), &arena);
    if (setjmp(failure.landing)) fail_msg("the verifier rejects what the parser took: %s\n%s", failure_text(), text);
    verify_module(module, &arena);
    return "";
}

Module *parse(const char *text) {
    Module *module = new_module(&arena);
    assert_string_equal(try_parsing(module, text), "");
    return module;
}

const char *print(const Module *module) {
    Text text = {.arena = &arena};
    print_module(&text, module, &arena);
    return text_finish(&text);
}

void assert_starts_with(const char *text, const char *start) {
    if (strncmp(text, start, strlen(start)) != 0) fail_msg("\"%s\" does not start with \"%s\"", text, start);
}
