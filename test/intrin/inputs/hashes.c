#define XXH_INLINE_ALL
#include <stdio.h>
#include <xxhash.h>

static unsigned char data[20000];

int main(void) {
    for (unsigned i = 0; i < sizeof data; i++) data[i] = (unsigned char)(i * 2654435761U >> 13);
    for (size_t size = 1; size < sizeof data; size += size / 3 + 7) {
        XXH128_hash_t wide = XXH3_128bits_withSeed(data + 1, size, size);
        printf("%zu %016llx %016llx %016llx\n", size, (unsigned long long)XXH3_64bits(data, size),
               (unsigned long long)wide.low64, (unsigned long long)wide.high64);
    }
    return 0;
}
