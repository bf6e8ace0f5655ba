// The API's `if` and its loop over elements, and the accesses that go with that loop.
#include "driver/builder.h"
#include "ir/edit.h"
#include "ir/lane_moves.h"
#include "ir/names.h"

// Whoever names nothing pays nothing.
static BlockId add_block_named(const lw_builder *builder, const char *name) {
    Function *function = builder->ir->function;
    BlockId block = add_block(function);
    if (function->names) name_block(function, block, name);
    return block;
}

static bool has_ended(const Builder *ir) { return block_at(ir->function, ir->block)->exit; }

void lw_if(lw_builder *builder, lw_value condition) {
    CATCH_BUILDER_FAILURES(builder, );
    Builder *ir = builder->ir;
    require_open_block(builder);
    Type type = type_of(ir, checked_value(builder, condition));
    if (type != LANE_I1) REJECT(builder, "the condition of lw_if must be i1, not %s", type_name(type).text);
    BlockId then = add_block_named(builder, "then"), after = add_block_named(builder, "end_if");
    PUSH(&builder->arena, builder->open, (Construct){.kind = CONSTRUCT_IF, .start = ir->block, .after = after});
    end_with_branch(ir, condition, (Jump){.target = then}, (Jump){.target = after});
    ir->block = then;
}

void lw_else(lw_builder *builder) {
    CATCH_BUILDER_FAILURES(builder, );
    Builder *ir = builder->ir;
    Construct *open = builder->open.count ? &builder->open.items[builder->open.count - 1] : NULL;
    if (!open || open->kind != CONSTRUCT_IF) REJECT(builder, "lw_else has no lw_if");
    open->kind = CONSTRUCT_ELSE;
    if (!has_ended(ir)) end_with_jump(ir, (Jump){.target = open->after});
    ir->block = add_block_named(builder, "else");
    block_at(ir->function, open->start)->edges.items[1].target = ir->block;
}

static lw_loop open_loop(lw_builder *builder, Ref count, Type shape) {
    Builder *ir = builder->ir;
    Type type = type_of(ir, count);
    if (type != LANE_I32 && type != LANE_I64)
        REJECT(builder, "the count of lw_for must be i32 or i64, not %s", type_name(type).text);
    Ref zero = build_const(ir, type, 0), lanes = build_lane_count(ir, type, shape);
    BlockId body = add_block_named(builder, "for"), after = add_block_named(builder, "end_for");
    end_with_branch(ir, build_compare(ir, COND_NE, count, zero), (Jump){body, (Ref[]){zero, count}, 2},
                    (Jump){.target = after});
    ir->block = body;
    Ref index = build_param(ir, body, type), left = build_param(ir, body, type);
    PUSH(&builder->arena, builder->open, (Construct){CONSTRUCT_FOR, body, after, index, left, lanes});
    return (lw_loop){index, is_vector(shape) ? build_binary(ir, OP_UMIN, left, lanes) : lanes};
}

lw_loop lw_for(lw_builder *builder, lw_value count, lw_type type) {
    CATCH_BUILDER_FAILURES(builder, (lw_loop){0});
    require_open_block(builder);
    checked_value(builder, count);
    return open_loop(builder, count, checked_type(builder, type));
}

// The steps could wrap only after the last trip.
static void close_loop(Builder *ir, const Construct *loop) {
    Node step = {.op = OP_ADD, .flags = FLAG_NUW, .type = type_of(ir, loop->index), .args = {loop->index, loop->lanes}};
    Ref next[] = {build(ir, &step), build_binary(ir, OP_SUB, loop->left, loop->lanes)};
    end_with_branch(ir, build_compare(ir, COND_UGT, loop->left, loop->lanes), (Jump){loop->start, next, 2},
                    (Jump){.target = loop->after});
}

void lw_end(lw_builder *builder) {
    CATCH_BUILDER_FAILURES(builder, );
    if (!builder->open.count) REJECT(builder, "lw_end has no lw_if or lw_for");
    const Construct *open = &builder->open.items[--builder->open.count];
    if (!has_ended(builder->ir) && open->kind == CONSTRUCT_FOR) close_loop(builder->ir, open);
    if (!has_ended(builder->ir)) end_with_jump(builder->ir, (Jump){.target = open->after});
    builder->ir->block = open->after;
}

static Ref element_address(lw_builder *builder, Type type, Ref array, Ref index) {
    static const Ref unpredicated[3] = {0};
    if (!index) return array;
    Builder *ir = builder->ir;
    Type given = type_of(ir, index);
    if (!is_integer(given) || is_vector(given))
        REJECT(builder, "an index must be a scalar integer, not %s", type_name(given).text);
    unsigned address_bits = pointer_bits(ir->function->module), lanes = lane_count(type) + scaled_lanes(type);
    if (is_mask(type) && (!lanes || lanes % 8))
        REJECT(builder, "an index into bits needs a mask of whole bytes, not %s", type_name(type).text);
    if (is_mask(type) && node_of(ir, index)->op == OP_CONST && const_bits(node_of(ir, index)) % 8)
        REJECT(builder, "an index into bits must be a multiple of 8");
    Ref offset = is_mask(type) ? build_with_number(ir, OP_LSHR, index, 3) : index;
    offset = build_resize(ir, integer_lane(address_bits), offset, false);
    offset = build_with_number(ir, OP_SHL, offset,
                               floor_log2(((is_pointer(type) ? address_bits : lane_bits(type)) + 7) / 8));
    return build_checked(builder, &(Node){.op = OP_PTRADD, .type = type_of(ir, array), .args = {array, offset}},
                         unpredicated);
}

static Ref access_elements(lw_builder *builder, lw_instruction *access, Type type, lw_value array, lw_value index) {
    checked_value(builder, array);
    access->operands[!access->type] = element_address(builder, type, array, optional_value(builder, index));
    return build_instruction(builder, access);
}

lw_value lw_load(lw_builder *builder, lw_type type, lw_value array, lw_value index, lw_value length) {
    CATCH_BUILDER_FAILURES(builder, 0);
    lw_instruction load = {"load", checked_type(builder, type), .length = length};
    if (length) load.otherwise = build_const(builder->ir, load.type, 0);
    return access_elements(builder, &load, load.type, array, index);
}

void lw_store(lw_builder *builder, lw_value value, lw_value array, lw_value index, lw_value length) {
    CATCH_BUILDER_FAILURES(builder, );
    lw_instruction store = {"store", LW_VOID, {checked_value(builder, value)}, .length = length};
    access_elements(builder, &store, type_of(builder->ir, value), array, index);
}
