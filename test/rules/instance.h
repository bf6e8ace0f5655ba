// A function that computes one node of a rule's shape from its parameters.
#pragma once

#include "ir/module.h"
#include "ir/rewrite.h"
#include "test/rules/samples.h"
#include "test/rules/suite.h"

enum { MAX_NAMES = 16, MAX_INPUTS = 16 };

// Equal recipes give equal instances.
typedef struct {
    const Shape *shape;
    const Machine *machine; // may be NULL
    Type type;              // of the root; of its first operand if that is a compare, a test or a store
    Lane other_lane;        // preferred wherever an operand's lanes are free
    bool has_plain_leaves;  // every variable is a parameter
    uint64_t seed;
} Recipe;

typedef struct {
    Rewrite rewrite;
    PassContext context;
    Recipe recipe;
    Random random;
    Node root; // not yet in the function
    struct {
        const char *name;
        Ref value;
    } names[MAX_NAMES];
    unsigned name_count, compounds;
    uint64_t last_constant;
    bool is_address[MAX_INPUTS]; // by parameter
    bool touches_memory;
    bool has_vague_operands; // they may have unspecified bits
    bool is_approximate;     // a flag allows other rounding
} Instance;

// Whether a recipe with this type has any chance.
bool admits_root(const Shape *shape, Type type);
// False if the random choices made no well-typed node, or one that the builder folds.
bool instantiate(Instance *instance, const Recipe *recipe, Arena *arena);
// Makes the function return the value, unless that is void.
Function *finish_instance(Instance *instance, Ref value);
