// Fuzzes pipeline files, and compiles a function with each one that is accepted.
#include "test/readers/library.h"

static const char function[] = "func @f(%p: ptr, %n: i32) {\n"
                               "  jump loop(%n)\n"
                               "loop(%left: i32):\n"
                               "  %x = load v13i16 %p, len %left\n"
                               "  %on = icmp ule v13i16 %x, 7\n"
                               "  %y = shuffle v13i16 %x, %x, [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 12]\n"
                               "  store v13i16 %y, %p, mask %on\n"
                               "  %rest = sub i32 %left, 13\n"
                               "  %more = icmp sgt i32 %rest, 0\n"
                               "  branch %more, loop(%rest), done\n"
                               "done:\n"
                               "  ret\n"
                               "}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lw_context *context = new_context();
    const lw_target *target = pick_target(size);
    lw_pipeline *pipeline;
    if (!lw_pipeline_create(context, target, "input", (const char *)data, size, &pipeline)) {
        lw_pipeline_print(pipeline, (lw_output){0});
        compile_text(context, target, pipeline, LW_FORMAT_VIR, function, sizeof function);
        lw_pipeline_destroy(pipeline);
    }
    lw_context_destroy(context);
    return 0;
}
