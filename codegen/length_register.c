// Sets a machine's length register where its value has to change. This runs after allocation, since copies, spills
// and rebuilt constants need a length too.
#include "codegen/codegen.h"

// What the register holds: a constant, or IN_REGISTER plus the ordinary register that has the same value.
typedef uint32_t Length;
enum { UNKNOWN = 0, IN_REGISTER = 1 << 16, UNVISITED = INT32_MAX };

typedef struct {
    MFunction *function;
    const LengthRegister *forms;
    Length *on_entry; // by block
    Length *hoisted;  // by header: what the edges into its loop set, or UNKNOWN
} Tracker;

// A copy between registers moves its type's lanes, and one to or from the stack all that a register has.
static Length length_of_copy(const Tracker *tracker, const Inst *inst) {
    const Operand *first = inst->operands;
    Type type = first->type ? first->type : tracker->function->vregs.items[first->vreg].type;
    if (!is_vector(type) || is_mask(type)) return UNKNOWN;
    if (inst->kind != INST_MOVE) return tracker->function->target->machine.max_lanes[lane_of(type)];
    return first[0].reg == first[1].reg ? UNKNOWN : lane_count(type);
}

static Length wanted_by(const Tracker *tracker, const Inst *inst) {
    if (inst->kind == INST_MOVE || inst->kind == INST_LOAD || inst->kind == INST_STORE)
        return length_of_copy(tracker, inst);
    for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (operand->is_length)
            return operand->kind == OPERAND_NUMBER ? (Length)operand->number : (Length)IN_REGISTER + operand->reg;
    return UNKNOWN;
}

static bool forgets(const Inst *inst, Length held) {
    if (inst->kind == INST_CALL) return true;
    for (const Operand *operand = inst->operands; held > IN_REGISTER && operand < inst->operands + inst->operand_count;
         operand++)
        if (operand->kind == OPERAND_REGISTER && operand->role != ROLE_USE && operand->reg == held - IN_REGISTER)
            return true;
    return false;
}

static Length held_after(const Tracker *tracker, const Inst *inst, Length held) {
    Length wanted = wanted_by(tracker, inst);
    if (wanted) held = wanted;
    return forgets(inst, held) ? UNKNOWN : held;
}

static Length follow(const Tracker *tracker, const Insts *insts, Length held) {
    for (uint32_t i = 0; i < insts->count; i++) held = held_after(tracker, &insts->items[i], held);
    return held;
}

static Length set_on_edge(const Tracker *tracker, BlockId from, const MEdge *edge) {
    return dominates(tracker->function->cfg, edge->target, from) ? UNKNOWN : tracker->hoisted[edge->target];
}

// Returns whether that changed what any block starts with.
static bool follow_edges(Tracker *tracker) {
    const MFunction *function = tracker->function;
    bool has_changed = false;
    for (const BlockId *id = function->order; id < function->order + function->cfg->reachable_count; id++) {
        const MBlock *block = &function->blocks.items[*id];
        Length on_exit = follow(tracker, &block->insts, tracker->on_entry[*id]);
        FOR_EACH (const MEdge, edge, block->edges) {
            Length held = set_on_edge(tracker, *id, edge), *entry = &tracker->on_entry[edge->target];
            if (!held) held = follow(tracker, &edge->moves, on_exit);
            if (*entry != UNVISITED && *entry != held) held = UNKNOWN;
            has_changed |= *entry != held;
            *entry = held;
        }
    }
    return has_changed;
}

// The first length that an innermost loop wants is set before it, if a trip also ends with that one.
static void choose_hoisted(Tracker *tracker) {
    const MFunction *function = tracker->function;
    const BlockId *id = function->order, *end = id + function->cfg->reachable_count;
    while (id < end) {
        BlockId header = *id;
        if (function->cfg->blocks[header].loop != header) {
            id++;
            continue;
        }
        Length first = UNKNOWN, last = UNKNOWN;
        bool is_overwritten = false;
        for (const BlockId *member = id; member < end && function->cfg->blocks[*member].loop == header; member++) {
            const Insts *insts = &function->blocks.items[*member].insts;
            for (uint32_t i = 0; !first && i < insts->count; i++) first = wanted_by(tracker, &insts->items[i]);
        }
        for (; id < end && function->cfg->blocks[*id].loop == header; id++) {
            const Insts *insts = &function->blocks.items[*id].insts;
            last = follow(tracker, insts, last);
            for (uint32_t i = 0; first > IN_REGISTER && i < insts->count; i++)
                is_overwritten |= forgets(&insts->items[i], first);
        }
        // A register is sure to hold a legal length on entry only if the loop is one block that leaves it alone.
        if (first == last && (first < IN_REGISTER || (id[-1] == header && !is_overwritten)))
            tracker->hoisted[header] = first;
    }
}

static void add_form(const Tracker *tracker, Insts *code, const Form *form, Length length, uint32_t line) {
    Arena *arena = tracker->function->arena;
    Operand *operand = NEW_ARRAY(arena, Operand, 1);
    *operand = length > IN_REGISTER ? (Operand){.reg = (Reg)(length - IN_REGISTER), .type = LANE_I64}
                                    : (Operand){.kind = OPERAND_NUMBER, .number = length};
    PUSH(arena, *code,
         (Inst){.form = form, .operands = operand, .operand_count = 1, .is_inserted = true, .line = line});
}

static void add_set(const Tracker *tracker, Insts *code, Length length, uint32_t line) {
    bool is_large = length > tracker->forms->max_immediate && length < IN_REGISTER;
    add_form(tracker, code, is_large ? &tracker->forms->set_large : &tracker->forms->set, length, line);
}

// Neighbours that share a length in a register also share the branch that skips them if it is 0.
static Length rewrite(const Tracker *tracker, Insts *insts, Length held) {
    Insts code = {0};
    bool is_skipping = false;
    FOR_EACH (const Inst, inst, *insts) {
        Length wanted = wanted_by(tracker, inst);
        if (is_skipping && (!wanted || wanted != held)) {
            add_form(tracker, &code, &tracker->forms->resume, UNKNOWN, 0);
            is_skipping = false;
        }
        if (wanted && wanted != held) add_set(tracker, &code, wanted, inst->line);
        if (wanted > IN_REGISTER && !is_skipping)
            add_form(tracker, &code, &tracker->forms->skip_if_zero, wanted, inst->line);
        is_skipping = wanted > IN_REGISTER;
        PUSH(tracker->function->arena, code, *inst);
        held = held_after(tracker, inst, held);
    }
    if (is_skipping) add_form(tracker, &code, &tracker->forms->resume, UNKNOWN, 0);
    *insts = code;
    return held;
}

void set_length_register(MFunction *function) {
    if (!function->target->length) return;
    uint32_t count = function->blocks.count;
    Tracker tracker = {function, function->target->length, NEW_ARRAY(function->arena, Length, count),
                       NEW_ZEROED(function->arena, Length, count)};
    for (BlockId id = 0; id < count; id++) tracker.on_entry[id] = id ? UNVISITED : UNKNOWN;
    choose_hoisted(&tracker);
    while (follow_edges(&tracker)) {
    }
    for (const BlockId *id = function->order; id < function->order + function->cfg->reachable_count; id++) {
        MBlock *block = &function->blocks.items[*id];
        Length on_exit = rewrite(&tracker, &block->insts, tracker.on_entry[*id]);
        FOR_EACH (MEdge, edge, block->edges) {
            Length held = rewrite(&tracker, &edge->moves, on_exit), wanted = set_on_edge(&tracker, *id, edge);
            if (wanted && wanted != held) add_set(&tracker, &edge->moves, wanted, 0);
        }
    }
}
