# Connex-S: an array of 16-bit lanes. Scalars are variables of the C++ program that drives it.
include: [codegen/targets/connex/connex.h]
triples: ["connex"]
syntax: !c "&connex_syntax"
stored-only: vbf16

machine:
  name: "connex"
  pointer-bits: 64
  integer-bits: 64
  narrowest-lane-bits: 16
  max-lanes: {i1: 128, i8: 128, i16: 128, f16: 128, bf16: 128}
  fewest-lanes: 32
  most-lanes: 4096
  refused: vi64 | vf32 | vf64 | vptr
  masks: MASKS_IN_BITS
  masks-are-numbers: true
  has-remote-lanes: true
  has-length: true
  has-c-library: true
  vector-registers: 31
  scalar-registers: 64
  stack-alignment: 16
  before-splitting: !c "loop_over_ordered_lanes"

classes:
  - types: scalar
    registers: [s0..s63]
    allocatable: [s0..s63]
    preserved: [s16..s63]
    min-spill-bytes: 8
    arguments: [s0..s15]
    results: [s0, s1]
  # r31 is the scratch register of the rules. A spill slot is as large as the longest row.
  - types: vector
    registers: [r0..r31]
    allocatable: [r0..r30]
    min-spill-bytes: 8192
    arguments: [r0..r15]
    results: [r0..r15]

abi:
  stack-alignment: 1073741824 # the C++ compiler aligns the slots
  stack-argument-bytes: 8
  byval-by-address: true
