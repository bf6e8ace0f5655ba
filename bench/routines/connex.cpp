// Counts what each function of connex.vir executes, with its NOPs and the loads of its constants.
#define CONNEX_WITHOUT_STL
#include "ConnexMachine.h"

typedef void Routine();
extern "C" Routine nothing, i32_add, i32_multiply, i32_shift_right, i16_divide, f16_add, f16_multiply, f16_divide,
    f16_less_than;

// Each run of a kernel ends with one reduce, for which the host waits.
static unsigned long long executed() {
    return connex_sim::counters().instructions - connex_sim::counters().kernel_runs;
}

static void count(const char *name, int published, Routine *routine) {
    unsigned long long before = executed();
    routine();
    printf("%s|%d|%llu\n", name, published, executed() - before);
}

// The published counts are those of the LLVM back end for Connex, whose i32 routines cover half as many values.
int main() {
    nothing(); // connects
    count("i32 add", 15, i32_add);
    count("i32 multiply", 27, i32_multiply);
    count("i32 shift right", 33, i32_shift_right);
    count("i16 divide", 471, i16_divide);
    count("f16 add", 279, f16_add);
    count("f16 multiply", 249, f16_multiply);
    count("f16 divide", 232, f16_divide);
    count("f16 less-than", 53, f16_less_than);
}
