// What the reader and the back end both ask of the template of inline assembly.
#pragma once

#include <stdbool.h>
#include <string.h>

// Whether it has more than comments and directives that align the code.
static inline bool holds_instructions(const char *text) {
    static const char *const directives[] = {".p2align ", ".balign ", ".align "};
    while (*(text += strspn(text, " \t\n\r;"))) {
        bool is_comment = *text == '#' || !strncmp(text, "//", 2), aligns = false;
        for (size_t i = 0; i < sizeof directives / sizeof *directives; i++)
            aligns |= !strncmp(text, directives[i], strlen(directives[i]));
        const char *end_of_block = strncmp(text, "/*", 2) ? NULL : strstr(text + 2, "*/");
        if (!is_comment && !aligns && !end_of_block) return true;
        text = end_of_block ? end_of_block + 2 : text + strcspn(text, is_comment ? "\n" : "\n;");
    }
    return false;
}

// The name in a line that is only `.globl NAME`, with which the headers of libstdc++ pull in an object; else NULL.
static inline const char *name_made_global(const char *line) {
    static const char directive[] = ".globl ",
                      letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (strncmp(line, directive, strlen(directive)) != 0) return NULL;
    const char *name = line + strlen(directive);
    return *name && !name[strspn(name, letters)] ? name : NULL;
}
