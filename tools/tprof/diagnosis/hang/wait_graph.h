/* A wait-for graph in which each node needs either all or any one of the nodes that it points to.
 * Every function takes time in proportion to the nodes and edges. */
#ifndef TPROF_DIAGNOSIS_HANG_WAIT_GRAPH_H
#define TPROF_DIAGNOSIS_HANG_WAIT_GRAPH_H
#include "common/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

typedef ARRAY(uint32_t) node_array;

struct node {
    bool needs_all;
    bool is_free; /* it can go on by itself */
    /* It stands for "any of the others", and so also points to whoever points to it. */
    bool is_wildcard;
    node_array targets, sources;
};

struct wait_graph {
    struct node *nodes;
    uint32_t count;
};

struct wait_graph wait_graph_new(uint32_t count);
void wait_graph_add_edge(struct wait_graph *graph, uint32_t from, uint32_t to);
void wait_graph_free(struct wait_graph *graph);

/* Each of these returns a flag for each node, to free. */

/* The nodes that can never go on. One that is not free and points nowhere is among them. */
bool *wait_graph_stuck(const struct wait_graph *graph);
/* Those of `among` that lie on a cycle within it, or between two cycles. */
bool *wait_graph_cycles(const struct wait_graph *graph, const bool *among);
/* Those that an edge leads to from `from`, or from one of them. With `within`, the way leads only
 * to its nodes. */
bool *wait_graph_reached(const struct wait_graph *graph, const bool *from, const bool *within);

#endif
