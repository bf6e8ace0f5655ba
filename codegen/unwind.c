#include "codegen/unwind.h"

enum {
    CFA_ADVANCE_1 = 0x02,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEFINE = 0x0c,
    CFA_DEFINE_OFFSET = 0x0e,
    CFA_DEFINE_EXPRESSION = 0x0f,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_NEGATE_RETURN_STATE = 0x2d,
    // These hold a number below SMALL.
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    SMALL = 64,
};
enum { EXPRESSION_DEREFERENCE = 0x06, EXPRESSION_ADD_CONSTANT = 0x23, EXPRESSION_PAST_REGISTER = 0x70 };

static void encode_byte(Text *out, uint64_t byte) { text_char(out, (char)byte); }

void encode_unsigned(Text *out, uint64_t value) {
    for (; value >> 7; value >>= 7) encode_byte(out, value | 0x80);
    encode_byte(out, value);
}

void encode_signed(Text *out, int64_t value) {
    for (; !fits_signed(value, 7); value >>= 7) encode_byte(out, (uint64_t)value | 0x80);
    encode_byte(out, (uint64_t)value & 0x7f);
}

static unsigned number_of(const Unwinding *unwinding, Reg reg) {
    return unwinding->numbers[reg_class(reg)][reg_number(reg)];
}

static void encode_on_register(Text *out, unsigned small, unsigned extended, unsigned number) {
    encode_byte(out, number < SMALL ? small | number : extended);
    if (number >= SMALL) encode_unsigned(out, number);
}

static void encode_stored_frame(Text *out, unsigned number, const UnwindNote *note) {
    encode_byte(out, CFA_DEFINE_EXPRESSION);
    size_t start = out->length;
    encode_byte(out, 0);
    encode_byte(out, EXPRESSION_PAST_REGISTER + number);
    encode_signed(out, note->offset);
    encode_byte(out, EXPRESSION_DEREFERENCE);
    encode_byte(out, EXPRESSION_ADD_CONSTANT);
    encode_unsigned(out, (uint64_t)note->addend);
    out->bytes[start] = (char)(out->length - start - 1);
}

void encode_unwind_note(Text *out, const Unwinding *unwinding, const UnwindNote *note) {
    unsigned number = number_of(unwinding, note->reg);
    switch (note->kind) {
    case UNWIND_FRAME_OFFSET:
        encode_byte(out, CFA_DEFINE_OFFSET);
        encode_unsigned(out, (uint64_t)note->offset);
        break;
    case UNWIND_FRAME:
        encode_byte(out, CFA_DEFINE);
        encode_unsigned(out, number);
        encode_unsigned(out, (uint64_t)note->offset);
        break;
    case UNWIND_FRAME_STORED: encode_stored_frame(out, number, note); break;
    case UNWIND_SAVED:
        encode_on_register(out, CFA_OFFSET, CFA_OFFSET_EXTENDED, number);
        encode_unsigned(out, (uint64_t)(note->offset / unwinding->data_unit));
        break;
    case UNWIND_RESTORED: encode_on_register(out, CFA_RESTORE, CFA_RESTORE_EXTENDED, number); break;
    case UNWIND_REMEMBER: encode_byte(out, CFA_REMEMBER_STATE); break;
    case UNWIND_RECALL: encode_byte(out, CFA_RESTORE_STATE); break;
    default: encode_byte(out, CFA_NEGATE_RETURN_STATE);
    }
}

void encode_unwind_advance(Text *out, const Unwinding *unwinding, uint32_t bytes) {
    uint32_t units = bytes / unwinding->code_unit;
    if (units < SMALL) {
        if (units) encode_byte(out, CFA_ADVANCE | units);
        return;
    }
    unsigned size_log2 = units <= UINT8_MAX ? 0 : units <= UINT16_MAX ? 1 : 2;
    encode_byte(out, CFA_ADVANCE_1 + size_log2);
    for (unsigned i = 0; i < 1U << size_log2; i++) encode_byte(out, units >> 8 * i);
}

// No directive takes an expression.
static void print_escaped(Text *out, const Unwinding *unwinding, const UnwindNote *note) {
    Text bytes = {.arena = out->arena};
    encode_unwind_note(&bytes, unwinding, note);
    for (size_t i = 0; i < bytes.length; i++) {
        text_string(out, i ? ", " : "\t.cfi_escape ");
        text_unsigned(out, (unsigned char)bytes.bytes[i]);
    }
}

void print_unwind_note(Text *out, const Unwinding *unwinding, const UnwindNote *note) {
    static const struct {
        const char *directive;
        bool has_register, has_offset;
    } spellings[] = {
        [UNWIND_FRAME_OFFSET] = {"\t.cfi_def_cfa_offset ", false, true},
        [UNWIND_FRAME] = {"\t.cfi_def_cfa ", true, true},
        [UNWIND_FRAME_STORED] = {.directive = ""},
        [UNWIND_SAVED] = {"\t.cfi_offset ", true, true},
        [UNWIND_RESTORED] = {"\t.cfi_restore ", true, false},
        [UNWIND_REMEMBER] = {.directive = "\t.cfi_remember_state"},
        [UNWIND_RECALL] = {.directive = "\t.cfi_restore_state"},
        [UNWIND_SIGNATURE] = {.directive = "\t.cfi_negate_ra_state"},
    };
    bool has_register = spellings[note->kind].has_register, has_offset = spellings[note->kind].has_offset;
    text_string(out, spellings[note->kind].directive);
    if (note->kind == UNWIND_FRAME_STORED) print_escaped(out, unwinding, note);
    if (has_register) text_unsigned(out, number_of(unwinding, note->reg));
    if (has_register && has_offset) text_bytes(out, ", ", 2);
    if (has_offset) text_signed(out, note->offset);
    text_char(out, '\n');
}
