// The instructions of 16 bits, found from the 32 that they stand for.
#include "codegen/targets/riscv-v/encoding.h"

enum { LOAD = 0x03, LOAD_FLOAT = 0x07, WITH_NUMBER = 0x13, WORD_WITH_NUMBER = 0x1b, STORE = 0x23, STORE_FLOAT = 0x27 };
enum { ON_REGISTERS = 0x33, LUI = 0x37, ON_WORDS = 0x3b };
enum { RA = 1, SP = 2, EBREAK = 0x100073, UNIMP_CSR = 0xc00 };

typedef struct {
    uint32_t opcode, d, function, s1, s2, high;
    int32_t number;
} Fields;

// Bits `high` to `low` of the number, from bit `at` on.
static uint32_t piece(int32_t number, unsigned high, unsigned low, unsigned at) {
    return ((uint32_t)number >> low & (uint32_t)low_bits(high - low + 1)) << at;
}

// A field of three bits names one of eight registers.
static bool is_common(uint32_t reg) { return reg >> 3 == 1; }
static uint32_t with_six_bits(uint32_t code, uint32_t d, int32_t number) {
    return code | d << 7 | piece(number, 5, 5, 12) | piece(number, 4, 0, 2);
}
static bool is_offset(int32_t number, unsigned size_log2, unsigned bits) {
    return !((uint32_t)number & ~(low_bits(bits) << size_log2));
}

static uint32_t compress_access(Fields f, bool stores) {
    bool is_word = f.function == 2, is_float = f.opcode & 4;
    if (is_word ? is_float : f.function != 3) return NOT_COMPRESSED;
    uint32_t code = (stores * 4 + (is_float ? 1 : f.function)) << 13, reg = stores ? f.s2 : f.d;
    int32_t offset = stores ? (int32_t)(((uint32_t)f.number & ~31U) | f.d) : f.number;
    // The high bits of an offset take the place of the low ones, which are zeros.
    if (f.s1 == SP && is_offset(offset, f.function, 6) && (stores || is_float || reg)) {
        int32_t six = (offset | offset >> 6) & 63;
        return stores ? code | 2 | (uint32_t)six << 7 | reg << 2 : with_six_bits(code | 2, reg, six);
    }
    if (!is_common(f.s1) || !is_common(reg) || !is_offset(offset, f.function, 5)) return NOT_COMPRESSED;
    return code | piece(offset, 5, 3, 10) | (f.s1 & 7) << 7 | (reg & 7) << 2 |
           (is_word ? piece(offset, 2, 2, 6) | piece(offset, 6, 6, 5) : piece(offset, 7, 6, 5));
}

static uint32_t compress_sum(Fields f) {
    int32_t n = f.number;
    if (f.s1 == SP && is_common(f.d) && n && is_offset(n, 2, 8))
        return piece(n, 5, 4, 11) | piece(n, 9, 6, 7) | piece(n, 2, 2, 6) | piece(n, 3, 3, 5) | (f.d & 7) << 2;
    if (!f.s1 && fits_signed(n, 6)) return with_six_bits(0x4001, f.d, n);
    if (!n) return 0x8002 | f.d << 7 | f.s1 << 2;
    if (f.d == f.s1 && fits_signed(n, 6)) return with_six_bits(0x0001, f.d, n);
    if (f.d != SP || f.s1 != SP || n % 16 || !fits_signed(n, 10)) return NOT_COMPRESSED;
    return 0x6101 | piece(n, 9, 9, 12) | piece(n, 4, 4, 6) | piece(n, 6, 6, 5) | piece(n, 8, 7, 3) | piece(n, 5, 5, 2);
}

static uint32_t compress_with_number(Fields f) {
    enum { SUM, LEFT, RIGHT = 5, AND = 7 };
    if (f.function == SUM) return compress_sum(f);
    if (f.d != f.s1) return NOT_COMPRESSED;
    if (f.function == LEFT && f.number) return with_six_bits(0x0002, f.d, f.number);
    if (f.function == RIGHT && is_common(f.d) && f.number & 63)
        return with_six_bits(f.high >> 5 ? 0x8401 : 0x8001, f.d & 7, f.number);
    return f.function == AND && is_common(f.d) && fits_signed(f.number, 6) ? with_six_bits(0x8801, f.d & 7, f.number)
                                                                           : NOT_COMPRESSED;
}

static uint32_t compress_on_registers(Fields f) {
    enum { SUBTRACTS = 0x20 };
    bool is_word = f.opcode == ON_WORDS, subtracts = f.high == SUBTRACTS && !f.function;
    if (!subtracts && (f.high || (f.function && (is_word || f.function < 4 || f.function == 5)))) return NOT_COMPRESSED;
    if (f.d != f.s1 && (f.d != f.s2 || subtracts)) return NOT_COMPRESSED;
    uint32_t other = f.d == f.s1 ? f.s2 : f.s1;
    if (!is_word && !subtracts && !f.function) return other ? 0x9002 | f.d << 7 | other << 2 : NOT_COMPRESSED;
    if (!is_common(f.d) || !is_common(other)) return NOT_COMPRESSED;
    uint32_t which = subtracts ? 0 : f.function > 4 ? f.function - 4 : 1;
    return 0x8c01 | (uint32_t)is_word << 12 | (f.d & 7) << 7 | which << 5 | (other & 7) << 2;
}

uint32_t compress_instruction(uint32_t word) {
    Fields f = {word & 0x7f,     word >> 7 & 31, word >> 12 & 7,     word >> 15 & 31,
                word >> 20 & 31, word >> 25,     (int32_t)word >> 20};
    int32_t upper = (int32_t)word >> 12;
    switch (f.opcode) {
    case LOAD:
    case LOAD_FLOAT: return compress_access(f, false);
    case STORE:
    case STORE_FLOAT: return compress_access(f, true);
    case WITH_NUMBER: return compress_with_number(f);
    case WORD_WITH_NUMBER:
        return !f.function && f.d == f.s1 && fits_signed(f.number, 6) ? with_six_bits(0x2001, f.d, f.number)
                                                                      : NOT_COMPRESSED;
    case ON_REGISTERS:
    case ON_WORDS: return compress_on_registers(f);
    case LUI: return upper && fits_signed(upper, 6) ? with_six_bits(0x6001, f.d, upper) : NOT_COMPRESSED;
    case JALR: return (f.d == RA ? 0x9002 : 0x8002) | f.s1 << 7;
    default: return word == EBREAK ? 0x9002 : word == ((uint32_t)UNIMP_CSR << 20 | 0x1073) ? 0 : NOT_COMPRESSED;
    }
}

uint32_t compress_branch(uint32_t word, int64_t distance) {
    int32_t n = (int32_t)distance;
    if (word == JAL)
        return !fits_signed(distance, 12)
                   ? NOT_COMPRESSED
                   : 0xa001 | piece(n, 11, 11, 12) | piece(n, 4, 4, 11) | piece(n, 9, 8, 9) | piece(n, 10, 10, 8) |
                         piece(n, 6, 6, 7) | piece(n, 7, 7, 6) | piece(n, 3, 1, 3) | piece(n, 5, 5, 2);
    uint32_t function = word >> 12 & 7, s1 = word >> 15 & 31;
    if (function > 1 || word >> 20 || !is_common(s1) || !fits_signed(distance, 9)) return NOT_COMPRESSED;
    return 0xc001 | function << 13 | (s1 & 7) << 7 | piece(n, 8, 8, 12) | piece(n, 4, 3, 10) | piece(n, 7, 6, 5) |
           piece(n, 2, 1, 3) | piece(n, 5, 5, 2);
}
