#include "bench/table.h"

#include "tools/common/report.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static void add_cells(Table *table, const char *format, va_list arguments) {
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    const char **row = table->cells[table->rows - 1];
    unsigned column = 0;
    while (column < MOST_COLUMNS && row[column]) column++;
    for (char *rest = require_memory(strdup(text)); rest && column < MOST_COLUMNS;) row[column++] = strsep(&rest, "|");
}

void add_row(Table *table, const char *format, ...) {
    if (table->rows++ == MOST_ROWS) die("a table has more than %d rows", MOST_ROWS);
    va_list arguments;
    va_start(arguments, format);
    add_cells(table, format, arguments);
    va_end(arguments);
}

void extend_row(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_cells(table, format, arguments);
    va_end(arguments);
}

static const char *cell(const Table *table, unsigned row, unsigned column) {
    return table->cells[row][column] ? table->cells[row][column] : "";
}

void print_table(FILE *stream, const Table *table) {
    int widths[MOST_COLUMNS] = {0};
    unsigned columns = 0;
    for (; columns < MOST_COLUMNS && table->cells[0][columns]; columns++)
        for (unsigned row = 0; row < table->rows; row++)
            widths[columns] = (int)fmax(widths[columns], (double)strlen(cell(table, row, columns)));
    for (unsigned row = 0; row < table->rows; row++) {
        for (unsigned column = 0; column < columns; column++)
            fprintf(stream, "| %*s ", column ? widths[column] : -widths[column], cell(table, row, column));
        fputs("|\n", stream);
        if (row) continue;
        for (unsigned column = 0; column < columns; column++) {
            for (int i = -1; i <= widths[column]; i++) fputc(i < 0 ? '|' : '-', stream);
            fputc(column ? ':' : '-', stream);
        }
        fputs("|\n", stream);
    }
    fputc('\n', stream);
}

double add_ratio(Ratios *ratios, double ratio, const char *name) {
    ratios->sum_of_logs += log(ratio);
    ratios->count++;
    if (ratio > ratios->worst) {
        ratios->worst = ratio;
        ratios->worst_name = name;
    }
    return ratio;
}

double geomean(const Ratios *ratios) { return exp(ratios->sum_of_logs / ratios->count); }
