// A target's table of instructions, which rulegen makes of its `instructions.rows`; docs/instructions.md describes it.
#pragma once

#include "support/bits.h"

#include <stddef.h>

typedef uint16_t Opcode; // the number of a mnemonic; 0 is none

enum { NAME_SIZE = 24, MAX_ARGUMENTS = 7 };

// A mnemonic, or a word among the operands, such as a condition.
typedef struct {
    char text[NAME_SIZE];
    uint32_t hash;
    uint16_t first_row; // of a mnemonic
    uint8_t row_count, length;
} Name;

typedef struct {
    const Name *items;       // from 1
    const uint16_t *buckets; // by hash, with linear probing
    uint32_t count, mask;
} Names;

// One way to encode a mnemonic. The target's encoder gives the kinds and the encoding their meaning.
typedef struct {
    uint8_t shape; // stands for the punctuation of the operands; 0 if they may be any
    uint8_t kinds[MAX_ARGUMENTS];
    uint32_t code;
    uint64_t encoding;
} Row;

// The target has the low 25 bits of an encoding to itself, and the high 32.
enum { ENCODING_PSEUDO = 1 << 25, REACH_SHIFT = 26 };          // a pseudo-instruction is replaced by Frames.expand
#define ENCODING_REACH(log2) ((uint32_t)(log2) << REACH_SHIFT) // in instructions, if not Syntax.branch_reach

typedef struct {
    Names mnemonics, words;
    const Row *rows;
    uint32_t row_count;
} InstructionSet;

typedef enum {
    TERM_OPERAND, // `value` is its index
    TERM_REGISTER,
    TERM_NUMBER,
    TERM_WORD,
    TERM_TARGET,   // the instruction's label
    TERM_FORWARD,  // `1f`
    TERM_BACKWARD, // `1b`
} TermKind;

// In `v1.s[2]`, the suffix and the subscript are parts of one argument.
typedef enum { TERM_ARGUMENT, TERM_SUFFIX, TERM_SUBSCRIPT } TermRole;

// What stands between the punctuation of a line.
typedef struct {
    unsigned kind : 3, role : 2;
    unsigned width : 8; // as after FORM_OPERAND
    signed value : 19;
} Term;

// One instruction of a template. With no mnemonic of either kind it is a label such as `1:`, whose term is its number,
// or else all the text of a target that has no table.
typedef struct Line {
    const char *spelling;        // of what follows the mnemonic, as in Form.text
    const Term *terms;           // just the operands, unless the line can be encoded
    const struct Line *opposite; // of a conditional branch
    Opcode opcode;
    uint16_t length;        // of the spelling
    uint8_t opcode_operand; // if not 0, 1 + the index of the operand whose number is the opcode
    uint8_t shape, term_count;
} Line;

// A name that a rule computes is put together by its hash, and never as text. This is FNV-1a.
#define EMPTY_NAME 0x811c9dc5U
static inline uint32_t extend_name(uint32_t hash, const char *text) {
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x1000193U;
    return hash;
}

static inline uint32_t extend_name_by_number(uint32_t hash, int64_t number) {
    char digits[24] = {0}, *first = digits + sizeof digits - 1;
    uint64_t rest = (uint64_t)number;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    return extend_name(hash, first);
}

// 0 if there is none.
static inline unsigned find_name(const Names *names, uint32_t hash) {
    uint32_t at = hash & names->mask;
    while (names->buckets[at] && names->items[names->buckets[at]].hash != hash) at = (at + 1) & names->mask;
    return names->buckets[at];
}

static inline const Row *first_row(const InstructionSet *set, Opcode opcode) {
    return &set->rows[set->mnemonics.items[opcode].first_row];
}
