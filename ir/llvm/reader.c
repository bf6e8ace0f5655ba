// The top level of a module.
#include "ir/llvm/reader.h"

#include "ir/assembly.h"
#include "ir/llvm/state.h"
#include "ir/verify.h"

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
    Position header = position_of(reader);
    Attributes attributes = {.is_elsewhere = true};
    for (const Token *word = peek(reader); word->kind != TOKEN_GLOBAL; ll_skip_group(&reader->lexer)) {
        const Construct *row = word->kind == TOKEN_WORD && !word->keyword
                                   ? ll_find_construct(KIND_SYMBOL_WORD, word->name, word->length)
                                   : NULL;
        if (row && row->treatment == TREAT_ELSEWHERE) attributes.linkage = (uint8_t)row->value;
        if (row && row->treatment == TREAT_VISIBILITY) attributes.visibility = (uint8_t)row->value;
    }
    if (attributes.linkage == LINKAGE_WEAK) ll_define_symbol(reader, peek(reader), &attributes);
    Global *global = ll_global(reader, peek(reader));
    if (!global->header_position.at && !is_reserved_name(peek(reader))) {
        if (global->symbol_number)
            REFUSE(reader, "a declaration that follows a use must start a line, and have its name on it");
        global->header_position = header;
    }
    global->is_declared = true;
    global->visibility = attributes.visibility;
    advance(reader);
    if (peek(reader)->kind != '(') ll_fail_expecting(&reader->lexer, "'('");
    ll_skip_group(&reader->lexer);
    while (peek(reader)->kind == '#' || peek(reader)->kind == TOKEN_STRING || is_attribute_word(peek(reader)))
        ll_leave_line(&reader->lexer, peek(reader)->line);
}

static void read_comdat(Reader *reader) {
    Token name = ll_read_comdat_name(reader);
    expect(reader, '=');
    if (peek(reader)->kind != TOKEN_WORD || !spells(peek(reader), "comdat"))
        ll_fail_expecting(&reader->lexer, "comdat");
    advance(reader);
    const Token *kind = peek(reader);
    if (kind->kind != TOKEN_WORD) ll_fail_expecting(&reader->lexer, "the kind of a comdat");
    const char *ungrouped = spells(kind, "nodeduplicate") ? ll_name_of(reader, &name) : NULL;
    if (ungrouped)
        intern(&reader->ungrouped, reader->arena, ungrouped, strlen(ungrouped));
    else if (!spells(kind, "any"))
        REFUSE_TOKEN(reader, "a comdat of the kind %.*s is not supported", shown_length(kind), kind->name);
    advance(reader);
}

static void read_module_assembly(Reader *reader) {
    expect_keyword(reader, KEYWORD_ASM);
    if (peek(reader)->kind != TOKEN_STRING) ll_fail_expecting(&reader->lexer, "a string");
    AssemblyLine line = {ll_name_of(reader, peek(reader)), peek(reader)->line};
    advance(reader);
    if (!line.text) return;
    if (reader->machine && !reader->machine->has_assembly)
        REFUSE(reader, "inline assembly (module asm) is not supported on this target");
    if (reader->platform.is_foreign && !name_made_global(line.text))
        REFUSE(reader, "inline assembly (module asm) is not supported in a module for another architecture");
    PUSH(reader->arena, reader->module->assembly, line);
}

// A summary for the linker's optimizer, the file's name, or an order of uses.
static bool means_nothing(const Token *token) {
    return token->kind == '^' || token->keyword >= KEYWORD_SOURCE_FILENAME;
}

void ll_read_entity(Reader *reader) {
    const Token *token = peek(reader);
    reader->statement = token->start;
    if (means_nothing(token))
        ll_leave_line(&reader->lexer, token->line);
    else if (token->kind == TOKEN_METADATA)
        ll_pass_metadata(reader);
    else if (*token->start == '$')
        read_comdat(reader);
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
        ll_pass_group(reader);
    else if (accept_keyword(reader, KEYWORD_MODULE))
        read_module_assembly(reader);
    else
        ll_fail_expecting(&reader->lexer, "a function, variable, type or metadata");
}

void ll_open_reader(Reader *reader, const char *text, size_t size) {
    size_t byte_order_mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    ll_lexer_init(&reader->lexer, reader->arena->failure);
    ll_open_text(&reader->lexer, text + byte_order_mark, size - byte_order_mark);
}

static void read_module(Reader reader, const char *text, size_t size, const char *triple) {
    Module *module = reader.module;
    module->is_from_llvm = true;
    reader.platform.target_triple = triple;
    reader.platform.has_levels = reader.machine && reader.machine->follows_input;
    ll_open_reader(&reader, text, size);
    ll_index_text(&reader);
    ll_seek(&reader.lexer, (Position){reader.lexer.text, 1});
    while (peek(&reader)->kind != TOKEN_END) {
        ll_read_entity(&reader);
        arena_reset(reader.scratch);
    }
    ll_finish_globals(&reader);
    ll_add_helpers(&reader);
    verify_symbols(module, module->arena->failure);
}

typedef struct {
    Failure failure;
    Arena lasting, scratch;
} Trial;

static bool reads_as_scalable(Trial *trial, const Module *module, const char *text, size_t size) {
    if (setjmp(trial->failure.landing)) return false;
    Module *copy = new_module(&trial->lasting);
    copy->pointer_bits = module->pointer_bits;
    read_module((Reader){.module = copy, .arena = &trial->lasting, .scratch = &trial->scratch, .keeps_scalable = true},
                text, size, NULL);
    verify_module(copy, &trial->scratch);
    return true;
}

// Some of what a module may do with scalable types needs their size. Reading it once in vain finds that out.
static bool can_keep_scalable(const Module *module, const char *text, size_t size) {
    if (!strstr(text, "vscale")) return false;
    Trial trial = {0};
    arena_init(&trial.lasting, module->arena->allocator, &trial.failure);
    arena_init(&trial.scratch, module->arena->allocator, &trial.failure);
    bool succeeds = reads_as_scalable(&trial, module, text, size);
    arena_release(&trial.lasting);
    arena_release(&trial.scratch);
    if (trial.failure.kind == FAILURE_OUT_OF_MEMORY) fail_out_of_memory(module->arena->failure);
    return succeeds;
}

// False, with the module as it was, if it does something that needs the size of a scalable type.
static bool read_keeping_scalable(Reader reader, const char *text, size_t size, const char *triple) {
    Failure *failure = reader.arena->failure;
    const Module before = *reader.module;
    jmp_buf outer;
    memcpy(outer, failure->landing, sizeof outer);
    if (setjmp(failure->landing)) {
        memcpy(failure->landing, outer, sizeof outer);
        if (failure->kind != FAILURE_BAD_INPUT || !reader.module->has_scalable_types || before.symbols.count)
            fail_again(failure, failure);
        *reader.module = before;
        return false;
    }
    reader.keeps_scalable = true;
    read_module(reader, text, size, triple);
    memcpy(failure->landing, outer, sizeof outer);
    return true;
}

void read_llvm(Module *module, const char *text, size_t size, const Machine *machine, const char *triple,
               Arena *scratch) {
    check_encoding(module->arena->failure, text, size);
    Reader reader = {.module = module, .machine = machine, .arena = module->arena, .scratch = scratch};
    if (machine && machine->most_vscale && read_keeping_scalable(reader, text, size, triple)) return;
    reader.keeps_scalable = !machine && can_keep_scalable(module, text, size);
    read_module(reader, text, size, triple);
}
