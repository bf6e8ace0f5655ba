; Our code calls llc's, which has packed lanes and pairs of masks in LLVM's order, and trusts integers to be extended.
; REQUIRES: ve, llc-22
; RUN: llc-22 -mtriple=ve-unknown-linux-gnu -mattr=+vpu %S/inputs/callees.ll -o %t.llc.s
; RUN: vllc --target ve %s | cat - %t.llc.s > %t.s
; RUN: grep -v '^declare' %s | cat - %S/inputs/callees.ll > %t.ll
; RUN: seq 1000 3000 | head -c 8192 > %t.in; cp %t.in %t.ir; cp %t.in %t.ours
; RUN: vrun %t.ll vectors inout:%t.ir; vrun --target ve %t.s vectors inout:%t.ours
; RUN: not cmp -s %t.ir %t.in; cmp %t.ir %t.ours
; RUN: vrun --target ve %t.s integers 0x12345678fffffffe | vcheck %s

declare fastcc <512 x i32> @store_and_divide(ptr, <256 x i1>, <512 x i32>, <256 x i1>, <512 x i1>)
declare i64 @widen(i8 signext, i32 signext, i32 zeroext)

define void @vectors(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4096
  %x = load <512 x i32>, ptr %q, align 8
  %bits = and <512 x i32> %x, splat (i32 257)
  %on = icmp ne <512 x i32> %bits, zeroinitializer
  %y = call fastcc <512 x i32> @store_and_divide(ptr %p, <256 x i1> poison, <512 x i32> %bits, <256 x i1> poison, <512 x i1> %on)
  %kept = select <512 x i1> %on, <512 x i32> %y, <512 x i32> %x
  store <512 x i32> %kept, ptr %q, align 8
  ret void
}

; -2 + -2 + (2^32 - 2)
; CHECK: {{^}}4294967290{{$}}
define i64 @integers(i64 %bits) {
  %byte = trunc i64 %bits to i8
  %word = trunc i64 %bits to i32
  %sum = call i64 @widen(i8 signext %byte, i32 signext %word, i32 zeroext %word)
  ret i64 %sum
}
