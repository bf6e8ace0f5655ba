; Every statement of an expansion names the line of the C file.
; REQUIRES: connex
; RUN: vllc --source-lines --target connex %s | sed -n '/_square(.*{/,$p' | vcheck %s
; CHECK:     lw::load({{.*}} // line 41
; CHECK:     MULT_U({{.*}} // line 42
; CHECK-NOT: {{line [^4]}}
; CHECK:     lw::store({{.*}} // line 43
target triple = "connex"

define void @square(ptr %p) !dbg !1 {
  %x = load <128 x half>, ptr %p, align 2, !dbg !2
  %y = fmul <128 x half> %x, %x, !dbg !3
  store <128 x half> %y, ptr %p, align 2, !dbg !4
  ret void, !dbg !4
}

!0 = !DIFile(filename: "square.c", directory: ".")
!1 = distinct !DISubprogram(name: "square", file: !0, line: 40)
!2 = !DILocation(line: 41, column: 3, scope: !1)
!3 = !DILocation(line: 42, column: 3, scope: !1)
!4 = !DILocation(line: 43, column: 3, scope: !1)
