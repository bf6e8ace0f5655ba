// Vector accesses that are no single instruction: VE has none with lanes below 32 bits, none that is unaligned, and no
// masked load.
#include "codegen/targets/ve/ve.h"
#include "ir/rule_support.h"
#include "legalize/memory.h"

// Shorter vectors are not worth packing into words.
enum { MIN_PACKED_LANES = 8 };

static unsigned lane_bytes(Type type) { return lane_bits(type) / 8; }
static bool is_aligned(const Node *access, Type type) { return access_alignment(access) >= lane_bytes(type); }

static Ref merge_after_load(Builder *builder, const Node *node) {
    Ref mask = predicate_part(builder->function, node, PREDICATE_MASK);
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    Ref otherwise = predicate_part(builder->function, node, PREDICATE_ELSE);
    Node load = *node;
    load.predicate = build_predicate(builder, mask, length, 0);
    Node merge = {.op = OP_SELECT, .type = node->type, .args = {mask, build(builder, &load), otherwise}};
    if (mask)
        merge.predicate = build_predicate(builder, 0, length, otherwise);
    else
        merge.args[0] = build_cast(builder, OP_FIRST, mask_of(node->type), length);
    return build(builder, &merge);
}

// The aligned words that hold these addresses.
static Ref gather_words(Builder *builder, const Node *load, Lane word, Ref addresses) {
    Node gather = *load;
    gather.op = OP_GATHER;
    gather.type = with_lane(load->type, word);
    gather.access.align_log2 = floor_log2(lane_bytes(word));
    return by_addresses(builder, &gather, build_with_number(builder, OP_AND, addresses, -(int64_t)lane_bytes(word)));
}

static Ref load_within_words(Builder *builder, const Node *load, Ref addresses) {
    Ref words = gather_words(builder, load, LANE_I32, addresses);
    Ref position = build_with_number(builder, OP_SHL, build_resize(builder, LANE_I32, addresses, false), 3);
    return build_binary(builder, OP_LSHR, words, build_with_number(builder, OP_AND, position, 31));
}

static Ref load_across_words(Builder *builder, const Node *load, Ref addresses) {
    Ref ends = build_with_number(builder, OP_ADD, addresses, lane_bytes(load->type) - 1);
    Ref position = build_with_number(builder, OP_AND, build_with_number(builder, OP_SHL, addresses, 3), 63);
    Ref low = build_binary(builder, OP_LSHR, gather_words(builder, load, LANE_I64, addresses), position);
    Ref high = build_with_number(builder, OP_SHL, gather_words(builder, load, LANE_I64, ends), 1);
    return build_binary(builder, OP_OR, low,
                        build_binary(builder, OP_SHL, high, build_with_number(builder, OP_XOR, position, 63)));
}

Ref gather_loaded_lanes(Builder *builder, const Node *load) {
    if (is_narrow_access(load)) return 0;
    if (has_pass_through(builder, load)) return merge_after_load(builder, load);
    Ref addresses = lane_addresses(builder, load);
    if (lane_bits(load->type) >= 32 && is_aligned(load, load->type)) return by_addresses(builder, load, addresses);
    Ref bits = (is_aligned(load, load->type) ? load_within_words : load_across_words)(builder, load, addresses);
    return build_cast(builder, OP_BITCAST, load->type, build_resize(builder, as_integer(load->type), bits, false));
}

static bool fills_words(const Node *store, Type type) {
    return store->op == OP_STORE && !store->predicate && access_alignment(store) >= 4 && lane_bits(type) < 32 &&
           type_bytes(type) % 4 == 0 && lane_count(type) >= MIN_PACKED_LANES;
}

static bool has_distinct_addresses(const Builder *builder, const Node *store, Type type) {
    if (store->op != OP_STORE_STRIDED) return store->op == OP_STORE;
    const Node *stride = node_of(builder, store->args[2]);
    int64_t step = stride->op == OP_CONST ? first_lane(builder, stride) : 0;
    return fits_signed(step, 32) && (step >= lane_bytes(type) || -step >= lane_bytes(type));
}

Ref store_by_scatter(Builder *builder, const Node *store) {
    if (is_narrow_access(store)) return 0;
    Type type = type_of(builder, store->args[0]);
    Node access = *store;
    if (fills_words(store, type)) {
        access.args[0] = build_cast(builder, OP_BITCAST, recut(type, LANE_I32), store->args[0]);
        return build(builder, &access);
    }
    if (has_distinct_addresses(builder, store, type)) access.flags |= FLAG_UNORDERED;
    return by_addresses(builder, &access, lane_addresses(builder, store));
}

Ref as_strided(Builder *builder, const Node *access) {
    bool writes = access->op == OP_SCATTER;
    Type type = writes ? type_of(builder, access->args[0]) : access->type;
    const Node *offsets = node_of(builder, access->args[writes + 1]);
    bool is_signed = access->access.signed_offsets, is_whole = lane_bits(offsets->type) == 64;
    Ref start = 0;
    if (offsets->op == OP_ADD && !offsets->predicate && node_of(builder, offsets->args[0])->op == OP_SPLAT &&
        (is_whole || offsets->flags & (is_signed ? FLAG_NSW : FLAG_NUW))) {
        start = node_of(builder, offsets->args[0])->args[0];
        offsets = node_of(builder, offsets->args[1]);
    }
    int64_t step = ramp_step(builder, offsets), scale = offset_scale(access);
    if (step <= 0 || !fits_signed(step, 32) || is_narrow_access(access) || is_mask(type)) return 0;
    int64_t first = first_lane(builder, offsets), rise = step * (lane_count(type) - 1);
    if (first < 0 || first > signed_maximum(offsets->type) - rise || !fits_signed(first, 32)) return 0;
    if (step * scale % lane_bytes(type)) return 0;

    Ref address = access->args[writes];
    if (start)
        address = build_binary(builder, OP_ADD, address,
                               build_with_number(builder, OP_SHL, build_resize(builder, LANE_I64, start, is_signed),
                                                 access->access.scale_log2));
    Node strided = *access;
    strided.op = writes ? OP_STORE_STRIDED : OP_LOAD_STRIDED;
    strided.flags &= ~FLAG_UNORDERED;
    strided.access.scale_log2 = strided.access.signed_offsets = 0;
    strided.args[writes] = offset_address(builder, address, first * scale);
    strided.args[writes + 1] = build_const(builder, LANE_I64, (uint64_t)(step * scale));
    return build(builder, &strided);
}
