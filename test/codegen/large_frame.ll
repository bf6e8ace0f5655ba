; A frame too large for an offset to cross, with an overaligned slot, and arguments on the stack on both sides of it.
; buffers: out=i32 a=i32 b=i32
; n: 0 3 700

define internal i32 @touch(ptr %small, ptr %large, i32 %i, i32 %p3, i32 %p4, i32 %p5, i32 %p6, i32 %p7, i32 %p8, i32 %p9) noinline {
  %own = alloca [6000 x i32], align 256
  %at = getelementptr i32, ptr %own, i32 %i
  store volatile i32 %p9, ptr %at
  %far = getelementptr i32, ptr %own, i32 5999
  store volatile i32 %p8, ptr %far
  %x = load volatile i32, ptr %at
  %y = load volatile i32, ptr %far
  %address = ptrtoint ptr %own to i32
  %misaligned = and i32 %address, 255
  store i32 %x, ptr %small
  %cell = getelementptr i32, ptr %large, i32 %i
  store i32 %y, ptr %cell
  %sum = add i32 %misaligned, %p7
  ret i32 %sum
}

define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  %large = alloca [9000 x i32], align 64
  %small = alloca i32
  %kept = load <16 x i32>, ptr %a, align 64
  %x = load i32, ptr %b
  %y = xor i32 %x, 77
  %r = call i32 @touch(ptr %small, ptr %large, i32 %n, i32 3, i32 4, i32 5, i32 6, i32 %n, i32 %x, i32 %y)
  store <16 x i32> %kept, ptr %out, align 64
  %cell = getelementptr i32, ptr %large, i32 %n
  %first = load i32, ptr %cell
  %second = load i32, ptr %small
  %o16 = getelementptr i32, ptr %out, i32 16
  %o17 = getelementptr i32, ptr %out, i32 17
  %o18 = getelementptr i32, ptr %out, i32 18
  store i32 %r, ptr %o16
  store i32 %first, ptr %o17
  store i32 %second, ptr %o18
  ret void
}
