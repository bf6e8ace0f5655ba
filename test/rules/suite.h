// What `rulegen --shapes` says about a set of rules.
#pragma once

#include "ir/machine.h"

typedef struct Shape Shape;

enum { SHAPE_PREDICATE = 3, SHAPE_PARTS = 6 };

// A pattern, without the conditions that only the rule's own code can test.
struct Shape {
    unsigned op; // OP_NONE for any value
    unsigned flags;
    TypeSet types;
    const char *name;
    enum { IS_OPEN, IS_INTEGER, IS_REAL, HAS_IMMEDIATE } form;
    int64_t integer;
    double real;
    bool any_predicate;
    const Shape *parts[SHAPE_PARTS]; // the operands, then the predicate
};

typedef struct {
    const char *name, *file;
    uint32_t line;
    enum { KIND_COMBINE, KIND_EXPAND, KIND_SPLIT, KIND_PAIR } kind;
    RuleSet *rules; // all of its kind, since a rule may rely on those before it
    Features needs;
    const Shape *shape;
} RuleCase;

typedef struct {
    const char *name;
    const Machine *machine; // NULL for generic rules
    const RuleCase *cases;  // up to one without a name
} RuleSuite;

// Those of the library, ended by NULL.
extern const RuleSuite *const all_suites[];
