// Memory accesses, all within bounds.
#include "test/fuzz/generator.h"

typedef struct {
    const char *pointer;
    unsigned alignment;
} Address;

static unsigned lane_size(Type type) { return (lane_bits(type) + 7) / 8; }

static unsigned pick_alignment(Generator *generator, Type type) {
    return chance(generator, 2) ? lane_size(type) : 1U << below(generator, 7);
}

// An address from `offset` on, with room for `size` bytes. It may move with the loop or with a value.
static Address address_near(Generator *generator, const char *base, unsigned offset, unsigned size,
                            unsigned alignment) {
    unsigned step = (unsigned)round_up(size, alignment), reach = step * MOST_TRIPS;
    bool moves = reach < BUFFER_SIZE / 2 && chance(generator, generator->counter.text ? 2 : 24);
    offset = (unsigned)min_of(offset + alignment - 1, BUFFER_SIZE - (moves ? reach : size)) / alignment * alignment;
    Term pointer = define(generator, LANE_PTR, true, "ptradd ptr %s, %u", base, offset);
    if (!moves) return (Address){pointer.text, alignment};
    Term index = generator->counter.text ? generator->counter : small_term(generator, LANE_I32, MOST_TRIPS - 1);
    if (chance(generator, 2) && is_allowed(generator, LANE_I64))
        index = define(generator, LANE_I64, true, "%s i64 %s", chance(generator, 2) ? "sext" : "zext", index.text);
    Term bytes = define(generator, index.type, true, "mul%s %s %s, %u", chance(generator, 2) ? " nsw" : "",
                        TYPE(index.type), index.text, step);
    return (Address){define(generator, LANE_PTR, true, "ptradd ptr %s, %s", pointer.text, bytes.text).text, alignment};
}

static Address input_address(Generator *generator, Type type, unsigned size) {
    unsigned alignment = pick_alignment(generator, type), room = (unsigned)max_of(ZONE_SIZE - (int64_t)size, 0);
    unsigned offset = zone_of(type) + below(generator, room / lane_size(type) + 1) * lane_size(type);
    return address_near(generator, "%in", offset, size, alignment);
}

// After what has been written so far.
static Address output_address(Generator *generator, Type type, unsigned size) {
    unsigned alignment = pick_alignment(generator, type);
    if (generator->output_used + size > BUFFER_SIZE) generator->output_used = WITNESS_SIZE;
    unsigned offset = (unsigned)round_up(generator->output_used, alignment);
    generator->output_used = offset + size * (generator->counter.text ? MOST_TRIPS : 1);
    return address_near(generator, "%out", offset, size, alignment);
}

// Among what has just been written, so that accesses overlap.
static Address recent_address(Generator *generator, Type type) {
    unsigned alignment = pick_alignment(generator, type);
    unsigned back = chance(generator, 2) ? type_bytes(type) : below(generator, 2 * (size_t)type_bytes(type));
    return address_near(generator, "%out", (unsigned)max_of((int64_t)generator->output_used - back, WITNESS_SIZE),
                        type_bytes(type), alignment);
}

static Term load(Generator *generator, Type type, Address address, Settings settings) {
    return define(generator, type, settings.is_exact, "load%s %s %s, align %u%s",
                  chance(generator, 40) ? " volatile" : "", TYPE(type), address.pointer, address.alignment,
                  settings.text);
}

static void store(Generator *generator, Term value, Address address, const char *settings) {
    emit(generator, "  store%s %s %s, %s, align %u%s", chance(generator, 40) ? " volatile" : "", TYPE(value.type),
         value.text, address.pointer, address.alignment, settings);
}

Term load_input(Generator *generator, Type type) {
    // A byte other than 0 or 1 is no i1.
    if (type == LANE_I1) return define(generator, type, true, "trunc i1 %s", load_input(generator, LANE_I8).text);
    return load(generator, type, input_address(generator, type, type_bytes(type)), (Settings){"", true});
}

void store_output(Generator *generator, Term value) {
    store(generator, value, output_address(generator, value.type, type_bytes(value.type)), "");
}

Term through_volatile(Generator *generator, Term value) {
    const char *slot = define(generator, LANE_PTR, true, "slot %u, align 8", type_bytes(value.type)).text;
    emit(generator, "  store volatile %s %s, %s", TYPE(value.type), value.text, slot);
    return define(generator, value.type, false, "load volatile %s %s", TYPE(value.type), slot);
}

const char *recent_record(Generator *generator, unsigned size, unsigned alignment) {
    unsigned offset = (unsigned)max_of((int64_t)generator->output_used - size, WITNESS_SIZE);
    generator->output_used = offset + size + alignment;
    return address_near(generator, "%out", offset, size, alignment).pointer;
}

void touch_record(Generator *generator, const char *record, unsigned size) {
    Type type = integer_lane(8U << below(generator, (size_t)min_of(floor_log2(size), 2) + 1));
    unsigned offset = chance(generator, 2) ? 0 : below(generator, size - type_bytes(type) + 1);
    Address address = {define(generator, LANE_PTR, true, "ptradd ptr %s, %u", record, offset).text, 1};
    if (chance(generator, 2))
        store(generator, any_term(generator, type), address, "");
    else
        store_output(generator, load(generator, type, address, (Settings){"", false}));
}

static void generate_load(Generator *generator, Type type) {
    if (type == LANE_I1) return;
    bool reads_output = chance(generator, 3),
         reads_table = generator->has_table && type_bytes(type) <= TABLE_SIZE && chance(generator, 2);
    Address address = reads_table    ? (Address){format(generator, "@%s.table", generator->name), 16}
                      : reads_output ? recent_address(generator, type)
                                     : input_address(generator, type, type_bytes(type));
    Settings settings = pick_predicate(generator, type, type);
    settings.is_exact &= !reads_output;
    share(generator, load(generator, type, address, settings));
}

static void generate_store(Generator *generator, Type type) {
    Term value = any_term(generator, type);
    Address address =
        chance(generator, 3) ? recent_address(generator, type) : output_address(generator, type, type_bytes(type));
    store(generator, value, address, pick_predicate(generator, type, LANE_VOID).text);
}

// The inactive lanes lie past the end of the buffer.
static void generate_access_at_end(Generator *generator, Type type) {
    if (lane_of(type) == LANE_I1) return;
    unsigned room = below(generator, lane_count(type) + 1);
    bool stores = chance(generator, 2);
    Term length = small_term(generator, LANE_I32, room), value = any_term(generator, type);
    const char *settings = format(generator, ", len %s", length.text);
    if (room == lane_count(type))
        settings = "";
    else if (is_vector(type) && chance(generator, 2))
        settings = format(generator, ", mask %s",
                          define(generator, mask_of(type), true, "first %s %s", TYPE(mask_of(type)), length.text).text);
    Address address = {define(generator, LANE_PTR, true, "ptradd ptr %s, %u", stores ? "%out" : "%in",
                              BUFFER_SIZE - room * lane_size(type))
                           .text,
                       lane_size(type)};
    if (stores) {
        store(generator, value, address, settings);
        return;
    }
    if (*settings) settings = format(generator, "%s, else %s", settings, value.text);
    share(generator, load(generator, type, address, (Settings){settings, value.is_exact}));
}

// Written whole, perhaps patched, and read back whole or in part.
static void generate_slot(Generator *generator, Type type) {
    unsigned alignment = (unsigned)max_of(pick_alignment(generator, type), lane_size(type));
    Term value = any_term(generator, type);
    Address slot = {define(generator, LANE_PTR, true, "slot %u, align %u", type_bytes(type), alignment).text,
                    alignment};
    store(generator, value, slot, "");
    bool is_exact = value.is_exact;
    for (unsigned left = lane_of(type) == LANE_I1 ? 0 : below(generator, 3); left; left--) {
        Term index = small_term(generator, LANE_I32, lane_count(type) - 1);
        Term offset = define(generator, LANE_I32, true, "mul i32 %s, %u", index.text, lane_size(type));
        Address lane = {define(generator, LANE_PTR, true, "ptradd ptr %s, %s", slot.pointer, offset.text).text,
                        lane_size(type)};
        if (chance(generator, 2)) {
            share(generator, load(generator, lane_of(type), lane, (Settings){"", is_exact}));
            continue;
        }
        value = any_term(generator, lane_of(type));
        store(generator, value, lane, "");
        is_exact &= value.is_exact;
    }
    share(generator, load(generator, type, slot, (Settings){"", is_exact}));
}

// `operands` follow any stored value.
static void finish_access(Generator *generator, const char *store_name, const char *load_name, Type type,
                          const char *operands) {
    Term value = store_name ? any_term(generator, type) : (Term){0};
    Settings settings = pick_predicate(generator, type, store_name ? LANE_VOID : type);
    if (store_name)
        emit(generator, "  %s %s %s, %s%s", store_name, TYPE(type), value.text, operands, settings.text);
    else
        share(generator,
              define(generator, type, settings.is_exact, "%s %s %s%s", load_name, TYPE(type), operands, settings.text));
}

// The middle of `size` bytes, aligned to a lane.
static const char *middle_of(Generator *generator, bool stores, Type lane, unsigned size) {
    unsigned half = (unsigned)round_up(size / 2, 8),
             start = stores ? (unsigned)round_up(generator->output_used, 8) : zone_of(lane);
    if (start + 2 * half + 8 > BUFFER_SIZE) start = WITNESS_SIZE;
    if (stores) generator->output_used = start + 2 * half + 8;
    return define(generator, LANE_PTR, true, "ptradd ptr %s, %u", stores ? "%out" : "%in", start + half).text;
}

static void generate_strided(Generator *generator, Type type) {
    enum { WIDEST = 4 };
    unsigned reach = 2 * WIDEST * type_bytes(type);
    if (is_mask(type) || reach > BUFFER_SIZE / 2) return;
    bool stores = chance(generator, 2);
    const char *base = middle_of(generator, stores, type, reach);
    Term lanes = small_term(generator, pick_integers(generator, LANE_VOID), WIDEST);
    Term stride = define(generator, lanes.type, true, "mul %s %s, %s%u", TYPE(lanes.type), lanes.text,
                         chance(generator, 4) ? "-" : "", lane_size(type));
    finish_access(generator, stores ? "store_strided" : NULL, "load_strided", type,
                  format(generator, "%s, %s", base, stride.text));
}

static void generate_indexed(Generator *generator, Type type) {
    if (is_mask(type)) return;
    bool stores = chance(generator, 2), is_signed = chance(generator, 2);
    Lane in_memory =
        is_integer(type) && chance(generator, 2) ? LANE_I8 + below(generator, lane_of(type) - LANE_I1) : lane_of(type);
    unsigned scale = chance(generator, 2) ? lane_size(in_memory) : 1U << below(generator, 4);
    unsigned alignment = (unsigned)min_of(scale, lane_size(in_memory)), range = stores ? 32 : 128;
    Type offset_type = pick_integers(generator, type);
    Term offsets = small_term(generator, offset_type, range - 1);
    // Unsigned offsets reach their top bit in an i8, and signed ones go below zero.
    offsets = define(generator, offset_type, true, "%s %s %s, %u", is_signed ? "sub" : "add", TYPE(offset_type),
                     offsets.text, range / 2);
    const char *base = middle_of(generator, stores, in_memory, 3 * range * scale), *operands;
    if (chance(generator, 3) && is_allowed(generator, with_lane(type, LANE_PTR))) {
        Type pointers = with_lane(type, LANE_PTR), wide = with_lane(type, LANE_I32);
        if (lane_bits(offset_type) < 32 && is_allowed(generator, wide))
            offsets = define(generator, wide, true, "%s %s %s", is_signed ? "sext" : "zext", TYPE(wide), offsets.text);
        offsets = define(generator, offsets.type, true, "mul %s %s, %u", TYPE(offsets.type), offsets.text, scale);
        Term bases = define(generator, pointers, true, "splat %s %s", TYPE(pointers), base);
        Term addresses =
            define(generator, pointers, true, "ptradd %s %s, %s", TYPE(pointers), bases.text, offsets.text);
        operands = format(generator, "%s, offset %d", addresses.text, -8 * (int)below(generator, 3));
    } else {
        operands = format(generator, "%s, %s, scale %u%s", base, offsets.text, scale, is_signed ? ", signed" : "");
    }
    if (in_memory != lane_of(type))
        operands = format(generator, "%s, %s %s", operands,
                          stores                 ? "trunc"
                          : chance(generator, 2) ? "sext"
                                                 : "zext",
                          TYPE(in_memory));
    finish_access(generator,
                  !stores                ? NULL
                  : chance(generator, 4) ? "scatter unordered"
                                         : "scatter",
                  "gather", type, format(generator, "%s, align %u", operands, alignment));
}

// Constant offsets of 64 bits, which point far away in the lanes that are off.
static void generate_far_access(Generator *generator, Type type) {
    if (is_mask(type) || generator->is_scalable) return;
    bool stores = chance(generator, 2);
    const char *base = middle_of(generator, stores, type, 32 * lane_size(type)), *offsets = "", *active = "";
    for (unsigned i = 0; i < lane_count(type); i++) {
        bool is_far = chance(generator, 2 + lane_count(type) / 4);
        int64_t index = is_far ? sign_extend(random_bits(&generator->random), 33) : (int64_t)below(generator, 32) - 16;
        offsets = format(generator, "%s%s%lld", offsets, i ? ", " : "", (long long)index * lane_size(type));
        active = format(generator, "%s%s%d", active, i ? ", " : "", !is_far);
    }
    Term value = any_term(generator, type), mask = exact_term(generator, mask_of(type));
    mask = define(generator, mask.type, true, "and %s %s, [%s]", TYPE(mask.type), mask.text, active);
    const char *place =
        format(generator, "%s, %s [%s], signed, mask %s", base, TYPE(with_lane(type, LANE_I64)), offsets, mask.text);
    if (stores)
        emit(generator, "  scatter %s %s, %s", TYPE(type), value.text, place);
    else
        share(generator,
              define(generator, type, value.is_exact, "gather %s %s, else %s", TYPE(type), place, value.text));
}

// Addresses differ from run to run, so only how two of them relate is kept.
static void generate_pointer_arithmetic(Generator *generator, Type shape) {
    Type pointers = with_lane(shape, LANE_PTR), integers = pick_integers(generator, shape);
    if (!is_allowed(generator, pointers)) return;
    const char *base =
        is_vector(shape) ? define(generator, pointers, true, "splat %s %%in", TYPE(pointers)).text : "%in";
    Term ends[2];
    for (unsigned i = 0; i < 2; i++)
        ends[i] = define(generator, pointers, true, "ptradd %s %s, %s", TYPE(pointers), base,
                         small_term(generator, integers, 7).text);
    if (chance(generator, 2))
        ends[0] = define(generator, pointers, true, "select %s %s, %s, %s", TYPE(pointers),
                         exact_term(generator, mask_of(shape)).text, ends[0].text, base);
    if (chance(generator, 2)) {
        share(generator, define(generator, mask_of(shape), true, "icmp %s %s %s, %s",
                                chance(generator, 2) ? "eq" : "ult", TYPE(pointers), ends[0].text, ends[1].text));
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        ends[i] = define(generator, integers, true, "ptrtoint %s %s", TYPE(integers), ends[i].text);
        if (!chance(generator, 4) || lane_bits(integers) < 64) continue;
        ends[i] = define(generator, pointers, true, "inttoptr %s %s", TYPE(pointers), ends[i].text);
        ends[i] = define(generator, integers, true, "ptrtoint %s %s", TYPE(integers), ends[i].text);
    }
    share(generator, define(generator, integers, true, "sub %s %s, %s", TYPE(integers), ends[0].text, ends[1].text));
}

void generate_access(Generator *generator) {
    switch (below(generator, 14)) {
    case 0: generate_access_at_end(generator, pick_type(generator)); break;
    case 1: generate_slot(generator, pick_type(generator)); break;
    case 2: generate_pointer_arithmetic(generator, pick_type(generator)); break;
    case 3: generate_strided(generator, pick_vector_type(generator)); break;
    case 4:
    case 5:
    case 6: generate_indexed(generator, pick_vector_type(generator)); break;
    case 7:
    case 8: generate_store(generator, pick_type(generator)); break;
    case 9: emit(generator, "  barrier"); break;
    case 10: generate_far_access(generator, pick_vector_type(generator)); break;
    default: generate_load(generator, pick_type(generator)); break;
    }
}
