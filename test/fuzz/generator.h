// The state that the parts of the generator share. It writes text, and keeps programs clear of undefined behaviour.
#pragma once

#include "ir/op.h"
#include "support/text.h"
#include "test/fuzz/generate.h"

// A %name, or a constant with its type.
typedef struct {
    const char *text;
    Type type;
    bool is_exact; // no bit is unspecified, but for a NaN's; only then may it steer a branch or an access
} Term;

typedef struct {
    Term term;
    bool is_used;
} Variable;

enum { MOST_PASSED = 12 };

typedef struct {
    const char *name;
    Type params[MOST_PASSED], results[2];
    unsigned param_count, result_count;
    // After those it may take a pointer to this many bytes, which it reads and writes.
    unsigned record_size, record_alignment;
    bool is_byval;
} Callee;

typedef struct {
    Random random;
    Dialect dialect;
    Text text;
    const char *name;
    // Few types in one program, so that its values meet.
    Lane lanes[3];
    unsigned widths[3]; // 0 is a scalar
    unsigned predicate_odds;
    ARRAY(Variable) scope;
    ARRAY(Callee) callees;
    Term counter; // of the innermost loop: an i32 below MOST_TRIPS; no text outside loops
    unsigned name_count, output_used, depth;
    unsigned witness_count;
    bool has_table;
    bool is_scalable; // every vector is; it is made with the machine's lane count, and renamed at the end
    bool has_vscale;  // then they are vxNT, and not vxT
} Generator;

enum { MOST_WIDTH = 300, MOST_TRIPS = 5, TABLE_SIZE = 256 };

#define TYPE(type) type_name(type).text

static inline unsigned below(Generator *generator, size_t limit) { return random_below(&generator->random, limit); }
static inline bool chance(Generator *generator, unsigned odds) { return one_in(&generator->random, odds); }
#define PICK(generator, array) RANDOM_ITEM(&(generator)->random, array)

// generate_values.c
const char *format(Generator *generator, const char *pattern, ...) PRINTF_LIKE(2, 3);
void emit(Generator *generator, const char *pattern, ...) PRINTF_LIKE(2, 3);
Term new_name(Generator *generator, Type type, bool is_exact);
// Writes `%name = ...`. No later instruction finds the result, unless it is given to `share`.
Term define(Generator *generator, Type type, bool is_exact, const char *pattern, ...) PRINTF_LIKE(4, 5);
Term share(Generator *generator, Term term);
bool is_allowed(const Generator *generator, Type type);
// Whether a vector of that many lanes has a type in this program.
bool has_width(const Generator *generator, unsigned count);
unsigned pick_scalable_width(Generator *generator);
Type pick_type(Generator *generator);
Type pick_vector_type(Generator *generator);
// Integer lanes other than i1, in the shape of the type.
Type pick_integers(Generator *generator, Type shape);
Term constant(Generator *generator, Type type, uint64_t bits);
Term any_term(Generator *generator, Type type);
Term exact_term(Generator *generator, Type type);
// An exact integer from 0 to `most`.
Term small_term(Generator *generator, Type type, uint64_t most);

typedef struct {
    const char *text;
    bool is_exact;
} Settings;

// Often none. `result` is LANE_VOID where there can be no `else`.
Settings pick_predicate(Generator *generator, Type governed, Type result);

// generate_operations.c
Term generate_compare(Generator *generator, Type operand);
void generate_operation(Generator *generator);

// generate_frozen.c
void generate_witness(Generator *generator, Type type);

// generate_memory.c
Term load_input(Generator *generator, Type type);
void store_output(Generator *generator, Term value);
// The same value, stored and loaded as volatile.
Term through_volatile(Generator *generator, Term value);
// Stores some bytes of the record, or shows some of them in the output.
void touch_record(Generator *generator, const char *record, unsigned size);
// An address among what has just been written.
const char *recent_record(Generator *generator, unsigned size, unsigned alignment);
void generate_access(Generator *generator);
