# Float arithmetic and conversions.
intrinsics:
- define: T vdiv{q}_{t}(T a, T b)
  types: real
  body: a / b
- define: T v$NAME{q}_{t}(T a)
  for: NAME OP in sqrt sqrt, rnd trunc, rnda round, rndm floor, rndp ceil, rndn roundeven, rndi roundeven, rndx roundeven
  types: real
  body: $OP(a)
- define: f32 vrndns_f32(f32 a)
  body: roundeven(a)
- define: T v$NAME{q}_{t}(T a, T b, T c)
  for: NAME SIGN in fma _, fms -
  types: real
  body: fma($SIGNb, c, a)
- define: T v$NAME{q}_n_{t}(T a, T b, E c)
  for: NAME in fma, fms
  types: real
  body: v$NAME(a, b, T(c))
- define: T v$NAME{q}_lane$Q_{t}(T a, T b, $V v, int lane in 0..$V.last)
  for: NAME SIGN in fma _, fms -; Q V in _ D, q Q
  types: real
  sizes: 64 128 scalar
  body: fma($SIGNb, v[lane], a)

- define: T vp$NAME{q}_{t}(T a, T b)
  for: NAME in minnm, maxnm
  types: real
  where: T.lanes > 1
  node: aarch64.f$NAME_pairs
  body: v$NAME(evens(join(a, b)), odds(join(a, b)))
- define: E v$NAMEv{q}_{t}(T a)
  for: NAME EXCEPT NODE in add -f16 _, min _ aarch64.fmin_across, max _ aarch64.fmax_across,
    minnm _ aarch64.fminnm_across, maxnm _ aarch64.fmaxnm_across
  node: $NODE
  types: real $EXCEPT
  where: T.lanes > 1
  body: |
    pairs = vp$NAME(a, a);
    fours = vp$NAME(pairs, pairs) if T.lanes > 2 else pairs;
    (vp$NAME(fours, fours) if T.lanes > 4 else fours)[0]
- define: T vp$NAME$Q{b}_{t}(T.count(2) a)
  for: NAME in min, max, minnm, maxnm; Q TYPE in _ f32, q f64
  types: $TYPE
  sizes: scalar
  body: v$NAMEv(a)

- define: T v$NAME{q}_{t}(T a)
  for: NAME ESTIMATE LOWEST in recpe reciprocal_estimate 256, rsqrte root_estimate 128
  types: u32
  node: aarch64.u$NAME
  body: U($ESTIMATE(max(a >> 23, $LOWEST))) << 23 if a >> 23 >= $LOWEST else T.max

- define: $INT vcvt$MODE{q}_{$INT}_{t}(T a)
  for: INT in S, U; MODE ROUND in _ _, a round, m floor, n roundeven, p ceil
  types: real
  sizes: 64 128 scalar
  where: has_scalar_form
  body: saturate($INT, $ROUND(a))
- define: T.float vcvt{q}_{T.float}_{t}(T a)
  types: long
  sizes: 64 128 scalar
  where: T.bits > 16 || !T.is_scalar
  body: T.float(a)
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
