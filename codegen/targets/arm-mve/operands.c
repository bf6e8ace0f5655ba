// Immediates, conditions, and operands that are more than a value's register.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"
#include "legalize/memory.h"

bool mve_is_immediate(int64_t value) {
    uint32_t word = (uint32_t)value;
    if (!word || word >> trailing_zeros(word) <= UINT8_MAX) return true;
    return word == (word & 0xff) * 0x01010101U || word == (word & 0xff) * 0x00010001U ||
           word == (word & 0xff00) * 0x00010001U;
}

static bool is_one_byte(uint32_t lane) { return lane >> (trailing_zeros(lane) & 24) <= UINT8_MAX; }

typedef struct {
    const char *mnemonic;
    uint32_t immediate;
} Fill;

static Fill find_fill(Type type, int64_t bits) {
    uint32_t word = (uint32_t)unsigned_bits(bits, type);
    for (unsigned width = lane_bits(type); width < 32; width *= 2) word |= word << width;
    if (word == (word & 0xff) * 0x01010101U) return (Fill){word ? "vmov.i8" : "vmov.i32", word & 0xff};
    if (word >> 16 == (word & 0xffff) && is_one_byte(word >> 16)) return (Fill){"vmov.i16", word >> 16};
    if (word >> 16 == (word & 0xffff) && is_one_byte(~word >> 16)) return (Fill){"vmvn.i16", ~word >> 16};
    if (is_one_byte(word) || (word | 0xff00) == 0xffff || (word | 0xff0000) == 0xffffff)
        return (Fill){"vmov.i32", word};
    return is_one_byte(~word) ? (Fill){"vmvn.i32", ~word} : (Fill){0};
}

const char *mve_fill_mnemonic(Type type, int64_t bits) { return find_fill(type, bits).mnemonic; }
int64_t mve_fill_immediate(Type type, int64_t bits) { return find_fill(type, bits).immediate; }

bool mve_is_float_immediate(Type type, int64_t bits) {
    double value = float_value(type, unsigned_bits(bits, type)), size = value < 0 ? -value : value;
    return !((uint64_t)bits & low_bits(fraction_bits(type) - 4)) && size >= 0.125 && size <= 31;
}

const char *mve_float_immediate(Builder *builder, Type type, int64_t bits) {
    double value = float_value(type, unsigned_bits(bits, type));
    unsigned scaled = (unsigned)((value < 0 ? -value : value) * 1e7);
    Text text = {.arena = builder->scratch};
    text_format(&text, "%s%u.%07u", value < 0 ? "-" : "", scaled / 10000000, scaled % 10000000);
    return text_finish(&text);
}

int64_t mve_predicate_bits(const Builder *builder, const Node *mask) {
    unsigned step = container_bits(mask->type) / 8;
    uint64_t lanes = mask_constant_bits(builder, mask), bits = 0;
    for (; lanes; lanes &= lanes - 1) bits |= low_bits(step) << trailing_zeros(lanes) * step;
    return (int64_t)bits;
}

const char *mve_flag_condition(Cond cond) {
    static const char *const names[COND_LIMIT] = {
        [COND_EQ] = "eq",   [COND_NE] = "ne",   [COND_SGT] = "gt",  [COND_SGE] = "ge",  [COND_SLT] = "lt",
        [COND_SLE] = "le",  [COND_UGT] = "hi",  [COND_UGE] = "hs",  [COND_ULT] = "lo",  [COND_ULE] = "ls",
        [COND_FOEQ] = "eq", [COND_FUNE] = "ne", [COND_FOGT] = "gt", [COND_FOGE] = "ge", [COND_FOLT] = "mi",
        [COND_FOLE] = "ls", [COND_FORD] = "vc", [COND_FUNO] = "vs", [COND_FUGT] = "hi", [COND_FUGE] = "pl",
        [COND_FULT] = "lt", [COND_FULE] = "le",
    };
    return names[cond];
}

// On floats, `lt` and `le` are the inverses of `ge` and `gt`, and so hold for a NaN.
const char *mve_lane_condition(Cond cond) {
    static const char *const names[COND_LIMIT] = {
        [COND_EQ] = "eq",   [COND_NE] = "ne",   [COND_SGT] = "gt",  [COND_SGE] = "ge",  [COND_SLT] = "lt",
        [COND_SLE] = "le",  [COND_UGT] = "hi",  [COND_UGE] = "cs",  [COND_FOEQ] = "eq", [COND_FUNE] = "ne",
        [COND_FOGT] = "gt", [COND_FOGE] = "ge", [COND_FULT] = "lt", [COND_FULE] = "le",
    };
    return names[cond];
}

static unsigned access_index(Type type, Type memory) {
    return floor_log2(lane_bits(memory) / 8) * 3 + floor_log2(container_bits(type) / 8);
}

const char *mve_load_suffix(Type type, Type memory, bool is_signed) {
    static const char *const names[][2] = {{"b.u8", "b.u8"},         {"b.u16", "b.s16"}, {"b.u32", "b.s32"},
                                           [4] = {"h.u16", "h.u16"}, {"h.u32", "h.s32"}, [8] = {"w.u32", "w.u32"}};
    return names[access_index(type, memory)][is_signed];
}

const char *mve_store_suffix(Type type, Type memory) {
    static const char *const names[] = {"b.8", "b.16", "b.32", [4] = "h.16", "h.32", [8] = "w.32"};
    return names[access_index(type, memory)];
}

static bool is_loaded_with_zeros(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (node->op == OP_SLICE) return container_bits(type_of(builder, node->args[0])) != container_bits(node->type);
    return node->op == OP_LOAD || (node->op == OP_GATHER && !node->access.sign_extends);
}

// On vectors, these two leave zeros between the lanes as they are.
bool mve_is_zero_extended(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    bool keeps_zeros = is_vector(node->type) && (node->op == OP_AND || node->op == OP_LSHR);
    return is_loaded_with_zeros(builder, keeps_zeros ? node->args[0] : value);
}

// Floats are splatted as integers.
static const Node *uniform_source(const Builder *builder, Ref vector) {
    const Node *node = node_of(builder, vector);
    if (node->op == OP_BITCAST && type_of(builder, node->args[0]) == as_integer(node->type))
        node = node_of(builder, node->args[0]);
    return node->op == OP_CONST || (node->op == OP_SPLAT && is_integer(node->type)) ? node : NULL;
}

bool mve_is_uniform(const Builder *builder, Ref vector) { return uniform_source(builder, vector); }

Operand mve_last_source(Selector *selector, Ref vector) {
    const Node *node = uniform_source(selector_builder(selector), vector);
    if (!node) return use_operand(selector, vector);
    if (node->op == OP_SPLAT) return use_operand(selector, node->args[0]);
    return constant_operand(selector, LANE_I32, sign_extend(const_bits(node), lane_bits(node->type)));
}

Operand mve_predicate(Selector *selector, Ref mask) {
    Operand operand = use_operand(selector, mask);
    operand.reg = REG_P0;
    operand.number = true;
    return operand;
}

Operand mve_vector_address(Selector *selector, Ref address, Type type, unsigned unit) {
    bool widens = container_bits(type) > lane_bits(type);
    Operand operand = address_operand_in(selector, address, widens ? MODE_WIDENING : MODE_VECTOR, unit);

    return widens ? low_register(operand) : operand;
}

Operand mve_shuffle_offsets(Selector *selector, const Node *shuffle) {
    Builder *builder = selector_builder(selector);
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    unsigned width = lane_count(type_of(builder, shuffle->args[0])), step = lane_bits(shuffle->type) / 8;
    unsigned bits = container_bits(shuffle->type);
    uint64_t offsets[VECTOR_BYTES] = {0};
    for (unsigned i = 0; i < lane_count(shuffle->type); i++)
        if (lanes[i] != ANY_LANE)
            offsets[i] = (unsigned)lanes[i] % width * step + (unsigned)lanes[i] / width * VECTOR_BYTES;
    Type type = vector_of(integer_lane(bits), VECTOR_BITS / bits);
    return use_operand(selector, adopt_constant(selector, build_lanes(builder, type, offsets)));
}

bool mve_flips_lanes(const Builder *builder, const Node *shuffle, unsigned flip) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    int width = (int)lane_count(type_of(builder, shuffle->args[0]));
    for (unsigned i = 0; i < lane_count(shuffle->type); i++)
        if (lanes[i] != ANY_LANE && (lanes[i] != (int)(i ^ flip) || lanes[i] >= width)) return false;
    return true;
}

bool mve_doubles_two_lanes(const Builder *builder, const Node *shuffle) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    return lane_count(shuffle->type) == 4 && lane_count(type_of(builder, shuffle->args[0])) == 2 && lanes[0] == 0 &&
           lanes[1] == 0 && lanes[2] == 1 && lanes[3] == 1;
}

int mve_taken_field(const Builder *builder, const Node *shuffle) {
    Type source = type_of(builder, shuffle->args[0]);
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    int fields = (int)(container_bits(shuffle->type) / container_bits(source)), field = lanes[0];
    if (fields < 2 || field < 0 || field >= fields) return -1;
    for (int i = 0; i < (int)lane_count(shuffle->type); i++)
        if (lanes[i] != ANY_LANE && (lanes[i] != i * fields + field || lanes[i] >= (int)lane_count(source))) return -1;
    return field;
}

int mve_repeated_lane(const Builder *builder, const Node *shuffle) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    int lane = ANY_LANE;
    for (unsigned i = 0; i < lane_count(shuffle->type); i++) {
        if (lanes[i] == ANY_LANE) continue;
        if (lane != ANY_LANE && lane != lanes[i]) return -1;
        lane = lanes[i];
    }
    return lane < (int)lane_count(type_of(builder, shuffle->args[0])) ? lane : -1;
}

bool mve_alternates(const Builder *builder, const Node *shuffle, int even, int odd) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    Type source = type_of(builder, shuffle->args[0]);
    int step = container_bits(source) == container_bits(shuffle->type) ? 2 : 1;
    for (int i = 0; i < (int)lane_count(shuffle->type); i++) {
        int lane = (i % 2 ? odd : even) + i / 2 * step;
        if (lanes[i] != ANY_LANE &&
            (lane >= (int)lane_count(source) || lanes[i] != lane + i % 2 * (int)lane_count(source)))
            return false;
    }
    return true;
}

Operand mve_register_or_zero(Selector *selector, Ref value) {
    const Node *node = node_of(selector_builder(selector), value);
    return node->op == OP_CONST && !const_bits(node) ? text_operand("zr") : use_operand(selector, value);
}

Operand mve_loop_counter(Selector *selector, Ref next) {
    Operand operand = stepped_operand(selector, next);
    operand.reg = REG_LR;
    return operand;
}

Ref mve_as_word_pairs(Builder *builder, const Node *access) {
    static const int16_t even[] = {0, ANY_LANE, 1, ANY_LANE}, doubled[] = {0, 0, 1, 1};
    if (predicate_part(builder->function, access, PREDICATE_LENGTH)) return 0;
    Type words = vector_of(LANE_I32, 4);
    Node pairs = *access;
    Ref *offsets = &pairs.args[access->type ? 1 : 2], mask = predicate_part(builder->function, access, PREDICATE_MASK);
    Ref spread =
        build_shuffle(builder, build_resize(builder, words, *offsets, access->access.signed_offsets), 0, even, 4);
    *offsets = build_op(builder, NODE_PAIR_OFFSETS, words, spread, 0, 0, access->access.scale_log2);
    pairs.access.scale_log2 = 0;
    pairs.access.align_log2 = 2;
    Ref otherwise = predicate_part(builder->function, access, PREDICATE_ELSE);
    if (otherwise) otherwise = build_cast(builder, OP_BITCAST, words, otherwise);
    if (mask) pairs.predicate = build_predicate(builder, build_shuffle(builder, mask, 0, doubled, 4), 0, otherwise);
    if (access->type)
        pairs.type = words;
    else
        pairs.args[0] = build_cast(builder, OP_BITCAST, words, access->args[0]);
    Ref value = build(builder, &pairs);
    return access->type ? build_cast(builder, OP_BITCAST, access->type, value) : value;
}

Operand mve_lane_weights(Selector *selector, Type mask) {
    static const uint64_t weights[] = {1, 2, 4, 8, 16, 32, 64, 128};
    Type type = vector_of(integer_lane(container_bits(mask)), VECTOR_BITS / container_bits(mask));
    return use_operand(selector, adopt_constant(selector, build_lanes(selector_builder(selector), type, weights)));
}
