#include "tools/tprof/topics/mpi/call_totals.h"

#include "common/base/sort.h"
#include "common/format/threads.h"
#include "tools/tprof/reader/summed.h"

struct mpi_cost *cost_of(struct usage_table *table, uint32_t function, uint32_t site)
{
    uint32_t row = map_number(&table->index, map_key(function, site));

    if (row == table->rows.count)
        *ARRAY_ADD(table->rows) = (struct mpi_usage){.function = function, .site = site};
    return &table->rows.items[row].cost;
}

static struct mpi_flow *flow_of(struct flow_table *table, uint32_t from, uint32_t to)
{
    uint32_t row = map_number(&table->index, map_key(from, to));

    if (row == table->rows.count)
        *ARRAY_ADD(table->rows) = (struct mpi_flow){.from = from, .to = to};
    return &table->rows.items[row];
}

void add_cost(struct mpi_cost *sum, struct mpi_cost cost)
{
    sum->calls += cost.calls;
    sum->ticks += cost.ticks;
    sum->sent += cost.sent;
    sum->received += cost.received;
}

/* Negative sums take messages back. */
static void add_flows(struct flow_table *table, struct mpi_flow sum, unsigned size_class)
{
    table->sizes[size_class].messages += sum.messages;
    table->sizes[size_class].bytes += sum.bytes;
    if (sum.from == NONE || sum.to == NONE)
        return;
    struct mpi_flow *flow = flow_of(table, sum.from, sum.to);
    flow->messages += sum.messages;
    flow->bytes += sum.bytes;
}

static void add_flow(struct flow_table *table, uint32_t from, uint32_t to, uint64_t bytes,
                     int count)
{
    add_flows(table,
              (struct mpi_flow){.from = from, .to = to, .messages = count, .bytes = count * bytes},
              totals_size_class(bytes));
}

static bool is_mpi(const struct cursor *at, const struct frame *frame)
{
    return at->trace->functions.items[frame->function].paradigm == OTF2_PARADIGM_MPI;
}

static void extend(struct extent *extent, uint64_t first, uint64_t last)
{
    if (!extent->has_begun || first < extent->first)
        extent->first = first;
    if (last > extent->last)
        extent->last = last;
    extent->has_begun = true;
}

void call_totals_enter(void *local, const struct cursor *at, const struct frame *frame)
{
    struct call_totals *totals = local;

    if (!totals->of_calls.has_begun)
        extend(&totals->of_calls, at->time, at->time);
    totals->depth += is_mpi(at, frame);
}

/* The time of an MPI call inside another, as in a callback, is taken from the outer call. */
void call_totals_leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct call_totals *totals = local;

    totals->of_calls.last = at->time;
    if (!is_mpi(at, frame))
        return;
    struct mpi_cost *cost = cost_of(&totals->usages, frame->function, frame->site);
    cost->calls += frame->calls;
    cost->ticks += at->time - frame->enter;
    if (--totals->depth == 0)
        return;

    const struct frame *outer = &at->frames[at->depth - 2];

    while (!is_mpi(at, outer))
        outer--;
    cost_of(&totals->usages, outer->function, outer->site)->ticks -= at->time - frame->enter;
}

/* Adds the bytes of `end` to the call that has `start`. The two may be the same. */
static void count_request(struct call_totals *totals, const struct request_event *start,
                          const struct request_event *end)
{
    struct mpi_cost *cost = cost_of(&totals->usages, start->function, start->site);

    if (end->event.kind == EVENT_IRECV) {
        cost->received += end->event.mpi.bytes;
    } else if (end->event.kind == EVENT_COLLECTIVE_COMPLETE) {
        cost->sent += end->event.mpi.bytes;
        cost->received += end->event.mpi.received;
    } else if (end->event.kind == EVENT_REQUEST_CANCELLED && start->event.kind == EVENT_ISEND) {
        cost->sent -= start->event.mpi.bytes;
        add_flow(&totals->messages, totals->rank, start->event.mpi.peer, start->event.mpi.bytes,
                 -1);
    }
}

static void add_start(struct call_totals *totals, const struct request_event *start)
{
    uint32_t at = map_get(&totals->start_index, start->event.mpi.request);

    if (at != MAP_ABSENT) {
        totals->starts.items[at] = *start;
        return;
    }
    map_set(&totals->start_index, start->event.mpi.request, totals->starts.count);
    *ARRAY_ADD(totals->starts) = *start;
}

static bool count_with_start(struct call_totals *totals, const struct request_event *end)
{
    uint32_t at = map_take(&totals->start_index, end->event.mpi.request);

    if (at == MAP_ABSENT)
        return false;
    count_request(totals, &totals->starts.items[at], end);
    if (at < --totals->starts.count) {
        totals->starts.items[at] = totals->starts.items[totals->starts.count];
        map_set(&totals->start_index, totals->starts.items[at].event.mpi.request, at);
    }
    return true;
}

static void count_bytes(struct call_totals *totals, const struct request_event *record,
                        uint64_t sent, uint64_t received)
{
    add_cost(cost_of(&totals->usages, record->function, record->site),
             (struct mpi_cost){.sent = sent, .received = received});
}

static void count_transfer(struct call_totals *totals, const struct request_event *record)
{
    const struct event *event = &record->event;
    uint64_t sent = event->kind != EVENT_RMA_GET ? event->mpi.bytes : 0;
    uint64_t received = event->kind != EVENT_RMA_PUT ? event->mpi.received : 0;

    count_bytes(totals, record, sent, received);
    if (sent > 0 || received == 0)
        add_flow(&totals->transfers, totals->rank, event->mpi.peer, sent, 1);
    if (received > 0)
        add_flow(&totals->transfers, event->mpi.peer, totals->rank, received, 1);
}

static void count_flows(struct call_totals *totals, const struct cursor *at,
                        const struct totals_row *row, uint32_t comm)
{
    uint32_t own = totals->rank, peer = cursor_world_rank(at, comm, row->other);
    uint64_t sign = row->kind == TOTALS_CANCELLED ? -(uint64_t)1 : 1;
    bool is_got = row->kind == TOTALS_GOT;

    if (row->variant < MPI_SIZE_CLASSES)
        add_flows(is_got || row->kind == TOTALS_PUT ? &totals->transfers : &totals->messages,
                  (struct mpi_flow){.from = is_got ? peer : own,
                                    .to = is_got ? own : peer,
                                    .messages = sign * row->values.count,
                                    .bytes = sign * row->values.bytes},
                  row->variant);
}

/* The communicator of a row of totals, or NONE. */
static uint32_t comm_of(const struct cursor *at, const struct totals_row *row)
{
    bool is_transfer = row->kind == TOTALS_PUT || row->kind == TOTALS_GOT;
    uint32_t index =
        cursor_sum_index(at, is_transfer ? TOTALS_MAP_WINDOW : TOTALS_MAP_COMM, row->id);

    index = is_transfer && index != NONE ? at->trace->windows.items[index] : index;
    return index != NONE && at->trace->comms.items[index].paradigm == OTF2_PARADIGM_MPI ? index
                                                                                        : NONE;
}

static void count_sum(struct call_totals *totals, const struct cursor *at,
                      const struct totals_row *row)
{
    uint32_t comm = row->kind <= TOTALS_GOT ? comm_of(at, row) : NONE;
    uint32_t function = cursor_top(at)->function, site = cursor_top(at)->site;
    struct mpi_cost cost = {.sent = row->values.bytes, .received = row->values.more};

    if (comm == NONE)
        return;
    if (row->kind == TOTALS_REQUEST) {
        uint32_t region = cursor_sum_index(at, TOTALS_MAP_REGION, row->other);

        function = region != NONE ? at->trace->regions.items[region].function : function;
        site = cursor_sum_index(at, TOTALS_MAP_SITE, row->other);
    } else if (row->kind != TOTALS_RECEIVED && row->kind != TOTALS_COLLECTIVE) {
        count_flows(totals, at, row, comm);
    }
    if (row->kind == TOTALS_RECEIVED || row->kind == TOTALS_GOT)
        cost = (struct mpi_cost){.received = row->values.bytes};
    if (row->kind != TOTALS_CANCELLED)
        add_cost(cost_of(&totals->usages, function, site), cost);
}

/* A main thread has a call open for all its life. */
static void see_life(struct call_totals *totals, const struct cursor *at, const struct event *event)
{
    if (event->kind == EVENT_THREAD_END) {
        totals->thread_end = at->time;
    } else if (event->kind == EVENT_THREAD_BEGIN && totals->thread_end != 0) {
        extend(&totals->of_calls, totals->thread_end, at->time);
        totals->vacant += cursor_time_in_view(at, totals->thread_end, at->time);
    } else if (event->kind == EVENT_SUM && event->sum->kind == TOTALS_EXTENT &&
               at->location->thread != 0) {
        extend(&totals->of_sums, cursor_sum_time(at, event->sum->values.least),
               cursor_sum_time(at, event->sum->values.most));
        totals->vacant += event->sum->values.ticks;
    }
}

uint64_t call_totals_span(const struct call_totals *totals, const struct cursor *at)
{
    uint64_t span = totals->of_sums.has_begun
                        ? trace_time_in_view(at->trace, at->location->process,
                                             totals->of_sums.first, totals->of_sums.last)
                        : cursor_time_in_view(at, totals->of_calls.first, totals->of_calls.last);

    return span > totals->vacant ? span - totals->vacant : 0;
}

void call_totals_event(void *local, const struct cursor *at, const struct event *event)
{
    struct call_totals *totals = local;
    const struct frame *frame = cursor_top(at);

    if (frame == NULL)
        see_life(totals, at, event);
    if (frame == NULL || !is_mpi(at, frame))
        return;
    const struct request_event record = {
        .event = *event, .function = frame->function, .site = frame->site};
    switch (event->kind) {
    case EVENT_ISEND:
        add_start(totals, &record);
        /* fall through */
    case EVENT_SEND:
        count_bytes(totals, &record, event->mpi.bytes, 0);
        add_flow(&totals->messages, totals->rank, event->mpi.peer, event->mpi.bytes, 1);
        break;
    case EVENT_RECV:
        count_bytes(totals, &record, 0, event->mpi.bytes);
        break;
    case EVENT_COLLECTIVE_END:
        count_bytes(totals, &record, event->mpi.bytes, event->mpi.received);
        break;
    case EVENT_IRECV_REQUEST:
    case EVENT_COLLECTIVE_REQUEST:
        add_start(totals, &record);
        break;
    case EVENT_ISEND_COMPLETE:
    case EVENT_IRECV:
    case EVENT_REQUEST_CANCELLED:
    case EVENT_COLLECTIVE_COMPLETE:
        if (!count_with_start(totals, &record))
            *ARRAY_ADD(totals->ends) = record;
        break;
    case EVENT_RMA_PUT:
    case EVENT_RMA_GET:
    case EVENT_RMA_ATOMIC:
        count_transfer(totals, &record);
        break;
    case EVENT_SUM:
        count_sum(totals, at, event->sum);
        break;
    default:
        break;
    }
}

void call_totals_join(struct call_totals *process, const struct call_totals *thread)
{
    EACH (usage, thread->usages.rows)
        add_cost(cost_of(&process->usages, usage->function, usage->site), usage->cost);
    EACH (start, thread->starts)
        add_start(process, start);
    EACH (end, thread->ends)
        *ARRAY_ADD(process->ends) = *end;
}

void call_totals_pair_requests(struct call_totals *process)
{
    EACH (end, process->ends)
        if (!count_with_start(process, end))
            count_request(process, end, end);
}

void call_totals_clear(struct call_totals *totals)
{
    map_free(&totals->usages.index);
    map_free(&totals->messages.index);
    map_free(&totals->transfers.index);
    map_free(&totals->start_index);
    free(totals->usages.rows.items);
    free(totals->messages.rows.items);
    free(totals->transfers.rows.items);
    free(totals->starts.items);
    free(totals->ends.items);
    *totals = (struct call_totals){0};
}
