#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise, MAP_POPULATE and realpath

#include "tools/common/files.h"

#include "driver/sniff.h"
#include "tools/common/report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 30, BLOCK_SIZE = 64 * 1024, MAX_LINKS = 40 };

static _Noreturn void die_reading(const char *name) { die("cannot read '%s': %s", name, strerror(errno)); }
static _Noreturn void die_of_size(const char *name) { die("'%s' is larger than the limit of 1 GiB", name); }

static void read_to_end(Input *input, int file, size_t expected) {
    size_t capacity = expected ? expected + 1 : BLOCK_SIZE;
    input->bytes = require_memory(malloc(capacity));
    for (ssize_t got; (got = read(file, input->bytes + input->size, capacity - input->size));) {
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) die_reading(input->name);
        input->size += (size_t)got;
        if (input->size >= MAX_FILE_SIZE) die_of_size(input->name);
        if (input->size == capacity) input->bytes = require_memory(realloc(input->bytes, capacity *= 2));
    }
    input->bytes[input->size] = '\0';
}

// The rest of a mapping's last page is zeros, so the file must not fill it.
static bool map_file(Input *input, int file, size_t size) {
    if (size < BLOCK_SIZE || size % (size_t)sysconf(_SC_PAGESIZE) == 0) return false;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED) return false;
    *input = (Input){input->name, bytes, size, true};
    return true;
}

static Input read_input(const char *path, bool may_map) {
    bool is_standard = !strcmp(path, "-");
    Input input = {.name = is_standard ? "<stdin>" : path};
    int file = is_standard ? STDIN_FILENO : open(path, O_RDONLY);
    struct stat status;
    if (file < 0 || fstat(file, &status)) die_reading(input.name);
    size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (size >= MAX_FILE_SIZE) die_of_size(input.name);
    if (is_standard || !may_map || !map_file(&input, file, size)) read_to_end(&input, file, size);
    if (!is_standard) close(file);
    return input;
}

Input read_file(const char *path) { return read_input(path, false); }

Input read_source(const char *path) {
    Input input = read_input(path, true);
    remember_source(input.name, input.bytes, input.size);
    return input;
}

void require_plain_text(const Input *input) {
    static Failure failure;
    if (setjmp(failure.landing)) {
        print_diagnostic(NULL, &(lw_diagnostic){LW_ERROR, input->name, failure.line, failure.column, failure.message});
        exit(EXIT_BAD_INPUT);
    }
    require_text(&failure, input->bytes, input->size);
}

void set_source_aside(const Input *source) {
    if (source->is_mapped) madvise(source->bytes, source->size, MADV_DONTNEED);
}

struct Output {
    const char *name;
    FILE *stream;
    char path[PATH_MAX], temporary[PATH_MAX]; // the latter is empty if the stream is the file itself
    char buffer[BLOCK_SIZE];
};

// Static, so that the temporary file can be removed however the tool ends.
static Output the_output;

static void remove_temporary(void) {
    if (*the_output.temporary) unlink(the_output.temporary);
}

static void remove_temporary_and_stop(int number) {
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void arrange_removal(void) {
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    static bool is_arranged;
    if (is_arranged) return;
    is_arranged = true;
    atexit(remove_temporary);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], remove_temporary_and_stop) == SIG_IGN) signal(signals[i], SIG_IGN);
}

static _Noreturn void die_writing(const Output *output) { die("cannot write '%s': %s", output->name, strerror(errno)); }

// Sets `path` to `name` within the folder of `neighbour`.
static void name_beside(const Output *output, char *path, const char *neighbour, const char *name) {
    const char *slash = *name == '/' ? NULL : strrchr(neighbour, '/');
    size_t folder = slash ? (size_t)(slash + 1 - neighbour) : 0, size = strlen(name) + 1;
    errno = ENAMETOOLONG;
    if (folder + size > PATH_MAX) die_writing(output);
    memmove(path, neighbour, folder);
    memcpy(path + folder, name, size);
}

// A link stays a link: what it leads to is replaced.
static void follow_links(Output *output) {
    char target[PATH_MAX];
    name_beside(output, output->path, "", output->name);
    ssize_t length;
    for (unsigned links = 0; (length = readlink(output->path, target, sizeof target - 1)) > 0; links++) {
        errno = ELOOP;
        if (links == MAX_LINKS) die_writing(output);
        target[length] = '\0';
        name_beside(output, output->path, output->path, target);
    }
}

static FILE *open_temporary(Output *output, const struct stat *existing) {
    follow_links(output);
    if (existing && access(output->path, W_OK)) die_writing(output);
    arrange_removal();
    name_beside(output, output->temporary, output->path, ".lanewise-XXXXXX");
    int file = mkstemp(output->temporary);
    if (file < 0) return NULL;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(file, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fdopen(file, "w");
}

static bool names_open_file(const char *path) {
    return !strcmp(path, "/dev/stderr") || !strncmp(path, "/dev/fd/", 8) || !strncmp(path, "/proc/self/fd/", 14);
}

Output *open_output(const char *path) {
    Output *output = &the_output;
    bool is_standard = !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
    output->name = is_standard ? "<stdout>" : path;
    struct stat status;
    bool exists = !is_standard && !stat(path, &status);
    if (is_standard)
        output->stream = stdout;
    else if (exists && (!S_ISREG(status.st_mode) || names_open_file(path)))
        output->stream = fopen(path, "a");
    else
        output->stream = open_temporary(output, exists ? &status : NULL);
    if (!output->stream) die_writing(output);
    setvbuf(output->stream, output->buffer, _IOFBF, sizeof output->buffer);
    return output;
}

bool is_terminal(const Output *output) { return isatty(fileno(output->stream)); }

static bool write_bytes(void *user, const char *bytes, size_t size) {
    Output *output = user;
    if (fwrite(bytes, 1, size, output->stream) != size) die_writing(output);
    return true;
}

lw_output writer_for(Output *output) { return (lw_output){write_bytes, output}; }

void finish_output(Output *output) {
    if (fclose(output->stream)) die_writing(output);
    if (*output->temporary && rename(output->temporary, output->path)) die_writing(output);
    *output->temporary = '\0';
}

void replace_file(const char *path, const void *bytes, size_t size) {
    Output *output = open_output(path);
    write_bytes(output, bytes, size);
    finish_output(output);
}

void flush_standard_output(void) {
    if (fflush(stdout) || ferror(stdout)) die("cannot write '<stdout>': %s", strerror(errno));
}
