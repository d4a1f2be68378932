/* All that a comparison needs of one run. It is small, and outlives the run's trace. */
#ifndef TPROF_DIAGNOSIS_COMPARE_MEASURED_RUN_H
#define TPROF_DIAGNOSIS_COMPARE_MEASURED_RUN_H
#include "tools/tprof/diagnosis/compare/time_parts.h"
#include "tools/tprof/output/report.h"

enum run_figure {
    FIGURE_ELAPSED,
    FIGURE_CPU_TIME,
    FIGURE_RANKS,
    FIGURE_THREADS,
    FIGURE_MPI_TIME,
    FIGURE_MPI_IMBALANCE,
    FIGURE_OPENMP_IMBALANCE,
    FIGURE_IO_TIME,
    FIGURE_PARALLEL_EFFICIENCY,
    FIGURE_LOAD_BALANCE,
    FIGURE_PEAK_RSS,
    RUN_FIGURES
};

struct measured_run {
    char *path;
    char *command;  /* of its first rank, or NULL */
    uint32_t ranks; /* also those that were not recorded, or are not in the view */
    bool is_complete;
    int exit_status; /* of the first rank that has failed, or 0 */
    bool has_estimated_waits;
    double figures[RUN_FIGURES];
    struct time_parts parts;
    struct function_times functions;
    uint32_t crowded_threads, crowded_cpus; /* as in struct crowding; 0 if there is none */
    double starved_share; /* of the rank that was longest kept off a processor, or NAN */
    struct report *gaps;  /* its notes */
};

/* The caller then checks the reading (check_reading). */
struct measured_run measure_run(struct trace *trace);
void measured_run_free(struct measured_run *run);

/* Whether its threads shared processors, or were kept off them by other processes. */
bool was_held_up(const struct measured_run *run);

size_t count_with_status(const struct measured_run *runs, size_t count, int exit_status);

/* Adds the notes on the run's failure and its gaps, each after its path. */
void report_run_notes(struct report *report, const struct measured_run *run);

/* NULL if all runs have samples. */
const struct measured_run *first_unsampled(const struct measured_run *runs, size_t count);
/* Adds a note if some runs have samples and others have none. */
void report_unsampled(struct report *report, const struct measured_run *runs, size_t count);

#endif
