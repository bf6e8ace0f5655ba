// Chooses what a block finds in registers. The edges into it will have to comply.
#include "codegen/regalloc/allocator.h"

#include <stdlib.h>

enum {
    MAX_SCANNED_HEIGHT = 3, // loops nested deeper than this do not load ahead, which keeps the scans linear
    WORKING_REGISTERS = 3,  // left free where parameters could fill the file
    MAX_SORTED_BY_INSERTION = 48,
};

// A ranking entry is a VReg under a 32-bit priority, whose top bits are one of these.
enum { RANK_IDLE, RANK_USED, RANK_PARAMETER, RANK_SHIFT = 30, MAX_SCORE = (1 << RANK_SHIFT) - 1 };

// The edge that should need no moves: the one that runs most often, as far as one can tell.
static const Arrival *main_arrival(const Allocation *a) {
    const Arrival *best = NULL;
    uint64_t best_merit = 0;
    for (const Arrival *arrival = a->block->arrivals; arrival; arrival = arrival->next) {
        const BlockState *from = &a->blocks[arrival->from];
        uint64_t merit = (uint64_t)a->cfg->blocks[arrival->from].loop_depth * 2 +
                         (!from->has_call && !is_rare(a->function, arrival->from));
        if (best && merit <= best_merit) continue;
        best = arrival;
        best_merit = merit;
    }
    return best;
}

static bool is_live_in(Allocation *a, Value *value) {
    return lives_on(a, value) && dominates(a->cfg, value->block, a->block_id);
}

static bool bind_if_free(Allocation *a, VReg vreg, Reg reg, RegSet candidates) {
    const Value *value = &a->values[vreg];
    if (value->subset && subset_of(a, value, value->subset) & candidates & free_registers(a, value->class))
        candidates &= subset_of(a, value, value->subset);
    candidates &= free_registers(a, value->class);
    if (is_grouped(a, value)) candidates = group_starts(a, info_of(a, vreg)->type, candidates);
    if (reg_class(reg) != value->class || reg_bit(reg) & ~candidates) return false;
    bind(a, vreg, reg);
    return true;
}

static void bind_anywhere(Allocation *a, VReg vreg, RegSet preferred) {
    Reg reg = choose_free_register(a, vreg, preferred);
    if (!reg) reg = choose_free_register(a, vreg, ~(RegSet)0);
    if (reg) bind(a, vreg, reg);
}

static void tally_arrivals(Allocation *a, int step) {
    for (const Arrival *arrival = a->block->arrivals; arrival; arrival = arrival->next) {
        const Bindings *exit = &a->blocks[arrival->from].exit;
        for (uint32_t i = 0; i < exit->count; i++) a->values[exit->items[i].vreg].tally += (uint32_t)step;
    }
}

// A value stays if every edge has it in a register, or if the loop would have to reload it anyway.
static void keep_common_values(Allocation *a, const Bindings *arriving) {
    uint32_t arrival_count = 0;
    for (const Arrival *arrival = a->block->arrivals; arrival; arrival = arrival->next) arrival_count++;
    bool is_only_way = arrival_count == 1;
    if (!is_only_way) tally_arrivals(a, 1);
    for (uint32_t i = 0; i < arriving->count; i++) {
        Value *value = &a->values[arriving->items[i].vreg];
        if (!is_live_in(a, value)) continue;
        bool is_due = value->kept_until > a->now ||
                      (a->block->loop && !value->is_constant && next_use(a, value)->position <= a->block->loop->end);
        if (is_only_way || value->tally == arrival_count || (is_due && *a->next_call > a->block->end))
            bind(a, arriving->items[i].vreg, arriving->items[i].reg);
    }
    if (!is_only_way) tally_arrivals(a, -1);
}

static void enter_join(Allocation *a, const Arrival *arrival, const VRegs *params) {
    keep_common_values(a, &a->blocks[arrival->from].exit);
    for (uint32_t i = 0; i < params->count; i++) {
        const Value *param = &a->values[params->items[i]];
        Reg incoming = a->values[arrival->edge->args.items[i]].arrives_in;
        if (!param->end || !incoming) continue;
        RegSet fit = param->end > *a->next_call && !a->block->loop ? call_survivors(a, params->items[i]) : ~(RegSet)0;
        if (!a->block->loop || !bind_if_free(a, params->items[i], wanted_register(a, param), fit))
            bind_if_free(a, params->items[i], incoming, fit);
    }
    for (uint32_t i = 0; i < params->count; i++) {
        const Value *param = &a->values[params->items[i]];
        if (!param->end || param->reg) continue;
        if (a->values[arrival->edge->args.items[i]].arrives_in || params->count <= WORKING_REGISTERS ||
            count_of(free_registers(a, param->class)) > WORKING_REGISTERS)
            bind_anywhere(a, params->items[i], ~(RegSet)0);
    }
}

static void rank(Allocation *a, VReg vreg, unsigned kind, uint32_t score) {
    PUSH(a->scratch, a->ranking, ((uint64_t)kind << RANK_SHIFT | score) << 32 | vreg);
}

static uint32_t sooner_is_better(uint32_t time) { return MAX_SCORE - (uint32_t)min_of(time, MAX_SCORE); }

static int by_falling_rank(const void *left, const void *right) {
    return *(const uint64_t *)left < *(const uint64_t *)right ? 1 : -1;
}

static void sort_ranking(uint64_t *items, uint32_t count) {
    if (count > MAX_SORTED_BY_INSERTION) {
        qsort(items, count, sizeof *items, by_falling_rank);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t item = items[i];
        uint32_t place = i;
        for (; place && items[place - 1] < item; place--) items[place] = items[place - 1];
        items[place] = item;
    }
}

// Scores each value from outside the loop by what it would cost to leave it in memory.
static void score_invariants(Allocation *a, const Loop *loop) {
    uint32_t depth = (uint32_t)min_of(a->cfg->blocks[a->block_id].loop_depth, UINT8_MAX);
    for (const Use *use = &a->uses.items[loop->first_use]; use < &a->uses.items[loop->end_use]; use++) {
        Value *value = &a->values[use->vreg];
        if (value->def >= a->now || !value->end || use->depth < depth) continue;
        if (!value->tally) {
            rank(a, use->vreg, RANK_USED, 0);
            value->needs_register = false;
        }
        bool folds = use->can_fold && (!value->is_constant || info_of(a, use->vreg)->memory_operand);
        uint32_t cost = folds ? 1 : value->is_constant ? 3 : 4;
        value->needs_register |= !folds;
        value->tally = (uint32_t)min_of(value->tally + (cost << 3 * (use->depth - depth)), MAX_SCORE);
    }
}

// Ranks all that might have a register at a loop's header, and counts the invariants that memory operands cannot serve.
static void rank_candidates(Allocation *a, const Bindings *arriving, const VRegs *params, int demand[REG_CLASSES]) {
    a->ranking.count = 0;
    if (a->block->loop->height <= MAX_SCANNED_HEIGHT) score_invariants(a, a->block->loop);
    uint32_t invariant_count = a->ranking.count;
    for (uint32_t i = 0; i < arriving->count; i++) {
        Value *value = &a->values[arriving->items[i].vreg];
        if (!value->tally && is_live_in(a, value))
            rank(a, arriving->items[i].vreg, RANK_IDLE, sooner_is_better(idle_time(a, value)));
    }
    for (uint32_t i = 0; i < invariant_count; i++) {
        Value *value = &a->values[(VReg)a->ranking.items[i]];
        a->ranking.items[i] |= (uint64_t)value->tally << 32;
        value->tally = 0;
        if (value->needs_register) demand[value->class] += size_of(value);
    }
    for (uint32_t i = 0; i < params->count; i++) {
        Value *param = &a->values[params->items[i]];
        if (param->end) rank(a, params->items[i], RANK_PARAMETER, sooner_is_better(next_use(a, param)->position));
    }
    sort_ranking(a->ranking.items, a->ranking.count);
}

// Cuts the ranking down to what leaves the loop's own values enough registers.
static void admit_candidates(Allocation *a, const int demand[REG_CLASSES]) {
    const Loop *loop = a->block->loop;
    int room[REG_CLASSES], parameter_room[REG_CLASSES], preserved_room[REG_CLASSES];
    for (unsigned class = 1; class < REG_CLASSES; class ++) {
        // The largest groups cannot use the one that has the masks.
        int unit = class == a->group_class ? a->largest_group : 1,
            size = (int)count_of(a->allocatable[class]) - (unit - 1);
        room[class] = size - (loop->peak[class] - loop->through[class]);
        parameter_room[class] = room[class] < 0 ? (int)max_of(size - WORKING_REGISTERS - (unit - 1), size / 2) : size;
        preserved_room[class] = loop->always_calls ? (int)count_of(a->allocatable[class] & a->preserved[class]) : size;
        if (demand[class] > room[class]) room[class] -= unit; // to reload the others into
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < a->ranking.count; i++) {
        uint64_t entry = a->ranking.items[i];
        Value *value = &a->values[(VReg)entry];
        unsigned kind = (unsigned)(entry >> (32 + RANK_SHIFT));
        int *left = kind == RANK_PARAMETER ? &parameter_room[value->class] : &room[value->class];
        if (*left < size_of(value)) continue;
        if (kind != RANK_PARAMETER && loop->always_calls &&
            (preserved_room[value->class] <= 0 || !call_survivors(a, (VReg)entry)))
            continue;
        *left -= size_of(value);
        preserved_room[value->class]--;
        if (kind == RANK_USED) value->kept_until = loop->end;
        a->ranking.items[count++] = entry;
    }
    a->ranking.count = count;
}

// The registers that a value can keep all through the loop.
static RegSet quiet_registers(const Allocation *a, VReg vreg) {
    const Loop *loop = a->block->loop;
    RegSet quiet = ~loop->fixed[a->values[vreg].class];
    return loop->always_calls && call_survivors(a, vreg) ? quiet & call_survivors(a, vreg) : quiet;
}

static Reg arrives_in(const Allocation *a, const Arrival *arrival, const VRegs *params, VReg vreg) {
    for (uint32_t i = 0; a->values[vreg].def == a->now && i < params->count; i++)
        if (params->items[i] == vreg) return a->values[arrival->edge->args.items[i]].arrives_in;
    return a->values[vreg].arrives_in;
}

// The counter that the loop's branch steps in a fixed register, and then values that must lie in a subset, choose
// first.
static void bind_limited(Allocation *a, const Arrival *arrival, const VRegs *params) {
    for (unsigned round = 0; round < 2; round++)
        for (uint32_t i = 0; i < a->ranking.count; i++) {
            VReg vreg = (VReg)a->ranking.items[i];
            const Value *value = &a->values[vreg];
            if (value->is_counter && !value->reg) bind_if_free(a, vreg, value->hint, ~(RegSet)0);
            if (!value->subset || value->reg || a->ranking.items[i] >> (32 + RANK_SHIFT) == RANK_IDLE) continue;
            if (round)
                bind_anywhere(a, vreg, quiet_registers(a, vreg));
            else
                bind_if_free(a, vreg, arrives_in(a, arrival, params, vreg), quiet_registers(a, vreg));
        }
}

static void enter_loop(Allocation *a, const Arrival *arrival, const VRegs *params) {
    Loop *loop = a->block->loop;
    int demand[REG_CLASSES] = {0};
    rank_candidates(a, &a->blocks[arrival->from].exit, params, demand);
    admit_candidates(a, demand);
    bind_limited(a, arrival, params);
    for (uint32_t i = 0; i < a->ranking.count; i++) {
        VReg vreg = (VReg)a->ranking.items[i];
        a->values[vreg].tally = 1;
        if (!a->values[vreg].reg) bind_if_free(a, vreg, a->values[vreg].arrives_in, quiet_registers(a, vreg));
    }
    for (uint32_t i = 0; i < params->count; i++) {
        VReg param = params->items[i];
        if (a->values[param].tally && !a->values[param].reg)
            bind_if_free(a, param, a->values[arrival->edge->args.items[i]].arrives_in, quiet_registers(a, param));
    }
    for (uint32_t i = 0; i < a->ranking.count; i++) {
        VReg vreg = (VReg)a->ranking.items[i];
        Value *value = &a->values[vreg];
        value->tally = 0;
        if (!value->reg) bind_anywhere(a, vreg, quiet_registers(a, vreg));
        if (!value->reg) continue;
        value->hint = value->reg;
        a->due[value->reg] = value->refilled;
    }
    memcpy(loop->claimed, a->occupied, sizeof loop->claimed);
}

// A value that leaves a loop in a register, and was not yet reloaded, need not be stored inside that loop.
static void sink_stores(Allocation *a, const Bindings *entry) {
    uint32_t depth = a->cfg->blocks[a->block_id].loop_depth;
    for (uint32_t i = 0; i < entry->count; i++) {
        Value *value = &a->values[entry->items[i].vreg];
        if (value->is_spilled || a->cfg->blocks[value->spill_block].loop_depth <= depth) continue;
        value->spill_block = a->block_id;
        value->is_stored_late = true;
    }
}

void enter_block(Allocation *a) {
    BlockState *block = &a->blocks[a->block_id];
    const VRegs *params = &a->function->blocks.items[a->block_id].params;
    const Arrival *arrival = main_arrival(a);
    if (!arrival) return;
    const Bindings *arriving = &a->blocks[arrival->from].exit;
    if (inherits_registers(a, a->block_id)) {
        for (uint32_t i = 0; i < arriving->count; i++)
            if (lives_on(a, &a->values[arriving->items[i].vreg]))
                bind(a, arriving->items[i].vreg, arriving->items[i].reg);
        if (a->cfg->blocks[arrival->from].loop == a->cfg->blocks[a->block_id].loop)
            return; // nothing will ask for its entry
    } else {
        for (uint32_t i = 0; i < arriving->count; i++)
            a->values[arriving->items[i].vreg].arrives_in = arriving->items[i].reg;
        if (a->cfg->blocks[a->block_id].loop == a->block_id)
            enter_loop(a, arrival, params);
        else
            enter_join(a, arrival, params);
        for (uint32_t i = 0; i < arriving->count; i++) a->values[arriving->items[i].vreg].arrives_in = 0;
    }
    for (uint32_t i = 0; i < params->count; i++) {
        Value *param = &a->values[params->items[i]];
        param->hint = param->reg;
        if (param->end && !param->reg) a->has_spills = param->is_spilled = param->starts_in_memory = true;
    }
    block->entry = current_bindings(a);
    sink_stores(a, &block->entry);
}
