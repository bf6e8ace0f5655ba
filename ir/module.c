#include "ir/module.h"

Module *new_module(Arena *arena) {
    Module *module = NEW_ZEROED(arena, Module, 1);
    module->arena = arena;
    return module;
}

SymbolId module_symbol(Module *module, const char *name, size_t length) {
    uint32_t id = intern(&module->names, module->arena, name, length);
    if (id > module->symbols.count)
        PUSH(module->arena, module->symbols, (Symbol){.name = interned(&module->names, id)->bytes});
    return id - 1;
}

Symbol *find_symbol(const Module *module, const char *name) {
    uint32_t id = find_interned(&module->names, name, strlen(name));
    return id ? symbol_at(module, id - 1) : NULL;
}
