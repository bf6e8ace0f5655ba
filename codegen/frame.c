#include "codegen/frame.h"

enum { MAX_LOCAL_BYTES = 1 << 30 };

bool has_overaligned_slot(const MFunction *function) {
    for (uint32_t i = 0; i < function->source->slots.count; i++)
        if (function->source->slots.items[i].alignment > function->target->abi.stack_alignment) return true;
    return function->outgoing_alignment > function->target->abi.stack_alignment;
}

static void note_addresses(const Insts *insts, bool *is_used, bool *uses_incoming) {
    for (uint32_t i = 0; i < insts->count; i++)
        for (unsigned j = 0; j < insts->items[i].operand_count; j++) {
            const Operand *operand = &insts->items[i].operands[j];
            if (operand->kind != OPERAND_ADDRESS) continue;
            if (operand->base == BASE_SLOT) is_used[operand->id] = true;
            *uses_incoming |= operand->base == BASE_INCOMING;
        }
}

// Returns which slots are used.
static const bool *survey_addresses(const MFunction *function, Frame *frame) {
    bool *is_used = NEW_ZEROED(function->arena, bool, function->source->slots.count);
    if (!function->source->slots.count && !function->spill_bytes) return is_used;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const MBlock *block = &function->blocks.items[i];
        note_addresses(&block->insts, is_used, &frame->uses_incoming);
        for (uint32_t edge = 0; edge < block->edges.count; edge++)
            note_addresses(&block->edges.items[edge].moves, is_used, &frame->uses_incoming);
    }
    return is_used;
}

static uint32_t reserve(const MFunction *function, Frame *frame, uint32_t size, uint32_t alignment) {
    uint64_t offset = round_up(frame->local_bytes, alignment ? alignment : 1);
    if (offset + size > MAX_LOCAL_BYTES)
        fail_at(function->arena->failure, function->source->line, 1, "the stack frame is larger than 1 GiB");
    frame->local_bytes = (uint32_t)offset + size;
    return (uint32_t)offset;
}

Frame plan_frame(const MFunction *function) {
    const Abi *abi = &function->target->abi;
    uint32_t *offsets = NEW_ARRAY(function->arena, uint32_t, function->source->slots.count);
    Frame frame = {.slot_offsets = offsets,
                   .alignment = (uint32_t)max_of(abi->stack_alignment, function->outgoing_alignment),
                   .has_calls = function->has_calls};
    reserve(function, &frame, function->outgoing_bytes, 1);
    frame.spill_offset = reserve(function, &frame, function->spill_bytes, function->spill_alignment);
    const bool *is_used = survey_addresses(function, &frame);
    for (uint32_t i = 0; i < function->source->slots.count; i++) {
        const Slot *slot = &function->source->slots.items[i];
        if (!is_used[i]) continue;
        offsets[i] = reserve(function, &frame, slot->size, slot->alignment);
        frame.alignment = (uint32_t)max_of(frame.alignment, slot->alignment);
    }
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        frame.saved[class] = function->written[class] & set_of(class_at(function->target, class)->preserved);
    // Spill slots wider than the stack's alignment only run faster for being aligned, which is not worth a register.
    Reg pointer = abi->frame_pointer;
    if (pointer && !(function->written[reg_class(pointer)] & reg_bit(pointer)))
        frame.alignment = (uint32_t)max_of(frame.alignment, function->spill_alignment);
    frame.realigns = frame.alignment > abi->stack_alignment;
    if (frame.realigns && !pointer)
        fail_at(function->arena->failure, function->source->line, 1, "%s cannot align a stack slot to %u bytes",
                function->target->machine.name, frame.alignment);
    if (frame.realigns) frame.saved[reg_class(pointer)] |= reg_bit(pointer);
    return frame;
}

int64_t frame_offset(const MFunction *function, const Frame *frame, const Operand *address) {
    if (address->base == BASE_INCOMING) return frame->incoming_offset + address->number;
    int64_t offset = frame->local_offset + address->number;
    if (address->base == BASE_SLOT) return offset + frame->slot_offsets[address->id];
    if (address->base == BASE_SPILL)
        return offset + frame->spill_offset + function->vregs.items[address->id].spill_offset;
    return offset;
}
