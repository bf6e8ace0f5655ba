header: arm_neon.h
summary: The Advanced SIMD intrinsics of AArch64.
preamble: "#include <arm_bf16.h>"
sizes: 64 128
nodes-only-if: defined(__AARCH64EL__)

sets:
  poly: p8 p16 p64
  bytes: s8 u8 p8
  factors: s16 s32 u16 u32
  doubling: s16 s32
  real: float f16
  all: int real poly bf16

helpers:
  D: T.size(64)
  Q: T.size(128)
  # Most families have a scalar form only for a whole 64-bit register, or for f32. Those of f16 are in arm_fp16.h.
  has_scalar_form: T.bits == 64 || T == f32 || !T.is_scalar
  belongs_here: has_scalar_form

include:
  - common.yaml
  - neon/arithmetic.yaml
  - neon/multiply.yaml
  - neon/shifts.yaml
  - neon/logic.yaml
  - neon/estimates.yaml
  - neon/float.yaml
  - neon/lanes.yaml
  - neon/memory.yaml
