// Registers, addresses and copies in GNU syntax.
#include "codegen/targets/aarch64/aarch64.h"

enum { IMMEDIATE_BITS = 12, UNSCALED_BITS = 9, HALFWORD = 0xffff };

// Starts from zeros or from ones, whichever more of its halfwords are, and puts in the others. No last line break.
static void print_constant(Printer *printer, Reg reg, uint64_t value, unsigned bits) {
    int more_ones = 0;
    for (unsigned at = 0; at < bits; at += 16)
        more_ones += ((value >> at & HALFWORD) == HALFWORD) - !(value >> at & HALFWORD);
    uint64_t missing = (more_ones > 0 ? ~value : value) & low_bits(bits);
    uint64_t first = (uint64_t)HALFWORD << (missing ? trailing_zeros(missing) / 16 * 16 : 0);
    if (is_logical_immediate(value, bits)) first = UINT64_MAX;
    print_start(printer, "mov ", reg, bits);
    print_number(printer, "#", sign_extend(value ^ (missing & ~first), bits), "");
    for (unsigned at = 0; at < bits; at += 16) {
        if (!((missing & ~first) >> at & HALFWORD)) continue;
        print_start(printer, "\n\tmovk ", reg, bits);
        print_number(printer, "#", (int64_t)(value >> at & HALFWORD), "");
        print_number(printer, ", lsl #", at, "");
    }
}

void print_sum(Printer *printer, Reg to, Reg from, int64_t number) {
    const char *mnemonic = number < 0 ? "\tsub " : "\tadd ";
    int64_t size = number < 0 ? -number : number, low = size & (int64_t)low_bits(IMMEDIATE_BITS);
    if (size >> 2 * IMMEDIATE_BITS) {
        text_char(printer->out, '\t');
        print_constant(printer, general(SCRATCH), (uint64_t)size, 64);
        text_char(printer->out, '\n');
        print_start(printer, mnemonic, to, 64);
        print_start(printer, "", from, 64);
        text_string(printer->out, "x16\n");
        return;
    }
    if (size > low) {
        print_start(printer, mnemonic, to, 64);
        print_start(printer, "", from, 64);
        print_number(printer, "#", size - low, "\n");
        from = to;
    }
    if (!low && to == from) return;
    print_start(printer, mnemonic, to, 64);
    print_start(printer, "", from, 64);
    print_number(printer, "#", low, "\n");
}

// As v3, then the number of lanes unless it is 0, and their letter unless their width is.
static void print_vector(Printer *printer, Reg reg, unsigned lanes, unsigned bits) {
    char *start = text_reserve(printer->out, 8), *end = start;
    unsigned number = reg_number(reg);
    *end++ = 'v';
    if (number > 9) *end++ = (char)('0' + number / 10);
    *end++ = (char)('0' + number % 10);
    if (bits) *end++ = '.';
    if (lanes > 9) *end++ = '1';
    if (lanes) *end++ = (char)('0' + lanes % 10);
    if (bits) *end++ = "bhsd"[floor_log2(bits / 8)];
    printer->out->length += (size_t)(end - start);
}

static double float_from_immediate(int64_t immediate) {
    double size = (double)((16 + (immediate & 15)) << ((immediate >> 4 & 7) ^ 4)) / 128;
    return immediate & 0x80 ? -size : size;
}

// Seven decimal places hold every such float exactly.
static void print_float(Printer *printer, double value) {
    enum { PLACES = 10000000 };
    int64_t scaled = (int64_t)((value < 0 ? -value : value) * PLACES);
    print_number(printer, value < 0 ? "-" : "", scaled / PLACES, ".");
    do {
        scaled = scaled % PLACES * 10;
        text_char(printer->out, (char)('0' + scaled / PLACES));
    } while (scaled % PLACES);
}

// What print_address will add to the scratch register, or the whole offset if it does not need that.
static int64_t near_offset(const Operand *address) {
    if (address->mode == ADDRESS_PAIRED || fits_signed(address->number, UNSCALED_BITS)) return address->number;
    return address->number & (int64_t)(low_bits(IMMEDIATE_BITS) * (uint64_t)max_of(address->memory_bytes, 1));
}

static void prepare_address(Printer *printer, const Inst *inst, Operand *address) {
    (void)inst;
    if (address->base == BASE_POOL) {
        text_string(printer->out, "\tadrp x16, ");
        print_base_label(printer, address);
        text_char(printer->out, '\n');
        return;
    }
    Operand place = *address;
    resolve_frame_address(printer, &place, general(STACK_POINTER));
    if (near_offset(&place) != place.number)
        print_sum(printer, general(SCRATCH), place.reg, place.number - near_offset(&place));
}

static void print_address(Printer *printer, const Operand *address) {
    static const char *const extensions[] = {
        [INDEX_WHOLE] = ", lsl", [INDEX_UNSIGNED] = ", uxtw", [INDEX_SIGNED] = ", sxtw"};
    Text *out = printer->out;
    if (address->base == BASE_POOL) {
        text_string(out, "[x16, :lo12:");
        print_base_label(printer, address);
        text_char(out, ']');
        return;
    }
    Operand place = *address;
    resolve_frame_address(printer, &place, general(STACK_POINTER));
    int64_t offset = near_offset(&place);
    text_char(out, '[');
    print_register(printer, offset == place.number ? place.reg : general(SCRATCH), 64);
    if (place.index_reg) {
        text_bytes(out, ", ", 2);
        print_register(printer, place.index_reg, place.extension ? 32 : 64);
        if (place.extension || place.scale_log2) text_string(out, extensions[place.extension]);
        if (place.scale_log2) print_number(printer, " #", place.scale_log2, "");
    }
    if (offset)
        print_number(printer, place.steps ? "], #" : ", #", offset, place.steps ? "" : "]");
    else
        text_char(out, ']');
}

// common.rules lists the modifiers.
static void print_modified(Printer *printer, const Operand *operand, char modifier) {
    if (modifier == 'f') {
        print_float(printer, float_from_immediate(operand->number));
        return;
    }
    if (modifier == 'a') {
        Operand place = *operand;
        resolve_frame_address(printer, &place, general(STACK_POINTER));
        print_start(printer, "", near_offset(&place) == place.number ? place.reg : general(SCRATCH), 64);
        print_number(printer, "#", near_offset(&place), "");
        return;
    }
    Reg reg = operand->reg;
    Type type = operand_type(printer, operand);
    unsigned bits = lane_bits(type), size = type_bits(type) > 64 ? 128 : 64;
    switch (modifier) {
    case 'v': print_vector(printer, reg, 0, 0); break;
    case 'e': print_vector(printer, reg, 0, bits); break;
    case 'b': print_vector(printer, reg, size / 8, 8); break;
    case 'w': print_vector(printer, reg, 128 / bits, bits); break;
    case 'l': print_vector(printer, reg, size / bits, bits); break;
    case 'n': text_unsigned(printer->out, operand->run.length); break;
    case 't':
        for (unsigned i = 0; i < operand->run.length; i++) {
            text_string(printer->out, i ? ", " : "{");
            print_vector(printer, (Reg)(reg + i), size / bits, bits);
        }
        text_char(printer->out, '}');
        break;
    case 'u':
        for (unsigned i = 0; i < operand->run.length; i++)
            text_format(printer->out, "%sv%u.%c", i ? ", " : "{", reg_number(reg) + i, "bhsd"[floor_log2(bits / 8)]);
        text_char(printer->out, '}');
        break;
    case 's': print_register(printer, reg, bits); break;
    case 'r': print_register(printer, reg, size); break;
    case 'm': print_register(printer, reg, type_bits(type)); break;
    case 'k': print_constant(printer, reg, (uint64_t)operand[1].number, bits > 32 ? 64 : 32); break;
    default:
        if (operand->number) {
            print_vector(printer, reg, 0, bits);
            print_number(printer, "[", operand->number - 1, "]");
        } else if (is_vector(type))
            print_vector(printer, reg, bits == 64 ? 2 : size / bits, bits);
        else
            print_register(printer, reg, bits);
    }
}

static void print_move(Printer *printer, Reg to, Reg from, unsigned bits) {
    if (reg_class(to) == VECTOR_CLASS && reg_class(from) == VECTOR_CLASS) {
        text_string(printer->out, "\tmov ");
        print_vector(printer, to, 16, 8);
        text_bytes(printer->out, ", ", 2);
        print_vector(printer, from, 16, 8);
    } else {
        print_start(printer, reg_class(to) == reg_class(from) ? "\tmov " : "\tfmov ", to, bits);
        print_register(printer, from, bits);
    }
    text_char(printer->out, '\n');
}

static void print_access(Printer *printer, const Inst *inst) {
    static const char *const mnemonics[2][3] = {{"\tldrb ", "\tldrh ", "\tldr "}, {"\tstrb ", "\tstrh ", "\tstr "}};
    Reg reg = inst->operands[0].reg;
    Operand address = inst->operands[1];
    address.memory_bytes = (uint8_t)copied_bytes(printer, inst);
    prepare_address(printer, inst, &address);
    int64_t size = reg_class(reg) == GENERAL_CLASS ? min_of(floor_log2(address.memory_bytes), 2) : 2;
    print_start(printer, mnemonics[inst->kind == INST_STORE][size], reg, 8U * address.memory_bytes);
    print_address(printer, &address);
    text_char(printer->out, '\n');
}

static void print_copy(Printer *printer, const Inst *inst) {
    const Operand *first = &inst->operands[0];
    Operand second = inst->operands[1];
    if (inst->kind == INST_MOVE) {
        unsigned bits = (unsigned)max_of(type_bits(operand_type(printer, first)), 32);
        print_move(printer, first->reg, second.reg, bits);
    } else if (inst->kind == INST_ADDRESS) {
        resolve_frame_address(printer, &second, general(STACK_POINTER));
        print_sum(printer, first->reg, second.reg, second.number);
    } else {
        print_access(printer, inst);
    }
}

const Syntax aarch64_syntax = {
    .comment = "//",
    .jump = "\tb ",
    .trap = "\tbrk #1\n",
    .function_alignment = "\t.p2align 4\n",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .module_end = "\t.section .note.GNU-stack,\"\",@progbits\n",
    .has_relative_tables = true,
    .branch_reach = 1 << 18,
    .print_prologue = print_aarch64_prologue,
    .print_return = print_aarch64_return,
    .print_copy = print_copy,
    .print_address = print_address,
    .print_modified = print_modified,
    .prepare_address = prepare_address,
};
