// The legalizer is a hook of the builder. For each node it takes one step towards what the machine has, and returns the
// value that stands for the node, or 0 if the node may stay. The nodes of that step come through the hook in turn, so
// one walk finishes the function. docs/architecture.md lists the steps in the order in which they are tried.
//
// What stays true:
// - A value keeps its type and meaning. One that no register holds is a `concat`, `pair` or `tomask` of legal parts,
//   which its users take apart again.
// - An action that has run on a function runs in every later walk, so that no step brings back what it removed.
// - A node with MARK_LEGAL is finished, and later walks copy it without asking.
#include "legalize/legalizer.h"
#include "legalize/shuffles/shuffles.h"

#include <assert.h>
#include <stdio.h>

Type governed_type(const Builder *builder, const Node *node) {
    if (node->op == OP_ACCUMULATE) return type_of(builder, node->args[1]);
    return node->op == OP_REDUCE || node->type == LANE_VOID ? type_of(builder, node->args[0]) : node->type;
}

void remark_lane_by_lane(Builder *builder, const Node *node) {
    Legalizer *legalizer = legalizer_of(builder);
    const PassContext *context = legalizer->rewrite.context;
    if (!context->remark || legalizer->remarked_line == builder->line + 1) return;
    legalizer->remarked_line = builder->line + 1;
    char message[96];
    snprintf(message, sizeof message, "%s on %s goes lane by lane", op_info(builder->function, node->op)->name,
             type_name(governed_type(builder, node)).text);
    context->remark(context->user, builder->line, message);
}

static Ref expand_by_rule(Builder *builder, const Node *node) {
    Ref value = builder->machine->expand ? builder->machine->expand(builder, node) : 0;
    if (!value && builder->machine->most_vscale) value = expand_scalable(builder, node);
    if (!value) value = structure_expand(builder, node);
    return value ? value : generic_expand(builder, node);
}

Ref expand_node(Builder *builder, const Node *node) {
    Ref value = freeze_open_operand(builder, node);
    if (!value) value = expand_by_rule(builder, node);
    if (value) return value;
    const OpInfo *info = op_info(builder->function, node->op);
    if (info->meaning) return info->meaning(builder, node);
    if (is_barrier(node->op)) refuse_node(builder, node);
    bool is_memory = info->traits & (TRAIT_READS | TRAIT_WRITES) && node->op != OP_CALL;
    if (node->predicate && !is_memory) return remove_predicate(builder, node);
    // All that follows counts lanes.
    if (is_scalable(governed_type(builder, node)) || is_scalable(type_of(builder, node->args[0])))
        refuse_node(builder, node);
    if (is_memory) return expand_access(builder, node);
    switch (node->op) {
    case OP_REDUCE:
    case OP_ACCUMULATE: return expand_reduction(builder, node);
    case OP_BITCAST: return expand_bitcast(builder, node);
    case OP_FIRST: return first_lanes_by_compare(builder, node->type, node->args[0], 32);
    case OP_INSERT: return insert_by_select(builder, node);
    case OP_EXTRACT:
    case OP_PERMUTE:
    case OP_COMPRESS:
    case OP_EXPAND: return through_memory(builder, node);
    default:
        if (!(info->traits & TRAIT_LANEWISE) || !is_vector(node->type) || builder->machine->has_remote_lanes)
            refuse_node(builder, node);
        return lane_by_lane(builder, node);
    }
}

enum { HAS_MASK = 1, HAS_WIDE_VECTOR = 2, HAS_WIDE_INTEGER = 4, HAS_REFUSED = 8, HAS_UNDEF = 16 };

static void tabulate_types(TypeTable *table, const Machine *machine) {
    *table = (TypeTable){.machine_name = machine->name, .size = machine->max_lanes[LANE_I16]};
    for (Type kind = 0; kind < TYPE_KINDS; kind++) {
        bool is_real = lane_of(kind) < LANE_KINDS, is_paired = needs_pair(machine, kind);
        table->kinds[kind].facts = (is_mask(kind) ? HAS_MASK : 0) | (is_paired ? HAS_WIDE_INTEGER : 0) |
                                   (type_in(kind, machine->refused) ? HAS_REFUSED : 0);
        table->kinds[kind].widest =
            is_real && is_vector(kind) && !is_paired ? vector_of(kind, machine->max_lanes[lane_of(kind)]) : UINT32_MAX;
        if (!table->kinds[kind].facts) table->ordinary |= 1U << kind;
    }
}

static const TypeTable *type_table(const PassContext *context) {
    Memo *memo = context->memo;
    const Machine *machine = context->machine;
    if (memo && !memo->types) memo->types = NEW_ZEROED(memo->arena, TypeTable, 1);
    TypeTable *table = memo ? memo->types : NEW_ZEROED(context->scratch, TypeTable, 1);
    if (table->machine_name != machine->name || table->size != machine->max_lanes[LANE_I16])
        tabulate_types(table, machine);
    return table;
}

static inline unsigned classify_type(const Legalizer *legalizer, Type type) {
    return legalizer->types.kinds[type % TYPE_KINDS].facts |
           (type > legalizer->types.kinds[type % TYPE_KINDS].widest) * HAS_WIDE_VECTOR;
}

static inline unsigned classify(Builder *builder, const Node *node) {
    const Legalizer *legalizer = legalizer_of(builder);
    unsigned facts = classify_type(legalizer, node->type);
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        if (!node->args[i]) break;
        const Node *operand = node_of(builder, node->args[i]);
        if (operand->type != node->type) facts |= classify_type(legalizer, operand->type);
        if (operand->op == OP_UNDEF) facts |= HAS_UNDEF;
    }
    if (node->predicate)
        facts |= classify_type(legalizer, type_of(builder, predicate_part(builder->function, node, PREDICATE_MASK)));
    return facts;
}

APART static bool can_compare(Builder *builder, const Node *node) {
    Type type = type_of(builder, node->args[0]);
    Node probe = {.op = OP_SETCC,
                  .type = node->type,
                  .args = {node->args[0], node->args[0]},
                  .aux = is_float(type) ? COND_FOEQ : COND_EQ};
    return builder->machine->is_native(builder, &probe);
}

// Interleaved accesses stand for several registers at once. Only a machine that has them gets any, so they are legal.
static bool is_on_records(Op op) {
    return op == OP_LOAD_FIELDS || op == OP_STORE_FIELDS || op == OP_FIELD || op == OP_INTERLEAVE;
}

// Whether a target's own node reads or writes several registers at once, and so must not be split.
static bool is_selected_whole(Builder *builder, const Node *node) {
    bool takes_records = false;
    for (unsigned i = 0; i < 3; i++) takes_records |= node_of(builder, node->args[i])->op == OP_INTERLEAVE;
    if (!takes_records && (node->predicate || !has_trait(builder->function, node, TRAIT_READS))) return false;
    bool is_native = builder->machine->is_native(builder, node);
    if (takes_records && !is_native) refuse_node(builder, node);
    return is_native;
}

// For a node whose types all fit registers.
static inline Ref legalize_operation(Builder *builder, const Node *node, unsigned actions) {
    switch (node->op) {
    case OP_FREEZE:
    case OP_OPAQUE:
    case OP_BARRIER: return 0;
    case OP_ICMP:
    case OP_FCMP:
        if (node->predicate || !can_compare(builder, node))
            return actions & LEGALIZE_OPS ? expand_node(builder, node) : 0;
        return actions & LEGALIZE_SETCC ? lower_compare(builder, node) : 0;
    case OP_SHUFFLE:
    case OP_SLICE:
    case OP_CONCAT:
        if (builder->machine->is_native(builder, node)) return 0;
        if (builder->machine->has_remote_lanes) return actions & LEGALIZE_OPS ? expand_node(builder, node) : 0;
        // Where a mask's layout follows from its lane count, its users get time to reach through to the parts.
        if (is_mask(node->type) && (!builder->machine->spread_bits || node->op == OP_SHUFFLE) && actions & LEGALIZE_OPS)
            return expand_node(builder, node);
        if (is_mask(node->type)) return actions & LEGALIZE_SHUFFLES ? expand_node(builder, node) : 0;
        return actions & LEGALIZE_SHUFFLES ? lower_shuffle(builder, node) : 0;
    case OP_SCALED_SLICE:
    case OP_SCALED_CONCAT:
        return actions & LEGALIZE_SHUFFLES && !builder->machine->is_native(builder, node) ? expand_node(builder, node)
                                                                                          : 0;
    case OP_TOBITS: {
        // Lanes may stand for a mask, even on a machine that keeps its own as bits.
        Type lanes = type_of(builder, node->args[0]);
        if (is_mask(lanes) || builder->machine->masks == MASKS_IN_LANES || !(actions & LEGALIZE_OPS)) break;
        Ref mask = build_compare(builder, COND_NE, node->args[0], build_const(builder, lanes, 0));
        return build_cast(builder, OP_TOBITS, node->type, mask);
    }
    case OP_SELECT:
    case OP_AND:
    case OP_OR: {
        Ref value = actions & LEGALIZE_SETCC ? absorb_inversion(builder, node) : 0;
        if (value) return value;
        break;
    }
    default: break;
    }
    return actions & LEGALIZE_OPS && !builder->machine->is_native(builder, node) ? expand_node(builder, node) : 0;
}

static bool has_wide_vector(const Builder *builder, const Node *node) {
    bool fits = type_fits(builder, node->type);
    for (unsigned i = 0; i < 3; i++) fits &= type_fits(builder, type_of(builder, node->args[i]));
    return !fits;
}

APART static Ref take_step(Builder *builder, const Node *node, unsigned facts, unsigned actions) {
    const Machine *machine = builder->machine;
    if (node->op == OP_ARGUMENT) return legalize_argument(builder, node);
    if (node->op == OP_RESULT) return legalize_result(builder, node);
    Ref settled = facts & HAS_UNDEF ? settle_undef_operand(builder, node) : 0;
    if (settled) return settled;
    if (node->predicate && !machine->has_length && predicate_part(builder->function, node, PREDICATE_LENGTH)) {
        if (actions & LEGALIZE_LENGTH) return fold_length_into_mask(builder, node);
        actions &= LEGALIZE_TYPES;
    }
    if (facts & HAS_REFUSED) refuse_node(builder, node);
    if (facts & HAS_MASK && machine->masks == MASKS_IN_LANES && !is_on_scaled_lanes(builder, node)) {
        if (actions & LEGALIZE_MASKS) return put_masks_in_lanes(builder, node);
        actions &= LEGALIZE_TYPES | LEGALIZE_SETCC;
    }
    // To the table of types, every vxNT is too wide.
    if (machine->most_vscale && !has_wide_vector(builder, node)) facts &= ~HAS_WIDE_VECTOR;
    if (!(facts & (HAS_WIDE_INTEGER | HAS_WIDE_VECTOR))) return legalize_operation(builder, node, actions);
    if (!(actions & LEGALIZE_TYPES)) return 0;
    Ref value = machine->split ? machine->split(builder, node) : 0;
    if (!value && machine->most_vscale && is_on_scaled_lanes(builder, node)) return split_scalable(builder, node);
    return value ? value : facts & HAS_WIDE_INTEGER ? split_words(builder, node) : split_lanes(builder, node);
}

APART static Ref legalize_in_general(Builder *builder, const Node *node) {
    Legalizer *legalizer = legalizer_of(builder);
    bool is_ordinary = !node->predicate;
    if (node->op >= OP_LOAD_FIELDS) {
        if (needs_platform(node->op)) {
            if (node->op != OP_PREFETCH && !builder->machine->is_native(builder, node)) refuse_node(builder, node);
            return 0;
        }
        if (is_on_records(node->op) || (node->op >= OP_FIRST_TARGET && is_selected_whole(builder, node))) return 0;
        is_ordinary &= node->op != OP_ARGUMENT && node->op != OP_RESULT;
    }
    unsigned facts = classify(builder, node), actions = legalizer->actions;
    enter_rules(&legalizer->rewrite);
    Ref value =
        is_ordinary && !facts ? legalize_operation(builder, node, actions) : take_step(builder, node, facts, actions);
    assert(!value || !node->type || type_of(builder, value) == node->type);
    return leave_rules(&legalizer->rewrite, value);
}

// Most nodes are arithmetic that the machine's table has for any operands.
static Ref legalize_node(Builder *builder, const Node *node) {
    const Legalizer *legalizer = legalizer_of(builder);
    bool is_listed = node->op < OP_FIRST_TARGET && !node->predicate &&
                     type_in(node->type, builder->machine->native_types[node->op] & legalizer->types.ordinary);
    if (!is_listed || node->type > legalizer->types.kinds[node->type % TYPE_KINDS].widest)
        return legalize_in_general(builder, node);
    bool may_absorb = legalizer->actions & LEGALIZE_SETCC && (node->op == OP_AND || node->op == OP_OR);
    bool has_undef = is_undef_value(builder, node->args[0]) || is_undef_value(builder, node->args[1]) ||
                     is_undef_value(builder, node->args[2]);
    return may_absorb || has_undef ? legalize_in_general(builder, node) : 0;
}

// An action may build what only those before it can finish, so it brings them along.
static unsigned with_prerequisites(const Machine *machine, unsigned actions) {
    if (actions & LEGALIZE_OPS) actions |= LEGALIZE_TYPES;
    if (actions & LEGALIZE_TYPES && machine->masks == MASKS_IN_LANES) actions |= LEGALIZE_MASKS;
    if (actions & (LEGALIZE_MASKS | LEGALIZE_TYPES)) actions |= LEGALIZE_LENGTH;
    return actions;
}

// Compares and shuffles got their mark from `legalize-ops`, but still await `invert-setcc` and `lower-shuffles`.
static void unmark_unlowered(Function *function) {
    static const bool waits[OP_FIRST_TARGET] = {
        [OP_ICMP] = true,  [OP_FCMP] = true,   [OP_SELECT] = true,       [OP_SHUFFLE] = true,
        [OP_SLICE] = true, [OP_CONCAT] = true, [OP_SCALED_SLICE] = true, [OP_SCALED_CONCAT] = true};
    for (Node *node = function->nodes.items, *end = node + function->nodes.count; node != end; node++)
        node->marks &= node->op < OP_FIRST_TARGET && waits[node->op] ? ~MARK_LEGAL : ~0;
}

void legalize(PassContext *context, Function *function, unsigned actions) {
    const Machine *machine = context->machine;
    if (function->lane_mask_line && machine->masks != MASKS_IN_LANES)
        fail_at(context->scratch->failure, function->lane_mask_line, 0,
                "%s does not support integer lanes in the place of a mask; use lanes of i1", machine->name);
    unsigned fresh = with_prerequisites(machine, actions) & ~context->stage.legalized;
    // These walks need lengths and masks as they were written, so they come before the first action that changes any.
    if (fresh & LEGALIZE_LENGTH) {
        if (machine->before_splitting) machine->before_splitting(context, function);
        loop_over_wide_vectors(context, function);
        if (machine->most_vscale) loop_over_scalable_lanes(context, function);
        if (!machine->has_length) separate_full_trips(context, function);
        expand_math(context, function);
    }
    Legalizer legalizer = {.actions = context->stage.legalized |= fresh};
    legalizer.types = *type_table(context);
    begin_rewrite(&legalizer.rewrite, context, function);
    legalizer.rewrite.builder.rewrite = legalize_node;
    legalizer.rewrite.builder.marks = legalizer.actions & LEGALIZE_OPS ? MARK_LEGAL : 0;
    legalizer.rewrite.skips = MARK_LEGAL;
    legalizer.rewrite.receive = receive_param;
    legalizer.rewrite.send = send_value;
    legalizer.rewrite.crossing_as_they_are = legalizer.types.ordinary & low_bits(TYPE_VECTOR); // scalars
    if (legalizer.actions & LEGALIZE_MASKS && machine->masks == MASKS_IN_LANES)
        legalizer.param_mask_bits = choose_param_mask_bits(&legalizer.rewrite);
    if (actions & LEGALIZE_SHUFFLES) reorder_webs(&legalizer.rewrite);
    finish_rewrite(&legalizer.rewrite);
    if (legalizer.actions != LEGALIZE_ALL) unmark_unlowered(function);
    context->stage.is_legal = legalizer.actions == LEGALIZE_ALL;
}

void finish_legalizing(PassContext *context, Function *function, bool strict) {
    bool had_switches = lower_switches(function, context->machine, context->scratch);
    context->stage.has_marks = false;
    if (had_switches || (!strict && !context->stage.is_legal)) legalize(context, function, strict ? 0 : LEGALIZE_ALL);
    count_elements(context, function);
    if (function->has_frozen) thaw_loads(function);
    if (!strict) pack_constants(context, function, true);
}
