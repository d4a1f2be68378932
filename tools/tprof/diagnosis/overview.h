/* The figures of a snapshot, drawn from the other analyses. Times are seconds and means over the
 * selected ranks; what was not measured, or does not hold, is NAN. */
#ifndef TPROF_DIAGNOSIS_OVERVIEW_H
#define TPROF_DIAGNOSIS_OVERVIEW_H
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/topics/gpu/devices.h"
#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/omp/openmp.h"

struct efficiency {
    double parallel, load_balance, communication;
};

/* A quantity over ranks or hosts. `where` has the largest. */
struct mean_and_max {
    double mean, max;
    uint32_t where;
};

struct overview {
    const struct waits *waits;
    const struct openmp *openmp;
    const struct io_result *io;
    struct device_totals devices;

    uint32_t ranks, threads, hosts;
    double elapsed, window;
    double mpi_time, mpi_imbalance;

    bool is_hybrid;
    struct efficiency whole; /* the hybrid one, or else MPI's */
    struct efficiency mpi, openmp_share;
    double serialisation, transfer;

    struct mean_and_max rank_resident, rank_virtual, host_resident, host_virtual;
    double cpu_seconds, cpu_use;
    struct mean_and_max io_time, bytes_read, bytes_written;
};

/* What take_overview reads, ending with NULL. */
extern const struct analysis *const OVERVIEW_NEEDS[];

struct overview take_overview(struct trace *trace);

/* Whether a thread does the program's work: a rank's main thread, or a member of a team. */
bool is_worker(const struct trace *trace, const struct waits *waits, uint32_t location);

#endif
