// The part of a frame that scales. It lies just below the frame record, so the unwinder needs no word of it.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/sve.h"

// For each unit of vscale.
enum { VECTOR_BYTES = 16, PREDICATE_BYTES = 2 };
// In registers. So many of the largest, and what a caller leaves unprobed, stay within a page.
enum { MAX_PROBED_STEP = 12, MAX_STEP = 32, MAX_OFFSET = 256 };

static int64_t unit_of(Reg reg) { return reg_class(reg) == PREDICATE_CLASS ? PREDICATE_BYTES : VECTOR_BYTES; }

// The address of a place in the area, as at most `reach` times `unit` below a register.
static Operand reach_area(Listing *listing, uint32_t offset, int64_t unit, int64_t reach) {
    Operand address = address_past(REG_X29, ((int64_t)offset - listing->frame.scalable_bytes) / unit);
    address.mode = ADDRESS_VECTORS;
    while (address.number < -reach) {
        int64_t step = min_of(-address.number * unit / VECTOR_BYTES, MAX_STEP);
        ADD_FORM(listing, FORM_WITH_NUMBER, number_operand(OPCODE_ADDVL), doubleword(REG_X16), doubleword(address.reg),
                 number_operand(-step));
        address.reg = REG_X16;
        address.number += step * VECTOR_BYTES / unit;
    }
    return address;
}

static void access_whole(Listing *listing, bool stores, Reg reg, Operand address) {
    ADD_FORM(listing, FORM_ACCESS_WHOLE, number_operand(stores ? OPCODE_STR : OPCODE_LDR), doubleword(reg), address);
}

static void access_area(Listing *listing, bool stores, Reg reg, uint32_t offset) {
    access_whole(listing, stores, reg, reach_area(listing, offset, unit_of(reg), MAX_OFFSET));
}

static void access_saved(Listing *listing, bool stores) {
    uint32_t offset = listing->frame.scalable_bytes;
    for (unsigned class = VECTOR_CLASS; class <= PREDICATE_CLASS; class ++)
        for (RegSet rest = listing->frame.saved_whole[class]; rest; rest &= rest - 1) {
            offset -= class == VECTOR_CLASS ? VECTOR_BYTES : PREDICATE_BYTES;
            access_area(listing, stores, make_reg(class, trailing_zeros(rest)), offset);
        }
}

void add_scalable_area(Listing *listing) {
    uint32_t *bytes = &listing->frame.scalable_bytes;
    *bytes = (uint32_t)round_up(*bytes, VECTOR_BYTES);
    for (int64_t left = *bytes / VECTOR_BYTES; left > 0; left -= MAX_PROBED_STEP) {
        ADD_FORM(listing, FORM_WITH_NUMBER, number_operand(OPCODE_ADDVL), doubleword(REG_SP), doubleword(REG_SP),
                 number_operand(-min_of(left, MAX_PROBED_STEP)));
        ADD_FORM(listing, FORM_PROBE, number_operand(OPCODE_STR), address_past(REG_SP, 0));
    }
    access_saved(listing, true);
}

void restore_whole_registers(Listing *listing) { access_saved(listing, false); }

bool add_scalable_copy(Listing *listing, const Inst *inst) {
    const Operand *first = inst->operands, *other = first + 1;
    bool is_spill = inst->kind != INST_MOVE && other->base == BASE_SPILL;
    const VRegInfo *owner = is_spill ? &listing->function->vregs.items[other->id] : NULL;
    if (!is_scalable(owner ? owner->type : type_of_operand(listing->function, first))) return false;
    if (inst->kind == INST_MOVE) {
        ADD_FORM(listing, reg_class(first->reg) == PREDICATE_CLASS ? FORM_MOVE_PREDICATE : FORM_MOVE_WHOLE, *first,
                 *other);
    } else if (!owner) {
        access_whole(listing, inst->kind == INST_STORE, first->reg, *other);
    } else if (inst->kind != INST_ADDRESS) {
        access_area(listing, inst->kind == INST_STORE, first->reg, owner->spill_offset);
    } else {
        Operand near = reach_area(listing, owner->spill_offset, PREDICATE_BYTES, MAX_STEP);
        ADD_FORM(listing, FORM_WITH_NUMBER, number_operand(OPCODE_ADDPL), doubleword(first->reg), doubleword(near.reg),
                 number_operand(near.number));
    }
    return true;
}
