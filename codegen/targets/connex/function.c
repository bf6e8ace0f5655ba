// Prints a function: its variables, then its pieces, joined by gotos.
#include "codegen/layout.h"
#include "codegen/targets/connex/output.h"

enum { LONGEST_HARDWARE_LOOP = 1022 };

typedef struct {
    Writer writer;
    Text body;
    const Piece *pieces;
    PieceId piece;
    bool line_comments, counts_trips;
} FunctionPrinter;

typedef enum { FOR_BOTH, FOR_HOST, FOR_ARRAY } Side;

// A piece that branches to itself, perhaps by way of copies.
typedef struct {
    Statements body, copies;
    unsigned exit; // which of its two edges
} Loop;

static void print_statements(FunctionPrinter *printer, const Statements *statements, Side side) {
    Text *out = &printer->body;
    for (uint32_t i = 0; i < statements->count; i++) {
        const Statement *statement = &statements->items[i];
        if (side == (statement->traits & ON_ARRAY ? FOR_HOST : FOR_ARRAY)) continue;
        bool is_masked = (statement->traits & (IS_MASKED | CLOSES_WHERE)) == IS_MASKED;
        for (int depth = 1 + (side != FOR_BOTH) + is_masked; depth--;) text_string(out, "    ");
        text_string(out, statement->text);
        text_char(out, ';');
        if (printer->line_comments && statement->line) text_format(out, " // line %u", statement->line);
        text_char(out, '\n');
    }
}

static void print_goto(FunctionPrinter *printer, PieceId target) {
    if (target != printer->pieces[printer->piece].next) text_format(&printer->body, "    goto b%u;\n", target);
}

static Statements statements_of(FunctionPrinter *printer, PieceId id) {
    Writer *writer = &printer->writer;
    writer->statements = (Statements){0};
    FOR_EACH (const Inst, inst, *printer->pieces[id].insts) add_statements(writer, inst);
    arrange_statements(&writer->statements, writer->function->arena);
    return writer->statements;
}

// Whether every trip adds the same instructions to the kernel, and the host waits for none of them.
static bool suits_hardware_loop(const Loop *loop) {
    RegSet changing = 0, frozen = 0;
    unsigned length = 0;
    for (uint32_t i = 0; i < loop->body.count + loop->copies.count; i++) {
        const Statement *statement =
            i < loop->body.count ? &loop->body.items[i] : &loop->copies.items[i - loop->body.count];
        bool is_on_array = statement->traits & ON_ARRAY;
        if (statement->traits & (IS_CALL | IS_WAIT) || (is_on_array && statement->traits & IS_ORDERED)) return false;
        changing |= statement->writes[HOST_CLASS];
        if (is_on_array) frozen |= statement->reads[HOST_CLASS];
        length += is_on_array;
    }
    return length && length <= LONGEST_HARDWARE_LOOP && !(changing & frozen);
}

static bool holds_copies(const FunctionPrinter *printer, PieceId id) {
    return id >= printer->writer.function->blocks.count;
}

static bool leads_to(const FunctionPrinter *printer, PieceId from, PieceId to) {
    return from == to || (holds_copies(printer, from) && printer->pieces[from].successors[0] == to);
}

static bool find_hardware_loop(FunctionPrinter *printer, PieceId id, Loop *loop) {
    const PieceId *to = printer->pieces[id].successors;
    if (printer->pieces[id].successor_count != 2 || leads_to(printer, to[0], id) == leads_to(printer, to[1], id))
        return false;
    uint32_t line = printer->writer.line;
    *loop = (Loop){.body = statements_of(printer, id), .exit = leads_to(printer, to[0], id)};
    if (to[!loop->exit] != id) loop->copies = statements_of(printer, to[!loop->exit]);
    printer->writer.line = line;
    return suits_hardware_loop(loop);
}

// The copies between two trips are printed with their loop.
static bool is_in_hardware_loop(FunctionPrinter *printer, PieceId id) {
    if (!holds_copies(printer, id)) return false;
    Loop loop;
    PieceId body = printer->pieces[id].successors[0];
    return find_hardware_loop(printer, body, &loop) && printer->pieces[body].successors[!loop.exit] == id;
}

static const char *spell_condition(FunctionPrinter *printer, unsigned edge) {
    const Insts *insts = printer->pieces[printer->piece].insts;
    const Inst *branch = &insts->items[insts->count - 1];
    return spell_form(&printer->writer, branch, edge ? branch->form->inverse_text : branch->form->text);
}

// The host runs its own part first, and so counts the trips. No copies follow the last trip, which then stands apart.
static void print_hardware_loop(FunctionPrinter *printer, const Loop *loop) {
    Text *out = &printer->body;
    printer->counts_trips = true;
    text_format(out, "    for (trips = %u;; trips++) {\n", loop->copies.count ? 0 : 1);
    print_statements(printer, &loop->body, FOR_HOST);
    text_format(out, "        if (%s) break;\n", spell_condition(printer, loop->exit));
    print_statements(printer, &loop->copies, FOR_HOST);
    text_string(out, "    }\n    for (int batch; (batch = lw::at_most(trips, lw::most_trips)); trips -= batch) {\n"
                     "        REPEAT(batch);\n");
    print_statements(printer, &loop->body, FOR_ARRAY);
    print_statements(printer, &loop->copies, FOR_ARRAY);
    text_string(out, "        END_REPEAT;\n        lw::limit_kernel();\n    }\n");
    if (loop->copies.count) {
        text_string(out, "    {\n");
        print_statements(printer, &loop->body, FOR_ARRAY);
        text_string(out, "    }\n");
    }
    print_goto(printer, printer->pieces[printer->piece].successors[loop->exit]);
}

static void print_piece(FunctionPrinter *printer) {
    const Piece *piece = &printer->pieces[printer->piece];
    Loop loop;
    if (find_hardware_loop(printer, printer->piece, &loop)) {
        print_hardware_loop(printer, &loop);
        return;
    }
    Statements statements = statements_of(printer, printer->piece);
    print_statements(printer, &statements, FOR_BOTH);
    InstKind last = piece->insts->count ? piece->insts->items[piece->insts->count - 1].kind : INST_FORM;
    if (last == INST_BRANCH) {
        bool flips = piece->successors[0] == piece->next;
        text_format(&printer->body, "    if (%s) goto b%u;\n", spell_condition(printer, flips),
                    piece->successors[flips]);
        print_goto(printer, piece->successors[!flips]);
    } else if (piece->successor_count) {
        print_goto(printer, piece->successors[0]);
    } else if (last != INST_RETURN) {
        text_string(&printer->body, "    __builtin_trap();\n");
    }
}

typedef struct {
    bool is_printed, has_label, starts_loop;
} Arrivals;

static Arrivals *find_arrivals(const Piece *pieces, Arena *arena) {
    uint32_t count = 0;
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next) count = (uint32_t)max_of(count, id + 1);
    Arrivals *arrivals = NEW_ZEROED(arena, Arrivals, count);
    for (PieceId id = 0; id != NO_PIECE; id = pieces[id].next) {
        const PieceId *to = pieces[id].successors;
        arrivals[id].is_printed = true;
        for (uint32_t i = 0; i < pieces[id].successor_count; i++) {
            arrivals[to[i]].has_label |= to[i] != pieces[id].next || (i && to[0] == to[i]);
            arrivals[to[i]].starts_loop |= arrivals[to[i]].is_printed;
        }
    }
    return arrivals;
}

typedef enum { NEEDS_NO_ARRAY, NEEDS_ANY_SIZE, NEEDS_OWN_SIZE } Need;

static Need need_of(const MFunction *function) {
    Need need = NEEDS_NO_ARRAY;
    for (VReg vreg = 1; vreg < function->vregs.count; vreg++) {
        Type type = function->vregs.items[vreg].type;
        if (is_vector(type) && !is_scalable(type)) return NEEDS_OWN_SIZE;
        if (is_vector(type)) need = NEEDS_ANY_SIZE;
    }
    for (Ref ref = 1; !need && ref < function->source->nodes.count; ref++)
        if (node_at(function->source, ref)->op == OP_WIDTH) need = NEEDS_ANY_SIZE;
    return need;
}

// The frame comes after the slots, so that it finishes the stores to them while they exist.
static void print_variables(const FunctionPrinter *printer, Need need, Text *out) {
    const Writer *writer = &printer->writer;
    const Function *source = writer->function->source;
    for (uint32_t i = 0; i < source->slots.count; i++)
        text_format(out, "    alignas(%u) char slot%u[%u];\n", (unsigned)max_of(source->slots.items[i].alignment, 1), i,
                    (unsigned)max_of(source->slots.items[i].size, 1));
    const char *separator = "    uint64_t ";
    for (RegSet left = writer->variables; left; left &= left - 1, separator = ", ")
        text_format(out, "%ss%u = 0", separator, trailing_zeros(left));
    if (writer->variables) text_string(out, ";\n");
    uint32_t spilled = writer->spill_slots[HOST_CLASS].entries.count;
    if (spilled) text_format(out, "    uint64_t spilled[%u];\n", spilled);
    if (printer->counts_trips) text_string(out, "    uint64_t trips;\n");
    if (need)
        text_format(out, "    lw::Frame frame(%u, %u);\n    Kernel *__kernel = lw::state.kernel;\n",
                    need == NEEDS_OWN_SIZE ? writer->function->target->machine.max_lanes[LANE_I16] : 0,
                    writer->spill_slots[ARRAY_CLASS].entries.count);
}

void print_host_function(Printer *printer, bool line_comments) {
    const MFunction *function = printer->function;
    FunctionPrinter state = {.writer = {.printer = printer, .function = function, .line = function->source->line},
                             .body = {.arena = function->arena},
                             .pieces = lay_out(function),
                             .line_comments = line_comments};
    const Arrivals *arrivals = find_arrivals(state.pieces, function->arena);
    Need need = need_of(function);
    for (; state.piece != NO_PIECE; state.piece = state.pieces[state.piece].next) {
        if (is_in_hardware_loop(&state, state.piece)) continue;
        if (arrivals[state.piece].has_label) text_format(&state.body, "b%u:\n", state.piece);
        if (arrivals[state.piece].starts_loop && need) text_string(&state.body, "    lw::limit_kernel();\n");
        print_piece(&state);
    }
    text_char(printer->out, '\n');
    print_signature(printer, function->source->symbol);
    text_string(printer->out, " {\n");
    print_variables(&state, need, printer->out);
    text_string(printer->out, text_finish(&state.body));
    text_string(printer->out, "}\n");
}
