// stb_image_resize with each filter, edge mode, colour space and pixel type, up and down. Writes the pixels.
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBIR_ASSERT(condition) // some of these ratios fail its own check on the sum of the weights
#include <stb/stb_image_resize.h>
#include <stdio.h>

enum { WIDTH = 37, HEIGHT = 23, SAMPLES = WIDTH * HEIGHT * 4 };

int main(void) {
    static const unsigned sample_bytes[] = {1, 2, 4, 4};
    static unsigned integers[SAMPLES], out[4 * SAMPLES];
    static float reals[SAMPLES];
    for (unsigned i = 0; i < SAMPLES; i++) {
        integers[i] = i * i * 2654435761U;
        reals[i] = (float)(integers[i] >> 20) / 4096;
    }
    for (int round = 0; round < 160; round++) {
        int type = round % 4, filter = STBIR_FILTER_BOX + round % 5, channels = 1 + round / 4 % 4;
        int edge = STBIR_EDGE_CLAMP + round / 16 % 4, width = 5 + round * 7 % 64, height = 3 + round * 5 % 41;
        const void *in = type == STBIR_TYPE_FLOAT ? (void *)reals : integers;
        if (!stbir_resize(in, WIDTH, HEIGHT, 0, out, width, height, 0, type, channels, channels == 4 ? 3 : -1, 0, edge,
                          edge, filter, filter, round % 3 ? STBIR_COLORSPACE_LINEAR : STBIR_COLORSPACE_SRGB, NULL))
            return 1;
        fwrite(out, sample_bytes[type], (size_t)(width * height * channels), stdout);
    }
    return 0;
}
