// A kernel written by hand, with the fault that its argument picks.
#include "ConnexMachine.h"

int main(int, char **argv) {
    int fault = atoi(argv[1]);
    ConnexMachine machine("", "", "", "");
    std::string name = "by hand";
    // clang-format off
    BEGIN_KERNEL(name)
    EXECUTE_IN_ALL(R0 = INDEX; R1 = 3; R2 = 0; R3 = 1; R4 = 7;)
    NOP
    REPEAT(4) LS[R2] = R1; R1 += R4; R2 += R3; END_REPEAT
    R5 = 3; R5 = R5 & R0; NOP R6 = LS[R5];
    R7 = 2; CELL_SHL(R0, R7); NOP NOP R7 = SHIFT_REG;
    LS[8] = R6; LS[9] = R7;
    if (fault == 1) { R1 = 1; LS[0] = R1; }
    if (fault == 2) { R1 = R0 < R1; EXECUTE_WHERE_LT() }
    if (fault == 3) { R1 = R0 + R1; NOP EXECUTE_WHERE_LT() }
    if (fault == 4) { CELL_SHR(R0, R4); NOP R1 = SHIFT_REG; }
    if (fault == 5) { REPEAT(3) REPEAT(4) NOP END_REPEAT END_REPEAT }
    if (fault == 6) { R1 = LS[1024]; }
    if (fault == 7) { R1 = R1 << R0; }
    if (fault == 8) { R1 = R20; }
    REDUCE(R0);
    END_KERNEL(name)
    // clang-format on
    machine.executeKernel(name);
    int sum = fault == 9 ? 0 : machine.readReduction();
    std::vector<short> rows(256);
    machine.readDataFromConnex(rows.data(), 2, 8);
    printf("table %d %d %d, rotated %d %d, sum %d\n", rows[0], rows[1], rows[2], rows[128], rows[255], sum);
}
