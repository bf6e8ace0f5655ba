# Sets of types and helpers that every header may use.
sets:
  sint: s8 s16 s32 s64
  uint: u8 u16 u32 u64
  int: sint uint
  short: s8 s16 s32 u8 u16 u32
  long: s16 s32 s64 u16 u32 u64
  float: f32 f64

helpers:
  E: T.scalar
  S: T.signed
  U: T.unsigned
  W: T.wide
  N: T.narrow

  # Shifts by any count that is not negative.
  shift_left(a, n): a << (n & a.bits - 1) if n < a.bits else 0
  shift_right(a, n): a >> min(n, a.bits - 1) if a.is_signed else a >> (n & a.bits - 1) if n < a.bits else 0
  round_right(a, n): shift_right(a, n) + (shift_right(a, n - 1) & 1)
  saturate_left(a, n): >
    shifted = shift_left(a, n);
    shifted if shift_right(shifted, n) == a else (a >> a.bits - 1 ^ a.max if a.is_signed else a.max)

  halving_add(a, b): (a & b) + ((a ^ b) >> 1)
  halving_subtract(a, b): ((a ^ b) >> 1) - (~a & b)
  difference(a, b): abs(a - b) if a.is_float else distance(a, b)
  doubled_high(a, b, rounds): saturate(a, a.wide(a) * a.wide(b) + (rounds << a.bits - 2) >> a.bits - 1)
  evens(a): decimate(a, 2, 0)
  odds(a): decimate(a, 2, 1)

  bias(type): (1 << type.bits - type.fraction_bits - 2) - 1
  power_of_two(type, n): as(type, type.signed(n) + bias(type) << type.fraction_bits)
  infinity(type): power_of_two(type, bias(type) + 1)
  with_sign_of(a, magnitude): as(a, as(a.unsigned, magnitude) | as(a.unsigned, a) & a.signed.min)
  to_bfloat(a): >
    bits = as(a.unsigned, a);
    rounded = bits | 0x400000 if a != a else bits + 0x7fff + (bits >> 16 & 1);
    as(a.with(bf16), a.with(u16)(rounded >> 16))
  from_bfloat(a): as(a.with(f32), a.with(u32)(as(a.unsigned, a)) << 16)
