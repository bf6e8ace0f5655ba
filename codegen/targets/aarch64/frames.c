// AAPCS64 frames. The saved registers lie at the top, in pairs.
#include "codegen/targets/aarch64/aarch64.h"

enum { PAIR_BYTES = 16, MAX_PAIRS = 12 };

typedef struct {
    Reg pairs[MAX_PAIRS][2]; // the second may be 0
    unsigned count;
} Saved;

static Saved list_saved(const Frame *frame) {
    Saved saved = {0};
    for (unsigned class = GENERAL_CLASS; class <= VECTOR_CLASS; class ++) {
        RegSet rest = frame->saved[class];
        if (class == GENERAL_CLASS && frame->has_calls) rest |= reg_bit(general(LINK_REGISTER));
        for (; rest; saved.count++)
            for (unsigned i = 0; i < 2 && rest; i++, rest &= rest - 1)
                saved.pairs[saved.count][i] = make_reg(class, trailing_zeros(rest));
    }
    return saved;
}

// The first pair also moves the stack pointer over all of them.
static void print_pair(Printer *printer, const Saved *saved, unsigned index, bool stores) {
    Text *out = printer->out;
    const Reg *pair = saved->pairs[index];
    text_string(out, stores ? "\tst" : "\tld");
    text_string(out, pair[1] ? "p " : "r ");
    for (unsigned i = 0; i < 2 && pair[i]; i++) {
        print_register(printer, pair[i], 64);
        text_string(out, ", ");
    }
    text_string(out, index ? "[sp, #" : stores ? "[sp, #-" : "[sp], #");
    text_unsigned(out, (uint64_t)(index ? index : saved->count) * PAIR_BYTES);
    text_string(out, index ? "]\n" : stores ? "]!\n" : "\n");
}

void print_aarch64_prologue(Printer *printer) {
    Frame *frame = &printer->frame;
    Saved saved = list_saved(frame);
    for (unsigned i = 0; i < saved.count; i++) print_pair(printer, &saved, i, true);
    frame->size = (int64_t)round_up(frame->local_bytes, PAIR_BYTES);
    frame->incoming_offset = (int64_t)saved.count * PAIR_BYTES + (frame->realigns ? 0 : frame->size);
    if (!frame->realigns) {
        print_sum(printer, general(STACK_POINTER), general(STACK_POINTER), -frame->size);
        return;
    }
    text_string(printer->out, "\tmov x29, sp\n");
    print_sum(printer, general(SCRATCH), general(STACK_POINTER), -frame->size);
    text_string(printer->out, "\tand sp, x16, #");
    text_signed(printer->out, -(int64_t)frame->alignment);
    text_char(printer->out, '\n');
}

void print_aarch64_return(Printer *printer, const Inst *inst) {
    (void)inst;
    const Frame *frame = &printer->frame;
    if (frame->realigns)
        text_string(printer->out, "\tmov sp, x29\n");
    else
        print_sum(printer, general(STACK_POINTER), general(STACK_POINTER), frame->size);
    Saved saved = list_saved(frame);
    for (unsigned i = saved.count; i--;) print_pair(printer, &saved, i, false);
    text_string(printer->out, "\tret\n");
}
