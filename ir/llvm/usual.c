// The statements that make up most of any function, on plain types. Each reader starts after the instruction's word,
// and builds its node only once it has come to the end. It returns a void value if it has given up.
#include "ir/llvm/intrinsics.h"
#include "ir/llvm/scanner.h"

const char ll_nowhere[LOOKAHEAD] = {0};

static inline Lane scan_lane(Scanner *scanner) {
    if (*scanner->at == 'i')
        return scan_if(scanner, "i32")   ? LANE_I32
               : scan_if(scanner, "i64") ? LANE_I64
               : scan_if(scanner, "i16") ? LANE_I16
               : scan_if(scanner, "i8")  ? LANE_I8
               : scan_if(scanner, "i1")  ? LANE_I1
                                         : LANE_VOID;
    return scan_if(scanner, "ptr")      ? LANE_PTR
           : scan_if(scanner, "float")  ? LANE_F32
           : scan_if(scanner, "double") ? LANE_F64
                                        : LANE_VOID;
}

// Whoever calls this expects a space, a comma or the end next, and so gives up on `i128` or `i8*`.
Type ll_scan_type(Scanner *scanner) {
    if (*scanner->at != '<') return scan_lane(scanner);
    uint64_t count;
    Scanner inner = {scanner->reader, scan_digits(scanner->at + 1, &count)};
    Lane lane = inner.at - scanner->at < 6 && count - 1 < MAX_LANES && scan_if(&inner, " x ") ? scan_lane(&inner) : 0;
    if (!lane || *inner.at != '>') return 0;
    scanner->at = inner.at + 1;
    return vector_of(lane, (unsigned)count);
}

static inline bool scan_integer(Scanner *scanner, uint64_t *number) {
    bool is_negative = *scanner->at == '-';
    if (!is_decimal_digit(scanner->at[is_negative])) return give_up(scanner);
    scanner->at = scan_digits(scanner->at + is_negative, number);
    if (is_negative) *number = -*number;
    return true;
}

APART static Ref scan_constant(Scanner *scanner, Type type) {
    Builder *builder = &scanner->reader->builder;
    uint64_t number;
    if (!type) return give_up(scanner);
    if (is_integer(type) && !is_vector(type))
        return scan_integer(scanner, &number) ? build_const(builder, type, number) : 0;
    if (scan_if(scanner, "poison")) return build_undef(builder, type);
    if (scan_if(scanner, "zeroinitializer")) return build_const(builder, type, 0);
    if (!is_integer(type) || !scan_if(scanner, "splat (") || scan_lane(scanner) != lane_of(type))
        return give_up(scanner);
    scan(scanner, " ");
    if (!scan_integer(scanner, &number)) return 0;
    scan(scanner, ")");
    return build_const(builder, type, number);
}

static inline Ref use_if_it_fits(Scanner *scanner, const Local *local, Type type, const char *at) {
    if (!type || !same_type(local->value.type, plain_type(type))) return give_up(scanner);
    note_use(scanner->reader, local, at);
    return local->value.ref;
}

APART static Ref scan_named_value(Scanner *scanner, Type type) {
    Token name = scan_name(scanner, '%');
    return has_given_up(scanner) ? 0 : use_if_it_fits(scanner, local_named(scanner->reader, &name), type, name.start);
}

Ref ll_scan_value(Scanner *scanner, Type type) {
    const char *start = scanner->at;
    if (*start != '%') return scan_constant(scanner, type);
    uint64_t number;
    const char *end = scan_digits(start + 1, &number);
    const Scope *scope = &scanner->reader->scope;
    if ((size_t)(end - start) - 2 > 8 || number >= scope->numbered.count || is_name_character(*end))
        return scan_named_value(scanner, type);
    scanner->at = end;
    return use_if_it_fits(scanner, &scope->numbered.items[number], type, start);
}

// A word of lower-case letters, with the space after it.
static inline Keyword scan_keyword(Scanner *scanner) {
    size_t length;
    Keyword keyword = find_plain_keyword(&scanner->reader->lexer, scanner->at, &length);
    if (!keyword || scanner->at[length] != ' ') return give_up(scanner);
    scanner->at += length + 1;
    return keyword;
}

static inline Type scan_flags_and_type(Scanner *scanner, unsigned *flags) {
    if (scan_if(scanner, "inbounds ")) *flags |= ll_keywords[KEYWORD_INBOUNDS].meaning;
    if (scan_if(scanner, "nuw ")) *flags |= ll_keywords[KEYWORD_NUW].meaning;
    if (scan_if(scanner, "nsw ")) *flags |= ll_keywords[KEYWORD_NSW].meaning;
    for (;;) {
        Type type = ll_scan_type(scanner);
        if (type) return type;
        Keyword flag = scan_keyword(scanner);
        if (flag < KEYWORD_NSW || flag > KEYWORD_FAST) return give_up(scanner);
        *flags |= ll_keywords[flag].meaning;
    }
}

static inline Value scan_value_after(Scanner *scanner, const char *before, Type type) {
    scan(scanner, before);
    return value_of(plain_type(type), ll_scan_value(scanner, type));
}

// A comma, a type and a value.
static inline Value scan_next_operand(Scanner *scanner) {
    scan(scanner, ", ");
    Type type = ll_scan_type(scanner);
    return scan_value_after(scanner, " ", type);
}

static const Value no_value = {0};

static Value scan_binary(Scanner *scanner, Op op) {
    unsigned flags = 0;
    Type type = scan_flags_and_type(scanner, &flags);
    Value a = scan_value_after(scanner, " ", type), b = scan_value_after(scanner, ", ", type);
    if (!is_at_end(scanner) || (op >= OP_FADD ? !is_float(type) : !is_integer(type))) return no_value;
    Node node = binary_node(scanner->reader, op, flags, b);
    node.type = type;
    node.args[0] = a.ref;
    node.args[1] = b.ref;
    return value_of(a.type, build_in_place(&scanner->reader->builder, &node));
}

static Value scan_cast(Scanner *scanner, Op op) {
    unsigned flags = 0;
    Type from = scan_flags_and_type(scanner, &flags);
    Value value = scan_value_after(scanner, " ", from);
    scan(scanner, " to ");
    Type to = ll_scan_type(scanner);
    return to && is_at_end(scanner) ? ll_cast(scanner->reader, op, value, plain_type(to), flags) : no_value;
}

static Value scan_compare(Scanner *scanner, bool is_float_compare) {
    unsigned flags = 0;
    Keyword word = scan_keyword(scanner);
    for (; word >= KEYWORD_NSW && word <= KEYWORD_FAST; word = scan_keyword(scanner))
        flags |= ll_keywords[word].meaning;
    Type type = ll_scan_type(scanner);
    Value a = scan_value_after(scanner, " ", type), b = scan_value_after(scanner, ", ", type);
    return is_at_end(scanner) ? ll_compare_by_word(scanner->reader, is_float_compare, word, a, b, flags) : no_value;
}

static Value scan_select(Scanner *scanner) {
    unsigned flags = 0;
    Type mask = scan_flags_and_type(scanner, &flags);
    Value condition = scan_value_after(scanner, " ", mask), a = scan_next_operand(scanner);
    Value b = scan_next_operand(scanner);
    if (!is_at_end(scanner) || a.type.held != b.type.held || (mask != LANE_I1 && mask != mask_of(a.type.held)))
        return no_value;
    return ll_select(scanner->reader, condition.ref, a, b, flags & FAST_MATH_FLAGS);
}

static Value scan_element_address(Scanner *scanner) {
    unsigned flags = 0;
    Type element = scan_flags_and_type(scanner, &flags);
    Value base = scan_value_after(scanner, ", ptr ", LANE_PTR), index = scan_next_operand(scanner);
    if (!is_at_end(scanner) || !is_integer(index.type.held) || is_vector(index.type.held)) return no_value;
    return value_of(base.type, ll_element_address(scanner->reader, base.ref, plain_type(element), index, flags));
}

// A load, or the store of a value.
static Value scan_access(Scanner *scanner, bool stores) {
    unsigned flags = 0;
    Type type = scan_flags_and_type(scanner, &flags);
    Ref stored = stores ? scan_value_after(scanner, " ", type).ref : 0;
    Ref address = scan_value_after(scanner, ", ptr ", LANE_PTR).ref;
    uint64_t alignment = 0;
    scan(scanner, ", align ");
    scan_integer(scanner, &alignment);
    if (!is_at_end(scanner) || type == LANE_I1 || !is_power_of_two(alignment) || alignment > 1 << 30) return no_value;
    return value_of(plain_type(type), ll_access(scanner->reader, type, stored, address, 0, (uint32_t)alignment, flags));
}

static Value scan_insert(Scanner *scanner) {
    Type type = ll_scan_type(scanner);
    Value vector = scan_value_after(scanner, " ", type), lane = scan_next_operand(scanner);
    uint64_t index = 0;
    if (!scan_if(scanner, ", i64 ")) scan(scanner, ", i32 ");
    scan_integer(scanner, &index);
    if (!is_at_end(scanner) || !is_vector(type) || lane.type.held != lane_of(type)) return no_value;
    return value_of(vector.type, build_insert(&scanner->reader->builder, vector.ref, lane.ref, (unsigned)index));
}

static void scan_picks(Scanner *scanner, int16_t *picks, unsigned count, unsigned limit) {
    if (scan_if(scanner, " zeroinitializer")) {
        memset(picks, 0, count * sizeof *picks);
        return;
    }
    Scanner list = *scanner;
    scan(&list, " <i32 ");
    for (int16_t *pick = picks, *last = picks + count - 1;; pick++) {
        uint64_t lane = UINT64_MAX;
        if (is_decimal_digit(*list.at)) list.at = scan_digits(list.at, &lane);
        if (lane >= limit) scan(&list, "poison");
        *pick = (int16_t)lane;
        if (pick == last) break;
        scan(&list, ", i32 ");
    }
    scan(&list, ">");
    *scanner = list;
}

static Value scan_shuffle(Scanner *scanner) {
    Type type = ll_scan_type(scanner);
    Value a = scan_value_after(scanner, " ", type), b = scan_next_operand(scanner);
    scan(scanner, ", ");
    Type mask = ll_scan_type(scanner);
    if (!is_vector(type) || b.type.held != type || !is_vector(mask) || lane_of(mask) != LANE_I32) return no_value;
    int16_t *picks = NEW_ARRAY(scanner->reader->scratch, int16_t, lane_count(mask));
    scan_picks(scanner, picks, lane_count(mask), 2 * lane_count(type));
    if (!is_at_end(scanner)) return no_value;
    return plain_value(scanner->reader, ll_shuffle(scanner->reader, a.ref, b.ref, picks, lane_count(mask)));
}

// Of an intrinsic that an earlier call has looked up, with no attributes.
static Value scan_call(Scanner *scanner) {
    Reader *reader = scanner->reader;
    unsigned flags = 0;
    Type type = scan_flags_and_type(scanner, &flags);
    scan(scanner, " ");
    Token name = scan_name(scanner, '@');
    if (!scan_if(scanner, "(") || !is_reserved_name(&name)) return no_value;
    const Global *callee = ll_global(reader, &name);
    if (!callee->intrinsic || callee->construct) return no_value;
    reader->scope.arguments.count = 0;
    do {
        Type given = ll_scan_type(scanner);
        PUSH(reader->scratch, reader->scope.arguments, (Argument){.value = scan_value_after(scanner, " ", given)});
    } while (scan_if(scanner, ", "));
    scan(scanner, ")");
    if (!is_at_end(scanner)) return no_value;
    return ll_build_intrinsic(reader, callee, &name, plain_type(type), false, flags & FAST_MATH_FLAGS);
}

static inline Value scan_instruction(Scanner *scanner) {
    Keyword keyword = scan_keyword(scanner);
    switch (keyword) {
    case KEYWORD_GETELEMENTPTR: return scan_element_address(scanner);
    case KEYWORD_LOAD: return scan_access(scanner, false);
    case KEYWORD_ICMP:
    case KEYWORD_FCMP: return scan_compare(scanner, keyword == KEYWORD_FCMP);
    case KEYWORD_SELECT: return scan_select(scanner);
    case KEYWORD_INSERTELEMENT: return scan_insert(scanner);
    case KEYWORD_SHUFFLEVECTOR: return scan_shuffle(scanner);
    case KEYWORD_TAIL: scan(scanner, "call "); return scan_call(scanner);
    case KEYWORD_CALL: return scan_call(scanner);
    default:
        if (keyword < KEYWORD_ADD || keyword > KEYWORD_BITCAST) return no_value;
        return (keyword <= KEYWORD_FDIV ? scan_binary : scan_cast)(scanner, ll_keywords[keyword].meaning);
    }
}

static inline bool scan_statement(Scanner *scanner) {
    scanner->reader->statement = scanner->at;
    if (*scanner->at != '%') return scan_if(scanner, "store ") && scan_access(scanner, true).type.held;
    Token name = scan_name(scanner, '%');
    scan(scanner, " = ");
    scanner->reader->statement = scanner->at;
    Value value = scan_instruction(scanner);
    if (!value.type.held) return false;
    define_value(scanner->reader, &name, value);
    return true;
}

// The only attachment that is frequent and means nothing to us.
static inline void skip_alias_type(Scanner *scanner) {
    Scanner rest = *scanner;
    uint64_t ignored;
    if (scan_if(&rest, ", !tbaa !") && is_decimal_digit(*rest.at)) scanner->at = scan_digits(rest.at, &ignored);
}

bool ll_read_usual_statements(Reader *reader) {
    Position next = position_of(reader);
    const char *first = next.at;
    for (;;) {
        Scanner scanner = scanner_at(reader, next.at);
        Ref first_node = reader->builder.function->nodes.count;
        reader->builder.line = reader->scope.source_line ? reader->scope.source_line : next.line;
        if (!scan_statement(&scanner)) break;
        skip_alias_type(&scanner);
        if (scan_if(&scanner, "\n  ")) {
            next = (Position){scanner.at, next.line + 1};
            continue;
        }
        ll_seek(&reader->lexer, (Position){scanner.at, next.line});
        ll_read_attachments(reader, first_node);
        next = position_of(reader);
    }
    if (next.at != peek(reader)->start) ll_seek(&reader->lexer, next);
    return next.at != first;
}
