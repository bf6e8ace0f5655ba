; One run names what the reader refuses, and what the back end would in the other functions.
; REQUIRES: nyuzi
; RUN: not vllc --target nyuzi %s 2>&1 | grep error: | vcheck %s

define double @doubles(double %x) {
; CHECK: :7:{{.*}}fmul on f64
  %y = fmul double %x, %x
  ret double %y
}

define i32 @atomics(ptr %p) {
entry:
; CHECK-NEXT: :14:{{.*}}atomicrmw{{.*}}(2 times)
  %a = atomicrmw add ptr %p, i32 1 seq_cst
  %b = atomicrmw add ptr %p, i32 %a seq_cst
  ret i32 %b
}
