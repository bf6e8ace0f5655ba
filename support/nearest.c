#include "support/nearest.h"

#include <stdio.h>
#include <string.h>

enum { COMPARED_LENGTH = 63 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// Insertions, deletions, replacements and swaps of neighbours each count one.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][COMPARED_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void offer_name(Nearest *nearest, const char *name) {
    size_t distance = edit_distance(nearest->wanted, smaller(nearest->length, COMPARED_LENGTH), name,
                                    smaller(strlen(name), COMPARED_LENGTH));
    if (nearest->name && distance >= nearest->distance) return;
    nearest->name = name;
    nearest->distance = distance;
}

const char *likely_name(const Nearest *nearest) {
    return nearest->distance <= nearest->length / 3 + 1 && nearest->distance < nearest->length ? nearest->name : NULL;
}

Suggestion suggest(const char *name) {
    Suggestion suggestion = {""};
    if (name) snprintf(suggestion.text, sizeof suggestion.text, "; did you mean '%.100s'?", name);
    return suggestion;
}
