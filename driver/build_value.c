// The API's types, constants and instructions, in both directions.
#include "driver/builder.h"
#include "ir/alias.h"
#include "ir/names.h"
#include "ir/scalable.h"
#include "ir/text/syntax.h"
#include "support/nearest.h"

enum { MAX_SCALE = 8, ACCESS_FLAGS = LW_SIGNED_OFFSETS | LW_SIGN_EXTENDS };

_Static_assert((int)LW_PTR == LANE_PTR && (int)LW_UNORDERED == FLAG_UNORDERED, "the API's numbers are the IR's");

lw_type lw_vector_type(lw_type lane, uint32_t count) {
    if (!lane || lane >= LANE_KINDS || count > MAX_LANES) return LW_VOID;
    return count ? vector_of(lane, count) : scalable_of(lane, 0);
}

lw_type lw_scalable_type(lw_type lane, uint32_t count) {
    return lane && lane < LANE_KINDS && count && count <= MAX_SCALED_LANES ? scalable_of(lane, count) : LW_VOID;
}

lw_type lw_lane_type(lw_type type) { return lane_of(type); }
uint32_t lw_lane_count(lw_type type) { return lane_count(type); }

// Node 0, which has no type, if there is no such value.
static const Node *find_node(const lw_builder *builder, lw_value value) {
    return node_of(builder->ir, value < builder->ir->function->nodes.count ? value : 0);
}

lw_type lw_type_of(const lw_builder *builder, lw_value value) { return find_node(builder, value)->type; }

Ref checked_value(const lw_builder *builder, lw_value value) {
    if (!lw_type_of(builder, value)) REJECT(builder, "%u is not a value of this function", value);
    return value;
}

Ref optional_value(const lw_builder *builder, lw_value value) { return value ? checked_value(builder, value) : 0; }

Type checked_type(const lw_builder *builder, lw_type type) {
    if (!is_value_type(type)) REJECT(builder, "%u is not the type of a value", type);
    const Builder *ir = builder->ir;
    if (builder->module) note_type(builder->module->ir, type);
    // A pass comes after the step that gives scalable types their size.
    if (!ir->machine || !is_scalable(type)) return type;
    return fixed_type(scale_of(ir->function->module, ir->machine), type, builder->failure, ir->line);
}

unsigned checked_alignment_log2(const lw_builder *builder, uint32_t alignment) {
    if (!is_power_of_two(alignment) || alignment > MAX_ALIGNMENT)
        REJECT(builder, "an alignment must be a power of two up to %d, not %u", MAX_ALIGNMENT, alignment);
    return floor_log2(alignment);
}

lw_value lw_constant(lw_builder *builder, lw_type type, uint64_t bits) {
    CATCH_BUILDER_FAILURES(builder, 0);
    return build_const(builder->ir, checked_type(builder, type), bits);
}

lw_value lw_float(lw_builder *builder, lw_type type, double value) {
    CATCH_BUILDER_FAILURES(builder, 0);
    if (!is_float(checked_type(builder, type))) REJECT(builder, "%s is not a float type", type_name(type).text);
    return build_float(builder->ir, checked_type(builder, type), value);
}

lw_value lw_lanes(lw_builder *builder, lw_type type, const uint64_t *bits) {
    CATCH_BUILDER_FAILURES(builder, 0);
    checked_type(builder, type);
    if (is_scalable(type)) REJECT(builder, "a scalable vector has no list of lanes");
    uint64_t *lanes = NEW_ARRAY(builder->ir->scratch, uint64_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) lanes[i] = bits[i] & lane_ones(type);
    return build_lanes(builder->ir, type, lanes);
}

lw_value lw_undef(lw_builder *builder, lw_type type) {
    CATCH_BUILDER_FAILURES(builder, 0);
    return build_undef(builder->ir, checked_type(builder, type));
}

static Ref build_address(const lw_builder *builder, Op op, uint32_t which) {
    const Machine *machine = builder->ir->machine;
    return build_op(builder->ir, op, machine ? pointer_integer(machine) : LANE_PTR, 0, 0, 0, which);
}

lw_value lw_symbol(lw_builder *builder, const char *name) {
    CATCH_BUILDER_FAILURES(builder, 0);
    if (builder->module) return build_address(builder, OP_SYMBOL, declare_symbol(builder->module, name));
    const Module *module = builder->ir->function->module;
    const Symbol *symbol = find_symbol(module, name);
    if (!symbol) REJECT(builder, "a pass cannot add @%.100s to the module", name);
    return build_address(builder, OP_SYMBOL, (SymbolId)(symbol - module->symbols.items));
}

lw_value lw_slot(lw_builder *builder, uint32_t size, uint32_t alignment) {
    CATCH_BUILDER_FAILURES(builder, 0);
    checked_alignment_log2(builder, alignment);
    if (size > INT32_MAX) REJECT(builder, "a slot must be smaller than 2 GiB");
    return build_address(builder, OP_SLOT, add_slot(builder->ir->function, size, alignment));
}

static bool is_instruction(unsigned op) {
    return (op > OP_PREDICATE && op < OP_ARGUMENT && !(generic_ops[op].traits & TRAIT_LOWERED)) || is_barrier(op) ||
           needs_platform(op);
}
static bool compares(unsigned op) { return op == OP_ICMP || op == OP_FCMP; }
static bool joins(unsigned op) { return op == OP_REDUCE || op == OP_ACCUMULATE; }
static bool is_indexed(unsigned op) { return op == OP_GATHER || op == OP_SCATTER; }

static Op find_op(const lw_builder *builder, const char *name) {
    if (!name) REJECT(builder, "expected the name of an operation");
    for (Op op = 0; op < OP_FIRST_TARGET; op++)
        if (is_instruction(op) && *generic_ops[op].name == *name && !strcmp(generic_ops[op].name, name)) return op;
    Nearest nearest = {.wanted = name, .length = strlen(name)};
    for (Op op = 0; op < OP_FIRST_TARGET; op++)
        if (is_instruction(op)) offer_name(&nearest, generic_ops[op].name);
    REJECT(builder, "unknown operation '%.100s'%s", name, suggest(likely_name(&nearest)).text);
}

static Cond find_cond(const lw_builder *builder, Op op, const char *name) {
    for (Cond cond = 0; name && cond < COND_LIMIT; cond++)
        if (!(cond & COND_INTEGER) == (op == OP_FCMP) && cond_name(cond) && !strcmp(cond_name(cond), name)) return cond;
    REJECT(builder, "'%s' has no condition '%.100s'", generic_ops[op].name, name ? name : "");
}

static uint32_t find_variant(const lw_builder *builder, Op op, const char *name) {
    const char *const *names = variant_names(op);
    if (!name) return 0;
    for (uint32_t i = 0; names && names[i]; i++)
        if (!strcmp(names[i], name)) return i;
    REJECT(builder, "'%s' has no variant '%.100s'", generic_ops[op].name, name);
}

static Access make_access(const lw_builder *builder, const Node *node, const lw_instruction *instruction) {
    Access access = {0};
    if (is_indexed(node->op)) {
        uint32_t scale = instruction->scale ? instruction->scale : 1;
        if (!is_power_of_two(scale) || scale > MAX_SCALE) REJECT(builder, "a scale must be 1, 2, 4 or 8");
        if (instruction->memory_lane >= LANE_KINDS) REJECT(builder, "the lane in memory must be a scalar type");
        access.scale_log2 = floor_log2(scale);
        access.narrow_lane = instruction->memory_lane;
        access.signed_offsets = !!(instruction->flags & LW_SIGNED_OFFSETS);
        access.sign_extends = node->op == OP_GATHER && access.narrow_lane && instruction->flags & LW_SIGN_EXTENDS;
    }
    Type value = node->type ? node->type : type_of(builder->ir, node->args[0]);
    access.align_log2 = instruction->alignment ? checked_alignment_log2(builder, instruction->alignment)
                                               : default_align_log2(builder->ir->function->module, value, access);
    return access;
}

static ListId make_shuffle_list(const lw_builder *builder, const lw_instruction *instruction) {
    Function *function = builder->ir->function;
    if (!instruction->shuffle) REJECT(builder, "'shuffle' needs a list of lanes");
    size_t size = lane_count(checked_type(builder, instruction->type)) * sizeof(int16_t);
    return intern(&function->lists, function->arena, instruction->shuffle, size);
}

static void require_pointer(const lw_builder *builder, const Node *node, Ref address) {
    if (!is_pointer(type_of(builder->ir, address)))
        REJECT(builder, "an address of '%s' must be a pointer, not %s", generic_ops[node->op].name,
               type_name(type_of(builder->ir, address)).text);
}

// The verifier also takes integers for masks and for addresses. Only a pass that is given such forms may make them.
static void reject_lowered_forms(const lw_builder *builder, const Node *node, Ref mask) {
    const Builder *ir = builder->ir;
    Op op = node->op;
    Type lanes = op == OP_TOBITS ? type_of(ir, node->args[0]) : mask_in_lanes(ir->function, node, mask);
    if (lane_of(lanes) > LANE_I1 && !builder->has_masks_in_lanes)
        REJECT(builder, "a mask of '%s' must be %s, not %s", generic_ops[op].name, type_name(mask_of(lanes)).text,
               type_name(lanes).text);
    if (!builder->module) return;
    if (op == OP_PTRADD || op == OP_CALL) require_pointer(builder, node, node->args[0]);
    if (needs_platform(op) && op != OP_STACK_ALLOCATE && generic_ops[op].operand_count)
        require_pointer(builder, node, node->args[generic_ops[op].operand_count - 1]);
    if (!is_access(op)) return;
    const Ref *address = &node->args[address_operand(node)];
    require_pointer(builder, node, address[is_indexed(op) && is_pointer(type_of(ir, address[1]))]);
}

Ref build_checked(lw_builder *builder, Node *node, const Ref predicate[3]) {
    Builder *ir = builder->ir;
    TypeFault fault;
    if (builder->module && block_at(ir->function, ir->block)->exit)
        REJECT(builder, "%s has ended", describe_block(ir->function, ir->block).text);
    if (!check_node_types(ir->function, node, predicate, &fault)) REJECT(builder, "%s", fault.message);
    reject_lowered_forms(builder, node, predicate[PREDICATE_MASK]);
    if (counts_scalable_lanes(node->op)) {
        if (builder->module) builder->module->ir->has_scalable_types = true;
        if (ir->machine) fix_node(scale_of(ir->function->module, ir->machine), node, builder->failure);
    }
    node->predicate = build_predicate(ir, predicate[0], predicate[1], predicate[2]);
    return build(ir, node);
}

Ref build_instruction(lw_builder *builder, const lw_instruction *instruction) {
    Op op = find_op(builder, instruction->op);
    const OpInfo *info = &generic_ops[op];
    uint32_t stray = instruction->flags & ~(meaningful_flags(op) | (is_indexed(op) ? ACCESS_FLAGS : 0));
    if (stray) REJECT(builder, "flags 0x%x do not apply to '%s'", stray, info->name);
    Node node = {.op = op, .flags = (uint16_t)instruction->flags};
    if (instruction->type) node.type = checked_type(builder, instruction->type);
    for (unsigned i = 0; i < 3; i++) {
        node.args[i] = optional_value(builder, instruction->operands[i]);
        if (!node.args[i] != (i >= info->operand_count))
            REJECT(builder, "'%s' takes %u operand%s", info->name, info->operand_count,
                   info->operand_count == 1 ? "" : "s");
    }
    if (compares(op)) node.aux = find_cond(builder, op, instruction->variant);
    if (joins(op)) node.aux = find_op(builder, instruction->variant);
    if (needs_platform(op)) node.aux = find_variant(builder, op, instruction->variant);
    if (is_access(op)) node.access = make_access(builder, &node, instruction);
    if (op == OP_SHUFFLE) node.aux = make_shuffle_list(builder, instruction);
    if (op == OP_SLICE) node.aux = (uint32_t)min_of(instruction->first_lane, MAX_LANES);
    Ref predicate[3] = {optional_value(builder, instruction->mask), optional_value(builder, instruction->length),
                        optional_value(builder, instruction->otherwise)};
    return build_checked(builder, &node, predicate);
}

lw_value lw_build(lw_builder *builder, const lw_instruction *instruction) {
    CATCH_BUILDER_FAILURES(builder, 0);
    return build_instruction(builder, instruction);
}

lw_value lw_unary(lw_builder *builder, const char *op, lw_type type, lw_value a) {
    return lw_build(builder, &(lw_instruction){op, type, .operands = {a}});
}

lw_value lw_binary(lw_builder *builder, const char *op, lw_value a, lw_value b) {
    CATCH_BUILDER_FAILURES(builder, 0);
    Type type = lw_type_of(builder, a);
    if (generic_ops[find_op(builder, op)].signature == SIGNATURE_INTEGER_TEST) type = mask_of(type);
    return build_instruction(builder, &(lw_instruction){op, type, .operands = {a, b}});
}

lw_value lw_compare(lw_builder *builder, const char *condition, lw_value a, lw_value b) {
    Type type = lw_type_of(builder, a);
    const char *op = is_float(type) ? "fcmp" : "icmp";
    return lw_build(builder, &(lw_instruction){op, mask_of(type), {a, b}, .variant = condition});
}

lw_value lw_select(lw_builder *builder, lw_value condition, lw_value a, lw_value b) {
    return lw_build(builder, &(lw_instruction){"select", lw_type_of(builder, a), .operands = {condition, a, b}});
}

lw_value lw_name_value(lw_builder *builder, lw_value value, const char *name) {
    CATCH_BUILDER_FAILURES(builder, 0);
    name_value(builder->ir->function, checked_value(builder, value), name);
    return value;
}

bool describe_node(const Function *function, const Node *node, lw_instruction *instruction) {
    if (!is_instruction(node->op)) return false;
    const Ref *predicate = node_at(function, node->predicate)->args;
    *instruction = (lw_instruction){
        .op = generic_ops[node->op].name,
        .type = node->type,
        .operands = {node->args[0], node->args[1], node->args[2]},
        .mask = predicate[PREDICATE_MASK],
        .length = predicate[PREDICATE_LENGTH],
        .otherwise = predicate[PREDICATE_ELSE],
        .flags = node->flags & meaningful_flags(node->op),
    };
    if (compares(node->op)) instruction->variant = cond_name(node->aux);
    if (joins(node->op)) instruction->variant = generic_ops[node->aux].name;
    if (variant_names(node->op)) instruction->variant = variant_names(node->op)[node->aux];
    if (node->op == OP_SHUFFLE) instruction->shuffle = shuffle_lanes(function, node);
    if (node->op == OP_SLICE) instruction->first_lane = node->aux;
    if (is_access(node->op)) instruction->alignment = 1U << node->access.align_log2;
    if (is_indexed(node->op)) {
        instruction->scale = 1U << node->access.scale_log2;
        instruction->memory_lane = node->access.narrow_lane;
        if (node->access.signed_offsets) instruction->flags |= LW_SIGNED_OFFSETS;
        if (node->access.sign_extends) instruction->flags |= LW_SIGN_EXTENDS;
    }
    return true;
}

bool lw_instruction_of(const lw_builder *builder, lw_value value, lw_instruction *instruction) {
    return describe_node(builder->ir->function, find_node(builder, value), instruction);
}

bool lw_constant_lane(const lw_builder *builder, lw_value value, uint32_t lane, uint64_t *bits) {
    const Node *node = find_node(builder, value);
    if (!is_constant(node) || (!is_scalable(node->type) && lane >= lane_count(node->type))) return false;
    *bits = constant_lane(builder->ir->function, node, lane);
    return true;
}
