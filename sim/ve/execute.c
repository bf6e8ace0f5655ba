// Scalar instructions, control flow, and moves to and from vectors and masks.
#include "sim/ve/machine.h"

#include <inttypes.h>

static uint64_t scalar_or_zero(const Machine *machine, uint8_t reg) {
    return reg == NO_REGISTER ? 0 : machine->scalars[reg];
}

uint64_t ve_value(const Machine *machine, const Operand *operand) {
    if (operand->kind == OPERAND_SCALAR) return machine->scalars[operand->reg];
    if (operand->kind != OPERAND_ADDRESS) return operand->bits;
    return operand->bits + (uint64_t)operand->small_index + scalar_or_zero(machine, operand->index) +
           scalar_or_zero(machine, operand->reg);
}

uint64_t ve_load(Machine *machine, const Instruction *instruction, uint64_t address) {
    uint64_t value = memory_load(&machine->memory, machine->place, address, instruction->size);
    if (instruction->traits & ONLY_UPPER)
        return value << 32 | (instruction->traits & IS_VECTOR ? (uint32_t)junk(machine) : 0);
    unsigned unused = 64 - 8 * instruction->size;
    return instruction->traits & EXTENDS_SIGN ? (uint64_t)((int64_t)(value << unused) >> unused) : value;
}

void ve_store(Machine *machine, const Instruction *instruction, uint64_t address, uint64_t value) {
    memory_store(&machine->memory, machine->place, address, instruction->size,
                 instruction->traits & ONLY_UPPER ? value >> 32 : value);
}

static unsigned checked(const Machine *machine, uint64_t number, unsigned most, const char *what) {
    if (number > most) run_fail(machine->run, machine->place, "%s %" PRIu64 " is above %u", what, number, most);
    return (unsigned)number;
}

static uint64_t *element_of(Machine *machine, const Operand *operand) {
    uint64_t index = operand->bits + scalar_or_zero(machine, operand->index);
    return &machine->vectors[operand->reg][checked(machine, index, ELEMENTS - 1, "element")];
}

static uint64_t *word_of(Machine *machine, const Operand *mask, const Operand *index) {
    return &machine->masks[mask->reg][checked(machine, ve_value(machine, index), MASK_WORDS - 1, "mask word")];
}

static void combine_masks(Machine *machine, const Instruction *instruction) {
    const Operand *operands = instruction->operands;
    for (unsigned i = 0; i < MASK_WORDS; i++) {
        // negm is eqvm with zeros.
        uint64_t second = operands[2].kind ? machine->masks[operands[2].reg][i] : 0;
        machine->masks[operands[0].reg][i] =
            ve_compute(machine, instruction, (uint64_t[3]){machine->masks[operands[1].reg][i], second});
    }
}

static bool holds(const Machine *machine, const Instruction *instruction, uint64_t a, uint64_t b) {
    return instruction->condition & ve_compare(machine, instruction->type, false, a, b);
}

static void execute_scalar(Machine *machine, const Instruction *instruction) {
    const Operand *operands = instruction->operands;
    uint64_t *result = &machine->scalars[operands[0].reg % REGISTER_COUNT], first = ve_value(machine, &operands[0]);
    uint64_t sources[3] = {ve_value(machine, &operands[1]), ve_value(machine, &operands[2])};
    switch (instruction->opcode) {
    case OP_LOAD: *result = ve_load(machine, instruction, sources[0]); break;
    case OP_STORE: ve_store(machine, instruction, sources[0], first); break;
    case OP_LEA:
        *result =
            instruction->traits & SHIFTS_LEFT ? sources[0] - operands[1].bits + (operands[1].bits << 32) : sources[0];
        break;
    case OP_CMOV:
        if (holds(machine, instruction, sources[1], 0)) *result = sources[0];
        break;
    case OP_BRANCH:
        if (holds(machine, instruction, first, sources[0])) machine->pc = sources[1];
        break;
    case OP_JUMP: machine->pc = first; break;
    case OP_BSIC:
        *result = machine->pc;
        machine->pc = sources[0];
        break;
    case OP_SIC: *result = machine->pc; break;
    case OP_NOP: break;
    case OP_SYSTEM: run_fail(machine->run, machine->place, "the stack overflowed, or the program called the system");
    case OP_LVL: machine->length = checked(machine, first, ELEMENTS, "the vector length"); break;
    case OP_SVL: *result = machine->length; break;
    case OP_SMVL: *result = ELEMENTS; break;
    case OP_LVS: *result = *element_of(machine, &operands[1]); break;
    case OP_LSV: *element_of(machine, &operands[0]) = sources[0]; break;
    case OP_LVM: *word_of(machine, &operands[0], &operands[1]) = sources[1]; break;
    case OP_SVM: *result = *word_of(machine, &operands[1], &operands[2]); break;
    default: *result = ve_compute(machine, instruction, sources);
    }
}

static const Instruction *fetch(const Machine *machine) {
    const Instruction *instructions = machine->program.records;
    uint64_t index = (machine->pc - machine->program.base) / INSTRUCTION_SIZE;
    if (!machine->pc) run_fail(machine->run, machine->place, "the program trapped");
    if (machine->pc % INSTRUCTION_SIZE != 0 || index >= machine->program.record_count ||
        instructions[index].opcode == OP_NONE)
        run_fail(machine->run, machine->place, "control reaches 0x%" PRIx64 ", where there is no instruction",
                 machine->pc);
    return &instructions[index];
}

void ve_execute(Machine *machine) {
    for (machine->pc = machine->program.entry; machine->pc != RETURN_ADDRESS;) {
        const Instruction *instruction = fetch(machine);
        machine->place = instruction->place;
        machine->pc += INSTRUCTION_SIZE;
        run_count_steps(machine->run, machine->place, 1);
        if (instruction->traits & IS_VECTOR)
            ve_execute_vector(machine, instruction);
        else if (instruction->traits & IS_ON_MASKS)
            combine_masks(machine, instruction);
        else
            execute_scalar(machine, instruction);
    }
}
