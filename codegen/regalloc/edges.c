// Adds to each edge the moves that take what its block leaves to where its target expects it.
#include "codegen/regalloc/allocator.h"

typedef struct {
    MEdge *edge;
    Moves moves;
    RegSet kept[REG_CLASSES];
} Crossing;

typedef ARRAY(Crossing) Crossings;

static void list_moves(Allocation *a, MEdge *edge, Crossings *crossings) {
    const BlockState *target = &a->blocks[edge->target];
    const VRegs *params = &a->function->blocks.items[edge->target].params;
    if (inherits_registers(a, edge->target)) return;
    Crossing crossing = {.edge = edge};
    for (uint32_t i = 0; i < target->entry.count; i++) {
        Binding binding = target->entry.items[i];
        const Value *value = &a->values[binding.vreg];
        crossing.kept[value->class] |= group_at(value, binding.reg);
        if (value->def == target->start)
            a->values[binding.vreg].expected_in = binding.reg;
        else if (value->arrives_in != binding.reg)
            add_move(a, binding.vreg, binding.reg, binding.vreg, value->arrives_in);
    }
    for (uint32_t i = 0; i < params->count; i++) {
        Value *param = &a->values[params->items[i]];
        VReg arg = edge->args.items[i];
        Reg to = param->expected_in, from = a->values[arg].arrives_in;
        param->expected_in = 0;
        // A spilled argument may well share the parameter's slot, which makes a store needless.
        if (!to && a->values[arg].is_spilled && a->values[arg].flows_to == params->items[i]) from = 0;
        if (param->end && (!to || to != from)) add_move(a, params->items[i], to, arg, from);
    }
    if (!a->moves.count) return;
    crossing.moves = a->moves;
    a->moves = (Moves){0};
    PUSH(a->scratch, *crossings, crossing);
}

static bool has_joining_edge(const Allocation *a, const MBlock *block) {
    for (uint32_t i = 0; i < block->edges.count; i++)
        if (!inherits_registers(a, block->edges.items[i].target)) return true;
    return false;
}

// Listing the moves reveals the last of the spilled values; ordering them needs to know which share a slot.
void connect_blocks(Allocation *a) {
    Crossings crossings = {0};
    for (uint32_t i = 0; i < a->cfg->reachable_count; i++) {
        a->block_id = a->function->order[i];
        const MBlock *block = &a->function->blocks.items[a->block_id];
        if (!has_joining_edge(a, block)) continue;
        const Bindings *exit = &a->blocks[a->block_id].exit;
        for (uint32_t j = 0; j < exit->count; j++) a->values[exit->items[j].vreg].arrives_in = exit->items[j].reg;
        for (uint32_t j = 0; j < block->edges.count; j++) list_moves(a, &block->edges.items[j], &crossings);
        for (uint32_t j = 0; j < exit->count; j++) a->values[exit->items[j].vreg].arrives_in = 0;
    }
    if (a->has_spills) a->traffic = NEW_ZEROED(a->scratch, Traffic, FIRST_SLOT_PLACE + assign_spill_slots(a) + 1);
    a->line = 0;
    for (uint32_t i = 0; i < crossings.count; i++) {
        a->moves = crossings.items[i].moves;
        a->code = (Insts){0};
        emit_moves(a, crossings.items[i].kept);
        crossings.items[i].edge->moves = a->code;
    }
}
