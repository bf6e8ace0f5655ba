; What LLVM knows about values and accesses carries over.
; RUN: vopt %s | vcheck %s

; CHECK-LABEL: func @flags(%0: ptr noalias
; CHECK: load volatile
; CHECK: add nsw
; CHECK: trunc nuw
; CHECK: fmul contract
; CHECK: fadd contract
; CHECK: fdiv nnan arcp
define float @flags(ptr noalias noundef captures(none) dereferenceable(8) %p, float nofpclass(nan) %x) #0 {
  %a = load volatile i32, ptr %p, align 8, !tbaa !0, !noundef !{}
  %b = add nsw i32 %a, 1
  %c = trunc nuw i32 %b to i16
  %d = uitofp nneg i16 %c to float
  %e = tail call float @llvm.fmuladd.f32(float %d, float %x, float 1.5e+00) #0
  %f = fdiv nnan arcp float %e, %x
  ret float %f
}

; The call does not repeat signext, but the callee's counts.
; CHECK-LABEL: func @extends(%0: i32) -> i32
; CHECK: [[BYTE:%[0-9]+]] = trunc i8 %0
; CHECK: [[SENT:%[0-9]+]] = sext i32 [[BYTE]]
; CHECK: call i32 @takes_char([[SENT]])
; CHECK: zext i32
define zeroext i1 @extends(i8 signext %c) {
  %r = call i1 @takes_char(i8 %c)
  ret i1 %r
}
declare zeroext i1 @takes_char(i8 signext)

; CHECK-LABEL: func @structs(%0: ptr sret, %1: ptr byval 24 align 8)
; CHECK: call i32 @printf(%0, ..., f64 1.0)
define void @structs(ptr sret({ i64, i64, i64 }) %out, ptr byval({ i64, i64, i64 }) align 8 %in) {
  call i32 (ptr, ...) @printf(ptr %out, double 1.0)
  ret void
}
declare i32 @printf(ptr, ...)

attributes #0 = { nounwind "target-cpu"="x86-64-v3" }
!0 = !{!"int"}
