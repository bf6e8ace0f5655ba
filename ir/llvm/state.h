// What the parts of the LLVM reader share.
#pragma once

#include "ir/llvm/entities.h"

#define REFUSE(reader, ...) ll_fail_at(&(reader)->lexer, (reader)->statement, __VA_ARGS__)
#define REFUSE_TOKEN(reader, ...) ll_fail_at(&(reader)->lexer, (reader)->lexer.token.start, __VA_ARGS__)

// Makes an array at least `size` items long; the new ones are zero.
#define EXTEND(arena, array, size)                                                                                     \
    do {                                                                                                               \
        while ((array).capacity < (size))                                                                              \
            (array).items = arena_grow(arena, (array).items, &(array).capacity, sizeof *(array).items);                \
        if ((array).count < (size)) {                                                                                  \
            memset((array).items + (array).count, 0, ((array).capacity - (array).count) * sizeof *(array).items);      \
            (array).count = (array).capacity;                                                                          \
        }                                                                                                              \
    } while (0)

// Tokens.

static inline const Token *peek(const Reader *reader) { return &reader->lexer.token; }
static inline Position position_of(const Reader *reader) { return (Position){peek(reader)->start, peek(reader)->line}; }
static inline void advance(Reader *reader) { ll_advance(&reader->lexer); }
// The hot paths read what LLVM always prints the same way straight from the text, and then go on from `next`.
static inline void advance_to(Reader *reader, const char *next) {
    Lexer *lexer = &reader->lexer;
    lexer->next = next;
    if (*next != ',') {
        ll_advance(lexer);
        return;
    }
    lexer->token.kind = ',';
    lexer->token.keyword = KEYWORD_NONE;
    lexer->token.is_numbered = false;
    lexer->token.start = lexer->next++;
}
static inline bool is_keyword_in(const Reader *reader, Keyword first, Keyword last) {
    return peek(reader)->keyword >= first && peek(reader)->keyword <= last;
}
static inline bool accept(Reader *reader, unsigned kind) {
    if (peek(reader)->kind != kind) return false;
    advance(reader);
    return true;
}
static inline bool accept_keyword(Reader *reader, Keyword keyword) {
    if (peek(reader)->keyword != keyword) return false;
    advance(reader);
    return true;
}
static inline void expect(Reader *reader, char mark) {
    if (!accept(reader, (unsigned)mark)) ll_fail_expecting(&reader->lexer, (char[]){'\'', mark, '\'', 0});
}
static inline void expect_keyword(Reader *reader, Keyword keyword) {
    if (!accept_keyword(reader, keyword)) ll_fail_expecting(&reader->lexer, ll_keywords[keyword].spelling);
}
static inline uint64_t read_count(Reader *reader) {
    const Token *token = peek(reader);
    if (token->kind != TOKEN_INTEGER || *token->start == '-' || token->length > 19)
        ll_fail_expecting(&reader->lexer, "a count");
    uint64_t count = token->number;
    advance(reader);
    return count;
}
// A comma that is followed by another operand, not by metadata.
static inline bool accept_operand_comma(Reader *reader) {
    if (peek(reader)->kind != ',') return false;
    const char *next = reader->lexer.next;
    while (*next == ' ' || *next == '\t') next++;
    return *next != '!' && accept(reader, ',');
}
static inline unsigned read_flags(Reader *reader) {
    unsigned flags = 0;
    for (; is_keyword_in(reader, KEYWORD_NSW, KEYWORD_FAST); advance(reader))
        flags |= ll_keywords[peek(reader)->keyword].meaning;
    return flags;
}
static inline void enter_nesting(Reader *reader) {
    if (++reader->nesting > MAX_NESTING)
        REFUSE_TOKEN(reader, "a type or constant holds itself, or is nested more than %d deep", MAX_NESTING);
}

// Types: types.c.

static inline LlvmType plain_type(Type type) { return (LlvmType){type, lane_bits(type)}; }
static inline LlvmType integer_type(unsigned bits) { return (LlvmType){integer_lane(bits), bits}; }
static inline LlvmType element_type(LlvmType type) { return (LlvmType){lane_of(type.held), type.bits}; }
static inline bool same_type(LlvmType a, LlvmType b) { return a.held == b.held && a.bits == b.bits; }
static inline bool same_shape(LlvmType a, LlvmType b) { return mask_of(a.held) == mask_of(b.held); }
static inline bool is_void(LlvmType type) { return !type.held && !type.bits; }
static inline bool is_aggregate(LlvmType type) { return !type.held && type.bits; }
static inline bool is_wide(LlvmType type) { return type.held && type.bits > 64; }
static inline bool is_split(LlvmType type) { return !type.held || type.bits > 64; }
// Whether the IR has the very same type.
static inline bool is_plain(LlvmType type) { return type.held && type.bits == lane_bits(type.held); }
static inline unsigned limb_count(LlvmType type) { return (type.bits + 63) / 64; }
static inline Aggregate *aggregate_of(const Reader *reader, LlvmType type) {
    return reader->aggregates.items[type.bits - 1];
}
static inline Lane address_lane(const Reader *reader) { return integer_lane(pointer_bits(reader->module)); }

typedef struct {
    char text[48];
} LlvmTypeName;

LlvmTypeName ll_type_name(const Reader *reader, LlvmType type);
void ll_read_data_layout(Reader *reader);
void ll_read_triple(Reader *reader);
// Sets Reader.scalable_lanes or Reader.vscale, once.
void ll_choose_vscale(Reader *reader);
// Makes a store of the latest interleaved scalable vectors a store_fields, if the machine has one.
void ll_store_as_records(Reader *reader, Node *store);
// The offset from a frame's address to the word with that of its caller's.
int ll_frame_link(const Reader *reader);
// What LLVM's vscale is where ours is 1.
unsigned ll_vscale_per_granule(const Reader *reader);
// The N of a scalable type, or else its lane count.
unsigned ll_least_lanes(const Reader *reader, Type type);
// Refuses a type whose size only the machine knows.
void ll_require_size(Reader *reader, LlvmType type);
NamedType *ll_named_type(Reader *reader, const char *name, size_t length);
// Of a function type, the result; see Reader.named_parameters.
LlvmType ll_read_type_or_void(Reader *reader);
LlvmType ll_read_any_type(Reader *reader);
// The type that the present token is by itself, or void.
static inline LlvmType lone_type(const Reader *reader) {
    const Token *token = peek(reader);
    if (token->kind == TOKEN_VECTOR_TYPE) return plain_type((Type)token->number);
    if (token->kind == TOKEN_INTEGER_TYPE && token->number - 1 < 64) return integer_type((unsigned)token->number);
    if (is_keyword_in(reader, KEYWORD_HALF, KEYWORD_PTR)) return plain_type(ll_keywords[token->keyword].meaning);
    return (LlvmType){0};
}
static inline LlvmType read_type(Reader *reader) {
    LlvmType type = lone_type(reader);
    const char *next = reader->lexer.next + (*reader->lexer.next == ' ');
    bool may_go_on = *next == '*' || *next == '(' || *next == 'a' || *next == ' ';
    if (!type.held || may_go_on) return ll_read_any_type(reader);
    advance_to(reader, reader->lexer.next);
    return type;
}
// The lanes of `shape`, as integers of `bits` bits.
LlvmType ll_with_bits(Reader *reader, LlvmType shape, unsigned bits);
// The first is for a promise, which it may weaken; the second for a demand.
uint32_t ll_read_alignment(Reader *reader);
uint32_t ll_read_wanted_alignment(Reader *reader);
// The distance between two elements of an array.
uint64_t ll_size_of(Reader *reader, LlvmType type);
uint32_t ll_alignment_of(const Reader *reader, LlvmType type);
LlvmType ll_array_of(Reader *reader, LlvmType element, uint64_t count);
LlvmType ll_pair_of(Reader *reader, LlvmType first, LlvmType second);
static inline bool is_long_float(const Reader *reader, LlvmType type) {
    return is_aggregate(type) && aggregate_of(reader, type)->long_float;
}
// Refuses it, if it is one.
void ll_refuse_long_float(Reader *reader, LlvmType type);
// A literal of such a type, lowest word first.
void ll_read_long_float(Reader *reader, LlvmType type, uint64_t words[2]);
Member ll_member(Reader *reader, LlvmType type, uint64_t index);
uint32_t ll_part_count(const Reader *reader, LlvmType type);
Member ll_part(Reader *reader, LlvmType type, uint32_t index);

// Values: operands.c.

static inline Value value_of(LlvmType type, Ref ref) { return (Value){.type = type, .ref = ref}; }
static inline Value plain_value(const Reader *reader, Ref ref) {
    return value_of(plain_type(type_of(&reader->builder, ref)), ref);
}
static inline Ref *parts_of(Value *value) { return is_split(value->type) ? value->parts : &value->ref; }
static inline const Node *node_for(const Reader *reader, Ref ref) { return node_of(&reader->builder, ref); }
static inline bool is_known(const Reader *reader, Value value) {
    return !is_split(value.type) && node_for(reader, value.ref)->op == OP_CONST;
}
static inline uint64_t known_bits_of(const Reader *reader, Value value) {
    return const_bits(node_for(reader, value.ref));
}
// A lane-wise node, under the present predicate.
static inline Ref build_lanewise(Reader *reader, Node node) {
    node.predicate = is_vector(node.type) ? reader->predicate : 0;
    return build_in_place(&reader->builder, &node);
}

Local *ll_add_local(Reader *reader, const Token *name);
// Finds or adds it. The pointer is good until the next look-up.
static inline Local *local_named(Reader *reader, const Token *name) {
    bool is_listed = name->is_numbered && name->number < reader->scope.numbered.count;
    return is_listed ? &reader->scope.numbered.items[name->number] : ll_add_local(reader, name);
}
static inline void define_value(Reader *reader, const Token *name, Value value) {
    Local *local = local_named(reader, name);
    if (!is_void(local->value.type) || local->label)
        ll_fail_at(&reader->lexer, name->start, "%%%.*s is defined twice", shown_length(name), name->name);
    local->value = value;
    local->block = reader->builder.block;
    if (name->is_numbered) reader->scope.next_number = name->number + 1;
}
void ll_note_distant_use(Reader *reader, BlockId defined_in, const char *at);
// The entry block dominates all others.
static inline void note_use(Reader *reader, const Local *local, const char *at) {
    if (local->block != reader->builder.block && local->block) ll_note_distant_use(reader, local->block, at);
}
Value ll_local_value(Reader *reader, const Token *name, LlvmType type);
// Refuses the present function if a definition does not dominate one of its uses.
void ll_check_distant_uses(Reader *reader);
// Its parts are yet to be filled in.
Value ll_new_value(Reader *reader, LlvmType type);
// `number` is extended with its sign, and stands in every part that is not a higher limb.
Value ll_constant(Reader *reader, LlvmType type, int64_t number);
// Whether the token is a number, true or false of a type of up to 64 bits. Then its bits are given, and it is passed.
bool ll_accept_literal(Reader *reader, LlvmType type, uint64_t *bits);
// These two read the brackets of an aggregate constant; the first returns the closing one.
char ll_open_members(Reader *reader, LlvmType type);
void ll_close_members(Reader *reader, char closing);
// Reads the type that stands before a member, and checks it.
void ll_expect_type(Reader *reader, LlvmType type);
Value ll_read_value(Reader *reader, LlvmType type);
// A type and a value.
Value ll_read_operand(Reader *reader);
// A comma and a value.
Value ll_read_next_value(Reader *reader, LlvmType type);
_Noreturn void ll_fail_type(Reader *reader, LlvmType type, const char *expected);
static inline void require_type(Reader *reader, LlvmType type, LlvmType expected) {
    if (!same_type(type, expected)) ll_fail_type(reader, type, ll_type_name(reader, expected).text);
}
static inline Ref read_address(Reader *reader) {
    Value address = ll_read_operand(reader);
    require_type(reader, address.type, plain_type(LANE_PTR));
    return address.ref;
}

// Arithmetic on every type: arithmetic.c, wide.c, casts.c.

// Clears the bits past the type's width.
Ref ll_wrap(Reader *reader, LlvmType type, Ref ref);
// Fills them with the sign instead.
Ref ll_fill_sign(Reader *reader, LlvmType type, Ref ref);
// Any operation of the signatures INTEGER, INTEGER_TEST and FLOAT, on operands that have the right types.
Value ll_operate(Reader *reader, Op op, const Value *operands, unsigned flags);
static inline Value combine(Reader *reader, Op op, Value a, Value b) {
    return ll_operate(reader, op, (Value[]){a, b}, 0);
}
// The operation and flags of a binary instruction. Bits that do not overlap add up, and sums fold into addresses.
static inline Node binary_node(const Reader *reader, Op op, unsigned flags, Value second) {
    LlvmType type = second.type;
    if (op == OP_OR && flags && is_plain(type) && !is_vector(type.held) && type.bits > 1 && is_known(reader, second))
        op = OP_ADD;
    bool can_wrap = op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL;
    return (Node){.op = op,
                  .flags = flags & (is_float(type.held) ? FAST_MATH_FLAGS : can_wrap * (FLAG_NSW | FLAG_NUW))};
}
Ref ll_shuffle(Reader *reader, Ref a, Ref b, const int16_t *lanes, unsigned count);
Ref ll_compare(Reader *reader, Cond cond, Value a, Value b, unsigned flags);
Value ll_select(Reader *reader, Ref condition, Value a, Value b, unsigned flags);
// The index is a scalar integer.
Value ll_extract_lane(Reader *reader, Value vector, Ref index);
Value ll_insert_lane(Reader *reader, Value vector, Value lane, Ref index);
Value ll_splat(Reader *reader, LlvmType type, Value lane);
static inline Ref lane_index(Reader *reader, unsigned lane) { return build_const(&reader->builder, LANE_I32, lane); }
Value ll_wide_operate(Reader *reader, Op op, const Value *operands);
Ref ll_wide_compare(Reader *reader, Cond cond, Value a, Value b);
Value ll_wide_resize(Reader *reader, Value value, LlvmType type, bool is_signed);
Value ll_resize(Reader *reader, Value value, LlvmType type, bool is_signed);
// Checks the types itself.
Value ll_cast(Reader *reader, Op op, Value value, LlvmType type, unsigned flags);

// Attributes and metadata: attributes.c, metadata.c, platform.c.

static inline bool is_reserved_name(const Token *name) { return name->length > 5 && !memcmp(name->name, "llvm.", 5); }
// The name of a comdat is a word too.
static inline bool is_attribute_word(const Token *token) {
    return token->kind == TOKEN_WORD &&
           (token->keyword ? token->keyword >= KEYWORD_ALIGN && token->keyword <= KEYWORD_ADDRSPACE
                           : *token->start != '$');
}
static inline const Construct *convention_of(const Attributes *attributes) {
    return attributes->convention ? &ll_constructs[KIND_CONVENTION].rows[attributes->convention - 1] : NULL;
}
// Whether ll_border_difference could find any.
static inline bool may_differ(const Reader *reader, unsigned vector_bits, const Attributes *result) {
    if (!reader->machine) return false;
    const Platform *platform = &reader->platform;
    return platform->is_foreign || platform->has_soft_floats || result->convention || reader->vscale ||
           (platform->is_native && vector_bits && vector_bits != reader->machine->max_lanes[LANE_I32] * 32U);
}

Attributes ll_read_attributes(Reader *reader);
// Adds to `properties`.
void ll_read_properties(Reader *reader, Properties *properties);
void ll_add_properties(Properties *properties, const Properties *more);
// Gives a definition its section and comdat.
void ll_place_symbol(Reader *reader, SymbolId id, const Properties *properties);
// From after `attributes`.
void ll_pass_group(Reader *reader);
// Without escapes, in the module's arena; NULL if it is empty.
const char *ll_name_of(Reader *reader, const Token *token);
Token ll_read_comdat_name(Reader *reader);
void ll_check_probes(Reader *reader, const Construct *row, const Token *value);
void ll_read_module_flags(Reader *reader, Position list);
// A definition of metadata, at the top level.
void ll_pass_metadata(Reader *reader);
// One `!name !node`. The debug location sets the source line of what follows.
void ll_read_attachment(Reader *reader);
// All that follow a statement, whose nodes from `first_node` on get their line.
void ll_read_attachments(Reader *reader, Ref first_node);
void ll_set_platform(Reader *reader, const Token *triple);
// Whether a feature that reserves registers or forbids instructions is about the target.
bool ll_heeds_limit(const Reader *reader, const Token *feature);
// What the module's platform and the target would pass differently, or NULL.
const char *ll_border_difference(Reader *reader, const Border *border);
_Noreturn void ll_refuse_border(Reader *reader, const char *at, const char *difference);
// Refuses the statement, which is `what`, on a target that lacks the operation.
void ll_require_operation(Reader *reader, Op op, const char *what);
bool ll_has_operation(Reader *reader, Op op);
// Refuses the statement unless the target has one, for which the module was made.
const VaList *ll_va_list(Reader *reader, const char *what);
// What ends the names of libm's functions on fp128; NULL if the target cannot pass that type.
const char *ll_quad_suffix(const Reader *reader);
// Refuses a struct or array that holds a long float which the target cannot pass.
void ll_check_long_floats(Reader *reader, LlvmType type);

// Computing with fp128: quads.c.

// An fp128, on a platform that can compute with it.
static inline bool is_quad(const Reader *reader, LlvmType type) {
    return is_long_float(reader, type) && aggregate_of(reader, type)->has_fp128 && ll_quad_suffix(reader);
}
// The four operations, fneg, or 0 for frem.
Value ll_operate_on_quads(Reader *reader, Op op, const Value *operands);
Ref ll_compare_quads(Reader *reader, Cond cond, Value a, Value b);
// To or from one. Void if there is no such conversion.
Value ll_convert_quad(Reader *reader, Op op, Value value, LlvmType type);

// Instructions: instructions.c, memory.c, slots.c, calls.c, assembly.c, body.c, atomics.c, stack.c,
// exceptions.c.

// Any instruction but a phi or terminator. A constant expression has its operands in parentheses.
Value ll_read_instruction(Reader *reader, bool is_constant_expression);
// The result of an icmp or fcmp whose condition is the keyword.
Value ll_compare_by_word(Reader *reader, bool is_float_compare, Keyword word, Value a, Value b, unsigned flags);
// For a scalar address and index.
Ref ll_element_address(Reader *reader, Ref address, LlvmType element, Value index, unsigned flags);
Value ll_read_element_address(Reader *reader, unsigned flags);
Value ll_read_alloca(Reader *reader);
Value ll_read_load(Reader *reader, unsigned flags);
void ll_read_store(Reader *reader, unsigned flags);
// A plain load if `stored` is 0, else a store. `alignment` is that of `address`.
Ref ll_access(Reader *reader, Type type, Ref stored, Ref address, uint64_t offset, uint32_t alignment, unsigned flags);
// Assumes no alignment.
void ll_store(Reader *reader, Value value, Ref address);
// From after the keyword.
Value ll_read_atomic(Reader *reader, Keyword keyword);
Value ll_allocate_dynamically(Reader *reader, LlvmType type, Value count, uint32_t alignment);
Value ll_read_va_arg(Reader *reader);
// From the opening parenthesis.
Value ll_read_block_address(Reader *reader);
uint32_t ll_label_number(Reader *reader, Global *function, const Token *label);
void ll_require_exceptions(Reader *reader, const char *what);
// From after `landingpad` and its type. Returns the bits of a call's `aux`.
uint32_t ll_read_clauses(Reader *reader);
// The `personality` of a Symbol.
uint32_t ll_read_personality(Reader *reader, Position position);
uint32_t ll_number_of_type(Reader *reader, Ref description);
void ll_note_alloca(Reader *reader, LlvmType type, uint64_t count);
void ll_note_lifetime(Reader *reader, Ref address, bool starts);
// These two come after the function's last block.
bool ll_needs_canary(Reader *reader, const Properties *properties);
void ll_share_slots(Reader *reader);
// From after `define` or `declare` to the end of the function's attributes.
Header ll_read_header(Reader *reader, Arena *arena);
// The type in which a value crosses a call.
LlvmType ll_passed_type(const Reader *reader, LlvmType type, const Attributes *attributes);
Value ll_send(Reader *reader, Value value, const Attributes *attributes);
// The same two for a result.
LlvmType ll_returned_type(Reader *reader, LlvmType type, const Attributes *attributes);
Value ll_send_result(Reader *reader, Value value, const Attributes *attributes);
Value ll_receive(Reader *reader, Value passed, LlvmType type);
// Puts what the attributes say on a parameter or argument.
void ll_mark_passed(Reader *reader, Node *node, LlvmType type, const Attributes *attributes);
// From the opening parenthesis up to the closing one, into Scope.arguments.
void ll_read_arguments(Reader *reader);
// The closing parenthesis, the attributes and the operand bundles.
Properties ll_finish_call(Reader *reader);
// From `asm`.
Value ll_read_assembly(Reader *reader, LlvmType type);
Value ll_read_call(Reader *reader, unsigned flags);
// Refuses a function that others would call in another way than the target does.
void ll_check_definition(Reader *reader, const Header *header);
_Noreturn void ll_refuse_homebound(Reader *reader, const Homebound *function);
// Returns the call node.
Ref ll_call_by_name(Reader *reader, const char *name, const Ref *arguments, unsigned count);
Value ll_call_with_values(Reader *reader, const char *name, LlvmType type, const Value *arguments, unsigned count);
Ref ll_call_result(Reader *reader, Ref call, Type type, unsigned index);
// Starts a function in the scratch arena.
void ll_begin_function(Reader *reader, SymbolId symbol, uint32_t expected_nodes);
// From after `define`. A `fixed_line` other than 0 is the source line of all of it.
void ll_read_function(Reader *reader, uint32_t fixed_line);

// The module: index.c, globals.c, helpers.c.

// Notes where types, headers, attributes and metadata are, since the text may use them first, and reads the triple.
void ll_index_text(Reader *reader);
// The source line of a debug location or subprogram; 0 if it has none.
// An id in Module.source_files, or 0.
uint32_t ll_source_file(Reader *reader, uint64_t subprogram);
uint32_t ll_source_line(Reader *reader, uint64_t metadata);
Global *ll_global(Reader *reader, const Token *name);
SymbolId ll_symbol(Reader *reader, Global *global, const Token *name);
SymbolId ll_define_symbol(Reader *reader, const Token *name, const Attributes *attributes);
void ll_read_variable(Reader *reader);
// constructors.c: from the list's name; and once every symbol has its comdat.
void ll_read_constructors(Reader *reader, bool are_destructors);
void ll_finish_constructors(Reader *reader);
// Adds internal data that holds the address of a symbol, unless the name is there already.
SymbolId ll_add_pointer(Reader *reader, const char *name, SymbolId target);
// reader.c
void ll_open_reader(Reader *reader, const char *text, size_t size);
void ll_read_entity(Reader *reader);
// Resolves aliases and comdats, and checks that every name was declared.
void ll_finish_globals(Reader *reader);
// The name of a function that the module will get.
const char *ll_use_helper(Reader *reader, Helper helper);
void ll_add_helpers(Reader *reader);
