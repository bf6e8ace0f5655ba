#include "test/codegen/random_function.h"

static const Type shapes[] = {LANE_I32, LANE_I64, LANE_F64, V4I32, V4I1};
enum { PLAIN_SHAPES = 4, VECTOR_SHAPE = 3, MASK_SHAPE = 4, SHAPES = COUNT_OF(shapes), MAX_OPERANDS = 12 };

typedef struct {
    VRegs by_shape[SHAPES];
} Scope;

typedef struct {
    MFunction *function;
    uint64_t state;
    unsigned shape_count, reach; // `reach` is how far back operands are picked, which sets the pressure
    Scope *scopes;               // at the end of each block
    BlockId block;
    Operand operands[MAX_OPERANDS];
    unsigned operand_shapes[MAX_OPERANDS], operand_count;
} Generator;

static unsigned below(Generator *g, unsigned bound) {
    g->state = g->state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(g->state >> 33) % bound;
}

static VReg new_value(Generator *g, unsigned shape) { return add_vreg(g->function, shapes[shape]); }

static void publish(Generator *g, unsigned shape, VReg vreg) {
    PUSH(g->function->arena, g->scopes[g->block].by_shape[shape], vreg);
}

static VReg pick(Generator *g, unsigned shape) {
    const VRegs *known = &g->scopes[g->block].by_shape[shape];
    if (!below(g, 8)) return known->items[below(g, known->count)];
    return known->items[known->count - 1 - below(g, (unsigned)min_of(known->count, g->reach))];
}

static Operand *add_operand(Generator *g, OperandRole role, unsigned shape, Reg fixed) {
    VReg vreg = role == ROLE_USE ? pick(g, shape) : new_value(g, shape);
    g->operand_shapes[g->operand_count] = shape;
    g->operands[g->operand_count] = (Operand){.role = role, .vreg = vreg, .reg = fixed, .number = fixed};
    return &g->operands[g->operand_count++];
}

static Inst *finish_inst(Generator *g, InstKind kind) {
    Inst *inst = append_inst(g->function, g->block, kind, g->operands, g->operand_count);
    for (unsigned i = 0; i < g->operand_count; i++)
        if (g->operands[i].role != ROLE_USE && below(g, 10)) publish(g, g->operand_shapes[i], g->operands[i].vreg);
    g->operand_count = 0;
    return inst;
}

static void add_fixed(Generator *g, OperandRole role, unsigned most) {
    for (unsigned i = below(g, most + 1); i--;) add_operand(g, role, below(g, 2), make_reg(SCALARS, i));
    for (unsigned i = below(g, most + 1); i--;) add_operand(g, role, 2 + below(g, 2), make_reg(VECTORS, i));
}

static void add_call(Generator *g) {
    if (!below(g, 3)) add_operand(g, ROLE_USE, 1, 0);
    add_fixed(g, ROLE_USE, 3);
    add_fixed(g, ROLE_DEF, 2);
    finish_inst(g, INST_CALL);
}

static void add_division(Generator *g) {
    static const Form clobbering = {.text = "divide", .clobbers = {SCALARS * REGS_PER_CLASS + 3}};
    Operand *def = add_operand(g, ROLE_DEF, 0, below(g, 2) ? make_reg(SCALARS, 0) : 0);
    add_operand(g, ROLE_USE, 0, make_reg(SCALARS, 0));
    add_operand(g, ROLE_USE, 0, below(g, 3) ? 0 : make_reg(SCALARS, 1))->memory_bytes = 4;
    if (!def->reg && below(g, 2)) def->tied = 2 + below(g, 2);
    if (below(g, 2)) add_operand(g, ROLE_EARLY_DEF, 0, make_reg(SCALARS, 2));
    Inst *inst = finish_inst(g, INST_FORM);
    if (below(g, 2)) inst->form = &clobbering;
}

static void add_arithmetic(Generator *g) {
    unsigned shape = below(g, PLAIN_SHAPES), use_count = below(g, 4);
    Operand *def = add_operand(g, below(g, 6) ? ROLE_DEF : ROLE_EARLY_DEF, shape, 0);
    for (unsigned i = 0; i < use_count; i++)
        add_operand(g, ROLE_USE, i < 2 ? shape : below(g, PLAIN_SHAPES), 0)->memory_bytes = (uint8_t)(4 * below(g, 4));
    if (use_count && below(g, 2)) def->tied = 2;
    if (def->tied && use_count > 1 && below(g, 2)) def->or_tied = 3;
    if (!def->tied && use_count == 2 && g->operands[1].memory_bytes) g->operands[1].commutes = below(g, 2);
    if (use_count != 2 && !below(g, 4)) {
        Operand *address = add_operand(g, ROLE_USE, 1, 0);
        address->kind = OPERAND_ADDRESS;
        address->index = below(g, 2) ? pick(g, 1) : 0;
    } else if (!below(g, 6)) {
        add_operand(g, ROLE_EARLY_DEF, below(g, PLAIN_SHAPES), 0);
    }
    finish_inst(g, INST_FORM);
}

// Masks are so scarce that an instruction can only read one and write one.
static void add_masking(Generator *g) {
    Operand *def = add_operand(g, ROLE_DEF, below(g, 3) ? MASK_SHAPE : VECTOR_SHAPE, 0);
    if (below(g, 3)) {
        add_operand(g, ROLE_USE, MASK_SHAPE, 0);
        if (g->operand_shapes[0] == MASK_SHAPE && below(g, 2)) def->tied = 2;
    }
    add_operand(g, ROLE_USE, 0, 0);
    finish_inst(g, INST_FORM);
}

// Loads or stores vectors in consecutive registers.
static void add_run(Generator *g) {
    OperandRole role = below(g, 2) ? ROLE_DEF : ROLE_USE;
    unsigned length = 2 + below(g, MAX_TUPLE - 1);
    for (unsigned i = 0; i < length; i++) {
        Operand *member = add_operand(g, role, VECTOR_SHAPE, 0);
        member->run.length = (uint8_t)length;
        member->run.index = (uint8_t)i;
    }
    add_operand(g, ROLE_USE, 1, 0);
    finish_inst(g, INST_FORM)->has_run = true;
}

static void add_random_inst(Generator *g) {
    unsigned choice = below(g, 24);
    if (choice == 0) {
        add_call(g);
    } else if (choice == 1) {
        add_division(g);
    } else if (choice == 2) {
        unsigned shape = below(g, PLAIN_SHAPES);
        add_operand(g, ROLE_DEF, shape, 0);
        add_operand(g, ROLE_USE, shape, 0);
        finish_inst(g, INST_MOVE);
    } else if (choice < 8 && g->shape_count > PLAIN_SHAPES) {
        (choice < 5 ? add_masking : add_run)(g);
    } else {
        add_arithmetic(g);
    }
}

static void start_function(Generator *g) {
    add_fixed(g, ROLE_DEF, 4);
    finish_inst(g, INST_ENTRY);
    for (unsigned shape = 0; shape < SHAPES; shape++) {
        VReg undefined = new_value(g, shape);
        g->function->vregs.items[undefined].is_undefined = true;
        publish(g, shape, undefined);
        for (unsigned i = 0; i < 3; i++)
            publish(g, shape,
                    add_rebuilt_vreg(g->function, shapes[shape], below(g, 2) ? 0 : shapes[below(g, 4)], below(g, 2)));
        add_operand(g, ROLE_DEF, shape, 0);
        finish_inst(g, INST_FORM);
    }
}

static unsigned shape_of(const Generator *g, VReg vreg) {
    const VRegInfo *info = &g->function->vregs.items[vreg];
    unsigned shape = 0;
    while (shapes[shape] != info->type) shape++;
    return shape;
}

static void fill_block(Generator *g) {
    MFunction *function = g->function;
    MBlock *block = &function->blocks.items[g->block];
    if (!g->block) start_function(g);
    for (unsigned shape = 0; g->block && shape < SHAPES; shape++) {
        const VRegs *inherited = &g->scopes[function->cfg->blocks[g->block].dominator].by_shape[shape];
        for (uint32_t i = 0; i < inherited->count; i++) publish(g, shape, inherited->items[i]);
    }
    for (uint32_t i = 0; i < block->params.count; i++)
        publish(g, shape_of(g, block->params.items[i]), block->params.items[i]);
    for (unsigned count = below(g, 4) ? below(g, 12) : 0; count--;) add_random_inst(g);
    if (!block->edges.count) {
        add_fixed(g, ROLE_USE, 2);
        finish_inst(g, INST_RETURN);
    } else if (block->edges.count > 1) {
        add_operand(g, ROLE_USE, 0, 0);
        finish_inst(g, block->edges.count == 2 ? INST_BRANCH : INST_TABLE_JUMP);
    }
    for (MEdge *edge = block->edges.items; block->edges.count && edge < block->edges.items + block->edges.count;
         edge++) {
        const VRegs *params = &function->blocks.items[edge->target].params;
        for (uint32_t i = 0; i < params->count; i++) {
            unsigned shape = shape_of(g, params->items[i]);
            VReg arg =
                pick(g, shape < PLAIN_SHAPES && !below(g, 8) ? shape ^ 1 : shape); // sometimes a view of another width
            PUSH(function->arena, edge->args, arg);
        }
    }
}

// Going back only to dominators keeps the graph reducible.
static void add_random_edges(Generator *g, uint32_t block_count, bool is_reducible) {
    for (BlockId id = 0; id + 1 < block_count; id++) {
        add_machine_edge(g->function, id, id + 1 + (below(g, 4) ? 0 : below(g, block_count - id - 1)));
        while (!below(g, 3)) add_machine_edge(g->function, id, id + 1 + below(g, block_count - id - 1));
    }
    finish_edges(g->function);
    for (BlockId id = 1; id < block_count; id++) {
        BlockId target = 1 + below(g, id);
        if (!is_reachable(g->function->cfg, id) || !is_reachable(g->function->cfg, target) || below(g, 2)) continue;
        if (!is_reducible || dominates(g->function->cfg, target, id)) add_machine_edge(g->function, id, target);
    }
    finish_edges(g->function);
}

MFunction *random_function(Arena *arena, uint64_t seed) {
    Generator g = {.state = seed * 0x9e3779b97f4a7c15U};
    uint32_t block_count = 1 + below(&g, 14);
    g.function =
        new_machine_function(below(&g, 2) ? &tiny_target : &tiny_target_with_aligned_tuples, arena, block_count);
    g.shape_count = below(&g, 2) ? PLAIN_SHAPES : SHAPES;
    g.reach = 1 + below(&g, 8);
    g.scopes = NEW_ZEROED(arena, Scope, block_count);
    add_random_edges(&g, block_count, below(&g, 3));
    unsigned most_params = below(&g, 4) ? 4 : 24;
    for (BlockId id = 1; id < block_count; id++)
        for (unsigned count = below(&g, most_params); count--;) {
            VReg param = new_value(&g, below(&g, g.shape_count));
            PUSH(arena, g.function->blocks.items[id].params, param);
        }
    for (uint32_t i = 0; i < g.function->cfg->reachable_count; i++) {
        g.block = g.function->cfg->order[i];
        fill_block(&g);
    }
    return g.function;
}
