#include "driver/registry.h"

#include "ir/scalable.h"
#include "legalize/legalize.h"
#include "legalize/lengths.h"
#include "passes/inline.h"
#include "passes/passes.h"

static void run_dag_combine(PassContext *context, Function *function, const Step *step) {
    dag_combine(context, function, step->options[0]);
}

static void run_inline(PassContext *context, Function *function, const Step *step) {
    (void)step;
    inline_calls(context, function);
    fix_scalable_types(context, function); // it has waited for the callees' types
}

bool is_inlining(const Step *step) { return step->pass->run == run_inline; }

static void run_promote_slots(PassContext *context, Function *function, const Step *step) {
    (void)step;
    promote_slots(context, function);
}

static void run_find_dot_products(PassContext *context, Function *function, const Step *step) {
    (void)step;
    find_dot_products(context, function, false);
}

static void run_simplify_cfg(PassContext *context, Function *function, const Step *step) {
    (void)step;
    simplify_cfg(context, function);
}

static void run_optimize_loops(PassContext *context, Function *function, const Step *step) {
    (void)step;
    optimize_loops(context, function);
}

static void run_pack_constants(PassContext *context, Function *function, const Step *step) {
    pack_constants(context, function, step->options[0]);
}

static void run_inline_math(PassContext *context, Function *function, const Step *step) {
    (void)step;
    inline_math(context, function);
    if (context->stage.legalized) expand_math(context, function);
}

static void run_expand_math(PassContext *context, Function *function, const Step *step) {
    (void)step;
    expand_math(context, function);
}

static void run_add_lengths(PassContext *context, Function *function, const Step *step) {
    (void)step;
    add_lengths(context, function);
}

static void run_count_elements(PassContext *context, Function *function, const Step *step) {
    (void)step;
    count_elements(context, function);
}

#define LEGALIZER_PART(bits) .actions = (bits), .needs_target = true

static const Pass built_in_passes[] = {
    {"inline", run_inline, .summary = "Replaces calls to `inline` functions by their bodies. It must come first."},
    {"inline-math", run_inline_math,
     .summary = "Replaces calls to the C library's `expf` and the like by math operations. In no default pipeline."},
    {"promote-slots", run_promote_slots, .summary = "Turns stack slots whose address does not escape into values."},
    {"simplify-cfg", run_simplify_cfg, .summary = "Merges blocks and removes needless jumps."},
    {"find-dots", run_find_dot_products,
     .summary = "Makes dot products of sums of products. In the pipeline of `x86-avx2`."},
    {"dag-combine", run_dag_combine, .keeps_marks = true, .summary = "Folds, simplifies and finds idioms.",
     .options = {{"legal-only", false, true, "make only what the target has"}}},
    {"expand-math", run_expand_math, .needs_target = true,
     .summary = "Builds the math operations from others. Legalization begins with this in any case."},
    {"legalize-length", LEGALIZER_PART(LEGALIZE_LENGTH),
     .summary = "Keeps an active length where the hardware has one, else folds it into the mask."},
    {"legalize-masks", LEGALIZER_PART(LEGALIZE_MASKS), .summary = "Chooses each mask's form: bits, or lanes."},
    {"legalize-types", LEGALIZER_PART(LEGALIZE_TYPES),
     .summary = "Splits, widens and promotes values until each fits a register."},
    {"legalize-ops", LEGALIZER_PART(LEGALIZE_OPS), .summary = "Expands the operations that the target lacks."},
    {"lower-shuffles", LEGALIZER_PART(LEGALIZE_SHUFFLES), .summary = "Turns shuffles into the target's own."},
    {"invert-setcc", LEGALIZER_PART(LEGALIZE_SETCC),
     .summary = "Makes the predicates that the target lacks by swapping and inverting."},
    {"optimize-loops", run_optimize_loops, .summary = "Hoists invariants and reduces addressing."},
    {"add-lengths", run_add_lengths, .needs_target = true,
     .summary = "Gives each vector operation a mask and a length, where the hardware has both."},
    {"count-elements", run_count_elements, .needs_target = true,
     .summary = "Makes each length a count of register elements, marked `legal`."},
    {"pack-constants", run_pack_constants, .summary = "Makes constant masks packed bits.",
     .options = {{"immediates", true, false, "use an immediate where the bits fit, not the pool"}}},
};

const Pass *pass_at(const lw_context *context, const Target *target, size_t index) {
    if (index < COUNT_OF(built_in_passes)) return &built_in_passes[index];
    index -= COUNT_OF(built_in_passes);
    if (index < context->user_passes.count) return context->user_passes.items[index];
    index -= context->user_passes.count;
    return target && target->passes && target->passes[index].name ? &target->passes[index] : NULL;
}

lw_status lw_context_print_passes(lw_context *context, lw_output output) {
    CATCH_FAILURES(context, NULL);
    Text text = {.arena = &context->call};
    text_format(&text, "| %-15s | Target | What it does |\n|-----------------|--------|---|\n", "Pass");
    const Pass *pass;
    for (size_t i = 0; (pass = pass_at(context, NULL, i)); i++) {
        text_format(&text, "| %-15s | %-6s | %s", pass->name, pass->needs_target ? "needed" : "", pass->summary);
        for (const PassOption *option = pass->options; option < pass->options + MAX_PASS_OPTIONS; option++)
            if (option->name)
                text_format(&text, " Option `%s` (%s by default): %s.", option->name,
                            option->initial ? "true" : "false", option->summary);
        text_string(&text, " |\n");
    }
    flush_text(&text, output);
    return LW_OK;
}
