// The interface for generated code of gdb's manual, which lldb has too: a list of ELF files in memory, and a function
// on which the debugger keeps a breakpoint.
#include "codegen/load/load.h"

#include <stdlib.h>

struct DebuggerEntry {
    DebuggerEntry *next, *previous;
    const char *file;
    uint64_t size;
};

typedef enum { ACTION_REGISTER = 1, ACTION_UNREGISTER } Action;

typedef struct {
    uint32_t version, action;
    DebuggerEntry *changed, *first;
} Descriptor;

// Exported, so that stripping leaves them; and weak, so that a program with another such compiler has one of each.
#define FOR_DEBUGGERS __attribute__((weak, visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier)
FOR_DEBUGGERS Descriptor __jit_debug_descriptor = {.version = 1};
FOR_DEBUGGERS void __jit_debug_register_code(void);
APART void __jit_debug_register_code(void) { __asm__ volatile("" ::: "memory"); }
// NOLINTEND(bugprone-reserved-identifier)

static void announce(Action action, DebuggerEntry *entry) {
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.changed = entry;
    __jit_debug_register_code();
}

static bool append(void *text, const char *bytes, size_t size) {
    text_bytes(text, bytes, size);
    return true;
}

DebuggerEntry *tell_debugger(const Object *object) {
    FOR_EACH (ObjectSection, section, object->sections)
        if (!section->runs.count) section->kind.type = SECTION_NOBITS;
    Text file = {.arena = object->arena};
    write_elf(object, (ByteSink){append, &file});
    DebuggerEntry *entry = malloc(sizeof *entry + file.length);
    if (!entry) fail_out_of_memory(object->arena->failure);
    *entry = (DebuggerEntry){.file = memcpy(entry + 1, file.bytes, file.length), .size = file.length};
    lock_loader();
    entry->next = __jit_debug_descriptor.first;
    if (entry->next) entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    announce(ACTION_REGISTER, entry);
    unlock_loader();
    return entry;
}

void forget_in_debugger(DebuggerEntry *entry) {
    lock_loader();
    *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
    if (entry->next) entry->next->previous = entry->previous;
    announce(ACTION_UNREGISTER, entry);
    unlock_loader();
    free(entry);
}
