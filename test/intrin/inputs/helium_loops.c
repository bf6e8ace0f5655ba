// Loops as Helium code is written. Prints a hash of what each leaves, for every length up to a few registers.
#include <arm_mve.h>

#define APART __attribute__((noinline))
int puts(const char *line);

// CHECK-LABEL: look_up:
// CHECK: dlstp.16
// CHECK-NEXT: :
// CHECK-NEXT: vldrh.u16
// CHECK-NEXT: vldrh.u16 {{.*}}, uxtw #1]
// CHECK-NEXT: vstrh.16
// CHECK-NEXT: letp
APART void look_up(int16_t *to, const int16_t *table, const uint16_t *indices, int n) {
    for (; n > 0; n -= 8, to += 8, indices += 8) {
        mve_pred16_t p = vctp16q(n);
        vst1q_p(to, vldrhq_gather_shifted_offset_z(table, vld1q_z(indices, p), p), p);
    }
}

// CHECK-LABEL: add_words:
// CHECK: dlstp.32
// CHECK-NOT: vctp
// CHECK: letp
APART void add_words(int32_t *to, const int32_t *from, int n) {
    for (int i = 0; i < n; i += 4) {
        mve_pred16_t p = vctp32q(n - i);
        vst1q_p(to + i, vaddq_x(vld1q_z(to + i, p), vld1q_z(from + i, p), p), p);
    }
}

// CHECK-LABEL: dot:
// CHECK: dlstp.16
// CHECK: vmlava.s16
// CHECK-NEXT: letp
APART int dot(const int16_t *a, const int16_t *b, int n) {
    int sum = 0;
    do {
        mve_pred16_t p = vctp16q(n);
        sum = vmladavaq_p(sum, vld1q_z(a, p), vld1q_z(b, p), p);
        a += 8, b += 8, n -= 8;
    } while (n > 0);
    return sum;
}

// CHECK-LABEL: sum_lanes:
// CHECK: dlstp.32
// CHECK: vadd.i32
// CHECK-NEXT: letp
APART int32x4_t sum_lanes(const int32_t *from, int n) {
    int32x4_t sums = vdupq_n_s32(7);
    for (; n > 0; n -= 4, from += 4) {
        mve_pred16_t p = vctp32q(n);
        sums = vaddq_m(sums, sums, vld1q_z(from, p), p);
    }
    return sums;
}

// No pointer shows that these touch memory, and nothing reads the addresses afterwards.
// CHECK-LABEL: copy_pairs:
// CHECK: vldrd.u64 {{.*}}, #16]!
// CHECK-NEXT: vstrd.64 {{.*}}, #16]!
// CHECK-NEXT: le lr
APART void copy_pairs(uint64x2_t to, uint64x2_t from, int n) {
    for (int i = 0; i < n; i++) vstrdq_scatter_base_wb(&to, 16, vldrdq_gather_base_wb_u64(&from, 16));
}

APART uint32_t reread(uint64_t *place) {
    uint64x2_t addresses = vcreateq_u64((uintptr_t)place, (uintptr_t)place);
    uint64x2_t before = vldrdq_gather_base_u64(addresses, 0);
    *place += 5;
    return (uint32_t)(vgetq_lane(vldrdq_gather_base_u64(addresses, 0), 0) - vgetq_lane(before, 0));
}

enum { COUNT = 256 };
static union {
    uint16_t halves[COUNT];
    int32_t words[COUNT / 2];
    uint64_t pairs[COUNT / 4];
} in, out;

static void report(uint32_t hash) {
    char line[9] = {0};
    for (int i = 0; i < COUNT; i++) hash = hash * 31 + out.halves[i];
    for (int i = 0; i < 8; i++) line[i] = "0123456789abcdef"[hash >> 4 * i & 15];
    puts(line);
}

static uint64x2_t swapped(uint64_t *pairs) { return vcreateq_u64((uintptr_t)&pairs[1], (uintptr_t)&pairs[0]); }

int main(void) {
    for (int i = 0; i < COUNT; i++) in.halves[i] = (uint16_t)(i * 77 % 251);
    for (int n = -2; n < 26; n++) {
        look_up((int16_t *)out.halves, (int16_t *)in.halves, in.halves + 1, n);
        add_words(out.words + 1, in.words, n);
        report((uint32_t)dot((int16_t *)in.halves, (int16_t *)out.halves, n));
        copy_pairs(swapped(out.pairs), swapped(in.pairs + 1), n);
        report((uint32_t)vmladavq(sum_lanes(in.words, n), vreinterpretq_s32(vidupq_n_u32(1, 2))) + reread(out.pairs));
    }
    puts("done");
    return 0;
}
