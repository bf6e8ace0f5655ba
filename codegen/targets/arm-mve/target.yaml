# Armv8.1-M with Helium, as on the Cortex-M55, with the hard-float ABI.
include: [codegen/targets/arm-mve/mve.h]
triples: ["thumbv8.1m", "armv8.1m", "armv8.1-m", "thumbv8.1m.main", "armv8.1m.main", "armv8.1-m.main"]
syntax: !c "&arm_mve_syntax"
frames: !c "&arm_mve_frames"
flushes-denormals: true

machine:
  name: "arm-mve"
  pointer-bits: 32
  integer-bits: 32
  narrowest-lane-bits: 32
  spread-bits: 128
  max-lanes: {i1: 16, i8: 16, i16: 8, i32: 4, f16: 8, bf16: 8, f32: 4, f64: 1}
  masks: MASKS_IN_BITS
  loops: !c "&mve_loops"
  fields: {counts: !set [2, 4], least-bits: 128, needs-alignment: true, types: vi8 | vi16 | vi32 | vf16 | vbf16 | vf32}
  groups-arguments: true
  passed-vector: aapcs32_passed_vector
  returns-in-memory: aapcs32_returns_in_memory
  has-c-library: true
  vector-registers: 8
  scalar-registers: 13
  stack-alignment: 8
  min-jump-table: 5

classes:
  # r12 is the scratch register of frames.c and of the rules.
  - types: bool | sint
    registers: [r0..r12, sp, lr, pc]
    allocatable: [r0..r11, lr]
    preserved: [r4..r11]
    subsets:
      SUBSET_LOW: !set [r0..r7]
      SUBSET_EVEN: !set [r0, r2, r4, r6, r8, r10, lr]
      SUBSET_ODD: !set [r1, r3, r5, r7, r9, r11]
    min-spill-bytes: 4
    arguments: [r0..r3]
    results: [r0..r3]
    views:
      - {bits: 32, names: ["r0..12", "sp", "lr", "pc"]}
  # A scalar float has a vector register to itself.
  - types: vint | float | half
    registers: [q0..q7]
    allocatable: [q0..q7]
    preserved: [q4..q7]
    min-spill-bytes: 4
    arguments: [q0..q3]
    results: [q0..q3]
    views:
      - {bits: 32, pieces: 4, names: ["s0..31"]}
      - {bits: 64, pieces: 2, names: ["d0..15"]}
      - {bits: 128, names: ["q0..7"]}
  - registers: [p0]

states:
  - {reg: p0, set: FORM_SET_PREDICATE, save: FORM_SAVE_PREDICATE}

passes: arm_mve_passes
after-selecting: mve_note_tail_loop

merges-accesses: true
address-modes:
  - {min-offset: -255, max-offset: 4095, scales: 1 | 2 | 4 | 8, index-excludes-offset: true, slots: true, min-step: -255, max-step: 255,
     paired-mode: MODE_FLOAT}
  # MODE_FLOAT, MODE_VECTOR, MODE_WIDENING and MODE_BARE
  - {min-offset: -255, max-offset: 255, offset-is-scaled: true, slots: true}
  - {min-offset: -127, max-offset: 127, offset-is-scaled: true, slots: true, min-step: -127, max-step: 127, step-is-scaled: true}
  - {min-offset: -127, max-offset: 127, offset-is-scaled: true, min-step: -127, max-step: 127, step-is-scaled: true}
  - {min-step: 1, max-step: 1, step-is-scaled: true}

abi:
  classify: classify_aapcs32
  stack-alignment: 8
  stack-argument-bytes: 4
  move-word: FORM_MOVE_WORD
  move-doubleword: FORM_MOVE_DOUBLEWORD
  move-across: FORM_MOVE_ACROSS
  frame-pointer: r7
