// Saves instructions around the memory accesses of a block that has just been selected. Two accesses to neighbouring
// addresses become a pair, and an access takes over the addition that steps its pointer.
#include "codegen/selector.h"
#include "ir/alias.h"

// Each half of a pair holds a register while it waits for the other, so they must be close.
enum { MAX_PAIR_DISTANCE = 48, MAX_STEPPED_BLOCK = 512, MAX_ADDEND = 4095 };

typedef struct {
    Selector *selector;
    const Ref *nodes; // the block's, in order
    Ref *partners;    // by position among them: the access that has moved there, or 0
} Merger;

// It keeps its pointer, since loops over no operands still add to that.
static void erase(Inst *inst) { *inst = (Inst){.operands = inst->operands}; }

static Inst *inst_of(const Merger *merger, const Candidate *candidate) {
    return &merger->selector->reversed.items[candidate->inst];
}

// NULL unless it is a register and an offset.
static Operand *simple_address(const Inst *inst) {
    for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (operand->kind == OPERAND_ADDRESS) return operand->base == BASE_REGISTER && !operand->index ? operand : NULL;
    return NULL;
}

static const AddressMode *mode_of(const Selector *selector, unsigned mode) {
    return &selector->target->address_modes[mode];
}

static bool is_step(const Inst *inst) {
    return inst->operand_count == 3 && inst->operands[1].kind == OPERAND_REGISTER &&
           inst->operands[2].kind == OPERAND_NUMBER;
}

void note_candidate(Selector *selector, const Node *node, uint32_t position) {
    const Inst *inst = &selector->reversed.items[selector->reversed.count - 1];
    bool adds = node->op == OP_ADD && node->type == pointer_type(selector) && is_step(inst) &&
                inst->operands[1].vreg == selector->vreg_of[node->args[0]] &&
                selected_node(selector, node->args[1])->op == OP_CONST;
    if (adds || (node->op != OP_ADD && simple_address(inst)))
        PUSH(selector->code->scratch, selector->candidates, (Candidate){selector->reversed.count - 1, position, adds});
}

static bool conflict(const Function *function, const Node *access, Ref other) {
    const Node *node = node_at(function, other);
    if (!has_trait(function, node, access->type ? TRAIT_WRITES : TRAIT_READS | TRAIT_WRITES)) return false;
    return may_overlap(function, access, node);
}

// Whether the access at `moved` can pass everything between it and the other.
static bool can_meet(const Merger *merger, uint32_t moved, uint32_t other) {
    const Function *function = source_of(merger->selector);
    const Node *access = node_at(function, merger->nodes[moved]);
    if ((access->flags | node_at(function, merger->nodes[other])->flags) & FLAG_VOLATILE) return false;
    for (int64_t at = min_of(moved, other) + 1; at < max_of(moved, other); at++)
        if (conflict(function, access, merger->nodes[at]) || conflict(function, access, merger->partners[at]))
            return false;
    return true;
}

// A load moves up to the earlier one, and a store down to the later.
static bool try_pair(Merger *merger, const Candidate *earlier, const Candidate *later) {
    Inst *first = inst_of(merger, earlier), *second = inst_of(merger, later);
    if (!first->form || !first->form->paired) return false;
    const Operand *one = simple_address(first), *other = simple_address(second);
    if (one->vreg != other->vreg || one->memory_bytes != other->memory_bytes) return false;
    if (max_of(one->number - other->number, other->number - one->number) != one->memory_bytes) return false;
    Inst low = one->number < other->number ? *first : *second, *high = one->number < other->number ? second : first;
    Operand *address = simple_address(&low);
    unsigned mode = mode_of(merger->selector, address->mode)->paired_mode;
    if (!offset_fits(mode_of(merger->selector, mode), address->number, address->memory_bytes)) return false;
    if (first->form->paired != second->form->paired) return false;
    bool loads = first->operands[0].role != ROLE_USE;
    const Candidate *moved = loads ? later : earlier, *kept = loads ? earlier : later;
    if (!can_meet(merger, moved->position, kept->position)) return false;
    address->mode = mode;
    append_operands(merger->selector, &low, &high->operands[0], 1);
    low.form = low.form->paired;
    *inst_of(merger, kept) = low;
    erase(inst_of(merger, moved));
    merger->partners[kept->position] = merger->nodes[moved->position];
    return true;
}

static bool step_fits(const AddressMode *mode, int64_t step, unsigned bytes) {
    int64_t unit = mode->step_is_scaled ? bytes : 1;
    return step % unit == 0 && step / unit >= mode->min_step && step / unit <= mode->max_step;
}

static bool can_rebase(const Selector *selector, const Operand *address, int64_t step) {
    const AddressMode *mode = mode_of(selector, address->mode);
    int64_t offset = address->number - step;
    return !address->index && !address->steps &&
           (offset_fits(mode, offset, address->memory_bytes) ||
            (mode->alternative && offset_fits(mode_of(selector, mode->alternative), offset, address->memory_bytes)));
}

// The number in a later addition to the same pointer that can start from the stepped one instead, or NULL.
static Operand *longer_step(const Merger *merger, uint32_t index, int64_t step) {
    const Selector *selector = merger->selector;
    FOR_EACH (const Candidate, at, selector->candidates) {
        if (at->inst != index || !at->is_step) continue;
        Operand *number = &inst_of(merger, at)->operands[2];
        return step > 0 && number->number > step && number->number <= MAX_ADDEND ? number : NULL;
    }
    return NULL;
}

// Makes the instructions after `access` use the result of `add` in place of its operand, or only asks if they can.
static bool rebase_users(Merger *merger, const Candidate *access, const Inst *add, bool for_real) {
    VReg old = add->operands[1].vreg;
    int64_t step = add->operands[2].number;
    for (uint32_t index = access->inst; index--;) {
        const Inst *inst = &merger->selector->reversed.items[index];
        for (Operand *use = inst->operands; inst != add && use < inst->operands + inst->operand_count; use++) {
            if (use->index == old) return false;
            if (use->vreg != old) continue;
            Operand *number = use->kind == OPERAND_ADDRESS ? use : longer_step(merger, index, step);
            if (!number || (number == use && !can_rebase(merger->selector, use, step))) return false;
            if (!for_real) continue;
            use->vreg = add->operands[0].vreg;
            number->number -= step;
        }
    }
    return true;
}

static void try_step(Merger *merger, const Candidate *step) {
    Selector *selector = merger->selector;
    Inst *add = inst_of(merger, step);
    for (const Candidate *access = step + 1; access < selector->candidates.items + selector->candidates.count;
         access++) {
        Inst *inst = inst_of(merger, access);
        Operand *address = access->is_step ? NULL : simple_address(inst);
        if (!address || address->vreg != add->operands[1].vreg || address->number || address->steps) continue;
        if (!step_fits(mode_of(selector, address->mode), add->operands[2].number, address->memory_bytes)) continue;
        if (!rebase_users(merger, access, add, false)) return;
        rebase_users(merger, access, add, true);
        address->steps = true;
        address->number = add->operands[2].number;
        // Early, lest a store's own value be the register that it steps.
        Operand stepped = register_operand(selector, add->operands[0].vreg, ROLE_EARLY_DEF);
        stepped.subset = address->subset;
        stepped.tied = (uint8_t)(address - inst->operands + 1);
        append_operands(selector, inst, &stepped, 1);
        erase(add);
        return;
    }
}

// Candidates, like instructions, are listed last first.
void merge_accesses(Selector *selector, const Ref *nodes, uint32_t count) {
    const Candidate *last = selector->candidates.items, *end = last + selector->candidates.count;
    Merger merger = {selector, nodes, NEW_ZEROED(selector->code->arena, Ref, count)};
    for (const Candidate *later = end; later-- > last;) {
        if (!inst_of(&merger, later)->form->paired) continue;
        for (const Candidate *earlier = later + 1; earlier < end; earlier++)
            if (later->position - earlier->position > MAX_PAIR_DISTANCE || try_pair(&merger, earlier, later)) break;
    }
    bool is_in_loop = selector->code->cfg->blocks[selector->builder.block].loop != NO_BLOCK;
    for (const Candidate *step = end; is_in_loop && selector->reversed.count <= MAX_STEPPED_BLOCK && step-- > last;)
        if (step->is_step) try_step(&merger, step);
    Insts *insts = &selector->reversed;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < insts->count; i++)
        if (insts->items[i].kind != INST_FORM || insts->items[i].form) insts->items[kept++] = insts->items[i];
    insts->count = kept;
}
