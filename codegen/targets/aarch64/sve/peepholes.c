// What depends on neighbouring instructions.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/encoding.h"
#include "codegen/targets/aarch64/sve/sve.h"

enum { MAX_FLAG_DISTANCE = 16 };

static const Row *prefixable_row(const InstructionSet *set, const FinalInst *inst) {
    const Name *mnemonic = &set->mnemonics.items[inst->opcode];
    for (const Row *row = &set->rows[mnemonic->first_row], *end = row + mnemonic->row_count; row < end; row++)
        if (row->shape == inst->line->shape && is_sve_row(row) && row->encoding & ENCODING_PREFIX) return row;
    return NULL;
}

// Whether the instruction overwrites `reg` in a way that a movprfx may prepare, and reads it in no other.
static bool takes_prefix(const InstructionSet *set, const FinalInst *inst, Reg reg) {
    if (inst->kind != FINAL_LINE || !inst->opcode || !inst->line->term_count) return false;
    const Term *terms = inst->line->terms;
    const Row *row = terms->kind == TERM_OPERAND && is_sve_modifier(terms->width) ? prefixable_row(set, inst) : NULL;
    if (!row || operand_at(inst, 0)->reg != reg) return false;
    for (unsigned i = 1, argument = 0; i < inst->line->term_count; i++) {
        if (terms[i].role != TERM_ARGUMENT) continue;
        unsigned kind = row->kinds[++argument];
        if ((kind == KIND_ZN || kind == KIND_ZM) && operand_at(inst, i)->reg == reg) return false;
    }
    return true;
}

// Whether a `while` among the `count` instructions before this ptest has left the same flags.
static bool repeats_while(const FinalInst *test, uint32_t count) {
    Reg mask = operand_at(test, 0)->reg;
    if (operand_at(test, 1)->reg != mask) return false;
    for (const FinalInst *at = test - 1; count-- && at->kind == FINAL_LINE; at--) {
        if (at->opcode == OPCODE_WHILELO || at->opcode == OPCODE_WHILELT) return operand_at(at, 0)->reg == mask;
        bool keeps_flags = at->opcode == OPCODE_ADD || at->opcode == OPCODE_SUB || at->opcode == OPCODE_ADDVL ||
                           at->opcode == OPCODE_ADDPL;
        if (!keeps_flags) return false;
    }
    return false;
}

void revise_sve(Listing *listing) {
    const Target *target = listing->function->target;
    if (!(target->machine.features & FEATURE_SVE2)) return;
    FinalInst *first = listing->insts.items, *kept = first;
    for (const FinalInst *inst = first, *end = first + listing->insts.count; inst < end; inst++) {
        *kept = *inst;
        if (is_line_of(kept, OPCODE_PTEST) && repeats_while(kept, (uint32_t)min_of(kept - first, MAX_FLAG_DISTANCE)))
            continue;
        bool is_move =
            inst->kind == FINAL_LINE && (inst->line == FORM_MOVE_WHOLE->lines || inst->line == FORM_MOVE_VECTOR->lines);
        if (is_move && inst + 1 < end && takes_prefix(target->instructions, inst + 1, inst->operands->reg)) {
            kept->line = FORM_PREFIX->lines;
            kept->opcode = OPCODE_MOVPRFX;
        }
        kept++;
    }
    listing->insts.count = (uint32_t)(kept - first);
}
