/* The most memory that the ranks held, as the kernel counted it. */
#ifndef TPROF_TOPICS_MEMORY_PEAKS_H
#define TPROF_TOPICS_MEMORY_PEAKS_H
#include "tools/tprof/topics/mean_and_max.h"

/* In bytes. A host's figure is the sum of its ranks' peaks. */
struct memory_peaks {
    struct mean_and_max of_ranks, of_hosts;
};

/* `property` is PROPERTY_PEAK_RSS_BYTES or PROPERTY_PEAK_VIRTUAL_BYTES. The peaks of a time window
 * or phase are not known. */
struct memory_peaks memory_peaks(const struct trace *trace, const char *property);

#endif
