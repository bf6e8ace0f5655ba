// Registers and addresses in GNU syntax.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/sve.h"

// As v3, then the number of lanes unless it is 0, and their letter unless their width is.
static void print_vector(Printer *printer, char letter, Reg reg, unsigned lanes, unsigned bits) {
    char *start = text_reserve(printer->out, 8), *end = start;
    unsigned number = reg_number(reg);
    *end++ = letter;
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
    text_char(out, '[');
    print_register(printer, address->reg, 64);
    if (address->index_reg) {
        text_bytes(out, ", ", 2);
        print_register(printer, address->index_reg, address->extension ? 32 : 64);
        if (address->extension || address->scale_log2) text_string(out, extensions[address->extension]);
        if (address->scale_log2) print_number(printer, " #", address->scale_log2, "");
    }
    if (!address->number)
        text_char(out, ']');
    else if (address->mode == ADDRESS_VECTORS)
        print_number(printer, ", #", address->number, ", mul vl]");
    else if (address->steps)
        print_number(printer, "], #", address->number, "");
    else
        print_number(printer, ", #", address->number, address->mode == ADDRESS_PRE_INDEXED ? "]!" : "]");
}

// common.rules lists the modifiers.
View view_of(const MFunction *function, const Operand *operand, char modifier) {
    Type type = type_of_operand(function, operand);
    uint8_t bits = (uint8_t)lane_bits(type), size = type_bits(type) > 64 ? 128 : 64;
    switch (modifier) {
    case 'v': return (View){.shape = is_scalable(type) ? SHAPE_SCALABLE : SHAPE_VECTOR};
    case 'n': return (View){.shape = SHAPE_SCALABLE};
    case 'z': return (View){.shape = SHAPE_SCALABLE, .bits = bits, .run_length = operand->run.length};
    case 'c': return (View){.shape = SHAPE_SCALABLE, .bits = (uint8_t)cell_bits(type)};
    case 'e': return (View){.shape = SHAPE_ELEMENT, .bits = bits};
    case 'b': return (View){.shape = SHAPE_VECTOR, size / 8, 8};
    case 'w': return (View){.shape = SHAPE_VECTOR, 128 / bits, bits};
    case 'l': return (View){.shape = SHAPE_VECTOR, size / bits, bits};
    case 't': return (View){.shape = SHAPE_VECTOR, size / bits, bits, .run_length = operand->run.length};
    case 'u': return (View){.shape = SHAPE_ELEMENT, .bits = bits, .run_length = operand->run.length};
    case 's': return scalar_view(operand->reg, bits);
    case 'r': return scalar_view(operand->reg, size);
    case 'm': return scalar_view(operand->reg, type_bits(type));
    default:
        if (operand->number)
            return (View){.shape = SHAPE_ELEMENT, .bits = bits, .element = (uint8_t)(operand->number - 1)};
        return is_vector(type) ? (View){.shape = SHAPE_VECTOR, bits == 64 ? 2 : size / bits, bits}
                               : scalar_view(operand->reg, bits);
    }
}

static void print_modified(Printer *printer, const Operand *operand, char modifier) {
    if (modifier == 'f') {
        print_float(printer, float_from_immediate(operand->number));
        return;
    }
    View view = view_of(printer->function, operand, modifier);
    char letter = view.shape != SHAPE_SCALABLE ? 'v' : reg_class(operand->reg) == PREDICATE_CLASS ? 'p' : 'z';
    if (view.shape == SHAPE_GENERAL || view.shape == SHAPE_SCALAR) {
        print_register(printer, operand->reg, view.bits);
    } else if (!view.run_length) {
        print_vector(printer, letter, operand->reg, modifier == 'q' ? 4 : view.lanes, modifier == 'q' ? 8 : view.bits);
        if ((modifier == FORM_OWN_WIDTH || modifier == 'q') && view.shape == SHAPE_ELEMENT)
            print_number(printer, "[", view.element, "]");
    } else {
        for (unsigned i = 0; i < view.run_length; i++) {
            text_string(printer->out, i ? ", " : "{");
            print_vector(printer, letter, (Reg)(operand->reg + i), view.lanes, view.bits);
        }
        text_char(printer->out, '}');
    }
}

// A function may have the feature by itself.
static void print_preamble(Printer *printer) {
    if (printer->target->machine.features & FEATURE_SVE2) text_string(printer->out, "\t.arch_extension sve2\n");
    if (printer->function->has_scalable_signature) {
        print_symbol_directive(printer, "\t.variant_pcs ", printer->function->source->symbol);
        text_char(printer->out, '\n');
    }
}

const Syntax aarch64_syntax = {
    .comment = "//",
    .function_alignment = "\t.p2align 4\n",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .module_start = "\t.arch armv8.6-a+aes+fp16\n", // only features and intrinsics select anything past Armv8.0
    .module_end = "\t.section .note.GNU-stack,\"\",@progbits\n",
    .has_relative_tables = true,
    .branch_reach = 1 << 18,
    .print_address = print_address,
    .print_modified = print_modified,
    .print_preamble = print_preamble,
};

const InlineAssembly aarch64_inline_assembly = {
    .constraints = {{'r', .reg = REG_X0}, {'w', .reg = REG_V0}, {'x', .reg = REG_V0, .subset = SUBSET_LOW}},
    .modifiers = {{'b', .width = 1},
                  {'h', .width = 2},
                  {'w', .width = 3},
                  {'s', .width = 3},
                  {'x', .width = 4},
                  {'d', .width = 4},
                  {'q', .width = 5}},
    .widths = {[GENERAL_CLASS] = 4, [VECTOR_CLASS] = 'v'},
    .number_prefix = "",
    .read_flag = {"cset ${#:w}, ", ""},
    .zeros = {"wzr", "xzr"},
    .other_names = {{"v", "q"}, {"z", "q"}, {"fp", "x29"}, {"lr", "x30"}},
    .unused_names = {"memory}", "cc}", "nzcv}", "fpsr}", "fpcr}", "ffr}", "p"},
    .return_address = REG_X30,
};
