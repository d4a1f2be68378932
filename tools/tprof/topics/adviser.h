/* Giving advice. A piece of advice names one fault of the run and the seconds that mending it could
 * gain. The snapshot shows those with the largest gains. */
#ifndef TPROF_TOPICS_ADVISER_H
#define TPROF_TOPICS_ADVISER_H
#include "common/base/sort.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"

#include <math.h>

/* A fault is mentioned if it costs at least this share of the window (see struct adviser). */
#define MINOR_SHARE 0.05
/* The same for what may be no fault at all: waits that all ranks cause alike may be the machine's
 * noise, and time in MPI or I/O may be needed. */
#define MAJOR_SHARE 0.15
/* A fault must also cost this share of the elapsed time, most of which a short run spends in
 * MPI_Init. */
#define MIN_ELAPSED_SHARE 0.02
/* How many functions of a call path the advice names. */
#define NAMED_PATH_DEPTH 3

/* Advice of this kind comes first if `must_mend_cpus_first` is set. */
#define ADVICE_CPU_CONTENTION "cpu_contention"
/* Advice of these kinds follows the rest, since its gain is a guess: the program may mean to wait,
 * and a loop may not be able to use vectors. */
#define ADVICE_ASLEEP "asleep"
#define ADVICE_SCALAR_LOOP "scalar_loop"

struct advice {
    const char *kind;              /* a key, such as "late_sender" */
    const char *command;           /* the command of tprof that shows more */
    double gain;                   /* seconds, or NAN for a run that hangs */
    uint32_t function, site, rank; /* each may be NONE */
    const char *call; /* the call of MPI or I/O that it is about, which `function` makes; or NULL */
    char *text;       /* the list owns it */
    bool rests_on_waiting; /* its time may be a wait for a thread that was kept off a processor */
};

/* The time that a process waits for others in one of MPI's functions on files. It is not I/O. */
struct file_wait {
    uint32_t process, function;
    uint64_t ticks;
};

struct adviser {
    struct trace *trace;
    uint32_t ranks; /* the number that the view selects; never 0 */
    double workers; /* the mean number of working threads in a rank */
    double elapsed; /* seconds */
    double window;  /* seconds in the view from the end of MPI_Init to the start of MPI_Finalize */
    bool must_mend_cpus_first;     /* their contention distorts or bars all else */
    const struct callers *callers; /* see profile/sampled/callers.h */
    ARRAY(struct file_wait) file_waits;
    ARRAY(struct advice) list;
};

/* A time that is summed over the ranks, as seconds of the mean rank. */
static inline double mean_seconds(const struct adviser *adviser, double ticks)
{
    return trace_seconds(adviser->trace, ticks) / adviser->ranks;
}

/* Sampled seconds that are summed over all threads, as seconds of the mean rank. Threads work side
 * by side, so the samples of a rank stand for at most its window. */
static inline double mean_sampled_seconds(const struct adviser *adviser, double seconds)
{
    return fmin(adviser->window, seconds / adviser->ranks);
}

/* `share` is MINOR_SHARE or MAJOR_SHARE. */
static inline bool is_worth_advice(const struct adviser *adviser, double seconds, double share)
{
    return seconds > 0 && seconds >= share * adviser->window &&
           seconds >= MIN_ELAPSED_SHARE * adviser->elapsed;
}

static inline const char *label_of(const struct adviser *adviser, uint32_t function)
{
    return adviser->trace->functions.items[function].label;
}

#endif
