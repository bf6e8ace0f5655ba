// Packed mode: a vector of 257 to 512 lanes of 32 bits takes one register, with lane 2i in the lower half of element i.
//
// One walk, before vectors are split, builds a packed twin beside each such value whose operands have twins. Stores and
// reductions then read the twins. Whichever of the two forms nothing reads is dead, so no lane ever has to move between
// them. An operation with no packed instruction runs on the even lanes and on the odd ones.
#include "codegen/targets/ve/generated.h"
#include "codegen/targets/ve/ve.h"
#include "ir/rewrite.h"
#include "ir/rule_support.h"
#include "legalize/memory.h"

enum { EVEN, ODD };

// All three are built, so unpacking what was just packed costs nothing. A mask has only halves.
typedef struct {
    Ref packed, halves[2];
} Twin;

typedef struct {
    Rewrite rewrite;
    Twin *twins; // by old node
} Packer;

static bool is_packable(Type type) {
    return lane_count(type) > ELEMENTS && lane_count(type) <= 2 * ELEMENTS && (lane_bits(type) == 32 || is_mask(type));
}

// With an odd count, the odd half has one lane too many.
static Type half_type(Type type) { return vector_of(type, (lane_count(type) + 1) / 2); }
static const Node *old_node(const Packer *packer, Ref old) { return node_at(&packer->rewrite.old, old); }

static Ref unpack(Builder *builder, Ref packed, Type lane, unsigned half) {
    return build_op(builder, NODE_UNPACK, with_lane(type_of(builder, packed), lane), packed, 0, 0, half);
}

static Ref pack(Builder *builder, Ref even, Ref odd) {
    return build_op(builder, NODE_PACK, with_lane(type_of(builder, even), LANE_I64), even, odd, 0, 0);
}

static Twin from_packed(Builder *builder, Ref packed, Type lane) {
    return (Twin){packed, {unpack(builder, packed, lane, EVEN), unpack(builder, packed, lane, ODD)}};
}

static Twin from_halves(Builder *builder, Ref even, Ref odd) {
    return (Twin){is_mask(type_of(builder, even)) ? 0 : pack(builder, even, odd), {even, odd}};
}

static Ref side_by_side(Builder *builder, Ref low, Ref high) {
    Type words = as_integer(type_of(builder, low));
    low = build_resize(builder, LANE_I64, build_cast(builder, OP_BITCAST, words, low), false);
    high = build_resize(builder, LANE_I64, build_cast(builder, OP_BITCAST, words, high), false);
    Ref shift = build_const(builder, type_of(builder, high), 32);
    return build_binary(builder, OP_OR, low, build_binary(builder, OP_SHL, high, shift));
}

static Twin constant_twin(Packer *packer, const Node *constant) {
    Builder *builder = &packer->rewrite.builder;
    Type type = half_type(constant->type);
    uint64_t lanes[2][ELEMENTS] = {0}, both[ELEMENTS];
    for (unsigned i = 0; constant->op != OP_UNDEF && i < 2 * lane_count(type); i++)
        lanes[i % 2][i / 2] = constant_lane(&packer->rewrite.old, constant, i % lane_count(constant->type));
    for (unsigned i = 0; i < lane_count(type); i++) both[i] = lanes[EVEN][i] | lanes[ODD][i] << 32;
    return (Twin){is_mask(type) ? 0 : build_lanes(builder, with_lane(type, LANE_I64), both),
                  {build_lanes(builder, type, lanes[EVEN]), build_lanes(builder, type, lanes[ODD])}};
}

static Twin splat_twin(Builder *builder, Type type, Ref scalar) {
    Ref half = build_cast(builder, OP_SPLAT, half_type(type), scalar);
    if (is_mask(type)) return from_halves(builder, half, half);
    Ref both = side_by_side(builder, scalar, scalar);
    return (Twin){build_cast(builder, OP_SPLAT, with_lane(half_type(type), LANE_I64), both), {half, half}};
}

// Whether every vector among these has a twin. A constant gets its own here.
static bool have_twins(Packer *packer, const Ref operands[3]) {
    for (unsigned i = 0; i < 3; i++) {
        const Node *operand = old_node(packer, operands[i]);
        Twin *twin = &packer->twins[operands[i]];
        if (!is_vector(operand->type) || twin->halves[EVEN]) continue;
        if (operand->block != NO_BLOCK || !is_packable(operand->type)) return false;
        *twin = constant_twin(packer, operand);
    }
    return true;
}

static Ref half_of(Packer *packer, Ref old, unsigned half) {
    return is_vector(old_node(packer, old)->type) ? packer->twins[old].halves[half] : rewritten(&packer->rewrite, old);
}

// Of n lanes, (n + 1) / 2 are even and n / 2 are odd.
static Ref half_length(Builder *builder, Ref length, unsigned count, unsigned half) {
    if (!length && (half == EVEN || count % 2 == 0)) return 0;
    Ref lanes = build_const(builder, LANE_I64, count), one = build_const(builder, LANE_I64, 1);
    if (length) lanes = build_binary(builder, OP_UMIN, build_resize(builder, LANE_I64, length, false), lanes);
    return build_binary(builder, OP_LSHR, half == EVEN ? build_binary(builder, OP_ADD, lanes, one) : lanes, one);
}

// The same node on one half of the lanes, with that half's mask and length.
static Node half_node(Packer *packer, const Node *node, unsigned count, unsigned half) {
    Builder *builder = &packer->rewrite.builder;
    const Ref *parts = old_node(packer, node->predicate)->args;
    Node part = *node;
    part.type = is_vector(node->type) ? half_type(node->type) : node->type;
    for (unsigned i = 0; i < 3; i++) part.args[i] = half_of(packer, node->args[i], half);
    Ref length = rewritten(&packer->rewrite, parts[PREDICATE_LENGTH]);
    bool is_harmless =
        (op_info(builder->function, node->op)->traits & (TRAIT_LANEWISE | TRAIT_TRAPS)) == TRAIT_LANEWISE;
    if (length || !is_harmless) length = half_length(builder, length, count, half);
    part.predicate = build_predicate(builder, half_of(packer, parts[PREDICATE_MASK], half), length,
                                     half_of(packer, parts[PREDICATE_ELSE], half));
    return part;
}

static Twin by_halves(Packer *packer, const Node *node) {
    Builder *builder = &packer->rewrite.builder;
    Node even = half_node(packer, node, lane_count(node->type), EVEN),
         odd = half_node(packer, node, lane_count(node->type), ODD);
    Ref first = build(builder, &even);
    return from_halves(builder, first, build(builder, &odd));
}

const char *packed_mnemonic(unsigned op) {
    static const char *const names[OP_FIRST_TARGET] = {
        [OP_ADD] = "pvadds",   [OP_SUB] = "pvsubs",       [OP_SMIN] = "pvmins",      [OP_SMAX] = "pvmaxs",
        [OP_SHL] = "pvsll",    [OP_LSHR] = "pvsrl",       [OP_ASHR] = "pvsra",       [OP_FADD] = "pvfadd",
        [OP_FSUB] = "pvfsub",  [OP_FMUL] = "pvfmul",      [OP_FMA] = "pvfmad",       [OP_CTLZ] = "pvldz",
        [OP_CTPOP] = "pvpcnt", [OP_BITREVERSE] = "pvbrv", [OP_SITOFP] = "pvcvt.s.w", [OP_FPTOSI] = "pvcvt.w.s.rz",
    };
    return op < OP_FIRST_TARGET ? names[op] : NULL;
}

Ref packed_meaning(Builder *builder, const Node *node) {
    Op op = node->aux;
    bool is_float_op = generic_ops[op].signature == SIGNATURE_FLOAT;
    Lane from = is_float_op || op == OP_FPTOSI ? LANE_F32 : LANE_I32,
         to = is_float_op || op == OP_SITOFP ? LANE_F32 : LANE_I32;
    Ref halves[2];
    for (unsigned half = EVEN; half <= ODD; half++) {
        Node part = {.op = op, .type = with_lane(node->type, to)};
        for (unsigned i = 0; i < 3 && node->args[i]; i++) {
            Ref moved =
                build_binary(builder, OP_LSHR, node->args[i], build_const(builder, node->type, UINT64_C(32) * half));
            part.args[i] = build_cast(builder, OP_BITCAST, with_lane(node->type, from),
                                      build_resize(builder, LANE_I32, moved, false));
        }
        halves[half] = build(builder, &part);
    }
    return side_by_side(builder, halves[EVEN], halves[ODD]);
}

// One instruction for both halves, whatever the node's predicate; 0 if there is none.
static Ref packed_operation(Packer *packer, const Node *node) {
    static const uint16_t by_operand_count[] = {0, NODE_PACKED_UNARY, NODE_PACKED_BINARY, NODE_PACKED_TERNARY};
    const uint64_t signs = UINT64_C(0x8000000080000000);
    Builder *builder = &packer->rewrite.builder;
    Ref a = packer->twins[node->args[0]].packed, b = packer->twins[node->args[1]].packed;
    Type type = type_of(builder, a);
    if (!a || is_mask(node->type)) return 0;
    switch (node->op) {
    case OP_BITCAST: return a;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return build_binary(builder, node->op, a, b);
    case OP_FNEG: return build_binary(builder, OP_XOR, a, build_const(builder, type, signs));
    case OP_FABS: return build_binary(builder, OP_AND, a, build_const(builder, type, ~signs));
    default:
        if (!packed_mnemonic(node->op)) return 0;
        return build_op(builder, by_operand_count[generic_ops[node->op].operand_count], type, a, b,
                        packer->twins[node->args[2]].packed, node->op);
    }
}

static Twin operation_twin(Packer *packer, const Node *node) {
    Builder *builder = &packer->rewrite.builder;
    const Ref *parts = old_node(packer, node->predicate)->args;
    Ref packed = parts[PREDICATE_LENGTH] && parts[PREDICATE_ELSE] ? 0 : packed_operation(packer, node);
    if (!packed) return node->op == OP_BITCAST ? (Twin){0} : by_halves(packer, node);
    Twin twin = from_packed(builder, packed, node->type);
    if (!parts[PREDICATE_ELSE]) return twin;
    for (unsigned half = EVEN; half <= ODD; half++)
        twin.halves[half] = build_select(builder, half_of(packer, parts[PREDICATE_MASK], half), twin.halves[half],
                                         half_of(packer, parts[PREDICATE_ELSE], half));
    return from_halves(builder, twin.halves[EVEN], twin.halves[ODD]);
}

// The distance between the lanes of an access; 0 unless it is a constant that keeps them apart and aligned.
static int64_t lane_stride(const Packer *packer, const Node *access) {
    if (access->flags & FLAG_VOLATILE || access_alignment(access) < 4) return 0;
    if (access->op == OP_LOAD || access->op == OP_STORE) return 4;
    if (access->op != OP_LOAD_STRIDED && access->op != OP_STORE_STRIDED) return 0;
    const Node *stride = old_node(packer, access->args[access->type ? 1 : 2]);
    int64_t step = stride->op == OP_CONST ? sign_extend(const_bits(stride), lane_bits(stride->type)) : 0;
    return step > 0 && step % 4 == 0 && fits_signed(step, 32) ? step : 0;
}

// Whole elements if it can be; else each half has twice the stride, and the odd one starts a lane later.
static Twin packed_access(Packer *packer, const Node *node, unsigned count) {
    Builder *builder = &packer->rewrite.builder;
    bool writes = !node->type;
    if ((node->op == OP_LOAD || node->op == OP_STORE) && !node->predicate && count % 2 == 0 &&
        access_alignment(node) >= ELEMENT_BYTES) {
        Node whole = half_node(packer, node, count, EVEN);
        if (writes)
            whole.args[0] = packer->twins[node->args[0]].packed;
        else
            whole.type = with_lane(whole.type, LANE_I64);
        Ref value = build(builder, &whole);
        return writes ? (Twin){0} : from_packed(builder, value, node->type);
    }
    Ref halves[2];
    for (unsigned half = EVEN; half <= ODD; half++) {
        Node part = half_node(packer, node, count, half);
        part.op = writes ? OP_STORE_STRIDED : OP_LOAD_STRIDED;
        part.args[writes + 1] = build_const(builder, LANE_I64, 2 * (uint64_t)lane_stride(packer, node));
        part.access.align_log2 = 2;
        if (half == ODD) move_access(builder, &part, lane_stride(packer, node));
        halves[half] = build(builder, &part);
    }
    return writes ? (Twin){0} : from_halves(builder, halves[EVEN], halves[ODD]);
}

static Ref reduce_halves(Packer *packer, const Node *node, unsigned count) {
    Builder *builder = &packer->rewrite.builder;
    Node even = half_node(packer, node, count, EVEN), odd = half_node(packer, node, count, ODD);
    Ref first = build(builder, &even);
    if (node->op == OP_REDUCE) return build_binary(builder, node->aux, first, build(builder, &odd));
    odd.args[0] = first;
    return build(builder, &odd);
}

// Returns whether the packed form takes the node's place.
static bool pack_node(Packer *packer, Ref old) {
    Rewrite *rewrite = &packer->rewrite;
    const Node *node = old_node(packer, old);
    if (node->op >= OP_FIRST_TARGET || node->op == OP_PREDICATE || node->op == OP_ARGUMENT) return false;
    Type type = governed_type(&(Builder){.function = &rewrite->old}, node);
    if (!is_packable(type) || !have_twins(packer, node->args) ||
        !have_twins(packer, old_node(packer, node->predicate)->args))
        return false;
    rewrite->builder.line = node->line;
    if (node->op == OP_REDUCE || (node->op == OP_ACCUMULATE && (is_integer(type) || node->flags & FLAG_REASSOC))) {
        rewrite->renamed[old] = reduce_halves(packer, node, lane_count(type));
        rewrite->has_changed[old] = true;
        return true;
    }
    if (node->op == OP_SPLAT) {
        packer->twins[old] = splat_twin(&rewrite->builder, type, rewritten(rewrite, node->args[0]));
    } else if (has_trait(&rewrite->old, node, TRAIT_LANEWISE) ||
               (node->op == OP_BITCAST && is_vector(old_node(packer, node->args[0])->type))) {
        packer->twins[old] = operation_twin(packer, node);
    } else if (!is_mask(type) && lane_stride(packer, node)) {
        packer->twins[old] = packed_access(packer, node, lane_count(type));
        return !node->type;
    }
    return false;
}

static void visit_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    (void)id;
    for (uint32_t i = 0; i < count; i++)
        if (!pack_node((Packer *)rewrite, nodes[i])) rewrite_node(rewrite, nodes[i]);
}

void ve_pack_lanes(PassContext *context, Function *function) {
    Ref ref = 1;
    while (ref < function->nodes.count && !is_packable(node_at(function, ref)->type)) ref++;
    if (ref >= function->nodes.count) return;
    Packer packer = {0};
    begin_rewrite(&packer.rewrite, context, function);
    packer.twins = NEW_ZEROED(context->scratch, Twin, packer.rewrite.old.nodes.count);
    packer.rewrite.visit_block = visit_block;
    finish_rewrite(&packer.rewrite);
}
