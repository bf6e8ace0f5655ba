; A jump table whose edges carry different values into a cycle with two entries, and symbols with awkward names.
; buffers: out=i32 a=i32
; n: 0 1 2 3 4 5 6 7 40

@"odd name" = internal constant [2 x i32] [i32 11, i32 13]
@s0 = internal constant ptr @"odd name"

define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
entry:
  %v = load <16 x i32>, ptr %a, align 64
  %table = load volatile ptr, ptr @s0
  %seed = load i32, ptr %table
  switch i32 %n, label %left [ i32 0, label %right  i32 1, label %done  i32 2, label %other  i32 3, label %right
                               i32 4, label %other  i32 5, label %done  i32 6, label %right ]
other:
  %doubled = add <16 x i32> %v, %v
  br label %right
left:
  %lv = phi <16 x i32> [ %v, %entry ], [ %rw, %right ]
  %li = phi i32 [ %seed, %entry ], [ %rj, %right ]
  %lw = mul <16 x i32> %lv, %v
  %lj = add i32 %li, 3
  %more = icmp ult i32 %lj, %n
  br i1 %more, label %right, label %done
right:
  %rv = phi <16 x i32> [ %v, %entry ], [ %v, %entry ], [ %v, %entry ], [ %doubled, %other ], [ %lw, %left ]
  %ri = phi i32 [ %n, %entry ], [ %n, %entry ], [ %n, %entry ], [ 1, %other ], [ %lj, %left ]
  %rw = add <16 x i32> %rv, %v
  %rj = add i32 %ri, 1
  br label %left
done:
  %result = phi <16 x i32> [ zeroinitializer, %entry ], [ zeroinitializer, %entry ], [ %lw, %left ]
  store <16 x i32> %result, ptr %out, align 64
  ret void
}
