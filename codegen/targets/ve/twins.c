// The packed form of each operation.
#include "codegen/targets/ve/generated.h"
#include "codegen/targets/ve/packing.h"
#include "ir/rule_support.h"
#include "legalize/memory.h"

enum { LOWER, UPPER };

static unsigned position_of(const Packer *packer, unsigned half) { return half ^ packer->meets_calls; }

static Ref unpack(Builder *builder, Ref packed, Type lane, unsigned position) {
    return build_op(builder, NODE_UNPACK, with_lane(type_of(builder, packed), lane), packed, 0, 0, position);
}

static Ref pack(Builder *builder, Ref lower, Ref upper) {
    return build_op(builder, NODE_PACK, with_lane(type_of(builder, lower), LANE_I64), lower, upper, 0, 0);
}

Twin from_packed(Packer *packer, Ref packed, Type lane) {
    Twin twin = {.packed = packed};
    for (unsigned half = EVEN; half <= ODD; half++)
        twin.halves[half] = unpack(&packer->rewrite.builder, packed, lane, position_of(packer, half));
    return twin;
}

Twin from_halves(Packer *packer, Ref even, Ref odd) {
    Builder *builder = &packer->rewrite.builder;
    Twin twin = {.halves = {even, odd}};
    if (has_packed_lanes(type_of(builder, even)))
        twin.packed = packer->meets_calls ? pack(builder, odd, even) : pack(builder, even, odd);
    return twin;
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
    uint64_t lanes[2][ELEMENTS] = {0}, both[ELEMENTS] = {0};
    for (unsigned i = 0; constant->op != OP_UNDEF && i < 2 * lane_count(type); i++) {
        lanes[i % 2][i / 2] = constant_lane(&packer->rewrite.old, constant, i % lane_count(constant->type));
        both[i / 2] |= lanes[i % 2][i / 2] << 32 * position_of(packer, i % 2);
    }
    return (Twin){has_packed_lanes(type) ? build_lanes(builder, with_lane(type, LANE_I64), both) : 0,
                  {build_lanes(builder, type, lanes[EVEN]), build_lanes(builder, type, lanes[ODD])}};
}

const Twin *twin_of(Packer *packer, Ref old) {
    Twin *twin = &packer->twins[old];
    if (!twin->halves[EVEN] && !packer->lacks_twin[old]) *twin = constant_twin(packer, old_node(packer, old));
    return twin;
}

static Twin splat_twin(Builder *builder, Type type, Ref scalar) {
    Ref half = build_cast(builder, OP_SPLAT, half_type(type), scalar);
    if (!has_packed_lanes(type)) return (Twin){0, {half, half}};
    Ref both = side_by_side(builder, scalar, scalar);
    return (Twin){build_cast(builder, OP_SPLAT, with_lane(half_type(type), LANE_I64), both), {half, half}};
}

static Ref half_of(Packer *packer, Ref old, unsigned half) {
    return is_vector(old_node(packer, old)->type) ? twin_of(packer, old)->halves[half]
                                                  : rewritten(&packer->rewrite, old);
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
    if (node->op == OP_FIRST) part.args[0] = half_length(builder, part.args[0], count, half);
    bool is_harmless =
        node->op == OP_FIRST || node->op == OP_BITCAST ||
        (op_info(builder->function, node->op)->traits & (TRAIT_LANEWISE | TRAIT_TRAPS)) == TRAIT_LANEWISE;
    if (length || !is_harmless) length = half_length(builder, length, count, half);
    part.predicate = build_predicate(builder, half_of(packer, parts[PREDICATE_MASK], half), length,
                                     half_of(packer, parts[PREDICATE_ELSE], half));
    return part;
}

static Twin by_halves(Packer *packer, const Node *node, unsigned count) {
    Builder *builder = &packer->rewrite.builder;
    Node even = half_node(packer, node, count, EVEN), odd = half_node(packer, node, count, ODD);
    Ref first = build(builder, &even);
    return from_halves(packer, first, build(builder, &odd));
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
    for (unsigned half = LOWER; half <= UPPER; half++) {
        Node part = {.op = op, .type = with_lane(node->type, to)};
        for (unsigned i = 0; i < 3 && node->args[i]; i++) {
            Ref moved =
                build_binary(builder, OP_LSHR, node->args[i], build_const(builder, node->type, UINT64_C(32) * half));
            part.args[i] = build_cast(builder, OP_BITCAST, with_lane(node->type, from),
                                      build_resize(builder, LANE_I32, moved, false));
        }
        halves[half] = build(builder, &part);
    }
    return side_by_side(builder, halves[LOWER], halves[UPPER]);
}

// One instruction for both halves, whatever the node's predicate; 0 if there is none.
static Ref packed_operation(Packer *packer, const Node *node) {
    static const uint16_t by_operand_count[] = {0, NODE_PACKED_UNARY, NODE_PACKED_BINARY, NODE_PACKED_TERNARY};
    const uint64_t signs = UINT64_C(0x8000000080000000);
    Builder *builder = &packer->rewrite.builder;
    Ref a = twin_of(packer, node->args[0])->packed, b = twin_of(packer, node->args[1])->packed;
    Type type = type_of(builder, a);
    if (node->op == OP_SELECT && b && !is_vector(old_node(packer, node->args[0])->type))
        return build_select(builder, rewritten(&packer->rewrite, node->args[0]), b,
                            twin_of(packer, node->args[2])->packed);
    if (!a || !has_packed_lanes(node->type)) return 0;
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
                        twin_of(packer, node->args[2])->packed, node->op);
    }
}

static Twin operation_twin(Packer *packer, const Node *node) {
    Builder *builder = &packer->rewrite.builder;
    const Ref *parts = old_node(packer, node->predicate)->args;
    Ref packed = parts[PREDICATE_LENGTH] && parts[PREDICATE_ELSE] ? 0 : packed_operation(packer, node);
    if (!packed) return by_halves(packer, node, lane_count(node->type));
    Twin twin = from_packed(packer, packed, node->type);
    if (!parts[PREDICATE_ELSE]) return twin;
    for (unsigned half = EVEN; half <= ODD; half++)
        twin.halves[half] = build_select(builder, half_of(packer, parts[PREDICATE_MASK], half), twin.halves[half],
                                         half_of(packer, parts[PREDICATE_ELSE], half));
    return from_halves(packer, twin.halves[EVEN], twin.halves[ODD]);
}

// The distance between the lanes of an access; 0 unless it is a constant that keeps them apart and aligned.
static int64_t lane_stride(const Packer *packer, const Node *access, Type type) {
    unsigned bytes = lane_bits(type) / 8;
    if (access_alignment(access) < bytes) return 0;
    if (access->op == OP_LOAD || access->op == OP_STORE) return bytes;
    const Node *stride = old_node(packer, access->args[access->type ? 1 : 2]);
    int64_t step = stride->op == OP_CONST ? sign_extend(const_bits(stride), lane_bits(stride->type)) : 0;
    return step > 0 && step % bytes == 0 && fits_signed(step, 32) ? step : 0;
}

// In memory, the even lane is the lower half of an element.
static Twin access_elements(Packer *packer, const Node *node, unsigned count) {
    Builder *builder = &packer->rewrite.builder;
    Node access = half_node(packer, node, count, EVEN);
    if (node->op == OP_STORE) {
        const Twin *twin = twin_of(packer, node->args[0]);
        access.args[0] = packer->meets_calls ? pack(builder, twin->halves[EVEN], twin->halves[ODD]) : twin->packed;
        build(builder, &access);
        return (Twin){0};
    }
    access.type = with_lane(access.type, LANE_I64);
    Ref elements = build(builder, &access);
    if (!packer->meets_calls) return from_packed(packer, elements, node->type);
    Ref even = unpack(builder, elements, node->type, LOWER);
    return from_halves(packer, even, unpack(builder, elements, node->type, UPPER));
}

// Whole elements if it can be; else each half has twice the stride, and the odd one starts a lane later.
static Twin packed_access(Packer *packer, const Node *node, Type type) {
    Builder *builder = &packer->rewrite.builder;
    if ((node->op == OP_LOAD || node->op == OP_STORE) && !node->predicate && has_packed_lanes(type) &&
        lane_count(type) % 2 == 0 && access_alignment(node) >= ELEMENT_BYTES)
        return access_elements(packer, node, lane_count(type));
    bool writes = !node->type;
    int64_t stride = lane_stride(packer, node, type);
    Ref halves[2];
    for (unsigned half = EVEN; half <= ODD; half++) {
        Node part = half_node(packer, node, lane_count(type), half);
        part.op = writes ? OP_STORE_STRIDED : OP_LOAD_STRIDED;
        part.args[writes + 1] = build_const(builder, LANE_I64, 2 * (uint64_t)stride);
        part.access.align_log2 = floor_log2(lane_bits(type) / 8);
        if (half == ODD) move_access(builder, &part, stride);
        halves[half] = build(builder, &part);
    }
    return writes ? (Twin){0} : from_halves(packer, halves[EVEN], halves[ODD]);
}

static Ref reduce_halves(Packer *packer, const Node *node, unsigned count) {
    Builder *builder = &packer->rewrite.builder;
    Node even = half_node(packer, node, count, EVEN), odd = half_node(packer, node, count, ODD);
    Ref first = build(builder, &even);
    if (node->op == OP_REDUCE) return build_binary(builder, node->aux, first, build(builder, &odd));
    odd.args[0] = first;
    return build(builder, &odd);
}

// An extract or an insert is done in both halves. Returns whether the odd one is meant.
static Ref reach_lane(Packer *packer, const Node *node, Ref done[2]) {
    Builder *builder = &packer->rewrite.builder;
    unsigned index = node->op == OP_INSERT ? 2 : 1;
    Ref lane = build_resize(builder, LANE_I64, rewritten(&packer->rewrite, node->args[index]), false);
    for (unsigned half = EVEN; half <= ODD; half++) {
        Node part = half_node(packer, node, 0, half);
        part.args[index] = build_binary(builder, OP_LSHR, lane, build_const(builder, LANE_I64, 1));
        done[half] = build(builder, &part);
    }
    return build_resize(builder, LANE_I1, lane, false);
}

static Ref extract_from_halves(Packer *packer, const Node *node) {
    Ref done[2], is_odd = reach_lane(packer, node, done);
    return build_select(&packer->rewrite.builder, is_odd, done[ODD], done[EVEN]);
}

static Twin insert_twin(Packer *packer, const Node *node) {
    Builder *builder = &packer->rewrite.builder;
    Ref done[2], is_odd = reach_lane(packer, node, done);
    const Ref *before = twin_of(packer, node->args[0])->halves;
    Ref even = build_select(builder, is_odd, before[EVEN], done[EVEN]);
    return from_halves(packer, even, build_select(builder, is_odd, done[ODD], before[ODD]));
}

// Lanes `first`, `first + step` and so on of a shuffle, from the halves of its operands.
static Ref shuffle_halves(Packer *packer, const Node *node, unsigned first, unsigned step) {
    Builder *builder = &packer->rewrite.builder;
    const int16_t *picks = shuffle_lanes(&packer->rewrite.old, node);
    int width = (int)lane_count(old_node(packer, node->args[0])->type);
    unsigned count = (lane_count(node->type) + step - 1) / step;
    int16_t from_operand[2][ELEMENTS], blend[ELEMENTS];
    for (unsigned i = 0, lane = first; i < count; i++, lane += step) {
        int pick = lane < lane_count(node->type) ? picks[lane] : ANY_LANE, within = pick % width;
        from_operand[0][i] = from_operand[1][i] = blend[i] = ANY_LANE;
        if (pick == ANY_LANE) continue;
        from_operand[pick / width][i] = (int16_t)(within / 2 + within % 2 * ((width + 1) / 2));
        blend[i] = (int16_t)(i + (unsigned)(pick / width) * count);
    }
    Ref picked[2];
    for (unsigned i = 0; i < 2; i++) {
        const Ref *halves = twin_of(packer, node->args[i])->halves;
        picked[i] = build_shuffle(builder, halves[EVEN], halves[ODD], from_operand[i], count);
    }
    return build_shuffle(builder, picked[0], picked[1], blend, count);
}

// Whether a shuffle of two short vectors takes their lanes in turn, which is all that packing does.
static bool interleaves(const Packer *packer, const Node *node) {
    unsigned width = lane_count(old_node(packer, node->args[0])->type);
    const int16_t *picks = shuffle_lanes(&packer->rewrite.old, node);
    if (!has_halves(node->type) || lane_count(node->type) != 2 * width) return false;
    for (unsigned i = 0; i < 2 * width; i++)
        if (picks[i] != ANY_LANE && (unsigned)picks[i] != i / 2 + i % 2 * width) return false;
    return true;
}

static bool picks_one_half(const Packer *packer, const Node *node) {
    const int16_t *picks = shuffle_lanes(&packer->rewrite.old, node);
    for (unsigned i = 1; i < lane_count(node->type); i++)
        if ((picks[i] - picks[0]) % 2) return false;
    return true;
}

static Twin shuffle_twin(Packer *packer, const Node *node) {
    Rewrite *rewrite = &packer->rewrite;
    bool is_packing = interleaves(packer, node);
    Ref even = is_packing ? rewritten(rewrite, node->args[0]) : shuffle_halves(packer, node, EVEN, 2);
    return from_halves(packer, even,
                       is_packing ? rewritten(rewrite, node->args[1]) : shuffle_halves(packer, node, ODD, 2));
}

// Whether every vector among these has a twin.
static bool have_twins(const Packer *packer, const Ref operands[3]) {
    for (unsigned i = 0; i < 3; i++)
        if (is_vector(old_node(packer, operands[i])->type) && packer->lacks_twin[operands[i]]) return false;
    return true;
}

// The vector that a node works on.
static Type shape_of(const Packer *packer, const Node *node) {
    return is_vector(node->type) ? node->type : old_node(packer, node->args[node->op == OP_ACCUMULATE])->type;
}

// Narrow lanes are stored best as whole words.
static bool suits_halves(const Node *access, Type type) {
    return !(access->flags & FLAG_VOLATILE) && !is_mask(type) && (access->type || lane_bits(type) >= 32);
}

bool has_packed_form(const Packer *packer, const Node *node) {
    if (node->op == OP_SHUFFLE && interleaves(packer, node)) return true;
    if (node->op >= OP_FIRST_TARGET || !have_twins(packer, node->args) ||
        !have_twins(packer, old_node(packer, node->predicate)->args))
        return false;
    Type type = shape_of(packer, node);
    if (node->op == OP_SHUFFLE && lane_count(type) <= ELEMENTS)
        return packer->meets_calls || picks_one_half(packer, node);
    if (!has_halves(type)) return false;
    switch (node->op) {
    case OP_SPLAT:
    case OP_FIRST:
    case OP_EXTRACT:
    case OP_INSERT:
    case OP_SHUFFLE:
    case OP_REDUCE: return true;
    case OP_ACCUMULATE: return is_integer(type) || node->flags & FLAG_REASSOC;
    case OP_BITCAST: return lane_count(node->type) == lane_count(old_node(packer, node->args[0])->type);
    case OP_GATHER: return suits_halves(node, type);
    case OP_SCATTER: return suits_halves(node, type) && is_unordered(node);
    case OP_LOAD:
    case OP_STORE:
    case OP_LOAD_STRIDED:
    case OP_STORE_STRIDED: return suits_halves(node, type) && lane_stride(packer, node, type);
    default: return has_trait(&packer->rewrite.old, node, TRAIT_LANEWISE);
    }
}

bool build_packed_form(Packer *packer, Ref old) {
    Rewrite *rewrite = &packer->rewrite;
    const Node *node = old_node(packer, old);
    Type type = shape_of(packer, node);
    Twin *twin = &packer->twins[old];
    switch (node->op) {
    case OP_REDUCE:
    case OP_ACCUMULATE: rewrite->renamed[old] = reduce_halves(packer, node, lane_count(type)); break;
    case OP_EXTRACT: rewrite->renamed[old] = extract_from_halves(packer, node); break;
    case OP_INSERT: *twin = insert_twin(packer, node); break;
    case OP_SPLAT: *twin = splat_twin(&rewrite->builder, type, rewritten(rewrite, node->args[0])); break;
    case OP_SHUFFLE:
        if (has_halves(type))
            *twin = shuffle_twin(packer, node);
        else
            rewrite->renamed[old] = shuffle_halves(packer, node, 0, 1);
        break;
    case OP_GATHER:
    case OP_SCATTER: *twin = by_halves(packer, node, lane_count(type)); break;
    case OP_LOAD:
    case OP_STORE:
    case OP_LOAD_STRIDED:
    case OP_STORE_STRIDED: *twin = packed_access(packer, node, type); break;
    default: *twin = operation_twin(packer, node);
    }
    return !has_halves(node->type);
}
