#include <nyuzi.h>

veci16_t larger(veci16_t a, veci16_t b) { return __builtin_nyuzi_vector_mixi(__builtin_nyuzi_mask_cmpi_sgt(a, b), a, b); }

void move(veci16_t *memory) {
    veci16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, addresses = (int)memory + 4 * lanes;
    memory[0] = lanes;
    veci16_t loaded = __builtin_nyuzi_gather_loadi(addresses), reversed = __builtin_nyuzi_shufflei(loaded, 31 - loaded);
    vmask_t is_high = __builtin_nyuzi_mask_cmpi_uge(reversed, (veci16_t){0} + 12);
    __builtin_nyuzi_block_storei_masked(memory + 1, reversed, is_high);
    __builtin_nyuzi_scatter_storei_masked(addresses + 128, reversed, 0xf000);
}
