#include "tools/tprof/topics/loops/spots.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/loops/code/disassembler.h"

#include <string.h>

int compare_binaries(const struct routine *a, const struct routine *b)
{
    if (a->module == b->module && a->build_id == b->build_id)
        return 0;
    return strcmp(a->module, b->module) ?: strcmp(a->build_id, b->build_id);
}

static int by_place(const void *left, const void *right, void *context)
{
    const struct stacks *stacks = context;
    const struct stack_node *a = &stacks->nodes.items[*(const uint32_t *)left];
    const struct stack_node *b = &stacks->nodes.items[*(const uint32_t *)right];

    return compare_binaries(&stacks->routines.items[a->routine],
                            &stacks->routines.items[b->routine])
               ?: COMPARE(a->address, b->address);
}

static void sum_node_totals(struct spots *spots, const struct stacks *stacks)
{
    for (size_t i = stacks->nodes.count; i-- > 0;) {
        spots->node_totals[i] += stacks->nodes.items[i].self;
        if (stacks->nodes.items[i].parent != NONE)
            spots->node_totals[stacks->nodes.items[i].parent] += spots->node_totals[i];
    }
}

static void list_spots(struct spots *spots, const struct stacks *stacks)
{
    index_array frames = {0};

    for (uint32_t i = 0; i < stacks->nodes.count; i++) {
        const struct stack_node *node = &stacks->nodes.items[i];

        spots->spot_of[i] = NONE;
        /* The kernel's vDSO has addresses, but no file. */
        if (node->address != 0 && !node->is_inlined && spots->node_totals[i] > 0 &&
            *stacks->routines.items[node->routine].module == '/')
            *ARRAY_ADD(frames) = i;
    }
    SORT_WITH(frames, by_place, stacks);
    EACH (frame, frames) {
        const struct stack_node *node = &stacks->nodes.items[*frame];

        if (frame == frames.items || by_place(frame - 1, frame, (void *)stacks) != 0)
            *ARRAY_ADD(spots->list) =
                (struct spot){.routine = &stacks->routines.items[node->routine],
                              .address = node->address,
                              .version = NONE};
        spots->spot_of[*frame] = spots->list.count - 1;
        spots->list.items[spots->list.count - 1].total += spots->node_totals[*frame];
    }
    free(frames.items);
}

/* The spot of the frame that `node` lies in, or NULL. */
static struct spot *spot_at(const struct spots *spots, const struct stacks *stacks, uint32_t node)
{
    uint32_t frame = stacks_shown(stacks, node, true);

    return frame != NONE && spots->spot_of[frame] != NONE
               ? &spots->list.items[spots->spot_of[frame]]
               : NULL;
}

static bool is_mathematical(const struct routine *routine)
{
    return is_one_of(basename(routine->module), "libm.* libm-2* libimf.* libamdlibm.* libalm.*");
}

static void add_times(struct spots *spots, const struct stacks *stacks)
{
    for (uint32_t i = 0; i < stacks->nodes.count; i++) {
        const struct stack_node *node = &stacks->nodes.items[i];
        struct spot *own = spot_at(spots, stacks, i),
                    *caller = spot_at(spots, stacks, node->parent);

        if (own != NULL)
            own->self += node->self;
        else if (caller != NULL && is_mathematical(&stacks->routines.items[node->routine]))
            caller->math += node->self;
    }
    EACH (thread, stacks->threads)
        EACH (hit, thread->hits) {
            struct spot *spot = spot_at(spots, stacks, hit->node);

            if (spot != NULL && stacks->ends[hit->context].state == SAMPLES_IN_KERNEL)
                spot->kernel += hit->seconds;
        }
    EACH (spot, spots->list) {
        spots->routine_work[spot->routine - stacks->routines.items] += spot->self + spot->math;
        spots->routine_totals[spot->routine - stacks->routines.items] += spot->total;
    }
}

struct spots spots_find(const struct stacks *stacks)
{
    struct spots spots = {.spot_of = xcalloc(stacks->nodes.count, sizeof(uint32_t)),
                          .node_totals = xcalloc(stacks->nodes.count, sizeof(double)),
                          .routine_work = xcalloc(stacks->routines.count, sizeof(double)),
                          .routine_totals = xcalloc(stacks->routines.count, sizeof(double))};

    sum_node_totals(&spots, stacks);
    list_spots(&spots, stacks);
    add_times(&spots, stacks);
    return spots;
}

void spots_free(struct spots *spots)
{
    free(spots->list.items);
    free(spots->spot_of);
    free(spots->node_totals);
    free(spots->routine_work);
    free(spots->routine_totals);
}
