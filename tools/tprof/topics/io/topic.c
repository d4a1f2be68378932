/* What file I/O adds to the snapshot and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/io/advice.h"
#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/io/ranks.h"

static void add_time(const struct snapshot *snapshot)
{
    struct io_of_others others = io_of_others(snapshot->trace);
    /* Waiting for other ranks is time in MPI. */
    double seconds = io_of_ranks(snapshot->trace).seconds.mean - snapshot->file_wait;

    snapshot_add_time(snapshot, "io.time_s", "Disk I/O", seconds < 0 ? 0 : seconds, "");
    if (others.processes > 0)
        snapshot_add(snapshot, "io.workers.time_s", "Disk I/O of a worker", UNIT_SECONDS,
                     others.seconds / others.processes, "mean of %u, beside the ranks",
                     others.processes);
}

static void add_bytes(const struct snapshot *snapshot)
{
    struct io_of_ranks io = io_of_ranks(snapshot->trace);
    struct io_of_others others = io_of_others(snapshot->trace);

    snapshot_add_bytes(snapshot, "io.read", "Read by a rank", io.bytes_read, false, "");
    snapshot_add_bytes(snapshot, "io.written", "Written by a rank", io.bytes_written, false, "");
    if (others.processes == 0)
        return;
    snapshot_add(snapshot, "io.workers.bytes_read", "Read by workers", UNIT_BYTES,
                 others.bytes_read, "in all");
    snapshot_add(snapshot, "io.workers.bytes_written", "Written by workers", UNIT_BYTES,
                 others.bytes_written, "in all");
}

const struct topic io_topic = {
    .analysis = &io_analysis,
    .snapshot = {[SNAPSHOT_TIME] = add_time, [SNAPSHOT_RESOURCES] = add_bytes},
    .advise = advise_on_files,
    .page_reports = {{"io", .main_table = "files"}},
};
