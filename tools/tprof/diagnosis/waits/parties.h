/* The two threads of each cause, whose times in the whole view can be compared. */
#ifndef TPROF_DIAGNOSIS_WAITS_PARTIES_H
#define TPROF_DIAGNOSIS_WAITS_PARTIES_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* A difference between them counts if it explains this much of `waited`. */
#define EXPLAINS 0.2

struct parties {
    uint32_t late, waiter; /* locations; the second may be NONE */
    uint64_t waited;       /* the longest that one rank waits for the cause */
    bool is_major; /* both are known, and the cause is large enough to show in their times */
};

/* Returns one for each cause, to free. */
struct parties *find_parties(const struct mpi_run *run);

#endif
