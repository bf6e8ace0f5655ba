// Finds intrinsics and checks their calls. Those that are only hints are here too.
#include "ir/llvm/intrinsics.h"

static Value first_argument(Reader *reader, const IntrinsicCall *call) {
    (void)reader;
    return call->values[0];
}

static Value zero(Reader *reader, const IntrinsicCall *call) { return ll_constant(reader, call->type, 0); }

// "Unknown" is 0 if a lower bound was asked for, else all ones.
static Value object_size(Reader *reader, const IntrinsicCall *call) {
    return ll_constant(reader, call->type, known_bits_of(reader, call->values[1]) ? 0 : -1);
}

// Ends the block. Whatever follows goes to a block that nothing reaches.
static Value trap(Reader *reader, const IntrinsicCall *call) {
    (void)call;
    Builder *builder = &reader->builder;
    block_at(builder->function, builder->block)->exit = EXIT_UNREACHABLE;
    block_at(builder->function, builder->block)->line = builder->line;
    builder->block = add_block(builder->function);
    return (Value){0};
}

static Value stop_and_go_on(Reader *reader, const IntrinsicCall *call) {
    build_op(&reader->builder, call->op, LANE_VOID, 0, 0, 0, 0);
    return (Value){0};
}

const Intrinsic ll_hint_intrinsics[] = {
    {"expect", "* RR", first_argument, 0},
    {"expect.with.probability", "* RRf", first_argument, 0},
    {"launder.invariant.group", "p p", first_argument, 0},
    {"strip.invariant.group", "p p", first_argument, 0},
    {"ssa.copy", "* R", first_argument, 0},
    {"annotation", "* R???", first_argument, 0},
    {"ptr.annotation", "p p????", first_argument, 0},
    {"invariant.start", "p np", zero, 0},
    {"is.constant", "n *", zero, 0},
    {"objectsize", "n pk??", object_size, 0},
    {"trap", "- ", trap, 0},
    {"debugtrap", "- ", stop_and_go_on, OP_DEBUGTRAP},
    {"ubsantrap", "- k", trap, 0},
    {0},
};

static bool strip_prefix(const char **name, size_t *length, const char *prefix) {
    size_t size = strlen(prefix);
    if (*length <= size || memcmp(*name, prefix, size) != 0) return false;
    *name += size;
    *length -= size;
    return true;
}

// The first word with a digit in it may be a type, or the end of a name like "log2". So the longest match wins.
static const Intrinsic *find_in(const Intrinsic *table, const char *name, size_t length) {
    const Intrinsic *best = NULL;
    for (; table->name; table++) {
        if (*table->name != *name) continue;
        size_t size = strlen(table->name), end = size + 1;
        if (size > length || memcmp(table->name, name, size) != 0 || (size < length && name[size] != '.')) continue;
        while (end < length && name[end] != '.' && !is_decimal_digit(name[end])) end++;
        bool types_follow = size == length || (end < length && name[end] != '.');
        if (types_follow && (!best || size > strlen(best->name))) best = table;
    }
    return best;
}

void ll_find_intrinsic(Reader *reader, Global *global, const Token *name) {
    static const Intrinsic *const tables[] = {ll_lanewise_intrinsics,   ll_vector_intrinsics,   ll_memory_intrinsics,
                                              ll_hint_intrinsics,       ll_platform_intrinsics, ll_numeric_intrinsics,
                                              ll_constrained_intrinsics};
    const char *stem = name->name;
    size_t length = name->length;
    strip_prefix(&stem, &length, "llvm.");
    strip_prefix(&stem, &length, "experimental.");
    for (size_t i = 0; i < COUNT_OF(tables) && !global->intrinsic; i++)
        global->intrinsic = find_in(tables[i], stem, length);
    if (global->intrinsic) return;
    const Construct *row = ll_find_construct(KIND_INTRINSIC, stem, length);
    if (!is_refused(row)) {
        global->construct = row;
        return;
    }
    if (!row && strip_prefix(&stem, &length, "vp.")) {
        global->intrinsic = find_in(ll_lanewise_intrinsics, stem, length);
        global->is_predicated = true;
    }
    if (!row && !global->is_predicated) global->intrinsic = ll_find_target_intrinsic(reader, stem, length);
    if (!global->intrinsic) ll_refuse_construct(&reader->lexer, KIND_INTRINSIC, row, name);
}

static bool fits_letter(const Reader *reader, const IntrinsicCall *call, char letter, Value value, LlvmType shape) {
    LlvmType type = value.type;
    bool is_small_integer = is_integer(type.held) && !is_vector(type.held) && !is_wide(type);
    switch (letter) {
    case 'i': return is_integer(type.held);
    case 'f': return is_float(type.held);
    case 'n': return is_small_integer;
    case 'k': return is_small_integer && is_known(reader, value);
    case 'v': return is_vector(type.held) && !is_wide(type);
    case 'V': return is_vector(type.held);
    case 'w': return is_vector(type.held) && is_plain(type);
    case 'm': return is_mask(type.held) && same_shape(type, shape);
    case 'q': return is_pointer(type.held) && is_vector(type.held) && same_shape(type, shape);
    case 'p': return type.held == LANE_PTR;
    case 'R': return same_type(type, call->type);
    case 'A': return same_type(type, call->values[0].type);
    case '-': return is_void(type);
    case '*': return !is_void(type);
    default: return true;
    }
}

static LlvmType first_vector(const IntrinsicCall *call) {
    LlvmType shape = call->type;
    for (unsigned i = 0; i < call->count && !is_vector(shape.held); i++) shape = call->values[i].type;
    return shape;
}

static bool fits_letters(const Reader *reader, const IntrinsicCall *call, const char *letters, unsigned first) {
    LlvmType shape = first_vector(call);
    if (first + strlen(letters) < call->count) return false;
    for (unsigned i = first; *letters; i++, letters++)
        if (i >= MAX_INTRINSIC_ARGUMENTS || !fits_letter(reader, call, *letters, call->values[i], shape)) return false;
    return true;
}

Ref ll_trailing_predicate(Reader *reader, const IntrinsicCall *call) {
    const Value *last = &call->values[call->count - 1];
    return build_predicate(&reader->builder, last[-1].ref, last->ref, 0);
}

// Up to LLVM 21, the masked accesses had their alignment as an argument after the address.
static void move_alignment_to_address(Reader *reader, const Intrinsic *intrinsic) {
    Argument *arguments = reader->scope.arguments.items;
    uint32_t count = reader->scope.arguments.count, address = *intrinsic->signature == '-';
    if (count != 4 || strncmp(intrinsic->name, "masked.", 7) != 0 || !is_known(reader, arguments[address + 1].value))
        return;
    uint64_t alignment = known_bits_of(reader, arguments[address + 1].value);
    if (is_power_of_two(alignment))
        arguments[address].attributes.alignment = (uint32_t)min_of((int64_t)alignment, 1 << 30);
    memmove(&arguments[address + 1], &arguments[address + 2], (count - address - 2) * sizeof *arguments);
    reader->scope.arguments.count--;
}

Value ll_build_intrinsic(Reader *reader, const Global *global, const Token *name, LlvmType type,
                         bool is_scalable_result, unsigned flags) {
    const Intrinsic *intrinsic = global->intrinsic;
    move_alignment_to_address(reader, intrinsic);
    IntrinsicCall call = {intrinsic,
                          type,
                          intrinsic->op,
                          flags,
                          reader->scope.arguments.count,
                          .arguments = reader->scope.arguments.items,
                          .is_scalable = is_scalable_result};
    bool fits = call.count <= MAX_INTRINSIC_ARGUMENTS;
    for (unsigned i = 0; fits && i < call.count; i++) call.values[i] = call.arguments[i].value;
    if (fits && global->is_predicated) {
        fits = call.count > 2 && fits_letters(reader, &call, "mn", call.count - 2);
        if (fits) reader->predicate = ll_trailing_predicate(reader, &call);
        call.count -= 2;
    }
    if (!fits || !fits_letter(reader, &call, *intrinsic->signature, (Value){.type = type}, type) ||
        !fits_letters(reader, &call, intrinsic->signature + 2, 0)) {
        Value quad = fits && !global->is_predicated ? ll_build_quad_intrinsic(reader, &call) : (Value){0};
        if (!is_void(quad.type)) return quad;
        ll_refuse_long_float(reader, type);
        ll_refuse_long_float(reader, call.values[0].type);
        REFUSE(reader, "the arguments or result of this call do not fit %.*s", shown_length(name), name->name);
    }
    Value result = intrinsic->build(reader, &call);
    reader->predicate = 0;
    require_type(reader, type, result.type);
    return result;
}
