// Every hash of xxHash on its portable path, at each length where it changes its method, whole and streamed.
#define XXH_INLINE_ALL
#define XXH_VECTOR 0
#include <stdio.h>
#include <xxhash.h>

int main(void) {
    static unsigned char bytes[5000];
    for (unsigned i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i * 2654435761U >> 13);
    for (size_t size = 0; size < sizeof bytes - 3; size += size < 260 ? 1 : 211) {
        const unsigned char *start = bytes + size % 3;
        XXH128_hash_t wide = XXH3_128bits_withSeed(start, size, size % 5);
        XXH3_state_t state;
        XXH3_64bits_reset(&state);
        XXH3_64bits_update(&state, start, size / 3);
        XXH3_64bits_update(&state, start + size / 3, size - size / 3);
        printf("%zu %x %lx %lx %lx %lx %lx\n", size, XXH32(start, size, 7), XXH64(start, size, 7),
               XXH3_64bits_withSeed(start, size, size % 7), wide.low64, wide.high64, XXH3_64bits_digest(&state));
    }
    return 0;
}
