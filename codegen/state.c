// Machine state: a register, such as a predicate or a length, that instructions use without naming it.
//
// Rules fix operands to it. This step, before allocation, follows which value it holds through the function. It sets
// the register where an instruction wants another value, and saves a result from it only if something needs that in an
// ordinary register. The operands themselves become text, and keep their value's number in `id`.
#include "codegen/selector.h"

enum { NOTHING = 0, UNVISITED = INT32_MAX };

typedef struct {
    MFunction *function;
    const StateRegister *state;
    VReg *on_exit;        // by block: what the register holds
    bool *is_touched;     // by block: whether it has an instruction that decides that
    bool *is_in_register; // by vreg: whether anything reads it from an ordinary one
} Tracker;

// What one instruction does with the state.
typedef struct {
    VReg wanted, result;
    bool is_clobbered;
} Effect;

static inline bool is_state(const Tracker *tracker, const Operand *operand) {
    return operand->reg == tracker->state->reg && operand->kind == OPERAND_REGISTER;
}

static inline Effect effect_of(const Tracker *tracker, const Inst *inst) {
    Effect effect = {.is_clobbered = inst->kind == INST_CALL};
    for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (is_state(tracker, operand)) *(operand->role == ROLE_USE ? &effect.wanted : &effect.result) = operand->vreg;
    for (unsigned i = 0; inst->form && i < MAX_CLOBBERS && inst->form->clobbers[i]; i++)
        effect.is_clobbered |= inst->form->clobbers[i] == tracker->state->reg;
    return effect;
}

static inline VReg held_after(Effect effect, VReg before) {
    return effect.result ? effect.result : effect.is_clobbered ? NOTHING : effect.wanted ? effect.wanted : before;
}

// Returns whether any instruction has the state as an operand.
static bool survey_block(Tracker *tracker, BlockId id) {
    const MBlock *block = &tracker->function->blocks.items[id];
    VReg held = UNVISITED;
    bool has_operands = false;
    FOR_EACH (const Inst, inst, block->insts) {
        Effect effect = effect_of(tracker, inst);
        has_operands |= effect.wanted || effect.result;
        held = held_after(effect, held);
    }
    tracker->on_exit[id] = held;
    tracker->is_touched[id] = held != UNVISITED;
    return has_operands;
}

static VReg held_on_entry(const Tracker *tracker, BlockId id) {
    const BlockFacts *facts = &tracker->function->cfg->blocks[id];
    VReg held = id ? UNVISITED : NOTHING;
    for (uint32_t i = 0; i < facts->predecessor_count; i++) {
        VReg arriving = tracker->on_exit[facts->predecessors[i].block];
        if (arriving != UNVISITED) held = held == UNVISITED || held == arriving ? arriving : NOTHING;
    }
    return held;
}

static void follow_edges(Tracker *tracker) {
    const Cfg *cfg = tracker->function->cfg;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const BlockId *id = cfg->order; id < cfg->order + cfg->reachable_count; id++) {
            if (tracker->is_touched[*id]) continue;
            VReg held = held_on_entry(tracker, *id);
            has_changed |= held != tracker->on_exit[*id];
            tracker->on_exit[*id] = held;
        }
    }
}

static void note_reads(Tracker *tracker, BlockId id) {
    const MBlock *block = &tracker->function->blocks.items[id];
    VReg held = held_on_entry(tracker, id);
    FOR_EACH (const Inst, inst, block->insts) {
        for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
            if (operand->role == ROLE_USE && (operand->vreg != held || !is_state(tracker, operand)))
                tracker->is_in_register[operand->vreg] = true;
            tracker->is_in_register[operand->index] = true;
        }
        if (tracker->is_touched[id]) held = held_after(effect_of(tracker, inst), held);
    }
    FOR_EACH (const MEdge, edge, block->edges)
        for (uint32_t i = 0; i < edge->args.count; i++) tracker->is_in_register[edge->args.items[i]] = true;
}

static void add_transfer(const Tracker *tracker, Insts *code, VReg vreg, OperandRole role, uint32_t line) {
    Arena *arena = tracker->function->arena;
    Operand *operand = NEW_ARRAY(arena, Operand, 1);
    *operand = (Operand){.role = role, .type = tracker->function->vregs.items[vreg].type, .vreg = vreg};
    const Form *form = role == ROLE_USE ? tracker->state->set : tracker->state->save;
    PUSH(arena, *code, (Inst){.form = form, .operands = operand, .operand_count = 1, .line = line});
}

static void rewrite_block(const Tracker *tracker, BlockId id) {
    Insts *insts = &tracker->function->blocks.items[id].insts, code = {.capacity = insts->count + 8};
    code.items = NEW_ARRAY(tracker->function->arena, Inst, code.capacity);
    VReg held = held_on_entry(tracker, id);
    FOR_EACH (const Inst, inst, *insts) {
        Effect effect = effect_of(tracker, inst);
        if (effect.wanted && effect.wanted != held) add_transfer(tracker, &code, effect.wanted, ROLE_USE, inst->line);
        for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
            if (is_state(tracker, operand))
                *operand = (Operand){.kind = OPERAND_TEXT,
                                     .role = operand->role,
                                     .id = operand->vreg,
                                     .text = operand->text ? operand->text : ""};
        PUSH(tracker->function->arena, code, *inst);
        if (effect.result && tracker->is_in_register[effect.result])
            add_transfer(tracker, &code, effect.result, ROLE_DEF, inst->line);
        held = held_after(effect, held);
    }
    *insts = code;
}

void place_state(MFunction *function, const StateRegister *state) {
    const Cfg *cfg = function->cfg;
    Tracker tracker = {.function = function,
                       .state = state,
                       .on_exit = NEW_ARRAY(function->arena, VReg, cfg->block_count),
                       .is_touched = NEW_ARRAY(function->arena, bool, cfg->block_count)};
    bool is_used = false;
    for (uint32_t i = 0; i < cfg->reachable_count; i++) is_used |= survey_block(&tracker, cfg->order[i]);
    if (!is_used) return;
    follow_edges(&tracker);
    tracker.is_in_register = NEW_ZEROED(function->arena, bool, function->vregs.count);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) note_reads(&tracker, cfg->order[i]);
    for (uint32_t i = 0; i < cfg->reachable_count; i++)
        if (tracker.is_touched[cfg->order[i]]) rewrite_block(&tracker, cfg->order[i]);
}
