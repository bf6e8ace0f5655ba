; RUN: vopt %s -o %t.vir
; RUN: for call in 'reshape' 'active 6' 'packed' 'classes' 'math 7.5' 'wide_lanes -1' 'mask_bits'; do vrun %t.vir $call; done | vcheck %s

; CHECK: 2, 20, 1, 30
define <4 x i32> @reshape() {
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  %back = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %steps)
  %both = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %back, <4 x i32> <i32 10, i32 20, i32 30, i32 40>)
  %low = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %both, i64 0)
  %high = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %both, i64 4)
  %middle = call <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32> %low, <4 x i32> %high, i32 -2)
  ret <4 x i32> %middle
}

; Lanes 6, 7 and 8 are below 9, and the length stops after two.
; CHECK-NEXT: {{^}}103{{$}}
define i32 @active(i32 %base) {
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %base, i32 9)
  %sum = call i32 @llvm.vp.reduce.add.v4i32(i32 100, <4 x i32> <i32 1, i32 2, i32 4, i32 8>, <4 x i1> %on, i32 2)
  ret i32 %sum
}

; CHECK-NEXT: 2, 9, 9, 4
define <4 x i16> @packed() {
  %p = alloca [2 x i16]
  call void @llvm.masked.compressstore.v4i16(<4 x i16> <i16 1, i16 2, i16 3, i16 4>, ptr %p, <4 x i1> <i1 0, i1 1, i1 0, i1 1>)
  %x = call <4 x i16> @llvm.masked.expandload.v4i16(ptr %p, <4 x i1> <i1 true, i1 false, i1 false, i1 true>, <4 x i16> splat (i16 9))
  ret <4 x i16> %x
}

; Any NaN, negative zero or positive infinity.
; CHECK-NEXT: 1, 1, 0, 1, 0, 0
define <6 x i8> @classes() {
  %is = call <6 x i1> @llvm.is.fpclass.v6f32(<6 x float> <float 0xFFF8000000000000, float -0.0, float 0.0, float 0x7FF0000000000000, float 0xFFF0000000000000, float 1.0>, i32 547)
  %bytes = zext <6 x i1> %is to <6 x i8>
  ret <6 x i8> %bytes
}

; CHECK-NEXT: 0.25, 4
define <2 x double> @math(double %x) {
  %first = insertelement <2 x double> <double poison, double 12.5>, double %x, i32 0
  %rest = frem <2 x double> %first, <double 5.5, double 4.0>
  %power = call <2 x double> @llvm.powi.v2f64.i32(<2 x double> %rest, i32 -2)
  ret <2 x double> %power
}

; CHECK-NEXT: 2, -2
define <2 x i64> @wide_lanes(i64 %x) {
  %v = insertelement <2 x i64> <i64 3, i64 poison>, i64 %x, i32 1
  %wide = zext <2 x i64> %v to <2 x i128>
  %product = mul <2 x i128> %wide, splat (i128 18446744073709551615)
  %high = lshr <2 x i128> %product, <i128 64, i128 64>
  %result = trunc <2 x i128> %high to <2 x i64>
  ret <2 x i64> %result
}

; CHECK-NEXT: {{^}}70{{$}}
define i32 @mask_bits() {
  %steps = call <200 x i16> @llvm.stepvector.v200i16()
  %on = icmp uge <200 x i16> %steps, splat (i16 70)
  %bits = bitcast <200 x i1> %on to i200
  %first = call i200 @llvm.cttz.i200(i200 %bits, i1 true)
  %result = trunc i200 %first to i32
  ret i32 %result
}
