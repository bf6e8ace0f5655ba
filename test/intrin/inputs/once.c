#include <arm_neon.h>

int main(void) {
    int calls = 0, lane = vgetq_lane_s32(vshrq_n_s32(vdupq_n_s32(-64 * ++calls), 3), 2);
    return calls != 1 || lane != -8;
}
