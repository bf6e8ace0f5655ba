#include "tools/rulegen/lexer.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }
static bool starts_comment(const char *text) { return text[0] == '#' && (!text[1] || isspace((unsigned char)text[1])); }

// An operand in braces may hold strings of its own. Stops at the closing quote, or else at the end of the line.
static const char *find_closing_quote(const char *text) {
    for (text++; *text && *text != '"' && *text != '\n'; text++) {
        if ((text[0] == '\\' && text[1] && text[1] != '\n') || (text[0] == '{' && text[1] == '{')) {
            text++;
        } else if (*text == '{') {
            const char *close = text + strcspn(text, "}\n");
            if (*close == '}') text = close;
        }
    }
    return text;
}

const char *skip_string_or_comment(const char *text) {
    if (starts_comment(text)) return text + strcspn(text, "\n");
    if (*text != '"') return text;
    text = find_closing_quote(text);
    return text + (*text == '"');
}

static const char *skip_block(const char *text, Location at) {
    unsigned depth = 0;
    do {
        if (!*text) error_at(at, "this '{' is never closed");
        depth += (*text == '{') - (*text == '}');
        const char *end = skip_string_or_comment(text);
        text = end == text ? text + 1 : end;
    } while (depth);
    return text;
}

static const char *skip_number(const char *text, Token *token) {
    char *integer_end, *real_end;
    (void)strtoull(text, &integer_end, 0);
    (void)strtod(text, &real_end);
    token->kind = real_end > integer_end ? TOKEN_REAL : TOKEN_INTEGER;
    if (is_name_character(*real_end)) error_at(token->at, "malformed number");
    return real_end;
}

static const char *skip_symbol(const char *text, Location at) {
    static const char pairs[][3] = {"=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (!strncmp(text, pairs[i], 2)) return text + 2;
    if (*text == '$') error_at(at, "no enclosing 'for' has this variable");
    if (!strchr("()[]<>,;:.=+-*/%&|^~!?@#", *text)) error_at(at, "unexpected character");
    return text + 1;
}

// Sets the token's kind, and returns where it ends.
static const char *skip_token(const char *text, Token *token) {
    if (isdigit((unsigned char)*text)) return skip_number(text, token);
    if (is_name_character(*text)) {
        token->kind = TOKEN_NAME;
        while (is_name_character(*text)) text++;
        return text;
    }
    if (*text == '"') {
        token->kind = TOKEN_STRING;
        text = find_closing_quote(text);
        if (*text != '"') error_at(token->at, "this string is never closed");
        return text + 1;
    }
    token->kind = *text == '{' ? TOKEN_BLOCK : TOKEN_SYMBOL;
    return *text == '{' ? skip_block(text, token->at) : skip_symbol(text, token->at);
}

const Token *tokenize(const char *text, Location start) {
    ARRAY(Token) tokens = {0};
    Token token = {.at = start, .starts_line = true};
    while (*text) {
        const char *end;
        if (isspace((unsigned char)*text) || starts_comment(text)) {
            end = *text == '#' ? skip_string_or_comment(text) : text + 1;
            token.follows_space = true;
            token.starts_line |= *text == '\n';
        } else {
            end = skip_token(text, &token);
            token.text = arena_string(&arena, text, (size_t)(end - text));
            APPEND(tokens, token);
            token.starts_line = token.follows_space = false;
        }
        for (; text < end; text++) {
            token.at.line += *text == '\n';
            token.at.column = *text == '\n' ? 1 : token.at.column + 1;
        }
    }
    APPEND(tokens, (Token){.kind = TOKEN_END, .text = "", .at = token.at});
    return tokens.items;
}

const char *string_value(const Token *token) {
    Text value = new_text();
    for (const char *c = token->text + 1; c[1]; c++) {
        bool is_escape = *c == '\\';
        c += is_escape;
        text_char(&value, !is_escape ? *c : *c == 'n' ? '\n' : *c == 't' ? '\t' : *c);
    }
    return text_finish(&value);
}

Cursor statement_at(const Token *first) {
    const Token *end = first + 1;
    while (end->kind != TOKEN_END && !(end->starts_line && end->at.column <= first->at.column)) end++;
    return (Cursor){first, end};
}

bool is_ahead(const Cursor *cursor, unsigned distance, const char *text) {
    return cursor->end - cursor->next > distance && equal(cursor->next[distance].text, text);
}

Location next_location(const Cursor *cursor) {
    if (!at_end(cursor)) return cursor->next->at;
    Location end = cursor->end[-1].at;
    end.column += (uint32_t)strlen(cursor->end[-1].text);
    return end;
}

bool accept(Cursor *cursor, const char *text) {
    bool found = is_next(cursor, text);
    cursor->next += found;
    return found;
}

void expect(Cursor *cursor, const char *text) {
    if (!accept(cursor, text)) expected(cursor, format("'%s'", text));
}

const Token *expect_kind(Cursor *cursor, TokenKind kind, const char *what) {
    if (next_kind(cursor) != kind) expected(cursor, what);
    return cursor->next++;
}

void expected(const Cursor *cursor, const char *what) {
    if (at_end(cursor)) error_at(next_location(cursor), "expected %s", what);
    error_at(next_location(cursor), "expected %s, not '%.20s'", what, cursor->next->text);
}
