/* Heap objects by allocation site. They come from the processes' properties, so they need no pass
 * over the events, and cover the whole run of the view's ranks. */
#ifndef TPROF_TOPICS_MEMORY_OBJECTS_H
#define TPROF_TOPICS_MEMORY_OBJECTS_H
#include "tools/tprof/topics/memory/curve.h"

struct heap_amounts {
    uint64_t count, bytes;
    uint64_t peak_bytes; /* what was live when its process's heap was largest */
    uint64_t never_freed_count, never_freed_bytes;
};

/* What one line allocated, or one function that has no debug information. */
struct heap_object {
    const char *function;
    uint32_t site;      /* or NONE */
    const char *via;    /* what it called to get most of its bytes */
    uint64_t via_bytes; /* how many of them in one process */
    struct heap_amounts amounts;
};

struct heap_process {
    uint32_t process;
    struct heap_amounts amounts;
};

struct heap_objects {
    bool has_sums;                        /* if not, only the processes' peaks are known */
    struct heap_amounts all;              /* summed over the processes */
    ARRAY(struct heap_process) processes; /* those that were tracked, the highest peak first */
    ARRAY(struct heap_object) objects;    /* the largest at the peak first */
};

/* The texts are the trace's. */
struct heap_objects heap_objects_read(const struct trace *trace);
/* What is known of a time window or phase: the peak of each process that has a size in it. */
struct heap_objects heap_peaks_in_view(const struct trace *trace, const struct heap_curves *curves);
/* Whether the heap of any rank of the view was tracked. */
bool heap_was_tracked(const struct trace *trace);
void heap_objects_free(struct heap_objects *objects);

#endif
