# Loads and stores: of one vector, of several in a row, and of structures whose members go to different vectors.
intrinsics:
- define: T vld1{q}_{t}(const E *p)
  types: all
  body: load(T, p)
- define: T vld1{q}_dup_{t}(const E *p)
  types: all
  body: T(load(E, p))
- define: T vld1{q}_lane_{t}(const E *p, T v, int lane in 0..T.last)
  types: all
  body: insert(v, load(E, p), lane)
- define: void vst1{q}_{t}(E *p, T v)
  types: all
  body: store(v, p)
- define: void vst1{q}_lane_{t}(E *p, T v, int lane in 0..T.last)
  types: all
  body: store(v[lane], p)

- define: T.tuple($N) vld1{q}_{t}_x$N(const E *p)
  for: N in 2, 3, 4
  types: all
  node: aarch64.ld1_x$N
  body: each(i, $N, load(T, p + i * T.lanes))
- define: void vst1{q}_{t}_x$N(E *p, T.tuple($N) v)
  for: N in 2, 3, 4
  types: all
  node: aarch64.st1_x$N
  body: each(i, $N, store(v[i], p + i * T.lanes))

- define: T.tuple($N) vld$N{q}_{t}(const E *p)
  for: N in 2, 3, 4
  types: all
  where: T.lanes > 1
  body: whole = load(T.count($N * T.lanes), p); each(i, $N, decimate(whole, $N, i))
- define: T.tuple($N) vld$N_{t}(const E *p)
  for: N in 2, 3, 4
  types: all
  where: T.lanes == 1
  node: aarch64.ld1_x$N
  body: each(i, $N, load(T, p + i))
- define: T.tuple($N) vld$N{q}_dup_{t}(const E *p)
  for: N in 2, 3, 4
  types: all
  node: aarch64.ld$Nr
  body: each(i, $N, T(load(E, p + i)))
- define: T.tuple($N) vld$N{q}_lane_{t}(const E *p, T.tuple($N) v, int lane in 0..T.last)
  for: N in 2, 3, 4
  types: all
  node: aarch64.ld$N_lane
  body: each(i, $N, insert(v[i], load(E, p + i), lane))
- define: void vst$N{q}_{t}(E *p, T.tuple($N) v)
  for: N in 2, 3, 4
  types: all
  body: store(interleave(v), p) if T.lanes > 1 else vst1_x$N(p, v)
- define: void vst$N{q}_lane_{t}(E *p, T.tuple($N) v, int lane in 0..T.last)
  for: N in 2, 3, 4
  types: all
  node: aarch64.st$N_lane
  body: each(i, $N, store(v[i][lane], p + i))

- define: p128 vldrq_p128(const p128 *p)
  guard: defined(__SIZEOF_INT128__)
  body: load(p128, p)
- define: void vstrq_p128(p128 *p, p128 value)
  guard: defined(__SIZEOF_INT128__)
  body: store(value, p)
