// Calls a function by VE's convention, and checks that the function keeps its side of it.
#include "sim/literal.h"
#include "sim/ve/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { ARGUMENT_REGISTERS = 8, SAVE_AREA_SIZE = 176, STACK_SIZE = 8 << 20 };

static void pass_vector(Machine *machine, unsigned number, const Literal *literal, size_t index) {
    if (literal->lane_count > ELEMENTS || number >= ARGUMENT_REGISTERS)
        run_fail(machine->run, (Place){0}, "no vector register holds argument %zu", index + 1);
    memset(machine->vectors[number], 0, sizeof machine->vectors[number]);
    memcpy(machine->vectors[number], literal->lanes, literal->lane_count * sizeof *literal->lanes);
}

// Returns how many arguments are scalars.
static size_t read_arguments(Machine *machine, uint64_t *scalars) {
    const SimJob *job = machine->run->job;
    size_t count = 0;
    unsigned vector_count = 0;
    for (size_t i = 0; i < job->argument_count; i++) {
        Literal literal = job->arguments[i].literal ? literal_read(machine->run, i, 64) : (Literal){0};
        if (literal.is_vector)
            pass_vector(machine, vector_count++, &literal, i);
        else
            scalars[count++] = literal.lanes ? literal.lanes[0] : memory_map_buffer(&machine->memory, i);
    }
    return count;
}

static void prepare_call(Machine *machine) {
    Run *run = machine->run;
    run_fill_with_junk(run, machine->scalars, sizeof machine->scalars);
    run_fill_with_junk(run, machine->vectors, sizeof machine->vectors);
    run_fill_with_junk(run, machine->masks, sizeof machine->masks);
    memset(machine->masks[0], 0xff, sizeof machine->masks[0]);
    uint64_t *scalars = run_allocate(run, run->job->argument_count + 1, sizeof *scalars);
    size_t count = read_arguments(machine, scalars);
    Region *stack = memory_map(&machine->memory, STACK_SIZE + SAVE_AREA_SIZE + 8 * (ARGUMENT_REGISTERS + count), 16,
                               true, "the stack");
    for (size_t i = 0; i < count; i++) {
        if (i < ARGUMENT_REGISTERS)
            machine->scalars[i] = scalars[i];
        else
            put_little_endian(stack->bytes + STACK_SIZE + SAVE_AREA_SIZE + 8 * i, 8, scalars[i]);
    }
    machine->scalars[REGISTER_SL] = stack->base;
    machine->scalars[REGISTER_SP] = stack->base + STACK_SIZE;
    machine->scalars[REGISTER_LR] = RETURN_ADDRESS;
}

static bool is_preserved(unsigned reg) {
    return reg == REGISTER_SL || reg == REGISTER_FP || reg == REGISTER_SP || reg == 14 || (reg >= 18 && reg <= 33);
}

static void simulate(Run *run) {
    Machine *machine = run_allocate(run, 1, sizeof *machine);
    machine->run = machine->memory.run = run;
    machine->program = assemble(&machine->memory, &ve_dialect);
    prepare_call(machine);
    uint64_t before[REGISTER_COUNT];
    memcpy(before, machine->scalars, sizeof before);
    ve_execute(machine);
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++)
        if (is_preserved(reg) && machine->scalars[reg] != before[reg])
            run_fail(run, machine->place, "the function does not preserve %%s%u", reg);
    memory_write_back_buffers(&machine->memory);
    snprintf(run->outcome->result, sizeof run->outcome->result, "%" PRId64, (int64_t)machine->scalars[0]);
}

const Simulator ve_simulator = {"ve", simulate};
