#include "tools/tprof/web/shares.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/web/colours.h"

#include <string.h>

#define MAX_NAMED 24
/* A slice has about this many kinds of time. */
#define USUAL_KINDS 3

struct thread_shares {
    const struct shares *shares;
    share_array done, open; /* of the earlier slices, and of the present one */
    struct map index;       /* from a path to its place in `open` */
    uint32_t slice;
};

static void *begin(void *result, const struct cursor *at)
{
    const struct shares *shares = result;

    if (!at->is_summed || at->location->thread >= shares->threads || shares->slices.count == 0)
        return NULL;
    return xmemdup(&(struct thread_shares){.shares = shares}, sizeof(struct thread_shares));
}

static void leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_shares *thread = local;
    uint64_t ticks = at->time - frame->enter - frame->children;

    if (ticks == 0)
        return;

    uint32_t place = map_number(&thread->index, frame->path);

    if (place == thread->open.count)
        *ARRAY_ADD(thread->open) =
            (struct share){thread->slice, frame->path,
                           colour_kind(&at->trace->functions.items[frame->function]), 0};
    thread->open.items[place].ticks += ticks;
}

static int longest_first(const void *left, const void *right)
{
    return COMPARE(((const struct share *)right)->ticks, ((const struct share *)left)->ticks);
}

/* The sums of the slice's kinds begin at `first`. */
static void add_to_kind(share_array *done, size_t first, const struct share *share)
{
    while (first < done->count && strcmp(done->items[first].kind, share->kind) != 0)
        first++;
    if (first == done->count)
        *ARRAY_ADD(*done) = (struct share){share->slice, NONE, share->kind, 0};
    done->items[first].ticks += share->ticks;
}

static void close_slice(struct thread_shares *thread)
{
    size_t first_kind = thread->done.count + thread->shares->named;

    SORT(thread->open, longest_first);
    EACH (share, thread->open) {
        if (thread->done.count < first_kind)
            *ARRAY_ADD(thread->done) = *share;
        else
            add_to_kind(&thread->done, first_kind, share);
    }
    thread->open.count = 0;
    map_free(&thread->index);
}

static void see_slice(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_shares *thread = local;
    const struct shares *shares = thread->shares;

    (void)at;
    while (event->kind == EVENT_SLICE && thread->slice + 1 < shares->slices.count &&
           event->slice.begin / 2 + event->slice.end / 2 >=
               shares->slices.items[thread->slice].end) {
        close_slice(thread);
        thread->slice++;
    }
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct thread_shares *thread = local;

    close_slice(thread);
    ((struct shares *)result)->of_location[at->index] = thread->done;
    free(thread->open.items);
    free(thread);
}

static const struct analysis shares_analysis = {.reads = READS_SLICES,
                                                .events = EVENTS_SUMS,
                                                .needs_paths = true,
                                                .begin = begin,
                                                .leave = leave,
                                                .event = see_slice,
                                                .merge = merge};

static struct stretches slices_within(const struct trace *trace, struct totals_stretch time)
{
    struct stretches slices = trace_slices(trace);

    while (slices.count > 0 && slices.items->end <= time.begin)
        slices.items++, slices.count--;
    while (slices.count > 0 && slices.items[slices.count - 1].begin >= time.end)
        slices.count--;
    return slices;
}

struct shares *shares_want(struct trace *trace, struct totals_stretch time, uint32_t threads,
                           size_t most)
{
    struct shares *shares = xcalloc(1, sizeof *shares);
    struct stretches slices = slices_within(trace, time);
    size_t joined = slices.count * USUAL_KINDS / (most + 1) + 1;

    for (size_t i = 0; i < slices.count; i++) {
        if (i % joined == 0)
            *ARRAY_ADD(shares->slices) = slices.items[i];
        shares->slices.items[i / joined].end = slices.items[i].end;
    }

    size_t each = most / (shares->slices.count ?: 1);

    shares->named = each < USUAL_KINDS               ? 0
                    : each < USUAL_KINDS + MAX_NAMED ? each - USUAL_KINDS
                                                     : MAX_NAMED;
    shares->threads = threads;
    shares->of_location = xcalloc(trace->locations.count, sizeof *shares->of_location);
    trace_want_into(trace, &shares_analysis, shares);
    return shares;
}

void shares_free(struct shares *shares, const struct trace *trace)
{
    if (shares == NULL)
        return;
    for (size_t i = 0; i < trace->locations.count; i++)
        free(shares->of_location[i].items);
    free(shares->of_location);
    free(shares->slices.items);
    free(shares);
}
