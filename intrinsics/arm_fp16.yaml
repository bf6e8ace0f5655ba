header: arm_fp16.h
summary: Scalar arithmetic on `float16_t`.
sizes: scalar
nodes-only-if: defined(__AARCH64EL__)
sets: {real: f16}
helpers: {belongs_here: T.is_scalar}
include: [common.yaml, neon/estimates.yaml]

intrinsics:
- define: f16 v$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in add +, sub -, mul *, div /
  body: a $OP b
- define: f16 v$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in min min, max max, abd difference
  body: $OP(a, b)
- define: f16 v$NAMEh_f16(f16 a)
  for: NAME OP in abs abs, neg -, sqrt sqrt, rnd trunc, rnda round, rndm floor, rndp ceil, rndn roundeven,
    rndi roundeven, rndx roundeven
  body: $OP(a)
- define: f16 v$NAMEh_f16(f16 a, f16 b, f16 c)
  for: NAME OP in fma _, fms -
  body: fma($OPb, c, a)
- define: u16 vc$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in eq ==, ge >=, gt >, le <=, lt <
  body: a $OP b
- define: u16 vc$NAMEzh_f16(f16 a)
  for: NAME OP in eq ==, ge >=, gt >, le <=, lt <
  body: a $OP 0.0
- define: u16 vca$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in ge >=, gt >, le <=, lt <
  body: abs(a) $OP abs(b)
- define: T vcvt$MODEh_{t}_f16(f16 a)
  for: MODE ROUND in _ _, a round, m floor, n roundeven, p ceil
  types: long
  body: saturate(T, $ROUND(a))
- define: f16 vcvth_f16_{t}(T a)
  types: long
  body: f16(a)
- define: T vcvth_n_{t}_f16(f16 a, int n in 1..16)
  types: s32 s64 u32 u64
  body: saturate(T, f32(a) * power_of_two(f32, n))
- define: f16 vcvth_n_f16_{t}(T a, int n in 1..16)
  types: s32 s64 u32 u64
  body: f16(f64(a) * power_of_two(f64, -n))
- define: f16 vrecpxh_f16(f16 a)
  node: aarch64.frecpx
  body: a + a if a != a else with_sign_of(a, as(f16, min(~as(u16, a) & 0x7c00, 0x7800)))
