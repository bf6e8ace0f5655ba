; RUN: vopt --source-lines %s | vcheck %s

; Inlined code has the line of its call, and code without a location that of the code before it.
; CHECK: add {{.*}}41
; CHECK: mul {{.*}}52
; CHECK: xor {{.*}}52
define i32 @f(i32 %x) !dbg !1 {
    #dbg_value(i32 %x, !5, !DIExpression(), !2)
  call void @llvm.dbg.value(metadata i32 %x, metadata !5, metadata !DIExpression(DW_OP_deref)), !dbg !2
  %a = add i32 %x, 1, !dbg !2
  %b = mul i32 %a, %a, !dbg !3
  %c = xor i32 %b, %x
  ret i32 %c, !dbg !4
}

!1 = distinct !DISubprogram(name: "f", line: 40, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
!2 = !DILocation(line: 41, column: 3, scope: !1)
!3 = !DILocation(line: 900, column: 3, scope: !1, inlinedAt: !4)
!4 = distinct !DILocation(line: 52, column: 3, scope: !1)
!5 = !DILocalVariable(name: "x", arg: 1, scope: !1, line: 40)
