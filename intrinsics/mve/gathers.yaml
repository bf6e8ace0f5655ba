# Gathers and scatters. A predicate of all ones stands for none, so that one helper serves both forms.
helpers:
  REACH: 127 * T.bytes
  ALL: P(-1)
  # Addresses have 32 bits, so an offset of that size can also count down.
  offsets_of(offset): S(offset) if T.bits == 32 else offset
  # The nodes for 64-bit lanes and for writing back see every vector as four words.
  V: u32.size(128)
  words(a): as(V, a)
  with_places(value, places): tuple(words(value), words(places))

intrinsics:
- define: V __lw_gather_$NAME(const E *base, V offset, P p)
  for: NAME SCALE in pairs 1, scaled_pairs 8
  types: u64
  node: arm-mve.gather_$NAME
  body: words(gather(T, base, as(T, offset), $SCALE, on(p)))
- define: void __lw_scatter_$NAME(E *base, V.tuple(2) both, P p)
  for: NAME SCALE in pairs 1, scaled_pairs 8
  types: u64
  node: arm-mve.scatter_$NAME
  body: scatter(as(T, both[0]), base, as(T, both[1]), $SCALE, on(p))
- define: V __lw_gather_pairs_at(V addresses, s32 offset, P p)
  types: u64
  node: arm-mve.gather_pairs_at
  body: words(gather(T, E.pointer(offset), as(T, addresses), 1, on(p)))
- define: void __lw_scatter_pairs_at(V.tuple(2) both, s32 offset, P p)
  types: u64
  node: arm-mve.scatter_pairs_at
  body: scatter(as(T, both[0]), E.pointer(offset), as(T, both[1]), 1, on(p))
- define: V.tuple(2) __lw_gather_$NAME_moving(V addresses, s32 offset, P p)
  for: NAME TYPE in words u32, pairs u64
  types: $TYPE
  node: arm-mve.gather_$NAME_moving
  body: moved = as(T, addresses) + T(offset); with_places(gather(T, E.pointer(0), moved, 1, on(p)), moved)
- define: V __lw_scatter_$NAME_moving(V.tuple(2) both, s32 offset, P p)
  for: NAME TYPE in words u32, pairs u64
  types: $TYPE
  node: arm-mve.scatter_$NAME_moving
  body: moved = as(T, both[1]) + T(offset); scatter(as(T, both[0]), E.pointer(0), moved, 1, on(p)); words(moved)

- define: T vldr$Xq_gather_$FORM_{t}(const held($BITS) *base, U.offsets offset)
  for: X BITS in b 8, h 16, w 32; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vldr$Xq_gather_$FORM
  body: gather(T, base, offsets_of(offset), base.bytes if $SHIFTS else 1)
- define: void vstr$Xq_scatter_$FORM_{t}(held($BITS) *base, U.offsets offset, T value)
  for: X BITS in b 8, h 16, w 32; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vstr$Xq_scatter_$FORM
  body: scatter(value, base, offsets_of(offset), base.bytes if $SHIFTS else 1)
- define: T vldrdq_gather_$FORM_{t}(const E *base, U.offsets offset)
  for: FORM NAME in offset pairs, shifted_offset scaled_pairs
  types: d
  overload: vldrdq_gather_$FORM
  body: as(T, __lw_gather_$NAME(u64.pointer(base), words(offset), ALL))
- define: void vstrdq_scatter_$FORM_{t}(E *base, U.offsets offset, T value)
  for: FORM NAME in offset pairs, shifted_offset scaled_pairs
  types: d
  overload: vstrdq_scatter_$FORM
  body: __lw_scatter_$NAME(u64.pointer(base), with_places(value, offset), ALL)
- define: T vldr$Xq_gather_base_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes)
  for: X in w, d
  types: $X
  body: >
    gather(T, E.pointer(offset), addresses, 1) if T.bits == 32 else
    as(T, __lw_gather_pairs_at(words(addresses), offset, ALL))
- define: void vstr$Xq_scatter_base_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes, T value)
  for: X in w, d
  types: $X
  overload: vstr$Xq_scatter_base
  body: >
    scatter(value, E.pointer(offset), addresses, 1) if T.bits == 32 else
    __lw_scatter_pairs_at(with_places(value, addresses), offset, ALL)
- define: T vldr$Xq_gather_base_wb_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes)
  for: X NAME in w words, d pairs
  types: $X
  body: results = __lw_gather_$NAME_moving(load(V, addresses), offset, ALL); store(results[1], addresses); as(T, results[0])
- define: void vstr$Xq_scatter_base_wb_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes, T value)
  for: X NAME in w words, d pairs
  types: $X
  overload: vstr$Xq_scatter_base_wb
  body: store(__lw_scatter_$NAME_moving(with_places(value, load(V, addresses)), offset, ALL), addresses)

- define: T vldr$Xq_gather_$FORM_z_{t}(const held($BITS) *base, U.offsets offset, P p)
  for: X BITS in b 8, h 16, w 32; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vldr$Xq_gather_$FORM_z
  body: gather(T, base, offsets_of(offset), base.bytes if $SHIFTS else 1, on(p))
- define: void vstr$Xq_scatter_$FORM_p_{t}(held($BITS) *base, U.offsets offset, T value, P p)
  for: X BITS in b 8, h 16, w 32; FORM SHIFTS in offset 0, shifted_offset 1
  types: $X
  where: $BITS > 8 || !$SHIFTS
  overload: vstr$Xq_scatter_$FORM_p
  body: scatter(value, base, offsets_of(offset), base.bytes if $SHIFTS else 1, on(p))
- define: T vldrdq_gather_$FORM_z_{t}(const E *base, U.offsets offset, P p)
  for: FORM NAME in offset pairs, shifted_offset scaled_pairs
  types: d
  overload: vldrdq_gather_$FORM_z
  body: as(T, __lw_gather_$NAME(u64.pointer(base), words(offset), p))
- define: void vstrdq_scatter_$FORM_p_{t}(E *base, U.offsets offset, T value, P p)
  for: FORM NAME in offset pairs, shifted_offset scaled_pairs
  types: d
  overload: vstrdq_scatter_$FORM_p
  body: __lw_scatter_$NAME(u64.pointer(base), with_places(value, offset), p)
- define: T vldr$Xq_gather_base_z_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes, P p)
  for: X in w, d
  types: $X
  body: >
    gather(T, E.pointer(offset), addresses, 1, on(p)) if T.bits == 32 else
    as(T, __lw_gather_pairs_at(words(addresses), offset, p))
- define: void vstr$Xq_scatter_base_p_{t}(U.addresses addresses, int offset in -REACH..REACH by T.bytes, T value, P p)
  for: X in w, d
  types: $X
  overload: vstr$Xq_scatter_base_p
  body: >
    scatter(value, E.pointer(offset), addresses, 1, on(p)) if T.bits == 32 else
    __lw_scatter_pairs_at(with_places(value, addresses), offset, p)
- define: T vldr$Xq_gather_base_wb_z_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes, P p)
  for: X NAME in w words, d pairs
  types: $X
  body: results = __lw_gather_$NAME_moving(load(V, addresses), offset, p); store(results[1], addresses); as(T, results[0])
- define: void vstr$Xq_scatter_base_wb_p_{t}(U.addresses *addresses, int offset in -REACH..REACH by T.bytes, T value, P p)
  for: X NAME in w words, d pairs
  types: $X
  overload: vstr$Xq_scatter_base_wb_p
  body: store(__lw_scatter_$NAME_moving(with_places(value, load(V, addresses)), offset, p), addresses)
