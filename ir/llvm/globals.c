// Global names, variables and their initializers.
#include "ir/llvm/state.h"

#include <stdio.h>

enum { MAX_INITIALIZED_BYTES = 1 << 30 };

Global *ll_global(Reader *reader, const Token *name) {
    uint32_t id = intern(&reader->global_names, reader->arena, name->name, name->length);
    if (id > reader->globals.count) PUSH(reader->arena, reader->globals, NEW_ZEROED(reader->arena, Global, 1));
    return reader->globals.items[id - 1];
}

SymbolId ll_symbol(Reader *reader, Global *global, const Token *name) {
    if (global->symbol_number) return global->symbol_number - 1;
    char *bytes = arena_allocate(reader->scratch, name->length + 32);
    size_t length = name->is_numbered ? (size_t)snprintf(bytes, 32, "__unnamed_%u", (unsigned)name->number)
                                      : ll_unescape(name, bytes);
    bool is_verbatim = length && *bytes == 1; // asks for no mangling, and there is none
    if (length == is_verbatim || memchr(bytes, 0, length) || is_reserved_name(name))
        ll_fail_at(&reader->lexer, name->start, "@%.*s cannot be the name of a symbol", shown_length(name), name->name);
    SymbolId symbol = module_symbol(reader->module, bytes + is_verbatim, length - is_verbatim);
    global->symbol_number = symbol + 1;
    global->first_use = name->start;
    return symbol;
}

SymbolId ll_define_symbol(Reader *reader, const Token *name, const Attributes *attributes) {
    Global *global = ll_global(reader, name);
    SymbolId id = ll_symbol(reader, global, name);
    Symbol *symbol = symbol_at(reader->module, id);
    if (global->is_defined || is_defined(symbol))
        ll_fail_at(&reader->lexer, name->start, "@%.*s is defined twice", shown_length(name), name->name);
    global->is_declared = true;
    global->is_defined = !attributes->is_elsewhere;
    symbol->linkage = attributes->linkage;
    symbol->threading = attributes->threading;
    symbol->visibility = attributes->linkage == LINKAGE_INTERNAL ? VISIBILITY_DEFAULT : attributes->visibility;
    symbol->line = name->line;
    return id;
}

// A constant that the linker can work out: a symbol's address plus a number, or only the number.
typedef struct {
    bool has_symbol;
    SymbolId symbol;
    uint64_t number;
} Address;

static Address resolve_address(Reader *reader, Ref ref) {
    for (uint64_t number = 0;;) {
        const Node *node = node_for(reader, ref);
        if (node->op == OP_SYMBOL) return (Address){true, node->aux, number};
        if (node->op == OP_CONST) return (Address){.number = number + const_bits(node)};
        if (node->op == OP_UNDEF) return (Address){0};
        const Node *second = node_for(reader, node->args[1]);
        bool adds = (node->op == OP_PTRADD || node->op == OP_ADD || node->op == OP_SUB) && second->op == OP_CONST;
        bool converts = node->op == OP_PTRTOINT || node->op == OP_INTTOPTR;
        if (!(adds || converts) || (is_integer(node->type) && lane_of(node->type) != address_lane(reader)))
            REFUSE(reader, "an initializer that computes more than an address plus a constant is not supported");
        if (adds) {
            uint64_t step = (uint64_t)const_signed(second);
            number += node->op == OP_SUB ? -step : step;
        }
        ref = node->args[0];
    }
}

static uint8_t *bytes_at(Reader *reader, Data *data, uint64_t offset) {
    if (data->size > MAX_INITIALIZED_BYTES) REFUSE(reader, "more than 1 GiB of initialized data is not supported");
    if (!data->bytes) data->bytes = arena_zeroed(reader->arena, data->size);
    return (uint8_t *)data->bytes + offset;
}

static void write_bits(Reader *reader, Data *data, uint64_t offset, uint64_t bits) {
    if (!bits) return;
    for (uint8_t *byte = bytes_at(reader, data, offset); bits; bits >>= 8) *byte++ = (uint8_t)bits;
}

static void write_scalar(Reader *reader, Data *data, uint64_t offset, Ref ref) {
    Address address = resolve_address(reader, ref);
    if (address.has_symbol)
        PUSH(reader->arena, data->relocations, (Relocation){offset, address.symbol, (int64_t)address.number});
    else if (is_pointer(type_of(&reader->builder, ref)))
        write_bits(reader, data, offset, address.number & lane_ones(address_lane(reader)));
    else
        write_bits(reader, data, offset, address.number & lane_ones(type_of(&reader->builder, ref)));
}

// Looks through the inserts that put addresses in a constant vector.
static Ref lane_of_constant(Reader *reader, Ref vector, unsigned lane) {
    for (const Node *node; (node = node_for(reader, vector))->op == OP_INSERT; vector = node->args[0]) {
        const Node *index = node_for(reader, node->args[2]);
        if (index->op != OP_CONST) break;
        if (const_bits(index) == lane) return node->args[1];
    }
    return build_extract(&reader->builder, vector, lane);
}

static void write_value(Reader *reader, Data *data, uint64_t offset, Value value) {
    LlvmType type = value.type;
    if (!is_vector(type.held)) {
        for (uint32_t i = 0; i < ll_part_count(reader, type); i++)
            write_scalar(reader, data, offset + ll_part(reader, type, i).offset, parts_of(&value)[i]);
    } else if (is_plain(type) && type.bits > 1) {
        uint64_t size = ll_size_of(reader, element_type(type));
        for (unsigned i = 0; i < lane_count(type.held); i++)
            write_scalar(reader, data, offset + i * size, lane_of_constant(reader, value.ref, i));
    } else {
        LlvmType packed = ll_with_bits(reader, plain_type(LANE_I64), type.bits * lane_count(type.held));
        write_value(reader, data, offset, ll_cast(reader, OP_BITCAST, value, packed, 0));
    }
}

static void write_string(Reader *reader, Data *data, uint64_t offset, LlvmType type) {
    if (peek(reader)->kind != TOKEN_STRING) ll_fail_expecting(&reader->lexer, "a string");
    char *bytes = arena_allocate(reader->scratch, peek(reader)->length);
    size_t count = ll_unescape(peek(reader), bytes);
    if (count != ll_size_of(reader, type))
        REFUSE_TOKEN(reader, "this string of %zu bytes does not fit its type", count);
    if (count) memcpy(bytes_at(reader, data, offset), bytes, count);
    advance(reader);
}

static void read_initializer(Reader *reader, Data *data, uint64_t offset, LlvmType type) {
    uint64_t bits;
    if (ll_accept_literal(reader, type, &bits)) {
        write_bits(reader, data, offset, bits);
    } else if (is_keyword_in(reader, KEYWORD_UNDEF, KEYWORD_ZEROINITIALIZER)) {
        advance(reader);
    } else if (!is_aggregate(type)) {
        write_value(reader, data, offset, ll_read_value(reader, type));
    } else if (is_long_float(reader, type)) {
        uint64_t words[2];
        ll_read_long_float(reader, type, words);
        for (unsigned i = 0; i < 2; i++) write_bits(reader, data, offset + i * sizeof *words, words[i]);
    } else if (accept_keyword(reader, KEYWORD_C)) {
        write_string(reader, data, offset, type);
    } else {
        char closing = ll_open_members(reader, type);
        for (uint64_t i = 0; i < aggregate_of(reader, type)->count; i++) {
            if (i) expect(reader, ',');
            Member member = ll_member(reader, type, i);
            ll_expect_type(reader, member.type);
            read_initializer(reader, data, offset + member.offset, member.type);
        }
        ll_close_members(reader, closing);
    }
}

// LLVM turns a private table of addresses into 32-bit distances from the table, which only llvm.load.relative reads.
// Relocations are whole addresses here, so the table is turned back.
static bool read_relative_table(Reader *reader, SymbolId symbol, Data *data, LlvmType type) {
    const char *text = peek(reader)->start;
    if (!is_aggregate(type) || !skip_text(&text, "[i32 trunc (i64 sub (")) return false;
    if (skip_text(&text, "i64 ptrtoint (ptr blockaddress") || skip_text(&text, "i64 ptrtoint (i8* blockaddress"))
        return false;
    uint64_t count = aggregate_of(reader, type)->count, step = pointer_bits(reader->module) / 8;
    data->size = count * step;
    data->alignment = (uint32_t)step;
    for (uint64_t i = 0; i < count; i++) {
        expect(reader, i ? ',' : '[');
        const Node *cut = node_for(reader, ll_read_operand(reader).ref);
        const Node *distance = cut->op == OP_TRUNC ? node_for(reader, cut->args[0]) : cut;
        Address base = distance->op == OP_SUB ? resolve_address(reader, distance->args[1]) : (Address){0};
        if (!base.has_symbol || base.symbol != symbol || base.number)
            REFUSE(reader, "an initializer that holds the distance between two addresses is not supported");
        write_scalar(reader, data, i * step, distance->args[0]);
    }
    expect(reader, ']');
    EXTEND(reader->arena, reader->widened_tables, symbol + 1);
    return reader->widened_tables.items[symbol] = true;
}

static Properties read_variable_properties(Reader *reader) {
    Properties properties = {0};
    for (ll_read_properties(reader, &properties); accept(reader, ','); ll_read_properties(reader, &properties))
        if (peek(reader)->kind == TOKEN_METADATA) ll_read_attachment(reader);
    return properties;
}

static void read_alias(Reader *reader, SymbolId symbol) {
    Position position = position_of(reader);
    while (peek(reader)->kind != ',') ll_skip_group(&reader->lexer);
    advance(reader);
    bool is_expression = is_keyword_in(reader, KEYWORD_ADD, KEYWORD_ADDRSPACECAST); // which has no type before it
    Ref named = is_expression ? ll_read_value(reader, plain_type(LANE_PTR)).ref : read_address(reader);
    if (node_for(reader, named)->op == OP_THREAD_ADDRESS) named = node_for(reader, named)->args[0];
    Address target = resolve_address(reader, named);
    if (!target.has_symbol) REFUSE(reader, "an alias of anything but a symbol plus a constant is not supported");
    read_variable_properties(reader);
    Position end = position_of(reader);
    ll_seek(&reader->lexer, position);
    LlvmType type = ll_read_type_or_void(reader);
    Alias alias = {target.symbol, (int64_t)target.number, is_void(type) ? 0 : ll_size_of(reader, type)};
    symbol_at(reader->module, symbol)->alias = arena_copy(reader->arena, &alias, sizeof alias);
    ll_seek(&reader->lexer, end);
}

static void read_special_variable(Reader *reader) {
    uint32_t line = peek(reader)->line;
    const Construct *row = ll_accept_construct(&reader->lexer, KIND_SPECIAL, peek(reader));
    if (row->treatment != TREAT_RETAINED) {
        if (row->treatment == TREAT_CONSTRUCTOR) ll_read_constructors(reader, row->value);
        ll_leave_line(&reader->lexer, line);
        return;
    }
    while (!accept_keyword(reader, KEYWORD_GLOBAL) && !accept_keyword(reader, KEYWORD_CONSTANT))
        ll_skip_group(&reader->lexer);
    ll_skip_group(&reader->lexer);
    Position list = position_of(reader);
    ll_skip_group(&reader->lexer);
    const char *end = peek(reader)->start;
    for (ll_seek(&reader->lexer, list); peek(reader)->start < end; advance(reader))
        if (peek(reader)->kind == TOKEN_GLOBAL) ll_global(reader, peek(reader))->is_retained = true;
    read_variable_properties(reader);
}

// Its type may be one that nothing could read.
static void pass_declared_variable(Reader *reader) {
    const Token *token = peek(reader);
    for (uint32_t line = token->line; token->line == line && token->kind != ',' && token->kind != TOKEN_END;)
        ll_skip_group(&reader->lexer);
    read_variable_properties(reader);
}

static void read_data(Reader *reader, SymbolId id, Linkage linkage) {
    Data *data = NEW_ZEROED(reader->arena, Data, 1);
    data->read_only = accept_keyword(reader, KEYWORD_CONSTANT);
    if (!data->read_only) expect_keyword(reader, KEYWORD_GLOBAL);
    LlvmType type = read_type(reader);
    data->size = ll_size_of(reader, type);
    data->alignment = ll_alignment_of(reader, type);
    bool is_widened = linkage == LINKAGE_INTERNAL && data->read_only && read_relative_table(reader, id, data, type);
    if (!is_widened) read_initializer(reader, data, 0, type);
    Properties properties = read_variable_properties(reader);
    if (properties.alignment)
        data->alignment = (uint32_t)max_of(properties.alignment, is_widened ? data->alignment : 1);
    Symbol *symbol = symbol_at(reader->module, id);
    if (properties.section && !strcmp(properties.section, "llvm.metadata")) { // the text of annotations
        *symbol = (Symbol){.name = symbol->name};
        return;
    }
    ll_place_symbol(reader, id, &properties);
    symbol->data = data;
}

void ll_read_variable(Reader *reader) {
    Token name = *peek(reader);
    if (is_reserved_name(&name)) {
        read_special_variable(reader);
        return;
    }
    advance(reader);
    expect(reader, '=');
    Attributes attributes = ll_read_attributes(reader);
    SymbolId symbol = ll_define_symbol(reader, &name, &attributes);
    reader->scope = (Scope){0};
    if (attributes.threading) {
        ll_begin_function(reader, symbol, 0);
        ll_require_operation(reader, OP_THREAD_ADDRESS, "thread-local data (thread_local)");
    }
    if (attributes.is_elsewhere && is_keyword_in(reader, KEYWORD_GLOBAL, KEYWORD_CONSTANT)) {
        pass_declared_variable(reader);
        return;
    }
    ll_begin_function(reader, symbol, 0);
    if (peek(reader)->keyword == KEYWORD_IFUNC) REFUSE_TOKEN(reader, "ifunc is not supported");
    if (accept_keyword(reader, KEYWORD_ALIAS))
        read_alias(reader, symbol);
    else
        read_data(reader, symbol, attributes.linkage);
}

// An alias of an alias becomes one of what that names. The verifier refuses what is left of a circle.
static void resolve_alias(const Module *module, Alias *alias) {
    for (int depth = 0; depth < MAX_NESTING && symbol_at(module, alias->target)->alias; depth++) {
        const Alias *next = symbol_at(module, alias->target)->alias;
        alias->offset = (int64_t)((uint64_t)alias->offset + (uint64_t)next->offset);
        alias->target = next->target;
    }
    if (symbol_at(module, alias->target)->function) alias->size = 0;
}

static void finish_symbol(Reader *reader, const Global *global) {
    Symbol *symbol = symbol_at(reader->module, global->symbol_number - 1);
    if (!is_defined(symbol) && global->visibility) symbol->visibility = global->visibility;
    if (symbol->comdat && reader->ungrouped.entries.count &&
        find_interned(&reader->ungrouped, symbol->comdat, strlen(symbol->comdat)))
        symbol->comdat = NULL;
    if (symbol->alias) {
        resolve_alias(reader->module, symbol->alias);
        symbol = symbol_at(reader->module, symbol->alias->target);
    }
    symbol->is_retained |= global->is_retained && is_defined(symbol);
}

void ll_finish_globals(Reader *reader) {
    for (uint32_t i = 0; i < reader->globals.count; i++) {
        const Global *global = reader->globals.items[i];
        if (!global->symbol_number) continue;
        if (!global->is_declared)
            ll_fail_at(&reader->lexer, global->first_use, "@%.200s is not declared",
                       (const char *)interned(&reader->global_names, i + 1)->bytes);
        finish_symbol(reader, global);
    }
    ll_finish_constructors(reader);
    FOR_EACH (const Homebound, function, reader->homebound)
        if (function->global->is_address_taken) ll_refuse_homebound(reader, function);
}
