#include "tools/check/check.h"

#include <stdlib.h>

typedef struct {
    const Source *input;
    Directives forbidden;
    Variables *variables;
} Checker;

// A run of directives.
typedef struct {
    const Directive *begin, *end;
} Group;

static bool fail(const Directive *directive, const char *problem) {
    const Pattern *pattern = &directive->pattern;
    return source_error(pattern->source, pattern->text.begin, "%.*s: %s", SPAN_ARGS(directive->name), problem);
}

static bool find(const Checker *checker, const Directive *directive, Span range, Span *match) {
    SearchResult result = pattern_search(&directive->pattern, checker->variables, checker->input, range, match);
    if (result == SEARCH_NOT_FOUND) {
        fail(directive, "the pattern is not found");
        source_note(checker->input, range.begin, "the search began here");
        pattern_explain_miss(&directive->pattern, checker->variables, checker->input, range);
    }
    return result == SEARCH_FOUND;
}

static bool exclude_each(const Checker *checker, const Directive *directives, size_t count, Span range) {
    for (size_t i = 0; i < count; i++) {
        Span match;
        SearchResult result = pattern_search(&directives[i].pattern, checker->variables, checker->input, range, &match);
        if (result == SEARCH_FOUND) {
            fail(&directives[i], "the excluded pattern is found");
            source_note(checker->input, range.begin, "the search began here");
            source_note(checker->input, match.begin, "the match is here");
        }
        if (result != SEARCH_NOT_FOUND) return false;
    }
    return true;
}

static bool exclude(const Checker *checker, Group nots, Span range) {
    return exclude_each(checker, nots.begin, (size_t)(nots.end - nots.begin), range) &&
           exclude_each(checker, checker->forbidden.items, checker->forbidden.count, range);
}

static Group take_group(Group *rest, CheckKind kind) {
    const Directive *begin = rest->begin;
    while (rest->begin < rest->end && rest->begin->kind == kind) rest->begin++;
    return (Group){begin, rest->begin};
}

// Finds a match that overlaps none of the `count` earlier ones, and adds it to them.
static bool find_unclaimed(const Checker *checker, const Directive *directive, Span range, Span *claimed,
                           size_t count) {
    Span *match = &claimed[count];
    for (;;) {
        if (!find(checker, directive, range, match)) return false;
        size_t i = 0;
        while (i < count && (match->end <= claimed[i].begin || claimed[i].end <= match->begin)) i++;
        if (i == count) return true;
        range.begin = claimed[i].end;
    }
}

static bool find_in_any_order(const Checker *checker, Group dags, Span range, Span *extent) {
    size_t count = (size_t)(dags.end - dags.begin), found = 0;
    Span *claimed = resize(NULL, count * sizeof *claimed);
    *extent = (Span){range.end, range.begin};
    for (; found < count && find_unclaimed(checker, &dags.begin[found], range, claimed, found); found++) {
        if (claimed[found].begin < extent->begin) extent->begin = claimed[found].begin;
        if (claimed[found].end > extent->end) extent->end = claimed[found].end;
    }
    free(claimed);
    return found == count;
}

static bool find_empty_line(const Checker *checker, const Directive *directive, Span range, Span *match) {
    const char *line_end = span_line_end(range);
    const char *next = line_end < range.end ? line_end + 1 : range.end;
    *match = (Span){next, next};
    if (next < range.end && *next == '\n') return true;
    fail(directive, next < range.end ? "the next line is not empty" : "there is no next line");
    source_note(checker->input, next, "the search began here");
    return false;
}

static bool check_line(const Checker *checker, const Directive *directive, const char *previous, Span match) {
    if (directive->kind != CHECK_NEXT && directive->kind != CHECK_SAME) return true;
    size_t lines = 0;
    for (const char *c = previous; c < match.begin; c++) lines += *c == '\n';
    if (lines == (directive->kind == CHECK_NEXT ? 1 : 0)) return true;
    fail(directive,
         directive->kind == CHECK_NEXT ? "the match is not on the next line" : "the match is not on the same line");
    source_note(checker->input, previous, "the search began here");
    source_note(checker->input, match.begin, "the match is here");
    return false;
}

static bool find_in_order(const Checker *checker, const Directive *directive, Span range, Span *extent) {
    if (directive->kind == CHECK_EMPTY) return find_empty_line(checker, directive, range, extent);
    if (!find(checker, directive, range, extent)) return false;
    for (unsigned found = 1; found < directive->count; found++) {
        Span match;
        if (!find(checker, directive, (Span){extent->end, range.end}, &match)) {
            source_note(directive->pattern.source, directive->name.begin, "found %u of %u", found, directive->count);
            return false;
        }
        extent->end = match.end;
    }
    return check_line(checker, directive, range.begin, *extent);
}

// Checks the directives between two labels against the text between them.
static bool check_block(const Checker *checker, Group rest, Span range) {
    for (;;) {
        Group nots = take_group(&rest, CHECK_NOT);
        if (rest.begin == rest.end) return exclude(checker, nots, range);
        Span match;
        bool found = rest.begin->kind == CHECK_DAG
                         ? find_in_any_order(checker, take_group(&rest, CHECK_DAG), range, &match)
                         : find_in_order(checker, rest.begin++, range, &match);
        if (!found || !exclude(checker, nots, (Span){range.begin, match.begin})) return false;
        range.begin = match.end;
    }
}

bool check_input(const Source *input, Directives directives, Directives forbidden, Variables *variables) {
    Checker checker = {input, forbidden, variables};
    const Directive *end = directives.items + directives.count;
    Span rest = input->all;
    bool ok = true;
    for (Group block = {directives.items, directives.items};; block.begin = ++block.end) {
        while (block.end < end && block.end->kind != CHECK_LABEL) block.end++;
        if (block.end == end) return check_block(&checker, block, rest) && ok;
        Span label;
        if (!find(&checker, block.end, rest, &label)) return false;
        ok &= check_block(&checker, block, (Span){rest.begin, label.begin});
        rest.begin = label.end;
    }
}
