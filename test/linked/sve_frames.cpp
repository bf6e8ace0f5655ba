// RUN: for bits in 128 2048; do VLEN=$bits LINK_FLAGS=-lstdc++ both-halves aarch64-sve %s -fstack-protector-all; done
// RUN: clang-22 --target=aarch64-linux-gnu -march=armv9-a -O2 -fPIC -DUNDER_TEST -DASSEMBLY -S -emit-llvm %s -o ours.ll
// RUN: vllc --target aarch64-sve --check-allocation ours.ll -o ours.s
// RUN: aarch64-linux-gnu-gcc -static ours.s other.o -lstdc++ -o program; qemu-aarch64 -cpu max ./program
// Inline assembly takes scalable vectors and may overwrite a predicate, and an exception passes a frame that scales.
typedef __SVInt32_t Words;
typedef __SVBool_t Mask;
Words doubled(Words words);
Mask kept(Mask mask);
Words caught(Words words, int thrown);
Words passed_through(Words words, int thrown);
void throw_unless_zero(int thrown);

#ifdef UNDER_TEST
Words doubled(Words words) {
    Words twice = words + words;
#ifdef ASSEMBLY
    asm("add %0.s, %1.s, %1.s" : "=w"(twice) : "w"(words));
#endif
    return twice;
}

Mask kept(Mask mask) {
#ifdef ASSEMBLY
    asm volatile("pfalse p0.b; pfalse p5.b" ::: "p0", "p5");
#endif
    return mask;
}

Words passed_through(Words words, int thrown) {
    throw_unless_zero(thrown);
    return words + words;
}

Words caught(Words words, int thrown) {
    try {
        throw_unless_zero(thrown);
    } catch (int) {
        return words * words;
    }
    return words;
}
#else
#include <arm_sve.h>

void throw_unless_zero(int thrown) {
    if (thrown) throw thrown;
}

static bool same(Words a, Words b) { return !svptest_any(svptrue_b32(), svcmpne(svptrue_b32(), a, b)); }

int main(int count, char **) {
    Words numbers = svindex_s32(count, 3);
    if (!same(doubled(numbers), numbers + numbers) || svcntp_b8(svptrue_b8(), kept(svptrue_b8())) != svcntb()) return 1;
    if (!same(caught(numbers, 0), numbers) || !same(caught(numbers, 1), numbers * numbers)) return 2;
    double fraction = count / 3.0;
    try {
        passed_through(numbers, 7);
    } catch (int thrown) {
        return thrown == 7 && fraction == count / 3.0 ? 0 : 3;
    }
    return 4;
}
#endif
