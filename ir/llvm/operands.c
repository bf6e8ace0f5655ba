// Operands: local names and constants.
#include "ir/cfg.h"
#include "ir/evaluate.h"
#include "ir/llvm/state.h"

#include <stdio.h>
#include <stdlib.h>

void ll_fail_type(Reader *reader, LlvmType type, const char *expected) {
    ll_refuse_long_float(reader, type);
    REFUSE(reader, "expected %s, not %s", expected, ll_type_name(reader, type).text);
}

Local *ll_add_local(Reader *reader, const Token *name) {
    Scope *scope = &reader->scope;

    // Numbers may have gaps, so one that no text of this size would count up to is taken as a name.
    if (name->is_numbered && name->number < (uint64_t)(reader->lexer.end - reader->lexer.text)) {
        EXTEND(reader->scratch, scope->numbered, name->number + 1);
        return &scope->numbered.items[name->number];
    }
    uint32_t id = intern(&scope->names, reader->scratch, name->name, name->length);
    EXTEND(reader->scratch, scope->named, id);
    return &scope->named.items[id - 1];
}

static Value undefined_value(Reader *reader, LlvmType type);

APART static Value use_unknown(Reader *reader, const Token *name, LlvmType type) {
    if (reader->is_surveying) return undefined_value(reader, type);
    Value value = local_named(reader, name)->value;
    if (is_void(value.type))
        ll_fail_at(&reader->lexer, name->start, "%%%.*s is not defined before this use", shown_length(name),
                   name->name);
    ll_fail_at(&reader->lexer, name->start, "%%%.*s is %s, but is used as %s", shown_length(name), name->name,
               ll_type_name(reader, value.type).text, ll_type_name(reader, type).text);
}

void ll_note_distant_use(Reader *reader, BlockId defined_in, const char *at) {
    PUSH(reader->scratch, reader->scope.distant_uses, (DistantUse){defined_in, reader->builder.block, at});
}

void ll_check_distant_uses(Reader *reader) {
    if (!reader->scope.distant_uses.count) return;
    const Cfg *cfg = analyze_cfg(reader->builder.function, reader->scratch);
    FOR_EACH (const DistantUse, use, reader->scope.distant_uses) {
        if (!is_reachable(cfg, use->used_in)) continue;
        if (is_reachable(cfg, use->defined_in) && dominates(cfg, use->defined_in, use->used_in)) continue;
        ll_seek(&reader->lexer, (Position){.at = use->at});
        const Token *name = peek(reader);
        REFUSE_TOKEN(reader, "%%%.*s is not defined on every path to this use", shown_length(name), name->name);
    }
}

static inline Value use_local(Reader *reader, const Token *name, LlvmType type) {
    const Local *local = local_named(reader, name);
    if (!same_type(local->value.type, type)) return use_unknown(reader, name, type);
    note_use(reader, local, name->start);
    return local->value;
}

Value ll_local_value(Reader *reader, const Token *name, LlvmType type) { return use_local(reader, name, type); }

Value ll_new_value(Reader *reader, LlvmType type) {
    Value value = {.type = type};
    if (is_split(type)) value.parts = NEW_ARRAY(reader->scratch, Ref, ll_part_count(reader, type));
    return value;
}

Value ll_constant(Reader *reader, LlvmType type, int64_t number) {
    if (!is_split(type))
        return value_of(type, build_const(&reader->builder, type.held, (uint64_t)number & low_bits(type.bits)));
    Value value = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++)
        value.parts[i] = ll_constant(reader, ll_part(reader, type, i).type, i ? -(number < 0) : number).ref;
    return value;
}

// An odd integer has to keep its upper bits clear, so it becomes zero.
static Value undefined_value(Reader *reader, LlvmType type) {
    Value value = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++) {
        LlvmType part = ll_part(reader, type, i).type;
        parts_of(&value)[i] =
            is_plain(part) ? build_undef(&reader->builder, part.held) : ll_constant(reader, part, 0).ref;
    }
    return value;
}

static Value read_wide_literal(Reader *reader, LlvmType type) {
    const Token *token = peek(reader);
    uint32_t digits[2 * MAX_LIMBS] = {0}, count = 2 * limb_count(type);
    for (const char *at = token->name + !is_decimal_digit(*token->name); is_decimal_digit(*at); at++) {
        uint64_t carry = (uint64_t)(*at - '0');
        for (uint32_t i = 0; i < count; i++, carry >>= 32) digits[i] = (uint32_t)(carry += digits[i] * UINT64_C(10));
    }
    Value value = ll_new_value(reader, type);
    bool is_negative = *token->name == '-', carry = true;
    for (uint32_t i = 0; i < count / 2; i++) {
        uint64_t limb = digits[2 * i] | (uint64_t)digits[2 * i + 1] << 32;
        if (is_negative) limb = ~limb + carry;
        carry &= !limb;
        value.parts[i] = ll_constant(reader, ll_part(reader, type, i).type, (int64_t)limb).ref;
    }
    advance(reader);
    return value;
}

// strtod never sees the decimal point, which depends on the host program's locale.
static double decimal_value(Reader *reader) {
    const Token *token = peek(reader);
    const char *at = token->name;
    char digits[840], *end;
    size_t count = 0;
    long exponent = 0;
    if (token->length > 800) REFUSE_TOKEN(reader, "this number is too long");
    if (*at == '-' || *at == '+') digits[count++] = *at++;
    if (!is_decimal_digit(*at)) ll_fail_expecting(&reader->lexer, "a number");
    while (is_decimal_digit(*at)) digits[count++] = *at++;
    if (*at == '.')
        for (at++; is_decimal_digit(*at); exponent--) digits[count++] = *at++;
    if (*at == 'e' || *at == 'E') {
        exponent += max_of(-9000, min_of(strtol(at + 1, &end, 10), 9000));
        at = end;
    }
    if (at != token->name + token->length) ll_fail_expecting(&reader->lexer, "a number");
    digits[count++] = 'e';
    digits[count++] = exponent < 0 ? '-' : '+';
    for (long unit = 1000; unit; unit /= 10) digits[count++] = (char)('0' + labs(exponent) / unit % 10);
    digits[count] = '\0';
    return strtod(digits, NULL);
}

static uint64_t float_literal(Reader *reader, Lane lane) {
    const Token *token = peek(reader);
    if (token->name[0] != '0' || token->name[1] != 'x') return float_bits(lane, decimal_value(reader));
    const char *at = token->name + 2;
    bool has_own_bits = (*at == 'H' && lane == LANE_F16) || (*at == 'R' && lane == LANE_BF16);
    uint64_t bits = 0;
    for (at += has_own_bits; hex_digit(*at) < 16; at++) bits = bits << 4 | hex_digit(*at);
    if (at != token->name + token->length) ll_fail_expecting(&reader->lexer, "a number of this type");
    if (has_own_bits || lane == LANE_F64) return bits & lane_ones(lane);
    // The bits are those of a double. Converting a NaN could change its payload.
    double number = float_value(LANE_F64, bits);
    if (number == number) return float_bits(lane, number);
    uint64_t payload = (bits & low_bits(52)) >> (52 - fraction_bits(lane));
    uint64_t exponent = (lane_sign_bit(lane) - 1) & ~low_bits(fraction_bits(lane));
    return (bits >> 63 ? lane_sign_bit(lane) : 0) | exponent | (payload ? payload : 1);
}

bool ll_accept_literal(Reader *reader, LlvmType type, uint64_t *bits) {
    const Token *token = peek(reader);
    if (is_vector(type.held) || is_split(type)) return false;
    if (token->kind == TOKEN_INTEGER && is_integer(type.held))
        *bits = token->number & low_bits(type.bits);
    else if (token->kind == TOKEN_FLOAT && is_float(type.held))
        *bits = float_literal(reader, lane_of(type.held));
    else if (is_keyword_in(reader, KEYWORD_TRUE, KEYWORD_FALSE) && type.held == LANE_I1)
        *bits = token->keyword == KEYWORD_TRUE;
    else
        return false;
    advance_to(reader, reader->lexer.next);
    return true;
}

void ll_expect_type(Reader *reader, LlvmType type) { require_type(reader, read_type(reader), type); }

static Value read_nested_value(Reader *reader, LlvmType type) {
    enter_nesting(reader);
    Value value = ll_read_value(reader, type);
    reader->nesting--;
    return value;
}

static Value read_wide_vector_constant(Reader *reader, LlvmType type) {
    Value vector = ll_constant(reader, type, 0);
    if (type.bits * lane_count(type.held) > MAX_INTEGER_BITS * 4) ll_fail_type(reader, type, "a shorter constant");
    for (unsigned i = 0; i < lane_count(type.held); i++) {
        expect(reader, i ? ',' : '<');
        ll_expect_type(reader, element_type(type));
        vector = ll_insert_lane(reader, vector, read_nested_value(reader, element_type(type)), lane_index(reader, i));
    }
    expect(reader, '>');
    return vector;
}

// A lane that is no number, such as an address, is inserted afterwards. An undefined one repeats a defined one.
static Value read_vector_constant(Reader *reader, LlvmType type) {
    Builder *builder = &reader->builder;
    unsigned count = lane_count(type.held), first_number = count;
    uint64_t *lanes = NEW_ARRAY(reader->scratch, uint64_t, count);
    if (is_integer(type.held) && ll_scan_lanes(&reader->lexer, type.bits, count, lanes))
        return value_of(type, build_lanes(builder, type.held, lanes));
    Ref *others = NEW_ZEROED(reader->scratch, Ref, count);
    for (unsigned i = 0; i < count; i++) {
        expect(reader, i ? ',' : '<');
        ll_expect_type(reader, element_type(type));
        if (!ll_accept_literal(reader, element_type(type), &lanes[i]))
            others[i] = read_nested_value(reader, element_type(type)).ref;
        else if (first_number == count)
            first_number = i;
    }
    expect(reader, '>');
    for (unsigned i = 0; i < count; i++) {
        if (node_of(builder, others[i])->op == OP_CONST) {
            lanes[i] = const_bits(node_of(builder, others[i]));
            others[i] = 0;
        } else if (others[i]) {
            lanes[i] = first_number < count ? lanes[first_number] : 0;
        }
    }
    Ref vector = build_lanes(builder, type.held, lanes);
    for (unsigned i = 0; i < count; i++)
        if (others[i]) vector = build_insert(builder, vector, others[i], i);
    return value_of(type, vector);
}

char ll_open_members(Reader *reader, LlvmType type) {
    bool is_array = aggregate_of(reader, type)->is_array, is_packed = !is_array && accept(reader, '<');
    expect(reader, is_array ? '[' : '{');
    enter_nesting(reader);
    return is_array ? ']' : is_packed ? '>' : '}';
}

void ll_close_members(Reader *reader, char closing) {
    reader->nesting--;
    if (closing == '>') expect(reader, '}');
    expect(reader, closing);
}

static Value read_aggregate_constant(Reader *reader, LlvmType type) {
    Value value = ll_new_value(reader, type);
    char closing = ll_open_members(reader, type);
    for (uint64_t i = 0; i < aggregate_of(reader, type)->count; i++) {
        if (i) expect(reader, ',');
        Member member = ll_member(reader, type, i);
        ll_expect_type(reader, member.type);
        Value given = ll_read_value(reader, member.type);
        memcpy(value.parts + member.first_part, parts_of(&given), ll_part_count(reader, member.type) * sizeof(Ref));
    }
    ll_close_members(reader, closing);
    return value;
}

static Value read_string_constant(Reader *reader, LlvmType type) {
    if (peek(reader)->kind != TOKEN_STRING) ll_fail_expecting(&reader->lexer, "a string");
    char *bytes = arena_allocate(reader->scratch, peek(reader)->length);
    size_t count = ll_unescape(peek(reader), bytes);
    if (!is_aggregate(type) || count != ll_part_count(reader, type) || count != ll_size_of(reader, type))
        REFUSE_TOKEN(reader, "this string of %zu bytes does not fit its type", count);
    Value value = ll_new_value(reader, type);
    for (uint32_t i = 0; i < count; i++)
        value.parts[i] = ll_constant(reader, ll_part(reader, type, i).type, bytes[i]).ref;
    advance(reader);
    return value;
}

static Value read_symbol_address(Reader *reader, LlvmType type) {
    const Token *name = peek(reader);
    if (name->kind != TOKEN_GLOBAL) ll_fail_expecting(&reader->lexer, "a global name");
    require_type(reader, plain_type(LANE_PTR), type);
    Global *global = ll_global(reader, name);
    SymbolId symbol = ll_symbol(reader, global, name);
    global->is_address_taken = true;
    advance(reader);
    Ref address = build_verbatim(&reader->builder, &(Node){.op = OP_SYMBOL, .type = LANE_PTR, .aux = symbol});
    bool is_shared = !symbol_at(reader->module, symbol)->threading;
    return value_of(type, is_shared ? address : build_unary(&reader->builder, OP_THREAD_ADDRESS, address));
}

static Value read_splat_constant(Reader *reader, LlvmType type) {
    if (!is_vector(type.held)) ll_fail_type(reader, type, "a vector");
    expect(reader, '(');
    ll_expect_type(reader, element_type(type));
    Value lane = read_nested_value(reader, element_type(type));
    expect(reader, ')');
    return ll_splat(reader, type, lane);
}

static Value read_constant_expression(Reader *reader, LlvmType type) {
    const char *statement = reader->statement;
    enter_nesting(reader);
    Value value = ll_read_instruction(reader, true);
    require_type(reader, value.type, type);
    reader->nesting--;
    reader->statement = statement;
    return value;
}

static _Noreturn void fail_expecting_value(Reader *reader, LlvmType type) {
    char expected[80];
    snprintf(expected, sizeof expected, "a value of type %s", ll_type_name(reader, type).text);
    ll_fail_expecting(&reader->lexer, expected);
}

static Value read_word_constant(Reader *reader, LlvmType type) {
    if (is_keyword_in(reader, KEYWORD_ADD, KEYWORD_ADDRSPACECAST)) return read_constant_expression(reader, type);
    if (accept_keyword(reader, KEYWORD_UNDEF) || accept_keyword(reader, KEYWORD_POISON))
        return undefined_value(reader, type);
    if (accept_keyword(reader, KEYWORD_ZEROINITIALIZER) ||
        (type.held == LANE_PTR && accept_keyword(reader, KEYWORD_NULL)))
        return ll_constant(reader, type, 0);
    if (accept_keyword(reader, KEYWORD_SPLAT)) return read_splat_constant(reader, type);
    if (accept_keyword(reader, KEYWORD_C)) return read_string_constant(reader, type);
    if (accept_keyword(reader, KEYWORD_DSO_LOCAL_EQUIVALENT) || accept_keyword(reader, KEYWORD_NO_CFI))
        return read_symbol_address(reader, type);
    if (type.held == LANE_PTR && accept_keyword(reader, KEYWORD_BLOCKADDRESS)) return ll_read_block_address(reader);
    fail_expecting_value(reader, type);
}

static Value read_long_float_constant(Reader *reader, LlvmType type) {
    uint64_t words[2];
    ll_read_long_float(reader, type, words);
    Value value = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++) {
        Type part = ll_part(reader, type, i).type.held;
        value.parts[i] = is_vector(part) ? build_lanes(&reader->builder, part, words)
                                         : build_const(&reader->builder, part, words[i]);
    }
    return value;
}

static Value read_constant(Reader *reader, LlvmType type) {
    unsigned kind = peek(reader)->kind;
    uint64_t bits;
    if (ll_accept_literal(reader, type, &bits)) return value_of(type, build_const(&reader->builder, type.held, bits));
    if (kind == TOKEN_WORD) return read_word_constant(reader, type);
    if (kind == TOKEN_GLOBAL) return read_symbol_address(reader, type);
    if (kind == TOKEN_INTEGER && is_wide(type) && !is_vector(type.held)) return read_wide_literal(reader, type);
    if (is_long_float(reader, type)) return read_long_float_constant(reader, type);
    if (is_aggregate(type)) return read_aggregate_constant(reader, type);
    if (kind == '<' && is_vector(type.held) && !is_scalable(type.held))
        return is_wide(type) ? read_wide_vector_constant(reader, type) : read_vector_constant(reader, type);
    fail_expecting_value(reader, type);
}

Value ll_read_value(Reader *reader, LlvmType type) {
    const Token *name = peek(reader);
    if (name->kind != TOKEN_LOCAL) return read_constant(reader, type);
    Value value = use_local(reader, name, type);
    advance_to(reader, reader->lexer.next);
    return value;
}

Value ll_read_operand(Reader *reader) { return ll_read_value(reader, read_type(reader)); }

Value ll_read_next_value(Reader *reader, LlvmType type) {
    expect(reader, ',');
    return ll_read_value(reader, type);
}
