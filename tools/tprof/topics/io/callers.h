/* Names the function of the program that makes an I/O call. The recorded calls have it only if it
 * was instrumented; otherwise the samples' stacks show which function has the call's line. */
#ifndef TPROF_TOPICS_IO_CALLERS_H
#define TPROF_TOPICS_IO_CALLERS_H
#include "common/base/map.h"
#include "tools/tprof/topics/io/entries.h"

struct io_callers {
    const struct trace *trace;
    struct map by_site; /* the sampled function */
};

struct io_callers io_callers_make(struct trace *trace);
void io_callers_free(struct io_callers *callers);

/* Returns NONE if no function is known. */
uint32_t io_caller_of(const struct io_callers *callers, const struct io_key *place);

#endif
