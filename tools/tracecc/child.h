/* Running the compiler. */
#ifndef TPROF_TRACECC_CHILD_H
#define TPROF_TRACECC_CHILD_H
#include "tools/tracecc/words.h"

/* Replaces this process with `command`. If that fails, says why and exits with 127. */
_Noreturn void child_exec(const struct words *command);

/* Runs `command`, passing its standard error through and keeping a copy in `messages`, to free.
 * Returns its status as a shell gives it. */
int child_run(const struct words *command, char **messages);

/* Runs `command` with no input and untranslated messages. Returns all that it prints, to free. */
char *child_output(const struct words *command);

#endif
