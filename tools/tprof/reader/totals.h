/* The index of a result's totals, as the files of reader/ share it. */
#ifndef TPROF_READER_TOTALS_H
#define TPROF_READER_TOTALS_H
#include "common/base/intern.h"
#include "tools/tprof/reader/reader.h"
#include "tools/tprof/reader/summed.h"

/* The pointers lead into the index. */
struct summed_process {
    const struct totals_process *head;
    const struct schedule_edge *edges;
    const uint32_t *maps[TOTALS_MAPS];
};

/* A location without totals has no `entry`. */
struct summed_location {
    const struct totals_stream *entry;
    struct summed_process process;
    struct stretches stretches;
    bool is_in_phase; /* its thread enters the phase of the view */
};

/* How much of a parallel region's time in one slice lies in the phase of the view, on the threads
 * that enter the phase. */
struct phase_share {
    uint64_t inside, all;
};

struct share_key {
    uint32_t process, function;
    uint64_t slice; /* its beginning */
};

struct totals {
    char *folder;
    struct totals_index *index;
    struct summed_location *locations; /* one for each of the trace's */
    ARRAY(struct totals_stretch) slices;
    bool checks_pieces; /* check_slices reads them too */

    /* The view, as view.c has fitted it to the totals. */
    bool is_unused; /* it lies in a window */
    struct interval window;
    bool is_rounded;
    uint32_t phase;         /* a function, or NONE */
    struct intern share_of; /* by struct share_key */
    ARRAY(struct phase_share) shares;
    atomic_bool was_read, has_shares;
};

/* totals.c. Reads the index of a summed archive. Returns NULL, or what is wrong. */
const char *totals_open(struct trace *trace);
void totals_close(struct totals *totals);

/* The time of the trace at which a process's own clock showed `ticks`. */
uint64_t summed_time(const struct trace *trace, const struct summed_process *process,
                     uint64_t ticks);

/* The slice of the process that has `time`. A thread may have lived in only a part of it. */
struct totals_stretch slice_around(const struct trace *trace, const struct summed_process *process,
                                   uint64_t time);

/* NULL for a location without totals. */
static inline const struct summed_location *summed_location(const struct trace *trace,
                                                            uint32_t location)
{
    const struct totals *totals = trace->reader->totals;

    return totals != NULL && totals->locations[location].entry != NULL
               ? &totals->locations[location]
               : NULL;
}

/* The file of a location's slices, to free. */
char *summed_file(const struct trace *trace, const struct summed_location *location);

#endif
