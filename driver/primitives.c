#include "driver/primitives.h"

#include "driver/primitive_name.h"
#include "ir/builder.h"
#include "ir/verify.h"

enum { MAX_PARAMS = MAX_OPERANDS * MAX_MEMBERS + 1 };

// How the function is really called, since a C compiler passes some types as others, or in memory.
typedef struct {
    Node params[MAX_PARAMS];
    unsigned count;
    Type results[MAX_MEMBERS];
    unsigned result_count;
    uint32_t line;
} Signature;

typedef struct {
    Builder builder;
    const Primitive *primitive;
    const char *name;
} Binder;

static Signature signature_of_body(const Function *function) {
    const Refs *params = &block_at(function, 0)->params;
    Signature signature = {.count = params->count, .line = function->line};
    for (uint32_t i = 0; i < params->count && i < COUNT_OF(signature.params); i++)
        signature.params[i] = *node_at(function, params->items[i]);
    for (; signature.result_count < min_of(function->results.count, MAX_MEMBERS); signature.result_count++)
        signature.results[signature.result_count] = function->results.items[signature.result_count];
    return signature;
}

static Signature signature_of_call(const Function *function, Ref call) {
    Signature signature = {.line = node_at(function, call)->line};
    for (Ref list = node_at(function, call)->args[1]; list; list = node_at(function, list)->args[1]) signature.count++;
    unsigned left = signature.count <= COUNT_OF(signature.params) ? signature.count : 0;
    for (Ref list = node_at(function, call)->args[1]; left; list = node_at(function, list)->args[1]) {
        signature.params[--left] = *node_at(function, list);
        signature.params[left].type = node_at(function, node_at(function, list)->args[0])->type;
    }
    for (const Node *node = node_at(function, call); node < node_at(function, function->nodes.count); node++)
        if (node->op == OP_RESULT && node->args[0] == call && node->aux == signature.result_count &&
            node->aux < MAX_MEMBERS)
            signature.results[signature.result_count++] = node->type;
    return signature;
}

static bool find_signature(const Module *module, SymbolId id, Signature *signature) {
    if (symbol_at(module, id)->function) return *signature = signature_of_body(symbol_at(module, id)->function), true;
    for (SymbolId caller = 0; caller < module->symbols.count; caller++) {
        const Function *function = symbol_at(module, caller)->function;
        for (Ref ref = 1; function && ref < function->nodes.count; ref++) {
            const Node *node = node_at(function, ref),
                       *callee = node_at(function, node->op == OP_CALL ? node->args[0] : 0);
            if (callee->op == OP_SYMBOL && callee->aux == id)
                return *signature = signature_of_call(function, ref), true;
        }
    }
    return false;
}

static _Noreturn void fail_to_fit(const Binder *binder) {
    fail_at(binder->builder.scratch->failure, binder->builder.line, 0, "the arguments or result do not fit %.200s",
            binder->name);
}

static Ref coerce(Binder *binder, Ref value, Type type) {
    Builder *builder = &binder->builder;
    Type from = type_of(builder, value);
    if (from == type) return value;
    if (from == LANE_PTR) return build_op(builder, OP_LOAD, type, value, 0, 0, 0);
    if (!from || is_pointer(from) || is_pointer(type) || is_scalable(from) || is_scalable(type)) fail_to_fit(binder);
    if (type_bits(from) == type_bits(type)) return build_cast(builder, OP_BITCAST, type, value);
    Type bits_before = integer_lane(type_bits(from)), bits_after = integer_lane(type_bits(type));
    if (type_bits(bits_before) != type_bits(from) || type_bits(bits_after) != type_bits(type)) fail_to_fit(binder);
    value = build_resize(builder, bits_after, build_cast(builder, OP_BITCAST, bits_before, value), false);
    return build_cast(builder, OP_BITCAST, type, value);
}

// Outside the IR, a mask is integer lanes of all ones or all zeros.
static Ref as_mask(Binder *binder, Ref lanes) {
    Type type = type_of(&binder->builder, lanes);
    if (!is_vector(type) || !is_integer(type)) fail_to_fit(binder);
    return build_compare(&binder->builder, COND_NE, lanes, build_const(&binder->builder, type, 0));
}

// A predicate may have several bits for each lane, which agree.
static Ref resample(Binder *binder, Ref mask, unsigned count) {
    unsigned given = lane_count(type_of(&binder->builder, mask));
    int16_t lanes[64];
    if (count > COUNT_OF(lanes)) fail_to_fit(binder);
    for (unsigned i = 0; i < count; i++) lanes[i] = (int16_t)(i * given / count);
    return count == given ? mask : build_shuffle(&binder->builder, mask, 0, lanes, count);
}

static Ref build_primitive(Binder *binder, const Ref *operands) {
    Builder *builder = &binder->builder;
    const Primitive *primitive = binder->primitive;
    Node node = primitive->node;
    unsigned count = operand_count(builder->function, &node);
    if (primitive->count != count && !(is_memory_op(node.op) && primitive->count == count + 1)) fail_to_fit(binder);
    if (node.op == OP_TOBITS || node.op == OP_FROMBITS) {
        Type bits = node.op == OP_TOBITS ? node.type : type_of(builder, operands[0]);
        Type lanes = node.op == OP_TOBITS ? type_of(builder, operands[0]) : node.type;
        if (is_vector(bits) || !is_integer(bits) || !is_vector(lanes) || !is_integer(lanes)) fail_to_fit(binder);
        if (node.op == OP_TOBITS)
            return build_cast(builder, OP_TOBITS, bits,
                              resample(binder, as_mask(binder, operands[0]), lane_bits(bits)));
        Ref mask = build_cast(builder, OP_FROMBITS, vector_of(LANE_I1, lane_bits(bits)), operands[0]);
        return build_cast(builder, OP_SEXT, lanes, resample(binder, mask, lane_count(lanes)));
    }
    memcpy(node.args, operands, count * sizeof *operands);
    if (primitive->count > count)
        node.predicate = build_predicate(builder, as_mask(binder, operands[count]), 0,
                                         node.type ? build_const(builder, node.type, 0) : 0);
    return node.op >= OP_FIRST_TARGET ? build(builder, &node) : build_verbatim(builder, &node);
}

static Ref take_meaning(Builder *builder, const Node *node) {
    const OpInfo *info = op_info(builder->function, node->op);
    if (!info->meaning) return 0;
    Ref value = info->meaning(builder, node);
    if (!value || type_of(builder, value) != node->type) fail_to_fit((const Binder *)builder);
    return value;
}

static Ref receive_operand(Binder *binder, Tuple tuple, const Ref *params) {
    Ref records = coerce(binder, params[0], tuple.type);
    for (unsigned i = 1; i < tuple.members; i++)
        records = build_op(&binder->builder, OP_INTERLEAVE, records_of((Tuple){tuple.type, i + 1}), records,
                           coerce(binder, params[i], tuple.type), 0, 0);
    return records;
}

static void return_result(Binder *binder, const Signature *signature, Ref value) {
    Function *function = binder->builder.function;
    Tuple result = binder->primitive->result;
    if (signature->result_count > result.members) fail_to_fit(binder);
    block_at(function, 0)->exit = EXIT_RETURN;
    Edge *edge = add_edge(function, 0, NO_BLOCK);
    for (unsigned i = 0; i < signature->result_count; i++) {
        Ref member = result.members > 1 ? build_op(&binder->builder, OP_FIELD, result.type, value, 0, 0, i) : value;
        PUSH(function->arena, edge->args, coerce(binder, member, signature->results[i]));
        PUSH(function->arena, function->results, signature->results[i]);
    }
}

static Function *build_function(const Module *module, SymbolId id, const Primitive *primitive,
                                const Signature *signature, RuleSet *rewrite, Arena *arena) {
    Function *function = new_function(module, arena, id);
    Binder binder = {.primitive = primitive, .name = symbol_at(module, id)->name};
    Builder *builder = &binder.builder;
    builder_init(builder, function, arena, 16);
    builder->block = add_block(function);
    builder->line = function->line = signature->line;
    builder->rewrite = rewrite;
    if (signature->count > MAX_PARAMS) fail_to_fit(&binder);
    Ref params[MAX_PARAMS] = {0}, operands[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < signature->count; i++) {
        params[i] = build_param(builder, 0, signature->params[i].type);
        node_at(function, params[i])->flags = signature->params[i].flags & (FLAG_BYVAL | FLAG_SRET);
        node_at(function, params[i])->aux = signature->params[i].flags & FLAG_BYVAL ? signature->params[i].aux : 0;
    }
    bool returns_in_memory = signature->count && signature->params[0].flags & FLAG_SRET;
    unsigned next = returns_in_memory;
    for (unsigned i = 0; i < primitive->count; next += primitive->operands[i++].members)
        operands[i] = receive_operand(&binder, primitive->operands[i], params + next);
    if (next != signature->count || (returns_in_memory && primitive->result.members > 1)) fail_to_fit(&binder);
    Ref value = build_primitive(&binder, operands);
    if (returns_in_memory) build_op(builder, OP_STORE, LANE_VOID, value, params[0], 0, 0);
    return_result(&binder, signature, value);
    verify_function(function, arena);
    return function;
}

// The levels and instances of a target share its nodes.
static bool is_of_target(const lw_module *module, const Target *target) {
    return module->target && module->target->machine.ops.ops == target->machine.ops.ops;
}

static void bind(lw_module *module, SymbolId id, Arena *arena) {
    Symbol *symbol = symbol_at(module->ir, id);
    Primitive primitive = {0};
    Signature signature;
    if (!find_signature(module->ir, id, &signature)) return;
    // A body that the text gives stands in for another target's node.
    bool is_known = read_primitive_name(symbol->name, &primitive, arena);
    if (is_known && (!symbol->function || !primitive.target || is_of_target(module, primitive.target))) {
        // Building a node's meaning also shows that the node takes these types.
        Module owner = *module->ir;
        if (primitive.target) owner.target_ops = primitive.target->machine.ops;
        Function *function = build_function(&owner, id, &primitive, &signature, take_meaning, arena);
        function->module = module->ir;
        function->target_ops = module->ir->target_ops.ops;
        if (primitive.target && is_of_target(module, primitive.target))
            function = build_function(module->ir, id, &primitive, &signature, NULL, arena);
        symbol->function = copy_function(function, module->ir->arena);
    } else if (!symbol->function) {
        fail_at(arena->failure, signature.line, 0, "%.200s names no operation or target node", symbol->name);
    }
    symbol->linkage = LINKAGE_INTERNAL;
    symbol->is_inline = module->ir->has_inline_functions = true;
}

static bool is_primitive(const Symbol *symbol) {
    static const char prefix[] = "lanewise.";
    return !symbol->data && !strncmp(symbol->name, prefix, sizeof prefix - 1);
}

void bind_primitives(lw_module *module) {
    for (SymbolId id = 0; id < module->ir->symbols.count; id++)
        if (is_primitive(symbol_at(module->ir, id))) bind(module, id, &module->context->call);
}

void bind_called_primitives(lw_module *module, const Function *function) {
    module->is_broken = true;
    for (const Node *node = function->nodes.items; node < function->nodes.items + function->nodes.count; node++) {
        const Symbol *symbol = node->op == OP_SYMBOL ? symbol_at(module->ir, node->aux) : NULL;
        if (symbol && !symbol->function && is_primitive(symbol)) bind(module, node->aux, function->arena);
    }
    module->is_broken = false;
}
