#include "ir/edit.h"

void end_block(Builder *builder, ExitKind exit, Ref value) {
    Block *block = block_at(builder->function, builder->block);
    block->exit = exit;
    block->value = value;
    block->line = builder->line;
}

Edge *add_jump(Builder *builder, Jump jump) {
    Edge *edge = add_edge(builder->function, builder->block, jump.target);
    edge->args =
        (Refs){arena_copy(builder->function->arena, jump.args, jump.count * sizeof(Ref)), jump.count, jump.count};
    return edge;
}

void end_with_jump(Builder *builder, Jump jump) {
    end_block(builder, EXIT_JUMP, 0);
    add_jump(builder, jump);
}

void end_with_branch(Builder *builder, Ref condition, Jump if_true, Jump if_false) {
    end_block(builder, EXIT_BRANCH, condition);
    add_jump(builder, if_true);
    add_jump(builder, if_false);
}

BlockId begin_loop(Builder *builder, Ref *values, uint32_t count) {
    BlockId header = add_block(builder->function);
    end_with_jump(builder, (Jump){header, values, count});
    builder->block = header;
    for (uint32_t i = 0; i < count; i++) values[i] = build_param(builder, header, type_of(builder, values[i]));
    return header;
}

void end_loop(Builder *builder, Ref condition, Jump again) {
    BlockId after = add_block(builder->function);
    end_with_branch(builder, condition, again, (Jump){.target = after});
    builder->block = after;
}
