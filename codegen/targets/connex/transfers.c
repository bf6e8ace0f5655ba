// Vector accesses as the host does them: lanes of one or two words, at a fixed step or at offsets, under a mask and a
// length.
#include "codegen/selector.h"
#include "codegen/targets/connex/connex.h"
#include "legalize/legalizer.h"

enum { MOST_RUNS = 8, SHORTEST_RUN = 4 };

static bool is_store(const Node *access) { return access->type == LANE_VOID; }
static bool is_contiguous(const Node *access) { return access->op == OP_LOAD || access->op == OP_STORE; }
static Ref offsets_of(const Node *access) {
    return access->op == OP_GATHER ? access->args[1] : access->op == OP_SCATTER ? access->args[2] : 0;
}

// Whether word_operand can take the value apart.
static bool has_words(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    return lane_bits(node->type) <= 16 || node->op == OP_PAIR || node->block == NO_BLOCK;
}

static bool has_short_offsets(const Builder *builder, const Node *access) {
    return offsets_of(access) && lane_bits(type_of(builder, offsets_of(access))) < 16;
}

// The host moves a mask bit by bit, so it would not pad the last byte.
static bool is_awkward_mask(const Node *access, Type type) {
    return is_mask(type) && (!is_contiguous(access) || lane_count(type) % 8);
}

bool is_transfer(const Builder *builder, const Node *access) {
    Type type = governed_type(builder, access);
    return !is_awkward_mask(access, type) && lane_count(type) <= machine_lanes(builder) &&
           !access->access.narrow_lane && !predicate_part(builder->function, access, PREDICATE_ELSE) &&
           !has_short_offsets(builder, access) && has_words(builder, offsets_of(access)) &&
           (is_store(access) ? has_words(builder, access->args[0]) : lane_bits(type) <= 16);
}

// The length stays with the load, where the host knows it without asking the array.
static Ref select_after_transfer(Builder *builder, const Node *access) {
    const Node *predicate = node_of(builder, access->predicate);
    Ref mask = predicate->args[PREDICATE_MASK], length = predicate->args[PREDICATE_LENGTH],
        otherwise = predicate->args[PREDICATE_ELSE];
    Node load = *access;
    load.predicate = build_predicate(builder, mask, length, 0);
    Ref value = build(builder, &load), first = length ? build_cast(builder, OP_FIRST, mask_of(load.type), length) : 0;
    Ref active = mask && first ? build_binary(builder, OP_AND, mask, first) : mask ? mask : first;
    return build_select(builder, active, value, otherwise);
}

static Ref load_words(Builder *builder, const Node *access) {
    Node load = *access;
    load.type = with_lane(access->type, LANE_I16);
    load.access.align_log2 = (uint32_t)min_of(load.access.align_log2, 1);
    if (load.op == OP_LOAD) {
        load.op = OP_LOAD_STRIDED;
        load.args[1] = build_const(builder, LANE_I32, 4);
    }
    Node high = load;
    Ref low = build(builder, &load);
    move_access(builder, &high, 2);
    return build_op(builder, OP_PAIR, access->type, low, build(builder, &high), 0, 0);
}

Ref make_transfers(Builder *builder, const Node *access) {
    Type type = governed_type(builder, access);
    if (is_mask(type) && is_contiguous(access) && (lane_count(type) % 8 || lane_count(type) > machine_lanes(builder)))
        return 0;
    if (is_awkward_mask(access, type) || access->access.narrow_lane) return expand_access(builder, access);
    if (lane_count(type) > machine_lanes(builder)) return split_access(builder, access);
    if (predicate_part(builder->function, access, PREDICATE_ELSE)) return select_after_transfer(builder, access);
    if (has_short_offsets(builder, access)) return with_offset_bits(builder, access, 16);
    if (!is_store(access) && lane_bits(type) > 16) return load_words(builder, access);
    return is_transfer(builder, access) ? build_verbatim(builder, access) : 0;
}

Ref load_picked_lanes(Builder *builder, const Node *shuffle) {
    Node load = *node_of(builder, shuffle->args[0]);
    const int16_t *picks = shuffle_lanes(builder->function, shuffle);
    int count = (int)lane_count(shuffle->type), bytes = (int)lane_bits(load.type) / 8;
    if (count < 2 || !bytes || load.flags & FLAG_VOLATILE || !can_reload(builder, shuffle->args[0])) return 0;
    int first = picks[0], step = picks[1] - first;
    for (int i = 0; i < count; i++)
        if (picks[i] != first + i * step || picks[i] == ANY_LANE) return 0;
    // A load may reach past its object to the end of an aligned block, which a strided one may not.
    if (step < 2 || (access_alignment(&load) > (unsigned)bytes && lane_count(load.type) < (unsigned)count * 2))
        return 0;
    load.op = OP_LOAD_STRIDED;
    load.type = shuffle->type;
    load.args[1] = build_const(builder, LANE_I32, (uint64_t)step * (uint64_t)bytes);
    load.access.align_log2 = (uint32_t)min_of(load.access.align_log2, floor_log2((uint64_t)bytes));
    move_access(builder, &load, (int64_t)first * bytes);
    return build(builder, &load);
}

// Whether the shuffle takes a lane from each of that many runs in turn, and each run lies in one operand.
static bool interleaves_runs(const Builder *builder, const Node *shuffle, int runs) {
    const int16_t *picks = shuffle_lanes(builder->function, shuffle);
    int count = (int)lane_count(shuffle->type), width = (int)lane_count(type_of(builder, shuffle->args[0]));
    for (int i = 0; i < count; i++) {
        int first = picks[i % runs];
        if (first == ANY_LANE || picks[i] != first + i / runs || picks[i] / width != first / width) return false;
    }
    return count % runs == 0 && count / runs >= SHORTEST_RUN;
}

Ref store_interleaved_runs(Builder *builder, const Node *store, const Node *shuffle) {
    const Node whole = *store, source = *shuffle;
    Type type = type_of(builder, whole.args[0]);
    unsigned runs = 2, bytes = lane_bits(type) / 8, width = lane_count(type_of(builder, source.args[0]));
    while (runs <= MOST_RUNS && !interleaves_runs(builder, &source, (int)runs)) runs++;
    if (runs > MOST_RUNS || !bytes || whole.flags & FLAG_VOLATILE) return 0;
    Ref last = 0;
    for (unsigned run = 0; run < runs; run++) {
        unsigned first = (unsigned)shuffle_lanes(builder->function, &source)[run], count = lane_count(type) / runs;
        Ref lanes = build_slice(builder, source.args[first / width], first % width, count);
        Node part = whole;
        part.op = OP_STORE_STRIDED;
        part.args[0] = build_cast(builder, OP_TRUNC, vector_of(type, count), lanes);
        part.args[2] = build_const(builder, LANE_I32, (uint64_t)runs * bytes);
        part.access.align_log2 = (uint32_t)min_of(part.access.align_log2, floor_log2(bytes));
        move_access(builder, &part, (int64_t)run * bytes);
        last = build(builder, &part);
    }
    return last;
}

Operand word_operand(Selector *selector, Ref value, bool is_high) {
    Builder *builder = selector_builder(selector);
    if (lane_bits(type_of(builder, value)) <= 16) return is_high ? absent_operand() : use_operand(selector, value);
    Ref word = is_high ? high_word(builder, value) : low_word(builder, value);
    return use_operand(selector, adopt_constant(selector, word));
}

Operand mask_operand(Selector *selector, const Node *access) {
    Ref mask = predicate_part(source_of(selector), access, PREDICATE_MASK);
    return mask ? use_operand(selector, mask) : absent_operand();
}

Operand transfer_length_operand(Selector *selector, const Node *access) {
    Ref length = predicate_part(source_of(selector), access, PREDICATE_LENGTH);
    return length ? host_operand(selector, length) : absent_operand();
}

const char *length_cast(const Builder *builder, const Node *access) {
    return integer_cast(type_of(builder, predicate_part(builder->function, access, PREDICATE_LENGTH)), false);
}

Operand if_volatile(Selector *selector, const Node *access) {
    (void)selector;
    return access->flags & FLAG_VOLATILE ? text_operand("") : absent_operand();
}
