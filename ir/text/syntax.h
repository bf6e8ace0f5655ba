// What the parser and the printer must agree on.
#pragma once

#include "ir/module.h"
#include "ir/typecheck.h"

// By bit of Node.flags, up to FLAG_UNORDERED.
enum { NAMED_FLAG_COUNT = 11 };
extern const char *const flag_names[NAMED_FLAG_COUNT];
// By bit.
extern const char *const call_flag_names[CALL_FLAG_COUNT];
extern const char *const attribute_names[ATTRIBUTE_COUNT];
// The first of each is the default, and is never written.
extern const char *const linkage_names[LINKAGE_COMMON + 1];
extern const char *const visibility_names[VISIBILITY_PROTECTED + 1];
extern const char *const threading_names[THREAD_INITIAL_EXEC + 1];

extern const char *const clause_names[CLAUSE_KINDS];

// The flags that mean something on the operation.
unsigned meaningful_flags(unsigned op);

// An instruction names its result's type, except that compares, tests and stores name that of their first operand.
static inline bool names_operand_type(unsigned op) {
    if (op >= OP_FIRST_TARGET) return false;
    const OpInfo *info = &generic_ops[op];
    return info->signature == SIGNATURE_COMPARE || info->signature == SIGNATURE_INTEGER_TEST ||
           (is_access(op) && info->traits & TRAIT_WRITES) || op == OP_ATOMIC_STORE;
}

// What gives an instruction's literals their types.
typedef struct {
    unsigned op;
    Type named;       // the type after the operation's name
    Type address;     // `ptr`, or the type of the function's `addresses` statement
    Type operands[3]; // as far as they are read
} TypeContext;

// The type of a literal that states none, for an operand or a part of the predicate, numbered as culprits are.
// LANE_VOID if it must state one.
Type implied_type(const TypeContext *context, unsigned position);

// Of an access without `align`: that of one lane in memory.
unsigned default_align_log2(const Module *module, Type value, Access access);

static inline bool is_name_char(char c) {
    // $ . 0-9 A-Z _ a-z
    static const char members[256] = "                                "
                                     "    n         n nnnnnnnnnn      "
                                     " nnnnnnnnnnnnnnnnnnnnnnnnnn    n"
                                     " nnnnnnnnnnnnnnnnnnnnnnnnnn     ";
    return members[(unsigned char)c] == 'n';
}
