// Intrinsics that access memory.
#include "ir/llvm/intrinsics.h"

enum {
    CHUNK_BYTES = 64,       // the most that one access of an inline copy moves
    MAX_INLINE_BYTES = 256, // longer copies are calls
};

// The arguments of the masked. and vp. accesses: a value if it is a store, an address, and then the rest.
typedef struct {
    Type type;
    Ref stored, address;
    unsigned address_index;
} Operands;

static Operands operands_of(Reader *reader, const IntrinsicCall *call) {
    unsigned index = is_void(call->type);
    LlvmType type = index ? call->values[0].type : call->type;
    if (is_mask(type.held)) ll_fail_type(reader, type, "lanes of at least one byte");
    return (Operands){type.held, index ? call->values[0].ref : 0, call->values[index].ref, index};
}

// A masked. load ends in its mask and pass-through, a masked. store in its mask, and a vp. access in a mask and length.
static Ref predicate_of(Reader *reader, const IntrinsicCall *call) {
    const Value *last = &call->values[call->count - 1];
    if (!is_vector(last->type.held)) return ll_trailing_predicate(reader, call);
    if (is_void(call->type)) return build_predicate(&reader->builder, last->ref, 0, 0);
    return build_predicate(&reader->builder, last[-1].ref, 0, last->ref);
}

// Adds the alignment, and the stored value or the loaded type. `alignment` holds where the call states none.
static Value finish_access(Reader *reader, const IntrinsicCall *call, Node node, const Operands *operands,
                           uint32_t alignment) {
    uint32_t stated = call->arguments[operands->address_index].attributes.alignment;
    node.access.align_log2 = (unsigned)min_of(floor_log2(stated ? stated : alignment), 15);
    if (operands->stored) {
        node.args[2] = node.args[1];
        node.args[1] = node.args[0];
        node.args[0] = operands->stored;
        ll_store_as_records(reader, &node);
    } else {
        node.type = operands->type;
    }
    return value_of(call->type, build(&reader->builder, &node));
}

static uint32_t lane_alignment(const Reader *reader, const Operands *operands) {
    return ll_alignment_of(reader, plain_type(lane_of(operands->type)));
}

static Value access_contiguous(Reader *reader, const IntrinsicCall *call) {
    Operands operands = operands_of(reader, call);
    Node node = {.op = call->op, .args = {operands.address}, .predicate = predicate_of(reader, call)};
    return finish_access(reader, call, node, &operands,
                         *call->intrinsic->name == 'v' ? lane_alignment(reader, &operands) : 1);
}

static Value access_strided(Reader *reader, const IntrinsicCall *call) {
    Operands operands = operands_of(reader, call);
    Value stride = ll_resize(reader, call->values[operands.address_index + 1], plain_type(address_lane(reader)), true);
    Node node = {.op = call->op, .args = {operands.address, stride.ref}, .predicate = predicate_of(reader, call)};
    return finish_access(reader, call, node, &operands, lane_alignment(reader, &operands));
}

// The scalar that is in every lane, or 0.
static Ref uniform_scalar(Builder *builder, Ref vector) {
    unsigned op = node_of(builder, vector)->op;
    return op == OP_SPLAT || op == OP_CONST ? build_extract(builder, vector, 0) : 0;
}

static bool is_extension(const Builder *builder, const Node *node) {
    return (node->op == OP_ZEXT || node->op == OP_SEXT) && !node->predicate &&
           !is_mask(type_of(builder, node->args[0]));
}

// Moves a shift and an extension of the offsets into the access.
static void narrow_offsets(const Builder *builder, Node *access) {
    const Node *offsets = node_of(builder, access->args[1]);
    if (offsets->op == OP_SHL && !offsets->predicate) {
        const Node *amount = node_of(builder, offsets->args[1]);
        if (amount->op == OP_CONST && const_bits(amount) <= 3) {
            access->access.scale_log2 = (unsigned)const_bits(amount);
            offsets = node_of(builder, access->args[1] = offsets->args[0]);
        }
    }
    if (offsets->op == OP_TRUNC && !offsets->predicate) { // of an index that was extended past a pointer's width
        const Node *wide = node_of(builder, offsets->args[0]);
        if (is_extension(builder, wide) && lane_bits(type_of(builder, wide->args[0])) <= lane_bits(offsets->type))
            offsets = wide;
    }
    access->access.signed_offsets = true;
    while (is_extension(builder, offsets) && (offsets->op == OP_ZEXT || access->access.signed_offsets)) {
        access->access.signed_offsets = offsets->op == OP_SEXT;
        offsets = node_of(builder, access->args[1] = offsets->args[0]);
    }
}

// Splits addresses that getelementptr made from one pointer into that base and offsets.
static bool split_addresses(Builder *builder, Ref addresses, Node *access) {
    Ref steps[4], base, offsets = 0;
    unsigned count = 0;
    for (; !(base = uniform_scalar(builder, addresses)); addresses = node_of(builder, addresses)->args[0]) {
        if (node_of(builder, addresses)->op != OP_PTRADD || count == COUNT_OF(steps)) return false;
        steps[count++] = node_of(builder, addresses)->args[1];
    }
    while (count--) {
        Ref uniform = uniform_scalar(builder, steps[count]);
        if (uniform)
            base = build_binary(builder, OP_PTRADD, base, uniform);
        else
            offsets = offsets ? build_binary(builder, OP_ADD, offsets, steps[count]) : steps[count];
    }
    access->args[0] = base;
    access->args[1] = offsets ? offsets : build_const(builder, with_lane(type_of(builder, addresses), LANE_I32), 0);
    narrow_offsets(builder, access);
    return true;
}

static Value access_scattered(Reader *reader, const IntrinsicCall *call) {
    Operands operands = operands_of(reader, call);
    Node node = {.op = call->op};
    if (!split_addresses(&reader->builder, operands.address, &node)) {
        node.args[0] = build_const(&reader->builder, address_lane(reader), 0);
        node.args[1] = operands.address;
    }
    node.predicate = predicate_of(reader, call);
    return finish_access(reader, call, node, &operands, lane_alignment(reader, &operands));
}

static Value access_packed(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Operands operands = operands_of(reader, call);
    Ref mask = call->values[operands.address_index + 1].ref;
    if (operands.stored) operands.stored = build_binary(builder, OP_COMPRESS, operands.stored, mask);
    Ref predicate = build_predicate(builder, 0, ll_count_active_lanes(reader, mask), 0);
    Value result = finish_access(
        reader, call, (Node){.op = call->op, .args = {operands.address}, .predicate = predicate}, &operands, 1);
    if (operands.stored) return result;
    result.ref = build_binary(builder, OP_EXPAND, result.ref, mask);
    return ll_select(reader, mask, result, call->values[2], 0);
}

static uint32_t alignment_of_argument(const IntrinsicCall *call, unsigned index) {
    uint32_t alignment = call->arguments[index].attributes.alignment;
    return alignment ? alignment : 1;
}

// The type of the next access of an inline copy or fill: a power of two of bytes.
static Type chunk_type(const Reader *reader, uint64_t left, uint32_t alignment) {
    unsigned bytes = 1U << floor_log2((uint64_t)min_of((int64_t)left, CHUNK_BYTES));
    unsigned scalar_bits = reader->machine ? reader->machine->integer_bits : 64;
    if (bytes * 8 <= scalar_bits) return integer_lane(bytes * 8);
    return alignment >= 4 ? vector_of(LANE_I32, bytes / 4) : vector_of(LANE_I8, bytes);
}

static bool is_short(const Reader *reader, Value size) {
    return is_known(reader, size) && known_bits_of(reader, size) <= MAX_INLINE_BYTES;
}

static void call_runtime(Reader *reader, const IntrinsicCall *call, Ref second, const char *name, Helper helper) {
    Ref arguments[] = {call->values[0].ref, second,
                       ll_resize(reader, call->values[2], plain_type(address_lane(reader)), false).ref};
    if (strstr(call->intrinsic->name, ".inline") || (reader->machine && !reader->machine->has_c_library))
        ll_call_by_name(reader, ll_use_helper(reader, helper), arguments, 3);
    else
        ll_call_by_name(reader, name, arguments, 3);
}

// All loads come before all stores, in case the two overlap.
static Value copy_memory(Reader *reader, const IntrinsicCall *call) {
    if (!is_short(reader, call->values[2])) {
        call_runtime(reader, call, call->values[1].ref, strcmp(call->intrinsic->name, "memmove") ? "memcpy" : "memmove",
                     HELPER_COPY);
        return (Value){0};
    }
    uint64_t size = known_bits_of(reader, call->values[2]);
    uint32_t to = alignment_of_argument(call, 0), from = alignment_of_argument(call, 1);
    unsigned flags = known_bits_of(reader, call->values[3]) ? FLAG_VOLATILE : 0;
    Ref chunks[MAX_INLINE_BYTES / CHUNK_BYTES + 8];
    for (int stores = 0; stores < 2; stores++) {
        Ref *chunk = chunks;
        for (uint64_t done = 0; done < size; chunk++) {
            Type type = chunk_type(reader, size - done, (uint32_t)min_of(to, from));
            if (stores)
                ll_access(reader, type, *chunk, call->values[0].ref, done, to, flags);
            else
                *chunk = ll_access(reader, type, 0, call->values[1].ref, done, from, flags);
            done += type_bytes(type);
        }
    }
    return (Value){0};
}

static Value fill_memory(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    require_type(reader, call->values[1].type, plain_type(LANE_I8));
    Ref byte = call->values[1].ref;
    if (!is_short(reader, call->values[2])) {
        call_runtime(reader, call, build_cast(builder, OP_ZEXT, LANE_I32, byte), "memset", HELPER_FILL);
        return (Value){0};
    }
    uint64_t size = known_bits_of(reader, call->values[2]);
    uint32_t alignment = alignment_of_argument(call, 0);
    unsigned flags = known_bits_of(reader, call->values[3]) ? FLAG_VOLATILE : 0;
    for (uint64_t done = 0; done < size;) {
        Type type = chunk_type(reader, size - done, alignment);
        Lane lane = lane_of(type);
        Ref pattern = build_binary(builder, OP_MUL, build_cast(builder, OP_ZEXT, lane, byte),
                                   build_const(builder, lane, UINT64_C(0x0101010101010101)));
        ll_access(reader, type, build_cast(builder, OP_SPLAT, type, pattern), call->values[0].ref, done, alignment,
                  flags);
        done += type_bytes(type);
    }
    return (Value){0};
}

static bool is_widened_table(const Reader *reader, Ref address) {
    const Node *node = node_for(reader, address);
    return node->op == OP_SYMBOL && node->aux < reader->widened_tables.count && reader->widened_tables.items[node->aux];
}

static Value load_relative(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Lane word = address_lane(reader);
    Ref table = call->values[0].ref, offset = ll_resize(reader, call->values[1], plain_type(word), true).ref;
    if (is_widened_table(reader, table)) {
        offset = build_binary(builder, OP_SHL, offset, build_const(builder, word, word == LANE_I64));
        Ref entry = build_binary(builder, OP_PTRADD, table, offset);
        return plain_value(reader, ll_access(reader, LANE_PTR, 0, entry, 0, type_bytes(word), 0));
    }
    Ref distance = ll_access(reader, LANE_I32, 0, build_binary(builder, OP_PTRADD, table, offset), 0, 4, 0);
    return plain_value(reader, build_binary(builder, OP_PTRADD, table, build_resize(builder, word, distance, true)));
}

const Intrinsic ll_memory_intrinsics[] = {
    {"masked.load", "w pmR", access_contiguous, OP_LOAD},
    {"masked.store", "- wpm", access_contiguous, OP_STORE},
    {"masked.gather", "w qmR", access_scattered, OP_GATHER},
    {"masked.scatter", "- wqm", access_scattered, OP_SCATTER},
    {"masked.expandload", "w pmR", access_packed, OP_LOAD},
    {"masked.compressstore", "- wpm", access_packed, OP_STORE},
    {"vp.load", "w pmn", access_contiguous, OP_LOAD},
    {"vp.store", "- wpmn", access_contiguous, OP_STORE},
    {"vp.gather", "w qmn", access_scattered, OP_GATHER},
    {"vp.scatter", "- wqmn", access_scattered, OP_SCATTER},
    {"vp.strided.load", "w pnmn", access_strided, OP_LOAD_STRIDED},
    {"vp.strided.store", "- wpnmn", access_strided, OP_STORE_STRIDED},
    {"memcpy", "- ppnk", copy_memory, 0},
    {"memcpy.inline", "- ppnk", copy_memory, 0},
    {"memmove", "- ppnk", copy_memory, 0},
    {"memset", "- pnnk", fill_memory, 0},
    {"memset.inline", "- pnnk", fill_memory, 0},
    {"load.relative", "p pn", load_relative, 0},
    {0},
};
