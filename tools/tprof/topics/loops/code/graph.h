/* The control-flow graph of a function. */
#ifndef TPROF_TOPICS_LOOPS_CODE_GRAPH_H
#define TPROF_TOPICS_LOOPS_CODE_GRAPH_H
#include "tools/tprof/topics/loops/code/instruction.h"

typedef ARRAY(uint32_t) index_array;

/* Instructions that run one after the other. A call does not end a block. */
struct block {
    uint32_t first, end;
    index_array next, previous; /* blocks */
    double seconds;             /* of its instructions */
};

struct graph {
    const instruction_array *code;
    ARRAY(struct block) blocks;
    uint32_t *block_of; /* for each instruction */
    uint32_t entry;     /* a block */
};

/* `code` is not empty, has rising addresses, and must outlive the graph. */
struct graph graph_build(const instruction_array *code, uint64_t entry);
void graph_free(struct graph *graph);

static inline const struct instruction *last_of(const struct graph *graph, uint32_t block)
{
    return &graph->code->items[graph->blocks.items[block].end - 1];
}

#endif
