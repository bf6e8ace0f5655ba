// A target with optional features is a copy of one of its levels.
#include "driver/features.h"

#include "codegen/load/load.h"
#include "ir/features.h"
#include "support/nearest.h"

// A Target starts with its Machine.
static const Target *level_of(const Target *target, Features features) {
    return (const Target *)level_for(&target->machine, features);
}

const Target *with_features(const Target *target, Features features, bool follows_input, Instances *known,
                            Arena *arena) {
    const Target *level = level_of(target, features | target->machine.features);
    features = usable_features(&level->machine, features | target->machine.features);
    if (features == level->machine.features && follows_input == level->machine.follows_input) return level;
    FOR_EACH (const Target *const, instance, *known) {
        const Machine *machine = &(*instance)->machine;
        if (machine->name == level->machine.name && machine->features == features &&
            machine->follows_input == follows_input)
            return *instance;
    }
    Target *instance = arena_copy(arena, level, sizeof *level);
    instance->machine.features = features;
    instance->machine.follows_input = follows_input;
    PUSH(arena, *known, instance);
    return instance;
}

const Target *with_host_features(lw_context *context, const Target *target) {
    return with_features(target, host_features(target), false, &context->instances, &context->lasting);
}

static bool is_among(const char *words, const char *name, size_t length) {
    for (size_t size; words && *words; words += size + (words[size] == ' '))
        if ((size = strcspn(words, " ")) == length && !memcmp(words, name, length)) return true;
    return false;
}

static _Noreturn void fail_unknown_feature(lw_context *context, const Machine *machine, const char *name,
                                           size_t length) {
    Text names = {.arena = &context->call};
    Nearest nearest = {.wanted = name, .length = length};
    for (const Feature *feature = machine->optional; feature && feature->name; feature++) {
        text_format(&names, "%s, ", feature->name);
        offer_name(&nearest, feature->name);
    }
    fail_at(&context->failure, 0, 0, "unknown feature '%.*s' (%s has %sinput)%s", (int)min_of((int64_t)length, 40),
            name, machine->name, text_finish(&names), suggest(likely_name(&nearest)).text);
}

APART static const Target *with_listed_features(lw_context *context, const Target *base, const char *list) {
    const Machine *machine = &base->machine;
    Features features = machine->features;
    bool follows_input = machine->follows_input;
    for (size_t length; *(list += strspn(list, ", +")); list += length) {
        length = strcspn(list, ", ");
        Features named = feature_named(machine, list, length);
        features |= named;
        if (is_among("input", list, length))
            follows_input = true;
        else if (!named && !is_among(base->baseline_features, list, length))
            fail_unknown_feature(context, machine, list, length);
    }
    const Machine *level = level_for(machine, features);
    Features idle = features & ~usable_features(level, features);
    if (idle)
        fail_at(&context->failure, 0, 0, "feature '%s' needs the target %s, or all of its features",
                feature_name(level, 1U << floor_log2(idle)), level->next_level->name);
    return with_features(base, features, follows_input, &context->instances, &context->lasting);
}

lw_status lw_target_with_features(lw_context *context, const lw_target *base, const char *list,
                                  const lw_target **target) {
    *target = NULL;
    CATCH_FAILURES(context, NULL);
    *target = (const lw_target *)with_listed_features(context, target_of(base), list);
    return LW_OK;
}

const char *lw_target_feature_at(const lw_target *target, size_t index) {
    const Machine *machine = &target_of(target)->machine;
    for (size_t i = 0; machine->optional && machine->optional[i].name; i++)
        if (i == index) return machine->optional[i].name;
    return NULL;
}

bool lw_target_has_feature(const lw_target *target, const char *name) {
    const Machine *machine = &target_of(target)->machine;
    Features named = feature_named(machine, name, strlen(name));
    return named ? !(named & ~machine->features) : is_among(target_of(target)->baseline_features, name, strlen(name));
}
