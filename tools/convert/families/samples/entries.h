/* Finds what a sampled stack lacks where it enters a library: the function that was called, and
 * the frames of those that have passed the call on by a jump. */
#ifndef TPROF_CONVERT_FAMILIES_SAMPLES_ENTRIES_H
#define TPROF_CONVERT_FAMILIES_SAMPLES_ENTRIES_H
#include "tools/convert/families/samples/frames.h"

struct library_entry {
    uint32_t frames[MAX_JUMPS]; /* outermost first */
    size_t frame_count;
    OTF2_RegionRef
        callee; /* of the last of those frames, or else of the caller; may be undefined */
};

/* All zeros is empty. */
struct library_entries {
    struct intern calls;
    ARRAY(struct library_entry) found; /* for each of `calls` */
};

/* `caller` and `next` are neighbours on a stack of `process`. The result is empty unless `next`
 * lies in a library, and `caller` elsewhere. */
struct library_entry entries_between(struct library_entries *entries, struct frames *frames,
                                     const struct process *process, uint64_t caller, uint64_t next);

void entries_free(struct library_entries *entries);

#endif
