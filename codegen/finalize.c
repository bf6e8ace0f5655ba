#include "codegen/finalize.h"

#include "codegen/layout.h"
#include "codegen/syntax.h"
#include "ir/text/syntax.h"
#include "ir/verify.h"

// A target with no frame records, unwind tables or red zone has nothing to do for these, and none has for the last two.
enum {
    IDLE_ATTRIBUTES = ATTRIBUTE_FRAME_POINTER | ATTRIBUTE_FRAME_POINTER_IF_CALLS | ATTRIBUTE_UNWIND_TABLES |
                      ATTRIBUTE_NO_RED_ZONE | ATTRIBUTE_SHADOW_STACK | ATTRIBUTE_NO_JUMP_TABLES | ATTRIBUTE_VARIADIC
};

static const char guard_name[] = "__stack_chk_guard", guard_failure_name[] = "__stack_chk_fail";

enum { NEEDS_LABEL = 1, IS_IN_TABLE = 2, IS_LISTED = 4 };

// What a landing pad does once it has the exception.
typedef struct {
    const Inst *copies, *end;
    Label next;
} Pad;

typedef struct {
    Listing *listing;
    const Frames *frames; // NULL if the syntax prints them
    Arena *arena;
    const Piece *pieces;
    uint8_t *marks; // by piece
    PieceId piece;
    const Line *jump;
    bool has_landings;
    ARRAY(Pad) pads;            // by catcher
    const Inst *settled_branch; // one that a pad has made needless, and the piece that follows instead
    PieceId settled_successor;
} Finalizer;

void declare_frame_symbols(Module *module) {
    if (verify_thread_locals(module, module->arena->failure))
        module_symbol(module, THREAD_DATA_FINDER, strlen(THREAD_DATA_FINDER));
    uint32_t attributes = 0;
    FOR_EACH (const Symbol, symbol, module->symbols) attributes |= symbol->attributes;
    if (!(attributes & ATTRIBUTE_STACK_PROTECTOR)) return;
    module_symbol(module, guard_name, strlen(guard_name));
    module_symbol(module, guard_failure_name, strlen(guard_failure_name));
}

Operand symbol_named(const Module *module, const char *name) {
    return (Operand){.kind = OPERAND_SYMBOL, .id = (SymbolId)(find_symbol(module, name) - module->symbols.items)};
}

Operand stack_guard(const Listing *listing) { return symbol_named(listing->function->source->module, guard_name); }
Operand stack_guard_failure(const Listing *listing) {
    return symbol_named(listing->function->source->module, guard_failure_name);
}

static inline void add(Listing *listing, FinalInst inst) {
    inst.source_line = listing->source_line;
    PUSH(listing->function->arena, listing->insts, inst);
}

static inline void add_line(Listing *listing, const Line *line, const Operand *operands, Label label) {
    Opcode opcode = opcode_of(line, operands);
    FinalInst inst = {.line = line, .operands = operands, .label = label, .opcode = opcode};
    const Target *target = listing->function->target;
    if (opcode && target->frames->expand && first_row(target->instructions, opcode)->encoding & ENCODING_PSEUDO)
        target->frames->expand(listing, &inst);
    else
        add(listing, inst);
}

void add_form(Listing *listing, const Form *form, const Operand *operands) {
    for (unsigned i = 0; i < form->line_count; i++) add_line(listing, &form->lines[i], operands, 0);
}

void add_form_copying(Listing *listing, const Form *form, const Operand *operands, size_t size) {
    add_form(listing, form, arena_copy(listing->function->arena, operands, size));
}

void add_note(Listing *listing, UnwindKind kind, Reg reg, int64_t offset) {
    add(listing, (FinalInst){.kind = FINAL_UNWIND, .note = {.kind = kind, .reg = reg, .offset = (int32_t)offset}});
}

void lay_out_constants(Listing *listing, uint32_t entry_size, bool is_in_text) {
    const MFunction *function = listing->function;
    ConstantTable *table = &listing->constants;
    *table = (ConstantTable){.offsets = NEW_ZEROED(function->arena, uint32_t, function->pool.count),
                             .bytes = NEW_ARRAY(function->arena, uint8_t, (size_t)function->pool.count * entry_size),
                             .entry_size = entry_size,
                             .is_in_text = is_in_text};
    Interner constants = {0};
    for (uint32_t i = 0; i < function->pool.count; i++) {
        const PoolEntry *entry = &function->pool.items[i];
        if (entry->size != entry_size) continue;
        table->offsets[i] = (intern(&constants, function->arena, entry->bytes, entry_size) - 1) * entry_size;
        if (table->offsets[i] < table->size) continue;
        memcpy(table->bytes + table->size, entry->bytes, entry_size);
        table->size += entry_size;
    }
}

static Line *line_of_text(Arena *arena, const char *text) {
    Line line = {.spelling = text, .length = (uint16_t)strlen(text)};
    return arena_copy(arena, &line, sizeof line);
}

// The texts of a Syntax start with a tab.
static Line *line_of_syntax(Arena *arena, const char *text, char last) {
    Text line = {.arena = arena};
    text_string(&line, text + (*text == '\t'));
    line.length -= line.length && line.bytes[line.length - 1] == '\n';
    text_char(&line, last);
    return line_of_text(arena, text_finish(&line));
}

// Adds all of a form but its last line, and returns that. NULL if the form is empty.
static inline const Line *begin_form(Finalizer *finalizer, const Inst *inst, Label label) {
    Listing *listing = finalizer->listing;
    const Form *form = inst->form;
    const Frames *frames = finalizer->frames;
    if (!frames) {
        if (!*form->text) return NULL;
        add(listing, (FinalInst){.kind = FINAL_INST, .inst = inst});
        Line *line = line_of_text(finalizer->arena, form->text);
        if (form->inverse_text) {
            Line *opposite = line_of_text(finalizer->arena, form->inverse_text);
            opposite->opposite = line;
            line->opposite = opposite;
        }
        return line;
    }
    if (!form->line_count) return NULL;
    for (Operand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++) {
        if (operand->kind != OPERAND_ADDRESS) continue;
        if (frames->reach_address) frames->reach_address(listing, inst, operand);
        resolve_address(listing, operand);
    }
    for (unsigned i = 0; i + 1 < form->line_count; i++) add_line(listing, &form->lines[i], inst->operands, label);
    return &form->lines[form->line_count - 1];
}

static inline void add_whole_form(Finalizer *finalizer, const Inst *inst, Label label) {
    const Line *last = begin_form(finalizer, inst, label);
    if (last) add_line(finalizer->listing, last, inst->operands, label);
}

static void add_masked_form(Finalizer *finalizer, const Inst *inst) {
    add_whole_form(finalizer, inst, 0);
    const Operand *mask = inst->operands;
    while (!mask->masking) mask++;
    FinalInst *last = &finalizer->listing->insts.items[finalizer->listing->insts.count - 1];
    last->mask = mask->reg;
    last->zeroes = mask->masking == MASK_ZEROES;
}

// Whether an epilogue is short enough to repeat in the place of a jump to it.
static bool is_bare(const Finalizer *finalizer) {
    const Frame *frame = &finalizer->listing->frame;
    if (finalizer->frames) return !frame->local_bytes && !frame->size;
    RegSet saved = 0;
    for (unsigned class = 1; class < REG_CLASSES; class ++) saved |= frame->saved[class];
    return !frame->local_bytes && !frame->has_calls && !saved;
}

// What follows an exit still has the frame. `last` is NULL for a return.
static void add_exit(Finalizer *finalizer, const Inst *exit, const Line *last) {
    Listing *listing = finalizer->listing;
    if (!finalizer->frames) {
        add(listing, (FinalInst){.kind = FINAL_INST, .inst = exit});
        return;
    }
    bool keeps_notes =
        listing->frame.has_notes && (finalizer->pieces[finalizer->piece].next != NO_PIECE || listing->catchers.count);
    if (keeps_notes) add_note(listing, UNWIND_REMEMBER, 0, 0);
    bool has_returned = finalizer->frames->add_epilogue(listing, exit);
    if (last)
        add_line(listing, last, exit->operands, 0);
    else if (!has_returned)
        add_form(listing, finalizer->frames->ret, NULL);
    if (keeps_notes) add_note(listing, UNWIND_RECALL, 0, 0);
}

// They are built where any call has them, as the caller's own may be read until the last one is made.
static void move_stack_arguments(Finalizer *finalizer, const Inst *call) {
    unsigned bits = finalizer->listing->function->target->machine.pointer_bits;
    int64_t bytes = call->operands[call->operand_count - 1].number;
    for (int64_t at = 0; at < bytes; at += bits / 8) {
        Operand operands[] = {sized_register(finalizer->frames->spare, bits),
                              {.kind = OPERAND_ADDRESS, .base = BASE_OUTGOING, .number = at}};
        finalizer->frames->add_copy(finalizer->listing, &(Inst){.kind = INST_LOAD, .operands = operands});
        operands[1].base = BASE_INCOMING;
        finalizer->frames->add_copy(finalizer->listing, &(Inst){.kind = INST_STORE, .operands = operands});
    }
}

static Label add_new_label(Listing *listing) {
    add(listing, (FinalInst){.kind = FINAL_LABEL, .label = listing->label_count});
    return listing->label_count++;
}

// Where only copies lie between the call and the branch on its exception, the pad repeats them and takes that edge.
static bool settle_branch(Finalizer *finalizer, const Inst *call) {
    const Piece *piece = &finalizer->pieces[finalizer->piece];
    const Inst *after = call + 1, *end = piece->insts->items + piece->insts->count;
    while (after < end && after->kind >= INST_MOVE) after++;
    if (!call->throwing_edge || after == end || after->kind != INST_BRANCH) return false;
    PieceId thrown_to = piece->successors[call->throwing_edge - 1];
    finalizer->marks[thrown_to] |= NEEDS_LABEL;
    finalizer->settled_branch = after;
    finalizer->settled_successor = piece->successors[2 - call->throwing_edge];
    PUSH(finalizer->arena, finalizer->pads, (Pad){call + 1, after, thrown_to});
    return true;
}

// The landing pad comes after the function's last piece.
static void add_catching_call(Finalizer *finalizer, const Inst *call) {
    Listing *listing = finalizer->listing;
    const Interned *clauses =
        interned(&listing->function->source->lists, (ListId)call->operands[call->operand_count - 1].number);
    Catcher catcher = {.start = add_new_label(listing),
                       .clauses = clauses->bytes,
                       .clause_count = clauses->size / sizeof(CatchClause)};
    add_whole_form(finalizer, call, 0);
    catcher.end = add_new_label(listing);
    add_form(listing, finalizer->frames->returned, NULL);
    if (!settle_branch(finalizer, call)) PUSH(finalizer->arena, finalizer->pads, (Pad){.next = add_new_label(listing)});
    PUSH(finalizer->arena, listing->catchers, catcher);
}

static void add_call(Finalizer *finalizer, const Inst *call) {
    const Frames *frames = finalizer->frames;
    if (frames && call->is_tail_call) {
        move_stack_arguments(finalizer, call);
        add_exit(finalizer, call, begin_form(finalizer, call, 0));
        return;
    }
    if (frames && frames->prepare_call) frames->prepare_call(finalizer->listing, call);
    if (frames && call->catches)
        add_catching_call(finalizer, call);
    else
        add_whole_form(finalizer, call, 0);
    if (frames && call->returns_twice && finalizer->has_landings) add_form(finalizer->listing, frames->landing, NULL);
}

static void add_jump(Finalizer *finalizer, PieceId target) {
    if (target == finalizer->pieces[finalizer->piece].next) return;
    const Insts *insts = finalizer->pieces[target].insts;
    if (insts->count == 1 && insts->items->kind == INST_RETURN && is_bare(finalizer))
        add_exit(finalizer, insts->items, NULL);
    else
        add_line(finalizer->listing, finalizer->jump, NULL, target);
}

static bool has_opposite(const Form *form) {
    return form->lines ? form->lines[form->line_count - 1].opposite != NULL : form->inverse_text != NULL;
}

// The conditional half goes to the earlier piece if neither is next, as that is most likely a loop.
static void add_branch(Finalizer *finalizer, const Inst *inst) {
    if (inst == finalizer->settled_branch) {
        finalizer->settled_branch = NULL;
        add_jump(finalizer, finalizer->settled_successor);
        return;
    }
    const Piece *piece = &finalizer->pieces[finalizer->piece];
    const PieceId *to = piece->successors;
    bool goes_back = finalizer->marks[to[1]] & IS_LISTED && !(finalizer->marks[to[0]] & IS_LISTED);
    bool flips = has_opposite(inst->form) && to[1] != piece->next && (to[0] == piece->next || goes_back);
    const Line *last = begin_form(finalizer, inst, to[flips]);
    if (last) add_line(finalizer->listing, flips ? last->opposite : last, inst->operands, to[flips]);
    add_jump(finalizer, to[!flips]);
}

static void add_table_jump(Finalizer *finalizer, const Inst *inst) {
    Listing *listing = finalizer->listing;
    const Piece *piece = &finalizer->pieces[finalizer->piece];
    uint32_t first = listing->insts.count;
    add_whole_form(finalizer, inst, finalizer->piece);
    for (uint32_t i = first; i < listing->insts.count; i++) listing->insts.items[i].names_table = true;
    PUSH(finalizer->arena, listing->tables, (JumpTable){finalizer->piece, piece->successors, piece->successor_count});
}

static void add_copy(Finalizer *finalizer, const Inst *inst) {
    if (inst->kind == INST_MOVE && inst->operands[0].reg == inst->operands[1].reg) return;
    if (finalizer->frames)
        finalizer->frames->add_copy(finalizer->listing, inst);
    else
        add(finalizer->listing, (FinalInst){.kind = FINAL_INST, .inst = inst});
}

// Those that only jump to the same place are one.
static void add_landing_pads(Finalizer *finalizer) {
    Listing *listing = finalizer->listing;
    Label *plain_pads = NEW_ZEROED(finalizer->arena, Label, listing->label_count);
    for (uint32_t i = 0; i < finalizer->pads.count; i++) {
        const Pad *pad = &finalizer->pads.items[i];
        Label *label = &listing->catchers.items[i].pad;
        bool is_plain = pad->copies == pad->end;
        if (is_plain && (*label = plain_pads[pad->next])) continue;
        *label = add_new_label(listing);
        if (is_plain) plain_pads[pad->next] = *label;
        if (finalizer->has_landings) add_form(listing, finalizer->frames->landing, NULL);
        add_form(listing, finalizer->frames->caught, NULL);
        for (const Inst *copy = pad->copies; copy != pad->end; copy++) add_copy(finalizer, copy);
        add_line(listing, finalizer->jump, NULL, pad->next);
    }
    listing->end = add_new_label(listing);
}

static void add_trap(Finalizer *finalizer) {
    Listing *listing = finalizer->listing;
    if (finalizer->frames)
        add_form(listing, finalizer->frames->trap, NULL);
    else
        add_line(listing, line_of_syntax(finalizer->arena, listing->function->target->syntax->trap, 0), NULL, 0);
}

static void add_piece(Finalizer *finalizer) {
    Listing *listing = finalizer->listing;
    const Piece *piece = &finalizer->pieces[finalizer->piece];
    uint8_t marks = finalizer->marks[finalizer->piece] |= IS_LISTED;
    listing->has_inner_loop |= piece->starts_inner_loop;
    if (piece->starts_inner_loop) add(listing, (FinalInst){.kind = FINAL_LOOP_ALIGNMENT});
    if (marks & NEEDS_LABEL) add(listing, (FinalInst){.kind = FINAL_LABEL, .label = finalizer->piece});
    if (marks & IS_IN_TABLE && finalizer->has_landings) add_form(listing, finalizer->frames->landing, NULL);
    FOR_EACH (const Inst, inst, *piece->insts) {
        if (inst->line) listing->source_line = inst->line;
        switch (inst->kind) {
        case INST_FORM: add_whole_form(finalizer, inst, 0); break;
        case INST_MASKED: add_masked_form(finalizer, inst); break;
        case INST_CALL:
            add_call(finalizer, inst);
            if (inst->is_tail_call) return;
            break;
        case INST_ENTRY: break;
        case INST_RETURN: add_exit(finalizer, inst, NULL); return;
        case INST_BRANCH: add_branch(finalizer, inst); return;
        case INST_TABLE_JUMP: add_table_jump(finalizer, inst); return;
        default: add_copy(finalizer, inst);
        }
    }
    if (piece->successor_count)
        add_jump(finalizer, piece->successors[0]);
    else
        add_trap(finalizer);
}

// Marks the pieces that are reached other than by falling into them. Returns about how long the listing will be.
static uint32_t survey_pieces(Finalizer *finalizer) {
    const Piece *pieces = finalizer->pieces;
    uint32_t *count = &finalizer->listing->label_count, size = 0;
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next) *count = (uint32_t)max_of(*count, id + 1);
    finalizer->marks = NEW_ZEROED(finalizer->arena, uint8_t, *count);
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next) {
        const Piece *piece = &pieces[id];
        const Inst *last = piece->insts->count ? &piece->insts->items[piece->insts->count - 1] : NULL;
        bool has_table = last && last->kind == INST_TABLE_JUMP;
        bool names_both = last && last->kind == INST_BRANCH &&
                          (!has_opposite(last->form) || piece->successors[0] == piece->successors[1]);
        for (uint32_t i = 0; i < piece->successor_count; i++) {
            uint8_t *marks = &finalizer->marks[piece->successors[i]];
            if (has_table) *marks |= IS_IN_TABLE | NEEDS_LABEL;
            if (names_both || piece->successors[i] != piece->next) *marks |= NEEDS_LABEL;
        }
        size += piece->insts->count + piece->insts->count / 4 + 4;
    }
    return size;
}

static void require_attributes(const Listing *listing) {
    const Target *target = listing->function->target;
    uint32_t refused =
        listing->symbol->attributes & ~(IDLE_ATTRIBUTES | (target->frames ? target->frames->attributes : 0));
    if (refused)
        fail_at(listing->function->arena->failure, listing->symbol->line, 1, "%s cannot honour the attribute '%s'",
                target->machine.name, attribute_names[trailing_zeros(refused)]);
}

Listing *finalize(const MFunction *function) {
    enum { USUAL_FRAME_INSTS = 32 };
    const Target *target = function->target;
    const Frames *frames = target->frames;
    Listing *listing = NEW_ARRAY(function->arena, Listing, 1);
    *listing = (Listing){.function = function, .symbol = symbol_at(function->source->module, function->source->symbol)};
    require_attributes(listing);
    if (target->syntax->language) return listing;
    listing->frame = plan_frame(function);
    listing->source_line = function->source->line;
    Finalizer finalizer = {
        .listing = listing,
        .frames = frames,
        .arena = function->arena,
        .pieces = lay_out(function),
        .jump = frames ? frames->jump->lines : line_of_syntax(function->arena, target->syntax->jump, FORM_TARGET),
        .has_landings = has_attribute(listing, ATTRIBUTE_BRANCH_TARGETS),
    };
    RESERVE(function->arena, listing->insts, survey_pieces(&finalizer) + USUAL_FRAME_INSTS);
    if (listing->symbol->personality) listing->start = add_new_label(listing);
    if (frames)
        frames->add_prologue(listing);
    else
        add(listing, (FinalInst){.kind = FINAL_PROLOGUE});
    for (; finalizer.piece != NO_PIECE; finalizer.piece = finalizer.pieces[finalizer.piece].next) add_piece(&finalizer);
    if (frames && listing->catchers.count) add_landing_pads(&finalizer);
    if (frames && frames->revise) frames->revise(listing);
    if (target->syntax->branch_reach) lengthen_branches(listing, finalizer.jump);
    return listing;
}
