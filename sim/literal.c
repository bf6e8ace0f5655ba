#include "sim/literal.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool take(const char **text, const char *word) {
    *text += strspn(*text, " ");
    if (strncmp(*text, word, strlen(word)) != 0) return false;
    *text += strlen(word);
    return true;
}

static bool take_float(const char **text, unsigned lane_bits, uint64_t *bits) {
    char *end = NULL;
    if (lane_bits == 32) {
        uint32_t narrow = 0;
        memcpy(&narrow, &(float){strtof(*text, &end)}, sizeof narrow);
        *bits = narrow;
    } else {
        memcpy(bits, &(double){strtod(*text, &end)}, sizeof *bits);
    }
    bool found = end != *text;
    *text = end;
    return found;
}

static bool take_lane(const char **text, unsigned lane_bits, uint64_t *bits) {
    *bits = take(text, "true");
    if (*bits || take(text, "false")) return true;

    bool is_negative = **text == '-';
    const char *digits = *text + is_negative;
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*digits) || *end == '.' || isalpha((unsigned char)*end))
        return take_float(text, lane_bits, bits);
    uint64_t all_ones = UINT64_MAX >> (64 - lane_bits);
    *bits = (is_negative ? -magnitude : magnitude) & all_ones;
    *text = end;
    return errno == 0 && magnitude <= (is_negative ? all_ones / 2 + 1 : all_ones);
}

Literal literal_read(Run *run, size_t argument_index, unsigned lane_bits) {
    const char *whole = run->job->arguments[argument_index].literal, *text = whole;
    Literal literal = {.is_vector = take(&text, "<")};
    bool ok = true;
    do {
        literal.lanes = run_grow(run, literal.lanes, literal.lane_count, sizeof *literal.lanes);
        ok = take_lane(&text, lane_bits, &literal.lanes[literal.lane_count++]);
    } while (ok && literal.is_vector && take(&text, ","));
    if (!ok || (literal.is_vector && !take(&text, ">")) || *text)
        run_fail(run, (Place){0}, "argument %zu is not a %u-bit number or a vector of them: '%s'", argument_index + 1,
                 lane_bits, whole);
    return literal;
}
