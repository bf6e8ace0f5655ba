#include "ir/text/spellings.h"

#include "ir/text/syntax.h"
#include "support/text.h"

// Such as the printer gives to what has no name.
static bool is_numbered(const char *name, char letter) {
    name += *name == letter;
    return *name && !name[strspn(name, "0123456789")];
}

static const char *spell(Spellings *spellings, Text *text, char letter, uint32_t number) {
    const char *name = text_finish(text);
    if (is_numbered(name, letter) || find_interned(&spellings->taken, name, strlen(name)))
        text_format(text, ".%u", number);
    while (name = text_finish(text), find_interned(&spellings->taken, name, strlen(name))) text_char(text, '_');
    return interned(&spellings->taken, intern(&spellings->taken, spellings->arena, name, strlen(name)))->bytes;
}

const char *spell_value(Spellings *spellings, const char *name, uint32_t number) {
    Text text = {.arena = spellings->arena};
    text_string(&text, name);
    return spell(spellings, &text, 's', number);
}

const char *spell_label(Spellings *spellings, const char *name, uint32_t number) {
    static const char *const keywords[] = {"entry", "jump", "branch", "switch", "ret", "unreachable", "func", "line"};
    for (size_t i = spellings->taken.entries.count; i < COUNT_OF(keywords); i++)
        intern(&spellings->taken, spellings->arena, keywords[i], strlen(keywords[i]));
    Text text = {.arena = spellings->arena};
    for (; *name; name++) text_char(&text, is_name_char(*name) ? *name : '_');
    return spell(spellings, &text, 'b', number);
}
