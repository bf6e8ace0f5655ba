#include "test/rules/instance.h"

#include "ir/fold.h"
#include "ir/rule_runtime.h"
#include "ir/typecheck.h"

enum { TYPE_TRIES = 12, MAX_COMPOUNDS = 3, LOOSE_FLAGS = FLAG_ARCP | FLAG_CONTRACT | FLAG_REASSOC | FLAG_AFN };

// What a value is for, where not just any bits would be of interest.
typedef enum { AS_DATA, AS_MASK, AS_ADDRESS, AS_INDEX } Role;

static Ref make_value(Instance *instance, const Shape *shape, Type type, Role role);

static Builder *builder_of(Instance *instance) { return &instance->rewrite.builder; }
static bool chance(Instance *instance, unsigned odds) { return one_in(&instance->random, odds); }
static unsigned below(Instance *instance, unsigned limit) { return random_below(&instance->random, limit); }

static bool is_test(unsigned op) {
    return op < OP_FIRST_TARGET &&
           (generic_ops[op].signature == SIGNATURE_COMPARE || generic_ops[op].signature == SIGNATURE_INTEGER_TEST);
}
static bool is_store(unsigned op) { return is_access(op) && generic_ops[op].traits & TRAIT_WRITES; }

static bool admits(const Shape *shape, Type type) {
    if (!shape) return true;
    if (!type_in(type, shape->types) || (shape->form == IS_REAL && !is_float(type))) return false;
    if (shape->op >= OP_FIRST_TARGET) return true;
    unsigned signature = generic_ops[shape->op].signature;
    if (is_test(shape->op) || signature == SIGNATURE_INTEGER) return is_integer(type);
    return signature != SIGNATURE_FLOAT || is_float(type);
}

bool admits_root(const Shape *shape, Type type) {
    return is_test(shape->op) || is_store(shape->op) ? admits(shape->parts[0], type) : admits(shape, type);
}

static Ref named_value(const Instance *instance, const Shape *shape) {
    for (unsigned i = 0; shape && shape->name && i < instance->name_count; i++)
        if (!strcmp(instance->names[i].name, shape->name)) return instance->names[i].value;
    return 0;
}

static Ref make_input(Instance *instance, Type type, Role role) {
    Builder *builder = builder_of(instance);
    uint32_t index = block_at(builder->function, 0)->params.count;
    if (index == MAX_INPUTS) return build_const(builder, type, 1);
    instance->is_address[index] = role == AS_ADDRESS;
    return build_param(builder, 0, type);
}

// Guards often want two constants to agree, or to add up to the lane width.
static uint64_t pick_constant(Instance *instance, Type type, Role role) {
    uint64_t last = instance->last_constant, bits = sample_lane(&instance->random, type);
    if (role == AS_INDEX || instance->is_approximate || chance(instance, 8))
        bits = role == AS_INDEX ? below(instance, 1U << below(instance, 5)) : sample_tame_lane(&instance->random, type);
    else if (last && chance(instance, 3))
        bits = (uint64_t[]){last, last, lane_bits(type) - last, ~last, -last, last - 1}[below(instance, 6)];
    return instance->last_constant = bits & lane_ones(type);
}

static Ref make_lanes(Instance *instance, Type type, Role role) {
    uint64_t *lanes = NEW_ARRAY(builder_of(instance)->scratch, uint64_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) {
        lanes[i] = pick_constant(instance, type, role);
        // One zero would make a whole division undefined.
        if (!lanes[i] && lane_bits(type) > 1 && instance->recipe.seed & 1) lanes[i] = 1;
    }
    return build_lanes(builder_of(instance), type, lanes);
}

// An integer about whose bits something is known.
static Ref make_bounded(Instance *instance, Type type) {
    Builder *builder = builder_of(instance);
    if (chance(instance, 2)) {
        Type narrow = with_lane(type, LANE_I1 + below(instance, lane_of(type) - LANE_I1));
        return build_resize(builder, type, make_input(instance, narrow, AS_DATA), chance(instance, 2));
    }
    Op op = (Op[]){OP_AND, OP_OR, OP_SHL, OP_LSHR, OP_ASHR}[below(instance, 5)];
    uint64_t amount = op < OP_SHL ? pick_constant(instance, type, AS_DATA) : below(instance, lane_bits(type));
    Ref input = make_input(instance, type, AS_DATA);
    return build_binary(builder, op, input, build_const(builder, type, amount));
}

// For the C helpers, which look further into a value than any pattern says.
static Ref make_compound(Instance *instance, Type type, Role role) {
    static const Op ops[] = {OP_SHUFFLE, OP_SHUFFLE, OP_SLICE, OP_CONCAT, OP_BITCAST, OP_INSERT, OP_SELECT,
                             OP_EXTRACT, OP_ADD,     OP_ADD,   OP_SUB,    OP_MUL,     OP_SHL,    OP_LSHR,
                             OP_AND,     OP_OR,      OP_XOR,   OP_ZEXT,   OP_SEXT,    OP_TRUNC,  OP_FMUL};
    Shape shape = {.op = ops[below(instance, COUNT_OF(ops))], .types = UINT32_MAX};
    if (role == AS_ADDRESS) shape.op = is_pointer(type) ? OP_PTRADD : OP_ADD;
    instance->compounds++;
    instance->has_vague_operands = true;
    Ref value = make_value(instance, &shape, type, role);
    return value ? value : make_input(instance, type, role);
}

static Ref make_leaf(Instance *instance, Type type, Role role) {
    Builder *builder = builder_of(instance);
    if (role == AS_MASK) return build_cast(builder, OP_SEXT, type, make_input(instance, mask_of(type), role));
    if (instance->recipe.has_plain_leaves) return make_input(instance, type, role);
    if (instance->compounds < MAX_COMPOUNDS && chance(instance, 3)) return make_compound(instance, type, role);
    if (role == AS_ADDRESS || is_pointer(type)) return make_input(instance, type, role);
    if (is_vector(type) && is_integer(type) && chance(instance, 16))
        return build_op(builder, OP_IOTA, type, 0, 0, 0, 0);
    switch (below(instance, 8)) {
    case 0: return build_const(builder, type, pick_constant(instance, type, role));
    case 1: return make_lanes(instance, type, role);
    case 2: return build_cast(builder, OP_SPLAT, type, make_input(instance, lane_of(type), role));
    case 3:
    case 4: return make_input(instance, type, role);
    default:
        return is_integer(type) && lane_bits(type) > 1 ? make_bounded(instance, type)
                                                       : make_input(instance, type, role);
    }
}

static Type address_type(Instance *instance) {
    return instance->recipe.machine ? pointer_integer(instance->recipe.machine) : LANE_PTR;
}

static Type free_lanes(Instance *instance, Type shape, unsigned try) {
    if (!try) return with_lane(shape, instance->recipe.other_lane);
    if (chance(instance, 4)) return with_lane(shape, instance->recipe.type);
    return with_lane(shape, LANE_I1 + below(instance, instance->recipe.machine ? LANE_F64 : LANE_PTR));
}

static Type free_count(Instance *instance, Type type) {
    unsigned count = is_vector(type) ? lane_count(type) : lane_count(instance->recipe.type);
    return vector_of(
        type, (unsigned[]){count, count, 2 * count, (count + 1) / 2, 1 + below(instance, 17)}[below(instance, 5)]);
}

static Type mask_type(Instance *instance, Type governed) {
    const Machine *machine = instance->recipe.machine;
    bool in_lanes = machine && machine->masks == MASKS_IN_LANES && is_vector(governed) && chance(instance, 2);
    return in_lanes ? as_integer(governed) : mask_of(governed);
}

static Type same_size_type(Instance *instance, Type type, unsigned try) {
    Type other = recut(type, free_lanes(instance, type, try));
    return lane_count(other) > MAX_LANES                   ? type
           : lane_count(other) == 1 && chance(instance, 2) ? lane_of(other)
                                                           : other;
}

// A guess, which the type checker then judges. `data` is the type of what a store writes.
static Type propose_operand(Instance *instance, const Node *node, unsigned index, Type data, unsigned try) {
    Type type = node->type, integer = (Type[]){LANE_I32, LANE_I32, LANE_I64, LANE_I8, LANE_I16}[below(instance, 5)];
    switch (node->op) {
    case OP_SELECT: return index ? type : chance(instance, 4) ? LANE_I1 : mask_type(instance, type);
    case OP_PTRADD: return index ? with_lane(type, integer) : type;
    case OP_BITCAST: return same_size_type(instance, type, try);
    case OP_TOBITS: return mask_type(instance, free_count(instance, free_lanes(instance, type, try)));
    case OP_FROMBITS:
    case OP_FIRST: return integer;
    case OP_SPLAT: return lane_of(type);
    case OP_EXTRACT: return index ? integer : free_count(instance, type);
    case OP_INSERT: return index == 2 ? integer : index ? lane_of(type) : type;
    case OP_PERMUTE: return index ? free_lanes(instance, type, try) : free_count(instance, type);
    case OP_CONCAT:
        return vector_of(type, chance(instance, 2) ? lane_count(type) / 2 : below(instance, lane_count(type)));
    case OP_SHUFFLE:
    case OP_SLICE:
    case OP_REDUCE: return free_count(instance, type);
    case OP_ACCUMULATE: return index ? free_count(instance, type) : type;
    case OP_COMPRESS:
    case OP_EXPAND: return index ? mask_type(instance, type) : type;
    case OP_PAIR: return narrower_lanes(type);
    case OP_CRC32C: return index ? free_lanes(instance, type, try) : type;
    case OP_SDOT:
    case OP_UDOT:
    case OP_USDOT: return index ? same_size_type(instance, type, try) : type;
    default: break;
    }
    if (is_access(node->op)) {
        unsigned base = is_store(node->op);
        bool is_indexed = node->op == OP_GATHER || node->op == OP_SCATTER;
        return index < base    ? data
               : index == base ? address_type(instance)
               : is_indexed    ? with_lane(data, integer)
                               : integer;
    }
    if (node->op >= OP_FIRST_TARGET)
        return try < 2               ? type
               : chance(instance, 2) ? free_lanes(instance, type, try)
                                     : same_size_type(instance, type, try);
    if (is_test(node->op) && data) return data;
    return is_test(node->op) || generic_ops[node->op].signature == SIGNATURE_CAST ? free_lanes(instance, type, try)
                                                                                  : type;
}

// Runs, broadcasts, interleavings and noise, all with some lanes left open.
static ListId make_shuffle_list(Instance *instance, unsigned count, unsigned width) {
    Function *function = builder_of(instance)->function;
    int16_t *lanes = NEW_ARRAY(function->arena, int16_t, count);
    unsigned style = below(instance, 5), start = chance(instance, 2) ? 0 : below(instance, width);
    bool has_gaps = chance(instance, 4);
    for (unsigned i = 0; i < count; i++) {
        unsigned lane =
            (unsigned[]){start + i, start, start + 2 * i, i / 2 + i % 2 * width, below(instance, 2 * width)}[style];
        lanes[i] = (int16_t)(has_gaps && chance(instance, 4) ? ANY_LANE : (int)(lane % (2 * width)));
    }
    return intern(&function->lists, function->arena, lanes, count * sizeof *lanes);
}

static uint32_t propose_immediate(Instance *instance, Node *node, Type operand) {
    if (node->op == OP_SHUFFLE) return make_shuffle_list(instance, lane_count(node->type), lane_count(operand));
    if (node->op == OP_SLICE) return chance(instance, 2) ? 0 : below(instance, lane_count(operand));
    if (node->op == OP_GATHER || node->op == OP_SCATTER) {
        node->access = (Access){.scale_log2 = below(instance, 4), .signed_offsets = chance(instance, 2)};
        return node->aux;
    }
    if (node->op >= OP_FIRST_TARGET) return below(instance, 8);
    bool is_reduction = node->op == OP_REDUCE || node->op == OP_ACCUMULATE;
    while (is_reduction) {
        unsigned op = below(instance, OP_FIRST_TARGET);
        if (generic_ops[op].traits & TRAIT_REDUCES &&
            is_float(operand) == (generic_ops[op].signature == SIGNATURE_FLOAT))
            return op;
    }
    while (generic_ops[node->op].signature == SIGNATURE_COMPARE) {
        Cond cond = below(instance, COND_INTEGER) + (is_float(operand) ? 0 : COND_INTEGER);
        if (cond_name(cond)) return cond;
    }
    return 0;
}

// A target node is well typed if its meaning is.
static bool is_well_typed(Instance *instance, const Node *node, const Ref predicate[3]) {
    Builder *builder = builder_of(instance);
    TypeFault fault;
    if (!check_node_types(builder->function, node, predicate, &fault)) return false;
    if (node->op < OP_FIRST_TARGET) return true;
    // A builder of its own, so that a faulty node is never shared with a later meaning, and so goes unchecked.
    Builder apart;
    builder_init(&apart, builder->function, builder->scratch, 0);
    Ref first = builder->function->nodes.count, value = op_info(builder->function, node->op)->meaning(&apart, node);
    for (Ref ref = first; ref < builder->function->nodes.count; ref++) {
        const Node *part = node_of(builder, ref);
        if (!check_node_types(builder->function, part, node_of(builder, part->predicate)->args, &fault)) return false;
    }
    return value && type_of(builder, value) == node->type;
}

static bool operands_share_type(unsigned op) { return op == OP_SHUFFLE || is_test(op); }

// Leaves undefs of the chosen types as the node's operands.
static bool choose_operand_types(Instance *instance, const Shape *shape, Node *node, Type data) {
    Builder *builder = builder_of(instance);
    for (unsigned try = 0; try < TYPE_TRIES; try++) {
        Type types[3] = {0};
        bool is_plausible = true;
        for (unsigned i = 0; i < operand_count(builder->function, node) && is_plausible; i++) {
            Ref named = named_value(instance, shape->parts[i]);
            types[i] = named                                ? type_of(builder, named)
                       : i && operands_share_type(node->op) ? types[0]
                       : i == 2 && is_dot(node->op)         ? types[1]
                       : i && node->op == OP_CONCAT
                           ? vector_of(node->type, lane_count(node->type) - lane_count(types[0]))
                           : propose_operand(instance, node, i, data, try);
            is_plausible = is_value_type(types[i]) && admits(shape->parts[i], types[i]);
            if (is_plausible) node->args[i] = build_undef(builder, types[i]);
        }
        if (!is_plausible) continue;
        node->aux =
            shape->form == HAS_IMMEDIATE ? (uint32_t)shape->integer : propose_immediate(instance, node, types[0]);
        if (is_well_typed(instance, node, (Ref[3]){0})) return true;
    }
    return false;
}

static Role operand_role(const Node *node, unsigned index, Role own) {
    unsigned op = node->op, base = is_store(op);
    if (is_access(op)) return index < base ? AS_DATA : index == base ? AS_ADDRESS : AS_INDEX;
    if (own == AS_MASK && (op == OP_AND || op == OP_OR || op == OP_XOR)) return own;
    if (own == AS_ADDRESS || own == AS_INDEX) return index ? AS_INDEX : own;
    if ((op == OP_SELECT && !index) || op == OP_TOMASK || op == OP_TOBITS ||
        ((op == OP_COMPRESS || op == OP_EXPAND) && index))
        return AS_MASK;
    bool is_index =
        op == OP_FIRST || ((op == OP_EXTRACT || op == OP_PERMUTE) && index) || (op == OP_INSERT && index == 2);
    return is_index ? AS_INDEX : AS_DATA;
}

static bool make_predicate(Instance *instance, const Shape *shape, Node *node, Ref parts[3]) {
    Builder *builder = builder_of(instance);
    bool is_reduction = node->op == OP_REDUCE || node->op == OP_ACCUMULATE;
    Type governed = is_reduction || !node->type ? type_of(builder, node->args[node->op == OP_ACCUMULATE]) : node->type;
    const Type types[3] = {mask_type(instance, governed), LANE_I32, node->type};
    const Role roles[3] = {AS_MASK, AS_INDEX, AS_DATA};
    for (unsigned i = 0; i < 3; i++) {
        const Shape *part = shape->parts[SHAPE_PREDICATE + i];
        if (!part && !(shape->any_predicate && types[i] && chance(instance, 2))) continue;
        parts[i] = make_value(instance, part, types[i], roles[i]);
        if (!parts[i]) return false;
    }
    node->predicate = build_predicate(builder, parts[0], parts[1], parts[2]);
    return true;
}

// Flags that the pattern does not ask for show whether a rule keeps one that it should not.
static unsigned pick_flags(Instance *instance, const Node *node) {
    unsigned op = node->op;
    if (instance->recipe.has_plain_leaves || op >= OP_FIRST_TARGET || !chance(instance, 3)) return 0;
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL || op == OP_TRUNC) return 1 + below(instance, 3);
    bool joins_floats = (op == OP_REDUCE || op == OP_ACCUMULATE) && is_float(node->type);
    if (generic_ops[op].signature != SIGNATURE_FLOAT && op != OP_FCMP && !joins_floats) return 0;
    return below(instance, 2 * FLAG_AFN) & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ | (chance(instance, 3) ? LOOSE_FLAGS : 0));
}

static bool make_node(Instance *instance, const Shape *shape, Node *node, Type data, Role role) {
    Builder *builder = builder_of(instance);
    if (node->op == OP_NATIVE_SHUFFLE || node->op == OP_CALL || node->op == OP_ARGUMENT || node->op == OP_RESULT)
        return false;
    node->flags = (uint16_t)(shape->flags | pick_flags(instance, node));
    instance->is_approximate |= node->flags & LOOSE_FLAGS || (node->op == OP_REDUCE && is_float(node->type));
    instance->has_vague_operands |= node->flags && node != &instance->root;
    instance->touches_memory |= has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES);
    if (!choose_operand_types(instance, shape, node, data)) return false;
    for (unsigned i = 0; i < operand_count(builder->function, node); i++) {
        node->args[i] =
            make_value(instance, shape->parts[i], type_of(builder, node->args[i]), operand_role(node, i, role));
        if (!node->args[i]) return false;
    }
    Ref predicate[3] = {0};
    return make_predicate(instance, shape, node, predicate) && is_well_typed(instance, node, predicate);
}

static Ref make_unnamed(Instance *instance, const Shape *shape, Type type, Role role) {
    Builder *builder = builder_of(instance);
    if (!shape || shape->op == OP_NONE) return make_leaf(instance, type, role);
    if (shape->form == IS_INTEGER) return build_number(builder, type, shape->integer);
    if (shape->form == IS_REAL) return build_float(builder, type, shape->real);
    if (shape->op == OP_CONST) return build_const(builder, type, pick_constant(instance, type, role));
    if (shape->op == OP_LANES) return make_lanes(instance, type, role);
    Node node = {.op = (uint16_t)shape->op, .type = type};
    return make_node(instance, shape, &node, is_access(node.op) ? type : LANE_VOID, role) ? build(builder, &node) : 0;
}

// 0 on failure.
static Ref make_value(Instance *instance, const Shape *shape, Type type, Role role) {
    Ref value = named_value(instance, shape);
    if (value || !admits(shape, type)) return value;
    value = make_unnamed(instance, shape, type, role);
    if (value && shape && shape->name && instance->name_count < MAX_NAMES) {
        instance->names[instance->name_count].name = shape->name;
        instance->names[instance->name_count++].value = value;
    }
    return value;
}

bool instantiate(Instance *instance, const Recipe *recipe, Arena *arena) {
    *instance = (Instance){
        .context = {.scratch = arena, .machine = recipe->machine}, .recipe = *recipe, .random = {recipe->seed}};
    Module *module = new_module(arena);
    if (recipe->machine) {
        module->pointer_bits = recipe->machine->pointer_bits;
        module->target_ops = recipe->machine->ops;
    }
    Function *function = new_function(module, arena, module_symbol(module, "rule", 4));
    if (!function->blocks.count) add_block(function);
    Builder *builder = builder_of(instance);
    builder_init(builder, function, arena, 16);
    builder->machine = recipe->machine;
    instance->rewrite.context = &instance->context;

    const Shape *shape = recipe->shape;
    Node *root = &instance->root;
    if (shape->op < OP_FIRST_TARGET && generic_ops[shape->op].traits & TRAIT_FLOATING) {
        *root = *node_of(builder, make_unnamed(instance, shape, recipe->type, AS_DATA));
        return root->op == shape->op;
    }
    root->op = (uint16_t)shape->op;
    root->type = is_store(shape->op) ? LANE_VOID : recipe->type;
    if (is_test(shape->op))
        root->type = generic_ops[shape->op].signature == SIGNATURE_COMPARE ? mask_type(instance, recipe->type)
                                                                           : mask_of(recipe->type);
    return make_node(instance, shape, root, recipe->type, AS_DATA) && !fold_node(builder, root);
}

Function *finish_instance(Instance *instance, Ref value) {
    Function *function = builder_of(instance)->function;
    block_at(function, 0)->exit = EXIT_RETURN;
    Edge *edge = add_edge(function, 0, NO_BLOCK);
    if (!instance->root.type) return function;
    PUSH(function->arena, function->results, instance->root.type);
    PUSH(function->arena, edge->args, value);
    return function;
}
