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
    sum->omissions |= cost.omissions;
}

void add_flows(struct flow_table *table, struct mpi_flow sum, unsigned size_class)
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

/* A call inside another, as in a callback, takes the outer one's place. */
static struct open_mpi_call *open_call(struct call_totals *totals, const struct cursor *at)
{
    if (totals->call.depth != at->depth)
        totals->call = (struct open_mpi_call){.depth = at->depth};
    return &totals->call;
}

static void add_subject(struct call_totals *totals, const struct cursor *at,
                        struct totals_subject subject)
{
    struct open_mpi_call *call = open_call(totals, at);

    call->subject = call->has_subject ? totals_join_subjects(call->subject, subject) : subject;
    call->has_subject = true;
}

static struct request_event *start_of(const struct call_totals *totals, uint64_t request)
{
    uint32_t at = map_get(&totals->start_index, request);

    return at != MAP_ABSENT ? &totals->starts.items[at] : NULL;
}

/* The communicator of a receive or a collective that is only posted is not known until it ends. */
static void end_call(struct call_totals *totals, struct mpi_cost cost)
{
    struct open_mpi_call *call = &totals->call;
    struct request_event *posted;

    call->depth = 0;
    if (call->has_subject)
        add_cost(&comm_usage_of(&totals->comms, call->subject)->cost, cost);
    else if ((posted = start_of(totals, call->posted)) != NULL)
        posted->poster = cost;
}

/* Gives the call that ends a request, and the one that posted it, that request's subject. */
static void see_request_end(struct call_totals *totals, const struct cursor *at,
                            const struct event *end)
{
    const struct request_event *start = start_of(totals, end->mpi.request);
    struct totals_subject subject = {.comm = end->mpi.comm};

    if (end->kind == EVENT_ISEND_COMPLETE) {
        if (start == NULL || start->event.kind != EVENT_ISEND)
            return;
        subject.comm = start->event.mpi.comm;
    } else if (end->kind == EVENT_COLLECTIVE_COMPLETE) {
        if (end->mpi.op >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
            return;
        subject = start != NULL ? collective_subject(end, start->function) : subject;
    }
    add_subject(totals, at, subject);
    if (start != NULL && totals_knows_poster(end->mpi.request, totals->latest_receive))
        add_cost(&comm_usage_of(&totals->comms, subject)->cost, start->poster);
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
    if (totals->call.depth == at->depth)
        end_call(totals, (struct mpi_cost){frame->calls,
                                           .ticks = at->time - frame->enter - frame->children});
    if (--totals->depth == 0)
        return;

    const struct frame *outer = &at->frames[at->depth - 2];

    while (!is_mpi(at, outer))
        outer--;
    cost_of(&totals->usages, outer->function, outer->site)->ticks -= at->time - frame->enter;
}

static void count_bytes(struct call_totals *totals, const struct request_event *call, uint32_t comm,
                        uint64_t sent, uint64_t received)
{
    struct mpi_cost cost = {.sent = sent, .received = received};

    add_cost(cost_of(&totals->usages, call->function, call->site), cost);
    add_cost(&comm_usage_of(&totals->comms, (struct totals_subject){.comm = comm})->cost, cost);
}

static void count_collective(struct call_totals *totals, const struct request_event *call,
                             const struct event *end)
{
    struct totals_subject subject = collective_subject(end, call->function);
    struct mpi_cost cost = {.sent = end->mpi.bytes, .received = end->mpi.received};

    add_cost(cost_of(&totals->usages, call->function, call->site), cost);
    if (subject.form == TOTALS_NO_FORM)
        return;

    struct mpi_comm_usage *usage = comm_usage_of(&totals->comms, subject);

    add_cost(&usage->cost, cost);
    usage->collectives++;
}

/* Adds the bytes of `end` to the call that has `start`. The two may be the same. */
static void count_request(struct call_totals *totals, const struct request_event *start,
                          const struct request_event *end)
{
    if (end->event.kind == EVENT_IRECV) {
        count_bytes(totals, start, end->event.mpi.comm, 0, end->event.mpi.bytes);
    } else if (end->event.kind == EVENT_COLLECTIVE_COMPLETE) {
        count_collective(totals, start, &end->event);
    } else if (end->event.kind == EVENT_REQUEST_CANCELLED && start->event.kind == EVENT_ISEND) {
        count_bytes(totals, start, start->event.mpi.comm, -start->event.mpi.bytes, 0);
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

static void count_transfer(struct call_totals *totals, const struct request_event *record)
{
    const struct event *event = &record->event;
    uint64_t sent = event->kind != EVENT_RMA_GET ? event->mpi.bytes : 0;
    uint64_t received = event->kind != EVENT_RMA_PUT ? event->mpi.received : 0;

    count_bytes(totals, record, event->mpi.comm, sent, received);
    if (sent > 0 || received == 0)
        add_flow(&totals->transfers, totals->rank, event->mpi.peer, sent, 1);
    if (received > 0)
        add_flow(&totals->transfers, event->mpi.peer, totals->rank, received, 1);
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
    const struct totals_subject on_comm = {.comm = event->mpi.comm};

    switch (event->kind) {
    case EVENT_ISEND:
        add_start(totals, &record);
        /* fall through */
    case EVENT_SEND:
        add_subject(totals, at, on_comm);
        count_bytes(totals, &record, event->mpi.comm, event->mpi.bytes, 0);
        add_flow(&totals->messages, totals->rank, event->mpi.peer, event->mpi.bytes, 1);
        break;
    case EVENT_RECV:
        add_subject(totals, at, on_comm);
        count_bytes(totals, &record, event->mpi.comm, 0, event->mpi.bytes);
        break;
    case EVENT_COLLECTIVE_END:
        if (event->mpi.op < OTF2_COLLECTIVE_OP_CREATE_HANDLE)
            add_subject(totals, at, collective_subject(event, frame->function));
        count_collective(totals, &record, event);
        break;
    case EVENT_IRECV_REQUEST:
        totals->latest_receive = event->mpi.request;
        /* fall through */
    case EVENT_COLLECTIVE_REQUEST:
        add_start(totals, &record);
        open_call(totals, at)->posted = event->mpi.request;
        break;
    case EVENT_ISEND_COMPLETE:
    case EVENT_IRECV:
    case EVENT_COLLECTIVE_COMPLETE:
        see_request_end(totals, at, event);
        /* fall through */
    case EVENT_REQUEST_CANCELLED:
        if (!count_with_start(totals, &record))
            *ARRAY_ADD(totals->ends) = record;
        break;
    case EVENT_RMA_PUT:
    case EVENT_RMA_GET:
    case EVENT_RMA_ATOMIC:
        add_subject(totals, at, on_comm);
        count_transfer(totals, &record);
        break;
    case EVENT_RMA_COLLECTIVE_END:
        if (event->mpi.op == OTF2_COLLECTIVE_OP_BARRIER)
            add_subject(totals, at, on_comm);
        break;
    case EVENT_SUM:
        call_totals_add_sum(totals, at, event->sum);
        break;
    default:
        break;
    }
}

void call_totals_join(struct call_totals *process, const struct call_totals *thread)
{
    EACH (usage, thread->usages.rows)
        add_cost(cost_of(&process->usages, usage->function, usage->site), usage->cost);
    comm_table_join(&process->comms, &thread->comms);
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
    comm_table_free(&totals->comms);
    free(totals->usages.rows.items);
    free(totals->messages.rows.items);
    free(totals->transfers.rows.items);
    free(totals->starts.items);
    free(totals->ends.items);
    *totals = (struct call_totals){0};
}
