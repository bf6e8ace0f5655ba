#include "ir/text/lexer.h"

#include "ir/text/syntax.h"
#include "support/nearest.h"

#include <stdarg.h>
#include <stdio.h>

void lexer_init(Lexer *lexer, const char *text, size_t size, Failure *failure) {
    const char *begin = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? text + 3 : text;
    *lexer = (Lexer){.token = {.start = begin}, .line = 1, .begin = begin, .end = text + size, .failure = failure};
    if (size > UINT32_MAX) fail_at(failure, 1, 1, "the text is larger than 4 GiB");
    advance(lexer);
}

void fail_near(const Lexer *lexer, const char *place, const char *format, ...) {
    char message[sizeof lexer->failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    uint32_t line = 1, column = 1;
    for (const char *at = lexer->begin; at < place; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    fail_at(lexer->failure, line, column, "%s", message);
}

void fail_expecting_one_of(const Lexer *lexer, const char *what, const char *const *words) {
    const Token *token = &lexer->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE)
        fail_near(lexer, token->start, "expected %s, found the end of the %s", what, token->kind ? "line" : "text");
    Nearest nearest = {.wanted = token->start, .length = token->length};
    while (words && *words) offer_name(&nearest, *words++);
    fail_near(lexer, token->start, "expected %s, found '%.*s'%s", what, (int)min_of(token->length, 80), token->start,
              suggest(likely_name(&nearest)).text);
}

void fail_expecting(const Lexer *lexer, const char *what) { fail_expecting_one_of(lexer, what, NULL); }

static const char *line_end(const Lexer *lexer, const char *at) {
    const char *newline = memchr(at, '\n', (size_t)(lexer->end - at));
    return newline ? newline : lexer->end;
}

static inline const char *skip_blanks(const char *at) {
    while (*at == ' ' || *at == '\t' || *at == '\r') at++;
    return at;
}

static inline const char *skip_name(const char *at) {
    while (is_name_char(*at)) at++;
    return at;
}

static const char *skip_string(const Lexer *lexer, const char *quote) {
    const char *at = quote + 1;
    for (; *at != '"'; at++) {
        if (*at == '\n' || at == lexer->end) fail_near(lexer, quote, "the string does not end on its line");
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
    }
    return at + 1;
}

// A word may hold hyphens, as the names of target nodes do, and a number's exponent may have either sign.
static inline const char *skip_word(const char *start) {
    const char *end = skip_name(start + 1);
    while ((*end == '-' || (*end == '+' && *start <= '9')) && is_name_char(end[1])) end = skip_name(end + 1);
    return end;
}

// Returns the end of the token at `at`, and sets its kind.
static inline const char *scan_token(Lexer *lexer, const char *at, int *kind) {
    *kind = (unsigned char)*at;
    switch (*at) {
    case '%':
    case '@':
        *kind = *at == '%' ? TOKEN_LOCAL : TOKEN_GLOBAL;
        if (at[1] == '"') return skip_string(lexer, at + 1);
        if (!is_name_char(at[1])) fail_near(lexer, at, "expected a name after '%c'", *at);
        return skip_name(at + 1);
    case '"': *kind = TOKEN_STRING; return skip_string(lexer, at);
    case '(':
    case '[': lexer->depth++; return at + 1;
    case ')':
    case ']': lexer->depth -= lexer->depth > 0; return at + 1;
    case '\n':
    case ',':
    case '=':
    case ':':
    case '{':
    case '}':
    case '+': return at + 1;
    case '-':
        *kind = at[1] == '>' ? TOKEN_ARROW : is_name_char(at[1]) ? TOKEN_WORD : '-';
        return *kind == TOKEN_WORD ? skip_word(at) : at + 1 + (*kind == TOKEN_ARROW);
    default:
        if (is_name_char(*at)) {
            *kind = TOKEN_WORD;
            return skip_word(at);
        }
        if (at == lexer->end) return at;
        if (*kind > ' ' && *kind <= '~') fail_near(lexer, at, "unexpected character '%c'", *at);
        fail_near(lexer, at, "unexpected byte 0x%02x", (unsigned)*kind);
    }
}

APART static void advance_from(Lexer *lexer, const char *at) {
    Token *token = &lexer->token;
    bool continues = lexer->depth || token->kind == ',';
    for (;; at++, lexer->line++) {
        at = skip_blanks(at);
        if (*at == ';') at = line_end(lexer, at);
        if (*at != '\n' || !continues) break;
    }
    token->start = at;
    token->length = (uint32_t)(scan_token(lexer, at, &token->kind) - at);
}

// The commonest tokens take a path that calls nothing, and so needs no frame.
void advance(Lexer *lexer) {
    Token *token = &lexer->token;
    lexer->line += token->kind == TOKEN_NEWLINE;
    const char *at = token->start + token->length;
    while (*at == ' ') at++;
    const char *end = at + 1;
    int kind = (unsigned char)*at;
    bool is_plain = kind == ',' || kind == '=' || (kind == '\n' && !lexer->depth && token->kind != ',');
    if (!is_plain && (kind == '%' ? is_name_char(*end) : is_name_char(*at))) {
        kind = kind == '%' ? TOKEN_LOCAL : TOKEN_WORD;
        end = skip_name(end);
        is_plain = *end != '-' && *end != '+';
    }
    if (is_plain)
        *token = (Token){.start = at, .length = (uint32_t)(end - at), .kind = kind};
    else
        advance_from(lexer, at);
}

void skip_line(Lexer *lexer) {
    const char *end = line_end(lexer, lexer->token.start);
    for (const char *next; *end == '\n' && *(next = skip_blanks(end + 1)) == '%'; lexer->line++)
        end = line_end(lexer, next);
    lexer->token = (Token){.start = end};
    lexer->depth = 0;
    advance(lexer);
}

char peek_char(const Lexer *lexer) { return *skip_blanks(lexer->token.start + lexer->token.length); }

static int hex_digit(char c) {
    return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

Spelling spelling_of(const Lexer *lexer, Token token, Arena *arena) {
    const char *at = token.start + (token.kind == TOKEN_LOCAL || token.kind == TOKEN_GLOBAL);
    const char *end = token.start + token.length;
    if (*at != '"') return (Spelling){at, (size_t)(end - at)};
    char *bytes = NEW_ARRAY(arena, char, token.length), *next = bytes;
    for (at++; at < end - 1; at++) {
        if (*at != '\\') {
            *next++ = *at;
        } else if (at[1] == '"' || at[1] == '\\' || at[1] == 'n' || at[1] == 't') {
            at++;
            *next++ = *at == 'n' ? '\n' : *at == 't' ? '\t' : *at;
        } else {
            if (hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0)
                fail_near(lexer, at, "expected two hexadecimal digits, n, t, \" or \\ after the backslash");
            *next++ = (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
            at += 2;
        }
    }
    return (Spelling){bytes, (size_t)(next - bytes)};
}
