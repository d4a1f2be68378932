/* Finds the same function in several runs, although an edit may have changed its name. */
#ifndef TPROF_DIAGNOSIS_COMPARE_MATCHING_H
#define TPROF_DIAGNOSIS_COMPARE_MATCHING_H
#include "tools/tprof/diagnosis/compare/function_times.h"

struct matched_row {
    const struct function_time **runs;  /* NULL for a run that lacks it */
    const struct function_time *latest; /* the last of those */
    double weight; /* the inclusive seconds of `latest`, or of the construct that it is part of */
};

/* Set `run_count` in a table that is otherwise all zeros. */
struct matching {
    size_t run_count, added;
    ARRAY(struct matched_row) rows;
};

/* Adds the next run, which must outlive the table. With `may_be_edited`, a line's number does not
 * prove that a construct is the same, since another may have moved there. */
void matching_add(struct matching *matching, const function_time_array *run, bool may_be_edited);
void matching_free(struct matching *matching);

#endif
