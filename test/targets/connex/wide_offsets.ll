; Constant indices, however far the lanes that are off point, and indices into records of any size.
; buffers: out=i32 a=i32 b=i32 c=i16:0..1000
; n: 0
define void @kernel(ptr %out, ptr %a, ptr %b, ptr %c, i32 %n) {
  %x = load <4 x i32>, ptr %b
  %on = icmp sgt <4 x i32> %x, <i32 -2147483648, i32 2147483647, i32 -2147483648, i32 2147483647>
  %from = getelementptr i32, ptr %a, <4 x i32> <i32 2, i32 900000000, i32 5, i32 -1>
  %far = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %from, <4 x i1> %on, <4 x i32> %x)
  store <4 x i32> %far, ptr %out
  %to = getelementptr [3 x i32], ptr %out, <4 x i32> <i32 9, i32 -2000000000, i32 9, i32 2000000000>
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %x, <4 x ptr> align 4 %to, <4 x i1> %on)
  %index = load <4 x i16>, ptr %c
  %records = getelementptr [5 x i32], ptr %a, <4 x i16> %index, i32 3
  %field = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %records, <4 x i1> splat (i1 true), <4 x i32> poison)
  %next = getelementptr i32, ptr %out, i32 4
  store <4 x i32> %field, ptr %next
  %words = sext <4 x i16> %index to <4 x i32>
  %any = select <4 x i1> %on, <4 x i32> %words, <4 x i32> %x
  %rows = getelementptr [6 x i32], ptr %a, <4 x i32> %any, i32 1
  %column = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %rows, <4 x i1> %on, <4 x i32> %x)
  %places = getelementptr [4 x i32], ptr %b, <4 x i32> %any
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %column, <4 x ptr> align 4 %places, <4 x i1> %on)
  ret void
}
; REQUIRES: connex
; RUN: vllc --target connex %s -o %t.cpp
