#include "passes/loops/steps.h"

// These bound the work of copying an expression, and keep the arithmetic on steps from overflowing.
enum { MAX_SIZE = 16, MAX_STEP = 1 << 24 };
enum { NO_WRAP = FLAG_NSW | FLAG_NUW };

Ref *first_argument(const Loops *loops, BlockId header, uint32_t param) {
    return &block_at(loops->function, loops->by_header[header].preheader)->edges.items[0].args.items[param];
}

Ref *next_argument(const Loops *loops, BlockId header, uint32_t param) {
    Predecessor latch = loops->by_header[header].latch;
    return &block_at(loops->function, latch.block)->edges.items[latch.edge].args.items[param];
}

static bool is_counting_type(Type type) { return !is_vector(type) && is_integer(type) && lane_bits(type) >= 16; }

// The constant second operand if it is small, else 0.
static int64_t small_operand(const Function *function, const Node *node) {
    const Node *constant = node_at(function, node->args[1]);
    if (constant->op != OP_CONST) return 0;
    int64_t value = const_signed(constant);
    return value >= -MAX_STEP && value <= MAX_STEP ? value : 0;
}

static void find_counters(const Loops *loops, BlockId header, Stepping *steps) {
    const Function *function = loops->function;
    const Refs *params = &block_at(function, header)->params;
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *next = node_at(function, *next_argument(loops, header, i));
        if (next->op != OP_ADD || next->args[0] != params->items[i] || !is_counting_type(next->type)) continue;
        // What is built from the first value may be renumbered to before its user, and would drag a later one along.
        Ref first = *first_argument(loops, header, i);
        if (first > params->items[i] && operand_count(function, node_at(function, first))) continue;
        int64_t step = small_operand(function, next);
        uint8_t flags = next->flags & (step < 0 ? FLAG_NSW : NO_WRAP);
        steps[params->items[i]] = (Stepping){.step = (int32_t)step, .flags = flags, .param = i};
    }
}

// False if the operand changes in some other way.
static bool operand_steps(const Loops *loops, const Stepping *steps, BlockId header, Ref operand, Stepping *result) {
    BlockId home = node_at(loops->function, operand)->block;
    bool is_invariant = is_invariant_at(loops->cfg, header, home);
    *result = is_invariant ? (Stepping){.flags = NO_WRAP} : steps[operand];
    return is_invariant || (result->step && loops->cfg->blocks[home].loop == header);
}

static Stepping derive(const Loops *loops, const Stepping *steps, const Node *node, BlockId header) {
    Stepping a, b, none = {0};
    if (!operand_steps(loops, steps, header, node->args[0], &a) ||
        !operand_steps(loops, steps, header, node->args[1], &b))
        return none;
    int64_t step, factor = small_operand(loops->function, node);
    unsigned flags = a.flags & b.flags & node->flags, size = a.size + b.size + (node->op != OP_TRUNC);
    switch (node->op) {
    case OP_ADD: step = (int64_t)a.step + b.step; break;
    case OP_SUB: step = (int64_t)a.step - b.step; break;
    case OP_SHL: step = factor > 0 && factor < 15 ? a.step * (INT64_C(1) << factor) : 0; break;
    case OP_MUL:
        step = a.step * factor;
        flags &= factor < 0 ? FLAG_NSW : NO_WRAP;
        break;
    case OP_SEXT:
    case OP_ZEXT:
        step = a.flags & (node->op == OP_SEXT ? FLAG_NSW : FLAG_NUW) ? a.step : 0;
        flags = 0;
        break;
    case OP_AND:
        // Rounding down keeps a step that is a multiple already.
        step = factor < 0 && is_power_of_two((uint64_t)-factor) && a.step % factor == 0 ? a.step : 0;
        flags = 0;
        break;
    case OP_TRUNC:
        step = a.step;
        flags = 0;
        break;
    default: return none;
    }
    if (size > MAX_SIZE || step < -MAX_STEP || step > MAX_STEP) return none;
    return (Stepping){.step = (int32_t)step, .size = (uint8_t)size, .flags = (uint8_t)flags};
}

Stepping *find_steps(const Loops *loops) {
    const Cfg *cfg = loops->cfg;
    Stepping *steps = NEW_ZEROED(loops->context->scratch, Stepping, loops->node_count);
    for (BlockId id = 0; id < cfg->block_count; id++)
        if (cfg->blocks[id].loop == id && loops->by_header[id].latch.block != NO_BLOCK) find_counters(loops, id, steps);
    FOR_EACH (const Ref, ref, loops->in_loops) {
        const Node *node = node_at(loops->function, *ref);
        if (!(steps[node->args[0]].step | steps[node->args[1]].step) || !is_counting_type(node->type)) continue;
        BlockId header = cfg->blocks[node->block].loop;
        if (header != NO_BLOCK) steps[*ref] = derive(loops, steps, node, header);
    }
    return steps;
}

typedef struct {
    const Loops *loops;
    const Stepping *steps;
    Builder *builder;
    BlockId header;
} Copier;

// An extension moves down to the leaves: the narrow sum might wrap on the first trip, if that trip skips it.
static Ref copy_first(const Copier *copier, Ref value, Op extension, Type type) {
    Builder *builder = copier->builder;
    const Node *node = node_of(builder, value);
    if (is_invariant_at(copier->loops->cfg, copier->header, node->block))
        return build_cast(builder, extension, type, value);
    Ref a = node->args[0], b = node->args[1];
    switch (node->op) {
    case OP_PARAM:
        return build_cast(builder, extension, type,
                          *first_argument(copier->loops, copier->header, copier->steps[value].param));
    case OP_SEXT:
    case OP_ZEXT: return copy_first(copier, a, node->op, type);
    case OP_TRUNC: return build_cast(builder, OP_TRUNC, type, copy_first(copier, a, extension, type_of(builder, a)));
    default:
        a = copy_first(copier, a, extension, type);
        return build_binary(builder, node->op, a, copy_first(copier, b, extension, type));
    }
}

Ref build_first_value(const Loops *loops, const Stepping *steps, Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    Copier copier = {loops, steps, builder, loops->cfg->blocks[node->block].loop};
    return copy_first(&copier, value, OP_SEXT, node->type);
}
