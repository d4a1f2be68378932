/* The loops of a control-flow graph, and how they nest. They are its natural loops. A cycle with
 * several ways in is a loop too, whose header is where a depth-first search enters it. */
#ifndef TPROF_TOPICS_LOOPS_CODE_NEST_H
#define TPROF_TOPICS_LOOPS_CODE_NEST_H
#include "tools/tprof/topics/loops/code/graph.h"

struct machine_loop {
    /* With those of inner loops. The header is first, and only an edge that closes a cycle leads
     * to an earlier block. */
    index_array blocks;
    uint32_t parent; /* a higher index, or NO_INDEX */
    uint32_t height; /* 0 for an innermost loop */
};

struct nest {
    const struct graph *graph;
    ARRAY(struct machine_loop) loops;
    uint32_t *loop_of; /* for each block, its innermost loop or NO_INDEX */
};

struct nest nest_find(const struct graph *graph);
void nest_free(struct nest *nest);

/* Whether `block` is in `loop` or one of its inner loops. */
bool nest_contains(const struct nest *nest, uint32_t loop, uint32_t block);

#endif
