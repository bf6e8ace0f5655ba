// Which registers a value gets in a class that forms groups, and which values give them up.
#include "codegen/regalloc/allocator.h"

void measure_groups(Allocation *a) {
    a->largest_group = 1;
    for (VReg vreg = 1; vreg < a->function->vregs.count; vreg++) {
        if (!is_grouped(a, &a->values[vreg])) continue;
        unsigned size = group_size(a->target, info_of(a, vreg)->type);
        a->values[vreg].span = (uint8_t)low_bits(size);
        a->largest_group = (uint8_t)max_of(a->largest_group, size);
    }
}

static RegSet only_masks(const Allocation *a) { return class_at(a->target, a->group_class)->only_masks; }

bool note_mask_use(Allocation *a, const Operand *operand) {
    if (!(reg_bit(operand->reg) & only_masks(a))) return false;
    if (!a->mask_uses.count || a->mask_uses.items[a->mask_uses.count - 1].vreg != operand->vreg)
        PUSH(a->scratch, a->mask_uses, (MaskUses){.vreg = operand->vreg, .first = a->now});
    a->mask_uses.items[a->mask_uses.count - 1].last = a->now;
    return true;
}

// A mask that would have to leave for another is better copied in each time.
static bool meets_another_mask(Allocation *a, VReg vreg) {
    const MaskUses *uses = a->mask_uses.items;
    while (a->next_mask_use < a->mask_uses.count && uses[a->next_mask_use].last <= a->now) a->next_mask_use++;
    uint32_t other = a->next_mask_use;
    if (other < a->mask_uses.count && uses[other].vreg == vreg) other++;
    return other < a->mask_uses.count && uses[other].first <= a->values[vreg].end;
}

static inline RegSet aligned_starts(RegSet set, int size) {
    if (size > 1) set &= set >> 1 & UINT64_C(0x5555555555555555);
    if (size > 2) set &= set >> 2 & UINT64_C(0x1111111111111111);
    if (size > 4) set &= set >> 4 & UINT64_C(0x0101010101010101);
    return set;
}

static inline RegSet starts_for(const Allocation *a, VReg vreg, RegSet set) {
    return aligned_starts(is_mask(info_of(a, vreg)->type) ? set : set & ~only_masks(a), size_of(&a->values[vreg]));
}

RegSet group_starts(const Allocation *a, Type type, RegSet set) {
    return aligned_starts(is_mask(type) ? set : set & ~only_masks(a), (int)group_size(a->target, type));
}

// A small value goes where it breaks up the least.
static RegSet tightest(const Allocation *a, RegSet choices, int size) {
    RegSet free = free_registers(a, a->group_class) & ~only_masks(a);
    for (size *= 2; size <= a->largest_group; size *= 2) {
        RegSet broken = choices & ~(aligned_starts(free, size) * low_bits((unsigned)size));
        if (broken) return broken;
    }
    return choices;
}

Reg choose_free_group(Allocation *a, VReg vreg, RegSet candidates) {
    const Value *value = &a->values[vreg];
    unsigned class = value->class;
    int size = size_of(value);
    RegSet choices = starts_for(a, vreg, candidates & free_registers(a, class));
    if (!choices) return 0;
    Reg wanted = wanted_register(a, value);
    if (reg_class(wanted) == class && choices & reg_bit(wanted) &&
        !(reg_bit(wanted) & only_masks(a) && meets_another_mask(a, vreg)))
        return wanted;
    choices = prefer(prefer(choices, ~only_masks(a)), aligned_starts(~a->dear[class], size));
    const Loop *loop = a->block->loop;
    if (loop) {
        RegSet lent = ~loop->claimed[class];
        for (RegSet rest = choices & ~lent; !(choices & aligned_starts(lent, size)) && rest; rest &= rest - 1)
            if (a->due[make_reg(class, trailing_zeros(rest))] >= value->end) lent |= (rest & -rest) * value->span;
        choices = prefer(prefer(choices, aligned_starts(lent, size)), aligned_starts(~loop->fixed[class], size));
    }
    Reg best = best_of(a, class, tightest(a, choices, size));
    if (!wanted && value->flows_to) a->values[value->flows_to].hint = best;
    return best;
}

// Each value that must go adds to the cost, the more the sooner it is needed.
Reg cheapest_group(Allocation *a, VReg vreg, RegSet candidates) {
    const Value *value = &a->values[vreg];
    Reg best = 0;
    uint64_t least = UINT64_MAX;
    for (RegSet starts = starts_for(a, vreg, candidates & a->allocatable[value->class]); starts; starts &= starts - 1) {
        Reg start = make_reg(value->class, trailing_zeros(starts));
        uint64_t cost = 0;
        for (RegSet held = group_at(value, start) & a->occupied[value->class]; held;) {
            Value *holder = &a->values[a->holder[make_reg(value->class, trailing_zeros(held))]];
            cost += (UINT64_C(1) << 60) / (idle_time(a, holder) + UINT64_C(1));
            held &= ~group_at(holder, holder->reg);
        }
        if (cost > least) continue;
        least = cost;
        best = start;
    }
    return best;
}
