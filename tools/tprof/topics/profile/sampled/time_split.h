/* How the life of the ranks' main threads divides. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_TIME_SPLIT_H
#define TPROF_TOPICS_PROFILE_SAMPLED_TIME_SPLIT_H
#include "tools/tprof/topics/profile/sampled/functions.h"

enum time_part {
    /* The first are numbered as enum samples_state is. They are estimates. */
    PART_COMPUTE,
    PART_KERNEL,
    PART_ASLEEP,
    PART_STARVED,
    PART_PAUSED,
    PART_MPI,
    PART_OPENMP,
    PART_IO,
    TIME_PARTS
};

/* Seconds, as means over the selected ranks. The parts before PART_MPI are NAN unless every rank
 * has samples for them. */
struct time_split {
    double parts[TIME_PARTS];
    double life;
    double unsampled; /* of the first parts: what only the processor time has divided */
};

struct time_split time_split_of(struct trace *trace);

#endif
