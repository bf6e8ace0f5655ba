// The convention of Nyuzi's LLVM port. It is the plain one, but that a mask on the stack is a halfword.
#include "codegen/convention.h"
#include "codegen/targets/nyuzi/nyuzi.h"

enum { MASK_BYTES = 2 };

void classify_nyuzi(CallSignature *signature) {
    classify_in_order(signature);
    uint32_t end = 0;
    for (Passed *value = signature->arguments; value != signature->arguments + signature->argument_count; value++) {
        if (value->place.kind != PLACE_STACK) continue;
        uint32_t size = is_mask(value->type) ? MASK_BYTES : register_bytes(signature->target, value->type);
        value->place.offset = (uint32_t)round_up(end, size);
        end = value->place.offset + size;
    }
}
