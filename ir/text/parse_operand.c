// Types, numbers, names and constants.
#include "ir/parse.h"
#include "ir/scalable.h"
#include "ir/text/parser.h"
#include "support/nearest.h"

#include <inttypes.h>
#include <stdio.h>

Type accept_type(Parser *parser) {
    const Token *token = &parser->lexer.token;
    if (token->kind != TOKEN_WORD || token->start[0] < 'b') return LANE_VOID;
    Type type = parse_type_name(token->start, token->length);
    note_type(parser->module, type);
    if (type) advance(&parser->lexer);
    return type;
}

Type expect_type(Parser *parser) {
    static const char *const lanes[] = {"i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64", "ptr", NULL};
    Type type = accept_type(parser);
    if (type) return type;
    const char *text = parser->lexer.token.start;
    if (text[0] == 'v' && text[1] >= '0' && text[1] <= '9')
        fail_expecting(&parser->lexer, "a vector type of 1 to 4096 lanes, such as v8f32");
    if (text[0] == 'v' && text[1] == 'x' && text[2] >= '0' && text[2] <= '9')
        fail_expecting(&parser->lexer, "a scalable type of 1 to 128 lanes, such as vx4f32");
    fail_expecting_one_of(&parser->lexer, "a type", lanes);
}

uint64_t expect_number(Parser *parser, const char *what, uint64_t most) {
    Lexer *lexer = &parser->lexer;
    const Token *token = &lexer->token;
    uint64_t value;
    if (token->kind != TOKEN_WORD || token->start[0] == '-' ||
        !parse_lane(LANE_I64, token->start, token->length, &value))
        fail_expecting(lexer, what);
    if (value > most) fail_near(lexer, token->start, "%s can be at most %" PRIu64, what, most);
    advance(lexer);
    return value;
}

unsigned expect_power_of_two(Parser *parser, const char *what, uint64_t most) {
    const char *place = parser->lexer.token.start;
    uint64_t value = expect_number(parser, what, most);
    if (!is_power_of_two(value)) fail_near(&parser->lexer, place, "%s must be a power of two", what);
    return floor_log2(value);
}

uint64_t expect_lane(Parser *parser, Type type) {
    Lexer *lexer = &parser->lexer;
    uint64_t bits;
    if (lexer->token.kind != TOKEN_WORD || !parse_lane(type, lexer->token.start, lexer->token.length, &bits)) {
        char what[48];
        snprintf(what, sizeof what, "a value that fits %s", type_name(lane_of(type)).text);
        fail_expecting(lexer, what);
    }
    advance(lexer);
    return bits;
}

const Lanes *expect_lanes(Parser *parser, Type type) {
    Lanes *lanes = &parser->body.lanes;
    lanes->count = 0;
    expect_token(&parser->lexer, '[', "'['");
    do {
        uint64_t bits = expect_lane(parser, type);
        PUSH(parser->scratch, *lanes, bits);
    } while (accept_token(&parser->lexer, ','));
    expect_token(&parser->lexer, ']', "',' or ']'");
    return lanes;
}

SymbolId expect_symbol(Parser *parser) {
    Token token = expect_token(&parser->lexer, TOKEN_GLOBAL, "a name that starts with '@'");
    Spelling name = spelling_of(&parser->lexer, token, parser->scratch);
    if (!name.length || memchr(name.bytes, 0, name.length))
        fail_near(&parser->lexer, token.start, "a name can neither be empty nor hold a zero byte");
    return module_symbol(parser->module, name.bytes, name.length);
}

static inline Spelling local_spelling(Parser *parser, Token name) {
    return name.start[1] == '"' ? spelling_of(&parser->lexer, name, parser->scratch)
                                : (Spelling){name.start + 1, name.length - 1};
}

// NULL unless the name is a small number, with no 0 before it.
static inline Local *numbered_local(const Body *body, Spelling name) {
    if (!name.length || (name.bytes[0] == '0' && name.length > 1)) return NULL;
    uint64_t number = 0;
    for (size_t i = 0; i < name.length; i++) {
        unsigned digit = (unsigned)(name.bytes[i] - '0');
        number = number * 10 + digit;
        if (digit > 9 || number >= body->numbered.count) return NULL;
    }
    return &body->numbered.items[number];
}

void define_local(Parser *parser, Token name, Local local) {
    Body *body = &parser->body;
    Spelling spelling = local_spelling(parser, name);
    Local *numbered = numbered_local(body, spelling);
    if (numbered ? numbered->is_defined
                 : intern(&body->local_names, parser->scratch, spelling.bytes, spelling.length) <= body->locals.count)
        fail_near(&parser->lexer, name.start, "%.*s is defined twice", (int)name.length, name.start);
    local.block = body->builder.block;
    local.is_defined = true;
    if (numbered)
        *numbered = local;
    else
        PUSH(parser->scratch, body->locals, local);
}

_Noreturn static void fail_undefined(const Parser *parser, Token token, Spelling name) {
    const Interner *names = &parser->body.local_names;
    Nearest nearest = {.wanted = name.bytes, .length = name.length};
    for (uint32_t id = names->entries.count; id; id--) offer_name(&nearest, interned(names, id)->bytes);
    char likely[64];
    if (likely_name(&nearest)) snprintf(likely, sizeof likely, "%%%s", likely_name(&nearest));
    fail_near(&parser->lexer, token.start, "%.*s is not defined before this use%s", (int)token.length, token.start,
              suggest(likely_name(&nearest) ? likely : NULL).text);
}

static Ref build_address(Parser *parser, Op op, uint32_t which, Type stated, const char *place) {
    Node node = {.op = op, .type = stated ? stated : parser->body.address, .aux = which};
    check_types(parser, &node, (Ref[3]){0}, (const char *[CULPRIT_KINDS]){[CULPRIT_NODE] = place});
    return build_verbatim(&parser->body.builder, &node);
}

static Ref use_local(Parser *parser, Type stated) {
    const Body *body = &parser->body;
    Token token = parser->lexer.token;
    Spelling name = local_spelling(parser, token);
    const Local *local = numbered_local(body, name);
    uint32_t id = local ? 0 : find_interned(&body->local_names, name.bytes, name.length);
    if (id) local = &body->locals.items[id - 1];
    if (!local || !local->is_defined) fail_undefined(parser, token, name);
    advance(&parser->lexer);
    if (!local->ref) return build_address(parser, OP_SLOT, local->slot, stated, token.start);
    BlockId here = body->builder.block;
    if (local->block != here && is_reachable(body->cfg, here) && !dominates(body->cfg, local->block, here))
        fail_near(&parser->lexer, token.start, "%.*s is not defined on every path to this use", (int)token.length,
                  token.start);
    Type type = type_of(&body->builder, local->ref);
    if (stated && stated != type)
        fail_near(&parser->lexer, token.start, "%.*s is %s, not %s", (int)token.length, token.start,
                  type_name(type).text, type_name(stated).text);
    return local->ref;
}

// A hexadecimal number of any length, whose lowest bit is lane 0.
static Ref parse_packed(Parser *parser, Type type, const char *place) {
    Lexer *lexer = &parser->lexer;
    if (!is_mask(type) || is_scalable(type)) fail_near(lexer, place, "only a mask of a fixed width can be packed");
    uint16_t flags = accept_word(lexer, "pooled") ? FLAG_POOLED : 0;
    const Token *token = &lexer->token;
    if (token->length < 3 || memcmp(token->start, "0x", 2) != 0) fail_expecting(lexer, "a hexadecimal number");
    unsigned count = lane_count(type), word_count = (count + 63) / 64;
    uint64_t *words = NEW_ZEROED(parser->scratch, uint64_t, word_count);
    for (uint64_t i = 0; i < token->length - 2; i++) {
        uint64_t digit;
        if (!parse_lane(LANE_I8, (char[]){'0', 'x', token->start[token->length - 1 - i]}, 3, &digit) ||
            (digit && 4 * i + bit_width(digit) > count))
            fail_expecting(lexer, "a hexadecimal number with one bit for each lane");
        if (digit) words[i / 16] |= digit << i % 16 * 4;
    }
    advance(lexer);
    Function *function = parser->body.builder.function;
    ListId list = intern(&function->lists, function->arena, words, word_count * sizeof *words);
    return build_verbatim(&parser->body.builder, &(Node){.op = OP_PACKED, .flags = flags, .type = type, .aux = list});
}

static Ref parse_constant(Parser *parser, Type type) {
    Lexer *lexer = &parser->lexer;
    Builder *builder = &parser->body.builder;
    const char *place = lexer->token.start;
    if (lexer->token.kind != TOKEN_WORD && lexer->token.kind != '[') fail_expecting(lexer, "an operand");
    if (!type) fail_expecting(lexer, "a %name, or a type and then a constant");
    if (accept_word(lexer, "undef")) return build_undef(builder, type);
    if (accept_word(lexer, "packed")) return parse_packed(parser, type, place);
    if (lexer->token.kind != '[') return build_const(builder, type, expect_lane(parser, type));
    const Lanes *lanes = expect_lanes(parser, type);
    if (!is_vector(type) || lanes->count != lane_count(type))
        fail_near(lexer, place, "a list of %u lanes is no %s", lanes->count, type_name(type).text);
    return build_lanes(builder, type, lanes->items);
}

Ref parse_operand(Parser *parser, Type implied) {
    const Token *token = &parser->lexer.token;
    if (token->kind == TOKEN_LOCAL) return use_local(parser, LANE_VOID);
    const char *place = token->start;
    Type stated = accept_type(parser);
    if (token->kind == TOKEN_LOCAL) return use_local(parser, stated);
    if (token->kind == TOKEN_GLOBAL) return build_address(parser, OP_SYMBOL, expect_symbol(parser), stated, place);
    return parse_constant(parser, stated ? stated : implied);
}

Ref expect_operand(Parser *parser, Type type) {
    const char *place = parser->lexer.token.start;
    Ref ref = parse_operand(parser, type);
    Type found = type_of(&parser->body.builder, ref);
    if (found != type)
        fail_near(&parser->lexer, place, "expected %s, found %s", type_name(type).text, type_name(found).text);
    return ref;
}

void parse_passing(Parser *parser, Node *node) {
    Lexer *lexer = &parser->lexer;
    while (lexer->token.kind == TOKEN_WORD) {
        if (accept_word(lexer, "noalias")) {
            node->flags |= FLAG_NOALIAS;
        } else if (accept_word(lexer, "sret")) {
            node->flags |= FLAG_SRET;
        } else if (!(node->flags & (FLAG_BYVAL | FLAG_RECORD)) &&
                   (at_word(lexer, "byval") || at_word(lexer, "record"))) {
            node->flags |= at_word(lexer, "byval") ? FLAG_BYVAL : FLAG_RECORD;
            advance(lexer);
            uint32_t size = (uint32_t)expect_number(parser, "a size", MAX_BYVAL_SIZE);
            if (!accept_word(lexer, "align")) fail_expecting(lexer, "'align'");
            node->aux = byval_aux(size, expect_power_of_two(parser, "an alignment", MAX_ALIGNMENT));
        } else {
            fail_expecting_one_of(lexer, "',', ')' or an attribute",
                                  (const char *[]){"noalias", "sret", "byval", "record", NULL});
        }
    }
}

void accept_line(Parser *parser) {
    if (accept_word(&parser->lexer, "line"))
        parser->body.builder.line = (uint32_t)expect_number(parser, "a line number", UINT32_MAX);
}

void check_types(Parser *parser, const Node *node, const Ref predicate[3], const char *const *places) {
    TypeFault fault;
    if (check_node_types(parser->body.builder.function, node, predicate, &fault)) return;
    fail_near(&parser->lexer, places[places[fault.culprit] ? fault.culprit : CULPRIT_NODE], "%s", fault.message);
}

uint32_t accept_flag_words(Parser *parser, const char *const *words, unsigned count) {
    uint32_t flags = 0;
    for (unsigned bit = 0; bit < count && parser->lexer.token.kind == TOKEN_WORD;) {
        bool is_there = accept_word(&parser->lexer, words[bit]);
        flags |= (uint32_t)is_there << bit;
        bit = is_there ? 0 : bit + 1;
    }
    return flags;
}
