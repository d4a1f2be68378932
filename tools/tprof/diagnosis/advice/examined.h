/* What the advice could look at in a result, and what it could not. */
#ifndef TPROF_DIAGNOSIS_ADVICE_EXAMINED_H
#define TPROF_DIAGNOSIS_ADVICE_EXAMINED_H
#include "tools/tprof/diagnosis/hang/verdict.h"
#include "tools/tprof/diagnosis/overview.h"

struct missed_subject {
    const char *what, *why;
};

struct examination {
    char *seen; /* a list in words, or NULL */
    ARRAY(struct missed_subject) missed;
    bool is_whole; /* all ranks and threads were followed to their end, with all their waits */
};

/* Whether the times of the MPI calls that have ended can be told from waiting. `hang` is what
 * find_hang has returned. */
bool are_mpi_costs_known(const struct waits *waits, const struct hang *hang);

struct examination examine(struct trace *trace, const struct overview *overview,
                           const struct hang *hang);
void examination_free(struct examination *examination);

#endif
