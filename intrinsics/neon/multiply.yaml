# Products: plain, accumulating, widening, doubling and polynomial, and their forms with one lane or a scalar.
helpers:
  carryless(a, b, n): (a << n if b & 1 << n != 0 else 0) ^ (carryless(a, b, n - 1) if n else 0)
  # Numbers of 32 bits with only every fourth bit set multiply without a carry reaching another of those bits.
  sparse(a, i): a & 0x1111111111111111 << (i & 3)
  sparse_sum(a, b, i, j): sparse(a, j) * sparse(b, i - j) ^ (sparse_sum(a, b, i, j - 1) if j else 0)
  carryless_words(a, b, i): sparse(sparse_sum(a, b, i, 3), i) | (carryless_words(a, b, i - 1) if i else 0)
  dot(sums, a, b): sums + add_pairs(add_pairs(a.with(T)(a) * b.with(T)(b)))
  four_bytes(v, lane): as(T.of(v), T(as(v.of(T), v)[lane]))
  words(a, order): u64.count(4)(shuffle(as(u32.count(2), a), order))

intrinsics:
- define: T vmul{q}_{t}(T a, T b)
  types: short real
  body: a * b
- define: T v$NAME{q}_{t}(T a, T b, T c)
  for: NAME OP in mla +, mls -
  types: short float
  body: a $OP b * c
- define: T vq$Rdmulh{q}_{t}(T a, T b)
  for: R ROUNDS in _ 0, r 1
  types: doubling
  sizes: 64 128 scalar
  node: aarch64.sq$Rdmulh
  body: doubled_high(a, b, $ROUNDS)
- define: T vqrd$NAME{q}_{t}(T a, T b, T c)
  for: NAME OP in mlah +, mlsh -
  types: doubling
  sizes: 64 128 scalar
  body: saturate(T, W(a) + ((1 << T.bits - 2) $OP W(b) * W(c) >> T.bits - 1))

- define: T vmul{q}_n_{t}(T a, E b)
  types: factors real
  body: a * b
- define: T vmul{q}_lane$Q_{t}(T a, $V v, int lane in 0..$V.last)
  for: Q V in _ D, q Q
  types: factors real
  sizes: 64 128 scalar
  where: T.is_float || !T.is_scalar
  body: a * v[lane]
- define: T v$NAME{q}_n_{t}(T a, E b)
  for: NAME in qdmulh, qrdmulh
  types: doubling
  body: v$NAME(a, T(b))
- define: T vmulx{q}_n_{t}(T a, E b)
  types: f16
  body: vmulx(a, T(b))
- define: T v$NAME{q}_lane$Q_{t}(T a, $V v, int lane in 0..$V.last)
  for: NAME TYPES in qdmulh doubling, qrdmulh doubling, mulx real; Q V in _ D, q Q
  types: $TYPES
  sizes: 64 128 scalar
  body: v$NAME(D(a), D(v[lane]))[0] if T == f16 else v$NAME(a, T(v[lane]))
- define: T v$NAME{q}_n_{t}(T a, T b, E c)
  for: NAME in mla, mls
  types: factors f32
  body: v$NAME(a, b, T(c))
- define: T v$NAME{q}_lane$Q_{t}(T a, T b, $V v, int lane in 0..$V.last)
  for: NAME in mla, mls; Q V in _ D, q Q
  types: factors f32
  body: v$NAME(a, b, T(v[lane]))
- define: T v$NAME{q}_lane$Q_{t}(T a, T b, $V v, int lane in 0..$V.last)
  for: NAME in qrdmlah, qrdmlsh; Q V in _ D, q Q
  types: doubling
  sizes: 64 128 scalar
  body: v$NAME(a, b, T(v[lane]))

- define: W vmull_{t}(T a, T b)
  types: short
  sizes: 64
  body: W(a) * W(b)
- define: W v$NAME_{t}(W a, T b, T c)
  for: NAME OP in mlal +, mlsl -
  types: short
  sizes: 64
  body: a $OP vmull(b, c)
- define: W vqdmull{b}_{t}(T a, T b)
  types: doubling
  sizes: 64 scalar
  body: product = W(a) * W(b); add_sat(product, product)
- define: W vqd$NAME{b}_{t}(W a, T b, T c)
  for: NAME OP in mlal add, mlsl sub
  types: doubling
  sizes: 64 scalar
  body: $OP_sat(a, vqdmull(b, c))

- define: D.wide v$NAME_high_{t}(T a, T b)
  for: NAME TYPES in mull short, mull p8, qdmull doubling
  types: $TYPES
  sizes: 128
  body: v$NAME(high(a), high(b))
- define: D.wide v$NAME_high_{t}(D.wide a, T b, T c)
  for: NAME TYPES in mlal short, mlsl short, qdmlal doubling, qdmlsl doubling
  types: $TYPES
  sizes: 128
  body: v$NAME(a, high(b), high(c))
- define: D.wide v$NAME$HIGH_n_{t}(T a, E b)
  for: NAME TYPES in mull factors, qdmull doubling; HIGH SIZE in _ 64, _high 128
  types: $TYPES
  sizes: $SIZE
  body: v$NAME$HIGH(a, T(b))
- define: D.wide v$NAME$HIGH_n_{t}(D.wide a, T b, E c)
  for: NAME TYPES in mlal factors, mlsl factors, qdmlal doubling, qdmlsl doubling; HIGH SIZE in _ 64, _high 128
  types: $TYPES
  sizes: $SIZE
  body: v$NAME$HIGH(a, b, T(c))
- define: D.wide v$NAME$HIGH_lane$Q_{t}(T a, $V v, int lane in 0..$V.last)
  for: NAME TYPES in mull factors, qdmull doubling; HIGH SIZE in _ 64, _high 128; Q V in _ D, q Q
  types: $TYPES
  sizes: $SIZE
  body: v$NAME$HIGH(a, T(v[lane]))
- define: D.wide v$NAME$HIGH_lane$Q_{t}(D.wide a, T b, $V v, int lane in 0..$V.last)
  for: NAME TYPES in mlal factors, mlsl factors, qdmlal doubling, qdmlsl doubling; HIGH SIZE in _ 64, _high 128;
    Q V in _ D, q Q
  types: $TYPES
  sizes: $SIZE
  body: v$NAME$HIGH(a, b, T(v[lane]))
- define: W vqdmull{b}_lane$Q_{t}(T a, $V v, int lane in 0..$V.last)
  for: Q V in _ D, q Q
  types: doubling
  sizes: scalar
  body: vqdmull(a, v[lane])
- define: W v$NAME{b}_lane$Q_{t}(W a, T b, $V v, int lane in 0..$V.last)
  for: NAME in qdmlal, qdmlsl; Q V in _ D, q Q
  types: doubling
  sizes: scalar
  body: v$NAME(a, b, v[lane])

- define: T vdot{q}_{t}(T a, T.of(N.narrow) b, T.of(N.narrow) c)
  types: s32 u32
  node: aarch64.{s}dot_bytes
  body: dot(a, b, c)
- define: T vusdot{q}_{t}(T a, T.of(u8) b, T.of(s8) c)
  types: s32
  node: aarch64.usdot_bytes
  body: dot(a, b, c)
- define: T vdot{q}_lane$Q_{t}(T a, T.of(N.narrow) b, $V.of(N.narrow) v, int lane in 0..$V.last)
  for: Q V in _ D, q Q
  types: s32 u32
  body: vdot(a, b, four_bytes(v, lane))
- define: T vusdot{q}_lane$Q_{t}(T a, T.of(u8) b, $V.of(s8) v, int lane in 0..$V.last)
  for: Q V in _ D, q Q
  types: s32
  body: vusdot(a, b, four_bytes(v, lane))
- define: T vsudot{q}_lane$Q_{t}(T a, T.of(s8) b, $V.of(u8) v, int lane in 0..$V.last)
  for: Q V in _ D, q Q
  types: s32
  body: vusdot(a, four_bytes(v, lane), b)
- define: T v$NAMEq_{t}(T a, T.of($FIRST) b, T.of($SECOND) c)
  for: NAME TYPE FIRST SECOND NODE in mmla s32 s8 s8 smmla, mmla u32 u8 u8 ummla, usmmla s32 u8 s8 usmmla
  types: $TYPE
  sizes: 128
  summary: Adds the product of two rows of eight bytes and two columns.
  node: aarch64.$NODE
  body: |
    rows = join(join(low(b), low(b)), join(high(b), high(b)));
    a + add_pairs(dot(T.double(0), rows, join(c, c)))

- define: T vadd{q}_{t}(T a, T b)
  types: poly
  body: a ^ b
- define: T vmul{q}_{t}(T a, T b)
  types: p8
  node: aarch64.pmul
  body: carryless(a, b, 7)
- define: W vmull_{t}(T a, T b)
  types: p8
  sizes: 64
  node: aarch64.pmull
  body: carryless(W(a), W(b), 7)
- define: p128 vmull_p64(p64 a, p64 b)
  guard: defined(__SIZEOF_INT128__)
  body: |
    both = range(0, 2);
    parts = carryless_words(words(a, join(both, both)), words(b, join(both, reverse(both))), 3);
    middle = parts[2] ^ parts[3];
    as(p128, low(parts) ^ insert(u64.count(2)(middle << 32), middle >> 32, 1))
- define: p128 vmull_high_p64(p64.count(2) a, p64.count(2) b)
  guard: defined(__SIZEOF_INT128__)
  body: vmull_p64(a[1], b[1])
- define: p128 vaddq_p128(p128 a, p128 b)
  guard: defined(__SIZEOF_INT128__)
  body: as(p128, as(u64.count(2), a) ^ as(u64.count(2), b))
