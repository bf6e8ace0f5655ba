// A string builder. Only text_format goes through printf, so keep it off hot paths.
#pragma once

#include "support/arena.h"

#include <stdarg.h>

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_grow(Text *text, size_t more);

// Makes room for `more` bytes and returns where they go; the caller adds to `length` what it writes.
static inline char *text_reserve(Text *text, size_t more) {
    if (text->capacity - text->length <= more) text_grow(text, more);
    return text->bytes + text->length;
}

static inline void text_written_to(Text *text, const char *end) { text->length = (size_t)(end - text->bytes); }

static inline void text_bytes(Text *text, const char *bytes, size_t length) {
    memcpy(text_reserve(text, length), bytes, length);
    text->length += length;
}

static inline void text_char(Text *text, char c) {
    *text_reserve(text, 1) = c;
    text->length++;
}

static inline void text_string(Text *text, const char *string) { text_bytes(text, string, strlen(string)); }
void text_unsigned(Text *text, uint64_t value);
void text_signed(Text *text, int64_t value);
// Digits only, without a prefix.
void text_hex(Text *text, uint64_t value);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
// The text so far, ended by a zero byte.
const char *text_finish(Text *text);

// A string of its own, as vprintf would write it.
const char *arena_format(Arena *arena, const char *format, va_list arguments);
