#include "ir/features.h"

Features feature_named(const Machine *machine, const char *name, size_t length) {
    for (unsigned i = 0; machine->optional && machine->optional[i].name; i++) {
        const Feature *feature = &machine->optional[i];
        if (strlen(feature->name) == length && !memcmp(feature->name, name, length)) return 1U << i | feature->implies;
    }
    return 0;
}

const char *feature_name(const Machine *machine, Features features) {
    return machine->optional[trailing_zeros(features)].name;
}

const Machine *level_for(const Machine *machine, Features features) {
    while (machine->next_level && !(machine->next_level->level_features & ~features)) machine = machine->next_level;
    return machine;
}

Features usable_features(const Machine *level, Features features) {
    Features absent = level->next_level ? level->next_level->level_features & ~level->level_features : 0;
    for (unsigned i = 0; absent && level->optional[i].name; i++)
        if ((1U << i | level->optional[i].implies) & absent) features &= ~(1U << i);
    return features;
}
