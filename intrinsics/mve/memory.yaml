# Loads and stores, which may widen or narrow their lanes.
intrinsics:
- define: T vld1q_{t}(const E *base)
  types: all -d
  overload: vld1q
  body: load(T, base)
- define: T vld1q_z_{t}(const E *base, P p)
  types: all -d
  overload: vld1q_z
  body: load(T, base, on(p))
- define: void vst1q_{t}(E *base, T value)
  types: all -d
  overload: vst1q
  body: store(value, base)
- define: void vst1q_p_{t}(E *base, T value, P p)
  types: all -d
  overload: vst1q_p
  body: store(value, base, on(p))

- define: T vldr$Xq_{t}(const held($BITS) *base)
  for: X BITS in b 8, h 16, w 32
  types: $X
  body: T(load(T.with(base), base))
- define: T vldr$Xq_z_{t}(const held($BITS) *base, P p)
  for: X BITS in b 8, h 16, w 32
  types: $X
  body: T(load(T.with(base), base, on(p)))
- define: void vstr$Xq_{t}(held($BITS) *base, T value)
  for: X BITS in b 8, h 16, w 32
  types: $X
  overload: vstr$Xq
  body: store(T.with(base)(value), base)
- define: void vstr$Xq_p_{t}(held($BITS) *base, T value, P p)
  for: X BITS in b 8, h 16, w 32
  types: $X
  overload: vstr$Xq_p
  body: store(T.with(base)(value), base, on(p))
