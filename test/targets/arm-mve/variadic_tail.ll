; A variadic function returns a double in r0 and r1, and any other in d0. So neither can jump to the other.
; REQUIRES: arm-mve
; RUN: vllc --target arm-mve %s | vcheck %s
declare double @variadic(i32, ...)

; CHECK: bl variadic
; CHECK: vmov {{.*}}r0
define double @plain(i32 %x) {
  %result = tail call double (i32, ...) @variadic(i32 %x)
  ret double %result
}
