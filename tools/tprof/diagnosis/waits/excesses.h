/* Sums of ticks by key, for the time that a late thread spends above a waiting one. */
#ifndef TPROF_DIAGNOSIS_WAITS_EXCESSES_H
#define TPROF_DIAGNOSIS_WAITS_EXCESSES_H
#include "common/base/alloc.h"
#include "common/base/map.h"

struct excess {
    uint64_t key; /* a cause or a thread, and a call path or a function */
    double ticks;
};

struct excesses {
    struct map index;
    ARRAY(struct excess) all;
};

void add_excess(struct excesses *excesses, uint64_t key, double ticks);

void excesses_free(struct excesses *excesses);

#endif
