/* A scaling study: runs of one program, grouped by their layout of ranks and threads. */
#ifndef TPROF_DIAGNOSIS_COMPARE_STUDY_H
#define TPROF_DIAGNOSIS_COMPARE_STUDY_H
#include "tools/tprof/diagnosis/compare/matching.h"
#include "tools/tprof/diagnosis/compare/measured_run.h"
#include "tools/tprof/diagnosis/compare/repeats.h"

struct layout {
    uint32_t ranks, cores; /* the second counts the working threads of all ranks */
    size_t first, end;     /* the runs whose mean it stands for */
    size_t all_end;        /* from `end` to this: incomplete runs, which are left out */
    bool is_complete, was_held_up;
    /* The time that perfect scaling would give it, as a share of the base's. NAN if it is not
     * complete, since a run that died early must not pass as a fast one. */
    double ideal_share;
};

struct study {
    const struct measured_run *runs;
    size_t run_count;
    bool is_weak;
    ARRAY(struct layout) layouts;        /* the fewest cores first, then the fewest ranks */
    const struct layout *base, *largest; /* the first and the last that is complete, if any is */
    struct matching functions;           /* with the sampled ones, if all runs have samples */
};

/* Sorts the runs, of which there is at least one. */
struct study arrange_study(struct measured_run *runs, size_t count, bool is_weak);
void study_free(struct study *study);

struct repeats layout_figure(const struct study *study, const struct layout *layout,
                             enum run_figure figure);
/* The elapsed time that the layout would have with perfect scaling. */
double ideal_time(const struct study *study, const struct layout *layout);

/* A function's times in one layout, as means over its runs. They are as in struct function_time. */
struct layout_time {
    double mean, max, total;
};

struct layout_time time_in_layout(const struct matched_row *row, const struct layout *layout);

static inline double layout_threads(const struct layout *layout)
{
    return (double)layout->cores / layout->ranks;
}

/* "2x4" for two ranks of four threads. */
struct words layout_name(const struct layout *layout);
json_t *cell_threads(const struct layout *layout);

#endif
