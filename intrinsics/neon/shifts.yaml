# Shifts by a register and by an immediate.
intrinsics:
- define: T v$NAME{q}_{t}(T a, S b)
  for: NAME LEFT RIGHT HAS in shl shift_left shift_right has_scalar_form, rshl shift_left round_right has_scalar_form,
    qshl saturate_left shift_right 1, qrshl saturate_left round_right 1
  types: int
  sizes: 64 128 scalar
  where: $HAS
  summary: The low byte of each lane of `b` counts to the left, or to the right if it is negative.
  node: aarch64.{s}$NAME
  body: n = b << T.bits - 8 >> T.bits - 8; $RIGHT(a, U(-n)) if n < 0 else $LEFT(a, U(n))

- define: T vshl{q}_n_{t}(T a, int n in 0..T.bits - 1)
  types: int
  sizes: 64 128 scalar
  where: has_scalar_form
  body: a << n
- define: T vqshl{q}_n_{t}(T a, int n in 0..T.bits - 1)
  types: int
  sizes: 64 128 scalar
  body: vqshl(a, S(n))
- define: U vqshlu{q}_n_{t}(T a, int n in 0..T.bits - 1)
  types: sint
  node: aarch64.sqshlu
  body: saturate_left(U(max(a, 0)), n)
- define: T vqshlu{b}_n_{t}(T a, int n in 0..T.bits - 1)
  types: sint
  sizes: scalar
  summary: The result is unsigned, but has the type that clang gives it.
  body: T(saturate_left(U(max(a, 0)), n))
- define: T v$NAME{q}_n_{t}(T a, int n in 1..T.bits)
  for: NAME OP in shr shift_right, rshr round_right
  types: int
  sizes: 64 128 scalar
  where: has_scalar_form
  body: $OP(a, n)
- define: T v$Rsra{q}_n_{t}(T a, T b, int n in 1..T.bits)
  for: R in _, r
  types: int
  sizes: 64 128 scalar
  where: has_scalar_form
  body: a + v$Rshr_n(b, n)
- define: T vsli{q}_n_{t}(T a, T b, int n in 0..T.bits - 1)
  types: int poly
  sizes: 64 128 scalar
  where: has_scalar_form && T != p64
  body: a & ~(T(-1) << n) | b << n
- define: T vsri{q}_n_{t}(T a, T b, int n in 1..T.bits)
  types: int poly
  sizes: 64 128 scalar
  where: has_scalar_form && T != p64
  body: T(U(a) & ~shift_right(U(-1), n) | shift_right(U(b), n))

- define: W vshll_n_{t}(T a, int n in 0..T.bits)
  types: short
  sizes: 64
  body: W(a) << n
- define: D.wide vshll_high_n_{t}(T a, int n in 0..T.bits)
  types: short
  sizes: 128
  body: vshll_n(high(a), n)
- define: N vshrn_n_{t}(T a, int n in 1..N.bits)
  types: long
  sizes: 128
  body: N(a >> n)
- define: N vrshrn_n_{t}(T a, int n in 1..N.bits)
  types: long
  sizes: 128
  body: N(U(a) + (U(1) << n - 1) >> n)
- define: N vq$Rshrn{b}_n_{t}(T a, int n in 1..N.bits)
  for: R OP in _ shift_right, r round_right
  types: long
  sizes: 128 scalar
  body: saturate(N, $OP(a, n))
- define: N.unsigned vq$Rshrun{b}_n_{t}(T a, int n in 1..N.bits)
  for: R OP in _ shift_right, r round_right
  types: s16 s32 s64
  sizes: 128 scalar
  body: saturate(N.unsigned, $OP(a, n))
- define: N.double v$NAME_high_n_{t}(N r, T a, int n in 1..N.bits)
  for: NAME in shrn, rshrn, qshrn, qrshrn
  types: long
  sizes: 128
  body: join(r, v$NAME_n(a, n))
- define: U.narrow.double v$NAME_high_n_{t}(U.narrow r, T a, int n in 1..N.bits)
  for: NAME in qshrun, qrshrun
  types: s16 s32 s64
  sizes: 128
  body: join(r, v$NAME_n(a, n))
