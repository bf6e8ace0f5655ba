#include "codegen/templates.h"

// What a template's placeholders stand for.
typedef struct {
    Reg d, a;
    int64_t n;
    const Operand *label; // if not NULL, `n` counts from its base
    const Operand *address;
    unsigned bits;
} Fields;

static const Templates *templates_of(const Printer *printer) { return printer->syntax->templates; }

static bool take(const char **text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0) return false;
    *text += length;
    return true;
}

static void print_number_or_label(Printer *printer, const Fields *fields) {
    if (fields->label) print_base_label(printer, fields->label);
    (fields->label ? print_addend : text_signed)(printer->out, fields->n);
}

static _Noreturn void fail_template(const Printer *printer, const char *complaint, const char *detail) {
    fail_at(printer->function->arena->failure, printer->function->source->line, 1, "the templates of %s %s '%s'",
            printer->target->machine.name, complaint, detail);
}

static void fill_in(Printer *printer, const char *name, const char *text, const Fields *fields) {
    if (!text) fail_template(printer, "lack", name);
    unsigned bits = fields->bits ? fields->bits : printer->target->machine.pointer_bits;
    while (*text) {
        if (take(&text, "; "))
            text_string(printer->out, "\n\t");
        else if (*text != '{')
            text_char(printer->out, *text++);
        else if (fields->d && take(&text, "{d}"))
            print_register(printer, fields->d, bits);
        else if (fields->a && take(&text, "{a}"))
            print_register(printer, fields->a, bits);
        else if (take(&text, "{n}"))
            print_number_or_label(printer, fields);
        else if (fields->address && take(&text, "{address}"))
            printer->syntax->print_address(printer, fields->address);
        else if (take(&text, "{bits}"))
            text_unsigned(printer->out, bits);
        else
            fail_template(printer, "have an unknown placeholder in", name);
    }
}

static void print_lines(Printer *printer, const char *name, const char *text, const Fields *fields) {
    text_char(printer->out, '\t');
    fill_in(printer, name, text, fields);
    text_char(printer->out, '\n');
}

#define PRINT(printer, name, ...) print_lines(printer, #name, templates_of(printer)->name, &(Fields){__VA_ARGS__})

static unsigned whole_bits(const Printer *printer, unsigned class) {
    const RegisterView *views = class_at(printer->target, class)->views;
    unsigned bits = 0;
    for (unsigned i = 0; i < MAX_VIEWS; i++) bits = (unsigned)max_of(bits, views[i].bits);
    return bits;
}

static void print_move(Printer *printer, Reg to, Reg from) {
    if (to == from) return;
    unsigned class = reg_class(to);
    print_lines(printer, "move", templates_of(printer)->classes[class - 1].move,
                &(Fields){.d = to, .a = from, .bits = whole_bits(printer, class)});
}

static void print_address(Printer *printer, const Operand *address) {
    fill_in(printer, "address", templates_of(printer)->address, &(Fields){.a = address->reg, .n = address->number});
}

static Operand past(Reg base, int64_t offset) {
    return (Operand){.kind = OPERAND_ADDRESS, .base = BASE_REGISTER, .reg = base, .number = offset};
}

static bool is_near(const Printer *printer, int64_t offset) {
    const AddressMode *mode = &printer->target->address_modes[0];
    return offset >= mode->min_offset && offset <= mode->max_offset;
}

static void print_sum(Printer *printer, Reg to, Reg from, int64_t number) {
    Operand address = past(from, number);
    Reg holder = to == from ? templates_of(printer)->scratch : to;
    if (!number) {
        print_move(printer, to, from);
    } else if (is_near(printer, number)) {
        PRINT(printer, load_address, .d = to, .address = &address);
    } else {
        PRINT(printer, constant, .d = holder, .n = number);
        PRINT(printer, add, .d = to, .a = to == from ? holder : from);
    }
}

// Rewrites an address as a register and an offset; the address of a label goes to `spare`.
static void find_base(Printer *printer, Operand *address, Reg spare) {
    resolve_frame_address(printer, address, templates_of(printer)->stack_pointer);
    if (address->base == BASE_REGISTER) return;
    PRINT(printer, constant, .d = spare, .n = address->number, .label = address);
    *address = past(spare, 0);
}

static void reach(Printer *printer, Operand *address) {
    Reg scratch = templates_of(printer)->scratch;
    find_base(printer, address, scratch);
    if (is_near(printer, address->number)) return;
    print_sum(printer, scratch, address->reg, address->number);
    *address = past(scratch, 0);
}

static void prepare_address(Printer *printer, const Inst *inst, Operand *address) {
    (void)inst;
    if (address->base != BASE_REGISTER) reach(printer, address);
}

static void print_access(Printer *printer, bool loads, Reg reg, unsigned bits, Operand address) {
    const Templates *templates = templates_of(printer);
    unsigned index = reg_class(reg) - 1;
    reach(printer, &address);
    print_lines(printer, loads ? "load" : "store",
                loads ? templates->classes[index].load : templates->classes[index].store,
                &(Fields){.d = reg, .address = &address, .bits = bits});
}

static void print_copy(Printer *printer, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    if (inst->kind == INST_MOVE) {
        print_move(printer, reg, other.reg);
    } else if (inst->kind == INST_ADDRESS) {
        find_base(printer, &other, reg);
        print_sum(printer, reg, other.reg, other.number);
    } else {
        Type type = operand_type(printer, &inst->operands[0]);
        unsigned bytes = is_vector(type) ? register_bytes(printer->target, type) : copied_bytes(printer, inst);
        print_access(printer, inst->kind == INST_LOAD, reg, 8 * bytes, other);
    }
}

typedef enum { MEASURE, SAVE, RESTORE } SaveAction;

// The saved registers lie from `start` bytes past the stack pointer. Returns their size, which keeps the stack aligned.
static int64_t visit_saved(Printer *printer, SaveAction action, int64_t start) {
    unsigned stack_alignment = printer->target->abi.stack_alignment;
    uint64_t size = 0;
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        for (RegSet rest = printer->frame.saved[class]; rest; rest &= rest - 1) {
            unsigned bits = whole_bits(printer, class);
            size = round_up(size, (uint64_t)min_of(bits / 8, stack_alignment));
            if (action != MEASURE)
                print_access(printer, action == RESTORE, make_reg(class, trailing_zeros(rest)), bits,
                             past(templates_of(printer)->stack_pointer, start + (int64_t)size));
            size += bits / 8;
        }
    return (int64_t)round_up(size, stack_alignment);
}

// A frame that realigns saves its registers in a step of their own, and the frame pointer then points at them.
static void print_prologue(Printer *printer) {
    const Templates *templates = templates_of(printer);
    const Abi *abi = &printer->target->abi;
    Frame *frame = &printer->frame;
    Reg stack = templates->stack_pointer, link = templates->return_address;
    if (frame->has_calls) frame->saved[reg_class(link)] |= reg_bit(link);
    int64_t locals = (int64_t)round_up(frame->local_bytes, abi->stack_alignment);
    frame->size = locals + visit_saved(printer, MEASURE, 0);
    frame->incoming_offset = frame->realigns ? frame->size - locals : frame->size;
    print_sum(printer, stack, stack, -frame->incoming_offset);
    visit_saved(printer, SAVE, frame->realigns ? 0 : locals);
    if (!frame->realigns) return;
    print_move(printer, abi->frame_pointer, stack);
    print_sum(printer, stack, stack, -locals);
    PRINT(printer, constant, .d = templates->scratch, .n = -(int64_t)frame->alignment);
    PRINT(printer, and, .d = stack, .a = templates->scratch);
}

static void print_return(Printer *printer, const Inst *inst) {
    (void)inst;
    const Frame *frame = &printer->frame;
    Reg stack = templates_of(printer)->stack_pointer;
    if (frame->realigns) print_move(printer, stack, printer->target->abi.frame_pointer);
    visit_saved(printer, RESTORE, frame->incoming_offset - visit_saved(printer, MEASURE, 0));
    print_sum(printer, stack, stack, frame->incoming_offset);
    PRINT(printer, ret, 0);
}

void add_template_hooks(Syntax *syntax) {
    if (!syntax->print_prologue) syntax->print_prologue = print_prologue;
    if (!syntax->print_return) syntax->print_return = print_return;
    if (!syntax->print_copy) syntax->print_copy = print_copy;
    if (!syntax->print_address) syntax->print_address = print_address;
    if (!syntax->prepare_address) syntax->prepare_address = prepare_address;
}
