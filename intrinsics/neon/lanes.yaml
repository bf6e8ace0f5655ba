# Making vectors, moving lanes, tables, and seeing the same bits as another type.
helpers:
  look_up(table, index, otherwise): permute(table, index) if index < table.lanes else otherwise
  look_up_all(tables, n, index, otherwise): >
    earlier = look_up_all(tables, n - 1, index, otherwise) if n else otherwise;
    look_up(tables[n], index - n * tables.lanes, earlier)
  transposed(a, b, half): interleave(decimate(a, 2, half), decimate(b, 2, half))
  zipped(a, b, half): high(interleave(a, b)) if half else low(interleave(a, b))
  unzipped(a, b, half): decimate(join(a, b), 2, half)

intrinsics:
- define: T vcreate_{t}(u64 bits)
  types: all
  sizes: 64
  body: as(T, bits)
- define: T v$NAME{q}_n_{t}(E value)
  for: NAME EXCEPT in dup _, mov -bf16
  types: all $EXCEPT
  body: T(value)
- define: T vdup{q}_lane$Q_{t}($V v, int lane in 0..$V.last)
  for: Q V in _ D, q Q
  types: all
  sizes: 64 128 scalar
  where: T != p64
  body: T(v[lane])
- define: E vget{q}_lane_{t}(T v, int lane in 0..T.last)
  types: all
  body: v[lane]
- define: T vset{q}_lane_{t}(E value, T v, int lane in 0..T.last)
  types: all
  body: insert(v, value, lane)
- define: T vcopy{q}_lane$Q_{t}(T a, int to in 0..T.last, $V b, int from in 0..$V.last)
  for: Q V in _ D, q Q
  types: all -f16
  body: insert(a, b[from], to)
- define: Q vcombine_{t}(T low, T high)
  types: all
  sizes: 64
  body: join(low, high)
- define: D vget_$HALF_{t}(T a)
  for: HALF in low, high
  types: all
  sizes: 128
  body: $HALF(a)

- define: T vext{q}_{t}(T a, T b, int n in 0..T.last)
  types: all -bf16
  body: rotate(join(a, b), n, T.lanes)
- define: T vrev$BITS{q}_{t}(T a)
  for: BITS in 16, 32, 64
  types: all -bf16
  where: T.bits < $BITS && (E != f16 || $BITS == 64)
  body: reverse(a, $BITS / T.bits)
- define: T v$NAME$HALF{q}_{t}(T a, T b)
  for: NAME OP in trn transposed, zip zipped, uzp unzipped; HALF in 1, 2
  types: all -bf16
  where: T.lanes > 1
  body: $OP(a, b, $HALF - 1)
- define: T.tuple(2) v$NAME{q}_{t}(T a, T b)
  for: NAME in trn, zip, uzp
  types: all -bf16
  where: T.bits < 64
  body: tuple(v$NAME1(a, b), v$NAME2(a, b))

- define: T vqtbl1{q}_{t}(Q table, U index)
  types: bytes
  node: aarch64.tbl
  body: look_up(table, index, 0)
- define: T vqtbx1{q}_{t}(T a, Q table, U index)
  types: bytes
  node: aarch64.tbx
  body: look_up(table, index, a)
- define: T vqtbl$COUNT{q}_{t}(Q.tuple($COUNT) table, U index)
  for: COUNT in 2, 3, 4
  types: bytes
  node: aarch64.tbl$COUNT
  body: look_up_all(table, $COUNT - 1, index, 0)
- define: T vqtbx$COUNT{q}_{t}(T a, Q.tuple($COUNT) table, U index)
  for: COUNT in 2, 3, 4
  types: bytes
  node: aarch64.tbx$COUNT
  body: look_up_all(table, $COUNT - 1, index, a)
- define: T vtbl$COUNT_{t}(T.tuple($COUNT) table, $INDEX index)
  for: COUNT in 1, 2, 3, 4; TYPE INDEX in s8 S, u8 U, p8 U
  types: $TYPE
  sizes: 64
  body: vtbx$COUNT(T(0), table, index)
- define: T vtbx$COUNT_{t}(T a, T.tuple($COUNT) table, $INDEX index)
  for: COUNT in 1, 2, 3, 4; TYPE INDEX in s8 S, u8 U, p8 U
  types: $TYPE
  sizes: 64
  body: |
    first = join(table, table) if $COUNT == 1 else join(table[0], table[1]);
    found = vqtbl1(first, U(index)) if $COUNT < 3 else vqtbl2(tuple(first, join(table[2], table[$COUNT - 1])), U(index));
    found if U(index) < 8 * $COUNT else a

- define: T vreinterpret{q}_{t}_{F}(F a)
  types: all
  from: all
  where: T != F
  body: as(T, a)
- define: p128 vreinterpretq_p128_{t}(T a)
  types: all
  sizes: 128
  guard: defined(__SIZEOF_INT128__)
  body: as(p128, a)
- define: T vreinterpretq_{t}_p128(p128 a)
  types: all
  sizes: 128
  guard: defined(__SIZEOF_INT128__)
  body: as(T, a)
