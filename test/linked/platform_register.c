// x18 belongs to the platform on Android and under -ffixed-x18, however many values are live.
// RUN: both-halves aarch64 %s --target=aarch64-linux-android -ffixed-x18
// RUN: not grep -E '[wx]18' ours.s
long crowded(volatile long *p);
#ifdef UNDER_TEST
long crowded(volatile long *p) {
    long kept[30], sum = 0;
    _Pragma("unroll") for (int i = 0; i < 30; i++) kept[i] = p[i];
    _Pragma("unroll") for (int i = 30; i--;) sum = sum * p[1] + kept[i];
    return sum;
}
#else
int main(void) {
    long numbers[30];
    for (int i = 0; i < 30; i++) numbers[i] = i;
    return crowded(numbers) != 435;
}
#endif
