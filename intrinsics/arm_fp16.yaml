header: arm_fp16.h
summary: Scalar arithmetic on `float16_t`. It is done in a float so much wider that rounding twice does no harm.
sizes: scalar
include: [common.yaml]

intrinsics:
- define: f16 v$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in add +, sub -, mul *, div /
  body: f16(f32(a) $OP f32(b))
- define: f16 v$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in min min, max max, abd difference
  body: f16($OP(f32(a), f32(b)))
- define: f16 v$NAMEh_f16(f16 a)
  for: NAME OP in abs abs, neg -, sqrt sqrt, rnd trunc, rnda round, rndm floor, rndp ceil, rndn roundeven,
    rndi roundeven, rndx roundeven
  body: f16($OP(f32(a)))
- define: f16 v$NAMEh_f16(f16 a, f16 b, f16 c)
  for: NAME OP in fma +, fms -
  body: f16(f64(a) $OP f64(b) * f64(c))
- define: u16 vc$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in eq ==, ge >=, gt >, le <=, lt <
  body: u16(f32(a) $OP f32(b))
- define: u16 vc$NAMEzh_f16(f16 a)
  for: NAME OP in eq ==, ge >=, gt >, le <=, lt <
  body: u16(f32(a) $OP 0.0)
- define: u16 vca$NAMEh_f16(f16 a, f16 b)
  for: NAME OP in ge >=, gt >, le <=, lt <
  body: u16(abs(f32(a)) $OP abs(f32(b)))
- define: T vcvt$MODEh_{t}_f16(f16 a)
  for: MODE ROUND in _ _, a round, m floor, n roundeven, p ceil
  types: long
  body: saturate(T, $ROUND(f32(a)))
- define: f16 vcvth_f16_{t}(T a)
  types: long
  body: f16(f32(a))
