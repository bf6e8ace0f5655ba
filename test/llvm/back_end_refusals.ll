; What only the back end refuses is listed too: across functions and within each, with any number of threads.
; REQUIRES: nyuzi, x86-avx2
; RUN: for jobs in 1 3; do not vllc --target x86-avx2 --emit obj --jobs $jobs %s -o out.o 2>&1 | grep error: | vcheck %s; done
; RUN: sed 's/^module.*\|^ .* asm .*//' %s > plain.ll; not vllc --target nyuzi plain.ll 2>&1 | grep error: | vcheck --check-prefix NYUZI %s
; CHECK:      refusals.ll:15:1: error: inline assembly (module asm) needs an assembler, {{.*}} (2 times)
; CHECK-NEXT: refusals.ll:19:3: error: inline assembly (asm) that holds an instruction needs {{.*}} (3 times)
; CHECK-NEXT: refusals.ll:20:3: error: inline assembly (asm) with the modifier of ${0:H} is not supported on x86-avx2 (2 times)
; CHECK-NEXT: refusals.ll:22:3: error: inline assembly (asm) with this operand for the constraint f is not supported on x86-avx2{{$}}
; CHECK-NOT: error
; NYUZI:      plain.ll:29:3: error: nyuzi does not support load on f64 (2 times)
; NYUZI-NEXT: plain.ll:30:3: error: nyuzi does not support fmul on f64 (2 times)
; NYUZI-NEXT: plain.ll:32:3: error: nyuzi does not support store on f64 (2 times)
; NYUZI-NEXT: plain.ll:38:3: error: nyuzi does not support fadd on f64{{$}}
; NYUZI-NOT: error
module asm "nop"
module asm "ret"

define void @instructions(ptr %p, i32 %n) {
  call void asm sideeffect "nop", ""()
  %a = call i32 asm sideeffect "inc ${0:H}", "=r,r"(i32 %n)
  call void asm sideeffect "dec ${0:H}", "r"(i32 %a)
  call void asm sideeffect "fstp %st", "f"(i32 %a)
  call void asm sideeffect "pause", ""()
  ret void
}

define void @doubles(ptr %p) {
  call void asm sideeffect "nop", ""()
  %x = load double, ptr %p
  %y = fmul double %x, %x
  %z = fmul double %y, %x
  store double %z, ptr %p
  ret void
}

define void @more_doubles(ptr %p) {
  %x = load double, ptr %p
  %y = fadd double %x, 1.0
  store double %y, ptr %p
  ret void
}
