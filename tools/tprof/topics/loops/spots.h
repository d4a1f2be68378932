/* The addresses at which sampled frames were, each with its time. */
#ifndef TPROF_TOPICS_LOOPS_SPOTS_H
#define TPROF_TOPICS_LOOPS_SPOTS_H
#include "tools/tprof/topics/loops/code/round.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct spot {
    const struct routine *routine; /* of the frame, and not one that is inlined there */
    uint64_t address;
    double self, total;
    double kernel; /* the part of `self` in the kernel, as for page faults */
    double math;   /* in the mathematical functions that it calls */
    /* These are set when its function is read. */
    bool is_read;
    uint32_t version; /* the machine loop that it belongs to, or NONE */
    struct vector_use vector;
};

struct spots {
    ARRAY(struct spot) list; /* by binary, then by address */
    uint32_t *spot_of;       /* for each node that is a frame with an address; else NONE */
    double *node_totals;
    double *routine_work; /* for each routine, `self` and `math` of its spots */
    double *routine_totals;
};

struct spots spots_find(const struct stacks *stacks);
void spots_free(struct spots *spots);

/* 0 for two routines of one binary. */
int compare_binaries(const struct routine *a, const struct routine *b);

#endif
