#include "sim/symbols.h"

static Symbol **find_slot(const Symbols *symbols, Word name, unsigned instance) {
    uint32_t hash = instance * 2654435761U;
    for (size_t i = 0; i < name.size; i++) hash = (hash ^ (unsigned char)name.text[i]) * 16777619U;
    for (;; hash++) {
        Symbol **slot = &symbols->slots[hash & (symbols->capacity - 1)];
        if (!*slot || ((*slot)->instance == instance && words_equal((*slot)->name, name))) return slot;
    }
}

static void grow(Run *run, Symbols *symbols) {
    Symbols old = *symbols;
    symbols->capacity = old.capacity ? 2 * old.capacity : 16;
    symbols->slots = (Symbol **)run_allocate(run, symbols->capacity, sizeof(Symbol *));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i]) *find_slot(symbols, old.slots[i]->name, old.slots[i]->instance) = old.slots[i];
}

Symbol *symbols_get(Run *run, Symbols *symbols, Word name, unsigned instance) {
    if (2 * symbols->count >= symbols->capacity) grow(run, symbols);
    Symbol **slot = find_slot(symbols, name, instance);
    if (!*slot) {
        *slot = run_allocate(run, 1, sizeof(Symbol));
        **slot = (Symbol){.name = name, .instance = instance};
        symbols->count++;
    }
    return *slot;
}
