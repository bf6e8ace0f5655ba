// Calls of the NEON intrinsics that QEMU lacks. newest_definitions.c checks them.
#include <arm_neon.h>

#define CALL(name, call)                                                                                               \
    void name(void *out, const void *c, const void *a, const void *b, fpm_t mode) {                                    \
        __auto_type result = call;                                                                                     \
        __builtin_memcpy(out, &result, sizeof result);                                                                 \
    }
#define AS(type, p) (*(const type##_t *)(p))
#define HALVES(p) AS(float16x8, p)
#define FLOATS(p) AS(float32x4, p)
#define DOUBLES(p) AS(float64x2, p)
#define FP8(p) AS(mfloat8x16, p)
#define BYTES(p) AS(uint8x16, p)

CALL(amin_f16, vaminq_f16(HALVES(a), HALVES(b)))
CALL(amin_f32, vaminq_f32(FLOATS(a), FLOATS(b)))
CALL(amax_f32, vamaxq_f32(FLOATS(a), FLOATS(b)))
CALL(amax_f64, vamaxq_f64(DOUBLES(a), DOUBLES(b)))
CALL(scale_f16, vscaleq_f16(HALVES(a), AS(int16x8, b)))
CALL(scale_f32, vscaleq_f32(FLOATS(a), AS(int32x4, b)))
CALL(scale_f64, vscaleq_f64(DOUBLES(a), AS(int64x2, b)))

CALL(luti2_u8, vluti2_lane_u8(AS(uint8x8, a), AS(uint8x8, b), 1))
CALL(luti2q_u8, vluti2q_laneq_u8(BYTES(a), BYTES(b), 3))
CALL(luti2_f16, vluti2_laneq_f16(AS(float16x4, a), BYTES(b), 6))
CALL(luti2q_u16, vluti2q_lane_u16(AS(uint16x8, a), AS(uint8x8, b), 0))
CALL(luti4_u8, vluti4q_lane_u8(BYTES(a), AS(uint8x8, b), 0))
CALL(luti4q_u8, vluti4q_laneq_u8(BYTES(a), BYTES(b), 1))
CALL(luti4_bf16, vluti4q_lane_bf16_x2(AS(bfloat16x8x2, a), AS(uint8x8, b), 1))
CALL(luti4q_u16, vluti4q_laneq_u16_x2(AS(uint16x8x2, a), BYTES(b), 2))

CALL(cvt1_f16, vcvt1_low_f16_mf8_fpm(FP8(a), mode))
CALL(cvt2_high_f16, vcvt2_high_f16_mf8_fpm(FP8(a), mode))
CALL(cvt1_high_bf16, vcvt1_high_bf16_mf8_fpm(FP8(a), mode))
CALL(cvt2_bf16, vcvt2_bf16_mf8_fpm(AS(mfloat8x8, a), mode))
CALL(narrow_f16, vcvt_mf8_f16_fpm(AS(float16x4, a), AS(float16x4, b), mode))
CALL(narrowq_f16, vcvtq_mf8_f16_fpm(HALVES(a), HALVES(b), mode))
CALL(narrow_f32, vcvt_mf8_f32_fpm(FLOATS(a), FLOATS(b), mode))
CALL(narrow_high_f32, vcvt_high_mf8_f32_fpm(AS(mfloat8x8, c), FLOATS(a), FLOATS(b), mode))

CALL(dot2, vdotq_f16_mf8_fpm(HALVES(c), FP8(a), FP8(b), mode))
CALL(dot2_lane, vdot_laneq_f16_mf8_fpm(AS(float16x4, c), AS(mfloat8x8, a), FP8(b), 7, mode))
CALL(dot4, vdot_f32_mf8_fpm(AS(float32x2, c), AS(mfloat8x8, a), AS(mfloat8x8, b), mode))
CALL(dot4_lane, vdotq_lane_f32_mf8_fpm(FLOATS(c), FP8(a), AS(mfloat8x8, b), 1, mode))
CALL(mmla_f16, vmmlaq_f16_mf8_fpm(HALVES(c), FP8(a), FP8(b), mode))
CALL(mmla_f32, vmmlaq_f32_mf8_fpm(FLOATS(c), FP8(a), FP8(b), mode))
#define PRODUCTS(name, kind, sums)                                                                                     \
    CALL(name, v##name##q_##kind##_mf8_fpm(sums(c), FP8(a), FP8(b), mode))                                             \
    CALL(name##_lane, v##name##q_laneq_##kind##_mf8_fpm(sums(c), FP8(a), FP8(b), 13, mode))
PRODUCTS(mlalb, f16, HALVES)
PRODUCTS(mlalt, f16, HALVES)
PRODUCTS(mlallbb, f32, FLOATS)
PRODUCTS(mlallbt, f32, FLOATS)
PRODUCTS(mlalltb, f32, FLOATS)
PRODUCTS(mlalltt, f32, FLOATS)
