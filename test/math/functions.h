// The math operations as loops over arrays, compiled for this machine, and what MPFR says they should give.
#pragma once

#include "ir/evaluate.h"
#include "lanewise/load.h"

#include <mpfr.h>

typedef struct {
    Op op;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    double least, most; // where it does most of its work
} MathFunction;

enum { MATH_FUNCTIONS = OP_HYPOT - OP_EXP + 1, VECTOR_LANES = 8 };
extern const MathFunction math_functions[MATH_FUNCTIONS];

// One way to compute a function.
typedef struct {
    const MathFunction *function;
    Lane lane;
    bool is_fast;
    const char *expanded_for; // the target whose expansion runs here, or NULL for this machine's own
} Variant;

// `count` is a multiple of VECTOR_LANES.
typedef void MathLoop(void *out, const void *a, const void *b, uint64_t count);

// Exits with 77 if this machine cannot run it. The caller destroys `*code`.
MathLoop *load_loop(const Variant *variant, lw_code **code);
const char *variant_name(const Variant *variant);

// In ulps of the exact result. It is infinite for a wrong NaN, infinity or sign, and for a miss in one of C's special
// cases.
double error_by_mpfr(const Variant *variant, double a, double b, double result);
// Prints the greatest error and its operands, and tells whether it is within the variant's bound.
bool report_error(const Variant *variant, double error, double a, double b);
