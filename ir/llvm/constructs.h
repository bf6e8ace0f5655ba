// The table of what the reader honours, drops and refuses; the rows are in constructs.def.
#pragma once

#include "ir/llvm/lexer.h"

typedef enum { HONOURED, DROPPED, REFUSED } Verdict;

typedef enum {
#define TREATMENT(constant, ...) TREAT_##constant,
#include "ir/llvm/treatments.def"
#undef TREATMENT
    TREATMENT_COUNT
} Treatment;

typedef enum {
#define KIND(constant, ...) KIND_##constant,
#include "ir/llvm/constructs.def"
#undef KIND
    KIND_COUNT
} ConstructKind;

// The values of TREAT_PROTECTOR, weakest first.
enum { PROTECT_NONE, PROTECT_BUFFERS, PROTECT_STRONG, PROTECT_ALL };
// The value of a refused string that also has a setting other than "false" for doing nothing.
enum { OFF_AT_ZERO = 1 };

typedef struct {
    const char *name;
    Treatment treatment;
    uint32_t value;
} Construct;

typedef struct {
    const Construct *rows;
    size_t count;
} ConstructRows;

typedef struct {
    Verdict verdict;
    const char *note;
} TreatmentInfo;

extern const ConstructRows ll_constructs[KIND_COUNT];
extern const TreatmentInfo ll_treatments[TREATMENT_COUNT];

// NULL if no row has the name.
const Construct *ll_find_construct(ConstructKind kind, const char *name, size_t length);
static inline bool is_refused(const Construct *row) { return !row || ll_treatments[row->treatment].verdict == REFUSED; }
// Fails at the token. `row` may be NULL.
_Noreturn void ll_refuse_construct(const Lexer *lexer, ConstructKind kind, const Construct *row, const Token *name);
// The token's row, unless that is refused.
const Construct *ll_accept_construct(const Lexer *lexer, ConstructKind kind, const Token *name);
