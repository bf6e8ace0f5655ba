// The machine state that rules fix operands to, such as a predicate. Its values are virtual registers, so this runs
// before allocation. A result is saved from it only if something needs that in an ordinary register. The operands
// themselves become OPERAND_STATE.
#include "codegen/selector.h"
#include "codegen/state.h"

static const StateRegister *register_of(const State *state) { return state->description; }

static bool is_state(const State *state, const Operand *operand) {
    return operand->reg == register_of(state)->reg && operand->kind == OPERAND_REGISTER;
}

static StateEffect effect_of(const State *state, const Inst *inst, Held held) {
    (void)held;
    StateEffect effect = {.is_clobbered = inst->kind == INST_CALL};
    for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (is_state(state, operand)) *(operand->role == ROLE_USE ? &effect.wanted : &effect.result) = operand->vreg;
    for (unsigned i = 0; inst->form && i < MAX_CLOBBERS && inst->form->clobbers[i]; i++)
        effect.is_clobbered |= inst->form->clobbers[i] == register_of(state)->reg;
    return effect;
}

static void add_transfer(const State *state, Insts *code, VReg vreg, OperandRole role, uint32_t line) {
    Arena *arena = state->function->arena;
    Operand *operand = NEW_ARRAY(arena, Operand, 1);
    *operand = (Operand){.role = role, .type = state->function->vregs.items[vreg].type, .vreg = vreg};
    const Form *form = role == ROLE_USE ? register_of(state)->set : register_of(state)->save;
    PUSH(arena, *code, (Inst){.form = form, .operands = operand, .operand_count = 1, .line = line});
}

static void add_set(const State *state, Insts *code, Held value, Held before, uint32_t line) {
    (void)before;
    add_transfer(state, code, value, ROLE_USE, line);
}

static bool has_state_operands(const State *state, const Insts *insts) {
    FOR_EACH (const Inst, inst, *insts)
        for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
            if (is_state(state, operand)) return true;
    return false;
}

// Marks the values that are read from ordinary registers, as those of the sets are.
static void note_reads(const State *state, const MBlock *block, bool *is_read) {
    FOR_EACH (const Inst, inst, block->insts)
        for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
            is_read[operand->vreg] |= operand->role == ROLE_USE && !is_state(state, operand);
            is_read[operand->index] = true;
        }
    FOR_EACH (const MEdge, edge, block->edges)
        for (uint32_t i = 0; i < edge->args.count; i++) is_read[edge->args.items[i]] = true;
}

static void replace_operands(const State *state, Insts *insts, const bool *is_read) {
    Insts code = {.capacity = insts->count + 8};
    code.items = NEW_ARRAY(state->function->arena, Inst, code.capacity);
    FOR_EACH (const Inst, inst, *insts) {
        PUSH(state->function->arena, code, *inst);
        for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
            if (!is_state(state, operand)) continue;
            if (operand->role != ROLE_USE && is_read[operand->vreg])
                add_transfer(state, &code, operand->vreg, ROLE_DEF, inst->line);
            *operand =
                (Operand){.kind = OPERAND_STATE, .role = operand->role, .id = operand->vreg, .number = operand->number};
        }
    }
    *insts = code;
}

void place_state(MFunction *function, const StateRegister *description) {
    State state = {.function = function, .description = description, .effect_of = effect_of, .add_set = add_set};
    MBlock *first = function->blocks.items, *end = first + function->blocks.count, *user = first;
    while (user < end && !has_state_operands(&state, &user->insts)) user++;
    if (user == end) return;
    set_state(&state);
    bool *is_read = NEW_ZEROED(function->arena, bool, function->vregs.count);
    for (const MBlock *block = first; block < end; block++) note_reads(&state, block, is_read);
    for (; user < end; user++)
        if (has_state_operands(&state, &user->insts)) replace_operands(&state, &user->insts, is_read);
}
