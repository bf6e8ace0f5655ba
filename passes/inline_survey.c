// Decides which inline functions are inlined. Each is looked at once, and the limits bound what one call can become.
#include "passes/inline.h"

enum { MAX_INLINE_DEPTH = 64, MAX_INLINE_SIZE = 1 << 14 };

typedef struct {
    bool is_visited, is_open;
    uint32_t size, height; // with all that is inlined into it
} Facts;

typedef struct {
    Module *module;
    bool inlines;
    InlineRemark *remark;
    void *user;
    Facts *facts; // by symbol
    ARRAY(SymbolId) pending;
    Arena *scratch;
} Survey;

static const char has_address[] = "its address is taken", other_signature[] = "a call gives it another signature";

static void demote(Survey *survey, SymbolId id, const char *reason) {
    Symbol *symbol = symbol_at(survey->module, id);
    if (!symbol->is_inline) return;
    symbol->is_inline = false;
    PUSH(survey->scratch, survey->pending, id);
    if (survey->remark) survey->remark(survey->user, symbol, reason);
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

static bool needs_own_frame(const Function *function) {
    uint32_t attributes = symbol_at(function->module, function->symbol)->attributes;
    if (attributes & (ATTRIBUTE_STACK_PROTECTOR | ATTRIBUTE_REALIGN_STACK)) return true;
    FOR_EACH (const Node, node, function->nodes) {
        if (is_about_frame(node->op)) return true;
        if (node->op == OP_CALL && node->aux & (CALL_MUST_TAIL | CALL_RETURNS_TWICE | CALL_CATCHES)) return true;
        // The copy of such a parameter is made as one vector.
        if (node->op == OP_PARAM && node->flags & FLAG_BYVAL && byval_size(node) > MAX_LANES) return true;
    }
    return false;
}

static void visit(Survey *survey, SymbolId id, unsigned depth);

// NULL if nothing is in the way.
static const char *obstacle(Survey *survey, const Function *caller, const Node *call, SymbolId id, unsigned depth) {
    static const char too_deep[] = "inline calls nest too deeply";
    const Function *callee = symbol_at(survey->module, id)->function;
    const Facts *facts = &survey->facts[id];
    if (!survey->inlines) return "the pipeline has no 'inline'";
    if (facts->is_open) return "it is recursive";
    if (depth >= MAX_INLINE_DEPTH) return too_deep;
    if (!takes_arguments(caller, call, callee)) return other_signature;
    if (!facts->is_visited && needs_own_frame(callee)) return "it needs a frame of its own";
    visit(survey, id, depth + 1);
    return facts->size > MAX_INLINE_SIZE ? "it is too large" : facts->height >= MAX_INLINE_DEPTH ? too_deep : NULL;
}

static void grow(Facts *facts, uint32_t size) {
    facts->size = (uint32_t)min_of((int64_t)facts->size + size, INT32_MAX);
}

static void visit_call(Survey *survey, const Function *caller, const Node *call, unsigned depth) {
    SymbolId id = node_at(caller, call->args[0])->aux;
    const char *reason = obstacle(survey, caller, call, id, depth);
    if (reason) demote(survey, id, reason);
    if (!symbol_at(survey->module, id)->is_inline) return;
    Facts *facts = &survey->facts[caller->symbol];
    grow(facts, survey->facts[id].size);
    facts->height = (uint32_t)max_of(facts->height, survey->facts[id].height + 1);
}

static void note_use(Survey *survey, const Function *function, Ref ref) {
    if (node_at(function, ref)->op == OP_SYMBOL) demote(survey, node_at(function, ref)->aux, has_address);
}

static void visit(Survey *survey, SymbolId id, unsigned depth) {
    const Function *function = symbol_at(survey->module, id)->function;
    Facts *facts = &survey->facts[id];
    if (facts->is_visited) return;
    *facts = (Facts){.is_visited = true, .is_open = true, .size = function->nodes.count + function->blocks.count};
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        for (unsigned i = node->op == OP_CALL; i < operand_count(function, node); i++)
            note_use(survey, function, node->args[i]);
        if (inline_callee(function, node)) visit_call(survey, function, node, depth);
        const Symbol *callee = node->op == OP_RESULT ? inline_callee(function, node_at(function, node->args[0])) : NULL;
        if (callee && !gives_result(node, callee->function)) demote(survey, callee->function->symbol, other_signature);
    }
    FOR_EACH (const Block, block, function->blocks) {
        note_use(survey, function, block->value);
        FOR_EACH (const Edge, edge, block->edges) {
            grow(facts, 1 + edge->args.count);
            for (uint32_t i = 0; i < edge->args.count; i++) note_use(survey, function, edge->args.items[i]);
        }
    }
    facts->is_open = false;
}

void settle_inlining(Module *module, bool inlines, InlineRemark *remark, void *user, Arena *scratch) {
    if (!module->has_inline_functions) return;
    Survey survey = {
        module, inlines, remark, user, NEW_ZEROED(scratch, Facts, module->symbols.count), .scratch = scratch};
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->function && !symbol->is_inline) PUSH(scratch, survey.pending, id);
        if (symbol->is_retained) demote(&survey, id, "it is retained");
        if (symbol->alias) demote(&survey, symbol->alias->target, has_address);
        for (uint32_t i = 0; symbol->data && i < symbol->data->relocations.count; i++)
            demote(&survey, symbol->data->relocations.items[i].symbol, has_address);
    }
    while (survey.pending.count) visit(&survey, survey.pending.items[--survey.pending.count], 0);
}
