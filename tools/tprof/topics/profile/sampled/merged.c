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
    ARRAY(struct merged_part) parts; /* by recorded path */
    struct map first_part;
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

static struct homes find_homes(struct merged *merged, const struct trace *trace)
{
    struct placer *placer = &merged->placer;
    const struct stacks *stacks = placer->stacks;
    struct homes homes = {0};

    EACH (thread, stacks->threads)
        for (size_t i = 0; i < hit_count(thread); i++)
            homes_add(&homes, placer,
                      place_context(placer, hit_at(thread, i)->context,
                                    stacks->trace->locations.items[thread->location].thread == 0),
                      hit_at(thread, i)->seconds);
    /* A first call does not say which thread made it. */
    for (uint32_t i = 0; i < stacks->trace->contexts.count; i++)
        for (int has_root = 0; stacks->ends[i].is_tracer && has_root < 2; has_root++)
            homes_add(&homes, placer, place_context(placer, i, has_root), 0);
    homes_sort(&homes, trace);
    return homes;
}

static int by_recorded_path(const void *left, const void *right)
{
    const struct merged_part *a = left, *b = right;

    return COMPARE(a->recorded, b->recorded) ?: COMPARE(a->path, b->path);
}

static void add_part(struct merged_thread *thread, struct map *index, struct placement placement,
                     double seconds)
{
    uint32_t part = map_number(index, map_key(placement.recorded, placement.path));

    if (part == thread->parts.count)
        *ARRAY_ADD(thread->parts) =
            (struct merged_part){placement.recorded, .path = placement.path};
    thread->parts.items[part].seconds += seconds;
}

/* Fills the thread's parts, and returns their division. */
static struct division divide(struct merged *merged, const struct trace *trace, uint32_t index)
{
    const struct location *location = &trace->locations.items[index];
    const struct sampled_thread *samples = stacks_thread(merged->placer.stacks, location);
    struct merged_thread *thread = &merged->threads.items[index];
    struct division division = {0};
    struct map part_index = {0};

    EACH (row, thread->rows)
        division_add_own(&division, row->path, trace_seconds(trace, (double)row->exclusive),
                         is_leaf(trace, row->path));
    for (size_t i = 0; i < hit_count(samples); i++)
        division_add_sampled(
            &division,
            place_context(&merged->placer, hit_at(samples, i)->context, location->thread == 0)
                .recorded,
            hit_at(samples, i)->seconds);
    division_settle(&division);
    for (size_t i = 0; i < hit_count(samples); i++) {
        const struct hit *hit = hit_at(samples, i);
        struct placement at = place_context(&merged->placer, hit->context, location->thread == 0);
        double seconds = division_seconds(&division, at.recorded, merged->placer.stacks, hit);

        if (seconds > 0 && at.path != NONE && !is_leaf(trace, at.recorded))
            add_part(thread, &part_index, at, seconds);
    }
    map_free(&part_index);
    SORT(thread->parts, by_recorded_path);
    for (uint32_t i = thread->parts.count; i-- > 0;) {
        struct merged_part *part = &thread->parts.items[i];

        map_set(&thread->first_part, part->recorded, i);
        if (part->recorded != NONE)
            part->share = part->seconds / division_row(&division, part->recorded)->seconds;
    }
    return division;
}

/* Shares a row's calls and `ticks` out over its homes, so that their sums stay exact. */
static void add_to_homes(struct merged *merged, const struct homes *homes,
                         const struct recorded_row *row, uint64_t ticks)
{
    size_t count;
    const struct home *list = homes_sampled(homes, row->path, row->site, &count);
    uint64_t calls = row->calls, ticks_left = ticks;
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += list[i].seconds;
    for (size_t i = 1; i < count; i++) {
        struct path_total *total = total_of(merged, list[i].call.merged);
        uint64_t own_calls = (uint64_t)((double)row->calls * list[i].seconds / sum);
        uint64_t own_ticks = (uint64_t)((double)ticks * list[i].seconds / sum);

        *total = (struct path_total){total->calls + own_calls, total->exclusive + own_ticks,
                                     .is_recorded = true, .is_estimated = true};
        calls -= own_calls;
        ticks_left -= own_ticks;
    }

    struct path_total *best =
        total_of(merged, homes_guess(homes, merged->placer.trace, row->path, row->site));

    best->calls += calls;
    best->exclusive += ticks_left;
    best->is_recorded = true;
    best->is_estimated |= count > 1;
}

static void add_thread(struct merged *merged, const struct homes *homes, uint32_t location)
{
    const struct trace *trace = merged->placer.trace;
    struct merged_thread *thread = &merged->threads.items[location];
    struct division division = divide(merged, trace, location);

    EACH (part, thread->parts)
        total_of(merged, part->path)->exclusive += trace_ticks(trace, part->seconds);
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

    EACH (thread, merged->threads) {
        free(thread->parts.items);
        map_free(&thread->first_part);
    }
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

struct merged_parts merged_parts(const struct merged *merged, uint32_t location, uint32_t recorded)
{
    const struct merged_thread *thread = &merged->threads.items[location];
    size_t first = map_get(&thread->first_part, recorded), end = first;

    while (end < thread->parts.count && thread->parts.items[end].recorded == recorded)
        end++;
    return (struct merged_parts){end > first ? &thread->parts.items[first] : NULL, end - first};
}
