/* What the timeline draws where a row has no single events: the share of each call path in each
 * slice of the totals. */
#ifndef TPROF_WEB_SHARES_H
#define TPROF_WEB_SHARES_H
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/summed.h"

struct share {
    uint32_t slice;
    uint32_t path;    /* NONE for the sum of a kind's paths that are too short to be named */
    const char *kind; /* as in colours.h */
    uint64_t ticks;   /* exclusive */
};

/* By slice. The named paths of a slice come first, the longest first. */
typedef ARRAY(struct share) share_array;

struct shares {
    ARRAY(struct totals_stretch) slices; /* those of the totals, or several of them joined */
    size_t named;                        /* the most paths of one slice */
    uint32_t threads;                    /* that are read of each process */
    share_array *of_location;
};

/* Asks for the shares from `time`, in the trace's next pass. A row gets about `most` of them. */
struct shares *shares_want(struct trace *trace, struct totals_stretch time, uint32_t threads,
                           size_t most);
void shares_free(struct shares *shares, const struct trace *trace);

#endif
