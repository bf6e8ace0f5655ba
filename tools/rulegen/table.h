// A target's `instructions.rows`.
#pragma once

#include "tools/rulegen/program.h"

typedef struct {
    Location at;
    const char *text; // with its choices made
    unsigned shape;
    const char *kinds, *encoding, *code; // as C
} TableRow;

typedef struct {
    const char *text;
    const char *spelling; // in assembly, if that differs
    ARRAY(TableRow) rows; // of a mnemonic
} TableName;

typedef ARRAY(TableName) TableNames;

struct Table {
    TableNames mnemonics, words; // the id of each is 1 more than its index
    Strings shapes;              // likewise
    bool has_dotted_mnemonics;
    bool has_encodings;
};

// NULL if there is no such file beside target.yaml.
Table *read_table(const char *root, const char *target_path);
// Each gives 0 for what the table lacks.
unsigned name_id(const TableNames *names, const char *text);
unsigned shape_id(const Table *table, const char *shape);

// The members of a C enum, and the definition of `target_instructions`.
const char *declare_table(const Table *table);
const char *define_table(const Table *table);

// What stands between the punctuation of operands: a name, a number, or FORM_OPERAND and its two bytes, or FORM_TARGET.
typedef struct {
    const char *text;
    unsigned role; // a TermRole
} Atom;

typedef struct {
    ARRAY(Atom) atoms;
    const char *shape; // the punctuation that matters, with `_` for each argument
} Atoms;

Atoms split_atoms(const char *spelling);
