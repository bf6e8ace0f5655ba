#include "ir/llvm/lexer.h"

#include <stdarg.h>
#include <stdio.h>

const KeywordInfo ll_keywords[KEYWORD_COUNT] = {
    {"", 0, 0},
#define KEYWORD(constant, spelling, meaning) {spelling, sizeof(spelling) - 1, meaning},
#include "ir/llvm/keywords.def"
#undef KEYWORD
};

const char ll_byte_classes[256] = "                                "
                                  "   pl   ppp pdl ddddddddddp  pp "
                                  " llllllllllllllllllllllllllp ppl"
                                  " llllllllllllllllllllllllllppp  ";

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
    Position line = lexer->counted.at && lexer->counted.at <= at ? lexer->counted : (Position){lexer->text, 1};
    for (const char *end; line.at < at && (end = memchr(line.at, '\n', (size_t)(at - line.at)));)
        line = (Position){end + 1, line.line + 1};
    fail_at(lexer->failure, line.line, (uint32_t)(at - line.at) + 1, "%s", message);
}

void ll_fail_expecting(const Lexer *lexer, const char *expected) {
    const char *start = lexer->token.start;
    if (lexer->token.kind == TOKEN_END) ll_fail_at(lexer, start, "expected %s, but the text ends", expected);
    int length = (int)min_of(min_of(lexer->next - start, (int64_t)strcspn(start, "\r\n")), 60);
    ll_fail_at(lexer, start, "expected %s, not '%.*s'", expected, length, start);
}

static inline const char *finish_name(Token *token, const char *name, const char *at) {
    while (is_name_character(*at)) at++;
    token->name = name;
    token->length = (size_t)(at - name);
    return at;
}

static inline void finish_token(Lexer *lexer, unsigned kind, const char *end) {
    lexer->token.kind = (uint8_t)kind;
    lexer->next = end;
}

APART static void scan_string(Lexer *lexer, unsigned kind, const char *quote) {
    const char *end = quote + 1 + strcspn(quote + 1, "\"");
    if (end == lexer->end) ll_fail_at(lexer, quote, "this string has no closing quote");
    if (!*end) ll_fail_at(lexer, end, "a zero byte in a string must be written \\00");
    lexer->token.name = quote + 1;
    lexer->token.length = (size_t)(end - quote - 1);
    bool is_label = kind == TOKEN_STRING && end[1] == ':';
    finish_token(lexer, is_label ? TOKEN_LABEL : kind, end + 1 + is_label);
}

// What follows %, @ or !.
static inline void scan_after_sigil(Lexer *lexer, unsigned kind, const char *name) {
    Token *token = &lexer->token;
    if (*name == '"') {
        scan_string(lexer, kind, name);
        return;
    }
    const char *digits_end = scan_digits(name, &token->number), *end = finish_name(token, name, digits_end);
    token->is_numbered = end == digits_end && token->length - 1 < 9;
    finish_token(lexer, kind, end);
}

APART static void scan_any_word(Lexer *lexer, const char *start) {
    Token *token = &lexer->token;
    // Only a label or a comdat goes on past a minus sign, so `i16-1` is a type and a number.
    const char *end = start + 1;
    while (is_name_character(*end) && *end != '-') end++;
    const char *name_end = finish_name(token, start, end);
    if (*name_end == ':') {
        finish_token(lexer, TOKEN_LABEL, name_end + 1);
        return;
    }
    if (*start == '$') end = name_end;
    token->length = (size_t)(end - start);
    bool is_integer_type = *start == 'i' && token->length - 2 < 8 && scan_digits(start + 1, &token->number) == end;
    finish_token(lexer, is_integer_type ? TOKEN_INTEGER_TYPE : TOKEN_WORD, end);
    token->keyword = (uint8_t)find_keyword(lexer, start, token->length);
}

static inline bool scan_plain_word(Lexer *lexer, const char *start) {
    size_t length;
    Keyword keyword = start < lexer->last_lines ? find_plain_keyword(lexer, start, &length) : KEYWORD_NONE;
    if (!keyword || is_name_character(start[length]) || start[length] == ':') return false;
    lexer->token.name = start;
    lexer->token.length = length;
    lexer->token.keyword = (uint8_t)keyword;
    finish_token(lexer, TOKEN_WORD, start + length);
    return true;
}

APART static void scan_other_word(Lexer *lexer, const char *start) {
    if (!scan_plain_word(lexer, start)) scan_any_word(lexer, start);
}

// `text` is the keyword and a space, which make eight bytes at most.
static inline bool scan_this_keyword(Lexer *lexer, const char *start, const char *text, Keyword keyword) {
    size_t length = strlen(text) - 1;
    if (lexer->end - start < 8 || memcmp(start, text, length + 1) != 0) return false;
    lexer->token.name = start;
    lexer->token.length = length;
    lexer->token.keyword = (uint8_t)keyword;
    finish_token(lexer, TOKEN_WORD, start + length);
    return true;
}

// These two are the most frequent.
APART static void scan_word(Lexer *lexer, const char *start) {
    if (!scan_this_keyword(lexer, start, "ptr ", KEYWORD_PTR) &&
        !scan_this_keyword(lexer, start, "noundef ", KEYWORD_NOUNDEF))
        scan_other_word(lexer, start);
}

static inline void scan_integer_type(Lexer *lexer, const char *start) {
    Token *token = &lexer->token;
    const char *end = scan_digits(start + 1, &token->number);
    token->name = start;
    token->length = (size_t)(end - start);
    if (is_name_character(*end) || *end == ':' || token->length >= 10)
        scan_any_word(lexer, start);
    else
        finish_token(lexer, TOKEN_INTEGER_TYPE, end);
}

APART static void scan_number(Lexer *lexer, const char *start) {
    Token *token = &lexer->token;
    bool has_sign = !is_decimal_digit(*start);
    const char *digits_end = scan_digits(start + has_sign, &token->number),
               *end = finish_name(token, start, digits_end);
    if (*end == ':') {
        token->is_numbered = !has_sign && end == digits_end && token->length < 10;
        finish_token(lexer, TOKEN_LABEL, end + 1);
    } else if ((end == digits_end || (*digits_end == 'x' && end == digits_end + 1)) && digits_end > start + has_sign) {
        if (*start == '-') token->number = -token->number;
        token->length = (size_t)(digits_end - start); // without the x of `<8x i16>`
        finish_token(lexer, TOKEN_INTEGER, digits_end);
    } else {
        finish_token(lexer, TOKEN_FLOAT, *end == '+' ? finish_name(token, start, end + 1) : end);
    }
}

static inline Lane scan_lane(const char **at) {
    if (**at != 'i') return skip_text(at, "float") ? LANE_F32 : skip_text(at, "double") ? LANE_F64 : LANE_VOID;
    ++*at;
    return skip_text(at, "32")   ? LANE_I32
           : skip_text(at, "16") ? LANE_I16
           : skip_text(at, "8")  ? LANE_I8
           : skip_text(at, "64") ? LANE_I64
           : skip_text(at, "1")  ? LANE_I1
                                 : LANE_VOID;
}

// A plain vector type is one token if it is spelled the way LLVM prints it, which saves half of all tokens.
APART static void scan_angle_bracket(Lexer *lexer, const char *start) {
    uint64_t count;
    const char *at = scan_digits(start + 1, &count);
    Lane lane = at - start < 6 && count - 1 < MAX_LANES && skip_text(&at, " x ") ? scan_lane(&at) : LANE_VOID;
    if (!lane || *at != '>') {
        finish_token(lexer, '<', start + 1);
        return;
    }
    lexer->token.number = vector_of(lane, (unsigned)count);
    finish_token(lexer, TOKEN_VECTOR_TYPE, at + 1);
}

static const char *end_of_line(const Lexer *lexer, const char *at) {
    const char *end = memchr(at, '\n', (size_t)(lexer->end - at));
    return end ? end : lexer->end;
}

static const char *skip_block_comment(Lexer *lexer, const char *start) {
    const char *end = strstr(start + 2, "*/");
    if (!end) ll_fail_at(lexer, start, "this comment has no end");
    for (const char *at = start; at < end; at++) lexer->token.line += *at == '\n';
    return end + 2;
}

APART static void skip_space_and_advance(Lexer *lexer, const char *at) {
    for (;;) {
        while (at < lexer->last_lines && !memcmp(at, "        ", 8)) at += 8;
        while (*at == ' ') at++;
        if (*at == ';')
            at = end_of_line(lexer, at);
        else if (*at == '/' && at[1] == '*')
            at = skip_block_comment(lexer, at);
        else if (*at == '\n' || *at == '\r' || *at == '\t')
            lexer->token.line += *at++ == '\n';
        else
            break;
    }
    lexer->next = at;
    ll_advance(lexer);
}

APART static void scan_other(Lexer *lexer, const char *at) {
    if (*at == '"')
        scan_string(lexer, TOKEN_STRING, at);
    else if (*at == '+')
        scan_number(lexer, at);
    else if (at == lexer->end)
        finish_token(lexer, TOKEN_END, at);
    else if (*at && (strchr(" \n\r\t;", *at) || (*at == '/' && at[1] == '*')))
        skip_space_and_advance(lexer, at);
    else
        ll_fail_at(lexer, at, "unexpected byte 0x%02x", (unsigned char)*at);
}

void ll_advance(Lexer *lexer) {
    Token *token = &lexer->token;
    const char *at = lexer->next;
    at += *at == ' ';
    if (skip_text(&at, "\n  ")) token->line++;
    token->keyword = KEYWORD_NONE;
    token->is_numbered = false;
    token->start = at;
    char byte_class = class_of(*at);
    if (byte_class == 'p')
        finish_token(lexer, (unsigned)*at, at + 1);
    else if (*at == '%')
        scan_after_sigil(lexer, TOKEN_LOCAL, at + 1);
    else if (*at == 'i' && is_decimal_digit(at[1]))
        scan_integer_type(lexer, at);
    else if (byte_class == 'l')
        scan_word(lexer, at);
    else if (*at == '<')
        scan_angle_bracket(lexer, at);
    else if (byte_class == 'd')
        scan_number(lexer, at);
    else if (*at == '!' || *at == '@')
        scan_after_sigil(lexer, *at == '!' ? TOKEN_METADATA : TOKEN_GLOBAL, at + 1);
    else
        scan_other(lexer, at);
}

bool ll_scan_lanes(Lexer *lexer, unsigned bits, unsigned count, uint64_t *lanes) {
    const char *at = lexer->token.start;
    for (unsigned i = 0; i < count; i++) {
        uint64_t width;
        if (!(i ? skip_text(&at, ", i") : skip_text(&at, "<i"))) return false;
        at = scan_digits(at, &width);
        if (width != bits || !skip_text(&at, " ")) return false;
        bool is_negative = skip_text(&at, "-");
        if (!is_decimal_digit(*at)) return false;
        at = scan_digits(at, &lanes[i]);
        lanes[i] = (is_negative ? -lanes[i] : lanes[i]) & low_bits(bits);
    }
    if (*at != '>') return false;
    lexer->next = at + 1;
    ll_advance(lexer);
    return true;
}

void ll_seek(Lexer *lexer, Position position) {
    lexer->next = position.at;
    lexer->token.line = position.line;
    ll_advance(lexer);
}

void ll_open_text(Lexer *lexer, const char *text, size_t size) {
    lexer->text = text;
    lexer->end = text + size;
    const char *last = text + (size > LOOKAHEAD ? size - LOOKAHEAD : 0);
    while (last > text && last[-1] != '\n') last--;
    lexer->last_lines = last;
    ll_seek(lexer, (Position){text, 1});
}

void ll_leave_line(Lexer *lexer, uint32_t line) {
    if (lexer->token.line == line) ll_seek(lexer, (Position){end_of_line(lexer, lexer->next), line});
}

// The end of the parentheses that open before `at`, or NULL if it takes tokens to find it.
static const char *end_of_parentheses(const char *at) {
    for (unsigned depth = 1; depth; at++) {
        while (*at > ')' && *at != ';' && *at != '/') at++;
        if (*at != ' ' && *at != '%' && *at != '(' && *at != ')') return NULL;
        depth += (*at == '(') - (*at == ')');
    }
    return at;
}

static bool skip_parentheses(Lexer *lexer, const char *opening) {
    const char *end = *opening == '(' ? end_of_parentheses(opening + 1) : NULL;
    if (!end) return false;
    lexer->next = end;
    ll_advance(lexer);
    return true;
}

bool ll_skip_word_and_parentheses(Lexer *lexer) { return skip_parentheses(lexer, lexer->next); }

void ll_skip_group(Lexer *lexer) {
    if (skip_parentheses(lexer, lexer->token.start)) return;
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
    if (!memchr(token->name, '\\', token->length)) {
        memcpy(bytes, token->name, token->length);
        return token->length;
    }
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
