// Markdown tables that also line up on a terminal, and the means that go in them.
#pragma once

#include "support/failure.h"

#include <stdio.h>

enum { MOST_ROWS = 160, MOST_COLUMNS = 12 };

// The first row is the heading.
typedef struct {
    const char *cells[MOST_ROWS][MOST_COLUMNS];
    unsigned rows;
} Table;

// Both take cells with a `|` between them.
void add_row(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void extend_row(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void print_table(FILE *stream, const Table *table);

typedef struct {
    double sum_of_logs, worst;
    const char *worst_name;
    unsigned count;
} Ratios;

// Returns the ratio.
double add_ratio(Ratios *ratios, double ratio, const char *name);
double geomean(const Ratios *ratios);
