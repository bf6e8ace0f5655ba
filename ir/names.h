// The names that a front end has given to values and blocks. They change no meaning, and need not be unique.
#pragma once

#include "ir/graph.h"

typedef ARRAY(const char *) NameList; // may be shorter than what it names

struct GivenNames {
    NameList values, blocks;
};

// These copy the name.
void name_value(Function *function, Ref value, const char *name);
void name_block(Function *function, BlockId block, const char *name);

// NULL if it has none.
const char *value_name(const Function *function, Ref value);
const char *block_name(const Function *function, BlockId block);

// For diagnostics: on one line, and cut short.
typedef struct {
    char text[80];
} Description;

// As 'name', with any odd byte as in .vir.
Description describe_name(const char *name);
// "block 3", or "block 'loop'".
Description describe_block(const Function *function, BlockId block);

// For a rewrite of a function that has names: at its start, and when it has made `renamed[ref]` of each node of `old`.
void forget_value_names(Function *function);
void move_names(Function *function, const Function *old, const Ref *renamed);
GivenNames *copy_names(const GivenNames *names, Arena *arena);
