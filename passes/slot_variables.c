#include "passes/slot_variables.h"

// Past these limits, memory is as good as values.
enum { MAX_SLOT_BYTES = 4096, MAX_COVERED = 16 };

typedef struct {
    uint32_t slot_number; // from 1; 0 if the node is no constant address in a slot
    uint32_t offset;
} Place;

// What the accesses say about one offset of a slot.
typedef struct {
    Type narrowest;    // of those that start here
    uint32_t farthest; // end of those
    bool is_boundary;
    uint32_t variable; // the first that starts here or later
} Offset;

typedef struct {
    const Function *function;
    TypeSet refused;
    Arena *scratch;
    SlotVariables found;
    Place *places;    // by node
    Offset **offsets; // by slot
    Refs accesses;
} Finder;

static Type accessed_type(const Function *function, const Node *access) {
    return access->op == OP_LOAD ? access->type : node_at(function, access->args[0])->type;
}

static Place accessed_place(const Finder *finder, const Node *access) {
    return finder->places[access->args[access->op == OP_STORE]];
}

static void escape(Finder *finder, Ref ref) {
    if (finder->places[ref].slot_number) finder->found.is_promoted[finder->places[ref].slot_number - 1] = false;
}

static bool can_unmask(const Function *function, const Node *access) {
    Type type = accessed_type(function, access);
    Ref mask = predicate_part(function, access, PREDICATE_MASK);
    return is_vector(type) && !is_mask(type) && !is_scalable(type) && !(node_at(function, access->predicate)->flags) &&
           (!mask || node_at(function, mask)->type == mask_of(type));
}

static bool is_whole_access(const Finder *finder, const Node *node) {
    if ((node->op != OP_LOAD && node->op != OP_STORE) || node->flags & FLAG_VOLATILE) return false;
    if (node->predicate && !can_unmask(finder->function, node)) return false;
    Place place = accessed_place(finder, node);
    uint64_t size = stored_size(finder->function, accessed_type(finder->function, node));
    return place.slot_number && size &&
           place.offset + size <= finder->function->slots.items[place.slot_number - 1].size;
}

static void follow_addresses(Finder *finder, Ref ref) {
    const Function *function = finder->function;
    const Node *node = node_at(function, ref);
    if (node->op == OP_SLOT && node->aux < function->slots.count) finder->places[ref] = (Place){node->aux + 1, 0};
    if (node->block == NO_BLOCK) return;
    if (is_whole_access(finder, node)) {
        PUSH(finder->scratch, finder->accesses, ref);
        if (node->op == OP_STORE) escape(finder, node->args[0]);
        return;
    }
    Place base = finder->places[node->args[0]];
    const Node *step = node_at(function, node->args[1]);
    if (base.slot_number && node->op == OP_PTRADD && !node->predicate && step->op == OP_CONST) {
        uint64_t offset = base.offset + (uint64_t)const_signed(step);
        if (offset <= MAX_SLOT_BYTES) {
            finder->places[ref] = (Place){base.slot_number, (uint32_t)offset};
            return;
        }
    }
    for (unsigned i = 0; i < 3; i++) escape(finder, node->args[i]);
}

static void find_escapes(Finder *finder) {
    const Function *function = finder->function;
    for (uint32_t slot = 0; slot < function->slots.count; slot++)
        finder->found.is_promoted[slot] = function->slots.items[slot].size <= MAX_SLOT_BYTES;
    for (Ref ref = 1; ref < function->nodes.count; ref++) follow_addresses(finder, ref);
    FOR_EACH (const Block, block, function->blocks) {
        if (block->value < function->nodes.count) escape(finder, block->value);
        for (uint32_t edge = 0; edge < block->edges.count; edge++) {
            const Refs *args = &block->edges.items[edge].args;
            for (uint32_t i = 0; i < args->count; i++)
                if (args->items[i] < function->nodes.count) escape(finder, args->items[i]);
        }
    }
}

static void mark_boundaries(Finder *finder, const Node *access) {
    const Function *function = finder->function;
    Place place = accessed_place(finder, access);
    uint32_t slot = place.slot_number - 1;
    if (!finder->found.is_promoted[slot]) return;
    if (!finder->offsets[slot])
        finder->offsets[slot] = NEW_ZEROED(finder->scratch, Offset, function->slots.items[slot].size + 1);
    Type type = accessed_type(function, access);
    uint32_t size = stored_size(function, type);
    Offset *start = &finder->offsets[slot][place.offset];
    if (!start->narrowest || size < stored_size(function, start->narrowest)) start->narrowest = type;
    start->farthest = (uint32_t)max_of(start->farthest, place.offset + size);
    start->is_boundary = start[size].is_boundary = true;
}

// Bytes that no access takes by themselves, such as padding, become aligned integers.
static void cut_slot(Finder *finder, uint32_t slot, uint32_t size) {
    Offset *offsets = finder->offsets[slot];
    uint32_t reached = 0;
    for (uint32_t at = 0, end = 0; at < size;) {
        while (end <= at || (end < size && !offsets[end].is_boundary)) end++;
        reached = (uint32_t)max_of(reached, offsets[at].farthest);
        offsets[at].variable = finder->found.variables.count;
        if (at >= reached) {
            at = end;
            continue;
        }
        Type type = offsets[at].narrowest;
        if (!type || at + stored_size(finder->function, type) != end)
            type = integer_lane(8U << min_of(floor_log2(end - at), trailing_zeros(at | 8)));
        PUSH(finder->scratch, finder->found.variables, (Variable){type, slot, at});
        at += stored_size(finder->function, type);
    }
    offsets[size].variable = finder->found.variables.count;
}

// Whether shifts, or moves of whole lanes, can take the variable out of a value of the type and put it in.
static bool can_cover(const Finder *finder, Type type, uint32_t offset, const Variable *variable) {
    const Function *function = finder->function;
    if (type == variable->type) return true;
    if (lane_of(type) == LANE_I1 || lane_of(variable->type) == LANE_I1) return false;
    uint32_t lane_size = stored_size(function, lane_of(variable->type));
    if (!is_vector(type)) return is_power_of_two(stored_size(function, variable->type));
    if (type_in(vector_of(variable->type, 1), finder->refused)) return false;
    return (variable->offset - offset) % lane_size == 0 && stored_size(function, type) % lane_size == 0;
}

static void cover(Finder *finder, Ref ref) {
    const Function *function = finder->function;
    const Node *access = node_at(function, ref);
    Place place = accessed_place(finder, access);
    bool *is_promoted = &finder->found.is_promoted[place.slot_number - 1];
    if (!*is_promoted) return;
    Type type = accessed_type(function, access);
    const Offset *start = &finder->offsets[place.slot_number - 1][place.offset];
    VariableRange range = {start->variable, start[stored_size(function, type)].variable - start->variable};
    *is_promoted = range.count <= MAX_COVERED;
    for (uint32_t i = 0; i < range.count && *is_promoted; i++)
        *is_promoted = can_cover(finder, type, place.offset, &finder->found.variables.items[range.first + i]);
    finder->found.covered[ref] = range;
}

SlotVariables find_slot_variables(const Function *function, TypeSet refused, Arena *scratch) {
    Finder finder = {.function = function,
                     .refused = refused,
                     .scratch = scratch,
                     .found = {.covered = NEW_ZEROED(scratch, VariableRange, function->nodes.count),
                               .is_promoted = NEW_ARRAY(scratch, bool, function->slots.count)},
                     .places = NEW_ZEROED(scratch, Place, function->nodes.count),
                     .offsets = NEW_ZEROED(scratch, Offset *, function->slots.count)};
    SlotVariables *found = &finder.found;
    find_escapes(&finder);
    for (uint32_t i = 0; i < finder.accesses.count; i++)
        mark_boundaries(&finder, node_at(function, finder.accesses.items[i]));
    for (uint32_t slot = 0; slot < function->slots.count; slot++)
        if (finder.offsets[slot]) cut_slot(&finder, slot, function->slots.items[slot].size);
    for (uint32_t i = 0; i < finder.accesses.count; i++) cover(&finder, finder.accesses.items[i]);
    for (uint32_t i = 0; i < finder.accesses.count; i++) {
        const Node *access = node_at(function, finder.accesses.items[i]);
        if (!found->is_promoted[accessed_place(&finder, access).slot_number - 1])
            found->covered[finder.accesses.items[i]].count = 0;
        else if (access->predicate)
            found->has_predicate = true;
        else if (access->op == OP_STORE && finder.places[access->args[0]].slot_number)
            found->has_stored_address = true;
    }
    for (uint32_t slot = 0; slot < function->slots.count; slot++) found->has_promoted |= found->is_promoted[slot];
    return *found;
}
