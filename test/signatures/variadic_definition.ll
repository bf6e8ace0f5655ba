; Nyuzi's variadic calls pass everything on the stack, so that is where the callee must look, also by way of .vir.
; REQUIRES: nyuzi
; RUN: vllc --target nyuzi %s -o direct.s
; RUN: vrun --target nyuzi direct.s call 7 | vcheck %s
; RUN: vopt --target nyuzi --passes '' %s -o imported.vir
; RUN: vllc --target nyuzi imported.vir -o imported.s
; RUN: vrun --target nyuzi imported.s call 7 | vcheck %s
; CHECK: 67

define i32 @named(i32 %a, i32 %b, ...) noinline {
  %tens = mul i32 %a, 10
  %sum = sub i32 %tens, %b
  ret i32 %sum
}

define i32 @call(i32 %x) {
  %r = call i32 (i32, i32, ...) @named(i32 %x, i32 3, i32 9)
  ret i32 %r
}
