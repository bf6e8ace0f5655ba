# x86-64-v3 with the System V ABI, and x86-64-v4 as its next level.
include: [legalize/shuffles/table.h, codegen/targets/x86-avx2/x86.h, codegen/targets/x86-avx2/encoding.h,
          codegen/targets/x86-avx2/avx512/avx512.h]
triples: ["x86_64", "amd64"]
syntax: !c "&x86_avx2_syntax"
frames: !c "&x86_frames"
encoder: !c "&x86_encoder"
baseline-features: "sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 fma f16c bmi bmi2 lzcnt popcnt movbe crc32"
# Each with those that it implies. No processor has BW without the rest of x86-64-v4.
features:
  avx512f: []
  avx512cd: [avx512f]
  avx512bw: [avx512f, avx512cd, avx512dq, avx512vl]
  avx512dq: [avx512f]
  avx512vl: [avx512f]
  avx512vnni: [avx512f]
  avx512vbmi: [avx512f, avx512cd, avx512bw, avx512dq, avx512vl]
  avx512vbmi2: [avx512f, avx512cd, avx512bw, avx512dq, avx512vl]
  avx512vpopcntdq: [avx512f]
  avx512bitalg: [avx512f, avx512cd, avx512bw, avx512dq, avx512vl]
  avxvnni: []

machine:
  name: "x86-avx2"
  pointer-bits: 64
  integer-bits: 64
  narrowest-lane-bits: 8
  max-lanes: {i1: 32, i8: 32, i16: 16, i32: 8, i64: 4, f16: 16, bf16: 16, f32: 8, f64: 4}
  masks: MASKS_IN_LANES
  passed-vector: system_v_passed_vector
  has-c-library: true
  has-exceptions: true
  has-assembly: true
  has-float-state: true
  index-scales: 1 | 2 | 4 | 8
  vector-registers: 16
  scalar-registers: 15
  stack-alignment: 16
  min-jump-table: 5
  shuffles: !include shuffles.yaml

classes:
  - &general
    types: i1 | sint
    registers: [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8..r15]
    allocatable: [rax, rcx, rdx, rsi, rdi, r8..r11, rbx, r12..r15, rbp]
    preserved: [rbx, rbp, r12..r15]
    min-spill-bytes: 8
    arguments: [rdi, rsi, rdx, rcx, r8, r9]
    results: [rax, rdx, rcx]
    views:
      - {bits: 8, names: ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8..15b"]}
      - {bits: 16, names: ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8..15w"]}
      - {bits: 32, names: ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8..15d"]}
      - {bits: 64, names: ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8..15"]}
  - types: vector | sfloat | f16 | bf16
    registers: [xmm0..xmm15]
    allocatable: [xmm0..xmm15]
    subsets: [0, !set [xmm0..xmm15]]
    min-spill-bytes: 8
    arguments: [xmm0..xmm7]
    results: [xmm0..xmm3]
    views:
      - {bits: 128, names: ["xmm0..15"]}
      - {bits: 256, names: ["ymm0..15"]}

address-modes:
  - &anywhere {min-offset: -0x40000000, max-offset: 0x40000000, scales: 1 | 2 | 4 | 8, symbols: true, slots: true}
  # One element for 2, 4, 8 and 16 lanes.
  - *anywhere
  - *anywhere
  - *anywhere
  - *anywhere

abi:
  classify: classify_system_v
  stack-alignment: 16
  stack-argument-bytes: 8
  variadic-vector-count: rax
  returns-result-address: true
  frame-pointer: rbp
  base-pointer: r15
  landed: [rsi, rdi]
  va-list:
    - {offset: 0, value: VA_TAKEN, class: 1}
    - {offset: 4, value: VA_TAKEN, class: 2, addend: 48}
    - {offset: 8, value: VA_STACK}
    - {offset: 16, value: VA_SAVED}

inline-assembly: !c "&x86_inline_assembly"

properties: {type: 0xc0000002, attributes: [ATTRIBUTE_BRANCH_TARGETS, ATTRIBUTE_SHADOW_STACK]}

unwinding: !Unwinding
  numbers: [[], [0, 2, 1, 3, 7, 6, 4, 5, 8..15], [17..32, 67..82], [118..125]]
  return-column: 16
  code-unit: 1
  data-unit: -8
  at-entry: [0x0c, 7, 8, 0x90, 1] # the frame's address is 8 past rsp, and the return address lies just below it
  at-entry-size: 5

level:
  features: [avx512f, avx512cd, avx512bw, avx512dq, avx512vl]
  after-selecting: limit_to_low_registers
  machine:
    name: "x86-avx512"
    max-lanes: {i1: 64, i8: 64, i16: 32, i32: 16, i64: 8, f16: 32, bf16: 32, f32: 16, f64: 8}
    masks: MASKS_IN_BITS
    passes-masks-in-lanes: true
    passed-vector: system_v_passed_vector_512
    vector-registers: 32
    scale: build_vscalef
  classes:
    - *general
    - types: vint | vfloat | vf16 | vbf16 | sfloat | f16 | bf16
      registers: [xmm0..xmm31]
      allocatable: [xmm0..xmm31]
      subsets: [0, !set [xmm0..xmm15]]
      min-spill-bytes: 8
      arguments: [xmm0..xmm7]
      results: [xmm0..xmm3]
      views:
        - {bits: 128, names: ["xmm0..31"]}
        - {bits: 256, names: ["ymm0..31"]}
        - {bits: 512, names: ["zmm0..31"]}
    # No instruction can run under k0.
    - types: vi1
      registers: [k0..k7]
      allocatable: [k1..k7]
      min-spill-bytes: 8
      views:
        - {bits: 64, names: ["k0..7"]}
