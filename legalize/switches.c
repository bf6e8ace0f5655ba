// Turns each switch into a tree of branches and jump tables. A table is a switch on a pointer-sized value that is known
// to be the number of one of its edges.
#include "ir/edit.h"
#include "ir/module.h"
#include "legalize/legalizer.h"

#include <stdlib.h>

enum { MAX_CHAIN = 3, TABLE_ENTRIES_PER_CASE = 4 };

typedef struct {
    Builder builder;
    const Machine *machine;
    Ref value;
    Edge fallback;
} Switch;

static int by_value(const void *a, const void *b) {
    uint64_t left = ((const Edge *)a)->value, right = ((const Edge *)b)->value;
    return (left > right) - (left < right);
}

static Jump jump_of(const Edge *edge) { return (Jump){edge->target, edge->args.items, edge->args.count}; }

static void branch_on(Switch *s, BlockId id, Cond cond, Ref value, uint64_t constant, const Edge *if_true,
                      const Edge *if_false) {
    Builder *builder = &s->builder;
    builder->block = id;
    Ref condition = build_compare(builder, cond, value, build_const(builder, type_of(builder, value), constant));
    end_with_branch(builder, condition, jump_of(if_true), jump_of(if_false));
}

static void build_table(Switch *s, BlockId id, const Edge *cases, uint32_t count) {
    Builder *builder = &s->builder;
    uint64_t first = cases[0].value, last = cases[count - 1].value - first;
    Edge table = {.target = add_block(builder->function)};
    builder->block = id;
    Ref index = build_binary(builder, OP_SUB, s->value, build_const(builder, type_of(builder, s->value), first));
    branch_on(s, id, COND_ULE, index, last, &table, &s->fallback);
    builder->block = table.target;
    end_block(builder, EXIT_SWITCH, build_resize(builder, pointer_integer(s->machine), index, false));
    for (uint64_t entry = 0; entry <= last; entry++)
        add_jump(builder, jump_of(cases->value - first == entry ? cases++ : &s->fallback))->value = entry;
}

static void build_tree(Switch *s, BlockId id, const Edge *cases, uint32_t count) {
    Function *function = s->builder.function;
    bool forbids_tables = symbol_at(function->module, function->symbol)->attributes & ATTRIBUTE_NO_JUMP_TABLES;
    unsigned fewest = forbids_tables ? 0 : s->machine->min_jump_table;
    if (!count) {
        s->builder.block = id;
        end_with_jump(&s->builder, jump_of(&s->fallback));
    } else if (fewest && count >= fewest &&
               cases[count - 1].value - cases[0].value < (uint64_t)count * TABLE_ENTRIES_PER_CASE) {
        build_table(s, id, cases, count);
    } else if (count <= MAX_CHAIN) {
        Edge rest = count > 1 ? (Edge){.target = add_block(function)} : s->fallback;
        branch_on(s, id, COND_EQ, s->value, cases->value, cases, &rest);
        if (count > 1) build_tree(s, rest.target, cases + 1, count - 1);
    } else {
        Edge below = {.target = add_block(function)}, above = {.target = add_block(function)};
        branch_on(s, id, COND_ULT, s->value, cases[count / 2].value, &below, &above);
        build_tree(s, below.target, cases, count / 2);
        build_tree(s, above.target, cases + count / 2, count - count / 2);
    }
}

bool lower_switches(Function *function, const Machine *machine, Arena *scratch) {
    Switch s = {.machine = machine};
    for (BlockId id = 0, count = function->blocks.count; id < count; id++) {
        Block *block = block_at(function, id);
        if (block->exit != EXIT_SWITCH) continue;
        if (!s.value) builder_init(&s.builder, function, scratch, 0);
        Edge *edges = block->edges.items;
        uint32_t cases = block->edges.count - 1;
        s.value = block->value;
        s.fallback = edges[0];
        s.builder.line = block->line;
        block->edges.count = block->edges.capacity = 0;
        qsort(edges + 1, cases, sizeof *edges, by_value);
        build_tree(&s, id, edges + 1, cases);
    }
    return s.value;
}
