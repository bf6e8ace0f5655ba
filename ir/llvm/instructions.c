// The instructions that compute a value.
#include "ir/llvm/intrinsics.h"

static Value read_second_operand(Reader *reader, LlvmType type, bool is_typed) {
    if (!is_typed) return ll_read_next_value(reader, type);
    expect(reader, ',');
    Value value = ll_read_operand(reader);
    require_type(reader, value.type, type);
    return value;
}

static Value read_next_operand(Reader *reader) {
    expect(reader, ',');
    return ll_read_operand(reader);
}

static Value read_binary(Reader *reader, Op op, unsigned flags, bool is_constant_expression) {
    Value operands[2] = {ll_read_operand(reader)};
    LlvmType type = operands[0].type;
    bool wants_float = !op || generic_ops[op].signature == SIGNATURE_FLOAT;
    if (wants_float ? !is_float(type.held) && !is_quad(reader, type) : !is_integer(type.held))
        ll_fail_type(reader, type, wants_float ? "floats" : "integers");
    operands[1] = read_second_operand(reader, type, is_constant_expression);
    if (is_aggregate(type)) return ll_operate_on_quads(reader, op, operands);
    if (!op) return ll_call_math(reader, "fmod", operands, 2);
    Node node = binary_node(reader, op, flags, operands[1]);
    return ll_operate(reader, node.op, operands, node.flags);
}

static Value read_negation(Reader *reader, unsigned flags) {
    Value operand = ll_read_operand(reader);
    if (is_quad(reader, operand.type)) return ll_operate_on_quads(reader, OP_FNEG, &operand);
    if (!is_float(operand.type.held)) ll_fail_type(reader, operand.type, "floats");
    return ll_operate(reader, OP_FNEG, &operand, flags & FAST_MATH_FLAGS);
}

static Value read_cast(Reader *reader, Op op, unsigned flags) {
    Value operand = ll_read_operand(reader);
    expect_keyword(reader, KEYWORD_TO);
    return ll_cast(reader, op, operand, read_type(reader), flags);
}

Value ll_compare_by_word(Reader *reader, bool is_float_compare, Keyword word, Value a, Value b, unsigned flags) {
    bool are_quads = is_float_compare && is_quad(reader, a.type);
    if (!are_quads && (!a.type.held || is_float(a.type.held) != is_float_compare))
        ll_fail_type(reader, a.type, is_float_compare ? "floats" : "integers or pointers");
    if (is_float_compare && (word == KEYWORD_TRUE || word == KEYWORD_FALSE))
        return ll_constant(reader, plain_type(are_quads ? LANE_I1 : mask_of(a.type.held)), word == KEYWORD_TRUE);
    if (is_float_compare ? word < KEYWORD_UGT || word > KEYWORD_UNE : word < KEYWORD_EQ || word > KEYWORD_ULE)
        REFUSE(reader, "%s has no such condition", is_float_compare ? "fcmp" : "icmp");
    // The words for unsigned conditions also name the unordered ones.
    Cond cond = ll_keywords[word].meaning & (is_float_compare ? ~COND_INTEGER : ~0);
    if (are_quads) return plain_value(reader, ll_compare_quads(reader, cond, a, b));
    return plain_value(reader, ll_compare(reader, cond, a, b, is_float_compare ? flags & FAST_MATH_FLAGS : 0));
}

static Value read_compare(Reader *reader, bool is_float_compare, unsigned flags, bool is_constant_expression) {
    Keyword word = peek(reader)->keyword;
    advance(reader);
    if (is_constant_expression) expect(reader, '(');
    Value a = ll_read_operand(reader), b = read_second_operand(reader, a.type, is_constant_expression);
    if (is_constant_expression) expect(reader, ')');
    return ll_compare_by_word(reader, is_float_compare, word, a, b, flags);
}

static Value read_select(Reader *reader, unsigned flags) {
    Value condition = ll_read_operand(reader), a = read_next_operand(reader),
          b = read_second_operand(reader, a.type, true);
    if (condition.type.held != LANE_I1) require_type(reader, condition.type, plain_type(mask_of(a.type.held)));
    return ll_select(reader, condition.ref, a, b, flags & FAST_MATH_FLAGS);
}

// The bits above an odd integer may be unspecified along with the rest.
static Value read_freeze(Reader *reader) {
    Value operand = ll_read_operand(reader), result = ll_new_value(reader, operand.type);
    for (uint32_t i = 0; i < ll_part_count(reader, operand.type); i++)
        parts_of(&result)[i] = build_unary(&reader->builder, OP_FREEZE, parts_of(&operand)[i]);
    return ll_receive(reader, result, result.type);
}

static Value read_vector_operand(Reader *reader) {
    Value vector = ll_read_operand(reader);
    if (!is_vector(vector.type.held)) ll_fail_type(reader, vector.type, "a vector");
    return vector;
}

static Ref read_lane_index(Reader *reader) {
    Value index = read_next_operand(reader);
    if (!is_integer(index.type.held) || is_vector(index.type.held)) ll_fail_type(reader, index.type, "an integer");
    bool stays = is_plain(index.type) && index.type.bits > 1 && !is_known(reader, index);
    return stays ? index.ref : ll_resize(reader, index, plain_type(LANE_I32), false).ref;
}

static Value read_extract_element(Reader *reader) {
    Value vector = read_vector_operand(reader);
    Value lane = ll_extract_lane(reader, vector, read_lane_index(reader));
    return ll_receive(reader, lane, lane.type); // a lane past the end has any bits
}

static Value read_insert_element(Reader *reader) {
    Value vector = read_vector_operand(reader), lane = read_second_operand(reader, element_type(vector.type), true);
    return ll_insert_lane(reader, vector, lane, read_lane_index(reader));
}

static void read_shuffle_lanes(Reader *reader, int16_t *lanes, unsigned count, unsigned limit) {
    LlvmType index_type = plain_type(LANE_I32);
    if (peek(reader)->kind != '<') {
        const Node *all = node_for(reader, ll_read_value(reader, plain_type(vector_of(LANE_I32, count))).ref);
        if (all->op != OP_UNDEF && (all->op != OP_CONST || const_bits(all) >= limit))
            REFUSE(reader, "the mask of a shufflevector must be a constant that picks lanes of its operands");
        for (unsigned i = 0; i < count; i++)
            lanes[i] = (int16_t)(all->op == OP_UNDEF ? ANY_LANE : (int)const_bits(all));
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        expect(reader, i ? ',' : '<');
        ll_expect_type(reader, index_type);
        const Token *token = peek(reader);
        bool is_any = is_keyword_in(reader, KEYWORD_UNDEF, KEYWORD_POISON);
        if (!is_any && token->kind != TOKEN_INTEGER)
            ll_fail_expecting(&reader->lexer, "the number of a lane of the operands");
        if (!is_any && token->number >= limit) REFUSE(reader, "the operands have no lane %d", (int)token->number);
        lanes[i] = (int16_t)(is_any ? ANY_LANE : (int)token->number);
        advance(reader);
    }
    expect(reader, '>');
}

// The scalar that every lane of the shuffle gets, if it was just inserted; else 0.
static Ref splatted_scalar(const Reader *reader, Ref source, const int16_t *lanes, unsigned count) {
    const Node *insert = node_for(reader, source);
    if (insert->op != OP_INSERT) return 0;
    const Node *index = node_for(reader, insert->args[2]);
    if (index->op != OP_CONST) return 0;
    for (unsigned i = 0; i < count; i++)
        if (lanes[i] != ANY_LANE && (uint64_t)lanes[i] != const_bits(index)) return 0;
    return insert->args[1];
}

Ref ll_shuffle(Reader *reader, Ref a, Ref b, const int16_t *lanes, unsigned count) {
    Ref scalar = splatted_scalar(reader, a, lanes, count);
    if (!scalar) return build_shuffle(&reader->builder, a, b, lanes, count);
    return build_cast(&reader->builder, OP_SPLAT, vector_of(node_for(reader, a)->type, count), scalar);
}

static Value read_shuffle(Reader *reader) {
    Value a = read_vector_operand(reader), b = read_second_operand(reader, a.type, true);
    expect(reader, ',');
    LlvmType mask = read_type(reader), type = {with_lane(mask.held, a.type.held), a.type.bits};
    if (!is_vector(mask.held) || mask.bits != 32 || is_scalable(mask.held) != is_scalable(a.type.held))
        ll_fail_type(reader, mask, "a vector of i32");
    if (is_scalable(mask.held)) {
        Value picks = ll_read_value(reader, mask);
        if (!is_known(reader, picks) || known_bits_of(reader, picks))
            REFUSE(reader, "a shufflevector of scalable vectors must be a splat of lane 0");
        return ll_splat(reader, type, ll_extract_lane(reader, a, lane_index(reader, 0)));
    }
    unsigned count = lane_count(mask.held);
    int16_t *lanes = NEW_ARRAY(reader->scratch, int16_t, count);
    read_shuffle_lanes(reader, lanes, count, 2 * lane_count(a.type.held));
    Value result = ll_new_value(reader, type);
    for (unsigned i = 0; i < limb_count(type); i++) {
        Ref limb = ll_shuffle(reader, parts_of(&a)[i], parts_of(&b)[i], lanes, count);
        bool may_have_junk = node_for(reader, limb)->op != OP_SPLAT;
        parts_of(&result)[i] = may_have_junk ? ll_wrap(reader, ll_part(reader, type, i).type, limb) : limb;
    }
    return result;
}

static Member read_member_path(Reader *reader, LlvmType type) {
    Member found = {.type = type};
    expect(reader, ',');
    do {
        Member inner = ll_member(reader, found.type, read_count(reader));
        found = (Member){.type = inner.type, .first_part = found.first_part + inner.first_part};
    } while (accept_operand_comma(reader));
    return found;
}

static Value read_extract_value(Reader *reader) {
    Value whole = ll_read_operand(reader);
    Member member = read_member_path(reader, whole.type);
    Ref *parts = whole.parts + member.first_part;
    return is_split(member.type) ? (Value){.type = member.type, .parts = parts} : value_of(member.type, *parts);
}

static Value read_insert_value(Reader *reader) {
    Value whole = ll_read_operand(reader), given = read_next_operand(reader);
    Member member = read_member_path(reader, whole.type);
    require_type(reader, given.type, member.type);
    whole.parts = arena_copy(reader->scratch, whole.parts, ll_part_count(reader, whole.type) * sizeof(Ref));
    memcpy(whole.parts + member.first_part, parts_of(&given), ll_part_count(reader, given.type) * sizeof(Ref));
    return whole;
}

static inline Value read_operands(Reader *reader, Keyword keyword, unsigned flags, bool is_constant_expression) {
    Op op = ll_keywords[keyword].meaning;
    if (keyword <= KEYWORD_FDIV || keyword == KEYWORD_FREM)
        return read_binary(reader, op, flags, is_constant_expression);
    if (keyword <= KEYWORD_BITCAST) return read_cast(reader, op, flags);
    switch (keyword) {
    case KEYWORD_FNEG: return read_negation(reader, flags);
    case KEYWORD_SELECT: return read_select(reader, flags);
    case KEYWORD_FREEZE: return read_freeze(reader);
    case KEYWORD_GETELEMENTPTR: return ll_read_element_address(reader, flags);
    case KEYWORD_EXTRACTELEMENT: return read_extract_element(reader);
    case KEYWORD_INSERTELEMENT: return read_insert_element(reader);
    case KEYWORD_SHUFFLEVECTOR: return read_shuffle(reader);
    case KEYWORD_EXTRACTVALUE: return read_extract_value(reader);
    case KEYWORD_INSERTVALUE: return read_insert_value(reader);
    case KEYWORD_ALLOCA: return ll_read_alloca(reader);
    case KEYWORD_LOAD: return ll_read_load(reader, flags);
    case KEYWORD_STORE: ll_read_store(reader, flags); return (Value){0};
    case KEYWORD_CALL: return ll_read_call(reader, flags);
    case KEYWORD_INVOKE:
        ll_require_exceptions(reader, "invoke");
        reader->scope.is_invoking = true;
        reader->scope.landing = (Landing){0};
        return ll_read_call(reader, flags | INVOKES);
    case KEYWORD_VA_ARG: return ll_read_va_arg(reader);
    case KEYWORD_ATOMICRMW:
    case KEYWORD_CMPXCHG:
    case KEYWORD_FENCE: return ll_read_atomic(reader, keyword);
    default: REFUSE(reader, "the instruction %s is not supported", ll_keywords[keyword].spelling);
    }
}

Value ll_read_instruction(Reader *reader, bool is_constant_expression) {
    reader->statement = peek(reader)->start;
    unsigned flags = 0;
    if (is_keyword_in(reader, KEYWORD_TAIL, KEYWORD_NOTAIL)) {
        flags = peek(reader)->keyword == KEYWORD_MUSTTAIL ? MUST_TAIL
                : peek(reader)->keyword == KEYWORD_TAIL   ? MAY_TAIL
                                                          : 0;
        advance(reader);
        if (peek(reader)->keyword != KEYWORD_CALL) ll_fail_expecting(&reader->lexer, "call");
    }
    if (!is_keyword_in(reader, KEYWORD_ADD, KEYWORD_CALLBR)) ll_fail_expecting(&reader->lexer, "an instruction");
    Keyword keyword = peek(reader)->keyword;
    advance(reader);
    flags |= read_flags(reader);
    if (keyword == KEYWORD_ICMP || keyword == KEYWORD_FCMP)
        return read_compare(reader, keyword == KEYWORD_FCMP, flags, is_constant_expression);
    if (is_constant_expression) {
        if (accept_keyword(reader, KEYWORD_INRANGE)) ll_skip_group(&reader->lexer);
        expect(reader, '(');
    }
    Value value = read_operands(reader, keyword, flags, is_constant_expression);
    if (is_constant_expression) expect(reader, ')');
    return value;
}
