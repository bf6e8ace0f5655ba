// Turns the variables of stack slots into values. As in Cytron's algorithm, a variable gets a block parameter on the
// iterated dominance frontier of its stores, where it is live. A walk of the dominator tree then finds the definition
// that each load sees.
//
// The work for a variable grows with its live range, and n variables can each be live in n blocks. So there is an
// allowance that grows with the function, and a slot that would overdraw it stays in memory.
#include "passes/passes.h"

#include "ir/rewrite.h"
#include "passes/slot_variables.h"

// A slot whose address was only kept in promoted ones goes in the next round.
enum { MAX_ROUNDS = 4 };
// In steps along an edge: what all variables share, and what each has for itself. An argument on an edge costs more, as
// every later pass handles it.
enum { BASE_ALLOWANCE = 1 << 18, ALLOWANCE_PER_NODE = 64, ALLOWANCE_PER_ACCESS = 16, ARGUMENT_COST = 16 };

typedef uint32_t DefinitionId; // 0 means that nothing was stored yet
typedef ARRAY(uint32_t) Numbers;

typedef struct {
    Numbers variables; // that get a parameter here
    // 1 more than the latest variable that was live on entry here, stored here, or followed through here.
    uint32_t live, stored, followed;
    DefinitionId **sent; // by edge: what it passes to the new parameters of its target
} BlockState;

// The blocks that store a variable, and those that load it before they store it.
typedef struct {
    Numbers stores, loads;
} Accesses;

typedef struct {
    uint32_t variable;
    DefinitionId earlier;
    uint32_t end; // of the dominator subtree where the change holds
} Change;

typedef struct {
    Rewrite rewrite;
    SlotVariables slots;
    Arena *scratch;
    BlockNodes nodes;
    BlockState *blocks;
    DefinitionId **definitions; // by access, then by covered variable: what a load sees or a store makes
    Refs values;                // by definition
    DefinitionId *present;      // by variable
    ARRAY(Change) changes;
    int64_t allowance;
    Numbers roots, work, joins; // of the variable at hand; `roots` is a heap of positions, the last on top
} Promoter;

static bool ends_with(const Numbers *numbers, uint32_t number) {
    return numbers->count && numbers->items[numbers->count - 1] == number;
}

static void list_accesses(const Promoter *promoter, Accesses *accesses) {
    for (BlockId id = 0; id < promoter->rewrite.cfg->block_count; id++)
        for (uint32_t i = promoter->nodes.start[id]; i < promoter->nodes.start[id + 1]; i++) {
            Ref ref = promoter->nodes.refs[i];
            VariableRange range = promoter->slots.covered[ref];
            bool is_store = node_at(&promoter->rewrite.old, ref)->op == OP_STORE;
            for (Accesses *of = accesses + range.first; of < accesses + range.first + range.count; of++) {
                Numbers *blocks = is_store ? &of->stores : &of->loads;
                if (!ends_with(&of->stores, id) && !ends_with(blocks, id)) PUSH(promoter->scratch, *blocks, id);
            }
        }
}

static bool sees_one_store(const Cfg *cfg, const Accesses *accesses) {
    if (accesses->stores.count != 1) return false;
    BlockId home = accesses->stores.items[0];
    for (uint32_t i = 0; i < accesses->loads.count; i++)
        if (accesses->loads.items[i] == home || !dominates(cfg, home, accesses->loads.items[i])) return false;
    return true;
}

// Walks back from the loads to the stores, and uses up the list of loads. False if that overdraws the allowance.
static bool mark_live_blocks(Promoter *promoter, Accesses *accesses, uint32_t mark) {
    Numbers *work = &accesses->loads;
    for (uint32_t i = 0; i < accesses->stores.count; i++) promoter->blocks[accesses->stores.items[i]].stored = mark;
    for (uint32_t i = 0; i < work->count; i++) promoter->blocks[work->items[i]].live = mark;
    while (work->count) {
        const BlockFacts *facts = &promoter->rewrite.cfg->blocks[work->items[--work->count]];
        if ((promoter->allowance -= facts->predecessor_count) < 0) return false;
        for (uint32_t p = 0; p < facts->predecessor_count; p++) {
            BlockState *state = &promoter->blocks[facts->predecessors[p].block];
            if (state->live == mark || state->stored == mark) continue;
            state->live = mark;
            PUSH(promoter->scratch, *work, facts->predecessors[p].block);
        }
    }
    return true;
}

static void push_root(Promoter *promoter, BlockId id) {
    uint32_t position = promoter->rewrite.cfg->blocks[id].position, at = promoter->roots.count;
    PUSH(promoter->scratch, promoter->roots, position);
    for (uint32_t *heap = promoter->roots.items; at && heap[(at - 1) / 2] < position; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
        heap[(at - 1) / 2] = position;
    }
}

static BlockId pop_root(Promoter *promoter) {
    uint32_t *heap = promoter->roots.items, count = --promoter->roots.count, top = heap[0], at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] < heap[count]) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return promoter->rewrite.cfg->order[top];
}

// Follows a definition through the live blocks that it dominates. Where it gets to any other, a parameter is due.
// Later roots go first, so a block that was followed before has nothing new to show.
static bool follow_root(Promoter *promoter, BlockId root, uint32_t mark) {
    const Cfg *cfg = promoter->rewrite.cfg;
    if (promoter->blocks[root].followed == mark) return true;
    promoter->blocks[root].followed = mark;
    promoter->work.count = 0;
    PUSH(promoter->scratch, promoter->work, root);
    while (promoter->work.count) {
        const Block *block = block_at(&promoter->rewrite.old, promoter->work.items[--promoter->work.count]);
        if ((promoter->allowance -= block->edges.count) < 0) return false;
        FOR_EACH (const Edge, edge, block->edges) {
            if (edge->target == NO_BLOCK || promoter->blocks[edge->target].live != mark) continue;
            BlockState *state = &promoter->blocks[edge->target];
            if (edge->target != root && dominates(cfg, root, edge->target)) {
                if (state->followed != mark) PUSH(promoter->scratch, promoter->work, edge->target);
                state->followed = mark;
            } else if (!ends_with(&state->variables, mark - 1)) {
                PUSH(promoter->scratch, state->variables, mark - 1);
                PUSH(promoter->scratch, promoter->joins, edge->target);
                promoter->allowance -= (int64_t)ARGUMENT_COST * cfg->blocks[edge->target].predecessor_count;
                push_root(promoter, edge->target);
            }
        }
    }
    return promoter->allowance >= 0;
}

static bool place_params_of(Promoter *promoter, uint32_t variable, Accesses *accesses) {
    promoter->allowance = max_of(promoter->allowance, 0) +
                          (int64_t)ALLOWANCE_PER_ACCESS * (accesses->stores.count + accesses->loads.count);
    promoter->roots.count = promoter->joins.count = 0;
    FOR_EACH (const BlockId, id, accesses->stores) push_root(promoter, *id);
    bool fits = mark_live_blocks(promoter, accesses, variable + 1);
    while (fits && promoter->roots.count) fits = follow_root(promoter, pop_root(promoter), variable + 1);
    for (uint32_t i = 0; !fits && i < promoter->joins.count; i++)
        promoter->blocks[promoter->joins.items[i]].variables.count--;
    return fits;
}

// The other variables of such a slot may keep parameters, which are dead.
static void leave_in_memory(Promoter *promoter) {
    SlotVariables *slots = &promoter->slots;
    for (Ref ref = 1; ref < promoter->rewrite.old.nodes.count; ref++)
        if (slots->covered[ref].count && !slots->is_promoted[slots->variables.items[slots->covered[ref].first].slot])
            slots->covered[ref].count = 0;
}

static void place_params(Promoter *promoter) {
    uint32_t count = promoter->slots.variables.count;
    Accesses *accesses = NEW_ZEROED(promoter->scratch, Accesses, count);
    list_accesses(promoter, accesses);
    promoter->allowance = BASE_ALLOWANCE + (int64_t)ALLOWANCE_PER_NODE * promoter->rewrite.old.nodes.count;
    bool has_overdrawn = false;
    for (uint32_t variable = 0; variable < count; variable++) {
        Accesses *of = &accesses[variable];
        if (!of->stores.count || !of->loads.count || sees_one_store(promoter->rewrite.cfg, of)) continue;
        if (place_params_of(promoter, variable, of)) continue;
        promoter->slots.is_promoted[promoter->slots.variables.items[variable].slot] = false;
        has_overdrawn = true;
    }
    if (has_overdrawn) leave_in_memory(promoter);
}

static DefinitionId define(Promoter *promoter, uint32_t variable, BlockId block, Ref value) {
    uint32_t end = promoter->rewrite.cfg->blocks[block].leave;
    PUSH(promoter->scratch, promoter->changes, (Change){variable, promoter->present[variable], end});
    PUSH(promoter->scratch, promoter->values, value);
    return promoter->present[variable] = promoter->values.count - 1;
}

static void trace_block(Promoter *promoter, BlockId id) {
    const Function *old = &promoter->rewrite.old;
    const Block *block = block_at(old, id);
    Builder *builder = &promoter->rewrite.builder;
    BlockState *state = &promoter->blocks[id];
    builder->line = block->line;
    for (uint32_t i = 0; i < state->variables.count; i++) {
        uint32_t variable = state->variables.items[i];
        define(promoter, variable, id, build_param(builder, id, promoter->slots.variables.items[variable].type));
    }
    for (uint32_t i = promoter->nodes.start[id]; i < promoter->nodes.start[id + 1]; i++) {
        Ref ref = promoter->nodes.refs[i];
        VariableRange range = promoter->slots.covered[ref];
        if (!range.count) continue;
        DefinitionId *list = promoter->definitions[ref] = NEW_ARRAY(promoter->scratch, DefinitionId, range.count);
        for (uint32_t variable = range.first; variable < range.first + range.count; variable++)
            *list++ =
                node_at(old, ref)->op == OP_STORE ? define(promoter, variable, id, 0) : promoter->present[variable];
    }
    state->sent = NEW_ARRAY(promoter->scratch, DefinitionId *, block->edges.count);
    for (uint32_t edge = 0; edge < block->edges.count && block->exit != EXIT_RETURN; edge++) {
        const Numbers *wanted = &promoter->blocks[block->edges.items[edge].target].variables;
        state->sent[edge] = NEW_ARRAY(promoter->scratch, DefinitionId, wanted->count);
        for (uint32_t i = 0; i < wanted->count; i++) state->sent[edge][i] = promoter->present[wanted->items[i]];
    }
}

static void trace_definitions(Promoter *promoter) {
    const Cfg *cfg = promoter->rewrite.cfg;
    BlockId *preorder = NEW_ARRAY(promoter->scratch, BlockId, cfg->reachable_count);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) preorder[cfg->blocks[cfg->order[i]].enter] = cfg->order[i];
    promoter->present = NEW_ZEROED(promoter->scratch, DefinitionId, promoter->slots.variables.count);
    PUSH(promoter->scratch, promoter->values, 0);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        while (promoter->changes.count && promoter->changes.items[promoter->changes.count - 1].end <= i) {
            const Change *change = &promoter->changes.items[--promoter->changes.count];
            promoter->present[change->variable] = change->earlier;
        }
        trace_block(promoter, preorder[i]);
    }
}

static Ref value_of(Promoter *promoter, DefinitionId definition, uint32_t variable) {
    if (definition) return promoter->values.items[definition];
    return build_undef(&promoter->rewrite.builder, promoter->slots.variables.items[variable].type);
}

// The same bytes as another type.
static Ref reinterpret(Builder *builder, Ref value, Type type) {
    Type from = type_of(builder, value);
    if (from == type) return value;
    if (is_pointer(from)) value = build_cast(builder, OP_PTRTOINT, stored_type(builder->function, from), value);
    value = build_cast(builder, OP_BITCAST, stored_type(builder->function, type), value);
    return is_pointer(type) ? build_cast(builder, OP_INTTOPTR, type, value) : value;
}

static Type integer_as_large(const Builder *builder, Type type) {
    return integer_lane(8 * stored_size(builder->function, type));
}

// `whole` as a vector with the lanes that `part` has in memory.
static Ref in_lanes_of(Builder *builder, Ref whole, Type part) {
    Lane lane = lane_of(stored_type(builder->function, part));
    return reinterpret(builder, whole,
                       vector_of(lane, stored_size(builder->function, type_of(builder, whole)) / type_bytes(lane)));
}

static Ref take_part(Builder *builder, Ref whole, uint32_t offset, Type type) {
    if (is_vector(type_of(builder, whole))) {
        Ref lanes = in_lanes_of(builder, whole, type);
        unsigned first = offset * 8 / lane_bits(type_of(builder, lanes));
        Ref part = is_vector(type) ? build_slice(builder, lanes, first, lane_count(type))
                                   : build_extract(builder, lanes, first);
        return reinterpret(builder, part, type);
    }
    Ref bits = reinterpret(builder, whole, integer_as_large(builder, type_of(builder, whole)));
    bits = build_binary(builder, OP_LSHR, bits, build_const(builder, type_of(builder, bits), offset * UINT64_C(8)));
    return reinterpret(builder, build_resize(builder, integer_as_large(builder, type), bits, false), type);
}

// The bytes of `whole` that the part goes to are zero.
static Ref put_part(Builder *builder, Ref whole, uint32_t offset, Ref part) {
    Type type = type_of(builder, part);
    if (!is_vector(type_of(builder, whole))) {
        Ref bits = reinterpret(builder, part, integer_as_large(builder, type));
        bits = build_resize(builder, type_of(builder, whole), bits, false);
        bits = build_binary(builder, OP_SHL, bits, build_const(builder, type_of(builder, bits), offset * UINT64_C(8)));
        return build_binary(builder, OP_OR, whole, bits);
    }
    Ref lanes = in_lanes_of(builder, whole, type);
    part = reinterpret(builder, part, stored_type(builder->function, type));
    unsigned first = offset * 8 / lane_bits(type_of(builder, lanes)), end = first + lane_count(type);
    unsigned count = lane_count(type_of(builder, lanes));
    if (!is_vector(type)) return build_insert(builder, lanes, part, first);
    if (first) part = build_concat(builder, build_slice(builder, lanes, 0, first), part);
    return end < count ? build_concat(builder, part, build_slice(builder, lanes, end, count - end)) : part;
}

static Ref replace_access(Builder *builder, const Node *node) {
    Promoter *promoter = (Promoter *)builder;
    VariableRange range = promoter->slots.covered[promoter->rewrite.current];
    if (!range.count || (node->op != OP_LOAD && node->op != OP_STORE)) return 0;
    const DefinitionId *definitions = promoter->definitions[promoter->rewrite.current];
    const Variable *variables = &promoter->slots.variables.items[range.first];
    if (node->op == OP_STORE) {
        for (uint32_t i = 0; i < range.count; i++)
            promoter->values.items[definitions[i]] =
                range.count == 1
                    ? reinterpret(builder, node->args[0], variables->type)
                    : take_part(builder, node->args[0], variables[i].offset - variables->offset, variables[i].type);
        return node->args[0];
    }
    if (range.count == 1) return reinterpret(builder, value_of(promoter, *definitions, range.first), node->type);
    Ref whole = is_vector(node->type) ? build_undef(builder, stored_type(builder->function, node->type))
                                      : build_const(builder, integer_as_large(builder, node->type), 0);
    for (uint32_t i = 0; i < range.count; i++)
        if (definitions[i])
            whole = put_part(builder, whole, variables[i].offset - variables->offset,
                             promoter->values.items[definitions[i]]);
    return reinterpret(builder, whole, node->type);
}

// The new parameters come before a block's old ones. The rewrite may have dropped or swapped edges.
static void pass_variables(Promoter *promoter, BlockId id) {
    Function *function = promoter->rewrite.builder.function;
    const Block *block = block_at(function, id), *old = block_at(&promoter->rewrite.old, id);
    for (uint32_t index = 0; index < block->edges.count && block->exit != EXIT_RETURN; index++) {
        Edge *edge = &block->edges.items[index];
        const Numbers *wanted = &promoter->blocks[edge->target].variables;
        if (!wanted->count) continue;
        uint32_t old_index = index, count = wanted->count + edge->args.count;
        while (old->edges.items[old_index].target != edge->target) old_index = (old_index + 1) % old->edges.count;
        Ref *args = NEW_ARRAY(function->arena, Ref, count);
        for (uint32_t i = 0; i < count; i++)
            args[i] = i < wanted->count ? value_of(promoter, promoter->blocks[id].sent[old_index][i], wanted->items[i])
                                        : edge->args.items[i - wanted->count];
        edge->args = (Refs){args, count, count};
    }
}

static void remove_slots(Function *function, const bool *is_promoted, Arena *scratch) {
    uint32_t *renumbered = NEW_ARRAY(scratch, uint32_t, function->slots.count), count = 0;
    for (uint32_t slot = 0; slot < function->slots.count; slot++) {
        renumbered[slot] = count;
        if (!is_promoted[slot]) function->slots.items[count++] = function->slots.items[slot];
    }
    function->slots.count = count;
    FOR_EACH (Node, node, function->nodes) {
        if (node->op != OP_SLOT) continue;
        if (is_promoted[node->aux]) node->op = OP_UNDEF;
        node->aux = node->op == OP_SLOT ? renumbered[node->aux] : 0;
    }
}

static void promote(Function *function, const SlotVariables *slots, Arena *scratch) {
    // Without a machine pointers stay pointers, so that a later pass can assign regions with more to go on.
    PassContext context = {.scratch = scratch, .stage.has_regions = true};
    Promoter promoter = {.slots = *slots,
                         .scratch = scratch,
                         .blocks = NEW_ZEROED(scratch, BlockState, function->blocks.count),
                         .definitions = NEW_ARRAY(scratch, DefinitionId *, function->nodes.count)};
    Rewrite *rewrite = &promoter.rewrite;
    begin_rewrite(rewrite, &context, function);
    promoter.nodes = list_block_nodes(&rewrite->old, rewrite->old_uses, scratch);
    place_params(&promoter);
    trace_definitions(&promoter);
    rewrite->builder.rewrite = replace_access;
    finish_rewrite(rewrite);
    for (uint32_t i = 0; i < rewrite->cfg->reachable_count; i++) pass_variables(&promoter, rewrite->cfg->order[i]);
    remove_slots(function, slots->is_promoted, scratch);
}

void promote_slots(PassContext *context, Function *function) {
    for (int round = 0; round < MAX_ROUNDS && function->slots.count; round++) {
        TypeSet refused = context->machine ? context->machine->refused : 0;
        SlotVariables slots = find_slot_variables(function, refused, context->scratch);
        if (slots.has_predicate) {
            unmask_slot_accesses(function, &slots, context->scratch);
            context->stage.is_legal = false;
            slots = find_slot_variables(function, refused, context->scratch);
        }
        if (!slots.has_promoted || slots.has_predicate) return;
        promote(function, &slots, context->scratch);
        context->stage.is_legal = false;
        if (!slots.has_stored_address) return;
    }
}

void promote_whole_slots(Function *function, const Type *types, Arena *scratch) {
    SlotVariables slots = {.covered = NEW_ZEROED(scratch, VariableRange, function->nodes.count),
                           .is_promoted = NEW_ARRAY(scratch, bool, function->slots.count)};
    for (uint32_t slot = 0; slot < function->slots.count; slot++) {
        slots.is_promoted[slot] = types[slot] != LANE_VOID;
        PUSH(scratch, slots.variables, (Variable){types[slot], slot, 0});
    }
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op != OP_LOAD && node->op != OP_STORE) continue;
        const Node *address = node_at(function, node->args[node->op == OP_STORE]);
        if (address->op == OP_SLOT && types[address->aux]) slots.covered[ref] = (VariableRange){address->aux, 1};
    }
    promote(function, &slots, scratch);
}
