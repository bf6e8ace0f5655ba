define <32 x i1> @mix(<4 x i1> %a, <16 x i1> %b, <64 x i1> %c) {
  %a.bits = bitcast <4 x i1> %a to i4
  %b.bits = bitcast <16 x i1> %b to i16
  %c.bits = bitcast <64 x i1> %c to i64
  %a.word = zext i4 %a.bits to i32
  %b.word = zext i16 %b.bits to i32
  %c.high = lshr i64 %c.bits, 32
  %c.word = trunc i64 %c.high to i32
  %some = add i32 %a.word, %b.word
  %all = add i32 %some, %c.word
  %mask = bitcast i32 %all to <32 x i1>
  ret <32 x i1> %mask
}
; caller
declare <32 x i1> @mix(<4 x i1>, <16 x i1>, <64 x i1>)

define i32 @main() {
  %a = bitcast i4 9 to <4 x i1>
  %b = bitcast i16 33120 to <16 x i1>
  %c = bitcast i64 14073748839827767295 to <64 x i1>
  %mask = call <32 x i1> @mix(<4 x i1> %a, <16 x i1> %b, <64 x i1> %c)
  %bits = bitcast <32 x i1> %mask to i32
  %is.wrong = icmp ne i32 %bits, 3276833129
  %status = zext i1 %is.wrong to i32
  ret i32 %status
}
