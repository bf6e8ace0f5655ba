// The machine moves vectors only as words: an aligned block of 16, or one from each of 16 addresses. Any other access
// is made of those.
//
// Up to 64 bytes lie in one block, or at the end of one and the start of the next. Either way no two of their words
// have the same lane, so one register holds them all, rotated. The second block is accessed under a mask, which is
// empty if it holds none of them. All else depends only on the low six bits of the address, so neighbouring accesses
// share it, and it leaves a loop that steps by whole blocks.
#include "codegen/targets/nyuzi/generated.h"
#include "codegen/targets/nyuzi/nyuzi.h"
#include "ir/alias.h"
#include "ir/rule_support.h"
#include "legalize/memory.h"

typedef struct {
    Builder *builder;
    const Node *access;
    Type type; // of the data
    unsigned count, lane_bytes, bytes, alignment;
    Ref mask;
    Ref block;  // the address of the block that holds the first byte
    Ref offset; // of that byte in it
} Span;

static const Type words = LANE_I32 | TYPE_VECTOR | LANES << TYPE_COUNT_SHIFT;

static Ref with_scalar(Builder *builder, Op op, Ref vector, Ref scalar) {
    return build_binary(builder, op, vector, build_cast(builder, OP_SPLAT, type_of(builder, vector), scalar));
}

static Ref multiples_of(Builder *builder, unsigned step) {
    return build_with_number(builder, OP_MUL, build_op(builder, OP_IOTA, words, 0, 0, 0, 0), step);
}

// Where in its word the byte at an address starts.
static Ref bit_position(Builder *builder, Ref address) {
    return build_with_number(builder, OP_AND, build_with_number(builder, OP_SHL, address, 3), 31);
}

static Ref negated(Builder *builder, Ref a) {
    return build_binary(builder, OP_SUB, build_const(builder, type_of(builder, a), 0), a);
}

static Ref look_up(Builder *builder, Ref table, Ref indices) {
    return build_binary(builder, OP_PERMUTE, table, build_with_number(builder, OP_AND, indices, LANES - 1));
}

// The low bits of each word, as lanes of `type`.
static Ref words_as(Builder *builder, Type type, Ref value) {
    value = build_resize(builder, as_integer(type), build_slice(builder, value, 0, lane_count(type)), false);
    return build_cast(builder, OP_BITCAST, type, value);
}

static Span span_of(Builder *builder, const Node *access) {
    bool writes = access->op == OP_STORE;
    Type type = writes ? type_of(builder, access->args[0]) : access->type;
    return (Span){.builder = builder,
                  .access = access,
                  .type = type,
                  .count = lane_count(type),
                  .lane_bytes = lane_bits(type) / 8,
                  .bytes = type_bytes(type),
                  .alignment = access_alignment(access),
                  .mask = predicate_part(builder->function, access, PREDICATE_MASK)};
}

static bool may_cross(const Span *span) { return span->bytes > span->alignment; }

static void find_block(Span *span) {
    Builder *builder = span->builder;
    Ref address = span->access->args[span->access->op == OP_STORE];
    if (span->alignment >= BLOCK_BYTES) {
        span->block = address;
        span->offset = build_const(builder, LANE_I32, 0);
        return;
    }
    BaseAndOffset start = split_address(builder->function, address);
    int64_t whole_blocks = fits_signed(start.offset, OFFSET_BITS) ? start.offset & -BLOCK_BYTES : 0;
    address = offset_address(builder, start.base, start.offset - whole_blocks);
    span->offset = build_with_number(builder, OP_AND, address, BLOCK_BYTES - 1);
    span->block = offset_address(builder, build_with_number(builder, OP_AND, address, -BLOCK_BYTES), whole_blocks);
}

// The lane of the word that holds the byte `distance` past the first; 16 is the first of the next block.
static Ref lane_at(const Span *span, unsigned distance) {
    return build_with_number(span->builder, OP_LSHR, build_with_number(span->builder, OP_ADD, span->offset, distance),
                             2);
}

// One bit for each word, from the first.
static Ref active_words(const Span *span) {
    if (span->mask) return build_cast(span->builder, OP_TOBITS, LANE_I32, span->mask);
    return build_const(span->builder, LANE_I32, low_bits(span->bytes / WORD_BYTES));
}

static Ref second_block_bits(const Span *span, Ref bits) {
    return build_with_number(span->builder, OP_LSHR, bits, LANES);
}

// `data` is what a store writes, or what a load keeps in the lanes that are off. Without `bits` all are on.
static Ref access_block(const Span *span, unsigned number, Ref bits, Ref data) {
    Builder *builder = span->builder;
    Node access = *span->access;
    bool writes = access.op == OP_STORE;
    if (writes)
        access.args[0] = data;
    else
        access.type = words;
    access.args[writes] = offset_address(builder, span->block, number * BLOCK_BYTES);
    access.access.align_log2 = floor_log2(BLOCK_BYTES);
    Ref mask = bits ? build_cast(builder, OP_FROMBITS, mask_of(words), bits) : 0;
    access.predicate = build_predicate(builder, mask, 0, writes ? 0 : data);
    return build(builder, &access);
}

static Ref load_words(const Span *span, Ref first) {
    Builder *builder = span->builder;
    Ref bits = build_binary(builder, OP_SHL, active_words(span), first);
    Ref rotated = access_block(span, 0, span->mask ? bits : 0, 0);
    if (may_cross(span)) rotated = access_block(span, 1, second_block_bits(span, bits), rotated);
    if (span->alignment >= BLOCK_BYTES) return rotated;
    return look_up(builder, rotated, with_scalar(builder, OP_ADD, multiples_of(builder, 1), first));
}

// Each word is the end of one aligned word and the start of the next, or twice the same one.
static Ref load_unaligned_words(const Span *span) {
    Builder *builder = span->builder;
    Ref low = load_words(span, lane_at(span, 0)), high = load_words(span, lane_at(span, WORD_BYTES - 1));
    low = with_scalar(builder, OP_LSHR, low, bit_position(builder, span->offset));
    high = with_scalar(builder, OP_SHL, high, bit_position(builder, negated(builder, span->offset)));
    return build_binary(builder, OP_OR, low, high);
}

// Adds the words of the second block that hold any of the first `bytes` bytes.
static Ref load_second_block(const Span *span, unsigned bytes, Ref rotated) {
    Builder *builder = span->builder;
    if (bytes <= span->alignment) return rotated;
    Ref bytes_left =
        build_binary(builder, OP_SUB, build_const(builder, LANE_I32, 2 * BLOCK_BYTES - bytes), span->offset);
    Ref words_left = build_with_number(builder, OP_LSHR, bytes_left, 2);
    Ref bits = build_binary(builder, OP_LSHR, build_const(builder, LANE_I32, low_bits(LANES)), words_left);
    return access_block(span, 1, bits, rotated);
}

// Each lane picks the word that holds it, and shifts it down.
static Ref pick_lanes(const Span *span, Ref rotated, unsigned first, unsigned count) {
    Builder *builder = span->builder;
    Ref distances = multiples_of(builder, span->lane_bytes), lanes;
    if (span->alignment < WORD_BYTES) {
        distances = with_scalar(builder, OP_ADD, distances, span->offset);
        lanes = build_with_number(builder, OP_LSHR, distances, 2);
    } else {
        lanes = with_scalar(builder, OP_ADD, build_with_number(builder, OP_LSHR, distances, 2), lane_at(span, 0));
    }
    lanes = build_with_number(builder, OP_ADD, lanes, first * span->lane_bytes / WORD_BYTES);
    Ref picked = build_binary(builder, OP_LSHR, look_up(builder, rotated, lanes), bit_position(builder, distances));
    return words_as(builder, vector_of(span->type, count), picked);
}

// Bytes that start inside a word can end in a seventeenth, which replaces the first once that has been used.
static Ref load_narrow_lanes(const Span *span) {
    Builder *builder = span->builder;
    unsigned part_bytes = LANES * span->lane_bytes, part_count = (span->count + LANES - 1) / LANES;
    bool has_seventeenth = span->alignment < WORD_BYTES && span->bytes > BLOCK_BYTES - WORD_BYTES;
    Ref rotated = access_block(span, 0, 0, 0), parts[WORD_BYTES];
    rotated = load_second_block(span, has_seventeenth ? BLOCK_BYTES - part_bytes : span->bytes, rotated);
    for (unsigned i = 0; i < part_count; i++) {
        if (has_seventeenth && i == part_count - 1) rotated = load_second_block(span, span->bytes, rotated);
        parts[i] = pick_lanes(span, rotated, i * LANES, (unsigned)min_of(span->count - i * LANES, LANES));
    }
    for (unsigned step = 1; step < part_count; step *= 2)
        for (unsigned i = 0; i + step < part_count; i += 2 * step)
            parts[i] = build_concat(builder, parts[i], parts[i + step]);
    return parts[0];
}

Ref load_from_blocks(Builder *builder, const Node *load) {
    Span span = span_of(builder, load);
    bool is_narrow = span.lane_bytes < WORD_BYTES, is_word_aligned = span.alignment >= WORD_BYTES;
    bool by_lanes = is_narrow && span.alignment >= span.lane_bytes;
    if (span.bytes > BLOCK_BYTES || (!by_lanes && span.bytes % WORD_BYTES)) return 0;
    if (span.mask && (is_narrow || !is_word_aligned)) return 0;
    if (predicate_part(builder->function, load, PREDICATE_ELSE)) return select_after_load(builder, load);
    find_block(&span);
    if (by_lanes) return load_narrow_lanes(&span);
    Ref value = is_word_aligned ? load_words(&span, lane_at(&span, 0)) : load_unaligned_words(&span);
    return build_cast(builder, OP_BITCAST, span.type, build_slice(builder, value, 0, span.bytes / WORD_BYTES));
}

// What a store writes: word i is in lane i * stride.
typedef struct {
    Ref lanes;
    unsigned stride;
} Packed;

// Narrow lanes of one register are joined where they are, as the shuffle that rotates them can also close the gaps.
static Packed pack(const Span *span) {
    Builder *builder = span->builder;
    Ref data = span->access->args[0];
    if (span->lane_bytes == WORD_BYTES || span->count > LANES) {
        data = build_cast(builder, OP_BITCAST, vector_of(LANE_I32, span->bytes / WORD_BYTES), data);
        return (Packed){build_slice(builder, data, 0, LANES), 1};
    }
    data = build_slice(builder, build_cast(builder, OP_BITCAST, as_integer(span->type), data), 0, LANES);
    Ref positions = bit_position(builder, multiples_of(builder, span->lane_bytes));
    Packed packed = {build_binary(builder, OP_SHL, build_resize(builder, words, data, false), positions), 1};
    for (; packed.stride * span->lane_bytes < WORD_BYTES; packed.stride *= 2) {
        Ref partners = build_with_number(builder, OP_XOR, multiples_of(builder, 1), packed.stride);
        packed.lanes = build_binary(builder, OP_OR, packed.lanes, look_up(builder, packed.lanes, partners));
    }
    return packed;
}

// The words in order, from lane `first` on.
static Ref rotate(const Span *span, Packed packed, Ref first) {
    Builder *builder = span->builder;
    if (span->alignment >= BLOCK_BYTES && packed.stride == 1) return packed.lanes;
    Ref start = build_with_number(builder, OP_SHL, first, floor_log2(packed.stride));
    return look_up(builder, packed.lanes, with_scalar(builder, OP_SUB, multiples_of(builder, packed.stride), start));
}

// The first and last words, which cover whatever fills no aligned word.
static void store_ragged_ends(const Span *span, Packed packed, Ref is_ragged) {
    for (unsigned end = 0; end < 2; end++) {
        unsigned distance = end * (span->bytes - WORD_BYTES);
        Node store = *span->access;
        store.args[0] = build_extract(span->builder, packed.lanes, distance / WORD_BYTES * packed.stride);
        move_access(span->builder, &store, distance);
        store.predicate = build_predicate(span->builder, is_ragged, 0, 0);
        build(span->builder, &store);
    }
}

Ref store_to_blocks(Builder *builder, const Node *store) {
    Span span = span_of(builder, store);
    bool is_word_aligned = span.alignment >= WORD_BYTES;
    if (span.bytes > BLOCK_BYTES || span.bytes % WORD_BYTES) return 0;
    if (span.mask && (span.lane_bytes < WORD_BYTES || !is_word_aligned)) return 0;
    if (store->flags & FLAG_VOLATILE && !is_word_aligned) return 0;
    find_block(&span);
    Packed packed = pack(&span);
    Ref first = lane_at(&span, 0), bits = active_words(&span), rotated = rotate(&span, packed, first);
    if (!is_word_aligned) {
        Ref position =
            build_with_number(builder, OP_SHL, build_with_number(builder, OP_AND, span.offset, WORD_BYTES - 1), 3);
        Ref is_ragged = build_op(builder, OP_SETCC, LANE_I1, position, build_const(builder, LANE_I32, 0), 0, COND_NE);
        Ref previous = build_with_number(builder, OP_AND,
                                         build_with_number(builder, OP_ADD, multiples_of(builder, 1), -1), LANES - 1);
        store_ragged_ends(&span, packed, is_ragged);
        rotated = build_op(builder, NODE_STRADDLE, words, rotated, previous, position, 0);
        bits = build_binary(builder, OP_XOR, bits, build_resize(builder, LANE_I32, is_ragged, false));
    }
    bits = build_binary(builder, OP_SHL, bits, first);
    Ref last = access_block(&span, 0, bits, rotated);
    return may_cross(&span) ? access_block(&span, 1, second_block_bits(&span, bits), rotated) : last;
}

// The word that holds the byte at each address.
static Ref gather_words(Builder *builder, const Node *load, Ref addresses) {
    Node gather = *load;
    gather.op = OP_GATHER;
    gather.type = type_of(builder, addresses);
    gather.access = (Access){.align_log2 = floor_log2(WORD_BYTES), .region = load->access.region};
    return by_addresses(builder, &gather, build_with_number(builder, OP_AND, addresses, -WORD_BYTES));
}

Ref load_by_gathers(Builder *builder, const Node *load) {
    if (predicate_part(builder->function, load, PREDICATE_ELSE)) return select_after_load(builder, load);
    Type in_memory = is_narrow_access(load) ? with_lane(load->type, narrow_memory_lane(load)) : load->type;
    unsigned size = lane_bits(in_memory) / 8, alignment = access_alignment(load);
    Ref addresses = lane_addresses(builder, load), value = gather_words(builder, load, addresses);
    value = build_binary(builder, OP_LSHR, value, bit_position(builder, addresses));
    if (alignment < size) {
        Ref rest = gather_words(builder, load, build_with_number(builder, OP_ADD, addresses, size - 1));
        rest = build_binary(builder, OP_SHL, rest, bit_position(builder, negated(builder, addresses)));
        value = build_binary(builder, OP_OR, value, rest);
    }
    value = words_as(builder, in_memory, value);
    return is_narrow_access(load) ? build_resize(builder, load->type, value, load->access.sign_extends) : value;
}
