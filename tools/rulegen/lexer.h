// The tokens of a file of rules, and a cursor over those of one statement.
#pragma once

#include "tools/rulegen/source.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_STRING,
    TOKEN_BLOCK, // the body of a `for`, which is read again for each row
    TOKEN_SYMBOL,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; // as written, with any quotes or braces
    Location at;
    bool starts_line, follows_space;
} Token;

// Ends with a TOKEN_END.
const Token *tokenize(const char *text, Location start);
// Past the end of the string literal or comment that starts at `text`; `text` itself if none does.
const char *skip_string_or_comment(const char *text);
// What a string token stands for.
const char *string_value(const Token *token);

typedef struct {
    const Token *next, *end;
} Cursor;

// The statement that starts at `first`: up to the next line that is indented no deeper.
Cursor statement_at(const Token *first);

static inline bool at_end(const Cursor *cursor) { return cursor->next == cursor->end; }
static inline TokenKind next_kind(const Cursor *cursor) { return at_end(cursor) ? TOKEN_END : cursor->next->kind; }
// Whether the token `distance` after the next one is `text`.
bool is_ahead(const Cursor *cursor, unsigned distance, const char *text);
static inline bool is_next(const Cursor *cursor, const char *text) { return is_ahead(cursor, 0, text); }
Location next_location(const Cursor *cursor);
bool accept(Cursor *cursor, const char *text);
void expect(Cursor *cursor, const char *text);
const Token *expect_kind(Cursor *cursor, TokenKind kind, const char *what);
static inline const char *expect_name(Cursor *cursor) { return expect_kind(cursor, TOKEN_NAME, "a name")->text; }
_Noreturn void expected(const Cursor *cursor, const char *what);
