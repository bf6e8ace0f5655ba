#include "passes/combine/fields.h"

#include "ir/rule_support.h"

enum { MAX_FIELDS = 4, MAX_FIELD_LANES = 64 };

// The lanes of each register, if the machine can move `fields` fields that each have this type; else 0.
static unsigned lanes_per_register(const Builder *builder, Type field, unsigned fields) {
    const Machine *machine = builder->machine;
    if (fields > MAX_FIELDS || !(machine->fields.counts >> fields & 1) || !type_in(field, machine->fields.types))
        return 0;
    unsigned count = lane_count(field);
    if (count < 2 || count > MAX_FIELD_LANES || !is_power_of_two(count)) return 0;
    if (type_bits(field) < machine->fields.least_bits) return 0;
    while (machine->fields.most_bits && count * lane_bits(field) * fields > machine->fields.most_bits) count /= 2;
    return (unsigned)min_of(count, machine->max_lanes[lane_of(field)]);
}

static bool is_aligned_enough(const Builder *builder, const Node *access, Type type) {
    return !builder->machine->fields.needs_alignment || access_alignment(access) * 8 >= lane_bits(type);
}

// Where a sequence starts, if every `spacing`-th pick is `step` more than the one before; else -1.
static int sequence_start(const int16_t *picks, unsigned count, unsigned spacing, unsigned step) {
    int start = -1;
    for (unsigned i = 0; i < count; i++) {
        int pick = picks[i * spacing], implied = pick - (int)(i * step);
        if (pick == ANY_LANE) continue;
        if (implied < 0 || (start >= 0 && implied != start)) return -1;
        start = implied;
    }
    return start;
}

static Ref build_access(Builder *builder, Node access, unsigned offset) {
    Ref *address = &access.args[access.op == OP_STORE_FIELDS];
    *address = build_binary(builder, OP_ADD, *address, build_const(builder, type_of(builder, *address), offset));
    access.access.align_log2 = (uint32_t)min_of(access.access.align_log2, trailing_zeros(offset));
    return build(builder, &access);
}

static Ref join(Builder *builder, Ref *parts, unsigned count) {
    if (count == 1) return parts[0];
    Ref low = join(builder, parts, count / 2);
    return build_concat(builder, low, join(builder, parts + count / 2, count / 2));
}

Ref load_as_field(Builder *builder, const Node *shuffle) {
    Node load = *node_of(builder, shuffle->args[0]);
    Type type = shuffle->type;
    unsigned count = lane_count(type), fields = lane_count(load.type) / count;
    unsigned lanes = lane_count(load.type) % count ? 0 : lanes_per_register(builder, type, fields);
    if (!lanes || !is_aligned_enough(builder, &load, type) || !can_reload(builder, shuffle->args[0])) return 0;
    int field = sequence_start(shuffle_lanes(builder->function, shuffle), count, 1, fields);
    if (field < 0 || field >= (int)fields) return 0;
    load.op = OP_LOAD_FIELDS;
    load.type = vector_of(type, lanes * fields);
    Ref parts[MAX_FIELD_LANES];
    for (unsigned i = 0; i < count / lanes; i++) {
        Ref records = build_access(builder, load, i * type_bytes(load.type));
        parts[i] = build_op(builder, OP_FIELD, vector_of(type, lanes), records, 0, 0, (uint32_t)field);
    }
    return join(builder, parts, count / lanes);
}

// The number of runs that the shuffle interleaves, or 0, and where each starts.
static unsigned find_runs(const Builder *builder, const Node *shuffle, int starts[MAX_FIELDS]) {
    const int16_t *picks = shuffle_lanes(builder->function, shuffle);
    unsigned count = lane_count(shuffle->type), width = lane_count(type_of(builder, shuffle->args[0]));
    for (unsigned fields = 2; fields <= MAX_FIELDS; fields++) {
        unsigned length = count / fields, found = 0;
        if (count % fields || !lanes_per_register(builder, vector_of(shuffle->type, length), fields)) continue;
        for (; found < fields; found++) {
            int start = starts[found] = sequence_start(picks + found, length, fields, 1);
            if (start < 0 || (unsigned)start % length || (unsigned)start % width + length > width) break;
        }
        if (found == fields) return fields;
    }
    return 0;
}

bool is_storable_interleave(const Builder *builder, const Node *shuffle) {
    int starts[MAX_FIELDS];
    return has_field_accesses(builder) && find_runs(builder, shuffle, starts);
}

Ref store_as_fields(Builder *builder, const Node *store) {
    Node shuffle = *node_of(builder, store->args[0]), access = *store;
    int starts[MAX_FIELDS];
    unsigned fields = store->flags & FLAG_VOLATILE ? 0 : find_runs(builder, &shuffle, starts);
    if (!fields || !is_aligned_enough(builder, store, shuffle.type)) return 0;
    unsigned length = lane_count(shuffle.type) / fields, width = lane_count(type_of(builder, shuffle.args[0]));
    unsigned lanes = lanes_per_register(builder, vector_of(shuffle.type, length), fields);
    access.op = OP_STORE_FIELDS;
    Ref last = 0;
    for (unsigned done = 0; done < length; done += lanes) {
        for (unsigned i = 0; i < fields; i++) {
            unsigned start = (unsigned)starts[i];
            Ref field = build_slice(builder, shuffle.args[start / width], start % width + done, lanes);
            Type so_far = vector_of(shuffle.type, lanes * (i + 1));
            access.args[0] = i ? build_op(builder, OP_INTERLEAVE, so_far, access.args[0], field, 0, 0) : field;
        }
        last = build_access(builder, access, done * fields * lane_bits(shuffle.type) / 8);
    }
    return last;
}
