#include "test/readers/command.h"

#include <setjmp.h>

static jmp_buf landing;

void leave_command(int status) {
    (void)status;
    longjmp(landing, 1);
}

void run_command(void (*command)(void)) {
    if (!setjmp(landing)) command();
}
