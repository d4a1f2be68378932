/* Finds when each process is in a phase. */
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/totals.h"

struct phases {
    uint32_t function;
    struct intervals *of_process;
};

struct region_time {
    uint32_t function;
    uint64_t middle; /* of its frame, which lies in one slice */
    struct phase_share share;
};

struct local_phases {
    uint32_t function, open;
    struct intervals found;
    ARRAY(struct region_time) regions; /* the parallel ones in the totals */
};

static void *begin_phases(void *result, const struct cursor *at)
{
    struct local_phases *local = xcalloc(1, sizeof *local);

    (void)at;
    local->function = ((struct phases *)result)->function;
    return local;
}

static void enter_phase(void *state, const struct cursor *at, const struct frame *frame)
{
    struct local_phases *local = state;

    (void)at;
    local->open += frame->function == local->function;
}

/* The time in the phase of a call that is ending. */
static uint64_t ticks_inside(const struct local_phases *local, const struct cursor *at,
                             const struct frame *frame)
{
    const struct interval *found = local->found.items;
    uint64_t ticks = 0;

    if (local->open > 0)
        return at->time - frame->enter;
    for (size_t i = local->found.count; i-- > 0 && found[i].begin >= frame->enter;)
        ticks += found[i].end - found[i].begin;
    return ticks;
}

static void leave_phase(void *state, const struct cursor *at, const struct frame *frame)
{
    struct local_phases *local = state;

    if (frame->sums != NULL &&
        at->trace->functions.items[frame->function].role == OTF2_REGION_ROLE_PARALLEL)
        *ARRAY_ADD(local->regions) =
            (struct region_time){frame->function,
                                 frame->enter / 2 + at->time / 2,
                                 {ticks_inside(local, at, frame), at->time - frame->enter}};
    if (frame->function == local->function && --local->open == 0)
        *ARRAY_ADD(local->found) = (struct interval){frame->enter, at->time, 0};
}

static void note_shares(const struct local_phases *local, const struct cursor *at)
{
    struct totals *totals = at->trace->reader->totals;
    const struct process *process = &at->trace->processes.items[at->location->process];

    /* Totals do not say how the phase's calls on two threads overlap. */
    for (uint32_t i = at->index; process->selected && !totals->has_shares && i-- > process->first;)
        totals->has_shares = totals->locations[i].is_in_phase;
    totals->locations[at->index].is_in_phase = true;
    EACH (region, local->regions) {
        struct share_key key = {
            at->location->process, region->function,
            slice_around(at->trace, &totals->locations[at->index].process, region->middle).begin};
        bool is_new;
        uint32_t index = intern(&totals->share_of, &key, sizeof key, &is_new);

        if (is_new)
            *ARRAY_ADD(totals->shares) = (struct phase_share){0};
        totals->shares.items[index].inside += region->share.inside;
        totals->shares.items[index].all += region->share.all;
    }
}

static void merge_phases(void *result, void *state, const struct cursor *at)
{
    struct intervals *all = &((struct phases *)result)->of_process[at->location->process];
    struct local_phases *local = state;

    EACH (interval, local->found)
        *ARRAY_ADD(*all) = *interval;
    if (at->is_summed && local->found.count > 0)
        note_shares(local, at);
    free(local->found.items);
    free(local->regions.items);
    free(local);
}

#define PHASE_ANALYSIS(source)                                                                     \
    {                                                                                              \
        .reads = (source), .sees_all = true, .begin = begin_phases, .enter = enter_phase,          \
        .leave = leave_phase, .merge = merge_phases                                                \
    }

void find_phase(struct trace *trace, uint32_t function, struct intervals *in_events,
                struct intervals *in_totals)
{
    static const struct analysis of_events = PHASE_ANALYSIS(READS_EVENTS);
    static const struct analysis of_totals = PHASE_ANALYSIS(READS_SLICES);
    struct phases events = {function, in_events}, totals = {function, in_totals};

    trace_want_into(trace, &of_events, &events);
    if (in_totals != NULL)
        trace_want_into(trace, &of_totals, &totals);
    trace_read(trace);
}
