; Copies and fills of any length and alignment, which a machine without a C library does in helpers of the module.
; buffers: out=i8 a=i8
; n: 0 1 3 4 8 67 400
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %a, i32 2000, i1 false)
  %up = getelementptr i8, ptr %out, i32 4
  call void @llvm.memmove.p0.p0.i32(ptr %up, ptr %out, i32 %n, i1 false)
  %down = getelementptr i8, ptr %out, i32 500
  %above = getelementptr i8, ptr %down, i32 %n
  call void @llvm.memmove.p0.p0.i32(ptr %down, ptr %above, i32 100, i1 false)
  %odd = getelementptr i8, ptr %out, i32 1101
  call void @llvm.memset.p0.i32(ptr %odd, i8 -3, i32 %n, i1 false)
  ret void
}
