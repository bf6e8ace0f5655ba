// The entry points that make, read, verify and print a module.
#include "driver/context.h"
#include "driver/primitives.h"
#include "driver/sniff.h"
#include "ir/llvm/reader.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/scalable.h"
#include "ir/verify.h"

enum { MAX_TEXT_SIZE = 1 << 30 };

// The module's own copy of a target that comes in several sizes.
static const Target *with_lanes(lw_module *module, const Target *target, uint64_t lanes) {
    const Machine *machine = &target->machine;
    Failure *failure = &module->context->failure;
    if (!machine->most_lanes) fail_at(failure, 0, 0, "%s comes in one size, so its lanes cannot be set", machine->name);
    if (lanes < machine->fewest_lanes || lanes > machine->most_lanes || !is_power_of_two(lanes))
        fail_at(failure, 0, 0, "the lanes of %s must be a power of two from %u to %u", machine->name,
                machine->fewest_lanes, machine->most_lanes);
    Target *sized = arena_copy(&module->arena, target, sizeof *target);
    for (Lane lane = 0; lane < LANE_KINDS; lane++)
        if (machine->max_lanes[lane]) sized->machine.max_lanes[lane] = (uint16_t)lanes;
    return sized;
}

// The same of a target whose registers scale, for one size of them.
static const Target *with_vector_bits(lw_module *module, const Target *target, uint64_t bits) {
    const Machine *machine = &target->machine;
    uint64_t vscale = bits / GRANULE_BITS,
             most = (uint64_t)min_of(machine->most_vscale, MAX_LANES / machine->max_lanes[LANE_I8]);
    if (!is_power_of_two(vscale) || vscale > most)
        fail_at(&module->context->failure, 0, 0, "the vector bits of %s must be a power of two from %d to %u",
                machine->name, GRANULE_BITS, (unsigned)most * GRANULE_BITS);
    // Fixed vectors that have masks of their own kind also have registers of their own size.
    if (machine->masks == MASKS_IN_LANES) return target;
    Target *sized = arena_copy(&module->arena, target, sizeof *target);
    sized->machine.most_vscale = 0;
    sized->machine.grouped_bits *= (uint16_t)vscale;
    sized->machine.fields.most_bits *= (unsigned)vscale;
    for (Lane lane = 0; lane < LANE_KINDS; lane++) sized->machine.max_lanes[lane] *= (uint16_t)vscale;
    sized->classes[class_for(target, vector_of(LANE_I1, 1)) - 1].min_spill_bytes *= (unsigned)vscale;
    return sized;
}

lw_status lw_module_create(lw_context *context, const lw_target *target, const char *name, lw_module **module) {
    *module = NULL;
    begin_call(context);
    if (setjmp(context->failure.landing)) {
        lw_module_destroy(*module);
        *module = NULL;
        return report_failure(context, &context->failure, name);
    }
    lw_module *made = *module = new_owner(context, sizeof *made);
    made->context = context;
    made->target = target_of(target);
    made->name = name ? arena_string(&made->arena, name, strlen(name)) : NULL;
    made->ir = new_module(&made->arena);
    if (target) {
        if (context->options[LW_LANES]) made->target = with_lanes(made, made->target, context->options[LW_LANES]);
        if (context->options[LW_VECTOR_BITS] && made->target->machine.most_vscale)
            made->target = with_vector_bits(made, made->target, context->options[LW_VECTOR_BITS]);
        made->ir->pointer_bits = made->target->machine.pointer_bits;
        made->ir->target_ops = made->target->machine.ops;
    }
    return LW_OK;
}

void lw_module_destroy(lw_module *module) {
    if (module) release_owner(&module->arena);
}

void require_whole(const lw_module *module) {
    if (module->is_broken) fail_at(&module->context->failure, 0, 0, "an earlier failure left the module incomplete");
}

static void pass_on_refusal(void *user, const lw_diagnostic *diagnostic) {
    if (strstr(diagnostic->message, " support")) report_diagnostic(user, diagnostic);
}

// The back end's, of the functions that the reader takes.
static void report_later_refusals(const lw_module *module, const char *text, size_t size) {
    const Allocator *allocator = &module->context->allocator;
    lw_context *context = lw_context_create(
        allocator->allocate ? &(lw_allocator){allocator->allocate, allocator->release, allocator->user} : NULL);
    lw_module *trial = NULL;
    if (context && !lw_module_create(context, (const lw_target *)module->target, module->name, &trial)) {
        context->reads_rest = true;
        if (!lw_module_read(trial, LW_FORMAT_LLVM, text, size)) {
            lw_context_set_handler(context, pass_on_refusal, module->context);
            lw_module_compile(trial, NULL, (lw_output){0});
        }
    }
    lw_module_destroy(trial);
    lw_context_destroy(context);
}

static _Noreturn void refuse_llvm(lw_module *module, const char *text, size_t size) {
    lw_context *context = module->context;
    const Target *target = module->target;
    Failure *failure = &context->failure, first = *failure;
    if (context->reads_rest) fail_again(failure, &first);
    char *rest = arena_copy(&context->call, text, size + 1);
    Module *trial = new_module(&context->call);
    trial->target_ops = module->ir->target_ops;
    trial->pointer_bits = target ? target->machine.pointer_bits : 0;
    Refusals refusals = list_llvm_refusals(trial, text, size, target ? &target->machine : NULL,
                                           target ? target->triples[0] : NULL, &context->scratch, &first, rest);
    if (target && refusals.causes.count) report_later_refusals(module, rest, size + 1);
    fail_if_refused(module, &refusals);
    fail_again(failure, &first);
}

static void read_llvm_or_list_refusals(lw_module *module, const char *text, size_t size) {
    Failure *failure = &module->context->failure;
    jmp_buf outer;
    memcpy(outer, failure->landing, sizeof outer);
    if (setjmp(failure->landing)) {
        memcpy(failure->landing, outer, sizeof outer);
        if (failure->kind != FAILURE_BAD_INPUT) fail_again(failure, failure);
        refuse_llvm(module, text, size);
    }
    read_llvm(module->ir, text, size, module->target ? &module->target->machine : NULL,
              module->target ? module->target->triples[0] : NULL, &module->context->scratch);
    memcpy(failure->landing, outer, sizeof outer);
}

static void read_text(lw_module *module, lw_format format, const char *text, size_t size) {
    lw_context *context = module->context;
    if (size > MAX_TEXT_SIZE) fail_at(&context->failure, 0, 0, "the text is larger than the limit of 1 GiB");
    require_text(&context->failure, text, size);
    if (size && !text[size - 1])
        size--;
    else
        text = arena_string(&context->call, text, size);
    format = detect_format(&context->failure, format, text);
    module->is_broken = true;
    if (format == LW_FORMAT_LLVM)
        read_llvm_or_list_refusals(module, text, size);
    else
        parse_vir(module->ir, text, size, &context->scratch);
    bind_primitives(module);
    module->is_broken = false;
}

lw_status lw_module_read(lw_module *module, lw_format format, const char *text, size_t size) {
    lw_context *context = module->context;
    CATCH_FAILURES(context, module->name);
    require_whole(module);
    uint64_t start = start_timing(context);
    read_text(module, format, text, size);
    charge_time(context, "reading", start);
    return LW_OK;
}

lw_status lw_module_verify(lw_module *module) {
    lw_context *context = module->context;
    CATCH_FAILURES(context, module->name);
    require_whole(module);
    uint64_t start = start_timing(context);
    verify_module(module->ir, &context->scratch);
    charge_time(context, "verifying", start);
    return LW_OK;
}

lw_status lw_module_print(lw_module *module, lw_output output) {
    lw_context *context = module->context;
    CATCH_FAILURES(context, module->name);
    require_whole(module);
    uint64_t start = start_timing(context);
    Text text = {.arena = &context->call};
    (context->options[LW_SOURCE_LINES] ? print_module_with_lines : print_module)(&text, module->ir, &context->scratch);
    flush_text(&text, output);
    charge_time(context, "printing", start);
    return LW_OK;
}
