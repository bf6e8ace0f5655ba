// Each user of a compare repeats it. This drops those whose flags are still there.
#include "codegen/targets/x86-avx2/generated.h"
#include "codegen/targets/x86-avx2/x86.h"

enum { REACH = 6 };

static bool starts_with(const Listing *listing, const FinalInst *inst, const char *prefix) {
    return !strncmp(listing->function->target->instructions->mnemonics.items[inst->opcode].text, prefix,
                    strlen(prefix));
}

static const Term *last_term(const FinalInst *inst) { return &inst->line->terms[inst->line->term_count - 1]; }

// 0 if the term is something else.
static Reg register_in(const FinalInst *inst, const Term *term) {
    if (term->kind == TERM_REGISTER) return (Reg)term->value;
    const Operand *operand = term->kind == TERM_OPERAND ? &inst->operands[term->value] : NULL;
    return operand && operand->kind == OPERAND_REGISTER ? operand->reg : 0;
}

// For terms of which the first is an operand that is a register or a number.
static bool is_same(const Listing *listing, const FinalInst *a, const Term *x, const FinalInst *b, const Term *y) {
    if (x->kind != TERM_OPERAND || y->kind != TERM_OPERAND) return false;
    const Operand *left = &a->operands[x->value], *right = &b->operands[y->value];
    if (left->kind != right->kind) return false;
    if (left->kind == OPERAND_NUMBER) return left->number == right->number;
    return left->kind == OPERAND_REGISTER && left->reg == right->reg &&
           named_bits(listing->function, left, x->width) == named_bits(listing->function, right, y->width);
}

static bool asks_for_zero(const FinalInst *user) {
    switch (user->kind == FINAL_LINE ? user->opcode : 0) {
    case OPCODE_JE:
    case OPCODE_JNE:
    case OPCODE_SETE:
    case OPCODE_SETNE:
    case OPCODE_CMOVE:
    case OPCODE_CMOVNE: return true;
    default: return false;
    }
}

static bool tells_zero(const FinalInst *inst) {
    switch (inst->opcode) {
    case OPCODE_ADD:
    case OPCODE_SUB:
    case OPCODE_NEG:
    case OPCODE_AND:
    case OPCODE_ANDL:
    case OPCODE_ANDN:
    case OPCODE_OR:
    case OPCODE_XOR:
    case OPCODE_BLSR:
    case OPCODE_POPCNT: return true;
    default: return false;
    }
}

// `end` is that of the instructions before `test` which stay.
static bool is_redundant(const Listing *listing, const FinalInst *test, const FinalInst *end) {
    if (test->line->term_count != 2) return false;
    const Term *terms = test->line->terms;
    for (const FinalInst *inst = end; inst > listing->insts.items && inst-- > end - REACH;) {
        if (inst->kind != FINAL_LINE || !inst->opcode || !inst->line->term_count) return false;
        if (inst->opcode == test->opcode)
            return inst->line->term_count == 2 && is_same(listing, test, terms, inst, inst->line->terms) &&
                   is_same(listing, test, terms + 1, inst, last_term(inst));
        if (tells_zero(inst))
            return test->opcode == OPCODE_TEST && asks_for_zero(test + 1) &&
                   is_same(listing, test, terms, test, terms + 1) &&
                   is_same(listing, test, terms, inst, last_term(inst));
        bool keeps_flags = starts_with(listing, inst, "mov") || starts_with(listing, inst, "cmov") ||
                           starts_with(listing, inst, "lea") || starts_with(listing, inst, "set");
        Reg written = register_in(inst, last_term(inst));
        if (!keeps_flags ||
            (written && (written == register_in(test, terms) || written == register_in(test, terms + 1))))
            return false;
    }
    return false;
}

void drop_repeated_tests(Listing *listing) {
    FinalInst *kept = listing->insts.items;
    FOR_EACH (const FinalInst, inst, listing->insts) {
        bool is_test = (inst->opcode == OPCODE_TEST || inst->opcode == OPCODE_CMP) && inst->kind == FINAL_LINE;
        if (is_test && is_redundant(listing, inst, kept)) continue;
        if (kept != inst) *kept = *inst;
        kept++;
    }
    listing->insts.count = (uint32_t)(kept - listing->insts.items);
}
