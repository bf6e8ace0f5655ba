#include "driver/sniff.h"

#include <string.h>

typedef struct {
    const char *start, *message;
} Magic;

#define UTF16_MESSAGE "this file is in UTF-16; save it as UTF-8"
#define BITCODE_MESSAGE "this is LLVM bitcode; turn it into text with llvm-dis, or compile with clang -S -emit-llvm"

static const Magic magics[] = {
    {"\xff\xfe", UTF16_MESSAGE},
    {"\xfe\xff", UTF16_MESSAGE},
    {"BC\xc0\xde", BITCODE_MESSAGE},
    {"\xde\xc0\x17\x0b", BITCODE_MESSAGE},
    {"\177ELF", "this is an object file or a program; compile its source with clang -O2 -S -emit-llvm"},
};

// Such a line would go on into the next, and a comment would hide the rest of the file.
static void refuse_bare_returns(Failure *failure, const char *text, const char *end) {
    for (const char *at = text; (at = memchr(at, '\r', (size_t)(end - at)));) {
        const char *found = at;
        while (at < end && (*at == '\r' || *at == ' ' || *at == '\t')) at++;
        if (at == end || !*at || *at == '\n') continue;
        uint32_t line = 1;
        for (; text < found; text++) line += *text == '\n';
        fail_at(failure, line, 0, "a line ends in a carriage return alone; save the file with LF or CRLF line ends");
    }
}

void require_text(Failure *failure, const char *text, size_t size) {
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        size_t length = strlen(magics[i].start);
        if (size >= length && !memcmp(text, magics[i].start, length)) fail_at(failure, 1, 1, "%s", magics[i].message);
    }
    if (size >= 4 && (text[0] ? !text[1] && text[2] && !text[3] : text[1] && !text[2] && text[3]))
        fail_at(failure, 1, 1, UTF16_MESSAGE);
    if (size) refuse_bare_returns(failure, text, text + size);
}

// Whether one of the '|'-ended `starts` begins the text.
static bool begins_with_any(const char *text, const char *starts) {
    for (size_t length; *starts; starts += length + 1) {
        length = strcspn(starts, "|");
        if (!strncmp(text, starts, length)) return true;
    }
    return false;
}

static const char *skip_comments(const char *text, uint32_t *line) {
    if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
    for (;; ++*line, text++) {
        text += strspn(text, " \t\r");
        if (*text == ';') text += strcspn(text, "\n");
        if (*text != '\n') return text;
    }
}

lw_format detect_format(Failure *failure, lw_format stated, const char *text) {
    uint32_t line = 1;
    const char *first = skip_comments(text, &line);
    if (begins_with_any(first, "#include|#define|#if|#pragma|//|/*|typedef |static |void |int |float |struct |"))
        fail_at(failure, line, 0, "this looks like C source; compile it first with clang -O2 -S -emit-llvm");
    if (stated != LW_FORMAT_DETECT) return stated;
    bool is_llvm = begins_with_any(first, "define|declare|target|source_filename|attributes|module|@|%|!|$|");
    return is_llvm ? LW_FORMAT_LLVM : LW_FORMAT_VIR;
}
