// Splits .vir text into tokens. A line goes on after a comma, and inside ( ) and [ ].
#pragma once

#include "support/arena.h"
#include "support/bits.h"

// Punctuation is its own character.
enum { TOKEN_END, TOKEN_WORD, TOKEN_LOCAL, TOKEN_GLOBAL, TOKEN_STRING, TOKEN_ARROW, TOKEN_NEWLINE = '\n' };

typedef struct {
    const char *start;
    uint32_t length; // with any sigil and quotes
    int kind;
} Token;

// A copy of this is a place to come back to.
typedef struct {
    Token token;
    uint32_t line;  // of the token
    uint32_t depth; // of open brackets
    const char *begin, *end;
    Failure *failure;
} Lexer;

typedef struct {
    const char *bytes;
    size_t length;
} Spelling;

void lexer_init(Lexer *lexer, const char *text, size_t size, Failure *failure);
void advance(Lexer *lexer);
// Moves to the end of the physical line, and of any after it that start with a %name, without looking at the rest.
void skip_line(Lexer *lexer);
// The first character of the next token on this line.
char peek_char(const Lexer *lexer);

_Noreturn void fail_near(const Lexer *lexer, const char *place, const char *format, ...) PRINTF_LIKE(3, 4);
// "expected WHAT, found ..."
_Noreturn void fail_expecting(const Lexer *lexer, const char *what);
// The same, with a suggestion from `words`, which ends with NULL.
_Noreturn void fail_expecting_one_of(const Lexer *lexer, const char *what, const char *const *words);

// What a name or string says, without its sigil, quotes and escapes.
Spelling spelling_of(const Lexer *lexer, Token token, Arena *arena);

static inline bool at_word(const Lexer *lexer, const char *word) {
    const Token *token = &lexer->token;
    return token->start[0] == word[0] && token->length == strlen(word) && !memcmp(token->start, word, token->length);
}

static inline bool accept_token(Lexer *lexer, int kind) {
    if (lexer->token.kind != kind) return false;
    advance(lexer);
    return true;
}

static inline bool accept_word(Lexer *lexer, const char *word) {
    if (!at_word(lexer, word)) return false;
    advance(lexer);
    return true;
}

static inline Token expect_token(Lexer *lexer, int kind, const char *what) {
    Token token = lexer->token;
    if (!accept_token(lexer, kind)) fail_expecting(lexer, what);
    return token;
}

static inline void skip_newlines(Lexer *lexer) {
    while (lexer->token.kind == TOKEN_NEWLINE) advance(lexer);
}
