#include "tools/tprof/topics/loops/code/graph.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/loops/code/decode.h"

static bool falls_through(const struct instruction *instruction)
{
    return instruction->flow <= FLOW_BRANCH;
}

/* A function with a cold part has a gap. */
static bool follows_gap(const instruction_array *code, size_t index)
{
    return index == 0 || code->items[index - 1].address + code->items[index - 1].size !=
                             code->items[index].address;
}

static uint32_t target_of(const instruction_array *code, const struct instruction *instruction)
{
    return has_target(instruction) ? instruction_at(code, instruction->target) : NO_INDEX;
}

static void cut_blocks(struct graph *graph, uint32_t entry)
{
    const instruction_array *code = graph->code;
    bool *is_target = xcalloc(code->count, sizeof *is_target);

    is_target[entry] = true;
    EACH (instruction, *code)
        if (target_of(code, instruction) != NO_INDEX)
            is_target[target_of(code, instruction)] = true;
    for (uint32_t i = 0; i < code->count; i++) {
        if (follows_gap(code, i) || is_target[i] || code->items[i - 1].flow > FLOW_CALL)
            *ARRAY_ADD(graph->blocks) = (struct block){.first = i};
        graph->block_of[i] = graph->blocks.count - 1;
        graph->blocks.items[graph->block_of[i]].end = i + 1;
        graph->blocks.items[graph->block_of[i]].seconds += code->items[i].seconds;
    }
    free(is_target);
}

static void add_edge(struct graph *graph, uint32_t from, uint32_t to)
{
    *ARRAY_ADD(graph->blocks.items[from].next) = to;
    *ARRAY_ADD(graph->blocks.items[to].previous) = from;
}

/* The last instruction that is not padding, or NULL. */
static const struct instruction *last_work(const struct graph *graph, const struct block *block)
{
    for (uint32_t i = block->end; i > block->first; i--)
        if (graph->code->items[i - 1].operation != OP_PADDING)
            return &graph->code->items[i - 1];
    return NULL;
}

/* A call such as that of abort does not return, and an edge to the code behind it could close a
 * cycle that is none. Compilers put such calls out of line, among other blocks that are reached by
 * forward jumps. If the guess is wrong, a loop only loses a block in which no sample fell. */
static bool seems_not_to_return(const struct graph *graph, uint32_t index, bool is_fallen_into)
{
    const struct block *block = &graph->blocks.items[index];
    const struct instruction *last = last_work(graph, block);

    if (is_fallen_into || block->seconds > 0 || last == NULL || last->flow != FLOW_CALL)
        return false;
    EACH (from, graph->blocks.items[index + 1].previous)
        if (*from < index)
            return true;
    return false;
}

static void add_direct_edges(struct graph *graph)
{
    bool is_fallen_into = false;

    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        uint32_t target = target_of(graph->code, last_of(graph, i));

        if (target != NO_INDEX)
            add_edge(graph, i, graph->block_of[target]);
    }
    for (uint32_t i = 0; i + 1 < graph->blocks.count; i++) {
        const struct block *block = &graph->blocks.items[i];
        bool is_filler =
            block->previous.count == 0 && i != graph->entry && !last_work(graph, block);

        is_fallen_into = !is_filler && falls_through(last_of(graph, i)) &&
                         !follows_gap(graph->code, block->end) &&
                         !seems_not_to_return(graph, i, is_fallen_into || i == graph->entry);
        if (is_fallen_into)
            add_edge(graph, i, i + 1);
    }
}

/* Gives `marks` the value `block` at each block from which `block` can be reached. */
static void mark_origins(const struct graph *graph, uint32_t block, uint32_t *marks)
{
    index_array open = {0};

    *ARRAY_ADD(open) = block;
    marks[block] = block;
    while (open.count > 0) {
        const struct block *reached = &graph->blocks.items[open.items[--open.count]];

        EACH (from, reached->previous)
            if (marks[*from] != block) {
                marks[*from] = block;
                *ARRAY_ADD(open) = *from;
            }
    }
    free(open.items);
}

struct switch_case {
    uint32_t block, jump;
    int fit;
};

/* Code to which nothing else leads is taken for a case of a jump table. Of several computed jumps,
 * it belongs to one that it does not lead to, if possible, and then to the nearest before it. */
static void add_table_edges(struct graph *graph)
{
    ARRAY(struct switch_case) cases = {0};
    uint32_t *marks = xcalloc(graph->blocks.count, sizeof *marks);

    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const struct block *block = &graph->blocks.items[i];

        marks[i] = NO_INDEX;
        if (block->previous.count == 0 && i != graph->entry && last_work(graph, block) != NULL)
            *ARRAY_ADD(cases) = (struct switch_case){i, NO_INDEX, -1};
    }
    for (uint32_t jump = 0; jump < graph->blocks.count && cases.count > 0; jump++) {
        if (last_of(graph, jump)->flow != FLOW_COMPUTED)
            continue;
        mark_origins(graph, jump, marks);
        EACH (each, cases) {
            int fit = 2 * (marks[each->block] != jump) + (jump < each->block);

            if (fit >= each->fit)
                *each = (struct switch_case){each->block, jump, fit};
        }
    }
    EACH (each, cases)
        if (each->jump != NO_INDEX)
            add_edge(graph, each->jump, each->block);
    free(cases.items);
    free(marks);
}

struct graph graph_build(const instruction_array *code, uint64_t entry)
{
    struct graph graph = {.code = code, .block_of = xcalloc(code->count, sizeof(uint32_t))};
    uint32_t first = instruction_at(code, entry) != NO_INDEX ? instruction_at(code, entry) : 0;

    cut_blocks(&graph, first);
    graph.entry = graph.block_of[first];
    add_direct_edges(&graph);
    add_table_edges(&graph);
    return graph;
}

void graph_free(struct graph *graph)
{
    EACH (block, graph->blocks) {
        free(block->next.items);
        free(block->previous.items);
    }
    free(graph->blocks.items);
    free(graph->block_of);
}
