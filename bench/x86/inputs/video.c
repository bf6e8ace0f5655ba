// Pieces of a video encoder in SSE2 to AVX2 intrinsics: motion search, filtering, quantization and a lens warp.
#ifdef ON_SIMDE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>
#define _mm_popcnt_u32 __builtin_popcount
#define _MM_FROUND_NO_EXC 8
#else
#include <immintrin.h>
#endif
#include <stdint.h>
#include <stdio.h>

#define KERNEL static __attribute__((noinline))

static uint64_t next(void) {
  static uint64_t s = 0x9e3779b97f4a7c15;
  s ^= s << 13, s ^= s >> 7, s ^= s << 17;
  return s;
}
static uint64_t mix(uint64_t h, uint64_t v) {
  h = (h + v + 1) * 0xff51afd7ed558ccd;
  return h ^ h >> 29;
}
static void report(const char *name, uint64_t h, const void *p, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) h = mix(h, ((const uint8_t *)p)[i]);
  printf("%s %016llx\n", name, (unsigned long long)h);
}

enum { W = 256, N = W * 32 };
#define AT(p) _mm256_loadu_si256((const __m256i *)(p))
#define PUT(p, v) _mm256_storeu_si256((__m256i *)(p), v)
#define ROW(p) _mm_loadu_si128((const __m128i *)(p))
static uint8_t frame[N + 32 * W], previous[N + 32 * W], pixels[N];
static int16_t residual[N], levels[N];
static float xs[N], table[N], warped[N];

KERNEL unsigned motion(const uint8_t *block, const uint8_t *area) {
  unsigned best = -1;
  for (int at = 0; at < 256; at++) {
    const uint8_t *p = area + at / 16 * W + at % 16;
    __m128i sum = _mm_setzero_si128();
    for (int y = 0; y < 16 * W; y += W) sum = _mm_add_epi32(sum, _mm_sad_epu8(ROW(block + y), _mm_avg_epu8(ROW(p + y), ROW(p + y + 1))));
    unsigned cost = (_mm_cvtsi128_si32(sum) + _mm_extract_epi16(sum, 4)) << 8 | at;
    if (cost < best) best = cost;
  }
  return best;
}
KERNEL void interpolate(uint8_t *out, const uint8_t *in, int phase) {
  __m256i pairs = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8)), half[2];
  __m256i left = _mm256_set1_epi16((70 - phase) << 8 | 250), right = _mm256_set1_epi16(-4 * 256 | (4 + phase));
  for (int i = 0; i < N; i += 32) {
    for (int k = 0; k < 2; k++) {
      __m256i a = _mm256_maddubs_epi16(_mm256_shuffle_epi8(AT(in + i + 8 * k), pairs), left);
      __m256i b = _mm256_maddubs_epi16(_mm256_shuffle_epi8(AT(in + i + 8 * k + 2), pairs), right);
      half[k] = _mm256_mulhrs_epi16(_mm256_adds_epi16(a, b), _mm256_set1_epi16(512));
    }
    __m256i sharp = _mm256_packus_epi16(half[0], half[1]);
    PUT(out + i, _mm256_blendv_epi8(sharp, _mm256_avg_epu8(sharp, AT(out + i)), AT(in + i + W)));
  }
}
KERNEL uint64_t quantize(int16_t *out, const int16_t *in, int step) {
  __m256i energy = _mm256_setzero_si256(), even = _mm256_set1_epi32(0x2d412d41), odd = _mm256_set1_epi32(0xe7823b21);
  uint64_t empty = 0;
  for (int i = 0; i < N; i += 16) {
    __m256i v = AT(in + i), a = _mm256_srai_epi32(_mm256_madd_epi16(v, even), 14), b = _mm256_srai_epi32(_mm256_madd_epi16(v, odd), 14);
    __m256i c = _mm256_packs_epi32(a, b), size = _mm256_mulhi_epu16(_mm256_abs_epi16(c), _mm256_set1_epi16(65536 / step));
    __m256i level = _mm256_sign_epi16(_mm256_min_epi16(_mm256_srl_epi16(size, _mm_cvtsi32_si128(step & 3)), _mm256_set1_epi16(255)), c);
    PUT(out + i, level);
    if (_mm256_testz_si256(level, level)) empty++;
    else energy = _mm256_add_epi32(energy, _mm256_madd_epi16(level, _mm256_mulhi_epi16(c, _mm256_set1_epi16(step))));
  }
  energy = _mm256_hadd_epi32(energy, _mm256_permute2x128_si256(energy, energy, 1));
  return mix(empty, _mm256_extract_epi64(_mm256_hadd_epi32(energy, energy), 0));
}
KERNEL int warp(float *out, const float *x, int n, float bend) {
  const float *entries = table;
  int clipped = 0;
  for (int i = 0; i < n; i += 8) {
    __m256i live = _mm256_cmpgt_epi32(_mm256_set1_epi32(n - i), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256 v = _mm256_maskload_ps(x + i, live), at = _mm256_fmadd_ps(v * v, _mm256_set1_ps(bend), v);
    clipped += _mm_popcnt_u32(_mm256_movemask_ps(at));
    at = _mm256_min_ps(_mm256_max_ps(at, _mm256_setzero_ps()), _mm256_set1_ps(N - 2));
    __m256 whole = _mm256_round_ps(at, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC), part = at - whole;
    __m256 a = _mm256_i32gather_ps(entries, _mm256_cvtps_epi32(whole), 4);
    __m256 b = _mm256_mask_i32gather_ps(a, entries + 1, _mm256_cvttps_epi32(at), _mm256_cmp_ps(part, _mm256_set1_ps(0.1f), _CMP_GT_OQ), 4);
    _mm256_maskstore_ps(out + i, live, _mm256_blendv_ps(a + (b - a) * part, _mm256_hadd_ps(a, b), v));
  }
  return clipped;
}

int main(void) {
  uint64_t h[3] = {0};
  for (size_t i = 0; i < sizeof frame; i++) frame[i] = next() >> 32, previous[i] = next() >> 32;
  for (int i = 0; i < N; i++) {
    residual[i] = (int16_t)next() >> (i / 512 % 12);
    xs[i] = (int)(next() % (16 * N)) / 16.0f - 900, table[i] = (int)(next() >> 48) / 256.0f;
  }
  for (int turn = 0; turn < 3; turn++) {
    h[0] = mix(h[0], motion(frame + turn, previous + turn * 7));
    interpolate(pixels, frame + turn, turn * 21);
    h[1] = mix(h[1], quantize(levels, residual, 3 + turn * 66));
    h[2] = mix(h[2], warp(warped, xs, N - turn * 5, turn * 1e-6f));
  }
  report("motion", h[0], NULL, 0), report("interpolate", 0, pixels, sizeof pixels);
  report("quantize", h[1], levels, sizeof levels), report("warp", h[2], warped, sizeof warped);
}
