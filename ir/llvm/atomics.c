// Atomic instructions. What the IR has no operation for is a loop round `atomic_replace`.
#include "ir/edit.h"
#include "ir/llvm/state.h"

typedef struct {
    const char *name;
    Op op;     // an atomic one, or what the loop computes
    Cond cond; // for those that select
} Update;

static const Update updates[] = {
    {"xchg", .op = OP_ATOMIC_SWAP},  {"add", .op = OP_ATOMIC_ADD},    {"sub", .op = OP_ATOMIC_ADD},
    {"and", .op = OP_ATOMIC_AND},    {"or", .op = OP_ATOMIC_OR},      {"xor", .op = OP_ATOMIC_XOR},
    {"nand", .op = OP_AND},          {"max", .op = OP_SMAX},          {"min", .op = OP_SMIN},
    {"umax", .op = OP_UMAX},         {"umin", .op = OP_UMIN},         {"usub_sat", .op = OP_USUB_SAT},
    {"fadd", .op = OP_FADD},         {"fsub", .op = OP_FSUB},         {"fmax", .op = OP_MAXNUM},
    {"fmin", .op = OP_MINNUM},       {"fmaximum", .op = OP_MAXIMUM},  {"fminimum", .op = OP_MINIMUM},
    {"uinc_wrap", OP_ADD, COND_ULT}, {"udec_wrap", OP_SUB, COND_ULT}, {"usub_cond", OP_SUB, COND_UGE},
};

static bool accept_word(Reader *reader, const char *word) {
    return peek(reader)->kind == TOKEN_WORD && spells(peek(reader), word) && accept(reader, TOKEN_WORD);
}

// Returns whether it is only for the thread's own signal handlers. Any other scope is served by the widest.
static bool read_scope(Reader *reader) {
    if (!accept_word(reader, "syncscope")) return false;
    expect(reader, '(');
    bool is_own = spells(peek(reader), "singlethread");
    if (!accept(reader, TOKEN_STRING)) ll_fail_expecting(&reader->lexer, "a string");
    expect(reader, ')');
    return is_own;
}

static Ordering read_ordering(Reader *reader) {
    if (accept_word(reader, "unordered") || accept_word(reader, "monotonic")) return ORDER_RELAXED;
    for (Ordering ordering = ORDER_SEQ_CST; ordering <= ORDER_ACQ_REL; ordering++)
        if (accept_word(reader, variant_names(OP_ATOMIC_FENCE)[ordering])) return ordering;
    ll_fail_expecting(&reader->lexer, "an ordering");
}

static Ordering both_orderings(Ordering a, Ordering b) {
    if (a == ORDER_SEQ_CST || b == ORDER_SEQ_CST) return ORDER_SEQ_CST;
    return a == b || b == ORDER_RELAXED ? a : a == ORDER_RELAXED ? b : ORDER_ACQ_REL;
}

typedef struct {
    LlvmType type, held; // the second is an integer of that size, or a pointer
    Ref address;
    Ordering ordering;
} Atomic;

// Reads what follows the operands.
static Atomic read_access(Reader *reader, Keyword keyword, LlvmType type, Ref address) {
    read_scope(reader);
    Atomic atomic = {type, type, address, read_ordering(reader)};
    if (keyword == KEYWORD_CMPXCHG) atomic.ordering = both_orderings(atomic.ordering, read_ordering(reader));
    uint64_t size = ll_size_of(reader, type);
    unsigned bits = is_pointer(type.held) ? pointer_bits(reader->module) : type.bits * lane_count(type.held);
    bool is_whole = is_plain(type) && bits == size * 8 && (type.held == LANE_PTR || !is_pointer(type.held));
    if (!is_whole || size * 8 > pointer_bits(reader->module))
        REFUSE(reader, "an atomic access (%s) of %s is not supported", ll_keywords[keyword].spelling,
               ll_type_name(reader, type).text);
    if (type.held != LANE_PTR) atomic.held = integer_type(bits);
    if (!accept_operand_comma(reader)) return atomic;
    expect_keyword(reader, KEYWORD_ALIGN);
    if (ll_read_alignment(reader) < size)
        REFUSE(reader, "an atomic access (%s) that is not aligned to its size is not supported",
               ll_keywords[keyword].spelling);
    return atomic;
}

static Value as_type(Reader *reader, Value value, LlvmType type) {
    return same_type(value.type, type) ? value : ll_cast(reader, OP_BITCAST, value, type, 0);
}

static Value build_atomic(Reader *reader, Op op, const Atomic *atomic, const Value *operands) {
    Node node = {.op = op, .type = op == OP_ATOMIC_STORE ? LANE_VOID : atomic->held.held, .aux = atomic->ordering};
    unsigned count = generic_ops[op].operand_count - 1U;
    for (unsigned i = 0; operands && i < count; i++) node.args[i] = as_type(reader, operands[i], atomic->held).ref;
    node.args[count] = atomic->address;
    return value_of(atomic->held, build(&reader->builder, &node));
}

static Value compute_update(Reader *reader, const Update *update, Value old, Value operand) {
    if (update->op == OP_AND)
        return combine(reader, OP_XOR, combine(reader, OP_AND, old, operand), ll_constant(reader, old.type, -1));
    if (!update->cond) return combine(reader, update->op, old, operand);
    if (update->cond == COND_UGE)
        return ll_select(reader, ll_compare(reader, COND_UGE, old, operand, 0), combine(reader, OP_SUB, old, operand),
                         old, 0);
    Value next = combine(reader, update->op, old, ll_constant(reader, old.type, 1));
    bool rises = update->op == OP_ADD;
    return ll_select(reader, ll_compare(reader, COND_ULT, rises ? old : next, operand, 0), next,
                     rises ? ll_constant(reader, old.type, 0) : operand, 0);
}

static Value update_in_loop(Reader *reader, const Update *update, const Atomic *atomic, Value operand) {
    Builder *builder = &reader->builder;
    Atomic first_look = {atomic->type, atomic->held, atomic->address, ORDER_RELAXED};
    Value expected = value_of(atomic->held, build_atomic(reader, OP_ATOMIC_LOAD, &first_look, NULL).ref);
    BlockId loop = begin_loop(builder, &expected.ref, 1);
    Value next = compute_update(reader, update, as_type(reader, expected, atomic->type), operand);
    Value found = build_atomic(reader, OP_ATOMIC_REPLACE, atomic, (Value[]){expected, next});
    end_loop(builder, ll_compare(reader, COND_NE, found, expected, 0), (Jump){loop, &found.ref, 1});
    return found;
}

static Value read_next(Reader *reader) {
    expect(reader, ',');
    return ll_read_operand(reader);
}

static Value read_update(Reader *reader) {
    const Update *update = updates;
    while (update < updates + COUNT_OF(updates) && !accept_word(reader, update->name)) update++;
    if (update == updates + COUNT_OF(updates))
        REFUSE(reader, "atomicrmw %.*s is not supported", shown_length(peek(reader)), peek(reader)->name);
    Ref address = read_address(reader);
    Value operand = read_next(reader);
    Atomic atomic = read_access(reader, KEYWORD_ATOMICRMW, operand.type, address);
    bool wants_float = generic_ops[update->op].signature == SIGNATURE_FLOAT;
    if (update->op != OP_ATOMIC_SWAP &&
        (wants_float ? !is_float(operand.type.held) : !is_integer(operand.type.held) || is_vector(operand.type.held)))
        ll_fail_type(reader, operand.type, wants_float ? "floats" : "an integer");
    if (!strcmp(update->name, "sub")) operand = combine(reader, OP_SUB, ll_constant(reader, operand.type, 0), operand);
    return as_type(reader,
                   is_atomic(update->op) ? build_atomic(reader, update->op, &atomic, &operand)
                                         : update_in_loop(reader, update, &atomic, operand),
                   atomic.type);
}

// It never fails without cause, which a `weak` one may but need not.
static Value read_compare_exchange(Reader *reader) {
    accept_word(reader, "weak");
    read_flags(reader);
    Ref address = read_address(reader);
    Value operands[2] = {read_next(reader)};
    operands[1] = read_next(reader);
    require_type(reader, operands[1].type, operands[0].type);
    Atomic atomic = read_access(reader, KEYWORD_CMPXCHG, operands[0].type, address);
    require_type(reader, atomic.type, atomic.held);
    operands[0].ref = build_unary(&reader->builder, OP_FREEZE, operands[0].ref);
    Value found = build_atomic(reader, OP_ATOMIC_REPLACE, &atomic, operands);
    Value result = ll_new_value(reader, ll_pair_of(reader, atomic.type, plain_type(LANE_I1)));
    result.parts[0] = found.ref;
    result.parts[1] = ll_compare(reader, COND_EQ, found, operands[0], 0);
    return result;
}

static Value read_load_or_store(Reader *reader, Keyword keyword) {
    expect_keyword(reader, KEYWORD_ATOMIC);
    read_flags(reader);
    bool loads = keyword == KEYWORD_LOAD;
    Value value = loads ? (Value){.type = read_type(reader)} : ll_read_operand(reader);
    expect(reader, ',');
    Atomic atomic = read_access(reader, keyword, value.type, read_address(reader));
    if (atomic.ordering == ORDER_ACQ_REL || atomic.ordering == (loads ? ORDER_RELEASE : ORDER_ACQUIRE))
        REFUSE(reader, "a %s cannot have this ordering", ll_keywords[keyword].spelling);
    value = build_atomic(reader, loads ? OP_ATOMIC_LOAD : OP_ATOMIC_STORE, &atomic, &value);
    return loads ? as_type(reader, value, atomic.type) : (Value){0};
}

// Every atomic operation is done as written, so `volatile` adds nothing.
Value ll_read_atomic(Reader *reader, Keyword keyword) {
    bool is_own = keyword == KEYWORD_FENCE && read_scope(reader);
    if (!is_own && !ll_has_operation(reader, OP_ATOMIC_FENCE))
        REFUSE(reader, "an atomic access (%s) is not supported on %s", ll_keywords[keyword].spelling,
               reader->machine->name);
    if (keyword == KEYWORD_ATOMICRMW) return read_update(reader);
    if (keyword == KEYWORD_CMPXCHG) return read_compare_exchange(reader);
    if (keyword != KEYWORD_FENCE) return read_load_or_store(reader, keyword);
    Ordering ordering = read_ordering(reader);
    if (ordering == ORDER_RELAXED) REFUSE(reader, "a fence cannot have this ordering");
    build_op(&reader->builder, is_own ? OP_BARRIER : OP_ATOMIC_FENCE, LANE_VOID, 0, 0, 0, is_own ? 0 : ordering);
    return (Value){0};
}
