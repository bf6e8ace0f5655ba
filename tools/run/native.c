#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT and sigdescr_np
#include "tools/run/native.h"

#include "lanewise/load.h"
#include "support/bits.h"
#include "support/failure.h"
#include "tools/common/report.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_SIZE = 1 << 16, BUFFER_ALIGNMENT = 64 };

static void *resolve(void *unused, const char *name) {
    (void)unused;
    return dlsym(RTLD_DEFAULT, name);
}

static void report_fault(int number) {
    char message[128];
    char *end = stpcpy(stpcpy(stpcpy(message, "vrun: error: the code stopped: "), sigdescr_np(number)), "\n");
    _exit(write(STDERR_FILENO, message, (size_t)(end - message)) < 0 ? EXIT_FAILURE : EXIT_BAD_INPUT);
}

// On a stack of their own, as the code may have used up the usual one.
static void catch_faults(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &(struct sigaction){.sa_handler = report_fault, .sa_flags = SA_ONSTACK}, NULL);
}

// It ends as near to a page that faults as its alignment allows.
static void *guarded_copy(const lw_argument *argument) {
    size_t size = round_up(argument->size, GUARD_SIZE);
    char *pages = mmap(NULL, size + 2 * (size_t)GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + GUARD_SIZE, size, PROT_READ | PROT_WRITE)) die("out of memory");
    return memcpy(pages + GUARD_SIZE + size - round_up(argument->size, BUFFER_ALIGNMENT), argument->buffer,
                  argument->size);
}

lw_outcome call_natively(lw_module *module, const char *function, const lw_argument *arguments, size_t count) {
    lw_argument *copies = require_memory(calloc(count + 1, sizeof *copies));
    for (size_t i = 0; i < count; i++) {
        copies[i] = arguments[i];
        if (arguments[i].buffer) copies[i].buffer = guarded_copy(&arguments[i]);
    }
    catch_faults();
    lw_outcome outcome;
    lw_status status = lw_call_natively(module, function, copies, count, resolve, NULL, &outcome);
    for (size_t i = 0; i < count; i++)
        if (arguments[i].buffer) memcpy(arguments[i].buffer, copies[i].buffer, arguments[i].size);
    free(copies);
    require(status);
    return outcome;
}
