// Distances count instructions, and allow for every conditional branch to grow.
#include "codegen/finalize.h"
#include "codegen/syntax.h"

#include <stdlib.h>

// Bounds the machine instructions of what is only text.
enum { LONGEST_TEXT = 16 };
// No row reaches less far, so a shorter function is left alone.
enum { LEAST_REACH = 1 << 12 };

static bool is_conditional(const FinalInst *inst) { return inst->kind == FINAL_LINE && inst->line->opposite; }

static uint32_t most_instructions(const Target *target, const FinalInst *inst) {
    if (inst->kind == FINAL_LABEL || inst->kind == FINAL_UNWIND) return 0;
    return !target->instructions || inst->kind != FINAL_LINE ? LONGEST_TEXT : is_conditional(inst) ? 2 : 1;
}

static int64_t reach_of(const Target *target, const FinalInst *branch) {
    unsigned own =
        branch->opcode ? (uint32_t)first_row(target->instructions, branch->opcode)->encoding >> REACH_SHIFT : 0;
    return own ? INT64_C(1) << own : target->syntax->branch_reach;
}

static void add_far_branch(Listing *listing, FinalInst branch, const Line *jump) {
    Arena *arena = listing->function->arena;
    FinalInst over = branch;
    over.line = branch.line->opposite;
    over.opcode = opcode_of(over.line, over.operands);
    over.label = listing->label_count++;
    branch.line = jump;
    branch.opcode = jump->opcode;
    PUSH(arena, listing->insts, over);
    PUSH(arena, listing->insts, branch);
    PUSH(arena, listing->insts, (FinalInst){.kind = FINAL_LABEL, .label = over.label});
}

void lengthen_branches(Listing *listing, const Line *jump) {
    const Target *target = listing->function->target;
    FinalInsts insts = listing->insts;
    if (target->instructions && insts.count < LEAST_REACH / 2) return;
    int64_t *places = NEW_ARRAY(listing->function->arena, int64_t, listing->label_count), here = 0;
    FOR_EACH (const FinalInst, inst, insts) {
        if (inst->kind == FINAL_LABEL) places[inst->label] = here;
        here += most_instructions(target, inst);
    }
    RESERVE(listing->function->arena, listing->insts, insts.count);
    here = 0;
    FOR_EACH (const FinalInst, inst, insts) {
        int64_t size = most_instructions(target, inst);
        if (is_conditional(inst) && llabs(here - places[inst->label]) + size >= reach_of(target, inst))
            add_far_branch(listing, *inst, jump);
        else
            PUSH(listing->function->arena, listing->insts, *inst);
        here += size;
    }
}
