/* Running the compiler. */
#ifndef TRACECC_CHILD_H
#define TRACECC_CHILD_H
#include "tools/tracecc/words.h"

/* Becomes `command`. Returns only on failure, with errno set. */
void child_exec(const struct words *command);

/* Runs `command` and returns its status as a shell gives it, or -1 with errno set. */
int child_run(const struct words *command);

/* Runs `command` with no input and untranslated messages. Returns all that it prints, to free. */
char *child_output(const struct words *command);

#endif
