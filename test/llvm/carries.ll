; Sums of several limbs, and products without carries at a plain, an odd and a wide width.
; buffers: out=i64 a=i64 b=i64
; n: 0
; RUN: vrun %s square -1 | xargs | grep -x '6148914691236517205 6148914691236517205'
define i128 @square(i64 %x) {
  %wide = zext i64 %x to i128
  %product = call i128 @llvm.clmul.i128(i128 %wide, i128 %wide)
  ret i128 %product
}

define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  %x = load i256, ptr %a
  %y = load i256, ptr %b
  %sum = add i256 %x, %y
  %difference = sub i256 %x, %y
  %mixed = call i256 @llvm.clmul.i256(i256 %sum, i256 %difference)
  store i256 %mixed, ptr %out
  %p = trunc i256 %x to i20
  %q = trunc i256 %y to i20
  %odd = call i20 @llvm.clmul.i20(i20 %p, i20 %q)
  %word = zext i20 %odd to i32
  %plain = call i32 @llvm.clmul.i32(i32 %word, i32 %word)
  %next = getelementptr i256, ptr %out, i32 1
  store i32 %plain, ptr %next
  ret void
}
