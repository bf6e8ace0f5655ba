// What the generated code, the runner and the generator share. Values travel from `sent` to `received`.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 26, RESULT = MAX_ARGUMENTS, SLOT_SIZE = 320 };

// Who calls whom. Signature i has the checks 2i and 2i + 1.
enum { WE_CALL, PEER_CALLS, DIRECTIONS };

typedef union {
    _Alignas(64) unsigned char bytes[SLOT_SIZE];
    volatile uintptr_t word; // an integer is cut from it, so that junk lies above it until someone extends it
    struct {
        long long as_64_bits;
        int as_32_bits;
    } extended;
} Slot;

typedef enum { AS_BYTES, AS_BITS, AS_SIGNED, AS_UNSIGNED, AS_BOOLEAN, NO_MORE } Comparison;

// A part of an argument or result that has a meaning.
typedef struct {
    unsigned char slot, comparison;
    unsigned short offset, size;
    const void *bits;
} Part;

typedef void Function(void);

typedef struct {
    Function *callers[DIRECTIONS], *callees[DIRECTIONS]; // NULL if there is none
    const Part *parts;
    unsigned seed;
} Calls;

extern Slot sent[RESULT + 1], received[RESULT + 1];
extern const Calls all_calls[];
extern const unsigned signature_count;

// Checks the alignment of a callee's argument, copies it and overwrites it.
void receive_in_place(unsigned slot, void *argument, size_t size, size_t alignment);
