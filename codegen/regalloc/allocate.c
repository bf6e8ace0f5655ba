// The allocator's walk; allocator.h has the overview.
#include "codegen/codegen.h"
#include "codegen/frame.h"
#include "codegen/layout.h"
#include "codegen/regalloc/allocator.h"

static void allocate_block(Allocation *a, BlockId id) {
    MBlock *code = &a->function->blocks.items[id];
    BlockState *block = &a->blocks[id];
    a->block_id = id;
    a->block = block;
    a->now = block->start;
    enter_block(a);
    a->code = (Insts){.capacity = code->insts.count + code->insts.count / 4 + 2};
    a->code.items = NEW_ARRAY(a->arena, Inst, a->code.capacity);
    allocate_instructions(a, code->insts.items, code->insts.count);
    arena_hand_over(a->arena, a->scratch, code->insts.items);
    code->insts = a->code;
    block->exit = current_bindings(a);
    for (uint32_t i = 0; i < block->exit.count; i++) a->values[block->exit.items[i].vreg].reg = 0;
    memset(a->occupied, 0, sizeof a->occupied);
    Arrival *arrivals = NEW_ARRAY(a->scratch, Arrival, code->edges.count);
    for (uint32_t i = 0; i < code->edges.count; i++) {
        BlockState *target = &a->blocks[code->edges.items[i].target];
        arrivals[i] = (Arrival){.from = id, .edge = &code->edges.items[i], .next = target->arrivals};
        target->arrivals = &arrivals[i];
    }
}

static const RegSet *cut_into_runs(const Reg *list, Arena *arena) {
    RegSet *runs = NEW_ARRAY(arena, RegSet, REGS_PER_CLASS), *run = runs;
    for (*run = 0; *list; list++) {
        *run |= reg_bit(*list);
        if (list[1] && list[1] < *list) *++run = 0;
    }
    return runs;
}

void allocate_registers(MFunction *function) {
    const Target *target = function->target;
    Traffic traffic[FIRST_SLOT_PLACE + 1] = {0};
    Allocation a = {.function = function,
                    .target = target,
                    .cfg = function->cfg,
                    .arena = function->arena,
                    .scratch = function->scratch,
                    .traffic = traffic};
    for (unsigned class = 1; class < REG_CLASSES; class ++) {
        a.allocatable[class] = set_of(class_at(target, class)->allocatable);
        a.rising_runs[class] = cut_into_runs(class_at(target, class)->allocatable, a.scratch);
        a.preserved[class] = set_of(class_at(target, class)->preserved);
        if (class_at(target, class)->forms_groups) a.group_class = (uint8_t) class;
        if (function->has_scalable_signature) a.dear[class] = set_of(class_at(target, class)->preserved_if_scalable);
        // Newlib's longjmp restores only the integer registers, so the frame keeps the others.
        if (function->returns_twice && class != class_for(target, LANE_I32)) {
            function->written[class] |= a.preserved[class];
            a.preserved[class] = 0;
        }
    }
    if (needs_frame_pointer(function))
        a.allocatable[reg_class(target->abi.frame_pointer)] &= ~reg_bit(target->abi.frame_pointer);
    if (function->has_dynamic_stack)
        a.allocatable[reg_class(target->abi.base_pointer)] &= ~reg_bit(target->abi.base_pointer);
    function->order = order_by_loops(function->cfg, function->arena);
    analyze_liveness(&a);
    a.reads = NEW_ARRAY(a.scratch, Read, 2 * a.most_operands);
    a.read_values = NEW_ARRAY(a.scratch, Value *, 2 * a.most_operands);
    a.next_call = a.calls.items;
    for (uint32_t i = 0; i < a.cfg->reachable_count; i++) allocate_block(&a, function->order[i]);
    for (unsigned class = 1; class < REG_CLASSES; class ++) function->written[class] |= a.ever_occupied[class];
    connect_blocks(&a);
    if (a.has_spills) insert_spill_stores(&a);
}
