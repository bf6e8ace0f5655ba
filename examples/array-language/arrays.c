// A tiny array language. It builds one vector loop for an expression through Lanewise's API, then loads and calls it.
//
//   $ arrays 'max(x * x - 20, 0) + y' x=1,2,3,4,5,6,7,8,9 y=0.5
//   0.5 0.5 0.5 0.5 5.5 16.5 29.5 44.5 61.5
//   $ arrays 'sum(x * (x > 2))' x=1,2,3,4
//   7
//   $ arrays --target=nyuzi 'x / y' x=1 y=1        prints the assembly of evaluate(result, arrays..., count)
//
// program = 'sum' comparison | comparison        comparison = terms [('<' | '>') terms]
// terms = factors {('+' | '-') factors}          factors = atom {('*' | '/') atom}
// atom = number | letter | '-' atom | '(' comparison ')' | function '(' comparison [',' comparison] ')'
#include <lanewise/build.h>
#include <lanewise/load.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8, MAX_ARRAYS = 4, MAX_COUNT = 1024, MAX_DEPTH = 100 };

typedef struct {
    char name;
    float items[MAX_COUNT];
    uint32_t count;
    lw_value base;
} Array;

typedef void Evaluate(float *result, const float *, const float *, const float *, const float *, uint32_t count);

static Array arrays[MAX_ARRAYS];
static int array_count, depth;
static const char *cursor;
static lw_builder *builder;
static lw_type floats;
static lw_value offset, remaining; // within the loop

static _Noreturn void fail(const char *problem, const char *place) {
    fprintf(stderr, "arrays: %s at '%s'\n", problem, place);
    exit(EXIT_FAILURE);
}

static void check(lw_status status) {
    if (status != LW_OK) exit(EXIT_FAILURE);
}

static void report(void *unused, const lw_diagnostic *diagnostic) {
    (void)unused;
    fprintf(stderr, "arrays: %s\n", diagnostic->message);
}

static bool write_to_file(void *file, const char *bytes, size_t size) { return fwrite(bytes, 1, size, file) == size; }

static bool accept(const char *word) {
    while (*cursor == ' ') cursor++;
    if (strncmp(cursor, word, strlen(word)) != 0) return false;
    cursor += strlen(word);
    return true;
}

static lw_value comparison(void);

static lw_value comparison_then(const char *closer) {
    lw_value value = comparison();
    if (!accept(closer)) fail(*closer == ',' ? "expected ','" : "expected ')'", cursor);
    return value;
}

static lw_value function_of_two(const char *op) {
    lw_value first = comparison_then(",");
    return lw_binary(builder, op, first, comparison_then(")"));
}

// An array of one number stands for that number in every place. The length keeps loads within the others.
static lw_value load_array(const Array *array) {
    if (array->count == 1) return lw_unary(builder, "splat", floats, lw_unary(builder, "load", LW_F32, array->base));
    lw_value address = lw_binary(builder, "ptradd", array->base, offset);
    return lw_build(builder, &(lw_instruction){"load", floats, {address}, .length = remaining});
}

static lw_value atom(void) {
    if (accept("(")) return comparison_then(")");
    if (accept("min(")) return function_of_two("minnum");
    if (accept("max(")) return function_of_two("maxnum");
    if (accept("abs(")) return lw_unary(builder, "fabs", floats, comparison_then(")"));
    if (accept("sqrt(")) return lw_unary(builder, "sqrt", floats, comparison_then(")"));
    if (isdigit((unsigned char)*cursor)) return lw_float(builder, floats, strtod(cursor, (char **)&cursor));
    for (int i = 0; i < array_count; i++)
        if (accept((char[]){arrays[i].name, '\0'})) return load_array(&arrays[i]);
    fail("expected a number, an array or a function", cursor);
}

static lw_value signed_atom(void) {
    if (++depth > MAX_DEPTH) fail("nested too deeply", cursor);
    lw_value value = accept("-") ? lw_unary(builder, "fneg", floats, signed_atom()) : atom();
    depth--;
    return value;
}

static lw_value factors(void) {
    lw_value value = signed_atom();
    for (const char *op; (op = accept("*") ? "fmul" : accept("/") ? "fdiv" : NULL);)
        value = lw_binary(builder, op, value, signed_atom());
    return value;
}

static lw_value terms(void) {
    lw_value value = factors();
    for (const char *op; (op = accept("+") ? "fadd" : accept("-") ? "fsub" : NULL);)
        value = lw_binary(builder, op, value, factors());
    return value;
}

// True is 1 and false is 0.
static lw_value comparison(void) {
    lw_value value = terms();
    const char *condition = accept("<") ? "olt" : accept(">") ? "ogt" : NULL;
    return condition ? lw_unary(builder, "uitofp", floats, lw_compare(builder, condition, value, terms())) : value;
}

// evaluate(result, arrays..., count): one loop with no scalar tail.
static void build_function(lw_module *module, bool sums) {
    check(lw_function_begin(module, "evaluate", LW_EXPORTED, NULL, 0, &builder));
    floats = lw_vector_type(LW_F32, LANES);
    lw_value result = lw_add_parameter(builder, LW_ENTRY, LW_PTR, LW_NOALIAS);
    for (int i = 0; i < MAX_ARRAYS; i++) arrays[i].base = lw_add_parameter(builder, LW_ENTRY, LW_PTR, 0);
    lw_value count = lw_add_parameter(builder, LW_ENTRY, LW_I32, 0), zero = lw_constant(builder, LW_I32, 0);
    lw_block loop = lw_add_block(builder), done = lw_add_block(builder);
    lw_jump(builder, (lw_edge){loop, (lw_value[]){zero, count, lw_float(builder, floats, 0)}, 3});

    lw_set_block(builder, loop);
    offset = lw_add_parameter(builder, loop, LW_I32, 0);
    remaining = lw_add_parameter(builder, loop, LW_I32, 0);
    lw_value total = lw_add_parameter(builder, loop, floats, 0), value = comparison();
    if (*cursor) fail("expected an operator", cursor);
    if (sums) {
        lw_instruction add = {"fadd", floats, {total, value}, .length = remaining, .otherwise = total};
        total = lw_build(builder, &add);
    } else {
        lw_value address = lw_binary(builder, "ptradd", result, offset);
        lw_build(builder, &(lw_instruction){"store", LW_VOID, {value, address}, .length = remaining});
    }
    lw_value next = lw_binary(builder, "add", offset, lw_constant(builder, LW_I32, LANES * sizeof(float)));
    lw_value rest = lw_binary(builder, "sub", remaining, lw_constant(builder, LW_I32, LANES));
    lw_branch(builder, lw_compare(builder, "sgt", rest, zero), (lw_edge){loop, (lw_value[]){next, rest, total}, 3},
              (lw_edge){.block = done});

    lw_set_block(builder, done);
    if (sums) {
        lw_value sum = lw_build(builder, &(lw_instruction){"reduce", LW_F32, {total}, .variant = "fadd"});
        lw_build(builder, &(lw_instruction){"store", LW_VOID, .operands = {sum, result}});
    }
    lw_return(builder, NULL, 0);
    check(lw_function_end(builder));
}

// Reads "x=1,2,3". Returns the length of the arrays so far, which was `count`.
static uint32_t read_array(char *text, uint32_t count) {
    if (array_count == MAX_ARRAYS) fail("too many arrays", text);
    if (!isalpha((unsigned char)text[0]) || text[1] != '=') fail("expected a letter and '='", text);
    Array *array = &arrays[array_count++];
    array->name = text[0];
    for (char *end = text + 1; *end;) {
        char *start = end + 1;
        if (array->count == MAX_COUNT) fail("too many numbers", start);
        array->items[array->count++] = strtof(start, &end);
        if (end == start || (*end && *end != ',')) fail("expected a number", start);
    }
    if (count > 1 && array->count > 1 && array->count != count) fail("arrays differ in length", text);
    return array->count > 1 ? array->count : count;
}

static void run(lw_module *module, uint32_t count, uint32_t result_count) {
    static float result[MAX_COUNT];
    lw_code *code;
    check(lw_module_load(module, NULL, NULL, NULL, &code));
    Evaluate *evaluate = (Evaluate *)lw_code_symbol(code, "evaluate");
    evaluate(result, arrays[0].items, arrays[1].items, arrays[2].items, arrays[3].items, count);
    lw_code_destroy(code);
    for (uint32_t i = 0; i < result_count; i++) printf("%g%c", result[i], i + 1 < result_count ? ' ' : '\n');
}

int main(int argc, char **argv) {
    lw_context *context = lw_context_create(NULL);
    if (!context) return EXIT_FAILURE;
    lw_context_set_handler(context, report, NULL);
    const char *target_name = argc > 1 && !strncmp(argv[1], "--target=", 9) ? *++argv + 9 : NULL;
    const lw_target *target;
    check(lw_target_find(context, target_name, &target));
    cursor = *++argv;
    if (!cursor) fail("expected an expression", "");
    uint32_t count = 1;
    while (*++argv) count = read_array(*argv, count);

    lw_module *module;
    check(lw_module_create(context, target, "expression", &module));
    bool sums = accept("sum");
    build_function(module, sums);
    if (target_name)
        check(lw_module_compile(module, NULL, (lw_output){write_to_file, stdout}));
    else
        run(module, count, sums ? 1 : count);
    lw_module_destroy(module);
    lw_context_destroy(context);
    return EXIT_SUCCESS;
}
