// A compiled module as sections, symbols and relocations, in ELF's terms. The writer of object files and the loader
// only differ in where they put it.
#pragma once

#include "codegen/encode.h"
#include "codegen/sections.h"

typedef uint32_t SectionId; // from 1

// What lies between the runs of a section is zeros.
typedef struct {
    uint64_t offset, size;
    const uint8_t *bytes;
} ByteRun;

typedef struct {
    uint64_t offset;
    int64_t addend;
    uint32_t target; // a SymbolId or a SectionId
    uint16_t type;
    bool is_to_section;
} ObjectRelocation;

typedef struct {
    Section kind;
    uint64_t size, alignment;
    uint64_t address;    // once it is loaded
    ARRAY(ByteRun) runs; // by rising offset
    ARRAY(ObjectRelocation) relocations;
    uint32_t line;         // of its first definition
    bool signs_with_b_key; // in memory, such functions have sections of their own
} ObjectSection;

typedef struct {
    SectionId section; // 0 if the symbol is not defined here, or is common and left to the linker
    bool is_used;      // by a relocation
    uint64_t offset, size;
} Definition;

typedef struct {
    SectionId section;
    uint64_t offset;
} Location;

// What the tables for unwinding and debugging say of a function.
typedef struct {
    SymbolId symbol;
    const uint8_t *unwind;
    const LineMark *lines; // none has line 0
    uint32_t unwind_size, line_count;
    Catchers catchers;        // in memory
    Location exception_table; // in a file; its section is 0 if there is none
    bool signs_with_b_key;
} ObjectFunction;

typedef struct {
    const Target *target;
    const Module *module;
    Arena *arena;
    bool is_for_memory; // no linker follows, so there are no groups and no common data
    ARRAY(ObjectSection) sections;
    Definition *definitions; // by SymbolId
    ARRAY(ObjectFunction) functions;
    Interner section_keys, constants;
    ARRAY(uint64_t) constant_offsets;
} Object;

// The module must get no more symbols afterwards.
Object *new_object(const Target *target, Module *module, bool is_for_memory, Arena *arena);
// Copies what it needs.
void add_function_to_object(Object *object, const EncodedFunction *function);
// After the last function: the module's data and aliases.
void add_data_to_object(Object *object);
// Then, as an assembler does: fills in the distances to internal names within one section.
void settle_local_references(Object *object);
// The notes that tell a linker which protections the code has.
void add_notes_to_object(Object *object);

// dwarf.c
SectionId add_unwind_tables(Object *object);
void add_line_tables(Object *object, const char *module_name);
// Appends the entry that those of functions refer to. `pointer_encoding` is a DW_EH_PE number. Returns the offset of a
// pointer that is to lead to the word with the personality's address, if the functions have exception tables.
size_t encode_common_entry(Text *out, const Unwinding *unwinding, unsigned pointer_encoding, bool signs_with_b_key,
                           bool has_personality);

// elf.c
typedef struct {
    bool (*write)(void *user, const char *bytes, size_t size);
    void *user;
} ByteSink;

// A relocatable file; or for an object in memory, a description of where its sections lie.
void write_elf(const Object *object, ByteSink sink);

// For those that add tables. The section is a new one, whatever its name, and moves the others in memory.
SectionId add_section(Object *object, Section kind);
// Appends bytes, which must last and may be NULL for zeros. Returns their offset.
uint64_t add_bytes(Object *object, SectionId id, const void *bytes, uint64_t size, uint64_t alignment);
void add_relocation(Object *object, Location field, unsigned type, Location target);
void refer_to_symbol(Object *object, Location field, unsigned type, SymbolId symbol, int64_t addend);
// `to` has the section's size, and is all zeros.
void copy_section(const ObjectSection *section, uint8_t *to);

static inline ObjectSection *section_at(const Object *object, SectionId id) { return &object->sections.items[id - 1]; }
static inline const Linking *linking_of(const Object *object) { return object->target->encoder->linking; }
static inline Location location_of(const Object *object, SymbolId symbol) {
    return (Location){object->definitions[symbol].section, object->definitions[symbol].offset};
}
static inline uint64_t address_of(const Object *object, SymbolId symbol) {
    return section_at(object, object->definitions[symbol].section)->address + object->definitions[symbol].offset;
}

static inline void encode_number(Text *out, uint64_t number, unsigned bytes) {
    write_little_endian((uint8_t *)text_reserve(out, bytes), number, bytes);
    out->length += bytes;
}
