#include "tools/check/pattern.h"

#include <ctype.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

typedef struct {
    const Pattern *pattern;
    const Variables *known;
    Variables defined; // by this pattern; the nth is captured by the group named "vn"
    FILE *regex;
    FILE *fixed; // what every match contains, for finding a near miss
    char *regex_text, *fixed_text;
    size_t regex_size, fixed_size;
    bool note_values;
} Translation;

static void add_fixed(Translation *t, Span text) {
    for (const char *c = text.begin; c < text.end; c++) {
        if (ispunct((unsigned char)*c)) fputc('\\', t->regex);
        fputc(*c, t->regex);
        fputc(*c, t->fixed);
    }
}

static void add_value(Translation *t, Span use, Span value) {
    add_fixed(t, value);
    if (t->note_values)
        source_note(t->pattern->source, use.begin, "with '%.*s' equal to '%.*s'", SPAN_ARGS(use), SPAN_ARGS(value));
}

static bool define(Translation *t, Variable variable) {
    if (variables_find(&t->defined, variable.name))
        return source_error(t->pattern->source, variable.name.begin, "'%.*s' is defined twice in one pattern",
                            SPAN_ARGS(variable.name));
    variables_set(&t->defined, variable);
    return true;
}

static bool add_expression(Translation *t, Span expression, NumberFormat *format) {
    const Source *source = t->pattern->source;
    // Such a variable has no value until the match is over, and an older value would mislead.
    for (Span rest = expression; rest.begin < rest.end;) {
        Span name = take_name(&rest);
        if (!span_size(name))
            rest.begin++;
        else if (variables_find(&t->defined, name))
            return source_error(source, name.begin, "'%.*s' is used in the pattern that defines it", SPAN_ARGS(name));
    }
    Number value = 0;
    if (!evaluate(source, expression, t->known, &value, format)) return false;
    char *digits = NULL;
    size_t size = 0;
    FILE *out = open_string(&digits, &size);
    bool ok = print_number(out, value, *format);
    fclose(out);
    if (ok) add_value(t, expression, span_of(digits));
    free(digits);
    return ok || source_error(source, expression.begin, "the value is negative, which needs the format %%d");
}

// The inside of `[[#%format, NAME: expression]]`, of which every part is optional.
static bool add_number(Translation *t, Span block) {
    Variable variable = {.is_number = true};
    if (!take_format(&block, &variable.format))
        return source_error(t->pattern->source, block.begin,
                            "expected a format such as '%%u,', '%%d,', '%%x,' or '%%#.8X,'");
    Span rest = block;
    variable.name = take_name(&rest);
    rest = span_trim(rest);
    bool defines = span_size(variable.name) && span_take(&rest, ":");
    Span expression = span_trim(defines ? rest : block);
    span_take(&expression, "==");

    // The group opens here but the variable is entered later, so that `[[#N:N+1]]` reads the old value.
    if (defines) fprintf(t->regex, "(?<v%zu>", t->defined.count);
    if (!span_size(expression))
        print_number_regex(t->regex, variable.format);
    else if (!add_expression(t, expression, &variable.format))
        return false;
    if (!defines) return true;
    fputc(')', t->regex);
    return define(t, variable);
}

// The inside of `[[...]]`.
static bool add_variable(Translation *t, Span block) {
    const Source *source = t->pattern->source;
    if (span_take(&block, "#") || *block.begin == '@') return add_number(t, block);
    Span name = take_name(&block);
    if (!span_size(name)) return source_error(source, block.begin, "expected a variable's name");
    if (span_take(&block, ":")) {
        fprintf(t->regex, "(?<v%zu>%.*s)", t->defined.count, SPAN_ARGS(block));
        return define(t, (Variable){.name = name});
    }
    if (span_size(block)) return source_error(source, block.begin, "expected ':' or ']]'");
    const Variable *variable = variables_find(&t->defined, name);
    if (variable) {
        fprintf(t->regex, "\\k<v%td>", variable - t->defined.items);
        return true;
    }
    variable = variables_find(t->known, name);
    if (!variable) return source_error(source, name.begin, "undefined variable '%.*s'", SPAN_ARGS(name));
    add_value(t, name, variable->text);
    return true;
}

// Finds the doubled closing bracket that ends a block, past those that the regex inside it opened.
static const char *find_block_end(Span rest, char open, char close) {
    int depth = 0;
    for (const char *c = rest.begin; c + 1 < rest.end; c++) {
        if (*c == '\\')
            c++;
        else if (*c == open)
            depth++;
        else if (*c == close && depth > 0)
            depth--;
        else if (*c == close && c[1] == close)
            return c;
    }
    // A lone bracket in a character class, as in `{{[{]}}`, opens nothing.
    return span_find(rest, (char[]){close, close, '\0'});
}

static bool add_pieces(Translation *t) {
    Span rest = t->pattern->text;
    while (rest.begin < rest.end) {
        const char *at = rest.begin;
        bool is_special = !t->pattern->is_literal && !span_take(&(Span){at, rest.end}, "[[[");
        bool is_regex = is_special && span_take(&rest, "{{");
        if (!is_regex && !(is_special && span_take(&rest, "[["))) {
            add_fixed(t, (Span){at, ++rest.begin});
            continue;
        }
        Span block = {rest.begin, is_regex ? find_block_end(rest, '{', '}') : find_block_end(rest, '[', ']')};
        if (block.end == rest.end) return source_error(t->pattern->source, at, "'%.2s' is not closed", at);
        rest.begin = block.end + 2;
        if (is_regex)
            fprintf(t->regex, "(?:%.*s)", SPAN_ARGS(block));
        else if (!add_variable(t, block))
            return false;
    }
    return true;
}

static bool translate(Translation *t) {
    t->regex = open_string(&t->regex_text, &t->regex_size);
    t->fixed = open_string(&t->fixed_text, &t->fixed_size);
    bool ok = add_pieces(t);
    fclose(t->regex);
    fclose(t->fixed);
    return ok;
}

static void translation_free(Translation *t) {
    free(t->regex_text);
    free(t->fixed_text);
    free(t->defined.items);
}

static SearchResult report_regex_error(const Pattern *pattern, int code) {
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof message);
    source_report(pattern->source, pattern->text.begin, "error", "bad regular expression: %s", (const char *)message);
    return SEARCH_ERROR;
}

static bool store_captures(const Translation *t, const pcre2_code *code, const PCRE2_SIZE *offsets, const Source *input,
                           Variables *variables) {
    for (size_t i = 0; i < t->defined.count; i++) {
        char group_name[32];
        snprintf(group_name, sizeof group_name, "v%zu", i);
        int group = pcre2_substring_number_from_name(code, (PCRE2_SPTR)group_name);
        Variable variable = t->defined.items[i];
        if (group < 0 || offsets[2 * group] == PCRE2_UNSET)
            return source_error(t->pattern->source, variable.name.begin, "the match leaves this variable unset");
        variable.text = (Span){input->text + offsets[2 * group], input->text + offsets[2 * group + 1]};
        if (variable.is_number && !read_number(variable.text, variable.format, &variable.number))
            return source_error(input, variable.text.begin, "the value of '%.*s' does not fit 64 bits",
                                SPAN_ARGS(variable.name));
        variables_set(variables, variable);
    }
    return true;
}

static SearchResult run_regex(const Translation *t, Variables *variables, const Source *input, Span range,
                              Span *match) {
    int status = 0;
    PCRE2_SIZE error_offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)t->regex_text, t->regex_size, PCRE2_MULTILINE, &status, &error_offset, NULL);
    if (!code) return report_regex_error(t->pattern, status);

    // The subject starts with the input, not the range, so that `^` and `\b` see what comes before.
    pcre2_match_data *data = pcre2_match_data_create_from_pattern(code, NULL);
    bool ends_mid_line = range.end < input->all.end && *range.end != '\n';
    status = pcre2_match(code, (PCRE2_SPTR)input->text, (PCRE2_SIZE)(range.end - input->text),
                         (PCRE2_SIZE)(range.begin - input->text), ends_mid_line ? PCRE2_NOTEOL : 0, data, NULL);
    SearchResult result = SEARCH_NOT_FOUND;
    if (status > 0) {
        const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(data);
        *match = (Span){input->text + offsets[0], input->text + offsets[1]};
        result = store_captures(t, code, offsets, input, variables) ? SEARCH_FOUND : SEARCH_ERROR;
    } else if (status != PCRE2_ERROR_NOMATCH) {
        result = report_regex_error(t->pattern, status);
    }
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    return result;
}

SearchResult pattern_search(const Pattern *pattern, Variables *variables, const Source *input, Span range,
                            Span *match) {
    Translation t = {.pattern = pattern, .known = variables};
    SearchResult result = translate(&t) ? run_regex(&t, variables, input, range, match) : SEARCH_ERROR;
    translation_free(&t);
    return result;
}

static void note_nearest_line(Span wanted, const Source *input, Span range) {
    const char *nearest = NULL;
    size_t least = span_size(wanted); // the distance of a line that shares nothing
    while (range.begin < range.end && least > 0) {
        Span line = {range.begin, span_line_end(range)};
        size_t distance = edit_distance(wanted, line, true);
        if (distance < least) {
            least = distance;
            nearest = span_trim(line).begin;
        }
        range.begin = line.end + 1;
    }
    if (nearest) source_note(input, nearest, "the nearest miss is here");
}

void pattern_explain_miss(const Pattern *pattern, const Variables *variables, const Source *input, Span range) {
    Translation t = {.pattern = pattern, .known = variables, .note_values = true};
    if (translate(&t)) note_nearest_line((Span){t.fixed_text, t.fixed_text + t.fixed_size}, input, range);
    translation_free(&t);
}
