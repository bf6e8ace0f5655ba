; Up to LLVM 19, these were intrinsics. 1 + 3/256 and 1 + 1/256 lie halfway between two bf16, and go to the even one.
; REQUIRES: aarch64
; RUN: vrun %s one 1.01171875 | vcheck --check-prefix ONE %s
; ONE: 16258
; RUN: vrun %s halves | vcheck --check-prefix HALVES %s
; HALVES: [16256, 16258, -16384, 0, 0, 0, 0, 0]
; HALVES: [16256, 16258, -16384, 0, 16256, 16258, -16384, 0]
define i16 @one(float %x) {
  %r = call bfloat @llvm.aarch64.neon.bfcvt(float %x)
  %bits = bitcast bfloat %r to i16
  ret i16 %bits
}

define {<8 x i16>, <8 x i16>} @halves() {
  %x = freeze <4 x float> <float 1.00390625, float 1.01171875, float -2.0, float 0.0>
  %low = call <8 x bfloat> @llvm.aarch64.neon.bfcvtn(<4 x float> %x)
  %both = call <8 x bfloat> @llvm.aarch64.neon.bfcvtn2(<8 x bfloat> %low, <4 x float> %x)
  %low.bits = bitcast <8 x bfloat> %low to <8 x i16>
  %both.bits = bitcast <8 x bfloat> %both to <8 x i16>
  %first = insertvalue {<8 x i16>, <8 x i16>} poison, <8 x i16> %low.bits, 0
  %r = insertvalue {<8 x i16>, <8 x i16>} %first, <8 x i16> %both.bits, 1
  ret {<8 x i16>, <8 x i16>} %r
}
