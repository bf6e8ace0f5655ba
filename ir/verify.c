#include "ir/verify.h"

#include "ir/cfg.h"
#include "ir/names.h"
#include "ir/typecheck.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    const Function *function;
    Arena *scratch;
    const Cfg *cfg;
    const uint32_t *uses;
} Verifier;

PRINTF_LIKE(3, 4) _Noreturn static void reject(const Verifier *verifier, uint32_t line, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const Function *function = verifier->function;
    fail_at(verifier->scratch->failure, line ? line : function->line, 0, "in @%s: %s",
            symbol_at(function->module, function->symbol)->name, message);
}

// Checks the indices, so that the analyses can follow them.
static void verify_node_links(const Verifier *verifier, Ref ref) {
    const Function *function = verifier->function;
    const Node *node = node_at(function, ref);
    if (node->op >= OP_FIRST_TARGET + function->module->target_ops.count)
        reject(verifier, node->line, "there is no operation %u", node->op);
    if (node->op == OP_NONE) return;
    const OpInfo *info = op_info(function, node->op);
    if (info->traits & TRAIT_FLOATING ? node->block != NO_BLOCK : node->block >= function->blocks.count)
        reject(verifier, node->line, "'%s' is in the wrong block", info->name);
    if (node->op == OP_CONST) return;
    for (unsigned i = 0; i < 3; i++) {
        if (node->args[i] >= ref) reject(verifier, node->line, "'%s' comes before its operand", info->name);
        if (node->args[i] && i >= info->operand_count)
            reject(verifier, node->line, "'%s' has too many operands", info->name);
    }
    if (node->predicate && (node->predicate >= ref || node_at(function, node->predicate)->op != OP_PREDICATE))
        reject(verifier, node->line, "'%s' has a malformed predicate", info->name);
}

static void verify_block_links(const Verifier *verifier, BlockId id) {
    static const uint8_t edge_counts[] = {[EXIT_JUMP] = 1, [EXIT_BRANCH] = 2, [EXIT_SWITCH] = 1, [EXIT_RETURN] = 1, 0};
    const Function *function = verifier->function;
    const Block *block = block_at(function, id);
    if (block->exit > EXIT_UNREACHABLE ||
        (block->exit == EXIT_SWITCH ? !block->edges.count : block->edges.count != edge_counts[block->exit]))
        reject(verifier, block->line, "%s has the wrong number of edges for its exit",
               describe_block(function, id).text);
    for (uint32_t i = 0; i < block->edges.count; i++) {
        BlockId target = block->edges.items[i].target;
        if (target == 0)
            reject(verifier, block->line, "%s jumps to the entry block", describe_block(function, id).text);
        if (block->exit == EXIT_RETURN ? target != NO_BLOCK : target >= function->blocks.count)
            reject(verifier, block->line, "%s jumps to a block that does not exist", describe_block(function, id).text);
    }
}

static Type type_at_exit(const Verifier *verifier, const Block *block, Ref ref) {
    if (ref >= verifier->function->nodes.count)
        reject(verifier, block->line, "an exit uses a node that does not exist");
    return node_at(verifier->function, ref)->type;
}

static void verify_params(const Verifier *verifier, BlockId id, bool *is_param) {
    const Function *function = verifier->function;
    const Block *block = block_at(function, id);
    for (uint32_t i = 0; i < block->params.count; i++) {
        Ref ref = block->params.items[i];
        if (ref >= function->nodes.count || node_at(function, ref)->op != OP_PARAM ||
            node_at(function, ref)->block != id || is_param[ref] || !is_value_type(node_at(function, ref)->type))
            reject(verifier, block->line, "parameter %u of %s is malformed", i + 1, describe_block(function, id).text);
        is_param[ref] = true;
    }
}

typedef struct {
    char text[sizeof(Description) + sizeof "a jump to "];
} EdgeName;

static EdgeName describe_edge(const Function *function, const Edge *edge) {
    if (edge->target == NO_BLOCK) return (EdgeName){"'ret'"};
    EdgeName name = {"a jump"};
    if (block_name(function, edge->target))
        snprintf(name.text, sizeof name.text, "a jump to %s", describe_block(function, edge->target).text);
    return name;
}

static void verify_edge_shape(const Verifier *verifier, const Block *block, const Edge *edge) {
    const Function *function = verifier->function;
    bool returns = edge->target == NO_BLOCK;
    uint32_t count = returns ? function->results.count : block_at(function, edge->target)->params.count;
    if (edge->args.count != count)
        reject(verifier, block->line, "%s passes %u values instead of %u", describe_edge(function, edge).text,
               edge->args.count, count);
    for (uint32_t i = 0; i < count; i++) type_at_exit(verifier, block, edge->args.items[i]);
}

static void verify_exit_shape(const Verifier *verifier, BlockId id) {
    const Block *block = block_at(verifier->function, id);
    Type tested = type_at_exit(verifier, block, block->value);
    if (block->exit == EXIT_NONE)
        reject(verifier, block->line, "%s has no exit", describe_block(verifier->function, id).text);
    if (block->exit == EXIT_BRANCH && tested != LANE_I1)
        reject(verifier, block->line, "the condition of 'branch' must be i1, not %s", type_name(tested).text);
    for (uint32_t i = 0; i < block->edges.count; i++) verify_edge_shape(verifier, block, &block->edges.items[i]);
    if (block->exit != EXIT_SWITCH) return;
    if (!is_integer(tested) || is_vector(tested))
        reject(verifier, block->line, "'switch' needs a scalar integer, not %s", type_name(tested).text);
    for (uint32_t i = 1; i < block->edges.count; i++)
        if (block->edges.items[i].value & ~lane_ones(tested))
            reject(verifier, block->line, "a case does not fit %s", type_name(tested).text);
    if (find_repeated_case(block, verifier->scratch)) reject(verifier, block->line, "'switch' has a case twice");
}

// A front end that sets no lines is told of blocks.
_Noreturn static void reject_use(const Verifier *verifier, Ref ref, BlockId user, uint32_t line) {
    const Function *function = verifier->function;
    const Node *node = node_at(function, ref);
    const char *op = op_info(function, node->op)->name, *name = value_name(function, ref);
    if (node->line && !function->names)
        reject(verifier, line, "the '%s' of line %u does not dominate this use", op, node->line);
    reject(verifier, line, "the '%s' %s%sin %s does not dominate its use in %s", op,
           name ? describe_name(name).text : "", name ? " " : "", describe_block(function, node->block).text,
           describe_block(function, user).text);
}

static void verify_use(const Verifier *verifier, Ref ref, BlockId user, uint32_t line) {
    const Node *node = node_at(verifier->function, ref);
    if (ref && node->op == OP_NONE) reject(verifier, line, "a deleted node is used");
    if (node->block == user || node->block == NO_BLOCK) return;
    if (!is_reachable(verifier->cfg, node->block) || !dominates(verifier->cfg, node->block, user))
        reject_use(verifier, ref, user, line);
}

static void verify_node(const Verifier *verifier, const Node *node) {
    const Function *function = verifier->function;
    for (unsigned i = 0; i < operand_count(function, node); i++)
        verify_use(verifier, node->args[i], node->block, node->line);
    verify_use(verifier, node->predicate, node->block, node->line);
    TypeFault fault;
    if (!check_node_types(function, node, node_at(function, node->predicate)->args, &fault))
        reject(verifier, node->line, "%s", fault.message);
}

static void verify_tail_call(const Verifier *verifier, Ref ref) {
    const Function *function = verifier->function;
    const Node *call = node_at(function, ref);
    const Block *block = block_at(function, call->block);
    if (block->exit != EXIT_RETURN) reject(verifier, call->line, "the block of a 'must_tail' call must end in 'ret'");
    for (Ref later = ref + 1; later < function->nodes.count; later++) {
        const Node *node = node_at(function, later);
        if (node->block == call->block && has_effect(function, node))
            reject(verifier, node->line, "nothing with an effect can follow a 'must_tail' call");
        if (node->op == OP_RESULT && node->args[0] == ref && node->aux >= function->results.count)
            reject(verifier, call->line, "a 'must_tail' call must have the results of its caller");
    }
    const Refs *results = &block->edges.items[0].args;
    for (uint32_t i = 0; i < results->count; i++) {
        const Node *result = node_at(function, results->items[i]);
        if (result->op != OP_RESULT || result->args[0] != ref || result->aux != i)
            reject(verifier, block->line, "'ret' must return just the results of the 'must_tail' call");
    }
}

static void verify_exit_values(const Verifier *verifier, BlockId id) {
    const Function *function = verifier->function;
    const Block *block = block_at(function, id);
    verify_use(verifier, block->value, id, block->line);
    FOR_EACH (const Edge, edge, block->edges)
        for (uint32_t i = 0; i < edge->args.count; i++) {
            Ref param = edge->target == NO_BLOCK ? 0 : block_at(function, edge->target)->params.items[i];
            if (param && !verifier->uses[param]) continue;
            Type expected = param ? node_at(function, param)->type : function->results.items[i];
            Type found = node_at(function, edge->args.items[i])->type;
            if (found != expected || !found)
                reject(verifier, block->line, "value %u of %s must be %s, not %s", i + 1,
                       describe_edge(function, edge).text, type_name(expected).text, type_name(found).text);
            verify_use(verifier, edge->args.items[i], id, block->line);
        }
}

// count_uses trusts that a live parameter is in its block's list, so it gets a copy where the others are undefs.
static const uint32_t *count_uses_of_listed(const Verifier *verifier, const bool *is_param) {
    const Function *function = verifier->function;
    Function copy = *function;
    copy.nodes.items = arena_copy(verifier->scratch, function->nodes.items, function->nodes.count * sizeof(Node));
    for (Ref ref = 1; ref < copy.nodes.count; ref++)
        if (node_at(&copy, ref)->is_effect != has_effect(&copy, node_at(&copy, ref)))
            reject(verifier, node_at(&copy, ref)->line, "a node has gained or lost an effect since it was built");
    for (Ref ref = 1; ref < copy.nodes.count; ref++)
        if (node_at(&copy, ref)->op == OP_PARAM && !is_param[ref]) node_at(&copy, ref)->op = OP_UNDEF;
    const uint32_t *uses = count_uses(&copy, verifier->cfg, verifier->scratch);
    for (Ref ref = 1; ref < copy.nodes.count; ref++)
        if (uses[ref] && node_at(function, ref)->op == OP_PARAM && !is_param[ref])
            reject(verifier, node_at(function, ref)->line, "a parameter is not one of a reachable block");
    return uses;
}

// Dead nodes and unreachable blocks mean nothing, so only their links are checked.
void verify_function(const Function *function, Arena *scratch) {
    Verifier verifier = {.function = function, .scratch = scratch};
    if (!function->blocks.count) reject(&verifier, 0, "there is no entry block");
    for (Ref ref = 1; ref < function->nodes.count; ref++) verify_node_links(&verifier, ref);
    for (BlockId id = 0; id < function->blocks.count; id++) verify_block_links(&verifier, id);

    const Cfg *cfg = verifier.cfg = analyze_cfg(function, scratch);
    bool *is_param = NEW_ZEROED(scratch, bool, function->nodes.count);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        verify_params(&verifier, cfg->order[i], is_param);
        verify_exit_shape(&verifier, cfg->order[i]);
    }

    verifier.uses = count_uses_of_listed(&verifier, is_param);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (verifier.uses[ref] || (is_param[ref] && !node_at(function, ref)->block))
            verify_node(&verifier, node_at(function, ref));
    for (uint32_t i = 0; i < cfg->reachable_count; i++) verify_exit_values(&verifier, cfg->order[i]);
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op == OP_CALL && node->aux & CALL_MUST_TAIL && verifier.uses[ref]) verify_tail_call(&verifier, ref);
    }
}

static void verify_data(const Module *module, const Symbol *symbol, Failure *failure) {
    const Data *data = symbol->data;
    if (symbol->function) fail_at(failure, symbol->line, 0, "@%s is both a function and data", symbol->name);
    if (!is_power_of_two(data->alignment))
        fail_at(failure, symbol->line, 0, "the alignment of @%s is not a power of two", symbol->name);
    uint64_t end = 0;
    for (uint32_t i = 0; i < data->relocations.count; i++) {
        const Relocation *relocation = &data->relocations.items[i];
        bool overlaps = relocation->offset < end;
        end = relocation->offset + pointer_bits(module) / 8;
        if (overlaps || end > data->size || relocation->symbol >= module->symbols.count)
            fail_at(failure, symbol->line, 0, "@%s has a malformed relocation", symbol->name);
    }
}

static bool is_all_zeros(const Data *data) {
    for (uint64_t i = 0; data->bytes && i < data->size; i++)
        if (data->bytes[i]) return false;
    return !data->relocations.count;
}

// What is wrong with the symbol, or NULL.
static const char *symbol_fault(const Module *module, const Symbol *symbol) {
    if (symbol->linkage == LINKAGE_INTERNAL && symbol->visibility) return "is internal, so it can have no visibility";
    if (symbol->linkage == LINKAGE_COMMON &&
        (!symbol->data || symbol->data->read_only || !is_all_zeros(symbol->data) || symbol->section || symbol->comdat))
        return "is common, so it must be writable zeros, with no section or comdat";
    if (symbol->threading && (symbol->function || symbol->linkage == LINKAGE_COMMON))
        return "is thread-local, so it can be neither a function nor common";
    if (symbol->personality && !symbol_at(module, symbol->personality - 1)->data)
        return "must have data of this module as its personality";
    if (!symbol->alias) return NULL;
    const Symbol *target = symbol_at(module, symbol->alias->target);
    if (!symbol->threading != !target->threading) return "must be thread-local if, and only if, what it names is";
    if (!target->function && !target->data) return "must be an alias of a function or data that this module defines";
    return target->linkage == LINKAGE_COMMON ? "cannot be an alias of common data" : NULL;
}

static void verify_sharing(const Module *module, SymbolId id, bool wants_own, uint32_t line, Failure *failure) {
    const Symbol *symbol = symbol_at(module, id);
    if (!symbol->threading == !wants_own) return;
    fail_at(failure, line, 0,
            wants_own ? "@%.100s is not thread-local" : "@%.100s is thread-local, so only 'thread_address' can name it",
            symbol->name);
}

static void verify_symbol_use(const Function *function, Ref ref, bool wants_own, uint32_t line, Failure *failure) {
    const Node *node = node_at(function, ref);
    if (node->op == OP_SYMBOL) verify_sharing(function->module, node->aux, wants_own, line, failure);
}

static void verify_thread_local_uses(const Module *module, const Symbol *user, Failure *failure) {
    for (uint32_t i = 0; user->data && i < user->data->relocations.count; i++)
        verify_sharing(module, user->data->relocations.items[i].symbol, false, user->line, failure);
    const Function *function = user->function;
    if (!function) return;
    FOR_EACH (const Node, node, function->nodes)
        for (unsigned i = 0; i < operand_count(function, node); i++)
            verify_symbol_use(function, node->args[i], node->op == OP_THREAD_ADDRESS, node->line, failure);
    FOR_EACH (const Block, block, function->blocks)
        for (uint32_t i = 0; i < block->edges.count; i++)
            FOR_EACH (const Ref, argument, block->edges.items[i].args)
                verify_symbol_use(function, *argument, false, block->line, failure);
}

bool verify_thread_locals(const Module *module, Failure *failure) {
    bool has_any = false;
    FOR_EACH (const Symbol, symbol, module->symbols) has_any |= symbol->threading;
    for (SymbolId id = 0; has_any && id < module->symbols.count; id++)
        verify_thread_local_uses(module, symbol_at(module, id), failure);
    return has_any;
}

void verify_symbols(const Module *module, Failure *failure) {
    verify_thread_locals(module, failure);
    FOR_EACH (const Symbol, symbol, module->symbols) {
        const char *fault = symbol_fault(module, symbol);
        if (fault) fail_at(failure, symbol->line, symbol->line != 0, "@%.100s %s", symbol->name, fault);
    }
}

void verify_module(const Module *module, Arena *scratch) {
    verify_symbols(module, scratch->failure);
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->data) verify_data(module, symbol, scratch->failure);
        if (symbol->function) verify_function(symbol->function, scratch);
    }
}
