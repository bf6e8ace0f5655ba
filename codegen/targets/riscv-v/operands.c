// The operands that rules compute.
#include "codegen/operands.h"
#include "codegen/selector.h"
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"
#include "ir/scalable.h"
#include "legalize/lengths.h"
#include "passes/known_bits.h"

Operand whole_wish(const Machine *machine, Type shape, unsigned needs) {
    enum { MOST_RATIO = 6 };
    unsigned count = least_lanes(shape), ratio = floor_log2(machine->grouped_bits) - bit_width(count - 1);
    Setting setting = {.count = count,
                       .length = is_scalable(shape) ? LENGTH_SCALED : LENGTH_CONSTANT,
                       .width = is_mask(shape) ? 0 : floor_log2(lane_bits(shape) / 8),
                       .ratio = (uint32_t)min_of(ratio, MOST_RATIO),
                       .keeps_tail = !!(needs & KEEPS_TAIL),
                       .keeps_masked = !!(needs & KEEPS_MASKED),
                       .is_valid = true};
    return (Operand){.kind = OPERAND_NUMBER, .is_length = true, .number = pack_wish(setting, needs)};
}

Operand type_wish(Selector *selector, Type shape, unsigned needs) {
    return whole_wish(selector->builder.machine, shape, needs);
}

bool may_be_empty(const Builder *builder, const Node *node) {
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    return length && (node_of(builder, length)->op != OP_CONST || is_zero_constant(builder, length));
}

Operand node_wish(Selector *selector, const Node *node, Type shape, unsigned needs) {
    const Builder *builder = &selector->builder;
    Operand wish = whole_wish(builder->machine, shape, needs);
    if (!node->predicate) return wish;
    Setting setting = setting_of(&wish);
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    if (has_pass_through(builder, node)) {
        setting.keeps_masked = has_mask_in_effect(builder, node);
        setting.keeps_tail = length != 0;
    }
    if (length) needs &= ~(SHORTENS | (setting.keeps_tail ? MORE_LANES : 0));
    if (may_be_empty(builder, node)) {
        wish = use_operand(selector, length);
        wish.is_length = true;
        setting.length = LENGTH_IN_REGISTER;
    } else if (length) {
        setting.length = LENGTH_CONSTANT;
        setting.count = (uint32_t)min_of((int64_t)const_bits(node_of(builder, length)), setting.count);
    }
    wish.number = pack_wish(setting, needs);
    return wish;
}

Operand records_wish(Selector *selector, const Node *access) {
    const Node *records = access->type ? access : selected_node(selector, access->args[0]);
    return node_wish(selector, access,
                     with_least_lanes(records->type, least_lanes(records->type) / field_count(selector, records)),
                     ANY_WIDTH);
}

Operand unprinted_mask(Selector *selector, Ref mask) {
    Operand operand = use_operand(selector, mask);
    operand.reg = REG_V0;
    return operand;
}

// settings.c makes it text.
Operand mask_suffix(Selector *selector, Ref mask) {
    Operand operand = unprinted_mask(selector, mask);
    operand.masking = MASK_MERGES;
    return operand;
}

Operand predicate_suffix(Selector *selector, const Node *node) {
    Ref mask = node->predicate ? mask_in_effect(&selector->builder, node) : 0;
    return mask ? mask_suffix(selector, mask) : (Operand){.kind = OPERAND_NONE};
}

Operand mask_of_lane(Selector *selector, Type shape, unsigned lane) {
    uint64_t *lanes = NEW_ZEROED(selector->code->scratch, uint64_t, lane_count(shape));
    lanes[lane % lane_count(shape)] = 1;
    return unprinted_mask(selector, adopt_constant(selector, build_lanes(&selector->builder, mask_of(shape), lanes)));
}

static Operand zero_register(void) { return (Operand){.kind = OPERAND_WORD, .id = WORD_ZERO}; }

static Operand number_in_register(Selector *selector, int64_t number) {
    return number ? constant_operand(selector, LANE_I64, number) : zero_register();
}

Operand integer_operand(Selector *selector, Ref value) {
    bool is_zero = is_zero_constant(&selector->builder, value) && is_integer(selected_node(selector, value)->type);
    return is_zero ? zero_register() : use_operand(selector, value);
}

Operand low_bits_operand(Selector *selector, Ref value) {
    const Node *node = selected_node(selector, value);
    bool is_cut = node->op == OP_TRUNC && node->type != LANE_I1 &&
                  (node->block == selector->builder.block || selector->uses[value] == 1);
    return integer_operand(selector, is_cut ? node->args[0] : value);
}

Operand unnamed_arguments(Selector *selector) {
    const CallSignature *signature = selector->signature;
    Operand address = address_at(selector, BASE_INCOMING, signature->stack_bytes);
    int64_t unused = SAVED_ARGUMENT_BYTES - (int64_t)signature->taken[GENERAL_CLASS] * WORD_BYTES;
    if (unused) address.number = -unused;
    return address;
}

// A lane of another vector is better spread without leaving the vector unit.
bool is_scalar_source(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (node->op != OP_SPLAT) return node->op == OP_CONST;
    const Node *scalar = node_of(builder, node->args[0]);
    return scalar->op != OP_EXTRACT || type_of(builder, scalar->args[0]) != node->type ||
           is_zero_constant(builder, scalar->args[1]);
}

bool is_halved(Builder *builder, Ref value, SourceForm form) {
    const Node *node = node_of(builder, value);
    unsigned bits = lane_bits(node->type) / 2;
    if (is_scalar_source(builder, value))
        return form == HALVED_SIGNED ? fits_signed_bits(builder, value, bits)
                                     : fits_unsigned_bits(builder, value, bits);
    return node->op == (form == HALVED_SIGNED ? OP_SEXT : OP_ZEXT) && !node->predicate &&
           lane_bits(type_of(builder, node->args[0])) == bits;
}

static bool is_small_number(const Node *constant, SourceForm form) {
    if (constant->op != OP_CONST) return false;
    if (form == UNSIGNED_NUMBER) return const_bits(constant) >> SMALL_IMMEDIATE_BITS == 0;
    return (form == SIGNED_NUMBER || form == AS_BITS) && fits_signed(const_signed(constant), SMALL_IMMEDIATE_BITS);
}

const char *source_letter(const Builder *builder, Ref value, SourceForm form) {
    const Node *node = node_of(builder, value);
    if (is_vector(node->type) && !is_scalar_source(builder, value)) return "v";
    if (is_small_number(node, form)) return "i";
    return is_float(node->type) && (form != AS_BITS || node->op != OP_CONST) ? "f" : "x";
}

Operand source_operand(Selector *selector, Ref value, SourceForm form) {
    const Node *node = selected_node(selector, value);
    char letter = *source_letter(&selector->builder, value, form);
    if (letter == 'v') return use_operand(selector, form >= HALVED_SIGNED ? node->args[0] : value);
    if (letter == 'i') return number_operand(const_signed(node));
    if (node->op == OP_SPLAT) return low_bits_operand(selector, node->args[0]);
    if (node->op != OP_CONST) return use_operand(selector, value);
    return letter == 'f' ? constant_operand(selector, lane_of(node->type), const_signed(node))
                         : number_in_register(selector, const_signed(node));
}

bool is_pass_through(const Builder *builder, const Node *node, Ref value) {
    return predicate_part(builder->function, node, PREDICATE_ELSE) == value;
}

bool is_last_use(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    return is_used_once(builder, value) && node->block == builder->block && node->op != OP_SPLAT;
}

unsigned registers_for(const Builder *builder, Type type) {
    return (unsigned)max_of(
        (int64_t)ceil_power_of_two(least_lanes(type) * lane_bits(type)) / builder->machine->grouped_bits, 1);
}

unsigned multiple_of_vscale(const Builder *builder, const Node *node) {
    return vscale_multiple(builder->function, node);
}

bool passes_vectors(const Builder *builder, const Node *call) {
    for (Ref argument = call->args[1]; argument; argument = node_of(builder, argument)->args[1])
        if (is_vector(type_of(builder, node_of(builder, argument)->args[0]))) return true;
    return false;
}

const char *spell_condition(Cond cond) {
    static const char names[COND_LIMIT][4] = {
        [COND_EQ] = "eq",   [COND_NE] = "ne",   [COND_SLT] = "lt",  [COND_SLE] = "le",
        [COND_SGT] = "gt",  [COND_SGE] = "ge",  [COND_ULT] = "ltu", [COND_ULE] = "leu",
        [COND_UGT] = "gtu", [COND_UGE] = "geu", [COND_FOEQ] = "eq", [COND_FUNE] = "ne",
        [COND_FOLT] = "lt", [COND_FOLE] = "le", [COND_FOGT] = "gt", [COND_FOGE] = "ge"};
    return names[cond];
}
