target triple = "connex"

; out[i] = a[i] / 7
define void @sevenths(ptr %out, ptr %a, i32 %n) {
entry:
  %vscale = call i32 @llvm.vscale.i32()
  %step = mul i32 %vscale, 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %on = call <vscale x 8 x i1> @llvm.get.active.lane.mask.nxv8i1.i32(i32 %i, i32 %n)
  %pa = getelementptr i16, ptr %a, i32 %i
  %po = getelementptr i16, ptr %out, i32 %i
  %x = call <vscale x 8 x i16> @llvm.masked.load.nxv8i16.p0(ptr %pa, i32 2, <vscale x 8 x i1> %on, <vscale x 8 x i16> zeroinitializer)
  %y = sdiv <vscale x 8 x i16> %x, splat (i16 7)
  call void @llvm.masked.store.nxv8i16.p0(<vscale x 8 x i16> %y, ptr %po, i32 2, <vscale x 8 x i1> %on)
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @llvm.vscale.i32()
declare <vscale x 8 x i1> @llvm.get.active.lane.mask.nxv8i1.i32(i32, i32)
declare <vscale x 8 x i16> @llvm.masked.load.nxv8i16.p0(ptr, i32, <vscale x 8 x i1>, <vscale x 8 x i16>)
declare void @llvm.masked.store.nxv8i16.p0(<vscale x 8 x i16>, ptr, i32, <vscale x 8 x i1>)
