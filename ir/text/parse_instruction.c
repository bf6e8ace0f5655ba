// One instruction: `%name = operation modifiers type operands, settings`. Its node is checked before it is built,
// since building folds.
#include "ir/scalable.h"
#include "ir/text/parser.h"
#include "support/nearest.h"
#include "support/text.h"

typedef enum {
    SETTING_MASK, // the first three are the parts of a predicate
    SETTING_LEN,
    SETTING_ELSE,
    SETTING_ALIGN,
    SETTING_SCALE,
    SETTING_SIGNED,
    SETTING_OFFSET,
    SETTING_ZEXT,
    SETTING_SEXT,
    SETTING_TRUNC,
    SETTING_AS,
    SETTING_ROW,
    SETTING_AUX,
    SETTING_LEGAL,
    SETTING_KINDS
} Setting;

static const char *const setting_names[SETTING_KINDS + 1] = {
    "mask", "len", "else", "align", "scale", "signed", "offset", "zext", "sext", "trunc", "as", "row", "aux", "legal"};

typedef struct {
    Node node;
    Ref predicate[3];
    const OpInfo *info;
    TypeContext context;
    const char *places[CULPRIT_KINDS];
    unsigned settings;  // a bit for each that was given
    bool has_addresses; // the second form of a gather or scatter
} Instruction;

typedef struct {
    Token *items;
    uint32_t count, capacity;
} Names;

static unsigned find_op(const Parser *parser) {
    const Token *token = &parser->lexer.token;
    uint32_t id = find_interned(&parser->op_names, token->start, token->length);
    return id ? id - 1 : OP_NONE;
}

// The others are written as operands or as parts of a call.
static bool is_written(unsigned op) {
    return op == OP_CONST || op == OP_SLOT || (op > OP_PREDICATE && op != OP_ARGUMENT && op != OP_RESULT);
}

static unsigned expect_op(Parser *parser) {
    static const char *const exits[] = {"jump", "branch", "switch", "ret", "unreachable"};
    const Token *token = &parser->lexer.token;
    unsigned op = find_op(parser);
    if (is_written(op)) {
        advance(&parser->lexer);
        return op;
    }
    if (token->kind != TOKEN_WORD) fail_expecting(&parser->lexer, "an instruction");
    Nearest nearest = {.wanted = token->start, .length = token->length};
    for (op = 0; op < parser->op_names.entries.count; op++)
        if (is_written(op)) offer_name(&nearest, interned(&parser->op_names, op + 1)->bytes);
    for (unsigned i = 0; i < COUNT_OF(exits); i++) offer_name(&nearest, exits[i]);
    fail_near(&parser->lexer, token->start, "unknown operation '%.*s'%s", (int)min_of(token->length, 80), token->start,
              suggest(nearest.distance ? likely_name(&nearest) : NULL).text);
}

static bool accept_flag(Parser *parser, Instruction *instruction) {
    for (unsigned bit = 0; bit < NAMED_FLAG_COUNT; bit++) {
        if (!at_word(&parser->lexer, flag_names[bit])) continue;
        if (!(meaningful_flags(instruction->node.op) >> bit & 1))
            fail_near(&parser->lexer, parser->lexer.token.start, "'%s' does not apply to '%s'", flag_names[bit],
                      instruction->info->name);
        instruction->node.flags |= 1U << bit;
        advance(&parser->lexer);
        return true;
    }
    return false;
}

static Type parse_flags_and_type(Parser *parser, Instruction *instruction) {
    for (;;) {
        instruction->places[CULPRIT_NODE] = parser->lexer.token.start;
        Type type = accept_type(parser);
        if (type || (instruction->node.op >= OP_FIRST_TARGET && accept_word(&parser->lexer, "void"))) return type;
        if (!accept_flag(parser, instruction)) return expect_type(parser);
    }
}

static Cond find_cond(const Lexer *word, bool is_of_integers) {
    const char *names[COND_LIMIT] = {0};
    unsigned count = 0;
    for (Cond cond = is_of_integers ? COND_EQ : COND_FOEQ; cond < (is_of_integers ? COND_LIMIT : COND_INTEGER);
         cond++) {
        if (!cond_name(cond)) continue;
        if (at_word(word, cond_name(cond))) return cond;
        names[count++] = cond_name(cond);
    }
    fail_expecting_one_of(
        word, is_of_integers ? "a condition such as 'eq' or 'slt'" : "a condition such as 'oeq' or 'ult'", names);
}

static Op expect_joining_op(Parser *parser) {
    unsigned op = find_op(parser);
    if (op >= OP_FIRST_TARGET || !(generic_ops[op].traits & TRAIT_REDUCES))
        fail_expecting(&parser->lexer, "an operation that joins lanes, such as 'add' or 'smax'");
    advance(&parser->lexer);
    return op;
}

// Up to and including the type.
static void parse_modifiers(Parser *parser, Instruction *instruction) {
    Node *node = &instruction->node;
    bool compares = node->op == OP_ICMP || node->op == OP_FCMP || node->op == OP_SETCC;
    bool joins = node->op == OP_REDUCE || node->op == OP_ACCUMULATE;
    while ((compares || joins) && accept_flag(parser, instruction)) continue;
    Lexer condition = parser->lexer;
    if (joins) node->aux = expect_joining_op(parser);
    if (compares && node->op != OP_SETCC) node->aux = find_cond(&condition, node->op == OP_ICMP);
    if (compares) expect_token(&parser->lexer, TOKEN_WORD, "a condition");
    Type named = instruction->context.named = parse_flags_and_type(parser, instruction);
    if (node->op == OP_SETCC) node->aux = find_cond(&condition, !is_float(named));
    node->type = !names_operand_type(node->op)              ? named
                 : instruction->info->traits & TRAIT_WRITES ? LANE_VOID
                                                            : mask_of(named);
}

static void parse_operands(Parser *parser, Instruction *instruction) {
    Lexer *lexer = &parser->lexer;
    Builder *builder = &parser->body.builder;
    Node *node = &instruction->node;
    bool is_indexed = node->op == OP_GATHER || node->op == OP_SCATTER;
    bool may_be_absent = node->op >= OP_FIRST_TARGET || node->op == OP_NATIVE_SHUFFLE;
    for (unsigned i = 0; i < instruction->info->operand_count; i++) {
        if (i) expect_token(lexer, ',', "',' and another operand");
        instruction->places[i] = lexer->token.start;
        if (may_be_absent && accept_word(lexer, "_")) continue;
        node->args[i] = !i && names_operand_type(node->op)
                            ? expect_operand(parser, instruction->context.named)
                            : parse_operand(parser, implied_type(&instruction->context, i));
        instruction->context.operands[i] = type_of(builder, node->args[i]);
        if (!is_indexed || i != (node->op == OP_SCATTER) || !is_vector(instruction->context.operands[i])) continue;
        if (!is_address_lane(parser->module, instruction->context.operands[i]))
            fail_near(lexer, instruction->places[i], "expected a base address, or a vector of addresses");
        instruction->has_addresses = true;
        instruction->places[i + 1] = instruction->places[i];
        node->args[i + 1] = node->args[i];
        node->args[i] = build_const(builder, integer_lane(pointer_bits(parser->module)), 0);
        return;
    }
}

static void parse_shuffle_lanes(Parser *parser, Instruction *instruction) {
    Lexer *lexer = &parser->lexer;
    ARRAY(int16_t) lanes = {0};
    expect_token(lexer, ',', "',' and a list of lanes");
    const char *place = instruction->places[2] = expect_token(lexer, '[', "a list of lanes").start;
    do {
        int lane = accept_word(lexer, "_") ? ANY_LANE : (int)expect_number(parser, "a lane number", 2 * MAX_LANES - 1);
        PUSH(parser->scratch, lanes, (int16_t)lane);
    } while (accept_token(lexer, ','));
    expect_token(lexer, ']', "',' or ']'");
    if (lanes.count != lane_count(instruction->node.type))
        fail_near(lexer, place, "a list of %u lanes makes no %s", lanes.count, type_name(instruction->node.type).text);
    Function *function = parser->body.builder.function;
    instruction->node.aux = intern(&function->lists, function->arena, lanes.items, lanes.count * sizeof(int16_t));
}

static bool setting_applies(const Instruction *instruction, Setting setting) {
    unsigned op = instruction->node.op;
    switch (setting) {
    case SETTING_ALIGN: return is_access(op);
    case SETTING_SCALE:
    case SETTING_SIGNED: return (op == OP_GATHER || op == OP_SCATTER) && !instruction->has_addresses;
    case SETTING_OFFSET: return instruction->has_addresses;
    case SETTING_ZEXT:
    case SETTING_SEXT: return op == OP_GATHER && !instruction->node.access.narrow_lane;
    case SETTING_TRUNC: return op == OP_SCATTER;
    case SETTING_AS: return names_operand_type(op) && !(instruction->info->traits & TRAIT_WRITES);
    case SETTING_ROW: return op == OP_NATIVE_SHUFFLE;
    case SETTING_LEGAL: return instruction->predicate[PREDICATE_LENGTH];
    case SETTING_AUX: return op >= OP_FIRST_TARGET;
    default: return true;
    }
}

static Setting expect_setting(Parser *parser, Instruction *instruction) {
    Lexer *lexer = &parser->lexer;
    Setting setting = 0;
    while (setting < SETTING_KINDS && !at_word(lexer, setting_names[setting])) setting++;
    if (setting == SETTING_KINDS) fail_expecting_one_of(lexer, "a setting such as 'mask' or 'len'", setting_names);
    if (instruction->settings >> setting & 1)
        fail_near(lexer, lexer->token.start, "'%s' is given twice", setting_names[setting]);
    if (!setting_applies(instruction, setting))
        fail_near(lexer, lexer->token.start, "'%s' does not apply to this '%s'", setting_names[setting],
                  instruction->info->name);
    instruction->settings |= 1U << setting;
    advance(lexer);
    return setting;
}

static void parse_setting(Parser *parser, Instruction *instruction) {
    Builder *builder = &parser->body.builder;
    Node *node = &instruction->node;
    Setting setting = expect_setting(parser, instruction);
    const char *place = parser->lexer.token.start;
    switch (setting) {
    case SETTING_ALIGN: node->access.align_log2 = expect_power_of_two(parser, "an alignment", MAX_ALIGNMENT); break;
    case SETTING_SCALE: node->access.scale_log2 = expect_power_of_two(parser, "a scale", 8); break;
    case SETTING_SIGNED: node->access.signed_offsets = true; break;
    case SETTING_OFFSET: {
        Ref *offset = &node->args[node->op == OP_SCATTER];
        *offset = build_const(builder, type_of(builder, *offset), expect_lane(parser, type_of(builder, *offset)));
        break;
    }
    case SETTING_ZEXT:
    case SETTING_SEXT:
    case SETTING_TRUNC: {
        Type narrow = expect_type(parser);
        if (is_vector(narrow)) fail_near(&parser->lexer, place, "expected the type of one lane in memory");
        node->access.narrow_lane = narrow;
        node->access.sign_extends = setting == SETTING_SEXT;
        break;
    }
    case SETTING_AS:
        instruction->places[CULPRIT_NODE] = place;
        node->type = expect_type(parser);
        break;
    case SETTING_ROW: node->flags = (uint16_t)expect_number(parser, "a row", UINT16_MAX); break;
    case SETTING_LEGAL: break;
    case SETTING_AUX: node->aux = (uint32_t)expect_number(parser, "an immediate", UINT32_MAX); break;
    default:
        instruction->places[CULPRIT_PREDICATE + setting] = place;
        instruction->predicate[setting] =
            parse_operand(parser, implied_type(&instruction->context, CULPRIT_PREDICATE + setting));
        break;
    }
}

static uint32_t accept_variant(Lexer *lexer, const char *const *names) {
    for (uint32_t i = 0; names && names[i]; i++)
        if (accept_word(lexer, names[i])) return i;
    return 0;
}

// 0 if it has no value.
static Ref parse_operation(Parser *parser, unsigned op) {
    Builder *builder = &parser->body.builder;
    Instruction instruction = {.node.op = (uint16_t)op,
                               .info = op_info(builder->function, op),
                               .context = {.op = op, .address = parser->body.address}};
    Node *node = &instruction.node;
    parser->module->has_scalable_types |= counts_scalable_lanes(op);
    if (needs_platform(op)) node->aux = accept_variant(&parser->lexer, variant_names(op));
    if (!has_no_type(op)) parse_modifiers(parser, &instruction);
    parse_operands(parser, &instruction);
    if (op == OP_SHUFFLE || op == OP_NATIVE_SHUFFLE) parse_shuffle_lanes(parser, &instruction);
    if (op == OP_SLICE || op == OP_FIELD || op == OP_SCALED_SLICE) {
        expect_token(&parser->lexer, ',', "',' and the number of the first lane");
        node->aux = (uint32_t)expect_number(parser, "a lane number", MAX_LANES);
    }
    while (accept_token(&parser->lexer, ',')) parse_setting(parser, &instruction);
    if (is_access(op) && !(instruction.settings >> SETTING_ALIGN & 1))
        node->access.align_log2 = default_align_log2(parser->module, instruction.context.named, node->access);
    accept_line(parser);

    const Ref *parts = instruction.predicate;
    check_types(parser, node, parts, instruction.places);
    if (mask_in_lanes(builder->function, node, parts[PREDICATE_MASK]))
        builder->function->lane_mask_line = builder->line;
    if (parts[PREDICATE_LENGTH])
        node->predicate =
            build_verbatim(builder, &(Node){.op = OP_PREDICATE,
                                            .flags = instruction.settings >> SETTING_LEGAL & 1 ? FLAG_LEGAL_LENGTH : 0,
                                            .args = {parts[0], parts[1], parts[2]}});
    else if (parts[PREDICATE_MASK])
        node->predicate =
            build_predicate(builder, parts[PREDICATE_MASK], parts[PREDICATE_LENGTH], parts[PREDICATE_ELSE]);
    Ref ref = build(builder, node);
    return node->type ? ref : 0;
}

// Leaves the call with its flags and its last argument.
static void parse_arguments(Parser *parser, Node *call) {
    Lexer *lexer = &parser->lexer;
    expect_token(lexer, '(', "'('");
    if (accept_token(lexer, ')')) return;
    do {
        if (!call->flags && accept_word(lexer, "...")) {
            call->flags = FLAG_VARIADIC;
            continue;
        }
        const char *places[CULPRIT_KINDS] = {[CULPRIT_NODE] = lexer->token.start};
        Node argument = {
            .op = OP_ARGUMENT, .flags = call->flags, .args = {parse_operand(parser, LANE_VOID), call->args[1]}};
        parse_passing(parser, &argument);
        check_types(parser, &argument, (Ref[3]){0}, places);
        call->args[1] = build(&parser->body.builder, &argument);
    } while (accept_token(lexer, ','));
    expect_token(lexer, ')', "',' or ')'");
}

static uint32_t aux_with_list(Parser *parser, uint32_t flags, const void *items, size_t size) {
    Function *function = parser->body.builder.function;
    return flags | intern(&function->lists, function->arena, items, size) << CALL_LIST_SHIFT;
}

static uint32_t parse_clauses(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    ARRAY(CatchClause) clauses = {0};
    do {
        CatchClause clause = {0};
        while (clause.kind < CLAUSE_KINDS && !accept_word(lexer, clause_names[clause.kind])) clause.kind++;
        if (clause.kind == CLAUSE_KINDS) fail_expecting(lexer, "'cleanup', 'catch', 'filter' or 'allow'");
        if (clause.kind == CLAUSE_CATCH || clause.kind == CLAUSE_ALLOW) {
            const char *place = lexer->token.start;
            clause.number = (uint32_t)expect_number(parser, "the number of a type", MAX_CLAUSE_NUMBER);
            if (!clause.number) fail_near(lexer, place, "the numbers of types start at 1");
            if (lexer->token.kind == TOKEN_GLOBAL) clause.type = expect_symbol(parser) + 1;
        }
        PUSH(parser->scratch, clauses, clause);
    } while (accept_token(lexer, ','));
    return aux_with_list(parser, CALL_CATCHES, clauses.items, clauses.count * sizeof(CatchClause));
}

static uint32_t parse_assembly(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    uint32_t flags = CALL_ASSEMBLY | (accept_word(lexer, "intel") ? CALL_INTEL_SYNTAX : 0);
    if (accept_word(lexer, "uses_stack")) flags |= CALL_USES_STACK;
    Text strings = {.arena = parser->scratch};
    for (unsigned i = 0; i < 2; i++) {
        Token token = expect_token(lexer, TOKEN_STRING, i ? "constraints in quotes" : "a template in quotes");
        Spelling string = spelling_of(lexer, token, parser->scratch);
        if (memchr(string.bytes, 0, string.length)) fail_near(lexer, token.start, "assembly cannot hold a zero byte");
        text_bytes(&strings, string.bytes, string.length);
        text_char(&strings, 0);
    }
    return aux_with_list(parser, flags, strings.bytes, strings.length);
}

static void parse_call(Parser *parser, const Names *names) {
    Lexer *lexer = &parser->lexer;
    Builder *builder = &parser->body.builder;
    const char *places[CULPRIT_KINDS] = {[CULPRIT_NODE] = lexer->token.start};
    uint32_t flags = accept_flag_words(parser, call_flag_names, CALL_FLAG_COUNT);
    ARRAY(Type) types = {0};
    for (bool more = lexer->token.kind == TOKEN_WORD && lexer->token.start[0] > '9' && peek_char(lexer) != '(' &&
                     !at_word(lexer, "asm");
         more; more = accept_token(lexer, ',')) {
        Type type = accept_word(lexer, "void") ? LANE_VOID : expect_type(parser);
        PUSH(parser->scratch, types, type);
    }
    if (names->count && names->count != types.count)
        fail_near(lexer, places[CULPRIT_NODE], "expected one result type for each of the %u names", names->count);
    places[0] = lexer->token.start;
    bool is_assembly = !flags && accept_word(lexer, "asm");
    Node call = {.op = OP_CALL,
                 .args = {is_assembly ? build_const(builder, parser->body.address, 0)
                                      : parse_operand(parser, parser->body.address)}};
    call.aux = is_assembly ? parse_assembly(parser) : flags | implied_call_flags(builder->function, call.args[0]);
    parse_arguments(parser, &call);
    if (!is_assembly && !(flags & CALL_MUST_TAIL) && accept_token(lexer, ',')) {
        call.aux |= parse_clauses(parser);
        const Type *last = types.count < LANDING_RESULTS ? NULL : &types.items[types.count - LANDING_RESULTS];
        if (!last || last[0] != parser->body.address || last[1] != LANE_I32)
            fail_near(lexer, places[CULPRIT_NODE], "the results of a call with clauses must end with ptr, i32");
    }
    accept_line(parser);
    check_types(parser, &call, (Ref[3]){0}, places);
    Ref ref = build(builder, &call);
    for (uint32_t i = 0; i < types.count; i++) {
        Ref result = types.items[i] ? build_op(builder, OP_RESULT, types.items[i], ref, 0, 0, i) : 0;
        if (!names->count || names->items[i].kind != TOKEN_LOCAL) continue;
        if (!result) fail_near(lexer, names->items[i].start, "a void result can have no name");
        define_local(parser, names->items[i], (Local){.ref = result});
    }
}

static uint32_t parse_slot(Parser *parser) {
    uint32_t size = (uint32_t)expect_number(parser, "a size", INT32_MAX);
    expect_token(&parser->lexer, ',', "', align'");
    if (!accept_word(&parser->lexer, "align")) fail_expecting(&parser->lexer, "'align'");
    unsigned align_log2 = expect_power_of_two(parser, "an alignment", MAX_ALIGNMENT);
    accept_line(parser);
    return add_slot(parser->body.builder.function, size, 1U << align_log2);
}

void parse_instruction(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Token first = lexer->token;
    Names names = {&first, 0, 1};
    if (first.kind == TOKEN_LOCAL || at_word(lexer, "_")) {
        do {
            PUSH(parser->scratch, names, lexer->token);
            if (!accept_word(lexer, "_")) expect_token(lexer, TOKEN_LOCAL, "a %name");
        } while (accept_token(lexer, ','));
        expect_token(lexer, '=', "'='");
    }
    unsigned op = expect_op(parser);
    if (op == OP_CALL) {
        parse_call(parser, &names);
        return;
    }
    if (names.count > 1) fail_near(lexer, names.items[1].start, "only a call has several results");
    Local local = {0};
    if (op == OP_SLOT)
        local.slot = parse_slot(parser);
    else
        local.ref = op == OP_CONST ? expect_operand(parser, expect_type(parser)) : parse_operation(parser, op);
    bool has_value = op == OP_SLOT || local.ref;
    if (has_value != names.count)
        fail_near(lexer, first.start, has_value ? "expected '%%name =' before '%s'" : "'%s' has no result to name",
                  op_info(parser->body.builder.function, op)->name);
    if (first.kind == TOKEN_LOCAL) define_local(parser, first, local);
}
