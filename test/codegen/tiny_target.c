#include "test/codegen/tiny_target.h"

#define S(number) (SCALARS * REGS_PER_CLASS + (number))
#define V(number) (VECTORS * REGS_PER_CLASS + (number))

#define TINY_TARGET(aligned)                                                                                           \
    {                                                                                                                  \
        .machine = {.name = "tiny", .pointer_bits = 64, .narrowest_lane_bits = 8},                                     \
        .classes = {{.types = 1 << LANE_I32 | 1 << LANE_I64,                                                           \
                     .allocatable = {S(0), S(1), S(2), S(3), S(4), S(5)},                                              \
                     .preserved = {S(4), S(5)},                                                                        \
                     .min_spill_bytes = 4},                                                                            \
                    {.types = 1 << LANE_F64 | 1 << (LANE_I32 | TYPE_VECTOR),                                           \
                     .allocatable = {V(0), V(1), V(2), V(3), V(4), V(5), V(6), V(7)},                                  \
                     .preserved = {V(6), V(7)},                                                                        \
                     .preserved_bits = 64,                                                                             \
                     .min_spill_bytes = 8,                                                                             \
                     .aligns_tuples = (aligned)},                                                                      \
                    {.types = 1 << (LANE_I1 | TYPE_VECTOR),                                                            \
                     .allocatable = {MASKS * REGS_PER_CLASS},                                                          \
                     .min_spill_bytes = 4}},                                                                           \
        .abi = {.stack_alignment = 16},                                                                                \
    }

const Target tiny_target = TINY_TARGET(false), tiny_target_with_aligned_tuples = TINY_TARGET(true);
const Form plain_form = {.text = "op"};

MFunction *new_machine_function(const Target *target, Arena *arena, uint32_t block_count) {
    MFunction *function = NEW_ARRAY(arena, MFunction, 1);
    *function = (MFunction){
        .target = target, .source = new_function(new_module(arena), arena, 0), .arena = arena, .scratch = arena};
    PUSH(arena, function->vregs, (VRegInfo){0});
    for (uint32_t i = 0; i < block_count; i++) {
        add_block(function->source);
        PUSH(arena, function->blocks, (MBlock){0});
    }
    return function;
}

MEdge *add_machine_edge(MFunction *function, BlockId from, BlockId to) {
    MBlock *block = &function->blocks.items[from];
    add_edge(function->source, from, to);
    PUSH(function->arena, block->edges, (MEdge){.target = to});
    return &block->edges.items[block->edges.count - 1];
}

void finish_edges(MFunction *function) { function->cfg = analyze_cfg(function->source, function->arena); }

VReg add_vreg(MFunction *function, Type type) {
    PUSH(function->arena, function->vregs,
         (VRegInfo){.type = type, .class = (uint8_t)class_for(function->target, type)});
    return function->vregs.count - 1;
}

VReg add_rebuilt_vreg(MFunction *function, Type type, Type scratch, bool in_memory) {
    VReg vreg = add_vreg(function, type);
    Operand operands[] = {def_of(vreg),
                          {.kind = OPERAND_ADDRESS, .base = BASE_POOL},
                          {.role = ROLE_EARLY_DEF, .vreg = scratch ? add_vreg(function, scratch) : 0}};
    Inst rebuild = {.form = &plain_form,
                    .operands = arena_copy(function->arena, operands, sizeof operands),
                    .operand_count = scratch ? 3 : 2};
    function->vregs.items[vreg].rebuild = arena_copy(function->arena, &rebuild, sizeof rebuild);
    function->vregs.items[vreg].memory_operand = in_memory ? 2 : 0;
    return vreg;
}

Inst *append_inst(MFunction *function, BlockId block, InstKind kind, const Operand *operands, unsigned count) {
    Insts *insts = &function->blocks.items[block].insts;
    PUSH(function->arena, *insts,
         (Inst){.form = &plain_form,
                .operands = arena_copy(function->arena, operands, count * sizeof *operands),
                .operand_count = (uint16_t)count,
                .kind = (uint8_t)kind});
    return &insts->items[insts->count - 1];
}
