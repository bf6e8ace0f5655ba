// Intrinsics of one machine, such as llvm.x86.*. They become its nodes there, and what those mean anywhere else.
#include "ir/target_intrinsics.h"
#include "ir/llvm/intrinsics.h"

typedef struct {
    Intrinsic base;
    const TargetIntrinsics *table;
    unsigned number;
} TargetIntrinsic;

static Ref take_meaning(Builder *builder, const Node *node) {
    return node->op >= OP_FIRST_TARGET ? op_info(builder->function, node->op)->meaning(builder, node) : 0;
}

static _Noreturn void refuse_types(Reader *reader, const Intrinsic *intrinsic) {
    REFUSE(reader, "the arguments or result of this call do not fit llvm.%s", intrinsic->name);
}

static Ref build_member(Reader *reader, const TargetIntrinsic *intrinsic, const TargetCall *call) {
    Builder *builder = &reader->builder;
    const OpInfo *own_nodes = builder->function->target_ops;
    RuleSet *own_rewrite = builder->rewrite;
    builder->function->target_ops = intrinsic->table->nodes;
    if (!call->is_home) builder->rewrite = take_meaning;
    Ref result = 0, known_mode = *call->mode_slot;
    bool fits = intrinsic->table->build(builder, intrinsic->number, call, &result);
    builder->function->target_ops = own_nodes;
    builder->rewrite = own_rewrite;
    if (!fits) refuse_types(reader, &intrinsic->base);
    if (*call->refusal) REFUSE(reader, "llvm.%s is not supported %s", intrinsic->base.name, *call->refusal);
    if (!result) REFUSE(reader, "the intrinsic llvm.%s is supported only on its own machine", intrinsic->base.name);
    if (call->type && *call->mode_slot != known_mode) {
        *call->mode_slot = 0;
        REFUSE(reader, "llvm.%s is not supported unless its function has set the mode before", intrinsic->base.name);
    }
    return result;
}

static Value build_call(Reader *reader, const IntrinsicCall *given) {
    const TargetIntrinsic *intrinsic = (const TargetIntrinsic *)given->intrinsic;
    Ref operands[MAX_INTRINSIC_ARGUMENTS];
    for (unsigned i = 0; i < given->count; i++) {
        if (!is_plain(given->values[i].type)) refuse_types(reader, given->intrinsic);
        operands[i] = given->values[i].ref;
    }
    const char *refusal = NULL;
    TargetCall call = {.operands = operands,
                       .refusal = &refusal,
                       .count = given->count,
                       .members = 1,
                       .mode_slot = &reader->scope.mode_slot,
                       .is_home = reader->builder.function->target_ops == intrinsic->table->nodes};
    if (is_void(given->type)) {
        build_member(reader, intrinsic, &call);
        return (Value){0};
    }
    call.members = ll_part_count(reader, given->type);
    if (!call.members || call.members > MAX_INTRINSIC_ARGUMENTS) refuse_types(reader, given->intrinsic);
    Value result = ll_new_value(reader, given->type);
    for (; call.member < call.members; call.member++) {
        LlvmType type = ll_part(reader, given->type, call.member).type;
        if (!is_plain(type) || is_wide(given->type)) refuse_types(reader, given->intrinsic);
        call.type = type.held;
        if (!call.member) call.first_type = call.type;
        Ref member = build_member(reader, intrinsic, &call);
        if (type_of(&reader->builder, member) != call.type) refuse_types(reader, given->intrinsic);
        parts_of(&result)[call.member] = member;
    }
    return result;
}

// Such as v4i32, f16, bf16 and p0.
static bool is_type_word(const char *word, size_t length) {
    if (length < 2 || !is_decimal_digit(word[length - 1])) return false;
    return *word == 'b' ? word[1] == 'f' && is_decimal_digit(word[2])
                        : strchr("vifp", *word) && is_decimal_digit(word[1]);
}

static size_t length_without_types(const char *name, size_t length) {
    for (size_t start = length; start--;) {
        if (name[start] != '.') continue;
        if (!is_type_word(name + start + 1, length - start - 1)) break;
        length = start;
    }
    return length;
}

// Its name is NULL if the table lacks it.
static TargetIntrinsic find_in(const TargetIntrinsics *table, const char *name, size_t length) {
    unsigned number = 0;
    for (const char *listed = table->names; *listed; listed += strlen(listed) + 1, number++)
        if (strlen(listed) == length && !memcmp(listed, name, length))
            return (TargetIntrinsic){{listed, "? ????????", build_call, 0}, table, number};
    return (TargetIntrinsic){0};
}

const Intrinsic *ll_find_target_intrinsic(Reader *reader, const char *name, size_t length) {
    length = length_without_types(name, length);
    for (const TargetIntrinsics *const *table = all_target_intrinsics; *table; table++) {
        TargetIntrinsic found = find_in(*table, name, length);
        if (found.base.name) return arena_copy(reader->arena, &found, sizeof found);
    }
    return NULL;
}

Value ll_ask_target(Reader *reader, const IntrinsicCall *call) {
    const char *name = call->intrinsic->name;
    for (const TargetIntrinsics *const *table = all_target_intrinsics; *table; table++) {
        if ((*table)->nodes != reader->builder.function->target_ops) continue;
        TargetIntrinsic found = find_in(*table, name, strlen(name));
        IntrinsicCall own = *call;
        own.intrinsic = &found.base;
        if (found.base.name) return build_call(reader, &own);
    }
    REFUSE(reader, "the intrinsic llvm.%s is not supported %s%s", name, reader->machine ? "on " : "without a target",
           reader->machine ? reader->machine->name : "");
}
