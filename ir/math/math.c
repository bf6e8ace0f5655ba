#include "ir/math/math.h"

#include "ir/math/math_rules.h"

#include <assert.h>
#include <stdio.h>

// Well above what the longest expansion makes, so the arena never leaves the stack.
enum { MAX_CONSTANTS = 384, ARENA_WORDS = 4096 };

Ref build_math(Builder *builder, const Node *node) {
    Type type = lane_bits(node->type) < 32 ? with_lane(node->type, LANE_F32) : node->type;
    Node plain = {.op = node->op, .flags = node->flags & FLAG_AFN, .type = type};
    for (unsigned i = 0; i < generic_ops[node->op].operand_count; i++)
        plain.args[i] = build_cast(builder, OP_FPEXT, type, node->args[i]);
    return build_cast(builder, OP_FPTRUNC, node->type, math_expand(builder, &plain));
}

Op math_op_named(const char *name, Type type, unsigned operands) {
    if (lane_of(type) != LANE_F32 && lane_of(type) != LANE_F64) return OP_NONE;
    if (is_vector(type)) {
        // A letter for the instruction set comes between these.
        if (strncmp(name, "_ZGV", 4) != 0 || !name[4]) return OP_NONE;
        char shape[16];
        size_t length = (size_t)snprintf(shape, sizeof shape, "N%u%s_", lane_count(type), operands == 2 ? "vv" : "v");
        if (strncmp(name + 5, shape, length) != 0) return OP_NONE;
        name += 5 + length;
    }
    for (Op op = OP_EXP; is_math(op); op++) {
        size_t length = strlen(generic_ops[op].name);
        if (generic_ops[op].operand_count == operands && !strncmp(name, generic_ops[op].name, length) &&
            !strcmp(name + length, lane_of(type) == LANE_F32 ? "f" : ""))
            return op;
    }
    return OP_NONE;
}

// On constants, all that a rule builds folds, so what it returns is the result.
uint64_t evaluate_math(const Node *node, const uint64_t lanes[3]) {
    uint64_t memory[ARENA_WORDS];
    Arena arena = {.next = (char *)memory, .end = (char *)(memory + ARENA_WORDS)};
    Function function = {.arena = &arena};
    PUSH(&arena, function.nodes, (Node){.block = NO_BLOCK});
    Builder builder;
    builder_init(&builder, &function, &arena, MAX_CONSTANTS);
    Node scalar = {.op = node->op, .flags = node->flags, .type = lane_of(node->type)};
    for (unsigned i = 0; i < generic_ops[node->op].operand_count; i++)
        scalar.args[i] = build_const(&builder, scalar.type, lanes[i]);
    const Node *result = node_of(&builder, build_math(&builder, &scalar));
    assert(result->op == OP_CONST && !arena.used);
    uint64_t bits = const_bits(result);
    arena_release(&arena);
    return bits;
}
