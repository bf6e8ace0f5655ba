; RUN: both-halves x86-avx2 %s
; RUN: both-halves aarch64 %s
; All uses of a freeze see one value, so clamping it gives less than 16.
define i32 @clamp_slot(i32 %junk) noinline {
  %p = alloca i32
  %u = load i32, ptr %p
  %f = freeze i32 %u
  %ok = icmp ult i32 %f, 16
  br i1 %ok, label %yes, label %no
yes:
  ret i32 %f
no:
  ret i32 0
}
define i32 @clamp_lane(<4 x i32> %v) noinline {
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  %f = freeze <4 x i32> %s
  %e = extractelement <4 x i32> %f, i32 1
  %ok = icmp ult i32 %e, 16
  br i1 %ok, label %yes, label %no
yes:
  ret i32 %e
no:
  ret i32 0
}
define i32 @same_lane(<4 x i32> %v, ptr %p) noinline {
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  %f = freeze <4 x i32> %s
  store <4 x i32> %f, ptr %p, align 4
  %e = extractelement <4 x i32> %f, i32 1
  ret i32 %e
}
define void @same_const(ptr %p, ptr %q, i32 %x) noinline {
  %s = insertelement <4 x i32> poison, i32 %x, i32 0
  %f = freeze <4 x i32> %s
  store <4 x i32> %f, ptr %p, align 4
  %e = extractelement <4 x i32> %f, i32 2
  store i32 %e, ptr %q
  ret void
}
