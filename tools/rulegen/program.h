// What the files of rules say, and how names in them are looked up. docs/rules.md describes the language.
#pragma once

#include "ir/graph.h"
#include "tools/rulegen/source.h"

typedef struct Expression Expression;
typedef struct IntrinsicDefinition IntrinsicDefinition;
typedef struct Pattern Pattern;
typedef struct Table Table;

enum { MAX_OPERANDS = 3, PREDICATE_PARTS = 3 };
#define ALL_TYPES UINT32_MAX

typedef enum {
    KIND_VALUE,
    KIND_INT,
    KIND_REAL,
    KIND_TYPE,
    KIND_TEXT,
    KIND_NODE,
    KIND_OPERAND,
    KIND_BUILDER, // this and the next are only the implicit parameters of externs
    KIND_SELECTOR,
    KIND_COUNT
} Kind;

extern const char *const kind_names[KIND_COUNT];

typedef enum {
    EXPRESSION_INTEGER,
    EXPRESSION_REAL,
    EXPRESSION_STRING,
    EXPRESSION_NAME,
    EXPRESSION_CALL, // of an operation, a def or an extern
    EXPRESSION_UNARY,
    EXPRESSION_BINARY,
    EXPRESSION_CHOICE, // condition, then, else
    EXPRESSION_LET,    // value, body
    EXPRESSION_IS,
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    Location at;
    const char *text; // the literal, name or operator
    ARRAY(Expression *) operands;
    TypeSet types; // of `is`

    // The rest are parts of a call that builds a node.
    Expression *type, *immediate, *predicate[PREDICATE_PARTS];
    unsigned flags;
    bool keeps_flags, keeps_predicate;
};

// A generic operation or a target node.
typedef struct {
    const char *name;
    const char *constant; // in C
    unsigned number, operand_count, signature, traits;
    Location at;
    Strings parameters;
    Expression *meaning;
} Operation;

typedef enum { PATTERN_ANY, PATTERN_INTEGER, PATTERN_REAL, PATTERN_CONSTANT, PATTERN_OPERATION } PatternKind;

struct Pattern {
    PatternKind kind;
    Location at;
    const char *name; // of the matched value, or NULL
    const char *text; // the number, the name of a constant's bits (NULL for `#_`), or the operation
    TypeSet types;
    bool once;

    const Operation *operation; // set once all files are read; `const` for every kind of constant
    Pattern *operands[MAX_OPERANDS], *predicate[PREDICATE_PARTS];
    Expression *immediate;
    unsigned flags;
    bool any_predicate;
};

// A condition, or `let name = expression`.
typedef struct {
    const char *name;
    Expression *expression;
} Clause;

typedef struct {
    const char *spelling;       // without spaces; equal spellings are one operand
    Expression *expression;     // the type of a scratch register; NULL for the result
    ARRAY(Expression *) pieces; // of a computed mnemonic or word
    bool is_scratch, is_mnemonic;
    const char *subset;  // C for the subset of registers that it is limited to, or NULL
    const char *masking; // C for how the operand masks the instruction, or NULL
    const char *fixed;   // the C name of its register, or NULL
} InstructionOperand;

typedef struct {
    const char *mnemonic; // with a `*` for each computed piece; NULL for a label
    unsigned opcode_operand;
    const char *spelling; // as in a Line
} TemplateLine;

typedef struct {
    Location at;
    const char *text;          // as in a Form, if the target has no table
    ARRAY(TemplateLine) lines; // if it has
} Template;

typedef struct {
    Template *template, *inverse, *paired;
    ARRAY(InstructionOperand) operands;
    unsigned tied, or_tied; // as in an Operand
    bool is_early;
    Strings clobbers;
} Instruction;

typedef enum {
    RULE_COMBINE,
    RULE_EXPAND,
    RULE_SPLIT,
    RULE_PAIR,
    RULE_SELECT,
    RULE_BRANCH,
    RULE_JUMP_TABLE,
    RULE_KINDS
} RuleKind;

extern const char *const rule_kind_names[RULE_KINDS];
static inline bool is_rewrite(RuleKind kind) { return kind < RULE_SELECT; }

// The features that a rule is for, and those that it is not for.
typedef struct {
    Strings present, absent;
    bool scalable; // the rule is for nodes on vxNT, and so the others are not
} Needs;

typedef struct {
    RuleKind kind;
    const char *name;
    Location at;
    Pattern *pattern;
    ARRAY(Clause) guard;
    Expression *result; // NULL if there is an instruction
    Instruction *instruction;
    Needs needs;
    bool is_assumed; // to come to an end, for a reason that the measure cannot see
} RuleDefinition;

typedef struct {
    Kind kind;
    const char *name;
} Parameter;

// A def or an extern.
typedef struct {
    const char *name, *c_name;
    Location at;
    Kind kind;
    ARRAY(Parameter) parameters;
    Expression *body;  // NULL for an extern
    Expression *model; // of an extern: a value with its measure, or one above it
    bool is_below_model;
    bool is_needed, is_emitted;
} Helper;

typedef struct {
    const char *name;
    TypeSet types;
} NamedTypes;

// Instructions that a target's C or description adds by name.
typedef struct {
    const char *name;
    Instruction *instruction;
} NamedForm;

typedef struct {
    Table *table; // NULL unless there is an `instructions.rows`
    ARRAY(NamedForm) forms;
    Strings includes;
    ARRAY(NamedTypes) type_sets;
    ARRAY(Operation *) operations; // by number
    ARRAY(Helper *) helpers;
    ARRAY(RuleDefinition *) rules;
    ARRAY(IntrinsicDefinition *) intrinsics;
} Program;

// Knows the generic operations.
Program *new_program(void);

// Each of these gives NULL or 0 for an unknown name.
const Operation *find_operation(const Program *program, const char *name);
Helper *find_helper(const Program *program, const char *name);
// "i32", "vi32", or a declared set.
TypeSet find_type_set(const Program *program, const char *name);
// "i32" or "v4i32".
Type find_type(const char *name);
// "slt" or "folt".
Cond find_condition(const char *name);
unsigned find_flag(const char *name);

// C for a set of features.
const char *code_features(const Strings *names);
// The name that a pattern gives to its node's immediate, or NULL if it only tests it.
const char *immediate_name(const Program *program, const Pattern *pattern);
// Whether the expression, which may be NULL, uses the name.
bool mentions(const Expression *expression, const char *name);
// Whether a rule with this result might not apply after all.
bool may_be_none(const Program *program, const Expression *expression);

// The operands, and then the parts of the predicate; NULL where absent.
static inline Pattern *subpattern(const Pattern *pattern, unsigned index) {
    return index < MAX_OPERANDS ? pattern->operands[index] : pattern->predicate[index - MAX_OPERANDS];
}
static inline bool has_predicate(const Pattern *pattern) {
    return pattern->predicate[PREDICATE_MASK] || pattern->predicate[PREDICATE_LENGTH] ||
           pattern->predicate[PREDICATE_ELSE];
}
// Whether the first two operands match in either order.
bool commutes(const Pattern *pattern);
// Whether the operand is `rm(name)`, or a like call of another helper whose name starts so.
bool is_memory_operand(const InstructionOperand *operand, const char *name);
