// With frame pointers, the chain of records leads from a callee through each shape of frame to its caller.
// RUN: export OTHER_FLAGS=-fno-omit-frame-pointer
// RUN: both-halves x86-avx2 %s -fno-omit-frame-pointer
// RUN: both-halves aarch64 %s -fno-omit-frame-pointer
// RUN: both-halves arm-mve %s -fno-omit-frame-pointer
#include "inputs/frames.h"

#ifndef UNDER_TEST
typedef struct Record {
    struct Record *caller;
    char *return_address;
} Record;

static Record *found;

long visit(void *buffer) {
    found = ((Record *)__builtin_frame_address(0))->caller->caller;
    return 0;
}

__attribute__((noinline)) static int fails(long (*shape)(long)) {
    found = 0;
    shape(1);
    return shape != leaf && found != __builtin_frame_address(0);
}

int main(void) {
#define TRY(name) +fails(name)
    return SHAPES(TRY);
}
#endif
