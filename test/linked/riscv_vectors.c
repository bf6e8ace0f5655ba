// Scalable vectors cross calls as clang passes them, also by reference, and a callee keeps v1 to v7 and v24 to v31.
// RUN: both-halves riscv-v %s && VLEN=128 %S/../harness/riscv/run ./program
typedef __rvv_int32m8_t Eight;
typedef __rvv_int32m1_t One;
Eight third(Eight a, Eight b, Eight c), relay(Eight a, Eight b);
One other_one(One a, int b, One c), swap_and_relay(One a, One b);
#ifdef UNDER_TEST
Eight third(Eight a, Eight b, Eight c) { return c; }
Eight their_third(Eight a, Eight b, Eight c);
Eight relay(Eight a, Eight b) { return their_third(b, b, a); }
void overwrite(void);
One swap_and_relay(One a, One b) {
    overwrite();
    return other_one(b, 1, a);
}
#else
#include <riscv_vector.h>
__attribute__((noinline)) Eight their_third(Eight a, Eight b, Eight c) { return c; }
__attribute__((noinline)) One other_one(One a, int b, One c) { return __riscv_vsub(a, c, __riscv_vsetvlmax_e32m1()); }
void overwrite(void) { __asm__ volatile("vsetvli t0, zero, e8, m8, ta, ma; vmv.v.i v0, 9; vmv.v.i v8, 9; vmv.v.i v24, 9" ::: "t0"); }

int main(void) {
    size_t all = __riscv_vsetvlmax_e32m8(), few = __riscv_vsetvlmax_e32m1();
    Eight numbers = __riscv_vreinterpret_i32m8(__riscv_vid_v_u32m8(all)), sevens = __riscv_vmv_v_x_i32m8(7, all);
    One difference = swap_and_relay(__riscv_vmv_v_x_i32m1(2, few), __riscv_vmv_v_x_i32m1(5, few));
    Eight passed = relay(third(sevens, sevens, numbers), sevens);
    return __riscv_vcpop(__riscv_vmsne(passed, numbers, all), all) || __riscv_vcpop(__riscv_vmsne(difference, 3, few), few);
}
#endif
