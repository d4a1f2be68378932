#include "tools/tprof/diagnosis/hang/wait_graph.h"

#include "common/base/sort.h"

struct wait_graph wait_graph_new(uint32_t count)
{
    return (struct wait_graph){xcalloc(count, sizeof(struct node)), count};
}

void wait_graph_add_edge(struct wait_graph *graph, uint32_t from, uint32_t to)
{
    *ARRAY_ADD(graph->nodes[from].targets) = to;
    *ARRAY_ADD(graph->nodes[to].sources) = from;
}

void wait_graph_free(struct wait_graph *graph)
{
    for (uint32_t i = 0; i < graph->count; i++) {
        free(graph->nodes[i].targets.items);
        free(graph->nodes[i].sources.items);
    }
    free(graph->nodes);
}

/* Clears a node's flag, and queues it so that its neighbours are looked at. */
static void drop(bool *flags, node_array *queue, uint32_t node)
{
    if (flags[node])
        *ARRAY_ADD(*queue) = node;
    flags[node] = false;
}

bool *wait_graph_stuck(const struct wait_graph *graph)
{
    bool *is_stuck = xcalloc(graph->count, sizeof *is_stuck);
    size_t *released = xcalloc(graph->count, sizeof *released);
    node_array queue = {0};

    for (uint32_t i = 0; i < graph->count; i++) {
        is_stuck[i] = true;
        if (graph->nodes[i].is_free)
            drop(is_stuck, &queue, i);
    }
    for (size_t next = 0; next < queue.count; next++) {
        const struct node *node = &graph->nodes[queue.items[next]];

        EACH (source, node->sources)
            if (++released[*source] == graph->nodes[*source].targets.count ||
                !graph->nodes[*source].needs_all)
                drop(is_stuck, &queue, *source);
    }
    free(queue.items);
    free(released);
    return is_stuck;
}

static size_t count_among(const node_array *nodes, const bool *among)
{
    size_t count = 0;

    EACH (node, *nodes)
        count += among[*node];
    return count;
}

/* Drops the nodes that lead nowhere or that nothing leads to, until none is left. */
bool *wait_graph_cycles(const struct wait_graph *graph, const bool *among)
{
    bool *is_left = xmemdup(among, graph->count * sizeof *among);
    size_t *targets = xcalloc(graph->count, sizeof *targets);
    size_t *sources = xcalloc(graph->count, sizeof *sources);
    node_array queue = {0};

    for (uint32_t i = 0; i < graph->count; i++) {
        targets[i] = count_among(&graph->nodes[i].targets, among);
        sources[i] = count_among(&graph->nodes[i].sources, among);
        if (targets[i] <= graph->nodes[i].is_wildcard || sources[i] == 0)
            drop(is_left, &queue, i);
    }
    for (size_t next = 0; next < queue.count; next++) {
        const struct node *node = &graph->nodes[queue.items[next]];

        EACH (source, node->sources)
            if (--targets[*source] <= graph->nodes[*source].is_wildcard)
                drop(is_left, &queue, *source);
        EACH (target, node->targets)
            if (--sources[*target] == 0)
                drop(is_left, &queue, *target);
    }
    free(queue.items);
    free(sources);
    free(targets);
    return is_left;
}

bool *wait_graph_reached(const struct wait_graph *graph, const bool *from, const bool *within)
{
    bool *is_reached = xcalloc(graph->count, sizeof *is_reached);
    node_array queue = {0};

    for (uint32_t i = 0; i < graph->count; i++)
        if (from[i])
            *ARRAY_ADD(queue) = i;
    for (size_t next = 0; next < queue.count; next++) {
        const struct node *node = &graph->nodes[queue.items[next]];

        EACH (target, node->targets)
            if (!is_reached[*target] && (within == NULL || within[*target])) {
                is_reached[*target] = true;
                *ARRAY_ADD(queue) = *target;
            }
    }
    free(queue.items);
    return is_reached;
}
