#include "ir/names.h"

#include <stdio.h>

static void set_name(Arena *arena, NameList *list, uint32_t index, const char *name) {
    while (list->count <= index) PUSH(arena, *list, NULL);
    list->items[index] = name;
}

static const char *name_in(const NameList *list, uint32_t index) {
    return index < list->count ? list->items[index] : NULL;
}

static const char *copy_name(Arena *arena, const char *name) {
    return name && *name ? arena_string(arena, name, strlen(name)) : NULL;
}

static GivenNames *names_of(Function *function) {
    if (!function->names) function->names = NEW_ZEROED(function->arena, GivenNames, 1);
    return function->names;
}

void name_value(Function *function, Ref value, const char *name) {
    set_name(function->arena, &names_of(function)->values, value, copy_name(function->arena, name));
}

void name_block(Function *function, BlockId block, const char *name) {
    set_name(function->arena, &names_of(function)->blocks, block, copy_name(function->arena, name));
}

const char *value_name(const Function *function, Ref value) {
    return function->names ? name_in(&function->names->values, value) : NULL;
}

const char *block_name(const Function *function, BlockId block) {
    return function->names ? name_in(&function->names->blocks, block) : NULL;
}

Description describe_name(const char *name) {
    enum { MOST_SHOWN = 60 };
    Description description = {"'"};
    size_t length = 1;
    for (; *name && length < MOST_SHOWN; name++) {
        unsigned char byte = (unsigned char)*name;
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\';
        length += (size_t)snprintf(description.text + length, sizeof description.text - length,
                                   is_plain ? "%c" : "\\%02x", byte);
    }
    snprintf(description.text + length, sizeof description.text - length, "%s'", *name ? "..." : "");
    return description;
}

Description describe_block(const Function *function, BlockId block) {
    Description description;
    if (block_name(function, block))
        snprintf(description.text, sizeof description.text, "block %.70s",
                 describe_name(block_name(function, block)).text);
    else
        snprintf(description.text, sizeof description.text, "block %u", block);
    return description;
}

void forget_value_names(Function *function) {
    function->names = arena_copy(function->arena, &(GivenNames){.blocks = function->names->blocks}, sizeof(GivenNames));
}

// Where two values have become one, the earlier name stays.
void move_names(Function *function, const Function *old, const Ref *renamed) {
    for (Ref ref = old->nodes.count; ref--;)
        if (value_name(old, ref) && renamed[ref])
            set_name(function->arena, &function->names->values, renamed[ref], value_name(old, ref));
}

static NameList copy_list(const NameList *list, Arena *arena) {
    NameList copy = {NEW_ARRAY(arena, const char *, list->count), list->count, list->count};
    for (uint32_t i = 0; i < list->count; i++) copy.items[i] = copy_name(arena, list->items[i]);
    return copy;
}

GivenNames *copy_names(const GivenNames *names, Arena *arena) {
    GivenNames copy = {copy_list(&names->values, arena), copy_list(&names->blocks, arena)};
    return arena_copy(arena, &copy, sizeof copy);
}
