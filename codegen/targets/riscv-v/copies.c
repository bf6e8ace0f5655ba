// Constants, sums, copies, and addresses that no one instruction reaches.
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"
#include "ir/scalable.h"

enum { UPPER_BITS = 20 };

static int64_t low_part(int64_t number) { return sign_extend((uint64_t)number, IMMEDIATE_BITS); }
static int64_t high_part(int64_t number) { return (int64_t)((uint64_t)number - (uint64_t)low_part(number)); }
// Ones from the lowest bit up, which two instructions make.
static bool is_long_mask(int64_t number) { return !fits_signed(number, 32) && is_power_of_two((uint64_t)number + 1); }

unsigned constant_cost(int64_t number) {
    if (fits_signed(number, 32)) return 1 + (high_part(number) && low_part(number));
    if (is_long_mask(number)) return 2;
    return constant_cost(high_part(number) >> trailing_zeros((uint64_t)high_part(number))) + 1 + !!low_part(number);
}

static void add_with_number(Listing *listing, Opcode opcode, Reg to, Reg from, int64_t number) {
    ADD_FORM(listing, FORM_THREE, number_operand(opcode), word_in(to), word_in(from), number_operand(number));
}

static void add_on_registers(Listing *listing, Opcode opcode, Reg to, Reg a, Reg b) {
    ADD_FORM(listing, FORM_THREE, number_operand(opcode), word_in(to), word_in(a), word_in(b));
}

void add_constant_to(Listing *listing, Reg reg, int64_t number) {
    int64_t low = low_part(number), high = high_part(number);
    if (!high) {
        ADD_FORM(listing, FORM_TWO, number_operand(OPCODE_LI), word_in(reg), number_operand(low));
    } else if (fits_signed(number, 32)) {
        ADD_FORM(listing, FORM_TWO, number_operand(OPCODE_LUI), word_in(reg),
                 number_operand(high >> IMMEDIATE_BITS & (int64_t)low_bits(UPPER_BITS)));
        if (low) add_with_number(listing, OPCODE_ADDIW, reg, reg, low);
    } else if (is_long_mask(number)) {
        add_constant_to(listing, reg, -1);
        add_with_number(listing, OPCODE_SRLI, reg, reg, 64 - bit_width((uint64_t)number));
    } else {
        add_constant_to(listing, reg, high >> trailing_zeros((uint64_t)high));
        add_with_number(listing, OPCODE_SLLI, reg, reg, trailing_zeros((uint64_t)high));
        if (low) add_with_number(listing, OPCODE_ADDI, reg, reg, low);
    }
}

void add_offset_to(Listing *listing, Reg to, Reg from, int64_t number) {
    if (fits_signed(number, IMMEDIATE_BITS)) {
        if (number || to != from) add_with_number(listing, OPCODE_ADDI, to, from, number);
        return;
    }
    Reg spare = to == from ? REG_T5 : to;
    add_constant_to(listing, spare, number);
    add_on_registers(listing, OPCODE_ADD, to, spare, from);
}

void add_register_bytes(Listing *listing, int64_t count) {
    ADD_FORM(listing, FORM_REGISTER_BYTES, word_in(REG_T6));
    if (!is_power_of_two((uint64_t)count)) {
        add_constant_to(listing, REG_T5, count);
        add_on_registers(listing, OPCODE_MUL, REG_T6, REG_T6, REG_T5);
    } else if (count > 1) {
        add_with_number(listing, OPCODE_SLLI, REG_T6, REG_T6, floor_log2((uint64_t)count));
    }
}

void expand_riscv_pseudo(Listing *listing, const FinalInst *pseudo) {
    if (pseudo->opcode == OPCODE_CONSTANT)
        add_constant_to(listing, operand_at(pseudo, 0)->reg, operand_at(pseudo, 1)->number);
    else if (pseudo->opcode == OPCODE_LEA)
        add_offset_to(listing, operand_at(pseudo, 0)->reg, operand_at(pseudo, 1)->reg, operand_at(pseudo, 1)->number);
    else if (pseudo->opcode == OPCODE_SCRATCH)
        add_constant_to(listing, REG_T6, operand_at(pseudo, 0)->number);
    else if (pseudo->opcode != OPCODE_KEEP)
        add_setting(listing, pseudo);
}

static void bring_within(Listing *listing, Operand *address) {
    resolve_address(listing, address);
    if (address->base != BASE_REGISTER || !high_part(address->number)) return;
    add_offset_to(listing, REG_T6, address->reg, high_part(address->number));
    address->reg = REG_T6;
    address->number = low_part(address->number);
}

void reach_riscv_address(Listing *listing, const Inst *inst, Operand *address) {
    if (inst->form->lines->opcode != OPCODE_LEA) bring_within(listing, address);
}

void add_scalar_access(Listing *listing, bool stores, Reg reg, unsigned bytes, Operand address) {
    static const Opcode opcodes[2][2][4] = {
        {{OPCODE_LBU, OPCODE_LHU, OPCODE_LW, OPCODE_LD}, {OPCODE_SB, OPCODE_SH, OPCODE_SW, OPCODE_SD}},
        {{0, 0, OPCODE_FLW, OPCODE_FLD}, {0, 0, OPCODE_FSW, OPCODE_FSD}}};
    bool is_float_register = reg_class(reg) == FLOAT_CLASS;
    bring_within(listing, &address);
    if (is_float_register && bytes == 2)
        ADD_FORM(listing, stores ? FORM_STORE_HALF : FORM_LOAD_HALF, word_in(reg), address);
    else
        ADD_FORM(listing, FORM_TWO, number_operand(opcodes[is_float_register][stores][floor_log2(bytes)]), word_in(reg),
                 address);
}

void add_scalable_address(Listing *listing, Reg to, int64_t depth) {
    add_register_bytes(listing, depth);
    add_on_registers(listing, OPCODE_SUB, to, REG_S0, REG_T6);
}

void add_whole_access(Listing *listing, bool stores, Reg reg, unsigned size, Reg base) {
    ADD_FORM(listing, FORM_BARE_ACCESS, number_operand((stores ? OPCODE_VS1R_V : OPCODE_VL1RE8_V) + floor_log2(size)),
             word_in(reg), word_in(base));
}

static void add_scalable_slot(Listing *listing, Reg to, const Operand *address) {
    const VRegInfo *owner = &listing->function->vregs.items[address->id];
    add_scalable_address(listing, to,
                         scalable_area_depth(listing) + owner->spill_offset / (GRANULE_BITS / 8) +
                             group_size(listing->function->target, owner->type));
}

static void add_vector_access(Listing *listing, bool stores, Reg reg, Type type, Operand address) {
    if (is_scalable(type)) {
        if (address.base == BASE_SPILL) add_scalable_slot(listing, REG_T6, &address);
        add_whole_access(listing, stores, reg, group_size(listing->function->target, type),
                         address.base == BASE_SPILL ? REG_T6 : address.reg);
        return;
    }
    resolve_address(listing, &address);
    if (address.number) add_offset_to(listing, REG_T6, address.reg, address.number);
    unsigned opcode = is_mask(type) ? (stores ? OPCODE_VSM_V : OPCODE_VLM_V)
                                    : (stores ? OPCODE_VSE8_V : OPCODE_VLE8_V) + floor_log2(lane_bits(type) / 8);
    ADD_FORM(listing, is_mask(type) ? FORM_BARE_ACCESS : FORM_VECTOR_ACCESS, number_operand(opcode), word_in(reg),
             word_in(address.number ? REG_T6 : address.reg), {.kind = OPERAND_NONE});
}

static void add_move(Listing *listing, const Operand *to, const Operand *from) {
    const MFunction *function = listing->function;
    Type type = type_of_operand(function, to), source = type_of_operand(function, from);
    unsigned opcode = reg_class(to->reg) == GENERAL_CLASS ? OPCODE_MV : OPCODE_FMV_D;
    if (reg_class(to->reg) == VECTOR_CLASS) {
        opcode = OPCODE_VMV1R_V +
                 floor_log2((uint64_t)min_of(group_size(function->target, type), group_size(function->target, source)));
    } else if (reg_class(to->reg) < reg_class(from->reg)) {
        opcode = source == LANE_F64 ? OPCODE_FMV_X_D : OPCODE_FMV_X_W;
    } else if (reg_class(to->reg) > reg_class(from->reg)) {
        if (lane_bits(type) == 16) {
            ADD_FORM(listing, FORM_BOX_HALF, *to, *from);
            return;
        }
        opcode = type == LANE_F64 ? OPCODE_FMV_D_X : OPCODE_FMV_W_X;
    }
    ADD_FORM(listing, FORM_TWO, number_operand(opcode), word_in(to->reg), word_in(from->reg));
}

void add_riscv_copy(Listing *listing, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    bool stores = inst->kind == INST_STORE;
    if (inst->kind == INST_MOVE) {
        add_move(listing, inst->operands, &other);
    } else if (inst->kind == INST_ADDRESS && other.base == BASE_SPILL) {
        add_scalable_slot(listing, reg, &other);
    } else if (inst->kind == INST_ADDRESS) {
        resolve_address(listing, &other);
        add_offset_to(listing, reg, other.reg, other.number);
    } else if (reg_class(reg) == VECTOR_CLASS) {
        add_vector_access(listing, stores, reg, type_of_operand(listing->function, inst->operands), other);
    } else {
        // An integer argument is extended on the stack too.
        bool is_whole = stores && other.base == BASE_OUTGOING && reg_class(reg) == GENERAL_CLASS;
        add_scalar_access(listing, stores, reg, is_whole ? WORD_BYTES : bytes_of_copy(listing->function, inst), other);
    }
}
