#include "test/driver/fixture.h"

#include <stdio.h>
#include <string.h>

static bool append(void *user, const char *bytes, size_t size) {
    Transcript *transcript = user;
    if (size >= TRANSCRIPT_SIZE - transcript->length) return false;
    memcpy(transcript->text + transcript->length, bytes, size);
    transcript->length += size;
    transcript->text[transcript->length] = '\0';
    return true;
}

lw_output output_to(Transcript *transcript) { return (lw_output){append, transcript}; }

static void record(void *user, const lw_diagnostic *diagnostic) {
    char line[600];
    ((Transcript *)user)->diagnostics++;
    append(user, line, (size_t)snprintf(line, sizeof line, "%u: %s", diagnostic->line, diagnostic->message));
}

lw_context *context_with(const lw_allocator *allocator, Transcript *diagnostics) {
    lw_context *context = lw_context_create(allocator);
    if (context) lw_context_set_handler(context, record, diagnostics);
    return context;
}

lw_status build_scaled_sum(lw_module *module, const char *name, uint32_t factor) {
    lw_builder *builder;
    lw_status status = lw_function_begin(module, name, LW_EXPORTED, (lw_type[]){LW_I32}, 1, &builder);
    if (status) return status;
    lw_type type = lw_vector_type(LW_I32, 8);
    lw_value p = lw_add_parameter(builder, LW_ENTRY, LW_PTR, LW_NOALIAS);
    lw_value n = lw_add_parameter(builder, LW_ENTRY, LW_I32, 0);
    lw_variable sums = lw_add_variable(builder, "sums", lw_constant(builder, type, 0));
    lw_loop loop = lw_for(builder, n, type);
    lw_value loaded = lw_name_value(builder, lw_load(builder, type, p, loop.index, loop.length), "loaded");
    lw_value scaled = lw_binary(builder, "mul", loaded, lw_constant(builder, type, factor));
    lw_set(builder, sums, lw_binary(builder, "add", lw_get(builder, sums), scaled));
    lw_end(builder);
    lw_value sum = lw_build(builder, &(lw_instruction){"reduce", LW_I32, {lw_get(builder, sums)}, .variant = "add"});
    lw_return(builder, &sum, 1);
    return lw_function_end(builder);
}

// So many nodes that every arena needs more memory within the pass.
static lw_value make_clutter(void *user, lw_builder *builder, const lw_instruction *instruction) {
    (void)user;
    for (uint64_t i = 0; !strcmp(instruction->op, "reduce") && i < 5000; i++) lw_constant(builder, LW_I32, i);
    return 0;
}

static lw_status use_module(lw_module *module, const lw_pipeline *pipeline, bool compiles, lw_output output) {
    static const char vir[] = "func @from_vir(%a: v8i32) -> v8i32 {\n  %b = mul v8i32 %a, 77777\n  ret %b\n}\n";
    static const char llvm[] = "define i32 @from_llvm(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n";
    int32_t numbers[8] = {1, 2, 3};
    lw_argument arguments[] = {{.buffer = numbers, .size = sizeof numbers}, {.literal = "3"}};
    lw_outcome outcome;
    lw_status status = lw_module_read(module, LW_FORMAT_DETECT, vir, strlen(vir));
    if (!status) status = lw_module_read(module, LW_FORMAT_DETECT, llvm, sizeof llvm);
    if (!status) status = lw_module_add_data(module, "zeros", LW_INTERNAL, NULL, 64, 16, false);
    if (!status) status = lw_module_add_relocation(module, "zeros", 8, "sum", 0);
    if (!status) status = build_scaled_sum(module, "sum", 7);
    if (!status) status = lw_module_verify(module);
    if (!status) status = lw_module_transform(module, pipeline);
    if (!status) status = lw_interpret(module, "sum", arguments, 2, &outcome);
    if (!status && outcome.results[0].lanes[0] != 42) status = LW_INTERNAL_ERROR;
    if (!status) status = lw_module_print(module, output);
    return !status && compiles ? lw_module_compile(module, NULL, output) : status;
}

lw_status use_everything(lw_context *context, const lw_target *target, lw_output output) {
    static const char yaml[] = "passes: [clutter, dag-combine]";
    lw_pipeline *pipeline = NULL;
    lw_module *module = NULL;
    lw_status status = lw_context_add_pass(context, "clutter", make_clutter, NULL);
    if (!status) status = lw_pipeline_create(context, target, "pipeline", yaml, strlen(yaml), &pipeline);
    if (!status) status = lw_pipeline_print(pipeline, output);
    if (!status) status = lw_module_create(context, target, "module", &module);
    if (!status) status = use_module(module, pipeline, target, output);
    lw_module_destroy(module);
    lw_pipeline_destroy(pipeline);
    return status;
}
