; RUN: for f in through_pointers strings floats other_name; do vrun %s $f; done | vcheck %s

$shared = comdat any

@numbers = global [3 x i24] [i24 1, i24 -2, i24 70000], align 4
@"odd name" = internal constant <{ i8, ptr, ptr }> <{ i8 5, ptr getelementptr inbounds (i8, ptr @numbers, i64 8), ptr @twice }>
@0 = private constant [4 x i8] c"a\22\\\00"
@1 = private constant [3 x i8] c"xy\00"
@reltable = private constant [2 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @reltable to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @1 to i64), i64 ptrtoint (ptr @reltable to i64)) to i32)], align 4
@shared = linkonce_odr global { float, half, <2 x double> } { float 0x3FB99999A0000000, half 0xH3C00, <2 x double> splat (double -2.5e-1) }, comdat
@elsewhere = external global i32
@llvm.used = appending global [1 x ptr] [ptr @numbers], section "llvm.metadata"
@other_name = alias i32 (), ptr @through_pointers

define internal i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

; CHECK: {{^}}140000{{$}}
define i32 @through_pointers() {
  %p = load ptr, ptr getelementptr (i8, ptr @"odd name", i64 1), align 1
  %f = load ptr, ptr getelementptr (<{ i8, ptr, ptr }>, ptr @"odd name", i64 0, i32 2), align 1
  %x = load i24, ptr %p
  %y = sext i24 %x to i32
  %z = call i32 %f(i32 %y)
  ret i32 %z
}

; 'y' and '\'.
; CHECK-NEXT: {{^}}213{{$}}
define i32 @strings() {
  %p = call ptr @llvm.load.relative.i64(ptr @reltable, i64 4)
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %q
  %b = load i8, ptr getelementptr (i8, ptr @0, i64 2)
  %sum = add i8 %a, %b
  %wide = zext i8 %sum to i32
  ret i32 %wide
}

; CHECK-NEXT: {{^}}0.75{{$}}
define double @floats() {
  %h = load half, ptr getelementptr (i8, ptr @shared, i64 4)
  %d = load double, ptr getelementptr (i8, ptr @shared, i64 24)
  %e = fpext half %h to double
  %sum = fadd double %d, %e
  ret double %sum
}

; CHECK-NEXT: {{^}}140000{{$}}
