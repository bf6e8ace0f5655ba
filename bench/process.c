#include "bench/process.h"

#include "tools/common/report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_SIZE = 8192, MOST_WORDS = 64 };

static char scratch[] = "/tmp/lanewise-bench-XXXXXX";
static char last_command[COMMAND_SIZE];

#define FORMAT_INTO(buffer, format)                                                                                    \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        vsnprintf(buffer, sizeof(buffer), format, arguments);                                                          \
        va_end(arguments);                                                                                             \
    } while (0)

void enter_scratch(void) {
    if (!mkdtemp(scratch) || chdir(scratch)) die("cannot make a scratch folder");
    setenv("PATH", formatted("%s:%s", TOOLS, getenv("PATH")), true);
    setenv("BENCH", ROOT "/bench", true);
    setenv("HARNESS", ROOT "/test/harness", true);
    setenv("SCRATCH", scratch, true);
}

void leave_scratch(void) { shell("rm -r \"$SCRATCH\""); }

char *formatted(const char *format, ...) {
    char text[COMMAND_SIZE];
    FORMAT_INTO(text, format);
    return require_memory(strdup(text));
}

static char *run_last_command(void) {
    char script[COMMAND_SIZE + 64], *said = NULL;
    snprintf(script, sizeof script, "exec </dev/null 2>\"$SCRATCH/errors\"; %s", last_command);
    FILE *pipe = popen(script, "r");
    if (!pipe) die("cannot start a shell");
    size_t capacity = 0;
    ssize_t length = getdelim(&said, &capacity, '\0', pipe);
    require_memory(said);
    said[length <= 0 ? 0 : length - (said[length - 1] == '\n')] = '\0';
    if (!pclose(pipe)) return said;
    free(said);
    return NULL;
}

static bool last_command_succeeds(void) {
    char *said = run_last_command();
    bool succeeded = said;
    free(said);
    return succeeded;
}

bool try_shell(const char *format, ...) {
    FORMAT_INTO(last_command, format);
    return last_command_succeeds();
}

void shell(const char *format, ...) {
    FORMAT_INTO(last_command, format);
    if (!last_command_succeeds()) die_of_command("a command failed");
}

char *shell_output(const char *format, ...) {
    FORMAT_INTO(last_command, format);
    return run_last_command();
}

void die_of_command(const char *what) { die("%s; see %s/errors\n  %s", what, scratch, last_command); }

static _Noreturn void become_last_command(void) {
    char *words[MOST_WORDS] = {strtok(last_command, " ")};
    for (unsigned i = 1; i < MOST_WORDS - 1 && words[i - 1]; i++) words[i] = strtok(NULL, " ");
    if (freopen(formatted("%s/errors", scratch), "w", stderr)) execvp(words[0], words);
    _exit(EXIT_FAILURE);
}

static double in_seconds(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

Usage measure(const char *command, unsigned runs) {
    snprintf(last_command, sizeof last_command, "%s", command);
    Usage least = {INFINITY, INFINITY};
    while (runs--) {
        pid_t child = fork();
        if (!child) become_last_command();
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status) die_of_command("a compiler failed");
        least.seconds = fmin(least.seconds, in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime));
        least.mebibytes = fmin(least.mebibytes, (double)usage.ru_maxrss / 1024);
    }
    return least;
}
