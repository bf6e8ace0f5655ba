; The instruction va_arg reads integers and doubles from the saved registers, and then from the stack.
; RUN: both-halves x86-avx2 %s
; RUN: both-halves aarch64 %s
; RUN: both-halves riscv-v %s
define double @weigh(i32 %count, ...) {
entry:
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %more, %loop ]
  %times = va_arg ptr %list, i32
  %weight = va_arg ptr %list, double
  %factor = sitofp i32 %times to double
  %product = fmul double %factor, %weight
  %more = fadd double %sum, %product
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret double %more
}
