#include "sim/nyuzi/arithmetic.h"
#include "sim/nyuzi/machine.h"

#include <inttypes.h>

enum { ALL_LANES = 0xffff };

static uint32_t lane_of(const Machine *machine, Operand operand, unsigned lane) {
    switch (operand.kind) {
    case OPERAND_SCALAR: return machine->registers.scalars[operand.value];
    case OPERAND_VECTOR: return machine->registers.vectors[operand.value][lane];
    default: return operand.value;
    }
}

static uint32_t scalar_of(const Machine *machine, Operand operand) { return lane_of(machine, operand, 0); }

static bool is_active(const Machine *machine, const Instruction *instruction, unsigned lane) {
    return instruction->mask.kind == OPERAND_NONE || (scalar_of(machine, instruction->mask) >> lane & 1);
}

static uint32_t compute_lane(const Machine *machine, const Instruction *instruction, unsigned lane) {
    uint32_t b = lane_of(machine, instruction->b, lane);
    if (instruction->opcode == OP_SHUFFLE || instruction->opcode == OP_GETLANE)
        return lane_of(machine, instruction->a, b % LANES);
    return nyuzi_compute(instruction->opcode, lane_of(machine, instruction->a, lane), b);
}

static uint32_t compare(const Machine *machine, const Instruction *instruction) {
    if (instruction->a.kind == OPERAND_SCALAR) return compute_lane(machine, instruction, 0) ? ALL_LANES : 0;
    uint32_t mask = 0;
    for (unsigned lane = 0; lane < LANES; lane++) mask |= compute_lane(machine, instruction, lane) << lane;
    return mask;
}

static void execute_arithmetic(Machine *machine, const Instruction *instruction) {
    uint32_t destination = instruction->data.value;
    if (instruction->data.kind == OPERAND_SCALAR) {
        bool is_compare = instruction->opcode >= OP_FIRST_COMPARE && instruction->opcode <= OP_LAST_COMPARE;
        machine->registers.scalars[destination] =
            is_compare ? compare(machine, instruction) : compute_lane(machine, instruction, 0);
        return;
    }
    uint32_t result[LANES]; // a shuffle may overwrite its source
    for (unsigned lane = 0; lane < LANES; lane++) result[lane] = compute_lane(machine, instruction, lane);
    for (unsigned lane = 0; lane < LANES; lane++)
        if (is_active(machine, instruction, lane)) machine->registers.vectors[destination][lane] = result[lane];
}

static void require_alignment(const Machine *machine, uint32_t address, unsigned alignment) {
    if (address % alignment != 0)
        run_fail(machine->run, machine->place, "misaligned access: 0x%" PRIx32 " is not a multiple of %u", address,
                 alignment);
}

// The hardware ignores an address that is not accessed, but the emulator translates it and aborts.
static void require_ram(const Machine *machine, uint32_t address, const char *user) {
    if (address >= machine->ram_size)
        run_fail(machine->run, machine->place, "%s has the address 0x%" PRIx32 ", which is outside RAM", user, address);
}

static uint32_t load(const Machine *machine, uint32_t address, unsigned size) {
    require_alignment(machine, address, size);
    return (uint32_t)memory_load(&machine->memory, machine->place, address, size);
}

static void store(Machine *machine, uint32_t address, unsigned size, uint32_t value) {
    require_alignment(machine, address, size);
    memory_store(&machine->memory, machine->place, address, size, value);
    if (address / VECTOR_SIZE == machine->synced_line) machine->synced_line = 0;
}

static bool store_if_synced(Machine *machine, uint32_t address, uint32_t value) {
    load(machine, address, 4); // a bad address faults either way
    if (address / VECTOR_SIZE != machine->synced_line) return false;
    store(machine, address, 4, value);
    return true;
}

static void transfer_lane(Machine *machine, const Instruction *instruction, unsigned lane, uint32_t address) {
    uint32_t *data = &machine->registers.vectors[instruction->data.value][lane];
    if (!is_active(machine, instruction, lane)) {
        require_ram(machine, address, "a lane that is off");
    } else if (instruction->opcode == OP_LOAD_V || instruction->opcode == OP_LOAD_GATH) {
        *data = load(machine, address, 4);
    } else {
        store(machine, address, 4, *data);
    }
}

static uint32_t address_of(const Machine *machine, const Instruction *instruction, unsigned lane) {
    return lane_of(machine, instruction->a, lane) + instruction->b.value;
}

static void transfer_block(Machine *machine, const Instruction *instruction) {
    uint32_t address = address_of(machine, instruction, 0);
    require_alignment(machine, address, VECTOR_SIZE);
    for (unsigned lane = 0; lane < LANES; lane++) transfer_lane(machine, instruction, lane, address + 4 * lane);
}

static void transfer_lanes(Machine *machine, const Instruction *instruction) {
    run_count_steps(machine->run, machine->place, LANES - 1); // the emulator issues it once for each lane
    for (unsigned lane = 0; lane < LANES; lane++)
        transfer_lane(machine, instruction, lane, address_of(machine, instruction, lane));
}

static void call(Machine *machine, const Instruction *instruction) {
    if (machine->registers.scalars[REGISTER_SP] % VECTOR_SIZE != 0)
        run_fail(machine->run, machine->place, "sp is not a multiple of %d at a call", VECTOR_SIZE);
    machine->registers.scalars[REGISTER_RA] = machine->pc; // first, even for `call ra`
    machine->pc = scalar_of(machine, instruction->b);
}

static void execute(Machine *machine, const Instruction *instruction) {
    uint32_t *data = &machine->registers.scalars[instruction->data.value];
    uint32_t address = address_of(machine, instruction, 0);
    switch (instruction->opcode) {
    case OP_LOAD_U8: *data = load(machine, address, 1); break;
    case OP_LOAD_S8: *data = (uint32_t)(int8_t)load(machine, address, 1); break;
    case OP_LOAD_U16: *data = load(machine, address, 2); break;
    case OP_LOAD_S16: *data = (uint32_t)(int16_t)load(machine, address, 2); break;
    case OP_LOAD_32: *data = load(machine, address, 4); break;
    case OP_LOAD_SYNC:
        *data = load(machine, address, 4);
        machine->synced_line = address / VECTOR_SIZE;
        break;
    case OP_STORE_8: store(machine, address, 1, *data); break;
    case OP_STORE_16: store(machine, address, 2, *data); break;
    case OP_STORE_32: store(machine, address, 4, *data); break;
    case OP_STORE_SYNC: *data = store_if_synced(machine, address, *data); break;
    case OP_LOAD_V:
    case OP_STORE_V: transfer_block(machine, instruction); break;
    case OP_LOAD_GATH:
    case OP_STORE_SCAT: transfer_lanes(machine, instruction); break;
    case OP_DFLUSH: require_ram(machine, *data, "dflush"); break;
    case OP_B: machine->pc = scalar_of(machine, instruction->b); break;
    case OP_BZ: machine->pc = *data == 0 ? instruction->b.value : machine->pc; break;
    case OP_BNZ: machine->pc = *data != 0 ? instruction->b.value : machine->pc; break;
    case OP_CALL: call(machine, instruction); break;
    case OP_NOP: break;
    case OP_TRAP: run_fail(machine->run, machine->place, "the program trapped");
    default: execute_arithmetic(machine, instruction);
    }
}

static const Instruction *fetch(const Machine *machine) {
    const Instruction *instructions = machine->program.records;
    uint64_t index = (machine->pc - machine->program.base) / INSTRUCTION_SIZE;
    if (machine->pc % INSTRUCTION_SIZE != 0 || index >= machine->program.record_count ||
        instructions[index].opcode == OP_NONE)
        run_fail(machine->run, machine->place, "control reaches 0x%" PRIx32 ", where there is no instruction",
                 machine->pc);
    return &instructions[index];
}

void nyuzi_execute(Machine *machine) {
    for (machine->pc = (uint32_t)machine->program.entry; machine->pc != RETURN_ADDRESS;) {
        const Instruction *instruction = fetch(machine);
        machine->place = instruction->place;
        machine->pc += INSTRUCTION_SIZE;
        run_count_steps(machine->run, machine->place, 1);
        execute(machine, instruction);
    }
}
