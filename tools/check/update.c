
#include "tools/check/update.h"

#include "tools/check/check.h"
#include "tools/common/files.h"

#include <stdlib.h>
#include <string.h>

// Copies the pattern file to `out`, with changes.
typedef struct {
    const Source *patterns;
    Span prefix;
    Span rest;     // of the original
    unsigned line; // where `rest` begins
    const char *newline;
    FILE *out;
} Editor;

static Span take_line(Span *text) {
    Span line = {text->begin, span_line_end(*text)};
    text->begin = line.end + (line.end < text->end);
    if (span_size(line) && line.end[-1] == '\r') line.end--;
    return line;
}

static void write_line(const Editor *editor, Span line) {
    fprintf(editor->out, "%.*s%s", SPAN_ARGS(line), editor->newline);
}

// Returns the directive's own line, which is not copied.
static Span copy_up_to(Editor *editor, const Directive *directive) {
    unsigned line = source_line_number(editor->patterns, directive->name.begin);
    while (editor->line++ < line) write_line(editor, take_line(&editor->rest));
    return take_line(&editor->rest);
}

// The blanks and comment marks that come just before the directive on its line.
static Span lead_of(const Directive *directive, Span line) {
    char *name = strndup(directive->name.begin, span_size(directive->name));
    const char *at = name ? span_find(line, name) : line.begin;
    free(name);
    Span lead = {at, at};
    while (lead.begin > line.begin && strchr(" \t;#/", lead.begin[-1])) lead.begin--;
    return lead;
}

// Code on the same line stays.
static Span drop_directive(Editor *editor, const Directive *directive) {
    Span line = copy_up_to(editor, directive), lead = lead_of(directive, line);
    if (lead.begin > line.begin) write_line(editor, (Span){line.begin, lead.begin});
    return lead;
}

// A function ends at an empty line, or at what closes it in IR or in assembly.
static bool ends_function(Span line) {
    return !span_size(line) || span_equal(line, span_of("}")) || span_take(&line, ".size ");
}

static void write_directives(const Editor *editor, Span lead, Span text, bool follows_label) {
    for (bool is_next = follows_label; text.begin < text.end;) {
        Span line = span_trim(take_line(&text));
        if (follows_label && ends_function(line)) return;
        bool is_literal = span_find(line, "{{") < line.end || span_find(line, "[[") < line.end;
        if (span_size(line))
            fprintf(editor->out, "%.*s%.*s%s%s: %.*s%s", SPAN_ARGS(lead), SPAN_ARGS(editor->prefix),
                    is_next ? "-NEXT" : "", is_literal ? "{LITERAL}" : "", SPAN_ARGS(line), editor->newline);
        is_next = span_size(line);
    }
}

// `text` is the input between the block's label, if it has one, and the next.
static void update_block(Editor *editor, const Directive *label, Directives block, const Source *input, Span text,
                         Variables *variables) {
    Source part = *input;
    part.all = text;
    if (block.count ? check_input(&part, block, (Directives){0}, variables) : !label) return;
    Span lead;
    if (block.count) {
        lead = drop_directive(editor, block.items);
    } else {
        Span line = copy_up_to(editor, label);
        write_line(editor, line);
        lead = lead_of(label, line);
    }
    if (label) take_line(&text);
    // The start of the next label's line is not a whole line.
    while (text.end < input->all.end && text.end > text.begin && text.end[-1] != '\n') text.end--;
    write_directives(editor, lead, text, label);
    for (size_t i = 1; i < block.count; i++) drop_directive(editor, &block.items[i]);
}

static bool update_blocks(Editor *editor, Directives directives, const Source *input, Variables *variables) {
    Directive *end = directives.items + directives.count, *label = NULL;
    Span rest = input->all;
    for (Directive *first = directives.items, *next = first;; first = ++next) {
        while (next < end && next->kind != CHECK_LABEL) next++;
        Span match = {rest.end, rest.end};
        if (next < end && pattern_search(&next->pattern, variables, input, rest, &match) != SEARCH_FOUND)
            return source_error(editor->patterns, next->pattern.text.begin,
                                "the label is not found, so nothing is updated");
        update_block(editor, label, (Directives){first, (size_t)(next - first)}, input, (Span){rest.begin, match.begin},
                     variables);
        if (next == end) return true;
        label = next;
        rest.begin = match.end;
    }
}

bool update_patterns(const Source *patterns, Span prefix, Directives directives, const Source *input,
                     Variables *variables) {
    Span original = {patterns->original, patterns->original + patterns->original_size};
    char *text;
    size_t size;
    const char *newline = span_find(original, "\r\n") < original.end ? "\r\n" : "\n";
    Editor editor = {patterns, prefix, original, 1, newline, open_string(&text, &size)};
    bool ok = update_blocks(&editor, directives, input, variables);
    fwrite(editor.rest.begin, 1, span_size(editor.rest), editor.out);
    fclose(editor.out);
    if (ok && !span_equal(original, (Span){text, text + size})) {
        replace_file(patterns->name, text, size);
        fprintf(stderr, "vcheck: updated '%s'\n", patterns->name);
    }
    free(text);
    return ok;
}
