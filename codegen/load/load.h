// Links an object into this process's memory.
#pragma once

#include "codegen/load/pages.h"

typedef struct Code Code;
typedef struct DebuggerEntry DebuggerEntry;

typedef struct {
    void *(*resolve)(void *user, const char *name); // may be NULL
    void *user;
    const char *module_name;
    bool tells_debugger, writes_perf_map, writes_jitdump;
    Pages pages; // what it has taken so far, for the caller to return after a failure
} Load;

// Fails unless this machine can run the target's code.
void require_host(const Target *target, Failure *failure);
// The object must be for memory, and is used up. The result lives in the code's own pages.
const Code *load_object(Object *object, Load *load);
void *find_in_code(const Code *code, const char *name);
void unload_code(const Code *code);

// runtime.c: what the compiler itself may call; NULL for any other name.
void *runtime_address(const char *name);

// debugger.c. The object has its addresses and tables, all relocated.
DebuggerEntry *tell_debugger(const Object *object);
void forget_in_debugger(DebuggerEntry *entry);

// perf.c
void write_perf_map(const Object *object);
void write_jitdump(const Object *object, const char *module_name);

static inline void *as_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}
