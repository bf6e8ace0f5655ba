; RUN: both-halves x86-avx2 %s
; RUN: both-halves aarch64 %s
; freeze gives some i32, so its sext lies in the range of i32.
@big = global i32 2147483647
define i32 @main() {
  %x = load volatile i32, ptr @big
  %s = shl nsw i32 %x, 3
  %f = freeze i32 %s
  %w = sext i32 %f to i64
  %out = icmp sgt i64 %w, 2147483647
  %r = zext i1 %out to i32
  ret i32 %r
}
