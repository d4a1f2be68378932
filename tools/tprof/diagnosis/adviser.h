/* What the sources of advice share. */
#ifndef TPROF_DIAGNOSIS_ADVISER_H
#define TPROF_DIAGNOSIS_ADVISER_H
#include "common/base/sort.h"
#include "tools/tprof/diagnosis/advice.h"
#include "tools/tprof/output/report.h"

/* Waits that all ranks cause alike may be the machine's noise, and MPI's own time may be needed, so
 * these are worth a word only from this share on. */
#define BEYOND_DOUBT 0.15
/* Fewer tiny messages or requests than this, for each rank, are no flood. */
#define FLOOD 1000
/* How many functions of a call path are named. */
#define PATH_WORDS 3

struct adviser {
    const struct trace *trace;
    const struct overview *overview;
    const struct waits *waits;
    struct advice_list list;
};

static inline double mean_seconds(const struct adviser *adviser, double ticks)
{
    return trace_seconds(adviser->trace, ticks) / adviser->overview->ranks;
}

static inline bool reaches(const struct adviser *adviser, double seconds, double share)
{
    return seconds > 0 && seconds >= share * adviser->overview->window &&
           seconds >= NOTICEABLE * adviser->overview->elapsed;
}

static inline const char *label_of(const struct adviser *adviser, uint32_t function)
{
    return adviser->trace->functions.items[function].label;
}

/* Adds advice on late ranks and on the cost of MPI. It must be the first to add any. */
void advise_on_mpi(struct adviser *adviser);

#endif
