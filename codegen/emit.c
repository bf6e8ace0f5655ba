// Prints a function.
#include "codegen/syntax.h"

// A byte of a form grows to at most FORM_GROWTH bytes of text, unless it is part of an operand that is no register.
enum { USUAL_LINE = 28, REGISTER_TEXT_SIZE = MAX_PREFIX + REGISTER_NAME_SIZE, FORM_GROWTH = 6 };

static void learn_register_names(Printer *printer) {
    const char *prefix = printer->syntax->register_prefix;
    printer->prefix_length = (unsigned)strnlen(prefix, sizeof printer->prefix);
    memcpy(printer->prefix, prefix, printer->prefix_length);
    for (unsigned class = 1; class < REG_CLASSES; class ++) {
        const RegisterView *view = class_at(printer->target, class)->views, *last = view + MAX_VIEWS - 1;
        for (unsigned log2 = 0; log2 < WIDTH_LEVELS; log2++) {
            while (view->bits < 1U << log2 && view < last && view[1].bits) view++;
            printer->views[class][log2] = view;
        }
    }
}

// Returns the end of the name, but may write all of REGISTER_TEXT_SIZE.
static inline char *write_register(char *to, const Printer *printer, Reg reg, unsigned bits, unsigned piece) {
    const RegisterView *view = printer->views[reg_class(reg)][floor_log2(2 * bits - !!bits) % WIDTH_LEVELS];
    uint64_t name;
    memcpy(&name, view->names[view->pieces ? reg_number(reg) * view->pieces + piece : reg_number(reg)], sizeof name);
    char *after_prefix = to + printer->prefix_length;
    memcpy(to, printer->prefix, sizeof printer->prefix);
    memcpy(after_prefix, &name, sizeof name);
    return after_prefix + floor_log2(name) / 8 + 1;
}

void print_register_piece(Printer *printer, Reg reg, unsigned bits, unsigned piece) {
    Text *out = printer->out;
    text_written_to(out, write_register(text_reserve(out, REGISTER_TEXT_SIZE), printer, reg, bits, piece));
}

static void learn_label_start(Printer *printer) {
    Text start = {.bytes = printer->label_start, .capacity = sizeof printer->label_start};
    text_string(&start, ".LB");
    text_unsigned(&start, printer->function->source->symbol);
    text_char(&start, '_');
    printer->label_start_length = (unsigned)start.length;
}

static void print_label(Printer *printer, char kind, Label label) {
    Text *out = printer->out;
    printer->label_start[2] = kind;
    memcpy(text_reserve(out, sizeof printer->label_start), printer->label_start, sizeof printer->label_start);
    out->length += printer->label_start_length;
    text_unsigned(out, label);
}

static inline bool is_modified(const Printer *printer, const Operand *operand, unsigned width) {
    return printer->syntax->print_modified &&
           (width >= 'A' || (width == FORM_OWN_WIDTH && operand->kind == OPERAND_REGISTER));
}

static void print_other_operand(Printer *printer, const Operand *operand, unsigned width) {
    if (operand->kind != OPERAND_NONE && is_modified(printer, operand, width)) {
        printer->syntax->print_modified(printer, operand, (char)width);
        return;
    }
    switch (operand->kind) {
    case OPERAND_NUMBER: text_signed(printer->out, operand->number); break;
    case OPERAND_TEXT: text_string(printer->out, operand->text); break;
    case OPERAND_WORD: text_string(printer->out, printer->target->instructions->words.items[operand->id].text); break;
    case OPERAND_ADDRESS: printer->syntax->print_address(printer, operand); break;
    case OPERAND_SYMBOL:
        if (operand->base == BASE_POOL)
            print_base_label(printer, operand);
        else
            print_symbol_operand(printer, operand->id);
        print_addend(printer->out, operand->number);
        break;
    default: break;
    }
}

static void print_line(Printer *printer, const FinalInst *inst) {
    Text *out = printer->out;
    const char *text = inst->line->spelling;
    size_t room = (size_t)(inst->line->length + 1) * FORM_GROWTH + NAME_SIZE;
    char *to = text_reserve(out, room);
    *to++ = '\t';
    if (inst->opcode) {
        const Name *mnemonic = &printer->target->instructions->mnemonics.items[inst->opcode];
        to = (char *)memcpy(to, mnemonic->text, NAME_SIZE) + mnemonic->length;
    }
    for (;;) {
        unsigned char c;
        while ((c = (unsigned char)*text++) > '\n') *to++ = (char)c;
        if (c == FORM_OPERAND) {
            const Operand *operand = &inst->operands[(unsigned char)*text++ - 1];
            unsigned width = (unsigned char)*text++;
            if (operand->kind == OPERAND_REGISTER && !is_modified(printer, operand, width)) {
                to = write_register(to, printer, operand->reg, named_bits(printer->function, operand, width),
                                    operand->piece + width / FORM_PIECE);
                continue;
            }
            text_written_to(out, to);
            print_other_operand(printer, operand, width);
            to = text_reserve(out, room);
        } else if (!c) {
            break;
        } else if (c == FORM_TARGET) {
            text_written_to(out, to);
            print_label(printer, inst->names_table ? 'T' : 'B', inst->label);
            to = text_reserve(out, room);
        } else {
            *to++ = (char)c;
            if (c == '\n') *to++ = '\t';
        }
    }
    if (inst->mask) {
        text_written_to(out, to);
        printer->syntax->print_mask(printer, inst->mask, inst->zeroes);
        to = text_reserve(out, 1);
    }
    *to++ = '\n';
    text_written_to(out, to);
}

static void print_through_hooks(Printer *printer, const Inst *inst) {
    const Syntax *syntax = printer->syntax;
    if (inst->kind == INST_RETURN || inst->kind >= INST_MOVE) {
        (inst->kind == INST_RETURN ? syntax->print_return : syntax->print_copy)(printer, inst);
        return;
    }
    if (inst->kind == INST_CALL && syntax->prepare_call) syntax->prepare_call(printer, inst);
    for (unsigned i = 0; syntax->prepare_address && i < inst->operand_count; i++)
        if (inst->operands[i].kind == OPERAND_ADDRESS) syntax->prepare_address(printer, inst, &inst->operands[i]);
}

// Only the assemblers of targets that have DWARF's tables know the directive.
static void print_location(Printer *printer, uint32_t line) {
    if (!printer->target->unwinding || !line) return;
    print_number(printer, "\t.loc ", symbol_at(printer->module, printer->function->source->symbol)->source_file + 1,
                 "");
    print_number(printer, " ", line, "\n");
}

static void print_line_comment(Printer *printer, uint32_t line) {
    text_char(printer->out, '\t');
    text_string(printer->out, printer->syntax->comment);
    print_number(printer, " line ", line, "\n");
    print_location(printer, line);
}

static void print_insts(Printer *printer, const Listing *listing, bool line_comments) {
    uint32_t source_line = 0;
    FOR_EACH (const FinalInst, inst, listing->insts) {
        bool is_code = inst->kind == FINAL_LINE || inst->kind == FINAL_INST;
        if (line_comments && is_code && inst->source_line && inst->source_line != source_line)
            print_line_comment(printer, source_line = inst->source_line);
        switch (inst->kind) {
        case FINAL_LINE: print_line(printer, inst); break;
        case FINAL_LABEL:
            print_label(printer, 'B', inst->label);
            text_bytes(printer->out, ":\n", 2);
            break;
        case FINAL_LOOP_ALIGNMENT: text_string(printer->out, printer->syntax->loop_alignment); break;
        case FINAL_UNWIND: print_unwind_note(printer->out, printer->target->unwinding, &inst->note); break;
        case FINAL_PROLOGUE: printer->syntax->print_prologue(printer); break;
        default: print_through_hooks(printer, inst->inst);
        }
    }
}

static void print_jump_table(Printer *printer, const JumpTable *table) {
    bool is_relative = printer->syntax->has_relative_tables;
    bool is_wide = !is_relative && printer->target->machine.pointer_bits == 64;
    print_table_section(printer);
    text_string(printer->out, is_wide ? "\t.p2align 3\n" : "\t.p2align 2\n");
    print_label(printer, 'T', table->label);
    text_string(printer->out, ":\n");
    for (uint32_t i = 0; i < table->count; i++) {
        text_string(printer->out, is_wide ? "\t.quad " : "\t.long ");
        print_label(printer, 'B', table->targets[i]);
        if (is_relative) {
            text_char(printer->out, '-');
            print_label(printer, 'T', table->label);
        }
        text_char(printer->out, '\n');
    }
}

static void print_personality(Printer *printer, const Symbol *function) {
    print_number(printer, "\t.cfi_personality ", POINTER_IS_INDIRECT | POINTER_IS_DISTANCE_OF_32, ", ");
    print_symbol(printer, function->personality - 1);
    print_number(printer, "\n\t.cfi_lsda ", POINTER_IS_DISTANCE_OF_32, ", ");
    print_label(printer, 'E', 0);
    text_char(printer->out, '\n');
}

static void print_table_bytes(Printer *printer, const Text *bytes, size_t start, size_t end) {
    for (size_t at = start; at < end; at++)
        print_number(printer, at == start ? "\t.byte " : ", ", (uint8_t)bytes->bytes[at], at + 1 == end ? "\n" : "");
}

static void print_exception_table(Printer *printer, const Listing *listing) {
    CoveredCode code = {listing->catchers.items, listing->catchers.count, .start = listing->start, .end = listing->end};
    ExceptionTable table = make_exception_table(printer->module, &code, printer->function->arena);
    Text *out = printer->out;
    print_exception_table_section(printer);
    print_label(printer, 'E', 0);
    text_string(out, ":\n");
    size_t done = 0;
    FOR_EACH (const TableField, field, table.fields) {
        print_table_bytes(printer, &table.bytes, done, field->offset);
        done = field->offset + TABLE_FIELD_BYTES;
        text_string(out, "\t.long ");
        if (field->symbol) {
            print_symbol(printer, field->symbol - 1);
            text_string(out, "-.");
        } else {
            print_label(printer, 'B', field->to);
            text_char(out, '-');
            print_label(printer, 'B', field->from);
        }
        text_char(out, '\n');
    }
    print_table_bytes(printer, &table.bytes, done, table.bytes.length);
}

static void list_pool_uses(const Printer *printer, PoolUses *pool) {
    const MFunction *function = printer->function;
    for (uint32_t i = 0; i < function->pool.count; i++) {
        if (!printer->reads_pool_entry[i]) continue;
        PoolEntry entry = function->pool.items[i];
        entry.bytes = arena_copy(printer->out->arena, entry.bytes, entry.size);
        PUSH(printer->out->arena, *pool, (PoolUse){function->source->symbol, i, entry});
    }
}

static void print_function(Printer *printer, const Listing *listing, bool line_comments) {
    const Syntax *syntax = printer->syntax;
    Text *out = printer->out;
    SymbolId symbol = listing->function->source->symbol;
    if (listing->constants.size && !listing->constants.is_in_text) print_constant_table(printer, &listing->constants);
    print_function_section(printer);
    if (listing->constants.size && listing->constants.is_in_text) print_constant_table(printer, &listing->constants);
    if (syntax->print_preamble) syntax->print_preamble(printer);
    // The padding before a loop then does not depend on the other functions, just as in the encoder.
    bool aligns_as_loop = listing->has_inner_loop && printer->target->encoder && *syntax->loop_alignment;
    text_string(out, aligns_as_loop ? syntax->loop_alignment : syntax->function_alignment);
    if (listing->symbol->alignment) print_number(printer, "\t.p2align ", floor_log2(listing->symbol->alignment), "\n");
    if (printer->target->unwinding) text_string(out, "\t.cfi_startproc\n");
    if (listing->frame.signs_with_b_key) text_string(out, "\t.cfi_b_key_frame\n");
    if (listing->catchers.count) print_personality(printer, listing->symbol);
    print_definition(printer, symbol, "function");
    if (line_comments) print_location(printer, listing->symbol->line);
    print_insts(printer, listing, line_comments);
    if (printer->target->unwinding) text_string(out, "\t.cfi_endproc\n");
    text_string(out, "\t.size ");
    print_symbol(printer, symbol);
    text_string(out, ", .-");
    print_symbol(printer, symbol);
    text_char(out, '\n');
    FOR_EACH (const JumpTable, table, listing->tables) print_jump_table(printer, table);
    if (listing->catchers.count) print_exception_table(printer, listing);
    text_char(out, '\n');
}

void emit_function(const Listing *listing, bool line_comments, Text *out, PoolUses *pool) {
    const MFunction *function = listing->function;
    Printer printer = {.target = function->target,
                       .syntax = complete_syntax(function->target, function->arena),
                       .module = function->source->module,
                       .function = function,
                       .out = out,
                       .frame = listing->frame};
    learn_register_names(&printer);
    learn_label_start(&printer);
    text_reserve(out, (size_t)listing->insts.count * USUAL_LINE);
    if (printer.syntax->language) {
        printer.syntax->language->print_function(&printer, line_comments);
        return;
    }
    printer.reads_pool_entry = NEW_ZEROED(function->arena, bool, function->pool.count + 1);
    print_function(&printer, listing, line_comments);
    list_pool_uses(&printer, pool);
}
