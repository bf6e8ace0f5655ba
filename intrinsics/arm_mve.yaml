header: arm_mve.h
summary: Helium's gathers and scatters, and what a loop around them needs. A predicate has one bit for each byte, and
  the bits of a lane must agree.
sizes: 128
predicate-name: mve_pred16_t
nodes-only-if: defined(__ARM_FEATURE_MVE) && defined(__ARM_PCS_VFP) && !defined(__ARMEB__)
prefix: __arm_
prefix-only-if: defined(__ARM_MVE_PRESERVE_USER_NAMESPACE)

sets:
  all: int f16 f32
  numbers: short f32
  signed: s8 s16 s32
  unsigned: u8 u16 u32
  # By the size of a lane in memory.
  b: short
  h: s16 s32 u16 u32 f16
  w: s32 u32 f32
  d: s64 u64

helpers:
  P: T.predicate
  on(p): >
    __lw_lanes8(p) if T.bits == 8 else __lw_lanes16(p) if T.bits == 16 else __lw_lanes32(p) if T.bits == 32 else
    as(S, __lw_lanes32(p))
  predicate(lanes): __lw_predicate(as(u32.size(128), lanes) if T.bits == 64 else lanes)
  held(bits): E.narrow.narrow if T.bits == 4 * bits else E.narrow if T.bits == 2 * bits else E

include:
  - common.yaml
  - mve/memory.yaml
  - mve/gathers.yaml
  - mve/arithmetic.yaml
