// Spill slots, and the one store that fills each.
#include "codegen/regalloc/allocator.h"

enum { MAX_SLOT_PROBES = 4, SLOT_SIZES = 16, SCALABLE_SIZE = 1 << 30 };

typedef struct {
    uint32_t offset, size; // plus SCALABLE_SIZE for a vxNT
    Position free_from;
    uint32_t next; // in the ring of its size
} SpillSlot;

typedef struct {
    ARRAY(SpillSlot) slots;        // from 1
    uint32_t rings[2][SLOT_SIZES]; // by whether it scales, and the log2 of its size: the slot most lately taken
} SlotPool;

void note_reload(Allocation *a, VReg vreg) {
    Value *value = &a->values[vreg];
    a->has_spills = value->is_spilled = true;
    if (!value->is_stored_late || dominates(a->cfg, value->spill_block, a->block_id)) return;
    value->is_stored_late = false;
    value->spill_block = value->block;
}

static Type type_of_value(const Allocation *a, const Value *value) {
    return info_of(a, (VReg)(value - a->values))->type;
}

static uint32_t new_slot(Allocation *a, SlotPool *pool, const Value *value, uint32_t size) {
    uint32_t slot = pool->slots.count;
    PUSH(a->scratch, pool->slots,
         (SpillSlot){.offset = reserve_spill_bytes(a->function, type_of_value(a, value)), .size = size, .next = slot});
    return slot;
}

// Tries the few that were taken longest ago.
static uint32_t recycle_slot(Allocation *a, SlotPool *pool, const Value *value, uint32_t size) {
    uint32_t *ring = &pool->rings[size / SCALABLE_SIZE][trailing_zeros(size)];
    for (unsigned probe = 0; *ring && probe < MAX_SLOT_PROBES; probe++) {
        *ring = pool->slots.items[*ring].next;
        if (pool->slots.items[*ring].free_from <= value->def) return *ring;
    }
    uint32_t slot = new_slot(a, pool, value, size);
    if (*ring) {
        pool->slots.items[slot].next = pool->slots.items[*ring].next;
        pool->slots.items[*ring].next = slot;
    }
    return *ring = slot;
}

static bool is_available(const SlotPool *pool, uint32_t slot, const Value *value, uint32_t size) {
    return slot && pool->slots.items[slot].size == size && pool->slots.items[slot].free_from <= value->def;
}

// A parameter and its arguments share a slot where they can, so that their edges copy nothing. Until the parameter's
// turn comes, its `slot` is the one that an argument got.
static uint32_t choose_slot(Allocation *a, SlotPool *pool, Value *value, uint32_t size) {
    // Intervals cover neither the way back to a call that returns twice, nor the cycles of irreducible control flow.
    if (a->function->returns_twice) return new_slot(a, pool, value, size);
    if (a->is_irreducible && (value->end > a->blocks[value->block].end || value->def == a->blocks[value->block].start))
        return new_slot(a, pool, value, size);
    Value *param = value->flows_to && !a->is_irreducible ? &a->values[value->flows_to] : NULL;
    if (param && !param->starts_in_memory) param = NULL;
    uint32_t slot = param && is_available(pool, param->slot, value, size) ? param->slot : value->slot;
    if (!is_available(pool, slot, value, size))
        slot = param || value->starts_in_memory ? new_slot(a, pool, value, size) : recycle_slot(a, pool, value, size);
    if (param && !param->slot) param->slot = slot;
    return slot;
}

uint32_t assign_spill_slots(Allocation *a) {
    SlotPool pool = {0};
    PUSH(a->scratch, pool.slots, (SpillSlot){0});
    for (uint32_t i = 0; i < a->defined.count; i++) {
        Value *value = &a->values[a->defined.items[i]];
        if (!value->is_spilled) continue;
        VRegInfo *info = &a->function->vregs.items[a->defined.items[i]];
        value->slot = choose_slot(
            a, &pool, value, register_bytes(a->target, info->type) + (scaled_lanes(info->type) ? SCALABLE_SIZE : 0));
        pool.slots.items[value->slot].free_from = value->end;
        info->spill_offset = pool.slots.items[value->slot].offset;
        a->blocks[value->spill_block].has_stores |= !value->starts_in_memory;
    }
    return pool.slots.count - 1;
}

static void store_results(Allocation *a, const Inst *inst) {
    for (const Operand *def = inst->operands; def < inst->operands + inst->operand_count; def++) {
        if (def->kind != OPERAND_REGISTER || def->role == ROLE_USE) continue;
        const Value *value = &a->values[def->vreg];
        if (value->is_spilled && !value->is_stored_late) emit_store(a, def->vreg, def->reg);
    }
}

void insert_spill_stores(Allocation *a) {
    for (uint32_t i = 0; i < a->cfg->reachable_count; i++) {
        BlockId id = a->function->order[i];
        const BlockState *block = &a->blocks[id];
        if (!block->has_stores) continue;
        Insts *insts = &a->function->blocks.items[id].insts;
        a->code = (Insts){.capacity = insts->count + insts->count / 2 + 4};
        a->code.items = NEW_ARRAY(a->arena, Inst, a->code.capacity);
        for (uint32_t j = 0; j < block->entry.count; j++) {
            const Value *value = &a->values[block->entry.items[j].vreg];
            if (value->is_spilled && value->spill_block == id)
                emit_store(a, block->entry.items[j].vreg, block->entry.items[j].reg);
        }
        FOR_EACH (const Inst, inst, *insts) {
            PUSH(a->arena, a->code, *inst);
            if (!inst->is_inserted) store_results(a, inst);
        }
        arena_hand_over(a->arena, a->scratch, insts->items);
        *insts = a->code;
    }
}
