# Float arithmetic, estimates and conversions.
helpers:
  is_zero_by_infinity(a, b): (a * b != a * b) & (a == a) & (b == b)
  is_signalling(a): (a != a) & (as(U, a) & 1 << T.fraction_bits - 1 == 0)
  # Both take nine bits, and give nine whose highest is set.
  reciprocal_estimate(n): n.signed(524288.0 / n.float(n.signed(2 * n + 1))) + 1 >> 1
  root_estimate(n): n.signed(ceil(16384.0 / sqrt(n.float(n.signed(2 * n + 1 if n < 256 else 2 * (n | 1)))))) >> 1
  smallest_normal: power_of_two(T, 1 - bias(T))
  # The float of an exponent field and such an estimate.
  estimated(exponent, estimate): as(T, exponent << T.fraction_bits | (estimate & 255) << T.fraction_bits - 8)

intrinsics:
- define: T vdiv{q}_{t}(T a, T b)
  types: float
  body: a / b
- define: T v$NAME{q}_{t}(T a)
  for: NAME OP in sqrt sqrt, rnd trunc, rnda round, rndm floor, rndp ceil, rndn roundeven, rndi roundeven, rndx roundeven
  types: float
  body: $OP(a)
- define: f32 vrndns_f32(f32 a)
  body: roundeven(a)
- define: T v$NAME{q}_{t}(T a, T b, T c)
  for: NAME SIGN in fma _, fms -
  types: float
  body: fma($SIGNb, c, a)
- define: T v$NAME{q}_n_{t}(T a, T b, E c)
  for: NAME in fma, fms
  types: float
  body: v$NAME(a, b, T(c))
- define: T v$NAME{q}_lane$Q_{t}(T a, T b, $V v, int lane in 0..$V.last)
  for: NAME SIGN in fma _, fms -; Q V in _ D, q Q
  types: float
  sizes: 64 128 scalar
  body: fma($SIGNb, v[lane], a)
- define: T vmulx{q}_{t}(T a, T b)
  types: float
  sizes: 64 128 scalar
  node: aarch64.fmulx
  body: with_sign_of(as(T, as(U, a) ^ as(U, b)), T(2.0)) if is_zero_by_infinity(a, b) else a * b

- define: T v$OPnm{q}_{t}(T a, T b)
  for: OP in min, max
  types: float
  node: aarch64.f$OPnm
  body: a + b if is_signalling(a) | is_signalling(b) else $OP_number(a, b)
- define: T vp$NAME{q}_{t}(T a, T b)
  for: NAME in minnm, maxnm
  types: float
  where: T.lanes > 1
  node: aarch64.f$NAME_pairs
  body: v$NAME(evens(join(a, b)), odds(join(a, b)))
- define: E v$NAMEv{q}_{t}(T a)
  for: NAME NODE in add _, min aarch64.fmin_across, max aarch64.fmax_across, minnm aarch64.fminnm_across,
    maxnm aarch64.fmaxnm_across
  node: $NODE
  types: float
  where: T.lanes > 1
  body: pairs = vp$NAME(a, a); pairs[0] if T.lanes == 2 else vp$NAME(pairs, pairs)[0]
- define: T vp$NAME$Q{b}_{t}(T.count(2) a)
  for: NAME in min, max, minnm, maxnm; Q TYPE in _ f32, q f64
  types: $TYPE
  sizes: scalar
  body: v$NAMEv(a)

- define: T vrecpe{q}_{t}(T a)
  types: float
  sizes: 64 128 scalar
  node: aarch64.frecpe
  body: |
    is_small = abs(a) < smallest_normal;
    bits = as(S, abs(a * 4.0 if is_small else a));
    scaled = estimated(2 * bias(T) + 1 - (bits >> T.fraction_bits), reciprocal_estimate(bits >> T.fraction_bits - 8 & 255 | 256));
    magnitude = infinity(T) if bits >> T.fraction_bits == 0 else scaled if is_small else scaled * 0.25;
    a if a != a else with_sign_of(a, T(0.0) if abs(a) == infinity(T) else magnitude)
- define: T vrsqrte{q}_{t}(T a)
  types: float
  sizes: 64 128 scalar
  node: aarch64.frsqrte
  body: |
    is_small = a < smallest_normal;
    bits = as(S, abs(a * 0x1.0p64 if is_small else a));
    exponent = bits >> T.fraction_bits;
    n = (bits >> T.fraction_bits - 8 & 255 | 256) >> (exponent & 1);
    scaled = estimated(3 * bias(T) - 1 - exponent >> 1, root_estimate(n));
    magnitude = scaled * 0x1.0p32 if is_small else scaled;
    magnitude if (a > 0.0) & (a < infinity(T)) else 1.0 / sqrt(a)
- define: T v$NAME{q}_{t}(T a)
  for: NAME ESTIMATE LOWEST in recpe reciprocal_estimate 256, rsqrte root_estimate 128
  types: u32
  node: aarch64.u$NAME
  body: U($ESTIMATE(max(a >> 23, $LOWEST))) << 23 if a >> 23 >= $LOWEST else T.max
- define: T vrecps{q}_{t}(T a, T b)
  types: float
  sizes: 64 128 scalar
  node: aarch64.frecps
  body: 2.0 if is_zero_by_infinity(a, b) else fma(-a, b, 2.0)
- define: T vrsqrts{q}_{t}(T a, T b)
  types: float
  sizes: 64 128 scalar
  summary: (3 - a * b) / 2, rounded once. The larger factor is the one that is halved, which is exact where it matters.
  node: aarch64.frsqrts
  body: |
    is_larger = abs(a) > abs(b);
    step = fma((a if is_larger else b) * -0.5, b if is_larger else a, 1.5);
    1.5 if is_zero_by_infinity(a, b) else step

- define: $INT vcvt$MODE{q}_{$INT}_{t}(T a)
  for: INT in S, U; MODE ROUND in _ _, a round, m floor, n roundeven, p ceil
  types: float
  sizes: 64 128 scalar
  body: saturate($INT, $ROUND(a))
- define: $INT vcvt{q}_n_{$INT}_{t}(T a, int n in 1..T.bits)
  for: INT in S, U
  types: float
  sizes: 64 128 scalar
  body: saturate($INT, a * power_of_two(T, n))
- define: T.float vcvt{q}_{T.float}_{t}(T a)
  types: s32 s64 u32 u64
  sizes: 64 128 scalar
  body: T.float(a)
- define: T.float vcvt{q}_n_{T.float}_{t}(T a, int n in 1..T.bits)
  types: s32 s64 u32 u64
  sizes: 64 128 scalar
  body: T.float(a) * power_of_two(T.float, -n)
- define: W vcvt_{W}_{t}(T a)
  types: f16 f32
  sizes: 64
  body: W(a)
- define: D.wide vcvt_high_{W}_{t}(T a)
  types: f16 f32
  sizes: 128
  body: D.wide(high(a))
- define: N vcvt_{N}_{t}(T a)
  types: float
  sizes: 128
  body: N(a)
- define: N.double vcvt_high_{N}_{t}(N r, T a)
  types: float
  sizes: 128
  body: join(r, N(a))
- define: N vcvtx{b}_f32_{t}(T a)
  types: f64
  sizes: 128 scalar
  summary: Rounds to odd.
  body: |
    nearest = T(N(a));
    as(N, as(N.unsigned, N(a)) + N.unsigned(abs(nearest) > abs(a)) | N.unsigned(nearest != a) & 1)
- define: N.double vcvtx_high_f32_{t}(N r, T a)
  types: f64
  sizes: 128
  body: join(r, vcvtx_f32(a))

- define: bf16.count(4) vcvt_bf16_f32(f32.count(4) a)
  body: to_bfloat(a)
- define: bf16.count(8) vcvtq_low_bf16_f32(f32.count(4) a)
  body: join(to_bfloat(a), as(bf16.count(4), u16.count(4)(0)))
- define: bf16.count(8) vcvtq_high_bf16_f32(bf16.count(8) inactive, f32.count(4) a)
  body: join(low(inactive), to_bfloat(a))
- define: f32.count(4) vcvt_f32_bf16(bf16.count(4) a)
  body: from_bfloat(a)
- define: f32.count(4) vcvtq_$HALF_f32_bf16(bf16.count(8) a)
  for: HALF in low, high
  body: from_bfloat($HALF(a))
