// Links an object into this process's memory.
#pragma once

#include "codegen/load/pages.h"

#include <pthread.h>

typedef struct Code Code;
typedef struct DebuggerEntry DebuggerEntry;

typedef struct {
    void *(*resolve)(void *user, const char *name); // may be NULL
    void *user;
    const char *module_name;
    bool tells_debugger, writes_perf_map, writes_jitdump;
    Pages pages;                    // what it has taken so far, for the caller to return after a failure
    struct ThreadData *thread_data; // likewise, to close; or NULL
} Load;

// The optional ones that this processor has, if it is one of the target's.
Features host_features(const Target *target);
// Fails unless this machine can run the target's code.
void require_host(const Target *target, Failure *failure);
// The object must be for memory, and is used up. The result lives in the code's own pages.
const Code *load_object(Object *object, Load *load);
void *find_in_code(const Code *code, const char *name);
void unload_code(const Code *code);

// runtime.c: what the compiler itself may call; NULL for any other name.
void *runtime_address(const char *name);

// exceptions.c
typedef struct {
    size_t page;
    bool signs_with_b_key;
    uint32_t personality; // as in a Symbol
    ExceptionTable table;
} PageTable;

typedef struct {
    ARRAY(PageTable) pages;
    size_t size;
} PageTables;

// The sections of code have their offsets for addresses, and the functions are in order.
PageTables plan_exception_tables(const Object *object);
// Once everything has its address, and the pages are described. `to` is aligned to 8.
void write_exception_tables(const Object *object, const PageTables *tables, const uint8_t *code, PageEntry *entries,
                            uint8_t *to);

// threads.c: each thread gets a copy of a module's thread-local data when it first asks for it.
typedef struct ThreadData {
    const uint8_t *first_bytes;
    size_t size, alignment;
    pthread_key_t key;
} ThreadData;

// What REFERENCE_THREAD leads to.
typedef struct ThreadVariable {
    intptr_t (*routine)(const struct ThreadVariable *variable); // for code that calls through it
    ThreadData *data;
    size_t offset;
} ThreadVariable;

void open_thread_data(ThreadData *data, Failure *failure);
void close_thread_data(ThreadData *data);
void *find_thread_variable(const ThreadVariable *variable);
intptr_t find_past_thread_pointer(const ThreadVariable *variable);

// debugger.c. The object has its addresses and tables, all relocated.
DebuggerEntry *tell_debugger(const Object *object);
void forget_in_debugger(DebuggerEntry *entry);

// perf.c
void write_perf_map(const Object *object);
void write_jitdump(const Object *object, const char *module_name);

static inline void *as_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}
