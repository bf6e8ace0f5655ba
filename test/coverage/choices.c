// From the lines of a file to its idioms.
#include "support/text.h"
#include "test/coverage/idioms.h"

typedef struct {
    const char *name, *text;
} Abbreviation;

typedef struct {
    Arena *arena;
    ARRAY(Abbreviation) abbreviations;
    Idioms idioms;
    unsigned line;
    Treatment wanted;
} Lister;

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz_";

// The bar or bracket that ends the choice at `text`.
static const char *end_of_choice(const char *text) {
    for (int depth = 0; *text && (depth || !strchr("|}>", *text)); text++)
        depth += (*text == '{' || *text == '<') - (*text == '}' || *text == '>');
    return text;
}

// Adds one choice of the list that opens at `*at`, and moves past the list. False if it has no such choice.
static bool take_choice(Text *out, const char **at, unsigned wanted) {
    unsigned count = 0;
    do {
        const char *start = *at + 1;
        *at = end_of_choice(start);
        if (count++ == wanted) text_bytes(out, start, (size_t)(*at - start));
    } while (**at == '|');
    *at += **at != 0;
    return wanted < count;
}

static void add_idiom(Lister *lister, const char *text) {
    static const char *const marks[TREATMENTS] = {"", "bare ", "unpacked "};
    Treatment treatment = TREATMENTS - 1;
    while (strncmp(text, marks[treatment], strlen(marks[treatment])) != 0) treatment--;
    if (treatment == lister->wanted)
        PUSH(lister->arena, lister->idioms, (Idiom){text + strlen(marks[treatment]), lister->line});
}

// The first list in braces chooses alone. Once there is none, all lists in angle brackets choose together.
static void make_choices(Lister *lister, const char *text) {
    const char *first = strpbrk(text, "{<");
    if (!first) {
        add_idiom(lister, text);
        return;
    }
    if (strchr(text, '{')) first = strchr(text, '{');
    for (unsigned index = 0;; index++) {
        Text chosen = {.arena = lister->arena};
        for (const char *at = text; *at;) {
            if (at != first && (*at != '<' || *first != '<'))
                text_char(&chosen, *at++);
            else if (!take_choice(&chosen, &at, index))
                return;
        }
        make_choices(lister, text_finish(&chosen));
    }
}

static const char *spell_out(const Lister *lister, const char *line, const char *end) {
    Text text = {.arena = lister->arena};
    while (line < end) {
        size_t length = *line == '$' ? 1 + strspn(line + 1, name_letters) : 1;
        const char *word = arena_string(lister->arena, line, length), *meaning = word;
        FOR_EACH (const Abbreviation, known, lister->abbreviations)
            if (!strcmp(known->name, word)) meaning = known->text;
        text_string(&text, meaning);
        line += length;
    }
    return text_finish(&text);
}

Idioms list_idioms(const char *file, Treatment treatment, Arena *arena) {
    static const char equals[] = " = ";
    Lister lister = {.arena = arena, .wanted = treatment};
    for (const char *line = file, *end; *line; line = end + (*end != 0)) {
        end = line + strcspn(line, "\n");
        lister.line++;
        const char *name_end = line + 1 + strspn(line + 1, name_letters);
        if (*line == '$' && !strncmp(name_end, equals, strlen(equals))) {
            Abbreviation added = {arena_string(arena, line, (size_t)(name_end - line)),
                                  spell_out(&lister, name_end + strlen(equals), end)};
            PUSH(arena, lister.abbreviations, added);
        } else if (line != end && *line != '#') {
            make_choices(&lister, spell_out(&lister, line, end));
        }
    }
    return lister.idioms;
}
