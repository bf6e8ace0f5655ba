# RV64GCV with the LP64D convention, for vector registers of any size from 128 bits.
include: [codegen/targets/riscv-v/riscv.h, codegen/targets/riscv-v/encoding.h]
triples: ["riscv64-"]
syntax: !c "&riscv_syntax"
frames: !c "&riscv_frames"
encoder: !c "&riscv_encoder"
before-allocating: prepare_riscv_code
after-allocating: add_vector_settings

machine:
  name: "riscv-v"
  pointer-bits: 64
  integer-bits: 64
  narrowest-lane-bits: 8
  max-lanes: {i1: 128, i8: 128, i16: 64, i32: 32, i64: 16, f16: 64, bf16: 64, f32: 32, f64: 16}
  most-vscale: 128
  grouped-bits: 128
  masks: MASKS_IN_BITS
  has-length: true
  counts-elements: true
  extends-to-64: true
  has-c-library: true
  has-exceptions: true
  has-float-state: true
  vector-registers: 31
  scalar-registers: 24
  stack-alignment: 16
  min-jump-table: 5
  fields: {counts: !set [2, 3, 4], needs-alignment: true, least-bits: 16, most-bits: 1024, types: vint | vfloat | vf16 | vbf16}
  place-lanes: !c "riscv_place_lanes"

classes:
  # t5 and t6 are never allocated: they are the scratch registers of the rules and of frames. Nor is s0, the frame pointer.
  - types: i1 | sint
    registers: [zero, ra, sp, gp, tp, t0..t2, s0, s1, a0..a7, s2..s11, t3..t6]
    allocatable: [a5, a4, a3, a2, a1, a0, a6, a7, t0..t4, s1..s11]
    preserved: [s0..s11]
    min-spill-bytes: 8
    arguments: [a0..a7]
    results: [a0, a1]
    views:
      - {bits: 64, names: ["zero", "ra", "sp", "gp", "tp", "t0..2", "s0..1", "a0..7", "s2..11", "t3..6"]}
  - types: sfloat | f16 | bf16
    registers: [ft0..ft7, fs0, fs1, fa0..fa7, fs2..fs11, ft8..ft11]
    allocatable: [ft0..ft11, fa0..fa7, fs0..fs11]
    preserved: [fs0..fs11]
    min-spill-bytes: 8
    arguments: [fa0..fa7]
    results: [fa0, fa1]
    views:
      - {bits: 64, names: ["ft0..7", "fs0..1", "fa0..7", "fs2..11", "ft8..11"]}
  - types: vector
    registers: [v0..v31]
    allocatable: [v8..v31, v1..v7, v0]
    preserved-if-scalable: [v1..v7, v24..v31]
    forms-groups: true
    only-masks: !set [v0]
    min-spill-bytes: 16
    views:
      - {bits: 128, names: ["v0..31"]}

address-modes:
  - {min-offset: -2048, max-offset: 2047, slots: true}

abi:
  classify: classify_lp64d
  stack-alignment: 16
  stack-argument-bytes: 8
  byval-by-address: true
  frame-pointer: s0
  base-pointer: s11
  landed: [a2, a3]

unwinding: !Unwinding
  numbers: [[], [0..31], [32..63], [96..127]]
  return-column: 1
  code-unit: 1
  data-unit: -4
  at-entry: [0x0c, 2, 0] # the frame's address is the stack pointer
  at-entry-size: 3
