# Nyuzi: 16 lanes of 32 bits, with masks in scalar registers.
include: [codegen/targets/nyuzi/nyuzi.h]
triples: ["nyuzi"]
syntax: !c "&nyuzi_syntax"
frames: !c "&nyuzi_frames"

machine:
  name: "nyuzi"
  pointer-bits: 32
  integer-bits: 32
  narrowest-lane-bits: 32
  max-lanes: {i1: 16, i8: 16, i16: 16, i32: 16, bf16: 16, f32: 16}
  refused: f16 | vf16 | f64 | vf64
  refused-ops: [OP_FMA]
  masks: MASKS_IN_BITS
  vector-registers: 32
  scalar-registers: 28
  stack-alignment: 64
  min-jump-table: 8

classes:
  # s23 is the scratch register of syntax.c and of the rules; gp may hold the address of the function's constants.
  - types: bool | sint | f32 | bf16
    registers: [s0..s27, gp, fp, sp, ra]
    allocatable: [s0..s22, s24..s27, fp]
    preserved: [s24..s27, gp, fp]
    min-spill-bytes: 4
    arguments: [s0..s7]
    results: [s0..s5]
    views:
      - {bits: 32, names: ["s0..27", "gp", "fp", "sp", "ra"]}
  - types: vint | vf32 | vbf16
    registers: [v0..v31]
    allocatable: [v0..v31]
    preserved: [v26..v31]
    min-spill-bytes: 64
    arguments: [v0..v7]
    results: [v0..v5]
    views:
      - {bits: 512, names: ["v0..31"]}

address-modes:
  - {min-offset: -16384, max-offset: 16383, slots: true}
  - {min-offset: -512, max-offset: 511, slots: true} # of a masked access

abi:
  classify: classify_nyuzi
  stack-alignment: 64
  stack-argument-bytes: 4
  variadic-on-stack: true
  returns-result-address: true
  byval-by-address: true
  frame-pointer: fp
