// What depends on an instruction's neighbours and on distances: predicated instructions share blocks, which a compare
// may open, and a count of trips ends in `le` if the loop's start is near enough.
#include "codegen/targets/arm-mve/mve.h"

// No line is more than four bytes.
enum { MAX_BLOCK = 4, MAX_LOOP_LINES = 1000 };

typedef struct {
    const char *start, *end; // `end` is past the line break
} Line;

typedef struct {
    Text out;
    const char *next, *end;
} Reviser;

static Line line_at(const Reviser *reviser, const char *start) {
    const char *end = memchr(start, '\n', (size_t)(reviser->end - start));
    return (Line){start, end ? end + 1 : start};
}

static bool starts_with(Line line, const char *text) {
    size_t length = strlen(text);
    return (size_t)(line.end - line.start) >= length && !memcmp(line.start, text, length);
}

static void copy_line(Reviser *reviser, Line line) {
    text_bytes(&reviser->out, line.start, (size_t)(line.end - line.start));
}

static bool is_opener(Line line) { return starts_with(line, "\tvpst\n"); }

// A block changes the predicate between its instructions just as separate ones would.
static void join_block(Reviser *reviser, Line compare) {
    Line members[MAX_BLOCK];
    unsigned count = 0;
    for (Line line; count < MAX_BLOCK && is_opener(line = line_at(reviser, reviser->next)); count++) {
        members[count] = line_at(reviser, line.end);
        reviser->next = members[count].end;
    }
    text_string(&reviser->out, compare.start ? "\tvp" : "\tvps");
    text_bytes(&reviser->out, "tttt", count);
    copy_line(reviser, compare.start ? (Line){compare.start + strlen("\tvcmp"), compare.end} : (Line){"\n", &"\n"[1]});
    for (unsigned i = 0; i < count; i++) copy_line(reviser, members[i]);
}

static bool is_shortly_before(const Reviser *reviser, const char *label, size_t length) {
    const char *first = reviser->out.bytes, *at = first + reviser->out.length;
    for (unsigned lines = 0; lines < MAX_LOOP_LINES && at > first + length + 2; at--) {
        if (at[-1] != '\n') continue;
        if (at[-2] == ':' && !memcmp(at - 2 - length, label, length)) return true;
        lines++;
    }
    return false;
}

static bool end_loop(Reviser *reviser) {
    Line branch = line_at(reviser, reviser->next), label = {branch.start + strlen("\tbhi "), branch.end};
    if (!starts_with(branch, "\tbhi ") ||
        !is_shortly_before(reviser, label.start, (size_t)(label.end - label.start - 1)))
        return false;
    text_string(&reviser->out, "\tle lr, ");
    copy_line(reviser, label);
    reviser->next = branch.end;
    return true;
}

void mve_revise_text(Printer *printer, size_t start) {
    Text *out = printer->out;
    const char *text = text_finish(out) + start;
    if (!strstr(text, "vpst") && !strstr(text, "subs lr")) return;
    Reviser reviser = {
        .out = {.arena = printer->function->arena}, .next = out->bytes + start, .end = out->bytes + out->length};
    text_reserve(&reviser.out, out->length - start);
    while (reviser.next < reviser.end) {
        Line line = line_at(&reviser, reviser.next);
        if (is_opener(line)) {
            join_block(&reviser, (Line){0});
            continue;
        }
        reviser.next = line.end;
        if (starts_with(line, "\tvcmp.") && is_opener(line_at(&reviser, line.end)))
            join_block(&reviser, line);
        else if (!starts_with(line, "\tsubs lr, lr, #1\n") || !end_loop(&reviser))
            copy_line(&reviser, line);
    }
    out->length = start;
    text_bytes(out, reviser.out.bytes, reviser.out.length);
}
