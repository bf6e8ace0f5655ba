; REQUIRES: x86-avx2
; RUN: vllc --target x86-avx2 %s | vcheck %s

declare i32 @next(i32)

; CHECK-LABEL: marked:
; CHECK: jmp next
define i32 @marked(i32 %x) {
  %y = tail call i32 @next(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: unmarked:
; CHECK: call next
define i32 @unmarked(i32 %x) {
  %y = call i32 @next(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: forbidden:
; CHECK: call next
define i32 @forbidden(i32 %x) "disable-tail-calls"="true" {
  %y = tail call i32 @next(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: other_result:
; CHECK: call next
define i32 @other_result(i32 %x) {
  %y = tail call i32 @next(i32 %x)
  ret i32 %x
}

; CHECK-LABEL: then_stores:
; CHECK: call next
define void @then_stores(i32 %x, ptr %p) {
  %y = tail call i32 @next(i32 %x)
  br label %done
done:
  store i32 0, ptr %p
  ret void
}
