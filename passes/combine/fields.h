// Finds accesses to arrays of records, for machines that take the fields apart as they load and store. It has to happen
// before splitting hides them. Each function returns 0 if it does not apply.
#pragma once

#include "ir/builder.h"

static inline bool has_field_accesses(const Builder *builder) {
    return builder->machine && builder->machine->fields.counts;
}
// A shuffle that takes every n-th lane of a load, as the `field` of a `load_fields`.
Ref load_as_field(Builder *builder, const Node *shuffle);
// A store of a shuffle that interleaves runs of lanes, as `store_fields`.
Ref store_as_fields(Builder *builder, const Node *store);
// Whether the machine could store the shuffle so.
bool is_storable_interleave(const Builder *builder, const Node *shuffle);
