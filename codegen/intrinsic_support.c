#include "codegen/intrinsic_support.h"

Ref pick_lanes(Builder *builder, Ref a, Ref b, Ref indices) {
    unsigned count = lane_count(type_of(builder, indices));
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (int16_t)constant_lane(builder->function, node_of(builder, indices), i);
    return build_shuffle(builder, a, b, lanes, count);
}

// FIPS 197, 5.1.1: the inverse in GF(2^8), then an affine map. The powers of 3 are all the elements but 0.
Ref substitution_box(Builder *builder, bool is_inverse) {
    enum { ORDER = 255, POLYNOMIAL = 0x11b, AFFINE_TERM = 0x63 };
    unsigned powers[ORDER];
    for (unsigned i = 0, power = 1; i < ORDER; i++, power ^= power << 1 ^ (power >> 7) * POLYNOMIAL) powers[i] = power;
    uint64_t box[ORDER + 1];
    for (unsigned i = 0; i <= ORDER; i++) {
        unsigned from = i < ORDER ? powers[i] : 0, inverse = i < ORDER ? powers[(ORDER - i) % ORDER] : 0;
        unsigned spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
        unsigned to = (spread ^ spread >> 8 ^ AFFINE_TERM) & UINT8_MAX;
        box[is_inverse ? to : from] = is_inverse ? from : to;
    }
    return build_lanes(builder, vector_of(LANE_I8, ORDER + 1), box);
}

uint32_t indexed_access(unsigned scale, bool has_signed_offsets, unsigned alignment, Type narrow, bool extends_sign) {
    Access access = {.align_log2 = floor_log2(alignment),
                     .scale_log2 = floor_log2(scale),
                     .signed_offsets = has_signed_offsets,
                     .narrow_lane = lane_of(narrow),
                     .sign_extends = narrow && extends_sign};
    return (Node){.access = access}.aux;
}
