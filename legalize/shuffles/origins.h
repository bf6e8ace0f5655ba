// A shuffle as the origin of each lane of its result, with any number of source vectors.
#pragma once

#include "ir/builder.h"

typedef struct {
    Ref vector; // 0 if the lane is unspecified
    unsigned lane;
} Origin;

// The different vectors, in the order of their first lanes. `vectors` has room for `count`.
static inline unsigned list_vectors(const Origin *origins, unsigned count, Ref *vectors) {
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!origins[i].vector) continue;
        unsigned known = found;
        while (known && vectors[known - 1] != origins[i].vector) known--;
        if (!known) vectors[found++] = origins[i].vector;
    }
    return found;
}

// fallback.c: for two vectors at most, on a target whose table has no way.
Ref lower_without_table(Builder *builder, Type type, const Origin *origins);
