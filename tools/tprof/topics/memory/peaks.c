#include "tools/tprof/topics/memory/peaks.h"

#include "common/base/sort.h"

#include <math.h>

struct memory_peaks memory_peaks(const struct trace *trace, const char *property)
{
    double *ranks = unknown_values(trace->processes.count),
           *hosts = unknown_values(trace->hosts.count);

    EACH (process, trace->processes) {
        double bytes = property_number(&process->properties, property);

        if (!is_selected_rank(process) || isnan(bytes) || view_limits_time(&trace->view))
            continue;
        ranks[process->rank] = bytes;
        if (process->host != NONE)
            hosts[process->host] = fmax(hosts[process->host], 0) + bytes;
    }

    struct memory_peaks peaks = {mean_and_max(ranks, trace->processes.count),
                                 mean_and_max(hosts, trace->hosts.count)};

    free(ranks);
    free(hosts);
    return peaks;
}
