; LLVM passes these vectors unlike the conventions' documents, and that must not change on the way through `.vir`.
; RUN: for target in $(vllc --list-targets | grep -xE 'x86-avx2|arm-mve'); do \
; RUN:   vopt --target $target --passes '' %s | vllc --target $target > indirect.s; vllc --target $target %s | diff - indirect.s; done
define void @keep(<1 x i32> %one, <1 x double> %wide, <4 x i16> %short, ptr %p, ptr %q, ptr %r) {
  store <1 x i32> %one, ptr %p
  store <1 x double> %wide, ptr %q
  store <4 x i16> %short, ptr %r
  ret void
}
