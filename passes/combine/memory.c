#include "passes/combine/memory.h"

#include "ir/alias.h"
#include "ir/rule_support.h"
#include "passes/known_bits.h"

enum { MAX_ADDRESS_DEPTH = 5, MAX_FORWARDING_DISTANCE = 24 };

static bool is_const(const Builder *builder, Ref ref) { return node_of(builder, ref)->op == OP_CONST; }
static uint64_t signed_const(const Builder *builder, Ref ref) { return (uint64_t)const_signed(node_of(builder, ref)); }

// The constant term of a sum, or 0. With `rest`, also builds the sum without it.
static uint64_t constant_term(Builder *builder, Ref value, unsigned depth, Ref *rest) {
    const Node *node = node_of(builder, value);
    Ref a = node->args[0], b = node->args[1], rest_a = a, rest_b = b;
    if (rest) *rest = value;
    if (node->predicate || depth == MAX_ADDRESS_DEPTH) return 0;
    // What another block has computed is not computed again here.
    if (node->block != builder->block) {
        BaseAndOffset sum = split_address(builder->function, value);
        if (rest) *rest = sum.base;
        return (uint64_t)sum.offset;
    }
    uint64_t term;
    switch (node->op) {
    case OP_OR:
        if (!is_const(builder, b) || !have_disjoint_bits(builder, a, b)) return 0;
        // fall through
    case OP_ADD:
    case OP_SUB: {
        term = constant_term(builder, a, depth + 1, rest ? &rest_a : NULL);
        if (is_const(builder, b)) {
            if (rest) *rest = rest_a;
            return node->op == OP_SUB ? term - signed_const(builder, b) : term + signed_const(builder, b);
        }
        uint64_t other = constant_term(builder, b, depth + 1, rest ? &rest_b : NULL);
        term = node->op == OP_SUB ? term - other : term + other;
        break;
    }
    case OP_SHL:
    case OP_MUL:
        if (!is_const(builder, b) || (node->op == OP_SHL && signed_const(builder, b) >= lane_bits(node->type)))
            return 0;
        term = constant_term(builder, a, depth + 1, rest ? &rest_a : NULL);
        term = node->op == OP_SHL ? term << signed_const(builder, b) : term * signed_const(builder, b);
        break;
    case OP_SEXT: {
        const Node *sum = node_of(builder, a);
        if (sum->op != OP_ADD || sum->predicate || !(sum->flags & FLAG_NSW) || !is_const(builder, sum->args[1]))
            return 0;
        if (rest) *rest = build_cast(builder, OP_SEXT, node->type, sum->args[0]);
        return signed_const(builder, sum->args[1]);
    }
    default: return 0;
    }
    if (rest && (rest_a != a || rest_b != b)) *rest = build_binary(builder, node->op, rest_a, rest_b);
    return term;
}

Ref isolate_offset(Builder *builder, const Node *access) {
    unsigned operand = address_operand(access);
    Type type = type_of(builder, access->args[operand]);
    if (!is_integer(type)) return 0;
    BaseAndOffset address = split_address(builder->function, access->args[operand]);
    uint64_t term = constant_term(builder, address.base, 0, NULL);
    int64_t offset = sign_extend(term + (uint64_t)address.offset, lane_bits(type));
    if (!(term & lane_ones(type)) || !fits_signed(offset, 24)) return 0;
    Ref base;
    constant_term(builder, address.base, 0, &base);
    Node moved = *access;
    moved.args[operand] = build_binary(builder, OP_ADD, base, build_const(builder, type, (uint64_t)offset));
    return build(builder, &moved);
}

// Moves the splat in `base + splat + offsets` into the base.
static bool take_base(Builder *builder, Node *access, Ref *address) {
    const Node *sum = node_of(builder, address[1]);
    if (sum->op != OP_ADD || sum->predicate || access->access.scale_log2 || !is_const(builder, address[0]))
        return false;
    const Node *splat = node_of(builder, sum->args[1]);
    if (splat->op != OP_SPLAT) return false;
    Ref base = splat->args[0];
    address[1] = sum->args[0];
    Ref offset = build_const(builder, lane_of(sum->type), signed_const(builder, address[0]));
    address[0] = build_binary(builder, OP_ADD, base, offset);
    return true;
}

static bool take_scale(const Builder *builder, Node *access, Ref *address) {
    const Node *shift = node_of(builder, address[1]);
    if (shift->op != OP_SHL || shift->predicate || !is_const(builder, shift->args[1])) return false;
    uint64_t amount = const_bits(node_of(builder, shift->args[1]));
    if (amount > 3U - access->access.scale_log2) return false;
    // Only an extension below it repays the scale, which a target may have to spell out again.
    unsigned below = node_of(builder, shift->args[0])->op;
    if (below != OP_SEXT && below != OP_ZEXT) return false;
    access->access.scale_log2 += amount;
    address[1] = shift->args[0];
    return true;
}

static bool take_extension(Builder *builder, Node *access, Ref *address) {
    const Node *cast = node_of(builder, address[1]);
    if ((cast->op != OP_SEXT && cast->op != OP_ZEXT) || cast->predicate) return false;
    if (lane_bits(type_of(builder, cast->args[0])) < 32) return false;
    address[1] = cast->args[0];
    access->access.signed_offsets = cast->op == OP_SEXT;
    return true;
}

Ref isolate_base(Builder *builder, const Node *access) {
    Node simpler = *access;
    Ref *address = &simpler.args[address_operand(access)];
    Type offsets = type_of(builder, address[1]);
    if (!builder->machine || !is_integer(offsets)) return 0;
    bool has_changed = false;
    if (lane_bits(offsets) == builder->machine->pointer_bits) {
        // Without wide addresses to avoid, whole addresses are as good as offsets.
        if (lane_bits(offsets) <= 32) return 0;
        has_changed = take_base(builder, &simpler, address);
        if (!is_const(builder, address[0]))
            has_changed =
                has_changed || take_scale(builder, &simpler, address) || take_extension(builder, &simpler, address);
    } else if (!access->access.signed_offsets && is_non_negative(builder, address[1])) {
        simpler.access.signed_offsets = true;
        has_changed = true;
    }
    return has_changed ? build(builder, &simpler) : 0;
}

Ref stored_value(Builder *builder, const Node *load) {
    const Function *function = builder->function;
    Ref last = block_at(function, builder->block)->last_write;
    if (load->flags & FLAG_VOLATILE) return 0;
    for (Ref ref = last; ref && last - ref < MAX_FORWARDING_DISTANCE; ref--) {
        const Node *node = node_at(function, ref);
        if (node->block != builder->block || !has_trait(function, node, TRAIT_WRITES)) continue;
        if (node->op == OP_STORE && node->args[1] == load->args[0]) {
            Type stored = type_of(builder, node->args[0]);
            if (node->predicate || node->flags & FLAG_VOLATILE) return 0;
            return stored == load->type ? node->args[0] : 0;
        }
        if (may_overlap(function, node, load)) return 0;
    }
    return 0;
}

static unsigned part_alignment(const Node *load, unsigned lane) {
    return (unsigned)min_of(load->access.align_log2, trailing_zeros(lane * (lane_bits(load->type) / 8)));
}

Ref load_part(Builder *builder, Ref load, Type type, unsigned lane) {
    Node part = *node_of(builder, load);
    uint64_t offset = lane * (lane_bits(part.type) / 8);
    Type pointer = type_of(builder, part.args[0]);
    Ref distance = build_const(builder, is_pointer(pointer) ? LANE_I32 : pointer, offset);
    part.args[0] = build_binary(builder, is_pointer(pointer) ? OP_PTRADD : OP_ADD, part.args[0], distance);
    part.access.align_log2 = part_alignment(&part, lane);
    part.type = type;
    return build(builder, &part);
}

bool is_cheap_part(Builder *builder, Ref load, Type type, unsigned lane) {
    const Machine *machine = builder->machine;
    Node part = *node_of(builder, load);
    part.access.align_log2 = part_alignment(&part, lane);
    part.type = type;
    return !machine || (fits_register(machine, type) && machine->is_native(builder, &part));
}

Ref store_instead(Builder *builder, const Node *store, Ref value, Ref mask) {
    if (store->flags & FLAG_VOLATILE) return 0;
    Node other = *store;
    other.args[0] = value;
    other.predicate = build_predicate(builder, mask, 0, 0);
    return build(builder, &other);
}
