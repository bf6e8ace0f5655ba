#include "legalize/lengths.h"

#include "ir/lane_moves.h"
#include "ir/rewrite.h"
#include "ir/scalable.h"
#include "passes/known_bits.h"

Ref mask_in_effect(const Builder *builder, const Node *node) {
    Ref mask = predicate_part(builder->function, node, PREDICATE_MASK);
    if (node_of(builder, mask)->op == OP_CONST && const_bits(node_of(builder, mask))) return 0;
    unsigned traits = op_info(builder->function, node->op)->traits;
    bool is_harmless = (traits & (TRAIT_LANEWISE | TRAIT_TRAPS)) == TRAIT_LANEWISE;
    return is_harmless && !has_pass_through(builder, node) ? 0 : mask;
}

unsigned constant_length(const Builder *builder, const Node *node) {
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    unsigned width = lane_count(governed_type(builder, node));
    if (!length) return width;
    if (node_of(builder, length)->op != OP_CONST) return 0;
    return const_bits(node_of(builder, length)) < width ? (unsigned)const_bits(node_of(builder, length)) : width;
}

// Whether the node is of a kind that takes a predicate, on vectors.
static bool is_governed(const Builder *builder, const Node *node) {
    bool takes_predicate = has_trait(builder->function, node, TRAIT_LANEWISE | TRAIT_READS | TRAIT_WRITES) ||
                           node->op == OP_REDUCE || node->op == OP_ACCUMULATE;
    return takes_predicate && node->op != OP_CALL && is_vector(governed_type(builder, node));
}

static Node predicated(Builder *builder, const Node *node, Ref mask, Ref length, unsigned flags) {
    Node predicate = {.op = OP_PREDICATE,
                      .flags = (uint16_t)flags,
                      .args = {mask, length, predicate_part(builder->function, node, PREDICATE_ELSE)}};
    Node governed = *node;
    governed.predicate = build_verbatim(builder, &predicate);
    return governed;
}

static Ref build_if_native(Builder *builder, Node node) {
    return builder->machine->is_native(builder, &node) ? build_verbatim(builder, &node) : 0;
}

enum { ALL_LANES = INT32_MAX };

typedef struct {
    Rewrite rewrite;
    Ref *demands; // by old node: the one length that its users have, or ALL_LANES; 0 until a user is seen
} Lengthener;

static void demand(Ref *demands, Ref value, Ref length) {
    demands[value] = !demands[value] || demands[value] == length ? length : ALL_LANES;
}

// The length of the lanes that anything reads of the node, if it may compute only those.
static Ref needed_length(const Lengthener *lengthener, Ref old) {
    const Function *function = &lengthener->rewrite.old;
    const Node *node = node_at(function, old);
    Ref length = lengthener->demands[old];
    if (!length || length >= old || !is_vector(node->type) || has_effect(function, node)) return ALL_LANES;
    BlockId home = node_at(function, length)->block;
    return home == NO_BLOCK || dominates(lengthener->rewrite.cfg, home, node->block) ? length : ALL_LANES;
}

static void find_demands(Lengthener *lengthener) {
    Function *function = &lengthener->rewrite.old;
    Ref *demands = lengthener->demands;
    FOR_EACH (const Block, block, function->blocks)
        FOR_EACH (const Edge, edge, block->edges)
            for (uint32_t i = 0; i < edge->args.count; i++) demands[edge->args.items[i]] = ALL_LANES;
    const Builder reader = {.function = function};
    for (Ref old = function->nodes.count; --old;) {
        const Node *node = node_at(function, old);
        if (node->block == NO_BLOCK || node->op == OP_PREDICATE) continue;
        if (!lengthener->rewrite.old_uses[old] && !has_effect(function, node)) continue;
        const Ref *parts = node_at(function, node->predicate)->args;
        Ref length = !is_governed(&reader, node) ? ALL_LANES
                     : parts[PREDICATE_LENGTH]   ? parts[PREDICATE_LENGTH]
                                                 : needed_length(lengthener, old);
        for (unsigned i = 0; i < 3; i++) demand(demands, node->args[i], length);
        demand(demands, parts[PREDICATE_MASK], length);
        demand(demands, parts[PREDICATE_ELSE], needed_length(lengthener, old));
    }
}

static bool had_legal_length(const Rewrite *rewrite) {
    return node_at(&rewrite->old, node_at(&rewrite->old, rewrite->current)->predicate)->flags & FLAG_LEGAL_LENGTH;
}

static Ref add_length(Builder *builder, const Node *node) {
    Lengthener *lengthener = (Lengthener *)builder;
    Rewrite *rewrite = &lengthener->rewrite;
    if (!rewrite->current || !is_governed(builder, node)) return 0;
    Type type = governed_type(builder, node);
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH), mask = mask_in_effect(builder, node);
    Ref needed = needed_length(lengthener, rewrite->current);
    if (!length && needed == ALL_LANES && is_scalable(type)) return 0;
    // Its operands have only those lanes, and the others could make it trap.
    bool must_shorten = !length && needed != ALL_LANES && has_trait(builder->function, node, TRAIT_TRAPS | TRAIT_READS);
    if (!length)
        length = needed == ALL_LANES ? build_const(builder, LANE_I32, lane_count(type)) : rewritten(rewrite, needed);
    Node governed = predicated(builder, node, mask ? mask : build_const(builder, mask_of(type), 1), length,
                               had_legal_length(rewrite) ? FLAG_LEGAL_LENGTH : 0);
    return must_shorten ? build_verbatim(builder, &governed) : build_if_native(builder, governed);
}

void add_lengths(PassContext *context, Function *function) {
    if (!context->machine->has_length) return;
    Lengthener lengthener = {0};
    begin_rewrite(&lengthener.rewrite, context, function);
    lengthener.demands = NEW_ZEROED(context->scratch, Ref, lengthener.rewrite.old.nodes.count);
    find_demands(&lengthener);
    lengthener.rewrite.builder.rewrite = add_length;
    finish_rewrite(&lengthener.rewrite);
}

// The largest value that a length can have, as far as is plain to see.
static uint64_t upper_bound(Builder *builder, Ref length) {
    const Node *node = node_of(builder, length);
    if (node->predicate) return UINT64_MAX;
    if (node->op == OP_ZEXT) return upper_bound(builder, node->args[0]);
    bool is_minimum = node->op == OP_UMIN || (node->op == OP_SMIN && is_non_negative(builder, node->args[0]));
    return possible_bits(builder, is_minimum ? node->args[1] : length);
}

static Ref clamp(Builder *builder, Ref length, unsigned most) {
    Type word = pointer_integer(builder->machine);
    Ref wide = build_resize(builder, word, length, false);
    if (upper_bound(builder, length) <= most) return wide;
    return build_binary(builder, is_non_negative(builder, wide) ? OP_SMIN : OP_UMIN, wide,
                        build_const(builder, word, most));
}

// Whether a length is plainly no more than the lanes of a vxNT.
static bool is_within(Builder *builder, Ref length, Type type) {
    const Node *node = node_of(builder, length);
    if (node->predicate) return false;
    if (node->op == OP_ZEXT || node->op == OP_TRUNC) return is_within(builder, node->args[0], type);
    if (node->op == OP_UMIN || node->op == OP_TRIP_LENGTH)
        return vscale_multiple(builder->function, node_of(builder, node->args[0])) - 1 < scaled_lanes(type) ||
               vscale_multiple(builder->function, node_of(builder, node->args[1])) - 1 < scaled_lanes(type);
    return vscale_multiple(builder->function, node) - 1 < scaled_lanes(type) ||
           possible_bits(builder, length) <= scaled_lanes(type);
}

static Ref as_word(Builder *builder, Ref length) {
    const Node *node = node_of(builder, length);
    bool keeps_value =
        node->op == OP_TRUNC && !node->predicate && fits_unsigned_bits(builder, node->args[0], lane_bits(node->type));
    return build_resize(builder, pointer_integer(builder->machine), keeps_value ? node->args[0] : length, false);
}

static Ref clamp_scaled(Builder *builder, Ref length, Type type) {
    Ref wide = as_word(builder, length);
    return is_within(builder, length, type)
               ? wide
               : build_binary(builder, OP_UMIN, wide, build_lane_count(builder, type_of(builder, wide), type));
}

// An access to records has a length of whole ones.
static Ref count_records(Builder *builder, Ref length, unsigned fields) {
    Node product = *node_of(builder, length);
    if (product.op == OP_TRUNC && as_word(builder, length) == product.args[0])
        product = *node_of(builder, product.args[0]);
    const Node *number = node_of(builder, product.args[1]);
    if ((product.op == OP_MUL || product.op == OP_SHL) && !product.predicate && number->op == OP_CONST &&
        const_bits(number) == (product.op == OP_MUL      ? fields
                               : is_power_of_two(fields) ? floor_log2(fields)
                                                         : UINT64_MAX) &&
        fits_unsigned_bits(builder, product.args[0], lane_bits(product.type) - bit_width(fields)))
        return product.args[0];
    const uint64_t inverse_of_three = 0xaaaaaaaaaaaaaaab;
    Ref wide = as_word(builder, length);
    return fields == 3 ? build_with_number(builder, OP_MUL, wide, inverse_of_three)
                       : build_with_number(builder, OP_LSHR, wide, floor_log2(fields));
}

typedef struct {
    Rewrite rewrite;
    Type *field_types; // by old node: of a load_fields
} Counter;

static Ref make_length_legal(Builder *builder, const Node *node) {
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    const Rewrite *rewrite = (Rewrite *)builder;
    if (!is_governed(builder, node) ||
        !predicate_part(&rewrite->old, node_at(&rewrite->old, rewrite->current), PREDICATE_LENGTH))
        return 0;
    Type type = governed_type(builder, node);
    if (((Counter *)builder)->field_types && (node->op == OP_LOAD_FIELDS || node->op == OP_STORE_FIELDS)) {
        Type field = node->op == OP_LOAD_FIELDS ? ((Counter *)builder)->field_types[rewrite->current]
                                                : type_of(builder, node_of(builder, node->args[0])->args[1]);
        if (!field || !length) return 0;
        if (!had_legal_length(rewrite)) length = count_records(builder, length, least_lanes(type) / least_lanes(field));
        type = field;
    }
    unsigned width = lane_count(type);
    if (!length) length = build_const(builder, LANE_I32, width); // the walk drops one that covers every lane
    if (!had_legal_length(rewrite) || is_constant(node_of(builder, length)))
        length = scaled_lanes(type) ? clamp_scaled(builder, length, type) : clamp(builder, length, width);
    return build_if_native(builder,
                           predicated(builder, node, mask_in_effect(builder, node), length, FLAG_LEGAL_LENGTH));
}

static bool has_lengths_in_lanes(const Function *function) {
    FOR_EACH (const Node, node, function->nodes)
        if (predicate_part(function, node, PREDICATE_LENGTH) &&
            !(node_at(function, node->predicate)->flags & FLAG_LEGAL_LENGTH))
            return true;
    return false;
}

void count_elements(PassContext *context, Function *function) {
    if (!context->machine->counts_elements || !has_lengths_in_lanes(function)) return;
    Counter counter = {0};
    if (context->machine->fields.counts) {
        counter.field_types = NEW_ZEROED(context->scratch, Type, function->nodes.count);
        FOR_EACH (const Node, node, function->nodes)
            if (node->op == OP_FIELD) counter.field_types[node->args[0]] = node->type;
    }
    begin_rewrite(&counter.rewrite, context, function);
    counter.rewrite.builder.rewrite = make_length_legal;
    finish_rewrite(&counter.rewrite);
}
