/* Names the function of the program that makes a recorded call. The recorded calls have it only if
 * it was instrumented; otherwise the samples' stacks show which function has the call's line. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_CALLERS_H
#define TPROF_TOPICS_PROFILE_SAMPLED_CALLERS_H
#include "common/base/map.h"
#include "tools/tprof/reader/trace.h"

struct callers {
    const struct trace *trace;
    struct map by_site; /* the sampled function */
};

struct callers callers_make(struct trace *trace);
void callers_free(struct callers *callers);

/* `within` is the recorded function around the call. It, `site` and the result may be NONE. */
uint32_t caller_of(const struct callers *callers, uint32_t within, uint32_t site);

#endif
