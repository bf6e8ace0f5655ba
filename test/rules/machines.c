#include "test/rules/machines.h"

#include "ir/builder.h"

static bool is_native(Builder *builder, const Node *node) {
    const MockMachine *mock = (const MockMachine *)builder->machine;
    Type operand = node->op == OP_CONST ? LANE_VOID : type_of(builder, node->args[0]);
    Random hash = {mock->seed + (node->op << 16 | (node->type & 0xff) << 8 | (operand & 0xff))};
    return random_below(&hash, 4) < mock->generosity;
}

MockMachine random_machine(Random *random, bool has_pairs) {
    MockMachine mock = {.machine = {.name = "mock", .is_native = is_native, .has_c_library = true}};
    Machine *machine = &mock.machine;
    mock.seed = random_bits(random);
    mock.generosity = random_below(random, 4);
    machine->integer_bits = has_pairs ? 16U << random_below(random, 2) : 32U << random_below(random, 2);
    machine->pointer_bits = (unsigned)max_of(machine->integer_bits, 32);
    machine->narrowest_lane_bits =
        one_in(random, 2) ? 8 : (unsigned)min_of(16U << random_below(random, 2), machine->integer_bits);
    machine->masks = one_in(random, 2) ? MASKS_IN_LANES : MASKS_IN_BITS;
    machine->has_length = one_in(random, 2);
    machine->index_scales = random_below(random, 16);
    machine->vector_registers = machine->scalar_registers = 16;
    unsigned register_bits = 128U << random_below(random, 5);
    for (Lane lane = LANE_I1; lane < LANE_PTR; lane++)
        machine->max_lanes[lane] = (uint16_t)(register_bits / max_of(lane_bits(lane), machine->narrowest_lane_bits));
    return mock;
}
