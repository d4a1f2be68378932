/* Decides whether a run that is alive or was killed hangs, and whose fault that is. */
#ifndef TPROF_DIAGNOSIS_HANG_VERDICT_H
#define TPROF_DIAGNOSIS_HANG_VERDICT_H
#include "tools/tprof/diagnosis/hang/needs.h"

enum verdict {
    VERDICT_NONE,
    VERDICT_DEADLOCK,
    VERDICT_FORSAKEN, /* ranks wait for one that will never communicate again */
    VERDICT_HELD_UP,  /* they have waited unusually long for one that is in its own code */
    VERDICT_STALLED,  /* none has got on for unusually long, though some lack nothing in MPI */
};

struct hang {
    struct standings standings;
    struct parties parties;
    struct need *needs; /* by thread */
    enum verdict verdict;
    double since;      /* when the last of the victims began to wait */
    double standstill; /* from VERDICT_HELD_UP on: when the last rank made progress */
    /* These are indexes of threads, rising. The culprits of a deadlock are those on its cycles.
     * Those of a stall seem to use no processor, and there may be none. */
    rank_array culprits, victims;
    rank_array cycle; /* one of them, in the order of waiting */
};

/* Takes over `standings`. `last_io` has the time of each rank's last read or write, or is NULL. */
struct hang *judge(struct standings standings, const double *last_io);
void hang_free(struct hang *hang);

/* Whether all ranks have stood still for so long that `last_io` may matter. */
bool has_standstill(const struct standings *standings);

#endif
