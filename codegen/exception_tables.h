// The table in which a personality routine looks up a call: the language-specific data area of the Itanium C++ ABI, in
// the layout of GCC, which the routines of C and Rust read too.
#pragma once

#include "ir/module.h"
#include "support/text.h"

// A call that catches. Its places are labels or offsets.
typedef struct {
    uint32_t start, end, pad;
    uint32_t clause_count;
    const CatchClause *clauses;
} Catcher;

typedef ARRAY(Catcher) Catchers;

// DW_EH_PE numbers. An indirect pointer leads to a word that holds the address.
enum { POINTER_IS_ADDRESS = 0, POINTER_IS_DISTANCE_OF_32 = 0x1b, POINTER_IS_INDIRECT = 0x80 };
enum { TABLE_FIELD_BYTES = 4 };

// Four bytes that hold the distance between two places, or else from themselves to a symbol.
typedef struct {
    uint32_t offset;
    uint32_t from, to;
    uint32_t symbol; // plus 1; 0 for a distance between places
} TableField;

typedef struct {
    Text bytes;
    ARRAY(TableField) fields; // by rising offset
} ExceptionTable;

// The code that a table covers.
typedef struct {
    const Catcher *catchers; // in the order of their places
    uint32_t count;
    uint32_t start, end;
    // Pads count from `start`, unless this is set: then from `pad_base`, whose address goes at PAD_BASE_OFFSET.
    bool has_pad_base;
    uint32_t pad_base;
} CoveredCode;

enum { PAD_BASE_OFFSET = 1 };

ExceptionTable make_exception_table(const Module *module, const CoveredCode *code, Arena *arena);
// Where the places are offsets.
void fill_in_distances(const ExceptionTable *table);
