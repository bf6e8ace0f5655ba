// Shrinks a failing program. Each attempt reads the text, makes one small edit to the graph, and prints it again,
// which drops whatever has died.
#include "ir/builder.h"
#include "ir/print.h"
#include "ir/typecheck.h"
#include "test/fuzz/fuzz.h"

// Returns whether it applies. `site` counts nodes or blocks.
typedef bool Edit(Function *function, uint32_t site);

static bool is_value(const Node *node) { return node->type && node->block != NO_BLOCK && !is_pointer(node->type); }

static void replace_uses(Function *function, Ref old, Ref new) {
    for (Ref ref = old + 1; ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        for (unsigned i = 0; i < operand_count(function, node); i++)
            if (node->args[i] == old) node->args[i] = new;
    }
    for (BlockId id = 0; id < function->blocks.count; id++) {
        Block *block = block_at(function, id);
        if (block->value == old) block->value = new;
        for (uint32_t edge = 0; edge < block->edges.count; edge++) {
            Refs *args = &block->edges.items[edge].args;
            for (uint32_t i = 0; i < args->count; i++)
                if (args->items[i] == old) args->items[i] = new;
        }
    }
}

// The printer does not mind that the new node comes after its users, as long as it belongs to no block.
static Ref add_constant(Function *function, Type type, uint32_t bits) {
    PUSH(function->arena, function->nodes, (Node){.op = OP_CONST, .type = type, .args = {bits}, .block = NO_BLOCK});
    return function->nodes.count - 1;
}

static bool take_one_edge(Function *function, uint32_t site, bool takes_last) {
    if (site >= function->blocks.count || block_at(function, site)->edges.count < 2) return false;
    Block *block = block_at(function, site);
    block->edges.items += takes_last ? block->edges.count - 1 : 0;
    block->edges.count = 1;
    block->exit = EXIT_JUMP;
    block->value = 0;
    return true;
}

static bool take_first_edge(Function *function, uint32_t site) { return take_one_edge(function, site, false); }
static bool take_last_edge(Function *function, uint32_t site) { return take_one_edge(function, site, true); }

// Joins a block with a successor that only it jumps to.
static bool merge_blocks(Function *function, uint32_t site) {
    if (site >= function->blocks.count || block_at(function, site)->exit != EXIT_JUMP) return false;
    Block *block = block_at(function, site);
    BlockId next = block->edges.items[0].target;
    const Block *successor = block_at(function, next);
    if (next == site || analyze_cfg(function, function->arena)->blocks[next].predecessor_count != 1) return false;
    for (uint32_t i = 0; i < successor->params.count; i++)
        replace_uses(function, successor->params.items[i], block->edges.items[0].args.items[i]);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (node_at(function, ref)->block == next) node_at(function, ref)->block = site;
    Refs params = block->params;
    *block = *successor;
    block->params = params;
    return true;
}

static bool remove_effect(Function *function, uint32_t site) {
    Node *node = node_at(function, site);
    if (!has_trait(function, node, TRAIT_WRITES)) return false;
    *node = (Node){.block = NO_BLOCK};
    for (Ref ref = site + 1; ref < function->nodes.count; ref++) {
        Node *result = node_at(function, ref);
        if (result->op == OP_RESULT && result->args[0] == site)
            *result = (Node){.op = OP_CONST, .type = result->type, .block = NO_BLOCK};
    }
    return true;
}

// Makes a store show an operand of its value instead.
static bool store_operand(Function *function, uint32_t site, unsigned index) {
    Node *store = node_at(function, site);
    const Node *value = node_at(function, store->args[0]);
    if (store->op != OP_STORE || store->predicate || index >= operand_count(function, value) ||
        !is_value(node_at(function, value->args[index])))
        return false;
    store->args[0] = value->args[index];
    return true;
}

static bool store_first_operand(Function *function, uint32_t site) { return store_operand(function, site, 0); }
static bool store_second_operand(Function *function, uint32_t site) { return store_operand(function, site, 1); }

static bool use_operand(Function *function, uint32_t site, unsigned index) {
    const Node *node = node_at(function, site);
    if (index >= operand_count(function, node) || node_at(function, node->args[index])->type != node->type ||
        !node->type)
        return false;
    replace_uses(function, site, node->args[index]);
    return true;
}

static bool use_first_operand(Function *function, uint32_t site) { return use_operand(function, site, 0); }
static bool use_second_operand(Function *function, uint32_t site) { return use_operand(function, site, 1); }

static bool use_constant(Function *function, uint32_t site, uint32_t bits) {
    if (!is_value(node_at(function, site)) && node_at(function, site)->op != OP_LANES) return false;
    replace_uses(function, site, add_constant(function, node_at(function, site)->type, bits));
    return true;
}

static bool use_zero(Function *function, uint32_t site) { return use_constant(function, site, 0); }
static bool use_one(Function *function, uint32_t site) { return use_constant(function, site, 1); }

static bool use_load(Function *function, uint32_t site) {
    Node *node = node_at(function, site);
    if (!is_value(node) || node->type == LANE_I1 || node->op == OP_PARAM || (node->op == OP_LOAD && !node->predicate))
        return false;
    *node = (Node){.op = OP_LOAD,
                   .type = node->type,
                   .args = {block_at(function, 0)->params.items[0]},
                   .access.align_log2 = floor_log2(lane_bits(node->type) / 8),
                   .block = node->block};
    return true;
}

static bool remove_predicate(Function *function, uint32_t site) {
    Node *node = node_at(function, site);
    if (!node->predicate) return false;
    node->predicate = 0;
    return true;
}

static bool remove_part(Function *function, uint32_t site, unsigned part) {
    Node *node = node_at(function, site);
    if (node->op != OP_PREDICATE || !node->args[part]) return false;
    node->args[part] = 0;
    return true;
}

static bool remove_mask(Function *function, uint32_t site) { return remove_part(function, site, PREDICATE_MASK); }
static bool remove_length(Function *function, uint32_t site) { return remove_part(function, site, PREDICATE_LENGTH); }
static bool remove_else(Function *function, uint32_t site) { return remove_part(function, site, PREDICATE_ELSE); }

static bool remove_flags(Function *function, uint32_t site) {
    Node *node = node_at(function, site);
    if (!node->flags) return false;
    node->flags = 0;
    return true;
}

typedef struct {
    Fuzzer *fuzzer;
    Case *best, *attempt;
    Arena *arena;
} Shrinker;

bool fail_alike(const Case *a, const Case *b) {
    enum { TELLING_LENGTH = 80 };
    const char *x = a->message, *y = b->message;
    for (unsigned i = 0; i < TELLING_LENGTH && *x; i++, x++, y++) {
        x += strspn(x, "0123456789");
        y += strspn(y, "0123456789");
        if (*x != *y) return false;
        if (!*x) break;
    }
    return !strcmp(a->stage, b->stage);
}

static bool keep_if_failing(Shrinker *shrinker, const Module *module) {
    Text text = {.arena = shrinker->arena};
    print_module(&text, module, module->arena);
    Case *attempt = shrinker->attempt;
    attempt->seed = shrinker->best->seed;
    attempt->text = text_finish(&text);
    if (!strcmp(attempt->text, shrinker->best->text)) return false;
    check_cases(shrinker->fuzzer, attempt, 1);
    if (attempt->state != CASE_FAILED || !fail_alike(attempt, shrinker->best)) return false;
    *shrinker->best = *attempt;
    return true;
}

// From the last site to the first, since an edit renumbers mostly what comes after it.
static bool try_everywhere(Shrinker *shrinker, Edit *edit, SymbolId symbol) {
    bool has_shrunk = false;
    for (uint32_t site = UINT32_MAX; site--;) {
        lw_module *module = read_program(shrinker->fuzzer, shrinker->best->text);
        Function *function = symbol < module->ir->symbols.count ? symbol_at(module->ir, symbol)->function : NULL;
        site = (uint32_t)min_of(site, function ? function->nodes.count - 1 : 0);
        while (site && !edit(function, site)) site--;
        if (site || (function && edit(function, 0))) has_shrunk |= keep_if_failing(shrinker, module->ir);
        lw_module_destroy(module);
    }
    return has_shrunk;
}

// Returns the number of symbols, or 0 if the text cannot be read.
static uint32_t remove_symbols(Shrinker *shrinker) {
    for (SymbolId id = 0;; id++) {
        lw_module *module = read_program(shrinker->fuzzer, shrinker->best->text);
        uint32_t count = module ? module->ir->symbols.count : 0;
        if (id < count) {
            Symbol *symbol = symbol_at(module->ir, id);
            *symbol = (Symbol){.name = symbol->name};
            id -= keep_if_failing(shrinker, module->ir);
        }
        lw_module_destroy(module);
        if (id + 1 > count) return count;
    }
}

void reduce_case(Fuzzer *fuzzer, Case *failed, Arena *arena) {
    enum { MOST_ROUNDS = 6 };
    static Edit *const edits[] = {
        remove_effect,
        take_first_edge,
        take_last_edge,
        merge_blocks,
        store_first_operand,
        store_second_operand,
        use_first_operand,
        use_second_operand,
        use_load,
        use_zero,
        use_one,
        remove_predicate,
        remove_mask,
        remove_length,
        remove_else,
        remove_flags,
    };
    Shrinker shrinker = {fuzzer, failed, new_cases(1), arena};
    bool has_shrunk = true;
    for (unsigned round = 0; has_shrunk && round < MOST_ROUNDS; round++) {
        has_shrunk = false;
        uint32_t symbol_count = remove_symbols(&shrinker);
        for (size_t edit = 0; edit < COUNT_OF(edits); edit++)
            for (SymbolId id = symbol_count; id--;) has_shrunk |= try_everywhere(&shrinker, edits[edit], id);
    }
}
