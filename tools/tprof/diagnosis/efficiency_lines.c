#include "tools/tprof/diagnosis/efficiency_lines.h"

#include "tools/tprof/reader/gaps.h"

#include <math.h>

/* A smaller loss does not show in a rounded percentage. */
#define VISIBLE_LOSS 0.0005

static void add_efficiency(const struct snapshot *snapshot, const struct overview *overview,
                           const char *key, const char *title, double whole, double mpi,
                           double openmp)
{
    static const char *const PARTS[] = {"", "hybrid.", "mpi.", "openmp."};
    bool is_hybrid = overview->is_hybrid;
    double values[] = {whole, is_hybrid ? whole : NAN, mpi, openmp};

    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        char *path = xasprintf("efficiency.%s%s", PARTS[i], key);

        if (i == 0 && is_hybrid)
            snapshot_add(snapshot, path, title, UNIT_FRACTION, whole, "= MPI %s x %s %s%s",
                         in_words(UNIT_FRACTION, mpi).text,
                         overview->has_own_threads ? "threads" : "OpenMP",
                         in_words(UNIT_FRACTION, openmp).text,
                         whole < (1 - VISIBLE_LOSS) * mpi * openmp ? " x file I/O" : "");
        else
            snapshot_add(snapshot, path, i == 0 ? title : NULL, UNIT_FRACTION, values[i], "%s", "");
        free(path);
    }
}

void snapshot_efficiencies(const struct snapshot *snapshot, const struct overview *overview)
{
    struct efficiency whole = overview->whole, mpi = overview->mpi, omp = overview->openmp_share;
    bool is_plain = snapshot->trace->has_mpi && gaps_of_ranks(snapshot->trace) == 0 &&
                    !view_limits_time(&snapshot->trace->view);
    char *title = xasprintf("Efficiency over %s%s (POP%s; above 80%% is acceptable)",
                            in_words(UNIT_SECONDS, overview->window).text,
                            is_plain ? " from MPI_Init to MPI_Finalize" : "",
                            overview->is_hybrid ? ", multiplicative" : "");
    const char *remark = overview->waits->is_estimated && !isnan(overview->transfer)
                             ? overview->is_hybrid ? "of MPI (estimated)" : "(estimated)"
                         : overview->is_hybrid ? "of MPI"
                                               : "";

    report_heading(snapshot->report, title);
    snapshot_add_hidden(snapshot, "window_s", UNIT_SECONDS, overview->window);
    add_efficiency(snapshot, overview, "parallel", "Parallel", whole.parallel, mpi.parallel,
                   omp.parallel);
    add_efficiency(snapshot, overview, "load_balance", "  Load balance", whole.load_balance,
                   mpi.load_balance, omp.load_balance);
    add_efficiency(snapshot, overview, "communication", "  Communication", whole.communication,
                   mpi.communication, omp.communication);
    snapshot_add(snapshot, "efficiency.serialisation", "    Serialisation", UNIT_FRACTION,
                 overview->serialisation, "%s", remark);
    snapshot_add(snapshot, "efficiency.transfer", "    Transfer", UNIT_FRACTION, overview->transfer,
                 "%s", remark);
    snapshot_add(snapshot, "efficiency.io", "  File I/O", UNIT_FRACTION, overview->io, "%s", "");
    if (overview->waits->window_has_pause)
        report_note(snapshot->report, "Efficiencies need a time without a pause: choose one with "
                                      "--phase, or --from and --to.");
    free(title);
}
