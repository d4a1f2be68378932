/* A result's samples: the tree of their call stacks, and the time that each thread spent in it. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_STACKS_H
#define TPROF_TOPICS_PROFILE_SAMPLED_STACKS_H
#include "common/base/libraries.h"
#include "common/base/map.h"
#include "common/format/samples.h"
#include "tools/tprof/reader/analysis.h"

/* A function in one module. */
struct routine {
    const char *name, *module;
    const char *bare_name; /* without the file that tells it from a namesake */
    const char *build_id;  /* of the module, in hexadecimal, or "" */
    uint32_t function;     /* in the trace */
    enum library_kind library;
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
    bool is_outlined; /* an OpenMP runtime called it */
    /* Where the frame was, as its module's file has it, or 0. A caller's lies within its call. */
    uint64_t address;
    double self;   /* seconds of processor time in the view, on all threads */
    double kernel; /* the part of that in the kernel */
};

/* What a sample says that has one calling context. */
struct stack_end {
    uint32_t node;       /* to which its time is charged */
    uint32_t call;       /* the function of the innermost recorded call that was open, or NONE */
    uint32_t callers;    /* the node that made that call, if it is a leaf; or NONE */
    const char *module;  /* of its innermost frame */
    const char *library; /* the module that the program called to get there, or else the same */
    enum samples_state state;
    bool has_calls;  /* its context lists the open calls, as those of older results do not */
    bool is_in_leaf; /* `call` is a leaf */
    bool is_tracer;
};

struct hit {
    uint32_t node, context;
    double seconds;
};

typedef ARRAY(struct hit) hit_array;

struct sampled_thread {
    uint32_t location;
    double seconds;   /* of `hits` */
    hit_array hits;   /* processor time, in the program and in the kernel */
    hit_array others; /* time off the processor, and in tprof */
};

struct stacks {
    struct trace *trace; /* samples.otf2, which sites and locations refer to */
    ARRAY(struct routine) routines;
    ARRAY(struct stack_node) nodes;
    struct stack_end *ends;               /* for each calling context */
    ARRAY(struct sampled_thread) threads; /* those with samples in the view, in order */
    struct map thread_index;              /* by rank and thread */
    uint64_t samples;
    double seconds, interval;
    double tracer_seconds; /* of the samples in tprof's own code, which count nowhere else */
};

enum library_view {
    /* A library's insides count as the function by which the program entered it, and that node has
     * the caller's line. What only starts a thread or passes a call back is left out. */
    LIBRARIES_CLOSED,
    LIBRARIES_OPEN, /* every frame has a node */
};

/* For the current view of `trace`, which owns it. NULL if the result has no samples. */
const struct stacks *stacks_of(struct trace *trace, enum library_view view);

/* The same with closed libraries, but NULL unless the samples know their open calls. The functions
 * and sites of both archives then have the same numbers. */
const struct stacks *stacks_with_calls(struct trace *trace);

/* The samples of a location of the owner's trace. A thread that has none has an empty entry. */
const struct sampled_thread *stacks_thread(const struct stacks *stacks,
                                           const struct location *location);

/* A thread's hits in all states, by an index below hit_count. */
static inline size_t hit_count(const struct sampled_thread *thread)
{
    return thread->hits.count + thread->others.count;
}

static inline const struct hit *hit_at(const struct sampled_thread *thread, size_t index)
{
    return index < thread->hits.count ? &thread->hits.items[index]
                                      : &thread->others.items[index - thread->hits.count];
}

static inline const struct routine *stacks_routine(const struct stacks *stacks, uint32_t node)
{
    return &stacks->routines.items[stacks->nodes.items[node].routine];
}

/* Whether the time inside a recorded call is all its own, so that no sampled frame lies below it.
 */
bool is_leaf_call(const struct function *function);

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
