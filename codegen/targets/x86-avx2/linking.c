// Relocations, as in the x86-64 supplement to the System V ABI, and what the code asks of a processor.
#include "codegen/targets/x86-avx2/encoding.h"
#include "codegen/targets/x86-avx2/generated.h"

#include <elf.h>

static Reference reference_of(unsigned type) {
    if (type == R_X86_64_TLSGD) return REFERENCE_THREAD;
    return type == R_X86_64_PLT32 ? REFERENCE_CALL : type == R_X86_64_REX_GOTPCRELX ? REFERENCE_SLOT : REFERENCE_DIRECT;
}

static bool apply(uint8_t *field, unsigned type, uint64_t place, uint64_t value) {
    if (type == R_X86_64_64) return write_little_endian(field, value, 8);
    if (type != R_X86_64_32) value -= place;
    write_little_endian(field, value, 4);
    return type == R_X86_64_32 ? value <= UINT32_MAX : fits_signed((int64_t)value, 32);
}

#ifdef __x86_64__
#include <sys/platform/x86.h>

// The C library has asked the processor already, which takes a virtual machine longer than a whole load.
static const char *missing_feature(void) {
    static const struct {
        unsigned index;
        const char *name;
    } features[] = {{x86_cpu_AVX2, "AVX2"},   {x86_cpu_AVX, "AVX"},     {x86_cpu_FMA, "FMA"},
                    {x86_cpu_F16C, "F16C"},   {x86_cpu_BMI1, "BMI1"},   {x86_cpu_BMI2, "BMI2"},
                    {x86_cpu_LZCNT, "LZCNT"}, {x86_cpu_MOVBE, "MOVBE"}, {x86_cpu_POPCNT, "POPCNT"}};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (!x86_cpu_active(features[i].index)) return features[i].name;
    return NULL;
}

static Features extensions_here(void) {
    static const struct {
        unsigned index;
        Features feature;
    } features[] = {{x86_cpu_AVX512F, FEATURE_AVX512F},
                    {x86_cpu_AVX512CD, FEATURE_AVX512CD},
                    {x86_cpu_AVX512BW, FEATURE_AVX512BW},
                    {x86_cpu_AVX512DQ, FEATURE_AVX512DQ},
                    {x86_cpu_AVX512VL, FEATURE_AVX512VL},
                    {x86_cpu_AVX512_VNNI, FEATURE_AVX512VNNI},
                    {x86_cpu_AVX512_VBMI, FEATURE_AVX512VBMI},
                    {x86_cpu_AVX512_VBMI2, FEATURE_AVX512VBMI2},
                    {x86_cpu_AVX512_VPOPCNTDQ, FEATURE_AVX512VPOPCNTDQ},
                    {x86_cpu_AVX512_BITALG, FEATURE_AVX512BITALG},
                    {x86_cpu_AVX_VNNI, FEATURE_AVXVNNI}};
    Features found = 0;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (x86_cpu_active(features[i].index)) found |= features[i].feature;
    return found;
}
#endif

const Linking x86_linking = {
    .address_type = R_X86_64_64,
    .word_type = R_X86_64_32,
    .distance_type = R_X86_64_PC32,
    .reference_of = reference_of,
    .apply = apply,
    .stub_bytes = 8,
    .stub = {0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b}, // jmp *2(%rip); ud2
#ifdef __x86_64__
    .missing_feature = missing_feature,
    .host_features = extensions_here,
#endif
};
