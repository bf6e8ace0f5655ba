// The A64 encodings, as in part C of Arm's reference manual.
#include "codegen/targets/aarch64/aarch64.h"
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/encoding.h"

#include <elf.h>

enum { D = 0, N = 5, A = 10, M = 16, ZERO_REGISTER = 31, INSTRUCTION_BYTES = 4 };
enum { SUBTRACTS = 1 << 30, HAS_SCALED_OFFSET = 1 << 24, IS_VECTOR_ACCESS = 1 << 26 };
#define NOP 0xd503201fU

typedef struct {
    uint32_t code;
    View subject;
    unsigned general_bits; // of the first general register
    int64_t last_number;
    const Argument *place;
    unsigned relocation;
    bool names_offset; // of thread-local data, and not its descriptor
} Instruction;

static View view_of_argument(const MFunction *function, const Argument *argument) {
    static const View suffixes[] = {
        {.shape = SHAPE_ELEMENT, 0, 8},  {.shape = SHAPE_ELEMENT, 0, 16}, {.shape = SHAPE_ELEMENT, 0, 32},
        {.shape = SHAPE_ELEMENT, 0, 64}, {.shape = SHAPE_VECTOR, 16, 8},  {.shape = SHAPE_VECTOR, 8, 16},
        {.shape = SHAPE_VECTOR, 4, 32},  {.shape = SHAPE_VECTOR, 2, 64},  {.shape = SHAPE_VECTOR, 2, 32},
        {.shape = SHAPE_VECTOR, 1, 64},  {.shape = SHAPE_VECTOR, 1, 128},
    };
    if (argument->kind == ARGUMENT_WORD && (argument->number == WORD_WZR || argument->number == WORD_XZR))
        return (View){.shape = SHAPE_GENERAL, .bits = argument->number == WORD_XZR ? 64 : 32};
    if (argument->kind != ARGUMENT_REGISTER) return (View){.shape = SHAPE_NONE};
    View view = argument->suffix && argument->width != 'n' ? suffixes[argument->suffix - WORD_B]
                : argument->width < FORM_OWN_WIDTH         ? scalar_view(argument->reg, argument->bits)
                                                   : view_of(function, argument->operand, (char)argument->width);
    if (argument->subscript) view.element = argument->subscript - 1;
    return view;
}

static bool put(Instruction *instruction, uint64_t value, unsigned place) {
    instruction->code |= (uint32_t)value << place;
    return true;
}

static unsigned size_of(View view) { return floor_log2(view.bits / 8); }
static unsigned float_type(View view) { return view.bits == 16 ? 3 : view.bits == 64; }
// An element's number, above a bit that gives its size.
static unsigned element_field(View view) { return (2U * view.element + 1) << size_of(view); }

static bool put_factor(Instruction *instruction, View view) {
    unsigned index = (unsigned)view.element << (size_of(view) - 1);
    return put(instruction, index >> 2, 11) && put(instruction, index & 3, 20);
}

static bool put_lane_of_list(Instruction *instruction, View view) {
    unsigned size = size_of(view), index = (unsigned)view.element << size | (size == 3);
    return put(instruction, index >> 3, 30) && put(instruction, index & 7, 10) && put(instruction, min_of(size, 2), 14);
}

static bool put_register(Instruction *instruction, unsigned kind, const Argument *argument, View view) {
    static const uint8_t list_opcodes[] = {0, 7, 10, 6, 2};
    static const struct {
        uint8_t shape, place;
    } fields[] = {
        [KIND_RD] = {SHAPE_GENERAL, D},        [KIND_RN] = {SHAPE_GENERAL, N},
        [KIND_RM] = {SHAPE_GENERAL, M},        [KIND_RA] = {SHAPE_GENERAL, A},
        [KIND_RNM] = {SHAPE_GENERAL, N},       [KIND_SPD] = {SHAPE_GENERAL, D},
        [KIND_SPN] = {SHAPE_GENERAL, N},       [KIND_FD] = {SHAPE_SCALAR, D},
        [KIND_FN] = {SHAPE_SCALAR, N},         [KIND_FM] = {SHAPE_SCALAR, M},
        [KIND_FA] = {SHAPE_SCALAR, A},         [KIND_CONVERTED] = {SHAPE_SCALAR, D},
        [KIND_VD] = {SHAPE_VECTOR, D},         [KIND_VN] = {SHAPE_VECTOR, N},
        [KIND_VM] = {SHAPE_VECTOR, M},         [KIND_VNM] = {SHAPE_VECTOR, N},
        [KIND_EVERY_LANE] = {SHAPE_VECTOR, D}, [KIND_TABLE] = {SHAPE_VECTOR, N},
        [KIND_WHOLE_LIST] = {SHAPE_VECTOR, D}, [KIND_ED] = {SHAPE_ELEMENT, D},
        [KIND_EN] = {SHAPE_ELEMENT, N},        [KIND_INSERTED_EN] = {SHAPE_ELEMENT, N},
        [KIND_EM] = {SHAPE_ELEMENT, M},        [KIND_LANE_LIST] = {SHAPE_ELEMENT, D},
    };
    bool is_zero = argument->kind == ARGUMENT_WORD, takes_stack = kind == KIND_SPD || kind == KIND_SPN;
    if (view.shape != fields[kind].shape || (takes_stack ? is_zero : argument->reg == REG_SP)) return false;
    unsigned number = is_zero ? ZERO_REGISTER : reg_number(argument->reg),
             length = view.run_length ? view.run_length : 1;
    if (view.shape == SHAPE_GENERAL && !instruction->general_bits) instruction->general_bits = view.bits > 32 ? 64 : 32;
    put(instruction, number, fields[kind].place);
    switch (kind) {
    case KIND_RNM:
    case KIND_VNM: return put(instruction, number, M);
    case KIND_CONVERTED: return put(instruction, float_type(view), 15);
    case KIND_EVERY_LANE:
    case KIND_ED:
    case KIND_EN: return put(instruction, element_field(view), 16);
    case KIND_INSERTED_EN: return put(instruction, view.element, 11 + size_of(view));
    case KIND_EM: return put_factor(instruction, view);
    case KIND_TABLE: return put(instruction, length - 1, 13);
    case KIND_WHOLE_LIST: return put(instruction, list_opcodes[length], 12);
    case KIND_LANE_LIST: return put_lane_of_list(instruction, view);
    default: return true;
    }
}

static bool put_arithmetic(Instruction *instruction, int64_t number) {
    if (number < 0) instruction->code ^= SUBTRACTS;
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    if (size >> 12) return !(size & ~(uint64_t)0xfff000) && put(instruction, size >> 12 | 1 << 12, 10);
    return put(instruction, size, 10);
}

static bool put_logical(Instruction *instruction, uint64_t value) {
    return is_logical_immediate(value, instruction->general_bits) &&
           put(instruction, logical_fields(repeat_bits(value, instruction->general_bits)), 10);
}

static bool put_halfword(Instruction *instruction, uint64_t value) {
    value &= low_bits(instruction->general_bits);
    unsigned place = value ? trailing_zeros(value) / 16 : 0;
    return value >> 16 * place <= UINT16_MAX && put(instruction, value >> 16 * place | place << 16, 5);
}

static bool put_byte(Instruction *instruction, uint64_t byte) {
    return put(instruction, byte >> 5 & 7, 16) && put(instruction, byte & 31, 5);
}

static uint64_t low_bits_of_bytes(uint64_t value) { return (value & 0x0101010101010101) * 0x0102040810204080 >> 56; }

static bool put_number(Instruction *instruction, unsigned kind, uint64_t number) {
    uint64_t top = instruction->general_bits - 1, last = (uint64_t)instruction->last_number;
    instruction->last_number = (int64_t)number;
    switch (kind) {
    case KIND_ARITHMETIC: return put_arithmetic(instruction, (int64_t)number);
    case KIND_LOGICAL: return put_logical(instruction, number);
    case KIND_HALFWORD: return put_halfword(instruction, number);
    case KIND_INVERTED_HALFWORD: return put_halfword(instruction, ~number);
    case KIND_IMM16: return put(instruction, number, 5);
    case KIND_HALFWORD_PLACE: return put(instruction, number / 16, 21);
    case KIND_AMOUNT: return put(instruction, number, 10);
    case KIND_SCALE: return put(instruction, number != 0, 12);
    case KIND_LOWEST: return put(instruction, number, 16);
    case KIND_EXTRACTED: return put(instruction, last + number - 1, 10);
    case KIND_ROTATED: return put(instruction, -number & top, 16);
    case KIND_INSERTED: return put(instruction, number - 1, 10);
    case KIND_LEFT_BITS: return put(instruction, -number & top, 16) && put(instruction, top - number, 10);
    case KIND_RIGHT_BITS: return put(instruction, number, 16) && put(instruction, top, 10);
    case KIND_BIT: return put(instruction, number >> 5, 31) && put(instruction, number & 31, 19);
    case KIND_FRACTION: return put(instruction, 64 - number, 10);
    case KIND_LEFT: return put(instruction, instruction->subject.bits + number, 16);
    case KIND_RIGHT: return put(instruction, 2 * (uint64_t)instruction->subject.bits - number, 16);
    case KIND_FIRST_BYTE: return put(instruction, number, 11);
    case KIND_IMM8: return put_byte(instruction, number);
    case KIND_BYTE_MASK: return put_byte(instruction, low_bits_of_bytes(number));
    case KIND_BYTE_PLACE: return put(instruction, number / 8, 13);
    case KIND_PREFETCH: return put(instruction, number, 0);
    case KIND_ONES_PLACE: return put(instruction, number / 16, 12);
    case KIND_QUARTER_TURNS: return put(instruction, number / 90, 11);
    case KIND_ODD_TURNS: return put(instruction, number / 180, 12);
    default: return true;
    }
}

static bool put_word(Instruction *instruction, unsigned kind, uint64_t word) {
    switch (kind) {
    case KIND_CONDITION: return word <= WORD_LE && put(instruction, word - WORD_EQ, 12);
    case KIND_OPPOSITE: return word <= WORD_LE && put(instruction, (word - WORD_EQ) ^ 1, 12);
    case KIND_BRANCH_CONDITION: return word <= WORD_LE && put(instruction, word - WORD_EQ, 0);
    case KIND_SHIFT: return word >= WORD_LSL && word <= WORD_ASR && put(instruction, word - WORD_LSL, 22);
    case KIND_EXTEND: return word >= WORD_UXTB && word <= WORD_SXTX && put(instruction, word - WORD_UXTB, 13);
    case KIND_MSL: return word == WORD_MSL;
    case KIND_LO12: return word == WORD_LO12;
    case KIND_GOT: return word == WORD_GOT;
    case KIND_DOMAIN: return put(instruction, word == WORD_ISHLD ? 9 : 11, 8);
    case KIND_SYSTEM_REGISTER: return put(instruction, word == WORD_TPIDR_EL0 ? 13 : 14, 12);
    case KIND_THREAD_PART:
        instruction->names_offset = word <= WORD_GOTTPREL_LO12;
        return word >= WORD_GOTTPREL && word <= WORD_TLSDESC_LO12;
    default: return word == WORD_GOT_LO12;
    }
}

// The row is that of a scaled offset.
static bool put_memory(Instruction *instruction, const Argument *argument) {
    static const uint16_t low_bits_relocations[] = {R_AARCH64_LDST8_ABS_LO12_NC, R_AARCH64_LDST16_ABS_LO12_NC,
                                                    R_AARCH64_LDST32_ABS_LO12_NC, R_AARCH64_LDST64_ABS_LO12_NC,
                                                    R_AARCH64_LDST128_ABS_LO12_NC};
    static const uint8_t options[] = {[INDEX_WHOLE] = 3, [INDEX_UNSIGNED] = 2, [INDEX_SIGNED] = 6};
    const Operand *address = argument->operand;
    unsigned size = instruction->code & IS_VECTOR_ACCESS ? size_of(instruction->subject) : instruction->code >> 30;
    int64_t offset = address->number, scaled = offset >> size;
    if (address->base == BASE_POOL) {
        instruction->place = argument;
        instruction->relocation = low_bits_relocations[size];
        return put(instruction, SCRATCH, N);
    }
    put(instruction, reg_number(address->reg), N);
    unsigned step = !offset ? 0 : address->mode == ADDRESS_PRE_INDEXED ? 3 : address->steps;
    if (!address->index_reg && !step && scaled >= 0 && scaled < 4096 && scaled << size == offset)
        return put(instruction, (uint64_t)scaled, 10);
    instruction->code ^= HAS_SCALED_OFFSET;
    if (!address->index_reg) return fits_signed(offset, 9) && put(instruction, (offset & 511) << 2 | step, 10);
    return !offset && put(instruction, 32 + reg_number(address->index_reg), M) &&
           put(instruction, options[address->extension] << 3 | !!address->scale_log2 << 2 | 2, 10);
}

static bool put_address(Instruction *instruction, unsigned kind, const Argument *argument) {
    if (kind == KIND_MEMORY) return put_memory(instruction, argument);
    const Operand *address = argument->operand;
    put(instruction, reg_number(address->reg), N);
    if (kind == KIND_BARE) return !address->number || (address->steps && put(instruction, 1 << 7 | ZERO_REGISTER, M));
    int64_t scaled = address->number / (instruction->subject.bits / 8);
    put(instruction, address->mode == ADDRESS_PRE_INDEXED ? 3 : address->steps && scaled ? 1 : 2, 23);
    return fits_signed(scaled, 7) && put(instruction, scaled & 127, 15);
}

static bool put_place(Instruction *instruction, unsigned kind, const Argument *argument) {
    static const uint16_t relocations[] = {0,
                                           R_AARCH64_JUMP26,
                                           R_AARCH64_ADR_PREL_PG_HI21,
                                           R_AARCH64_ADD_ABS_LO12_NC,
                                           R_AARCH64_ADR_GOT_PAGE,
                                           R_AARCH64_LD64_GOT_LO12_NC,
                                           R_AARCH64_TLSDESC_ADR_PAGE21,
                                           R_AARCH64_TLSDESC_LD64_LO12,
                                           R_AARCH64_TLSDESC_ADD_LO12,
                                           R_AARCH64_TLSDESC_CALL};
    bool links = kind == KIND_CALLEE && instruction->code >> 31;
    instruction->place = argument;
    instruction->relocation = links ? R_AARCH64_CALL26 : relocations[kind - KIND_LABEL];
    if (instruction->names_offset)
        instruction->relocation =
            kind == KIND_THREAD_PAGE ? R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 : R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC;
    if (kind == KIND_LABEL) return argument->kind == ARGUMENT_LABEL;
    return argument->kind == ARGUMENT_SYMBOL || argument->kind == ARGUMENT_TABLE;
}

// The bits in which an instruction on halves differs from the one on floats, by its group.
static uint32_t difference_of_halves(uint32_t code) {
    enum { BY_ELEMENT = 1 << 24, THREE_REGISTERS = 1 << 10, ACROSS_LANES = 1 << 20 };
    return code & BY_ELEMENT        ? 0x00800000
           : code & THREE_REGISTERS ? 0x0060c000
           : code & ACROSS_LANES    ? 0x20000000
                                    : 0x00580000;
}

static void put_sizes(Instruction *instruction, uint32_t encoding) {
    View subject = instruction->subject;
    unsigned size = size_of(subject);
    if (encoding & ENCODING_Q)
        put(instruction, subject.lanes ? subject.lanes * subject.bits > 64 : subject.bits == 64, 30);
    if (encoding & ENCODING_SIZE) put(instruction, size, 22);
    if (encoding & ENCODING_LOW_SIZE) put(instruction, size, 10);
    if (encoding & ENCODING_SZ) put(instruction, subject.bits == 64, 22);
    if (encoding & ENCODING_SZ && subject.bits == 16) instruction->code ^= difference_of_halves(instruction->code);
    if (encoding & ENCODING_NARROW_SZ) put(instruction, subject.bits == 32, 22);
    if (encoding & ENCODING_TYPE) put(instruction, float_type(subject), 22);
    if (encoding & ENCODING_UNSHIFTED) put(instruction, subject.bits, 16);
    if (encoding & ENCODING_ACCESS) put(instruction, (size & 3) << 7 | size >> 2, 23);
    if (encoding & ENCODING_PAIR) put(instruction, size - 2, 30);
}

static void write_word(uint8_t *to, uint32_t word) {
    for (unsigned i = 0; i < INSTRUCTION_BYTES; i++) to[i] = (uint8_t)(word >> 8 * i);
}

static bool add_word(Assembly *assembly, uint32_t word) {
    write_word((uint8_t *)assembly->bytes.bytes + assembly->bytes.length, word);
    assembly->bytes.length += INSTRUCTION_BYTES;
    return true;
}

static bool encode(Assembly *assembly, const Row *row, const Argument *arguments) {
    const MFunction *function = assembly->listing->function;
    uint32_t word;
    if (is_sve_row(row)) return encode_sve(function, row, arguments, &word) && add_word(assembly, word);
    unsigned subject = row->encoding & SUBJECT_MASK, only = row->encoding >> ONLY_SHIFT & UINT8_MAX;
    Instruction instruction = {.code = row->code, .subject = view_of_argument(function, &arguments[subject])};
    if (only && only != instruction.subject.bits) return false;
    put_sizes(&instruction, row->encoding);
    for (unsigned i = 0, kind; i < MAX_ARGUMENTS && (kind = row->kinds[i]); i++) {
        const Argument *argument = &arguments[i];
        uint64_t number = (uint64_t)argument->number;
        bool fits =
            kind < KIND_IMPLIED
                ? put_register(&instruction, kind, argument,
                               i == subject ? instruction.subject : view_of_argument(function, argument))
            : kind < KIND_CONDITION ? argument->kind == ARGUMENT_NUMBER && put_number(&instruction, kind, number)
            : kind < KIND_MEMORY    ? argument->kind == ARGUMENT_WORD && put_word(&instruction, kind, number)
            : kind < KIND_LABEL     ? argument->kind == ARGUMENT_ADDRESS && put_address(&instruction, kind, argument)
                                    : put_place(&instruction, kind, argument);
        if (!fits) return false;
    }
    if (row->encoding & ENCODING_SF) put(&instruction, instruction.general_bits == 64, 31);
    if (row->encoding & ENCODING_N) put(&instruction, instruction.general_bits == 64, 22);
    if (instruction.place && instruction.place->kind == ARGUMENT_LABEL) {
        add_branch_to(assembly, (Label)instruction.place->number, instruction.code);
        return true;
    }
    if (instruction.place) add_fixup(assembly, 0, instruction.relocation, instruction.place, 0);
    return row->kinds[0] == KIND_DESCRIPTOR_CALL || add_word(assembly, instruction.code);
}

// Those of b, of tbz and tbnz, and of the others.
static unsigned distance_bits(uint32_t code) { return code >> 26 == 5 ? 26 : (code >> 25 & 63) == 0x1b ? 14 : 19; }

static unsigned branch_size(uint32_t code, int64_t distance) {
    return fits_signed(distance / INSTRUCTION_BYTES, distance_bits(code)) ? INSTRUCTION_BYTES : 0;
}

static void write_branch(uint8_t *to, const Branch *branch, int64_t distance) {
    unsigned bits = distance_bits(branch->code);
    uint32_t field = (uint32_t)(distance / INSTRUCTION_BYTES) & (uint32_t)low_bits(bits);
    write_word(to, branch->code | field << (bits == 26 ? 0 : 5));
}

static void write_padding(uint8_t *to, uint32_t size) {
    for (uint32_t at = 0; at + INSTRUCTION_BYTES <= size; at += INSTRUCTION_BYTES) write_word(to + at, NOP);
}

const Encoder aarch64_encoder = {
    .elf_machine = EM_AARCH64,
    .linking = &aarch64_linking,
    .function_alignment = 16,
    .shortest_branch = INSTRUCTION_BYTES,
    .encode = encode,
    .branch_size = branch_size,
    .write_branch = write_branch,
    .write_padding = write_padding,
};
