// A function's blocks, phis and terminators.
//
// A block is read only after an edge from a block already read has reached it. All that dominate it then come first,
// so every value is defined before it is used, and blocks that nothing reaches are never read. The operands of phis are
// the exception: they are looked up when the function ends. Only then is it known that a definition dominates its uses.
#include "ir/features.h"
#include "ir/llvm/scanner.h"

typedef struct {
    Token value;    // a local name, or the first token of a constant
    uint32_t label; // of the block that it comes from
} Incoming;

typedef struct {
    LlvmType type;
    const char *at;
    uint32_t first_incoming, incoming_count;
} Phi;

typedef struct {
    Token name;
    BlockId block;     // NO_BLOCK until an edge reaches it
    BlockId last;      // the one that holds its terminator
    Position position; // of its first instruction, once the text has got there
    uint32_t first_phi, phi_count;
    ARRAY(Predecessor) predecessors;
    uint32_t clauses, invoke_count; // if it starts with a landingpad: see ll_read_clauses
} Label;

typedef struct {
    Landing landing;
    BlockId block;
    uint32_t label; // of its landing pad
    const char *at;
} Invoke;

typedef struct {
    Reader *reader;
    Function *function;
    Header header;
    bool takes_phis;
    ARRAY(Label) labels;
    ARRAY(Phi) phis;
    ARRAY(Incoming) incomings;
    ARRAY(Invoke) invokes;
    uint32_t label;        // of the block being read
    ARRAY(uint32_t) ready; // labels that the text passed before an edge reached them
} Body;

void ll_begin_function(Reader *reader, SymbolId symbol, uint32_t expected_nodes) {
    Function *function = new_function(reader->module, reader->scratch, symbol);
    builder_init(&reader->builder, function, reader->scratch, expected_nodes);
    add_block(function);
}

static Token numbered_name(const Body *body) {
    const char *start = peek(body->reader)->start;
    return (Token){.is_numbered = true, .number = body->reader->scope.next_number, .start = start, .name = start};
}

static uint32_t label_named(Body *body, const Token *name) {
    Local *local = local_named(body->reader, name);
    if (!local->label) {
        PUSH(body->reader->scratch, body->labels, (Label){.name = *name, .block = NO_BLOCK, .last = NO_BLOCK});
        local->label = body->labels.count;
    }
    return local->label - 1;
}

static uint32_t read_label_name(Body *body) {
    if (peek(body->reader)->kind != TOKEN_LOCAL) ll_fail_expecting(&body->reader->lexer, "the name of a block");
    uint32_t label = label_named(body, peek(body->reader));
    advance(body->reader);
    return label;
}

static uint32_t read_label(Body *body) {
    expect_keyword(body->reader, KEYWORD_LABEL);
    return read_label_name(body);
}

static Edge *add_edge_to(Body *body, uint32_t index) {
    Reader *reader = body->reader;
    Label *label = &body->labels.items[index];
    if (!label->block) REFUSE(reader, "nothing may branch to the entry block");
    if (label->block == NO_BLOCK) {
        label->block = add_block(body->function);
        if (label->position.at) PUSH(reader->scratch, body->ready, index);
    }
    BlockId from = reader->builder.block;
    PUSH(reader->scratch, label->predecessors, (Predecessor){from, block_at(body->function, from)->edges.count});
    return add_edge(body->function, from, label->block);
}

static Edge *read_edge(Body *body) { return add_edge_to(body, read_label(body)); }

static Block *present_block(const Body *body) { return block_at(body->function, body->reader->builder.block); }

// From the word `br`. EXIT_NONE if the scanner gives up.
static ExitKind scan_branch(Body *body) {
    Reader *reader = body->reader;
    Scanner scanner = scanner_at(reader, reader->lexer.next);
    Ref condition = scan_if(&scanner, " i1 ") ? ll_scan_value(&scanner, LANE_I1) : 0;
    Token labels[2];
    for (unsigned i = 0; i <= !!condition; i++) {
        if (condition) scan(&scanner, ",");
        scan(&scanner, " label ");
        labels[i] = scan_name(&scanner, '%');
    }
    if (!is_at_end(&scanner)) return EXIT_NONE;
    present_block(body)->value = condition;
    RESERVE(reader->scratch, present_block(body)->edges, 2);
    for (unsigned i = 0; i <= !!condition; i++) add_edge_to(body, label_named(body, &labels[i]));
    advance_to(reader, scanner.at);
    return condition ? EXIT_BRANCH : EXIT_JUMP;
}

static ExitKind read_branch(Body *body) {
    Reader *reader = body->reader;
    if (peek(reader)->keyword == KEYWORD_LABEL) {
        read_edge(body);
        return EXIT_JUMP;
    }
    Value condition = ll_read_operand(reader);
    require_type(reader, condition.type, plain_type(LANE_I1));
    present_block(body)->value = condition.ref;
    for (int i = 0; i < 2; i++) {
        expect(reader, ',');
        read_edge(body);
    }
    return EXIT_BRANCH;
}

static Value read_case(Reader *reader, LlvmType type, Interner *seen) {
    ll_expect_type(reader, type);
    const char *at = peek(reader)->start;
    Value value = ll_read_value(reader, type);
    uint64_t limbs[MAX_LIMBS];
    for (unsigned i = 0; i < limb_count(type); i++) {
        const Node *limb = node_for(reader, parts_of(&value)[i]);
        if (limb->op != OP_CONST) ll_fail_at(&reader->lexer, at, "a case must be a number");
        limbs[i] = const_bits(limb);
    }
    uint32_t earlier = seen->entries.count;
    if (intern(seen, reader->scratch, limbs, limb_count(type) * sizeof *limbs) <= earlier)
        ll_fail_at(&reader->lexer, at, "this case is given twice");
    return value;
}

// An integer of several limbs switches on the number of its case.
static ExitKind read_switch(Body *body) {
    Reader *reader = body->reader;
    Value value = ll_read_operand(reader), number = ll_constant(reader, plain_type(LANE_I32), 0);
    if (!is_integer(value.type.held) || is_vector(value.type.held)) ll_fail_type(reader, value.type, "an integer");
    expect(reader, ',');
    read_edge(body);
    expect(reader, '[');
    Interner seen = {0};
    for (uint32_t count = 1; !accept(reader, ']'); count++) {
        Value given = read_case(reader, value.type, &seen);
        if (is_wide(value.type)) {
            Ref matches = ll_compare(reader, COND_EQ, value, given, 0);
            number = ll_select(reader, matches, ll_constant(reader, number.type, count), number, 0);
        }
        expect(reader, ',');
        read_edge(body)->value = is_wide(value.type) ? count : known_bits_of(reader, given);
    }
    present_block(body)->value = is_wide(value.type) ? number.ref : value.ref;
    return EXIT_SWITCH;
}

static ExitKind read_return(Body *body) {
    Reader *reader = body->reader;
    const Parameter *result = &body->header.result;
    require_type(reader, ll_read_type_or_void(reader), result->type);
    Edge *edge = add_edge(body->function, reader->builder.block, NO_BLOCK);
    bool is_after_tail_call = reader->scope.has_tail_call;
    reader->scope.has_tail_call = false;
    if (is_void(result->type)) return EXIT_RETURN;
    Value value = ll_send_result(reader, ll_read_value(reader, result->type), &result->attributes);
    if (is_after_tail_call) {
        require_type(reader, reader->scope.tail_result.type, value.type);
        value = reader->scope.tail_result;
    }
    for (uint32_t i = 0; i < ll_part_count(reader, value.type); i++)
        PUSH(reader->scratch, edge->args, parts_of(&value)[i]);
    return EXIT_RETURN;
}

uint32_t ll_label_number(Reader *reader, Global *function, const Token *label) {
    return intern(&function->taken_labels, reader->arena, label->name, label->length);
}

// Only `indirectbr` and a compare with null may use the address, so a number will do.
Value ll_read_block_address(Reader *reader) {
    expect(reader, '(');
    if (peek(reader)->kind != TOKEN_GLOBAL) ll_fail_expecting(&reader->lexer, "the name of a function");
    Global *function = ll_global(reader, peek(reader));
    advance(reader);
    expect(reader, ',');
    if (peek(reader)->kind != TOKEN_LOCAL) ll_fail_expecting(&reader->lexer, "the name of a block");
    uint32_t number = ll_label_number(reader, function, peek(reader));
    advance(reader);
    expect(reader, ')');
    return ll_constant(reader, plain_type(LANE_PTR), number);
}

// The first label is also the default.
static ExitKind read_indirect_branch(Body *body) {
    Reader *reader = body->reader;
    Global *function = ll_global(reader, &body->header.result.name);
    Ref number = build_cast(&reader->builder, OP_PTRTOINT, address_lane(reader), read_address(reader));
    expect(reader, ',');
    expect(reader, '[');
    if (accept(reader, ']')) return EXIT_UNREACHABLE;
    present_block(body)->value = number;
    Interner seen = {0};
    do {
        uint32_t label = read_label(body), earlier = seen.entries.count;
        if (intern(&seen, reader->scratch, &label, sizeof label) <= earlier) continue;
        if (!earlier) add_edge_to(body, label);
        add_edge_to(body, label)->value = ll_label_number(reader, function, &body->labels.items[label].name);
    } while (accept(reader, ','));
    expect(reader, ']');
    return EXIT_SWITCH;
}

// The call has come back in one of two ways, which a branch tells apart.
static ExitKind finish_invoke(Body *body) {
    Reader *reader = body->reader;
    Builder *builder = &reader->builder;
    Invoke invoke = {reader->scope.landing, builder->block, .at = reader->statement};
    reader->scope.is_invoking = false;
    expect_keyword(reader, KEYWORD_TO);
    uint32_t onward = read_label(body);
    if (!spells(peek(reader), "unwind") || !accept(reader, TOKEN_WORD)) ll_fail_expecting(&reader->lexer, "unwind");
    invoke.label = read_label(body);
    if (invoke.landing.call) add_edge_to(body, invoke.label);
    add_edge_to(body, onward);
    if (!invoke.landing.call) return EXIT_JUMP;
    Ref has_thrown = build_compare(builder, COND_NE, invoke.landing.exception, build_const(builder, LANE_PTR, 0));
    present_block(body)->value = has_thrown;
    body->labels.items[invoke.label].invoke_count++;
    PUSH(reader->scratch, body->invokes, invoke);
    return EXIT_BRANCH;
}

static LlvmType landing_type(Reader *reader) { return ll_pair_of(reader, plain_type(LANE_PTR), plain_type(LANE_I32)); }

static ExitKind read_resume(Reader *reader) {
    ll_require_exceptions(reader, "resume");
    Value landed = ll_read_operand(reader);
    require_type(reader, landed.type, landing_type(reader));
    ll_call_by_name(reader, "_Unwind_Resume", landed.parts, 1);
    return EXIT_UNREACHABLE;
}

static ExitKind read_terminator(Body *body) {
    Keyword keyword = peek(body->reader)->keyword;
    body->reader->statement = peek(body->reader)->start;
    ExitKind scanned = keyword == KEYWORD_BR ? scan_branch(body) : EXIT_NONE;
    if (scanned) return scanned;
    advance(body->reader);
    return keyword == KEYWORD_BR           ? read_branch(body)
           : keyword == KEYWORD_SWITCH     ? read_switch(body)
           : keyword == KEYWORD_RET        ? read_return(body)
           : keyword == KEYWORD_RESUME     ? read_resume(body->reader)
           : keyword == KEYWORD_INDIRECTBR ? read_indirect_branch(body)
                                           : EXIT_UNREACHABLE;
}

static Value add_params(Reader *reader, LlvmType type) {
    Value value = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++)
        parts_of(&value)[i] = build_param(&reader->builder, reader->builder.block, ll_part(reader, type, i).type.held);
    return value;
}

static void read_incoming(Body *body) {
    Reader *reader = body->reader;
    expect(reader, '[');
    Incoming incoming = {.value = *peek(reader)};
    if (accept(reader, TOKEN_LOCAL))
        expect(reader, ',');
    else
        while (!accept(reader, ',')) ll_skip_group(&reader->lexer);
    incoming.label = read_label_name(body);
    expect(reader, ']');
    PUSH(reader->scratch, body->incomings, incoming);
}

// Reads those that are a local value or one token of a constant, and returns whether there were any.
static bool scan_incomings(Body *body) {
    Reader *reader = body->reader;
    Scanner scanner = scanner_at(reader, peek(reader)->start);
    const char *end = NULL;
    do {
        scan(&scanner, "[ ");
        Token value = *scanner.at == '%' ? scan_name(&scanner, '%') : (Token){.start = scanner.at};
        while (is_name_character(*scanner.at)) scanner.at++;
        value.line = peek(reader)->line;
        scan(&scanner, ", ");
        Token label = scan_name(&scanner, '%');
        if (!scan_if(&scanner, " ]")) break;
        PUSH(reader->scratch, body->incomings, (Incoming){value, label_named(body, &label)});
        end = scanner.at;
    } while (scan_if(&scanner, ", "));
    if (end) advance_to(reader, end);
    return end;
}

static Value read_phi(Body *body) {
    Reader *reader = body->reader;
    Phi phi = {.at = reader->statement = peek(reader)->start, .first_incoming = body->incomings.count};
    if (!body->takes_phis) REFUSE(reader, "a phi must be at the start of a block other than the entry");
    advance(reader);
    read_flags(reader);
    phi.type = read_type(reader);
    for (bool more = peek(reader)->kind == '['; more; more = accept_operand_comma(reader))
        if (!scan_incomings(body)) read_incoming(body);
    phi.incoming_count = body->incomings.count - phi.first_incoming;
    PUSH(reader->scratch, body->phis, phi);
    return add_params(reader, phi.type);
}

// Its value is the block's last two parameters.
static Value read_landing_pad(Body *body) {
    Reader *reader = body->reader;
    reader->statement = peek(reader)->start;
    if (!body->takes_phis)
        REFUSE(reader, "a landingpad must come first after the phis of a block other than the entry");
    advance(reader);
    LlvmType type = read_type(reader);
    require_type(reader, type, landing_type(reader));
    body->labels.items[body->label].clauses = ll_read_clauses(reader);
    return add_params(reader, type);
}

static inline void pass_name_and_sign(Reader *reader) {
    const char *next = reader->lexer.next;
    bool has_sign = skip_text(&next, " =");
    advance_to(reader, next);
    if (!has_sign) expect(reader, '=');
}

static void read_statement(Body *body) {
    Reader *reader = body->reader;
    Token name = *peek(reader);
    bool is_named = name.kind == TOKEN_LOCAL;
    if (is_named) pass_name_and_sign(reader);
    bool is_phi = peek(reader)->keyword == KEYWORD_PHI;
    Value value = is_phi                                        ? read_phi(body)
                  : peek(reader)->keyword == KEYWORD_LANDINGPAD ? read_landing_pad(body)
                                                                : ll_read_instruction(reader, false);
    body->takes_phis &= is_phi;
    if (is_void(value.type)) {
        if (is_named) REFUSE(reader, "this instruction has no value to name");
        return;
    }
    if (!is_named) name = numbered_name(body);
    define_value(reader, &name, value);
}

// With typed pointers, a bitcast may come between.
static void check_after_tail_call(Reader *reader) {
    Position here = position_of(reader);
    bool is_cast = accept(reader, TOKEN_LOCAL) && accept(reader, '=') && peek(reader)->keyword == KEYWORD_BITCAST;
    ll_seek(&reader->lexer, here);
    if (!is_cast && peek(reader)->keyword != KEYWORD_RET)
        ll_fail_expecting(&reader->lexer, "ret after a musttail call");
}

static bool is_phi_next(Reader *reader) {
    Scanner scanner = scanner_at(reader, reader->lexer.next);
    return scan_if(&scanner, " = phi ");
}

static void read_block(Body *body, uint32_t label) {
    Reader *reader = body->reader;
    reader->builder.block = body->labels.items[label].block;
    body->takes_phis = reader->builder.block != 0;
    body->label = label;
    uint32_t first_phi = body->phis.count;
    ExitKind exit = EXIT_NONE;
    while (!exit) {
        bool may_be_usual = !reader->scope.has_tail_call && !(body->takes_phis && is_phi_next(reader));
        if (may_be_usual && ll_read_usual_statements(reader)) body->takes_phis = false;
        if (peek(reader)->kind == '#') { // a debug record
            ll_leave_line(&reader->lexer, peek(reader)->line);
            continue;
        }
        Ref first_node = body->function->nodes.count;
        reader->builder.line = reader->scope.source_line ? reader->scope.source_line : peek(reader)->line;
        if (reader->scope.has_tail_call) check_after_tail_call(reader);
        if (is_keyword_in(reader, KEYWORD_BR, KEYWORD_UNREACHABLE))
            exit = read_terminator(body);
        else
            read_statement(body);
        if (reader->scope.is_invoking) exit = finish_invoke(body);
        ll_read_attachments(reader, first_node);
    }
    present_block(body)->exit = exit;
    present_block(body)->line = reader->builder.line;
    body->labels.items[label].last = reader->builder.block;
    body->labels.items[label].first_phi = first_phi;
    body->labels.items[label].phi_count = body->phis.count - first_phi;
}

static uint32_t start_block(Body *body) {
    Reader *reader = body->reader;
    Token name = peek(reader)->kind == TOKEN_LABEL ? *peek(reader) : numbered_name(body);
    accept(reader, TOKEN_LABEL);
    if (name.is_numbered) reader->scope.next_number = name.number + 1;
    uint32_t label = label_named(body, &name);
    if (body->labels.items[label].position.at || !is_void(local_named(reader, &name)->value.type))
        ll_fail_at(&reader->lexer, name.start, "%%%.*s is defined twice", shown_length(&name), name.name);
    body->labels.items[label].position = position_of(reader);
    return label;
}

static void skip_block(Reader *reader) {
    while (peek(reader)->kind != TOKEN_LABEL && peek(reader)->kind != '}') ll_skip_group(&reader->lexer);
}

static void read_blocks(Body *body) {
    Reader *reader = body->reader;
    uint32_t entry = start_block(body);
    body->labels.items[entry].block = 0;
    read_block(body, entry);
    while (peek(reader)->kind != '}') {
        if (peek(reader)->keyword == KEYWORD_USELISTORDER) {
            skip_block(reader);
            continue;
        }
        if (peek(reader)->kind == TOKEN_END) ll_fail_expecting(&reader->lexer, "'}'");
        uint32_t label = start_block(body);
        if (body->labels.items[label].block == NO_BLOCK)
            skip_block(reader);
        else
            read_block(body, label);
        if (!body->ready.count) continue;
        Position resume = position_of(reader);
        while (body->ready.count) {
            label = body->ready.items[--body->ready.count];
            ll_seek(&reader->lexer, body->labels.items[label].position);
            read_block(body, label);
        }
        ll_seek(&reader->lexer, resume);
    }
}

static Value incoming_value(Reader *reader, const Incoming *incoming, LlvmType type, BlockId from) {
    reader->builder.block = from;
    if (incoming->value.kind == TOKEN_LOCAL) return ll_local_value(reader, &incoming->value, type);
    reader->builder.line = block_at(reader->builder.function, from)->line;
    ll_seek(&reader->lexer, (Position){incoming->value.start, incoming->value.line});
    return ll_read_value(reader, type);
}

// `arguments` is by block: what its edges pass to this one. It is all NULL between calls.
static void pass_phi_operands(Body *body, const Label *label, Ref **arguments) {
    Reader *reader = body->reader;
    uint32_t count = block_at(body->function, label->block)->params.count, done = 0;
    const Predecessor *first = label->predecessors.items, *end = first + label->predecessors.count;
    for (const Predecessor *from = first; from < end; from++) {
        if (!arguments[from->block]) arguments[from->block] = NEW_ZEROED(reader->scratch, Ref, count);
        block_at(body->function, from->block)->edges.items[from->edge].args =
            (Refs){arguments[from->block], count, count};
    }
    for (uint32_t p = 0; p < label->phi_count; p++) {
        const Phi *phi = &body->phis.items[label->first_phi + p];
        uint32_t parts = ll_part_count(reader, phi->type);
        reader->statement = phi->at;
        for (uint32_t i = 0; i < phi->incoming_count; i++) {
            const Incoming *incoming = &body->incomings.items[phi->first_incoming + i];
            BlockId from = body->labels.items[incoming->label].last;
            if (from == NO_BLOCK || !arguments[from]) continue;
            Value value = incoming_value(reader, incoming, phi->type, from);
            for (uint32_t part = 0; part < parts; part++) arguments[from][done + part] = parts_of(&value)[part];
        }
        for (const Predecessor *from = first; from < end && parts; from++)
            if (!arguments[from->block][done])
                REFUSE(reader, "this phi has no value for one of its block's predecessors");
        done += parts;
    }
    for (const Predecessor *from = first; from < end; from++) arguments[from->block] = NULL;
}

static void connect_blocks(Body *body) {
    Reader *reader = body->reader;
    Ref **arguments = NEW_ZEROED(reader->scratch, Ref *, body->function->blocks.count);
    for (uint32_t i = 0; i < body->labels.count; i++) {
        const Label *label = &body->labels.items[i];
        if (!label->position.at)
            ll_fail_at(&reader->lexer, label->name.start, "there is no block %%%.*s", shown_length(&label->name),
                       label->name.name);
        if (label->clauses && label->invoke_count != label->predecessors.count)
            ll_fail_at(&reader->lexer, label->position.at, "only the unwinding of an invoke may lead to a landingpad");
        if (label->phi_count || label->clauses) pass_phi_operands(body, label, arguments);
    }
}

// Those that only an exception reaches.
static void mark_rare_blocks(const Body *body) {
    Function *function = body->function;
    bool *invokes = NEW_ZEROED(body->reader->scratch, bool, function->blocks.count);
    BlockId *reached = NEW_ZEROED(body->reader->scratch, BlockId, function->blocks.count);
    FOR_EACH (const Invoke, invoke, body->invokes) invokes[invoke->block] = true;
    for (BlockId id = 1; id < function->blocks.count; id++) block_at(function, id)->is_rare = true;
    for (uint32_t count = 1; count;) {
        BlockId id = reached[--count];
        for (uint32_t i = invokes[id]; i < block_at(function, id)->edges.count; i++) {
            BlockId target = block_at(function, id)->edges.items[i].target;
            if (target == NO_BLOCK || !block_at(function, target)->is_rare) continue;
            block_at(function, target)->is_rare = false;
            reached[count++] = target;
        }
    }
}

// Returns the function's personality.
static uint32_t connect_invokes(Body *body) {
    Reader *reader = body->reader;
    FOR_EACH (const Invoke, invoke, body->invokes) {
        reader->statement = invoke->at;
        uint32_t clauses = body->labels.items[invoke->label].clauses;
        if (!clauses) REFUSE(reader, "an invoke must unwind to a landingpad");
        node_at(body->function, invoke->landing.call)->aux |= clauses;
        Refs *arguments = &block_at(body->function, invoke->block)->edges.items->args;
        arguments->items[arguments->count - 2] = invoke->landing.exception;
        arguments->items[arguments->count - 1] = invoke->landing.selector;
    }
    if (!body->invokes.count) return 0;
    mark_rare_blocks(body);
    return ll_read_personality(reader, body->header.properties.personality);
}

static void define_signature(Body *body) {
    Reader *reader = body->reader;
    LlvmType result = ll_returned_type(reader, body->header.result.type, &body->header.result.attributes);
    for (uint32_t i = 0; i < ll_part_count(reader, result); i++)
        PUSH(reader->scratch, body->function->results, ll_part(reader, result, i).type.held);
    const Parameter *parameters = body->header.parameters.items;
    Value *passed = NEW_ARRAY(reader->scratch, Value, body->header.parameters.count);
    for (uint32_t i = 0; i < body->header.parameters.count; i++) {
        passed[i] = add_params(reader, ll_passed_type(reader, parameters[i].type, &parameters[i].attributes));
        if (ll_part_count(reader, passed[i].type))
            ll_mark_passed(reader, node_at(body->function, parts_of(&passed[i])[0]), passed[i].type,
                           &parameters[i].attributes);
    }
    for (uint32_t i = 0; i < body->header.parameters.count; i++) {
        Token name = parameters[i].name.kind ? parameters[i].name : numbered_name(body);
        define_value(reader, &name, ll_receive(reader, passed[i], parameters[i].type));
    }
}

static uint32_t function_attributes(Reader *reader, const Header *header) {
    const Properties *properties = &header->properties;
    uint32_t attributes = properties->attributes | (reader->default_attributes & ~properties->stated);
    if (attributes & ATTRIBUTE_SIGN_RETURN) attributes &= ~ATTRIBUTE_SIGN_RETURN_IF_CALLS;
    if (attributes & ATTRIBUTE_FRAME_POINTER) attributes &= ~ATTRIBUTE_FRAME_POINTER_IF_CALLS;
    if (!ll_needs_canary(reader, properties)) return attributes;
    if (reader->platform.lacks_canary)
        ll_fail_at(&reader->lexer, header->result.name.start,
                   "the stack protector (ssp) is not supported on this system, only on Linux");
    return attributes | ATTRIBUTE_STACK_PROTECTOR;
}

void ll_read_function(Reader *reader, uint32_t fixed_line) {
    uint32_t line = fixed_line ? fixed_line : peek(reader)->line;
    Body body = {.reader = reader, .header = ll_read_header(reader, reader->scratch)};
    const Parameter *result = &body.header.result;
    reader->scope = (Scope){.source_line = fixed_line,
                            .vector_bits = body.header.properties.vector_bits,
                            .keeps_frames = body.header.properties.keeps_frames};
    while (peek(reader)->kind == TOKEN_METADATA) ll_read_attachment(reader);
    if (peek(reader)->kind != '{') ll_fail_expecting(&reader->lexer, "'{'");
    if (result->attributes.is_elsewhere) {
        ll_global(reader, &result->name)->is_declared = true;
        ll_skip_group(&reader->lexer);
        return;
    }
    advance(reader);
    SymbolId symbol = ll_define_symbol(reader, &result->name, &result->attributes);
    const Machine *machine = reader->machine;
    Features features = symbol_at(reader->module, symbol)->features = body.header.properties.features;
    if (features) reader->machine = level_for(machine, features | machine->features);
    ll_check_definition(reader, &body.header);
    uint32_t line_count = ll_global(reader, &result->name)->line_count;
    ll_begin_function(reader, symbol, line_count + line_count / 2 + 16);
    reader->scope.numbered.count = reader->scope.numbered.capacity = line_count + body.header.parameters.count;
    reader->scope.numbered.items = NEW_ZEROED(reader->scratch, Local, reader->scope.numbered.count);
    body.function = reader->builder.function;
    body.function->line = reader->builder.line = reader->scope.source_line ? reader->scope.source_line : line;
    symbol_at(reader->module, symbol)->line = body.function->line;
    symbol_at(reader->module, symbol)->source_file = reader->scope.source_file;
    define_signature(&body);
    read_blocks(&body);
    Position end = position_of(reader);
    connect_blocks(&body);
    uint32_t personality = connect_invokes(&body);
    ll_check_distant_uses(reader);
    ll_seek(&reader->lexer, end);
    advance(reader);
    uint32_t attributes = function_attributes(reader, &body.header);
    ll_share_slots(reader);
    ll_place_symbol(reader, symbol, &body.header.properties);
    symbol_at(reader->module, symbol)->attributes = attributes | (body.header.is_variadic ? ATTRIBUTE_VARIADIC : 0);
    symbol_at(reader->module, symbol)->personality = personality;
    symbol_at(reader->module, symbol)->alignment = body.header.properties.alignment;
    symbol_at(reader->module, symbol)->function = copy_function(body.function, reader->arena);
    reader->machine = machine;
}
