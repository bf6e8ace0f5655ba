; Scalable types of several N, some wider than any register, agree on one vscale in its range.
; RUN: both-halves x86-avx2 %s
; RUN: both-halves aarch64 %s
; RUN: sed 's/vscale_range(1,16)/vscale_range(4,4)/' %s > four.ll; both-halves x86-avx2 four.ll; vrun four.ll scale | grep -x 4
; RUN: vrun %s main | grep -x 0
; RUN: vllc --target ve %s -o ve.s; vrun --target ve ve.s main | grep -x 0; vrun --target ve ve.s scale | grep -x 16
; RUN: both-halves riscv-v %s

define i32 @scale() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  ret i32 %v
}

define i32 @main() {
  %v = call i32 @scale()
  %none = icmp eq i32 %v, 0

  %ones = zext <vscale x 16 x i8> splat (i8 1) to <vscale x 16 x i32>
  %lanes = call i32 @llvm.vector.reduce.add.nxv16i32(<vscale x 16 x i32> %ones)
  %sixteens = mul i32 %v, 16
  %miscounted = icmp ne i32 %lanes, %sixteens

  ; The index of a scalable part is scaled too, and that of a fixed one is not.
  %steps = call <vscale x 8 x i32> @llvm.stepvector.nxv8i32()
  %upper = call <vscale x 4 x i32> @llvm.vector.extract.nxv4i32.nxv8i32(<vscale x 8 x i32> %steps, i64 4)
  %slot = alloca <vscale x 4 x i32>
  store <vscale x 4 x i32> %upper, ptr %slot
  %first = load i32, ptr %slot
  %fours = mul i32 %v, 4
  %misplaced = icmp ne i32 %first, %fours
  %pair = call <2 x i32> @llvm.vector.extract.v2i32.nxv8i32(<vscale x 8 x i32> %steps, i64 2)
  %third = extractelement <2 x i32> %pair, i32 0
  %moved = icmp ne i32 %third, 2

  %a = or i1 %none, %miscounted
  %b = or i1 %misplaced, %moved
  %wrong = or i1 %a, %b
  %status = zext i1 %wrong to i32
  ret i32 %status
}
