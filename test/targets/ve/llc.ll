; The simulator also runs code that this project did not write: llc's, for operations that it gets right.
; REQUIRES: ve, llc-22
; RUN: llc-22 -mtriple=ve-unknown-linux-gnu -mattr=+vpu %s -o %t.llc.s
; RUN: vllc --target ve %s -o %t.s
; RUN: seq 1000 2000 | head -c 4096 > %t.in
; RUN: vrun %s sums in:%t.in | vcheck %s
; RUN: vrun --target ve %t.llc.s sums in:%t.in | vcheck %s
; RUN: vrun --target ve %t.s sums in:%t.in | vcheck %s
; RUN: for kind in ir llc ours; do cp %t.in %t.$kind; done
; RUN: vrun %s packed inout:%t.ir; vrun --target ve %t.llc.s packed inout:%t.llc; vrun --target ve %t.s packed inout:%t.ours
; RUN: not cmp -s %t.ir %t.in; cmp %t.ir %t.llc; cmp %t.ir %t.ours

; CHECK: {{^}}3112071075798762489{{$}}
define i64 @sums(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2048
  %a = load <256 x i64>, ptr %p, align 8
  %b = load <256 x i64>, ptr %q, align 8
  %product = mul <256 x i64> %a, %b
  %quotient = udiv <256 x i64> %product, %b
  %less = icmp slt <256 x i64> %a, %b
  %picked = select <256 x i1> %less, <256 x i64> %product, <256 x i64> %quotient
  %sum = call i64 @llvm.vector.reduce.add.v256i64(<256 x i64> %picked)
  ret i64 %sum
}

define void @packed(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2048
  %a = load <512 x i32>, ptr %p, align 8
  %b = load <512 x i32>, ptr %q, align 8
  %sum = add <512 x i32> %a, %b
  store <512 x i32> %sum, ptr %p, align 8
  ret void
}
