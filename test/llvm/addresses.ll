; RUN: vopt %s | vcheck %s

target datalayout = "e-m:e-p:32:32-i128:128-f64:32:64-n8:16:32-S128"

%struct.Outer = type { i8, double, [4 x %struct.Inner] }
%struct.Inner = type { i16, ptr }

; The constant steps become one, after the index. A double is aligned to 4 in this layout.
; CHECK-LABEL: func @member(
; CHECK: [[STEP:%[0-9]+]] = shl nsw i32 %1, 3
; CHECK-NEXT: [[ELEMENT:%[0-9]+]] = ptradd ptr %0, [[STEP]]
; CHECK-NEXT: ptradd ptr [[ELEMENT]], 60
define ptr @member(ptr %p, i32 %i) {
  %q = getelementptr inbounds %struct.Outer, ptr %p, i32 1, i32 2, i32 %i, i32 1
  ret ptr %q
}

; CHECK-LABEL: func @narrow_offsets(
; CHECK-NOT: sext
; CHECK: gather v8f32 %0, %1, scale 4, signed, mask %2, else %3
define <8 x float> @narrow_offsets(ptr %p, <8 x i16> %i, <8 x i1> %m, <8 x float> %old) {
  %wide = sext <8 x i16> %i to <8 x i32>
  %q = getelementptr float, ptr %p, <8 x i32> %wide
  %x = call <8 x float> @llvm.masked.gather.v8f32.v8p0(<8 x ptr> align 4 %q, <8 x i1> %m, <8 x float> %old)
  ret <8 x float> %x
}

; The alignment as an argument, as up to LLVM 21.
; CHECK-LABEL: func @addresses(
; CHECK: scatter v4i32 %0, %1, align 2, mask %2
; CHECK: store v4i32 %0, %3, align 16, mask %2
define void @addresses(<4 x i32> %x, <4 x ptr> %q, <4 x i1> %m, ptr %p) {
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %x, <4 x ptr> %q, i32 2, <4 x i1> %m)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr %p, i32 16, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: func @copies(
; CHECK: load v8i32 %1
; CHECK: load i16
; CHECK: store v8i32
; CHECK: store i16
; CHECK: call @memmove(%0, %1, %2)
define void @copies(ptr %to, ptr %from, i32 %n) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 34, i1 false)
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %n, i1 false)
  ret void
}

; CHECK-LABEL: func @scalable(
; CHECK: splat vx4i16 %1
; CHECK: vscale i32
define ptr @scalable(ptr %p, i16 %x) {
  %one = insertelement <vscale x 4 x i16> poison, i16 %x, i64 0
  %all = shufflevector <vscale x 4 x i16> %one, <vscale x 4 x i16> poison, <vscale x 4 x i32> zeroinitializer
  store <vscale x 4 x i16> %all, ptr %p
  %next = getelementptr <vscale x 4 x i16>, ptr %p, i32 1
  ret ptr %next
}
