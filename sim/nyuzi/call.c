// Calls a function by Nyuzi's convention, and checks that the function keeps its side of it.
#include "sim/literal.h"
#include "sim/nyuzi/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    ARGUMENT_REGISTERS = 8,
    FIRST_SAVED_SCALAR = 24,
    FIRST_SAVED_VECTOR = 26,
    STACK_SIZE = 8 << 20,
    EMULATOR_RAM_SIZE = 16 << 20,
};

typedef struct {
    unsigned scalar_count, vector_count;
    uint8_t *stack; // the arguments that no register holds
    size_t stack_size;
} Arguments;

static void push(Arguments *arguments, const uint32_t *words, size_t count) {
    arguments->stack_size = align_up(arguments->stack_size, 4 * count);
    for (size_t i = 0; i < count; i++, arguments->stack_size += 4)
        put_little_endian(arguments->stack + arguments->stack_size, 4, words[i]);
}

static void pass_scalar(Machine *machine, Arguments *arguments, uint32_t value) {
    if (arguments->scalar_count < ARGUMENT_REGISTERS)
        machine->registers.scalars[arguments->scalar_count++] = value;
    else
        push(arguments, &value, 1);
}

static void pass_literal(Machine *machine, Arguments *arguments, size_t index) {
    Literal literal = literal_read(machine->run, index, 32);
    if (literal.lane_count > LANES)
        run_fail(machine->run, (Place){0}, "argument %zu has more than %d lanes", index + 1, LANES);
    uint32_t lanes[LANES] = {0};
    for (size_t lane = 0; lane < literal.lane_count; lane++) lanes[lane] = (uint32_t)literal.lanes[lane];
    if (!literal.is_vector)
        pass_scalar(machine, arguments, lanes[0]);
    else if (arguments->vector_count < ARGUMENT_REGISTERS)
        memcpy(machine->registers.vectors[arguments->vector_count++], lanes, sizeof lanes);
    else
        push(arguments, lanes, LANES);
}

static void prepare_call(Machine *machine) {
    const SimJob *job = machine->run->job;
    run_fill_with_junk(machine->run, &machine->registers, sizeof machine->registers);
    Arguments arguments = {.stack = run_allocate(machine->run, job->argument_count, VECTOR_SIZE)};
    for (size_t i = 0; i < job->argument_count; i++) {
        if (job->arguments[i].literal)
            pass_literal(machine, &arguments, i);
        else
            pass_scalar(machine, &arguments, (uint32_t)memory_map_buffer(&machine->memory, i));
    }
    Region *stack = memory_map(&machine->memory, STACK_SIZE + arguments.stack_size, VECTOR_SIZE, true, "the stack");
    memcpy(stack->bytes + STACK_SIZE, arguments.stack, arguments.stack_size);
    machine->registers.scalars[REGISTER_SP] = (uint32_t)(stack->base + STACK_SIZE);
    machine->registers.scalars[REGISTER_RA] = RETURN_ADDRESS;
    machine->ram_size = (uint32_t)align_up(machine->memory.end, EMULATOR_RAM_SIZE);
}

static void check_preserved(const Machine *machine, const Registers *before) {
    static const char *const scalar_names[] = {"s24", "s25", "s26", "s27", "gp", "fp", "sp"};
    const Registers *after = &machine->registers;
    for (unsigned i = FIRST_SAVED_SCALAR; i <= REGISTER_SP; i++)
        if (after->scalars[i] != before->scalars[i])
            run_fail(machine->run, machine->place, "the function does not preserve %s",
                     scalar_names[i - FIRST_SAVED_SCALAR]);
    for (unsigned i = FIRST_SAVED_VECTOR; i < REGISTER_COUNT; i++)
        if (memcmp(after->vectors[i], before->vectors[i], VECTOR_SIZE) != 0)
            run_fail(machine->run, machine->place, "the function does not preserve v%u", i);
}

static void simulate(Run *run) {
    Machine machine = {.run = run, .memory.run = run};
    machine.program = assemble(&machine.memory, &nyuzi_dialect);
    prepare_call(&machine);
    Registers before = machine.registers;
    nyuzi_execute(&machine);
    check_preserved(&machine, &before);
    memory_write_back_buffers(&machine.memory);
    snprintf(run->outcome->result, sizeof run->outcome->result, "%" PRId32, (int32_t)machine.registers.scalars[0]);
}

const Simulator nyuzi_simulator = {"nyuzi", simulate};
