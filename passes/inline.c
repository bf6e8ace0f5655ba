#include "passes/inline.h"

#include "ir/rewrite.h"

enum { MAX_INLINE_DEPTH = 16, MAX_INLINE_NODES = 1 << 14 };

// The inline function that the node calls, or NULL.
static Symbol *inline_callee(const Function *function, const Node *node) {
    const Node *address = node_at(function, node->op == OP_CALL ? node->args[0] : 0);
    Symbol *symbol = address->op == OP_SYMBOL ? symbol_at(function->module, address->aux) : NULL;
    return symbol && symbol->is_inline ? symbol : NULL;
}

typedef struct {
    Module *module;
    bool inlines;
    struct {
        bool is_visited, is_open;
        uint32_t size, height; // with all that is inlined into it
    } * facts;
    ARRAY(SymbolId) pending;
    Arena *scratch;
} Survey;

static void demote(Survey *survey, SymbolId id) {
    Symbol *symbol = symbol_at(survey->module, id);
    if (symbol->is_inline) PUSH(survey->scratch, survey->pending, id);
    symbol->is_inline = false;
}

static bool takes_arguments(const Function *caller, const Node *call, const Function *callee) {
    const Refs *params = &block_at(callee, 0)->params;
    uint32_t left = params->count;
    for (Ref list = call->args[1]; list; list = node_at(caller, list)->args[1]) {
        if (!left) return false;
        const Node *argument = node_at(caller, list), *param = node_at(callee, params->items[--left]);
        if (node_at(caller, argument->args[0])->type != param->type) return false;
        if ((argument->flags ^ param->flags) & FLAG_BYVAL) return false;
    }
    return !left;
}

static bool gives_result(const Node *result, const Function *callee) {
    return result->aux < callee->results.count && callee->results.items[result->aux] == result->type;
}

// A copy that `byval` asks for can be left out only if nothing could tell.
static bool is_inlinable(const Function *function) {
    uint32_t attributes = symbol_at(function->module, function->symbol)->attributes;
    if (attributes & (ATTRIBUTE_STACK_PROTECTOR | ATTRIBUTE_REALIGN_STACK)) return false;
    bool has_copy = false, has_write = false;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        // Such a call is about the frame that it is made from.
        if ((node->op == OP_CALL && node->aux) || is_about_frame(node->op)) return false;
        has_copy |= node->op == OP_PARAM && node->flags & FLAG_BYVAL;
        has_write |= has_trait(function, node, TRAIT_WRITES);
    }
    return block_at(function, 0)->exit == EXIT_RETURN && !(has_copy && has_write);
}

static void visit(Survey *survey, SymbolId id, unsigned depth);

static void visit_call(Survey *survey, SymbolId caller, const Node *call, unsigned depth) {
    const Function *function = symbol_at(survey->module, caller)->function;
    SymbolId id = node_at(function, call->args[0])->aux;
    const Function *callee = symbol_at(survey->module, id)->function;
    bool fits = survey->inlines && depth < MAX_INLINE_DEPTH && !survey->facts[id].is_open &&
                takes_arguments(function, call, callee) && (survey->facts[id].is_visited || is_inlinable(callee));
    if (fits) visit(survey, id, depth + 1);
    if (!fits || survey->facts[id].size > MAX_INLINE_NODES || survey->facts[id].height >= MAX_INLINE_DEPTH) {
        demote(survey, id);
        return;
    }
    survey->facts[caller].size = (uint32_t)min_of(survey->facts[caller].size + survey->facts[id].size, INT32_MAX);
    survey->facts[caller].height = (uint32_t)max_of(survey->facts[caller].height, survey->facts[id].height + 1);
}

static void note_use(Survey *survey, const Function *function, Ref ref) {
    if (node_at(function, ref)->op == OP_SYMBOL) demote(survey, node_at(function, ref)->aux);
}

static void visit(Survey *survey, SymbolId id, unsigned depth) {
    const Function *function = symbol_at(survey->module, id)->function;
    if (survey->facts[id].is_visited) return;
    survey->facts[id].is_visited = survey->facts[id].is_open = true;
    survey->facts[id].size = function->nodes.count;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        for (unsigned i = node->op == OP_CALL; i < operand_count(function, node); i++)
            note_use(survey, function, node->args[i]);
        if (inline_callee(function, node)) visit_call(survey, id, node, depth);
        const Symbol *callee = node->op == OP_RESULT ? inline_callee(function, node_at(function, node->args[0])) : NULL;
        if (callee && !gives_result(node, callee->function)) demote(survey, callee->function->symbol);
    }
    FOR_EACH (const Block, block, function->blocks) {
        note_use(survey, function, block->value);
        FOR_EACH (const Edge, edge, block->edges)
            for (uint32_t i = 0; i < edge->args.count; i++) note_use(survey, function, edge->args.items[i]);
    }
    survey->facts[id].is_open = false;
}

void settle_inlining(Module *module, bool inlines, Arena *scratch) {
    if (!module->has_inline_functions) return;
    Survey survey = {.module = module, .inlines = inlines, .scratch = scratch};
    survey.facts = arena_zeroed(scratch, module->symbols.count * sizeof *survey.facts);
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->function && !symbol->is_inline) PUSH(scratch, survey.pending, id);
        if (symbol->is_retained) demote(&survey, id);
        if (symbol->alias) demote(&survey, symbol->alias->target);
        for (uint32_t i = 0; symbol->data && i < symbol->data->relocations.count; i++)
            demote(&survey, symbol->data->relocations.items[i].symbol);
    }
    while (survey.pending.count) visit(&survey, survey.pending.items[--survey.pending.count], 0);
}

static uint32_t copy_list(Function *to, const Function *from, ListId list) {
    const Interned *items = interned(&from->lists, list);
    return intern(&to->lists, to->arena, items->bytes, items->size);
}

static Ref copy_node(Builder *builder, const Function *callee, Node node, const Ref *renamed) {
    Function *function = builder->function;
    for (unsigned i = 0; i < operand_count(callee, &node); i++) node.args[i] = renamed[node.args[i]];
    node.predicate = renamed[node.predicate];
    if (node.op == OP_PREDICATE) return build_predicate(builder, node.args[0], node.args[1], node.args[2]);
    if (node.op == OP_LANES || node.op == OP_PACKED || node.op == OP_SHUFFLE || node.op == OP_NATIVE_SHUFFLE)
        node.aux = copy_list(function, callee, node.aux);
    return node.block == NO_BLOCK ? build_verbatim(builder, &node) : build(builder, &node);
}

// Builds the callee of `call`, whose operands are already in `outer`, and returns its results.
static const Ref *expand_call(Builder *builder, const Function *caller, const Node *call, const Ref *outer) {
    const Function *callee = inline_callee(caller, call)->function;
    const Block *entry = block_at(callee, 0);
    Ref *renamed = NEW_ZEROED(builder->scratch, Ref, callee->nodes.count);
    const Ref **results = NEW_ZEROED(builder->scratch, const Ref *, callee->nodes.count);
    uint32_t left = entry->params.count, first_slot = builder->function->slots.count;
    for (Ref list = call->args[1]; list; list = node_at(caller, list)->args[1])
        renamed[entry->params.items[--left]] = outer[node_at(caller, list)->args[0]];
    if (callee->lane_mask_line) builder->function->lane_mask_line = callee->lane_mask_line;
    for (uint32_t i = 0; i < callee->slots.count; i++)
        add_slot(builder->function, callee->slots.items[i].size, callee->slots.items[i].alignment);
    for (Ref ref = 1; ref < callee->nodes.count; ref++) {
        Node node = *node_at(callee, ref);
        if (node.op == OP_SLOT) node.aux += first_slot;
        if (node.op == OP_PARAM || (node.block && node.block != NO_BLOCK)) continue;
        if (inline_callee(callee, &node))
            results[ref] = expand_call(builder, callee, &node, renamed);
        else if (node.op == OP_RESULT && results[node.args[0]])
            renamed[ref] = results[node.args[0]][node.aux];
        else
            renamed[ref] = copy_node(builder, callee, node, renamed);
    }
    const Refs *returned = &entry->edges.items[0].args;
    Ref *values = NEW_ARRAY(builder->scratch, Ref, returned->count + 1);
    for (uint32_t i = 0; i < returned->count; i++) values[i] = renamed[returned->items[i]];
    return values;
}

typedef struct {
    Rewrite rewrite;
    const Ref **results; // by old call
} Inliner;

static void inline_in_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    (void)id;
    const Ref **results = ((Inliner *)rewrite)->results;
    for (const Ref *ref = nodes; ref < nodes + count; ref++) {
        const Node *node = node_at(&rewrite->old, *ref);
        if (inline_callee(&rewrite->old, node)) {
            rewrite->builder.line = node->line;
            results[*ref] = expand_call(&rewrite->builder, &rewrite->old, node, rewrite->renamed);
        } else if (node->op == OP_RESULT && results[node->args[0]]) {
            rewrite->renamed[*ref] = results[node->args[0]][node->aux];
        } else {
            rewrite_node(rewrite, *ref);
        }
    }
}

static bool calls_inline_function(const Function *function) {
    for (Ref ref = 1; function->module->has_inline_functions && ref < function->nodes.count; ref++)
        if (inline_callee(function, node_at(function, ref))) return true;
    return false;
}

void inline_calls(PassContext *context, Function *function) {
    if (!calls_inline_function(function)) return;
    // Without a machine, pointers keep the type that callees expect. Regions wait until the callees' accesses are seen.
    PassContext portable = {.scratch = context->scratch, .stage.has_regions = true};
    Inliner inliner = {.results = NEW_ZEROED(context->scratch, const Ref *, function->nodes.count)};
    begin_rewrite(&inliner.rewrite, &portable, function);
    inliner.rewrite.visit_block = inline_in_block;
    finish_rewrite(&inliner.rewrite);
}
