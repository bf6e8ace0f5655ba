// Which section holds each thing, in ELF's terms. Assembly, object files and the loader all go by this.
#pragma once

#include "ir/module.h"

// The numbers are those of ELF's sh_type and sh_flags.
typedef enum {
    SECTION_PROGBITS = 1,
    SECTION_NOTE = 7,
    SECTION_NOBITS = 8,
    SECTION_INIT_ARRAY = 14,
    SECTION_FINI_ARRAY = 15,
    SECTION_PREINIT_ARRAY = 16,
} SectionType;

enum {
    SECTION_WRITE = 1,
    SECTION_ALLOC = 2,
    SECTION_EXECUTE = 4,
    SECTION_GROUP = 0x200,
    SECTION_TLS = 0x400,
    SECTION_RETAIN = 0x200000
};

// Two that differ in any field are two sections of the object file, even if they have one name.
typedef struct {
    const char *name;
    const char *group; // the signature of its COMDAT group, with SECTION_GROUP; else NULL
    SectionType type;
    uint32_t flags;
} Section;

// Of a function, or of data that is not common. `relocates_at_load` says that a dynamic linker may have to write the
// addresses in constants. Fails if the symbol names a section that cannot hold it.
Section section_of(const Symbol *symbol, bool relocates_at_load, Arena *arena);
// For read-only tables with addresses inside the function, which the linker must keep or discard along with it.
Section section_of_tables(const Symbol *function, Arena *arena);
Section section_of_exception_table(const Symbol *function, Arena *arena);
// For the constants that all functions share.
Section section_of_pool(void);
// Whether a name is that of the family, alone or with a dot and anything after it.
bool is_in_family(const char *name, const char *family);

// Data of no size takes a byte, to have an address of its own, unless it is there to mark a place in a section.
static inline bool needs_filler_byte(const Symbol *symbol) { return !symbol->data->size && !symbol->section; }
