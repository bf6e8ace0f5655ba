#include "ir/typecheck.h"

#include "ir/names.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    const Function *function;
    const Node *node;
    Type types[CULPRIT_KINDS];
    TypeFault *fault;
} Checker;

PRINTF_LIKE(3, 4) static bool reject(const Checker *checker, unsigned culprit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(checker->fault->message, sizeof checker->fault->message, format, arguments);
    va_end(arguments);
    checker->fault->culprit = culprit;
    return false;
}

static bool reject_type(const Checker *checker, unsigned culprit, const char *expected) {
    static const char *const roles[CULPRIT_KINDS] = {"first operand", "second operand", "third operand", "mask",
                                                     "length",        "pass-through",   "type"};
    return reject(checker, culprit, "the %s of '%s' must be %s, not %s", roles[culprit],
                  op_info(checker->function, checker->node->op)->name, expected,
                  type_name(checker->types[culprit]).text);
}

static inline bool require(const Checker *checker, unsigned culprit, bool holds, const char *expected) {
    return holds || reject_type(checker, culprit, expected);
}

static inline bool require_type(const Checker *checker, unsigned culprit, Type type) {
    return checker->types[culprit] == type || reject_type(checker, culprit, type_name(type).text);
}

static bool is_fixed_vector(Type type) { return is_vector(type) && !is_scalable(type); }
static bool same_shape(Type a, Type b) { return mask_of(a) == mask_of(b); }

bool is_value_type(Type type) {
    if (lane_of(type) == LANE_VOID || lane_of(type) >= LANE_KINDS) return false;
    if (!is_vector(type)) return type == lane_of(type);
    if (is_scalable(type))
        return scaled_lanes(type) <= MAX_SCALED_LANES && type == scalable_of(type, scaled_lanes(type));
    return lane_count(type) >= 1 && lane_count(type) <= MAX_LANES && type == vector_of(type, lane_count(type));
}

static bool require_vector(const Checker *checker, unsigned culprit) {
    return require(checker, culprit, is_vector(checker->types[culprit]), "a vector");
}

static bool require_fixed_vector(const Checker *checker, unsigned culprit) {
    return require(checker, culprit, is_fixed_vector(checker->types[culprit]), "a vector of a fixed width");
}

static bool require_scalar_integer(const Checker *checker, unsigned culprit) {
    Type type = checker->types[culprit];
    return require(checker, culprit, is_integer(type) && !is_vector(type), "a scalar integer");
}

static bool require_integers_like(const Checker *checker, unsigned culprit, Type shape) {
    Type type = checker->types[culprit];
    return require(checker, culprit, is_integer(type) && same_shape(type, shape), "an integer for each lane");
}

static bool require_address(const Checker *checker, unsigned culprit) {
    Type type = checker->types[culprit];
    return require(checker, culprit, !is_vector(type) && is_address_lane(checker->function->module, type), "ptr");
}

static bool require_mask(const Checker *checker, unsigned culprit, Type governed) {
    Type type = checker->types[culprit];
    return (is_vector(type) && is_integer(type) && same_shape(type, governed)) ||
           require_type(checker, culprit, mask_of(governed));
}

// A vector with the result's lane type, and any number of lanes.
static bool require_same_lanes(const Checker *checker, unsigned culprit) {
    return require_vector(checker, culprit) &&
           require_type(checker, culprit, with_lane(checker->types[culprit], checker->node->type));
}

static bool check_arithmetic(const Checker *checker, const OpInfo *info) {
    Type type = checker->node->type;
    if (info->signature == SIGNATURE_INTEGER ? !require(checker, CULPRIT_NODE, is_integer(type), "an integer type")
                                             : !require(checker, CULPRIT_NODE, is_float(type), "a float type"))
        return false;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (!require_type(checker, i, type)) return false;
    return true;
}

static bool check_compare(const Checker *checker, const OpInfo *info) {
    const Node *node = checker->node;
    Type operand = checker->types[0];
    bool is_test = info->signature == SIGNATURE_INTEGER_TEST;
    bool wants_float = node->op == OP_FCMP || (node->op == OP_SETCC && !(node->aux & COND_INTEGER));
    if (!is_test && (!cond_name(node->aux) || wants_float == !!(node->aux & COND_INTEGER)))
        return reject(checker, CULPRIT_NODE, "'%s' has no such condition", info->name);
    bool fits = wants_float ? is_float(operand) : is_integer(operand) || (!is_test && is_pointer(operand));
    return require(checker, 0, fits, wants_float ? "a float" : "an integer") && require_type(checker, 1, operand) &&
           ((!is_test && is_vector(operand) && node->type == as_integer(operand)) ||
            require_type(checker, CULPRIT_NODE, mask_of(operand)));
}

// Whether the two have as many bits on every machine.
static bool same_size(Type a, Type b) {
    if (is_scalable(a) != is_scalable(b)) return false;
    if (!is_scalable(a)) return type_bits(a) == type_bits(b);
    if (!scaled_lanes(a)) return !scaled_lanes(b) && lane_bits(a) == lane_bits(b);
    return scaled_lanes(a) * lane_bits(a) == scaled_lanes(b) * lane_bits(b);
}

static bool holds_lanes(Type integer, Type mask) {
    return is_integer(integer) && !is_vector(integer) && is_fixed_vector(mask) &&
           lane_count(mask) <= lane_bits(integer);
}

static bool can_cast(Op op, Type from, Type to) {
    if (generic_ops[op].traits & TRAIT_LANEWISE && !same_shape(from, to)) return false;
    bool integers = is_integer(from) && is_integer(to), floats = is_float(from) && is_float(to);
    switch (op) {
    case OP_ZEXT:
    case OP_SEXT: return integers && lane_bits(to) >= lane_bits(from);
    case OP_FPEXT: return floats && (lane_bits(to) > lane_bits(from) || to == from);
    case OP_FPTRUNC: return floats && (lane_bits(to) < lane_bits(from) || to == from);
    case OP_SITOFP:
    case OP_UITOFP: return is_integer(from) && is_float(to);
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_FPTOSI_SAT:
    case OP_FPTOUI_SAT: return is_float(from) && is_integer(to);
    case OP_PTRTOINT: return is_pointer(from) && is_integer(to);
    case OP_INTTOPTR: return is_integer(from) && is_pointer(to);
    case OP_BITCAST: return is_pointer(from) == is_pointer(to) && same_size(from, to);
    case OP_TOBITS: return is_integer(from) && holds_lanes(to, from);
    case OP_FROMBITS: return is_mask(to) && holds_lanes(from, to);
    case OP_TOMASK: return is_integer(from) && lane_of(to) == LANE_I1;
    case OP_HIGH: return integers && lane_bits(from) == 2 * lane_bits(to);
    default: return integers && lane_bits(to) <= lane_bits(from);
    }
}

static bool has_list(const Checker *checker, size_t size) {
    const Interner *lists = &checker->function->lists;
    ListId list = checker->node->aux;
    return (list && list <= lists->entries.count && interned(lists, list)->size >= size) ||
           reject(checker, CULPRIT_NODE, "the list of lanes is too short for %s", type_name(checker->node->type).text);
}

static bool check_shuffle(const Checker *checker) {
    const Node *node = checker->node;
    unsigned count = lane_count(node->type);
    if (!require_fixed_vector(checker, CULPRIT_NODE) || !require_fixed_vector(checker, 0) ||
        !require_same_lanes(checker, 0) || (node->args[1] && !require_type(checker, 1, checker->types[0])) ||
        !has_list(checker, count * sizeof(int16_t)))
        return false;
    const int16_t *lanes = shuffle_lanes(checker->function, node);
    int available = 2 * (int)lane_count(checker->types[0]);
    for (unsigned i = 0; i < count; i++)
        if (lanes[i] < ANY_LANE || lanes[i] >= available)
            return reject(checker, 2, "the shuffle picks lane %d of only %d", lanes[i], available);
    return true;
}

static bool check_constant(const Checker *checker) {
    const Node *node = checker->node;
    unsigned count = node->op == OP_CONST ? 1 : lane_count(node->type);
    if (node->op != OP_CONST &&
        !(require_fixed_vector(checker, CULPRIT_NODE) &&
          has_list(checker, (node->op == OP_PACKED ? (count + 63) / 64 : count) * sizeof(uint64_t))))
        return false;
    for (unsigned i = 0; i < count; i++)
        if (constant_lane(checker->function, node, i) & ~lane_ones(node->type))
            return reject(checker, CULPRIT_NODE, "a constant has more bits than %s", type_name(node->type).text);
    return true;
}

static bool check_reduction(const Checker *checker, unsigned vector) {
    const Node *node = checker->node;
    if (node->aux >= OP_FIRST_TARGET || !(generic_ops[node->aux].traits & TRAIT_REDUCES))
        return reject(checker, CULPRIT_NODE, "lanes cannot be joined by this operation");
    bool wants_float = generic_ops[node->aux].signature == SIGNATURE_FLOAT;
    return require(checker, CULPRIT_NODE,
                   !is_vector(node->type) && (wants_float ? is_float(node->type) : is_integer(node->type)),
                   wants_float ? "a scalar float" : "a scalar integer") &&
           require_same_lanes(checker, vector) && (!vector || require_type(checker, 0, node->type));
}

static bool check_dot(const Checker *checker) {
    Type sums = checker->node->type, factors = checker->types[1];
    bool is_narrower = is_integer(factors) && !is_mask(factors) && lane_bits(factors) < lane_bits(sums);
    return require(checker, CULPRIT_NODE, is_vector(sums) && is_integer(sums), "a vector of integers") &&
           require_type(checker, 0, sums) &&
           require(checker, 1, is_narrower && same_size(factors, sums), "narrower integers with as many bits in all") &&
           require_type(checker, 2, factors);
}

static bool check_lane_move(const Checker *checker) {
    const Node *node = checker->node;
    return require_vector(checker, CULPRIT_NODE) && require_type(checker, 0, node->type) &&
           (node->op == OP_REVERSE || require_type(checker, 1, node->type)) &&
           (node->op != OP_SPLICE || require_scalar_integer(checker, 2));
}

static bool check_indexed_access(const Checker *checker, unsigned base, Type value) {
    Type offsets = checker->types[base + 1];
    Lane narrow = checker->node->access.narrow_lane;
    if (narrow && !(is_integer(value) && narrow > LANE_I1 && narrow < lane_of(value)))
        return reject(checker, CULPRIT_NODE, "the lanes in memory must be integers narrower than those of %s",
                      type_name(value).text);
    if (node_at(checker->function, checker->node->args[base])->op == OP_CONST && is_integer(checker->types[base]))
        return require_scalar_integer(checker, base) &&
               ((is_pointer(offsets) && same_shape(offsets, value)) || require_integers_like(checker, base + 1, value));
    return require_address(checker, base) && require_integers_like(checker, base + 1, value);
}

static bool check_access(const Checker *checker, const OpInfo *info) {
    Op op = checker->node->op;
    unsigned base = info->traits & TRAIT_WRITES ? 1 : 0, holder = base ? 0 : CULPRIT_NODE;
    Type value = checker->types[holder];
    if (op <= OP_STORE_FIELDS) return require_address(checker, base);
    if (!require(checker, holder, is_vector(value) && !is_mask(value), "a vector other than a mask")) return false;
    if (op == OP_GATHER || op == OP_SCATTER) return check_indexed_access(checker, base, value);
    return require_address(checker, base) && require_scalar_integer(checker, base + 1);
}

static bool require_scaled(const Checker *checker, unsigned position) {
    return require(checker, position, scaled_lanes(checker->types[position]), "a scalable vector with a count") &&
           require_same_lanes(checker, position);
}

static bool check_records(const Checker *checker) {
    const Node *node = checker->node;
    unsigned field = node->op == OP_FIELD ? CULPRIT_NODE : 1;
    bool scales = scaled_lanes(checker->types[0]) && scaled_lanes(checker->types[field]);
    if (!scales && (!require_fixed_vector(checker, 0) || !require_fixed_vector(checker, field))) return false;
    if (!require_same_lanes(checker, 0)) return false;
    unsigned total = least_lanes(checker->types[0]), records = least_lanes(checker->types[field]);
    if (total % records || node->aux >= total / records)
        return reject_type(checker, 0, "whole records with that field");
    return node->op == OP_FIELD ||
           (require_same_lanes(checker, 1) &&
            require_type(checker, CULPRIT_NODE,
                         with_least_lanes(with_lane(checker->types[0], node->type), total + records)));
}

static bool require_arguments(const Checker *checker) {
    Ref list = checker->node->args[1];
    return require(checker, 1, !list || node_at(checker->function, list)->op == OP_ARGUMENT, "an argument");
}

static bool check_atomic(const Checker *checker, const OpInfo *info) {
    const Node *node = checker->node;
    bool acquires = node->aux == ORDER_ACQUIRE || node->aux == ORDER_ACQ_REL;
    bool releases = node->aux == ORDER_RELEASE || node->aux == ORDER_ACQ_REL;
    if ((node->op == OP_ATOMIC_LOAD && releases) || (node->op == OP_ATOMIC_STORE && acquires) ||
        (node->op == OP_ATOMIC_FENCE && node->aux == ORDER_RELAXED))
        return reject(checker, CULPRIT_NODE, "'%s' cannot be '%s'", info->name, variant_names(node->op)[node->aux]);
    if (node->op == OP_ATOMIC_FENCE) return true;
    unsigned holder = node->op == OP_ATOMIC_STORE ? 0 : CULPRIT_NODE, address = info->operand_count - 1;
    Type type = checker->types[holder];
    if (type < LANE_I8 || (type > LANE_I64 && type != LANE_PTR))
        return reject_type(checker, holder, "an integer of 8 to 64 bits, or a pointer");
    if (type == LANE_PTR && node->op >= OP_ATOMIC_ADD && node->op <= OP_ATOMIC_XOR)
        return reject_type(checker, holder, "an integer");
    for (unsigned i = 0; i < address; i++)
        if (!require_type(checker, i, type)) return false;
    return require_address(checker, address);
}

static bool check_platform_operation(const Checker *checker, const OpInfo *info) {
    const Function *function = checker->function;
    const Node *node = checker->node;
    if (is_atomic(node->op)) return check_atomic(checker, info);
    if (node->type && !require_address(checker, CULPRIT_NODE)) return false;
    if (node->op == OP_STACK_ALLOCATE) return require_type(checker, 0, integer_lane(pointer_bits(function->module)));
    if (node->op == OP_THREAD_ADDRESS)
        return require(checker, 0, node_at(function, node->args[0])->op == OP_SYMBOL, "a symbol");
    return !info->operand_count || require_address(checker, 0);
}

static bool check_special(const Checker *checker, const OpInfo *info) {
    const Function *function = checker->function;
    const Node *node = checker->node;
    const Type type = node->type, *types = checker->types;
    if (is_access(node->op)) return check_access(checker, info);
    if (needs_platform(node->op)) return check_platform_operation(checker, info);
    if (is_dot(node->op)) return check_dot(checker);
    if (is_lane_move(node->op)) return check_lane_move(checker);
    switch (node->op) {
    case OP_CONST:
    case OP_LANES:
    case OP_PACKED: return check_constant(checker);
    case OP_SYMBOL:
    case OP_SLOT:
        if (node->aux >= (node->op == OP_SLOT ? function->slots.count : function->module->symbols.count))
            return reject(checker, CULPRIT_NODE, "there is no %s %u", info->name, node->aux);
        return require_address(checker, CULPRIT_NODE);
    case OP_IOTA: return require(checker, CULPRIT_NODE, is_vector(type) && is_integer(type), "a vector of integers");
    case OP_FREEZE:
    case OP_OPAQUE: return require_type(checker, 0, type);
    case OP_WIDTH:
    case OP_VSCALE: return require_scalar_integer(checker, CULPRIT_NODE);
    case OP_CRC32C:
        return require_type(checker, CULPRIT_NODE, with_lane(type, LANE_I32)) && require_type(checker, 0, type) &&
               require_integers_like(checker, 1, type) &&
               require(checker, 1, lane_of(types[1]) != LANE_I1, "whole bytes");
    case OP_SELECT:
        return (types[0] == LANE_I1 || require_mask(checker, 0, type)) && require_type(checker, 1, type) &&
               require_type(checker, 2, type);
    case OP_PTRADD:
        return require(checker, CULPRIT_NODE, is_address_lane(function->module, type), "a pointer type") &&
               require_type(checker, 0, type) && require_integers_like(checker, 1, type);
    case OP_SPLAT: return require_vector(checker, CULPRIT_NODE) && require_type(checker, 0, lane_of(type));
    case OP_FIRST: return require(checker, CULPRIT_NODE, is_mask(type), "a mask") && require_scalar_integer(checker, 0);
    case OP_EXTRACT:
        return require_vector(checker, 0) && require_type(checker, CULPRIT_NODE, lane_of(types[0])) &&
               require_scalar_integer(checker, 1);
    case OP_INSERT:
        return require_vector(checker, CULPRIT_NODE) && require_type(checker, 0, type) &&
               require_type(checker, 1, lane_of(type)) && require_scalar_integer(checker, 2);
    case OP_SHUFFLE:
    case OP_NATIVE_SHUFFLE: return check_shuffle(checker);
    case OP_PERMUTE:
        return require_vector(checker, CULPRIT_NODE) && require_same_lanes(checker, 0) &&
               require_integers_like(checker, 1, type);
    case OP_SLICE:
        return require_fixed_vector(checker, CULPRIT_NODE) && require_fixed_vector(checker, 0) &&
               require_same_lanes(checker, 0);
    case OP_CONCAT:
        return require_fixed_vector(checker, 0) && require_fixed_vector(checker, 1) && require_same_lanes(checker, 0) &&
               require_same_lanes(checker, 1) &&
               require_type(checker, CULPRIT_NODE, vector_of(type, lane_count(types[0]) + lane_count(types[1])));
    case OP_SCALED_SLICE: return require_scaled(checker, CULPRIT_NODE) && require_scaled(checker, 0);
    case OP_SCALED_CONCAT:
        return require_scaled(checker, 0) && require_scaled(checker, 1) &&
               require_type(checker, CULPRIT_NODE, scalable_of(type, scaled_lanes(types[0]) + scaled_lanes(types[1])));
    case OP_FIELD:
    case OP_INTERLEAVE: return check_records(checker);
    case OP_COMPRESS:
    case OP_EXPAND:
        return require_vector(checker, CULPRIT_NODE) && require_type(checker, 0, type) &&
               require_mask(checker, 1, type);
    case OP_REDUCE: return check_reduction(checker, 0);
    case OP_ACCUMULATE: return check_reduction(checker, 1);
    case OP_ARGUMENT:
        return require_arguments(checker) && (!(node->flags & (FLAG_BYVAL | FLAG_SRET)) || require_address(checker, 0));
    case OP_CALL: return require_address(checker, 0) && require_arguments(checker);
    case OP_RESULT: return require(checker, 0, node_at(function, node->args[0])->op == OP_CALL, "a call");
    case OP_PAIR:
        return require(checker, CULPRIT_NODE, is_integer(type) && lane_bits(type) > 8, "a wide integer type") &&
               require_type(checker, 0, with_integer_lanes(type, lane_bits(type) / 2)) &&
               require_type(checker, 1, types[0]);
    case OP_PARAM:
        return !(node->flags & (FLAG_BYVAL | FLAG_SRET | FLAG_NOALIAS)) || require_address(checker, CULPRIT_NODE);
    default: return true;
    }
}

// Whether the operand is a value that must be there.
static bool needs_value(Op op, unsigned operand) {
    if (op == OP_PREDICATE || op == OP_RESULT) return false;
    return !operand || (op != OP_CALL && op != OP_ARGUMENT && op != OP_NATIVE_SHUFFLE);
}

static bool check_generic(const Checker *checker, const OpInfo *info) {
    const Node *node = checker->node;
    bool is_void = info->traits & TRAIT_WRITES || node->op == OP_ARGUMENT || node->op == OP_PREDICATE;
    if (needs_platform(node->op)) is_void = has_no_type(node->op) || node->op == OP_ATOMIC_STORE;
    if (is_void ? !require_type(checker, CULPRIT_NODE, LANE_VOID)
                : !require(checker, CULPRIT_NODE, is_value_type(node->type), "that of a value"))
        return false;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (!checker->types[i] && needs_value(node->op, i)) return reject_type(checker, i, "a value");
    switch (info->signature) {
    case SIGNATURE_INTEGER:
    case SIGNATURE_FLOAT: return check_arithmetic(checker, info);
    case SIGNATURE_INTEGER_TEST:
    case SIGNATURE_COMPARE: return check_compare(checker, info);
    case SIGNATURE_CAST:
        return can_cast(node->op, checker->types[0], node->type) ||
               reject(checker, 0, "'%s' cannot make %s from %s", info->name, type_name(node->type).text,
                      type_name(checker->types[0]).text);
    default: return check_special(checker, info);
    }
}

// The type whose lanes a predicate switches on and off; LANE_VOID if the node takes none.
static Type governed_type(const Checker *checker, const OpInfo *info) {
    Op op = checker->node->op;
    if (op == OP_REDUCE || op == OP_ACCUMULATE) return checker->types[op == OP_ACCUMULATE];
    if (is_access(op) && info->traits & TRAIT_WRITES) return checker->types[0];
    return is_access(op) || info->traits & TRAIT_LANEWISE ? checker->node->type : LANE_VOID;
}

static bool check_predicate(const Checker *checker, const OpInfo *info, const Ref predicate[3]) {
    enum { MASK = CULPRIT_PREDICATE, LENGTH, ELSE };
    const Node *node = checker->node;
    Ref mask = predicate[PREDICATE_MASK], length = predicate[PREDICATE_LENGTH], otherwise = predicate[PREDICATE_ELSE];
    if (!mask && !length) return reject(checker, ELSE, "'else' needs a 'mask' or a 'len'");
    if (node->op < OP_FIRST_TARGET) {
        Type governed = governed_type(checker, info);
        if (!governed) return reject(checker, mask ? MASK : LENGTH, "'%s' takes no mask or length", info->name);
        if (mask && !require_mask(checker, MASK, governed)) return false;
    }
    if (length && !require_scalar_integer(checker, LENGTH)) return false;
    if (otherwise && (!node->type || node->op == OP_REDUCE || node->op == OP_ACCUMULATE))
        return reject(checker, ELSE, "'%s' has no result lanes for 'else' to fill", info->name);
    return !otherwise || require_type(checker, ELSE, node->type);
}

RARE static bool name_culprit(const Checker *checker, const Ref predicate[3]) {
    TypeFault *fault = checker->fault;
    // A node's own type mostly comes from its first operand.
    unsigned culprit = fault->culprit == CULPRIT_NODE ? 0 : fault->culprit;
    const char *name =
        value_name(checker->function,
                   culprit < CULPRIT_PREDICATE ? checker->node->args[culprit] : predicate[culprit - CULPRIT_PREDICATE]);
    size_t length = strlen(fault->message);
    if (name)
        snprintf(fault->message + length, sizeof fault->message - length, " (%s is %s)",
                 culprit == fault->culprit ? "it" : "its first operand", describe_name(name).text);
    return false;
}

bool check_node_types(const Function *function, const Node *node, const Ref predicate[3], TypeFault *fault) {
    const OpInfo *info = op_info(function, node->op);
    Checker checker = {function, node, {[CULPRIT_NODE] = node->type}, fault};
    for (unsigned i = 0; i < info->operand_count; i++) checker.types[i] = node_at(function, node->args[i])->type;
    if (node->op < OP_FIRST_TARGET && !check_generic(&checker, info)) return name_culprit(&checker, predicate);
    if (!(predicate[0] | predicate[1] | predicate[2])) return true;
    for (unsigned i = 0; i < 3; i++) checker.types[CULPRIT_PREDICATE + i] = node_at(function, predicate[i])->type;
    return check_predicate(&checker, info, predicate) || name_culprit(&checker, predicate);
}

Type mask_in_lanes(const Function *function, const Node *node, Ref mask) {
    Op op = node->op;
    if (op >= OP_FIRST_TARGET) return LANE_VOID;
    Ref operand = op == OP_SELECT ? node->args[0] : op == OP_COMPRESS || op == OP_EXPAND ? node->args[1] : 0;
    Type types[] = {generic_ops[op].signature == SIGNATURE_COMPARE ? node->type : LANE_VOID,
                    node_at(function, operand)->type, node_at(function, mask)->type};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (lane_of(types[i]) > LANE_I1) return types[i];
    return LANE_VOID;
}

uint32_t find_repeated_case(const Block *block, Arena *scratch) {
    Interner seen = {0};
    for (uint32_t i = 1; i < block->edges.count; i++)
        if (intern(&seen, scratch, &block->edges.items[i].value, sizeof(uint64_t)) != i) return i;
    return 0;
}
