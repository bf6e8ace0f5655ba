; What clang's vectorizer makes for a machine with a length: records, a recurrence, and a sum that keeps its tail.
; buffers: out=i32 a=i32 b=i32
; n: 1 7 64 333
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 signext %n) {
entry:
  %count = zext i32 %n to i64
  %scale = call i32 @llvm.vscale.i32()
  %all = shl i32 %scale, 1
  br label %loop
loop:
  %done = phi i64 [ 0, %entry ], [ %further, %loop ]
  %left = phi i64 [ %count, %entry ], [ %rest, %loop ]
  %earlier = phi <vscale x 2 x i32> [ splat (i32 5), %entry ], [ %x, %loop ]
  %earlier_length = phi i32 [ %all, %entry ], [ %length, %loop ]
  %sums = phi <vscale x 2 x i32> [ zeroinitializer, %entry ], [ %kept, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %twice = shl nuw nsw i32 %length, 1
  %from = getelementptr [2 x i32], ptr %a, i64 %done
  %pairs = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %twice)
  %fields = call { <vscale x 2 x i32>, <vscale x 2 x i32> } @llvm.vector.deinterleave2.nxv4i32(<vscale x 4 x i32> %pairs)
  %x = extractvalue { <vscale x 2 x i32>, <vscale x 2 x i32> } %fields, 0
  %y = extractvalue { <vscale x 2 x i32>, <vscale x 2 x i32> } %fields, 1
  %before = call <vscale x 2 x i32> @llvm.experimental.vp.splice.nxv2i32(<vscale x 2 x i32> %earlier, <vscale x 2 x i32> %x, i32 -1, <vscale x 2 x i1> splat (i1 true), i32 %earlier_length, i32 %length)
  %second = call <vscale x 2 x i32> @llvm.experimental.vp.splice.nxv2i32(<vscale x 2 x i32> %y, <vscale x 2 x i32> %y, i32 0, <vscale x 2 x i1> splat (i1 true), i32 %length, i32 %length)
  %change = sub <vscale x 2 x i32> %x, %before
  %records = call <vscale x 4 x i32> @llvm.vector.interleave2.nxv4i32(<vscale x 2 x i32> %second, <vscale x 2 x i32> %change)
  %to = getelementptr [2 x i32], ptr %out, i64 %done
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %records, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %twice)
  %more = add <vscale x 2 x i32> %sums, %y
  %kept = call <vscale x 2 x i32> @llvm.vp.merge.nxv2i32(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x i32> %more, <vscale x 2 x i32> %sums, i32 %length)
  %step = zext i32 %length to i64
  %further = add i64 %done, %step
  %rest = sub i64 %left, %step
  %is_over = icmp eq i64 %rest, 0
  br i1 %is_over, label %end, label %loop
end:
  %sum = call i32 @llvm.vector.reduce.add.nxv2i32(<vscale x 2 x i32> %kept)
  store i32 %sum, ptr %b
  ret void
}
