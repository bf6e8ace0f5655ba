; LLVM needs no space after a lane count or before a minus sign, and lets an entity be indented or go on in the next line.
; RUN: vopt %s | vcheck %s

  $"a group" = comdat any
; CHECK: global @table align 32 section "list" comdat "a group" {
  @table = global [2x i16] [i16-1, i16 2],
    section "list", comdat($"a group"),
    align 32
; CHECK: alias @second = @table + 2 size 2
@second = alias i16, getelementptr (i8, ptr @table, i64 2)
; CHECK: alias @same = @table + 2 size 2
@same = alias i16, ptr @second

; CHECK-LABEL: func @f(%0: v8i16) -> f32 no_red_zone {
; CHECK: call returns_twice @g(i32 -3)
; CHECK: ret -1.5
  define float @f(<8x i16> %a) #7 {
  call void @g(i8-3)
  ret float-1.5
}
  declare void @g(i8 signext) #8
	attributes #7 = { noredzone "some-switch"="false" }
  attributes #8={returns_twice}
