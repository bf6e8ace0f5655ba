// Addresses, stack slots, loads and stores.
#include "ir/lane_moves.h"
#include "ir/llvm/state.h"

enum { MAX_SLOT_BYTES = 1 << 30 };

static Ref address_plus(Reader *reader, Ref address, uint64_t offset) {
    if (!offset) return address;
    Builder *builder = &reader->builder;
    const Node *node = node_of(builder, address);
    Type type = with_lane(node->type, address_lane(reader));
    if (node->op == OP_PTRADD && node_of(builder, node->args[1])->op == OP_CONST) {
        offset += const_bits(node_of(builder, node->args[1]));
        address = node->args[0];
    }
    return build_binary(builder, OP_PTRADD, address, build_const(builder, type, offset));
}

static Ref spread_to(Builder *builder, Ref ref, Type shape) {
    Type type = type_of(builder, ref);
    return is_vector(type) || !is_vector(shape) ? ref : build_cast(builder, OP_SPLAT, with_lane(shape, type), ref);
}

static Ref add_scaled_index(Reader *reader, Ref address, Value index, uint64_t size, unsigned flags) {
    Builder *builder = &reader->builder;
    Type type = with_lane(index.type.held, address_lane(reader));
    Ref offset = ll_resize(reader, index, plain_type(type), true).ref;
    if (size != 1) {
        bool shifts = is_power_of_two(size) && size < lane_sign_bit(type);
        Ref scale = build_const(builder, type, shifts ? floor_log2(size) : size);
        offset = build(
            builder,
            &(Node){.op = shifts ? OP_SHL : OP_MUL, .flags = flags & FLAG_NSW, .type = type, .args = {offset, scale}});
    }
    address = spread_to(builder, address, type);
    return build_binary(builder, OP_PTRADD, address, spread_to(builder, offset, type_of(builder, address)));
}

Ref ll_element_address(Reader *reader, Ref address, LlvmType element, Value index, unsigned flags) {
    uint64_t size = ll_size_of(reader, element);
    if (!is_known(reader, index)) return add_scaled_index(reader, address, index, size, flags);
    return address_plus(reader, address, (uint64_t)const_signed(node_for(reader, index.ref)) * size);
}

// How many elements a step of the first index passes, where the element is a scalable vector.
static Value scale_by_width(Reader *reader, Value index, Type vector) {
    Builder *builder = &reader->builder;
    LlvmType type = plain_type(with_lane(index.type.held, address_lane(reader)));
    Ref width = build_resize(builder, lane_of(type.held), build_lane_count(builder, LANE_I32, vector), false);
    return combine(reader, OP_MUL, ll_resize(reader, index, type, true),
                   value_of(type, spread_to(builder, width, type.held)));
}

Value ll_read_element_address(Reader *reader, unsigned flags) {
    LlvmType type = read_type(reader);
    expect(reader, ',');
    Value base = ll_read_operand(reader);
    if (!is_pointer(base.type.held)) ll_fail_type(reader, base.type, "a pointer");
    Type shape = base.type.held;
    Ref address = base.ref;
    uint64_t offset = 0;
    for (bool is_first = true; accept_operand_comma(reader); is_first = false) {
        accept_keyword(reader, KEYWORD_INRANGE);
        LlvmType index_type = read_type(reader);
        if (!is_integer(index_type.held)) ll_fail_type(reader, index_type, "an integer index");
        if (is_vector(index_type.held)) {
            if (is_vector(shape) && !same_shape(plain_type(shape), index_type))
                REFUSE(reader, "the vectors of this getelementptr differ in length");
            shape = with_lane(index_type.held, LANE_PTR);
        }
        uint64_t number = 0;
        Value index = {0};
        if (!ll_accept_literal(reader, index_type, &number)) {
            index = ll_read_value(reader, index_type);
            if (is_known(reader, index)) {
                number = known_bits_of(reader, index);
                index = (Value){0};
            }
        }
        if (!is_first && is_vector(type.held)) {
            type = element_type(type);
        } else if (!is_first && is_aggregate(type) && aggregate_of(reader, type)->is_array) {
            type = aggregate_of(reader, type)->members->type;
        } else if (!is_first) {
            if (!is_void(index.type)) REFUSE(reader, "the index of a struct's member must be a constant");
            Member member = ll_member(reader, type, number);
            offset += member.offset;
            type = member.type;
            continue;
        }
        if (is_scalable(type.held) && type.bits >= 8) {
            index = scale_by_width(
                reader, is_void(index.type) ? ll_constant(reader, index_type, (int64_t)number) : index, type.held);
            address = add_scaled_index(reader, address, index, ll_size_of(reader, element_type(type)), flags);
        } else if (is_void(index.type)) {
            offset += (uint64_t)sign_extend(number, index_type.bits) * ll_size_of(reader, type);
        } else {
            address = add_scaled_index(reader, address, index, ll_size_of(reader, type), flags);
        }
    }
    return value_of(plain_type(shape), spread_to(&reader->builder, address_plus(reader, address, offset), shape));
}

Value ll_read_alloca(Reader *reader) {
    if (peek(reader)->kind == TOKEN_WORD && (!peek(reader)->keyword || peek(reader)->keyword == KEYWORD_INALLOCA))
        ll_accept_construct(&reader->lexer, KIND_ATTRIBUTE, peek(reader));
    LlvmType type = read_type(reader);
    uint64_t size = ll_size_of(reader, type), count = 1;
    uint32_t alignment = ll_alignment_of(reader, type);
    Value elements = {0};
    while (accept_operand_comma(reader)) {
        if (accept_keyword(reader, KEYWORD_ALIGN)) {
            alignment = ll_read_wanted_alignment(reader);
            continue;
        }
        if (peek(reader)->keyword == KEYWORD_ADDRSPACE) REFUSE(reader, "address spaces (addrspace) are not supported");
        elements = ll_read_operand(reader);
    }
    bool has_count = !is_void(elements.type);
    if ((reader->builder.block && !reader->is_surveying) || (has_count && !is_known(reader, elements)))
        return ll_allocate_dynamically(reader, type,
                                       has_count ? elements : ll_constant(reader, plain_type(LANE_I32), 1), alignment);
    if (has_count) count = known_bits_of(reader, elements);
    if (size && count > MAX_SLOT_BYTES / size) REFUSE(reader, "an alloca of more than 1 GiB is not supported");
    uint32_t slot = add_slot(reader->builder.function, (uint32_t)max_of((int64_t)(size * count), 1), alignment);
    PUSH(reader->scratch, reader->scope.allocas, slot);
    ll_note_alloca(reader, type, count);
    return plain_value(reader, build_verbatim(&reader->builder, &(Node){.op = OP_SLOT, .type = LANE_PTR, .aux = slot}));
}

Ref ll_access(Reader *reader, Type type, Ref stored, Ref address, uint64_t offset, uint32_t alignment, unsigned flags) {
    Node node = {.op = stored ? OP_STORE : OP_LOAD,
                 .flags = flags & FLAG_VOLATILE,
                 .type = stored ? LANE_VOID : type,
                 .args = {stored},
                 .predicate = reader->predicate};
    node.args[stored != 0] = address_plus(reader, address, offset);
    node.access.align_log2 = (unsigned)min_of(trailing_zeros(alignment | offset), 15);
    if (stored) ll_store_as_records(reader, &node);
    return build_in_place(&reader->builder, &node);
}

typedef struct {
    Ref address;
    uint32_t alignment;
    unsigned flags;
} Place;

static bool is_one_access(LlvmType type) { return is_plain(type) && type.held != LANE_I1; }
// The lanes of a vector of odd integers are packed like the bits of one integer.
static LlvmType packed_type(Reader *reader, LlvmType type) {
    return ll_with_bits(reader, plain_type(LANE_I64), type.bits * lane_count(type.held));
}
// An odd integer takes whole bytes, which are accessed in pieces of falling powers of two.
static Lane next_piece(LlvmType type, unsigned done_bits) {
    return integer_lane(1U << floor_log2(round_up(type.bits, 8) - done_bits));
}

static Ref load_odd_integer(Reader *reader, LlvmType type, const Place *place, uint64_t offset) {
    Builder *builder = &reader->builder;
    Ref result = 0;
    for (unsigned done = 0; done < type.bits; done += lane_bits(next_piece(type, done))) {
        Ref piece = ll_access(reader, next_piece(type, done), 0, place->address, offset + done / 8, place->alignment,
                              place->flags);
        piece = build_resize(builder, type.held, piece, false);
        piece = build_binary(builder, OP_SHL, piece, build_const(builder, type.held, done));
        result = result ? build_binary(builder, OP_OR, result, piece) : piece;
    }
    return type.bits % 8 ? ll_wrap(reader, type, result) : result;
}

static void store_odd_integer(Reader *reader, Value value, const Place *place, uint64_t offset) {
    Builder *builder = &reader->builder;
    for (unsigned done = 0; done < value.type.bits; done += lane_bits(next_piece(value.type, done))) {
        Lane lane = next_piece(value.type, done);
        Ref piece = build_binary(builder, OP_LSHR, value.ref, build_const(builder, value.type.held, done));
        ll_access(reader, lane, build_resize(builder, lane, piece, false), place->address, offset + done / 8,
                  place->alignment, place->flags);
    }
}

static Member part_in_memory(Reader *reader, LlvmType type, uint32_t index) {
    if (is_aggregate(type) && aggregate_of(reader, type)->has_wide_vector)
        REFUSE(reader, "loading or storing a struct or array that holds a vector of wide integers is not supported");
    return ll_part(reader, type, index);
}

static Value load_value(Reader *reader, LlvmType type, const Place *place, uint64_t offset) {
    if (is_one_access(type))
        return value_of(type, ll_access(reader, type.held, 0, place->address, offset, place->alignment, place->flags));
    if (is_vector(type.held))
        return ll_cast(reader, OP_BITCAST, load_value(reader, packed_type(reader, type), place, offset), type, 0);
    if (!is_split(type)) return value_of(type, load_odd_integer(reader, type, place, offset));
    Value value = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++) {
        Member part = part_in_memory(reader, type, i);
        value.parts[i] = load_value(reader, part.type, place, offset + part.offset).ref;
    }
    return value;
}

static void store_value(Reader *reader, Value value, const Place *place, uint64_t offset) {
    LlvmType type = value.type;
    if (is_one_access(type)) {
        ll_access(reader, type.held, value.ref, place->address, offset, place->alignment, place->flags);
    } else if (is_vector(type.held)) {
        store_value(reader, ll_cast(reader, OP_BITCAST, value, packed_type(reader, type), 0), place, offset);
    } else if (!is_split(type)) {
        store_odd_integer(reader, value, place, offset);
    } else {
        for (uint32_t i = 0; i < ll_part_count(reader, type); i++) {
            Member part = part_in_memory(reader, type, i);
            store_value(reader, value_of(part.type, value.parts[i]), place, offset + part.offset);
        }
    }
}

void ll_store(Reader *reader, Value value, Ref address) { store_value(reader, value, &(Place){address, 1, 0}, 0); }

static Place read_place(Reader *reader, LlvmType type, unsigned flags) {
    expect(reader, ',');
    Place place = {.address = read_address(reader), .flags = flags};
    bool has_alignment = accept_operand_comma(reader);
    if (has_alignment) expect_keyword(reader, KEYWORD_ALIGN);
    place.alignment = has_alignment ? ll_read_alignment(reader) : ll_alignment_of(reader, type);
    if (is_aggregate(type) || !is_plain(type)) ll_require_size(reader, type);
    // The type may have been scalable, and aligned only as if vscale were 1.
    if (!has_alignment && reader->vscale && (is_vector(type.held) || is_aggregate(type)))
        place.alignment = (uint32_t)max_of(place.alignment >> bit_width(reader->vscale - 1), 1);
    return place;
}

Value ll_read_load(Reader *reader, unsigned flags) {
    if (peek(reader)->keyword == KEYWORD_ATOMIC) return ll_read_atomic(reader, KEYWORD_LOAD);
    LlvmType type = read_type(reader);
    Place place = read_place(reader, type, flags);
    return load_value(reader, type, &place, 0);
}

void ll_read_store(Reader *reader, unsigned flags) {
    if (peek(reader)->keyword == KEYWORD_ATOMIC) {
        ll_read_atomic(reader, KEYWORD_STORE);
        return;
    }
    Value value = ll_read_operand(reader);
    Place place = read_place(reader, value.type, flags);
    store_value(reader, value, &place, 0);
}
