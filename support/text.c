#include "support/text.h"

#include <stdio.h>

void text_grow(Text *text, size_t more) {
    size_t capacity = (text->length + more) * 2 + 64;
    char *bytes = arena_allocate(text->arena, capacity);
    if (text->length) memcpy(bytes, text->bytes, text->length);
    text->bytes = bytes;
    text->capacity = capacity;
}

static inline void append_digits(Text *text, uint64_t value, unsigned base) {
    size_t count = 1;
    for (uint64_t rest = value; rest >= base; rest /= base) count++;
    char *digits = text_reserve(text, count);
    text->length += count;
    for (; count; value /= base) digits[--count] = "0123456789abcdef"[value % base];
}

void text_unsigned(Text *text, uint64_t value) {
    if (value >= 100) {
        append_digits(text, value, 10);
        return;
    }
    char *digits = text_reserve(text, 2);
    unsigned tens = (unsigned)value / 10;
    text->length += 1 + (tens != 0);
    digits[0] = (char)('0' + tens);
    digits[tens != 0] = (char)('0' + (unsigned)value % 10);
}

void text_hex(Text *text, uint64_t value) { append_digits(text, value, 16); }

void text_signed(Text *text, int64_t value) {
    if (value < 0) text_char(text, '-');
    text_unsigned(text, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = text_reserve(text, length);
    va_start(arguments, format);
    vsnprintf(end, length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
}

const char *text_finish(Text *text) {
    *text_reserve(text, 1) = '\0';
    return text->bytes;
}

const char *arena_format(Arena *arena, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    char *string = arena_allocate(arena, size);
    vsnprintf(string, size, format, arguments);
    return string;
}
