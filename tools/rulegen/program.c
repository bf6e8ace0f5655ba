#include "tools/rulegen/program.h"

#include <ctype.h>
#include <stdlib.h>

const char *const kind_names[KIND_COUNT] = {"value", "int",     "real",    "type",    "text",
                                            "node",  "operand", "builder", "selector"};
const char *const rule_kind_names[RULE_KINDS] = {"combine", "expand", "split",     "pair",
                                                 "select",  "branch", "jump_table"};

Program *new_program(void) {
    static const char *const constants[] = {
#define OP(constant, ...) "OP_" #constant,
#include "ir/ops.def"
#undef OP
    };
    Program *program = NEW(Program);
    for (unsigned op = 0; op < OP_FIRST_TARGET; op++) {
        const OpInfo *info = &generic_ops[op];
        Operation *operation = NEW(Operation);
        *operation = (Operation){.name = info->name,
                                 .constant = constants[op],
                                 .number = op,
                                 .operand_count = info->operand_count,
                                 .signature = info->signature,
                                 .traits = info->traits};
        APPEND(program->operations, operation);
    }
    return program;
}

const Operation *find_operation(const Program *program, const char *name) {
    for (uint32_t op = OP_NONE + 1; op < program->operations.count; op++)
        if (equal(program->operations.items[op]->name, name)) return program->operations.items[op];
    return NULL;
}

Helper *find_helper(const Program *program, const char *name) {
    for (uint32_t i = 0; i < program->helpers.count; i++)
        if (equal(program->helpers.items[i]->name, name)) return program->helpers.items[i];
    return NULL;
}

static Lane find_lane(const char *name) {
    for (Lane lane = LANE_I1; lane < LANE_KINDS; lane++)
        if (equal(type_name(lane).text, name)) return lane;
    return LANE_VOID;
}

TypeSet find_type_set(const Program *program, const char *name) {
    if (find_lane(name)) return 1U << find_lane(name);
    if (name[0] == 'v' && find_lane(name + 1)) return 1U << (find_lane(name + 1) | TYPE_VECTOR);
    for (uint32_t i = 0; i < program->type_sets.count; i++)
        if (equal(program->type_sets.items[i].name, name)) return program->type_sets.items[i].types;
    return 0;
}

Type find_type(const char *name) {
    if (name[0] != 'v' || !isdigit((unsigned char)name[1])) return find_lane(name);
    char *lane;
    unsigned long count = strtoul(name + 1, &lane, 10);
    return count && count <= MAX_LANES && find_lane(lane) ? vector_of(find_lane(lane), (unsigned)count) : 0;
}

Cond find_condition(const char *name) {
    bool is_float = name[0] == 'f';
    for (Cond cond = COND_FOEQ; cond < COND_LIMIT; cond++)
        if (cond_name(cond) && is_float == !(cond & COND_INTEGER) && equal(cond_name(cond), name + is_float))
            return cond;
    return 0;
}

unsigned find_flag(const char *name) {
    static const struct {
        const char *name;
        unsigned flag;
    } flags[] = {
        {"nsw", FLAG_NSW},           {"nuw", FLAG_NUW},         {"nnan", FLAG_NNAN},
        {"ninf", FLAG_NINF},         {"nsz", FLAG_NSZ},         {"arcp", FLAG_ARCP},
        {"contract", FLAG_CONTRACT}, {"reassoc", FLAG_REASSOC}, {"afn", FLAG_AFN},
        {"volatile", FLAG_VOLATILE}, {"pooled", FLAG_POOLED},   {"unordered", FLAG_UNORDERED},
        {"variadic", FLAG_VARIADIC},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (equal(flags[i].name, name)) return flags[i].flag;
    return 0;
}

const char *immediate_name(const Program *program, const Pattern *pattern) {
    if (!pattern->immediate || pattern->immediate->kind != EXPRESSION_NAME) return NULL;
    const char *name = pattern->immediate->text;
    bool is_c_constant = isupper((unsigned char)name[0]) && name[1];
    return is_c_constant || find_condition(name) || find_operation(program, name) ? NULL : name;
}

bool mentions(const Expression *expression, const char *name) {
    if (!expression) return false;
    if (expression->kind == EXPRESSION_NAME) return equal(expression->text, name);
    bool found = mentions(expression->type, name) || mentions(expression->immediate, name);
    for (uint32_t i = 0; i < expression->operands.count; i++) found |= mentions(expression->operands.items[i], name);
    for (unsigned i = 0; i < PREDICATE_PARTS; i++) found |= mentions(expression->predicate[i], name);
    return found;
}

static bool may_be_none_within(const Program *program, const Expression *expression, unsigned depth) {
    Expression *const *operands = expression->operands.items;
    switch (expression->kind) {
    case EXPRESSION_NAME: return equal(expression->text, "none");
    case EXPRESSION_CHOICE:
        return may_be_none_within(program, operands[1], depth) || may_be_none_within(program, operands[2], depth);
    case EXPRESSION_LET:
        return may_be_none_within(program, operands[1], depth) ||
               (operands[1]->kind != EXPRESSION_CALL && may_be_none_within(program, operands[0], depth));
    case EXPRESSION_CALL: {
        const Helper *helper = find_helper(program, expression->text);
        if (!helper || helper->kind != KIND_VALUE) return false;
        return !helper->body || !depth || may_be_none_within(program, helper->body, depth - 1);
    }
    default: return false;
    }
}

bool may_be_none(const Program *program, const Expression *expression) {
    enum { DEEPEST_CALL = 4 };
    return may_be_none_within(program, expression, DEEPEST_CALL);
}

bool commutes(const Pattern *pattern) {
    if (pattern->operation->signature != SIGNATURE_COMPARE) return pattern->operation->traits & TRAIT_COMMUTES;
    Cond cond = pattern->immediate ? find_condition(pattern->immediate->text) : 0;
    return cond && cond == swapped_cond(cond);
}

bool is_memory_operand(const InstructionOperand *operand, const char *name) {
    const Expression *call = operand->expression;
    return call && call->kind == EXPRESSION_CALL && !strncmp(call->text, "rm", 2) && call->operands.count &&
           equal(call->operands.items[0]->text, name);
}

const char *code_features(const Strings *names) {
    const char *code = "0";
    FOR_EACH (const char *, name, *names) code = format("%s | FEATURE_%s", code, upper_case(*name));
    return format("(%s)", code);
}
