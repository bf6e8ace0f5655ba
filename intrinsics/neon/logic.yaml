# Compares, and operations on bits.
intrinsics:
- define: U vc$NAME{q}_{t}(T a, T b)
  for: NAME OP in eq ==, ge >=, gt >, le <=, lt <
  types: int real
  sizes: 64 128 scalar
  where: has_scalar_form
  body: a $OP b
- define: U vc$NAMEz{q}_{t}(T a)
  for: NAME OP MORE in eq == uint, ge >= _, gt > _, le <= _, lt < _
  types: sint real $MORE
  sizes: 64 128 scalar
  where: has_scalar_form
  body: a $OP 0
- define: U vceq{q}_{t}(T a, T b)
  types: p8 p64
  body: a == b
- define: U vceqz{q}_{t}(T a)
  types: p8 p64
  body: a == 0
- define: U vca$NAME{q}_{t}(T a, T b)
  for: NAME OP in ge >=, gt >, le <=, lt <
  types: real
  sizes: 64 128 scalar
  where: has_scalar_form
  body: abs(a) $OP abs(b)
- define: U vtst{q}_{t}(T a, T b)
  types: int poly
  sizes: 64 128 scalar
  where: has_scalar_form && T != p64
  body: a & b != 0

- define: T v$NAME{q}_{t}(T a, T b)
  for: NAME OP in and &, orr |, eor ^, bic &~, orn |~
  types: int
  body: a $OP b
- define: T vmvn{q}_{t}(T a)
  types: short p8
  body: (~a)
- define: T vbsl{q}_{t}(U mask, T a, T b)
  types: all -bf16
  body: as(T, mask & as(U, a) | ~mask & as(U, b))
- define: T vclz{q}_{t}(T a)
  types: short
  body: leading_zeros(a)
- define: S vcls{q}_{t}(T a)
  types: short
  node: aarch64.cls
  body: leading_zeros(S(a) ^ S(a) >> T.bits - 1) - 1
- define: T v$NAME{q}_{t}(T a)
  for: NAME OP in cnt count_ones, rbit reverse_bits
  types: bytes
  body: $OP(a)
