/* What file I/O adds to the snapshot and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/io/advice.h"
#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/io/ranks.h"

static void add_time(const struct snapshot *snapshot)
{
    snapshot_add_time(snapshot, "io.time_s", "Disk I/O", io_of_ranks(snapshot->trace).seconds.mean,
                      "");
}

static void add_bytes(const struct snapshot *snapshot)
{
    struct io_of_ranks io = io_of_ranks(snapshot->trace);

    snapshot_add_bytes(snapshot, "io.read", "Read by a rank", io.bytes_read, false, "");
    snapshot_add_bytes(snapshot, "io.written", "Written by a rank", io.bytes_written, false, "");
}

const struct topic io_topic = {
    .analysis = &io_analysis,
    .snapshot = {[SNAPSHOT_TIME] = add_time, [SNAPSHOT_RESOURCES] = add_bytes},
    .advise = advise_on_files,
    .page_reports = {{"io", .main_table = "files"}},
};
