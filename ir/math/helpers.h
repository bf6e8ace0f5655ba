// The C behind common.rules.
#pragma once

#include "ir/math/math.h"

typedef enum {
#define SERIES(name, ...) SERIES_##name,
#define INVERSE_PI_WORDS(...)
#include "ir/math/coefficients.def"
#undef INVERSE_PI_WORDS
#undef SERIES
} Series;

double series_term(Series series, unsigned index, Type type);
// The polynomial whose coefficients are the terms from `first` on.
Ref build_polynomial(Builder *builder, Series series, unsigned first, Ref x);
// The bits of 1 / pi in words as wide as the type's lanes. Word 0 is the one before the point.
uint64_t inverse_pi_word(unsigned index, Type type);

bool has_fused_multiply_add(Builder *builder, Type type);
// Fused where the machine can.
Ref build_multiply_add(Builder *builder, Ref a, Ref b, Ref c);

static inline bool can_scale(const Builder *builder, Type type) {
    return builder->machine && builder->machine->scale && is_vector(type);
}
static inline Ref build_scale(Builder *builder, Ref x, Ref power) { return builder->machine->scale(builder, x, power); }

// What is built between these two runs only if some lane is rare. The result has `special` in those lanes, and `usual`
// in the others. If branch_off returns false then no lane can be rare, and there is nothing to rejoin. They do not
// nest.
bool branch_off(Builder *builder, Ref is_rare, Ref usual);
Ref rejoin(Builder *builder, Ref is_rare, Ref usual, Ref special);
