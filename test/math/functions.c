#include "test/math/functions.h"

#include "ir/op.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const MathFunction math_functions[MATH_FUNCTIONS] = {
    {OP_EXP, mpfr_exp, NULL, -750, 750}, {OP_EXP2, mpfr_exp2, NULL, -1080, 1080}, {OP_EXPM1, mpfr_expm1, NULL, -45, 90},
    {OP_LOG, mpfr_log, NULL, 0, 4},      {OP_LOG2, mpfr_log2, NULL, 0, 4},        {OP_LOG10, mpfr_log10, NULL, 0, 4},
    {OP_LOG1P, mpfr_log1p, NULL, -1, 2}, {OP_POW, NULL, mpfr_pow, -3, 3},         {OP_SIN, mpfr_sin, NULL, -100, 100},
    {OP_COS, mpfr_cos, NULL, -100, 100}, {OP_TAN, mpfr_tan, NULL, -100, 100},     {OP_ASIN, mpfr_asin, NULL, -1, 1},
    {OP_ACOS, mpfr_acos, NULL, -1, 1},   {OP_ATAN, mpfr_atan, NULL, -4, 4},       {OP_ATAN2, NULL, mpfr_atan2, -4, 4},
    {OP_TANH, mpfr_tanh, NULL, -20, 20}, {OP_ERF, mpfr_erf, NULL, -6, 6},         {OP_CBRT, mpfr_cbrt, NULL, -8, 8},
    {OP_HYPOT, NULL, mpfr_hypot, -2, 2},
};

const char *variant_name(const Variant *variant) {
    static char name[64];
    snprintf(name, sizeof name, "%s%s %s%s%s", generic_ops[variant->function->op].name, variant->is_fast ? " afn" : "",
             type_name(variant->lane).text, variant->expanded_for ? " of " : "",
             variant->expanded_for ? variant->expanded_for : "");
    return name;
}

static void report(void *user, const lw_diagnostic *diagnostic) {
    (void)user;
    fprintf(stderr, "line %u: %s\n", diagnostic->line, diagnostic->message);
    exit(EXIT_FAILURE);
}

static bool write_to(void *stream, const char *bytes, size_t size) { return fwrite(bytes, 1, size, stream) == size; }

static lw_module *read_module(lw_context *context, const lw_target *target, const char *text) {
    lw_module *module;
    lw_module_create(context, target, "math", &module);
    lw_module_read(module, LW_FORMAT_DETECT, text, strlen(text));
    return module;
}

static void print_expansion(FILE *stream, lw_context *context, const char *target_name, const char *text) {
    static const char passes[] = "[expand-math]";
    const lw_target *target;
    lw_pipeline *pipeline;
    lw_target_find(context, target_name, &target);
    lw_pipeline_create(context, target, "passes", passes, strlen(passes), &pipeline);
    lw_module *module = read_module(context, target, text);
    lw_module_transform(module, pipeline);
    lw_module_print(module, (lw_output){write_to, stream});
}

static void print_program(FILE *stream, lw_context *context, const Variant *variant) {
    const OpInfo *info = &generic_ops[variant->function->op];
    TypeName name = type_name(vector_of(variant->lane, VECTOR_LANES));
    const char *type = name.text;
    char function[256];
    snprintf(function, sizeof function, "%sfunc @f(%%a: %s, %%b: %s) -> %s {\n %%y = %s%s %s %%a%s\n ret %%y\n}\n",
             variant->expanded_for ? "" : "inline ", type, type, type, info->name, variant->is_fast ? " afn" : "", type,
             info->operand_count == 2 ? ", %b" : "");
    if (variant->expanded_for)
        print_expansion(stream, context, variant->expanded_for, function);
    else
        fputs(function, stream);
    fprintf(stream,
            "func @loop(%%out: ptr, %%pa: ptr, %%pb: ptr, %%n: i64) {\n"
            " %%size = mul i64 %%n, %u\n jump next(0)\n"
            "next(%%at: i64):\n"
            " %%qa = ptradd ptr %%pa, %%at\n %%qb = ptradd ptr %%pb, %%at\n %%to = ptradd ptr %%out, %%at\n"
            " %%a = load %s %%qa\n %%b = load %s %%qb\n %%y = call %s @f(%%a, %%b)\n store %s %%y, %%to\n"
            " %%later = add i64 %%at, %u\n %%more = icmp ult i64 %%later, %%size\n branch %%more, next(%%later), done\n"
            "done:\n ret\n}\n",
            type_bytes(variant->lane), type, type, type, type, type_bytes(variant->lane) * VECTOR_LANES);
}

MathLoop *load_loop(const Variant *variant, lw_code **code) {
    lw_context *context = lw_context_create(NULL);
    const lw_target *target;
    if ((variant->expanded_for && lw_target_find(context, variant->expanded_for, &target)) ||
        lw_target_find(context, NULL, &target))
        exit(77);
    lw_context_set_handler(context, report, NULL);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    print_program(stream, context, variant);
    fclose(stream);
    // The other target's pointer size comes before the first function.
    lw_module_load(read_module(context, target, variant->expanded_for ? strstr(text, "func") : text), NULL, NULL, NULL,
                   code);
    free(text);
    lw_context_destroy(context);
    MathLoop *loop;
    void *address = lw_code_symbol(*code, "loop");
    memcpy(&loop, &address, sizeof loop);
    return loop;
}

static bool is_special(double x) { return x == 0 || !isfinite(x); }

double error_by_mpfr(const Variant *variant, double a, double b, double result) {
    const MathFunction *function = variant->function;
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(exact, 64);
    mpfr_set_d(x, a, MPFR_RNDN);
    mpfr_set_d(y, b, MPFR_RNDN);
    bool is_inexact = function->unary ? function->unary(exact, x, MPFR_RNDN) : function->binary(exact, x, y, MPFR_RNDN);
    if (mpfr_nan_p(exact) || isnan(result)) return mpfr_nan_p(exact) && isnan(result) ? 0 : INFINITY;
    if (!mpfr_signbit(exact) != !signbit(result)) return INFINITY;
    bool is_single = variant->lane == LANE_F32;
    double nearest = is_single ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    bool is_prescribed =
        is_special(a) || (function->binary && is_special(b)) || (!is_inexact && !mpfr_regular_p(exact));
    if (result != nearest && (is_prescribed || isinf(nearest))) return INFINITY;
    if (isinf(nearest) || !mpfr_regular_p(exact)) return 0;
    if (isinf(result)) return INFINITY;
    long last_place = max_of(mpfr_get_exp(exact), is_single ? -125 : -1021) - (is_single ? 24 : 53);
    mpfr_sub_d(exact, exact, result, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, -last_place, MPFR_RNDN);
    return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

bool report_error(const Variant *variant, double error, double a, double b) {
    bool is_within = error <= (variant->is_fast ? 3.5 : 1);
    printf("%-24s %.3f ulp at %a", variant_name(variant), error, a);
    if (variant->function->binary) printf(", %a", b);
    puts(is_within ? "" : "  TOO MUCH");
    return is_within;
}
