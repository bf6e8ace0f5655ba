#include "driver/features.h"
#include "ir/llvm/reader.h"
#include "ir/scalable.h"
#include "support/nearest.h"

static const Target *target_at(size_t index) {
    for (const Target *const *target = all_targets; *target; target++)
        for (const Machine *level = &(*target)->machine; level; level = level->next_level)
            if (!index--) return (const Target *)level;
    return NULL;
}

const lw_target *lw_target_at(size_t index) { return (const lw_target *)target_at(index); }

const char *lw_target_name(const lw_target *target) { return target_of(target)->machine.name; }
uint32_t lw_target_vector_bits(const lw_target *target) { return vector_register_bits(&target_of(target)->machine); }

// A prefix counts in whole parts, so that a machine's triple is not mistaken for its big-endian relative's.
static bool starts_triple(const char *prefix, const char *triple) {
    size_t length = strlen(prefix);
    return !strncmp(triple, prefix, length) && (prefix[length - 1] == '-' || !triple[length] || triple[length] == '-');
}

static const Target *target_named(const char *name) {
    for (size_t i = 0; target_at(i); i++)
        if (!strcmp(target_at(i)->machine.name, name)) return target_at(i);
    for (const Target *const *target = all_targets; *target; target++)
        for (unsigned i = 0; i < MAX_TRIPLES && (*target)->triples[i]; i++)
            if (starts_triple((*target)->triples[i], name)) return *target;
    return NULL;
}

static _Noreturn void fail_unknown_target(lw_context *context, const char *name) {
    Text names = {.arena = &context->call};
    Nearest nearest = {.wanted = name, .length = name ? strlen(name) : 0};
    for (size_t i = 0; target_at(i); i++) {
        text_format(&names, "%s%s", names.length ? ", " : "", target_at(i)->machine.name);
        offer_name(&nearest, target_at(i)->machine.name);
    }
    if (!name)
        fail_at(&context->failure, 0, 0, "there is no target for this machine, %s (the targets are %s)", LANEWISE_HOST,
                text_finish(&names));
    fail_at(&context->failure, 0, 0, "unknown target '%.100s' (the targets are %s)%s", name, text_finish(&names),
            suggest(likely_name(&nearest)).text);
}

static const Target *find_target(lw_context *context, const char *name) {
    if (name && !strcmp(name, "native")) return with_host_features(context, find_target(context, NULL));
    const Target *target = target_named(name ? name : LANEWISE_HOST);
    if (!target) fail_unknown_target(context, name);
    if (name && strcmp(name, target->machine.name) != 0) require_followed_triple(name, &context->failure);
    return target;
}

lw_status lw_target_find(lw_context *context, const char *name, const lw_target **target) {
    *target = NULL;
    CATCH_FAILURES(context, NULL);
    *target = (const lw_target *)find_target(context, name);
    return LW_OK;
}
