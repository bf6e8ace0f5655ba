// Nobody else sees a slot that does not escape, so an access to some of its lanes may touch them all.
#include "ir/rewrite.h"
#include "passes/slot_variables.h"

typedef struct {
    Rewrite rewrite;
    const SlotVariables *slots;
} Unmasker;

static Ref active_lanes(Builder *builder, const Node *access, Type type) {
    Ref mask = predicate_part(builder->function, access, PREDICATE_MASK);
    Ref length = predicate_part(builder->function, access, PREDICATE_LENGTH);
    Ref first = length ? build_cast(builder, OP_FIRST, mask_of(type), length) : 0;
    return mask && first ? build_binary(builder, OP_AND, mask, first) : mask ? mask : first;
}

static Ref unmask(Builder *builder, const Node *node) {
    const Unmasker *unmasker = (const Unmasker *)builder;
    if ((node->op != OP_LOAD && node->op != OP_STORE) || !node->predicate) return 0;
    if (!unmasker->slots->covered[unmasker->rewrite.current].count) return 0;
    Node whole = *node;
    whole.predicate = 0;
    Type type = node->op == OP_LOAD ? node->type : type_of(builder, node->args[0]);
    Ref active = active_lanes(builder, node, type);
    if (node->op == OP_LOAD) {
        Ref otherwise = predicate_part(builder->function, node, PREDICATE_ELSE), value = build(builder, &whole);
        return otherwise ? build_select(builder, active, value, otherwise) : value;
    }
    Ref old = build(builder, &(Node){.op = OP_LOAD, .type = type, .args = {whole.args[1]}, .access = whole.access});
    whole.args[0] = build_select(builder, active, whole.args[0], old);
    return build(builder, &whole);
}

void unmask_slot_accesses(Function *function, const SlotVariables *slots, Arena *scratch) {
    PassContext portable = {.scratch = scratch, .stage.has_regions = true};
    Unmasker unmasker = {.slots = slots};
    begin_rewrite(&unmasker.rewrite, &portable, function);
    unmasker.rewrite.builder.rewrite = unmask;
    finish_rewrite(&unmasker.rewrite);
}
