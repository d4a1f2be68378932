#include "test/loops/invariants.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/loops/code/round.h"

#include <math.h>

/* Whether a path leads from `start` to `goal`, within `loop` unless that is NO_INDEX. */
static bool has_path(const struct nest *nest, uint32_t loop, uint32_t start, uint32_t goal)
{
    bool *is_reached = xcalloc(nest->graph->blocks.count, sizeof *is_reached);
    index_array open = {0};

    *ARRAY_ADD(open) = start;
    while (open.count > 0 && !is_reached[goal]) {
        const struct block *block = &nest->graph->blocks.items[open.items[--open.count]];

        EACH (next, block->next)
            if (!is_reached[*next] && (loop == NO_INDEX || nest_contains(nest, loop, *next))) {
                is_reached[*next] = true;
                *ARRAY_ADD(open) = *next;
            }
    }

    bool is_found = is_reached[goal];

    free(is_reached);
    free(open.items);
    return is_found;
}

static const char *fault_in_loop(const struct nest *nest, uint32_t index)
{
    const struct machine_loop *loop = &nest->loops.items[index];
    struct round round = round_of(nest, index);
    uint32_t header = loop->blocks.items[0], own = 0, contained = 0;

    EACH (block, loop->blocks) {
        if (!has_path(nest, index, header, *block) || !has_path(nest, index, *block, header))
            return "a block of a loop is on no cycle through its header";
        if (nest->loop_of[*block] == index)
            own += nest->graph->blocks.items[*block].end - nest->graph->blocks.items[*block].first;
    }
    for (uint32_t block = 0; block < nest->graph->blocks.count; block++)
        contained += nest_contains(nest, index, block);
    if (contained != loop->blocks.count)
        return "a loop's blocks are not its own and those of its inner loops";
    if (loop->parent != NO_INDEX && nest->loops.items[loop->parent].height <= loop->height)
        return "a loop is no higher than one inside it";
    if (round.instructions == 0 || round.instructions > own)
        return "a round has no instruction, or more than its loop";
    if (round.vector.share < 0 || round.vector.share > 1 || isinf(round.flops) ||
        (round.vector.share > 0 && round.vector.bits == 0))
        return "a round's figures are out of range";
    return NULL;
}

const char *fault_in_loops(const instruction_array *code)
{
    struct graph graph = graph_build(code, code->items[0].address);
    struct nest nest = nest_find(&graph);
    const char *fault = NULL;

    for (uint32_t block = 0; block < graph.blocks.count; block++)
        if (has_path(&nest, NO_INDEX, block, block) != (nest.loop_of[block] != NO_INDEX))
            fault = "the blocks in loops are not those on cycles";
    for (uint32_t loop = 0; loop < nest.loops.count && fault == NULL; loop++)
        fault = fault_in_loop(&nest, loop);
    nest_free(&nest);
    graph_free(&graph);
    return fault;
}

const char *fault_in_code(const struct decoder *decoder, struct bytes bytes)
{
    instruction_array code = {0};
    bool is_whole = decode(decoder, bytes, 0, &code);
    const char *fault = NULL;
    size_t end = 0;

    EACH (instruction, code) {
        if (instruction->address != end || instruction->size == 0)
            fault = "an instruction does not follow the one before";
        if ((instruction->bits & (instruction->bits - 1)) != 0 || instruction->result > NO_REGISTER)
            fault = "an instruction has an impossible width or register";
        end += instruction->size;
    }
    if (end > bytes.size || is_whole != (end == bytes.size))
        fault = "the instructions do not end with the code";
    if (fault == NULL && code.count > 0)
        fault = fault_in_loops(&code);
    free(code.items);
    return fault;
}
