; The inner loop's pointer starts at an address made from the outer counter, which therefore may not count down.
; buffers: out=i32 a=i32
; n: 1 2 5
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
entry:
  %rows = zext i32 %n to i64
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %row.next, %row.done ]
  %before = phi i32 [ 0, %entry ], [ %sum.next, %row.done ]
  %start = getelementptr [256 x i32], ptr %a, i64 %row
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ %before, %outer ], [ %sum.next, %inner ]
  %p = getelementptr [16 x i32], ptr %start, i64 %i
  %x = load i32, ptr %p
  %scaled = mul i32 %sum, 31
  %sum.next = add i32 %scaled, %x
  %i.next = add nuw nsw i64 %i, 1
  %full = icmp eq i64 %i.next, 16
  br i1 %full, label %row.done, label %inner
row.done:
  %row.next = add nuw nsw i64 %row, 1
  %last = icmp eq i64 %row.next, %rows
  br i1 %last, label %exit, label %outer
exit:
  store i32 %sum.next, ptr %out
  ret void
}
