#include "tools/check/variables.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_NESTING = 64, MAX_DIGITS = 64 };

static size_t index_of(const Variables *variables, Span name) {
    size_t i = 0;
    while (i < variables->count && !span_equal(variables->items[i].name, name)) i++;
    return i;
}

const Variable *variables_find(const Variables *variables, Span name) {
    size_t i = index_of(variables, name);
    return i < variables->count ? &variables->items[i] : NULL;
}

void variables_set(Variables *variables, Variable variable) {
    size_t i = index_of(variables, variable.name);
    if (i == variables->count) variables->items = resize(variables->items, ++variables->count * sizeof variable);
    variables->items[i] = variable;
}

static int peek(Span span) { return span.begin < span.end ? (unsigned char)*span.begin : 0; }

Span take_name(Span *span) {
    Span rest = *span;
    span_take(&rest, "$");
    if (!isalpha(peek(rest)) && peek(rest) != '_') return (Span){span->begin, span->begin};
    while (isalnum(peek(rest)) || peek(rest) == '_') rest.begin++;
    Span name = {span->begin, rest.begin};
    *span = rest;
    return name;
}

// Drops `word` and the spaces around it.
static bool take_token(Span *span, const char *word) {
    *span = span_trim(*span);
    bool found = span_take(span, word);
    *span = span_trim(*span);
    return found;
}

static bool is_hex(NumberFormat format) { return format.conversion == 'x' || format.conversion == 'X'; }
static bool fits_64_bits(Number number) { return number >= INT64_MIN && number <= UINT64_MAX; }

bool take_format(Span *span, NumberFormat *format) {
    *format = (NumberFormat){0};
    if (!take_token(span, "%")) return true;
    format->with_0x = span_take(span, "#");
    if (span_take(span, "."))
        while (isdigit(peek(*span)) && format->min_digits <= MAX_DIGITS)
            format->min_digits = format->min_digits * 10 + (*span->begin++ - '0');
    if (!peek(*span) || !strchr("udxX", peek(*span))) return false;
    format->conversion = *span->begin++;
    return format->min_digits <= MAX_DIGITS && (is_hex(*format) || !format->with_0x) && take_token(span, ",");
}

void print_number_regex(FILE *out, NumberFormat format) {
    const char *letters = format.conversion == 'x' ? "a-f" : format.conversion == 'X' ? "A-F" : "";
    fprintf(out, "%s%s[0-9%s]{%d,}", format.conversion == 'd' ? "-?" : "", format.with_0x ? "0x" : "", letters,
            format.min_digits ? format.min_digits : 1);
}

bool print_number(FILE *out, Number number, NumberFormat format) {
    if (number < 0 && format.conversion != 'd') return false;
    uint64_t magnitude = (uint64_t)(number < 0 ? -number : number);
    int digits = format.min_digits ? format.min_digits : 1;
    fprintf(out, "%s%s", number < 0 ? "-" : "", format.with_0x ? "0x" : "");
    fprintf(out,
            format.conversion == 'x'   ? "%.*" PRIx64
            : format.conversion == 'X' ? "%.*" PRIX64
                                       : "%.*" PRIu64,
            digits, magnitude);
    return true;
}

static bool take_digits(Span *span, int base, Number *number) {
    const char *start = span->begin;
    for (*number = 0; base == 16 ? isxdigit(peek(*span)) : isdigit(peek(*span)); span->begin++) {
        int digit = peek(*span);
        *number = *number * base + (isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
        if (!fits_64_bits(*number)) return false;
    }
    return span->begin > start;
}

bool read_number(Span text, NumberFormat format, Number *number) {
    bool negative = span_take(&text, "-");
    if (format.with_0x) span_take(&text, "0x");
    if (!take_digits(&text, is_hex(format) ? 16 : 10, number)) return false;
    if (negative) *number = -*number;
    return fits_64_bits(*number);
}

typedef struct {
    const Source *source;
    const Variables *variables;
    NumberFormat *format;
    Span rest;
    int nesting;
} Evaluator;

static bool take_sum(Evaluator *e, Number *value);

static bool expect(Evaluator *e, const char *word) {
    return take_token(&e->rest, word) || source_error(e->source, e->rest.begin, "expected '%s'", word);
}

// Sets `*left` to `function(*left, right)`.
static bool apply(const Evaluator *e, const char *at, Span function, Number *left, Number right) {
    bool overflow = false;
    if (span_equal(function, span_of("add"))) {
        *left += right;
    } else if (span_equal(function, span_of("sub"))) {
        *left -= right;
    } else if (span_equal(function, span_of("mul"))) {
        overflow = __builtin_mul_overflow(*left, right, left);
    } else if (span_equal(function, span_of("div"))) {
        if (right == 0) return source_error(e->source, at, "division by zero");
        *left /= right;
    } else if (span_equal(function, span_of("min"))) {
        if (right < *left) *left = right;
    } else if (span_equal(function, span_of("max"))) {
        if (right > *left) *left = right;
    } else {
        return source_error(e->source, at, "unknown function '%.*s'", SPAN_ARGS(function));
    }
    return (!overflow && fits_64_bits(*left)) || source_error(e->source, at, "the result does not fit 64 bits");
}

static bool take_operand(Evaluator *e, Number *value) {
    const char *at = e->rest.begin;
    if (take_token(&e->rest, "(")) return take_sum(e, value) && expect(e, ")");
    if (take_token(&e->rest, "@LINE")) {
        *value = source_line_number(e->source, at);
        return true;
    }
    Span name = take_name(&e->rest);
    if (!span_size(name)) {
        bool negative = span_take(&e->rest, "-");
        int base = span_take(&e->rest, "0x") ? 16 : 10;
        if (!take_digits(&e->rest, base, value) || (negative && !fits_64_bits(-*value)))
            return source_error(e->source, at, "expected a variable or a 64-bit number");
        if (negative) *value = -*value;
        return true;
    }
    if (take_token(&e->rest, "(")) {
        Number right = 0;
        return take_sum(e, value) && expect(e, ",") && take_sum(e, &right) && expect(e, ")") &&
               apply(e, at, name, value, right);
    }
    const Variable *variable = variables_find(e->variables, name);
    if (!variable || !variable->is_number)
        return source_error(e->source, at, "no earlier directive defines the numeric variable '%.*s'", SPAN_ARGS(name));
    if (!e->format->conversion) *e->format = variable->format;
    *value = variable->number;
    return true;
}

static bool take_sum(Evaluator *e, Number *value) {
    if (++e->nesting > MAX_NESTING) return source_error(e->source, e->rest.begin, "the expression nests too deeply");
    if (!take_operand(e, value)) return false;
    for (;;) {
        const char *at = e->rest.begin;
        const char *function = take_token(&e->rest, "+") ? "add" : take_token(&e->rest, "-") ? "sub" : NULL;
        if (!function) break;
        Number right = 0;
        if (!take_operand(e, &right) || !apply(e, at, span_of(function), value, right)) return false;
    }
    e->nesting--;
    return true;
}

bool evaluate(const Source *source, Span expression, const Variables *variables, Number *value, NumberFormat *format) {
    Evaluator e = {source, variables, format, span_trim(expression), 0};
    if (!take_sum(&e, value)) return false;
    return !span_size(e.rest) || source_error(source, e.rest.begin, "expected '+', '-' or the end of the expression");
}
