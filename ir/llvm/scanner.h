// Reads what is spelled exactly the way LLVM prints it, straight from the bytes and several times as fast as by tokens.
//
// A scanner never reports an error. At anything unusual it gives up, and every later step fails too; so its user checks
// once, at the end, and leaves the statement to the tokens, which know the whole language.
#pragma once

#include "ir/llvm/state.h"

typedef struct {
    Reader *reader;
    const char *at;
} Scanner;

// Where a scanner is once it has given up.
extern const char ll_nowhere[LOOKAHEAD];

// It stays on that line.
static inline Scanner scanner_at(Reader *reader, const char *at) {
    return (Scanner){reader, at < reader->lexer.last_lines ? at : ll_nowhere};
}
static inline bool has_given_up(const Scanner *scanner) { return scanner->at == ll_nowhere; }
static inline int give_up(Scanner *scanner) {
    scanner->at = ll_nowhere;
    return 0;
}
static inline bool scan_if(Scanner *scanner, const char *text) {
    if (memcmp(scanner->at, text, strlen(text)) != 0) return false;
    scanner->at += strlen(text);
    return true;
}
static inline void scan(Scanner *scanner, const char *text) {
    if (!scan_if(scanner, text)) give_up(scanner);
}
// Whether only attachments follow. The operands may also go on in the next line.
static inline bool is_at_end(const Scanner *scanner) {
    const char *at = scanner->at;
    if (*at != '\n') return !memcmp(at, ", !", 3);
    char next = at[at[1] == ' ' && at[2] == ' ' ? 3 : 1];
    return next == '%' || next == '\n' || next == '#' || next > ',';
}

// A name after its sigil, without quotes.
static inline Token scan_name(Scanner *scanner, char sigil) {
    Token name = {.kind = sigil == '%' ? TOKEN_LOCAL : TOKEN_GLOBAL, .start = scanner->at, .name = scanner->at + 1};
    const char *digits_end = scan_digits(name.name, &name.number), *end = digits_end;
    while (is_name_character(*end)) end++;
    name.length = (size_t)(end - name.name);
    name.is_numbered = end == digits_end && name.length < 10;
    scanner->at = *name.start == sigil && name.length ? end : ll_nowhere;
    return name;
}

// A plain scalar or fixed vector. 0 if there is none, but then it does not give up.
Type ll_scan_type(Scanner *scanner);
// A local value, an integer, a splat of one, zeroinitializer or poison.
Ref ll_scan_value(Scanner *scanner, Type type);

// usual.c: reads statements for as long as the scanner can, and returns whether there were any.
bool ll_read_usual_statements(Reader *reader);
