// Makes the calls, from the check that its argument numbers. It stops at a failure, which may have damaged memory.
// Its last line is "done", or the number of the check that failed and what it knows about why.
#include "calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Slot sent[RESULT + 1], received[RESULT + 1];
static Slot original[RESULT + 1];

static _Noreturn void fail(unsigned slot, const char *what) {
    if (slot == RESULT)
        printf("the result %s", what);
    else
        printf("a%u %s", slot, what);
    exit(EXIT_FAILURE);
}

void receive_in_place(unsigned slot, void *argument, size_t size, size_t alignment) {
#ifdef __arm__
    if (alignment > 4) alignment = 4; // clang leaves a record where it arrives, however it is aligned
#endif
    if (size && (uintptr_t)argument % alignment) fail(slot, "is misaligned");
    memcpy(&received[slot], argument, size);
    memset(argument, 0xa5, size);
}

#ifdef __arm__
// clang moves some lanes of __bf16 through a float, and libgcc cannot narrow it again.
float __truncsfbf2(float wide);
float __truncsfbf2(float wide) {
    uint32_t bits;
    memcpy(&bits, &wide, sizeof bits);
    bits >>= 16;
    memcpy(&wide, &bits, sizeof bits);
    return wide;
}
#endif

// Every bit that does not arrive is wrong.
static void fill_slots(uint32_t state) {
    for (unsigned slot = 0; slot <= RESULT; slot++) {
        for (unsigned i = 0; i < SLOT_SIZE; i += sizeof state) {
            state = state * 1664525 + 1013904223;
            uint32_t bits = state ^ state >> 15, others = ~bits;
            memcpy(sent[slot].bytes + i, &bits, sizeof bits);
            memcpy(received[slot].bytes + i, &others, sizeof others);
        }
    }
    memcpy(original, sent, sizeof sent);
}

static void compare_integer(const Part *part) {
    long long range = part->comparison == AS_BOOLEAN ? 2 : 1LL << 8 * part->size;
    long long value = (long long)(sent[part->slot].word & (range - 1));
    if (part->comparison == AS_SIGNED && value >= range / 2) value -= range;
    const Slot *got = &received[part->slot];
    if ((got->extended.as_64_bits ^ value) & (range - 1)) fail(part->slot, "is wrong");
    if (got->extended.as_64_bits != value || got->extended.as_32_bits != (int)value)
        fail(part->slot, "is not extended");
}

static void compare_bytes(const Part *part) {
    const unsigned char *bits = part->bits, *want = sent[part->slot].bytes, *got = received[part->slot].bytes;
    for (unsigned i = part->offset; i < part->offset + part->size; i++) {
        if (!((want[i] ^ got[i]) & (part->comparison == AS_BITS ? bits[i] : 0xff))) continue;
        char what[64];
        snprintf(what, sizeof what, "has 0x%02x for 0x%02x in byte %u", got[i], want[i], i);
        fail(part->slot, what);
    }
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0);
    for (unsigned check = argc > 1 ? atoi(argv[1]) : 0; check < DIRECTIONS * signature_count; check++) {
        const Calls *calls = &all_calls[check / DIRECTIONS];
        if (!calls->callers[check % DIRECTIONS] || !calls->callees[check % DIRECTIONS]) continue;
        printf("\n%u ", check);
        fill_slots(calls->seed * DIRECTIONS + check % DIRECTIONS);
        calls->callers[check % DIRECTIONS]();
        for (unsigned slot = 0; slot <= RESULT; slot++)
            if (memcmp(sent[slot].bytes, original[slot].bytes, SLOT_SIZE) != 0) fail(slot, "was changed at its source");
        for (const Part *part = calls->parts; part->comparison != NO_MORE; part++)
            (part->comparison <= AS_BITS ? compare_bytes : compare_integer)(part);
    }
    printf("\ndone");
    return EXIT_SUCCESS;
}
