// Kernels as NEON programmers write them. They are compiled twice for x86: through Lanewise, and on SIMDe by clang.
#ifdef ON_SIMDE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>
#define KERNEL(name) void simde_##name(void *restrict out, const void *restrict a, const void *restrict b, long bytes)
#else
#include <arm_neon.h>
#define KERNEL(name)                                                                                                   \
    void lanewise_##name(void *restrict out, const void *restrict a, const void *restrict b, long bytes)
#endif

#define IN(type, base) ((const type *)((const char *)(base) + i))
#define OUT(type) ((type *)((char *)out + i))

KERNEL(rgb_to_grey) {
    for (long i = 0; i < bytes / 4; i += 16) {
        uint8x16x3_t rgb = vld3q_u8((const uint8_t *)a + 3 * i);
        uint16x8_t low = vmull_u8(vget_low_u8(rgb.val[0]), vdup_n_u8(77));
        uint16x8_t high = vmull_u8(vget_high_u8(rgb.val[0]), vdup_n_u8(77));
        low = vmlal_u8(vmlal_u8(low, vget_low_u8(rgb.val[1]), vdup_n_u8(150)), vget_low_u8(rgb.val[2]), vdup_n_u8(29));
        high =
            vmlal_u8(vmlal_u8(high, vget_high_u8(rgb.val[1]), vdup_n_u8(150)), vget_high_u8(rgb.val[2]), vdup_n_u8(29));
        vst1q_u8(OUT(uint8_t), vcombine_u8(vshrn_n_u16(low, 8), vshrn_n_u16(high, 8)));
    }
}

KERNEL(alpha_blend) {
    for (long i = 0; i < bytes; i += 32) {
        uint8x8x4_t top = vld4_u8(IN(uint8_t, a)), bottom = vld4_u8(IN(uint8_t, b));
        uint8x8_t rest = vmvn_u8(top.val[3]);
        for (int k = 0; k < 4; k++) {
            uint16x8_t product = vmull_u8(bottom.val[k], rest);
            bottom.val[k] = vqadd_u8(top.val[k], vrshrn_n_u16(vrsraq_n_u16(product, product, 8), 8));
        }
        vst4_u8(OUT(uint8_t), bottom);
    }
}

KERNEL(block_difference) {
    uint32x4_t sum = vdupq_n_u32(0);
    for (long i = 0; i < bytes; i += 16)
        sum = vpadalq_u16(sum, vpaddlq_u8(vabdq_u8(vld1q_u8(IN(uint8_t, a)), vld1q_u8(IN(uint8_t, b)))));
    *(uint32_t *)out = vaddvq_u32(sum);
}

KERNEL(fir_q15) {
    int16x4_t taps = vshr_n_s16(vld1_s16(b), 2);
    for (long i = 0; i < bytes; i += 8) {
        int32x4_t sum = vmull_lane_s16(vld1_s16(IN(int16_t, a)), taps, 0);
        sum = vmlal_lane_s16(sum, vld1_s16(IN(int16_t, a) + 1), taps, 1);
        sum = vmlal_lane_s16(sum, vld1_s16(IN(int16_t, a) + 2), taps, 2);
        sum = vmlal_lane_s16(sum, vld1_s16(IN(int16_t, a) + 3), taps, 3);
        vst1_s16(OUT(int16_t), vqrshrn_n_s32(sum, 15));
    }
}

KERNEL(audio_gain) {
    for (long i = 0; i < bytes; i += 16)
        vst1q_s16(OUT(int16_t),
                  vqaddq_s16(vqrdmulhq_n_s16(vld1q_s16(IN(int16_t, a)), 23170), vld1q_s16(IN(int16_t, b))));
}

KERNEL(dot_product_s8) {
    int32x4_t sum = vdupq_n_s32(0);
    for (long i = 0; i < bytes; i += 16) {
        int8x16_t x = vld1q_s8(IN(int8_t, a)), y = vld1q_s8(IN(int8_t, b));
        sum = vpadalq_s16(sum, vmull_s8(vget_low_s8(x), vget_low_s8(y)));
        sum = vpadalq_s16(sum, vmull_s8(vget_high_s8(x), vget_high_s8(y)));
    }
    vst1q_s32(out, sum);
}

KERNEL(matrix_4x4) {
    float32x4_t m0 = vld1q_f32(b), m1 = vld1q_f32((const float *)b + 4);
    float32x4_t m2 = vld1q_f32((const float *)b + 8), m3 = vld1q_f32((const float *)b + 12);
    for (long i = 0; i < bytes; i += 16) {
        float32x4_t v = vld1q_f32(IN(float, a));
        float32x4_t sum = vfmaq_laneq_f32(vmulq_laneq_f32(m0, v, 0), m1, v, 1);
        vst1q_f32(OUT(float), vfmaq_laneq_f32(vfmaq_laneq_f32(sum, m2, v, 2), m3, v, 3));
    }
}

KERNEL(complex_multiply) {
    for (long i = 0; i < bytes; i += 32) {
        float32x4x2_t x = vld2q_f32(IN(float, a)), y = vld2q_f32(IN(float, b)), z;
        z.val[0] = vsubq_f32(vmulq_f32(x.val[0], y.val[0]), vmulq_f32(x.val[1], y.val[1]));
        z.val[1] = vaddq_f32(vmulq_f32(x.val[0], y.val[1]), vmulq_f32(x.val[1], y.val[0]));
        vst2q_f32(OUT(float), z);
    }
}

KERNEL(quantise) {
    for (long i = 0; i < bytes; i += 32) {
        int32x4_t low = vcvtq_s32_f32(vmulq_n_f32(vld1q_f32(IN(float, a)), 40));
        int32x4_t high = vcvtq_s32_f32(vmulq_n_f32(vld1q_f32(IN(float, a) + 4), 40));
        vst1_s8((int8_t *)out + i / 4, vqmovn_s16(vcombine_s16(vqmovn_s32(low), vqmovn_s32(high))));
    }
}

KERNEL(hex_digits) {
    uint8x16_t digits = vld1q_u8((const uint8_t *)"0123456789abcdef");
    for (long i = 0; i < bytes; i += 32) {
        uint8x16_t x = vld1q_u8((const uint8_t *)a + i / 2);
        uint8x16x2_t pair = {{vqtbl1q_u8(digits, vshrq_n_u8(x, 4)), vqtbl1q_u8(digits, vandq_u8(x, vdupq_n_u8(15)))}};
        vst2q_u8(OUT(uint8_t), pair);
    }
}

KERNEL(hamming_distance) {
    uint16x8_t sum = vdupq_n_u16(0);
    for (long i = 0; i < bytes; i += 16)
        sum = vpadalq_u8(sum, vcntq_u8(veorq_u8(vld1q_u8(IN(uint8_t, a)), vld1q_u8(IN(uint8_t, b)))));
    vst1q_u16(out, sum);
}

KERNEL(hash_stripes) {
    uint64x2_t sum = vdupq_n_u64(1);
    for (long i = 0; i < bytes; i += 16) {
        uint64x2_t data = vld1q_u64(IN(uint64_t, a)), keyed = veorq_u64(data, vld1q_u64(IN(uint64_t, b)));
        sum = vmlal_u32(vaddq_u64(sum, vextq_u64(data, data, 1)), vmovn_u64(keyed), vshrn_n_u64(keyed, 32));
    }
    vst1q_u64(out, sum);
}
