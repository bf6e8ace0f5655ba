// Splits GNU-style assembly text into lines and words.
#pragma once

#include "sim/run.h"

typedef struct {
    const char *text;
    size_t size;
} Word;

#define WORD_ARGS(word) (int)(word).size, (word).text // for "%.*s"

// Between calls the cursor rests on a token or at the end of the line. A copy can be used to look ahead.
typedef struct {
    Run *run;
    const char *cursor, *line_begin, *line_end;
    const char *next_line, *text_end;
    unsigned line;
} Lexer;

Lexer lexer_start(Run *run);
bool lexer_next_line(Lexer *lexer);

Place lexer_place(const Lexer *lexer);
// The next character, or a newline at the end of the line or at a comment.
int lexer_peek(const Lexer *lexer);
bool lexer_take(Lexer *lexer, const char *punctuation);
void lexer_expect(Lexer *lexer, const char *punctuation);
void lexer_expect_end(Lexer *lexer);
void lexer_skip_line(Lexer *lexer);

// A run of letters, digits, `_`, `.`, `$` and the characters of `extra`; it may be empty.
Word lexer_take_word(Lexer *lexer, const char *extra);
// What is between double quotes, with its escapes as written.
Word lexer_expect_string(Lexer *lexer);
// A word that does not start with a digit, or a string.
Word lexer_expect_name(Lexer *lexer);

bool word_is(Word word, const char *text);
bool word_starts_with(Word word, const char *text);
bool words_equal(Word a, Word b);
// Returns false unless the word is all digits of that base, and fits.
bool word_to_number(Word word, unsigned base, uint64_t *number);
