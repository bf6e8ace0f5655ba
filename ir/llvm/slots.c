// What can be said of a function's allocas once it is read: whether they need a canary, and which can share stack.
#include "ir/llvm/state.h"

#include <stdlib.h>

enum {
    DEFAULT_PROTECTED_SIZE = 8,
    LARGE_SLOT_BYTES = 256, // a smaller one whose address stays at home is better off in registers
    MAX_SHARERS = 2048,     // the largest slots; each block has a bit for each
    NOT_SHARED = MAX_SHARERS,
};

void ll_note_alloca(Reader *reader, LlvmType type, uint64_t count) {
    Scope *scope = &reader->scope;
    const Aggregate *aggregate = is_aggregate(type) ? aggregate_of(reader, type) : NULL;
    scope->has_array |= count != 1 || (aggregate && aggregate->has_array);
    uint64_t buffer = count != 1 ? count : aggregate ? aggregate->longest_buffer : 0;
    scope->longest_buffer = (uint64_t)max_of((int64_t)scope->longest_buffer, (int64_t)buffer);
}

void ll_note_lifetime(Reader *reader, Ref address, bool starts) {
    const Node *node = node_for(reader, address);
    if (node->op == OP_SLOT)
        PUSH(reader->scratch, reader->scope.markers, (Marker){reader->builder.block, node->aux, starts});
    else if (node->op != OP_UNDEF)
        reader->scope.keeps_slots_apart = true; // it could be any slot
}

typedef struct {
    uint32_t slot_number; // from 1; 0 if the node is no known place in a slot
    uint64_t offset;
} Place;

static bool stays_inside(const Function *function, const Node *access, Place place) {
    Type type = access->op == OP_LOAD ? access->type : node_at(function, access->args[0])->type;
    uint64_t size = function->slots.items[place.slot_number - 1].size;
    return place.offset < size && place.offset + (is_pointer(type) ? 1 : type_bytes(type)) <= size;
}

// By slot number: whether anything but a load or store at a constant place inside it uses its address.
static bool *find_exposed_slots(const Function *function, Arena *scratch) {
    bool *is_exposed = NEW_ZEROED(scratch, bool, function->slots.count + 1);
    Place *places = NEW_ZEROED(scratch, Place, function->nodes.count);
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op == OP_SLOT) places[ref].slot_number = node->aux + 1;
        if (node->block == NO_BLOCK) continue;
        const Node *step = node_at(function, node->args[1]);
        if (node->op == OP_PTRADD && step->op == OP_CONST) {
            places[ref] = places[node->args[0]];
            places[ref].offset += (uint64_t)const_signed(step);
            continue;
        }
        for (unsigned i = 0; i < 3; i++) {
            Place place = places[node->args[i]];
            bool is_address = (node->op == OP_LOAD && i == 0) || (node->op == OP_STORE && i == 1);
            if (place.slot_number && !(is_address && stays_inside(function, node, place)))
                is_exposed[place.slot_number] = true;
        }
    }
    FOR_EACH (const Block, block, function->blocks)
        for (uint32_t i = 0; i < block->edges.count; i++)
            FOR_EACH (const Ref, argument, block->edges.items[i].args) is_exposed[places[*argument].slot_number] = true;
    return is_exposed;
}

bool ll_needs_canary(Reader *reader, const Properties *properties) {
    const Scope *scope = &reader->scope;
    const Function *function = reader->builder.function;
    if (properties->protector == PROTECT_NONE || properties->protector == PROTECT_ALL) return properties->protector;
    if (properties->protector == PROTECT_BUFFERS)
        return scope->longest_buffer >=
               (properties->protected_size ? properties->protected_size : DEFAULT_PROTECTED_SIZE);
    if (scope->has_array || !scope->allocas.count) return scope->has_array;
    const bool *is_exposed = find_exposed_slots(function, reader->scratch);
    FOR_EACH (const uint32_t, slot, scope->allocas)
        if (is_exposed[*slot + 1]) return true;
    return false;
}

typedef struct {
    uint32_t size, slot;
} Sharer;

// Sets of sharers are arrays of `words` words.
typedef struct {
    Function *function;
    Arena *scratch;
    const Marker *markers;
    uint32_t marker_count, count, words;
    Sharer *sharers;        // largest first
    uint32_t *sharer_of;    // by slot
    uint32_t *first_marker; // by block; its markers are consecutive
    uint64_t *live_in;      // by block: those that may be live
    uint64_t *conflicts;    // by sharer: those that may be live when it starts
} Sharing;

static uint64_t *set_at(const Sharing *sharing, uint64_t *sets, uint32_t index) {
    return sets + (size_t)index * sharing->words;
}

static bool add_set(const Sharing *sharing, uint64_t *set, const uint64_t *more) {
    uint64_t news = 0;
    for (uint32_t i = 0; i < sharing->words; i++) {
        news |= more[i] & ~set[i];
        set[i] |= more[i];
    }
    return news;
}

static int compare_sharers(const void *first, const void *second) {
    const Sharer *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : (a->slot > b->slot) - (a->slot < b->slot);
}

// A slot that nothing starts is live throughout.
static void choose_sharers(Sharing *sharing) {
    const Function *function = sharing->function;
    const bool *is_exposed = find_exposed_slots(function, sharing->scratch);
    bool *is_started = NEW_ZEROED(sharing->scratch, bool, function->slots.count);
    for (uint32_t i = 0; i < sharing->marker_count; i++)
        is_started[sharing->markers[i].slot] |= sharing->markers[i].starts;
    sharing->sharers = NEW_ARRAY(sharing->scratch, Sharer, function->slots.count);
    sharing->sharer_of = NEW_ARRAY(sharing->scratch, uint32_t, function->slots.count);
    for (uint32_t slot = 0; slot < function->slots.count; slot++) {
        uint32_t size = function->slots.items[slot].size;
        sharing->sharer_of[slot] = NOT_SHARED;
        if (is_started[slot] && (is_exposed[slot + 1] || size > LARGE_SLOT_BYTES))
            sharing->sharers[sharing->count++] = (Sharer){size, slot};
    }
    qsort(sharing->sharers, sharing->count, sizeof(Sharer), compare_sharers);
    sharing->count = (uint32_t)min_of(sharing->count, MAX_SHARERS);
    sharing->words = (sharing->count + 63) / 64;
    for (uint32_t i = 0; i < sharing->count; i++) sharing->sharer_of[sharing->sharers[i].slot] = i;
}

static void pass_markers(const Sharing *sharing, BlockId block, uint64_t *live) {
    for (uint32_t i = sharing->first_marker[block]; i < sharing->marker_count && sharing->markers[i].block == block;
         i++) {
        uint32_t sharer = sharing->sharer_of[sharing->markers[i].slot];
        if (sharer == NOT_SHARED) continue;
        live[sharer / 64] &= ~(UINT64_C(1) << sharer % 64);
        if (!sharing->markers[i].starts) continue;
        add_set(sharing, set_at(sharing, sharing->conflicts, sharer), live);
        live[sharer / 64] |= UINT64_C(1) << sharer % 64;
    }
}

static void find_conflicts(Sharing *sharing) {
    const Function *function = sharing->function;
    uint32_t block_count = function->blocks.count;
    sharing->first_marker = NEW_ZEROED(sharing->scratch, uint32_t, block_count);
    for (uint32_t i = sharing->marker_count; i--;) sharing->first_marker[sharing->markers[i].block] = i;
    sharing->live_in = NEW_ZEROED(sharing->scratch, uint64_t, (size_t)block_count * sharing->words);
    sharing->conflicts = NEW_ZEROED(sharing->scratch, uint64_t, (size_t)sharing->count * sharing->words);
    bool *is_settled = NEW_ZEROED(sharing->scratch, bool, block_count);
    BlockId *queue = NEW_ARRAY(sharing->scratch, BlockId, block_count);
    for (BlockId id = 0; id < block_count; id++) queue[id] = id;
    for (uint64_t taken = 0, added = block_count, live[MAX_SHARERS / 64]; taken < added; taken++) {
        BlockId id = queue[taken % block_count];
        is_settled[id] = true;
        memcpy(live, set_at(sharing, sharing->live_in, id), sharing->words * sizeof *live);
        pass_markers(sharing, id, live);
        FOR_EACH (const Edge, edge, block_at(function, id)->edges) {
            if (edge->target == NO_BLOCK || !add_set(sharing, set_at(sharing, sharing->live_in, edge->target), live))
                continue;
            if (is_settled[edge->target]) queue[added++ % block_count] = edge->target;
            is_settled[edge->target] = false;
        }
    }
}

static bool sets_meet(const Sharing *sharing, const uint64_t *a, const uint64_t *b) {
    for (uint32_t i = 0; i < sharing->words; i++)
        if (a[i] & b[i]) return true;
    return false;
}

// Each sharer moves in with the first larger one that has room. Returns, by slot, the slot that holds it.
static uint32_t *choose_hosts(const Sharing *sharing) {
    Function *function = sharing->function;
    uint32_t *hosts = NEW_ARRAY(sharing->scratch, uint32_t, function->slots.count);
    for (uint32_t slot = 0; slot < function->slots.count; slot++) hosts[slot] = slot;
    uint64_t *tenants = NEW_ZEROED(sharing->scratch, uint64_t, (size_t)sharing->count * sharing->words);
    for (uint32_t i = 0; i < sharing->count; i++) {
        const uint64_t *own = set_at(sharing, sharing->conflicts, i);
        uint32_t host = 0, slot = sharing->sharers[i].slot;
        while (host < i && (hosts[sharing->sharers[host].slot] != sharing->sharers[host].slot ||
                            set_at(sharing, sharing->conflicts, host)[i / 64] >> i % 64 & 1 ||
                            sets_meet(sharing, set_at(sharing, tenants, host), own)))
            host++;
        set_at(sharing, tenants, host)[i / 64] |= UINT64_C(1) << i % 64;
        add_set(sharing, set_at(sharing, sharing->conflicts, host), own);
        Slot *shared = &function->slots.items[hosts[slot] = sharing->sharers[host].slot];
        shared->alignment = (uint32_t)max_of(shared->alignment, function->slots.items[slot].alignment);
    }
    return hosts;
}

void ll_share_slots(Reader *reader) {
    const Scope *scope = &reader->scope;
    Function *function = reader->builder.function;
    if (scope->keeps_slots_apart || scope->markers.count < 3) return;
    Sharing sharing = {function, reader->scratch, scope->markers.items, .marker_count = scope->markers.count};
    choose_sharers(&sharing);
    if (sharing.count < 2) return;
    find_conflicts(&sharing);
    const uint32_t *hosts = choose_hosts(&sharing);
    uint32_t *numbers = NEW_ARRAY(reader->scratch, uint32_t, function->slots.count), count = 0;
    for (uint32_t slot = 0; slot < function->slots.count; slot++) {
        numbers[slot] = count;
        if (hosts[slot] == slot) function->slots.items[count++] = function->slots.items[slot];
    }
    function->slots.count = count;
    FOR_EACH (Node, node, function->nodes)
        if (node->op == OP_SLOT) node->aux = numbers[hosts[node->aux]];
}
