#include <stdint.h>
void fixed(uint16_t *out, int16_t a, int16_t b);
void product(float *out, const float *left, const float *right, int stride);

static int is_wrong(const uint16_t *pair, int64_t exact, int64_t least, int64_t most) {
    if (exact < least || exact > most) return pair[1] != (uint16_t)(exact < least ? least : most);
    return pair[0] != (uint16_t)exact || pair[1] != (uint16_t)exact;
}

int main(void) {
    static const int16_t samples[] = {1, -1, 3, 256, -385, 1000, 32767, -32768};
    for (int i = 0; i < 64; i++) {
        int64_t a = samples[i / 8], b = samples[i % 8], ua = (uint16_t)a, ub = (uint16_t)b;
        uint16_t out[8];
        fixed(out, (int16_t)a, (int16_t)b);
        if (is_wrong(out, a * b >> 8, INT16_MIN, INT16_MAX) || is_wrong(out + 2, ua * ub >> 8, 0, UINT16_MAX) ||
            is_wrong(out + 4, a * 256 / b - (a * 256 % b && (a ^ b) < 0), INT16_MIN, INT16_MAX) ||
            is_wrong(out + 6, ua * 256 / ub, 0, UINT16_MAX))
            return 1;
    }
    float left[20], right[20], out[10] = {0};
    for (int i = 0; i < 20; i++) left[i] = (float)(i + 1), right[i] = (float)(i * i % 7);
    product(out, left, right, 5);
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 5; column++) {
            float sum = 0;
            for (int k = 0; k < 3 && column < 4; k++) sum += left[k * 5 + row] * right[column * 5 + k];
            if (out[row * 5 + column] != sum) return 2;
        }
    return 0;
}
