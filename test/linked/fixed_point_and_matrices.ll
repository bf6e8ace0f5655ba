; Fixed-point arithmetic rounds down and saturates, and matrices lie column after column.
; RUN: both-halves x86-avx2 %s
; RUN: both-halves aarch64 %s
; RUN: both-halves arm-mve %s
define void @fixed(ptr %out, i16 signext %a, i16 signext %b) {
  %r0 = call i16 @llvm.smul.fix.i16(i16 %a, i16 %b, i32 8)
  %p0 = getelementptr i16, ptr %out, i32 0
  store i16 %r0, ptr %p0
  %r1 = call i16 @llvm.smul.fix.sat.i16(i16 %a, i16 %b, i32 8)
  %p1 = getelementptr i16, ptr %out, i32 1
  store i16 %r1, ptr %p1
  %r2 = call i16 @llvm.umul.fix.i16(i16 %a, i16 %b, i32 8)
  %p2 = getelementptr i16, ptr %out, i32 2
  store i16 %r2, ptr %p2
  %r3 = call i16 @llvm.umul.fix.sat.i16(i16 %a, i16 %b, i32 8)
  %p3 = getelementptr i16, ptr %out, i32 3
  store i16 %r3, ptr %p3
  %r4 = call i16 @llvm.sdiv.fix.i16(i16 %a, i16 %b, i32 8)
  %p4 = getelementptr i16, ptr %out, i32 4
  store i16 %r4, ptr %p4
  %r5 = call i16 @llvm.sdiv.fix.sat.i16(i16 %a, i16 %b, i32 8)
  %p5 = getelementptr i16, ptr %out, i32 5
  store i16 %r5, ptr %p5
  %r6 = call i16 @llvm.udiv.fix.i16(i16 %a, i16 %b, i32 8)
  %p6 = getelementptr i16, ptr %out, i32 6
  store i16 %r6, ptr %p6
  %r7 = call i16 @llvm.udiv.fix.sat.i16(i16 %a, i16 %b, i32 8)
  %p7 = getelementptr i16, ptr %out, i32 7
  store i16 %r7, ptr %p7
  ret void
}

; The transpose of a 2 by 3 matrix times a 3 by 4 one. Columns lie `stride` apart.
define void @product(ptr %out, ptr %left, ptr %right, i32 %stride) {
  %a = call <6 x float> @llvm.matrix.column.major.load.v6f32.i32(ptr %left, i32 %stride, i1 false, i32 2, i32 3)
  %b = call <12 x float> @llvm.matrix.column.major.load.v12f32.i32(ptr %right, i32 %stride, i1 false, i32 3, i32 4)
  %c = call <8 x float> @llvm.matrix.multiply.v8f32.v6f32.v12f32(<6 x float> %a, <12 x float> %b, i32 2, i32 3, i32 4)
  %t = call <8 x float> @llvm.matrix.transpose.v8f32(<8 x float> %c, i32 2, i32 4)
  call void @llvm.matrix.column.major.store.v8f32.i32(<8 x float> %t, ptr %out, i32 %stride, i1 false, i32 4, i32 2)
  ret void
}
