/* What goes into the page of one run, or of two that are compared, and how it is kept small. */
#ifndef TPROF_WEB_CONTENT_H
#define TPROF_WEB_CONTENT_H
#include "tools/tprof/reader/trace.h"

#include <stdio.h>

#define MAX_RUNS 2

/* A trace that has not been read before, and the messages that its first reading leaves. */
struct shown_run {
    struct trace *trace;
    struct messages *messages; /* NULL until content_write or messages_want (overlays.h) sets it */
    uint64_t fingerprint; /* of a finished result that is served, from before it was opened; or 0 */
};

void shown_run_close(struct shown_run *run);

struct content {
    struct shown_run *runs[MAX_RUNS]; /* before and after; the second may be NULL */
    bool is_served;
    bool has_source; /* quote the source files that the trace names */
};

/* Writes the whole page. All of a trace's analyses share their passes over it. */
void content_write(const struct content *content, FILE *out);

#endif
