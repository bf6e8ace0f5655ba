// The program's memory: separate objects with gaps between them, each with a record of its unspecified bits.
#include "ir/interpreter/interpreter.h"

#include <inttypes.h>

enum { FIRST_ADDRESS = 0x10000000, BUFFER_GAP = 0x10000, OBJECT_GAP = 64, WIDEST_BLOCK = 64 };

static uint64_t next_buffer_address(uint64_t address, size_t size) {
    return round_up(address + size, BUFFER_GAP) + BUFFER_GAP;
}

uint64_t buffer_address(const Buffer *buffers, uint32_t index) {
    uint64_t address = FIRST_ADDRESS;
    for (uint32_t i = 0; i < index; i++) address = next_buffer_address(address, buffers[i].size);
    return address;
}

static void place_region(Interpreter *interpreter, Region region) {
    if (region.address + region.size > low_bits(pointer_bits(interpreter->module) - 1))
        FAIL(interpreter, "the program's memory does not fit its address space");
    PUSH(interpreter->arena, interpreter->regions, region);
}

// The object gets no more alignment than it asks for, so that a false promise about it is caught.
uint64_t add_region(Interpreter *interpreter, Span span, uint64_t size, uint64_t alignment) {
    const Region *last = &interpreter->regions.items[interpreter->regions.count - 1];
    uint64_t address = round_up(last->address + last->size + 2 * (uint64_t)OBJECT_GAP, 2 * alignment) + alignment;
    place_region(interpreter, (Region){address, size, span.bytes, span.unknown, NULL});
    return address;
}

void lay_out_memory(Interpreter *interpreter) {
    const Execution *execution = interpreter->execution;
    const Module *module = interpreter->module;
    uint64_t address = FIRST_ADDRESS;
    for (uint32_t i = 0; i < execution->buffer_count; i++) {
        const Buffer *buffer = &execution->buffers[i];
        place_region(interpreter, (Region){address, buffer->size, buffer->bytes, buffer->unspecified, NULL});
        address = next_buffer_address(address, buffer->size);
    }
    place_region(interpreter, (Region){.address = address});
    interpreter->symbol_addresses = NEW_ZEROED(interpreter->arena, uint64_t, module->symbols.count);
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        const Data *data = symbol->data;
        if (symbol->alias || (!is_defined(symbol) && symbol->linkage == LINKAGE_WEAK)) continue;
        interpreter->symbol_addresses[id] =
            add_region(interpreter, (Span){0}, data ? data->size : 0,
                       data ? data->alignment : (uint32_t)max_of(symbol->alignment, 16));
        interpreter->regions.items[interpreter->regions.count - 1].symbol = symbol;
    }
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Alias *alias = symbol_at(module, id)->alias;
        if (alias)
            interpreter->symbol_addresses[id] = interpreter->symbol_addresses[alias->target] + (uint64_t)alias->offset;
    }
}

Region *region_before(Interpreter *interpreter, uint64_t address) {
    Region *regions = interpreter->regions.items;
    uint32_t low = 0, high = interpreter->regions.count, recent = interpreter->recent_region;
    if (recent < high && address - regions[recent].address < regions[recent].size) return &regions[recent];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (regions[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    interpreter->recent_region = low - 1;
    return low ? &regions[low - 1] : NULL;
}

static void fill_region(Interpreter *interpreter, Region *region) {
    if (!region->unknown) region->unknown = arena_zeroed(interpreter->arena, region->size);
    if (region->bytes) return;
    region->bytes = arena_zeroed(interpreter->arena, region->size);
    const Data *data = region->symbol ? region->symbol->data : NULL;
    if (data && data->bytes) memcpy(region->bytes, data->bytes, data->size);
    for (uint32_t i = 0; data && i < data->relocations.count; i++) {
        const Relocation *relocation = &data->relocations.items[i];
        uint64_t address = interpreter->symbol_addresses[relocation->symbol] + (uint64_t)relocation->addend;
        for (unsigned byte = 0; byte < pointer_bits(interpreter->module) / 8; byte++)
            region->bytes[relocation->offset + byte] = (uint8_t)(address >> 8 * byte);
    }
}

_Noreturn static void fail_outside(const Interpreter *interpreter, const Region *region, uint64_t address,
                                   uint64_t size, const char *verb) {
    if (!region || address - region->address > region->size + OBJECT_GAP)
        FAIL(interpreter, "a %s of %" PRIu64 " bytes at 0x%" PRIx64 " is outside every object", verb, size, address);
    if (region->symbol && !region->symbol->data)
        FAIL(interpreter, "a %s touches @%s, which is not data of this module", verb, region->symbol->name);
    FAIL(interpreter, "a %s of %" PRIu64 " bytes at offset %" PRIu64 " is outside %s%s, which has %" PRIu64 " bytes",
         verb, size, address - region->address, region->symbol ? "@" : "its buffer or slot",
         region->symbol ? region->symbol->name : "", region->size);
}

static bool holds(const Region *region, uint64_t address, uint64_t size) {
    return region && size <= region->size && address - region->address <= region->size - size;
}

Span find_span(Interpreter *interpreter, uint64_t address, uint64_t size, bool is_store) {
    Region *region = region_before(interpreter, address);
    if (!holds(region, address, size)) fail_outside(interpreter, region, address, size, is_store ? "store" : "load");
    if (is_store) interpreter->execution->stored_bytes += size;
    if (is_store && region->symbol && region->symbol->data && region->symbol->data->read_only)
        FAIL(interpreter, "a store to the constant @%s", region->symbol->name);
    if (!region->bytes || !region->unknown) fill_region(interpreter, region);
    return (Span){region->bytes + (address - region->address), region->unknown + (address - region->address)};
}

static Cell read_cell(Span span, size_t offset, unsigned size) {
    Cell cell = {0};
    while (size--)
        cell = (Cell){cell.bits << 8 | span.bytes[offset + size], cell.unknown << 8 | span.unknown[offset + size]};
    return cell;
}

static void write_cell(Span span, size_t offset, unsigned size, Cell cell) {
    for (unsigned i = 0; i < size; i++) {
        span.bytes[offset + i] = (uint8_t)(cell.bits >> 8 * i);
        span.unknown[offset + i] = (uint8_t)(cell.unknown >> 8 * i);
    }
}

static Cell read_bit(Span span, unsigned bit) {
    return (Cell){span.bytes[bit / 8] >> bit % 8 & 1, span.unknown[bit / 8] >> bit % 8 & 1};
}

static void write_bit(Span span, unsigned bit, Cell cell) {
    unsigned others = ~(1U << bit % 8);
    span.bytes[bit / 8] = (uint8_t)((span.bytes[bit / 8] & others) | cell.bits << bit % 8);
    span.unknown[bit / 8] = (uint8_t)((span.unknown[bit / 8] & others) | cell.unknown << bit % 8);
}

static void check_alignment(const Interpreter *interpreter, const Node *node, uint64_t address) {
    if (address & low_bits(node->access.align_log2))
        FAIL(interpreter, "the address 0x%" PRIx64 " of a '%s' is not a multiple of %u", address,
             generic_ops[node->op].name, 1U << node->access.align_log2);
}

// What an aligned load may read beside its object is unspecified. The result lasts until the next load.
static Span find_loaded_span(Interpreter *interpreter, const Node *node, uint64_t address, uint64_t size) {
    enum { MOST_BYTES = MAX_LANES * 8 };
    uint64_t block = (uint64_t)min_of(1 << node->access.align_log2, WIDEST_BLOCK);
    const Region *region = region_before(interpreter, address | (block - 1));
    if (!region || holds(region, address, size) || !region->size ||
        address + size > round_up(region->address + region->size, block))
        return find_span(interpreter, address, size, false);
    if (!interpreter->load_space) interpreter->load_space = arena_allocate(interpreter->arena, 2 * (size_t)MOST_BYTES);
    uint8_t *spare = interpreter->load_space;
    Span copy = {memset(spare, 0, size), memset(spare + size, 0xff, size)};
    uint64_t start = (uint64_t)max_of((int64_t)address, (int64_t)region->address);
    int64_t inside = min_of((int64_t)(address + size), (int64_t)(region->address + region->size)) - (int64_t)start;
    if (inside <= 0) return copy;
    Span part = find_span(interpreter, start, (uint64_t)inside, false);
    memcpy(copy.bytes + (start - address), part.bytes, (size_t)inside);
    memcpy(copy.unknown + (start - address), part.unknown, (size_t)inside);
    return copy;
}

static void load_whole(Interpreter *interpreter, const Node *node, uint64_t address, Cell *out) {
    Span span = find_loaded_span(interpreter, node, address, type_bytes(node->type));
    unsigned size = lane_bits(node->type) / 8;
    for (unsigned lane = 0; lane < lane_count(node->type); lane++)
        out[lane] = size ? read_cell(span, lane * size, size) : read_bit(span, lane);
}

static void store_whole(Interpreter *interpreter, Type type, const Cell *value, uint64_t address) {
    Span span = find_span(interpreter, address, type_bytes(type), true);
    unsigned size = lane_bits(type) / 8;
    if (!size) write_cell(span, type_bytes(type) - 1, 1, (Cell){0});
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        if (size)
            write_cell(span, lane * size, size, value[lane]);
        else
            write_bit(span, lane, value[lane]);
    }
}

// An access that goes lane by lane.
typedef struct {
    const Node *node;
    Type type, in_memory;
    uint64_t base;
    const Cell *steps; // the stride or the offsets; NULL if the lanes are consecutive
    Type step_type;
} LaneAccess;

static bool is_indexed(const Node *node) { return node->op == OP_GATHER || node->op == OP_SCATTER; }

static uint64_t lane_address(const Interpreter *interpreter, const LaneAccess *access, unsigned lane) {
    const Node *node = access->node;
    uint64_t ones = low_bits(pointer_bits(interpreter->module)), offset = lane * lane_bits(access->type) / 8;
    if (access->steps && (lane || is_indexed(node))) {
        Cell step = access->steps[is_indexed(node) ? lane : 0];
        offset = follow(interpreter, (Cell){step.bits, step.unknown & ones});
        if (!is_indexed(node) || node->access.signed_offsets)
            offset = (uint64_t)sign_extend(offset, lane_bits(access->step_type));
        offset = is_indexed(node) ? offset << node->access.scale_log2 : offset * lane;
    }
    check_alignment(interpreter, node, (access->base + (access->steps ? offset : 0)) & ones);
    return (access->base + offset) & ones;
}

static Cell load_lane(Interpreter *interpreter, const LaneAccess *access, unsigned lane) {
    unsigned size = type_bytes(access->in_memory);
    Span span = find_loaded_span(interpreter, access->node, lane_address(interpreter, access, lane), size);
    if (access->in_memory == LANE_I1) return read_bit(span, lane % 8);
    Cell cell = read_cell(span, 0, size);
    if (!is_indexed(access->node) || !access->node->access.sign_extends) return cell;
    uint64_t ones = lane_ones(access->type);
    return (Cell){(uint64_t)sign_extend(cell.bits, size * 8) & ones,
                  (uint64_t)sign_extend(cell.unknown, size * 8) & ones};
}

static void store_lane(Interpreter *interpreter, const LaneAccess *access, unsigned lane, Cell cell) {
    unsigned size = type_bytes(access->in_memory), count = lane_count(access->type);
    Span span = find_span(interpreter, lane_address(interpreter, access, lane), size, true);
    if (!is_mask(access->type)) {
        write_cell(span, 0, size, cell);
        return;
    }
    write_bit(span, lane % 8, cell);
    if (lane / 8 == count / 8) span.unknown[0] |= (uint8_t)~low_bits(count % 8);
}

// Any lane may have won, so the bits in which one differs from what is there now are unspecified.
static void blur_lane(Interpreter *interpreter, const LaneAccess *access, unsigned lane, Cell cell) {
    unsigned size = type_bytes(access->in_memory);
    Span span = find_span(interpreter, lane_address(interpreter, access, lane), size, true);
    write_cell(span, 0, size, choose((Cell){1, 1}, read_cell(span, 0, size), cell));
}

void run_access(Interpreter *interpreter, const Node *node, Cell *out) {
    bool is_store = generic_ops[node->op].traits & TRAIT_WRITES;
    const Cell *value = cells_of(interpreter, node->args[0]);
    Cell base = *cells_of(interpreter, node->args[is_store]);
    Type type = is_store ? running_node(interpreter, node->args[0])->type : node->type;
    Ref steps = node->args[is_store + 1];
    if (!steps && !node->predicate) {
        check_alignment(interpreter, node, follow(interpreter, base));
        if (is_store)
            store_whole(interpreter, type, value, base.bits);
        else
            load_whole(interpreter, node, base.bits, out);
        return;
    }
    // A constant in the place of the base may be narrower than an address.
    LaneAccess access = {
        node,
        type,
        is_indexed(node) && node->access.narrow_lane ? node->access.narrow_lane : lane_of(type),
        (uint64_t)sign_extend(base.bits, lane_bits(running_node(interpreter, node->args[is_store])->type)),
        steps ? cells_of(interpreter, steps) : NULL,
        running_node(interpreter, steps)->type};
    Activity activity = activity_of(interpreter, node);
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        bool is_on = follow(interpreter, is_active(&activity, lane));
        if (is_on) follow(interpreter, base);
        if (!is_store) out[lane] = is_on ? load_lane(interpreter, &access, lane) : inactive_cell(&activity, type, lane);
        if (is_store && is_on) store_lane(interpreter, &access, lane, value[lane]);
    }
    for (unsigned lane = 0; node->op == OP_SCATTER && node->flags & FLAG_UNORDERED && lane < lane_count(type); lane++)
        if (is_active(&activity, lane).bits) blur_lane(interpreter, &access, lane, value[lane]);
}

static uint64_t updated(Op op, uint64_t old, uint64_t operand) {
    return op == OP_ATOMIC_ADD   ? old + operand
           : op == OP_ATOMIC_AND ? old & operand
           : op == OP_ATOMIC_OR  ? old | operand
                                 : old ^ operand;
}

void run_atomic(Interpreter *interpreter, const Node *node, Cell *out) {
    const OpInfo *info = &generic_ops[node->op];
    Type type = node->type ? node->type : running_node(interpreter, node->args[0])->type;
    uint64_t address = follow(interpreter, *cells_of(interpreter, node->args[info->operand_count - 1]));
    unsigned size = type_bytes(type);
    if (address % size)
        FAIL(interpreter, "the address 0x%" PRIx64 " of an '%s' is not a multiple of %u", address, info->name, size);
    Span span = find_span(interpreter, address, size, node->op != OP_ATOMIC_LOAD);
    Cell old = read_cell(span, 0, size), next = *cells_of(interpreter, node->args[0]);
    if (node->type) *out = old;
    if (node->op == OP_ATOMIC_LOAD) return;
    if (node->op == OP_ATOMIC_REPLACE)
        next = follow(interpreter, old) == follow(interpreter, next) ? *cells_of(interpreter, node->args[1]) : old;
    else if (node->op >= OP_ATOMIC_ADD)
        next = (Cell){updated(node->op, old.bits, next.bits), old.unknown | next.unknown ? lane_ones(type) : 0};
    write_cell(span, 0, size, next);
}
