# NEC SX-Aurora VE: 256 elements of 64 bits, mask registers and a length register.
include: [codegen/codegen.h, codegen/targets/ve/ve.h]
triples: ["ve-"]
syntax: !c "&ve_syntax"
frames: !c "&ve_frames"
after-allocating: set_length_register
length: !LengthRegister
  {set: FORM_SET_LENGTH, set-large: FORM_SET_LARGE_LENGTH, max-immediate: 63, skip-if-zero: FORM_SKIP_IF_ZERO, resume: FORM_RESUME}

machine:
  name: "ve"
  pointer-bits: 64
  integer-bits: 64
  narrowest-lane-bits: 32
  max-lanes: {i1: 256, i8: 256, i16: 256, i32: 256, i64: 256, bf16: 256, f32: 256, f64: 256}
  refused: f16 | vf16
  masks: MASKS_IN_BITS
  has-length: true
  counts-elements: true
  extends-to-64: true
  index-scales: 1
  vector-registers: 64
  scalar-registers: 54
  stack-alignment: 16
  min-jump-table: 8
  before-splitting: !c "ve_pack_lanes"
  place-lanes: !c "ve_place_lanes"

classes:
  # s12 and s13 are the scratch registers of syntax.c and of the rules.
  - types: i1 | sint | sfloat | bf16
    registers: [s0..s63]
    allocatable: [s0..s7, s34..s63, s18..s33]
    preserved: [s9, s18..s33]
    min-spill-bytes: 8
    arguments: [s0..s7]
    results: [s0..s7]
    views:
      - {bits: 64, names: ["%s0..63"]}
  - types: vi1
    registers: [vm0..vm15]
    allocatable: [vm1..vm15]
    min-spill-bytes: 32
    arguments: [vm1..vm7]
    results: [vm1..vm7]
    views:
      - {bits: 256, names: ["%vm0..15"]}
  - types: vint | vfloat | vbf16
    registers: [v0..v63]
    allocatable: [v0..v63]
    min-spill-bytes: 2048
    arguments: [v0..v7]
    results: [v0..v7]
    views:
      - {bits: 16384, names: ["%v0..63"]}

address-modes:
  - {min-offset: -536870912, max-offset: 536870911, scales: 1, slots: true}

abi:
  stack-alignment: 16
  stack-argument-bytes: 8
  byval-by-address: true
  frame-pointer: s9
