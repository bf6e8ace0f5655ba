// A table has a header, the ranges of code, the chains of actions, the types by falling number, and the filters.
#include "codegen/exception_tables.h"

#include "codegen/object/object.h"

enum { POINTER_IS_32 = 0x03, POINTER_IS_OMITTED = 0xff };

typedef struct {
    const Module *module;
    Arena *arena;
    Text actions, filters;
    ARRAY(const CatchClause *) types; // by number; NULL where nothing here has it
    Interner chains;
    ARRAY(uint32_t) first_actions; // by the id of a chain
} Actions;

static void note_type(Actions *actions, const CatchClause *clause) {
    while (actions->types.count <= clause->number) PUSH(actions->arena, actions->types, NULL);
    const CatchClause **known = &actions->types.items[clause->number];
    if (*known && (*known)->type != clause->type)
        fail_at(actions->arena->failure, 0, 0, "clauses give the number %u to two types", clause->number);
    const Symbol *type = clause->type ? symbol_at(actions->module, clause->type - 1) : NULL;
    if (type && !type->data)
        fail_at(actions->arena->failure, 0, 0, "@%.100s is in a clause, so it must be data of this module", type->name);
    *known = clause;
}

// Returns what stands for it in an action.
static int64_t add_filter(Actions *actions, const CatchClause *allowed, const CatchClause *end) {
    int64_t number = -1 - (int64_t)actions->filters.length;
    for (; allowed < end && allowed->kind == CLAUSE_ALLOW; allowed++) {
        note_type(actions, allowed);
        encode_unsigned(&actions->filters, allowed->number);
    }
    text_char(&actions->filters, 0);
    return number;
}

// Returns 1 + the offset of its first action, or 0 if it only cleans up. Each action is followed by the next.
static uint32_t add_chain(Actions *actions, const Catcher *catcher) {
    const CatchClause *end = catcher->clauses + catcher->clause_count;
    uint32_t id = intern(&actions->chains, actions->arena, catcher->clauses, catcher->clause_count * sizeof *end);
    if (id <= actions->first_actions.count) return actions->first_actions.items[id - 1];
    Text *out = &actions->actions;
    size_t start = out->length;
    bool cleans_up = false;
    for (const CatchClause *clause = catcher->clauses; clause < end; clause++) {
        cleans_up |= clause->kind == CLAUSE_CLEANUP;
        if (clause->kind != CLAUSE_CATCH && clause->kind != CLAUSE_FILTER) continue;
        if (clause->kind == CLAUSE_CATCH) note_type(actions, clause);
        if (out->length > start) text_char(out, 1);
        encode_signed(out, clause->kind == CLAUSE_CATCH ? clause->number : add_filter(actions, clause + 1, end));
    }
    uint32_t first = out->length > start ? (uint32_t)start + 1 : 0;
    if (first) text_bytes(out, cleans_up ? "\1\0" : "", cleans_up ? 3 : 1);
    PUSH(actions->arena, actions->first_actions, first);
    return first;
}

static void add_field(ExceptionTable *table, TableField field) {
    field.offset = (uint32_t)table->bytes.length;
    if (field.symbol || field.from != field.to) PUSH(table->bytes.arena, table->fields, field);
    encode_number(&table->bytes, 0, TABLE_FIELD_BYTES);
}

static void add_range(ExceptionTable *table, const CoveredCode *code, uint32_t start, uint32_t end, TableField pad,
                      uint32_t action) {
    add_field(table, (TableField){.from = code->start, .to = start});
    add_field(table, (TableField){.from = start, .to = end});
    add_field(table, pad);
    encode_unsigned(&table->bytes, action);
}

// A call that is in no range may not throw, so the code between the catchers has ranges too.
static ExceptionTable list_ranges(Actions *actions, const CoveredCode *code) {
    ExceptionTable ranges = {.bytes.arena = actions->arena};
    uint32_t done = code->start;
    for (const Catcher *catcher = code->catchers; catcher < code->catchers + code->count; catcher++) {
        TableField pad = {.from = code->has_pad_base ? code->pad_base : code->start, .to = catcher->pad};
        if (done != catcher->start) add_range(&ranges, code, done, catcher->start, (TableField){0}, 0);
        add_range(&ranges, code, catcher->start, done = catcher->end, pad, add_chain(actions, catcher));
    }
    if (done != code->end) add_range(&ranges, code, done, code->end, (TableField){0}, 0);
    return ranges;
}

static void append_text(Text *out, const Text *more) {
    if (more->length) text_bytes(out, more->bytes, more->length);
}

ExceptionTable make_exception_table(const Module *module, const CoveredCode *code, Arena *arena) {
    Actions actions = {module, arena, .actions.arena = arena, .filters.arena = arena};
    ExceptionTable ranges = list_ranges(&actions, code), table = {.bytes.arena = arena};
    uint32_t type_count = actions.types.count ? actions.types.count - 1 : 0;
    Text *out = &table.bytes, range_header = {.arena = arena};
    encode_number(&range_header, POINTER_IS_32, 1);
    encode_unsigned(&range_header, ranges.bytes.length);

    encode_number(out, code->has_pad_base ? POINTER_IS_ADDRESS : POINTER_IS_OMITTED, 1);
    if (code->has_pad_base) encode_number(out, 0, sizeof(uint64_t));
    encode_number(out, POINTER_IS_INDIRECT | POINTER_IS_DISTANCE_OF_32, 1);
    encode_unsigned(out, range_header.length + ranges.bytes.length + actions.actions.length +
                             (uint64_t)type_count * TABLE_FIELD_BYTES);
    append_text(out, &range_header);
    FOR_EACH (TableField, field, ranges.fields) field->offset += (uint32_t)out->length;
    table.fields = ranges.fields;
    append_text(out, &ranges.bytes);
    append_text(out, &actions.actions);
    for (uint32_t number = type_count; number; number--)
        add_field(&table, (TableField){.symbol = actions.types.items[number] ? actions.types.items[number]->type : 0});
    append_text(out, &actions.filters);
    return table;
}

void fill_in_distances(const ExceptionTable *table) {
    FOR_EACH (const TableField, field, table->fields)
        write_little_endian((uint8_t *)table->bytes.bytes + field->offset, field->to - field->from, TABLE_FIELD_BYTES);
}
