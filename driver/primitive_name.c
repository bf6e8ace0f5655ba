#include "driver/primitive_name.h"

#include <stdlib.h>

enum { MAX_WORDS = 12 };

static bool read_type(const char *word, Type *type) {
    unsigned long count = *word == 'v' ? strtoul(word + 1, NULL, 10) : 0;
    for (Lane lane = LANE_I1; lane < LANE_KINDS && count <= MAX_LANES; lane++)
        if (!strcmp(word, type_name(*type = count ? vector_of(lane, (unsigned)count) : lane).text)) return true;
    *type = LANE_VOID;
    return !strcmp(word, "void");
}

static bool read_tuple(char *word, Tuple *tuple) {
    char *times = strchr(word, 'x');
    tuple->members = 1;
    if (times) {
        if (times[1] < '2' || times[1] > '0' + MAX_MEMBERS || times[2]) return false;
        tuple->members = (unsigned)(times[1] - '0');
        *times = '\0';
    }
    return read_type(word, &tuple->type) && (!times || (is_vector(tuple->type) && lane_count(tuple->type) <= 64));
}

static unsigned number_after(const char *word, const char *setting) {
    size_t length = strlen(setting);
    unsigned long number = strncmp(word, setting, length) ? 0 : strtoul(word + length, NULL, 10);
    return number <= 64 && is_power_of_two(number) ? (unsigned)number : 0;
}

static bool read_setting(const char *word, Access *access) {
    unsigned scale = number_after(word, "scale"), alignment = number_after(word, "align");
    unsigned narrow = number_after(word, "zext") | number_after(word, "sext") | number_after(word, "trunc");
    if (scale && scale <= 8)
        access->scale_log2 = floor_log2(scale);
    else if (alignment)
        access->align_log2 = floor_log2(alignment);
    else if (narrow >= 8)
        *access = (Access){access->align_log2, access->scale_log2, access->signed_offsets, integer_lane(narrow),
                           .sign_extends = *word == 's'};
    else if (!strcmp(word, "signed"))
        access->signed_offsets = true;
    else
        return false;
    return true;
}

static uint16_t find_op(const OpInfo *ops, uint32_t count, const char *name, unsigned first) {
    for (uint32_t i = 0; i < count; i++) {
        const char *dot = strchr(ops[i].name, '.'); // after the target's name
        if (!strcmp(dot ? dot + 1 : ops[i].name, name)) return (uint16_t)(first + i);
    }
    return OP_NONE;
}

static bool is_offered(unsigned op) {
    if (is_memory_op(op) || op == OP_PERMUTE || op == OP_TOBITS || op == OP_FROMBITS) return true;
    return (generic_ops[op].traits & (TRAIT_LANEWISE | TRAIT_LOWERED)) == TRAIT_LANEWISE &&
           generic_ops[op].signature != SIGNATURE_COMPARE;
}

bool read_primitive_name(const char *name, Primitive *primitive, Arena *arena) {
    const char *comment = strstr(name, "..");
    char *words[MAX_WORDS + 1] = {0};
    char *rest = arena_string(arena, name, comment ? (size_t)(comment - name) : strlen(name));
    for (unsigned i = 0; i < MAX_WORDS && (rest = strchr(rest, '.')); words[i++] = rest) *rest++ = '\0';
    char **word = words;
    if (!words[0] || !words[1]) return false;
    for (const Target *const *target = all_targets; *target; target++)
        if (!strcmp((*target)->machine.name, words[0])) primitive->target = *target;
    if (primitive->target) {
        OpTable table = primitive->target->machine.ops;
        primitive->node.op = find_op(table.ops, table.count, *++word, OP_FIRST_TARGET);
    } else {
        primitive->node.op = find_op(generic_ops, OP_FIRST_TARGET, *word, 0);
        if (!is_offered(primitive->node.op)) return false;
    }
    for (word++; *word && is_memory_op(primitive->node.op) && read_setting(*word, &primitive->node.access);) word++;
    if (!primitive->node.op || !*word || !read_tuple(*word++, &primitive->result)) return false;
    primitive->node.type = records_of(primitive->result);
    for (; *word && primitive->count < MAX_OPERANDS; word++)
        if (!read_tuple(*word, &primitive->operands[primitive->count]) || !primitive->operands[primitive->count++].type)
            return false;
    return !*word;
}
