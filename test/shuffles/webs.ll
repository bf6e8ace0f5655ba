; Lane-wise code between shuffles may work in another order of lanes, unless something else sees that order.
; buffers: out=i32 a=i32 b=i32
; n: 0
; REQUIRES: x86-avx2
; RUN: vllc --target x86-avx2 %s | vcheck %s
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  call void @complex_product(ptr %out, ptr %a, ptr %b)
  %out1 = getelementptr i32, ptr %out, i32 16
  call void @also_stored(ptr %out1, ptr %a, ptr %c)
  %out2 = getelementptr i32, ptr %out, i32 32
  call void @uneven_constant(ptr %out2, ptr %a)
  %out3 = getelementptr i32, ptr %out, i32 48
  call void @packed_and_zipped(ptr %out3, ptr %a, ptr %b)
  ret void
}

; CHECK-LABEL: complex_product:
; CHECK-NOT: {{vperm|vinsert}}
; CHECK: ret
define void @complex_product(ptr %out, ptr %a, ptr %b) {
  %a.all = load <16 x i32>, ptr %a, align 4
  %a.re = shufflevector <16 x i32> %a.all, <16 x i32> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %a.im = shufflevector <16 x i32> %a.all, <16 x i32> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %b.all = load <16 x i32>, ptr %b, align 4
  %b.re = shufflevector <16 x i32> %b.all, <16 x i32> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %b.im = shufflevector <16 x i32> %b.all, <16 x i32> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %rr = mul <8 x i32> %a.re, %b.re
  %ii = mul <8 x i32> %a.im, %b.im
  %ri = mul <8 x i32> %a.re, %b.im
  %ir = mul <8 x i32> %a.im, %b.re
  %re = sub <8 x i32> %rr, %ii
  %im = add <8 x i32> %ri, %ir
  %zip = shufflevector <8 x i32> %re, <8 x i32> %im, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x i32> %zip, ptr %out, align 4
  ret void
}

define void @also_stored(ptr %out, ptr %a, ptr %c) {
  %a.all = load <16 x i32>, ptr %a, align 4
  %a.re = shufflevector <16 x i32> %a.all, <16 x i32> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %a.im = shufflevector <16 x i32> %a.all, <16 x i32> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %re = add <8 x i32> %a.re, %a.im
  %im = sub <8 x i32> %a.re, %a.im
  store <8 x i32> %re, ptr %c, align 4
  %zip = shufflevector <8 x i32> %re, <8 x i32> %im, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x i32> %zip, ptr %out, align 4
  ret void
}

define void @uneven_constant(ptr %out, ptr %a) {
  %a.all = load <16 x i32>, ptr %a, align 4
  %a.re = shufflevector <16 x i32> %a.all, <16 x i32> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %a.im = shufflevector <16 x i32> %a.all, <16 x i32> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %re = add <8 x i32> %a.re, <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
  %im = sub <8 x i32> %a.re, %a.im
  %zip = shufflevector <8 x i32> %re, <8 x i32> %im, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x i32> %zip, ptr %out, align 4
  ret void
}

; CHECK-LABEL: packed_and_zipped:
; CHECK-NOT: {{vperm|vinsert}}
; CHECK: ret
define void @packed_and_zipped(ptr %out, ptr %a, ptr %b) {
  %x = load <16 x i32>, ptr %a, align 4
  %y = load <16 x i32>, ptr %b, align 4
  %x.low = trunc <16 x i32> %x to <16 x i16>
  %y.low = trunc <16 x i32> %y to <16 x i16>
  %less = icmp slt <16 x i16> %x.low, %y.low
  %product = mul <16 x i16> %x.low, %y.low
  %chosen = select <16 x i1> %less, <16 x i16> %product, <16 x i16> splat (i16 7)
  %zip = shufflevector <16 x i16> %chosen, <16 x i16> %y.low, <32 x i32> <i32 0, i32 16, i32 1, i32 17, i32 2, i32 18, i32 3, i32 19, i32 4, i32 20, i32 5, i32 21, i32 6, i32 22, i32 7, i32 23, i32 8, i32 24, i32 9, i32 25, i32 10, i32 26, i32 11, i32 27, i32 12, i32 28, i32 13, i32 29, i32 14, i32 30, i32 15, i32 31>
  store <32 x i16> %zip, ptr %out, align 4
  ret void
}
