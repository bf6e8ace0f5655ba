// legalize-types: an integer too wide for the machine becomes a pair of words. Arithmetic is in the `pair` rules;
// here is what moves lanes or touches memory.
#include "legalize/legalizer.h"

Ref low_word(Builder *builder, Ref integer) {
    const Node *node = node_of(builder, integer);
    if (node->op == OP_UNDEF) return build_undef(builder, narrower_lanes(node->type));
    return node->op == OP_PAIR ? node->args[0] : build_cast(builder, OP_TRUNC, narrower_lanes(node->type), integer);
}

Ref high_word(Builder *builder, Ref integer) {
    const Node *node = node_of(builder, integer);
    if (node->op == OP_UNDEF) return build_undef(builder, narrower_lanes(node->type));
    return node->op == OP_PAIR ? node->args[1] : build_cast(builder, OP_HIGH, narrower_lanes(node->type), integer);
}

static Ref word(Builder *builder, Ref integer, bool is_high) {
    return is_high ? high_word(builder, integer) : low_word(builder, integer);
}
static bool is_paired(const Builder *builder, Ref value) {
    return needs_pair(builder->machine, type_of(builder, value));
}

// The operand that is a lane number or a distance in memory, and so needs only its low word; -1 if there is none.
static int index_operand(const Node *node) {
    switch (node->op) {
    case OP_EXTRACT:
    case OP_PERMUTE:
    case OP_GATHER:
    case OP_LOAD_STRIDED: return 1;
    case OP_INSERT:
    case OP_SCATTER:
    case OP_STORE_STRIDED: return 2;
    default: return -1;
    }
}

// The same operation on the low words, then on the high ones; in memory those are further on.
static Ref on_each_word(Builder *builder, const Node *node) {
    Ref words[2];
    unsigned word_bytes = lane_bits(governed_type(builder, node)) / 16;
    int scalar = node->op == OP_SPLAT ? 0 : node->op == OP_INSERT ? 1 : -1; // may fit a register, and is cut anyway
    for (unsigned half = 0; half < 2; half++) {
        Node part = *node;
        if (node->type) part.type = narrower_lanes(node->type);
        for (int i = 0; i < 3; i++)
            if (i == scalar || is_paired(builder, node->args[i])) part.args[i] = word(builder, node->args[i], half);
        const Ref *parts = node_of(builder, node->predicate)->args;
        if (parts[PREDICATE_ELSE])
            part.predicate = build_predicate(builder, parts[PREDICATE_MASK], parts[PREDICATE_LENGTH],
                                             word(builder, parts[PREDICATE_ELSE], half));
        if (has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES) && half)
            move_access(builder, &part, word_bytes);
        words[half] = build(builder, &part);
    }
    return node->type ? build_op(builder, OP_PAIR, node->type, words[0], words[1], 0, 0) : words[1];
}

static Ref interleave(Builder *builder, Ref even, Ref odd) {
    Type type = type_of(builder, even);
    unsigned count = lane_count(type);
    if (!is_vector(type)) return build_insert(builder, build_cast(builder, OP_SPLAT, vector_of(type, 2), even), odd, 1);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, 2 * count);
    for (unsigned i = 0; i < 2 * count; i++) picks[i] = (int16_t)(i / 2 + i % 2 * count);
    return build_shuffle(builder, even, odd, picks, 2 * count);
}

static Ref words_in_order(Builder *builder, Ref integer) {
    Ref low = low_word(builder, integer);
    return interleave(builder, low, high_word(builder, integer));
}

static Ref pair_from_words(Builder *builder, Type type, Ref words) {
    Ref halves[2];
    unsigned count = lane_count(type);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned half = 0; half < 2; half++) {
        for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(2 * i + half);
        halves[half] =
            is_vector(type) ? build_shuffle(builder, words, 0, picks, count) : build_extract(builder, words, half);
    }
    return build_op(builder, OP_PAIR, type, halves[0], halves[1], 0, 0);
}

static Ref access_as_words(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    if (!is_vector(type)) return on_each_word(builder, node);
    Node access = *node;
    Ref mask = predicate_part(builder->function, node, PREDICATE_MASK),
        otherwise = predicate_part(builder->function, node, PREDICATE_ELSE);
    if (mask) access.predicate = build_predicate(builder, interleave(builder, mask, mask), 0, 0);
    if (node->op == OP_STORE) {
        access.args[0] = words_in_order(builder, node->args[0]);
        return build(builder, &access);
    }
    access.type = recut(type, narrower_lanes(type));
    Ref value = pair_from_words(builder, type, build(builder, &access));
    return otherwise ? build_select(builder, mask, value, otherwise) : value;
}

static Ref bitcast_words(Builder *builder, const Node *node) {
    Ref source = node->args[0];
    if (is_paired(builder, source)) return build_cast(builder, OP_BITCAST, node->type, words_in_order(builder, source));
    return pair_from_words(builder, node->type,
                           build_cast(builder, OP_BITCAST, recut(node->type, narrower_lanes(node->type)), source));
}

static Ref mask_to_words(Builder *builder, const Node *node) {
    Type half = narrower_lanes(node->type);
    Ref mask = node->args[0];
    bool fits = lane_count(type_of(builder, mask)) <= lane_bits(half);
    Ref low = build_cast(builder, OP_TOBITS, half, fits ? mask : low_lanes(builder, mask));
    Ref high = fits ? build_const(builder, half, 0) : build_cast(builder, OP_TOBITS, half, high_lanes(builder, mask));
    return build_op(builder, OP_PAIR, node->type, low, high, 0, 0);
}

static Ref words_to_mask(Builder *builder, const Node *node) {
    unsigned count = lane_count(node->type), bits = builder->machine->integer_bits;
    Ref low = build_cast(builder, OP_FROMBITS, vector_of(node->type, (unsigned)min_of(count, bits)),
                         low_word(builder, node->args[0]));
    if (count <= bits) return low;
    return build_concat(
        builder, low,
        build_cast(builder, OP_FROMBITS, vector_of(node->type, count - bits), high_word(builder, node->args[0])));
}

// Whether a vector's words were last side by side, as in memory, so that putting them back undoes their parting.
static bool came_in_order(const Builder *builder, Ref vector) {
    const Node *node = node_of(builder, vector);
    if (node->op != OP_PAIR) return is_constant(node) || node->op == OP_UNDEF;
    const Node *low = node_of(builder, node->args[0]), *high = node_of(builder, node->args[1]);
    while (low->op == OP_CONCAT && high->op == OP_CONCAT) {
        low = node_of(builder, low->args[0]);
        high = node_of(builder, high->args[0]);
    }
    if (is_constant(low)) return is_constant(high);
    return low->op == OP_SHUFFLE && high->op == OP_SHUFFLE && low->args[0] == high->args[0];
}

static Ref insert_in_order(Builder *builder, const Node *node) {
    const Node *index = node_of(builder, node->args[2]);
    if (index->op != OP_CONST || const_bits(index) >= lane_count(node->type)) return 0;
    if (node_of(builder, node->args[0])->op == OP_UNDEF || !came_in_order(builder, node->args[0])) return 0;
    unsigned first = 2 * (unsigned)const_bits(index);
    Ref words = words_in_order(builder, node->args[0]);
    for (unsigned half = 0; half < 2; half++)
        words = build_insert(builder, words, word(builder, node->args[1], half), first + half);
    return pair_from_words(builder, node->type, words);
}

// Logic and moves of lanes treat both words alike, so they can leave them side by side. Returns 0 if they are not.
static Ref on_words_in_order(Builder *builder, const Node *node) {
    Type source = type_of(builder, node->args[0]);
    if (!is_vector(source) || is_scalable(source) || node->predicate || !is_paired(builder, node->args[0])) return 0;
    if (lane_count(source) > MAX_LANES / 2 || lane_count(node->type) > MAX_LANES / 2) return 0;
    if (node->op == OP_INSERT) return insert_in_order(builder, node);
    if (!came_in_order(builder, node->args[0]) || !came_in_order(builder, node->args[1])) return 0;
    Ref a = words_in_order(builder, node->args[0]), b = words_in_order(builder, node->args[1]);
    if (node->op != OP_SHUFFLE) return pair_from_words(builder, node->type, build_binary(builder, node->op, a, b));
    unsigned count = 2 * lane_count(node->type);
    const int16_t *lanes = shuffle_lanes(builder->function, node);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int16_t)(lanes[i / 2] == ANY_LANE ? ANY_LANE : 2 * lanes[i / 2] + (int)(i % 2));
    return pair_from_words(builder, node->type, build_shuffle(builder, a, b, picks, count));
}

// Stored lanes that overlap in part must go in their order, and not all low words first.
static bool goes_word_by_word(const Builder *builder, const Node *node) {
    if (node->access.narrow_lane) return false;
    if (node->op == OP_GATHER || node->access.align_log2 >= 3) return true;
    const Node *stride = node_of(builder, node->args[2]);
    return node->op == OP_SCATTER ? node->access.scale_log2 == 3
                                  : stride->op == OP_CONST && const_bits(stride) % 8 == 0;
}

Ref split_words(Builder *builder, const Node *node) {
    int index = index_operand(node);
    if (index >= 0 && is_paired(builder, node->args[index])) {
        Node narrow = *node;
        narrow.args[index] = low_word(builder, node->args[index]);
        return build(builder, &narrow);
    }
    if (predicate_part(builder->function, node, PREDICATE_LENGTH)) return fold_length_into_mask(builder, node);
    const Ref *parts = node_of(builder, node->predicate)->args;
    if (is_paired(builder, parts[PREDICATE_MASK])) { // a mask in lanes is the same in both words
        Node narrow = *node;
        narrow.predicate = build_predicate(builder, low_word(builder, parts[PREDICATE_MASK]), 0, parts[PREDICATE_ELSE]);
        return build(builder, &narrow);
    }
    if (node->op == OP_AND || node->op == OP_OR || node->op == OP_XOR || node->op == OP_SHUFFLE ||
        node->op == OP_INSERT) {
        Ref value = on_words_in_order(builder, node);
        if (value) return value;
    }
    switch (node->op) {
    case OP_PAIR: return 0;
    case OP_HIGH: return high_word(builder, node->args[0]);
    case OP_LOAD:
    case OP_STORE: return access_as_words(builder, node);
    case OP_GATHER:
    case OP_SCATTER:
    case OP_STORE_STRIDED:
        return goes_word_by_word(builder, node) ? on_each_word(builder, node) : expand_access(builder, node);
    case OP_LOAD_STRIDED:
    case OP_FREEZE:
    case OP_OPAQUE:
    case OP_SPLAT:
    case OP_EXTRACT:
    case OP_INSERT:
    case OP_SHUFFLE:
    case OP_PERMUTE:
    case OP_SLICE:
    case OP_CONCAT:
    case OP_COMPRESS:
    case OP_EXPAND: return on_each_word(builder, node);
    case OP_BITCAST: return bitcast_words(builder, node);
    case OP_TOBITS:
        if (!is_paired(builder, node->args[0])) return mask_to_words(builder, node);
        return build_cast(builder, OP_TOBITS, node->type, low_word(builder, node->args[0]));
    case OP_FROMBITS: return words_to_mask(builder, node);
    default: break;
    }
    if (node->predicate) return remove_predicate(builder, node);
    Ref value = generic_pair(builder, node);
    return value ? value : expand_node(builder, node);
}
