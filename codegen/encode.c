// Instructions are encoded in order, but for branches and padding. Those get their sizes afterwards, and then the rest
// is copied into place between them.
#include "codegen/encode.h"

#include "ir/assembly.h"
#include "support/refusals.h"

enum { NO_LABEL = UINT32_MAX, LOCAL_LABELS = 10 };
// Only a chain of branches that each push the next one out of reach takes longer to settle.
enum { MAX_ROUNDS = 64 };

// Until the branches have sizes.
typedef struct {
    uint32_t offset, branches_before;
} Place;

typedef struct {
    Place place;
    const FinalInst *inst; // a note, or the first of a source line
} Mark;

typedef struct {
    Assembly assembly;
    const Target *target;
    Arena *scratch;
    ARRAY(Place) labels;
    ARRAY(uint32_t) fixup_branches; // by fixup: how many branches precede it
    ARRAY(Mark) marks;
    Label ahead[LOCAL_LABELS], behind[LOCAL_LABELS]; // 0 for none
    uint32_t table_count;                            // of those that have been jumped through
    uint32_t *growth;                                // by branch: the bytes of those before it
} Assembler;

static Place here(const Assembler *assembler) {
    return (Place){(uint32_t)assembler->assembly.bytes.length, assembler->assembly.branches.count};
}

static uint32_t offset_of(const Assembler *assembler, Place place) {
    return place.offset + assembler->growth[place.branches_before];
}

void add_branch_to(Assembly *assembly, Label label, uint32_t code) {
    const MFunction *function = assembly->listing->function;
    uint8_t size = label == NO_LABEL ? 0 : function->target->encoder->shortest_branch;
    PUSH(function->arena, assembly->branches, (Branch){(uint32_t)assembly->bytes.length, code, label, size});
}

void add_fixup(Assembly *assembly, unsigned offset, unsigned type, const Argument *place, int64_t addend) {
    Fixup fixup = {(uint32_t)assembly->bytes.length + offset, (uint16_t)type, FIXUP_TABLE, (uint32_t)place->number,
                   addend};
    if (place->kind != ARGUMENT_TABLE) {
        fixup.base = place->operand->base == BASE_POOL ? FIXUP_POOL : FIXUP_SYMBOL;
        fixup.id = place->operand->id;
        fixup.addend += place->operand->number;
    }
    PUSH(assembly->listing->function->arena, assembly->fixups, fixup);
}

static Label label_ahead(Assembler *assembler, unsigned number) {
    if (!assembler->ahead[number]) {
        assembler->ahead[number] = assembler->labels.count;
        PUSH(assembler->scratch, assembler->labels, (Place){0});
    }
    return assembler->ahead[number];
}

static void define_local_label(Assembler *assembler, unsigned number) {
    Label label = assembler->behind[number] = label_ahead(assembler, number);
    assembler->labels.items[label] = here(assembler);
    assembler->ahead[number] = 0;
}

static inline Argument argument_of_operand(const MFunction *function, const Operand *operand, unsigned width) {
    Argument argument = {.width = (uint8_t)width, .number = operand->number, .operand = operand};
    switch (operand->kind) {
    case OPERAND_REGISTER:
        argument.reg = operand->reg;
        if (width < 'A') argument.bits = (uint16_t)named_bits(function, operand, width);
        break;
    case OPERAND_NUMBER: argument.kind = ARGUMENT_NUMBER; break;
    case OPERAND_ADDRESS: argument.kind = ARGUMENT_ADDRESS; break;
    case OPERAND_SYMBOL: argument.kind = ARGUMENT_SYMBOL; break;
    default: argument.kind = ARGUMENT_WORD; argument.number = operand->id;
    }
    return argument;
}

static Argument argument_of_literal(Assembler *assembler, const FinalInst *inst, Term term) {
    const Listing *listing = assembler->assembly.listing;
    switch (term.kind) {
    case TERM_REGISTER:
        return (Argument){.reg = (Reg)term.value, .width = term.width, .bits = (uint16_t)(4 << term.width)};
    case TERM_NUMBER: return (Argument){.kind = ARGUMENT_NUMBER, .number = term.value};
    case TERM_WORD: return (Argument){.kind = ARGUMENT_WORD, .number = term.value};
    case TERM_FORWARD: return (Argument){.kind = ARGUMENT_LABEL, .number = label_ahead(assembler, term.value)};
    case TERM_BACKWARD: return (Argument){.kind = ARGUMENT_LABEL, .number = assembler->behind[term.value]};
    default:
        if (!inst->names_table) return (Argument){.kind = ARGUMENT_LABEL, .number = inst->label};
        while (listing->tables.items[assembler->table_count].label != inst->label) assembler->table_count++;
        return (Argument){.kind = ARGUMENT_TABLE, .number = assembler->table_count};
    }
}

static void encode_line(Assembler *assembler, const FinalInst *inst) {
    const MFunction *function = assembler->assembly.listing->function;
    const Line *line = inst->line;
    Argument arguments[MAX_ARGUMENTS + 1], *next = arguments;
    for (const Term *term = line->terms; term != line->terms + line->term_count; term++) {
        *next = term->kind == TERM_OPERAND ? argument_of_operand(function, &inst->operands[term->value], term->width)
                                           : argument_of_literal(assembler, inst, *term);
        if (term->role == TERM_ARGUMENT)
            next++;
        else if (term->role == TERM_SUFFIX)
            next[-1].suffix = (uint16_t)next->number;
        else
            next[-1].subscript = (uint8_t)(next->number + 1);
    }
    *next = (Argument){0};
    assembler->assembly.inst = inst;
    text_reserve(&assembler->assembly.bytes, MAX_INSTRUCTION_BYTES);
    const InstructionSet *set = assembler->target->instructions;
    const Name *mnemonic = &set->mnemonics.items[inst->opcode];
    for (const Row *row = &set->rows[mnemonic->first_row], *end = row + mnemonic->row_count; row < end; row++) {
        if (row->shape != line->shape || !assembler->target->encoder->encode(&assembler->assembly, row, arguments))
            continue;
        while (assembler->fixup_branches.count < assembler->assembly.fixups.count)
            PUSH(assembler->scratch, assembler->fixup_branches, assembler->assembly.branches.count);
        return;
    }
    fail_internally(assembler->scratch->failure, inst->source_line, "no row of '%s' takes these operands",
                    mnemonic->text);
}

static void require_no_instruction(const Assembler *assembler, const FinalInst *assembly) {
    if (holds_instructions(assembly->line->spelling))
        refuse_and_go_on(
            assembler->scratch->failure, assembly->source_line, 0,
            "inline assembly (asm) that holds an instruction needs an assembler, so it is not supported in an "
            "object or in loaded code");
}

static void encode_listing(Assembler *assembler, bool wants_lines) {
    uint32_t source_line = 0;
    FOR_EACH (const FinalInst, inst, assembler->assembly.listing->insts) {
        if (inst->kind == FINAL_LINE && inst->opcode) {
            if (wants_lines && inst->source_line != source_line)
                PUSH(assembler->scratch, assembler->marks, (Mark){here(assembler), inst});
            source_line = inst->source_line;
            encode_line(assembler, inst);
        } else if (inst->kind == FINAL_LINE && !inst->line->terms) {
            require_no_instruction(assembler, inst);
        } else if (inst->kind == FINAL_LINE) {
            define_local_label(assembler, inst->line->terms->value);
        } else if (inst->kind == FINAL_LABEL) {
            assembler->labels.items[inst->label] = here(assembler);
        } else if (inst->kind == FINAL_UNWIND) {
            PUSH(assembler->scratch, assembler->marks, (Mark){here(assembler), inst});
        } else if (assembler->target->encoder->loop_alignment) {
            add_branch_to(&assembler->assembly, NO_LABEL, 0);
        }
    }
}

// A label ahead has moved as far as the branch has in this round, unless padding between them may take that up.
static int64_t expected_distance(const Assembler *assembler, uint32_t index, uint32_t next_padding, int64_t stretch) {
    const Branch *branch = &assembler->assembly.branches.items[index];
    Place target = assembler->labels.items[branch->label];
    int64_t distance = (int64_t)offset_of(assembler, target) - branch->offset - assembler->growth[index];
    if (target.branches_before <= index) return distance;
    return stretch < 0 || target.branches_before <= next_padding ? distance + stretch : max_of(distance, 0);
}

typedef enum { MEASURE, LENGTHEN, LENGTHEN_ALL } Round;

// Branches only grow. Returns whether anything has moved.
static bool size_branches(Assembler *assembler, Round round) {
    const Encoder *encoder = assembler->target->encoder;
    Branch *branches = assembler->assembly.branches.items;
    uint32_t count = assembler->assembly.branches.count, total = 0;
    bool has_moved = false;
    for (uint32_t i = 0, next_padding = 0; i < count; total += branches[i++].size) {
        int64_t stretch = (int64_t)total - assembler->growth[i];
        assembler->growth[i] = total;
        while (next_padding < count && (next_padding < i || branches[next_padding].label != NO_LABEL)) next_padding++;
        unsigned size = branches[i].size;
        if (branches[i].label == NO_LABEL) {
            size = -(branches[i].offset + total) % encoder->loop_alignment;
        } else if (round != MEASURE) {
            int64_t distance = round == LENGTHEN ? expected_distance(assembler, i, next_padding, stretch) : INT16_MAX;
            unsigned needed = encoder->branch_size(branches[i].code, distance);
            if (!needed)
                fail_at(assembler->scratch->failure, assembler->assembly.listing->symbol->line, 1,
                        "the function is too long for its branches");
            size = (unsigned)max_of(size, needed);
        }
        has_moved |= size != branches[i].size;
        branches[i].size = (uint8_t)size;
    }
    assembler->growth[count] = total;
    return has_moved;
}

static void join_bytes(const Assembler *assembler, uint8_t *to) {
    const Assembly *assembly = &assembler->assembly;
    const Encoder *encoder = assembler->target->encoder;
    uint32_t done = 0, growth = 0;
    FOR_EACH (const Branch, branch, assembly->branches) {
        memcpy(to + done + growth, assembly->bytes.bytes + done, branch->offset - done);
        done = branch->offset;
        if (branch->label == NO_LABEL)
            encoder->write_padding(to + done + growth, branch->size);
        else
            encoder->write_branch(to + done + growth, branch,
                                  (int64_t)offset_of(assembler, assembler->labels.items[branch->label]) - done -
                                      growth);
        growth += branch->size;
    }
    memcpy(to + done + growth, assembly->bytes.bytes + done, assembly->bytes.length - done);
}

static void list_fixups(const Assembler *assembler, EncodedFunction *encoded, Arena *arena) {
    const MFunction *function = assembler->assembly.listing->function;
    PoolEntry *pool = NEW_ZEROED(arena, PoolEntry, function->pool.count);
    RESERVE(arena, encoded->fixups, assembler->assembly.fixups.count);
    for (uint32_t i = 0; i < assembler->assembly.fixups.count; i++) {
        Fixup fixup = assembler->assembly.fixups.items[i];
        fixup.offset += assembler->growth[assembler->fixup_branches.items[i]];
        encoded->fixups.items[encoded->fixups.count++] = fixup;
        if (fixup.base != FIXUP_POOL || pool[fixup.id].bytes) continue;
        const PoolEntry *entry = &function->pool.items[fixup.id];
        pool[fixup.id] = (PoolEntry){arena_copy(arena, entry->bytes, entry->size), entry->size};
    }
    encoded->pool = pool;
    encoded->pool_count = function->pool.count;
}

static void list_tables(const Assembler *assembler, EncodedFunction *encoded, Arena *arena) {
    FOR_EACH (const JumpTable, table, assembler->assembly.listing->tables) {
        uint32_t *targets = NEW_ARRAY(arena, uint32_t, table->count);
        for (uint32_t i = 0; i < table->count; i++)
            targets[i] = offset_of(assembler, assembler->labels.items[table->targets[i]]);
        PUSH(arena, encoded->tables, (EncodedTable){targets, table->count});
    }
}

Catchers copy_catchers(const Catchers *catchers, Arena *arena) {
    Catchers copies = {0};
    FOR_EACH (const Catcher, catcher, *catchers) {
        Catcher copy = *catcher;
        copy.clauses = arena_copy(arena, copy.clauses, copy.clause_count * sizeof(CatchClause));
        PUSH(arena, copies, copy);
    }
    return copies;
}

static void list_catchers(const Assembler *assembler, EncodedFunction *encoded, Arena *arena) {
    const Place *labels = assembler->labels.items;
    encoded->catchers = copy_catchers(&assembler->assembly.listing->catchers, arena);
    FOR_EACH (Catcher, catcher, encoded->catchers) {
        catcher->start = offset_of(assembler, labels[catcher->start]);
        catcher->end = offset_of(assembler, labels[catcher->end]);
        catcher->pad = offset_of(assembler, labels[catcher->pad]);
    }
}

static void list_marks(const Assembler *assembler, EncodedFunction *encoded, Arena *arena) {
    const Unwinding *unwinding = assembler->target->unwinding;
    Text unwind = {.arena = assembler->scratch};
    uint32_t described = 0;
    FOR_EACH (const Mark, mark, assembler->marks) {
        uint32_t offset = offset_of(assembler, mark->place);
        if (mark->inst->kind == FINAL_LINE) {
            PUSH(arena, encoded->lines, (LineMark){offset, mark->inst->source_line});
            continue;
        }
        encode_unwind_advance(&unwind, unwinding, offset - described);
        encode_unwind_note(&unwind, unwinding, &mark->inst->note);
        described = offset;
    }
    encoded->unwind = arena_copy(arena, unwind.bytes, unwind.length);
    encoded->unwind_size = (uint32_t)unwind.length;
}

EncodedFunction encode_function(const Listing *listing, bool wants_lines, Arena *arena) {
    enum { USUAL_INSTRUCTION_BYTES = 6 };
    const MFunction *function = listing->function;
    const Encoder *encoder = function->target->encoder;
    Assembler assembler = {.assembly = {.listing = listing, .bytes = {.arena = function->arena}},
                           .target = function->target,
                           .scratch = function->arena};
    RESERVE(function->arena, assembler.labels, listing->label_count + LOCAL_LABELS);
    assembler.labels.count = listing->label_count;
    text_reserve(&assembler.assembly.bytes, (size_t)listing->insts.count * USUAL_INSTRUCTION_BYTES);
    encode_listing(&assembler, wants_lines);

    uint32_t branch_count = assembler.assembly.branches.count;
    assembler.growth = NEW_ZEROED(function->arena, uint32_t, branch_count + 1);
    size_branches(&assembler, MEASURE);
    for (unsigned round = 0; size_branches(&assembler, round == MAX_ROUNDS ? LENGTHEN_ALL : LENGTHEN);) round++;

    uint32_t size = (uint32_t)assembler.assembly.bytes.length + assembler.growth[branch_count];
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, size);
    join_bytes(&assembler, bytes);
    uint32_t alignment =
        (uint32_t)max_of(encoder->function_alignment, listing->has_inner_loop ? encoder->loop_alignment : 0);
    EncodedFunction encoded = {.symbol = function->source->symbol,
                               .bytes = bytes,
                               .size = size,
                               .signs_with_b_key = listing->frame.signs_with_b_key,
                               .alignment = (uint32_t)max_of(alignment, listing->symbol->alignment)};
    list_fixups(&assembler, &encoded, arena);
    list_tables(&assembler, &encoded, arena);
    list_catchers(&assembler, &encoded, arena);
    list_marks(&assembler, &encoded, arena);
    return encoded;
}
