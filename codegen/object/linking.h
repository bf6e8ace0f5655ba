// What objects and the loader need to know of a target that has an encoder.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    REFERENCE_DIRECT,
    REFERENCE_CALL,   // may go through a stub
    REFERENCE_SLOT,   // counts to a word that holds the address
    REFERENCE_THREAD, // counts to what a routine needs to find a thread's data
    REFERENCE_MARK,   // only tells a linker what an instruction is for
} Reference;

enum { STUB_CODE_BYTES = 24 };

typedef struct Linking {
    // Types of ELF relocations, for data: an address of 64 bits, one of 32, and a distance of 32 from the field.
    uint16_t address_type, word_type, distance_type;
    const char *code_mark, *data_mark; // local symbols that tell the two apart within a section; NULL for none
    Reference (*reference_of)(unsigned type);
    // Optional: the type that the next instruction needs, for the rest of the same distance; or 0. In a file that
    // refers to a label at the first, while `apply` fills in both.
    unsigned (*second_half)(unsigned type);
    // Fills in a field that will lie at `place`. The value includes the addend. False if it does not fit.
    bool (*apply)(uint8_t *field, unsigned type, uint64_t place, uint64_t value);
    uint8_t stub[STUB_CODE_BYTES], stub_bytes; // jumps to the address that follows it; 8 bytes, or all
    // NULL if the library is built for another kind of machine. Names something that the processor lacks, if any.
    const char *(*missing_feature)(void);
    Features (*host_features)(void); // the optional ones that this processor has; may be NULL
    bool relaxes;                    // a linker may shorten code, so even a call within a section is left to it
    bool keeps_stale_instructions;   // other cores may, though their page has stopped being executable
} Linking;
