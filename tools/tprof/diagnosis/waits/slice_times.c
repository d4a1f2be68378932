/* A location with totals gives them slice by slice. One without is cut into the same slices. */
#include "tools/tprof/diagnosis/waits/slice_times.h"

#include <math.h>

/* A mark and its event may differ a little, so a shorter pause in the window is none. */
#define LEAST_PAUSE_SECONDS 10e-6

struct slice_pass {
    const struct mpi_run *run;
    const bool *wanted;
    slice_visitor *visit;
    void *context;
};

/* A call path, with its site if it is an outermost MPI call. */
struct slot {
    struct slice_cell empty;
    uint32_t cell; /* its latest, or NONE */
    uint32_t call; /* the slot of the outermost MPI call that it is or lies in, or NONE */
};

struct slice_reader {
    const struct mpi_run *run;
    struct stretches slices;
    struct slice_times times;
    struct map slot_index;
    ARRAY(struct slot) slots;
    ARRAY(uint32_t) stack, slot_of_cell;
    uint32_t slice;
    uint64_t since;
    bool has_begun, is_paused;

    /* Of the slice of totals that is being read */
    double share;        /* of its times that count */
    double pause_leeway; /* how much more of it may be paused outside the window */
};

uint32_t slice_at(struct stretches slices, uint64_t time)
{
    size_t low = 0, high = slices.count - 1;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (slices.items[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct slice_cell *cell_of(struct slice_reader *local, uint32_t index)
{
    struct slot *slot = &local->slots.items[index];

    if (slot->cell == NONE || local->times.cells.items[slot->cell].slice != local->slice) {
        slot->cell = local->times.cells.count;
        slot->empty.slice = local->slice;
        *ARRAY_ADD(local->times.cells) = slot->empty;
        *ARRAY_ADD(local->slot_of_cell) = index;
    }
    return &local->times.cells.items[slot->cell];
}

static uint32_t top_of(const struct slice_reader *local)
{
    return local->stack.items[local->stack.count - 1];
}

static void add_ticks(struct slice_reader *local, uint64_t in_view, double in_window)
{
    uint32_t call = local->slots.items[top_of(local)].call;
    struct slice_cell *cell = cell_of(local, top_of(local));

    cell->own += in_window;
    cell->unpaused += local->is_paused ? 0 : in_window;
    if (call == NONE)
        return;
    cell = cell_of(local, call);
    cell->ticks += in_window;
    local->times.mpi_time +=
        local->run->roles[cell->function].flags & (ROLE_FINALIZE | ROLE_FILE) ? 0 : in_view;
}

static void pass_events(struct slice_reader *local, const struct cursor *at, struct span span)
{
    for (uint32_t rank = at->location->process;; local->slice++) {
        bool is_last = local->slice + 1 == local->slices.count ||
                       span.end <= local->slices.items[local->slice].end;
        struct span part = overlap(
            span, (struct span){local->slices.items[local->slice].begin,
                                is_last ? span.end : local->slices.items[local->slice].end});
        struct span inside = overlap(part, local->run->waits.window);
        uint64_t in_view = trace_time_in_view(at->trace, rank, part.begin, part.end);

        if (in_view > 0)
            add_ticks(local, in_view,
                      (double)trace_time_in_view(at->trace, rank, inside.begin, inside.end));
        if (is_last)
            return;
    }
}

static void pass_time(struct slice_reader *local, const struct cursor *at)
{
    uint64_t ticks = at->time - local->since;

    if (local->has_begun && at->is_summed) {
        add_ticks(local, ticks, (double)ticks * local->share);
        local->pause_leeway -= local->is_paused ? (double)ticks : 0;
        local->times.has_pause |= local->pause_leeway < 0;
    } else if (local->has_begun) {
        pass_events(local, at, (struct span){local->since, at->time});
    }
    local->has_begun = true;
    local->since = at->time;
}

static bool has_events(const struct cursor *at, struct span span)
{
    return span.begin >= span.end || stretch_at(at->trace, at->index, span.begin).end >= span.end;
}

static void correct(struct slice_reader *local, struct span span, bool adds)
{
    if (span.begin < span.end)
        *ARRAY_ADD(local->times.corrections) = (struct correction){span, adds};
}

static void begin_slice(struct slice_reader *local, const struct cursor *at, struct span slice)
{
    struct span inside = overlap(slice, local->run->waits.window);
    struct span before = {slice.begin, inside.begin}, after = {inside.end, slice.end};
    double length = (double)(slice.end - slice.begin);
    double in_window = inside.begin < inside.end ? (double)(inside.end - inside.begin) : 0;

    local->slice = slice_at(local->slices, slice.begin / 2 + slice.end / 2);
    local->pause_leeway =
        length - in_window + LEAST_PAUSE_SECONDS * (double)at->trace->ticks_per_second;
    if (in_window == 0) {
        local->share = 0;
    } else if (has_events(at, before) && has_events(at, after)) {
        local->share = 1;
        correct(local, before, false);
        correct(local, after, false);
    } else if (has_events(at, inside)) {
        local->share = 0;
        correct(local, inside, true);
    } else {
        local->share = in_window / length;
    }
}

static void *begin(void *result, const struct cursor *at)
{
    const struct slice_pass *pass = result;

    if (at->location->kind != LOCATION_THREAD ||
        !at->trace->processes.items[at->location->process].is_rank ||
        (pass->wanted != NULL && !pass->wanted[at->index]))
        return NULL;

    struct slice_reader *local = xcalloc(1, sizeof *local);

    local->run = pass->run;
    local->slices = trace_slices(at->trace);
    local->times.location = at->index;
    map_number(&local->slot_index, map_key(NONE, NONE));
    *ARRAY_ADD(local->slots) = (struct slot){{.path = NONE, .function = NONE}, NONE, NONE};
    *ARRAY_ADD(local->stack) = 0;
    return local;
}

static void enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct slice_reader *local = state;
    const struct slot *caller = &local->slots.items[top_of(local)];
    bool is_call = local->run->roles[frame->function].flags != 0 && caller->call == NONE;
    /* A path inside an MPI call is kept apart for each of that call's sites. */
    uint32_t site = is_call ? frame->site : caller->call != NONE ? caller->empty.site : NONE;
    uint32_t index = map_number(&local->slot_index, map_key(frame->path, site));
    struct slot fresh = {{.path = frame->path,
                          .function = frame->function,
                          .kind = kind_below(local->run, caller->empty.kind, frame->function),
                          .is_call = is_call,
                          .site = site,
                          .shortest = UINT64_MAX},
                         NONE,
                         is_call ? index : caller->call};

    pass_time(local, at);
    if (index == local->slots.count)
        *ARRAY_ADD(local->slots) = fresh;
    *ARRAY_ADD(local->stack) = index;
}

static double share_now(const struct slice_reader *local, const struct cursor *at)
{
    return at->is_summed ? local->share
                         : (double)time_in_window(local->run, at->location->process, at->time - 1,
                                                  at->time + 1) > 0;
}

static void leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct slice_reader *local = state;
    uint64_t ticks = at->time - frame->enter;

    pass_time(local, at);
    if (local->slots.items[top_of(local)].empty.is_call) {
        struct slice_cell *cell = cell_of(local, top_of(local));
        uint64_t shortest = frame->sums != NULL ? frame->sums->shortest : ticks;
        uint64_t longest = frame->sums != NULL ? frame->sums->longest : ticks;

        cell->calls += (double)frame->calls * share_now(local, at);
        cell->shortest = shortest < cell->shortest ? shortest : cell->shortest;
        cell->longest = longest > cell->longest ? longest : cell->longest;
    }
    local->stack.count--;
}

/* What an MPI call moved. */
struct traffic {
    uint64_t bytes, messages; /* those that it sent, and its collectives */
    bool receives, ends_collectives;
};

static bool starts_collectives(const struct cursor *at, uint32_t id)
{
    uint32_t region = cursor_sum_index(at, TOTALS_MAP_REGION, id);
    OTF2_RegionRole role = region != NONE ? at->trace->regions.items[region].role : 0;

    return role == OTF2_REGION_ROLE_BARRIER ||
           (role >= OTF2_REGION_ROLE_COLL_ONE2ALL && role <= OTF2_REGION_ROLE_COLL_OTHER);
}

/* The bytes of a collective are about those of one block. */
static uint64_t block_of(const struct cursor *at, uint32_t comm, uint64_t sent, uint64_t received)
{
    uint32_t size = comm != NONE ? at->trace->comms.items[comm].group->size : 1;

    return sent > 0 && received > 0 && sent != received ? (sent < received ? sent : received)
           : sent == received                           ? sent / (size ?: 1)
                                                        : sent + received;
}

static struct traffic traffic_of_sum(const struct cursor *at, const struct totals_row *row)
{
    const struct totals_values *values = &row->values;

    switch (row->kind) {
    case TOTALS_SENT:
        return (struct traffic){values->bytes, values->count, false, false};
    case TOTALS_RECEIVED:
        return (struct traffic){values->bytes, 0, true, false};
    case TOTALS_REQUEST:
        return (struct traffic){values->more, 0, !starts_collectives(at, row->other),
                                starts_collectives(at, row->other)};
    case TOTALS_COLLECTIVE:
        return (struct traffic){block_of(at, cursor_sum_index(at, TOTALS_MAP_COMM, row->id),
                                         values->bytes, values->more),
                                is_counted_operation(row->variant) ? values->count : 0, false,
                                false};
    default:
        return (struct traffic){0};
    }
}

static struct traffic traffic_of(const struct cursor *at, const struct event *event)
{
    switch (event->kind) {
    case EVENT_SEND:
    case EVENT_ISEND:
        return (struct traffic){event->mpi.bytes, 1, false, false};
    case EVENT_RECV:
    case EVENT_IRECV:
        return (struct traffic){event->mpi.bytes, 0, true, false};
    case EVENT_COLLECTIVE_END:
        return (struct traffic){
            block_of(at, event->mpi.comm, event->mpi.bytes, event->mpi.received),
            is_counted_operation(event->mpi.op), false, false};
    case EVENT_COLLECTIVE_COMPLETE:
        return (struct traffic){event->mpi.received, 0, false, true};
    case EVENT_SUM:
        return traffic_of_sum(at, event->sum);
    default:
        return (struct traffic){0};
    }
}

static void see_event(void *state, const struct cursor *at, const struct event *event)
{
    struct slice_reader *local = state;
    uint32_t call = local->slots.items[top_of(local)].call;

    pass_time(local, at);
    see_team_event(&local->times.team_part, event);
    if (event->kind == EVENT_SLICE) {
        begin_slice(local, at, (struct span){event->slice.begin, event->slice.end});
    } else if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME) {
        local->is_paused = event->kind == EVENT_PAUSE;
    } else if (call != NONE) {
        struct traffic traffic = traffic_of(at, event);
        struct slice_cell *cell = cell_of(local, call);

        cell->bytes += (double)traffic.bytes * share_now(local, at);
        cell->messages += (double)traffic.messages * share_now(local, at);
        local->slots.items[call].empty.receives |= traffic.receives;
        local->slots.items[call].empty.ends_collectives |= traffic.ends_collectives;
    }
}

static void merge(void *result, void *state, const struct cursor *at)
{
    const struct slice_pass *pass = result;
    struct slice_reader *local = state;

    pass_time(local, at);
    for (size_t i = 0; i < local->times.cells.count; i++) {
        const struct slice_cell *any = &local->slots.items[local->slot_of_cell.items[i]].empty;

        local->times.cells.items[i].receives = any->receives;
        local->times.cells.items[i].ends_collectives = any->ends_collectives;
    }
    pass->visit(pass->context, &local->times);
    map_free(&local->slot_index);
    free(local->times.cells.items);
    free(local->times.corrections.items);
    free(local->slots.items);
    free(local->stack.items);
    free(local->slot_of_cell.items);
    free(local);
}

void read_slice_times(const struct mpi_run *run, const bool *wanted, slice_visitor *visit,
                      void *context)
{
    static const struct analysis analysis = {.reads = READS_SLICES,
                                             .events = EVENTS_MPI | EVENTS_THREADS |
                                                       EVENTS_PROGRAM | EVENTS_SUMS,
                                             .needs_paths = true,
                                             .sees_all = true,
                                             .begin = begin,
                                             .enter = enter,
                                             .leave = leave,
                                             .event = see_event,
                                             .merge = merge};
    struct slice_pass pass = {run, wanted, visit, context};

    trace_want_into((struct trace *)run->trace, &analysis, &pass);
    trace_read((struct trace *)run->trace);
}
