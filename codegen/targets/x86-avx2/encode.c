// Legacy, VEX and EVEX encodings, as in volume 2 of Intel's manual.
#include "codegen/targets/x86-avx2/encoding.h"
#include "codegen/targets/x86-avx2/generated.h"

#include <elf.h>

enum { NO_REGISTER = -1, SHORT_JUMP = 0xeb, NEAR_JUMP = 0xe9, SHORT_BRANCH_BYTES = 2 };
// As `rm` and as a base, two registers' numbers mean something else.
enum { HAS_INDEX_BYTE = 4, NO_INDEX = 4, NO_BASE = 5 };

// The fields of an instruction, as its arguments fill them.
typedef struct {
    int reg, other, base, index; // `other` is VEX's; `base` is `rm` itself if there is no memory
    unsigned scale_log2, bits, immediate_bytes, relocation;
    unsigned widths, numbers; // of the registers, or-ed
    unsigned spread_bytes;    // of an element of memory that goes to every lane, or 0
    int64_t offset, immediate;
    const Argument *place; // that the offset or the immediate counts to, from the next instruction
    bool has_modrm, is_memory, is_in_opcode, is_thread_local, needs_rex;
} Fields;

static bool is_general(const Argument *argument) {
    return argument->kind == ARGUMENT_REGISTER && reg_class(argument->reg) == reg_class(REG_RAX);
}
static bool is_vector_register(const Argument *argument) {
    return argument->kind == ARGUMENT_REGISTER && reg_class(argument->reg) == reg_class(REG_XMM0);
}

static bool is_mask_register(const Argument *argument) {
    return argument->kind == ARGUMENT_REGISTER && reg_class(argument->reg) == reg_class(REG_K0);
}

// Without a prefix, the numbers of spl to dil are those of ah to bh.
static int take_register(Fields *fields, const Argument *argument) {
    fields->widths |= argument->bits - 1U;
    fields->numbers |= reg_number(argument->reg);
    fields->needs_rex |= argument->bits == 8 && argument->reg >= REG_RSP;
    return (int)reg_number(argument->reg);
}

static bool take_address(Fields *fields, const Argument *argument) {
    if (argument->kind != ARGUMENT_ADDRESS) return false;
    const Operand *address = argument->operand;
    fields->has_modrm = fields->is_memory = true;
    if (address->mode) fields->spread_bytes = address->memory_bytes;
    if (address->base != BASE_REGISTER) {
        fields->place = argument;
        return true;
    }
    if (address->reg) fields->base = (int)reg_number(address->reg);
    if (address->index_reg) fields->index = (int)reg_number(address->index_reg);
    fields->scale_log2 = address->scale_log2;
    fields->offset = address->number;
    return true;
}

static bool take_rm(Fields *fields, const Argument *argument, bool fits) {
    fields->has_modrm = true;
    fields->base = take_register(fields, argument);
    return fits;
}

static bool take_immediate(Fields *fields, const Argument *argument, unsigned bytes) {
    fields->immediate = argument->number;
    fields->immediate_bytes = bytes;
    return argument->kind == ARGUMENT_NUMBER;
}

static bool take_part_of_address(Fields *fields, unsigned kind, const Argument *argument) {
    fields->has_modrm = fields->is_memory = true;
    switch (kind) {
    case KIND_BASE: fields->base = take_register(fields, argument); return is_general(argument);
    case KIND_INDEX: fields->index = take_register(fields, argument); return argument->kind == ARGUMENT_REGISTER;
    case KIND_SCALE: fields->scale_log2 = floor_log2((uint64_t)argument->number); return true;
    case KIND_ABSOLUTE: fields->offset = argument->number; return true;
    case KIND_FS: return fields->is_thread_local = argument->number == WORD_FS;
    case KIND_GOT:
        fields->relocation = argument->number == WORD_GOTTPOFF ? R_X86_64_GOTTPOFF
                             : argument->number == WORD_TLSGD  ? R_X86_64_TLSGD
                                                               : R_X86_64_REX_GOTPCRELX;
        return argument->number >= WORD_GOTPCREL && argument->number <= WORD_TLSGD;
    case KIND_RIP: return argument->number == WORD_RIP;
    default: fields->place = argument; return argument->kind == (kind == KIND_TABLE ? ARGUMENT_TABLE : ARGUMENT_SYMBOL);
    }
}

static inline bool take_argument(Fields *fields, unsigned kind, const Argument *argument) {
    switch (kind) {
    case KIND_R: fields->reg = take_register(fields, argument); return is_general(argument);
    case KIND_X: fields->reg = take_register(fields, argument); return is_vector_register(argument);
    case KIND_X_HIGH:
        fields->reg = take_register(fields, argument);
        return is_vector_register(argument) && fields->reg >= 8;
    case KIND_V: fields->other = take_register(fields, argument); return argument->kind == ARGUMENT_REGISTER;
    case KIND_RM: return take_address(fields, argument) || take_rm(fields, argument, is_general(argument));
    case KIND_XM: return take_address(fields, argument) || take_rm(fields, argument, is_vector_register(argument));
    case KIND_XM_LOW: return take_rm(fields, argument, is_vector_register(argument) && argument->reg < REG_XMM8);
    case KIND_XM_REGISTER: return take_rm(fields, argument, is_vector_register(argument));
    case KIND_K: fields->reg = take_register(fields, argument); return is_mask_register(argument);
    case KIND_KM: return take_address(fields, argument) || take_rm(fields, argument, is_mask_register(argument));
    case KIND_M: return take_address(fields, argument);
    case KIND_RO:
        fields->is_in_opcode = true;
        fields->base = take_register(fields, argument);
        return is_general(argument);
    case KIND_XI:
        fields->immediate = take_register(fields, argument) << 4;
        fields->immediate_bytes = 1;
        return is_vector_register(argument);
    case KIND_A: return argument->kind == ARGUMENT_REGISTER && argument->reg == REG_RAX;
    case KIND_ONE: return argument->kind == ARGUMENT_NUMBER && argument->number == 1;
    case KIND_I8:
        return take_immediate(fields, argument, 1) && fields->bits > 8 &&
               fits_signed(sign_extend((uint64_t)argument->number, fields->bits), 8);
    case KIND_IB: return take_immediate(fields, argument, 1);
    case KIND_IZ: return take_immediate(fields, argument, (unsigned)min_of(fields->bits / 8, 4));
    case KIND_IQ: return take_immediate(fields, argument, 8);
    case KIND_CALLEE:
        fields->place = argument;
        fields->relocation = R_X86_64_PLT32;
        return argument->kind == ARGUMENT_SYMBOL;
    case KIND_D32: return argument->number == WORD_D32;
    case KIND_PLT: return argument->number == WORD_PLT;
    default: return take_part_of_address(fields, kind, argument);
    }
}

static unsigned operation_bits(const Row *row, const Argument *arguments) {
    static const uint8_t sizes[] = {32, 64, 16, 8};
    unsigned bits = sizes[row->encoding >> 4 & 3];
    for (unsigned i = 0; row->encoding & ENCODING_SIZED && row->kinds[i]; i++)
        if (is_general(&arguments[i]) && row->kinds[i] < KIND_BASE) bits = arguments[i].bits;
    return bits;
}

static uint8_t *write_bytes(uint8_t *to, int64_t value, unsigned count) {
    for (unsigned i = 0; i < count; i++) *to++ = (uint8_t)((uint64_t)value >> 8 * i);
    return to;
}

static uint8_t *write_prefixes(uint8_t *to, const Fields *fields, uint32_t encoding) {
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2}, maps[] = {0, 0, 0x38, 0x3a};
    unsigned prefix = encoding & 3, map = encoding >> 2 & 3, is_quad = fields->bits == 64;
    unsigned high = (fields->reg >= 8) << 2 | (fields->index >= 8) << 1 | (fields->base >= 8);
    if (encoding & ENCODING_VEX) {
        unsigned last =
            (~(unsigned)fields->other & 15) << 3 | (fields->widths >= 128 || encoding & ENCODING_L1) << 2 | prefix;
        if (map == 1 && !is_quad && !(high & 3)) return write_bytes(to, 0xc5 | ((~high & 4) << 5 | last) << 8, 2);
        return write_bytes(to, 0xc4 | ((~high & 7) << 5 | map) << 8 | (is_quad << 7 | last) << 16, 3);
    }
    if (fields->is_thread_local) *to++ = 0x64;
    if (fields->bits == 16) *to++ = 0x66;
    if (prefix) *to++ = prefixes[prefix];
    if (is_quad || high || fields->needs_rex) *to++ = (uint8_t)(0x40 | is_quad << 3 | high);
    if (map) *to++ = 0x0f;
    if (map > 1) *to++ = maps[map];
    return to;
}

static unsigned vector_length(const Fields *fields) { return fields->widths >= 256 ? 2 : fields->widths >= 128; }

// The fifth bit of a number lies where no other field needs it: that of `rm` in the index's, and that of an index in
// that of the other source.
static uint8_t *write_evex(uint8_t *to, const Fields *fields, uint64_t encoding, const FinalInst *inst) {
    unsigned reg = (unsigned)fields->reg, other = (unsigned)fields->other;
    unsigned base = (unsigned)max_of(fields->base, 0), index = (unsigned)max_of(fields->index, 0);
    unsigned high = (reg & 8) << 4 | (index & 8) << 3 | (base & 16) << 2 | (base & 8) << 2 | (reg & 16);
    *to++ = 0x62;
    *to++ = (uint8_t)((~high & 0xf0) | (encoding >> 2 & 3));
    *to++ = (uint8_t)((fields->bits == 64) << 7 | (~other & 15) << 3 | 4 | (encoding & 3));
    *to++ = (uint8_t)((unsigned)inst->zeroes << 7 | vector_length(fields) << 5 | (fields->spread_bytes != 0) << 4 |
                      (~(other | index) & 16) >> 1 | reg_number(inst->mask));
    return to;
}

static unsigned offset_unit(const Fields *fields, uint64_t encoding) {
    if (!(encoding & ENCODING_EVEX)) return 1;
    unsigned bytes = fields->spread_bytes ? fields->spread_bytes : (uint8_t)(encoding >> BYTES_SHIFT);
    return bytes ? bytes : (16U << vector_length(fields)) / (unsigned)max_of((uint8_t)(encoding >> PART_SHIFT), 1);
}

static uint8_t three_fields(unsigned top, int middle, int low) {
    return (uint8_t)(top << 6 | ((unsigned)middle & 7) << 3 | ((unsigned)low & 7));
}

// All but the offset of a place.
static uint8_t *write_modrm(uint8_t *to, const Fields *fields, unsigned unit) {
    if (!fields->is_memory || fields->place) {
        *to = fields->place ? three_fields(0, fields->reg, NO_BASE) : three_fields(3, fields->reg, fields->base);
        return to + 1;
    }
    bool has_base = fields->base != NO_REGISTER, has_index = fields->index != NO_REGISTER;
    int64_t units = fields->offset >> trailing_zeros(unit);
    bool is_short = has_base && !(fields->offset & (unit - 1)) && fits_signed(units, 8);
    unsigned offset_bytes = !is_short ? 4 : fields->offset || (fields->base & 7) == NO_BASE;
    bool has_index_byte = has_index || !has_base || (fields->base & 7) == HAS_INDEX_BYTE;
    *to++ = three_fields(!has_base           ? 0
                         : offset_bytes == 4 ? 2
                                             : offset_bytes,
                         fields->reg, has_index_byte ? HAS_INDEX_BYTE : fields->base);
    if (has_index_byte)
        *to++ =
            three_fields(fields->scale_log2, has_index ? fields->index : NO_INDEX, has_base ? fields->base : NO_BASE);
    return write_bytes(to, is_short ? units : fields->offset, offset_bytes);
}

static bool encode(Assembly *assembly, const Row *row, const Argument *arguments) {
    if (row->kinds[0] == KIND_LABEL) {
        if (arguments->kind == ARGUMENT_LABEL) add_branch_to(assembly, (Label)arguments->number, row->code);
        return arguments->kind == ARGUMENT_LABEL;
    }
    Fields fields = {.reg = (int)(row->encoding >> EXTENSION_SHIFT & 7),
                     .base = NO_REGISTER,
                     .index = NO_REGISTER,
                     .bits = operation_bits(row, arguments),
                     .immediate = (uint8_t)(row->encoding >> LAST_BYTE_SHIFT),
                     .immediate_bytes = !!(row->encoding & HAS_LAST_BYTE),
                     .relocation = R_X86_64_PC32};
    for (unsigned i = 0; row->kinds[i]; i++)
        if (!take_argument(&fields, row->kinds[i], &arguments[i])) return false;
    bool is_evex = row->encoding & ENCODING_EVEX;
    if (!is_evex && (fields.numbers >= 16 || fields.widths >= 256 || fields.spread_bytes || assembly->inst->mask))
        return false;
    uint8_t *start = (uint8_t *)assembly->bytes.bytes + assembly->bytes.length;
    uint8_t *to = is_evex ? write_evex(start, &fields, row->encoding, assembly->inst)
                          : write_prefixes(start, &fields, (uint32_t)row->encoding);
    *to++ = (uint8_t)(fields.is_in_opcode ? row->code + (fields.base & 7) : row->code - (fields.bits == 8));
    if (fields.has_modrm) to = write_modrm(to, &fields, offset_unit(&fields, row->encoding));
    if (fields.place) {
        add_fixup(assembly, (unsigned)(to - start), fields.relocation, fields.place, -4 - (int)fields.immediate_bytes);
        to = write_bytes(to, 0, 4);
    }
    assembly->bytes.length += (size_t)(write_bytes(to, fields.immediate, fields.immediate_bytes) - start);
    return true;
}

static unsigned branch_size(uint32_t code, int64_t distance) {
    if (fits_signed(distance - SHORT_BRANCH_BYTES, 8)) return SHORT_BRANCH_BYTES;
    return !fits_signed(distance, 31) ? 0 : code == SHORT_JUMP ? 5 : 6;
}

static void write_branch(uint8_t *to, const Branch *branch, int64_t distance) {
    bool is_short = branch->size == SHORT_BRANCH_BYTES;
    if (!is_short && branch->code != SHORT_JUMP) *to++ = 0x0f;
    *to++ = (uint8_t)(is_short ? branch->code : branch->code == SHORT_JUMP ? NEAR_JUMP : branch->code + 0x10);
    write_bytes(to, distance - branch->size, is_short ? 1 : 4);
}

static void write_padding(uint8_t *to, uint32_t size) {
    enum { LONGEST = 11 };
    static const uint8_t nops[LONGEST][LONGEST] = {
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f},
        {0x0f, 0x1f, 0x40},
        {0x0f, 0x1f, 0x44},
        {0x66, 0x0f, 0x1f, 0x44},
        {0x0f, 0x1f, 0x80},
        {0x0f, 0x1f, 0x84},
        {0x66, 0x0f, 0x1f, 0x84},
        {0x66, 0x2e, 0x0f, 0x1f, 0x84},
        {0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84},
    };
    for (uint32_t length; size; size -= length, to += length) {
        length = (uint32_t)min_of(size, LONGEST);
        memcpy(to, nops[length - 1], length);
    }
}

const Encoder x86_encoder = {
    .elf_machine = EM_X86_64,
    .linking = &x86_linking,
    .function_alignment = 16,
    .loop_alignment = 32,
    .shortest_branch = SHORT_BRANCH_BYTES,
    .encode = encode,
    .branch_size = branch_size,
    .write_branch = write_branch,
    .write_padding = write_padding,
};
