/* What the advice could look at in a result, and what it could not. */
#ifndef TPROF_DIAGNOSIS_ADVICE_EXAMINED_H
#define TPROF_DIAGNOSIS_ADVICE_EXAMINED_H
#include "tools/tprof/diagnosis/overview.h"

struct missed_subject {
    const char *what, *why;
};

struct examination {
    char *seen; /* a list in words, or NULL */
    ARRAY(struct missed_subject) missed;
    bool is_whole; /* all ranks and threads were followed to their end, with all their waits */
};

/* Whether the times of the MPI calls that have ended can be told from waiting. */
bool are_mpi_costs_known(const struct trace *trace, const struct waits *waits);

struct examination examine(struct trace *trace, const struct overview *overview);
void examination_free(struct examination *examination);

#endif
