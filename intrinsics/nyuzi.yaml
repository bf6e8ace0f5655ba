header: nyuzi.h
summary: The builtins of Nyuzi's own compiler. Bit i of a mask is lane i.
sizes: 512
predicate-name: vmask_t
preamble: |
  typedef int32_t veci16_t __attribute__((__vector_size__(64)));
  typedef uint32_t vecu16_t __attribute__((__vector_size__(64)));
  typedef float vecf16_t __attribute__((__vector_size__(64)));
include: [common.yaml]

helpers:
  P: T.predicate
  on(mask): from_bits(T, mask)

intrinsics:
- define: P __builtin_nyuzi_mask_cmp$NAME(T a, T b)
  for: NAME TYPE OP in i_eq s32 ==, i_ne s32 !=, i_sgt s32 >, i_sge s32 >=, i_slt s32 <, i_sle s32 <=,
    f_eq f32 ==, f_ne f32 !=, f_gt f32 >, f_ge f32 >=, f_lt f32 <, f_le f32 <=
  types: $TYPE
  body: to_bits(P, a $OP b)
- define: P __builtin_nyuzi_mask_cmpi_u$NAME(T a, T b)
  for: NAME OP in gt >, ge >=, lt <, le <=
  types: s32
  body: to_bits(P, U(a) $OP U(b))
- define: T __builtin_nyuzi_vector_mix$X(P mask, T a, T b)
  for: X TYPE in i s32, f f32
  types: $TYPE
  body: a if on(mask) else b
- define: T __builtin_nyuzi_shuffle$X(T a, S lanes)
  for: X TYPE in i s32, f f32
  types: $TYPE
  body: permute(a, lanes & 15)
- define: void __builtin_nyuzi_block_store$X_masked(T *p, T value, P mask)
  for: X TYPE in i s32, f f32
  types: $TYPE
  body: store(value, p, on(mask))
- define: T __builtin_nyuzi_gather_load$X(S.addresses addresses)
  for: X TYPE in i s32, f f32
  types: $TYPE
  body: gather(T, E.pointer(0), U(addresses), 1)
- define: T __builtin_nyuzi_gather_load$X_masked(S.addresses addresses, P mask)
  for: X TYPE in i s32, f f32
  types: $TYPE
  unspecified: inactive
  body: gather(T, E.pointer(0), U(addresses), 1, on(mask))
- define: void __builtin_nyuzi_scatter_store$X(S.addresses addresses, T value)
  for: X TYPE in i s32, f f32
  types: $TYPE
  body: scatter(value, E.pointer(0), U(addresses), 1)
- define: void __builtin_nyuzi_scatter_store$X_masked(S.addresses addresses, T value, P mask)
  for: X TYPE in i s32, f f32
  types: $TYPE
  body: scatter(value, E.pointer(0), U(addresses), 1, on(mask))
