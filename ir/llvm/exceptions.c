// The clauses of landing pads. Tables reach a personality and a type through a pointer, since either may lie in
// another library.
#include "ir/llvm/state.h"
#include "support/text.h"

void ll_require_exceptions(Reader *reader, const char *what) {
    if (reader->machine && !reader->machine->has_exceptions)
        REFUSE(reader, "exception handling (%s) is not supported on %s", what, reader->machine->name);
}

// 1 + the symbol of a pointer to it, or 0 for null.
static uint32_t pointer_to(Reader *reader, Ref address) {
    if (is_zero_constant(&reader->builder, address)) return 0;
    const Node *node = node_for(reader, address);
    if (node->op != OP_SYMBOL) REFUSE(reader, "a personality or a caught type that is no symbol is not supported");
    Text name = {.arena = reader->scratch};
    text_format(&name, "llvm.ref.%s", symbol_at(reader->module, node->aux)->name);
    return 1 + ll_add_pointer(reader, text_finish(&name), node->aux);
}

uint32_t ll_read_personality(Reader *reader, Position position) {
    if (position.at) ll_seek(&reader->lexer, position);
    uint32_t personality = position.at ? pointer_to(reader, read_address(reader)) : 0;
    if (!personality) REFUSE(reader, "a function with an invoke needs a personality");
    return personality;
}

uint32_t ll_number_of_type(Reader *reader, Ref description) {
    uint32_t type = pointer_to(reader, description);
    return intern(&reader->caught_types, reader->arena, &type, sizeof type);
}

static CatchClause clause_for(Reader *reader, ClauseKind kind, Ref description) {
    return (CatchClause){kind, ll_number_of_type(reader, description), pointer_to(reader, description)};
}

uint32_t ll_read_clauses(Reader *reader) {
    ARRAY(CatchClause) clauses = {0};
    for (const Token *word = peek(reader); word->kind == TOKEN_WORD;) {
        bool catches = spells(word, "catch"), filters = spells(word, "filter");
        if (!catches && !filters && !spells(word, "cleanup")) break;
        advance(reader);
        PUSH(reader->scratch, clauses,
             catches ? clause_for(reader, CLAUSE_CATCH, read_address(reader))
                     : (CatchClause){.kind = filters ? CLAUSE_FILTER : CLAUSE_CLEANUP});
        if (!filters) continue;
        Value allowed = ll_read_operand(reader);
        for (uint32_t i = 0; i < ll_part_count(reader, allowed.type); i++)
            PUSH(reader->scratch, clauses, clause_for(reader, CLAUSE_ALLOW, parts_of(&allowed)[i]));
    }
    if (!clauses.count) ll_fail_expecting(&reader->lexer, "cleanup, catch or filter");
    Function *function = reader->builder.function;
    ListId list = intern(&function->lists, function->arena, clauses.items, clauses.count * sizeof *clauses.items);
    return CALL_CATCHES | list << CALL_LIST_SHIFT;
}
