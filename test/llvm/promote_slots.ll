; RUN: vopt --verify-each --passes promote-slots %s -o %t.vir
; RUN: vcheck %s < %t.vir
; RUN: for call in 'sum 10' 'pieces 3' 'lanes 4' 'indirect 6' 'stays 1'; do vrun %t.vir $call; done | vcheck --check-prefix RESULT %s

; CHECK-LABEL: func @sum(
; CHECK-NOT: {{slot|load|store}}
; CHECK: jump {{.*}}(0, %0)
; CHECK-NOT: {{slot|load|store}}
; RESULT: {{^}}55{{$}}
define i32 @sum(i32 %n) {
  %total = alloca i32
  %left = alloca i32
  store i32 0, ptr %total
  store i32 %n, ptr %left
  br label %test
test:
  %a = load i32, ptr %left
  %done = icmp eq i32 %a, 0
  %more = xor i1 %done, true
  br i1 %more, label %body, label %exit
body:
  %b = load i32, ptr %total
  %c = add i32 %b, %a
  store i32 %c, ptr %total
  %d = sub i32 %a, 1
  store i32 %d, ptr %left
  br label %test
exit:
  %e = load i32, ptr %total
  ret i32 %e
}

; A struct is written by members, copied whole, and read as other types.
; CHECK-LABEL: func @pieces(
; CHECK-NOT: {{slot|load|store}}
; RESULT-NEXT: {{^}}4575657221408424707{{$}}
define i64 @pieces(i8 %x) {
  %a = alloca { i8, i8, float, ptr }, align 8
  %b = alloca [16 x i8], align 8
  call void @llvm.memset.p0.i64(ptr align 8 %a, i8 0, i64 16, i1 false)
  %second = getelementptr i8, ptr %a, i64 1
  %third = getelementptr i8, ptr %a, i64 4
  store i8 %x, ptr %a
  store i8 %x, ptr %second
  store float 1.0, ptr %third
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %b, ptr align 8 %a, i64 16, i1 false)
  %all = load i64, ptr %b
  ret i64 %all
}

; CHECK-LABEL: func @lanes(
; CHECK-NOT: {{slot|load|store}}
; RESULT-NEXT: {{^}}104{{$}}
define i32 @lanes(i32 %x) {
  %v = alloca <8 x i32>
  store <8 x i32> splat (i32 100), ptr %v
  %upper = getelementptr i8, ptr %v, i64 16
  store <4 x i32> zeroinitializer, ptr %upper
  store <3 x i32> zeroinitializer, ptr %v
  store i32 %x, ptr %v
  %all = load <8 x i32>, ptr %v
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %all)
  ret i32 %sum
}

; An address that is only kept in another slot does not escape.
; CHECK-LABEL: func @indirect(
; CHECK-NOT: {{slot|load|store}}
; CHECK: ret %0
; RESULT-NEXT: {{^}}6{{$}}
define i32 @indirect(i32 %x) {
  %cell = alloca i32
  %holder = alloca ptr
  store ptr %cell, ptr %holder
  %p = load ptr, ptr %holder
  store i32 %x, ptr %p
  %y = load i32, ptr %cell
  ret i32 %y
}

; A volatile access, a variable index and a call each keep a slot in memory.
; CHECK-LABEL: func @stays(
; CHECK-COUNT-3: store
; CHECK-NOT: store
; RESULT-NEXT: {{^}}10{{$}}
define i32 @stays(i32 %i) {
  %gone = alloca i32
  %watched = alloca i32
  %indexed = alloca [2 x i32]
  %passed = alloca i32
  store i32 1, ptr %gone
  store volatile i32 2, ptr %watched
  store <2 x i32> <i32 0, i32 3>, ptr %indexed, align 4
  store i32 4, ptr %passed
  %a = load i32, ptr %gone
  %b = load i32, ptr %watched
  %element = getelementptr i32, ptr %indexed, i32 %i
  %c = load i32, ptr %element
  %d = call i32 @read(ptr %passed)
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %all = add i32 %ab, %cd
  ret i32 %all
}

define i32 @read(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}
