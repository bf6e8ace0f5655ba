// Lists what a target makes of every operation on every type, by compiling a function of just that operation.
#include "codegen/codegen.h"
#include "codegen/select.h"
#include "driver/context.h"
#include "ir/math/math.h"
#include "ir/scalable.h"
#include "ir/typecheck.h"
#include "legalize/legalize.h"

typedef enum { INVALID, NATIVE, EXPANDED, LANE_BY_LANE, REFUSED, MISSING, VERDICTS } Verdict;

typedef struct {
    Op op;
    uint32_t aux;
    bool is_masked;
    Lane lane, source; // of the result and of the first operand; they differ only in a cast or a dot product
    unsigned count;    // 0 for a scalar
    bool scales;       // the count is the N of vxNT
} Probe;

typedef struct {
    const Target *target;
    Failure failure;
    Arena arena;
    bool went_lane_by_lane;
} Prober;

static Type shaped(const Probe *probe, Lane lane, unsigned count) {
    return !count ? lane : probe->scales ? scalable_of(lane, count) : vector_of(lane, count);
}

// The result's type, then those of the operands.
static void choose_types(const Probe *probe, Type types[4]) {
    Type value = shaped(probe, probe->lane, probe->count), source = shaped(probe, probe->source, probe->count),
         lane = probe->lane;
    Type mask = mask_of(value), indices = with_lane(value, LANE_I32);
    const Type special[OP_FIRST_TARGET][4] = {
        [OP_CRC32C] = {indices, indices, value},
        [OP_SPLICE] = {value, value, value, LANE_I32},
        [OP_SELECT] = {value, mask, value, value},
        [OP_PTRADD] = {value, value, indices},
        [OP_TOBITS] = {lane, source},
        [OP_FROMBITS] = {value, probe->source},
        [OP_BITCAST] = {shaped(probe, probe->lane, probe->count * lane_bits(source) / lane_bits(lane)), source},
        [OP_SPLAT] = {value, lane},
        [OP_FIRST] = {value, LANE_I32},
        [OP_EXTRACT] = {lane, value, LANE_I32},
        [OP_INSERT] = {value, value, lane, LANE_I32},
        [OP_PERMUTE] = {value, value, indices},
        [OP_CONCAT] = {shaped(probe, probe->lane, 2 * probe->count), value, value},
        [OP_SLICE] = {shaped(probe, probe->lane, probe->count / 2), value},
        [OP_COMPRESS] = {value, value, mask},
        [OP_EXPAND] = {value, value, mask},
        [OP_REDUCE] = {lane, value},
        [OP_ACCUMULATE] = {lane, lane, value},
        [OP_LOAD] = {value, LANE_PTR},
        [OP_STORE] = {LANE_VOID, value, LANE_PTR},
        [OP_LOAD_STRIDED] = {value, LANE_PTR, LANE_I32},
        [OP_STORE_STRIDED] = {LANE_VOID, value, LANE_PTR, LANE_I32},
        [OP_GATHER] = {value, LANE_PTR, indices},
        [OP_SCATTER] = {LANE_VOID, value, LANE_PTR, indices},
    };
    unsigned signature = generic_ops[probe->op].signature;
    bool is_test = signature == SIGNATURE_COMPARE || signature == SIGNATURE_INTEGER_TEST;
    if (is_dot(probe->op)) source = shaped(probe, probe->source, probe->count * lane_bits(lane) / lane_bits(source));
    const Type plain[4] = {is_test ? mask : value, is_dot(probe->op) ? value : source, source, source};
    memcpy(types, special[probe->op][1] ? special[probe->op] : plain, sizeof plain);
}

// NULL if the operation does not exist on these types.
static Function *build_probe(Prober *prober, const Probe *probe) {
    Module *module = new_module(&prober->arena);
    module->pointer_bits = prober->target->machine.pointer_bits;
    module->has_scalable_types = probe->scales;
    module->target_ops = prober->target->machine.ops;
    Function *function = new_function(module, &prober->arena, module_symbol(module, "probe", 5));
    Builder builder;
    builder_init(&builder, function, &prober->arena, 0);
    add_block(function);
    Type types[4];
    choose_types(probe, types);
    unsigned vscale = scale_of(module, &prober->target->machine).vscale;
    if (max_of(scaled_lanes(types[0]), scaled_lanes(types[1])) * vscale > MAX_LANES) return NULL;
    Node node = {.op = (uint16_t)probe->op, .type = types[0], .aux = probe->aux};
    for (unsigned i = 0; i < generic_ops[probe->op].operand_count; i++)
        node.args[i] = build_param(&builder, 0, types[i + 1]);
    if (is_access(node.op))
        node.access.align_log2 = node.op <= OP_STORE ? 6 : floor_log2((lane_bits(probe->lane) + 7) / 8);
    if (node.op == OP_SLICE) node.aux = probe->count / 2;
    if (node.op == OP_SHUFFLE) {
        int16_t *picks = NEW_ARRAY(&prober->arena, int16_t, probe->count);
        for (unsigned i = 0; i < probe->count; i++) picks[i] = (int16_t)((i * 7 + 3) % (2 * probe->count));
        node.aux = intern(&function->lists, function->arena, picks, probe->count * sizeof *picks);
    }
    Ref predicate[3] = {probe->is_masked ? build_param(&builder, 0, shaped(probe, LANE_I1, probe->count)) : 0};
    TypeFault fault;
    if (!check_node_types(function, &node, predicate, &fault)) return NULL;
    node.predicate = build_predicate(&builder, predicate[PREDICATE_MASK], 0, 0);
    Ref value = build_verbatim(&builder, &node);
    block_at(function, 0)->exit = EXIT_RETURN;
    Edge *exit = add_edge(function, 0, NO_BLOCK);
    if (!node.type) return function;
    // Only so many registers can return a scalable vector.
    if (probe->scales && prober->target->machine.most_vscale) {
        build_op(&builder, OP_STORE, LANE_VOID, value, build_param(&builder, 0, LANE_PTR), 0, 0);
        return function;
    }
    PUSH(function->arena, exit->args, value);
    PUSH(function->arena, function->results, node.type);
    return function;
}

static bool may_refuse(const Target *target, const Probe *probe) {
    const Machine *machine = &target->machine;
    for (unsigned i = 0; i < COUNT_OF(machine->refused_ops); i++)
        if (machine->refused_ops[i] == probe->op) return true;
    if (is_math(probe->op) && !can_expand_math(machine, shaped(probe, probe->lane, probe->count))) return true;
    bool computes = probe->op < OP_SELECT || (probe->op >= OP_TRUNC && probe->op < OP_BITCAST) ||
                    probe->op == OP_REDUCE || probe->op == OP_ACCUMULATE;
    TypeSet refused = machine->refused | (computes ? target->stored_only : 0);
    return type_in(shaped(probe, probe->lane, probe->count), refused) ||
           type_in(shaped(probe, probe->source, probe->count), refused);
}

static void note_remark(void *user, uint32_t line, const char *message) {
    (void)line;
    (void)message;
    ((Prober *)user)->went_lane_by_lane = true;
}

static Verdict compile_probe(Prober *prober, Function *function) {
    prober->went_lane_by_lane = false;
    PassContext context = {
        .scratch = &prober->arena, .machine = &prober->target->machine, .remark = note_remark, .user = prober};
    fix_scalable_types(&context, function);
    finish_legalizing(&context, function, false);
    MFunction *code = select_instructions(prober->target, function, &prober->arena, NULL);
    unsigned instructions = 0;
    for (BlockId id = 0; id < code->blocks.count; id++)
        for (uint32_t i = 0; i < code->blocks.items[id].insts.count; i++)
            instructions += code->blocks.items[id].insts.items[i].kind <= INST_MASKED;
    allocate_registers(code);
    return prober->went_lane_by_lane ? LANE_BY_LANE : instructions > 1 ? EXPANDED : NATIVE;
}

static Verdict try_probe(Prober *prober, const Probe *probe) {
    arena_reset(&prober->arena);
    if (setjmp(prober->failure.landing))
        return prober->failure.kind == FAILURE_BAD_INPUT && may_refuse(prober->target, probe) ? REFUSED : MISSING;
    Function *function = build_probe(prober, probe);
    return function ? compile_probe(prober, function) : INVALID;
}

// As many lanes as fit a register; where masks are lanes, as many as make a mask parameter match them.
static unsigned natural_count(const Machine *machine, const Probe *probe) {
    unsigned count = (unsigned)min_of(machine->max_lanes[probe->lane], machine->max_lanes[probe->source]);
    if (machine->masks == MASKS_IN_LANES)
        count = (unsigned)min_of(count, 128 / max_of(lane_bits(probe->lane), lane_bits(probe->source)));
    return count ? count : machine->max_lanes[LANE_I32] ? machine->max_lanes[LANE_I32] : machine->max_lanes[LANE_I16];
}

// The verdict is that of the natural width, unless an odd, a wide or a scalable one is missing.
static Verdict judge(Prober *prober, Probe probe) {
    if (!probe.count) return try_probe(prober, &probe);
    unsigned natural = natural_count(&prober->target->machine, &probe);
    const unsigned others[] = {1, 3, 2 * natural + 5, 2};
    for (unsigned i = 0; i < COUNT_OF(others); i++) {
        probe.count = others[i];
        probe.scales = i + 1 == COUNT_OF(others);
        if (try_probe(prober, &probe) == MISSING) return MISSING;
    }
    probe.count = natural;
    probe.scales = false;
    return try_probe(prober, &probe);
}

static void print_probed_type(Text *cell, const Probe *probe) {
    const char *prefix = probe->count ? "v" : "";
    if (cell->length) text_char(cell, ' ');
    if (probe->source != probe->lane) text_format(cell, "%s%s>", prefix, type_name(probe->source).text);
    text_format(cell, "%s%s", prefix, type_name(probe->lane).text);
}

static void print_row(Prober *prober, Text *out, Probe probe, const char *variant) {
    Text cells[VERDICTS];
    for (unsigned i = 0; i < VERDICTS; i++) cells[i] = (Text){.arena = out->arena};
    bool has_two_types = generic_ops[probe.op].signature == SIGNATURE_CAST || is_dot(probe.op);
    for (probe.count = 0; probe.count < 2; probe.count++) {
        for (probe.source = LANE_I1; probe.source < LANE_KINDS; probe.source++) {
            for (probe.lane = LANE_I1; probe.lane < LANE_KINDS; probe.lane++) {
                if (!has_two_types && probe.lane != probe.source) continue;
                print_probed_type(&cells[judge(prober, probe)], &probe);
                if (prober->failure.kind == FAILURE_OUT_OF_MEMORY) fail_out_of_memory(out->arena->failure);
            }
        }
    }
    text_format(out, "| %s%s%s |", generic_ops[probe.op].name, *variant ? " " : "", variant);
    for (unsigned i = NATIVE; i < VERDICTS; i++) text_format(out, " %s |", text_finish(&cells[i]));
    text_char(out, '\n');
}

static void print_rows(Prober *prober, Text *out, Op op) {
    if (op == OP_ICMP || op == OP_FCMP) {
        for (Cond cond = 0; cond < COND_LIMIT; cond++)
            if (cond_name(cond) && !(cond & COND_INTEGER) == (op == OP_FCMP))
                print_row(prober, out, (Probe){.op = op, .aux = cond}, cond_name(cond));
    } else if (op == OP_REDUCE || op == OP_ACCUMULATE) {
        for (Op join = 0; join < OP_FIRST_TARGET; join++)
            if (generic_ops[join].traits & TRAIT_REDUCES)
                print_row(prober, out, (Probe){.op = op, .aux = join}, generic_ops[join].name);
    } else {
        print_row(prober, out, (Probe){.op = op}, "");
    }
    if (is_access(op)) print_row(prober, out, (Probe){.op = op, .is_masked = true}, "masked");
}

static lw_status print_table(lw_context *context, Prober *prober, lw_output output) {
    CATCH_FAILURES(context, NULL);
    Text out = {.arena = &context->call};
    text_string(&out,
                "| Operation | Native | Expanded | Lane by lane | Refused | Missing |\n|---|---|---|---|---|---|\n");
    for (Op op = OP_ADD; op < OP_ARGUMENT; op++)
        if (!(generic_ops[op].traits & TRAIT_LOWERED)) print_rows(prober, &out, op);
    flush_text(&out, output);
    return LW_OK;
}

lw_status lw_target_print_operations(lw_context *context, const lw_target *target, lw_output output) {
    Prober prober = {.target = target_of(target)};
    arena_init(&prober.arena, context->allocator, &prober.failure);
    lw_status status = print_table(context, &prober, output);
    arena_release(&prober.arena);
    return status;
}
