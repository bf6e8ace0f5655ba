// The four buffers of a kernel: out, a, b and c.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BUFFER_COUNT = 4, BUFFER_SIZE = 32768 };

// "i16", "i32:-4..4", "f32", "f32:0..1" or "f32:any".
typedef struct {
    unsigned bytes; // of an element
    bool is_float, has_range, has_specials;
    double low, high;
} Fill;

bool parse_fill(const char *text, Fill *fill);
// The same bytes on every run. Buffers of one Fill share a quarter of their elements, so that equal lanes occur.
void fill_buffer(uint8_t *buffer, const Fill *fill, unsigned index);
uint64_t element_at(const uint8_t *buffer, const Fill *fill, size_t index);
bool is_nan_element(uint64_t bits, const Fill *fill);
