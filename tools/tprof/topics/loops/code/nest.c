#include "tools/tprof/topics/loops/code/nest.h"

#include "common/base/sort.h"

/* What a depth-first search knows of a block. Its times count from 1. */
struct visit {
    uint32_t entered, left;
    uint32_t edges_taken;
    uint32_t last_loop; /* the latest loop to have it, plus 1 */
};

struct search {
    const struct graph *graph;
    struct visit *visits;
    index_array order, stack;
    uint32_t time;
};

static void enter(struct search *search, uint32_t block)
{
    if (search->visits[block].entered != 0)
        return;
    search->visits[block].entered = ++search->time;
    *ARRAY_ADD(search->order) = block;
    *ARRAY_ADD(search->stack) = block;
}

static void search_from(struct search *search, uint32_t root)
{
    enter(search, root);
    while (search->stack.count > 0) {
        uint32_t block = search->stack.items[search->stack.count - 1];
        const index_array *next = &search->graph->blocks.items[block].next;
        struct visit *visit = &search->visits[block];

        if (visit->edges_taken < next->count) {
            enter(search, next->items[visit->edges_taken++]);
        } else {
            visit->left = ++search->time;
            search->stack.count--;
        }
    }
}

/* Adds the blocks that lead to `block` and that the search found below `header`. */
static void add_origins(struct search *search, uint32_t header, uint32_t block, uint32_t loop,
                        index_array *blocks)
{
    const struct visit *top = &search->visits[header];

    EACH (from, search->graph->blocks.items[block].previous) {
        struct visit *visit = &search->visits[*from];

        if (visit->entered >= top->entered && visit->left <= top->left &&
            visit->last_loop != loop + 1) {
            visit->last_loop = loop + 1;
            *ARRAY_ADD(*blocks) = *from;
        }
    }
}

static int by_falling_exit(const void *left, const void *right, void *context)
{
    const struct visit *visits = context;

    return COMPARE(visits[*(const uint32_t *)right].left, visits[*(const uint32_t *)left].left);
}

/* The loops inside it are known already. */
static void adopt_blocks(struct nest *nest, uint32_t index)
{
    struct machine_loop *loop = &nest->loops.items[index];

    EACH (block, loop->blocks) {
        uint32_t inner = nest->loop_of[*block];

        if (inner == NO_INDEX) {
            nest->loop_of[*block] = index;
        } else if (nest->loops.items[inner].parent == NO_INDEX) {
            nest->loops.items[inner].parent = index;
            if (loop->height <= nest->loops.items[inner].height)
                loop->height = nest->loops.items[inner].height + 1;
        }
    }
}

static void try_header(struct nest *nest, struct search *search, uint32_t header)
{
    uint32_t index = nest->loops.count;
    index_array blocks = {0};

    add_origins(search, header, header, index, &blocks);
    if (blocks.count == 0)
        return;
    for (size_t i = 0; i < blocks.count; i++)
        add_origins(search, header, blocks.items[i], index, &blocks);
    SORT_WITH(blocks, by_falling_exit, search->visits);
    *ARRAY_ADD(nest->loops) = (struct machine_loop){blocks, NO_INDEX, 0};
    adopt_blocks(nest, index);
}

struct nest nest_find(const struct graph *graph)
{
    size_t count = graph->blocks.count;
    struct nest nest = {.graph = graph, .loop_of = xcalloc(count, sizeof(uint32_t))};
    struct search search = {.graph = graph, .visits = xcalloc(count, sizeof(struct visit))};

    search_from(&search, graph->entry);
    for (uint32_t block = 0; block < count; block++) {
        nest.loop_of[block] = NO_INDEX;
        search_from(&search, block);
    }
    while (search.order.count > 0)
        try_header(&nest, &search, search.order.items[--search.order.count]);
    free(search.visits);
    free(search.order.items);
    free(search.stack.items);
    return nest;
}

void nest_free(struct nest *nest)
{
    EACH (loop, nest->loops)
        free(loop->blocks.items);
    free(nest->loops.items);
    free(nest->loop_of);
}

bool nest_contains(const struct nest *nest, uint32_t loop, uint32_t block)
{
    uint32_t inner = nest->loop_of[block];

    while (inner < loop)
        inner = nest->loops.items[inner].parent;
    return inner == loop;
}
