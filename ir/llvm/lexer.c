#include "ir/llvm/lexer.h"

#include <stdarg.h>
#include <stdio.h>

const KeywordInfo ll_keywords[KEYWORD_COUNT] = {
    {"", 0, 0},
#define KEYWORD(constant, spelling, meaning) {spelling, sizeof(spelling) - 1, meaning},
#include "ir/llvm/keywords.def"
#undef KEYWORD
};

// Letters, digits and "$-._".
static inline bool is_name_character(char c) {
    static const uint64_t allowed[4] = {UINT64_C(0x03ff601000000000), UINT64_C(0x07fffffe87fffffe)};
    return allowed[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

static inline unsigned hash_word(const char *word, size_t length) {
    const unsigned char *bytes = (const unsigned char *)word;
    uint32_t sample = bytes[0] | bytes[length / 2] << 8 | bytes[length - 1] << 16 | (uint32_t)length << 24;
    return sample * 0x9e3779b1U >> 22;
}

void ll_lexer_init(Lexer *lexer, Failure *failure) {
    *lexer = (Lexer){.failure = failure};
    for (unsigned keyword = 1; keyword < KEYWORD_COUNT; keyword++) {
        unsigned at = hash_word(ll_keywords[keyword].spelling, ll_keywords[keyword].length);
        while (lexer->keywords[at]) at = (at + 1) % KEYWORD_BUCKETS;
        lexer->keywords[at] = (uint8_t)keyword;
    }
}

static inline Keyword find_keyword(const Lexer *lexer, const char *word, size_t length) {
    for (unsigned at = hash_word(word, length); lexer->keywords[at]; at = (at + 1) % KEYWORD_BUCKETS) {
        const KeywordInfo *info = &ll_keywords[lexer->keywords[at]];
        if (info->length == length && !memcmp(info->spelling, word, length)) return lexer->keywords[at];
    }
    return KEYWORD_NONE;
}

Keyword ll_find_keyword(const Lexer *lexer, const char *word, size_t length) {
    return length ? find_keyword(lexer, word, length) : KEYWORD_NONE;
}

void ll_fail_at(const Lexer *lexer, const char *at, const char *format, ...) {
    char message[sizeof lexer->failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    uint32_t line = 1;
    const char *line_start = lexer->text;
    for (const char *next = lexer->text; next < at; next++) {
        if (*next != '\n') continue;
        line++;
        line_start = next + 1;
    }
    fail_at(lexer->failure, line, (uint32_t)(at - line_start) + 1, "%s", message);
}

void ll_fail_expecting(const Lexer *lexer, const char *expected) {
    const char *start = lexer->token.start;
    if (lexer->token.kind == TOKEN_END) ll_fail_at(lexer, start, "expected %s, but the text ends", expected);
    int length = (int)min_of(min_of(lexer->next - start, (int64_t)strcspn(start, "\r\n")), 60);
    ll_fail_at(lexer, start, "expected %s, not '%.*s'", expected, length, start);
}

static inline const char *scan_digits(const char *at, uint64_t *number) {
    uint64_t value = 0;
    for (; is_decimal_digit(*at); at++) value = value * 10 + (uint64_t)(*at - '0');
    *number = value;
    return at;
}

static inline const char *scan_name(Token *token, const char *name, const char *at) {
    while (is_name_character(*at)) at++;
    token->name = name;
    token->length = (size_t)(at - name);
    return at;
}

static const char *scan_string(Lexer *lexer, const char *quote) {
    const char *end = memchr(quote + 1, '"', (size_t)(lexer->end - quote - 1));
    if (!end) ll_fail_at(lexer, quote, "this string has no closing quote");
    lexer->token.name = quote + 1;
    lexer->token.length = (size_t)(end - quote - 1);
    return end + 1;
}

// What follows %, @ or !.
static inline const char *scan_after_sigil(Lexer *lexer, const char *name) {
    Token *token = &lexer->token;
    if (*name == '"') return scan_string(lexer, name);
    const char *digits_end = scan_digits(name, &token->number), *end = scan_name(token, name, digits_end);
    token->is_numbered = end == digits_end && token->length - 1 < 9;
    return end;
}

static inline const char *scan_word(Lexer *lexer, const char *start) {
    Token *token = &lexer->token;
    const char *digits_end = *start == 'i' ? scan_digits(start + 1, &token->number) : start;
    const char *end = scan_name(token, start, digits_end);
    if (*end == ':') {
        token->kind = TOKEN_LABEL;
        return end + 1;
    }
    if (end == digits_end && token->length > 1 && token->length < 10) {
        token->kind = TOKEN_INTEGER_TYPE;
    } else {
        token->kind = *start == '.' && spells(token, "...") ? TOKEN_ELLIPSIS : TOKEN_WORD;
        token->keyword = (uint8_t)find_keyword(lexer, start, token->length);
    }
    return end;
}

static inline const char *scan_number(Token *token, const char *start) {
    bool has_sign = !is_decimal_digit(*start);
    const char *digits_end = scan_digits(start + has_sign, &token->number), *end = scan_name(token, start, digits_end);
    if (*end == ':') {
        token->kind = TOKEN_LABEL;
        token->is_numbered = !has_sign && end == digits_end && token->length < 10;
        return end + 1;
    }
    if (*start == '-') token->number = -token->number;
    token->kind = end == digits_end && end > start + has_sign ? TOKEN_INTEGER : TOKEN_FLOAT;
    return *end == '+' && token->kind == TOKEN_FLOAT ? scan_name(token, start, end + 1) : end;
}

static const char *end_of_line(const Lexer *lexer, const char *at) {
    const char *end = memchr(at, '\n', (size_t)(lexer->end - at));
    return end ? end : lexer->end;
}

static const char *skip_block_comment(Lexer *lexer, const char *start) {
    const char *end = start[1] == '*' ? strstr(start + 2, "*/") : NULL;
    if (!end) ll_fail_at(lexer, start, "unexpected '/'");
    for (const char *at = start; at < end; at++) lexer->token.line += *at == '\n';
    return end + 2;
}

void ll_advance(Lexer *lexer) {
    Token *token = &lexer->token;
    const char *at = lexer->next;
    token->keyword = KEYWORD_NONE;
    token->is_numbered = false;
    for (;;) {
        at += *at == ' ';
        token->start = at;
        switch (*at) {
        case '\n':
            token->line++;
            at += at[1] == ' ' ? 2 : 1;
            continue;
        case ' ':
        case '\t':
        case '\r': at++; continue;
        case ';': at = end_of_line(lexer, at); continue;
        case '/': at = skip_block_comment(lexer, at); continue;
        case '%':
            token->kind = TOKEN_LOCAL;
            at = scan_after_sigil(lexer, at + 1);
            break;
        case '@':
            token->kind = TOKEN_GLOBAL;
            at = scan_after_sigil(lexer, at + 1);
            break;
        case '!':
            token->kind = TOKEN_METADATA;
            at = scan_after_sigil(lexer, at + 1);
            break;
        case '"':
            at = scan_string(lexer, at);
            token->kind = *at == ':' ? TOKEN_LABEL : TOKEN_STRING;
            at += *at == ':';
            break;
            // clang-format off
        case '0': case '1': case '2': case '3': case '4': case '5': case '6': case '7': case '8': case '9':
        case '-': case '+':
            at = scan_number(token, at);
            break;
        case ',': case '=': case '(': case ')': case '[': case ']': case '{': case '}': case '<': case '>':
        case '*': case '#': case '|': case '^': case ':':
            token->kind = (uint8_t)*at++;
            break;
            // clang-format on
        default:
            if (is_name_character(*at))
                at = scan_word(lexer, at);
            else if (at == lexer->end)
                token->kind = TOKEN_END;
            else
                ll_fail_at(lexer, at, "unexpected byte 0x%02x", (unsigned char)*at);
        }
        lexer->next = at;
        return;
    }
}

void ll_seek(Lexer *lexer, Position position) {
    lexer->next = position.at;
    lexer->token.line = position.line;
    ll_advance(lexer);
}

void ll_open_text(Lexer *lexer, const char *text, size_t size) {
    lexer->text = text;
    lexer->end = text + size;
    ll_seek(lexer, (Position){text, 1});
}

void ll_leave_line(Lexer *lexer, uint32_t line) {
    if (lexer->token.line == line) ll_seek(lexer, (Position){end_of_line(lexer, lexer->next), line});
}

void ll_skip_group(Lexer *lexer) {
    int64_t depth = 0;
    do {
        unsigned kind = lexer->token.kind;
        depth += (kind == '(' || kind == '[' || kind == '{' || kind == '<') -
                 (kind == ')' || kind == ']' || kind == '}' || kind == '>');
        if (kind == TOKEN_END) ll_fail_expecting(lexer, "more");
        if (depth < 0) ll_fail_at(lexer, lexer->token.start, "unexpected '%c'", kind);
        ll_advance(lexer);
    } while (depth);
}

size_t ll_unescape(const Token *token, char *bytes) {
    size_t count = 0;
    for (const char *at = token->name, *end = at + token->length; at < end; at++) {
        if (*at == '\\' && hex_digit(at[1]) < 16 && hex_digit(at[2]) < 16) {
            bytes[count++] = (char)(hex_digit(at[1]) << 4 | hex_digit(at[2]));
            at += 2;
        } else {
            bytes[count++] = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    return count;
}
