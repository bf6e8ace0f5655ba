// The top level of a module.
#include "ir/llvm/reader.h"

#include "ir/llvm/state.h"

static void check_encoding(Failure *failure, const char *text, size_t size) {
    if (size >= 4 && (!memcmp(text, "BC\xc0\xde", 4) || !memcmp(text, "\xde\xc0\x17\x0b", 4)))
        fail_at(failure, 1, 1, "this is LLVM bitcode, not text: run llvm-dis on it, or give clang -S -emit-llvm");
    if (size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2) || !text[0] != !text[1]))
        fail_at(failure, 1, 1, "this text is UTF-16: save it as UTF-8, or run iconv -f UTF-16 -t UTF-8 on it");
}

static void read_target(Reader *reader) {
    bool is_layout = peek(reader)->kind == TOKEN_WORD && spells(peek(reader), "datalayout");
    if (!is_layout && (peek(reader)->kind != TOKEN_WORD || !spells(peek(reader), "triple")))
        ll_fail_expecting(&reader->lexer, "datalayout or triple");
    advance(reader);
    expect(reader, '=');
    if (peek(reader)->kind != TOKEN_STRING) ll_fail_expecting(&reader->lexer, "a string");
    if (is_layout)
        ll_read_data_layout(reader);
    else
        ll_read_triple(reader);
    advance(reader);
}

// Types are read when something uses them.
static void note_named_type(Reader *reader) {
    NamedType *named = ll_named_type(reader, peek(reader)->name, peek(reader)->length);
    advance(reader);
    expect(reader, '=');
    expect_keyword(reader, KEYWORD_TYPE);
    named->definition = position_of(reader);
    ll_skip_group(&reader->lexer);
    ll_leave_line(&reader->lexer, named->definition.line);
}

// Headers are read when something calls them.
static void note_declaration(Reader *reader) {
    bool is_weak = false;
    for (; peek(reader)->kind != TOKEN_GLOBAL; ll_skip_group(&reader->lexer))
        is_weak |= peek(reader)->keyword == KEYWORD_EXTERN_WEAK;
    if (is_weak) ll_define_symbol(reader, peek(reader), &(Attributes){.linkage = LINKAGE_WEAK, .is_elsewhere = true});
    ll_global(reader, peek(reader))->is_declared = true;
    advance(reader);
    expect(reader, '(');
    while (peek(reader)->kind != ')') ll_skip_group(&reader->lexer);
    ll_leave_line(&reader->lexer, peek(reader)->line);
}

static void skip_attribute_group(Reader *reader) {
    while (peek(reader)->kind != '{') ll_skip_group(&reader->lexer);
    ll_skip_group(&reader->lexer);
}

static bool means_nothing(const Token *token) {
    return token->kind == TOKEN_METADATA || token->kind == '^' || *token->start == '$' ||
           token->keyword >= KEYWORD_SOURCE_FILENAME;
}

static void read_entity(Reader *reader) {
    const Token *token = peek(reader);
    reader->statement = token->start;
    if (means_nothing(token))
        ll_leave_line(&reader->lexer, token->line);
    else if (token->kind == TOKEN_GLOBAL)
        ll_read_variable(reader);
    else if (token->kind == TOKEN_LOCAL)
        note_named_type(reader);
    else if (accept_keyword(reader, KEYWORD_DEFINE))
        ll_read_function(reader, 0);
    else if (accept_keyword(reader, KEYWORD_DECLARE))
        note_declaration(reader);
    else if (accept_keyword(reader, KEYWORD_TARGET))
        read_target(reader);
    else if (accept_keyword(reader, KEYWORD_ATTRIBUTES))
        skip_attribute_group(reader);
    else if (token->keyword == KEYWORD_MODULE)
        REFUSE(reader, "inline assembly (module asm) is not supported");
    else
        ll_fail_expecting(&reader->lexer, "a function, variable, type or metadata");
}

void read_llvm(Module *module, const char *text, size_t size, const Machine *machine, Arena *scratch) {
    check_encoding(module->arena->failure, text, size);
    size_t byte_order_mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    text += byte_order_mark;
    size -= byte_order_mark;

    Reader reader = {.module = module, .machine = machine, .arena = module->arena, .scratch = scratch};
    module->is_from_llvm = true;
    ll_lexer_init(&reader.lexer, module->arena->failure);
    ll_open_text(&reader.lexer, text, size);
    ll_index_text(&reader);
    ll_open_text(&reader.lexer, text, size);
    while (peek(&reader)->kind != TOKEN_END) {
        read_entity(&reader);
        arena_reset(scratch);
    }
    ll_finish_globals(&reader);
    ll_add_helpers(&reader);
}
