// LSTM cell update for n groups of 4 units; the polynomial sigmoid is an out-of-line function on vectors.
// buffers: out=f32 a=f32:-8..8 b=f32:-2..2
// n: 0 1 9 128
#include <stdint.h>
typedef float f32x4 __attribute__((ext_vector_type(4)));
typedef int32_t i32x4 __attribute__((ext_vector_type(4)));

// 1 / (1 + exp(-gain * x))
static __attribute__((noinline)) f32x4 sigmoid(f32x4 x, f32x4 gain) {
    f32x4 t = x * gain * -1.44269504f;
    t = t < -24.0f ? (f32x4)-24.0f : t;
    t = t > 24.0f ? (f32x4)24.0f : t;
    f32x4 whole = __builtin_elementwise_roundeven(t), f = t - whole;
    f32x4 p = ((((0.00133336f * f + 0.00961813f) * f + 0.05550411f) * f + 0.24022651f) * f + 0.69314718f) * f + 1.0f;
    f32x4 scale = (f32x4)((__builtin_convertvector(whole, i32x4) + 127) << 23);
    return 1.0f / (1.0f + p * scale);
}
static inline f32x4 squash(f32x4 x) { return 2.0f * sigmoid(x, 2.0f) - 1.0f; }

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const uint8_t *restrict c, int n) {
    for (int i = 0; i < n; i++) {
        const f32x4 *gate = (const f32x4 *)a + 4 * i;
        f32x4 cell = sigmoid(gate[0], 1.0f) * ((const f32x4 *)b)[i] + sigmoid(gate[1], 1.0f) * squash(gate[2]);
        ((f32x4 *)out)[2 * i] = cell;
        ((f32x4 *)out)[2 * i + 1] = sigmoid(gate[3], 1.0f) * squash(cell);
    }
}
