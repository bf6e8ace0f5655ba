#include "test/harness/buffers.h"

#include "support/bits.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool parse_fill(const char *text, Fill *fill) {
    char *rest;
    if (*text != 'i' && *text != 'f') return false;
    unsigned long bits = strtoul(text + 1, &rest, 10);
    *fill = (Fill){.bytes = bits / 8, .is_float = *text == 'f'};
    if (!is_power_of_two(bits) || bits < (fill->is_float ? 16 : 8) || bits > 64) return false;
    if (*rest != ':') return *rest <= ' ';
    fill->has_specials = !strncmp(rest, ":any", 4);
    if (fill->has_specials) return true;
    const char *dots = strstr(rest, "..");
    if (!dots) return false;
    fill->has_range = true;
    fill->low = strtod(rest + 1, NULL);
    fill->high = strtod(dots + 2, NULL);
    return fill->low <= fill->high;
}

// SplitMix64.
static uint64_t random_bits(uint64_t *state) {
    uint64_t x = *state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static unsigned below(uint64_t *state, unsigned limit) { return random_bits(state) % limit; }
static double fraction(uint64_t *state) { return ldexp((double)(random_bits(state) >> 11), -53); }

static uint64_t random_integer(uint64_t *state, const Fill *fill) {
    unsigned bits = fill->bytes * 8;
    if (fill->has_range) return (uint64_t)(int64_t)floor(fill->low + fraction(state) * (fill->high - fill->low + 1));
    uint64_t top = UINT64_C(1) << (bits - 1), one_bit = UINT64_C(1) << below(state, bits);
    uint64_t edges[] = {0, 1, 2, UINT64_MAX, UINT64_MAX - 1, top, top - 1, top + 1, one_bit};
    if (!below(state, 4)) return edges[below(state, COUNT_OF(edges))];
    uint64_t value = random_bits(state) & low_bits(bits);
    return below(state, 4) ? value : value >> below(state, bits);
}

// Never denormal, since not every target has such numbers.
static double random_float(uint64_t *state, const Fill *fill) {
    static const double specials[] = {NAN, NAN, INFINITY, -INFINITY, 0.0, -0.0};
    if (fill->has_range) return fill->low + fraction(state) * (fill->high - fill->low);
    if (fill->has_specials && !below(state, 4)) return specials[below(state, COUNT_OF(specials))];
    int spread = fill->bytes == 2 ? 3 : 8, exponent = (int)below(state, 2 * spread + 1) - spread;
    double value = ldexp(1 + fraction(state), exponent);
    if (!below(state, 8)) value = trunc(value) + 0.5;
    return below(state, 2) ? value : -value;
}

static uint64_t float_bits(double value, unsigned bytes) {
    union {
        double wide;
        float narrow;
        uint64_t wide_bits;
        uint32_t narrow_bits;
    } as = {.wide = value};
    if (bytes == 8) return as.wide_bits;
    as.narrow = (float)value;
    if (bytes == 4) return as.narrow_bits;
    int64_t exponent = (int64_t)(as.narrow_bits >> 23 & 0xff) - 127 + 15;
    uint64_t sign = as.narrow_bits >> 31 << 15;
    return exponent <= 0 ? sign : sign | (uint64_t)min_of(exponent, 31) << 10 | (as.narrow_bits >> 13 & 0x3ff);
}

static uint64_t random_element(uint64_t *state, const Fill *fill) {
    return fill->is_float ? float_bits(random_float(state, fill), fill->bytes) : random_integer(state, fill);
}

void fill_buffer(uint8_t *buffer, const Fill *fill, unsigned index) {
    uint64_t common_state = 0, own_state = index + 1;
    for (size_t at = 0; at < BUFFER_SIZE; at += fill->bytes) {
        uint64_t common = random_element(&common_state, fill);
        uint64_t bits = below(&own_state, 4) ? random_element(&own_state, fill) : common;
        memcpy(buffer + at, &bits, fill->bytes);
    }
}

uint64_t element_at(const uint8_t *buffer, const Fill *fill, size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, buffer + index * fill->bytes, fill->bytes);
    return bits;
}

bool is_nan_element(uint64_t bits, const Fill *fill) {
    return fill->is_float && (bits & low_bits(fill->bytes * 8 - 1)) > float_bits(INFINITY, fill->bytes);
}
