#include "passes/passes.h"

#include "ir/rewrite.h"
#include "ir/rule_support.h"
#include "passes/combine/freezes.h"
#include "passes/combine/params.h"
#include "passes/combine/predicates.h"
#include "passes/known_bits.h"
#include "passes/simplify_rules.h"

// One node of the input may set off only so much rewriting, so that long chains cost neither stack nor quadratic time.
enum { MAX_DEPTH = 24, MAX_STEPS = 256 };

typedef struct {
    Rewrite rewrite;
    const bool *extended_masks;
    BlockId param_block; // and the place in its old list of the parameter that was received last
    uint32_t param_index;
    unsigned steps;
    bool made_illegal; // the rule that is running has built a node that the target lacks
    bool has_fired;
} Combiner;

static inline Ref try_rules(Combiner *combiner, RuleSet *rules, const Node *node) {
    bool outer_made_illegal = combiner->made_illegal;
    combiner->made_illegal = false;
    Builder *builder = &combiner->rewrite.builder;
    Ref first = builder->function->nodes.count, value = rules(builder, node);
    if (combiner->made_illegal) {
        retract_effects(builder, first);
        value = 0;
    }
    combiner->made_illegal = outer_made_illegal;
    return value;
}

static Ref combine(Builder *builder, const Node *node) {
    Combiner *combiner = (Combiner *)builder;
    unsigned *depth = &combiner->rewrite.depth;
    combiner->steps = *depth ? combiner->steps + 1 : 0;
    if (*depth >= MAX_DEPTH || combiner->steps >= MAX_STEPS) return 0;
    ++*depth;
    Ref value = 0;
    if (builder->machine && builder->machine->combine) value = try_rules(combiner, builder->machine->combine, node);
    if (!value && node->predicate) value = try_rules(combiner, simplify_predicate, node);
    if (!value) value = try_rules(combiner, simplify_combine, node);
    --*depth;
    combiner->has_fired |= value != 0;
    return value;
}

// Shuffles and compares are lowered by later passes, so any that fit in registers will do.
static bool is_legal(Builder *builder, const Node *node) {
    const Machine *machine = builder->machine;
    if (!fits_register(machine, node->type)) return false;
    for (unsigned i = 0; i < 3; i++)
        if (!fits_register(machine, type_of(builder, node->args[i]))) return false;
    if (node->op == OP_SHUFFLE) return !is_mask(node->type);
    if (machine->spread_bits && (node->op == OP_SLICE || node->op == OP_CONCAT)) return true;
    if (node->op != OP_ICMP && node->op != OP_FCMP) return machine->is_native(builder, node);
    return !(is_mask(node->type) && has_mask_in_lanes(machine, node->type));
}

// A rule whose result needs a node that the target lacks is dropped, with all that it built.
static Ref combine_legally(Builder *builder, const Node *node) {
    Combiner *combiner = (Combiner *)builder;
    Ref value = combine(builder, node);
    if (!value && combiner->rewrite.depth && !combiner->made_illegal) {
        RuleSet *hook = builder->rewrite;
        builder->rewrite = NULL; // asking the target may build nodes
        combiner->made_illegal = !is_legal(builder, node);
        builder->rewrite = hook;
    }
    return value;
}

static Ref receive(Rewrite *rewrite, Ref old_param, Type type) {
    Builder *builder = &rewrite->builder;
    Combiner *combiner = (Combiner *)rewrite;
    if (combiner->extended_masks && combiner->extended_masks[old_param])
        return build_cast(builder, OP_SEXT, type, build_param(builder, builder->block, mask_of(type)));
    Ref param = build_param(builder, builder->block, type);
    if (is_vector(type) || !is_integer(type) || !builder->block) return param;
    const Ref *old_params = block_at(&rewrite->old, builder->block)->params.items;
    if (combiner->param_block != builder->block) combiner->param_index = 0;
    combiner->param_block = builder->block;
    while (old_params[combiner->param_index] != old_param) combiner->param_index++;
    uint64_t zeros = zero_low_bits(rewrite, old_param, combiner->param_index);
    if (zeros) assume_zeros(builder, param, zeros);
    return param;
}

static void send(Rewrite *rewrite, Ref old_param, Ref value, Refs *args) {
    Builder *builder = &rewrite->builder;
    if (((Combiner *)rewrite)->extended_masks[old_param])
        value = build_compare(builder, COND_SLT, value, build_const(builder, type_of(builder, value), 0));
    PUSH(builder->function->arena, *args, value);
}

void dag_combine(PassContext *context, Function *function, bool legal_only) {
    Combiner combiner = {0};
    begin_rewrite(&combiner.rewrite, context, function);
    combiner.rewrite.builder.rewrite = legal_only && context->machine ? combine_legally : combine;
    combiner.rewrite.receive = receive;
    combiner.rewrite.builder.marks = MARK_COMBINED;
    combiner.rewrite.skips = legal_only ? MARK_COMBINED : 0;
    if (!legal_only && function->has_frozen) drop_needless_freezes(&combiner.rewrite);
    if (!legal_only) combiner.extended_masks = find_extended_masks(&combiner.rewrite);
    if (combiner.extended_masks) {
        combiner.rewrite.send = send;
        combiner.has_fired = true;
    }
    finish_rewrite(&combiner.rewrite);
    if (combiner.has_fired) context->stage.is_legal = false;
}
