#include "tools/tprof/topics/loops/code/round.h"

#include "common/base/map.h"
#include "common/base/sort.h"

#include <math.h>

/* In choosing a path, an instruction costs far less than any sample gains. */
#define INSTRUCTION_COST 1e-11
#define CALL_COST (1000 * INSTRUCTION_COST)

struct step {
    double score;
    uint32_t before; /* a position among the loop's blocks, or NO_INDEX */
};

static double score_of(const struct nest *nest, uint32_t loop, uint32_t index)
{
    const struct block *block = &nest->graph->blocks.items[index];
    double score = block->seconds;

    if (nest->loop_of[index] != loop)
        return 0;
    for (uint32_t i = block->first; i < block->end; i++)
        score -= nest->graph->code->items[i].flow == FLOW_CALL ? CALL_COST : INSTRUCTION_COST;
    return score;
}

/* The best of the steps so far that lead to `block`, or NO_INDEX. */
static uint32_t best_before(const struct block *block, const struct map *positions,
                            const struct step *steps)
{
    uint32_t best = NO_INDEX;

    EACH (from, block->previous) {
        uint32_t position = map_get(positions, *from);

        if (position != MAP_ABSENT &&
            (best == NO_INDEX || steps[position].score > steps[best].score))
            best = position;
    }
    return best;
}

/* Returns the loop's own blocks on the path of a round, the last one first. */
static index_array find_path(const struct nest *nest, uint32_t loop)
{
    const index_array *members = &nest->loops.items[loop].blocks;
    const struct block *blocks = nest->graph->blocks.items;
    struct step *steps = xcalloc(members->count, sizeof *steps);
    struct map positions = {0};
    index_array path = {0};

    for (uint32_t i = 0; i < members->count; i++) {
        uint32_t before = best_before(&blocks[members->items[i]], &positions, steps);

        steps[i] = (struct step){score_of(nest, loop, members->items[i]), before};
        steps[i].score += before != NO_INDEX ? steps[before].score : 0;
        map_set(&positions, members->items[i], i);
    }
    for (uint32_t at = best_before(&blocks[members->items[0]], &positions, steps); at != NO_INDEX;
         at = steps[at].before)
        if (nest->loop_of[members->items[at]] == loop)
            *ARRAY_ADD(path) = members->items[at];
    map_free(&positions);
    free(steps);
    return path;
}

struct width_counts {
    uint32_t all, packed;
    uint16_t bits;
};

struct widths {
    struct width_counts floating, other;
    bool has_unknown;
};

static void count_width(struct widths *widths, const struct instruction *instruction)
{
    bool is_unknown = instruction->operation == OP_UNKNOWN;
    struct width_counts *counts = &widths->other;

    widths->has_unknown |= is_unknown;
    if (is_floating(instruction) || (is_unknown && instruction->bits > 0))
        counts = &widths->floating;
    else if (!instruction->is_for_array && instruction->operation != OP_INTEGER)
        return;
    counts->all++;
    counts->packed += instruction->bits > 0;
    counts->bits = instruction->bits > counts->bits ? instruction->bits : counts->bits;
}

static struct vector_use vector_use_of(const struct widths *widths)
{
    const struct width_counts *counts =
        widths->floating.all > 0 ? &widths->floating : &widths->other;
    double share = counts->all > 0 ? (double)counts->packed / counts->all : 0;

    return (struct vector_use){widths->has_unknown && share < PARTLY_VECTOR_SHARE ? NAN : share,
                               counts->bits};
}

struct vector_use vector_use_of_block(const struct graph *graph, uint32_t block)
{
    struct widths widths = {0};

    for (uint32_t i = graph->blocks.items[block].first; i < graph->blocks.items[block].end; i++)
        count_width(&widths, &graph->code->items[i]);
    return vector_use_of(&widths);
}

static double flops_of(const struct instruction *instruction)
{
    if (is_floating(instruction) && instruction->bits == SCALABLE_BITS)
        return NAN;
    if (instruction->operation < OP_ADD)
        return 0;

    double elements =
        instruction->bits > 0 ? (double)instruction->bits / instruction->element_bits : 1;

    return instruction->operation == OP_FUSED ? 2 * elements : elements;
}

static void count_work(struct round *round, const struct instruction *instruction)
{
    enum operation operation = instruction->operation;

    round->instructions++;
    round->calls += instruction->flow == FLOW_CALL;
    round->branches += instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_COMPUTED;
    round->loads += instruction->loads;
    round->stores += instruction->stores;
    round->flops += flops_of(instruction);
    round->divisions += operation == OP_DIVIDE || operation == OP_INTEGER_DIVIDE;
    round->roots += operation == OP_ROOT;
    round->is_floating |= is_floating(instruction);
    round->uses_arrays |= instruction->is_for_array;
    if (operation == OP_UNKNOWN)
        round->loads = round->stores = round->flops = round->divisions = round->roots = NAN;
}

/* The registers from whose values at the start of the round a register's value comes. */
struct origins {
    uint32_t copied, summed, computed;
};

static void follow_values(struct origins *origins, const struct instruction *instruction)
{
    struct origins result = {0};

    /* A callee may change every vector register. */
    for (int i = 0; i < VECTOR_REGISTERS && instruction->flow == FLOW_CALL; i++)
        origins[i] = result;
    if (instruction->result == NO_REGISTER)
        return;
    for (int i = 0; i < VECTOR_REGISTERS; i++) {
        if (instruction->inputs >> i & 1)
            result.computed |= origins[i].copied | origins[i].summed | origins[i].computed;
        if (instruction->addends >> i & 1) {
            *(is_floating(instruction) ? &result.summed : &result.copied) |= origins[i].copied;
            result.summed |= origins[i].summed;
            result.computed |= origins[i].computed;
        }
    }
    origins[instruction->result] = result;
}

struct round round_of(const struct nest *nest, uint32_t loop)
{
    index_array path = find_path(nest, loop);
    struct origins origins[VECTOR_REGISTERS];
    struct widths widths = {0};
    struct round round = {0};

    for (int i = 0; i < VECTOR_REGISTERS; i++)
        origins[i] = (struct origins){.copied = UINT32_C(1) << i};
    while (path.count > 0) {
        const struct block *block = &nest->graph->blocks.items[path.items[--path.count]];

        for (uint32_t i = block->first; i < block->end; i++) {
            count_work(&round, &nest->graph->code->items[i]);
            count_width(&widths, &nest->graph->code->items[i]);
            follow_values(origins, &nest->graph->code->items[i]);
        }
    }
    for (int i = 0; i < VECTOR_REGISTERS; i++) {
        round.has_recurrence |= origins[i].computed >> i & 1;
        round.has_reduction |= (origins[i].summed & ~origins[i].computed) >> i & 1;
    }
    round.branches -= round.branches > 0;
    round.vector = vector_use_of(&widths);
    free(path.items);
    return round;
}
