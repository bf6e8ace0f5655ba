// Without sdot, NEON does better to multiply and accumulate the lanes as they stand.
#include "codegen/targets/aarch64/aarch64.h"
#include "codegen/targets/aarch64/generated.h"
#include "passes/passes.h"

static void find_byte_dots(PassContext *context, Function *function, const Step *step) {
    (void)step;
    if (context->machine->features & FEATURE_DOTPROD) find_dot_products(context, function, true);
}

const Pass aarch64_passes[] = {
    {"find-byte-dots", find_byte_dots, .needs_target = true,
     .summary = "With dotprod, makes dot products of sums of products of bytes."},
    {0},
};
