// What stands behind the API's builder handle. It checks all that the caller gives it before the IR's builder sees it.
#pragma once

#include "driver/context.h"
#include "ir/builder.h"
#include "lanewise/build.h"

typedef struct {
    const char *name; // may be NULL
    Type type;
    Ref address;
    BlockId block; // where it was last set or read
    Ref value;     // what it holds there
} BuilderVariable;

// An lw_if or lw_for that waits for its lw_end.
typedef struct {
    enum { CONSTRUCT_IF, CONSTRUCT_ELSE, CONSTRUCT_FOR } kind;
    BlockId start, after;   // the first is the block that tests, or a loop's body
    Ref index, left, lanes; // of a loop
} Construct;

struct lw_builder {
    Arena arena; // holds this struct and the function; unused in a pass
    Builder *ir;
    Failure *failure;
    lw_module *module; // NULL in a pass, whose errors the pass's worker reports
    lw_linkage linkage;
    lw_status status;
    bool has_masks_in_lanes; // in a pass that comes after legalize-masks, on such a machine
    ARRAY(BuilderVariable) variables;
    ARRAY(Construct) open;
};

// Starts a function of a builder. It returns `failed`, which may be empty, after an error now or earlier.
#define CATCH_BUILDER_FAILURES(builder, failed)                                                                        \
    WITH_USUAL_FLOAT_MODE;                                                                                             \
    do {                                                                                                               \
        if ((builder)->status) return failed;                                                                          \
        if (setjmp((builder)->failure->landing)) {                                                                     \
            remember_failure(builder);                                                                                 \
            return failed;                                                                                             \
        }                                                                                                              \
    } while (0)

#define REJECT(builder, ...) fail_at((builder)->failure, (builder)->ir->line, 0, __VA_ARGS__)

void remember_failure(lw_builder *builder);
void require_own_function(const lw_builder *builder);
// For an exit.
void require_open_block(const lw_builder *builder);
Ref checked_value(const lw_builder *builder, lw_value value);
// May be 0.
Ref optional_value(const lw_builder *builder, lw_value value);
Type checked_type(const lw_builder *builder, lw_type type);
unsigned checked_alignment_log2(const lw_builder *builder, uint32_t alignment);
// A node with only the flags and `aux` that say it.
Node checked_passing(const lw_builder *builder, Type type, lw_passing passing);
// `predicate` stands for the node's own.
Ref build_checked(lw_builder *builder, Node *node, const Ref predicate[3]);
Ref build_instruction(lw_builder *builder, const lw_instruction *instruction);
void make_variables_values(lw_builder *builder);
// Adds a name to the module, unless it is there.
SymbolId declare_symbol(lw_module *module, const char *name);
// Fails if the symbol is defined, or cannot have this linkage.
Symbol *undefined_symbol(const lw_module *module, SymbolId id, lw_linkage linkage);
void set_linkage(Symbol *symbol, lw_linkage linkage);

// False for a node that lw_build does not make.
bool describe_node(const Function *function, const Node *node, lw_instruction *instruction);
