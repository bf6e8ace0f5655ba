#include "tools/check/directives.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COUNT = 1000000 };

static const char *const suffixes[] = {
    [CHECK_PLAIN] = "",   [CHECK_NEXT] = "-NEXT",   [CHECK_SAME] = "-SAME",   [CHECK_NOT] = "-NOT",
    [CHECK_DAG] = "-DAG", [CHECK_LABEL] = "-LABEL", [CHECK_EMPTY] = "-EMPTY", [CHECK_COUNT] = "-COUNT",
};

typedef struct {
    const Source *source;
    Prefixes prefixes;
    bool *prefix_is_used;
    Directives *directives;
    bool has_anchor; // an earlier directive leaves a position for -NEXT, -SAME and -EMPTY to follow
} Parser;

void directives_add(Directives *directives, Directive directive) {
    directives->items = resize(directives->items, (directives->count + 1) * sizeof directive);
    directives->items[directives->count++] = directive;
}

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '-' || c == '_'; }

bool is_valid_prefix(Span prefix) {
    for (const char *c = prefix.begin; c < prefix.end; c++)
        if (!is_word_character(*c)) return false;
    return span_size(prefix) && isalpha((unsigned char)*prefix.begin);
}

// The result is empty at the end of the line.
static Span take_word(Span *line) {
    while (line->begin < line->end && !isalnum((unsigned char)*line->begin) && *line->begin != '_') line->begin++;
    const char *begin = line->begin;
    while (line->begin < line->end && is_word_character(*line->begin)) line->begin++;
    return (Span){begin, line->begin};
}

// Returns the index of the longest prefix that `word` starts with, or the number of prefixes.
static size_t find_prefix(Prefixes prefixes, Span word) {
    size_t best = prefixes.count;
    for (size_t i = 0; i < prefixes.count; i++) {
        size_t size = span_size(prefixes.items[i]);
        if (size > span_size(word) || memcmp(word.begin, prefixes.items[i].begin, size) != 0) continue;
        if (size < span_size(word) && isalnum((unsigned char)word.begin[size])) continue;
        if (best == prefixes.count || size > span_size(prefixes.items[best])) best = i;
    }
    return best;
}

// A count that is missing or malformed is read as 0.
static bool read_suffix(Span suffix, Directive *directive) {
    if (span_take(&suffix, suffixes[CHECK_COUNT])) {
        char *end = NULL;
        unsigned long count = span_take(&suffix, "-") ? strtoul(suffix.begin, &end, 10) : 0;
        directive->kind = CHECK_COUNT;
        directive->count = end == suffix.end && count <= MAX_COUNT ? (unsigned)count : 0;
        return true;
    }
    for (CheckKind kind = CHECK_PLAIN; kind < CHECK_COUNT; kind++) {
        directive->kind = kind;
        if (span_equal(suffix, span_of(suffixes[kind]))) return true;
    }
    return false;
}

// Returns the suffix that `suffix` misspells or adds to, or NULL: then it may belong to another run's prefix.
static const char *intended_suffix(Span suffix) {
    char upper[16];
    size_t size = 0;
    for (; size < span_size(suffix) && size < sizeof upper && (size == 0 || suffix.begin[size] != '-'); size++)
        upper[size] = (char)toupper((unsigned char)suffix.begin[size]);
    for (CheckKind kind = CHECK_NEXT; kind <= CHECK_COUNT; kind++)
        if (edit_distance(span_of(suffixes[kind]), (Span){upper, upper + size}, false) <= 1) return suffixes[kind];
    return NULL;
}

static bool add_directive(Parser *parser, Directive directive) {
    const Source *source = parser->source;
    const char *at = directive.name.begin;
    CheckKind kind = directive.kind;
    Span text = directive.pattern.text;
    if (directive.count == 0) return source_error(source, at, "-COUNT-n needs a count from 1 to %d", MAX_COUNT);
    if (kind == CHECK_EMPTY && span_size(text)) return source_error(source, text.begin, "-EMPTY takes no pattern");
    if (kind != CHECK_EMPTY && !span_size(text)) return source_error(source, at, "the pattern is empty");
    if ((kind == CHECK_NEXT || kind == CHECK_SAME || kind == CHECK_EMPTY) && !parser->has_anchor)
        return source_error(source, at, "'%.*s' has no earlier match to follow", SPAN_ARGS(directive.name));
    if (kind == CHECK_LABEL && !directive.pattern.is_literal) {
        Span before_regex = {text.begin, span_find(text, "{{")};
        if (span_find(before_regex, "[[") < before_regex.end)
            return source_error(source, at, "a label cannot hold variables");
    }
    parser->has_anchor |= kind != CHECK_NOT && kind != CHECK_DAG;
    directives_add(parser->directives, directive);
    return true;
}

static bool parse_line(Parser *parser, Span line) {
    for (bool is_first_word = true;; is_first_word = false) {
        Span word = take_word(&line);
        if (!span_size(word)) return true;
        Directive directive = {.count = 1, .name = word, .pattern.source = parser->source};
        directive.pattern.is_literal = span_take(&line, "{LITERAL}");
        bool has_colon = span_take(&line, ":");
        if (has_colon && (span_equal(word, span_of("RUN")) || span_equal(word, span_of("COM")))) return true;

        size_t prefix = find_prefix(parser->prefixes, word);
        if (prefix == parser->prefixes.count) continue;
        Span suffix = {word.begin + span_size(parser->prefixes.items[prefix]), word.end};
        if (!read_suffix(suffix, &directive)) {
            const char *intended = intended_suffix(suffix);
            if (!intended || !(has_colon || is_first_word)) continue;
            return source_error(parser->source, word.begin, "unknown directive '%.*s'; did you mean '%.*s%s'?",
                                SPAN_ARGS(word), SPAN_ARGS(parser->prefixes.items[prefix]), intended);
        }
        // Prose may mention a directive, but not at the start of a line.
        Span rest = span_trim(line);
        if (!has_colon && !is_first_word && !span_take(&rest, ":")) continue;
        parser->prefix_is_used[prefix] = true;
        if (!has_colon) return source_error(parser->source, word.end, "'%.*s' lacks its colon", SPAN_ARGS(word));
        directive.pattern.text = rest;
        return add_directive(parser, directive);
    }
}

bool directives_parse(Directives *directives, const Source *source, Prefixes prefixes) {
    bool *prefix_is_used = memset(resize(NULL, prefixes.count * sizeof(bool)), 0, prefixes.count * sizeof(bool));
    Parser parser = {source, prefixes, prefix_is_used, directives, false};
    bool ok = true;
    for (Span rest = source->all; rest.begin < rest.end;) {
        Span line = {rest.begin, span_line_end(rest)};
        ok &= parse_line(&parser, line);
        rest.begin = line.end + 1;
    }
    for (size_t i = 0; ok && i < prefixes.count; i++)
        if (!prefix_is_used[i])
            ok = source_error(source, source->text, "no directive has the prefix '%.*s'", SPAN_ARGS(prefixes.items[i]));
    free(prefix_is_used);
    return ok;
}
