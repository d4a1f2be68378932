/* A trace in memory that has only what the explanation of hangs reads: ranks of two threads each,
 * MPI_COMM_WORLD, a communicator of the even ranks, and one between them and the odd ones. It also
 * stands in for the few functions of the reader that are needed. */
#ifndef TEST_HANG_SMALL_TRACE_H
#define TEST_HANG_SMALL_TRACE_H
#include "tools/tprof/reader/trace.h"

enum {
    SMALL_RANKS = 6
};

/* Each is a region and a function. */
enum small_call {
    CALL_OTHER,
    CALL_FINALIZE,
    CALL_ABORT,
    CALL_TESTALL,
    SMALL_CALLS
};

/* The trace is the same each time, and has lost its properties. */
struct trace *small_trace(void);

/* The text is copied. */
void add_property(struct properties *properties, const char *name, uint32_t index,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));

#endif
