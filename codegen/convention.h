// The calling convention: values take their class's registers in order, and then the stack. Results that find no
// register go where the stack arguments were.
#pragma once

#include "codegen/target.h"

// Where values share registers, these are counted in pieces.
enum { PIECE_BYTES = 4, PIECES_PER_REGISTER = 4 };

typedef struct {
    const Target *target;
    bool is_for_results, all_on_stack, floats_as_words;
    unsigned taken[REG_CLASSES];
    uint64_t taken_pieces;
    uint32_t group_bytes; // that are yet to be placed, from `group_piece` on
    unsigned group_piece;
    uint32_t stack_bytes, stack_alignment;
    uint32_t members_left, next_member; // of a record that is on the stack; the second is an offset
} Convention;

// A register, or else an offset on the stack.
typedef struct {
    Reg reg;
    bool is_shared;
    uint8_t piece; // of a shared register, counted in the value's own size
    uint32_t offset;
} Place;

static inline bool is_copied(const Target *target, const Node *node) {
    return node->flags & FLAG_BYVAL && !target->abi.byval_by_address;
}

Convention new_convention(const Target *target, bool is_for_results, bool is_variadic);
Place place_value(Convention *convention, Type type);
// For a parameter or an argument that is not copied.
Place place_node(Convention *convention, const Node *node, Type type);
// For one that is. True if it starts in registers, and so is placed word by word; otherwise place_copy follows.
bool start_copy(Convention *convention, const Node *node);
Place place_copy(Convention *convention, const Node *node);
// If the value is placed word by word as integers, how many those are; else 0.
unsigned start_words(Convention *convention, Type type);
