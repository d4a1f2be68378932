/* The tables of tprof diff that list functions, with the largest change first. */
#ifndef TPROF_DIAGNOSIS_COMPARE_CHANGES_H
#define TPROF_DIAGNOSIS_COMPARE_CHANGES_H
#include "tools/tprof/diagnosis/compare/measured_run.h"

enum side {
    BEFORE,
    AFTER,
    SIDES
};

struct sides {
    const struct measured_run *runs; /* those before, then those after */
    size_t count, before_count;
    bool judges_noise; /* the report says which changes are significant */
};

static inline enum side side_of(const struct sides *sides, size_t run)
{
    return run < sides->before_count ? BEFORE : AFTER;
}

/* True or false, or null if the noise is not known. */
json_t *cell_significant(double change, double noise);

/* Adds the tables `functions` and `sampled`. */
void report_changes(struct report *report, const struct sides *sides);

#endif
