// Prints a function.
#include "codegen/layout.h"
#include "codegen/syntax.h"

#include <stdlib.h>

// A byte of a form grows to at most FORM_GROWTH bytes of text, unless it is part of an operand that is no register.
enum { MAX_PREFIX = 8, REGISTER_TEXT_SIZE = MAX_PREFIX + REGISTER_NAME_SIZE, FORM_GROWTH = 6 };
enum { NARROWEST_OWN_WIDTH = 32 };
// Bounds the machine instructions of one Inst, with what it takes to reach its address.
enum { LONGEST_INST = 32 };

typedef struct {
    Printer printer;
    const Piece *pieces;
    PieceId piece;
    const uint32_t *starts; // by piece: how many Insts and jumps precede it; NULL if every branch reaches
    bool line_comments;
    uint32_t line;
} Emitter;

// Returns the end of the name, but may write all of REGISTER_TEXT_SIZE.
static inline char *write_register(char *to, const Printer *printer, Reg reg, unsigned bits, unsigned piece) {
    const RegisterView *view = class_at(printer->target, reg_class(reg))->views, *last = view + MAX_VIEWS - 1;
    while (view->bits < bits && view < last && view[1].bits) view++;
    const char *prefix = printer->syntax->register_prefix;
    for (unsigned i = 0; prefix[i] && i < MAX_PREFIX; i++) *to++ = prefix[i];
    uint64_t name;
    memcpy(&name, view->names[view->pieces ? reg_number(reg) * view->pieces + piece : reg_number(reg)], sizeof name);
    memcpy(to, &name, sizeof name);
    return to + (bit_width(name) + 7) / 8;
}

void print_register_piece(Printer *printer, Reg reg, unsigned bits, unsigned piece) {
    Text *out = printer->out;
    text_written_to(out, write_register(text_reserve(out, REGISTER_TEXT_SIZE), printer, reg, bits, piece));
}

static void print_label(Emitter *emitter, char kind, PieceId piece) {
    Text *out = emitter->printer.out;
    text_bytes(out, (const char[]){'.', 'L', kind}, 3);
    text_unsigned(out, emitter->printer.function->source->symbol);
    text_char(out, '_');
    text_unsigned(out, piece);
}

static inline bool is_modified(const Printer *printer, const Operand *operand, unsigned width) {
    return printer->syntax->print_modified &&
           (width >= 'A' || (width == FORM_OWN_WIDTH && operand->kind == OPERAND_REGISTER));
}

static inline char *write_register_operand(char *to, const Printer *printer, const Operand *operand, unsigned width) {
    unsigned bits = width % FORM_PIECE == FORM_OWN_WIDTH
                        ? (unsigned)max_of(type_bits(operand_type(printer, operand)), NARROWEST_OWN_WIDTH)
                        : 4U << width % FORM_PIECE;
    return write_register(to, printer, operand->reg, bits, operand->piece + width / FORM_PIECE);
}

static void print_other_operand(Printer *printer, const Operand *operand, unsigned width) {
    if (is_modified(printer, operand, width)) {
        printer->syntax->print_modified(printer, operand, (char)width);
    } else if (operand->kind == OPERAND_NUMBER) {
        text_signed(printer->out, operand->number);
    } else if (operand->kind == OPERAND_TEXT) {
        text_string(printer->out, operand->text);
    } else if (operand->kind == OPERAND_SYMBOL) {
        print_symbol_operand(printer, operand->id);
        print_addend(printer->out, operand->number);
    } else {
        printer->syntax->print_address(printer, operand);
    }
}

static void print_form(Emitter *emitter, const Inst *inst, const char *text, char label_kind, PieceId target) {
    Printer *printer = &emitter->printer;
    Text *out = printer->out;
    if (!*text) return;
    for (unsigned i = 0; printer->syntax->prepare_address && i < inst->operand_count; i++)
        if (inst->operands[i].kind == OPERAND_ADDRESS)
            printer->syntax->prepare_address(printer, inst, &inst->operands[i]);
    size_t room = (strlen(text) + 1) * FORM_GROWTH;
    char *to = text_reserve(out, room);
    *to++ = '\t';
    for (;;) {
        unsigned char c;
        while ((c = (unsigned char)*text++) > '\n') *to++ = (char)c;
        if (c == FORM_OPERAND) {
            const Operand *operand = &inst->operands[(unsigned char)*text++ - 1];
            unsigned width = (unsigned char)*text++;
            if (operand->kind == OPERAND_REGISTER && !is_modified(printer, operand, width)) {
                to = write_register_operand(to, printer, operand, width);
                continue;
            }
            text_written_to(out, to);
            print_other_operand(printer, operand, width);
            to = text_reserve(out, room);
        } else if (!c) {
            break;
        } else if (c == FORM_TARGET) {
            text_written_to(out, to);
            print_label(emitter, label_kind, target);
            to = text_reserve(out, room);
        } else {
            *to++ = (char)c;
            if (c == '\n') *to++ = '\t';
        }
    }
    *to++ = '\n';
    text_written_to(out, to);
}

static void print_jump(Emitter *emitter, PieceId target) {
    Printer *printer = &emitter->printer;
    if (target == emitter->pieces[emitter->piece].next) return;
    const Insts *insts = emitter->pieces[target].insts;
    if (insts->count == 1 && insts->items->kind == INST_RETURN && !printer->frame.local_bytes && !printer->frame.size) {
        printer->syntax->print_return(printer, insts->items);
        return;
    }
    text_string(printer->out, printer->syntax->jump);
    print_label(emitter, 'B', target);
    text_char(printer->out, '\n');
}

static bool is_far(const Emitter *emitter, PieceId target) {
    if (!emitter->starts) return false;
    int64_t here = emitter->starts[emitter->piece] + emitter->pieces[emitter->piece].insts->count;
    return llabs(here - emitter->starts[target]) >= emitter->printer.syntax->branch_reach / LONGEST_INST;
}

// The opposite branch, over a jump.
static void print_far_branch(Emitter *emitter, const Inst *inst, const char *opposite, PieceId target) {
    print_form(emitter, inst, opposite, 'F', emitter->piece);
    print_jump(emitter, target);
    print_label(emitter, 'F', emitter->piece);
    text_string(emitter->printer.out, ":\n");
}

// The conditional half goes to the earlier piece if neither is next, as that is most likely a loop.
static void print_branch(Emitter *emitter, const Inst *inst, const bool *is_printed) {
    const Piece *piece = &emitter->pieces[emitter->piece];
    const PieceId *to = piece->successors;
    bool flips = inst->form->inverse_text && to[1] != piece->next &&
                 (to[0] == piece->next || (is_printed[to[1]] && !is_printed[to[0]]));
    const char *texts[] = {inst->form->text, inst->form->inverse_text};
    if (is_far(emitter, to[flips]) && texts[!flips] && to[flips] != piece->next)
        print_far_branch(emitter, inst, texts[!flips], to[flips]);
    else
        print_form(emitter, inst, texts[flips], 'B', to[flips]);
    print_jump(emitter, to[!flips]);
}

static void print_jump_table(Emitter *emitter) {
    Printer *printer = &emitter->printer;
    const Piece *piece = &emitter->pieces[emitter->piece];
    bool is_relative = printer->syntax->has_relative_tables;
    bool is_wide = !is_relative && printer->target->machine.pointer_bits == 64;
    print_table_section(printer);
    text_string(printer->out, is_wide ? "\t.p2align 3\n" : "\t.p2align 2\n");
    print_label(emitter, 'T', emitter->piece);
    text_string(printer->out, ":\n");
    for (uint32_t i = 0; i < piece->successor_count; i++) {
        text_string(printer->out, is_wide ? "\t.quad " : "\t.long ");
        print_label(emitter, 'B', piece->successors[i]);
        if (is_relative) {
            text_char(printer->out, '-');
            print_label(emitter, 'T', emitter->piece);
        }
        text_char(printer->out, '\n');
    }
    print_function_section(printer);
}

static void print_line_comment(Emitter *emitter, uint32_t line) {
    Text *out = emitter->printer.out;
    if (!line || line == emitter->line) return;
    emitter->line = line;
    text_char(out, '\t');
    text_string(out, emitter->printer.syntax->comment);
    text_string(out, " line ");
    text_unsigned(out, line);
    text_char(out, '\n');
}

static void print_piece(Emitter *emitter, const bool *is_printed) {
    Printer *printer = &emitter->printer;
    const Syntax *syntax = printer->syntax;
    const Piece *piece = &emitter->pieces[emitter->piece];
    for (uint32_t i = 0; i < piece->insts->count; i++) {
        const Inst *inst = &piece->insts->items[i];
        if (emitter->line_comments) print_line_comment(emitter, inst->line);
        switch (inst->kind) {
        case INST_FORM: print_form(emitter, inst, inst->form->text, 0, NO_PIECE); break;
        case INST_CALL:
            if (syntax->prepare_call) syntax->prepare_call(printer, inst);
            print_form(emitter, inst, inst->form->text, 0, NO_PIECE);
            break;
        case INST_ENTRY: break;
        case INST_RETURN: syntax->print_return(printer, inst); return;
        case INST_BRANCH: print_branch(emitter, inst, is_printed); return;
        case INST_TABLE_JUMP:
            print_form(emitter, inst, inst->form->text, 'T', emitter->piece);
            print_jump_table(emitter);
            return;
        default:
            if (inst->kind != INST_MOVE || inst->operands[0].reg != inst->operands[1].reg)
                syntax->print_copy(printer, inst);
        }
    }
    if (piece->successor_count)
        print_jump(emitter, piece->successors[0]);
    else
        text_string(printer->out, syntax->trap);
}

// Returns which pieces are reached other than by falling into them.
static bool *find_labels(const Piece *pieces, Arena *arena, uint32_t *id_count) {
    *id_count = 0;
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next) *id_count = (uint32_t)max_of(*id_count, id + 1);
    bool *needs_label = NEW_ZEROED(arena, bool, *id_count);
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next) {
        const Piece *piece = &pieces[id];
        const Inst *last = piece->insts->count ? &piece->insts->items[piece->insts->count - 1] : NULL;
        bool names_all = last && (last->kind == INST_TABLE_JUMP ||
                                  (last->kind == INST_BRANCH &&
                                   (!last->form->inverse_text || piece->successors[0] == piece->successors[1])));
        for (uint32_t i = 0; i < piece->successor_count; i++)
            needs_label[piece->successors[i]] |= names_all || piece->successors[i] != piece->next;
    }
    return needs_label;
}

static const uint32_t *find_starts(const Emitter *emitter, uint32_t id_count) {
    uint32_t *starts = NEW_ARRAY(emitter->printer.function->arena, uint32_t, id_count), total = 0;
    for (PieceId id = 0; id != NO_PIECE; id = emitter->pieces[id].next) {
        starts[id] = total;
        total += emitter->pieces[id].insts->count + 1;
    }
    return total < emitter->printer.syntax->branch_reach / LONGEST_INST ? NULL : starts;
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

void emit_function(const MFunction *function, bool line_comments, Text *out, PoolUses *pool) {
    const Syntax *syntax = complete_syntax(function->target, function->arena);
    if (syntax->language) {
        Printer printer = {.target = function->target,
                           .syntax = syntax,
                           .module = function->source->module,
                           .function = function,
                           .out = out};
        syntax->language->print_function(&printer, line_comments);
        return;
    }
    SymbolId symbol = function->source->symbol;
    Emitter emitter = {.printer = {.target = function->target,
                                   .syntax = syntax,
                                   .module = function->source->module,
                                   .function = function,
                                   .out = out,
                                   .frame = plan_frame(function),
                                   .reads_pool_entry = NEW_ZEROED(function->arena, bool, function->pool.count)},
                       .pieces = lay_out(function),
                       .line_comments = line_comments};
    uint32_t id_count;
    const bool *needs_label = find_labels(emitter.pieces, function->arena, &id_count);
    bool *is_printed = NEW_ZEROED(function->arena, bool, id_count);
    if (syntax->branch_reach) emitter.starts = find_starts(&emitter, id_count);
    print_function_section(&emitter.printer);
    if (syntax->print_preamble) syntax->print_preamble(&emitter.printer);
    size_t start = out->length;
    text_string(out, syntax->function_alignment);
    print_definition(&emitter.printer, symbol, "function");
    syntax->print_prologue(&emitter.printer);
    for (; emitter.piece != NO_PIECE; emitter.piece = emitter.pieces[emitter.piece].next) {
        if (emitter.pieces[emitter.piece].starts_inner_loop) text_string(out, syntax->loop_alignment);
        if (needs_label[emitter.piece]) {
            print_label(&emitter, 'B', emitter.piece);
            text_string(out, ":\n");
        }
        is_printed[emitter.piece] = true;
        print_piece(&emitter, is_printed);
    }
    if (syntax->revise_text) syntax->revise_text(&emitter.printer, start);
    text_string(out, "\t.size ");
    print_symbol(&emitter.printer, symbol);
    text_string(out, ", .-");
    print_symbol(&emitter.printer, symbol);
    text_string(out, "\n\n");
    list_pool_uses(&emitter.printer, pool);
}
