// Values that cross an edge or a call travel as their legal parts, and are put together again on the other side.
#include "ir/module.h"
#include "legalize/legalizer.h"

typedef enum { FORM_WHOLE, FORM_CONVERTED, FORM_APART, FORM_LANES, FORM_WORDS, FORM_HALVES } Form;

typedef enum { CROSSES_EDGE, CROSSES_CALL, CROSSES_LLVM_CALL } Crossing;

// An unnamed argument is read by va_arg, which follows the convention's document even where LLVM's calls do not.
static Crossing call_crossing(const Builder *builder, unsigned flags) {
    return builder->function->module->is_from_llvm && !(flags & FLAG_VARIADIC) ? CROSSES_LLVM_CALL : CROSSES_CALL;
}

// What the calling convention makes of a type. A bool is a whole word of 0 or 1, where an i1 has junk above its bit.
// Scalars on another processor are passed by that one's compiler.
static Type passed_type(const Machine *machine, Type type, Crossing crossing) {
    if (crossing == CROSSES_EDGE) return type;
    if (type == LANE_I1 && !machine->has_remote_lanes)
        return machine->extends_to_64 ? LANE_I64 : integer_lane((unsigned)min_of(machine->integer_bits, 32));
    if (is_mask(type) && machine->passes_masks_in_lanes) return with_integer_lanes(type, default_mask_bits(type));
    if (!machine->passed_vector || !is_vector(type) || is_mask(type)) return type;
    return machine->passed_vector(type, crossing == CROSSES_LLVM_CALL);
}

// Between bf16 and the f32 whose upper half it is. Unlike a conversion, this leaves a NaN as it is.
static Ref shift_bfloat(Builder *builder, Ref value, Type to) {
    Ref bits = build_cast(builder, OP_BITCAST, as_integer(type_of(builder, value)), value);
    if (lane_of(to) == LANE_BF16) bits = build_with_number(builder, OP_LSHR, bits, 16);
    bits = build_resize(builder, as_integer(to), bits, false);
    if (lane_of(to) != LANE_BF16) bits = build_with_number(builder, OP_SHL, bits, 16);
    return build_cast(builder, OP_BITCAST, to, bits);
}

// To a passed type, or back.
static Ref convert(Builder *builder, Ref value, Type to) {
    Type from = type_of(builder, value);
    if (lane_count(to) == lane_count(from))
        return is_float(to) ? shift_bfloat(builder, value, to) : build_resize(builder, to, value, is_mask(from));
    if (lane_of(to) != lane_of(from)) return build_cast(builder, OP_BITCAST, to, value);
    if (lane_count(to) < lane_count(from)) return build_slice(builder, value, 0, lane_count(to));
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, lane_count(to));
    for (unsigned i = 0; i < lane_count(to); i++) picks[i] = (int16_t)(i < lane_count(from) ? (int)i : ANY_LANE);
    return build_shuffle(builder, value, 0, picks, lane_count(to));
}

// Makes a record of the parts that a parameter or an argument has become. LLVM keeps together only those of a vector
// that could be a record's member. Of any other, the first alone is one, for the sake of its alignment.
static void group_parts(const Builder *builder, Node *first, const Node *whole, Type type, uint32_t part_count) {
    bool is_record = whole->flags & FLAG_RECORD;
    first->flags &= ~FLAG_RECORD;
    if (part_count == 1 ? !is_record : !builder->machine->groups_arguments || is_mask(type)) return;
    bool stays_together =
        type_bits(type) == 64 || type_bits(type) == 128 || call_crossing(builder, whole->flags) == CROSSES_CALL;
    uint32_t count = is_record ? part_count * byval_size(whole) : stays_together ? part_count : 1;
    uint64_t alignment = is_record ? byval_alignment(whole) : ceil_power_of_two(type_bytes(type));
    first->flags |= FLAG_RECORD;
    first->aux = byval_aux(count, floor_log2(alignment));
}

static Form form_of(Builder *builder, Type type, Crossing crossing) {
    const Machine *machine = builder->machine;
    unsigned actions = legalizer_of(builder)->actions;
    if (type_in(type, machine->refused)) refuse_values(builder, type);
    if (is_mask(type) && has_mask_in_lanes(machine, type) && actions & LEGALIZE_MASKS) return FORM_LANES;
    if (!(actions & LEGALIZE_TYPES)) return FORM_WHOLE;
    Type passed = passed_type(machine, type, crossing);
    if (passed != type) return is_vector(passed) == is_vector(type) ? FORM_CONVERTED : FORM_APART;
    return fits_register(machine, type) ? FORM_WHOLE : needs_pair(machine, type) ? FORM_WORDS : FORM_HALVES;
}

static unsigned mask_bits(Builder *builder, Ref old_param, Type type) {
    const uint8_t *chosen = legalizer_of(builder)->param_mask_bits;
    return chosen && chosen[old_param] ? chosen[old_param] : default_mask_bits(type);
}

// Each part is a parameter of the current block, or else the next result of `call`.
static Ref assemble(Builder *builder, Ref old_param, Ref call, Type type) {
    Crossing crossing = call || !builder->block ? call_crossing(builder, 0) : CROSSES_EDGE;
    switch (form_of(builder, type, crossing)) {
    case FORM_CONVERTED:
        return convert(builder, assemble(builder, 0, call, passed_type(builder->machine, type, crossing)), type);
    case FORM_APART: {
        Ref vector = build_undef(builder, type);
        for (unsigned i = 0; i < lane_count(type); i++)
            vector = build_insert(builder, vector, assemble(builder, 0, call, lane_of(type)), i);
        return vector;
    }
    case FORM_LANES:
        return build_cast(builder, OP_TOMASK, type,
                          assemble(builder, 0, call, with_integer_lanes(type, mask_bits(builder, old_param, type))));
    case FORM_WORDS: {
        Ref low = assemble(builder, 0, call, narrower_lanes(type)),
            high = assemble(builder, 0, call, narrower_lanes(type));
        return build_op(builder, OP_PAIR, type, low, high, 0, 0);
    }
    case FORM_HALVES: {
        unsigned count = low_lane_count(least_lanes(type));
        Ref low = assemble(builder, 0, call, with_least_lanes(type, count));
        return build_join(builder, low, assemble(builder, 0, call, with_least_lanes(type, least_lanes(type) - count)));
    }
    default:
        if (!call) return build_param(builder, builder->block, type);
        return build_verbatim(
            builder,
            &(Node){.op = OP_RESULT, .type = type, .args = {call}, .aux = legalizer_of(builder)->result_count++});
    }
}

Ref receive_param(Rewrite *rewrite, Ref old_param, Type type) {
    Builder *builder = &rewrite->builder;
    const Refs *params = &block_at(builder->function, 0)->params;
    uint32_t first = params->count;
    Ref value = assemble(builder, old_param, 0, type);
    if (params->count > first)
        group_parts(builder, node_at(builder->function, params->items[first]), node_at(&rewrite->old, old_param), type,
                    params->count - first);
    return value;
}

static void take_apart(Builder *builder, Ref old_param, Crossing crossing, Ref value, Refs *parts) {
    Type type = type_of(builder, value);
    switch (form_of(builder, type, crossing)) {
    case FORM_CONVERTED:
        take_apart(builder, 0, crossing, convert(builder, value, passed_type(builder->machine, type, crossing)), parts);
        break;
    case FORM_APART:
        for (unsigned i = 0; i < lane_count(type); i++)
            take_apart(builder, 0, crossing, build_extract(builder, value, i), parts);
        break;
    case FORM_LANES:
        take_apart(builder, 0, crossing, mask_as_lanes(builder, value, mask_bits(builder, old_param, type)), parts);
        break;
    case FORM_WORDS:
        take_apart(builder, 0, crossing, low_word(builder, value), parts);
        take_apart(builder, 0, crossing, high_word(builder, value), parts);
        break;
    case FORM_HALVES:
        take_apart(builder, 0, crossing, low_lanes(builder, value), parts);
        take_apart(builder, 0, crossing, high_lanes(builder, value), parts);
        break;
    default: PUSH(builder->function->arena, *parts, value);
    }
}

void send_value(Rewrite *rewrite, Ref old_param, Ref value, Refs *args) {
    take_apart(&rewrite->builder, old_param, old_param ? CROSSES_EDGE : call_crossing(&rewrite->builder, 0), value,
               args);
}

// The copy is one instruction for each word, and is on the stack twice, so a larger one would overflow a usual stack.
enum { MAX_COPIED_BYTES = 4 << 20 };

// Copies a byval argument into a slot of whole words, which the selector can then pass as the ABI wants.
static Ref copy_for_callee(Builder *builder, const Node *argument) {
    Ref source = argument->args[0];
    uint32_t size = byval_size(argument), word = builder->machine->pointer_bits / 8;
    const Node *address = node_of(builder, source);
    if (address->op == OP_SLOT && builder->function->slots.items[address->aux].is_argument) return source;
    if (size > MAX_COPIED_BYTES)
        fail_at(builder->scratch->failure, builder->line, 0, "a byval argument is larger than the limit of 4 MiB");
    uint32_t slot =
        add_slot(builder->function, (uint32_t)round_up(size, word), (uint32_t)max_of(byval_alignment(argument), word));
    builder->function->slots.items[slot].is_argument = true;
    Ref copy = build_verbatim(builder, &(Node){.op = OP_SLOT, .type = address->type, .aux = slot});
    for (uint32_t done = 0, step = word; done < size; done += step) {
        while (step > size - done) step /= 2;
        Access access = {.align_log2 = floor_log2((uint64_t)min_of(step, byval_alignment(argument)))};
        Ref piece = build(builder, &(Node){.op = OP_LOAD,
                                           .type = integer_lane(step * 8),
                                           .args = {offset_address(builder, source, done)},
                                           .access = access});
        build(builder, &(Node){.op = OP_STORE, .args = {piece, offset_address(builder, copy, done)}, .access = access});
    }
    return copy;
}

Ref legalize_argument(Builder *builder, const Node *node) {
    Refs parts = {0};
    take_apart(builder, 0, call_crossing(builder, node->flags),
               node->flags & FLAG_BYVAL ? copy_for_callee(builder, node) : node->args[0], &parts);
    Node argument = *node;
    group_parts(builder, &argument, node, type_of(builder, node->args[0]), parts.count);
    for (uint32_t i = 0; i < parts.count; i++) {
        argument.args[0] = parts.items[i];
        if (i) argument.flags &= ~FLAG_RECORD;
        argument.args[1] = build_verbatim(builder, &argument);
    }
    return argument.args[1];
}

// The results of a call follow it in order.
Ref legalize_result(Builder *builder, const Node *node) {
    Legalizer *legalizer = legalizer_of(builder);
    if (legalizer->last_call != node->args[0]) legalizer->result_count = 0;
    legalizer->last_call = node->args[0];
    return assemble(builder, 0, node->args[0], node->type);
}
