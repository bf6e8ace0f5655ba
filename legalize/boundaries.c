// Values that cross an edge or a call travel as their legal parts, and are put together again on the other side.
#include "legalize/legalizer.h"

enum { MAX_RECORD_ALIGNMENT = 16 };

typedef enum { FORM_WHOLE, FORM_LANES, FORM_WORDS, FORM_HALVES, FORM_BYTES } Form;

// Whether a vector lies otherwise in registers than C's calls want it.
static bool needs_repacking(const Machine *machine, Type type) {
    if (!machine->groups_arguments || !is_vector(type) || is_mask(type)) return false;
    return needs_pair(machine, type) || (pads_lanes(machine, type) && type_bits(type) == 64);
}

// Makes a record of the parts that a parameter or an argument has become.
static void group_parts(Node *first, const Node *whole, Type type, uint32_t part_count) {
    bool is_record = whole->flags & FLAG_RECORD;
    if (is_mask(type) || (part_count < 2 && !is_record)) return;
    unsigned alignment = (unsigned)min_of(type_bytes(type), MAX_RECORD_ALIGNMENT);
    if (is_record) alignment = (unsigned)max_of(alignment, byval_alignment(whole));
    first->flags |= FLAG_RECORD;
    first->aux = byval_aux(part_count * (is_record ? byval_size(whole) : 1), floor_log2(alignment));
}

static Form form_of(Builder *builder, Type type, bool is_for_call) {
    const Machine *machine = builder->machine;
    unsigned actions = legalizer_of(builder)->actions;
    if (type_in(type, machine->refused))
        fail_at(builder->scratch->failure, builder->line, 0, "%s does not support values of %s", machine->name,
                type_name(type).text);
    if (is_mask(type) && machine->masks == MASKS_IN_LANES && actions & LEGALIZE_MASKS) return FORM_LANES;
    if (actions & LEGALIZE_TYPES && is_for_call && needs_repacking(machine, type)) return FORM_BYTES;
    if (!(actions & LEGALIZE_TYPES) || fits_register(machine, type)) return FORM_WHOLE;
    return needs_pair(machine, type) ? FORM_WORDS : FORM_HALVES;
}

static unsigned mask_bits(Builder *builder, Ref old_param, Type type) {
    const uint8_t *chosen = legalizer_of(builder)->param_mask_bits;
    return chosen && chosen[old_param] ? chosen[old_param] : default_mask_bits(type);
}

// Each part is a parameter of the current block, or else the next result of `call`.
static Ref assemble(Builder *builder, Ref old_param, Ref call, Type type) {
    switch (form_of(builder, type, !old_param || !builder->block)) {
    case FORM_BYTES: return build_cast(builder, OP_BITCAST, type, assemble(builder, 0, call, recut(type, LANE_I32)));
    case FORM_LANES:
        return build_cast(builder, OP_TOMASK, type,
                          assemble(builder, 0, call, with_integer_lanes(type, mask_bits(builder, old_param, type))));
    case FORM_WORDS: {
        Ref low = assemble(builder, 0, call, narrower_lanes(type)),
            high = assemble(builder, 0, call, narrower_lanes(type));
        return build_op(builder, OP_PAIR, type, low, high, 0, 0);
    }
    case FORM_HALVES: {
        unsigned count = low_lane_count(lane_count(type));
        Ref low = assemble(builder, 0, call, vector_of(type, count));
        return build_concat(builder, low, assemble(builder, 0, call, vector_of(type, lane_count(type) - count)));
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
    if (params->count > first && builder->machine->groups_arguments)
        group_parts(node_at(builder->function, params->items[first]), node_at(&rewrite->old, old_param), type,
                    params->count - first);
    return value;
}

void send_value(Rewrite *rewrite, Ref old_param, Ref value, Refs *args) {
    Builder *builder = &rewrite->builder;
    Type type = type_of(builder, value);
    switch (form_of(builder, type, !old_param)) {
    case FORM_BYTES: send_value(rewrite, 0, build_cast(builder, OP_BITCAST, recut(type, LANE_I32), value), args); break;
    case FORM_LANES:
        send_value(rewrite, 0, mask_as_lanes(builder, value, mask_bits(builder, old_param, type)), args);
        break;
    case FORM_WORDS:
        send_value(rewrite, 0, low_word(builder, value), args);
        send_value(rewrite, 0, high_word(builder, value), args);
        break;
    case FORM_HALVES:
        send_value(rewrite, 0, low_lanes(builder, value), args);
        send_value(rewrite, 0, high_lanes(builder, value), args);
        break;
    default: PUSH(builder->function->arena, *args, value);
    }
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
    send_value(&legalizer_of(builder)->rewrite, 0,
               node->flags & FLAG_BYVAL ? copy_for_callee(builder, node) : node->args[0], &parts);
    Node argument = *node;
    if (parts.count > 1) argument.flags &= ~FLAG_RECORD;
    for (uint32_t i = 0; i < parts.count; i++) {
        argument.args[0] = parts.items[i];
        if (i) argument.flags &= ~FLAG_RECORD;
        if (!i && builder->machine->groups_arguments)
            group_parts(&argument, node, type_of(builder, node->args[0]), parts.count);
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
