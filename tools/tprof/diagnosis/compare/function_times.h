/* The part of a rank's elapsed time that each function takes, whatever the rank's threads are.
 *
 * Time in a parallel region is divided by the size of its team. Outside regions, a function has
 * the time of the thread that spends longest in it. */
#ifndef TPROF_DIAGNOSIS_COMPARE_FUNCTION_TIMES_H
#define TPROF_DIAGNOSIS_COMPARE_FUNCTION_TIMES_H
#include "tools/tprof/diagnosis/compare/rank_threads.h"
#include "tools/tprof/diagnosis/compare/region_times.h"

enum function_list {
    LIST_RECORDED, /* the exclusive times that events have measured */
    LIST_SAMPLED,  /* the sampled functions that divide those times */
    LIST_MERGED,   /* both, with the sampled functions taken out of the recorded ones */
    FUNCTION_LISTS
};

/* Times are seconds. It does not refer to its trace. */
struct function_time {
    char *name, *file;
    size_t file_in_name; /* as in struct function */
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
    enum call_kind kind;
    bool throttled;
    bool is_sampled; /* samples have given or changed its time */
    uint64_t calls;
    double mean;      /* over the ranks */
    double max;       /* of the slowest thread */
    double total;     /* on all threads */
    double inclusive; /* likewise, with its recorded callees */
};

typedef ARRAY(struct function_time) function_time_array;

struct function_times {
    function_time_array lists[FUNCTION_LISTS];
    bool has_samples;       /* of all ranks; if not, no list has sampled functions */
    double sample_interval; /* seconds */
};

/* No time is longer than `elapsed`. */
struct function_times time_functions(struct trace *trace, const rank_threads_array *ranks,
                                     double elapsed);
void function_times_free(struct function_times *times);

#endif
