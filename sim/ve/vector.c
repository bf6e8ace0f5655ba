// The instructions that heed the vector length.
#include "sim/ve/machine.h"

#include <inttypes.h>
#include <string.h>

static uint64_t bit_for(unsigned element) { return UINT64_C(1) << (63 - element % 64); }
static bool is_on(const Machine *machine, unsigned mask, unsigned element) {
    return machine->masks[mask][element / 64] & bit_for(element);
}

static uint64_t source_at(const Machine *machine, const Operand *operand, unsigned element) {
    return operand->kind == OPERAND_VECTOR ? machine->vectors[operand->reg][element] : ve_value(machine, operand);
}

static bool uses_both_halves(const Instruction *instruction) {
    return (instruction->traits & (IS_PACKED | ONLY_UPPER | ONLY_LOWER)) == IS_PACKED;
}

// The bits of an element that the mask lets through. Of a pair, the even register governs the upper half.
static uint64_t active_bits(const Machine *machine, const Instruction *instruction, unsigned element) {
    unsigned mask = instruction->mask;
    if (!mask || !uses_both_halves(instruction)) return is_on(machine, mask, element) ? UINT64_MAX : 0;
    if (mask % 2) run_fail(machine->run, machine->place, "a pair of masks starts at an even register");
    return (is_on(machine, mask, element) ? UINT64_MAX << 32 : 0) |
           (is_on(machine, mask + 1, element) ? UINT32_MAX : 0);
}

static uint64_t sequence_at(const Instruction *instruction, uint64_t element) {
    if (uses_both_halves(instruction)) return 2 * element << 32 | (2 * element + 1);
    return instruction->traits & ONLY_UPPER ? element << 32 : element;
}

static void compute_elements(Machine *machine, const Instruction *instruction, uint64_t *result) {
    for (unsigned i = 0; i < machine->length; i++) {
        uint64_t active = active_bits(machine, instruction, i), sources[3];
        for (unsigned k = 0; k < 3; k++) sources[k] = source_at(machine, &instruction->operands[k + 1], i);
        if (instruction->opcode == OP_MRG) {
            result[i] = (sources[1] & active) | (sources[0] & ~active);
        } else if (active) {
            uint64_t value =
                instruction->opcode == OP_SEQ ? sequence_at(instruction, i) : ve_compute(machine, instruction, sources);
            result[i] = (value & active) | (result[i] & ~active);
        }
    }
}

// From the last element down, so that nothing can rely on the order of a sum.
static void reduce(Machine *machine, const Instruction *instruction, uint64_t *result) {
    uint64_t total = junk(machine);
    bool is_empty = true;
    for (unsigned i = machine->length; i--;) {
        if (!is_on(machine, instruction->mask, i)) continue;
        uint64_t element = source_at(machine, &instruction->operands[1], i);
        if (is_empty && instruction->type == TYPE_I32)
            element = instruction->traits & EXTENDS_SIGN ? (uint64_t)(int32_t)element : (uint32_t)element;
        total = is_empty ? element : ve_compute(machine, instruction, (uint64_t[3]){total, element});
        is_empty = false;
    }
    run_fill_with_junk(machine->run, result, ELEMENTS * sizeof *result);
    result[0] = total;
}

static void move_elements(Machine *machine, const Instruction *instruction, uint64_t *result) {
    const uint64_t *source = machine->vectors[instruction->operands[instruction->opcode == OP_MV ? 2 : 1].reg];
    if (source == result) run_fail(machine->run, machine->place, "moving elements within one register is unconfirmed");
    if (instruction->opcode == OP_MV && instruction->mask)
        run_fail(machine->run, machine->place, "which elements the mask of vmv governs is unconfirmed");
    for (unsigned i = 0, picked = 0; i < machine->length; i++) {
        if (!is_on(machine, instruction->mask, i)) continue;
        if (instruction->opcode == OP_MV)
            result[i] = source[(i + ve_value(machine, &instruction->operands[1])) % ELEMENTS];
        else if (instruction->opcode == OP_CP)
            result[picked++] = source[i];
        else
            result[i] = source[picked++];
    }
}

static uint64_t element_address(const Machine *machine, const Instruction *instruction, unsigned element) {
    const Operand *operands = instruction->operands;
    uint64_t address = source_at(machine, &operands[1], element);
    if (operands[1].kind != OPERAND_VECTOR) {
        if ((int64_t)address <= 0 || address % instruction->size)
            run_fail(machine->run, machine->place, "a stride of %" PRId64 " is unconfirmed", (int64_t)address);
        address = address * element + ve_value(machine, &operands[2]);
    } else if (ve_value(machine, &operands[2]) || ve_value(machine, &operands[3])) {
        run_fail(machine->run, machine->place, "the effect of an address range is unconfirmed");
    }
    if (address % instruction->size)
        run_fail(machine->run, machine->place, "the address 0x%" PRIx64 " is not aligned to %u bytes", address,
                 instruction->size);
    return address;
}

static void load_elements(Machine *machine, const Instruction *instruction, uint64_t *result) {
    for (unsigned i = 0; i < machine->length; i++)
        result[i] = is_on(machine, instruction->mask, i)
                        ? ve_load(machine, instruction, element_address(machine, instruction, i))
                        : junk(machine);
}

// Where elements of a scatter collide, the first one wins here, which is the opposite of what programs tend to expect.
static void store_elements(Machine *machine, const Instruction *instruction, const uint64_t *values) {
    for (unsigned i = machine->length; i--;)
        if (is_on(machine, instruction->mask, i))
            ve_store(machine, instruction, element_address(machine, instruction, i), values[i]);
}

static void form_mask(Machine *machine, const Instruction *instruction) {
    uint64_t words[MASK_WORDS];
    run_fill_with_junk(machine->run, words, sizeof words);
    for (unsigned i = 0; i < machine->length; i++) {
        uint64_t element = source_at(machine, &instruction->operands[1], i);
        if (instruction->traits & IS_PACKED) {
            element = (uint32_t)(instruction->traits & ONLY_UPPER ? element >> 32 : element);
            element |= element << 32;
        }
        bool holds = instruction->condition & ve_compare(machine, instruction->type, false, element, 0);
        words[i / 64] &= ~bit_for(i);
        if (holds && is_on(machine, instruction->mask, i)) words[i / 64] |= bit_for(i);
    }
    memcpy(machine->masks[instruction->operands[0].reg], words, sizeof words);
}

static uint64_t count_bits(const Machine *machine, const Instruction *instruction) {
    unsigned count = 0, first = machine->length, end = 0;
    for (unsigned i = 0; i < machine->length; i++) {
        if (!is_on(machine, instruction->operands[1].reg, i)) continue;
        if (!count++) first = i;
        end = i + 1;
    }
    return instruction->opcode == OP_PCVM ? count : instruction->opcode == OP_LZVM ? first : end;
}

void ve_execute_vector(Machine *machine, const Instruction *instruction) {
    if (!machine->length) run_fail(machine->run, machine->place, "the vector length is 0, or was never set");
    uint64_t *result = machine->vectors[instruction->operands[0].reg];
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_GATHER: load_elements(machine, instruction, result); break;
    case OP_STORE:
    case OP_SCATTER: store_elements(machine, instruction, result); break;
    case OP_MV:
    case OP_CP:
    case OP_EX: move_elements(machine, instruction, result); break;
    case OP_FMK: form_mask(machine, instruction); break;
    case OP_PCVM:
    case OP_LZVM:
    case OP_TOVM: machine->scalars[instruction->operands[0].reg] = count_bits(machine, instruction); break;
    default: (instruction->traits & IS_REDUCTION ? reduce : compute_elements)(machine, instruction, result);
    }
}
