#include "ir/graph.h"

#include "ir/module.h"
#include "ir/names.h"

Function *new_function(const Module *module, Arena *arena, SymbolId symbol) {
    Function *function = NEW_ARRAY(arena, Function, 1);
    *function = (Function){.module = module, .target_ops = module->target_ops.ops, .arena = arena, .symbol = symbol};
    PUSH(arena, function->nodes, (Node){.block = NO_BLOCK});
    return function;
}

#define DETACH(arena, array)                                                                                           \
    ((array).items = arena_copy(arena, (array).items, (array).count * sizeof *(array).items),                          \
     (array).capacity = (array).count)

Function *copy_function(const Function *function, Arena *arena) {
    Function *copy = arena_copy(arena, function, sizeof *function);
    copy->arena = arena;
    copy->last_cfg = NULL;
    if (function->names) copy->names = copy_names(function->names, arena);
    DETACH(arena, copy->nodes);
    DETACH(arena, copy->blocks);
    DETACH(arena, copy->slots);
    DETACH(arena, copy->results);
    for (BlockId id = 0; id < copy->blocks.count; id++) {
        Block *block = block_at(copy, id);
        DETACH(arena, block->params);
        DETACH(arena, block->edges);
        for (uint32_t i = 0; i < block->edges.count; i++) DETACH(arena, block->edges.items[i].args);
    }
    copy->lists = copy_interner(&function->lists, arena);
    for (uint32_t i = 0; i < copy->lists.entries.count; i++) {
        Interned *list = &copy->lists.entries.items[i];
        list->bytes = arena_string(arena, list->bytes, list->size);
    }
    return copy;
}

BlockId add_block(Function *function) {
    PUSH(function->arena, function->blocks, (Block){0});
    return function->blocks.count - 1;
}

uint32_t add_slot(Function *function, uint32_t size, uint32_t alignment) {
    PUSH(function->arena, function->slots, (Slot){.size = size, .alignment = alignment});
    return function->slots.count - 1;
}

Edge *add_edge(Function *function, BlockId from, BlockId target) {
    Block *block = block_at(function, from);
    PUSH(function->arena, block->edges, (Edge){.target = target});
    return &block->edges.items[block->edges.count - 1];
}
