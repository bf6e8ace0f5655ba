#include "sim/lexer.h"

#include <ctype.h>
#include <string.h>

bool word_starts_with(Word word, const char *text) {
    return word.size >= strlen(text) && memcmp(word.text, text, strlen(text)) == 0;
}

bool words_equal(Word a, Word b) { return a.size == b.size && memcmp(a.text, b.text, a.size) == 0; }
bool word_is(Word word, const char *text) { return words_equal(word, (Word){text, strlen(text)}); }

bool word_to_number(Word word, unsigned base, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < word.size; i++) {
        int c = (unsigned char)word.text[i];
        unsigned digit = isdigit(c) ? c - '0' : isxdigit(c) ? tolower(c) - 'a' + 10 : 16;
        if (digit >= base || *number > (UINT64_MAX - digit) / base) return false;
        *number = *number * base + digit;
    }
    return word.size > 0;
}

Lexer lexer_start(Run *run) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Word text = {run->job->text_size ? run->job->text : "", run->job->text_size};
    size_t skipped = word_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    return (Lexer){.run = run, .next_line = text.text + skipped, .text_end = text.text + text.size};
}

static void move_to_token(Lexer *lexer, const char *from) {
    while (from < lexer->line_end && (*from == ' ' || *from == '\t' || *from == '\r')) from++;
    lexer->cursor = from;
}

bool lexer_next_line(Lexer *lexer) {
    if (lexer->next_line == lexer->text_end) return false;
    const char *newline = memchr(lexer->next_line, '\n', (size_t)(lexer->text_end - lexer->next_line));
    lexer->line++;
    lexer->line_begin = lexer->next_line;
    lexer->line_end = newline ? newline : lexer->text_end;
    lexer->next_line = newline ? newline + 1 : lexer->text_end;
    move_to_token(lexer, lexer->line_begin);
    return true;
}

Place lexer_place(const Lexer *lexer) {
    return (Place){lexer->line, (unsigned)(lexer->cursor - lexer->line_begin) + 1};
}

int lexer_peek(const Lexer *lexer) {
    return lexer->cursor == lexer->line_end || *lexer->cursor == '#' ? '\n' : (unsigned char)*lexer->cursor;
}

bool lexer_take(Lexer *lexer, const char *punctuation) {
    if (!word_starts_with((Word){lexer->cursor, (size_t)(lexer->line_end - lexer->cursor)}, punctuation)) return false;
    move_to_token(lexer, lexer->cursor + strlen(punctuation));
    return true;
}

void lexer_expect(Lexer *lexer, const char *punctuation) {
    if (!lexer_take(lexer, punctuation)) run_fail(lexer->run, lexer_place(lexer), "expected '%s'", punctuation);
}

void lexer_expect_end(Lexer *lexer) {
    if (lexer_peek(lexer) != '\n') run_fail(lexer->run, lexer_place(lexer), "expected the end of the line");
}

void lexer_skip_line(Lexer *lexer) { lexer->cursor = lexer->line_end; }

Word lexer_take_word(Lexer *lexer, const char *extra) {
    const char *end = lexer->cursor;
    while (end < lexer->line_end && *end &&
           (isalnum((unsigned char)*end) || strchr("_.$", *end) || strchr(extra, *end)))
        end++;
    Word word = {lexer->cursor, (size_t)(end - lexer->cursor)};
    move_to_token(lexer, end);
    return word;
}

Word lexer_expect_string(Lexer *lexer) {
    if (lexer_peek(lexer) != '"') run_fail(lexer->run, lexer_place(lexer), "expected a string");
    const char *begin = lexer->cursor + 1, *end = begin;
    while (end < lexer->line_end && *end != '"') end += *end == '\\' && end + 1 < lexer->line_end ? 2 : 1;
    if (end == lexer->line_end) run_fail(lexer->run, lexer_place(lexer), "the string is not closed");
    move_to_token(lexer, end + 1);
    return (Word){begin, (size_t)(end - begin)};
}

Word lexer_expect_name(Lexer *lexer) {
    Place place = lexer_place(lexer);
    int first = lexer_peek(lexer);
    Word name = first == '"' ? lexer_expect_string(lexer) : lexer_take_word(lexer, "");
    if (name.size == 0 || isdigit(first)) run_fail(lexer->run, place, "expected a name");
    return name;
}
