#include "codegen/operands.h"

#include "codegen/selector.h"
#include "legalize/lengths.h"

typedef struct {
    Ref base, index;
    unsigned scale_log2;
    IndexExtension extension;
    int64_t offset;
} Address;

static bool is_plain(const Node *node, Op op) { return node->op == op && !node->predicate; }

// Arithmetic that was hoisted out of the loop stays there.
static bool is_in_this_loop(const Selector *selector, const Node *node) {
    const BlockFacts *blocks = selector->code->cfg->blocks;
    return node->block == NO_BLOCK || blocks[node->block].loop == blocks[selector->builder.block].loop;
}

// If `node` adds a constant that the mode can hold, moves that into the offset.
static bool take_offset(const Selector *selector, const Node *node, const AddressMode *mode, unsigned bytes,
                        Address *address) {
    if (!is_plain(node, OP_ADD) || selected_node(selector, node->args[1])->op != OP_CONST) return false;
    int64_t constant = sign_extend(const_bits(selected_node(selector, node->args[1])), lane_bits(node->type));
    if (!fits_signed(constant, 32) || !offset_fits(mode, address->offset + constant, bytes)) return false;
    address->offset += constant;
    address->base = node->args[0];
    return true;
}

// The log2 of the scale if `value` is a shift that the mode can do, else 0.
static inline unsigned scale_of(const Selector *selector, Ref value, const AddressMode *mode, unsigned bytes) {
    const Node *node = selected_node(selector, value);
    if (!is_plain(node, OP_SHL) || !is_in_this_loop(selector, node)) return 0;
    const Node *count = selected_node(selector, node->args[1]);
    if (count->op != OP_CONST || const_bits(count) > 4) return 0;
    unsigned scale = 1U << const_bits(count);
    return mode->scales & scale && (!mode->offset_is_scaled || scale == bytes) ? (unsigned)const_bits(count) : 0;
}

static IndexExtension extension_of(const Selector *selector, Ref value, const AddressMode *mode) {
    const Node *node = selected_node(selector, value);
    if (!mode->extends_index || !(is_plain(node, OP_ZEXT) || is_plain(node, OP_SEXT))) return INDEX_WHOLE;
    if (!is_in_this_loop(selector, node)) return INDEX_WHOLE;
    const Node *source = selected_node(selector, node->args[0]);
    // A load or a lane move extends its result for free.
    if (lane_bits(source->type) * 2 != lane_bits(node->type) || source->op == OP_LOAD) return INDEX_WHOLE;
    return node->op == OP_ZEXT ? INDEX_UNSIGNED : INDEX_SIGNED;
}

static bool take_index(const Selector *selector, const Node *node, const AddressMode *mode, unsigned bytes,
                       Address *address) {
    if (!is_plain(node, OP_ADD) || !mode->scales || (mode->index_excludes_offset && address->offset)) return false;
    unsigned first = scale_of(selector, node->args[0], mode, bytes),
             second = scale_of(selector, node->args[1], mode, bytes);
    bool swap = first > second || selected_node(selector, node->args[1])->op == OP_SLOT;
    address->base = node->args[swap];
    address->index = node->args[!swap];
    address->scale_log2 = swap ? first : second;
    if (address->scale_log2) address->index = selected_node(selector, address->index)->args[0];
    address->extension = extension_of(selector, address->index, mode);
    if (address->extension) address->index = selected_node(selector, address->index)->args[0];
    return true;
}

static Operand finish_address(Selector *selector, const Address *address, const Node *base, const AddressMode *mode) {
    Operand operand = {.kind = OPERAND_ADDRESS,
                       .scale_log2 = address->scale_log2,
                       .extension = address->extension,
                       .type = pointer_type(selector),
                       .number = address->offset};
    if (address->index) operand.index = vreg_for(selector, address->index);
    bool is_near_symbol = base->op == OP_SYMBOL && !address->index && fits_signed(address->offset, 24);
    bool takes_slot = mode->slots && !(address->index && mode->index_excludes_offset);
    if (base->op == OP_SLOT && (takes_slot || !address->base)) {
        operand.base = BASE_SLOT;
        operand.id = base->aux;
    } else if (is_near_symbol && mode->symbols && is_local_symbol(&selector->builder, base)) {
        operand.base = BASE_SYMBOL;
        operand.id = base->aux;
    } else {
        operand.vreg = vreg_for(selector, address->base);
    }
    return operand;
}

static Operand match_address(Selector *selector, Address address, const Node *node, const AddressMode *mode,
                             unsigned bytes) {
    while (take_offset(selector, node, mode, bytes, &address)) node = selected_node(selector, address.base);
    if (is_in_this_loop(selector, node) && take_index(selector, node, mode, bytes, &address)) {
        node = selected_node(selector, address.base);
        while (!mode->index_excludes_offset && take_offset(selector, node, mode, bytes, &address))
            node = selected_node(selector, address.base);
    }
    return finish_address(selector, &address, node, mode);
}

Operand address_operand_in(Selector *selector, Ref address, unsigned mode, unsigned bytes) {
    Operand operand = match_address(selector, (Address){.base = address}, selected_node(selector, address),
                                    &selector->target->address_modes[mode], bytes);
    operand.mode = mode;
    operand.memory_bytes = (uint8_t)bytes;
    return operand;
}

Operand computed_address(Selector *selector, const Node *node) {
    return match_address(selector, (Address){0}, node, &selector->target->address_modes[0], 1);
}

// The bytes that an instruction on a whole register of this type reads.
static unsigned operand_bytes(const Target *target, Type type) {
    if (!is_vector(type)) return (unsigned)max_of(type_bytes(type), 4);
    return (unsigned)max_of(register_bytes(target, type), class_at(target, class_for(target, type))->views[0].bits / 8);
}

// The load that can stand for the value, or NULL.
static inline const Node *foldable_load(Selector *selector, Ref value) {
    while (selected_node(selector, value)->op == OP_BITCAST && can_fold(selector, value))
        value = selected_node(selector, value)->args[0];
    const Node *node = selected_node(selector, value);
    return is_plain(node, OP_LOAD) && can_fold(selector, value) ? node : NULL;
}

static inline Operand register_or_load(Selector *selector, Ref value, unsigned bytes, bool commutes) {
    const Node *load = foldable_load(selector, value);
    if (load && type_bytes(load->type) >= bytes) return address_operand_in(selector, load->args[0], 0, bytes);
    VReg vreg = vreg_for(selector, value);
    return (Operand){.commutes = commutes,
                     .memory_bytes = (uint8_t)bytes,
                     .type = selector->code->vregs.items[vreg].type,
                     .vreg = vreg};
}

Operand register_or_bytes(Selector *selector, Ref value, unsigned bytes) {
    return register_or_load(selector, value, bytes, false);
}

Operand register_or_memory(Selector *selector, Ref value) {
    return register_or_load(selector, value, operand_bytes(selector->target, selected_node(selector, value)->type),
                            false);
}

Operand either_or_memory(Selector *selector, Ref value) {
    return register_or_load(selector, value, operand_bytes(selector->target, selected_node(selector, value)->type),
                            has_trait(source_of(selector), selected_node(selector, selector->root), TRAIT_COMMUTES));
}

static PoolEntry lay_out_constant(Selector *selector, const Node *constant) {
    const Target *target = selector->target;
    Type type = constant->type;
    unsigned size = operand_bytes(target, is_vector(type) ? type : vector_of(type, 1));
    if (is_mask(type)) size = (unsigned)max_of((int64_t)ceil_power_of_two(type_bytes(type)), 4);
    uint8_t *bytes = NEW_ZEROED(selector->code->arena, uint8_t, size);
    unsigned step = (unsigned)max_of(is_vector(type) ? held_lane_bits(&target->machine, type) : lane_bits(type), 8) / 8;
    if (constant->op == OP_CONST && !is_mask(type)) {
        write_little_endian(bytes, const_bits(constant), step);
        for (unsigned done = step; done < size; done *= 2) memcpy(bytes + done, bytes, done);
        return (PoolEntry){bytes, size};
    }
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        uint64_t bits = constant_lane(source_of(selector), constant, lane);
        if (is_mask(type))
            bytes[lane / 8] |= (uint8_t)(bits << lane % 8);
        else
            write_little_endian(bytes + lane * step, bits, step);
    }
    return (PoolEntry){bytes, size};
}

static Operand add_to_pool(Selector *selector, PoolEntry entry) {
    MFunction *code = selector->code;
    PUSH(code->arena, code->pool, entry);
    return (Operand){
        .kind = OPERAND_ADDRESS, .base = BASE_POOL, .type = pointer_type(selector), .id = code->pool.count - 1};
}

Operand pool_operand(Selector *selector, const Node *constant) {
    return add_to_pool(selector, lay_out_constant(selector, constant));
}

Operand pool_table(Selector *selector, const uint64_t *entries, unsigned count, unsigned entry_bytes) {
    unsigned size = count * entry_bytes;
    uint8_t *bytes = NEW_ARRAY(selector->code->arena, uint8_t, size);
    for (unsigned i = 0; i < size; i++) bytes[i] = (uint8_t)(entries[i / entry_bytes] >> i % entry_bytes * 8);
    return add_to_pool(selector, (PoolEntry){bytes, size});
}

Operand constant_operand(Selector *selector, Type type, int64_t bits) {
    return use_operand(selector, add_constant(selector, type, (uint64_t)bits));
}

Operand scratch_slot_operand(Selector *selector, unsigned bytes) {
    if (!selector->scratch_slot) {
        uint32_t slot = add_slot(source_of(selector), bytes, selector->target->abi.stack_alignment);
        Node address = {.op = OP_SLOT, .type = pointer_type(selector), .aux = slot};
        selector->scratch_slot = adopt_constant(selector, build_verbatim(&selector->builder, &address));
    }
    return use_operand(selector, selector->scratch_slot);
}

Operand length_operand(Selector *selector, const Node *node) {
    unsigned count = constant_length(&selector->builder, node);
    Operand operand = count ? number_operand(count)
                            : use_operand(selector, predicate_part(source_of(selector), node, PREDICATE_LENGTH));
    operand.is_length = true;
    return operand;
}

Operand symbol_operand(const Node *symbol) { return (Operand){.kind = OPERAND_SYMBOL, .id = symbol->aux}; }

bool is_local_symbol(const Builder *builder, const Node *symbol) {
    return binds_locally(symbol_at(builder->function->module, symbol->aux));
}

uint64_t mask_constant_bits(const Builder *builder, const Node *mask) {
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < lane_count(mask->type) && lane < 64; lane++)
        bits |= constant_lane(builder->function, mask, lane) << lane;
    return bits;
}
