// Constants, sums, copies, and addresses that no one instruction reaches.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/sve.h"

enum { IMMEDIATE_BITS = 12, UNSCALED_BITS = 9, HALFWORD = 0xffff };

// Starts from zeros or from ones, whichever more of its halfwords are, and puts in the others.
static void add_constant_to(Listing *listing, Reg reg, uint64_t value, unsigned bits) {
    int more_ones = 0;
    for (unsigned at = 0; at < bits; at += 16)
        more_ones += ((value >> at & HALFWORD) == HALFWORD) - !(value >> at & HALFWORD);
    uint64_t missing = (more_ones > 0 ? ~value : value) & low_bits(bits);
    uint64_t first = (uint64_t)HALFWORD << (missing ? trailing_zeros(missing) / 16 * 16 : 0);
    if (missing & ~first && is_logical_immediate(value, bits)) first = UINT64_MAX;
    Operand result = sized_register(reg, bits);
    ADD_FORM(listing, FORM_MOVE_NUMBER, result, number_operand(sign_extend(value ^ (missing & ~first), bits)));
    for (unsigned at = 0; at < bits; at += 16)
        if ((missing & ~first) >> at & HALFWORD)
            ADD_FORM(listing, FORM_MOVE_HALFWORD, result, number_operand((int64_t)(value >> at & HALFWORD)),
                     number_operand(at));
}

void add_sum(Listing *listing, Reg to, Reg from, int64_t number) {
    Operand opcode = number_operand(number < 0 ? OPCODE_SUB : OPCODE_ADD);
    int64_t size = number < 0 ? -number : number, low = size & (int64_t)low_bits(IMMEDIATE_BITS);
    if (size >> 2 * IMMEDIATE_BITS) {
        add_constant_to(listing, REG_X16, (uint64_t)size, 64);
        ADD_FORM(listing, FORM_THREE, opcode, doubleword(to), doubleword(from), doubleword(REG_X16));
        return;
    }
    if (size > low) {
        ADD_FORM(listing, FORM_WITH_NUMBER, opcode, doubleword(to), doubleword(from), number_operand(size - low));
        from = to;
    }
    if (low || to != from)
        ADD_FORM(listing, FORM_WITH_NUMBER, opcode, doubleword(to), doubleword(from), number_operand(low));
}

void expand_aarch64_pseudo(Listing *listing, const FinalInst *pseudo) {
    const Operand *result = operand_at(pseudo, 0), *source = operand_at(pseudo, 1);
    if (pseudo->opcode == OPCODE_LEA)
        add_sum(listing, result->reg, source->reg, source->number);
    else
        add_constant_to(listing, result->reg, (uint64_t)source->number, lane_bits(result->type) > 32 ? 64 : 32);
}

static void bring_within(Listing *listing, Operand *address) {
    resolve_address(listing, address);
    if (address->mode == ADDRESS_PAIRED || address->mode == ADDRESS_BARE || fits_signed(address->number, UNSCALED_BITS))
        return;
    int64_t near = address->number & (int64_t)(low_bits(IMMEDIATE_BITS) * (uint64_t)max_of(address->memory_bytes, 1));
    if (near == address->number) return;
    add_sum(listing, REG_X16, address->reg, address->number - near);
    address->reg = REG_X16;
    address->number = near;
}

void reach_aarch64_address(Listing *listing, const Inst *inst, Operand *address) {
    if (address->base == BASE_POOL)
        ADD_FORM(listing, FORM_PAGE, label_of(address));
    else if (inst->form->lines->opcode != OPCODE_LEA)
        bring_within(listing, address);
}

static Operand of_bytes(Reg reg, unsigned bytes) {
    static const Type types[] = {LANE_I8, LANE_I16, LANE_I32, LANE_I64};
    return (Operand){.reg = reg, .type = types[min_of(floor_log2(bytes), 3)]};
}

void add_access(Listing *listing, bool stores, Reg reg, unsigned bytes, Operand address) {
    static const Opcode opcodes[2][3] = {{OPCODE_LDRB, OPCODE_LDRH, OPCODE_LDR},
                                         {OPCODE_STRB, OPCODE_STRH, OPCODE_STR}};
    address.memory_bytes = (uint8_t)bytes;
    if (address.base == BASE_POOL)
        ADD_FORM(listing, FORM_PAGE, label_of(&address));
    else
        bring_within(listing, &address);
    Opcode opcode = opcodes[stores][reg_class(reg) == GENERAL_CLASS ? min_of(floor_log2(bytes), 2) : 2];
    ADD_FORM(listing, bytes > 8 ? FORM_ACCESS_QUADWORD : FORM_TWO, number_operand(opcode), of_bytes(reg, bytes),
             address);
}

void add_aarch64_copy(Listing *listing, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    if (listing->function->target->machine.most_vscale && add_scalable_copy(listing, inst)) return;
    if (inst->kind == INST_ADDRESS) {
        resolve_address(listing, &other);
        add_sum(listing, reg, other.reg, other.number);
    } else if (inst->kind != INST_MOVE) {
        add_access(listing, inst->kind == INST_STORE, reg, bytes_of_copy(listing->function, inst), other);
    } else if (reg_class(reg) == VECTOR_CLASS && reg_class(other.reg) == VECTOR_CLASS) {
        ADD_FORM(listing, FORM_MOVE_VECTOR, doubleword(reg), doubleword(other.reg));
    } else {
        unsigned bytes = type_bits(type_of_operand(listing->function, inst->operands)) > 32 ? 8 : 4;
        ADD_FORM(listing, FORM_TWO, number_operand(reg_class(reg) == reg_class(other.reg) ? OPCODE_MOV : OPCODE_FMOV),
                 of_bytes(reg, bytes), of_bytes(other.reg, bytes));
    }
}
