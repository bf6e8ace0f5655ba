// Relocations, as in the RISC-V ELF psABI, and what the code asks of a processor.
#include "codegen/targets/riscv-v/encoding.h"

#ifdef __riscv
#include <sys/auxv.h>
#endif

static Reference reference_of(unsigned type) {
    if (type == R_RISCV_CALL_PLT) return REFERENCE_CALL;
    if (type == R_RISCV_TLS_GD_HI20) return REFERENCE_THREAD;
    return type == R_RISCV_GOT_HI20 ? REFERENCE_SLOT : REFERENCE_DIRECT;
}

static unsigned second_half(unsigned type) {
    return type >= R_RISCV_GOT_HI20 && type <= R_RISCV_PCREL_HI20 ? R_RISCV_PCREL_LO12_I : 0;
}

static bool apply(uint8_t *field, unsigned type, uint64_t place, uint64_t value) {
    switch (type) {
    case R_RISCV_64: return write_little_endian(field, value, 8);
    case R_RISCV_32: write_little_endian(field, value, 4); return value <= UINT32_MAX;
    case R_RISCV_32_PCREL:
        write_little_endian(field, value - place, 4);
        return fits_signed((int64_t)(value - place), 32);
    default: return put_far_distance(field, (int64_t)(value - place));
    }
}

#ifdef __riscv
static const char *missing_feature(void) { return getauxval(AT_HWCAP) >> ('V' - 'A') & 1 ? NULL : "the V extension"; }
#endif

const Linking riscv_linking = {
    .address_type = R_RISCV_64,
    .word_type = R_RISCV_32,
    .distance_type = R_RISCV_32_PCREL,
    .code_mark = "$xrv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_v1p0_zicsr2p0", // tells a disassembler the extensions
    .data_mark = "$d",
    .reference_of = reference_of,
    .second_half = second_half,
    .apply = apply,
    .relaxes = true,
    .stub_bytes = STUB_CODE_BYTES,
    .stub = {0x97, 0x0f, 0x00, 0x00, 0x83, 0xbf, 0x8f, 0x01, 0x67, 0x80, 0x0f,
             0x00}, // auipc t6, 0; ld t6, 24(t6); jr t6
#ifdef __riscv
    .missing_feature = missing_feature,
#endif
};
