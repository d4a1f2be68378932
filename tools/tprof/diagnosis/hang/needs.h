/* Decides whom a thread in an MPI call needs before it can go on. Where that is in doubt, it needs
 * just one of the candidates, which can hide a deadlock but never makes one up. */
#ifndef TPROF_DIAGNOSIS_HANG_NEEDS_H
#define TPROF_DIAGNOSIS_HANG_NEEDS_H
#include "tools/tprof/diagnosis/hang/parties.h"

struct awaited {
    const struct operation *operation; /* NULL in MPI_Finalize */
    uint32_t party;
};

struct need {
    ARRAY(struct awaited) awaited; /* empty if it may be able to go on by itself */
    bool needs_all;
};

/* The messages must have been matched. Free `awaited.items` when done. */
struct need need_of(struct parties *parties, const struct thread_standing *thread);

#endif
