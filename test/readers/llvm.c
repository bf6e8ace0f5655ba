// Fuzzes LLVM text, on through code generation.
#include "test/readers/library.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lw_context *context = new_context();
    compile_text(context, pick_target(size), NULL, LW_FORMAT_LLVM, (const char *)data, size);
    lw_context_destroy(context);
    return 0;
}
