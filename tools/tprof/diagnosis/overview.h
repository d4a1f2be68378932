/* The figures of a run that span topics: its size, its time in MPI and its efficiencies. Times are
 * seconds and means over the selected ranks; what was not measured, or does not hold, is NAN. */
#ifndef TPROF_DIAGNOSIS_OVERVIEW_H
#define TPROF_DIAGNOSIS_OVERVIEW_H
#include "tools/tprof/diagnosis/binding.h"
#include "tools/tprof/diagnosis/contention.h"
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/topics/omp/openmp.h"

/* The efficiencies of the POP model, which doc/efficiency.md defines. */
struct efficiency {
    double parallel, load_balance, communication;
};

struct overview {
    const struct waits *waits;
    const struct openmp *openmp;

    uint32_t ranks, threads, hosts;
    double workers; /* working threads (see is_worker) in the mean rank */
    double elapsed, window;
    double mpi_time, mpi_imbalance;
    double file_wait; /* the part of both that is in calls on files */

    bool is_hybrid;
    bool has_own_threads;    /* some working threads are not OpenMP's */
    struct efficiency whole; /* the hybrid one, or else MPI's; its `parallel` includes `io` */
    struct efficiency mpi, openmp_share; /* these count file I/O as work */
    double io;
    double serialisation, transfer;

    double cpu_seconds, cpu_use;
    struct contention contention;
    struct crowding crowding;
};

/* Analyses that were wanted before share its pass over the events. */
struct overview take_overview(struct trace *trace);
void overview_free(struct overview *overview);

#endif
