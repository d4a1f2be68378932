/* Helpers for the tests of the compiler wrappers. */
#ifndef TEST_TRACECC_TRACED_H
#define TEST_TRACECC_TRACED_H
#include "test/support/result.h"

#define PROGRAMS "\"$SRC\"/test/tracecc/programs/"

/* Runs `command`, which must succeed, with a fresh "result" for its trace. */
struct outcome record(const char *command);
/* Does the same and checks that the trace is valid. The check takes a second for each 100,000
 * calls. */
struct outcome trace(const char *command);

/* These return the summary and the call tree of "result". */
json_t *summary(void);
json_t *tree(void);

/* Returns the calls of all functions whose names contain `part`. */
long calls_like(const json_t *summary, const char *part);

#endif
