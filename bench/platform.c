#include "bench/platform.h"

#include "bench/process.h"
#include "tools/common/files.h"

#include <stdlib.h>
#include <string.h>

enum { NEWEST_LLVM = 22, OLDEST_LLVM = 15 };

const char *const compiler_names[COMPILER_COUNT] = {"vllc", "llc -O2", "llc -O0"};

char *line_after(const char *text, const char *key) {
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, "\n;/ ");
        if (strncmp(line, key, strlen(key)) != 0) continue;
        line += strlen(key);
        return formatted("%.*s", (int)strcspn(line, "\r\n"), line);
    }
    return NULL;
}

bool has_word(const char *list, const char *word) {
    for (size_t length; *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ", ");
        if (length == strlen(word) && !strncmp(list, word, length)) return true;
    }
    return false;
}

Platform load_platform(const char *name) {
    char *tests = read_file(formatted("%s/test/harness/targets/%s.conf", ROOT, name)).bytes;
    char *own = read_file(formatted("%s/bench/targets/%s.conf", ROOT, name)).bytes;
    Platform platform = {
        .name = name,
        .available = line_after(tests, "available = "),
        .clang = line_after(tests, "clang = "),
        .may_refuse = line_after(tests, "may_refuse = "),
        .filter = line_after(own, "filter = "),
        .llc = line_after(own, "llc = "),
        .orc = line_after(own, "orc = "),
        .peer_file = line_after(own, "peer_file = "),
        .recorded = line_after(own, "recorded = "),
        .prepare = line_after(own, "prepare = "),
        .link = line_after(own, "link = "),
        .cost = line_after(own, "cost = "),
        .measures = line_after(own, "measures = "),
        .is_timed = line_after(own, "unit = nanoseconds"),
    };
    free(tests);
    free(own);
    return platform;
}

const char *compile_command(const Platform *platform, Compiler compiler) {
    if (compiler == VLLC) return formatted("vllc --target %s", platform->name);
    return formatted("%s -O%d %s", getenv("LLC"), compiler == LLC_O2 ? 2 : 0, platform->llc);
}

const char *find_llvm(void) {
    for (int version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
        setenv("CLANG", formatted("clang-%d", version), true);
        setenv("LLC", formatted("llc-%d", version), true);
        setenv("LLVM_LINK", formatted("llvm-link-%d", version), true);
        setenv("LLVM_CONFIG", formatted("llvm-config-%d", version), true);
        if (try_shell("command -v $CLANG && command -v $LLC && command -v $LLVM_LINK"))
            return shell_output("$LLC --version | sed -n 's/.*LLVM version //p'");
    }
    return NULL;
}
