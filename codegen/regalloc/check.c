// Checks an allocation by running it on symbols: which values does each register and spill slot hold on every path?
// It shares nothing with the allocator, and puts being plain before being fast.
#include "codegen/codegen.h"

#include <stdlib.h>

// A place is a Reg, or FIRST_SPILL_PLACE plus an offset. An undefined value is in every place at once.
enum { EVERYWHERE = 0, FIRST_SPILL_PLACE = REG_CLASSES * REGS_PER_CLASS, SCALABLE_AREA = 1 << 30 };

// The place holds at least the low `bytes` bytes of the value.
typedef struct {
    VReg vreg;
    uint32_t place, bytes;
} Fact;

typedef ARRAY(Fact) Facts;

typedef struct {
    const MFunction *function;
    Facts *entries; // by block, sorted
    bool *is_reached;
    Facts facts, spare, leaving;
    bool is_final; // the entries have stopped changing, so what is missing is an error
    uint32_t line;
} Checker;

static const VRegInfo *info_of(const Checker *checker, VReg vreg) { return &checker->function->vregs.items[vreg]; }
static unsigned bytes_of(const Checker *checker, Type type) { return register_bytes(checker->function->target, type); }
static unsigned registers_of(const Checker *checker, VReg vreg) {
    return group_size(checker->function->target, info_of(checker, vreg)->type);
}
static bool is_def(const Operand *operand) { return operand->kind == OPERAND_REGISTER && operand->role != ROLE_USE; }
static void learn(Checker *checker, Facts *facts, Fact fact) { PUSH(checker->function->arena, *facts, fact); }

static void copy_facts(Checker *checker, Facts *to, const Facts *from) {
    to->count = 0;
    for (uint32_t i = 0; i < from->count; i++) learn(checker, to, from->items[i]);
}

static void require(const Checker *checker, bool holds, VReg vreg, const char *complaint) {
    if (!holds && checker->is_final)
        fail_internally(checker->function->arena->failure, checker->line, "wrong allocation: v%u %s", vreg, complaint);
}

static uint32_t place_of(const Checker *checker, const Operand *operand) {
    if (operand->kind == OPERAND_REGISTER) return operand->reg;
    const VRegInfo *info = info_of(checker, operand->id);
    return FIRST_SPILL_PLACE + info->spill_offset + (scaled_lanes(info->type) ? SCALABLE_AREA : 0);
}

static void forget(Checker *checker, uint32_t first_place, uint32_t end_place, VReg vreg) {
    Facts *facts = &checker->facts;
    for (uint32_t i = facts->count; i--;) {
        const Fact *fact = &facts->items[i];
        uint32_t end =
            fact->place + (fact->place >= FIRST_SPILL_PLACE ? fact->bytes : registers_of(checker, fact->vreg));
        if (fact->vreg == vreg || (fact->place < end_place && end > first_place))
            facts->items[i] = facts->items[--facts->count];
    }
}

static void expect(const Checker *checker, VReg vreg, uint32_t place) {
    if (!checker->is_final || info_of(checker, vreg)->is_undefined) return;
    require(checker, place, vreg, "has no register");
    bool found = false;
    for (uint32_t i = 0; i < checker->facts.count && !found; i++) {
        const Fact *fact = &checker->facts.items[i];
        found = fact->vreg == vreg && (fact->place == place || fact->place == EVERYWHERE) &&
                fact->bytes >= bytes_of(checker, info_of(checker, vreg)->type);
    }
    require(checker, found, vreg, "is not where it is read");
}

static void run_copy(Checker *checker, const Inst *inst) {
    bool stores = inst->kind == INST_STORE;
    uint32_t to = place_of(checker, &inst->operands[stores]), from = place_of(checker, &inst->operands[!stores]);
    uint32_t bytes = bytes_of(checker, inst->operands[0].type);
    unsigned registers = group_size(checker->function->target, inst->operands[0].type), unit = bytes / registers;
    unsigned from_step = from >= FIRST_SPILL_PLACE ? unit : 1, to_step = stores ? unit : 1;
    forget(checker, to, to + (stores ? bytes : registers), 0);
    for (uint32_t i = checker->facts.count; i--;) {
        Fact fact = checker->facts.items[i];
        for (unsigned k = 0; k < registers; k++)
            if (fact.place == from + k * from_step)
                learn(checker, &checker->facts,
                      (Fact){fact.vreg, to + k * to_step, (uint32_t)min_of(fact.bytes, bytes - k * unit)});
    }
}

static void check_def(const Checker *checker, const Inst *inst, const Operand *def) {
    require(checker, reg_class(def->reg) == info_of(checker, def->vreg)->class, def->vreg, "is in the wrong class");
    require(checker, reg_number(def->reg) % registers_of(checker, def->vreg) == 0, def->vreg, "does not start a group");
    require(checker, !def->tied || inst->operands[def->tied - 1].reg == def->reg, def->vreg, "is not tied");
    for (unsigned i = 0; i < inst->operand_count; i++) {
        const Operand *other = &inst->operands[i];
        if (other->vreg == def->vreg || i + 1 == def->tied || (!is_def(other) && def->role != ROLE_EARLY_DEF)) continue;
        bool collides = (other->vreg && other->reg < def->reg + registers_of(checker, def->vreg) &&
                         def->reg < other->reg + registers_of(checker, other->vreg)) ||
                        (other->index && other->index_reg == def->reg);
        require(checker, !collides, def->vreg, "overwrites another operand");
    }
}

static void run_call(Checker *checker) {
    Facts *facts = &checker->facts;
    for (uint32_t i = facts->count; i--;) {
        Fact *fact = &facts->items[i];
        if (fact->place == EVERYWHERE || fact->place >= FIRST_SPILL_PLACE) continue;
        const RegisterClass *class = class_at(checker->function->target, reg_class((Reg)fact->place));
        if (class->preserved_bits) fact->bytes = (uint32_t)min_of(fact->bytes, class->preserved_bits / 8);
        if (!(set_of(class->preserved) & reg_bit((Reg)fact->place))) *fact = facts->items[--facts->count];
    }
}

static void run_instruction(Checker *checker, const Inst *inst) {
    const Operand *first = inst->operands, *end = first + inst->operand_count;
    checker->line = inst->line;
    bool is_copy =
        inst->kind == INST_MOVE || inst->kind == INST_STORE || (inst->kind == INST_LOAD && first[1].base == BASE_SPILL);
    if (inst->is_inserted && is_copy) {
        run_copy(checker, inst);
        return;
    }
    for (const Operand *operand = first; operand < end; operand++) {
        if (is_def(operand)) {
            check_def(checker, inst, operand);
            continue;
        }
        if (operand->vreg) expect(checker, operand->vreg, operand->reg);
        if (operand->index) expect(checker, operand->index, operand->index_reg);
        if (operand->kind == OPERAND_ADDRESS && operand->base == BASE_SPILL)
            expect(checker, operand->id, place_of(checker, operand));
    }
    if (inst->kind == INST_CALL) run_call(checker);
    for (unsigned i = 0; inst->form && i < MAX_CLOBBERS && inst->form->clobbers[i]; i++)
        forget(checker, inst->form->clobbers[i], inst->form->clobbers[i] + 1U, 0);
    for (const Operand *def = first; def < end; def++) {
        if (!is_def(def)) continue;
        const VRegInfo *info = info_of(checker, def->vreg);
        forget(checker, def->reg, def->reg + registers_of(checker, def->vreg), info->rebuild ? 0 : def->vreg);
        learn(checker, &checker->facts, (Fact){def->vreg, def->reg, bytes_of(checker, info->type)});
    }
}

static void run_all(Checker *checker, const Insts *insts) {
    for (uint32_t i = 0; i < insts->count; i++) run_instruction(checker, &insts->items[i]);
}

// Whatever holds an argument now also holds its parameter.
static void pass_arguments(Checker *checker, const MEdge *edge) {
    const VReg *params = checker->function->blocks.items[edge->target].params.items;
    checker->spare.count = 0;
    for (uint32_t i = 0; i < edge->args.count; i++) {
        VReg arg = edge->args.items[i];
        if (!arg || !params[i]) continue;
        uint32_t bytes = bytes_of(checker, info_of(checker, params[i])->type);
        uint32_t needed = (uint32_t)min_of(bytes, bytes_of(checker, info_of(checker, arg)->type));
        if (info_of(checker, arg)->is_undefined) learn(checker, &checker->spare, (Fact){params[i], EVERYWHERE, bytes});
        for (uint32_t j = 0; j < checker->facts.count; j++) {
            const Fact *fact = &checker->facts.items[j];
            if (fact->vreg == arg && fact->bytes >= needed)
                learn(checker, &checker->spare, (Fact){params[i], fact->place, bytes});
        }
    }
    for (uint32_t i = 0; i < edge->args.count; i++) forget(checker, 0, 0, params[i]);
    for (uint32_t i = 0; i < checker->spare.count; i++) learn(checker, &checker->facts, checker->spare.items[i]);
}

static int compare_facts(const void *left, const void *right) { return memcmp(left, right, sizeof(Fact)); }

static bool contains(const Facts *sorted, Fact fact) {
    return sorted->count && bsearch(&fact, sorted->items, sorted->count, sizeof fact, compare_facts);
}

static bool is_everywhere(const Checker *checker, const Facts *sorted, Fact fact) {
    return contains(sorted, (Fact){fact.vreg, EVERYWHERE, bytes_of(checker, info_of(checker, fact.vreg)->type)});
}

static void sort_facts(Facts *facts) {
    if (facts->count) qsort(facts->items, facts->count, sizeof(Fact), compare_facts);
}

// Keeps at the block's entry only what also holds on this edge. Returns whether that changed anything.
static bool meet(Checker *checker, BlockId id) {
    Facts *entry = &checker->entries[id], *common = &checker->spare, *facts = &checker->facts;
    sort_facts(facts);
    if (!checker->is_reached[id]) {
        copy_facts(checker, entry, facts);
        return checker->is_reached[id] = true;
    }
    common->count = 0;
    for (uint32_t i = 0; i < entry->count; i++)
        if (contains(facts, entry->items[i]) || is_everywhere(checker, facts, entry->items[i]))
            learn(checker, common, entry->items[i]);
    if (common->count == entry->count) return false;
    for (uint32_t i = 0; i < facts->count; i++)
        if (is_everywhere(checker, entry, facts->items[i]) && !contains(entry, facts->items[i]))
            learn(checker, common, facts->items[i]);
    sort_facts(common);
    copy_facts(checker, entry, common);
    return true;
}

static bool run_function(Checker *checker) {
    const MFunction *function = checker->function;
    bool changed = false;
    for (uint32_t i = 0; i < function->cfg->reachable_count; i++) {
        BlockId id = function->cfg->order[i];
        const MBlock *block = &function->blocks.items[id];
        if (!checker->is_reached[id]) continue;
        copy_facts(checker, &checker->facts, &checker->entries[id]);
        run_all(checker, &block->insts);
        copy_facts(checker, &checker->leaving, &checker->facts);
        for (uint32_t j = 0; j < block->edges.count; j++) {
            copy_facts(checker, &checker->facts, &checker->leaving);
            run_all(checker, &block->edges.items[j].moves);
            pass_arguments(checker, &block->edges.items[j]);
            changed |= meet(checker, block->edges.items[j].target);
        }
    }
    return changed;
}

void check_allocation(const MFunction *function) {
    Checker checker = {.function = function,
                       .entries = NEW_ZEROED(function->arena, Facts, function->blocks.count),
                       .is_reached = NEW_ZEROED(function->arena, bool, function->blocks.count)};
    checker.is_reached[0] = true;
    while (run_function(&checker)) {
    }
    checker.is_final = true;
    run_function(&checker);
}
