// What selected code needs before allocation: words that are extended, and lengths that are no longer than need be.
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"

enum { ALL_LANES = UINT32_MAX };

static Operand register_for(const MFunction *function, VReg vreg, OperandRole role) {
    return (Operand){.role = role, .type = function->vregs.items[vreg].type, .vreg = vreg};
}

// Code from elsewhere may leave anything above an i32.
static void extend_received_words(MFunction *function, Insts *insts) {
    Insts code = {0};
    for (uint32_t i = 0; i < insts->count; i++) {
        const Inst *inst = &insts->items[i];
        if (code.count) PUSH(function->arena, code, *inst);
        if (inst->kind != INST_ENTRY && inst->kind != INST_CALL) continue;
        for (Operand *def = inst->operands; def != inst->operands + inst->operand_count; def++) {
            if (!is_result(def) || def->type != LANE_I32) continue;
            while (code.count <= i) PUSH(function->arena, code, insts->items[code.count]);
            PUSH(function->arena, function->vregs, (VRegInfo){.type = LANE_I64, .class = GENERAL_CLASS});
            VReg received = function->vregs.count - 1;
            Operand operands[] = {register_for(function, def->vreg, ROLE_DEF),
                                  register_for(function, received, ROLE_USE)};
            PUSH(function->arena, code,
                 (Inst){FORM_EXTEND_WORD, arena_copy(function->arena, operands, sizeof operands), 2,
                        .line = inst->line});
            def->vreg = received;
        }
    }
    if (code.count) *insts = code;
}

static void define_undefined_words(MFunction *function) {
    for (VReg vreg = 1; vreg < function->vregs.count; vreg++) {
        VRegInfo *info = &function->vregs.items[vreg];
        if (!info->is_undefined || (info->type != LANE_I32 && info->type != LANE_I1)) continue;
        Operand operands[] = {register_for(function, vreg, ROLE_DEF), number_operand(0)};
        Inst zero = {.form = FORM_CONSTANT,
                     .operands = arena_copy(function->arena, operands, sizeof operands),
                     .operand_count = 2};
        info->rebuild = arena_copy(function->arena, &zero, sizeof zero);
        info->is_undefined = false;
    }
}

typedef struct {
    VReg demand; // the length that all its users have, or ALL_LANES; 0 until one is seen
    BlockId block;
    uint32_t position; // of its definition there: 1 for a parameter, and 0 for a constant
} Facts;

static void demand(Facts *facts, VReg length) {
    facts->demand = !facts->demand || facts->demand == length ? length : ALL_LANES;
}

// Returns whether any length is in a register.
static bool find_definitions(const MFunction *function, Facts *facts) {
    bool has_lengths = false;
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const MBlock *block = &function->blocks.items[id];
        FOR_EACH (const VReg, param, block->params) facts[*param] = (Facts){facts[*param].demand, id, 1};
        FOR_EACH (const MEdge, edge, block->edges)
            FOR_EACH (const VReg, arg, edge->args) facts[*arg].demand = ALL_LANES;
        for (uint32_t i = 0; i < block->insts.count; i++) {
            const Inst *inst = &block->insts.items[i];
            for (const Operand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++) {
                has_lengths |= operand->is_length && operand->kind == OPERAND_REGISTER;
                if (is_result(operand)) facts[operand->vreg] = (Facts){facts[operand->vreg].demand, id, i + 2};
            }
        }
    }
    return has_lengths;
}

static void shorten(const MFunction *function, Operand *wish, const Facts *facts, const Facts *result) {
    if (!result->demand || result->demand == ALL_LANES) return;
    const Facts *length = &facts[result->demand];
    if (!length->position || (length->block == result->block ? length->position >= result->position
                                                             : !dominates(function->cfg, length->block, result->block)))
        return;
    Setting setting = setting_of(wish);
    setting.length = LENGTH_IN_REGISTER;
    int64_t number = pack_wish(setting, needs_of(wish));
    *wish = register_for(function, result->demand, ROLE_USE);
    wish->is_length = true;
    wish->number = number;
}

static void pass_demands_on(const MFunction *function, const Inst *inst, Facts *facts) {
    Operand *wish = wish_of(inst), *first = inst->operands;
    if (wish && needs_of(wish) & SHORTENS) shorten(function, wish, facts, &facts[first->vreg]);
    VReg length = wish && wish->kind == OPERAND_REGISTER ? wish->vreg : ALL_LANES;
    bool reads_all = wish && needs_of(wish) & READS_ALL;
    for (const Operand *use = first; use != first + inst->operand_count; use++) {
        if (use->kind != OPERAND_REGISTER || use->role != ROLE_USE || !is_vector(use->type)) continue;
        bool is_tail = wish && setting_of(wish).keeps_tail && is_result(first) && first->tied == use - first + 1;
        bool has_same_lanes = as_integer(use->type) == as_integer(function->vregs.items[use->vreg].type);
        demand(&facts[use->vreg],
               reads_all || !has_same_lanes || (is_tail && facts[first->vreg].demand != length) ? ALL_LANES : length);
        reads_all = false;
    }
}

// An operation without a length takes that of its users, which spares a change of the setting.
static void shorten_lengths(MFunction *function) {
    Facts *facts = NEW_ZEROED(function->scratch, Facts, function->vregs.count);
    if (!find_definitions(function, facts)) return;
    for (uint32_t position = function->cfg->reachable_count; position--;) {
        const Insts *insts = &function->blocks.items[function->cfg->order[position]].insts;
        for (uint32_t i = insts->count; i--;) pass_demands_on(function, &insts->items[i], facts);
    }
}

void prepare_riscv_code(MFunction *function) {
    FOR_EACH (MBlock, block, function->blocks) extend_received_words(function, &block->insts);
    define_undefined_words(function);
    shorten_lengths(function);
}
