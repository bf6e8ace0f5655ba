# Loads, stores, gathers and scatters.
helpers:
  # Addresses have 32 bits, so an offset of that size can also count down.
  offsets_of(offset): S(offset) if T.bits == 32 else offset
  REACH: 127 * T.bytes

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

- define: T vldr$Xq_gather_$FORM_{t}(const held($BITS) *base, U.offsets offset)
  for: X BITS in b 8, h 16, w 32, d 64; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vldr$Xq_gather_$FORM
  body: gather(T, base, offsets_of(offset), base.bytes if $SHIFTS else 1)
- define: T vldr$Xq_gather_$FORM_z_{t}(const held($BITS) *base, U.offsets offset, P p)
  for: X BITS in b 8, h 16, w 32, d 64; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vldr$Xq_gather_$FORM_z
  body: gather(T, base, offsets_of(offset), base.bytes if $SHIFTS else 1, on(p))
- define: void vstr$Xq_scatter_$FORM_{t}(held($BITS) *base, U.offsets offset, T value)
  for: X BITS in b 8, h 16, w 32, d 64; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vstr$Xq_scatter_$FORM
  body: scatter(value, base, offsets_of(offset), base.bytes if $SHIFTS else 1)
- define: void vstr$Xq_scatter_$FORM_p_{t}(held($BITS) *base, U.offsets offset, T value, P p)
  for: X BITS in b 8, h 16, w 32, d 64; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vstr$Xq_scatter_$FORM_p
  body: scatter(value, base, offsets_of(offset), base.bytes if $SHIFTS else 1, on(p))

- define: T vldr$Xq_gather_base_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes)
  for: X in w, d
  types: $X
  body: gather(T, E.pointer(offset), addresses, 1)
- define: T vldr$Xq_gather_base_z_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes, P p)
  for: X in w, d
  types: $X
  body: gather(T, E.pointer(offset), addresses, 1, on(p))
- define: void vstr$Xq_scatter_base_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes, T value)
  for: X in w, d
  types: $X
  overload: vstr$Xq_scatter_base
  body: scatter(value, E.pointer(offset), addresses, 1)
- define: void vstr$Xq_scatter_base_p_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes, T value, P p)
  for: X in w, d
  types: $X
  overload: vstr$Xq_scatter_base_p
  body: scatter(value, E.pointer(offset), addresses, 1, on(p))

- define: T vldr$Xq_gather_base_wb_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes)
  for: X in w, d
  types: $X
  body: |
    advanced = load(U, addresses) + offset;
    value = gather(T, E.pointer(0), advanced, 1);
    store(advanced, addresses);
    value
- define: T vldr$Xq_gather_base_wb_z_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes, P p)
  for: X in w, d
  types: $X
  body: |
    advanced = load(U, addresses) + offset;
    value = gather(T, E.pointer(0), advanced, 1, on(p));
    store(advanced, addresses);
    value
- define: void vstr$Xq_scatter_base_wb_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes, T value)
  for: X in w, d
  types: $X
  overload: vstr$Xq_scatter_base_wb
  body: |
    advanced = load(U, addresses) + offset;
    scatter(value, E.pointer(0), advanced, 1);
    store(advanced, addresses)
- define: void vstr$Xq_scatter_base_wb_p_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes, T value, P p)
  for: X in w, d
  types: $X
  overload: vstr$Xq_scatter_base_wb_p
  body: |
    advanced = load(U, addresses) + offset;
    scatter(value, E.pointer(0), advanced, 1, on(p));
    store(advanced, addresses)
