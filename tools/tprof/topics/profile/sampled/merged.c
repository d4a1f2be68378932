#include "tools/tprof/topics/profile/sampled/merged.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/profile/sampled/division.h"
#include "tools/tprof/topics/profile/sampled/homes.h"

#include <stdlib.h>

/* The calls of one path from one site. */
struct recorded_row {
    uint32_t path, site;
    uint64_t calls, exclusive;
};

struct merged_thread {
    struct map index;
    ARRAY(struct recorded_row) rows;
};

static void *create(const struct trace *trace)
{
    struct merged *merged = xcalloc(1, sizeof *merged);

    ARRAY_RESERVE(merged->threads, trace->locations.count);
    merged->threads.count = trace->locations.count;
    return merged;
}

static void *begin(void *result, const struct cursor *at)
{
    return &((struct merged *)result)->threads.items[at->index];
}

static void leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct merged_thread *thread = state;
    uint32_t index = map_number(&thread->index, map_key(frame->path, frame->site));

    if (index == thread->rows.count)
        *ARRAY_ADD(thread->rows) = (struct recorded_row){frame->path, .site = frame->site};
    thread->rows.items[index].calls += frame->calls;
    thread->rows.items[index].exclusive += at->time - frame->enter - frame->children;
}

static struct path_total *total_of(struct merged *merged, uint32_t path)
{
    return &ARRAY_RESERVE(merged->tree.paths, path + 1)[path];
}

static bool is_leaf(const struct trace *trace, uint32_t path)
{
    return path != NONE && is_leaf_call(&trace->functions.items[trace_path(trace, path).function]);
}

/* A stack that breaks off does not show from where a call was made. */
static bool shows_callers(const struct stacks *stacks, const struct stack_end *end)
{
    EACH_FRAME (node, stacks, end->is_in_leaf ? end->callers : NONE, false)
        if (stacks_routine(stacks, node)->is_artificial)
            return false;
    return true;
}

static struct homes find_homes(struct merged *merged, const struct trace *trace)
{
    struct placer *placer = &merged->placer;
    const struct stacks *stacks = placer->stacks;
    struct homes homes = {0};

    EACH (thread, stacks->threads) {
        bool has_root = stacks->trace->locations.items[thread->location].thread == 0;

        for (size_t i = 0; i < hit_count(thread); i++) {
            const struct hit *hit = hit_at(thread, i);

            if (shows_callers(stacks, &stacks->ends[hit->context]))
                homes_add(&homes, placer, place_context(placer, hit->context, has_root),
                          hit->seconds);
        }
    }
    /* A first call does not say which thread made it. */
    for (uint32_t i = 0; i < stacks->trace->contexts.count; i++)
        for (int has_root = 0; stacks->ends[i].is_tracer && has_root < 2; has_root++)
            if (shows_callers(stacks, &stacks->ends[i]))
                homes_add(&homes, placer, place_context(placer, i, has_root), 0);
    homes_sort(&homes, trace);
    return homes;
}

/* Adds the time that the thread's samples stand for, and returns their division. */
static struct division divide(struct merged *merged, const struct trace *trace, uint32_t index)
{
    const struct location *location = &trace->locations.items[index];
    const struct stacks *stacks = merged->placer.stacks;
    const struct sampled_thread *samples = stacks_thread(stacks, location);
    bool has_root = location->thread == 0;
    struct division division = {0};

    EACH (row, merged->threads.items[index].rows)
        division_add_own(&division, row->path, trace_seconds(trace, (double)row->exclusive),
                         is_leaf(trace, row->path));
    for (size_t i = 0; i < hit_count(samples); i++) {
        const struct hit *hit = hit_at(samples, i);

        division_add_sampled(&division,
                             place_context(&merged->placer, hit->context, has_root).recorded,
                             hit->seconds);
    }
    division_settle(&division);
    for (size_t i = 0; i < hit_count(samples); i++) {
        const struct hit *hit = hit_at(samples, i);
        struct placement at = place_context(&merged->placer, hit->context, has_root);
        double seconds = division_seconds(&division, at.recorded, stacks, hit);

        if (seconds == 0 || at.path == NONE || stacks->ends[hit->context].is_in_leaf)
            continue;

        uint32_t function = trace_path(trace, at.path).function;

        total_of(merged, at.path)->exclusive += trace_ticks(trace, seconds);
        /* Samples go on in a function that is no longer recorded. */
        total_of(merged, at.path)->is_estimated |= trace->functions.items[function].throttled &&
                                                   function != stacks->ends[hit->context].call;
    }
    return division;
}

/* Shares a row's `ticks` out over its homes, so that their sum stays exact. Samples do not say how
 * its calls divide. */
static void add_to_homes(struct merged *merged, const struct homes *homes,
                         const struct recorded_row *row, uint64_t ticks)
{
    size_t count;
    const struct home *list = homes_of(homes, row->path, row->site, &count);
    uint64_t ticks_left = ticks;
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += list[i].seconds;
    for (size_t i = 1; i < count && list[i].seconds > 0; i++) {
        struct path_total *total = total_of(merged, list[i].call.merged);
        uint64_t own_ticks = (uint64_t)((double)ticks * list[i].seconds / sum);

        *total =
            (struct path_total){total->calls, total->exclusive + own_ticks, .is_recorded = true,
                                .is_estimated = true, .shares_calls = true};
        ticks_left -= own_ticks;
    }

    struct path_total *best =
        total_of(merged, homes_guess(homes, merged->placer.trace, row->path, row->site));

    best->calls += row->calls;
    best->exclusive += ticks_left;
    best->is_recorded = true;
    best->is_estimated |= count > 1;
    best->shares_calls |= count > 1;
}

static void add_thread(struct merged *merged, const struct homes *homes, uint32_t location)
{
    const struct trace *trace = merged->placer.trace;
    struct merged_thread *thread = &merged->threads.items[location];
    struct division division = divide(merged, trace, location);

    EACH (row, thread->rows) {
        const struct own_time *own = division_row(&division, row->path);
        double undivided = own->is_leaf || own->divided == 0 ? 1 : 1 - own->divided / own->seconds;

        add_to_homes(merged, homes, row,
                     undivided == 1 ? row->exclusive
                                    : (uint64_t)(undivided * (double)row->exclusive));
    }
    division_free(&division);
}

static void finish(void *result, const struct trace *trace)
{
    struct merged *merged = result;

    merged->placer = placer_new(trace, stacks_with_calls((struct trace *)trace));

    struct homes homes = find_homes(merged, trace);

    for (uint32_t i = 0; i < trace->locations.count; i++) {
        struct merged_thread *thread = &merged->threads.items[i];

        add_thread(merged, &homes, i);
        map_free(&thread->index);
        free(thread->rows.items);
        thread->rows.items = NULL;
    }
    homes_free(&homes);
    calltree_add_up(&merged->tree, trace);
}

static void destroy(void *result)
{
    struct merged *merged = result;

    free(merged->threads.items);
    free(merged->tree.paths.items);
    placer_free(&merged->placer);
    free(merged);
}

const struct analysis merged_analysis = {.needs_paths = true,
                                         .create = create,
                                         .begin = begin,
                                         .leave = leave,
                                         .finish = finish,
                                         .destroy = destroy};
