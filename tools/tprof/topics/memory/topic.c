/* What memory adds to the snapshot and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/memory/peaks.h"

#include <math.h>

static void add_memory(const struct snapshot *snapshot)
{
    struct memory_peaks resident = memory_peaks(snapshot->trace, PROPERTY_PEAK_RSS_BYTES);
    struct memory_peaks virtual = memory_peaks(snapshot->trace, PROPERTY_PEAK_VIRTUAL_BYTES);
    char *of_rank = xasprintf("; virtual %s", in_words(UNIT_BYTES, virtual.of_ranks.max).text);
    char *of_host = xasprintf("; virtual %s", in_words(UNIT_BYTES, virtual.of_hosts.max).text);
    double heap = NAN;

    snapshot_add_hidden(snapshot, "peak_rss_bytes", UNIT_BYTES, resident.of_ranks.max);
    snapshot_add_bytes(snapshot, "memory.rank_resident", "Memory of a rank", resident.of_ranks,
                       false, of_rank);
    snapshot_add_bytes(snapshot, "memory.rank_virtual", NULL, virtual.of_ranks, false, "");
    snapshot_add_bytes(snapshot, "memory.host_resident", "Memory of a host", resident.of_hosts,
                       true, of_host);
    snapshot_add_bytes(snapshot, "memory.host_virtual", NULL, virtual.of_hosts, true, "");
    EACH (process, snapshot->trace->processes)
        if (process->selected && !view_limits_time(&snapshot->trace->view))
            heap = fmax(heap, property_number(&process->properties, PROPERTY_HEAP_PEAK_BYTES));
    snapshot_add(snapshot, "memory.heap_peak_bytes", isnan(heap) ? NULL : "Heap at its peak",
                 UNIT_BYTES, heap, "on one rank; tprof memory shows what it holds");
    free(of_rank);
    free(of_host);
}

const struct topic memory_topic = {
    .snapshot = {[SNAPSHOT_RESOURCES] = add_memory},
    .page_reports = {{"memory", .main_table = "ranks"}},
};
