// What depends on an instruction's neighbours and on distances: predicated instructions share blocks, which a compare
// may open, and a count of trips ends in `le` if the loop's start is near enough.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"

enum { MAX_BLOCK = 4, LOOP_REACH = 4000, INSTRUCTION_BYTES = 4 };

static bool is_predicated(const FinalInst *inst) {
    return inst->kind == FINAL_LINE && inst->line->term_count && inst->line->terms->width == 't' &&
           operand_at(inst, 0)->kind == OPERAND_STATE;
}

// It may get a block of its own, or grow to a far branch.
unsigned mve_most_bytes(const FinalInst *inst) {
    if (inst->kind != FINAL_LINE) return 0;
    return is_predicated(inst) || inst->line->opposite ? 2 * INSTRUCTION_BYTES : INSTRUCTION_BYTES;
}

static unsigned block_length(const FinalInst *first, const FinalInst *end) {
    unsigned count = 0;
    while (count < MAX_BLOCK && first + count < end && is_predicated(first + count)) count++;
    return count;
}

static bool counts_trip(const FinalInst *inst, const FinalInst *end) {
    if (!is_line_of(inst, OPCODE_SUBS) || inst + 1 == end || !is_line_of(inst + 1, OPCODE_BHI)) return false;
    const Operand *step = operand_at(inst, 1);
    return operand_at(inst, 0)->reg == REG_LR && step->kind == OPERAND_NUMBER && step->number == 1;
}

static FinalInst as_form(FinalInst inst, const Form *form, Opcode opcode) {
    inst.line = form->lines;
    inst.opcode = opcode;
    return inst;
}

// A block changes the predicate between its instructions just as separate ones would.
void mve_revise(Listing *listing) {
    Arena *arena = listing->function->arena;
    const FinalInst *inst = listing->insts.items, *end = inst + listing->insts.count;
    uint32_t *places = NEW_ZEROED(arena, uint32_t, listing->label_count), here = LOOP_REACH;
    RESERVE(arena, listing->insts, listing->insts.count + listing->insts.count / 2);
    while (inst < end) {
        bool may_open = is_line_of(inst, OPCODE_VCMP) && !is_predicated(inst);
        unsigned count = block_length(inst + may_open, end);
        FinalInst first = *inst;
        if (count)
            first = may_open ? *inst++ : as_form(first, FORM_OPEN_BLOCK, 0);
        else if (counts_trip(inst, end) && here - places[inst[1].label] < LOOP_REACH)
            first = as_form(*++inst, FORM_END_LOOP, OPCODE_LE);
        inst += !count;
        if (count) first.opcode = (Opcode)((may_open ? OPCODE_VPT : OPCODE_VPST) + count - 1);
        if (first.kind == FINAL_LABEL) places[first.label] = here;
        here += mve_most_bytes(&first) + count * INSTRUCTION_BYTES;
        PUSH(arena, listing->insts, first);
        for (; count; count--) PUSH(arena, listing->insts, *inst++);
    }
}
