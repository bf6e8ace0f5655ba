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

uint32_t implied_call_flags(const Function *function, Ref callee) {
    static const char *const names[] = {"setjmp",     "sigsetjmp", "setjmp_syscall", "qsetjmp",
                                        "getcontext", "savectx",   "vfork"};
    const Node *address = node_at(function, callee);
    if (address->op != OP_SYMBOL) return 0;
    const char *name = symbol_at(function->module, address->aux)->name;
    for (unsigned i = 0; i < 2 && *name == '_'; i++) name++;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (*name == *names[i] && !strcmp(name, names[i])) return CALL_RETURNS_TWICE;
    return 0;
}
