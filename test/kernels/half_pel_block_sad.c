// Sum of absolute differences between a 16x16 block and n half-pixel motion candidates in a 128-wide frame.
// buffers: out=i32 a=i8 b=i8 c=i8:0..100
// n: 0 1 9 100
#include <stdint.h>

void kernel(uint32_t *restrict out, const uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        const uint8_t *block = a, *ref = b + 128 * c[2 * i] + c[2 * i + 1];
        uint32_t sad = 0;
        for (int y = 0; y < 16; y++, block += 16, ref += 128)
            for (int x = 0; x < 16; x++) {
                int d = block[x] - ((ref[x] + ref[x + 1] + 1) >> 1);
                sad += d < 0 ? -d : d;
            }
        out[i] = sad;
    }
}
