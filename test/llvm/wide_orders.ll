; Orders of 128 bits, whose high words are often equal, and the overflow of their sums.
; buffers: out=i8 a=i64:-1..1 b=i64:-1..1
; n: 200
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %join]
  %p = getelementptr i128, ptr %a, i32 %i
  %q = getelementptr i128, ptr %b, i32 %i
  %x = load i128, ptr %p
  %y = load i128, ptr %q
  %to = getelementptr [8 x i8], ptr %out, i32 %i
  %slt = icmp slt i128 %x, %y
  store i1 %slt, ptr %to
  %ule = icmp ule i128 %x, %y
  %to1 = getelementptr i8, ptr %to, i32 1
  store i1 %ule, ptr %to1
  %large = shl i128 %x, 63
  %other = lshr i128 %y, 1
  %sum = call {i128, i1} @llvm.sadd.with.overflow.i128(i128 %other, i128 %large)
  %wraps = extractvalue {i128, i1} %sum, 1
  %to2 = getelementptr i8, ptr %to, i32 2
  store i1 %wraps, ptr %to2
  %sgt = icmp sgt i128 %large, %y
  br i1 %sgt, label %greater, label %join
greater:
  %to3 = getelementptr i8, ptr %to, i32 3
  store i8 7, ptr %to3
  br label %join
join:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
