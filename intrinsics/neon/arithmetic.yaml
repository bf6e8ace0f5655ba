# Sums, differences, minima and maxima, within lanes and across them.
helpers:
  add_pairs(a): evens(a) + odds(a)

intrinsics:
- define: T v$NAME{q}_{t}(T a, T b)
  for: NAME OP in add +, sub -
  types: int real
  body: a $OP b
- define: T v$NAMEd_{t}(T a, T b)
  for: NAME OP in add +, sub -
  types: s64 u64
  sizes: scalar
  body: a $OP b
- define: T vq$NAME{q}_{t}(T a, T b)
  for: NAME in add, sub
  types: int
  sizes: 64 128 scalar
  body: $NAME_sat(a, b)
- define: T v$NAME{q}_{t}(T a, $OTHER b)
  for: NAME TYPES OTHER in uqadd sint U, sqadd uint S
  types: $TYPES
  sizes: 64 128 scalar
  summary: Adds a number of the other signedness, and saturates.
  node: aarch64.{s}$NAME
  body: T(add_sat($OTHER(a ^ S.min), b)) ^ S.min
- define: T v$NAME{q}_{t}(T a, T b)
  for: NAME OP NODE in hadd halving_add _, hsub halving_subtract aarch64.{s}hsub, rhadd average _
  types: short
  node: $NODE
  body: $OP(a, b)

- define: W v$NAMEl_{t}(T a, T b)
  for: NAME OP in add +, sub -
  types: short
  sizes: 64
  body: W(a) $OP W(b)
- define: W v$NAMEw_{t}(W a, T b)
  for: NAME OP in add +, sub -
  types: short
  sizes: 64
  body: a $OP W(b)
- define: D.wide v$NAME_high_{t}(T a, T b)
  for: NAME in addl, subl, abdl
  types: short
  sizes: 128
  body: v$NAME(high(a), high(b))
- define: D.wide v$NAME_high_{t}(D.wide a, T b)
  for: NAME in addw, subw
  types: short
  sizes: 128
  body: v$NAME(a, high(b))
- define: N v$R$NAMEhn_{t}(T a, T b)
  for: R NAME OP ROUNDS NODE in _ add + 0 _, _ sub - 0 _, r add + 1 aarch64.raddhn, r sub - 1 aarch64.rsubhn
  node: $NODE
  types: long
  sizes: 128
  body: N(U(a $OP b) + ($ROUNDS << N.bits - 1) >> N.bits)
- define: N.double v$NAME_high_{t}(N r, T a, T b)
  for: NAME in addhn, subhn, raddhn, rsubhn
  types: long
  sizes: 128
  body: join(r, v$NAME(a, b))

- define: T vabd{q}_{t}(T a, T b)
  types: short real
  sizes: 64 128 scalar
  where: has_scalar_form
  body: difference(a, b)
- define: T vaba{q}_{t}(T a, T b, T c)
  types: short
  body: a + distance(b, c)
- define: W vabdl_{t}(T a, T b)
  types: short
  sizes: 64
  body: W(U(distance(a, b)))
- define: W vabal_{t}(W a, T b, T c)
  types: short
  sizes: 64
  body: a + vabdl(b, c)
- define: D.wide vabal_high_{t}(D.wide a, T b, T c)
  types: short
  sizes: 128
  body: vabal(a, high(b), high(c))
- define: T v$NAME{q}_{t}(T a)
  for: NAME OP in abs abs, neg -
  types: sint real
  sizes: 64 128 scalar
  where: T == s64 || !T.is_scalar
  body: $OP(a)
- define: T vqneg{q}_{t}(T a)
  types: sint
  sizes: 64 128 scalar
  body: sub_sat(0, a)
- define: T vqabs{q}_{t}(T a)
  types: sint
  sizes: 64 128 scalar
  node: aarch64.sqabs
  body: max(a, sub_sat(0, a))
- define: T v$OP{q}_{t}(T a, T b)
  for: OP in min, max
  types: short real
  body: $OP(a, b)

- define: T vpadd{q}_{t}(T a, T b)
  for: TYPES OP in int add, real fadd
  types: $TYPES
  where: T.lanes > 1
  node: aarch64.$OP_pairs
  body: add_pairs(join(a, b))
- define: T vp$OP{q}_{t}(T a, T b)
  for: OP TYPES NODE in min short {s}min, max short {s}max, min real minimum, max real maximum
  types: $TYPES
  where: T.lanes > 1
  node: aarch64.$NODE_pairs
  body: $OP(evens(join(a, b)), odds(join(a, b)))
- define: W.half vpaddl{q}_{t}(T a)
  types: short
  node: aarch64.{s}addlp
  body: pairs = as(W.half, a); (pairs << T.bits >> T.bits) + (pairs >> T.bits)
- define: W.half vpadal{q}_{t}(W.half a, T b)
  types: short
  body: a + vpaddl(b)
- define: T vpadd{b}_{t}(T.count(2) a)
  types: s64 u64 float
  sizes: scalar
  body: vaddv(a)
- define: E v$OPv{q}_{t}(T a)
  for: OP TYPES in add int, min short, max short
  types: $TYPES
  where: T.lanes > 1
  body: reduce_$OP(a)
- define: E.wide vaddlv{q}_{t}(T a)
  types: short
  body: reduce_add(W(a))

- define: W vmovl_{t}(T a)
  types: short
  sizes: 64
  body: W(a)
- define: D.wide vmovl_high_{t}(T a)
  types: short
  sizes: 128
  body: vmovl(high(a))
- define: N vmovn_{t}(T a)
  types: long
  sizes: 128
  body: N(a)
- define: N vqmovn{b}_{t}(T a)
  types: long
  sizes: 128 scalar
  body: saturate(N, a)
- define: N.unsigned vqmovun{b}_{t}(T a)
  types: s16 s32 s64
  sizes: 128 scalar
  body: saturate(N.unsigned, a)
- define: N.double v$NAME_high_{t}(N r, T a)
  for: NAME in movn, qmovn
  types: long
  sizes: 128
  body: join(r, v$NAME(a))
- define: U.narrow.double vqmovun_high_{t}(U.narrow r, T a)
  types: s16 s32 s64
  sizes: 128
  body: join(r, vqmovun(a))
