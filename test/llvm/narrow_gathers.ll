; A gather or scatter through a getelementptr of extended indices keeps them narrow, whatever the target.
; buffers: out=i16 a=i16 b=i16:0..4000 c=i16:-2000..2000
; n: 0
; RUN: for target in $(vllc --list-targets); do vopt --target $target %s | vcheck %s; done
; RUN: if vllc --list-targets | grep -x arm-mve; then vllc --target arm-mve %s | vcheck --check-prefix MVE %s; fi

; CHECK-LABEL: func @unsigned_indices(
; CHECK-NOT: zext
; CHECK: gather v8i16 %0, %1, scale 2
; MVE-LABEL: unsigned_indices:
; MVE-NEXT: vldrh.u16 q1, [r0, q0, uxtw #1]
; MVE-NEXT: vmov q0, q1
; MVE-NEXT: bx lr
define <8 x i16> @unsigned_indices(ptr %table, <8 x i16> %indices) {
  %wide = zext <8 x i16> %indices to <8 x i64>
  %places = getelementptr i16, ptr %table, <8 x i64> %wide
  %x = call <8 x i16> @llvm.masked.gather.v8i16.v8p0(<8 x ptr> align 2 %places, <8 x i1> splat (i1 true), <8 x i16> poison)
  ret <8 x i16> %x
}

; CHECK-LABEL: func @signed_indices(
; CHECK-NOT: sext
; CHECK: scatter v8i16 %2, %0, %1, scale 2, signed, mask
; MVE-LABEL: signed_indices:
; MVE-NOT: vstr
; MVE: vstrht.16 q1, [{{r[0-9]+}}, {{q[0-7]}}, uxtw #1]
; MVE-NEXT: bx lr
define void @signed_indices(ptr %table, <8 x i16> %indices, <8 x i16> %x) {
  %wide = sext <8 x i16> %indices to <8 x i32>
  %places = getelementptr i16, ptr %table, <8 x i32> %wide
  %on = icmp sgt <8 x i16> %x, zeroinitializer
  call void @llvm.masked.scatter.v8i16.v8p0(<8 x i16> %x, <8 x ptr> align 2 %places, <8 x i1> %on)
  ret void
}

define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  %from = load <8 x i16>, ptr %b
  %to = load <8 x i16>, ptr %c
  %x = call <8 x i16> @unsigned_indices(ptr %a, <8 x i16> %from)
  %middle = getelementptr i8, ptr %out, i32 8192
  call void @signed_indices(ptr %middle, <8 x i16> %to, <8 x i16> %x)
  ret void
}
