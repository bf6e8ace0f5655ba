// The length register as machine state. This runs after allocation, since copies, spills and rebuilt constants need a
// length too.
#include "codegen/codegen.h"
#include "codegen/state.h"

// What the register holds: a constant, or IN_REGISTER plus the ordinary register that has the same value.
enum { IN_REGISTER = 1 << 16 };

// A copy between registers moves its type's lanes, and one to or from the stack all that a register has.
static Held length_of_copy(const State *state, const Inst *inst) {
    const Operand *first = inst->operands;
    Type type = first->type ? first->type : state->function->vregs.items[first->vreg].type;
    if (!is_vector(type) || is_mask(type)) return NOTHING_KNOWN;
    if (inst->kind != INST_MOVE) return state->function->target->machine.max_lanes[lane_of(type)];
    return first[0].reg == first[1].reg ? NOTHING_KNOWN : lane_count(type);
}

static Held wanted_by(const State *state, const Inst *inst) {
    if (inst->kind == INST_MOVE || inst->kind == INST_LOAD || inst->kind == INST_STORE)
        return length_of_copy(state, inst);
    for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (operand->is_length)
            return operand->kind == OPERAND_NUMBER ? (Held)operand->number : (Held)IN_REGISTER + operand->reg;
    return NOTHING_KNOWN;
}

static bool forgets(const Inst *inst, Held held) {
    if (inst->kind == INST_CALL) return true;
    for (const Operand *operand = inst->operands; held > IN_REGISTER && operand < inst->operands + inst->operand_count;
         operand++)
        if (operand->kind == OPERAND_REGISTER && operand->role != ROLE_USE && operand->reg == held - IN_REGISTER)
            return true;
    return false;
}

static StateEffect effect_of(const State *state, const Inst *inst, Held held) {
    Held wanted = wanted_by(state, inst);
    return (StateEffect){.wanted = wanted, .is_clobbered = forgets(inst, wanted ? wanted : held)};
}

// The first length that an innermost loop wants is set before it, if a trip also ends with that one.
static Held *choose_hoisted(const State *state) {
    const MFunction *function = state->function;
    Held *hoisted = NEW_ZEROED(function->arena, Held, function->blocks.count);
    const BlockId *id = function->order, *end = id + function->cfg->reachable_count;
    while (id < end) {
        BlockId header = *id;
        if (function->cfg->blocks[header].loop != header) {
            id++;
            continue;
        }
        Held first = NOTHING_KNOWN, last = NOTHING_KNOWN;
        bool is_overwritten = false;
        for (const BlockId *member = id; member < end && function->cfg->blocks[*member].loop == header; member++) {
            const Insts *insts = &function->blocks.items[*member].insts;
            for (uint32_t i = 0; !first && i < insts->count; i++) first = wanted_by(state, &insts->items[i]);
        }
        for (; id < end && function->cfg->blocks[*id].loop == header; id++) {
            const Insts *insts = &function->blocks.items[*id].insts;
            last = follow_state(state, insts, last);
            for (uint32_t i = 0; first > IN_REGISTER && i < insts->count; i++)
                is_overwritten |= forgets(&insts->items[i], first);
        }
        // A register is sure to hold a legal length on entry only if the loop is one block that leaves it alone.
        if (first == last && (first < IN_REGISTER || (id[-1] == header && !is_overwritten))) hoisted[header] = first;
    }
    return hoisted;
}

static void add_length_form(const State *state, Insts *code, const Form *form, Held length, uint32_t line) {
    Arena *arena = state->function->arena;
    Operand *operand = NEW_ARRAY(arena, Operand, 1);
    *operand = length > IN_REGISTER ? (Operand){.reg = (Reg)(length - IN_REGISTER), .type = LANE_I64}
                                    : (Operand){.kind = OPERAND_NUMBER, .number = length};
    PUSH(arena, *code,
         (Inst){.form = form, .operands = operand, .operand_count = 1, .is_inserted = true, .line = line});
}

static void add_set(const State *state, Insts *code, Held length, Held before, uint32_t line) {
    (void)before;
    const LengthRegister *forms = state->description;
    bool is_large = length > forms->max_immediate && length < IN_REGISTER;
    add_length_form(state, code, is_large ? forms->set_large : forms->set, length, line);
}

// Neighbours that share a length in a register also share the branch that skips them if it is 0. A set parts them.
static void skip_empty_lengths(const State *state, Insts *insts) {
    const LengthRegister *forms = state->description;
    Insts code = {0};
    bool is_skipping = false;
    FOR_EACH (const Inst, inst, *insts) {
        Held wanted = wanted_by(state, inst);
        if ((wanted > IN_REGISTER) != is_skipping)
            add_length_form(state, &code, is_skipping ? forms->resume : forms->skip_if_zero, wanted,
                            is_skipping ? 0 : inst->line);
        is_skipping = wanted > IN_REGISTER;
        PUSH(state->function->arena, code, *inst);
    }
    if (is_skipping) add_length_form(state, &code, forms->resume, NOTHING_KNOWN, 0);
    *insts = code;
}

void set_length_register(MFunction *function) {

    State state = {
        .function = function, .description = function->target->length, .effect_of = effect_of, .add_set = add_set};
    state.before_loop = choose_hoisted(&state);
    set_state(&state);
    // The moves on an edge have constant lengths.
    for (uint32_t i = 0; i < function->cfg->reachable_count; i++)
        skip_empty_lengths(&state, &function->blocks.items[function->order[i]].insts);
}
