// How one target is measured: the keys of bench/targets/NAME.conf, which docs/performance.md lists.
#pragma once

#include <stdbool.h>

typedef enum { VLLC, LLC_O2, LLC_O0, COMPILER_COUNT } Compiler;
extern const char *const compiler_names[COMPILER_COUNT];

// A key that is absent is NULL.
typedef struct {
    const char *name;
    const char *available, *clang, *may_refuse; // these three are taken from the tests' .conf
    const char *filter, *llc, *orc, *peer_file, *recorded, *prepare, *link, *cost, *measures;
    bool is_timed; // `cost` prints nanoseconds, not instructions
} Platform;

Platform load_platform(const char *name);
// Without its input and output.
const char *compile_command(const Platform *platform, Compiler compiler);

// Sets $CLANG, $LLC, $LLVM_LINK and $LLVM_CONFIG to the newest installed version. Returns that version, or NULL.
const char *find_llvm(void);

// The rest of the first line of `text` that starts with `key` after any comment marks, or NULL.
char *line_after(const char *text, const char *key);
// Whether `word` is in a list that has commas or spaces between its words.
bool has_word(const char *list, const char *word);
