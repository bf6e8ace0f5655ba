target triple = "x86_64-unknown-linux-gnu"
define internal <64 x i1> @callee(<64 x i1> %a) noinline #0 { %r = xor <64 x i1> %a, splat(i1 true)
 ret <64 x i1> %r }
define void @caller(ptr %p) #1 { %a = load <64 x i1>, ptr %p
 %r = call <64 x i1> @callee(<64 x i1> %a)
 store <64 x i1> %r, ptr %p
 ret void }
attributes #0 = { "target-features"="+avx2,+avx512f" }
attributes #1 = { "target-features"="+avx2,+avx512f,+avx512bw" }
