// The state that the parts of the parser share.
#pragma once

#include "ir/builder.h"
#include "ir/text/lexer.h"
#include "ir/text/syntax.h"

// What a %name stands for. A slot has no node of its own, since each use gives its address a type.
typedef struct {
    Ref ref; // 0 for a slot
    BlockId block;
    uint32_t slot;
    bool is_defined;
} Local;

typedef struct {
    Lexer start; // just past the label's name
    const char *label;
    uint32_t line;
    ARRAY(Type) param_types;
    ARRAY(Token) targets;
} BlockText;

typedef ARRAY(uint64_t) Lanes;

// All of this is in Parser.scratch.
typedef struct {
    Builder builder;
    const Cfg *cfg;
    Type address;
    Interner local_names, labels; // a label's id is its block's, plus one
    ARRAY(Local) locals;
    ARRAY(Local) numbered; // those that have small numbers for names, as in printed text, by number
    ARRAY(BlockText) blocks;
    Lanes lanes; // the latest list
} Body;

typedef struct {
    Lexer lexer;
    Module *module;
    Arena *scratch;    // reset after each function
    Interner op_names; // an operation's id is its number, plus one
    Body body;
} Parser;

// parse_operand.c
// LANE_VOID, without moving on, if the token is no type.
Type accept_type(Parser *parser);
Type expect_type(Parser *parser);
uint64_t expect_number(Parser *parser, const char *what, uint64_t most);
// The logarithm of a power of two.
unsigned expect_power_of_two(Parser *parser, const char *what, uint64_t most);
uint64_t expect_lane(Parser *parser, Type type);
// Reads `[...]`. The result lasts until the next list.
const Lanes *expect_lanes(Parser *parser, Type type);
SymbolId expect_symbol(Parser *parser);
// `implied` is the type of a literal that states none; it may be LANE_VOID.
Ref parse_operand(Parser *parser, Type implied);
// An operand that must be of the type.
Ref expect_operand(Parser *parser, Type type);
void define_local(Parser *parser, Token name, Local local);
// `noalias`, `sret` and `byval`, of a parameter or an argument.
void parse_passing(Parser *parser, Node *node);
// Gives the builder the stated source line, if there is one.
void accept_line(Parser *parser);
// `places` has an entry for each culprit; NULL stands for that of the node.
void check_types(Parser *parser, const Node *node, const Ref predicate[3], const char *const *places);
// Reads any of the words, and returns a bit for each.
uint32_t accept_flag_words(Parser *parser, const char *const *words, unsigned count);

// parse_module.c: what may stand between a definition's heading and its brace.
void parse_properties(Parser *parser, SymbolId id, bool is_function);

// parse_instruction.c
void parse_instruction(Parser *parser);

// parse_function.c: from the opening parenthesis to the closing brace. The result is in Parser.scratch.
Function *parse_function(Parser *parser, SymbolId symbol);
