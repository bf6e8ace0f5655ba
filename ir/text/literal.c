// The text of one lane and of a type, in both directions. The locale has no say in it.
#include "ir/evaluate.h"
#include "ir/parse.h"
#include "ir/print.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool spells(const char *text, size_t length, const char *word) {
    return strlen(word) == length && !memcmp(text, word, length);
}
static bool is_hex(const char *text, size_t length) { return length > 2 && text[0] == '0' && text[1] == 'x'; }

#define LETTERS(a, b, c) ((a) << 16 | (b) << 8 | (c))

Type parse_type_name(const char *text, size_t length) {
    size_t at = 0;
    Type shape = 0;
    if (length > 2 && text[0] == 'v') {
        bool scales = text[1] == 'x';
        unsigned count = 0;
        for (at = 1 + scales; at < length && is_digit(text[at]) && count <= MAX_LANES; at++)
            count = count * 10 + (unsigned)(text[at] - '0');
        if (count ? count > (scales ? MAX_SCALED_LANES : MAX_LANES) : !scales || at > 2) return LANE_VOID;
        shape = scales ? scalable_of(LANE_VOID, count) : vector_of(LANE_VOID, count);
    }
    if (length - at > 4) return LANE_VOID;
    uint32_t name = 0;
    while (at < length) name = name << 8 | (unsigned char)text[at++];
    switch (name) {
    case LETTERS(0, 'i', '1'): return shape | LANE_I1;
    case LETTERS(0, 'i', '8'): return shape | LANE_I8;
    case LETTERS('i', '1', '6'): return shape | LANE_I16;
    case LETTERS('i', '3', '2'): return shape | LANE_I32;
    case LETTERS('i', '6', '4'): return shape | LANE_I64;
    case LETTERS('f', '1', '6'): return shape | LANE_F16;
    case 'b' << 24 | LETTERS('f', '1', '6'): return shape | LANE_BF16;
    case LETTERS('f', '3', '2'): return shape | LANE_F32;
    case LETTERS('f', '6', '4'): return shape | LANE_F64;
    case LETTERS('p', 't', 'r'): return shape | LANE_PTR;
    default: return LANE_VOID;
    }
}

static bool parse_magnitude(const char *text, size_t length, uint64_t *value) {
    unsigned base = is_hex(text, length) ? 16 : 10;
    *value = 0;
    for (size_t i = base == 16 ? 2 : 0; i < length; i++) {
        char letter = (char)(text[i] | 32);
        unsigned digit = is_digit(text[i]) ? (unsigned)(text[i] - '0')
                         : letter >= 'a'   ? (unsigned)(letter - 'a' + 10)
                                           : 16;
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return length > 0;
}

// Rewrites "12.5e3" as "125e2" and "0x1.8p1" as "0x18p-3", which strtod reads alike in every locale.
static bool remove_point(const char *text, size_t length, char *plain, size_t capacity) {
    enum { ROOM_FOR_EXPONENT = 24, HUGE_EXPONENT = 1000000 };
    bool hex = is_hex(text, length), after_point = false;
    char marker = hex ? 'p' : 'e';
    size_t prefix = hex ? 2 : 0, at = prefix, used = prefix;
    long exponent = 0;
    if (length + ROOM_FOR_EXPONENT > capacity) return false;
    memcpy(plain, text, prefix);
    for (; at < length && (text[at] | 32) != marker; at++) {
        if (text[at] == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (!is_digit(text[at]) && !(hex && (text[at] | 32) >= 'a' && (text[at] | 32) <= 'f')) return false;
        plain[used++] = text[at];
        if (after_point) exponent -= hex ? 4 : 1;
    }
    if (at++ < length) {
        bool is_negative = at < length && text[at] == '-';
        at += at < length && (is_negative || text[at] == '+');
        uint64_t stated;
        if (is_hex(text + at, length - at) || !parse_magnitude(text + at, length - at, &stated)) return false;
        exponent += (is_negative ? -1 : 1) * (long)(stated < HUGE_EXPONENT ? stated : HUGE_EXPONENT);
    }
    snprintf(plain + used, ROOM_FOR_EXPONENT, "%c%ld", marker, exponent);
    return used > prefix;
}

static double read_rounded(const char *plain, int direction) {
    int saved = fegetround();
    fesetround(direction);
    double value = strtod(plain, NULL);
    fesetround(saved);
    return value;
}

// A double that lies halfway between two narrower floats may have been rounded to there, and must not decide the tie.
static uint64_t read_float(Type type, const char *plain) {
    double value = strtod(plain, NULL);
    uint64_t bits = float_bits(LANE_F64, value);
    if (lane_of(type) == LANE_F64) return bits;
    if (bits & low_bits(51 - fraction_bits(type)) || float_value(type, float_bits(type, value)) == value)
        return float_bits(type, value);
    double below = read_rounded(plain, FE_DOWNWARD);
    return float_bits(type, below != value ? below : read_rounded(plain, FE_UPWARD));
}

static bool parse_float_magnitude(Type type, const char *text, size_t length, uint64_t *bits) {
    char plain[1200];
    uint64_t infinity = float_exponent_mask(type);
    if (spells(text, length, "inf") || spells(text, length, "nan")) {
        *bits = text[0] == 'i' ? infinity : infinity | float_quiet_bit(type);
        return true;
    }
    if (!remove_point(text, length, plain, sizeof plain)) return false;
    *bits = read_float(type, plain);
    return *bits != infinity;
}

bool parse_lane(Type type, const char *text, size_t length, uint64_t *bits) {
    bool is_negative = length && text[0] == '-';
    text += is_negative;
    length -= is_negative;
    if (is_float(type)) {
        // A hexadecimal integer gives the bits themselves.
        if (is_hex(text, length) && parse_magnitude(text, length, bits))
            return !is_negative && *bits <= lane_ones(type);
        if (!parse_float_magnitude(type, text, length, bits)) return false;
        if (is_negative) *bits |= lane_sign_bit(type);
        return true;
    }
    if (!parse_magnitude(text, length, bits)) {
        *bits = spells(text, length, "true");
        if (is_negative) return false;
        return is_pointer(type) ? spells(text, length, "null")
                                : lane_of(type) == LANE_I1 && (*bits || spells(text, length, "false"));
    }
    if (*bits > (is_negative ? lane_sign_bit(type) : lane_ones(type))) return false;
    *bits = (is_negative ? -*bits : *bits) & lane_ones(type);
    return true;
}

static void print_zeros(Text *text, int count) {
    for (int i = 0; i < count; i++) text_char(text, '0');
}

// The value is digits[0].digits[1...] times 10 to the `exponent`.
static void print_decimal(Text *text, const char *digits, int count, int exponent) {
    bool is_scientific = exponent < -4 || exponent > 15;
    int whole = is_scientific ? 1 : exponent + 1, before = (int)max_of(min_of(whole, count), 0);
    text_bytes(text, digits, (size_t)before);
    print_zeros(text, whole > 0 ? whole - count : 1);
    text_char(text, '.');
    print_zeros(text, before == count ? 1 : -whole);
    text_bytes(text, digits + before, (size_t)(count - before));
    if (!is_scientific) return;
    text_char(text, 'e');
    text_signed(text, exponent);
}

static void print_finite(Text *text, Type type, uint64_t magnitude) {
    for (int count = 1;; count++) {
        char formatted[48], digits[48];
        snprintf(formatted, sizeof formatted, "%.*e", count - 1, float_value(type, magnitude));
        const char *marker = strrchr(formatted, 'e');
        int exponent = (int)strtol(marker + 1, NULL, 10);
        digits[0] = formatted[0];
        memcpy(digits + 1, marker - (count - 1), (size_t)count - 1);
        snprintf(digits + count, sizeof digits - (size_t)count, "e%d", exponent - count + 1);
        if (count < 17 && read_float(type, digits) != magnitude) continue;
        print_decimal(text, digits, count, exponent);
        return;
    }
}

void print_lane(Text *text, Type type, uint64_t bits) {
    if (!is_float(type)) {
        text_signed(text, lane_of(type) == LANE_I1 ? (int64_t)bits : sign_extend(bits, lane_bits(type)));
        return;
    }
    uint64_t magnitude = bits & ~lane_sign_bit(type), infinity = float_exponent_mask(type);
    if (magnitude > infinity && magnitude != (infinity | float_quiet_bit(type))) {
        text_string(text, "0x");
        text_hex(text, bits);
        return;
    }
    if (bits != magnitude) text_char(text, '-');
    if (magnitude >= infinity)
        text_string(text, magnitude == infinity ? "inf" : "nan");
    else
        print_finite(text, type, magnitude);
}
