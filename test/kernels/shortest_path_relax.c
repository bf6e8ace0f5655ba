// Floyd-Warshall step on 16 rows of n distances: stores the route through the pivot only where it is shorter.
// buffers: out=i32:0..2000 a=i32:0..1000 b=i32:0..1000
// n: 0 1 67 500
#include <stdint.h>

void kernel(int32_t *restrict out, const int32_t *restrict a, const int32_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int from = 0; from < 16; from++) {
        int32_t *distance = out + from * n, to_pivot = a[from];
#pragma clang loop vectorize_width(8)
        for (int to = 0; to < n; to++) {
            int32_t through = to_pivot + b[to];
            if (through < distance[to]) distance[to] = through;
        }
    }
}
