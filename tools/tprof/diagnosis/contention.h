/* How long the ranks were ready to run, but kept off a processor. */
#ifndef TPROF_DIAGNOSIS_CONTENTION_H
#define TPROF_DIAGNOSIS_CONTENTION_H
#include "tools/tprof/diagnosis/waits/waits.h"

/* A rank counts as held up from this share of the window on. */
#define HELD_UP_SHARE 0.1

/* Times are seconds within the window of the efficiencies. Every recorded rank counts, also outside
 * the view, since it makes the others wait. */
struct contention {
    double longest; /* NAN if it was not measured */
    uint32_t worst; /* the process that has it, or NONE */

    /* A rank loses nothing while it waits for one that is late by itself. These leave that out. */
    double most_lost;
    uint32_t loser;   /* the process that has it, or NONE */
    double all_lost;  /* by the ranks that are held up */
    uint32_t held_up; /* how many those are */
    char *ranks;      /* and which, or else the loser, in words; to free */
};

struct contention find_contention(const struct trace *trace, const struct waits *waits);

#endif
