# Estimates, their steps, and conversions that scale: what arm_neon.h and arm_fp16.h both have, on the types of their set `real`.
helpers:
  is_zero_by_infinity(a, b): (a * b != a * b) & (a == a) & (b == b)
  is_signalling(a): (a != a) & (as(U, a) & 1 << T.fraction_bits - 1 == 0)
  not_half(a): a.with(f32)(a) if a.bits == 16 else a
  # Both take nine bits, and give nine whose highest is set.
  reciprocal_estimate(n): n.signed(524288.0 / n.float(n.signed(2 * n + 1))) + 1 >> 1
  root_estimate(n): n.signed(ceil(16384.0 / sqrt(n.float(n.signed(2 * n + 1 if n < 256 else 2 * (n | 1)))))) >> 1
  smallest_normal(type): power_of_two(type, 1 - bias(type))
  # The float of an exponent field and such an estimate.
  estimated(type, exponent, estimate): as(type, exponent << type.fraction_bits | (estimate & 255) << type.fraction_bits - 8)
  reciprocal_of(a): |
    is_small = abs(a) < smallest_normal(a);
    bits = as(a.signed, abs(a * 4.0 if is_small else a));
    scaled = estimated(a, 2 * bias(a) + 1 - (bits >> a.fraction_bits), reciprocal_estimate(bits >> a.fraction_bits - 8 & 255 | 256));
    magnitude = infinity(a) if bits >> a.fraction_bits == 0 else scaled if is_small else scaled * 0.25;
    a if a != a else with_sign_of(a, a.float(0.0) if abs(a) == infinity(a) else magnitude)
  reciprocal_root_of(a): |
    is_small = a < smallest_normal(a);
    bits = as(a.signed, abs(a * 0x1.0p64 if is_small else a));
    exponent = bits >> a.fraction_bits;
    n = (bits >> a.fraction_bits - 8 & 255 | 256) >> (exponent & 1);
    scaled = estimated(a, 3 * bias(a) - 1 - exponent >> 1, root_estimate(n));
    magnitude = scaled * 0x1.0p32 if is_small else scaled;
    magnitude if (a > 0.0) & (a < infinity(a)) else 1.0 / sqrt(a)

intrinsics:
- define: T vmulx{q}_{t}(T a, T b)
  types: real
  sizes: 64 128 scalar
  where: belongs_here
  node: aarch64.fmulx
  body: with_sign_of(as(T, as(U, a) ^ as(U, b)), T(2.0)) if is_zero_by_infinity(a, b) else a * b
- define: T v$OPnm{q}_{t}(T a, T b)
  for: OP in min, max
  types: real
  node: aarch64.f$OPnm
  body: a + b if is_signalling(a) | is_signalling(b) else $OP_number(a, b)

- define: T v$NAME{q}_{t}(T a)
  for: NAME ESTIMATE in recpe reciprocal_of, rsqrte reciprocal_root_of
  types: real
  sizes: 64 128 scalar
  where: belongs_here
  node: aarch64.f$NAME
  body: T($ESTIMATE(not_half(a)))
- define: T vrecps{q}_{t}(T a, T b)
  types: real
  sizes: 64 128 scalar
  where: belongs_here
  node: aarch64.frecps
  body: 2.0 if is_zero_by_infinity(a, b) else fma(-a, b, 2.0)
- define: T vrsqrts{q}_{t}(T a, T b)
  types: real
  sizes: 64 128 scalar
  where: belongs_here
  summary: (3 - a * b) / 2, rounded once. The larger factor is the one that is halved, which is exact where it matters.
  node: aarch64.frsqrts
  body: |
    is_larger = abs(a) > abs(b);
    step = fma((a if is_larger else b) * -0.5, b if is_larger else a, 1.5);
    1.5 if is_zero_by_infinity(a, b) else step

- define: $INT vcvt{q}_n_{$INT}_{t}(T a, int n in 1..T.bits)
  for: INT in S, U
  types: real
  sizes: 64 128 scalar
  where: belongs_here
  body: x = not_half(a); saturate($INT, x * power_of_two(x, n))
- define: T vcvt{q}_n_{t}_{$INT}($INT a, int n in 1..T.bits)
  for: INT in S, U
  types: real
  sizes: 64 128 scalar
  where: belongs_here
  body: x = not_half(T(0.0)).float(a); T(x * power_of_two(x, -n))
