// Calls each function that operations.inc lists, and reads the stand-in's counters.
#define CONNEX_WITHOUT_STL
#include "ConnexMachine.h"

#define OPERATION(name) extern "C" void name();
#include "operations.inc"
#undef OPERATION

static int tried, passed;

// Its only sum is the one that ends the kernel, so the host never sees a lane.
static void check(const char *name, void (*operation)()) {
    connex_sim::Counters &counted = connex_sim::counters() = connex_sim::Counters();
    operation();
    bool is_on_array = counted.instructions > 1 && counted.kernel_runs == 1 && !counted.rows_in && !counted.rows_out;
    if (!is_on_array) printf("not %s\n", name);
    tried++, passed += is_on_array;
}

int main() {
    add_i16(); // connects
#define OPERATION(name) check(#name, name);
#include "operations.inc"
    printf("%d of %d on the array\n", passed, tried);
}
