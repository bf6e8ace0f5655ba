// The metadata that has a meaning: module flags, named lists and attachments.
#include "ir/llvm/state.h"

enum { SMALL_CODE_MODEL = 1, ONLY_DESCRIBES = 2 };

static bool is_zero(const Token *value) {
    return value->kind == TOKEN_INTEGER ? !value->number : value->keyword == KEYWORD_FALSE;
}

static void apply_flag(Reader *reader, const Token *key, const Token *value) {
    static const char *const models[] = {"tiny", "small", "kernel", "medium", "large"};
    const Construct *row = ll_find_construct(KIND_MODULE_FLAG, key->name, key->length);
    if (is_zero(value)) return;
    if (is_refused(row)) ll_refuse_construct(&reader->lexer, KIND_MODULE_FLAG, row, key);
    bool is_default = row->treatment == TREAT_DEFAULT;
    if (is_default || row->treatment == TREAT_HELPER_DEFAULT) reader->helper_attributes |= row->value;
    // From LLVM 21, Arm's flags with this value sum up what the functions say themselves.
    if (is_default && value->number != ONLY_DESCRIBES) reader->default_attributes |= row->value;
    reader->platform.is_program |= row->treatment == TREAT_PROGRAM;
    if (row->treatment == TREAT_PROBES) ll_check_probes(reader, row, value);
    if (row->treatment == TREAT_POSITION && reader->platform.lacks_position_independence)
        ll_fail_at(&reader->lexer, key->start, "position-independent code (PIC Level) is not supported on %s",
                   reader->machine->name);
    if (row->treatment == TREAT_CODE_MODEL && value->number > SMALL_CODE_MODEL)
        ll_fail_at(&reader->lexer, key->start, "the Code Model %s is not supported",
                   value->number < COUNT_OF(models) ? models[value->number] : "of this number");
}

// `!{i32 BEHAVIOUR, !"KEY", VALUE}`
static void read_flag(Reader *reader) {
    if (peek(reader)->kind == TOKEN_WORD && spells(peek(reader), "distinct")) advance(reader);
    if (!accept(reader, TOKEN_METADATA)) ll_fail_expecting(&reader->lexer, "a module flag");
    expect(reader, '{');
    read_type(reader);
    read_count(reader);
    expect(reader, ',');
    Token key = *peek(reader);
    if (!accept(reader, TOKEN_METADATA)) ll_fail_expecting(&reader->lexer, "the name of a module flag");
    expect(reader, ',');
    accept(reader, TOKEN_INTEGER_TYPE);
    Token value = *peek(reader);
    if (value.kind == TOKEN_METADATA && value.start[1] == '"' && !value.length) return;
    if (value.kind != TOKEN_INTEGER)
        value = (Token){.kind = value.kind, .keyword = value.keyword, .start = value.start, .name = "", .number = 1};
    apply_flag(reader, &key, &value);
}

// Passes the name of a list and its opening brace.
static void open_list(Reader *reader) {
    advance(reader);
    expect(reader, '=');
    if (!accept(reader, TOKEN_METADATA)) ll_fail_expecting(&reader->lexer, "metadata");
    expect(reader, '{');
}

void ll_read_module_flags(Reader *reader, Position list) {
    ll_seek(&reader->lexer, list);
    reader->statement = list.at;
    open_list(reader);
    for (bool more = peek(reader)->kind != '}'; more; more = accept(reader, ',')) {
        const Token *item = peek(reader);
        bool is_listed = item->kind == TOKEN_METADATA && item->is_numbered && item->number < reader->metadata.count;
        const char *text = is_listed ? reader->metadata.items[item->number].text : NULL;
        if (!text) REFUSE_TOKEN(reader, "expected a module flag that is defined at the start of a line");
        Position next = {reader->lexer.next, item->line};
        ll_seek(&reader->lexer, (Position){text, 0});
        expect(reader, '=');
        read_flag(reader);
        ll_seek(&reader->lexer, next);
    }
    expect(reader, '}');
}

// Passes the present line, and those after it that define numbered nodes.
static void pass_numbered_lines(Lexer *lexer) {
    Position next = {lexer->next, lexer->token.line};
    for (;; next.line++, next.at++) {
        next.at = memchr(next.at, '\n', (size_t)(lexer->end - next.at));
        if (!next.at) next.at = lexer->end;
        if (!*next.at || next.at[1] != '!' || !is_decimal_digit(next.at[2])) break;
    }
    ll_seek(lexer, next);
}

void ll_pass_metadata(Reader *reader) {
    Token name = *peek(reader);
    if (!is_reserved_name(&name)) {
        pass_numbered_lines(&reader->lexer);
        return;
    }
    const Construct *row = ll_find_construct(KIND_SPECIAL, name.name, name.length);
    open_list(reader);
    if (is_refused(row) && peek(reader)->kind != '}') ll_refuse_construct(&reader->lexer, KIND_SPECIAL, row, &name);
    if (row && row->treatment == TREAT_MODULE_FLAGS && name.start != reader->module_flags.at)
        REFUSE(reader, "the module flags must start a line, and be listed once");
    while (!accept(reader, '}')) ll_skip_group(&reader->lexer);
}

void ll_read_attachment(Reader *reader) {
    const Token *token = peek(reader);
    if (token->kind != TOKEN_METADATA) ll_fail_expecting(&reader->lexer, "metadata");
    bool is_location = spells(token, "dbg");
    if (!is_location && !spells(token, "tbaa") && !spells(token, "llvm.loop"))
        ll_accept_construct(&reader->lexer, KIND_ATTACHMENT, token);
    advance(reader);
    if (token->kind != TOKEN_METADATA) ll_fail_expecting(&reader->lexer, "metadata");
    uint32_t line = is_location && token->is_numbered ? ll_source_line(reader, token->number) : 0;
    if (line && !reader->scope.source_line) reader->scope.source_file = ll_source_file(reader, token->number);
    if (line) reader->scope.source_line = line;
    bool is_inline = !token->is_numbered;
    advance(reader);
    if (is_inline) ll_skip_group(&reader->lexer);
}

void ll_read_attachments(Reader *reader, Ref first_node) {
    while (accept(reader, ',')) ll_read_attachment(reader);
    if (!reader->scope.source_line || reader->scope.source_line == reader->builder.line) return;
    Function *function = reader->builder.function;
    reader->builder.line = reader->scope.source_line;
    for (Ref ref = first_node; ref < function->nodes.count; ref++) node_at(function, ref)->line = reader->builder.line;
}
