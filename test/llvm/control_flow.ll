; RUN: vrun %s out_of_order 5 | vcheck --check-prefix ORDER %s
; RUN: for n in 1 2 3 4; do vrun %s cases $n; done | vcheck --check-prefix CASES %s
; RUN: vrun %s aggregates 3 | vcheck --check-prefix AGGREGATES %s
; RUN: vrun %s trap_or_not 0 | vcheck --check-prefix KEPT %s
; RUN: not vrun %s trap_or_not 1
; RUN: vrun %s barrier 7 | vcheck --check-prefix BARRIER %s

; A use comes before its definition in the text, and an unreachable block makes no sense.
; ORDER: {{^}}37{{$}}
define i32 @out_of_order(i32 %n) {
  br label %first
last:
  %sum = phi i32 [ %square, %second ], [ %self, %dead ]
  %result = add i32 %sum, 1
  ret i32 %result
dead:
  %self = add i32 %self, 1
  br label %last
second:
  %square = mul i32 %"next one", %"next one"
  br label %last
first:
  %"next one" = add i32 %n, 1
  br label %second
}

; CASES: {{^}}10{{$}}
; CASES-NEXT: {{^}}10{{$}}
; CASES-NEXT: {{^}}20{{$}}
; CASES-NEXT: {{^}}30{{$}}
define i32 @cases(i32 %0) {
  %2 = trunc i32 %0 to i3
  switch i3 %2, label %3 [
    i3 1, label %7
    i3 2, label %7
    i3 -4, label %6
  ]
3:
  %4 = zext i32 %0 to i128
  %5 = shl i128 %4, 64
  switch i128 %5, label %6 [ i128 55340232221128654848, label %7 ]
6:
  br label %7
7:
  %8 = phi i32 [ 10, %1 ], [ 10, %1 ], [ 20, %3 ], [ 30, %6 ]
  ret i32 %8
}

define internal { i8, [2 x i32] } @swap({ i8, [2 x i32] } %s) {
  %a = extractvalue { i8, [2 x i32] } %s, 1, 0
  %b = extractvalue { i8, [2 x i32] } %s, 1, 1
  %t = insertvalue { i8, [2 x i32] } %s, i32 %b, 1, 0
  %u = insertvalue { i8, [2 x i32] } %t, i32 %a, 1, 1
  ret { i8, [2 x i32] } %u
}

; Three swaps leave the second number first.
; AGGREGATES: {{^}}22{{$}}
define i32 @aggregates(i32 %n) {
entry:
  %slot = alloca { i8, [2 x i32] }
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %left, %loop ]
  %s = phi { i8, [2 x i32] } [ { i8 1, [2 x i32] [i32 11, i32 22] }, %entry ], [ %t, %loop ]
  %t = call { i8, [2 x i32] } @swap({ i8, [2 x i32] } %s)
  %left = sub i32 %i, 1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  store { i8, [2 x i32] } %t, ptr %slot
  %second = getelementptr i8, ptr %slot, i64 4
  %x = load i32, ptr %second
  ret i32 %x
}

; KEPT: {{^}}2{{$}}
define i32 @trap_or_not(i1 %traps) {
entry:
  br i1 %traps, label %trap, label %done
trap:
  call void @llvm.trap()
  br label %done
done:
  %x = phi i32 [ 1, %trap ], [ 2, %entry ]
  ret i32 %x
}

; BARRIER: {{^}}7{{$}}
define i32 @barrier(i32 %x) {
  call void asm sideeffect "", "~{memory}"()
  %both = call { i32, i32 } asm "", "=r,=r,r,1,0"(i32 9, i32 %x, i32 2)
  %y = extractvalue { i32, i32 } %both, 1
  ret i32 %y
}
