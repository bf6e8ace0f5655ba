// For readers that end their tool at the first error. Their sources are compiled with `exit` renamed.
#pragma once

_Noreturn void leave_command(int status);
// Returns when `command` does, or exits.
void run_command(void (*command)(void));
