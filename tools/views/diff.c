#include "tools/views/diff.h"

#include "support/bits.h"
#include "tools/views/matching.h"

enum { CONTEXT_LINES = 2 };

static Keys line_keys(Arena *arena, const Listing *listing) {
    Keys keys = {0};
    for (uint32_t i = 0; i < listing->lines.count; i++) PUSH(arena, keys, (Key){listing->lines.items[i].text, i});
    return keys;
}

static void compare_listings(Arena *arena, const Listing *earlier, Listing *listing) {
    uint32_t count = listing->lines.count, *matches = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) matches[i] = UNMATCHED;
    match_keys(line_keys(arena, earlier), line_keys(arena, listing), matches);
    keep_in_order(arena, matches, count);
    listing->differs = count != earlier->lines.count;
    for (uint32_t i = 0; i < count; i++) {
        listing->lines.items[i].old_index = matches[i];
        listing->lines.items[i].is_new = matches[i] == UNMATCHED;
        listing->differs |= matches[i] == UNMATCHED;
    }
}

void find_changes(Arena *arena, History *history) {
    for (uint32_t i = 1; i < history->count; i++) compare_listings(arena, &history->items[i - 1], &history->items[i]);
}

typedef struct {
    char mark;
    const char *text;
    uint32_t old_before, new_before; // how many lines of each listing come before it
} Edit;
typedef ARRAY(Edit) Edits;

// The last is a line of context, the closing brace.
static Edits list_edits(Arena *arena, const Listing *earlier, const Listing *listing) {
    Edits edits = {0};
    for (uint32_t kept = 0, from = 0, to = 0; kept < listing->lines.count; kept++) {
        const Line *line = &listing->lines.items[kept];
        if (line->is_new) continue;
        for (; from < line->old_index; from++)
            PUSH(arena, edits, (Edit){'-', earlier->lines.items[from].text, from, to});
        for (; to < kept; to++) PUSH(arena, edits, (Edit){'+', listing->lines.items[to].text, from, to});
        PUSH(arena, edits, (Edit){' ', line->text, from++, to++});
    }
    return edits;
}

static void write_hunk(Text *out, const Edit *first, const Edit *last) {
    text_format(out, "@@ -%u,%u +%u,%u @@\n", first->old_before + 1, last->old_before + 1 - first->old_before,
                first->new_before + 1, last->new_before + 1 - first->new_before);
    for (; first <= last; first++) text_format(out, "%c%s\n", first->mark, first->text);
}

static void write_hunks(Text *out, Edits edits) {
    for (uint32_t i = 0; i < edits.count; i++) {
        if (edits.items[i].mark == ' ') continue;
        uint32_t first = i - min_of(i, CONTEXT_LINES), last_change = i;
        for (; i < edits.count && i <= last_change + 2 * CONTEXT_LINES + 1; i++)
            if (edits.items[i].mark != ' ') last_change = i;
        write_hunk(out, &edits.items[first], &edits.items[min_of(last_change + CONTEXT_LINES, edits.count - 1)]);
        i--;
    }
}

void write_diffs(Text *out, const History *history) {
    const char *name = function_name(out->arena, history->items);
    for (const Listing *listing = history->items + 1; listing < history->items + history->count; listing++) {
        if (!listing->differs) continue;
        text_format(out, "--- %s before %s\n+++ %s after %s\n", name, listing->pass, name, listing->pass);
        write_hunks(out, list_edits(out->arena, listing - 1, listing));
    }
}
