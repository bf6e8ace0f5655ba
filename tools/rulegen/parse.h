// Reads files of rules into a Program.
#pragma once

#include "tools/rulegen/lexer.h"
#include "tools/rulegen/program.h"

// Reads the prelude, the files in order, and what they import, which is found under `root`.
Program *read_program(const char *root, const Strings *paths, Table *table);
// A path as messages give it: from the root, if it lies there.
const char *path_from_root(const char *root, const char *path);

// The parts of a statement.
Expression *parse_expression(const Program *program, Cursor *cursor);
Pattern *parse_pattern(const Program *program, Cursor *cursor);
// `vi8 | *i16 | float`
TypeSet parse_type_set(const Program *program, Cursor *cursor);
// What follows the dot of `add.nsw`.
unsigned parse_flag(Cursor *cursor);
// `mask`, `len` or `else`, as the number of that part.
unsigned parse_predicate_part(Cursor *cursor);
Instruction *parse_instruction(const Program *program, Cursor *cursor, const RuleDefinition *rule);
// What follows the name of a `form`.
Instruction *parse_named_form(const Program *program, Cursor *cursor);
// Strings that follow one another are one template. Its operands are added to the instruction.
Template *parse_template(const Program *program, Cursor *cursor, Instruction *instruction);
// The operand is added if it is new.
unsigned operand_index(Instruction *instruction, const char *spelling, Expression *expression);

Expression *new_expression(ExpressionKind kind, const char *text, Location at);
// Looks up the pattern's operations, once all target nodes are known.
void resolve_pattern(const Program *program, Pattern *pattern);
