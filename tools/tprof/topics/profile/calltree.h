/* Calls and time for each call path, summed over the threads of the view. */
#ifndef TPROF_TOPICS_PROFILE_CALLTREE_H
#define TPROF_TOPICS_PROFILE_CALLTREE_H
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/paths.h"

struct path_total {
    uint64_t calls, exclusive, inclusive;
    /* For the one tree (sampled/merged.h): it is no mere frame; samples have changed its figures.
     */
    bool is_recorded, is_estimated;
    /* It shares a call site with other paths. One of them has all the calls, to keep the sums. */
    bool shares_calls;
};

struct calltree {
    ARRAY(struct path_total) paths; /* by path number; a later pass may know more paths */
};

extern const struct analysis calltree_analysis;

/* Gives the tree an entry for each path of the trace, and sets the inclusive times. */
void calltree_add_up(struct calltree *calltree, const struct trace *trace);

/* A tree laid out for showing: depth first, the children with most time first. */
struct tree_node {
    uint32_t function, depth;
    struct path_total total;
};

struct tree {
    struct tree_node *items;
    size_t count, capacity;
    bool is_cut; /* it has more than MAX_PATHS nodes, and the deepest were left out */
};

/* The caller frees the items. */
struct tree tree_top_down(const struct calltree *calltree, const struct trace *trace);

/* Its roots are the functions and their children the callers. Each node has the calls and times
 * that its root has when called that way. It has at most `levels` levels. */
struct tree tree_bottom_up(const struct calltree *calltree, const struct trace *trace,
                           double levels);

#endif
