#include "ir/print.h"

#include "ir/cfg.h"
#include "ir/names.h"
#include "ir/text/spellings.h"
#include "ir/text/syntax.h"

#include <stdlib.h>

typedef struct {
    Text *text;
    const Function *function;
    Arena *scratch;
    bool with_lines;
    const Cfg *cfg;
    const uint32_t *uses;
    BlockNodes nodes;
    uint32_t *numbers;      // by node, from 1; 0 while it has none
    uint32_t *slot_numbers; // likewise
    uint32_t number_count;
    Refs *results; // by call: its results by position; 0 where one has no node
    Refs slots;    // one node for each, in the order of their first uses
    Type address;
    const char **names, **labels; // by number and by block; NULL if the function has no names
} Printer;

static void print_quoted(Text *text, const uint8_t *bytes, size_t size) {
    text_char(text, '"');
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\') {
            text_char(text, (char)bytes[i]);
            continue;
        }
        text_string(text, bytes[i] < 16 ? "\\0" : "\\");
        text_hex(text, bytes[i]);
    }
    text_char(text, '"');
}

static void print_name(Text *text, char sigil, const char *name) {
    const char *end = name;
    while (is_name_char(*end)) end++;
    text_char(text, sigil);
    if (*end || end == name)
        print_quoted(text, (const uint8_t *)name, strlen(name));
    else
        text_string(text, name);
}

static void print_symbol(Text *text, const Module *module, SymbolId id) {
    print_name(text, '@', symbol_at(module, id)->name);
}

static void print_flag_words(Text *text, uint32_t flags, const char *const *words) {
    for (unsigned bit = 0; flags >> bit; bit++)
        if (flags >> bit & 1) text_format(text, " %s", words[bit]);
}

static void print_type(Text *text, Type type) { text_string(text, type_name(type).text); }

static void print_word(Text *text, const char *word) {
    text_char(text, ' ');
    text_string(text, word);
}

static void print_setting(Text *text, const char *prefix, uint64_t value) {
    text_string(text, prefix);
    text_unsigned(text, value);
}

static void print_line(const Printer *printer, uint32_t line) {
    if (printer->with_lines) print_setting(printer->text, " line ", line);
}

static void print_packed(const Printer *printer, const Node *node) {
    text_string(printer->text, node->flags & FLAG_POOLED ? "packed pooled 0x" : "packed 0x");
    for (unsigned digit = (lane_count(node->type) + 3) / 4; digit--;) {
        uint64_t bits = 0;
        for (unsigned lane = digit * 4; lane < digit * 4 + 4 && lane < lane_count(node->type); lane++)
            bits |= constant_lane(printer->function, node, lane) << lane % 4;
        text_hex(printer->text, bits);
    }
}

static void print_constant(const Printer *printer, const Node *node) {
    Text *text = printer->text;
    switch (node->op) {
    case OP_CONST: print_lane(text, node->type, const_bits(node)); break;
    case OP_PACKED: print_packed(printer, node); break;
    case OP_SYMBOL: print_symbol(text, printer->function->module, node->aux); break;
    case OP_SLOT: print_setting(text, "%s", printer->slot_numbers[node->aux] - 1); break;
    case OP_LANES:
        for (unsigned i = 0; i < lane_count(node->type); i++) {
            text_string(text, i ? ", " : "[");
            print_lane(text, node->type, constant_lane(printer->function, node, i));
        }
        text_char(text, ']');
        break;
    default: text_string(text, "undef"); break;
    }
}

// A constant states its type unless it is the implied one.
static void print_operand(const Printer *printer, Ref ref, Type implied) {
    const Node *node = node_at(printer->function, ref);
    if (!ref) {
        text_char(printer->text, '_');
    } else if (printer->names && printer->names[printer->numbers[ref]]) {
        print_name(printer->text, '%', printer->names[printer->numbers[ref]]);
    } else if (node->block != NO_BLOCK) {
        print_setting(printer->text, "%", printer->numbers[ref] - 1);
    } else {
        if (node->type != (node->op == OP_SYMBOL || node->op == OP_SLOT ? printer->address : implied)) {
            print_type(printer->text, node->type);
            text_char(printer->text, ' ');
        }
        print_constant(printer, node);
    }
}

static void print_passing(Text *text, const Node *node) {
    if (node->flags & FLAG_NOALIAS) print_word(text, "noalias");
    if (node->flags & FLAG_SRET) print_word(text, "sret");
    if (!(node->flags & (FLAG_BYVAL | FLAG_RECORD))) return;
    print_setting(text, node->flags & FLAG_BYVAL ? " byval " : " record ", byval_size(node));
    print_setting(text, " align ", byval_alignment(node));
}

static bool is_printed_param(const Printer *printer, Ref param) {
    return printer->uses[param] || !node_at(printer->function, param)->block;
}

// Returns the first one printed, or 0.
static Ref print_params(const Printer *printer, BlockId id) {
    const Refs *params = &block_at(printer->function, id)->params;
    Ref first = 0;
    for (uint32_t i = 0; i < params->count; i++) {
        Ref param = params->items[i];
        if (!is_printed_param(printer, param)) continue;
        text_string(printer->text, first ? ", " : id ? "(" : "");
        first = first ? first : param;
        print_operand(printer, param, LANE_VOID);
        text_string(printer->text, ": ");
        print_type(printer->text, node_at(printer->function, param)->type);
        if (!id) print_passing(printer->text, node_at(printer->function, param));
    }
    if (first && id) text_char(printer->text, ')');
    return first;
}

static void print_arguments(const Printer *printer, const Node *call) {
    Text *text = printer->text;
    Refs reversed = {0};
    for (Ref ref = call->args[1]; ref; ref = node_at(printer->function, ref)->args[1])
        PUSH(printer->scratch, reversed, ref);
    bool lacks_ellipsis = call->flags & FLAG_VARIADIC;
    text_char(text, '(');
    for (uint32_t i = reversed.count; i--;) {
        const Node *argument = node_at(printer->function, reversed.items[i]);
        if (lacks_ellipsis && argument->flags & FLAG_VARIADIC) {
            text_string(text, "..., ");
            lacks_ellipsis = false;
        }
        print_operand(printer, argument->args[0], LANE_VOID);
        print_passing(text, argument);
        if (i || lacks_ellipsis) text_string(text, ", ");
    }
    text_string(text, lacks_ellipsis ? "...)" : ")");
}

static void print_assembly(Text *text, const Function *function, const Node *call) {
    const char *template = list_of_call(function, call)->bytes, *constraints = template + strlen(template) + 1;
    text_string(text, call->aux & CALL_INTEL_SYNTAX ? "asm intel " : "asm ");
    if (call->aux & CALL_USES_STACK) text_string(text, "uses_stack ");
    print_quoted(text, (const uint8_t *)template, strlen(template));
    text_char(text, ' ');
    print_quoted(text, (const uint8_t *)constraints, strlen(constraints));
}

static void print_clauses(Text *text, const Function *function, const Node *call) {
    const CatchClause *clause = list_of_call(function, call)->bytes;
    for (size_t count = list_of_call(function, call)->size / sizeof *clause; count--; clause++) {
        text_format(text, ", %s", clause_names[clause->kind]);
        if (clause->number) print_setting(text, " ", clause->number);
        if (!clause->type) continue;
        text_char(text, ' ');
        print_symbol(text, function->module, clause->type - 1);
    }
}

static void print_call(const Printer *printer, Ref ref) {
    Text *text = printer->text;
    const Node *call = node_at(printer->function, ref), *callee = node_at(printer->function, call->args[0]);
    const Refs *results = &printer->results[ref];
    for (uint32_t i = 0; i < results->count; i++) {
        print_operand(printer, results->items[i], LANE_VOID);
        text_string(text, i + 1 < results->count ? ", " : " = ");
    }
    text_string(text, "call");
    print_flag_words(text, call->aux & low_bits(CALL_FLAG_COUNT), call_flag_names);
    text_char(text, ' ');
    for (uint32_t i = 0; i < results->count; i++) {
        print_type(text, node_at(printer->function, results->items[i])->type);
        text_string(text, i + 1 < results->count ? ", " : " ");
    }
    if (call->aux & CALL_ASSEMBLY)
        print_assembly(text, printer->function, call);
    else if (callee->block == NO_BLOCK)
        print_constant(printer, callee);
    else
        print_operand(printer, call->args[0], LANE_VOID);
    print_arguments(printer, call);
    if (call->aux & CALL_CATCHES) print_clauses(text, printer->function, call);
}

// Whether a gather or scatter has the second form: addresses, and a constant offset.
static bool takes_addresses(const Printer *printer, const Node *node, unsigned base) {
    if (node->op != OP_GATHER && node->op != OP_SCATTER) return false;
    const Module *module = printer->function->module;
    const Node *offset = node_at(printer->function, node->args[base]);
    Type addresses = node_at(printer->function, node->args[base + 1])->type;
    return offset->op == OP_CONST && is_integer(offset->type) && is_address_lane(module, addresses) &&
           !node->access.scale_log2 && !node->access.signed_offsets;
}

static void print_operands(const Printer *printer, const Node *node, const TypeContext *context) {
    unsigned base = node->op == OP_SCATTER;
    bool has_addresses = takes_addresses(printer, node, base);
    for (unsigned i = 0; i < operand_count(printer->function, node) - has_addresses; i++) {
        bool is_addresses = has_addresses && i == base;
        text_string(printer->text, i ? ", " : " ");
        print_operand(printer, node->args[i + is_addresses], is_addresses ? LANE_VOID : implied_type(context, i));
    }
    const Node *offset = node_at(printer->function, node->args[base]);
    if (!has_addresses || !const_bits(offset)) return;
    text_string(printer->text, ", offset ");
    print_lane(printer->text, offset->type, const_bits(offset));
}

static void print_access(const Printer *printer, const Node *node, Type value) {
    Text *text = printer->text;
    Access access = {.align_log2 = node->access.align_log2};
    if (node->op == OP_GATHER || node->op == OP_SCATTER) access = node->access;
    if (access.scale_log2) print_setting(text, ", scale ", 1U << access.scale_log2);
    if (access.signed_offsets) text_string(text, ", signed");
    if (access.narrow_lane) {
        text_string(text, node->op == OP_SCATTER ? ", trunc " : access.sign_extends ? ", sext " : ", zext ");
        print_type(text, access.narrow_lane);
    }
    if (is_pointer(value) || access.align_log2 != default_align_log2(printer->function->module, value, access))
        print_setting(text, ", align ", 1U << access.align_log2);
}

static void print_immediates(const Printer *printer, const Node *node, Type named) {
    Text *text = printer->text;
    if (node->op == OP_SHUFFLE || node->op == OP_NATIVE_SHUFFLE) {
        const int16_t *lanes = shuffle_lanes(printer->function, node);
        for (unsigned i = 0; i < lane_count(node->type); i++) {
            text_string(text, i ? ", " : ", [");
            if (lanes[i] == ANY_LANE)
                text_char(text, '_');
            else
                text_signed(text, lanes[i]);
        }
        text_char(text, ']');
    }
    if (node->op == OP_NATIVE_SHUFFLE) print_setting(text, ", row ", node->flags);
    if (node->op == OP_SLICE || node->op == OP_FIELD || node->op == OP_SCALED_SLICE)
        print_setting(text, ", ", node->aux);
    if (node->op >= OP_FIRST_TARGET && node->aux) print_setting(text, ", aux ", node->aux);
    if (is_access(node->op)) {
        print_access(printer, node, named);
    } else if (names_operand_type(node->op) && node->type && node->type != mask_of(named)) {
        text_string(text, ", as ");
        print_type(text, node->type);
    }
}

static void print_operation(const Printer *printer, Ref ref) {
    static const char *const parts[] = {", mask ", ", len ", ", else "};
    Text *text = printer->text;
    const Node *node = node_at(printer->function, ref);
    const OpInfo *info = op_info(printer->function, node->op);
    TypeContext context = {.op = node->op, .address = printer->address};
    for (unsigned i = 0; i < 3; i++) context.operands[i] = node_at(printer->function, node->args[i])->type;
    context.named = names_operand_type(node->op) ? context.operands[0] : node->type;
    if (node->type) {
        print_operand(printer, ref, LANE_VOID);
        text_string(text, " = ");
    }
    text_string(text, info->name);
    if (node->op < OP_FIRST_TARGET && info->signature == SIGNATURE_COMPARE) print_word(text, cond_name(node->aux));
    if (node->op == OP_REDUCE || node->op == OP_ACCUMULATE) print_word(text, generic_ops[node->aux].name);
    for (unsigned flags = node->flags & meaningful_flags(node->op); flags; flags &= flags - 1)
        print_word(text, flag_names[trailing_zeros(flags)]);
    if (needs_platform(node->op) && node->aux) print_word(text, variant_names(node->op)[node->aux]);
    if (!has_no_type(node->op)) print_word(text, type_name(context.named).text);
    print_operands(printer, node, &context);
    print_immediates(printer, node, context.named);
    for (unsigned part = 0; part < 3; part++) {
        Ref value = predicate_part(printer->function, node, part);
        if (!value) continue;
        text_string(text, parts[part]);
        print_operand(printer, value, implied_type(&context, CULPRIT_PREDICATE + part));
    }
    if (node_at(printer->function, node->predicate)->flags & FLAG_LEGAL_LENGTH) text_string(text, ", legal");
}

static void print_label(const Printer *printer, BlockId id) {
    if (printer->labels && printer->labels[id])
        text_string(printer->text, printer->labels[id]);
    else if (id)
        print_setting(printer->text, "b", printer->cfg->blocks[id].position);
    else
        text_string(printer->text, "entry");
}

static void print_edge(const Printer *printer, const Edge *edge) {
    const Refs *params = &block_at(printer->function, edge->target)->params;
    bool any = false;
    print_label(printer, edge->target);
    for (uint32_t i = 0; i < params->count; i++) {
        if (!printer->uses[params->items[i]]) continue;
        text_string(printer->text, any ? ", " : "(");
        print_operand(printer, edge->args.items[i], node_at(printer->function, params->items[i])->type);
        any = true;
    }
    if (any) text_char(printer->text, ')');
}

static void print_exit(const Printer *printer, const Block *block) {
    static const char *const names[] = {"", "jump ", "branch ", "switch ", "ret", "unreachable"};
    Text *text = printer->text;
    text_string(text, names[block->exit]);
    if (block->exit == EXIT_RETURN) {
        const Refs *values = &block->edges.items[0].args;
        for (uint32_t i = 0; i < values->count; i++) {
            text_string(text, i ? ", " : " ");
            print_operand(printer, values->items[i], printer->function->results.items[i]);
        }
        return;
    }
    bool tests = block->exit == EXIT_BRANCH || block->exit == EXIT_SWITCH;
    if (tests) print_operand(printer, block->value, block->exit == EXIT_BRANCH ? LANE_I1 : LANE_VOID);
    for (uint32_t i = 0; i < block->edges.count; i++) {
        if (tests) text_string(text, ", ");
        if (block->exit == EXIT_SWITCH && i) {
            print_lane(text, node_at(printer->function, block->value)->type, block->edges.items[i].value);
            text_string(text, ": ");
        }
        print_edge(printer, &block->edges.items[i]);
    }
}

static bool is_instruction(const Node *node) {
    return node->op != OP_PREDICATE && node->op != OP_ARGUMENT && node->op != OP_RESULT;
}

static void print_slots(const Printer *printer) {
    for (uint32_t i = 0; i < printer->slots.count; i++) {
        const Slot *slot = &printer->function->slots.items[node_at(printer->function, printer->slots.items[i])->aux];
        print_setting(printer->text, "  %s", i);
        print_setting(printer->text, " = slot ", slot->size);
        print_setting(printer->text, ", align ", slot->alignment);
        text_char(printer->text, '\n');
    }
}

static void print_block(const Printer *printer, BlockId id) {
    Text *text = printer->text;
    print_label(printer, id);
    Ref param = id ? print_params(printer, id) : 0;
    text_char(text, ':');
    if (param) print_line(printer, node_at(printer->function, param)->line);
    text_char(text, '\n');
    if (!id) print_slots(printer);
    for (uint32_t i = printer->nodes.start[id]; i < printer->nodes.start[id + 1]; i++) {
        Ref ref = printer->nodes.refs[i];
        const Node *node = node_at(printer->function, ref);
        if (!is_instruction(node)) continue;
        text_string(text, "  ");
        if (node->op == OP_CALL)
            print_call(printer, ref);
        else
            print_operation(printer, ref);
        print_line(printer, node->line);
        text_char(text, '\n');
    }
    text_string(text, "  ");
    print_exit(printer, block_at(printer->function, id));
    print_line(printer, block_at(printer->function, id)->line);
    text_char(text, '\n');
}

static void collect_results(Printer *printer) {
    const Function *function = printer->function;
    printer->results = NEW_ZEROED(printer->scratch, Refs, function->nodes.count);
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op != OP_RESULT || !printer->uses[ref]) continue;
        Refs *results = &printer->results[node->args[0]];
        while (results->count <= node->aux) PUSH(printer->scratch, *results, 0);
        results->items[node->aux] = ref;
    }
}

static void note_address(Printer *printer, Ref ref) {
    const Node *node = node_at(printer->function, ref);
    if ((node->op == OP_SYMBOL || node->op == OP_SLOT) && is_integer(node->type)) printer->address = node->type;
    if (node->op != OP_SLOT || printer->slot_numbers[node->aux]) return;
    PUSH(printer->scratch, printer->slots, ref);
    printer->slot_numbers[node->aux] = printer->slots.count;
}

static void number_instruction(Printer *printer, Ref ref) {
    const Function *function = printer->function;
    const Node *node = node_at(function, ref);
    if (node->op == OP_RESULT)
        printer->numbers[ref] = printer->numbers[printer->results[node->args[0]].items[node->aux]];
    if (!is_instruction(node)) return;
    if (node->type) printer->numbers[ref] = ++printer->number_count;
    for (unsigned i = 0; i < 3; i++) note_address(printer, node->args[i]);
    for (unsigned i = 0; i < 3; i++) note_address(printer, predicate_part(function, node, i));
    if (node->op != OP_CALL) return;
    for (Ref link = node->args[1]; link; link = node_at(function, link)->args[1])
        note_address(printer, node_at(function, link)->args[0]);
    const Refs *results = &printer->results[ref];
    for (uint32_t i = 0; i < results->count; i++)
        if (results->items[i]) printer->numbers[results->items[i]] = ++printer->number_count;
}

static void number_block(Printer *printer, BlockId id) {
    const Block *block = block_at(printer->function, id);
    for (uint32_t i = 0; i < block->params.count; i++)
        if (is_printed_param(printer, block->params.items[i]))
            printer->numbers[block->params.items[i]] = ++printer->number_count;
    for (uint32_t i = printer->nodes.start[id]; i < printer->nodes.start[id + 1]; i++)
        number_instruction(printer, printer->nodes.refs[i]);
    note_address(printer, block->value);
    for (uint32_t e = 0; e < block->edges.count; e++) {
        const Edge *edge = &block->edges.items[e];
        for (uint32_t i = 0; i < edge->args.count; i++)
            if (edge->target == NO_BLOCK || printer->uses[block_at(printer->function, edge->target)->params.items[i]])
                note_address(printer, edge->args.items[i]);
    }
}

static void spell_names(Printer *printer) {
    const Function *function = printer->function;
    Spellings values = {.arena = printer->scratch}, labels = values;
    printer->names = NEW_ZEROED(printer->scratch, const char *, printer->number_count + 1);
    printer->labels = NEW_ZEROED(printer->scratch, const char *, function->blocks.count);
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        uint32_t number = printer->numbers[ref];
        if (number && value_name(function, ref))
            printer->names[number] = spell_value(&values, value_name(function, ref), number - 1);
    }
    for (uint32_t position = 0; position < printer->cfg->reachable_count; position++) {
        BlockId id = printer->cfg->order[position];
        const char *name = block_name(function, id);
        if (name && (id || strcmp(name, "entry") != 0)) printer->labels[id] = spell_label(&labels, name, position);
    }
}

static void print_heading(Text *text, const Module *module, SymbolId id, const char *kind) {
    const Symbol *symbol = symbol_at(module, id);
    if (symbol->linkage) text_format(text, "%s ", symbol->is_inline ? "inline" : linkage_names[symbol->linkage]);
    if (symbol->visibility) text_format(text, "%s ", visibility_names[symbol->visibility]);
    if (symbol->threading) text_format(text, "%s ", threading_names[symbol->threading]);
    text_format(text, "%s ", kind);
    print_symbol(text, module, id);
}

static void print_named_property(Text *text, const char *word, const char *name) {
    if (!name) return;
    text_string(text, word);
    print_quoted(text, (const uint8_t *)name, strlen(name));
}

static void print_properties(Text *text, const Symbol *symbol) {
    if (symbol->alignment) print_setting(text, " align ", symbol->alignment);
    print_named_property(text, " section ", symbol->section);
    print_named_property(text, " comdat ", symbol->comdat);
    if (symbol->is_retained) text_string(text, " retain");
    print_flag_words(text, symbol->attributes, attribute_names);
}

static void print_address(Text *text, const Module *module, SymbolId id, int64_t offset) {
    print_symbol(text, module, id);
    if (offset > 0) print_setting(text, " + ", (uint64_t)offset);
    if (offset < 0) print_setting(text, " - ", -(uint64_t)offset);
}

static void print_alias(Text *text, const Module *module, SymbolId id) {
    const Alias *alias = symbol_at(module, id)->alias;
    print_heading(text, module, id, "alias");
    text_string(text, " = ");
    print_address(text, module, alias->target, alias->offset);
    if (alias->size) print_setting(text, " size ", alias->size);
    text_char(text, '\n');
}

static void write_function(Text *text, const Function *function, bool with_lines, Arena *scratch) {
    Printer printer = {
        .text = text, .function = function, .scratch = scratch, .with_lines = with_lines, .address = LANE_PTR};
    const Cfg *cfg = printer.cfg = analyze_cfg(function, scratch);
    printer.uses = count_uses(function, cfg, scratch);
    printer.nodes = list_block_nodes(function, printer.uses, scratch);
    printer.numbers = NEW_ZEROED(scratch, uint32_t, function->nodes.count);
    printer.slot_numbers = NEW_ZEROED(scratch, uint32_t, function->slots.count);
    collect_results(&printer);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) number_block(&printer, cfg->order[i]);
    if (function->names) spell_names(&printer);

    print_heading(text, function->module, function->symbol, "func");
    text_char(text, '(');
    print_params(&printer, 0);
    text_char(text, ')');
    for (uint32_t i = 0; i < function->results.count; i++) {
        text_string(text, i ? ", " : " -> ");
        print_type(text, function->results.items[i]);
    }
    print_properties(text, symbol_at(function->module, function->symbol));
    uint32_t personality = symbol_at(function->module, function->symbol)->personality;
    if (personality) {
        text_string(text, " personality ");
        print_symbol(text, function->module, personality - 1);
    }
    print_line(&printer, function->line);
    text_string(text, " {\n");
    if (printer.address != LANE_PTR) text_format(text, "  addresses %s\n", type_name(printer.address).text);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) print_block(&printer, cfg->order[i]);
    text_string(text, "}\n");
}

static void print_bytes(Text *text, const uint8_t *bytes, uint64_t start, uint64_t end) {
    enum { BYTES_A_LINE = 32 };
    while (start < end) {
        uint64_t stop = bytes ? start : end;
        while (stop < end && !bytes[stop]) stop++;
        if (stop == end || stop - start >= BYTES_A_LINE) {
            print_setting(text, "  zero ", stop - start);
        } else {
            stop = end - start < BYTES_A_LINE ? end : start + BYTES_A_LINE;
            text_string(text, "  ");
            print_quoted(text, bytes + start, stop - start);
        }
        text_char(text, '\n');
        start = stop;
    }
}

static void print_data(Text *text, const Module *module, SymbolId id) {
    const Data *data = symbol_at(module, id)->data;
    print_heading(text, module, id, data->read_only ? "const" : "global");
    print_setting(text, " align ", data->alignment);
    print_properties(text, symbol_at(module, id));
    text_string(text, " {\n");
    uint64_t done = 0;
    for (uint32_t i = 0; i < data->relocations.count; i++) {
        const Relocation *relocation = &data->relocations.items[i];
        print_bytes(text, data->bytes, done, relocation->offset);
        text_string(text, "  ptr ");
        print_address(text, module, relocation->symbol, relocation->addend);
        text_char(text, '\n');
        done = relocation->offset + pointer_bits(module) / 8;
    }
    print_bytes(text, data->bytes, done, data->size);
    text_string(text, "}\n");
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Symbols are numbered by their first mention, and printed in the order of their definitions.
static void write_module(Text *text, const Module *module, bool with_lines, Arena *scratch) {
    size_t start = text->length;
    uint64_t *keys = NEW_ARRAY(scratch, uint64_t, module->symbols.count);
    for (SymbolId id = 0; id < module->symbols.count; id++) keys[id] = (uint64_t)symbol_at(module, id)->line << 32 | id;
    qsort(keys, module->symbols.count, sizeof *keys, compare_keys);
    if (module->pointer_bits) text_format(text, "pointer_bits %u\n", module->pointer_bits);
    if (module->is_from_llvm) text_string(text, "llvm_calls\n");
    if (module->most_vscale) text_format(text, "vscale_range %u, %u\n", module->least_vscale, module->most_vscale);
    FOR_EACH (const AssemblyLine, line, module->assembly) {
        print_named_property(text, "asm ", line->text);
        text_char(text, '\n');
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        SymbolId id = (SymbolId)keys[i];
        const Symbol *symbol = symbol_at(module, id);
        if (!is_defined(symbol) && !symbol->linkage && !symbol->visibility && !symbol->threading) continue;
        if (text->length > start) text_char(text, '\n');
        if (symbol->function) {
            write_function(text, symbol->function, with_lines, scratch);
        } else if (symbol->data) {
            print_data(text, module, id);
        } else if (symbol->alias) {
            print_alias(text, module, id);
        } else {
            print_heading(text, module, id, "extern");
            text_char(text, '\n');
        }
    }
}

void print_module(Text *text, const Module *module, Arena *scratch) { write_module(text, module, false, scratch); }

void print_function(Text *text, const Function *function, Arena *scratch) {
    write_function(text, function, false, scratch);
}

void print_module_with_lines(Text *text, const Module *module, Arena *scratch) {
    write_module(text, module, true, scratch);
}

void print_function_with_lines(Text *text, const Function *function, Arena *scratch) {
    write_function(text, function, true, scratch);
}
