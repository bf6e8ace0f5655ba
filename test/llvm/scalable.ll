; With no target, types of any N stay scalable. They run at any size, and compile to what they would have with a target.
; RUN: vopt %s -o %t.vir; vcheck %s < %t.vir
; RUN: for bits in 128 384 4096; do vrun --vector-bits $bits %s check | grep -x 1; done
; RUN: vrun --vector-bits 384 %t.vir bytes_in_a_step | grep -x 48
; RUN: for target in $(vllc --list-targets | grep -vx 'riscv-v\|aarch64-sve'); do vopt --target $target --passes inline %t.vir -o fixed.vir; \
; RUN:   not grep 'vx\|permute' fixed.vir; vrun fixed.vir check | grep -x 1; \
; RUN:   vopt --target $target %s -o direct.vir; vrun direct.vir check | grep -x 1; \
; RUN:   test $(vrun fixed.vir bytes_in_a_step) = $(vrun direct.vir bytes_in_a_step); done
; A machine whose registers scale keeps them scalable.
; RUN: for target in $(vllc --list-targets | grep -x 'riscv-v\|aarch64-sve'); do vopt --target $target --passes inline %t.vir -o open.vir; \
; RUN:   grep -q vx open.vir; vrun open.vir check | grep -x 1; done

; CHECK-LABEL: func @bytes_in_a_step
; CHECK: vscale i32
define i64 @bytes_in_a_step() {
  %next = getelementptr <vscale x 4 x i32>, ptr null, i64 1
  %bytes = ptrtoint ptr %next to i64
  ret i64 %bytes
}

; CHECK-LABEL: func @moves(%0: vx16i8)
; CHECK-DAG: bitcast vx8i16 %0
; CHECK-DAG: reverse vx8i16
; CHECK-DAG: splice vx8i16 {{.*}}, -1
define i1 @moves(<vscale x 16 x i8> %bytes) {
  %x = bitcast <vscale x 16 x i8> %bytes to <vscale x 8 x i16>
  %parts = call {<vscale x 4 x i16>, <vscale x 4 x i16>} @llvm.vector.deinterleave2.nxv8i16(<vscale x 8 x i16> %x)
  %even = extractvalue {<vscale x 4 x i16>, <vscale x 4 x i16>} %parts, 0
  %odd = extractvalue {<vscale x 4 x i16>, <vscale x 4 x i16>} %parts, 1
  %again = call <vscale x 8 x i16> @llvm.vector.interleave2.nxv8i16(<vscale x 4 x i16> %even, <vscale x 4 x i16> %odd)
  %back = call <vscale x 8 x i16> @llvm.vector.reverse.nxv8i16(<vscale x 8 x i16> %again)
  %turned = call <vscale x 8 x i16> @llvm.vector.splice.nxv8i16(<vscale x 8 x i16> %back, <vscale x 8 x i16> %x, i32 -1)
  %pair = call <2 x i16> @llvm.vector.extract.v2i16.nxv8i16(<vscale x 8 x i16> %turned, i64 0)
  %both = bitcast <2 x i16> %pair to i32
  %twice_first = icmp eq i32 %both, 16777472

  %upper = call <vscale x 4 x i16> @llvm.vector.extract.nxv4i16.nxv8i16(<vscale x 8 x i16> %x, i64 4)
  %cleared = call <vscale x 8 x i16> @llvm.vector.insert.nxv8i16.nxv4i16(<vscale x 8 x i16> %x, <vscale x 4 x i16> zeroinitializer, i64 4)
  %mended = call <vscale x 8 x i16> @llvm.vector.insert.nxv8i16.nxv4i16(<vscale x 8 x i16> %cleared, <vscale x 4 x i16> %upper, i64 4)
  %same = icmp eq <vscale x 8 x i16> %mended, %again
  %all_same = call i1 @llvm.vector.reduce.and.nxv8i1(<vscale x 8 x i1> %same)
  %kept = icmp eq <vscale x 8 x i16> %cleared, %x
  %ones = zext <vscale x 8 x i1> %kept to <vscale x 8 x i32>
  %count = call i32 @llvm.vector.reduce.add.nxv8i32(<vscale x 8 x i32> %ones)
  %scale = call i32 @llvm.vscale.i32()
  %half = mul i32 %scale, 4
  %half_kept = icmp eq i32 %count, %half
  %first = and i1 %twice_first, %all_same
  %result = and i1 %first, %half_kept
  ret i1 %result
}

; CHECK-LABEL: func @sums
; CHECK: usdot vx4i32
; CHECK: udot vx4i32 {{.*}}, 1
define i1 @sums(<vscale x 16 x i8> %a, <vscale x 16 x i8> %b) {
  %x = sext <vscale x 16 x i8> %a to <vscale x 16 x i32>
  %y = zext <vscale x 16 x i8> %b to <vscale x 16 x i32>
  %products = mul <vscale x 16 x i32> %x, %y
  %dot = call <vscale x 4 x i32> @llvm.vector.partial.reduce.add.nxv4i32.nxv16i32(<vscale x 4 x i32> zeroinitializer, <vscale x 16 x i32> %products)
  %more = call <vscale x 4 x i32> @llvm.vector.partial.reduce.add.nxv4i32.nxv16i32(<vscale x 4 x i32> %dot, <vscale x 16 x i32> %y)
  %terms = add <vscale x 16 x i32> %products, %y
  %negated = sub <vscale x 16 x i32> zeroinitializer, %terms
  %rest = call <vscale x 4 x i32> @llvm.vector.partial.reduce.add.nxv4i32.nxv16i32(<vscale x 4 x i32> %more, <vscale x 16 x i32> %negated)
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %rest)
  %result = icmp eq i32 %sum, 0
  ret i1 %result
}

define i1 @check() {
  %steps = call <vscale x 16 x i8> @llvm.stepvector.nxv16i8()
  %others = mul <vscale x 16 x i8> %steps, splat (i8 37)
  %moved = call i1 @moves(<vscale x 16 x i8> %steps)
  %summed = call i1 @sums(<vscale x 16 x i8> %others, <vscale x 16 x i8> %steps)
  %result = and i1 %moved, %summed
  ret i1 %result
}
