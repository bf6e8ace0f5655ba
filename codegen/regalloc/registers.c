// Which register a value gets, and which value gives one up.
#include "codegen/regalloc/allocator.h"

#include <assert.h>

enum { FAR_AWAY = 1 << 28 };

RegSet call_survivors(const Allocation *a, VReg vreg) {
    const VRegInfo *info = info_of(a, vreg);
    unsigned kept_bits = class_at(a->target, info->class)->preserved_bits;
    return kept_bits && register_bytes(a->target, info->type) * 8 > kept_bits ? 0 : a->preserved[info->class];
}

uint32_t idle_time(Allocation *a, Value *value) {
    const Use *use = next_use(a, value);
    Position needed = use->position;
    if (value->kept_until > a->now && value->kept_until < needed) needed = value->kept_until;
    uint32_t time = (uint32_t)min_of(needed - a->now, FAR_AWAY / 8);
    bool is_bound_for_memory = needed == value->end && a->values[value->flows_to].starts_in_memory;
    if (is_bound_for_memory || (a->block->loop && needed > a->block->loop->end)) time += FAR_AWAY;
    // These cost no store, and with a memory operand no instruction at all.
    if (value->is_constant || value->is_spilled) time *= use->can_fold ? 4 : 2;
    return time;
}

// Keeps clear of the registers that the loop's back edge will want, unless the value is dead by then.
static RegSet spare_the_loop(const Allocation *a, const Value *value, RegSet choices) {
    const Loop *loop = a->block->loop;
    RegSet harmless = choices & ~loop->claimed[value->class];
    if (harmless) return prefer(harmless, ~loop->fixed[value->class]);
    for (RegSet rest = choices; rest; rest &= rest - 1)
        if (a->due[make_reg(value->class, trailing_zeros(rest))] >= value->end) harmless |= rest & -rest;
    return prefer(choices, harmless);
}

Reg choose_free_register(Allocation *a, VReg vreg, RegSet candidates) {
    const Value *value = &a->values[vreg];
    if (is_grouped(a, value)) return choose_free_group(a, vreg, candidates);
    RegSet choices = candidates & free_registers(a, value->class);
    if (!choices) return 0;
    unsigned subset = value->subset ? value->subset : a->values[value->flows_to].subset;
    if (subset) choices = prefer(choices, subset_of(a, value, subset));
    const Loop *loop = a->block->loop;
    Reg wanted = wanted_register(a, value);
    RegSet wish = reg_class(wanted) == value->class ? choices & reg_bit(wanted) : 0;
    if (wish && loop && !loop->always_calls) return wanted;
    if (value->end > *a->next_call && !value->is_constant) choices = prefer(choices, call_survivors(a, vreg));
    if (choices & wish) return wanted;
    if (loop) choices = spare_the_loop(a, value, choices);
    Reg best = best_of(a, value->class, choices);
    // The other values that become the same parameter should make the same choice.
    if (!wanted && value->flows_to) a->values[value->flows_to].hint = best;
    return best;
}

Reg cheapest_to_vacate(Allocation *a, VReg vreg, RegSet candidates) {
    unsigned class = a->values[vreg].class;
    if (class == a->group_class) return cheapest_group(a, vreg, candidates);
    Reg best = 0;
    uint32_t longest = 0;
    for (RegSet rest = candidates & a->allocatable[class]; rest; rest &= rest - 1) {
        Reg reg = make_reg(class, trailing_zeros(rest));
        uint32_t time = a->occupied[class] & reg_bit(reg) ? idle_time(a, &a->values[a->holder[reg]]) : UINT32_MAX;
        if (time < longest) continue;
        longest = time;
        best = reg;
    }
    return best;
}

void vacate(Allocation *a, unsigned class, RegSet set) {
    for (RegSet held; (held = set & a->occupied[class]);)
        release(a, &a->values[a->holder[make_reg(class, trailing_zeros(held))]]);
}

Reg choose_register(Allocation *a, VReg vreg, RegSet excluded) {
    Reg reg = choose_free_register(a, vreg, ~excluded);
    if (reg) return reg;
    const Value *value = &a->values[vreg];
    reg = cheapest_to_vacate(a, vreg, ~excluded);
    if (!reg) fail_internally(a->arena->failure, a->line, "an instruction needs more registers than there are");
    vacate(a, value->class, group_at(value, reg));
    return reg;
}

Bindings current_bindings(Allocation *a) {
    uint32_t count = 0;
    for (unsigned class = 1; class < REG_CLASSES; class ++) count += count_of(a->occupied[class]);
    Binding *items = NEW_ARRAY(a->scratch, Binding, count), *next = items;
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        for (RegSet rest = a->occupied[class]; rest;) {
            Reg reg = make_reg(class, (unsigned)__builtin_ctzll(rest));
            assert(a->values[a->holder[reg]].reg == reg);
            *next++ = (Binding){a->holder[reg], reg};
            rest &= ~group_at(&a->values[a->holder[reg]], reg);
        }
    return (Bindings){items, (uint32_t)(next - items)};
}
