// Lane-wise operations do not care about the order of lanes. So a web of them that has only shuffles around it may work
// in the order that suits those best: as a pack or an unzip within blocks leaves them, and as a zip within blocks wants
// them. With two blocks, that swaps the two middle quarters.
#include "ir/rule_support.h"
#include "legalize/shuffles/plan.h"
#include "legalize/shuffles/shuffles.h"

typedef struct {
    Ref parent;     // 0 for the value that stands for the web
    bool is_pinned; // something in it depends on the order

    int gain; // from swapping
} Web;

typedef struct {
    Builder *builder;
    const Function *function;
    Web *webs; // by node
    int runs;  // that change places: two for each block of the widest register
} Webs;

// Such a value has every order at once, and belongs to no web.
static bool is_uniform(const Node *node) {
    return !is_vector(node->type) || node->op == OP_CONST || node->op == OP_SPLAT || node->op == OP_UNDEF;
}

static bool has_runs(const Webs *webs, Type type) {
    return (int)lane_count(type) >= webs->runs && is_power_of_two(lane_count(type));
}

static Ref root_of(const Webs *webs, Ref value) {
    Ref root = value;
    while (webs->webs[root].parent) root = webs->webs[root].parent;
    for (Ref next; (next = webs->webs[value].parent); value = next) webs->webs[value].parent = root;
    return root;
}

static Web *web_of(const Webs *webs, Ref value) { return &webs->webs[root_of(webs, value)]; }

static void join(const Webs *webs, Ref older, Ref newer) {
    if (is_uniform(node_at(webs->function, older)) || is_uniform(node_at(webs->function, newer))) return;
    Ref kept = root_of(webs, older), lost = root_of(webs, newer);
    if (kept == lost) return;
    webs->webs[lost].parent = kept;
    webs->webs[kept].is_pinned |= webs->webs[lost].is_pinned;
}

static inline bool is_plain_shuffle(const Webs *webs, const Node *node) {
    return node->op == OP_SHUFFLE && !is_mask(node->type) && type_fits(webs->builder, node->type) &&
           type_fits(webs->builder, node_at(webs->function, node->args[0])->type);
}

static bool ignores_order(const Webs *webs, const Node *node) {
    const Function *function = webs->function;
    if (node->predicate || !has_runs(webs, node->type)) return false;
    return node->op == OP_BITCAST ? has_runs(webs, node_at(function, node->args[0])->type)
                                  : has_trait(function, node, TRAIT_LANEWISE);
}

static void visit(const Webs *webs, Ref ref) {
    const Node *node = node_at(webs->function, ref);
    if (is_plain_shuffle(webs, node)) {
        webs->webs[ref].is_pinned = !has_runs(webs, node->type);
        join(webs, node->args[0], node->args[1]);
        return;
    }
    bool is_member = ignores_order(webs, node);
    webs->webs[ref].is_pinned = !is_member;
    for (unsigned i = 0; i < 3 && node->op > OP_PARAM; i++) {
        if (is_uniform(node_at(webs->function, node->args[i]))) continue;
        if (is_member)
            join(webs, node->args[i], ref);
        else
            web_of(webs, node->args[i])->is_pinned = true;
    }
}

static void pin_edges(const Webs *webs) {
    for (BlockId id = 0; id < webs->function->blocks.count; id++) {
        const Block *block = block_at(webs->function, id);
        FOR_EACH (const Edge, edge, block->edges)
            for (uint32_t i = 0; i < edge->args.count; i++) web_of(webs, edge->args.items[i])->is_pinned = true;
    }
}

static Web *operand_web(const Webs *webs, const Node *shuffle) {
    return web_of(webs, shuffle->args[is_uniform(node_at(webs->function, shuffle->args[0]))]);
}

// The lane that a place holds in the other order, and the place of a lane.
static int lane_in(const Webs *webs, int place, int count) {
    int run = count / webs->runs, number = place / run;
    return (number / 2 + number % 2 * webs->runs / 2) * run + place % run;
}
static int place_of(const Webs *webs, int lane, int count) {
    int run = count / webs->runs, number = lane % count / run, half = webs->runs / 2;
    return lane - lane % count + (number % half * 2 + number / half) * run + lane % run;
}

// The lanes of a shuffle whose operands or result have the other order.
static void reorder(const Webs *webs, const Node *shuffle, bool operands, bool result, int16_t *lanes) {
    const int16_t *given = shuffle_lanes(webs->function, shuffle);
    int count = (int)lane_count(shuffle->type),
        width = (int)lane_count(node_at(webs->function, shuffle->args[0])->type);
    for (int i = 0; i < count; i++) {
        int lane = given[result ? lane_in(webs, i, count) : i];
        lanes[i] = (int16_t)(operands && lane != ANY_LANE ? place_of(webs, lane, width) : lane);
    }
}

static bool crosses_blocks(const Webs *webs, const Node *shuffle, const int16_t *lanes) {
    int width = (int)lane_count(node_at(webs->function, shuffle->args[0])->type), moves = 0;
    for (int i = 0; i < (int)lane_count(shuffle->type); i++)
        if (lanes[i] != ANY_LANE) moves |= (lanes[i] < width ? lanes[i] : lanes[i] - width) ^ i;
    return moves >= MAX_PICK_BYTES * 8 / (int)lane_bits(shuffle->type);
}

// Crossing blocks is what costs. A shuffle that gains nothing from the other order may well lose its pattern.
static int gain_from(const Webs *webs, const Node *shuffle, bool operands, bool result) {
    int16_t lanes[MAX_PICKS];
    reorder(webs, shuffle, operands, result, lanes);
    int saved =
        crosses_blocks(webs, shuffle, shuffle_lanes(webs->function, shuffle)) - crosses_blocks(webs, shuffle, lanes);
    return saved ? 2 * saved : -1;
}

static void weigh(const Webs *webs, Ref ref) {
    const Node *shuffle = node_at(webs->function, ref);
    Web *in = operand_web(webs, shuffle), *out = web_of(webs, ref);
    if (!in->is_pinned) in->gain += gain_from(webs, shuffle, true, in == out);
    if (!out->is_pinned && in != out) out->gain += gain_from(webs, shuffle, false, true);
}

void reorder_webs(Rewrite *rewrite) {
    Builder *builder = &rewrite->builder;
    const Function *function = &rewrite->old;
    if (!has_shuffle_table(builder->machine) || !builder->machine->shuffles->has_halves) return;
    Webs webs = {builder, function, NULL, 4};
    Refs shuffles = {0};
    unsigned crossings = 0;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (!is_plain_shuffle(&webs, node) || !rewrite->old_uses[ref]) continue;
        PUSH(builder->scratch, shuffles, ref);
        if (type_bytes(node->type) > 2 * MAX_PICK_BYTES) webs.runs = 8;
        if (crossings < 2) crossings += crosses_blocks(&webs, node, shuffle_lanes(function, node));
    }
    if (crossings < 2) return;

    webs.webs = NEW_ZEROED(builder->scratch, Web, function->nodes.count);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (rewrite->old_uses[ref] || node_at(function, ref)->is_effect) visit(&webs, ref);
    pin_edges(&webs);
    for (uint32_t i = 0; i < shuffles.count; i++) weigh(&webs, shuffles.items[i]);

    for (uint32_t i = 0; i < shuffles.count; i++) {
        Node *shuffle = node_at(function, shuffles.items[i]);
        bool operands = operand_web(&webs, shuffle)->gain > 0, result = web_of(&webs, shuffles.items[i])->gain > 0;
        if (!operands && !result) continue;
        int16_t lanes[MAX_PICKS];
        reorder(&webs, shuffle, operands, result, lanes);
        shuffle->marks = 0;
        shuffle->aux = intern(&builder->function->lists, builder->function->arena, lanes,
                              lane_count(shuffle->type) * sizeof *lanes);
    }
    rewrite->old.lists = builder->function->lists;
}
