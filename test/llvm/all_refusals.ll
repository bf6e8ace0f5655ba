; Each distinct cause is named once, with its count and its first place. What fails does not make its users fail.
; REQUIRES: nyuzi
; RUN: not vllc --target nyuzi %s 2>&1 | grep error: | vcheck %s
; CHECK:      all_refusals.ll:11:1: error: thread-local data (thread_local) is not supported on nyuzi (2 times)
; CHECK-NEXT: all_refusals.ll:14:{{[0-9]+}}: error: another way to pass an argument (nest) is not supported{{$}}
; CHECK-NEXT: all_refusals.ll:15:{{[0-9]+}}: error: an atomic access (atomicrmw) is not supported on nyuzi (3 times)
; CHECK-NEXT: all_refusals.ll:17:{{[0-9]+}}: error: the intrinsic llvm.unheard.of is not supported (2 times)
; CHECK-NEXT: all_refusals.ll:25:{{[0-9]+}}: error: exception handling (invoke) is not supported on nyuzi{{$}}
; CHECK-NOT: error

@first = thread_local global i32 0
@second = thread_local global i32 0

define i32 @f(ptr nest %p) {
  %a = atomicrmw add ptr %p, i32 1 seq_cst
  %b = atomicrmw add ptr %p, i32 %a seq_cst
  %c = call i32 @llvm.unheard.of(i32 %b)
  ret i32 %c
}

define void @g(ptr %p) personality ptr @f {
  switch i32 0, label %next [
  ]
next:
  invoke void @g(ptr %p)
    to label %done unwind label %pad
pad:
  %landed = landingpad { ptr, i32 }
    cleanup
  %a = atomicrmw add ptr %p, i32 1 seq_cst
  %b = call i32 @llvm.unheard.of(i32 %a)
  br label %done
done:
  ret void
}
