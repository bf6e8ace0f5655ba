// Runs a 32-instruction integer shader with four registers and an execution mask on n groups of 16 threads.
// buffers: out=i32 a=i32 b=i8
// n: 0 1 3 32
#include <stdint.h>
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));
typedef uint32_t u32x16 __attribute__((ext_vector_type(16)));

static inline int any(i32x16 mask) { return __builtin_reduce_or(mask) != 0; }

void kernel(uint32_t *restrict out, const uint32_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        u32x16 reg[4];
        for (int r = 0; r < 4; r++) reg[r] = ((const u32x16 *)a)[4 * i + r];
        i32x16 exec = -1;
        for (int pc = 0; pc < 32; pc++) {
            unsigned op = b[2 * pc], args = b[2 * pc + 1];
            u32x16 x = reg[args & 3], y = reg[args >> 2 & 3], result;
            switch (op & 15) {
            case 0: result = x + y; break;
            case 1: result = x - (y >> 1); break;
            case 2: result = x * (y | 1); break;
            case 3: result = x ^ (y >> (op >> 4)) ^ op; break;
            case 4: result = x << (y & 31); break;
            case 5: result = __builtin_elementwise_min(x, y); break;
            case 6: result = (u32x16)__builtin_elementwise_max((i32x16)x, (i32x16)y); break;
            case 7: result = (u32x16)((i32x16)x >> (i32x16)(y & 7)); break;
            case 8: exec &= x <= y; continue;
            case 9: exec = ~exec; continue;
            case 10: exec = -1; continue;
            case 11:
                if (!any(exec)) pc += op >> 6;
                continue;
            default: result = x + args; break;
            }
            reg[args >> 4 & 3] = exec ? result : reg[args >> 4 & 3];
        }
        ((u32x16 *)out)[i] = reg[0] + reg[1] + reg[2] + reg[3];
    }
}
