; LLVM's intrinsics promise the C library's bits, unless they have `afn` or there is no C library.
; REQUIRES: x86-avx2, nyuzi
; RUN: vopt --target x86-avx2 --passes '' %s | vcheck %s --check-prefix CALLS
; RUN: vopt --target x86-avx2 --passes inline-math,dag-combine %s | vcheck %s --check-prefix INLINE
; RUN: printf "extends: default\npasses:\n  - inline-math: {after: legalize-ops}\n" > late.yaml
; RUN: vllc --target x86-avx2 --verify-each --pipeline late.yaml %s | vcheck %s --check-prefix LATE
; RUN: sed -n '/^define .*@exact(/,/^}/p' %s | vopt --target nyuzi --passes '' | vcheck %s --check-prefix BARE

; CALLS:      func @exact
; CALLS:      call f32 @powf
; INLINE:     func @exact
; INLINE:      %2 = pow v4f32 %0, %1
; INLINE-NEXT: ret %2
; BARE:       %2 = pow v4f32 %0, %1
; LATE-NOT:   powf
define <4 x float> @exact(<4 x float> %x, <4 x float> %y) {
  %r = call <4 x float> @llvm.pow.v4f32(<4 x float> %x, <4 x float> %y)
  ret <4 x float> %r
}

; CALLS:      func @approximate
; CALLS:      sin afn v2f64 %0
; CALLS-NEXT: cos afn v2f64 %0
; CALLS:      log2 afn v2f64
define <2 x double> @approximate(<2 x double> %x) {
  %both = call afn { <2 x double>, <2 x double> } @llvm.sincos.v2f64(<2 x double> %x)
  %s = extractvalue { <2 x double>, <2 x double> } %both, 0
  %c = extractvalue { <2 x double>, <2 x double> } %both, 1
  %sum = fadd <2 x double> %s, %c
  %r = call afn <2 x double> @llvm.log2.v2f64(<2 x double> %sum)
  ret <2 x double> %r
}

; INLINE:     func @halves
; INLINE:     tanh v8f16 %0
define <8 x half> @halves(<8 x half> %x) {
  %r = call <8 x half> @llvm.tanh.v8f16(<8 x half> %x)
  ret <8 x half> %r
}

; CALLS:      func @vector_library
; CALLS:      exp afn v4f32 %0
; CALLS:      call v4f32 @_ZGVbN4v_logf
; INLINE:     func @vector_library
; INLINE:     log v4f32
define <4 x float> @vector_library(<4 x float> %x) {
  %e = call afn <4 x float> @_ZGVbN4v_expf(<4 x float> %x)
  %r = call <4 x float> @_ZGVbN4v_logf(<4 x float> %e)
  ret <4 x float> %r
}

; The module's own function stays, and so does one that is declared with other types than the library's.
; INLINE:      func @by_name
; INLINE:      erf f32 %0
; INLINE-NEXT: call f32 @cbrtf
; INLINE-NEXT: call f32 @hypot
define float @by_name(float %x) {
  %e = call float @erff(float %x)
  %c = call float @cbrtf(float %e)
  %r = call float @hypot(float %c, float %c)
  ret float %r
}

define float @cbrtf(float %x) {
  ret float %x
}

declare float @erff(float)
declare float @hypot(float, float)
declare <4 x float> @_ZGVbN4v_expf(<4 x float>)
declare <4 x float> @_ZGVbN4v_logf(<4 x float>)
