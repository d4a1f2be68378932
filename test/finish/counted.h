/* Builds programs/counted.c, and checks what it has recorded. */
#ifndef TEST_FINISH_COUNTED_H
#define TEST_FINISH_COUNTED_H
#include "test/support/result.h"

#define PROGRAMS "\"$SRC\"/test/finish/programs"

/* Shell commands. `await TEST...` waits until the test holds. `stop_at CALL N COMMAND...` starts
 * the command in the background and stops it at its Nth such system call, or lets it end if it has
 * fewer; `resume` lets it go on and waits for it. */
#define SHELL_TOOLS                                                                                \
    "await() { until \"$@\"; do sleep 0.01; done; }\n"                                             \
    "stop_at() {\n"                                                                                \
    "  : >stops; strace -o stops -e \"trace=$1\" -e \"inject=$1:signal=STOP:when=$2\" \"${@:3}\" " \
    "&\n"                                                                                          \
    "  tracer=$!; await grep -qE '^(--- stopped by|[+]{3} )' stops\n"                              \
    "}\n"                                                                                          \
    "signal_it() { pkill \"-$1\" -P $tracer || true; }\n"                                          \
    "resume() { signal_it CONT; wait $tracer; }\n"

/* Makes ./counted, and turns throttling off. */
void build_counted(void);

/* Leaves the spool of `counted ARGUMENTS kill` in ./dead. */
void record_dead_run(const char *arguments);

/* ./result must be a finished archive with these calls. */
void assert_finished_with(long work, long visits);

/* The value of a variable of the environment, or `otherwise`. */
long number_from_environment(const char *name, long otherwise);

#endif
