// Relocations, as in "ELF for the Arm 64-bit Architecture", and what the code asks of a processor.
#include "codegen/targets/aarch64/encoding.h"
#include "codegen/targets/aarch64/generated.h"

#include <elf.h>

enum { PAGE_BITS = 12 };

static Reference reference_of(unsigned type) {
    if (type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26) return REFERENCE_CALL;
    if (type == R_AARCH64_TLSDESC_CALL) return REFERENCE_MARK;
    if (type >= R_AARCH64_TLSDESC_ADR_PAGE21 && type <= R_AARCH64_TLSDESC_ADD_LO12) return REFERENCE_THREAD;
    return type == R_AARCH64_ADR_GOT_PAGE || type == R_AARCH64_LD64_GOT_LO12_NC ? REFERENCE_SLOT : REFERENCE_DIRECT;
}

static void put_bits(uint8_t *instruction, uint64_t value, unsigned first, unsigned count) {
    uint32_t word;
    memcpy(&word, instruction, sizeof word);
    write_little_endian(instruction, (word & ~(low_bits(count) << first)) | (value & low_bits(count)) << first, 4);
}

static bool put_offset_in_page(uint8_t *instruction, uint64_t value, unsigned scale_log2) {
    put_bits(instruction, (value & low_bits(PAGE_BITS)) >> scale_log2, 10, PAGE_BITS);
    return !(value & low_bits(scale_log2));
}

static bool apply(uint8_t *field, unsigned type, uint64_t place, uint64_t value) {
    uint64_t distance = value - place, pages = (value >> PAGE_BITS) - (place >> PAGE_BITS);
    switch (type) {
    case R_AARCH64_ABS64: return write_little_endian(field, value, 8);
    case R_AARCH64_ABS32: write_little_endian(field, value, 4); return value <= UINT32_MAX;
    case R_AARCH64_PREL32: write_little_endian(field, distance, 4); return fits_signed((int64_t)distance, 32);
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: put_bits(field, distance / 4, 0, 26); return fits_signed((int64_t)distance, 28);
    case R_AARCH64_ADR_PREL_PG_HI21:
    case R_AARCH64_TLSDESC_ADR_PAGE21:
    case R_AARCH64_ADR_GOT_PAGE:
        put_bits(field, pages, 29, 2);
        put_bits(field, pages >> 2, 5, 19);
        return fits_signed((int64_t)pages, 21);
    case R_AARCH64_LDST16_ABS_LO12_NC: return put_offset_in_page(field, value, 1);
    case R_AARCH64_LDST32_ABS_LO12_NC: return put_offset_in_page(field, value, 2);
    case R_AARCH64_LDST64_ABS_LO12_NC:
    case R_AARCH64_TLSDESC_LD64_LO12:
    case R_AARCH64_LD64_GOT_LO12_NC: return put_offset_in_page(field, value, 3);
    case R_AARCH64_LDST128_ABS_LO12_NC: return put_offset_in_page(field, value, 4);
    default: return put_offset_in_page(field, value, 0);
    }
}

#ifdef __aarch64__
#include <sys/auxv.h>

static const char *missing_feature(void) { return getauxval(AT_HWCAP) & HWCAP_ASIMD ? NULL : "NEON"; }

static Features extensions_here(void) {
    unsigned long first = getauxval(AT_HWCAP), halves = HWCAP_FPHP | HWCAP_ASIMDHP;
    return (first & HWCAP_ASIMDDP ? FEATURE_DOTPROD : 0) | ((first & halves) == halves ? FEATURE_FULLFP16 : 0) |
           (getauxval(AT_HWCAP2) & HWCAP2_I8MM ? FEATURE_I8MM : 0) |
           (getauxval(AT_HWCAP2) & HWCAP2_SVE2 ? FEATURE_SVE | FEATURE_SVE2 : 0);
}
#endif

const Linking aarch64_linking = {
    .address_type = R_AARCH64_ABS64,
    .word_type = R_AARCH64_ABS32,
    .distance_type = R_AARCH64_PREL32,
    .code_mark = "$x",
    .data_mark = "$d",
    .reference_of = reference_of,
    .apply = apply,
    .stub_bytes = 8,
    .stub = {0x50, 0x00, 0x00, 0x58, 0x00, 0x02, 0x1f, 0xd6}, // ldr x16, .+8; br x16
#ifdef __aarch64__
    .missing_feature = missing_feature,
    .host_features = extensions_here,
#endif
    .keeps_stale_instructions = true,
};
