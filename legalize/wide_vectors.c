// A vector of very many registers lives in a stack slot, and runs of operations on such vectors become one loop over
// chunks of their lanes. What has no chunked form gets its operands whole, and is split like any other node.
#include "ir/alias.h"
#include "ir/edit.h"
#include "legalize/legalizer.h"

enum { MAX_UNROLLED_CHUNKS = 8, MAX_RUN = 64 };
// Past this, an insert at a run-time lane is a store, and no select in each register.
enum { MAX_SELECTED_REGISTERS = 4 };

typedef struct {
    Ref home;     // the slot that holds the value, once a loop has stored it there
    Ref incoming; // of a parameter: the slot that its edges fill
    Ref chunk;    // while the body of its loop is built; of a reduction, the total so far
    uint32_t uses_in_run;
    bool is_in_run;
} WideValue;

typedef struct {
    Rewrite rewrite;
    unsigned chunk_lanes;
    WideValue *values; // by old node
    Ref run[MAX_RUN];  // old nodes, waiting to become a loop
    uint32_t run_length;
    unsigned run_lanes;
} Looper;

// Which lanes a loop's body works on.
typedef struct {
    Ref first;
    unsigned count;
} Chunk;

static const Node *old_node(const Looper *looper, Ref old) { return node_at(&looper->rewrite.old, old); }
static bool is_wide(const Looper *looper, Type type) {
    return lane_count(type) > MAX_UNROLLED_CHUNKS * looper->chunk_lanes;
}
static Type address_type(const Looper *looper) { return pointer_integer(looper->rewrite.builder.machine); }
static bool is_reduction(const Node *node) { return node->op == OP_REDUCE || node->op == OP_ACCUMULATE; }

static Type old_shape(const Looper *looper, const Node *node) {
    return is_reduction(node) || !node->type ? old_node(looper, node->args[node->op == OP_ACCUMULATE])->type
                                             : node->type;
}

static Access slot_access(const Looper *looper, Type type) {
    int64_t bytes =
        min_of(type_bytes(vector_of(type, looper->chunk_lanes)), looper->rewrite.builder.machine->stack_alignment);
    return (Access){.align_log2 = floor_log2((uint64_t)bytes)};
}

static Ref new_home(Looper *looper, Type type) {
    Builder *builder = &looper->rewrite.builder;
    uint32_t slot = add_slot(builder->function, type_bytes(type), builder->machine->stack_alignment);
    return build_verbatim(builder, &(Node){.op = OP_SLOT, .type = address_type(looper), .aux = slot});
}

static Ref address_of_lane(Builder *builder, Ref base, Ref lane, Type type) {
    Ref shift = build_const(builder, type_of(builder, lane), is_mask(type) ? 3 : floor_log2(lane_bits(type) / 8));
    return build_binary(builder, OP_ADD, base, build_binary(builder, is_mask(type) ? OP_LSHR : OP_SHL, lane, shift));
}

static Ref load_chunk(Looper *looper, Ref home, Type type, Chunk chunk) {
    Builder *builder = &looper->rewrite.builder;
    Ref address = address_of_lane(builder, home, chunk.first, type);
    return build(builder, &(Node){.op = OP_LOAD,
                                  .type = vector_of(type, chunk.count),
                                  .args = {address},
                                  .access = slot_access(looper, type)});
}

static void store_chunk(Looper *looper, Ref value, Ref home, Ref first) {
    Builder *builder = &looper->rewrite.builder;
    Type type = type_of(builder, value);
    build(builder, &(Node){.op = OP_STORE,
                           .args = {value, address_of_lane(builder, home, first, type)},
                           .access = slot_access(looper, type)});
}

static Ref lane_zero(Looper *looper) { return build_const(&looper->rewrite.builder, address_type(looper), 0); }

// Whether a constant's lanes rise by a fixed step, so that a chunk of it can be computed.
static bool is_ramp(const Looper *looper, const Node *node) {
    if (node->op != OP_LANES || !is_integer(node->type) || is_mask(node->type)) return false;
    const uint64_t *lanes = list_items(&looper->rewrite.old, node->aux);
    for (unsigned i = 2; i < lane_count(node->type); i++)
        if (lanes[i] != ((lanes[0] + i * (lanes[1] - lanes[0])) & lane_ones(node->type))) return false;
    return true;
}

static Ref ramp_chunk(Looper *looper, const Node *ramp, Chunk chunk) {
    Builder *builder = &looper->rewrite.builder;
    const uint64_t *lanes = list_items(&looper->rewrite.old, ramp->aux);
    Type type = vector_of(ramp->type, chunk.count);
    Ref rise = build_binary(builder, OP_MUL, build_resize(builder, type, chunk.first, false),
                            build_const(builder, lane_of(type), lanes[1] - lanes[0]));
    return build_binary(builder, OP_ADD, build_cast(builder, OP_SPLAT, type, rise), build_lanes(builder, type, lanes));
}

static bool is_computed_anywhere(const Looper *looper, const Node *node) {
    return node->op == OP_CONST || node->op == OP_UNDEF || node->op == OP_SPLAT || is_ramp(looper, node);
}

// The slot of a value from outside the run. One that exists only whole is stored for each run that reads it.
static Ref home_of(Looper *looper, Ref old) {
    if (looper->values[old].home) return looper->values[old].home;
    Ref home = new_home(looper, old_node(looper, old)->type);
    store_chunk(looper, rewritten(&looper->rewrite, old), home, lane_zero(looper));
    return home;
}

static Ref chunk_of(Looper *looper, Ref old, Ref home, Chunk chunk) {
    Builder *builder = &looper->rewrite.builder;
    const Node *node = old_node(looper, old);
    Type type = vector_of(node->type, chunk.count);
    if (!is_vector(node->type)) return rewritten(&looper->rewrite, old);
    if (home) return load_chunk(looper, home, type, chunk);
    switch (node->op) {
    case OP_CONST: return build_const(builder, type, const_bits(node));
    case OP_UNDEF: return build_undef(builder, type);
    case OP_SPLAT: return build_cast(builder, OP_SPLAT, type, rewritten(&looper->rewrite, node->args[0]));
    case OP_LANES: return ramp_chunk(looper, node, chunk);
    default: return looper->values[old].chunk;
    }
}

static Ref length_from(Builder *builder, Ref length, Ref first) {
    length = widen_length(builder, length);
    return build_binary(builder, OP_USUB_SAT, length, build_resize(builder, type_of(builder, length), first, false));
}

// A slice or shuffle that picks lanes of its first operand at a fixed step.
static bool is_progression(const Looper *looper, const Node *node, int *start, int *step) {
    int available = (int)lane_count(old_node(looper, node->args[0])->type), count = (int)lane_count(node->type);
    if (is_mask(node->type) || (node->op != OP_SLICE && node->op != OP_SHUFFLE)) return false;
    const int16_t *picks = node->op == OP_SHUFFLE ? shuffle_lanes(&looper->rewrite.old, node) : NULL;
    *start = picks ? picks[0] : (int)node->aux;
    *step = picks ? picks[1] - picks[0] : 1;
    for (int i = 0; i < count; i++) {
        int lane = *start + i * *step;
        if (lane < 0 || lane >= available || (picks && picks[i] != lane)) return false;
    }
    return true;
}

static Ref progression_chunk(Looper *looper, const Node *node, Ref home, Chunk chunk) {
    Builder *builder = &looper->rewrite.builder;
    int start = 0, step = 0, bytes = (int)lane_bits(node->type) / 8;
    is_progression(looper, node, &start, &step);
    Ref stride = build_const(builder, address_type(looper), (uint64_t)((int64_t)step * bytes));
    Ref address =
        offset_address(builder, build_binary(builder, OP_ADD, home, build_binary(builder, OP_MUL, chunk.first, stride)),
                       start * bytes);
    Node load = {.op = step == 1 ? OP_LOAD : OP_LOAD_STRIDED,
                 .type = vector_of(node->type, chunk.count),
                 .args = {address, step == 1 ? 0 : stride}};
    load.access.align_log2 = floor_log2((uint64_t)bytes);
    return build(builder, &load);
}

enum { INPUTS = 6 }; // a node's operands, then the parts of its predicate

static Ref input_of(const Looper *looper, const Node *node, unsigned i) {
    return i < 3 ? node->args[i] : predicate_part(&looper->rewrite.old, node, i - 3);
}

static void advance_access(Looper *looper, Node *access, Type shape, Ref first) {
    Builder *builder = &looper->rewrite.builder;
    Ref *address = &access->args[address_operand(access)];
    if (access->op == OP_LOAD || access->op == OP_STORE) {
        *address = address_of_lane(builder, *address, first, shape);
        access->access.align_log2 =
            (uint32_t)min_of(access->access.align_log2, floor_log2(type_bytes(vector_of(shape, looper->chunk_lanes))));
    } else if (access->op == OP_LOAD_STRIDED || access->op == OP_STORE_STRIDED) {
        Ref stride = build_resize(builder, address_type(looper), address[1], true);
        *address = build_binary(builder, OP_ADD, *address, build_binary(builder, OP_MUL, first, stride));
    }
}

static Ref build_member(Looper *looper, Ref old, const Ref homes[INPUTS], Chunk chunk) {
    Builder *builder = &looper->rewrite.builder;
    const Node *original = old_node(looper, old);
    builder->line = original->line;
    if (original->op == OP_SLICE || original->op == OP_SHUFFLE)
        return progression_chunk(looper, original, homes[0], chunk);
    Ref inputs[INPUTS];
    for (unsigned i = 0; i < INPUTS; i++) inputs[i] = chunk_of(looper, input_of(looper, original, i), homes[i], chunk);
    Ref *length = &inputs[original->op == OP_FIRST ? 0 : 3 + PREDICATE_LENGTH];
    if (*length) *length = length_from(builder, *length, chunk.first);
    Node node = *original;
    memcpy(node.args, inputs, sizeof node.args);
    node.predicate = build_predicate(builder, inputs[3], inputs[4], inputs[5]);
    if (is_vector(node.type)) node.type = vector_of(node.type, chunk.count);
    if (has_trait(builder->function, &node, TRAIT_READS | TRAIT_WRITES))
        advance_access(looper, &node, old_shape(looper, original), chunk.first);
    if (is_reduction(&node)) {
        node.args[1] = node.args[node.op == OP_ACCUMULATE];
        node.args[0] = looper->values[old].chunk;
        if (node.op == OP_REDUCE && is_float(node.type)) node.flags |= FLAG_REASSOC;
        node.op = OP_ACCUMULATE;
    }
    return build(builder, &node);
}

// A loop over the whole chunks of `lanes` lanes. Its first parameter is the number of a chunk's first lane.
static Chunk begin_chunks(Looper *looper) {
    Ref first = lane_zero(looper);
    begin_loop(&looper->rewrite.builder, &first, 1);
    return (Chunk){first, looper->chunk_lanes};
}

// Returns the lanes that are left over.
static Chunk end_chunks(Looper *looper, Chunk chunk, unsigned lanes) {
    Builder *builder = &looper->rewrite.builder;
    Chunk rest = {build_const(builder, address_type(looper), lanes - lanes % chunk.count), lanes % chunk.count};
    Ref next = build_binary(builder, OP_ADD, chunk.first, build_const(builder, address_type(looper), chunk.count));
    end_loop(builder, build_compare(builder, COND_NE, next, rest.first), (Jump){builder->block, &next, 1});
    return rest;
}

static void build_members(Looper *looper, Ref (*homes)[INPUTS], Chunk chunk) {
    for (uint32_t i = 0; chunk.count && i < looper->run_length; i++) {
        WideValue *value = &looper->values[looper->run[i]];
        value->chunk = build_member(looper, looper->run[i], homes[i], chunk);
        if (value->home) store_chunk(looper, value->chunk, value->home, chunk.first);
    }
}

static void pass_on(Function *function, BlockId from, Ref value) {
    PUSH(function->arena, block_at(function, from)->edges.items[0].args, value);
}

static void find_homes(Looper *looper, Ref old, Ref homes[INPUTS]) {
    const Node *node = old_node(looper, old);
    bool reads_slot = node->op == OP_SLICE || node->op == OP_SHUFFLE;
    for (unsigned i = 0; i < INPUTS; i++) {
        Ref input = input_of(looper, node, i);
        const Node *source = old_node(looper, input);
        bool is_at_hand =
            !is_vector(source->type) || looper->values[input].is_in_run || is_computed_anywhere(looper, source);
        homes[i] = (reads_slot ? i == 0 : !is_at_hand) ? home_of(looper, input) : 0;
    }
    WideValue *value = &looper->values[old];
    if (is_vector(node->type) && value->uses_in_run < looper->rewrite.old_uses[old])
        value->home = new_home(looper, node->type);
}

static void finish_run(Looper *looper) {
    if (!looper->run_length) return;
    Builder *builder = &looper->rewrite.builder;
    Ref homes[MAX_RUN][INPUTS];
    for (uint32_t i = 0; i < looper->run_length; i++) find_homes(looper, looper->run[i], homes[i]);
    BlockId before = builder->block;
    Chunk chunk = begin_chunks(looper);
    BlockId body = builder->block;
    for (uint32_t i = 0; i < looper->run_length; i++) {
        const Node *node = old_node(looper, looper->run[i]);
        if (!is_reduction(node)) continue;
        pass_on(builder->function, before,
                node->op == OP_REDUCE ? build_const(builder, node->type, identity_of(node))
                                      : rewritten(&looper->rewrite, node->args[0]));
        looper->values[looper->run[i]].chunk = build_param(builder, body, node->type);
    }
    build_members(looper, homes, chunk);
    Chunk rest = end_chunks(looper, chunk, looper->run_lanes);
    for (uint32_t i = 0; i < looper->run_length; i++)
        if (is_reduction(old_node(looper, looper->run[i])))
            pass_on(builder->function, body, looper->values[looper->run[i]].chunk);
    build_members(looper, homes, rest);
    for (uint32_t i = 0; i < looper->run_length; i++) {
        Ref old = looper->run[i];
        looper->values[old].is_in_run = false;
        if (is_reduction(old_node(looper, old))) looper->rewrite.renamed[old] = looper->values[old].chunk;
    }
    looper->run_length = 0;
}

static void copy_in_chunks(Looper *looper, Ref old, Ref from, Ref to) {
    Type type = old_node(looper, old)->type;
    Chunk chunk = begin_chunks(looper);
    store_chunk(looper, chunk_of(looper, old, from, chunk), to, chunk.first);
    chunk = end_chunks(looper, chunk, lane_count(type));
    if (chunk.count) store_chunk(looper, chunk_of(looper, old, from, chunk), to, chunk.first);
}

static bool has_chunked_form(const Looper *looper, const Node *node) {
    int start, step;
    if (node->op == OP_ARGUMENT || node->op == OP_CALL || !is_wide(looper, old_shape(looper, node))) return false;
    return has_trait(&looper->rewrite.old, node, TRAIT_LANEWISE | TRAIT_READS | TRAIT_WRITES) || is_reduction(node) ||
           node->op == OP_FIRST || freezes(node->op) || is_progression(looper, node, &start, &step);
}

// Whether the node must wait until the run is over.
static bool must_follow_run(const Looper *looper, const Node *node, bool would_join) {
    const Function *old = &looper->rewrite.old;
    bool reads_in_step = would_join && node->op != OP_SLICE && node->op != OP_SHUFFLE;
    for (unsigned i = 0; i < INPUTS; i++) {
        Ref input = input_of(looper, node, i);
        if (looper->values[input].is_in_run && (!reads_in_step || is_reduction(old_node(looper, input)))) return true;
    }
    for (uint32_t i = 0; has_trait(old, node, TRAIT_READS | TRAIT_WRITES) && i < looper->run_length; i++) {
        const Node *member = old_node(looper, looper->run[i]);
        if (acts_like_call(node->op) || (has_effect(old, node) && has_effect(old, member))) return true;
        bool one_writes = has_effect(old, node) || has_effect(old, member);
        if (one_writes && has_trait(old, member, TRAIT_READS | TRAIT_WRITES) && may_overlap(old, node, member))
            return true;
    }
    return would_join && (looper->run_length == MAX_RUN || lane_count(old_shape(looper, node)) != looper->run_lanes);
}

// Gives the rewriting walk a value that has so far been only in its slot.
static void make_whole(Looper *looper, Ref old) {
    Type type = old_node(looper, old)->type;
    if (looper->values[old].home)
        looper->rewrite.renamed[old] =
            load_chunk(looper, looper->values[old].home, type, (Chunk){lane_zero(looper), lane_count(type)});
}

// A lane past the end stands for the last one.
static Ref address_in_home(Looper *looper, Ref home, Type type, Ref old_index) {
    Builder *builder = &looper->rewrite.builder;
    Ref lane = build_resize(builder, address_type(looper), rewritten(&looper->rewrite, old_index), false);
    lane = build_binary(builder, OP_UMIN, lane, build_const(builder, address_type(looper), lane_count(type) - 1));
    return address_of_lane(builder, home, lane, type);
}

static Ref extract_from_home(Looper *looper, const Node *node) {
    Ref address = address_in_home(looper, looper->values[node->args[0]].home, old_node(looper, node->args[0])->type,
                                  node->args[1]);
    return build(&looper->rewrite.builder, &(Node){.op = OP_LOAD,
                                                   .type = node->type,
                                                   .args = {address},
                                                   .access = {.align_log2 = floor_log2(type_bytes(node->type))}});
}

static bool is_costly_insert(const Machine *machine, const Function *function, const Node *node) {
    if (node->op != OP_INSERT || is_mask(node->type) || node_at(function, node->args[2])->op == OP_CONST) return false;
    unsigned lanes = machine->max_lanes[is_pointer(node->type) ? pointer_integer(machine) : lane_of(node->type)];
    return lane_count(node->type) > MAX_SELECTED_REGISTERS * (lanes ? lanes : machine->max_lanes[LANE_I32]);
}

// Each link of a chain takes over the slot of the one before.
static Ref insert_in_home(Looper *looper, const Node *node) {
    Ref old = node->args[0], home = looper->values[old].home;
    const Node *before = old_node(looper, old);
    if (!home) {
        home = home_of(looper, old);
    } else if (looper->rewrite.old_uses[old] > 1 || before->block != node->block || before->op == OP_BITCAST) {
        Ref shared = home;
        home = new_home(looper, node->type);
        if (is_wide(looper, node->type))
            copy_in_chunks(looper, old, shared, home);
        else
            store_chunk(looper,
                        load_chunk(looper, shared, node->type, (Chunk){lane_zero(looper), lane_count(node->type)}),
                        home, lane_zero(looper));
    }
    Ref lane = rewritten(&looper->rewrite, node->args[1]),
        address = address_in_home(looper, home, node->type, node->args[2]);
    build(&looper->rewrite.builder, &(Node){.op = OP_STORE,
                                            .args = {lane, address},
                                            .access = {.align_log2 = floor_log2(lane_bits(node->type) / 8)}});
    return home;
}

static void visit_node(Looper *looper, Ref old) {
    const Node *node = old_node(looper, old);
    if (node->op == OP_PREDICATE) return;
    bool joins = has_chunked_form(looper, node);
    if (must_follow_run(looper, node, joins)) finish_run(looper);
    looper->rewrite.builder.line = node->line;
    Ref operand_home = looper->values[node->args[0]].home;
    if (joins) {
        looper->run_lanes = lane_count(old_shape(looper, node));
        looper->run[looper->run_length++] = old;
        looper->values[old].is_in_run = true;
        // A predicate may have other users, so its parts always count as used elsewhere.
        for (unsigned i = 0; i < 3; i++) looper->values[node->args[i]].uses_in_run++;
    } else if (node->op == OP_BITCAST && operand_home && is_wide(looper, node->type)) {
        looper->values[old].home = operand_home;
    } else if (is_costly_insert(looper->rewrite.builder.machine, &looper->rewrite.old, node) ||
               (node->op == OP_INSERT && !is_mask(node->type) && operand_home)) {
        looper->values[old].home = insert_in_home(looper, node);
    } else if (node->op == OP_EXTRACT && operand_home && node->type != LANE_I1) {
        looper->rewrite.renamed[old] = extract_from_home(looper, node);
    } else {
        for (unsigned i = 0; i < INPUTS; i++) make_whole(looper, input_of(looper, node, i));
        rewrite_node(&looper->rewrite, old);
    }
}

// A parameter has two slots, so that an edge can fill one while the other's value is still needed.
static void visit_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    Looper *looper = (Looper *)rewrite;
    const Block *block = block_at(&rewrite->old, id);
    for (uint32_t i = 0; i < block->params.count; i++) {
        const WideValue *param = &looper->values[block->params.items[i]];
        if (param->incoming) copy_in_chunks(looper, block->params.items[i], param->incoming, param->home);
    }
    for (uint32_t i = 0; i < count; i++) visit_node(looper, nodes[i]);
    finish_run(looper);
    FOR_EACH (const Edge, edge, block->edges) {
        for (uint32_t i = 0; i < edge->args.count; i++) {
            Ref old = edge->args.items[i],
                param = edge->target == NO_BLOCK ? 0 : block_at(&rewrite->old, edge->target)->params.items[i];
            Ref incoming = looper->values[param].incoming;
            if (!incoming)
                make_whole(looper, old);
            else
                copy_in_chunks(looper, old,
                               is_computed_anywhere(looper, old_node(looper, old)) ? 0 : home_of(looper, old),
                               incoming);
            // The walk asks for a value even though send_unless_wide drops it.
            if (incoming && looper->values[old].home && !rewrite->renamed[old])
                rewrite->renamed[old] = build_undef(&rewrite->builder, old_node(looper, old)->type);
        }
    }
}

static Ref receive_unless_wide(Rewrite *rewrite, Ref old_param, Type type) {
    Builder *builder = &rewrite->builder;
    return ((Looper *)rewrite)->values[old_param].incoming ? build_undef(builder, type)
                                                           : build_param(builder, builder->block, type);
}

static void send_unless_wide(Rewrite *rewrite, Ref old_param, Ref value, Refs *args) {
    if (!((Looper *)rewrite)->values[old_param].incoming) PUSH(rewrite->builder.function->arena, *args, value);
}

// Edges fill their slots before the branch, which two edges between the same blocks could not both do.
static bool has_twin_edges(const BlockFacts *facts) {
    for (uint32_t i = 1; i < facts->predecessor_count; i++)
        if (facts->predecessors[i].block == facts->predecessors[i - 1].block) return true;
    return false;
}

static bool has_wide_vectors(const Looper *looper, const Machine *machine, const Function *function) {
    FOR_EACH (const Node, node, function->nodes)
        if (is_wide(looper, node->type) || is_costly_insert(machine, function, node)) return true;
    return false;
}

void loop_over_wide_vectors(PassContext *context, Function *function) {
    Looper looper = {.chunk_lanes = (unsigned)max_of(context->machine->max_lanes[LANE_I8], 16)};
    if (!has_wide_vectors(&looper, context->machine, function)) return;
    // A plain walk first, after which there are no pointers.
    begin_rewrite(&looper.rewrite, context, function);
    finish_rewrite(&looper.rewrite);

    begin_rewrite(&looper.rewrite, context, function);
    looper.values = NEW_ZEROED(context->scratch, WideValue, looper.rewrite.old.nodes.count);
    for (Ref old = 1; old < looper.rewrite.old.nodes.count; old++) {
        const Node *node = old_node(&looper, old);
        if (node->op != OP_PARAM || !node->block || !looper.rewrite.old_uses[old] || !is_wide(&looper, node->type))
            continue;
        if (has_twin_edges(&looper.rewrite.cfg->blocks[node->block])) continue;
        looper.values[old].home = new_home(&looper, node->type);
        looper.values[old].incoming = new_home(&looper, node->type);
    }
    looper.rewrite.visit_block = visit_block;
    looper.rewrite.receive = receive_unless_wide;
    looper.rewrite.send = send_unless_wide;
    finish_rewrite(&looper.rewrite);
}
