// A module is a list of symbols: functions, data, and names defined elsewhere.
#pragma once

#include "ir/graph.h"

typedef enum {
    LINKAGE_EXPORTED,
    LINKAGE_INTERNAL,
    LINKAGE_WEAK,
    LINKAGE_COMMON, // zeros that the linker merges with others of the name, keeping the largest
} Linkage;

typedef enum {
    VISIBILITY_DEFAULT,
    VISIBILITY_HIDDEN,    // seen by the other objects of the same library only
    VISIBILITY_PROTECTED, // seen from outside, but no other library's definition takes its place
} Visibility;

typedef enum {
    THREADS_SHARE,
    THREAD_LOCAL,
    THREAD_INITIAL_EXEC, // the same, and in the program or a library that it starts with, which is faster
} Threading;

// What a function asks of its frame and entry. A target honours each, or refuses the function.
enum {
    ATTRIBUTE_FRAME_POINTER = 1 << 0,
    ATTRIBUTE_FRAME_POINTER_IF_CALLS = 1 << 1,
    ATTRIBUTE_STACK_PROTECTOR = 1 << 2, // a canary lies between the slots and the return address
    ATTRIBUTE_BRANCH_TARGETS = 1 << 3,  // endbr64 or BTI wherever an indirect branch may land
    ATTRIBUTE_SIGN_RETURN = 1 << 4,
    ATTRIBUTE_SIGN_RETURN_IF_CALLS = 1 << 5,
    ATTRIBUTE_SIGN_WITH_B_KEY = 1 << 6,
    ATTRIBUTE_UNWIND_TABLES = 1 << 7,
    ATTRIBUTE_REALIGN_STACK = 1 << 8, // callers may leave the stack less aligned than the ABI says
    ATTRIBUTE_NO_RED_ZONE = 1 << 9,
    ATTRIBUTE_SHADOW_STACK = 1 << 10, // the object says that it can run with one, which all generated code can
    ATTRIBUTE_NO_JUMP_TABLES = 1 << 11,
    ATTRIBUTE_VARIADIC = 1 << 12, // its callers may pass more than its parameters
    ATTRIBUTE_COUNT = 13,
};

// A pointer-sized field of some data that holds the address of a symbol.
typedef struct {
    uint64_t offset;
    SymbolId symbol;
    int64_t addend;
} Relocation;

#define MAX_DATA_SIZE (UINT64_C(1) << 40)
enum { MAX_DATA_ALIGNMENT = 1 << 30 };

typedef struct {
    uint64_t size;
    uint32_t alignment;
    bool read_only;
    const uint8_t *bytes;          // NULL if all are zero
    ARRAY(Relocation) relocations; // by rising offset
} Data;

// Another name for a place in a function or data that this module defines.
typedef struct {
    SymbolId target;
    int64_t offset;
    uint64_t size;
} Alias;

// Has at most one of a function, data and an alias. With none, it is defined elsewhere.
typedef struct {
    const char *name; // any bytes but zero
    Function *function;
    Data *data;
    Alias *alias;
    const char *section; // NULL for the usual one
    const char *comdat;  // NULL, or the name of a group of sections of which the linker keeps one copy
    Linkage linkage;
    Visibility visibility;
    Threading threading;  // of data, or an alias of it; only `thread_address` takes a symbol that is not shared
    uint32_t personality; // of a function: 1 + the symbol of data that holds the address of its routine, or 0
    uint32_t attributes;  // of a function
    Features features;    // likewise: its own, if the machine follows the input
    uint32_t alignment;   // of a function; 0 for the target's own
    uint32_t line;
    uint32_t source_file; // of a function's lines: an id in Module.source_files, or 0 for the module's own text
    bool is_inline;       // an internal function whose calls the inline pass replaces
    bool is_retained;     // stays in the output and in the linked program, even if nothing refers to it
} Symbol;

// Text that goes to the assembler as it is, before all else.
typedef struct {
    const char *text;
    uint32_t line;
} AssemblyLine;

struct Module {
    Arena *arena;
    unsigned pointer_bits; // 32 or 64; 0 while neither the input nor a target has said, and then 64 is assumed
    unsigned least_vscale, most_vscale; // what its code counts on; both are 0 if any will do
    bool has_inline_functions;
    bool has_scalable_types; // or a `width` or `vscale`
    bool is_from_llvm;       // its calls follow LLVM where that departs from a convention's document
    OpTable target_ops;
    ARRAY(Symbol) symbols;
    Interner names;
    Interner source_files; // that debug information names
    ARRAY(AssemblyLine) assembly;
};

Module *new_module(Arena *arena);
// Finds the symbol, or adds it as one defined elsewhere.
SymbolId module_symbol(Module *module, const char *name, size_t length);
// NULL if there is none.
Symbol *find_symbol(const Module *module, const char *name);
// The flags that a call has by its callee's name alone: C lets a program declare `setjmp` and its like plainly.
uint32_t implied_call_flags(const Function *function, Ref callee);

static inline bool is_defined(const Symbol *symbol) { return symbol->function || symbol->data || symbol->alias; }
// Whether the symbol lies at a distance from this module's code that the static linker knows, however it is linked.
static inline bool binds_locally(const Symbol *symbol) {
    if (symbol->linkage == LINKAGE_INTERNAL) return true;
    return symbol->visibility == VISIBILITY_HIDDEN && (symbol->linkage != LINKAGE_WEAK || is_defined(symbol));
}
static inline Symbol *symbol_at(const Module *module, SymbolId id) { return &module->symbols.items[id]; }
static inline const char *source_file_name(const Module *module, uint32_t id, const char *module_name) {
    if (id) return interned(&module->source_files, id)->bytes;
    return module_name && *module_name ? module_name : "<module>";
}
static inline unsigned pointer_bits(const Module *module) { return module->pointer_bits ? module->pointer_bits : 64; }
