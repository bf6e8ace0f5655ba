# Armv8-A with NEON and the AAPCS64 of Linux.
include: [legalize/shuffles/table.h, codegen/targets/aarch64/sve/sve.h, codegen/targets/aarch64/sve/encoding.h]
triples: ["aarch64-", "arm64-"]
syntax: !c "&aarch64_syntax"
frames: !c "&aarch64_frames"
encoder: !c "&aarch64_encoder"
baseline-features: "neon fp-armv8"
features: {dotprod: [], fullfp16: [], i8mm: [], sve: [fullfp16], sve2: [sve, dotprod, fullfp16]}

machine:
  name: "aarch64"
  pointer-bits: 64
  integer-bits: 64
  narrowest-lane-bits: 8
  max-lanes: {i1: 16, i8: 16, i16: 8, i32: 4, i64: 2, f16: 8, bf16: 8, f32: 4, f64: 2}
  masks: MASKS_IN_LANES
  passed-vector: aapcs64_passed_vector
  has-c-library: true
  has-exceptions: true
  has-assembly: true
  has-float-state: true
  vector-registers: 32
  scalar-registers: 28
  stack-alignment: 16
  min-jump-table: 5
  fields: {counts: !set [2, 3, 4], least-bits: 64, types: vint | vfloat | vf16 | vbf16}
  shuffles: !include shuffles.yaml

classes:
  # x16 is never allocated: it reaches labels, and offsets that no immediate holds. Nor is x18, which some systems
  # keep for themselves. Number 31 is the stack pointer.
  - &general
    types: i1 | sint
    registers: [x0..x30, sp]
    allocatable: [x8..x15, x17, x7, x6, x5, x4, x3, x2, x1, x0, x19..x29]
    preserved: [x19..x29]
    min-spill-bytes: 8
    arguments: [x0..x7]
    results: [x0..x7]
    views:
      - {bits: 32, names: ["w0..30", "wsp"]}
      - {bits: 64, names: ["x0..30", "sp"]}
  - types: vector | sfloat | f16 | bf16
    registers: [v0..v31]
    allocatable: [v0..v7, v16..v31, v8..v15]
    preserved: [v8..v15]
    preserved-bits: 64
    subsets: {SUBSET_LOW: !set [v0..v15]} # the 16-bit elements that multiply
    min-spill-bytes: 8
    arguments: [v0..v7]
    results: [v0..v7]
    views: &scalars
      - {bits: 8, names: ["b0..31"]}
      - {bits: 16, names: ["h0..31"]}
      - {bits: 32, names: ["s0..31"]}
      - {bits: 64, names: ["d0..31"]}
      - {bits: 128, names: ["q0..31"]}

address-modes: # in the order of AddressForm
  - {max-offset: 4095, offset-is-scaled: true, scales: 1 | 2 | 4 | 8 | 16, index-excludes-offset: true, extends-index: true,
     slots: true, alternative: ADDRESS_UNSCALED, paired-mode: ADDRESS_PAIRED, min-step: -256, max-step: 255}
  - {min-offset: -256, max-offset: 255, slots: true, paired-mode: ADDRESS_PAIRED, min-step: -256, max-step: 255}
  - {min-offset: -64, max-offset: 63, offset-is-scaled: true, min-step: -64, max-step: 63, step-is-scaled: true}
  - {min-step: 1, max-step: 1, step-is-scaled: true}
  - &no_offset {min-offset: 1, max-offset: 0} # nothing merges with these two
  - *no_offset
merges-accesses: true

abi:
  classify: classify_aapcs64
  stack-alignment: 16
  stack-argument-bytes: 8
  result-address: x8
  frame-pointer: x29
  base-pointer: x28
  landed: [x9, x10]
  va-list:
    - {offset: 0, value: VA_STACK}
    - {offset: 8, value: VA_SAVED, addend: 64}
    - {offset: 16, value: VA_SAVED, addend: 192}
    - {offset: 24, value: VA_TAKEN, class: 1, addend: -64}
    - {offset: 28, value: VA_TAKEN, class: 2, addend: -128}

passes: aarch64_passes

inline-assembly: !c "&aarch64_inline_assembly"

properties:
  type: 0xc0000000
  attributes: [ATTRIBUTE_BRANCH_TARGETS, ATTRIBUTE_SIGN_RETURN | ATTRIBUTE_SIGN_RETURN_IF_CALLS, ATTRIBUTE_SHADOW_STACK]

unwinding: !Unwinding
  numbers: [[], [0..31], [64..95]]
  return-column: 30
  code-unit: 4
  data-unit: -8
  at-entry: [0x0c, 31, 0] # the frame's address is the stack pointer
  at-entry-size: 3

level:
  features: [sve, sve2]
  machine:
    name: "aarch64-sve"
    most-vscale: 16
    loops: !c "&sve_loops"
  classes:
    - *general
    - types: vint | vfloat | vf16 | vbf16 | sfloat | f16 | bf16
      registers: [v0..v31]
      allocatable: [v0..v7, v24..v31, v16..v23, v8..v15]
      preserved: [v8..v15]
      preserved-bits: 64
      preserved-if-scalable: [v8..v23]
      subsets: {SUBSET_LOW: !set [v0..v15]}
      min-spill-bytes: 8
      arguments: [v0..v7]
      results: [v0..v7]
      views: *scalars
    - types: vi1
      registers: [p0..p15]
      allocatable: [p0..p15]
      preserved-if-scalable: [p4..p15]
      subsets: {SUBSET_LOW: !set [p0..p7]} # those that can govern most instructions
      min-spill-bytes: 2
      arguments: [p0..p3]
      results: [p0..p3]
      views:
        - {bits: 16, names: ["p0..15"]}
