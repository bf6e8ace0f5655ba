; Compiled twice, with its two names swapped. Each copy passes the other more vectors and masks than their registers hold, and
; keeps some of both across the call, in which it makes a call of its own.
target triple = "aarch64-unknown-linux-gnu"

@counter = weak global i32 0

declare <vscale x 16 x i8> @theirs(<vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i1>, <vscale x 16 x i1>, <vscale x 16 x i1>, <vscale x 16 x i1>, <vscale x 16 x i1>, double, i32)

define internal void @tick() noinline {
  store volatile i32 1, ptr @counter
  ret void
}

define <vscale x 16 x i8> @ours(<vscale x 16 x i8> %v0, <vscale x 16 x i8> %v1, <vscale x 16 x i8> %v2, <vscale x 16 x i8> %v3, <vscale x 16 x i8> %v4, <vscale x 16 x i8> %v5, <vscale x 16 x i8> %v6, <vscale x 16 x i8> %v7, <vscale x 16 x i8> %v8, <vscale x 16 x i8> %v9, <vscale x 16 x i1> %m0, <vscale x 16 x i1> %m1, <vscale x 16 x i1> %m2, <vscale x 16 x i1> %m3, <vscale x 16 x i1> %m4, double %d, i32 %n) vscale_range(1,16) {
entry:
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %join, label %deeper
deeper:
  call void @tick()
  %less = sub i32 %n, 1
  %inner = call <vscale x 16 x i8> @theirs(<vscale x 16 x i8> %v1, <vscale x 16 x i8> %v2, <vscale x 16 x i8> %v3, <vscale x 16 x i8> %v4, <vscale x 16 x i8> %v5, <vscale x 16 x i8> %v6, <vscale x 16 x i8> %v7, <vscale x 16 x i8> %v8, <vscale x 16 x i8> %v9, <vscale x 16 x i8> %v0, <vscale x 16 x i1> %m1, <vscale x 16 x i1> %m2, <vscale x 16 x i1> %m3, <vscale x 16 x i1> %m4, <vscale x 16 x i1> %m0, double %d, i32 %less)
  br label %join
join:
  %s0 = phi <vscale x 16 x i8> [zeroinitializer, %entry], [%inner, %deeper]
  %on0 = select <vscale x 16 x i1> %m0, <vscale x 16 x i8> %v0, <vscale x 16 x i8> splat (i8 0)
  %s1 = xor <vscale x 16 x i8> %s0, %on0
  %on1 = select <vscale x 16 x i1> %m1, <vscale x 16 x i8> %v1, <vscale x 16 x i8> splat (i8 1)
  %s2 = add <vscale x 16 x i8> %s1, %on1
  %on2 = select <vscale x 16 x i1> %m2, <vscale x 16 x i8> %v2, <vscale x 16 x i8> splat (i8 2)
  %s3 = xor <vscale x 16 x i8> %s2, %on2
  %on3 = select <vscale x 16 x i1> %m3, <vscale x 16 x i8> %v3, <vscale x 16 x i8> splat (i8 3)
  %s4 = add <vscale x 16 x i8> %s3, %on3
  %on4 = select <vscale x 16 x i1> %m4, <vscale x 16 x i8> %v4, <vscale x 16 x i8> splat (i8 4)
  %s5 = xor <vscale x 16 x i8> %s4, %on4
  %on5 = select <vscale x 16 x i1> %m0, <vscale x 16 x i8> %v5, <vscale x 16 x i8> splat (i8 5)
  %s6 = add <vscale x 16 x i8> %s5, %on5
  %on6 = select <vscale x 16 x i1> %m1, <vscale x 16 x i8> %v6, <vscale x 16 x i8> splat (i8 6)
  %s7 = xor <vscale x 16 x i8> %s6, %on6
  %on7 = select <vscale x 16 x i1> %m2, <vscale x 16 x i8> %v7, <vscale x 16 x i8> splat (i8 7)
  %s8 = add <vscale x 16 x i8> %s7, %on7
  %on8 = select <vscale x 16 x i1> %m3, <vscale x 16 x i8> %v8, <vscale x 16 x i8> splat (i8 8)
  %s9 = xor <vscale x 16 x i8> %s8, %on8
  %on9 = select <vscale x 16 x i1> %m4, <vscale x 16 x i8> %v9, <vscale x 16 x i8> splat (i8 9)
  %s10 = add <vscale x 16 x i8> %s9, %on9
  %whole = fptosi double %d to i8
  %result = insertelement <vscale x 16 x i8> %s10, i8 %whole, i32 1
  ret <vscale x 16 x i8> %result
}

define internal <vscale x 16 x i1> @leaf(<vscale x 16 x i8> %a, <vscale x 16 x i8> %b) noinline vscale_range(1,16) {
  %less = icmp slt <vscale x 16 x i8> %a, %b
  %same = call <vscale x 16 x i1> @second(<vscale x 16 x i1> zeroinitializer, <vscale x 16 x i1> %less)
  ret <vscale x 16 x i1> %same
}

define weak <vscale x 16 x i1> @second(<vscale x 16 x i1> %a, <vscale x 16 x i1> %b) vscale_range(1,16) {
  ret <vscale x 16 x i1> %b
}

define weak <vscale x 16 x i8> @doubled(<vscale x 16 x i8> %a) vscale_range(1,16) {
  %twice = add <vscale x 16 x i8> %a, %a
  ret <vscale x 16 x i8> %twice
}

define internal <vscale x 16 x i8> @forward(<vscale x 16 x i8> %a) noinline vscale_range(1,16) {
  %twice = musttail call <vscale x 16 x i8> @doubled(<vscale x 16 x i8> %a)
  ret <vscale x 16 x i8> %twice
}

define weak i32 @start(ptr %p) vscale_range(1,16) {
  %p0 = getelementptr i32, ptr %p, i32 0
  %v0 = load <vscale x 16 x i8>, ptr %p0, align 4
  %p1 = getelementptr i32, ptr %p, i32 3
  %v1 = load <vscale x 16 x i8>, ptr %p1, align 4
  %p2 = getelementptr i32, ptr %p, i32 6
  %v2 = load <vscale x 16 x i8>, ptr %p2, align 4
  %p3 = getelementptr i32, ptr %p, i32 9
  %v3 = load <vscale x 16 x i8>, ptr %p3, align 4
  %p4 = getelementptr i32, ptr %p, i32 12
  %v4 = load <vscale x 16 x i8>, ptr %p4, align 4
  %p5 = getelementptr i32, ptr %p, i32 15
  %v5 = load <vscale x 16 x i8>, ptr %p5, align 4
  %p6 = getelementptr i32, ptr %p, i32 18
  %v6 = load <vscale x 16 x i8>, ptr %p6, align 4
  %p7 = getelementptr i32, ptr %p, i32 21
  %v7 = load <vscale x 16 x i8>, ptr %p7, align 4
  %p8 = getelementptr i32, ptr %p, i32 24
  %v8 = load <vscale x 16 x i8>, ptr %p8, align 4
  %p9 = getelementptr i32, ptr %p, i32 27
  %v9 = load <vscale x 16 x i8>, ptr %p9, align 4
  %m0 = call <vscale x 16 x i1> @leaf(<vscale x 16 x i8> %v0, <vscale x 16 x i8> %v5)
  %m1 = call <vscale x 16 x i1> @leaf(<vscale x 16 x i8> %v1, <vscale x 16 x i8> %v6)
  %m2 = call <vscale x 16 x i1> @leaf(<vscale x 16 x i8> %v2, <vscale x 16 x i8> %v7)
  %m3 = call <vscale x 16 x i1> @leaf(<vscale x 16 x i8> %v3, <vscale x 16 x i8> %v8)
  %m4 = call <vscale x 16 x i1> @leaf(<vscale x 16 x i8> %v4, <vscale x 16 x i8> %v9)
  %lanes = call <vscale x 16 x i8> @ours(<vscale x 16 x i8> %v0, <vscale x 16 x i8> %v1, <vscale x 16 x i8> %v2, <vscale x 16 x i8> %v3, <vscale x 16 x i8> %v4, <vscale x 16 x i8> %v5, <vscale x 16 x i8> %v6, <vscale x 16 x i8> %v7, <vscale x 16 x i8> %v8, <vscale x 16 x i8> %v9, <vscale x 16 x i1> %m0, <vscale x 16 x i1> %m1, <vscale x 16 x i1> %m2, <vscale x 16 x i1> %m3, <vscale x 16 x i1> %m4, double 7.0, i32 5)
  %last = call <vscale x 16 x i8> @forward(<vscale x 16 x i8> %lanes)
  %wide = zext <vscale x 16 x i8> %last to <vscale x 16 x i32>
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 16 x i32> %wide)
  ret i32 %sum
}
