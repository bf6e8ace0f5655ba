// Selects each block from its exit back to its start. A node gets an instruction only if one that is already selected
// has asked for its register, so whatever was folded into its users is never visited.
// Blocks go in postorder for the same reason. The target's first `select` rule that matches gives the instruction.
//
// What stays true:
// - Every user of a value is selected before the value is, and the result is in SSA form.
// - A node folds into a user only if that is its one user, in its block; and a load, only if no write lies between.
// - A constant gets no instruction in any block, but a recipe from which the allocator builds it.
#include "codegen/selector.h"
#include "ir/rule_support.h"

#include <assert.h>

enum { OPERANDS_IN_A_RUN = 256, USUAL_BLOCK = 64 };

static inline VReg add_vreg(Selector *selector, Type type) {
    MFunction *code = selector->code;
    PUSH(code->arena, code->vregs, (VRegInfo){.type = type, .class = (uint8_t)class_for(selector->target, type)});
    return code->vregs.count - 1;
}

VReg new_vreg(Selector *selector, Type type) { return add_vreg(selector, type); }

void make_alias(Selector *selector, VReg alias, VReg original) {
    selector->code->vregs.items[alias].alias = original;
    selector->has_aliases = true;
}

APART static void add_operand_run(Selector *selector, uint32_t capacity) {
    OperandRun *run = arena_allocate(selector->code->arena, sizeof *run + capacity * sizeof(Operand));
    *run = (OperandRun){selector->operands, 0, capacity};
    selector->operands = run;
}

static inline Operand *new_operands(Selector *selector, unsigned count) {
    if (selector->operands->capacity - selector->operands->count < count)
        add_operand_run(selector, count + OPERANDS_IN_A_RUN);
    OperandRun *run = selector->operands;
    run->count += count;
    return run->items + run->count - count;
}

static inline Operand *add_inst_of(Selector *selector, InstKind kind, const Form *form, unsigned operand_count) {
    Operand *operands = new_operands(selector, operand_count);
    PUSH(selector->code->scratch, selector->reversed,
         (Inst){form, operands, (uint16_t)operand_count, (uint8_t)kind, .line = selector->builder.line});
    return operands;
}

Operand *add_inst(Selector *selector, InstKind kind, unsigned operand_count) {
    return memset(add_inst_of(selector, kind, NULL, operand_count), 0, operand_count * sizeof(Operand));
}

Operand *select_form(Selector *selector, const Form *form, unsigned operand_count) {
    return add_inst_of(selector, selector->root_kind, form, operand_count);
}

void use_as_mask(Selector *selector, Operand *operand, Masking masking) {
    operand->masking = masking;
    selector->reversed.items[selector->reversed.count - 1].kind = INST_MASKED;
}

void append_operands(Selector *selector, Inst *inst, const Operand *operands, unsigned count) {
    Operand *all = new_operands(selector, inst->operand_count + count);
    for (unsigned i = 0; i < inst->operand_count; i++) all[i] = inst->operands[i];
    for (unsigned i = 0; i < count; i++) all[inst->operand_count++] = operands[i];
    inst->operands = all;
}

_Noreturn void fail_to_select(const Selector *selector, const Node *node) {
    Type type = node->type ? node->type : selected_node(selector, node->args[0])->type;
    fail_at(selector->code->arena->failure, selector->builder.line, 0,
            "%s has no instruction for %s on %s; the pipeline did not legalize it", selector->target->machine.name,
            op_info(source_of(selector), node->op)->name, type_name(type).text);
}

// With a length register, every instruction keeps the lanes that are off, so a pass-through needs no rule of its own.
static void tie_pass_through(Selector *selector, Ref otherwise) {
    Operand use = use_operand(selector, otherwise);
    Inst *inst = &selector->reversed.items[selector->reversed.count - 1];
    append_operands(selector, inst, &use, 1);
    inst->operands[0].tied = (uint8_t)inst->operand_count;
}

static inline void select_by_rule(Selector *selector, Ref ref) {
    const Node *node = selected_node(selector, ref);
    const Machine *machine = &selector->target->machine;
    selector->root = ref;
    selector->root_kind = INST_FORM;
    Ref otherwise =
        node->predicate && machine->has_length ? predicate_part(source_of(selector), node, PREDICATE_ELSE) : 0;
    bool is_lane_mask = is_mask(node->type) && has_mask_in_lanes(machine, node->type);
    bool fits = fits_register(machine, node->type) || gives_records(selector, ref);
    if (!fits || is_lane_mask || !selector->target->select(selector, node)) fail_to_select(selector, node);
    if (otherwise) tie_pass_through(selector, otherwise);
}

void select_node(Selector *selector, Ref ref) { select_by_rule(selector, ref); }

static void add_move_of(Selector *selector, Ref value) {
    Operand operands[] = {result_operand(selector), use_operand(selector, value)};
    memcpy(add_inst(selector, INST_MOVE, 2), operands, sizeof operands);
}

// Whether an instruction writes all of the value. Otherwise its register may be that of a narrower or undefined value,
// whose other bits a spill and reload would change.
static bool is_computed_whole(const Function *function, Ref value) {
    const Node *node = node_at(function, value);
    while (node->op == OP_TRUNC || node->op == OP_BITCAST) node = node_at(function, node->args[0]);
    bool moves_lanes = (node->op >= OP_INSERT && node->op <= OP_EXPAND) || node->op == OP_SCALED_SLICE;
    return node->op != OP_UNDEF && node->op != OP_FROMBITS && !moves_lanes && node->op < OP_FIRST_TARGET;
}

// A register that has been written whole has the same bits for every reader, which is all that `freeze` asks.
static void select_freeze(Selector *selector, Ref ref) {
    Ref value = selected_node(selector, selector->root = ref)->args[0];
    if (is_computed_whole(source_of(selector), value)) {
        select_alias(selector, value);
        return;
    }
    add_move_of(selector, value);
}

static void select_root(Selector *selector, Ref ref, uint32_t position) {
    Op op = selected_node(selector, ref)->op;
    uint32_t before = selector->reversed.count;
    if (selector->is_stepped[ref]) return;
    if (op <= OP_SCATTER && !freezes(op))
        select_by_rule(selector, ref);
    else if (op == OP_FIELD)
        select_field(selector, ref);
    else if (freezes(op))
        select_freeze(selector, ref);
    else if (needs_platform(op))
        select_platform_operation(selector, ref);
    else if (op != OP_BARRIER || selector->target->machine.is_native(&selector->builder, selected_node(selector, ref)))
        select_node(selector, ref);
    if (selector->stepped) finish_step(selector);
    if (selector->run_length || gives_records(selector, ref)) finish_run(selector, ref);
    if (selector->target->merges_accesses && selector->reversed.count > before)
        note_candidate(selector, selected_node(selector, ref), position);
}

// Records how to build a constant. Its rule runs while the first user is being selected, and the instruction that it
// adds to the block is moved into the recipe.
APART static void describe_constant(Selector *selector, Ref ref, VReg vreg) {
    const Node *node = selected_node(selector, ref);
    Arena *arena = selector->code->arena;
    // Where a mask has several bits for a lane, even an unspecified one cannot be just any.
    const Machine *machine = &selector->target->machine;
    if (node->op == OP_UNDEF && !(is_mask(node->type) && (machine->masks_are_numbers || machine->spread_bits))) {
        selector->code->vregs.items[vreg].is_undefined = true;
        return;
    }
    Ref user = selector->root;
    InstKind user_kind = selector->root_kind;
    select_node(selector, ref);
    selector->root = user;
    selector->root_kind = user_kind;
    VRegInfo *info = &selector->code->vregs.items[vreg];
    info->rebuild = arena_copy(arena, &selector->reversed.items[--selector->reversed.count], sizeof(Inst));
    for (unsigned i = 0; i < info->rebuild->operand_count; i++) {
        const Operand *operand = &info->rebuild->operands[i];
        if (operand->kind == OPERAND_ADDRESS && operand->base == BASE_POOL && !is_mask(node->type))
            info->memory_operand = (uint8_t)(i + 1);
    }
}

APART static VReg add_vreg_for(Selector *selector, Ref value) {
    adopt_constant(selector, value); // a select rule may have built it
    const Node *node = selected_node(selector, value);
    assert(node->block == NO_BLOCK || dominates(selector->code->cfg, node->block, selector->builder.block));
    VReg vreg = selector->vreg_of[value] = add_vreg(selector, node->type);
    if (node->block == NO_BLOCK) describe_constant(selector, value, vreg);
    return vreg;
}

static inline VReg find_vreg(Selector *selector, Ref value) {
    return value < selector->vreg_of_count && selector->vreg_of[value] ? selector->vreg_of[value]
                                                                       : add_vreg_for(selector, value);
}

VReg vreg_for(Selector *selector, Ref value) { return find_vreg(selector, value); }

Ref adopt_constant(Selector *selector, Ref constant) {
    if (constant >= selector->vreg_of_count) {
        VReg *grown = NEW_ZEROED(selector->code->scratch, VReg, constant * 2);
        selector->vreg_of = memcpy(grown, selector->vreg_of, selector->vreg_of_count * sizeof *grown);
        selector->vreg_of_count = constant * 2;
    }
    return constant;
}

Ref add_constant(Selector *selector, Type type, uint64_t bits) {
    return adopt_constant(selector, build_const(&selector->builder, type, bits));
}

void set_use(Selector *selector, Operand *operand, Ref value) {
    *operand = register_operand(selector, find_vreg(selector, value), ROLE_USE);
}
void set_result(Selector *selector, Operand *operand) {
    *operand = register_operand(selector, find_vreg(selector, selector->root), ROLE_DEF);
}
Operand use_operand(Selector *selector, Ref value) {
    return register_operand(selector, find_vreg(selector, value), ROLE_USE);
}
Operand result_operand(Selector *selector) {
    return register_operand(selector, find_vreg(selector, selector->root), ROLE_DEF);
}
Operand scratch_operand(Selector *selector, Type type) {
    return register_operand(selector, new_vreg(selector, type), ROLE_EARLY_DEF);
}

static unsigned require_name(const Selector *selector, const Names *names, uint32_t hash) {
    unsigned id = find_name(names, hash);
    if (id) return id;
    fail_internally(selector->code->arena->failure, selector->builder.line,
                    "a rule of %s names an instruction that its table lacks", selector->target->machine.name);
}

Operand named_opcode(Selector *selector, uint32_t hash) {
    return number_operand(require_name(selector, &selector->target->instructions->mnemonics, hash));
}
Operand named_word(Selector *selector, uint32_t hash) {
    return (Operand){.kind = OPERAND_WORD, .id = require_name(selector, &selector->target->instructions->words, hash)};
}

// A group's size, whether it may be a mask's register, and its kind of spill slot all follow from its type.
static bool needs_regrouping(const Selector *selector, Ref value) {
    Type to = selected_node(selector, selector->root)->type, from = selected_node(selector, value)->type;
    return is_mask(to) != is_mask(from) || is_scalable(to) != is_scalable(from) ||
           group_size(selector->target, to) != group_size(selector->target, from);
}

void select_alias(Selector *selector, Ref value) {
    if (selector->target->machine.grouped_bits && needs_regrouping(selector, value)) {
        add_move_of(selector, value);
        return;
    }
    VReg original = find_vreg(selector, value);
    make_alias(selector, find_vreg(selector, selector->root), original);
}

bool can_fold(Selector *selector, Ref ref) {
    const Node *node = selected_node(selector, ref);
    if (ref >= selector->node_count || selector->uses[ref] != 1 || node->block != selector->builder.block) return false;
    if (!has_trait(source_of(selector), node, TRAIT_READS)) return true;
    return !node->is_effect && selector->writes_above[ref] == selector->root_writes;
}

static void select_edges(Selector *selector, const Block *block, MBlock *code) {
    uint32_t count = block->edges.count;
    code->edges.items = NEW_ARRAY(selector->code->arena, MEdge, count);
    code->edges.count = code->edges.capacity = count;
    for (uint32_t e = 0; e < count; e++) {
        const Edge *edge = &block->edges.items[e];
        const Refs *params = &block_at(source_of(selector), edge->target)->params;
        VRegs args = {NEW_ARRAY(selector->code->arena, VReg, params->count), 0, params->count};
        for (uint32_t i = 0; i < params->count; i++)
            if (selector->uses[params->items[i]]) args.items[args.count++] = vreg_for(selector, edge->args.items[i]);
        code->edges.items[e] = (MEdge){.target = edge->target, .args = args};
    }
}

static void select_exit(Selector *selector, const Block *block, MBlock *code) {
    const Target *target = selector->target;
    selector->root = 0;
    selector->builder.line = block->line;
    if (block->exit == EXIT_RETURN) {
        select_return(selector, &block->edges.items[0].args);
        return;
    }
    select_edges(selector, block, code);
    selector->root_kind = block->exit == EXIT_BRANCH ? INST_BRANCH : INST_TABLE_JUMP;
    bool is_selected = true;
    if (block->exit == EXIT_BRANCH) is_selected = target->select_branch(selector, block->value);
    if (block->exit == EXIT_SWITCH) is_selected = target->select_jump_table(selector, block->value);
    if (!is_selected) fail_to_select(selector, selected_node(selector, block->value));
    if (selector->stepped) finish_step(selector);
}

static void select_block(Selector *selector, BlockId id, const Ref *refs, uint32_t count) {
    const Function *function = source_of(selector);
    const Block *block = block_at(function, id);
    MBlock *code = &selector->code->blocks.items[id];
    Arena *arena = selector->code->arena;
    selector->builder.block = id;
    selector->root_writes = selector->reversed.count = selector->candidates.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        selector->writes_above[refs[i]] = selector->root_writes;
        selector->root_writes += node_at(function, refs[i])->is_effect;
    }
    select_exit(selector, block, code);

    for (uint32_t i = count, results = 0; i--;) {
        const Node *node = node_at(function, refs[i]);
        selector->builder.line = node->line;
        selector->root_writes = selector->writes_above[refs[i]];
        if (node->op == OP_CALL)
            select_call(selector, refs[i], &refs[i + 1], results);
        else if (node->op != OP_RESULT && (selector->vreg_of[refs[i]] || node->is_effect))
            select_root(selector, refs[i], i);
        results = node->op == OP_RESULT ? results + 1 : 0;
    }
    if (selector->target->after_selecting) selector->target->after_selecting(selector, refs, count);
    if (selector->candidates.count > 1) merge_accesses(selector, refs, count);
    if (!id) select_entry(selector);
    RESERVE(arena, code->params, block->params.count);
    for (uint32_t i = 0; id && i < block->params.count; i++)
        if (selector->uses[block->params.items[i]])
            PUSH(arena, code->params, vreg_for(selector, block->params.items[i]));

    uint32_t total = selector->reversed.count;
    code->insts = (Insts){NEW_ARRAY(arena, Inst, total), total, total};
    for (uint32_t i = 0; i < total; i++) code->insts.items[i] = selector->reversed.items[total - 1 - i];
}

static void resolve_aliases(Selector *selector) {
    MFunction *code = selector->code;
    VReg *final = NEW_ARRAY(selector->code->scratch, VReg, code->vregs.count);
    for (VReg vreg = 0; vreg < code->vregs.count; vreg++)
        final[vreg] = code->vregs.items[vreg].alias ? code->vregs.items[vreg].alias : vreg;
    for (VReg vreg = code->vregs.count; vreg--;)
        while (final[vreg] != final[final[vreg]]) final[vreg] = final[final[vreg]];
    for (OperandRun *run = selector->operands; run; run = run->earlier)
        for (Operand *operand = run->items, *end = operand + run->count; operand < end; operand++) {
            operand->vreg = final[operand->vreg];
            operand->index = final[operand->index];
        }
    for (BlockId id = 0; id < code->blocks.count; id++) {
        MBlock *block = &code->blocks.items[id];
        for (uint32_t e = 0; e < block->edges.count; e++) {
            VRegs *args = &block->edges.items[e].args;
            for (uint32_t i = 0; i < args->count; i++) args->items[i] = final[args->items[i]];
        }
    }
}

MFunction *select_instructions(const Target *target, Function *function, Arena *scratch, RuleLog *log) {
    const Cfg *cfg = current_cfg(function);
    uint32_t *uses = count_uses(function, cfg, scratch), count = function->nodes.count;
    BlockNodes nodes = list_block_nodes(function, uses, scratch);
    schedule_blocks(target, function, cfg, uses, &nodes, scratch);

    Arena *arena = function->arena;
    MFunction *code = NEW_ARRAY(arena, MFunction, 1);
    *code = (MFunction){.target = target, .source = function, .cfg = cfg, .arena = arena, .scratch = scratch};
    code->blocks.items = NEW_ZEROED(arena, MBlock, function->blocks.count);
    code->blocks.count = code->blocks.capacity = function->blocks.count;
    RESERVE(arena, code->vregs, count + 1);
    Selector selector = {.target = target, .code = code, .uses = uses, .node_count = count};
    selector.vreg_of = NEW_ZEROED(scratch, VReg, count);
    selector.vreg_of_count = count;
    selector.writes_above = NEW_ARRAY(scratch, uint32_t, count);
    selector.is_stepped = NEW_ZEROED(scratch, bool, count);
    RESERVE(scratch, selector.reversed, USUAL_BLOCK);
    add_operand_run(&selector, OPERANDS_IN_A_RUN);
    builder_init(&selector.builder, function, arena, 0); // rules keep the text of operands in its scratch memory
    selector.builder.machine = &target->machine;
    selector.builder.log = log;
    selector.builder.uses = (Refs){uses, count, count};
    new_vreg(&selector, LANE_VOID);

    classify_function(&selector);
    for (uint32_t position = cfg->reachable_count; position--;) {
        BlockId id = cfg->order[position];
        select_block(&selector, id, nodes.refs + nodes.start[id], nodes.start[id + 1] - nodes.start[id]);
    }
    if (selector.has_aliases) resolve_aliases(&selector);
    for (unsigned i = 0; i < MAX_STATES && target->states[i].reg; i++) place_state(code, &target->states[i]);
    return code;
}
