#include <arm_neon.h>
int32x4_t too_far(int32x4_t a) { return vshrq_n_s32(a, 33); }
int32x4_t too_near(int32x4_t a) { return vshrq_n_s32(a, 0); }
int32x4_t not_constant(int32x4_t a, int n) { return vshrq_n_s32(a, n); }
int32x4_t not_a_vector(int *a) { return vshrq_n_s32(a, 1); }
int32_t no_such_lane(int32x4_t a) { return vgetq_lane_s32(a, 4); }
int32x4_t right(int32x4_t a) { return vshrq_n_s32(a, 8 * sizeof(int32_t)); }
