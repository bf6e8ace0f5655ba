// Operations on whole vectors that a front end has spelled step by step. Each returns 0 if it finds none.
#pragma once

#include "ir/builder.h"

// The reduction that lane 0 of `tree` holds, if it joins every lane of one vector once, by way of shuffles.
Ref reduce_for_tree(Builder *builder, Ref tree);
// A permute for a chain of inserts that looks up each lane in one vector, at the same lane of another.
Ref permute_for_lookups(Builder *builder, const Node *insert);
