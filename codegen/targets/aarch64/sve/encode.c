// The encodings of SVE, as in part C8 of Arm's reference manual.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/encoding.h"
#include "codegen/targets/aarch64/sve/sve.h"

enum { D = 0, N = 5, G = 10, M = 16, NOWHERE = 32, ZERO_REGISTER = 31, ALL_LANES = 31 };
enum { FROM_BITS = 16 | 32 | 64 };

typedef struct {
    uint32_t code;
    unsigned bits, last_bits; // of the lanes of its first and last registers that have a size
    unsigned run_length;
    bool is_wide;
} Instruction;

static bool put(Instruction *instruction, uint64_t value, unsigned place) {
    instruction->code |= (uint32_t)(value << place);
    return true;
}

static bool put_signed(Instruction *instruction, int64_t value, unsigned bits, unsigned place) {
    return fits_signed(value, bits) && put(instruction, (uint64_t)value & low_bits(bits), place);
}

// A number whose highest or lowest bit also gives the size.
static bool put_with_size(Instruction *instruction, uint64_t value) {
    return put(instruction, value & 31, 16) && put(instruction, value >> 5, 22);
}

static void note_size(Instruction *instruction, const MFunction *function, const Argument *argument) {
    View view = view_of(function, argument->operand, (char)argument->width);
    unsigned bits = argument->suffix ? 8U << (argument->suffix - WORD_B) : view.bits;
    if (view.run_length) instruction->run_length = view.run_length;
    if (!instruction->bits) instruction->bits = bits;
    if (bits) instruction->last_bits = bits;
}

static bool put_register(Instruction *instruction, const MFunction *function, unsigned kind, const Argument *argument) {
    static const uint8_t places[] = {D, NOWHERE, N, M, N, N, D, N, M, G, G, D, N, M, D, NOWHERE, N};
    bool is_zero = argument->kind == ARGUMENT_WORD && (argument->number == WORD_WZR || argument->number == WORD_XZR);
    if (argument->kind != ARGUMENT_REGISTER && !is_zero) return false;
    bool is_scalar = kind >= KIND_GD, is_vector = kind < KIND_PD || kind >= KIND_SD;
    unsigned class = is_vector ? VECTOR_CLASS : is_scalar ? GENERAL_CLASS : PREDICATE_CLASS;
    if ((is_zero ? GENERAL_CLASS : reg_class(argument->reg)) != class || is_sve_modifier(argument->width) == is_scalar)
        return false;
    if (!is_scalar) note_size(instruction, function, argument);
    instruction->is_wide |= is_scalar && argument->bits == 64;
    unsigned number = is_zero ? ZERO_REGISTER : reg_number(argument->reg);
    if (kind == KIND_PGNM) put(instruction, number, N);
    if (kind == KIND_PGNM || kind == KIND_ZNM) put(instruction, number, M);
    if (kind == KIND_ZELEMENT) put_with_size(instruction, (2U * argument->subscript - 1) * instruction->bits / 8);
    return put(instruction, number, places[kind - KIND_ZD]);
}

static bool put_number(Instruction *instruction, unsigned kind, int64_t number) {
    uint64_t bits = (uint64_t)number;
    switch (kind) {
    case KIND_BYTE: return put(instruction, bits & 255, 5);
    case KIND_SHIFTED_BYTE: return put(instruction, !number || bits & 255 ? bits & 255 : 256 | (bits >> 8 & 255), 5);
    case KIND_BITMASK: return put(instruction, logical_fields(bits), 5);
    case KIND_SIGNED5: return put_signed(instruction, number, 5, 16);
    case KIND_UNSIGNED7: return put(instruction, bits, 14);
    case KIND_START: return put_signed(instruction, number, 5, 5);
    case KIND_VECTORS: return put_signed(instruction, number, 6, 5);
    case KIND_FACTOR: return put(instruction, bits - 1, 16);
    case KIND_SHIFT_LEFT: return put_with_size(instruction, instruction->bits + bits);
    case KIND_SHIFT_RIGHT: return put_with_size(instruction, 2 * (uint64_t)instruction->bits - bits);
    case KIND_BYTES_OFF: return put(instruction, bits & 7, 10) && put(instruction, bits >> 3, 16);
    case KIND_SCALED: return put(instruction, number != 0, 21);
    default: return !number;
    }
}

static bool put_word(Instruction *instruction, unsigned kind, uint64_t word) {
    switch (kind) {
    case KIND_Z: return word == WORD_Z;
    case KIND_M: return word == WORD_M;
    case KIND_MUL: return word == WORD_MUL;
    case KIND_LSL: return word == WORD_LSL;
    case KIND_PATTERN: return put(instruction, word == WORD_ALL ? ALL_LANES : word - WORD_VL1 + 1, 5);
    default: return word != WORD_LSL && put(instruction, word == WORD_SXTW, kind == KIND_LOAD_EXTEND ? 22 : 14);
    }
}

static bool put_address(Instruction *instruction, unsigned kind, const Operand *address) {
    put(instruction, reg_number(address->reg), N);
    if (kind == KIND_INDEXED) return address->index_reg && put(instruction, reg_number(address->index_reg), M);
    if (kind == KIND_NEAR) return put_signed(instruction, address->number / instruction->run_length, 4, 16);
    return put_number(instruction, KIND_BYTES_OFF, address->number & 511);
}

static void put_size(Instruction *instruction, uint64_t encoding) {
    unsigned bits = instruction->bits, size = floor_log2(bits / 8);
    if (encoding & ENCODING_CELL)
        instruction->code ^= size << 21;
    else if (encoding & ENCODING_NARROW)
        put_with_size(instruction, bits);
    else if (encoding & ENCODING_GATHER)
        put(instruction, bits == 64, 30);
    else if (encoding & ENCODING_SCATTER)
        put(instruction, bits == 32, 22);
    else
        put(instruction, size, 22);
}

bool encode_sve(const MFunction *function, const Row *row, const Argument *arguments, uint32_t *code) {
    Instruction instruction = {.code = row->code, .run_length = 1};
    for (unsigned i = 0, kind; i < MAX_ARGUMENTS && (kind = row->kinds[i]); i++) {
        const Argument *argument = &arguments[i];
        bool fits = kind < KIND_ZERO ? put_register(&instruction, function, kind, argument)
                    : kind < KIND_Z
                        ? argument->kind == ARGUMENT_NUMBER && put_number(&instruction, kind, argument->number)
                    : kind < KIND_INDEXED
                        ? argument->kind == ARGUMENT_WORD && put_word(&instruction, kind, (uint64_t)argument->number)
                        : argument->kind == ARGUMENT_ADDRESS && put_address(&instruction, kind, argument->operand);
        if (!fits) return false;
    }
    unsigned only = row->encoding >> ONLY_SHIFT & UINT8_MAX, from = row->encoding >> FROM_SHIFT & FROM_BITS;
    if ((only && only != instruction.bits) || (from && from != instruction.last_bits)) return false;
    if (instruction.bits && !from && !(row->encoding & ENCODING_UNSIZED)) put_size(&instruction, row->encoding);
    if (row->encoding & ENCODING_WIDE) put(&instruction, instruction.is_wide, 12);
    *code = instruction.code;
    return true;
}
