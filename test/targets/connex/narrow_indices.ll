; Vectors of i64 and of pointers are refused, but not where they only widen an index.
; REQUIRES: connex
; RUN: vllc --target connex %s | sed -n '/_kernel(void.*{/,$p' | vcheck %s
; CHECK:     lw::part(lw::offset)
; CHECK-NOT: lw::offset_high
; buffers: out=i16 a=i16 b=i16:0..1000
; n: 0
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  %index = load <16 x i16>, ptr %b, align 2
  %wide = zext <16 x i16> %index to <16 x i64>
  %places = getelementptr i16, ptr %a, <16 x i64> %wide
  %x = call <16 x i16> @llvm.masked.gather.v16i16.v16p0(<16 x ptr> %places, i32 2, <16 x i1> splat (i1 true), <16 x i16> poison)
  store <16 x i16> %x, ptr %out, align 2
  ret void
}
