// Compiles a condition on columns of integers, such as "a + 1 < b * 2", to a function that lists the rows where it
// holds.
#include <lanewise/build.h>
#include <lanewise/load.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 3, MAX_ROWS = 1024, LANES = 8 };

// A row whose bit in `valid` is 0 is null.
typedef struct {
    const int32_t *values;
    const uint8_t *valid;
} Column;

typedef uint32_t Filter(const Column *columns, uint32_t count, uint32_t *selected);

// The expression's value in the rows of one trip, and the mask of those where it is not null.
typedef struct {
    lw_value value, valid;
} Term;

typedef struct {
    lw_builder *builder;
    const char *text; // what is left of it
    bool is_malformed;
    lw_value values[COLUMNS], bitmaps[COLUMNS]; // where each column is
    lw_loop rows;
} Compiler;

static lw_type lanes_of(lw_type lane) { return lw_scalable_type(lane, LANES); }

static bool accept(Compiler *compiler, char wanted) {
    compiler->text += strspn(compiler->text, " ");
    if (*compiler->text != wanted) return false;
    compiler->text++;
    return true;
}

static Term load_column(Compiler *compiler, int column) {
    lw_builder *b = compiler->builder;
    lw_loop rows = compiler->rows;
    lw_value value = lw_load(b, lanes_of(LW_I32), compiler->values[column], rows.index, rows.length);
    lw_value valid = lw_load(b, lanes_of(LW_I1), compiler->bitmaps[column], rows.index, rows.length);
    return (Term){lw_name_value(b, value, (char[]){(char)('a' + column), 0}), valid};
}

static Term parse_sum(Compiler *compiler);

static Term parse_factor(Compiler *compiler) {
    lw_builder *b = compiler->builder;
    for (int column = 0; column < COLUMNS; column++)
        if (accept(compiler, (char)('a' + column))) return load_column(compiler, column);
    if (accept(compiler, '(')) {
        Term inner = parse_sum(compiler);
        compiler->is_malformed |= !accept(compiler, ')');
        return inner;
    }
    char *end;
    long number = strtol(compiler->text, &end, 10);
    compiler->is_malformed |= end == compiler->text;
    compiler->text = end;
    return (Term){lw_constant(b, lanes_of(LW_I32), (uint64_t)number), lw_constant(b, lanes_of(LW_I1), true)};
}

static Term apply(lw_builder *b, const char *op, Term x, Term y) {
    return (Term){lw_binary(b, op, x.value, y.value), lw_binary(b, "and", x.valid, y.valid)};
}

static Term parse_product(Compiler *compiler) {
    Term term = parse_factor(compiler);
    while (accept(compiler, '*')) term = apply(compiler->builder, "mul", term, parse_factor(compiler));
    return term;
}

static Term parse_sum(Compiler *compiler) {
    Term term = parse_product(compiler);
    for (bool adds; (adds = accept(compiler, '+')) || accept(compiler, '-');)
        term = apply(compiler->builder, adds ? "add" : "sub", term, parse_product(compiler));
    return term;
}

// The mask of the rows where it is true, and so not null.
static lw_value parse_condition(Compiler *compiler) {
    lw_builder *b = compiler->builder;
    Term x = parse_sum(compiler);
    const char *test = accept(compiler, '<') ? "slt" : accept(compiler, '>') ? "sgt" : "eq";
    compiler->is_malformed |= *test == 'e' && !accept(compiler, '=');
    Term y = parse_sum(compiler);
    compiler->is_malformed |= !accept(compiler, '\0');
    return lw_binary(b, "and", lw_compare(b, test, x.value, y.value), lw_binary(b, "and", x.valid, y.valid));
}

// Adds the numbers of the rows that `mask` picks to the `found` that are at `selected`.
static void append_rows(lw_builder *b, lw_loop rows, lw_value mask, lw_value selected, lw_variable found) {
    lw_type words = lanes_of(LW_I32);
    mask = lw_binary(b, "and", mask, lw_unary(b, "first", lanes_of(LW_I1), rows.length));
    lw_value ones = lw_unary(b, "zext", words, mask);
    lw_value count = lw_build(b, &(lw_instruction){"reduce", LW_I32, {ones}, .variant = "add"});
    lw_if(b, lw_compare(b, "ne", count, lw_constant(b, LW_I32, 0)));
    lw_value numbers = lw_binary(b, "add", lw_unary(b, "splat", words, rows.index), lw_unary(b, "iota", words, 0));
    lw_store(b, lw_binary(b, "compress", numbers, mask), selected, lw_get(b, found), count);
    lw_set(b, found, lw_binary(b, "add", lw_get(b, found), count));
    lw_end(b);
}

static lw_status build_filter(lw_module *module, const char *condition) {
    Compiler compiler = {.text = condition};
    lw_status status = lw_function_begin(module, "filter", LW_EXPORTED, (lw_type[]){LW_I32}, 1, &compiler.builder);
    if (status) return status;
    lw_builder *b = compiler.builder;
    lw_value columns = lw_name_value(b, lw_add_parameter(b, LW_ENTRY, LW_PTR, 0), "columns");
    lw_value count = lw_name_value(b, lw_add_parameter(b, LW_ENTRY, LW_I32, 0), "count");
    lw_value selected = lw_name_value(b, lw_add_parameter(b, LW_ENTRY, LW_PTR, LW_NOALIAS), "selected");
    for (uint64_t column = 0; column < COLUMNS; column++) {
        compiler.values[column] = lw_load(b, LW_PTR, columns, lw_constant(b, LW_I32, 2 * column), 0);
        compiler.bitmaps[column] = lw_load(b, LW_PTR, columns, lw_constant(b, LW_I32, 2 * column + 1), 0);
    }
    lw_variable found = lw_add_variable(b, "found", lw_constant(b, LW_I32, 0));
    compiler.rows = lw_for(b, count, lanes_of(LW_I32));
    append_rows(b, compiler.rows, parse_condition(&compiler), selected, found);
    lw_end(b);
    lw_return(b, (lw_value[]){lw_get(b, found)}, 1);
    if (!compiler.is_malformed) return lw_function_end(b);
    fprintf(stderr, "columns: expected a condition such as 'a + 1 < b * 2'\n");
    lw_function_abandon(b);
    return LW_BAD_INPUT;
}

// Each of `lists` is a column, such as "1,null,3". One that is shorter than another, or left out, ends with nulls.
static lw_status run_filter(lw_module *module, char **lists) {
    static int32_t values[COLUMNS][MAX_ROWS];
    static uint8_t valid[COLUMNS][MAX_ROWS / 8];
    static uint32_t selected[MAX_ROWS];
    uint32_t count = 0;
    for (int column = 0; column < COLUMNS && lists[column]; column++) {
        uint32_t row = 0;
        for (char *item = strtok(lists[column], ","); item && row < MAX_ROWS; item = strtok(NULL, ","), row++) {
            values[column][row] = (int32_t)strtol(item, NULL, 10);
            if (strcmp(item, "null") != 0) valid[column][row / 8] |= 1 << row % 8;
        }
        if (row > count) count = row;
    }
    lw_code *code;
    lw_status status = lw_module_load(module, NULL, NULL, NULL, &code);
    if (status) return status;
    Filter *filter = (Filter *)lw_code_symbol(code, "filter");
    uint32_t found =
        filter((Column[]){{values[0], valid[0]}, {values[1], valid[1]}, {values[2], valid[2]}}, count, selected);
    lw_code_destroy(code);
    for (uint32_t i = 0; i < found; i++) printf("%s%u", i ? " " : "", selected[i]);
    printf("\n");
    return LW_OK;
}

static void report(void *file, const lw_diagnostic *diagnostic) { fprintf(file, "columns: %s\n", diagnostic->message); }
static bool print(void *file, const char *bytes, size_t size) { return fwrite(bytes, 1, size, file) == size; }

// columns CONDITION A B C runs it. With --ir or --target=NAME first, it prints the function or its assembly.
int main(int argc, char **argv) {
    lw_context *context = lw_context_create(NULL);
    if (!context) return EXIT_FAILURE;
    lw_context_set_handler(context, report, stderr);
    bool prints_ir = argc > 2 && !strcmp(argv[1], "--ir");
    const char *target_name = argc > 2 && !strncmp(argv[1], "--target=", 9) ? argv[1] + 9 : NULL;
    argv += 1 + (prints_ir || target_name);
    const lw_target *target;
    lw_module *module = NULL;
    bool failed = lw_target_find(context, target_name, &target) ||
                  lw_module_create(context, target, "filter", &module) ||
                  build_filter(module, argc > 1 ? argv[0] : "") ||
                  (prints_ir     ? lw_module_print(module, (lw_output){print, stdout})
                   : target_name ? lw_module_compile(module, NULL, (lw_output){print, stdout})
                                 : run_filter(module, argv + 1));
    lw_module_destroy(module);
    lw_context_destroy(context);
    return failed;
}
