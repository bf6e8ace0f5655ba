// Compares the functions of slices.rs with C's, at every length up to several vectors.
#undef NDEBUG
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int32_t dot(const int16_t *a, const int16_t *b, size_t n);
void brighten(uint8_t *pixels, size_t n, uint8_t by);
size_t count_above(const float *a, size_t n, float limit);
void quantize(int8_t *out, const float *a, size_t n);
void gray(uint8_t *out, const uint8_t *rgb, size_t n);
void reverse(int16_t *a, size_t n);
uint16_t largest_step(const int16_t *a, size_t n);

enum { MOST = 300 };

static void check(size_t n) {
    int16_t a[MOST], b[MOST], reversed[MOST];
    uint8_t rgb[3 * MOST], bright[MOST], grays[MOST];
    int8_t levels[MOST];
    float reals[MOST];
    for (size_t i = 0; i < MOST; i++) reals[i] = reversed[i] = a[i] = (int16_t)rand(), b[i] = (int16_t)rand();
    for (size_t i = 0; i < 3 * MOST; i++) rgb[i] = (uint8_t)rand();
    memcpy(bright, rgb, MOST);
    brighten(bright, n, 77);
    quantize(levels, reals, n);
    gray(grays, rgb, n);
    reverse(reversed, n);

    uint32_t sum = 0;
    size_t above = 0;
    int step = 0;
    for (size_t i = 0; i < n; i++) {
        sum += (uint32_t)(a[i] * b[i]);
        above += reals[i] > 100;
        if (i && abs(a[i] - a[i - 1]) > step) step = abs(a[i] - a[i - 1]);
        int level = (int)(reals[i] * 0.01F);
        assert(levels[i] == (level < -128 ? -128 : level > 127 ? 127 : level));
        assert(bright[i] == (rgb[i] + 77 > 255 ? 255 : rgb[i] + 77));
        assert(grays[i] == (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3);
        assert(reversed[i] == a[n - 1 - i]);
    }
    assert(bright[n] == rgb[n] && reversed[n] == a[n]);
    assert(dot(a, b, n) == (int32_t)sum);
    assert(count_above(reals, n, 100) == above);
    assert(largest_step(a, n) == step);
}

int main(void) {
    for (size_t n = 0; n < MOST; n++) check(n);
    return 0;
}
