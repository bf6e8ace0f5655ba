; Each of these shows where it found its lanes.
define fastcc <512 x i32> @store_and_divide(ptr %p, <256 x i1> %unused, <512 x i32> %x, <256 x i1> %too, <512 x i1> %on) {
  %q = getelementptr i8, ptr %p, i64 2048
  %y = load <512 x i32>, ptr %q, align 8
  store <512 x i32> %x, ptr %p, align 8
  %quotient = call <512 x i32> @llvm.vp.sdiv.v512i32(<512 x i32> %y, <512 x i32> %x, <512 x i1> %on, i32 512)
  ret <512 x i32> %quotient
}

define i64 @widen(i8 signext %a, i32 signext %b, i32 zeroext %c) {
  %x = sext i8 %a to i64
  %y = sext i32 %b to i64
  %z = zext i32 %c to i64
  %partial = add i64 %x, %y
  %sum = add i64 %partial, %z
  ret i64 %sum
}
