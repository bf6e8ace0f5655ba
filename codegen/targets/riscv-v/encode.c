// Instructions are put together as 32 bits, and then compressed where they can be.
#include "codegen/targets/riscv-v/encoding.h"
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"

enum { D_AT = 7, FUNCTION_AT = 12, S1_AT = 15, S2_AT = 20, UNMASKED_AT = 25, S3_AT = 27, FIELD = 31 };
enum { AUIPC = 0x17, COMPRESSED_NOP = 0x0001, INSTRUCTION_BYTES = 4, COMPRESSED_BYTES = 2 };
enum { BRANCH_BITS = 13, JUMP_BITS = 21 };

static uint32_t field_of(const Argument *argument) {
    return argument->kind == ARGUMENT_REGISTER ? reg_number(argument->reg)
           : argument->kind == ARGUMENT_NUMBER ? (uint32_t)argument->number & FIELD
                                               : 0;
}

static bool is_far(const Argument *argument) {
    return argument->kind == ARGUMENT_SYMBOL || argument->kind == ARGUMENT_TABLE ||
           (argument->kind == ARGUMENT_ADDRESS && argument->operand->base == BASE_POOL);
}

static uint32_t bits_of(unsigned kind, const Argument *argument) {
    static const uint32_t csrs[] = {0x00a, 0xc22}, fence_sides[] = {2, 1, 3};
    uint32_t number = (uint32_t)argument->number;
    switch (kind) {
    case KIND_D: return field_of(argument) << D_AT;
    case KIND_BASE:
    case KIND_S1: return field_of(argument) << S1_AT;
    case KIND_S2: return field_of(argument) << S2_AT;
    case KIND_S3: return field_of(argument) << S3_AT;
    case KIND_TWICE: return field_of(argument) << S1_AT | field_of(argument) << S2_AT;
    case KIND_IMMEDIATE: return number << S2_AT;
    case KIND_UPPER: return number << FUNCTION_AT;
    case KIND_FROM: return number << S2_AT | reg_number(argument->operand->reg) << S1_AT;
    case KIND_TO: return number >> 5 << 25 | (number & FIELD) << D_AT | reg_number(argument->operand->reg) << S1_AT;
    case KIND_MASK: return (uint32_t)!number << UNMASKED_AT;
    case KIND_ROUNDING: return (number - WORD_RNE) << FUNCTION_AT;
    case KIND_CSR: return csrs[number - WORD_VXRM] << S2_AT;
    case KIND_BEFORE: return fence_sides[number - WORD_R] << 24;
    case KIND_AFTER: return fence_sides[number - WORD_R] << 20;
    case KIND_WIDTH: return (number - WORD_E8) << 23;
    case KIND_GROUP: return ((number - WORD_M1) & 7) << 20;
    case KIND_TAIL: return (uint32_t)(number == WORD_TA) << 26;
    case KIND_MASKED: return (uint32_t)(number == WORD_MA) << 27;
    default: return 0;
    }
}

static void add_bits(Assembly *assembly, uint32_t bits, unsigned bytes) {
    write_little_endian((uint8_t *)assembly->bytes.bytes + assembly->bytes.length, bits, bytes);
    assembly->bytes.length += bytes;
}

static bool encode(Assembly *assembly, const Row *row, const Argument *arguments) {
    const Argument *far = NULL, *label = NULL;
    uint32_t word = row->code;
    for (unsigned i = 0; i < MAX_ARGUMENTS && row->kinds[i]; i++) {
        if (is_far(&arguments[i]) != (row->kinds[i] == KIND_FAR)) return false;
        if (row->kinds[i] == KIND_FAR) far = &arguments[i];
        if (row->kinds[i] == KIND_LABEL) label = &arguments[i];
        word |= bits_of(row->kinds[i], &arguments[i]);
    }
    if (label) {
        add_branch_to(assembly, (Label)label->number, word);
        return true;
    }
    if (far) {
        if (!(word >> S1_AT & FIELD)) word |= (word >> D_AT & FIELD) << S1_AT;
        add_fixup(assembly, 0, (unsigned)(row->encoding >> 32), far, 0);
        add_bits(assembly, AUIPC | (word >> S1_AT & FIELD) << D_AT, INSTRUCTION_BYTES);
    }
    uint32_t half = far ? NOT_COMPRESSED : compress_instruction(word);
    if (half == NOT_COMPRESSED)
        add_bits(assembly, word, INSTRUCTION_BYTES);
    else
        add_bits(assembly, half, COMPRESSED_BYTES);
    return true;
}

bool put_far_distance(uint8_t *pair, int64_t distance) {
    uint32_t words[2];
    memcpy(words, pair, sizeof words);
    int64_t rounded = distance + (1 << (IMMEDIATE_BITS - 1));
    write_little_endian(pair, (words[0] & low_bits(FUNCTION_AT)) | ((uint64_t)rounded & ~low_bits(IMMEDIATE_BITS)),
                        INSTRUCTION_BYTES);
    write_little_endian(pair + INSTRUCTION_BYTES, (words[1] & low_bits(S2_AT)) | (uint64_t)distance << S2_AT,
                        INSTRUCTION_BYTES);
    return fits_signed(rounded, 32);
}

static unsigned skip_size(uint32_t code) {
    return compress_branch(code, 0) == NOT_COMPRESSED ? INSTRUCTION_BYTES : COMPRESSED_BYTES;
}

// A branch that does not reach is its opposite over a jump, and a jump that does not goes through t6.
static unsigned branch_size(uint32_t code, int64_t distance) {
    if (compress_branch(code, distance) != NOT_COMPRESSED) return COMPRESSED_BYTES;
    if (fits_signed(distance, code == JAL ? JUMP_BITS : BRANCH_BITS)) return INSTRUCTION_BYTES;
    return code == JAL ? 2 * INSTRUCTION_BYTES : skip_size(code) + branch_size(JAL, distance - skip_size(code));
}

static void write_sized_branch(uint8_t *to, uint32_t code, unsigned size, int64_t distance) {
    uint32_t bits = (uint32_t)distance, t6 = reg_number(REG_T6);
    if (size == COMPRESSED_BYTES) {
        write_little_endian(to, compress_branch(code, distance), size);
    } else if (size == INSTRUCTION_BYTES && code == JAL) {
        write_little_endian(
            to, JAL | (bits >> 20 & 1) << 31 | (bits >> 1 & 0x3ff) << 21 | (bits >> 11 & 1) << 20 | (bits & 0xff000),
            size);
    } else if (size == INSTRUCTION_BYTES) {
        write_little_endian(to,
                            code | (bits >> 12 & 1) << 31 | (bits >> 5 & 0x3f) << 25 | (bits >> 1 & 15) << 8 |
                                (bits >> 11 & 1) << 7,
                            size);
    } else if (code == JAL) {
        write_little_endian(to, AUIPC | t6 << D_AT | (uint64_t)(JALR | t6 << S1_AT) << 32, size);
        put_far_distance(to, distance);
    } else {
        unsigned skip = skip_size(code);
        write_sized_branch(to, code ^ 1 << FUNCTION_AT, skip, size);
        write_sized_branch(to + skip, JAL, size - skip, distance - skip);
    }
}

static void write_branch(uint8_t *to, const Branch *branch, int64_t distance) {
    write_sized_branch(to, branch->code, branch->size, distance);
}

static void write_padding(uint8_t *to, uint32_t size) {
    for (uint32_t at = 0; at + COMPRESSED_BYTES <= size; at += COMPRESSED_BYTES)
        write_little_endian(to + at, COMPRESSED_NOP, COMPRESSED_BYTES);
}

const Encoder riscv_encoder = {
    .elf_machine = EM_RISCV,
    .elf_flags = EF_RISCV_RVC | EF_RISCV_FLOAT_ABI_DOUBLE,
    .linking = &riscv_linking,
    .function_alignment = INSTRUCTION_BYTES,
    .shortest_branch = COMPRESSED_BYTES,
    .encode = encode,
    .branch_size = branch_size,
    .write_branch = write_branch,
    .write_padding = write_padding,
};
