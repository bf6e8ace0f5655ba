header: arm_bf16.h
summary: The scalar type `bfloat16_t`, and its conversions.
include: [common.yaml]

intrinsics:
- define: bf16 vcvth_bf16_f32(f32 a)
  body: to_bfloat(a)
- define: f32 vcvtah_f32_bf16(bf16 a)
  body: from_bfloat(a)
