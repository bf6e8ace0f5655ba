// Finds dot products in their two usual spellings, before combines take those apart:
// - a sum of the products of every n-th lane of two vectors, with a term for each place in a group;
// - a product of extended lanes that only ever goes into one total, in which it does not matter what each lane holds.
#include "passes/passes.h"

#include "ir/rewrite.h"
#include "ir/rule_support.h"

enum { MAX_TERMS = 12, MAX_WAYS = 8, HALF_REGISTER_BITS = 128 };

// Lane i is lane i * ways + place of `first` and then `second`.
typedef struct {
    Ref first, second;
    unsigned ways, place;
} Stride;

typedef struct {
    Stride lanes;
    bool is_signed;
} Factor;

typedef struct {
    Ref value;
    Factor factors[2]; // all zeros if it is no product of strides
} Term;

typedef struct {
    Rewrite rewrite;
    const Machine *machine; // or NULL
    bool *lanes_matter;     // by old node; NULL if they all do
    bool only_bytes;
} Finder;

static bool is_plain(const Node *node, Op op) { return node->op == op && !node->predicate; }
static bool extends(const Function *function, const Node *node) {
    return (is_plain(node, OP_SEXT) || is_plain(node, OP_ZEXT)) && !is_mask(node_at(function, node->args[0])->type);
}

static bool is_wide_product(const Function *function, const Node *node) {
    return is_plain(node, OP_MUL) && is_vector(node->type) && !is_scalable(node->type) &&
           extends(function, node_at(function, node->args[0])) && extends(function, node_at(function, node->args[1]));
}

// Any other value is a stride of 1.
static Stride stride_of(const Function *function, Ref value) {
    const Node *node = node_at(function, value);
    const Stride whole = {.first = value, .ways = 1};
    if (node->op != OP_SHUFFLE) return whole;
    const int16_t *lanes = shuffle_lanes(function, node);
    Ref second = node_at(function, node->args[1])->op == OP_UNDEF ? 0 : node->args[1];
    unsigned count = lane_count(node->type),
             total = lane_count(node_at(function, node->args[0])->type) * (second ? 2 : 1);
    Stride stride = {node->args[0], second, total / count, (unsigned)lanes[0]};
    if (total % count || total > MAX_LANES || stride.place >= stride.ways) return whole;
    for (unsigned i = 1; i < count; i++)
        if (lanes[i] != (int)(i * stride.ways + stride.place)) return whole;
    return stride;
}

// The lanes may be picked before they are extended, after that, or after they are multiplied.
static bool read_factor(const Function *function, Ref value, Stride of_product, Factor *factor) {
    Stride extended =
        of_product.ways > 1 ? (Stride){value, 0, of_product.ways, of_product.place} : stride_of(function, value);
    const Node *cast = node_at(function, extended.first);
    if (extended.second || !extends(function, cast)) return false;
    extended.first = cast->args[0];
    *factor = (Factor){extended.ways > 1 ? extended : stride_of(function, cast->args[0]), cast->op == OP_SEXT};
    return true;
}

static Term read_term(const Function *function, Ref value) {
    Stride stride = stride_of(function, value);
    const Node *product = node_at(function, stride.first);
    Term term = {.value = value};
    const Stride *a = &term.factors[0].lanes, *b = &term.factors[1].lanes;
    bool fits = !stride.second && is_plain(product, OP_MUL) &&
                read_factor(function, product->args[0], stride, &term.factors[0]) &&
                read_factor(function, product->args[1], stride, &term.factors[1]) && a->ways == b->ways &&
                a->place == b->place;
    return fits ? term : (Term){.value = value};
}

static bool has_same_source(const Factor *a, const Factor *b) {
    return a->lanes.first == b->lanes.first && a->lanes.second == b->lanes.second && a->lanes.ways == b->lanes.ways &&
           a->is_signed == b->is_signed;
}

static bool are_of_one_dot(const Term *a, const Term *b) {
    const Factor *x = a->factors, *y = b->factors;
    return (has_same_source(x, y) && has_same_source(x + 1, y + 1)) ||
           (has_same_source(x, y + 1) && has_same_source(x + 1, y));
}

// Gives the number of terms, as far as no other node needs a part of the sum.
static unsigned list_terms(const Builder *builder, const Node *sum, Term terms[MAX_TERMS]) {
    Ref values[MAX_TERMS] = {sum->args[0], sum->args[1]};
    unsigned count = 2;
    for (unsigned i = 0; i < count; i++) {
        for (const Node *node; is_plain(node = node_of(builder, values[i]), OP_ADD) &&
                               is_used_once(builder, values[i]) && count < MAX_TERMS;) {
            values[i] = node->args[0];
            values[count++] = node->args[1];
        }
        terms[i] = read_term(builder->function, values[i]);
    }
    return count;
}

static unsigned factor_bits(const Builder *builder, const Factor *factor) {
    return lane_bits(type_of(builder, factor->lanes.first));
}
static unsigned wider_factor_bits(const Builder *builder, const Factor factors[2]) {
    return (unsigned)max_of(factor_bits(builder, &factors[0]), factor_bits(builder, &factors[1]));
}

// Of factors with lanes of `bits`. One that is extended to those fits either sign.
static Ref build_dot(Builder *builder, Ref sums, const Factor factors[2], unsigned bits) {
    Ref values[2];
    bool is_signed[2];
    for (unsigned i = 0; i < 2; i++) {
        const Stride *lanes = &factors[i].lanes;
        Ref whole = lanes->second ? build_concat(builder, lanes->first, lanes->second) : lanes->first;
        values[i] = build_resize(builder, integer_lane(bits), whole, factors[i].is_signed);
        is_signed[i] = factors[i].is_signed || values[i] != whole;
    }
    bool swaps = is_signed[0] && !is_signed[1];
    Op op = is_signed[0] != is_signed[1] ? OP_USDOT : is_signed[0] ? OP_SDOT : OP_UDOT;
    return build_op(builder, op, type_of(builder, sums), sums, values[swaps], values[!swaps], 0);
}

// A bit for each term, if those that go with the first take every place; else 0.
static unsigned whole_dot(const Term *terms, unsigned first, unsigned count) {
    unsigned members = 0, places = 0;
    for (unsigned i = first; i < count; i++) {
        unsigned place = 1U << terms[i].factors->lanes.place % MAX_WAYS;
        if (places & place || !are_of_one_dot(&terms[first], &terms[i])) continue;
        places |= place;
        members |= 1U << i;
    }
    return places == low_bits(terms[first].factors->lanes.ways) ? members : 0;
}

static Ref dot_for_sum(Builder *builder, const Node *sum) {
    Term terms[MAX_TERMS];
    unsigned count = list_terms(builder, sum, terms);
    for (unsigned first = 0; first + 1 < count; first++) {
        const Factor *factors = terms[first].factors;
        unsigned ways = factors->lanes.ways;
        if (ways < 2 || !is_power_of_two(ways) || wider_factor_bits(builder, factors) * ways > lane_bits(sum->type))
            continue;
        if (((const Finder *)builder)->only_bytes && (ways != 4 || lane_of(sum->type) != LANE_I32)) continue;
        unsigned members = whole_dot(terms, first, count);
        if (!members) continue;
        Ref rest = build_const(builder, sum->type, 0);
        for (unsigned i = 0; i < count; i++)
            if (!(members >> i & 1)) rest = build_binary(builder, OP_ADD, rest, terms[i].value);
        return build_dot(builder, rest, factors, lane_bits(sum->type) / ways);
    }
    return 0;
}

// The sums of neighbours go to the first lanes, and the others get zeros.
static Ref dot_for_total(Builder *builder, const Node *product) {
    Factor factors[2];
    for (unsigned i = 0; i < 2; i++) {
        const Node *cast = node_of(builder, product->args[i]);
        if (stride_of(builder->function, cast->args[0]).ways > 1) return 0;
        factors[i] = (Factor){{.first = cast->args[0]}, cast->op == OP_SEXT};
    }
    unsigned count = lane_count(product->type), bits = wider_factor_bits(builder, factors);
    bool only_bytes = ((const Finder *)builder)->only_bytes;
    if (lane_of(product->type) != LANE_I32 || !is_power_of_two(count)) return 0;
    if (only_bytes ? bits != 8 || count < 8 : count * bits < HALF_REGISTER_BITS) return 0;
    // Machines multiply signed halves. Bytes are worth their longer way only when they fill a register.
    for (unsigned i = 0; i < 2; i++)
        if (factor_bits(builder, &factors[i]) > 8 && !factors[i].is_signed) return 0;
    if (bits > 16) return 0;
    const Machine *machine = ((const Finder *)builder)->machine;
    if (count * bits == HALF_REGISTER_BITS && bits == 8 && machine && fits_register(machine, product->type)) return 0;
    if (count * bits == HALF_REGISTER_BITS && !only_bytes) bits = 16;
    Type sums = vector_of(LANE_I32, count * bits / 32);
    Ref dot = build_dot(builder, build_const(builder, sums, 0), factors, bits);
    return build_concat(builder, dot, build_const(builder, vector_of(sums, count - lane_count(sums)), 0));
}

static Ref find_dot(Builder *builder, const Node *node) {
    Finder *finder = (Finder *)builder;
    Ref old = finder->rewrite.current;
    if (!is_vector(node->type) || is_scalable(node->type)) return 0;
    builder->rewrite = NULL;
    Ref value = is_plain(node, OP_ADD) ? dot_for_sum(builder, node) : 0;
    if (finder->lanes_matter && old && !finder->lanes_matter[old] && is_wide_product(builder->function, node))
        value = dot_for_total(builder, node);
    builder->rewrite = find_dot;
    return value;
}

typedef struct {
    bool *lanes_matter;
    Refs pending;
    Arena *scratch;
} Watch;

static void look_at_lanes(Watch *watch, Ref value) {
    if (!watch->lanes_matter[value]) PUSH(watch->scratch, watch->pending, value);
    watch->lanes_matter[value] = true;
}

static bool only_sums(const Node *node) {
    return is_plain(node, OP_ADD) || (is_plain(node, OP_REDUCE) && node->aux == OP_ADD);
}

// A value's lanes matter unless all that is made of it, through sums and parameters, is totals.
static bool *find_lanes_that_matter(const Rewrite *rewrite, Arena *scratch) {
    const Function *function = &rewrite->old;
    Watch watch = {NEW_ZEROED(scratch, bool, function->nodes.count), .scratch = scratch};
    uint32_t *positions = NEW_ARRAY(scratch, uint32_t, function->nodes.count);
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (!rewrite->old_uses[ref] || only_sums(node)) continue;
        for (unsigned i = 0; i < operand_count(function, node); i++) look_at_lanes(&watch, node->args[i]);
    }
    for (uint32_t position = 0; position < rewrite->cfg->reachable_count; position++) {
        const Block *block = block_at(function, rewrite->cfg->order[position]);
        for (uint32_t i = 0; i < block->params.count; i++) positions[block->params.items[i]] = i;
        if (block->exit == EXIT_RETURN)
            FOR_EACH (const Ref, result, block->edges.items->args) look_at_lanes(&watch, *result);
    }
    while (watch.pending.count) {
        Ref ref = watch.pending.items[--watch.pending.count];
        const Node *node = node_at(function, ref);
        for (unsigned i = 0; node->op == OP_ADD && i < 2; i++) look_at_lanes(&watch, node->args[i]);
        if (node->op != OP_PARAM) continue;
        const BlockFacts *facts = &rewrite->cfg->blocks[node->block];
        for (uint32_t i = 0; i < facts->predecessor_count; i++) {
            Predecessor from = facts->predecessors[i];
            look_at_lanes(&watch, block_at(function, from.block)->edges.items[from.edge].args.items[positions[ref]]);
        }
    }
    return watch.lanes_matter;
}

// A lane that takes over the terms of others may wrap where they did not.
static void drop_promises(Function *function, const bool *lanes_matter) {
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        if (node->op == OP_ADD && is_vector(node->type) && !lanes_matter[ref]) node->flags = 0;
    }
}

void find_dot_products(PassContext *context, Function *function, bool only_bytes) {
    bool has_product = false, has_total = false, has_strides = false;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op != OP_MUL && node->op != OP_REDUCE && node->op != OP_SHUFFLE) continue;
        has_product |= is_wide_product(function, node);
        has_total |= only_sums(node);
        bool multiplies = node->op == OP_MUL || node_at(function, node->args[0])->op == OP_MUL;
        has_strides |= multiplies && read_term(function, ref).factors[0].lanes.ways > 1;
    }
    has_total &= has_product;
    if (!has_total && !has_strides) return;
    // Without a machine pointers stay pointers, so that a later pass can assign regions with more to go on.
    PassContext portable = {.scratch = context->scratch, .stage.has_regions = true};
    Finder finder = {.machine = context->machine, .only_bytes = only_bytes};
    begin_rewrite(&finder.rewrite, &portable, function);
    if (has_total) {
        finder.lanes_matter = find_lanes_that_matter(&finder.rewrite, context->scratch);
        drop_promises(&finder.rewrite.old, finder.lanes_matter);
    }
    finder.rewrite.builder.rewrite = find_dot;
    finish_rewrite(&finder.rewrite);
    context->stage.is_legal = false;
}
