#include "ir/scalable.h"

#include "ir/lane_moves.h"
#include "ir/rewrite.h"

unsigned vector_register_bits(const Machine *machine) {
    if (machine->grouped_bits) return machine->grouped_bits;
    int64_t bits = GRANULE_BITS;
    for (Lane lane = LANE_I8; lane < LANE_PTR; lane++)
        bits = max_of(bits, (int64_t)machine->max_lanes[lane] * lane_bits(lane));
    return (unsigned)bits;
}

unsigned vscale_multiple(const Function *function, const Node *node) {
    uint64_t factor = 1;
    for (; !node->predicate && lane_bits(node->type) >= 16 && factor <= MAX_SCALED_LANES;
         node = node_at(function, node->args[0])) {
        if (node->op == OP_VSCALE) return (unsigned)factor;
        if (node->op == OP_ZEXT || node->op == OP_TRUNC) continue;
        if (node->op != OP_MUL && node->op != OP_SHL) break;
        const Node *number = node_at(function, node->args[1]);
        if (number->op != OP_CONST || const_bits(number) > (node->op == OP_MUL ? MAX_SCALED_LANES : 7)) break;
        factor *= node->op == OP_MUL ? const_bits(number) : 1U << const_bits(number);
    }
    return 0;
}

bool narrow_vscale_range(Module *module, uint64_t least, uint64_t most) {
    uint64_t limit = module->most_vscale ? module->most_vscale : MAX_VSCALE;
    if (most > limit) most = limit;
    if (least < module->least_vscale) least = module->least_vscale;
    if (!least) least = 1;
    if (least > most) return false;
    module->least_vscale = (unsigned)least;
    module->most_vscale = (unsigned)most;
    return true;
}

unsigned vscale_for(const Module *module, unsigned bits) {
    int64_t vscale = max_of(bits / GRANULE_BITS, module->least_vscale);
    return (unsigned)(module->most_vscale ? min_of(vscale, module->most_vscale) : vscale);
}

Scale scale_of(const Module *module, const Machine *machine) {
    unsigned bits = vector_register_bits(machine),
             lanes = machine->grouped_bits ? bits / 32 : machine->max_lanes[LANE_I32];
    bool allows_all =
        module->least_vscale <= 1 && (!module->most_vscale || module->most_vscale >= machine->most_vscale);
    return (Scale){machine->most_lanes ? 0 : lanes, vscale_for(module, bits), machine->most_vscale && allows_all};
}

Type fixed_type(Scale scale, Type type, Failure *failure, uint32_t line) {
    if (!is_scalable(type)) return type;
    if (scale.stays_open) return scaled_lanes(type) ? type : scalable_of(type, scale.lanes);
    unsigned count = scaled_lanes(type) ? scaled_lanes(type) * scale.vscale : scale.lanes;
    if (count > MAX_LANES)
        fail_at(failure, line, 0, "%s would have %u lanes on this machine, and the limit is %d", type_name(type).text,
                count, MAX_LANES);
    return count ? vector_of(type, count) : type;
}

void fix_node(Scale scale, Node *node, Failure *failure) {
    node->type = fixed_type(scale, node->type, failure, node->line);
    if (scale.stays_open) return;
    if (node->op == OP_SCALED_SLICE) node->aux *= scale.vscale;
    if (node->op == OP_SCALED_SLICE || node->op == OP_SCALED_CONCAT)
        node->op = node->op == OP_SCALED_SLICE ? OP_SLICE : OP_CONCAT;
    unsigned count = node->op == OP_VSCALE ? scale.vscale : node->op == OP_WIDTH ? scale.lanes : 0;
    if (count)
        *node = (Node){.op = OP_CONST, .type = node->type, .args = {count & lane_ones(node->type)}, .block = NO_BLOCK};
}

// A permute's indices may have just become constants. Folding has taken the other moves, unless they are on vxT.
static Ref expand_scalable_move(Builder *builder, const Node *node) {
    if (node->op == OP_PERMUTE) return shuffle_by_constant(builder, node->args[0], 0, node->args[1]);
    return is_lane_move(node->op) ? expand_lane_move(builder, node) : 0;
}

void fix_scalable_types(PassContext *context, Function *function) {
    if (!function->module->has_scalable_types || !context->machine) return;
    Scale scale = scale_of(function->module, context->machine);
    Failure *failure = context->scratch->failure;
    bool must_refold = false;
    FOR_EACH (Node, node, function->nodes) {
        must_refold |= is_scalable(node->type) || counts_scalable_lanes(node->op);
        fix_node(scale, node, failure);
    }
    FOR_EACH (Type, type, function->results) *type = fixed_type(scale, *type, failure, function->line);
    if (!must_refold || scale.stays_open) return;
    // Without a machine pointers stay pointers, so that a later pass can assign regions with more to go on.
    PassContext portable = {.scratch = context->scratch, .stage.has_regions = true};
    Rewrite rewrite;
    begin_rewrite(&rewrite, &portable, function);
    rewrite.builder.rewrite = expand_scalable_move;
    finish_rewrite(&rewrite);
}
