// Places vsetvli. This runs after allocation, since copies, spills and rebuilt constants need a setting too.
//
// A setting serves an instruction if it agrees in all that the instruction depends on. Where it does not, the next one
// is chosen to serve as many of the following instructions as it can: a walk backwards leaves that in Operand.id.
#include "codegen/state.h"
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"
#include "ir/scalable.h"

enum { LARGEST_GROUP_LOG2 = 3 };

static int group_log2(Setting setting) { return (int)setting.width + 3 - (int)setting.ratio; }
static bool has_all_lanes(Setting setting) {
    return setting.length == LENGTH_SCALED && setting.count << setting.ratio == GRANULE_BITS;
}
static bool have_same_length(Setting a, Setting b) { return a.length == b.length && a.count == b.count; }

static inline bool has_enough_lanes(Setting held, Setting wanted, unsigned needs) {
    if (needs & ANY_LENGTH || have_same_length(held, wanted)) return true;
    if (held.length != LENGTH_CONSTANT && held.length != LENGTH_SCALED) return false;
    if (needs & ONE_LANE) return true;
    if (!(needs & MORE_LANES)) return false;
    if (wanted.length == LENGTH_IN_REGISTER) return has_all_lanes(held) && held.ratio <= wanted.ratio;
    return held.length >= wanted.length && held.count >= wanted.count;
}

static inline bool serves(Setting held, Setting wanted, unsigned needs) {
    bool has_width =
        needs & ANY_WIDTH || held.width == wanted.width || (needs & MORE_WIDTH && held.width > wanted.width);
    return held.is_valid && has_width && (needs & ANY_RATIO || held.ratio == wanted.ratio) &&
           held.keeps_tail >= wanted.keeps_tail && held.keeps_masked >= wanted.keeps_masked &&
           has_enough_lanes(held, wanted, needs);
}

// What is still known of a setting after the instruction.
static Setting surviving(const Inst *inst, Setting setting) {
    if (inst->kind == INST_CALL) return (Setting){.bits = 0};
    for (const Operand *def = inst->operands;
         setting.length == LENGTH_IN_REGISTER && def != inst->operands + inst->operand_count; def++)
        if (is_result(def) && def->reg == setting.count) setting.length = LENGTH_UNKNOWN;
    return setting;
}

static Setting choose_setting(Setting wanted, unsigned needs, Setting next) {
    next.keeps_tail |= wanted.keeps_tail;
    next.keeps_masked |= wanted.keeps_masked;
    if (next.bits == wanted.bits) return next;
    if (next.length != LENGTH_UNKNOWN && serves(next, wanted, needs)) return next;
    Setting wider = wanted;
    wider.width = next.width;
    return next.is_valid && group_log2(wider) <= LARGEST_GROUP_LOG2 && serves(wider, wanted, needs) ? wider : wanted;
}

static bool is_vector_copy(const Inst *inst) {
    return inst->kind >= INST_MOVE && reg_class(inst->operands->reg) == VECTOR_CLASS;
}

// A scalable vector is spilled as whole registers, which takes no setting.
static void add_wish_to_copy(const MFunction *function, Inst *inst) {
    Type type = type_of_operand(function, inst->operands);
    if (inst->kind == INST_MOVE ? inst->operands[0].reg == inst->operands[1].reg : is_scalable(type)) return;
    unsigned needs = inst->kind == INST_MOVE ? ANY_SETTING : ANY_WIDTH | (is_mask(type) ? ANY_RATIO : 0);
    if (inst->kind != INST_MOVE) type = vector_of(type, (unsigned)ceil_power_of_two(lane_count(type)));
    Operand operands[] = {inst->operands[0], inst->operands[1], whole_wish(&function->target->machine, type, needs)};
    inst->operands = arena_copy(function->arena, operands, sizeof operands);
    inst->operand_count = COUNT_OF(operands);
}

static bool overwrites(const MFunction *function, const Inst *inst, Reg reg) {
    for (const Operand *def = inst->operands; def != inst->operands + inst->operand_count; def++)
        if (is_result(def) && def->reg <= reg &&
            reg < def->reg + group_size(function->target, function->vregs.items[def->vreg].type))
            return true;
    return inst->kind == INST_CALL;
}

// A mask that lives elsewhere is copied to v0 for each of its users, though it may still be there.
static void drop_repeated_mask_copies(const MFunction *function, Insts *insts) {
    Reg original = 0;
    uint32_t kept = 0;
    FOR_EACH (const Inst, inst, *insts) {
        const Operand *operands = inst->operands;
        if (inst->kind == INST_MOVE && operands[0].reg == REG_V0) {
            if (operands[1].reg == original) continue;
            original = operands[1].reg;
        } else if (original && (overwrites(function, inst, REG_V0) || overwrites(function, inst, original))) {
            original = 0;
        }
        insts->items[kept++] = *inst;
    }
    insts->count = kept;
}

// Returns all that any of the instructions needs.
static unsigned choose_settings(const MFunction *function, Insts *insts) {
    drop_repeated_mask_copies(function, insts);
    Setting next = {.bits = 0};
    unsigned all_needs = 0;
    for (Inst *inst = insts->items + insts->count; inst != insts->items;) {
        if (is_vector_copy(--inst)) add_wish_to_copy(function, inst);
        Operand *wish = NULL;
        for (Operand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++) {
            if (operand->is_length) wish = operand;
            if (operand->masking) *operand = (Operand){.kind = OPERAND_TEXT, .id = 1, .text = ", v0.t"};
        }
        Setting after = next;
        next = surviving(inst, next);
        if (!wish || needs_of(wish) & IS_IDLE) continue;
        Setting wanted = setting_of(wish);
        unsigned needs = needs_of(wish);
        if (needs & SETS_LENGTH) wanted.length = LENGTH_IN_REGISTER;
        if (wanted.length == LENGTH_IN_REGISTER) wanted.count = needs & SETS_LENGTH ? inst->operands->reg : wish->reg;
        wish->number = pack_wish(wanted, needs);
        next = choose_setting(wanted, needs, needs & SETS_LENGTH ? after : next);
        wish->id = next.bits;
        if (needs & SETS_LENGTH) next.bits = 0;
        all_needs |= needs | ANY_WIDTH;
    }
    return all_needs;
}

static StateEffect effect_of(const State *state, const Inst *inst, Held held) {
    (void)state;
    const Operand *wish = wish_of(inst);
    unsigned needs = wish ? needs_of(wish) : IS_IDLE;
    if (needs & SETS_LENGTH) return (StateEffect){.result = wish->id};
    Held wanted = needs & IS_IDLE || held == wish->id || serves((Setting){.bits = held}, setting_of(wish), needs)
                      ? held
                      : wish->id;
    return (StateEffect){wanted, surviving(inst, (Setting){.bits = wanted}).bits, inst->kind == INST_CALL};
}

static void add_set(const State *state, Insts *code, Held value, Held before, uint32_t line) {
    Arena *arena = state->function->arena;
    Operand operands[] = {number_operand(value), number_operand(before)};
    PUSH(arena, *code,
         (Inst){FORM_CHANGE_SETTING, arena_copy(arena, operands, sizeof operands), 2, .is_inserted = true,
                .line = line});
}

static const Operand *first_wish(const MFunction *function, const BlockId *first, const BlockId *end) {
    for (; first < end; first++)
        FOR_EACH (const Inst, inst, function->blocks.items[*first].insts) {
            const Operand *wish = wish_of(inst);
            if (wish && !(needs_of(wish) & IS_IDLE)) return wish;
        }
    return NULL;
}

// The setting that a trip of an innermost loop ends with is made before the loop, if the next trip can start with it.
static Held *choose_hoisted(const State *state) {
    const MFunction *function = state->function;
    const BlockFacts *blocks = function->cfg->blocks;
    Held *hoisted = NEW_ZEROED(function->arena, Held, function->blocks.count);
    for (const BlockId *first = function->order, *last = first + function->cfg->reachable_count; first < last;
         first++) {
        if (blocks[*first].loop != *first) continue;
        const BlockId *end = first;
        while (end < last && blocks[*end].loop == *first) end++;
        const Operand *wish = first_wish(function, first, end);
        if (!wish || needs_of(wish) & SETS_LENGTH) continue;
        Setting held = {.bits = wish->id};
        for (const BlockId *id = first; id < end; id++)
            held.bits = follow_state(state, &function->blocks.items[*id].insts, held.bits);
        if ((held.length == LENGTH_CONSTANT || held.length == LENGTH_SCALED) &&
            serves(held, setting_of(wish), needs_of(wish)))
            hoisted[*first] = held.bits;
    }
    return hoisted;
}

// All that rounds does so in one mode, which a call may change.
static void set_rounding(const MFunction *function, Insts *insts) {
    Insts code = {0};
    FOR_EACH (const Inst, inst, *insts) {
        PUSH(function->arena, code, *inst);
        if (inst->kind == INST_ENTRY || inst->kind == INST_CALL)
            PUSH(function->arena, code, (Inst){.form = FORM_ROUND_UP, .is_inserted = true});
    }
    *insts = code;
}

void add_vector_settings(MFunction *function) {
    unsigned needs = 0;
    FOR_EACH (MBlock, block, function->blocks) {
        needs |= choose_settings(function, &block->insts);
        FOR_EACH (MEdge, edge, block->edges) needs |= choose_settings(function, &edge->moves);
    }
    if (!needs) return;
    State state = {.function = function, .effect_of = effect_of, .add_set = add_set};
    state.before_loop = choose_hoisted(&state);
    set_state(&state);
    if (needs & ROUNDS)
        FOR_EACH (MBlock, block, function->blocks) set_rounding(function, &block->insts);
}

static Operand word(unsigned id) { return (Operand){.kind = OPERAND_WORD, .id = id}; }

static void add_vsetvli(Listing *listing, Reg result, Operand length, Setting setting) {
    ADD_FORM(listing, FORM_SET, number_operand(length.kind == OPERAND_NUMBER ? OPCODE_VSETIVLI : OPCODE_VSETVLI),
             word_in(result), length, word(WORD_E8 + setting.width), word((unsigned)(WORD_M1 + group_log2(setting))),
             word(setting.keeps_tail ? WORD_TU : WORD_TA), word(setting.keeps_masked ? WORD_MU : WORD_MA));
}

void add_setting(Listing *listing, const FinalInst *pseudo) {
    if (pseudo->opcode == OPCODE_TAKE_LENGTH) {
        add_vsetvli(listing, operand_at(pseudo, 0)->reg, *operand_at(pseudo, 1),
                    (Setting){.bits = operand_at(pseudo, 2)->id});
        return;
    }
    Setting setting = {.bits = (uint32_t)pseudo->operands[0].number},
            before = {.bits = (uint32_t)pseudo->operands[1].number};
    if (setting.length == LENGTH_CONSTANT && setting.count >> SMALL_IMMEDIATE_BITS == 0) {
        add_vsetvli(listing, REG_ZERO, number_operand(setting.count), setting);
    } else if (have_same_length(setting, before) && setting.ratio == before.ratio) {
        add_vsetvli(listing, REG_ZERO, word_in(REG_ZERO), setting);
    } else if (setting.length == LENGTH_IN_REGISTER) {
        add_vsetvli(listing, REG_ZERO, word_in((Reg)setting.count), setting);
    } else if (has_all_lanes(setting)) {
        add_vsetvli(listing, REG_T6, word_in(REG_ZERO), setting);
    } else {
        if (setting.length == LENGTH_CONSTANT) {
            add_constant_to(listing, REG_T6, setting.count);
        } else {
            add_register_bytes(listing, setting.count);
            ADD_FORM(listing, FORM_THREE, number_operand(OPCODE_SRLI), word_in(REG_T6), word_in(REG_T6),
                     number_operand(floor_log2(GRANULE_BITS / 8)));
        }
        add_vsetvli(listing, REG_ZERO, word_in(REG_T6), setting);
    }
}
