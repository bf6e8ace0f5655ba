// The top level of a file: functions, data, and the size of a pointer.
#include "ir/parse.h"
#include "ir/scalable.h"
#include "ir/text/parser.h"
#include "ir/verify.h"
#include "support/text.h"

typedef struct {
    Data *data;
    Text bytes; // up to the last one that may not be zero
} DataText;

static void append_bytes(const Parser *parser, DataText *text, const void *bytes, size_t size) {
    uint64_t gap = text->data->size - text->bytes.length;
    if (text->data->size > INT32_MAX)
        fail_near(&parser->lexer, parser->lexer.token.start, "data that is not all zeros can be at most 2 GiB");
    memset(text_reserve(&text->bytes, gap), 0, gap);
    text->bytes.length += gap;
    text_bytes(&text->bytes, bytes, size);
    text->data->size += size;
}

// A scalar type takes a list of any length, and a vector type one literal for all of its lanes.
static void parse_typed_data(Parser *parser, DataText *text, Type type, const char *place) {
    if (is_scalable(type)) fail_near(&parser->lexer, place, "data cannot be scalable");
    uint64_t single = 0;
    const Lanes *list = parser->lexer.token.kind == '[' ? expect_lanes(parser, type) : NULL;
    if (!list) single = expect_lane(parser, type);
    if (list && is_vector(type) && list->count != lane_count(type))
        fail_near(&parser->lexer, place, "a list of %u lanes is no %s", list->count, type_name(type).text);
    uint64_t bits = is_mask(type) ? 1 : is_pointer(type) ? pointer_bits(parser->module) : round_up(lane_bits(type), 8);
    uint64_t count = list ? list->count : lane_count(type), size = (count * bits + 7) / 8;
    uint8_t *bytes = NEW_ZEROED(parser->scratch, uint8_t, size);
    for (uint64_t i = 0; i < count; i++)
        for (uint64_t bit = 0; bit < bits; bit += 8)
            bytes[(i * bits + bit) / 8] |= (uint8_t)((list ? list->items[i] : single) >> bit << i * bits % 8);
    append_bytes(parser, text, bytes, size);
}

static int64_t accept_offset(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (accept_token(lexer, '-')) return (int64_t)-expect_number(parser, "an offset", UINT64_C(1) << 63);
    bool has_offset = accept_token(lexer, '+') || (lexer->token.kind == TOKEN_WORD && lexer->token.start[0] == '-');
    return has_offset ? (int64_t)expect_lane(parser, LANE_I64) : 0;
}

static void parse_relocation(Parser *parser, Data *data) {
    Relocation relocation = {.offset = data->size, .symbol = expect_symbol(parser)};
    relocation.addend = accept_offset(parser);
    PUSH(parser->module->arena, data->relocations, relocation);
    data->size += pointer_bits(parser->module) / 8;
}

static void parse_data_item(Parser *parser, DataText *text) {
    Lexer *lexer = &parser->lexer;
    Token token = lexer->token;
    if (accept_token(lexer, TOKEN_STRING)) {
        Spelling string = spelling_of(lexer, token, parser->scratch);
        append_bytes(parser, text, string.bytes, string.length);
        return;
    }
    if (accept_word(lexer, "zero")) {
        text->data->size += expect_number(parser, "a size", MAX_DATA_SIZE);
        if (text->data->size > MAX_DATA_SIZE) fail_near(lexer, token.start, "data can be at most 1 TiB");
        return;
    }
    Type type = accept_type(parser);
    if (!type) fail_expecting(lexer, "a type and a constant, a string, 'zero' or '}'");
    // The layout now depends on the size, so a target with another one must be refused.
    if (is_pointer(type)) parser->module->pointer_bits = pointer_bits(parser->module);
    if (type == LANE_PTR && lexer->token.kind == TOKEN_GLOBAL)
        parse_relocation(parser, text->data);
    else
        parse_typed_data(parser, text, type, token.start);
}

static const char *expect_name_string(Parser *parser) {
    Token token = expect_token(&parser->lexer, TOKEN_STRING, "a name in quotes");
    Spelling name = spelling_of(&parser->lexer, token, parser->scratch);
    if (!name.length || memchr(name.bytes, 0, name.length))
        fail_near(&parser->lexer, token.start, "a name cannot be empty or hold a zero byte");
    return memcpy(arena_zeroed(parser->module->arena, name.length + 1), name.bytes, name.length);
}

static void set_personality(Parser *parser, SymbolId function) {
    SymbolId personality = expect_symbol(parser);
    symbol_at(parser->module, function)->personality = personality + 1;
}

void parse_properties(Parser *parser, SymbolId id, bool is_function) {
    Lexer *lexer = &parser->lexer;
    for (;;) {
        Symbol *symbol = symbol_at(parser->module, id);
        if (is_function) symbol->attributes |= accept_flag_words(parser, attribute_names, ATTRIBUTE_COUNT);
        if (accept_word(lexer, "section"))
            symbol->section = expect_name_string(parser);
        else if (accept_word(lexer, "comdat"))
            symbol->comdat = expect_name_string(parser);
        else if (accept_word(lexer, "retain"))
            symbol->is_retained = true;
        else if (is_function && accept_word(lexer, "personality"))
            set_personality(parser, id);
        else if (is_function && accept_word(lexer, "align"))
            symbol->alignment = 1U << expect_power_of_two(parser, "an alignment", MAX_DATA_ALIGNMENT);
        else
            return;
    }
}

static Alias *parse_alias(Parser *parser) {
    expect_token(&parser->lexer, '=', "'='");
    Alias alias = {.target = expect_symbol(parser)};
    alias.offset = accept_offset(parser);
    if (accept_word(&parser->lexer, "size")) alias.size = expect_number(parser, "a size", MAX_DATA_SIZE);
    return arena_copy(parser->module->arena, &alias, sizeof alias);
}

static Data *parse_data(Parser *parser, SymbolId id, bool read_only) {
    Lexer *lexer = &parser->lexer;
    DataText text = {NEW_ZEROED(parser->module->arena, Data, 1), {.arena = parser->module->arena}};
    text.data->read_only = read_only;
    if (!accept_word(lexer, "align")) fail_expecting(lexer, "'align'");
    text.data->alignment = 1U << expect_power_of_two(parser, "an alignment", MAX_DATA_ALIGNMENT);
    parse_properties(parser, id, false);
    skip_newlines(lexer);
    expect_token(lexer, '{', "'{'");
    for (skip_newlines(lexer); lexer->token.kind != '}'; skip_newlines(lexer)) {
        parse_data_item(parser, &text);
        accept_token(lexer, ',');
    }
    if (text.bytes.length || text.data->relocations.count) append_bytes(parser, &text, "", 0);
    text.data->bytes = (const uint8_t *)text.bytes.bytes;
    advance(lexer);
    return text.data;
}

static void parse_pointer_bits(Parser *parser, bool is_first) {
    Lexer *lexer = &parser->lexer;
    if (!is_first) fail_near(lexer, lexer->token.start, "'pointer_bits' must come first");
    advance(lexer);
    unsigned bits = at_word(lexer, "32") ? 32 : at_word(lexer, "64") ? 64 : 0, known = parser->module->pointer_bits;
    if (!bits) fail_expecting(lexer, "32 or 64");
    if (known && known != bits)
        fail_near(lexer, lexer->token.start, "the text has %u-bit pointers, but the target has %u-bit ones", bits,
                  known);
    parser->module->pointer_bits = bits;
    advance(lexer);
}

static void parse_vscale_range(Parser *parser) {
    const char *place = parser->lexer.token.start;
    uint64_t least = expect_number(parser, "the least vscale", MAX_VSCALE);
    expect_token(&parser->lexer, ',', "',' and the greatest vscale");
    uint64_t most = expect_number(parser, "the greatest vscale", MAX_VSCALE);
    if (!narrow_vscale_range(parser->module, least, most))
        fail_near(&parser->lexer, place, "no vscale lies in every vscale_range of this module");
}

static void parse_module_assembly(Parser *parser) {
    AssemblyLine line = {.line = parser->lexer.line};
    line.text = expect_name_string(parser);
    PUSH(parser->module->arena, parser->module->assembly, line);
}

// The number of the word that comes next, or 0.
static unsigned accept_choice(Lexer *lexer, const char *const *words, unsigned last) {
    while (last && !accept_word(lexer, words[last])) last--;
    return last;
}

static void parse_definition(Parser *parser) {
    static const char *const words[] = {"func",     "global", "const",  "extern", "alias",        "hidden", "protected",
                                        "internal", "weak",   "common", "inline", "pointer_bits", NULL};
    Lexer *lexer = &parser->lexer;
    Module *module = parser->module;
    uint32_t line = lexer->line;
    bool is_inline = accept_word(lexer, "inline");
    if (is_inline && !at_word(lexer, "func")) fail_expecting(lexer, "'func'");
    Linkage linkage = accept_choice(lexer, linkage_names, LINKAGE_COMMON);
    Visibility visibility = accept_choice(lexer, visibility_names, VISIBILITY_PROTECTED);
    Threading threading = accept_choice(lexer, threading_names, THREAD_INITIAL_EXEC);
    bool is_function = at_word(lexer, "func"), is_const = at_word(lexer, "const"), is_alias = at_word(lexer, "alias");
    bool is_data = is_const || at_word(lexer, "global");
    if (!is_function && !is_data && !is_alias && !at_word(lexer, "extern"))
        fail_expecting_one_of(lexer, "'func', 'global', 'const' or 'extern'", words);
    advance(lexer);
    Token name = lexer->token;
    SymbolId id = expect_symbol(parser);
    Symbol *symbol = symbol_at(module, id);
    if (is_defined(symbol))
        fail_near(lexer, name.start, "%.*s is already defined on line %u", (int)name.length, name.start, symbol->line);
    symbol->linkage = is_inline ? LINKAGE_INTERNAL : linkage;
    symbol->visibility = visibility;
    symbol->threading = threading;
    symbol->is_inline = is_inline;
    module->has_inline_functions |= is_inline;
    symbol->line = line;
    // Reading the body may move the symbol.
    Function *function = is_function ? copy_function(parse_function(parser, id), module->arena) : NULL;
    Data *data = is_data ? parse_data(parser, id, is_const) : NULL;
    Alias *alias = is_alias ? parse_alias(parser) : NULL;
    symbol = symbol_at(module, id);
    symbol->function = function;
    symbol->data = data;
    symbol->alias = alias;
}

// A target node that has the name of a generic one keeps its number, under a name that no word spells.
static void name_operations(Parser *parser, Arena *arena) {
    const OpTable *target = &parser->module->target_ops;
    for (uint32_t op = 0; op < OP_FIRST_TARGET + target->count; op++) {
        const char *name = op < OP_FIRST_TARGET ? generic_ops[op].name : target->ops[op - OP_FIRST_TARGET].name;
        if (intern(&parser->op_names, arena, name, strlen(name)) <= op)
            intern(&parser->op_names, arena, &op, sizeof op);
    }
}

static void *borrow(void *arena, size_t size) { return arena_allocate(arena, size); }
static void keep(void *arena, void *block) { (void)arena, (void)block; }

void parse_vir(Module *module, const char *text, size_t size, Arena *scratch) {
    // Every definition uses the same memory again, which stays in the cache.
    Arena reused;
    arena_init(&reused, (Allocator){borrow, keep, scratch, NULL}, scratch->failure);
    Parser parser = {.module = module, .scratch = &reused};
    Lexer *lexer = &parser.lexer;
    lexer_init(lexer, text, size, module->arena->failure);
    name_operations(&parser, scratch);
    skip_newlines(lexer);
    for (bool is_first = true; lexer->token.kind != TOKEN_END; is_first = false) {
        if (at_word(lexer, "pointer_bits"))
            parse_pointer_bits(&parser, is_first);
        else if (accept_word(lexer, "llvm_calls"))
            module->is_from_llvm = true;
        else if (accept_word(lexer, "vscale_range"))
            parse_vscale_range(&parser);
        else if (accept_word(lexer, "asm"))
            parse_module_assembly(&parser);
        else
            parse_definition(&parser);
        skip_newlines(lexer);
        parser.body = (Body){0};
        arena_reset(&reused);
    }
    verify_symbols(module, scratch->failure);
}
