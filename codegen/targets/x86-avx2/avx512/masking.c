// Whether an instruction takes a mask, or the upper 16 registers, is an attribute of its row. So the rules of AVX2
// serve here too, and what they have selected is adapted afterwards.
#include "codegen/selector.h"
#include "codegen/targets/x86-avx2/avx512/avx512.h"
#include "codegen/targets/x86-avx2/encoding.h"
#include "codegen/targets/x86-avx2/generated.h"
#include "codegen/targets/x86-avx2/x86.h"
#include "ir/rule_support.h"

static const Row *evex_row(const Selector *selector, const Inst *inst, const Line *line) {
    const InstructionSet *set = selector->target->instructions;
    Opcode opcode = line->opcode_operand ? (Opcode)inst->operands[line->opcode_operand - 1].number : line->opcode;
    const Name *mnemonic = &set->mnemonics.items[opcode];
    for (const Row *first = &set->rows[mnemonic->first_row], *row = first + mnemonic->row_count; row-- > first;)
        if (row->encoding & ENCODING_EVEX && row->shape == line->shape) return row;
    return NULL;
}

static bool names_vector(const Selector *selector, const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && selector->code->vregs.items[operand->vreg].class == reg_class(REG_XMM0);
}

void limit_to_low_registers(Selector *selector, const Ref *nodes, uint32_t count) {
    (void)nodes;
    (void)count;
    FOR_EACH (Inst, inst, selector->reversed) {
        if (!inst->form || !inst->form->lines) continue;
        for (const Line *line = inst->form->lines, *end = line + inst->form->line_count; line < end; line++) {
            if (!(line->opcode || line->opcode_operand) || evex_row(selector, inst, line)) continue;
            for (const Term *term = line->terms; term < line->terms + line->term_count; term++)
                if (term->kind == TERM_OPERAND && names_vector(selector, &inst->operands[term->value]))
                    inst->operands[term->value].subset = SUBSET_LOW;
        }
    }
}

// Not lane-wise, but their instructions compute every lane of the result, and pad none with zeros.
static bool computes_each_lane(unsigned op) {
    static const uint16_t ops[] = {OP_SDOT,
                                   OP_USDOT,
                                   NODE_SHUFFLE_BYTES,
                                   NODE_PERMUTE_IN_HALVES,
                                   NODE_PERMUTE_LANES,
                                   NODE_PERMUTE_BOTH,
                                   NODE_PICK_FIELDS,
                                   NODE_PACK_SIGNED,
                                   NODE_PACK_UNSIGNED,
                                   NODE_MULTIPLY_ROUNDING,
                                   NODE_CONFLICTS,
                                   NODE_DOUBLE_BLOCK_DISTANCES};
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (op == ops[i]) return true;
    return false;
}

bool could_take_mask(const Builder *builder, Ref value) {
    const Node *arm = node_of(builder, value);
    if (!builder->uses.count || arm->block != builder->block || !is_used_once(builder, value)) return false;
    // Bochs sees too little of the mask when it broadcasts narrow lanes from memory.
    if (arm->op == OP_SPLAT) return lane_count(arm->type) <= 16 || node_of(builder, arm->args[0])->op != OP_LOAD;
    if (arm->op == OP_PERMUTE || arm->op == OP_NATIVE_SHUFFLE || computes_each_lane(arm->op)) return true;
    return arm->op != OP_SELECT && !freezes(arm->op) && has_trait(builder->function, arm, TRAIT_LANEWISE);
}

static Operand *result_of(Inst *inst) {
    Operand *operand = inst->operands;
    while (operand->kind != OPERAND_REGISTER || operand->role == ROLE_USE) operand++;
    return operand;
}

static bool takes_mask(const Selector *selector, Inst *inst, Type type) {
    if (inst->kind != INST_FORM || inst->form->line_count != 1 || result_of(inst)->role != ROLE_DEF) return false;
    const Row *row = evex_row(selector, inst, inst->form->lines);
    return row && masked_lane_bits(row->encoding) == lane_bits(type);
}

// An instruction that already overwrites an operand can merge only into that one.
static bool merge_into(Selector *selector, Inst *inst, Ref kept) {
    Operand *result = result_of(inst), use = use_operand(selector, kept);
    if (!result->tied) {
        result->tied = (uint8_t)(inst->operand_count + 1);
        append_operands(selector, inst, &use, 1);
        return true;
    }
    Operand *tied = &inst->operands[result->tied - 1];
    if (result->or_tied && inst->operands[result->or_tied - 1].vreg == use.vreg) {
        Operand other = inst->operands[result->or_tied - 1];
        inst->operands[result->or_tied - 1] = *tied;
        *tied = other;
    }
    if (tied->vreg != use.vreg) return false;
    result->or_tied = 0;
    return true;
}

// The arm is selected just before its blend, which is dropped if the arm can take over.
bool select_under_mask(Selector *selector, const Node *select) {
    const Ref root = selector->root, mask = select->args[0], arm = select->args[1], kept = select->args[2];
    const Type type = select->type;
    bool zeroes = is_zero_constant(&selector->builder, kept);
    selector->uses[arm]++; // which leaves the `select` to its plain rules
    select_node(selector, root);
    selector->uses[arm]--;
    uint32_t blend = selector->reversed.count - 1;
    if (!selector->vreg_of[arm]) return true;
    select_node(selector, arm);
    selector->root = root;
    selector->is_stepped[arm] = true;
    if (selector->reversed.count != blend + 2) return true;
    Inst *inst = &selector->reversed.items[blend + 1];
    if (!takes_mask(selector, inst, type) || !(zeroes || merge_into(selector, inst, kept))) return true;
    Operand governor = use_operand(selector, mask);
    governor.masking = zeroes ? MASK_ZEROES : MASK_MERGES;
    append_operands(selector, inst, &governor, 1);
    for (unsigned i = 0; i < inst->operand_count; i++) inst->operands[i].commutes = false;
    result_of(inst)->vreg = selector->vreg_of[root];
    inst->kind = INST_MASKED;
    selector->reversed.items[blend] = *inst;
    selector->reversed.count--;
    return true;
}

static bool is_clean_within(const Builder *builder, Ref mask, unsigned depth) {
    const Node *node = node_of(builder, mask);
    if (node->op == OP_SETCC) {
        unsigned bits = type_bits(type_of(builder, node->args[0]));
        return bits >= 128 && is_power_of_two(bits);
    }
    if (!depth || (node->op != OP_AND && node->op != OP_OR && node->op != OP_XOR)) return false;
    bool first = is_clean_within(builder, node->args[0], depth - 1);
    return first != (node->op == OP_AND) ? is_clean_within(builder, node->args[1], depth - 1) : first;
}

bool ends_in_zeros(const Builder *builder, Ref mask) { return is_clean_within(builder, mask, 3); }
