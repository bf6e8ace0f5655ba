#include "codegen/frame.h"

#include "codegen/finalize.h"

enum { MAX_LOCAL_BYTES = 1 << 30 };
// Under a stack protector, these lie below the buffers that could overflow into them.
enum { MAX_SCALAR_SLOT = 8 };

// Those that the target honours.
static uint32_t attributes_of(const MFunction *function) {
    const Frames *frames = function->target->frames;
    return frames ? frames->attributes & symbol_at(function->source->module, function->source->symbol)->attributes : 0;
}

static bool has_calls(const MFunction *function) {
    return function->has_calls || function->has_dynamic_stack || attributes_of(function) & ATTRIBUTE_STACK_PROTECTOR;
}

static bool asks_for_frame_pointer(const MFunction *function) {
    if (function->has_frame_record || function->has_dynamic_stack) return true;
    uint32_t asking = ATTRIBUTE_FRAME_POINTER | ATTRIBUTE_REALIGN_STACK;
    return attributes_of(function) & (has_calls(function) ? asking | ATTRIBUTE_FRAME_POINTER_IF_CALLS : asking);
}

bool needs_frame_pointer(const MFunction *function) {
    if (asks_for_frame_pointer(function) || function->target->machine.most_vscale) return true;
    for (uint32_t i = 0; i < function->source->slots.count; i++)
        if (function->source->slots.items[i].alignment > function->target->abi.stack_alignment) return true;
    return function->outgoing_alignment > function->target->abi.stack_alignment;
}

uint32_t reserve_spill_bytes(MFunction *function, Type type) {
    const Target *target = function->target;
    uint32_t size = register_bytes(target, type),
             *total = scaled_lanes(type) ? &function->scalable_spill_bytes : &function->spill_bytes;
    uint32_t alignment = target->machine.grouped_bits ? (uint32_t)min_of(size, target->abi.stack_alignment) : size;
    uint64_t offset = round_up(*total, alignment);
    if (offset + size > INT32_MAX) fail_out_of_memory(function->arena->failure);
    *total = (uint32_t)offset + size;
    function->spill_alignment = (uint32_t)max_of(function->spill_alignment, alignment);
    return (uint32_t)offset;
}

static void note_addresses(const Insts *insts, bool *is_used, bool *uses_incoming) {
    FOR_EACH (const Inst, inst, *insts) {
        *uses_incoming |= inst->is_tail_call;
        for (const Operand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++) {
            if (operand->kind != OPERAND_ADDRESS) continue;
            if (operand->base == BASE_SLOT) is_used[operand->id] = true;
            *uses_incoming |= operand->base == BASE_INCOMING;
        }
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

static void reserve_slots(const MFunction *function, Frame *frame, uint32_t *offsets) {
    const bool *is_used = survey_addresses(function, frame);
    bool is_protected = attributes_of(function) & ATTRIBUTE_STACK_PROTECTOR;
    for (unsigned wants_buffers = 0; wants_buffers <= is_protected; wants_buffers++)
        for (uint32_t i = 0; i < function->source->slots.count; i++) {
            const Slot *slot = &function->source->slots.items[i];
            if (!is_used[i] || (is_protected && (slot->size > MAX_SCALAR_SLOT) != wants_buffers)) continue;
            offsets[i] = reserve(function, frame, slot->size, slot->alignment);
            frame->alignment = (uint32_t)max_of(frame->alignment, slot->alignment);
        }
    unsigned word = function->target->machine.pointer_bits / 8;
    if (is_protected) frame->guard_offset = reserve(function, frame, word, word);
}

static uint32_t dynamic_offset(const MFunction *function) {
    return (uint32_t)round_up(function->outgoing_bytes, DYNAMIC_SLOT_ALIGNMENT);
}

// The epilogue of such a frame is that of one that realigns.
static void plan_dynamic_stack(const MFunction *function, Frame *frame) {
    if (function->outgoing_alignment > DYNAMIC_STACK_ALIGNMENT)
        fail_at(function->arena->failure, function->source->line, 1,
                "an argument that is aligned to more than %d bytes is not supported beside a dynamic alloca",
                DYNAMIC_STACK_ALIGNMENT);
    frame->realigns = true;
    frame->local_base = function->target->abi.base_pointer;
    frame->saved[reg_class(frame->local_base)] |= reg_bit(frame->local_base);
}

static void plan_scalable_area(const MFunction *function, Frame *frame) {
    frame->scalable_bytes = function->scalable_spill_bytes;
    for (unsigned class = 1; function->has_scalable_signature && class < REG_CLASSES; class ++) {
        const RegisterClass *registers = class_at(function->target, class);
        frame->saved_whole[class] =
            set_of(registers->preserved_if_scalable) & (function->has_calls ? ~(RegSet)0 : function->written[class]);
        Type whole = scalable_of(type_in(vector_of(LANE_I8, 1), registers->types) ? LANE_I8 : LANE_I1, 1);
        frame->scalable_bytes +=
            (uint32_t)__builtin_popcountll(frame->saved_whole[class]) * register_bytes(function->target, whole);
    }
    frame->realigns |= frame->scalable_bytes != 0;
}

static void require_unnamed(const MFunction *function, Reg reg) {
    if (function->named[reg_class(reg)] & reg_bit(reg))
        fail_at(function->arena->failure, function->source->line, 1,
                "inline assembly (asm) that names a register which points to the frame is not supported");
}

Frame plan_frame(const MFunction *function) {
    const Abi *abi = &function->target->abi;
    uint32_t *offsets = NEW_ARRAY(function->arena, uint32_t, function->source->slots.count);
    Frame frame = {.slot_offsets = offsets,
                   .alignment = (uint32_t)max_of(abi->stack_alignment, function->outgoing_alignment),
                   .has_calls = has_calls(function)};
    reserve(function, &frame, function->has_dynamic_stack ? dynamic_offset(function) : function->outgoing_bytes, 1);
    frame.spill_offset = reserve(function, &frame, function->spill_bytes, function->spill_alignment);
    reserve_slots(function, &frame, offsets);
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        frame.saved[class] = function->written[class] & set_of(class_at(function->target, class)->preserved);
    // Spill slots wider than the stack's alignment only run faster for being aligned, which is not worth a register.
    Reg pointer = abi->frame_pointer;
    if (pointer && !(function->written[reg_class(pointer)] & reg_bit(pointer)))
        frame.alignment = (uint32_t)max_of(frame.alignment, function->spill_alignment);
    frame.realigns = frame.alignment > abi->stack_alignment || attributes_of(function) & ATTRIBUTE_REALIGN_STACK;
    if (frame.realigns && !pointer)
        fail_at(function->arena->failure, function->source->line, 1, "%s cannot align a stack slot to %u bytes",
                function->target->machine.name, frame.alignment);
    if (function->has_dynamic_stack) plan_dynamic_stack(function, &frame);
    if (function->target->machine.most_vscale) plan_scalable_area(function, &frame);
    frame.has_frame_pointer = frame.realigns || asks_for_frame_pointer(function);
    if (frame.has_frame_pointer) frame.saved[reg_class(pointer)] |= reg_bit(pointer);
    if (frame.has_frame_pointer) require_unnamed(function, pointer);
    require_unnamed(function, frame.local_base);
    return frame;
}

int64_t frame_offset(const MFunction *function, const Frame *frame, const Operand *address) {
    if (address->base == BASE_INCOMING) return frame->incoming_offset + address->number;
    int64_t offset = frame->local_offset + address->number;
    if (address->base == BASE_SLOT) return offset + frame->slot_offsets[address->id];
    if (address->base == BASE_SPILL)
        return offset + frame->spill_offset + function->vregs.items[address->id].spill_offset;
    return address->base == BASE_DYNAMIC ? offset + dynamic_offset(function) : offset;
}

void place_in_frame(const MFunction *function, const Frame *frame, Operand *address, Reg stack_pointer) {
    bool from_old_top = address->base == BASE_INCOMING && frame->realigns;
    if (frame->local_base && (address->base == BASE_SLOT || address->base == BASE_SPILL))
        stack_pointer = frame->local_base;
    address->number = frame_offset(function, frame, address);
    address->reg = from_old_top ? function->target->abi.frame_pointer : stack_pointer;
    address->base = BASE_REGISTER;
}

unsigned bytes_of_copy(const MFunction *function, const Inst *inst) {
    Type type = type_of_operand(function, &inst->operands[0]);
    if (inst->operands[1].base == BASE_SPILL) return register_bytes(function->target, type);
    return (unsigned)ceil_power_of_two(type_bytes(type));
}
