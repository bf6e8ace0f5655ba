#include "codegen/intrinsic_support.h"

Ref pick_lanes(Builder *builder, Ref a, Ref b, Ref indices) {
    unsigned count = lane_count(type_of(builder, indices));
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (int16_t)constant_lane(builder->function, node_of(builder, indices), i);
    return build_shuffle(builder, a, b, lanes, count);
}

enum { BOX_BYTES = 256 };

// A product of polynomials over GF(2), modulo one of degree 8.
static unsigned multiply_bytes(unsigned a, unsigned b, unsigned modulus) {
    unsigned product = 0;
    for (; b; b >>= 1, a = a << 1 ^ (a >> 7) * modulus) product ^= (b & 1) * a;
    return product;
}

// The powers of `generator` are all the elements of the field but 0, which stands for its own inverse.
static void list_inverses(uint8_t *inverses, unsigned generator, unsigned modulus) {
    enum { ORDER = BOX_BYTES - 1 };
    uint8_t powers[ORDER] = {1};
    for (unsigned i = 1; i < ORDER; i++) powers[i] = (uint8_t)multiply_bytes(powers[i - 1], generator, modulus);
    inverses[0] = 0;
    for (unsigned i = 0; i < ORDER; i++) inverses[powers[i]] = powers[(ORDER - i) % ORDER];
}

// The sum of `term` and the rotations of `x` that the bits of `rotations` name.
static unsigned affine_map(unsigned x, unsigned rotations, unsigned term) {
    return multiply_bytes(x, rotations, 0x101) ^ term;
}

// FIPS 197, 5.1.1.
Ref substitution_box(Builder *builder, bool is_inverse) {
    uint8_t inverses[BOX_BYTES];
    uint64_t box[BOX_BYTES];
    list_inverses(inverses, 3, 0x11b);
    for (unsigned from = 0; from < BOX_BYTES; from++) {
        unsigned to = affine_map(inverses[from], 0x1f, 0x63);
        box[is_inverse ? to : from] = is_inverse ? from : to;
    }
    return build_lanes(builder, vector_of(LANE_I8, BOX_BYTES), box);
}

Ref sm4_substitution_box(Builder *builder) {
    enum { ROTATIONS = 0xcb, TERM = 0xd3 };
    uint8_t inverses[BOX_BYTES];
    uint64_t box[BOX_BYTES];
    list_inverses(inverses, 2, 0x1f5);
    for (unsigned i = 0; i < BOX_BYTES; i++)
        box[i] = affine_map(inverses[affine_map(i, ROTATIONS, TERM)], ROTATIONS, TERM);
    return build_lanes(builder, vector_of(LANE_I8, BOX_BYTES), box);
}

uint32_t indexed_access(unsigned scale, bool has_signed_offsets, unsigned alignment, Type narrow, bool extends_sign) {
    Access access = {.align_log2 = floor_log2(alignment),
                     .scale_log2 = floor_log2(scale),
                     .signed_offsets = has_signed_offsets,
                     .narrow_lane = lane_of(narrow),
                     .sign_extends = narrow && extends_sign};
    return (Node){.access = access}.aux;
}
