// Reads a small YAML document into a tree in an arena.
#pragma once

#include "support/arena.h"

typedef enum { TREE_SCALAR, TREE_LIST, TREE_MAP } TreeKind;

typedef struct Tree Tree;

struct Tree {
    TreeKind kind;
    uint32_t line, column;
    const char *text;    // of a scalar; "" for the others
    ARRAY(Tree) members; // of a map: a key, which is a scalar that occurs once, then its value, and so on
};

// An empty document is an empty scalar. Errors go to the arena's Failure.
const Tree *read_yaml(Arena *arena, const char *text, size_t size);
