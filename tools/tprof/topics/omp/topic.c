/* What OpenMP adds to the snapshot and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/omp/advice.h"
#include "tools/tprof/topics/omp/openmp.h"

static void add_times(const struct snapshot *snapshot)
{
    struct trace *trace = snapshot->trace;
    const struct openmp *openmp = trace_result(trace, &openmp_analysis);
    const struct omp_process *omp = &openmp->mean;

    snapshot_add_time(snapshot, "openmp_imbalance_s", "OpenMP imbalance",
                      trace_seconds(trace, omp->imbalance), ", at barriers");
    snapshot_add_time(snapshot, "serial_s", "Serial", trace_seconds(trace, omp->serial),
                      ", outside parallel regions");
    snapshot_add_time(snapshot, "serial_outside_mpi_s",
                      openmp->has_regions ? "Serial outside MPI" : NULL,
                      trace_seconds(trace, omp->serial_outside_mpi), "");
    if (omp->missing != NULL)
        report_note(snapshot->report,
                    "OpenMP was not recorded, so the efficiencies are MPI's alone: %s",
                    omp->missing);
}

const struct topic omp_topic = {
    .analysis = &openmp_analysis,
    .snapshot = {[SNAPSHOT_TIME] = add_times},
    .advise = advise_on_threads,
    .page_reports = {{"omp", .main_table = "threads"}},
};
