// A function is read twice. A quick survey finds its labels and edges. Then the blocks are read in reverse postorder,
// where each definition comes before the uses that it dominates, whatever their order in the text.
#include "ir/text/parser.h"
#include "support/nearest.h"

static ExitKind exit_at(const Lexer *lexer) {
    if (lexer->token.kind != TOKEN_WORD) return EXIT_NONE;
    return at_word(lexer, "jump")          ? EXIT_JUMP
           : at_word(lexer, "branch")      ? EXIT_BRANCH
           : at_word(lexer, "switch")      ? EXIT_SWITCH
           : at_word(lexer, "ret")         ? EXIT_RETURN
           : at_word(lexer, "unreachable") ? EXIT_UNREACHABLE
                                           : EXIT_NONE;
}

static bool at_label(const Lexer *lexer) {
    if (lexer->token.kind != TOKEN_WORD) return false;
    char next = peek_char(lexer);
    return next == ':' || next == '(';
}

static bool at_statement_end(const Lexer *lexer) {
    return lexer->token.kind == TOKEN_NEWLINE || lexer->token.kind == '}' || lexer->token.kind == TOKEN_END;
}

typedef struct {
    Token name;
    Node node;
} Param;

typedef ARRAY(Param) Params;

static Params parse_params(Parser *parser, bool are_of_function) {
    Lexer *lexer = &parser->lexer;
    Params params = {0};
    expect_token(lexer, '(', "'('");
    if (accept_token(lexer, ')')) return params;
    do {
        Param param = {.name = expect_token(lexer, TOKEN_LOCAL, "a parameter, as in '%x: i32'"), .node.op = OP_PARAM};
        expect_token(lexer, ':', "':' and a type");
        const char *place = lexer->token.start;
        param.node.type = expect_type(parser);
        if (are_of_function) parse_passing(parser, &param.node);
        check_types(parser, &param.node, (Ref[3]){0}, (const char *[CULPRIT_KINDS]){[CULPRIT_NODE] = place});
        PUSH(parser->scratch, params, param);
    } while (accept_token(lexer, ','));
    expect_token(lexer, ')', "',' or ')'");
    return params;
}

static void define_params(Parser *parser, Params params) {
    Builder *builder = &parser->body.builder;
    for (uint32_t i = 0; i < params.count; i++) {
        const Param *param = &params.items[i];
        Ref ref = build_param(builder, builder->block, param->node.type);
        node_at(builder->function, ref)->flags = param->node.flags;
        node_at(builder->function, ref)->aux = param->node.aux;
        define_local(parser, param->name, (Local){.ref = ref});
    }
}

// What follows a label's name.
static Params parse_block_heading(Parser *parser) {
    Params params = parser->lexer.token.kind == '(' ? parse_params(parser, false) : (Params){0};
    expect_token(&parser->lexer, ':', "':' after the label");
    accept_line(parser);
    return params;
}

// The entry block may have no label.
static BlockText survey_label(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Body *body = &parser->body;
    bool has_label = at_label(lexer);
    Token name = has_label ? expect_token(lexer, TOKEN_WORD, "a label") : (Token){.start = ""};
    BlockText text = {.start = *lexer, .label = has_label ? name.start : NULL, .line = lexer->line};
    if (intern(&body->labels, parser->scratch, name.start, name.length) <= body->blocks.count)
        fail_near(lexer, name.start, "the label '%.*s' is defined twice", (int)name.length, name.start);
    Params params = has_label ? parse_block_heading(parser) : (Params){0};
    if (params.count && !body->blocks.count)
        fail_near(lexer, name.start, "the entry block has the function's parameters, and none of its own");
    for (uint32_t i = 0; i < params.count; i++) PUSH(parser->scratch, text.param_types, params.items[i].node.type);
    return text;
}

static void skip_to_comma(Lexer *lexer) {
    while (!at_statement_end(lexer) && (lexer->token.kind != ',' || lexer->depth)) advance(lexer);
}

static void survey_exit(Parser *parser, ExitKind exit, BlockText *text) {
    Lexer *lexer = &parser->lexer;
    advance(lexer);
    for (bool is_first = true; is_first || accept_token(lexer, ','); is_first = false) {
        if (exit == EXIT_SWITCH && text->targets.count) {
            expect_token(lexer, TOKEN_WORD, "a case, as in '1: label'");
            expect_token(lexer, ':', "':' and a label");
        }
        if (is_first ? exit == EXIT_JUMP : exit == EXIT_BRANCH || exit == EXIT_SWITCH) {
            Token target = expect_token(lexer, TOKEN_WORD, "a label");
            PUSH(parser->scratch, text->targets, target);
        }
        skip_to_comma(lexer);
    }
    if (lexer->depth) fail_expecting(lexer, "a closing bracket");
}

// Returns about how many instructions there are, and stops at the closing brace.
static uint32_t survey_blocks(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    uint32_t first_line = lexer->line;
    do {
        BlockText text = survey_label(parser);
        for (skip_newlines(lexer); !exit_at(lexer); skip_newlines(lexer)) {
            // Reading the block properly finds any earlier fault, and then this one.
            if (at_statement_end(lexer) || at_label(lexer) || at_word(lexer, "func")) break;
            skip_line(lexer);
        }
        bool has_exit = exit_at(lexer);
        if (has_exit) survey_exit(parser, exit_at(lexer), &text);
        PUSH(parser->scratch, parser->body.blocks, text);
        skip_newlines(lexer);
        if (at_label(lexer) || lexer->token.kind == '}') continue;
        fail_expecting(lexer, has_exit ? "a label or '}' after the block's exit" : "the block's exit and '}'");
    } while (lexer->token.kind != '}');
    return lexer->line - first_line;
}

static BlockId find_label(const Parser *parser, Token name) {
    const Interner *labels = &parser->body.labels;
    uint32_t id = find_interned(labels, name.start, name.length);
    if (id == 1) fail_near(&parser->lexer, name.start, "nothing may jump to the entry block");
    if (id) return id - 1;
    Nearest nearest = {.wanted = name.start, .length = name.length};
    for (id = 2; id <= labels->entries.count; id++) offer_name(&nearest, interned(labels, id)->bytes);
    fail_near(&parser->lexer, name.start, "unknown label '%.*s'%s", (int)min_of(name.length, 80), name.start,
              suggest(likely_name(&nearest)).text);
}

static void link_blocks(Parser *parser, Function *function) {
    for (BlockId id = 0; id < parser->body.blocks.count; id++) {
        const BlockText *text = &parser->body.blocks.items[add_block(function)];
        for (uint32_t i = 0; i < text->targets.count; i++)
            add_edge(function, id, find_label(parser, text->targets.items[i]));
    }
    parser->body.cfg = analyze_cfg(function, parser->scratch);
}

static void parse_values(Parser *parser, Edge *edge, const Type *types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i) expect_token(&parser->lexer, ',', "',' and another value");
        Ref value = expect_operand(parser, types[i]);
        PUSH(parser->scratch, edge->args, value);
    }
}

// The survey has made the edge.
static void parse_edge(Parser *parser, const Block *block, uint32_t index) {
    Lexer *lexer = &parser->lexer;
    Token label = expect_token(lexer, TOKEN_WORD, "a label");
    Edge *edge = &block->edges.items[index];
    const BlockText *target = &parser->body.blocks.items[edge->target];
    bool has_list = accept_token(lexer, '(');
    if (has_list) parse_values(parser, edge, target->param_types.items, target->param_types.count);
    if (has_list ? !accept_token(lexer, ')') : target->param_types.count)
        fail_near(lexer, lexer->token.start, "'%.*s' takes %u value%s", (int)label.length, label.start,
                  target->param_types.count, target->param_types.count == 1 ? "" : "s");
}

static void parse_switch(Parser *parser, Block *block) {
    Lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    block->value = parse_operand(parser, LANE_VOID);
    Type type = type_of(&parser->body.builder, block->value);
    if (!is_integer(type) || is_vector(type))
        fail_near(lexer, place, "'switch' needs a scalar integer, not %s", type_name(type).text);
    expect_token(lexer, ',', "',' and the default label");
    parse_edge(parser, block, 0);
    const char **places = NEW_ARRAY(parser->scratch, const char *, block->edges.count);
    for (uint32_t i = 1; accept_token(lexer, ','); i++) {
        places[i] = lexer->token.start;
        block->edges.items[i].value = expect_lane(parser, type);
        expect_token(lexer, ':', "':' and a label");
        parse_edge(parser, block, i);
    }
    uint32_t repeated =
        at_statement_end(lexer) || at_word(lexer, "line") ? find_repeated_case(block, parser->scratch) : 0;
    if (repeated) fail_near(lexer, places[repeated], "this case is given twice");
}

static void parse_exit(Parser *parser, ExitKind exit) {
    Lexer *lexer = &parser->lexer;
    Builder *builder = &parser->body.builder;
    Function *function = builder->function;
    Block *block = block_at(function, builder->block);
    block->exit = exit;
    advance(lexer);
    if (exit == EXIT_JUMP) parse_edge(parser, block, 0);
    if (exit == EXIT_SWITCH) parse_switch(parser, block);
    if (exit == EXIT_BRANCH) block->value = expect_operand(parser, LANE_I1);
    for (uint32_t i = 0; exit == EXIT_BRANCH && i < 2; i++) {
        expect_token(lexer, ',', "',' and a label");
        parse_edge(parser, block, i);
    }
    if (exit == EXIT_RETURN) {
        parse_values(parser, add_edge(function, builder->block, NO_BLOCK), function->results.items,
                     function->results.count);
        if (!at_statement_end(lexer) && !at_word(lexer, "line"))
            fail_near(lexer, lexer->token.start, "the function returns %u value%s", function->results.count,
                      function->results.count == 1 ? "" : "s");
    }
    accept_line(parser);
    block->line = builder->line;
    if (!at_statement_end(lexer)) fail_expecting(lexer, "the end of the line");
}

static void parse_block(Parser *parser, BlockId id) {
    Lexer *lexer = &parser->lexer;
    Builder *builder = &parser->body.builder;
    const BlockText *text = &parser->body.blocks.items[id];
    *lexer = text->start;
    builder->block = id;
    builder->line = text->line;
    if (text->label) define_params(parser, parse_block_heading(parser));
    for (;;) {
        skip_newlines(lexer);
        builder->line = lexer->line;
        if (exit_at(lexer)) break;
        if (at_statement_end(lexer) || at_label(lexer))
            fail_expecting(lexer, "'jump', 'branch', 'switch', 'ret' or 'unreachable' to end the block");
        parse_instruction(parser);
        if (lexer->token.kind != TOKEN_NEWLINE) fail_expecting(lexer, "the end of the line");
    }
    parse_exit(parser, exit_at(lexer));
}

static void parse_address_type(Parser *parser) {
    skip_newlines(&parser->lexer);
    parser->body.address = LANE_PTR;
    if (at_label(&parser->lexer) || !accept_word(&parser->lexer, "addresses")) return;
    const char *place = parser->lexer.token.start;
    Type type = parser->body.address = expect_type(parser);
    if (is_vector(type) || !is_address_lane(parser->module, type))
        fail_near(&parser->lexer, place, "an address has %u bits", pointer_bits(parser->module));
    skip_newlines(&parser->lexer);
}

Function *parse_function(Parser *parser, SymbolId symbol) {
    Lexer *lexer = &parser->lexer;
    Builder *builder = &parser->body.builder;
    Function *function = builder->function = new_function(parser->module, parser->scratch, symbol);
    builder->line = lexer->line;
    Params params = parse_params(parser, true);
    for (bool more = accept_token(lexer, TOKEN_ARROW); more; more = accept_token(lexer, ',')) {
        Type type = expect_type(parser);
        PUSH(parser->scratch, function->results, type);
    }
    parse_properties(parser, symbol, true);
    accept_line(parser);
    function->line = builder->line;
    skip_newlines(lexer);
    expect_token(lexer, '{', "'{'");
    parse_address_type(parser);

    uint32_t expected_nodes = survey_blocks(parser) * 3 / 2 + params.count;
    builder_init(builder, function, parser->scratch, expected_nodes);
    parser->body.numbered.items = NEW_ZEROED(parser->scratch, Local, expected_nodes);
    parser->body.numbered.count = expected_nodes;
    Lexer end = *lexer;
    link_blocks(parser, function);
    builder->line = function->line;
    define_params(parser, params);
    const Cfg *cfg = parser->body.cfg;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) parse_block(parser, cfg->order[i]);
    for (BlockId id = 0; id < cfg->block_count; id++)
        if (!is_reachable(cfg, id)) parse_block(parser, id);
    *lexer = end;
    advance(lexer);
    return function;
}
