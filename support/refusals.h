// The distinct causes for which an input is refused, so that one run can name them all.
#pragma once

#include "support/interner.h"

typedef struct {
    const char *message;
    uint32_t line, column; // of the first
    uint32_t count;
} Refusal;

// Empty if all but the arena is zero.
struct Refusals {
    Arena *arena;
    Interner messages;
    ARRAY(Refusal) causes; // by the id of the message
};

static inline Refusal refusal_of(const Failure *failure) {
    return (Refusal){failure->message, failure->line, failure->column, 1};
}

// Copies the message.
void count_refusal(Refusals *refusals, Refusal refusal);
// By their first places. Nothing can be counted afterwards.
void sort_refusals(Refusals *refusals);

// Returns if the Failure collects refusals, whose owner then throws the work away. Otherwise this is fail_at.
void refuse_and_go_on(Failure *failure, uint32_t line, uint32_t column, const char *format, ...) PRINTF_LIKE(4, 5);
