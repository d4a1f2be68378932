/* The waits of a summed run. Its totals say how much time each call has in each slice. The calls
 * that were kept, with all their partners, say how much of that is waiting and for whom.
 * doc/waits.md describes the method. */
#ifndef TPROF_DIAGNOSIS_WAITS_ESTIMATE_H
#define TPROF_DIAGNOSIS_WAITS_ESTIMATE_H
#include "tools/tprof/diagnosis/waits/slice_times.h"
#include "tools/tprof/diagnosis/waits/sums.h"

/* A rank whose main thread is long outside MPI in a slice. */
struct busy_rank {
    uint32_t rank; /* or NONE */
    double outside;
    /* What it spends longer in than the other ranks do, and by how much */
    uint32_t function, path;
    double lead;
};

struct slice_survey {
    struct busy_rank busiest[2];
    double outside; /* of all ranks */
    /* The rank that the critical path is taken to be on: the busiest of this slice or, if all are
     * about equally busy, of the next in which they are not. */
    uint32_t leader;
    double stall; /* the longest that a rank waits for the busiest, unseen by any window */
};

/* One thread's exclusive time on one path, in the window and the view. */
struct summed_path {
    uint32_t path;
    struct path_kind kind;
    double own;
    double leading; /* while its rank is the leader, without waits */
    double unseen;  /* waits that no window saw */
};

struct thread_totals {
    ARRAY(struct summed_path) paths;
    correction_array corrections;
};

struct estimate {
    struct stretches slices;
    struct slice_survey *surveys; /* for each slice */
    struct map shortest_index;    /* by MPI function and class of size */
    ARRAY(uint64_t) shortest;
    struct thread_totals *threads; /* for each location */
    /* All threads' time in MPI that is not waiting, and what the weighted windows have of it */
    double transfers, sampled_transfers;
};

/* survey.c: compares the ranks in each slice, and sets the run's `estimate` and exact MPI times. */
void survey_slices(struct mpi_run *run);
/* The shortest call, on any rank, of the cell's function and size. */
double shortest_like(const struct estimate *estimate, const struct slice_cell *cell);
void free_estimate(struct mpi_run *run);

/* call_samples.c: the calls of one thread whose waits are known. */
struct sample_sums {
    double calls, ticks, wait;
};

/* Those at one place that end in one slice. */
struct sample_cell {
    uint32_t place, slice;
    struct sample_sums sums;
    double longest;
    double covered; /* the slice's ticks in such calls, wherever they end */
    /* For each of their calls, waiting ticks and other ticks: how many more it stands for */
    double more_calls, more_wait, more_rest;
    double slope; /* of the place: the share of a longer call's further time that is waiting */
};

struct call_samples {
    ARRAY(struct sample_cell) cells; /* by place and slice */
    ARRAY(struct call_sample) calls;
};

/* The cells that are nearest to a slice and have enough calls, if the place has so many. */
struct sample_pool {
    struct sample_cell *first, *end;
    const struct sample_cell *own; /* that of the slice itself, or NULL */
    struct sample_sums sums;
    double longest;
};

void sample_calls(struct mpi_run *run, const struct mpi_thread *thread,
                  struct call_samples *samples);
struct sample_pool pool_at(const struct call_samples *samples, uint32_t place, uint32_t slice);
/* Returns a weight for each of the thread's calls, to free, and frees the samples. */
struct call_weight *weigh_calls(const struct mpi_thread *thread, struct call_samples *samples);

/* estimate.c: takes the place of sum_waits. */
void estimate_waits(struct mpi_run *run);

#endif
