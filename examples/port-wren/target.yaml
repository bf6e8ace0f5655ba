# Wren: 8 lanes of 32 bits, and two operands to an instruction.
triples: ["wren"]

machine:
  name: "wren"
  pointer-bits: 32
  integer-bits: 32
  narrowest-lane-bits: 32
  max-lanes: {i1: 8, i8: 8, i16: 8, i32: 8, bf16: 8, f32: 8}
  refused: f16 | vf16 | f64 | vf64
  refused-ops: [OP_FMA]
  masks: MASKS_IN_LANES
  vector-registers: 16
  scalar-registers: 13
  stack-alignment: 32

classes:
  - types: i1 | sint | f32 | bf16
    registers: [r0..r11, fp, at, sp, lr]
    allocatable: [r0..r11, fp]
    preserved: [r8..r11, fp]
    arguments: [r0..r5]
    results: [r0..r3]
    min-spill-bytes: 4
    views: [{bits: 32, names: ["r0..11", "fp", "at", "sp", "lr"]}]
  - types: vint | vf32 | vbf16
    registers: [v0..v15]
    allocatable: [v0..v15]
    preserved: [v12..v15]
    arguments: [v0..v7]
    results: [v0..v3]
    min-spill-bytes: 32
    views: [{bits: 256, names: ["v0..15"]}]

address-modes:
  - {min-offset: -2048, max-offset: 2047, slots: true}

abi:
  stack-alignment: 32
  stack-argument-bytes: 4
  frame-pointer: fp

syntax: !Syntax
  comment: "#"
  register-prefix: "%"
  jump: "\tjump "
  trap: "\ttrap\n"
  templates: !Templates
    classes:
      - {move: "mov {d}, {a}", load: "ld{bits} {d}, {address}", store: "st{bits} {d}, {address}"}
      - {move: "mov {d}, {a}", load: "ld32 {d}, {address}", store: "st32 {d}, {address}"}
    address: "[{a}, {n}]"
    load-address: "lea {d}, {address}"
    constant: "li {d}, {n}"
    add: "add {d}, {a}"
    and: "and {d}, {a}"
    ret: "jump %lr"
    stack-pointer: sp
    return-address: lr
    scratch: at
