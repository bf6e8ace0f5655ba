#include "tools/views/names.h"

#include "tools/views/matching.h"

// Definitions pair off first by their text without its numbers, and then only by where they come from.
typedef enum { BY_TEXT, BY_SOURCE_LINE } Likeness;

typedef struct {
    const char *keys[BY_SOURCE_LINE + 1];
    Name name;
    bool is_paired;
} Definition;
typedef ARRAY(Definition) Definitions;

static uint32_t index_of(const Name *name) { return 2 * name->number + name->is_block; }

// `numbers` is by index_of; without it, the numbers are left out.
static const char *renumbered(Arena *arena, const Line *line, const uint32_t *numbers) {
    Text text = {.arena = arena};
    const char *rest = line->text;
    for (Name name = {0}; next_name(line, &name); rest = name.end) {
        text_bytes(&text, rest, (size_t)(name.digits - rest));
        if (numbers) text_unsigned(&text, numbers[index_of(&name)]);
    }
    text_string(&text, rest);
    return text_finish(&text);
}

// A block is known by the source line of its exit, since its parameters come and go.
static uint32_t origin_of(const Listing *listing, uint32_t index) {
    const Line *line = &listing->lines.items[index], *closing = &listing->lines.items[listing->lines.count - 1];
    if (is_label(line))
        while (line + 1 < closing && !is_label(line + 1)) line++;
    return line->source_line;
}

static Definitions find_definitions(Arena *arena, const Listing *listing) {
    Definitions definitions = {0};
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        const Line *line = &listing->lines.items[i];
        Text by_text = {.arena = arena};
        uint32_t origin = origin_of(listing, i);
        text_format(&by_text, "%u %s", origin, renumbered(arena, line, NULL));
        for (Name name = {0}; next_name(line, &name);) {
            if (!name.is_definition) continue;
            Text by_line = {.arena = arena};
            text_format(&by_line, "%u %c%c", origin, *line->text, *name.begin);
            const char *loose = text_finish(&by_line);
            PUSH(arena, definitions, (Definition){{name.is_block ? loose : text_finish(&by_text), loose}, name, false});
        }
    }
    return definitions;
}

static Keys unpaired_keys(Arena *arena, Definitions definitions, Likeness likeness) {
    Keys keys = {0};
    for (uint32_t i = 0; i < definitions.count; i++)
        if (!definitions.items[i].is_paired) PUSH(arena, keys, (Key){definitions.items[i].keys[likeness], i});
    return keys;
}

static uint32_t *pair_definitions(Arena *arena, Definitions before, Definitions after) {
    uint32_t *matches = NEW_ARRAY(arena, uint32_t, after.count);
    for (uint32_t i = 0; i < after.count; i++) matches[i] = UNMATCHED;
    for (Likeness likeness = BY_TEXT; likeness <= BY_SOURCE_LINE; likeness++) {
        match_keys(unpaired_keys(arena, before, likeness), unpaired_keys(arena, after, likeness), matches);
        for (uint32_t i = 0; i < after.count; i++)
            if (matches[i] != UNMATCHED) after.items[i].is_paired = before.items[matches[i]].is_paired = true;
    }
    return matches;
}

// `fresh` is the next unused number for a value, and for a block.
static void inherit_names(Arena *arena, const Listing *earlier, Listing *listing, uint32_t fresh[2]) {
    Definitions before = find_definitions(arena, earlier), after = find_definitions(arena, listing);
    const uint32_t *matches = pair_definitions(arena, before, after);
    uint32_t *numbers = NEW_ZEROED(arena, uint32_t, 2 * name_limit(listing));
    for (uint32_t i = 0; i < after.count; i++) {
        const Name *name = &after.items[i].name;
        numbers[index_of(name)] =
            matches[i] == UNMATCHED ? fresh[name->is_block]++ : before.items[matches[i]].name.number;
    }
    for (Line *line = listing->lines.items; line < listing->lines.items + listing->lines.count; line++)
        line->text = renumbered(arena, line, numbers);
}

void keep_names(Arena *arena, History *history) {
    uint32_t fresh[2] = {0, 1};
    Definitions first = find_definitions(arena, history->items);
    for (uint32_t i = 0; i < first.count; i++) fresh[first.items[i].name.is_block]++;
    for (uint32_t i = 1; i < history->count; i++)
        inherit_names(arena, &history->items[i - 1], &history->items[i], fresh);
}
