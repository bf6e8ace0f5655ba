// Triples, and whether a call means the same to the front end's platform and to the target.
//
// A front end has already turned C's types into those that its own platform passes alike. The target passes LLVM's
// types by its own ABI, so a call stays right only if a front end for the target would have written the same types.
#include "ir/llvm/reader.h"
#include "ir/llvm/state.h"

// Of the architectures whose structs has_plain_parts lets through. Each has its own rule for a struct that lacks some.
enum { FLOAT_REGISTERS = 8 };

// How front ends pass C's types for an architecture.
struct Architecture {
    const char *names[3];   // `*` at the end stands for anything
    uint32_t struct_bytes;  // a struct of up to this size can go in registers
    uint16_t vector_bits;   // a wider vector goes by address; 0 if none does
    bool splits_structs;    // into a parameter for each eight bytes
    bool copies_structs;    // a larger one is passed as the address of a copy
    bool flattens_structs;  // one of a float and an integer takes a register of each kind
    bool extends_arguments; // so the callee counts on the bits above an i8 or i16
    bool extends_results;
    bool has_scalable_registers;
    bool halves_granule;                  // its vscale counts 64 bits
    int8_t frame_link;                    // where a frame's address has that of its caller's
    bool has_float_choice;                // the triple or the calling convention says whether floats have registers
    bool has_canary_of_linux;             // the target finds it where only Linux keeps it
    bool probes_stack, has_absolute_code; // these two are about the target too
    const char *no_vectors;               // the feature that forbids the vector registers
    bool extends_words;                   // to 64 bits, by a sign that only the front end knows
    const char *quad_suffix;              // of libm's functions on fp128; NULL unless that is passed as a vector
    VaList va_list;                       // its size is 0 if it is not supported
};

static const Architecture architectures[] =
    {
        {{"x86_64*", "amd64"},
         16,
         0,
         .splits_structs = true,
         .extends_arguments = true,
         .has_canary_of_linux = true,
         .probes_stack = true,
         .no_vectors = "-sse2",
         .quad_suffix = "f128",
         .va_list = {24, 8, {16, 16}, {0, 4}, {48, 176}}},
        {{"aarch64*", "arm64*"},
         16,
         128,
         .copies_structs = true,
         .has_scalable_registers = true,
         .probes_stack = true,
         .no_vectors = "-neon",
         .quad_suffix = "l",
         .va_list = {32, 0, {8, 16}, {24, 28}, {0, 0}}},
        {{"thumb*", "arm*"},
         4,
         128,
         .extends_arguments = true,
         .extends_results = true,
         .has_float_choice = true,
         .has_absolute_code = true,
         .no_vectors = "-fpregs"},
        {{"riscv64"},
         16,
         128,
         .copies_structs = true,
         .extends_arguments = true,
         .extends_results = true,
         .has_scalable_registers = true,
         .halves_granule = true,
         .frame_link = -16,
         .probes_stack = true,
         .no_vectors = "-v",
         .flattens_structs = true,
         .va_list = {.size = 8}},
        {{"ve"}, UINT32_MAX, 0, .extends_arguments = true, .extends_results = true, .extends_words = true},
        {{"nyuzi"}, 0, 0, .extends_arguments = true, .extends_results = true},
},
                          unknown_architecture = {{NULL}, .has_scalable_registers = true};

static const Architecture *architecture_of(const char *triple) {
    size_t length = strcspn(triple, "-\"");
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        for (const char *const *name = architectures[i].names; *name; name++) {
            size_t stem = strcspn(*name, "*");
            if (!strncmp(triple, *name, stem) && ((*name)[stem] || length == stem)) return &architectures[i];
        }
    return &unknown_architecture;
}

typedef struct {
    Token fault; // the part that is refused, if it has a start
    const Construct *row;
    bool has_hard_floats, has_soft_floats, is_linux;
} System;

// The part after the architecture may be a vendor, of any name. On another architecture only a known ABI is refused,
// since calls are checked anyway.
static System system_of(const char *triple, bool is_native) {
    System system = {0};
    const char *at = triple + strcspn(triple, "-\"");
    if (!strncmp(at, "-m", 2) && strchr(".-\"", at[2])) at += 1 + strcspn(at + 1, "-\""); // as in armv8.1-m.main
    for (bool may_be_vendor = true; *at == '-'; may_be_vendor = false) {
        at++;
        Token part = {.start = at, .name = at, .length = strcspn(at, "-\"")};
        const Construct *row = ll_find_construct(KIND_SYSTEM, part.name, part.length);
        at += part.length;
        if (row ? is_refused(row) : is_native && part.length && !may_be_vendor)
            return (System){part, row, .is_linux = false};
        system.has_hard_floats |= row && row->treatment == TREAT_HARD_FLOAT;
        system.has_soft_floats |= row && row->treatment == TREAT_SOFT_FLOAT;
        system.is_linux |= spells(&part, "linux");
    }
    return system;
}

void require_followed_triple(const char *triple, Failure *failure) {
    System system = system_of(triple, true);
    if (system.fault.start)
        fail_at(failure, 0, 0, "no target follows the ABI of %.*s, in the triple '%.100s'", shown_length(&system.fault),
                system.fault.name, triple);
    if (system.has_soft_floats)
        fail_at(failure, 0, 0, "the triple '%.100s' passes floats in integer registers; the target's ends in eabihf",
                triple);
}

static const Architecture *target_architecture(const Reader *reader) {
    return architecture_of(reader->platform.target_triple ? reader->platform.target_triple : "");
}

// Optimized text keeps a struct only as a named type, an array that is indexed, or a path for alias analysis.
static bool shows_structs(const char *text) {
    if (strstr(text, " = type ") || strstr(text, "], ptr %") || strstr(text, "!tbaa.struct")) return true;
    for (const char *at = text; (at = strstr(at, " = !{!")) != NULL;) {
        uint64_t base, access;
        at = scan_digits(at + strlen(" = !{!"), &base);
        if (!skip_text(&at, ", !")) continue;
        at = scan_digits(at, &access);
        if (skip_text(&at, ", i64 ") && base != access) return true;
    }
    return false;
}

static void note_front_end(Platform *platform, const char *text) {
    enum { FIRST_TO_MARK_SCALARS = 14, FIRST_TO_MARK_COPIES = 21 };
    const char *clang = strstr(text, "clang version ");
    uint64_t version = 0;
    if (clang) scan_digits(clang + strlen("clang version "), &version);
    bool is_rust = strstr(text, "rustc version ") && strstr(text, " noundef ");
    platform->marks_scalars = version >= FIRST_TO_MARK_SCALARS || is_rust;
    platform->hides_copies =
        platform->source->copies_structs && (clang ? version < FIRST_TO_MARK_COPIES : is_rust) && shows_structs(text);
}

int ll_frame_link(const Reader *reader) { return target_architecture(reader)->frame_link; }

unsigned ll_vscale_per_granule(const Reader *reader) {
    return reader->machine && !reader->platform.is_foreign && target_architecture(reader)->halves_granule ? 2 : 1;
}

void ll_set_platform(Reader *reader, const Token *triple) {
    Platform *platform = &reader->platform;
    if (!triple->length) return;
    platform->named = architecture_of(triple->name);
    if (!reader->machine) return;
    size_t length = strcspn(triple->name, "-\"");
    platform->source = platform->named;
    platform->target = target_architecture(reader);
    bool has_abi = platform->target != &unknown_architecture;
    platform->is_native = has_abi && platform->source == platform->target;
    platform->is_foreign = (has_abi || reader->machine->has_remote_lanes) && !platform->is_native &&
                           strncmp(triple->name, "unknown", length) != 0;
    System system = system_of(triple->name, platform->is_native);
    if (system.fault.start) ll_refuse_construct(&reader->lexer, KIND_SYSTEM, system.row, &system.fault);
    platform->has_soft_floats = platform->is_native && platform->source->has_float_choice && system.has_soft_floats;
    platform->lacks_canary =
        platform->is_native && platform->source->has_canary_of_linux && !system.is_linux && triple->name[length] == '-';
    platform->lacks_probes = platform->is_native && !platform->source->probes_stack;
    // For Linux, a front end asks for it by default.
    platform->lacks_position_independence =
        platform->is_native && platform->source->has_absolute_code && !system.is_linux;
    if (platform->is_foreign) note_front_end(platform, reader->lexer.text);
}

bool ll_has_operation(Reader *reader, Op op) {
    if (!reader->machine) return true;
    Builder *builder = &reader->builder;
    Node probe = {.op = op, .type = has_no_type(op) ? LANE_VOID : address_lane(reader)};
    if (generic_ops[op].operand_count)
        probe.args[0] = op == OP_THREAD_ADDRESS
                            ? build_op(builder, OP_SYMBOL, probe.type, 0, 0, 0, builder->function->symbol)
                            : build_const(builder, address_lane(reader), 0);
    Builder asker = *builder;
    asker.machine = reader->machine;
    return reader->machine->is_native(&asker, &probe);
}

void ll_require_operation(Reader *reader, Op op, const char *what) {
    if (!ll_has_operation(reader, op)) REFUSE(reader, "%s is not supported on %s", what, reader->machine->name);
}

static const Architecture *passing_architecture(const Reader *reader) {
    if (reader->machine) return target_architecture(reader);
    return reader->platform.named ? reader->platform.named : &unknown_architecture;
}

// The front end has written the code that reads a va_list, for its own platform.
const VaList *ll_va_list(Reader *reader, const char *what) {
    const VaList *list = &passing_architecture(reader)->va_list;
    if (list->size && !reader->platform.is_foreign) return list;
    REFUSE(reader, "reading variadic arguments (%s) is not supported %s%s", what,
           list->size        ? "in a module for another architecture"
           : reader->machine ? "on "
                             : "without a target",
           !list->size && reader->machine ? reader->machine->name : "");
}

const char *ll_quad_suffix(const Reader *reader) {
    return reader->platform.is_foreign ? NULL : passing_architecture(reader)->quad_suffix;
}

void ll_check_long_floats(Reader *reader, LlvmType type) {
    const Aggregate *aggregate = aggregate_of(reader, type);
    if (aggregate->has_fp80) REFUSE(reader, "passing or returning x86_fp80 is not supported");
    if (aggregate->has_fp128 && !ll_quad_suffix(reader))
        REFUSE(reader, "passing or returning fp128 is not supported on this platform");
}

bool ll_heeds_limit(const Reader *reader, const Token *feature) {
    const Platform *platform = &reader->platform;
    if (platform->source && !platform->is_native) return false;
    if (*feature->name == '+') return true;
    return platform->source && platform->source->no_vectors && spells(feature, platform->source->no_vectors);
}

// A struct of up to four equal floats or vectors has registers of its own on Arm, and a vector has them everywhere.
static bool is_homogeneous(Reader *reader, LlvmType type) {
    if (!is_aggregate(type)) return is_vector(type.held);
    uint32_t count = aggregate_of(reader, type)->part_count;
    if (!count || count > 4) return false;
    Type first = ll_part(reader, type, 0).type.held;
    for (uint32_t i = 1; i < count; i++)
        if (ll_part(reader, type, i).type.held != first) return false;
    return is_float(first) || is_vector(first);
}

static bool stays_in_memory(Reader *reader, LlvmType type) {
    uint32_t limit = reader->platform.target->struct_bytes;
    if (reader->platform.target == &unknown_architecture) return false;
    return !limit || (ll_size_of(reader, type) > limit && !is_homogeneous(reader, type));
}

// One float or two doubles that the source keeps together, or integers that it has told from floats: each has a
// register of its own kind. Floats that it has split off may be a union of several kinds, which others pass as
// integers.
static bool has_plain_parts(Reader *reader, LlvmType type) {
    const Platform *platform = &reader->platform;
    uint32_t count = ll_part_count(reader, type);
    if (!count) return true;
    if (count > 2 || platform->target->struct_bytes != 16) return false;
    Type first = ll_part(reader, type, 0).type.held, last = ll_part(reader, type, count - 1).type.held;
    if (platform->source->splits_structs && platform->marks_scalars && is_float(first) && !is_vector(first))
        return false;
    if (count == 1 && (is_float(first) || is_vector(first))) return type_bits(first) <= 128;
    if (is_vector(first) || is_vector(last)) return false;
    if (first == LANE_F64 && last == LANE_F64) return true;
    return platform->source->splits_structs && !is_float(first) && !is_float(last);
}

static uint32_t float_parts_up_to(Reader *reader, const Border *border, const Crossing *last) {
    uint32_t count = 0;
    for (const Crossing *crossing = border->crossings + 1; crossing <= last; crossing++)
        if (!is_integer(crossing->type.held) || is_vector(crossing->type.held))
            count += crossing->type.held == LANE_PTR ? 0 : ll_part_count(reader, crossing->type);
    return count;
}

// The optimizer writes calls of these itself, and marks nothing.
static bool is_made_by_optimizer(const char *name) {
    static const char *const names[] = {"bcmp(",   "memcmp(", "memchr(", "memrchr(", "strchr(", "strncmp(", "strnlen(",
                                        "strlen(", "stpcpy(", "strcpy(", "fwrite(",  "fputc(",  "putchar(", "puts(",
                                        "calloc(", "ldexp(",  "ldexpf(", "exp2(",    "exp2f(",  "sqrt(",    "sqrtf("};
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (!strncmp(name, names[i], strlen(names[i]))) return true;
    return false;
}

// Whether the front end has made a scalar of a struct, or of a part of one. Only in C++ does it mark results.
static bool is_coerced(const Reader *reader, const Border *border, const Crossing *crossing) {
    const Attributes *attributes = crossing->attributes;
    if (!reader->platform.marks_scalars || is_void(crossing->type)) return false;
    if (attributes->is_scalar || attributes->extension || is_made_by_optimizer(border->name)) return false;
    return !crossing->is_result || !is_plain(crossing->type) || (border->name && !strncmp(border->name, "_Z", 2));
}

// Both 64-bit platforms with small structs in registers pass a pointer or x86's integer parts there. A pair of those
// may be aligned to 16, which starts at an even register on AArch64.
static bool passes_coerced_alike(Reader *reader, const Border *border, const Crossing *crossing) {
    const Platform *platform = &reader->platform;
    if (platform->source->struct_bytes != 16 || platform->target->struct_bytes != 16) return false;
    if (platform->target->flattens_structs && crossing->type.held != LANE_PTR) return false;
    if (is_float(crossing->type.held) || (!platform->source->splits_structs && crossing->type.held != LANE_PTR))
        return false;
    const Crossing *next = crossing + 1;
    if (crossing->is_result || next == border->crossings + border->count || !is_coerced(reader, border, next))
        return true;
    uint32_t registers = 0;
    for (const Crossing *earlier = border->crossings + 1; earlier < crossing; earlier++)
        if (!is_float(earlier->type.held) && !is_vector(earlier->type.held) &&
            !(earlier->attributes->flags & (FLAG_SRET | FLAG_BYVAL)))
            registers += ll_part_count(reader, earlier->type);
    return !platform->source->splits_structs || registers % 2 == 0;
}

// A caller makes the copy in a slot.
static bool may_be_copy(const Reader *reader, const Crossing *crossing) {
    if (!reader->platform.hides_copies || crossing->type.held != LANE_PTR || crossing->is_result) return false;
    if (!crossing->is_sent) return !(crossing->attributes->flags & FLAG_NOALIAS);
    const Node *address = node_for(reader, crossing->value);
    return address->op == OP_SLOT &&
           reader->builder.function->slots.items[address->aux].size > reader->platform.source->struct_bytes;
}

static const char *foreign_difference(Reader *reader, const Border *border, const Crossing *crossing) {
    const Architecture *source = reader->platform.source, *target = reader->platform.target;
    const Attributes *attributes = crossing->attributes;
    LlvmType type = crossing->type;
    if (attributes->is_copy) return "a struct or wide vector by value";
    if (attributes->flags & (FLAG_BYVAL | FLAG_SRET))
        return stays_in_memory(reader, attributes->copied) ? NULL : "a small struct or a vector by value";
    if (is_aggregate(type)) {
        bool has_registers = float_parts_up_to(reader, border, crossing) <= FLOAT_REGISTERS;
        return has_registers && has_plain_parts(reader, type) ? NULL : "a struct by value";
    }
    if (is_vector(type.held)) {
        if (source->splits_structs && is_float(type.held) && type_bits(type.held) <= 64) return "a struct of floats";
        bool is_short = !is_scalable(type.held) && (type_bits(type.held) < 64 || lane_count(type.held) == 1);
        if (is_short && !is_mask(type.held) && (target->vector_bits || target->splits_structs)) return "a short vector";
        return target->vector_bits && type_bits(type.held) > target->vector_bits ? "a wide vector" : NULL;
    }
    if (is_coerced(reader, border, crossing) && !passes_coerced_alike(reader, border, crossing))
        return "a struct by value";
    if (may_be_copy(reader, crossing))
        return "a pointer that may be a struct by value, which only clang 21 and later mark,";
    bool is_counted_on = crossing->is_result ? target->extends_results : target->extends_arguments;
    bool is_narrow = is_integer(type.held) && type.bits > 1 && type.bits < (target->extends_words ? 64 : 32);
    if (crossing->is_sent && is_counted_on && is_narrow && !attributes->extension)
        return type.bits < 32 ? "a narrow integer" : "an integer without signext or zeroext";
    return NULL;
}

static bool has_soft_floats(const Reader *reader, const Construct *convention) {
    if (convention && convention->treatment == TREAT_SOFT_FLOAT) return true;
    return reader->platform.has_soft_floats && !(convention && convention->treatment == TREAT_HARD_FLOAT);
}

static const char *native_difference(Reader *reader, const Border *border, const Crossing *crossing) {
    if (is_integer(crossing->type.held) && !is_vector(crossing->type.held)) return NULL;
    if (crossing->type.held == LANE_PTR || is_void(crossing->type)) return NULL;
    unsigned ours = reader->machine->max_lanes[LANE_I32] * 32U, theirs = border->vector_bits;
    bool is_soft = !border->is_variadic && has_soft_floats(reader, border->convention);
    if (!is_soft && (!reader->platform.is_native || !theirs || theirs == ours)) return NULL;
    for (uint32_t i = 0; i < ll_part_count(reader, crossing->type); i++) {
        Type part = ll_part(reader, crossing->type, i).type.held;
        if (is_soft && (is_float(part) || is_vector(part))) return "a float or vector under the soft-float ABI";
        // A mask travels in lanes of at least a byte.
        unsigned bits = is_mask(part) ? 8 * lane_count(part) : type_bits(part);
        if (!is_soft && is_vector(part) && bits > min_of(ours, theirs))
            return "a vector that only one of them holds in a register";
    }
    return NULL;
}

// Functions of the C library whose structs or constants are each architecture's own.
static bool has_own_layouts(const char *name) {
    static const char *const starts[] = {"stat(",
                                         "stat64(",
                                         "fstat(",
                                         "fstat64(",
                                         "lstat(",
                                         "lstat64(",
                                         "fstatat(",
                                         "fstatat64(",
                                         "__xstat",
                                         "__fxstat",
                                         "__lxstat",
                                         "pthread_mutex_init(",
                                         "pthread_mutexattr_init(",
                                         "pthread_condattr_init(",
                                         "pthread_attr_init(",
                                         "mtx_init(",
                                         "fesetround(",
                                         "fegetround(",
                                         "fegetenv(",
                                         "fesetenv(",
                                         "feholdexcept(",
                                         "feclearexcept(",
                                         "feraiseexcept(",
                                         "fetestexcept(",
                                         "feenableexcept(",
                                         "setjmp(",
                                         "_setjmp(",
                                         "__sigsetjmp(",
                                         "getcontext(",
                                         "swapcontext(",
                                         "epoll_ctl(",
                                         "epoll_wait(",
                                         "epoll_pwait(",
                                         "syscall("};
    for (size_t i = 0; name && i < COUNT_OF(starts); i++)
        if (!strncmp(name, starts[i], strlen(starts[i]))) return true;
    return false;
}

static const char scalable_vector[] = "a scalable vector";

const char *ll_border_difference(Reader *reader, const Border *border) {
    const Platform *platform = &reader->platform;
    bool calls_library =
        reader->machine && platform->is_foreign && reader->machine->has_c_library && !border->crossings->is_sent;
    const char *difference =
        calls_library && has_own_layouts(border->name) ? "this function's structs or constants" : NULL;
    for (uint32_t i = 0; reader->machine && !difference && i < border->count; i++) {
        const Crossing *crossing = &border->crossings[i];
        if (crossing->attributes->is_scalable && platform->source && platform->source->has_scalable_registers &&
            ((platform->is_native && !reader->keeps_scalable) || platform->is_foreign))
            difference = scalable_vector;
        else if (!platform->is_foreign)
            difference = native_difference(reader, border, crossing);
        else
            difference = foreign_difference(reader, border, crossing);
    }
    return difference;
}

void ll_refuse_border(Reader *reader, const char *at, const char *difference) {
    if (difference == scalable_vector && reader->machine->most_vscale && reader->platform.is_native)
        ll_fail_at(&reader->lexer, at,
                   "passing a scalable vector is not supported in a module that has a narrow vscale_range, needs the "
                   "size of a scalable type (as an alloca does), or has another refusal; pass a pointer");
    ll_fail_at(&reader->lexer, at,
               "the platform that this module was made for and %s pass %s differently; pass a pointer, make the "
               "function internal, or compile the source for the target",
               reader->machine->name, difference);
}
