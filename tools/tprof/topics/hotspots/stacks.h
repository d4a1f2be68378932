/* A result's samples: the tree of their call stacks, and the time that each thread spent in it. */
#ifndef TPROF_TOPICS_HOTSPOTS_STACKS_H
#define TPROF_TOPICS_HOTSPOTS_STACKS_H
#include "tools/tprof/reader/analysis.h"

/* A function in one module. */
struct routine {
    const char *name, *module;
    const char *file; /* "" without debug information */
    uint32_t line;
    bool is_artificial; /* it stands for the callers that could not be found */
    bool is_tracer;     /* it stands for all of tprof's code in the program */
};

/* A frame, or a function that was inlined into its parent. Siblings may have the same routine. */
struct stack_node {
    uint32_t parent; /* a lower index, or NONE */
    uint32_t routine;
    uint32_t site; /* the line that the routine was at, or NONE */
    bool is_inlined;
    double self; /* seconds in the view, on all threads */
};

struct hit {
    uint32_t node;
    double seconds;
};

struct sampled_thread {
    uint32_t location;
    double seconds;
    ARRAY(struct hit) hits;
};

struct stacks {
    struct trace *trace; /* samples.otf2, which sites and locations refer to */
    ARRAY(struct routine) routines;
    ARRAY(struct stack_node) nodes;
    uint32_t *leaves;                     /* for each calling context, its innermost node */
    ARRAY(struct sampled_thread) threads; /* those with samples in the view, in order */
    uint64_t samples;
    double seconds, interval;
    double tracer_seconds; /* of the samples in tprof's own code, which count nowhere else */
};

/* For the current view of `trace`, which owns it. NULL if the result has no samples. */
const struct stacks *stacks_of(struct trace *trace);

/* `node` itself, or with `folds_inlined` the real frame that it lies in. NONE stays NONE. */
static inline uint32_t stacks_shown(const struct stacks *stacks, uint32_t node, bool folds_inlined)
{
    while (folds_inlined && node != NONE && stacks->nodes.items[node].is_inlined)
        node = stacks->nodes.items[node].parent;
    return node;
}

/* Loops over the shown nodes from `leaf` out to the root. */
#define EACH_FRAME(frame, stacks, leaf, folds_inlined)                                             \
    for (uint32_t frame = stacks_shown(stacks, leaf, folds_inlined); (frame) != NONE;              \
         (frame) = stacks_shown(stacks, (stacks)->nodes.items[frame].parent, folds_inlined))

/* Sums of equally many samples may differ in their last bits, and must still count as equal. */
static inline int compare_seconds(double a, double b)
{
    return (a > b * (1 + 1e-12)) - (b > a * (1 + 1e-12));
}

#endif
