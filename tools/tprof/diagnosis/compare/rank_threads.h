/* The threads that work for each rank, and which of them ran side by side. */
#ifndef TPROF_DIAGNOSIS_COMPARE_RANK_THREADS_H
#define TPROF_DIAGNOSIS_COMPARE_RANK_THREADS_H
#include "tools/tprof/topics/profile/profile.h"

/* Threads that live one after the other share a lane, so that a program which starts two threads
 * in each of its steps has two lanes for them. */
struct lane_thread {
    const struct thread_profile *profile;
    uint32_t lane;
};

/* A rank's threads and device queues, and those of the processes that it has made. */
struct rank_threads {
    uint32_t rank;
    ARRAY(struct lane_thread) threads; /* by lane; the main thread is first, and alone in lane 0 */
    uint32_t lanes;
};

typedef ARRAY(struct rank_threads) rank_threads_array;

/* Has an item for each selected rank that has a thread. It reads profile_analysis. */
rank_threads_array threads_of_ranks(struct trace *trace);
void rank_threads_free(rank_threads_array *ranks);

#endif
