#include "codegen/convention.h"

Convention new_convention(const Target *target, bool is_for_results, bool is_variadic) {
    return (Convention){.target = target,
                        .is_for_results = is_for_results,
                        .all_on_stack = is_variadic && !is_for_results && target->abi.variadic_on_stack,
                        .floats_as_words = is_variadic && target->abi.move_across};
}

static const Reg *registers_of(const Convention *convention, unsigned class) {
    const RegisterClass *description = class_at(convention->target, class);
    return convention->is_for_results ? description->results : description->arguments;
}

static unsigned count_registers(const Convention *convention, unsigned class) {
    unsigned count = 0;
    while (registers_of(convention, class)[count]) count++;
    return count;
}

static bool shares_registers(const Convention *convention, unsigned class) {
    return convention->target->abi.move_word && class != class_for(convention->target, LANE_I32);
}

static Place place_on_stack(Convention *convention, uint32_t size, uint32_t alignment) {
    const Abi *abi = &convention->target->abi;
    if (abi->max_argument_alignment) alignment = (uint32_t)min_of(alignment, abi->max_argument_alignment);
    alignment = (uint32_t)max_of(alignment, abi->stack_argument_bytes);
    uint32_t offset = (uint32_t)round_up(convention->stack_bytes, alignment);
    convention->stack_bytes = offset + (uint32_t)round_up(size, abi->stack_argument_bytes);
    convention->stack_alignment = (uint32_t)max_of(convention->stack_alignment, alignment);
    return (Place){.offset = offset};
}

// The first free run of pieces at a multiple of `step`. If there is none, no later value gets a register either.
static int find_pieces(Convention *convention, unsigned class, unsigned count, unsigned step) {
    unsigned total = count_registers(convention, class) * PIECES_PER_REGISTER;
    unsigned first = convention->group_bytes ? (unsigned)round_up(convention->group_piece, step) : 0;
    for (; first + count <= total; first += step)
        if (!(convention->taken_pieces >> first & low_bits(count))) return (int)first;
    convention->taken_pieces = UINT64_MAX;
    return -1;
}

static Place place_in_pieces(Convention *convention, unsigned class, unsigned size) {
    unsigned count = size / PIECE_BYTES;
    int found = find_pieces(convention, class, count, count);
    convention->group_bytes -= (uint32_t)min_of(convention->group_bytes, size);
    if (found < 0) return place_on_stack(convention, size, size);
    unsigned first = (unsigned)found;
    convention->taken_pieces |= low_bits(count) << first;
    return (Place){.reg = registers_of(convention, class)[first / PIECES_PER_REGISTER],
                   .is_shared = count < PIECES_PER_REGISTER,
                   .piece = (uint8_t)(first % PIECES_PER_REGISTER / count)};
}

Place place_value(Convention *convention, Type type) {
    unsigned class = class_for(convention->target, type);
    if (shares_registers(convention, class))
        return place_in_pieces(convention, class, register_bytes(convention->target, type));
    const Reg *list = registers_of(convention, class);
    if (!convention->all_on_stack && list[convention->taken[class]])
        return (Place){.reg = list[convention->taken[class]++]};
    unsigned size = register_bytes(convention->target, type);
    return place_on_stack(convention, size, size);
}

// Words that are aligned to two start in an even register. They run on into the stack only if that is still empty.
// Returns whether the first has a register.
static bool start_integers(Convention *convention, uint32_t size, uint32_t alignment) {
    unsigned class = class_for(convention->target, LANE_I32), count = count_registers(convention, class);
    unsigned *taken = &convention->taken[class], word = convention->target->abi.stack_argument_bytes;
    if (alignment > word) *taken = (unsigned)min_of((int64_t)round_up(*taken, 2), count);
    if (convention->stack_bytes && *taken * word + size > count * word) *taken = count;
    if (*taken == count) place_on_stack(convention, 0, alignment);
    return *taken < count;
}

// For a record that may straddle the registers and the stack, or that needs a run of pieces.
static void start_group(Convention *convention, const Node *node, Type type) {
    unsigned class = class_for(convention->target, type);
    uint32_t size = byval_size(node) * register_bytes(convention->target, type);
    if (!shares_registers(convention, class)) {
        start_integers(convention, size, byval_alignment(node));
    } else if (!convention->group_bytes) {
        unsigned unit = (unsigned)max_of(register_bytes(convention->target, type), byval_alignment(node)) / PIECE_BYTES;
        int first = find_pieces(convention, class, size / PIECE_BYTES, (unsigned)min_of(unit, PIECES_PER_REGISTER));
        convention->group_piece = (unsigned)max_of(first, 0);
        convention->group_bytes = size;
    }
}

// A record that finds too few registers leaves those unused for good.
static void start_record(Convention *convention, const Node *first, Type member) {
    const Target *target = convention->target;
    unsigned class = class_for(target, member), *taken = &convention->taken[class], available = 0;
    while (class_at(target, class)->arguments[available]) available++;
    if (is_integer(member) && !is_vector(member) && byval_alignment(first) > type_bytes(member)) *taken += *taken % 2;
    if (*taken + byval_size(first) <= available) return;
    *taken = available;
    convention->members_left = byval_size(first);
    convention->next_member =
        place_on_stack(convention, byval_size(first) * type_bytes(member), byval_alignment(first)).offset;
}

Place place_node(Convention *convention, const Node *node, Type type) {
    const Target *target = convention->target;
    if (node->flags & FLAG_RECORD && target->abi.keeps_records_whole) start_record(convention, node, type);
    if (convention->members_left) {
        Place place = {.offset = convention->next_member};
        convention->next_member += type_bytes(type);
        convention->stack_bytes = (uint32_t)max_of(convention->stack_bytes, convention->next_member);
        convention->members_left--;
        return place;
    }
    if (node->flags & FLAG_SRET && target->abi.result_address) return (Place){.reg = target->abi.result_address};
    if (node->flags & FLAG_RECORD && target->machine.groups_arguments) start_group(convention, node, type);
    return place_value(convention, type);
}

bool start_copy(Convention *convention, const Node *node) {
    return convention->target->abi.splits_byval && start_integers(convention, byval_size(node), byval_alignment(node));
}

Place place_copy(Convention *convention, const Node *node) {
    return place_on_stack(convention, byval_size(node), byval_alignment(node));
}

unsigned start_words(Convention *convention, Type type) {
    if (!convention->floats_as_words || !shares_registers(convention, class_for(convention->target, type))) return 0;
    unsigned size = register_bytes(convention->target, type);
    start_integers(convention, size, size);
    return size / PIECE_BYTES;
}
