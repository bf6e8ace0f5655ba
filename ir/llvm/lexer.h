// The tokens of LLVM text, one at a time.
#pragma once

#include "ir/module.h"

enum {
    FAST_MATH_FLAGS = FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_REASSOC | FLAG_AFN,
    KEYWORD_BUCKETS = 1024,
    LOOKAHEAD = 24,
};

typedef enum {
    KEYWORD_NONE,
#define KEYWORD(constant, ...) KEYWORD_##constant,
#include "ir/llvm/keywords.def"
#undef KEYWORD
    KEYWORD_COUNT
} Keyword;

typedef struct {
    char spelling[24]; // padded with zeros
    uint16_t length, meaning;
} KeywordInfo;

extern const KeywordInfo ll_keywords[KEYWORD_COUNT];

// A punctuation mark is its own kind.
enum {
    TOKEN_END = 0,
    TOKEN_WORD = 128,
    TOKEN_INTEGER_TYPE, // `number` is the width
    TOKEN_VECTOR_TYPE,  // `number` is the Type
    TOKEN_LOCAL,
    TOKEN_GLOBAL,
    TOKEN_LABEL,
    TOKEN_METADATA,
    TOKEN_INTEGER, // `number` is the low 64 bits
    TOKEN_FLOAT,
    TOKEN_STRING,
};

typedef struct {
    uint8_t kind, keyword;
    bool is_numbered; // a name of digits only, whose value is `number`
    uint32_t line;
    const char *start;
    const char *name; // without sigil and quotes; escapes are not decoded
    size_t length;
    uint64_t number;
} Token;

typedef struct {
    const char *at;
    uint32_t line;
} Position;

typedef struct {
    Token token;
    const char *next, *text, *end;
    const char *last_lines; // from anywhere before them, LOOKAHEAD bytes can be read
    Position counted;       // the start of a line, from which errors after it count theirs; optional
    Failure *failure;
    uint8_t keywords[KEYWORD_BUCKETS];
} Lexer;

void ll_lexer_init(Lexer *lexer, Failure *failure);
// Goes to the first token of a text that ends in a zero byte.
void ll_open_text(Lexer *lexer, const char *text, size_t size);
void ll_advance(Lexer *lexer);
void ll_seek(Lexer *lexer, Position position);
// Goes to the first token after the line, if the present token is on it.
void ll_leave_line(Lexer *lexer, uint32_t line);
// Passes one token, or all up to the bracket that closes it.
void ll_skip_group(Lexer *lexer);
// Passes the present word with the parentheses that touch it, if it has any and they are simple.
bool ll_skip_word_and_parentheses(Lexer *lexer);
// At the start of a vector constant of integers: reads all of it if each lane is a number, spelled the way LLVM prints
// it. Otherwise nothing is read.
bool ll_scan_lanes(Lexer *lexer, unsigned bits, unsigned count, uint64_t *lanes);
Keyword ll_find_keyword(const Lexer *lexer, const char *word, size_t length);
// Writes at most `token->length` bytes, and returns how many.
size_t ll_unescape(const Token *token, char *bytes);

_Noreturn void ll_fail_at(const Lexer *lexer, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void ll_fail_expecting(const Lexer *lexer, const char *expected);

// Less than KEYWORD_BUCKETS.
static inline unsigned hash_word(const char *word, size_t length) {
    const unsigned char *bytes = (const unsigned char *)word;
    uint32_t sample = bytes[0] | bytes[length / 2] << 8 | bytes[length - 1] << 16 | (uint32_t)length << 24;
    return sample * 0x9e3779b1U >> 22;
}

// The first byte is the lowest.
static inline uint64_t eight_bytes(const char *at) {
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(bytes) : bytes;
}

// All ones in the bytes before the first that is not from a to z.
static inline uint64_t leading_letters(uint64_t bytes) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t others = (~(bytes + (0x80 - 'a') * each) | (bytes + (0x7f - 'z') * each) | bytes) & 0x80 * each;
    return ((others & -others) >> 7) - 1;
}

// The keyword that the next lower-case letters spell, up to 16 of them. That needs no loop over them.
static inline Keyword find_plain_keyword(const Lexer *lexer, const char *start, size_t *length) {
    uint64_t head = eight_bytes(start), letters = leading_letters(head), tail = 0;
    *length = trailing_zeros(~letters) / 8;
    if (*length == 8) {
        uint64_t more = leading_letters(eight_bytes(start + 8));
        tail = eight_bytes(start + 8) & more;
        *length += trailing_zeros(~more) / 8;
    }
    if (!*length) return KEYWORD_NONE;
    for (unsigned at = hash_word(start, *length);; at = (at + 1) % KEYWORD_BUCKETS) {
        Keyword keyword = lexer->keywords[at];
        const char *spelling = ll_keywords[keyword].spelling;
        if (!keyword || (eight_bytes(spelling) == (head & letters) && eight_bytes(spelling + 8) == tail))
            return *length < 16 ? keyword : KEYWORD_NONE;
    }
}

// What a byte can start: d a number, l a word, p a one-byte token. Those of d and l also go on in a name.
extern const char ll_byte_classes[256];
static inline char class_of(char c) { return ll_byte_classes[(unsigned char)c]; }
// One bit is in both 'd' and 'l', and in neither 'p' nor the space.
static inline bool is_name_character(char c) { return class_of(c) & ('d' & 'l' & ~'p'); }
static inline bool is_decimal_digit(char c) { return (unsigned)(c - '0') < 10; }
// Reads digits, wrapping at 64 bits, and returns their end.
static inline const char *scan_digits(const char *at, uint64_t *number) {
    uint64_t value = 0;
    for (; is_decimal_digit(*at); at++) value = value * 10 + (uint64_t)(*at - '0');
    *number = value;
    return at;
}
// Passes `text` if it comes next. The zero byte at the end of the input stops the comparison.
static inline bool skip_text(const char **at, const char *text) {
    size_t length = strlen(text);
#pragma GCC unroll 8
    for (size_t i = 0; i < length; i++)
        if ((*at)[i] != text[i]) return false;
    *at += length;
    return true;
}
// 16 if `c` is no such digit.
static inline unsigned hex_digit(char c) {
    unsigned letter = (unsigned)((c | 0x20) - 'a');
    return is_decimal_digit(c) ? (unsigned)(c - '0') : letter < 6 ? letter + 10 : 16;
}
static inline bool spells(const Token *token, const char *word) {
    return token->length == strlen(word) && !memcmp(token->name, word, token->length);
}
// For printing a name with "%.*s".
static inline int shown_length(const Token *token) { return (int)min_of((int64_t)token->length, 200); }
