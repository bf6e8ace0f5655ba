// The walk of packed mode: which values have twins, and how those cross edges and calls.
#include "codegen/targets/ve/packing.h"

#include "legalize/parts.h"

// LLVM's convention: a register for every 512 lanes of up to 32 bits, and a pair for those of a mask.
static bool is_passed_packed(Type type) {
    return lane_count(type) > ELEMENTS && (lane_of(type) == LANE_F32 || (is_integer(type) && lane_bits(type) <= 32));
}

static bool meets_calls(const Packer *packer) {
    const Function *function = &packer->rewrite.old;
    for (uint32_t i = 0; i < function->results.count; i++)
        if (is_passed_packed(function->results.items[i])) return true;
    FOR_EACH (const Node, node, function->nodes) {
        if ((node->op == OP_RESULT || (node->op == OP_PARAM && !node->block)) && is_passed_packed(node->type))
            return true;
        if (node->op == OP_ARGUMENT && is_passed_packed(old_node(packer, node->args[0])->type)) return true;
    }
    return false;
}

// Other lanes are better off in parts of 256, unless they may come from packed ones or become those.
static bool suits_twin(const Packer *packer, const Node *node) {
    Type type = node->type;
    if (!has_halves(type) || (is_float(type) && lane_bits(type) < 32)) return false;
    if (node->op == OP_RESULT || (node->op == OP_PARAM && !node->block)) return is_passed_packed(type);
    return has_packed_lanes(type) || is_mask(type) || packer->meets_calls;
}

// Returns whether a parameter has lost its twin.
static bool follow_block(Packer *packer, BlockId id, const BlockNodes *nodes) {
    const Function *function = &packer->rewrite.old;
    bool *lacks_twin = packer->lacks_twin, has_changed = false;
    for (const Ref *old = nodes->refs + nodes->start[id]; old < nodes->refs + nodes->start[id + 1]; old++) {
        const Node *node = old_node(packer, *old);
        if (!lacks_twin[*old] && node->op != OP_RESULT) lacks_twin[*old] = !has_packed_form(packer, node);
    }
    const Block *block = block_at(function, id);
    FOR_EACH (const Edge, edge, block->edges)
        for (uint32_t i = 0; edge->target != NO_BLOCK && i < edge->args.count; i++) {
            Ref param = block_at(function, edge->target)->params.items[i];
            has_changed |= lacks_twin[edge->args.items[i]] && !lacks_twin[param];
            lacks_twin[param] |= lacks_twin[edge->args.items[i]];
        }
    return has_changed;
}

// A block's parameter has a twin unless one of its arguments turns out to lack one.
static void plan_twins(Packer *packer) {
    const Rewrite *rewrite = &packer->rewrite;
    for (Ref old = 0; old < rewrite->old.nodes.count; old++)
        packer->lacks_twin[old] = !suits_twin(packer, old_node(packer, old));
    BlockNodes nodes = list_block_nodes(&rewrite->old, rewrite->old_uses, rewrite->context->scratch);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < rewrite->cfg->reachable_count; i++)
            has_changed |= follow_block(packer, rewrite->cfg->order[i], &nodes);
    }
}

static Twin deal_lanes(Packer *packer, Ref whole) {
    Builder *builder = &packer->rewrite.builder;
    unsigned count = lane_count(type_of(builder, whole));
    int16_t picks[2][ELEMENTS];
    for (unsigned i = 0; i < 2 * ELEMENTS; i++) picks[i % 2][i / 2] = (int16_t)(i < count ? (int)i : ANY_LANE);
    Ref even = build_shuffle(builder, whole, 0, picks[EVEN], (count + 1) / 2);
    return from_halves(packer, even, build_shuffle(builder, whole, 0, picks[ODD], (count + 1) / 2));
}

static Ref merge_lanes(Builder *builder, const Twin *twin, unsigned count) {
    int16_t picks[2 * ELEMENTS];
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i / 2 + i % 2 * ((count + 1) / 2));
    return build_shuffle(builder, twin->halves[EVEN], twin->halves[ODD], picks, count);
}

static Twin resize_lanes(Packer *packer, Twin twin, Type lane) {
    Builder *builder = &packer->rewrite.builder;
    if (lane_of(type_of(builder, twin.halves[EVEN])) == lane_of(lane)) return twin;
    Ref even = build_resize(builder, lane_of(lane), twin.halves[EVEN], false);
    return from_halves(packer, even, build_resize(builder, lane_of(lane), twin.halves[ODD], false));
}

static Type passed_lane(Type type) { return lane_bits(type) < 32 ? LANE_I32 : lane_of(type); }

// A pair starts at an even register, and the first for a mask is odd.
static bool leaves_gap(unsigned masks_before) { return masks_before % 2 == 0; }

// The next parameter of the current block, or result of the call.
static Ref receive_next(Packer *packer, Type type) {
    Builder *builder = &packer->rewrite.builder;
    packer->received_masks += is_vector(type) && is_mask(type);
    if (!packer->call) return build_param(builder, builder->block, type);
    return build_verbatim(builder,
                          &(Node){.op = OP_RESULT, .type = type, .args = {packer->call}, .aux = packer->received++});
}

static Twin receive_twin(Packer *packer, Type type) {
    if (has_packed_lanes(type))
        return from_packed(packer, receive_next(packer, with_lane(half_type(type), LANE_I64)), type);
    Ref even = receive_next(packer, half_type(type));
    return from_halves(packer, even, receive_next(packer, half_type(type)));
}

static void send_twin(Builder *builder, const Twin *twin, Refs *values) {
    PUSH(builder->function->arena, *values, twin->packed ? twin->packed : twin->halves[EVEN]);
    if (!twin->packed) PUSH(builder->function->arena, *values, twin->halves[ODD]);
}

static Ref receive_passed(Packer *packer, Type type, Twin *twin) {
    Builder *builder = &packer->rewrite.builder;
    if (!is_passed_packed(type)) return receive_next(packer, type);
    if (!has_halves(type)) {
        unsigned count = low_lane_count(lane_count(type));
        Ref low = receive_passed(packer, vector_of(type, count), twin);
        return build_concat(builder, low, receive_passed(packer, vector_of(type, lane_count(type) - count), twin));
    }
    if (is_mask(type) && leaves_gap(packer->received_masks)) receive_next(packer, half_type(type));
    *twin = is_mask(type) ? receive_twin(packer, type)
                          : resize_lanes(packer, receive_twin(packer, with_lane(type, passed_lane(type))), type);
    return merge_lanes(builder, twin, lane_count(type));
}

// Adds to the values that are passed so far. `old` is 0 for a part of a value.
static void send_passed(Packer *packer, Ref old, Ref whole, Refs *values) {
    Builder *builder = &packer->rewrite.builder;
    Type type = type_of(builder, whole);
    if (!is_passed_packed(type)) {
        PUSH(builder->function->arena, *values, whole);
    } else if (!has_halves(type)) {
        send_passed(packer, 0, low_lanes(builder, whole), values);
        send_passed(packer, 0, high_lanes(builder, whole), values);
    } else {
        unsigned masks = 0;
        for (uint32_t i = 0; i < values->count; i++)
            masks += is_vector(type_of(builder, values->items[i])) && is_mask(type_of(builder, values->items[i]));
        if (is_mask(type) && leaves_gap(masks))
            PUSH(builder->function->arena, *values, build_undef(builder, half_type(type)));
        Twin twin = packer->lacks_twin[old] ? deal_lanes(packer, whole) : *twin_of(packer, old);
        if (!is_mask(type)) twin = resize_lanes(packer, twin, passed_lane(type));
        send_twin(builder, &twin, values);
    }
}

// Between blocks, both forms travel.
static Ref receive(Rewrite *rewrite, Ref old_param, Type type) {
    Packer *packer = (Packer *)rewrite;
    packer->call = 0;
    if (!rewrite->builder.block) return receive_passed(packer, type, &packer->twins[old_param]);
    if (!packer->lacks_twin[old_param]) packer->twins[old_param] = receive_twin(packer, type);
    return receive_next(packer, type);
}

static void send(Rewrite *rewrite, Ref old_param, Ref value, Refs *args) {
    Packer *packer = (Packer *)rewrite;
    if (!old_param) {
        send_passed(packer, rewrite->sent, value, args);
        return;
    }
    if (!packer->lacks_twin[old_param]) send_twin(&rewrite->builder, twin_of(packer, rewrite->sent), args);
    PUSH(rewrite->builder.function->arena, *args, value);
}

static Ref rebuild_argument(Packer *packer, const Node *old) {
    Builder *builder = &packer->rewrite.builder;
    Node argument = *old;
    argument.args[1] = rewritten(&packer->rewrite, old->args[1]);
    Refs values = {0};
    for (Ref before = argument.args[1]; before; before = node_of(builder, before)->args[1])
        PUSH(builder->function->arena, values, node_of(builder, before)->args[0]);
    uint32_t first = values.count;
    send_passed(packer, old->args[0], rewritten(&packer->rewrite, old->args[0]), &values);
    for (uint32_t i = first; i < values.count; i++) {
        argument.args[0] = values.items[i];
        argument.args[1] = build_verbatim(builder, &argument);
    }
    return argument.args[1];
}

static Ref rebuild_result(Packer *packer, Ref old) {
    const Node *result = old_node(packer, old);
    Ref call = rewritten(&packer->rewrite, result->args[0]);
    if (packer->call != call) packer->received = packer->received_masks = 0;
    packer->call = call;
    return receive_passed(packer, result->type, &packer->twins[old]);
}

static void visit_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    (void)id;
    Packer *packer = (Packer *)rewrite;
    for (const Ref *old = nodes; old < nodes + count; old++) {
        const Node *node = old_node(packer, *old);
        rewrite->builder.line = node->line;
        if (node->op == OP_RESULT)
            rewrite->renamed[*old] = rebuild_result(packer, *old);
        else if (node->op == OP_ARGUMENT && is_passed_packed(old_node(packer, node->args[0])->type))
            rewrite->renamed[*old] = rebuild_argument(packer, node);
        else if ((has_halves(node->type) && packer->lacks_twin[*old]) || !has_packed_form(packer, node) ||
                 !build_packed_form(packer, *old))
            rewrite_node(rewrite, *old);
    }
}

static bool has_long_vectors(const Function *function) {
    for (uint32_t i = 0; i < function->results.count; i++)
        if (lane_count(function->results.items[i]) > ELEMENTS) return true;
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (lane_count(node_at(function, ref)->type) > ELEMENTS) return true;
    return false;
}

void ve_pack_lanes(PassContext *context, Function *function) {
    if (!has_long_vectors(function)) return;
    Packer packer = {0};
    // A plain walk first, after which there are no pointers and no dead nodes.
    begin_rewrite(&packer.rewrite, context, function);
    finish_rewrite(&packer.rewrite);

    begin_rewrite(&packer.rewrite, context, function);
    packer.twins = NEW_ZEROED(context->scratch, Twin, packer.rewrite.old.nodes.count);
    packer.lacks_twin = NEW_ARRAY(context->scratch, bool, packer.rewrite.old.nodes.count);
    packer.meets_calls = meets_calls(&packer);
    plan_twins(&packer);
    packer.rewrite.visit_block = visit_block;
    packer.rewrite.receive = receive;
    packer.rewrite.send = send;
    finish_rewrite(&packer.rewrite);
}
