#include "tools/tprof/mpi/traffic.h"

#include <stdlib.h>
#include <uthash.h>

struct usage_table {
    struct intern index;
    mpi_usages rows;
};

struct flow_table {
    struct intern index;
    mpi_flows rows;
    struct mpi_sizes sizes[MPI_SIZE_CLASSES];
};

/* The start or the end of a request, while its other half is missing. */
struct half {
    struct event event;
    uint32_t function, site;
    UT_hash_handle hh;
};

/* One thread's counts, or one process's. */
struct tally {
    uint32_t rank;
    struct usage_table usages;
    struct flow_table messages, transfers;
    struct half *starts;
    ARRAY(struct half) ends; /* of requests that another thread started */
    uint64_t first, last;
    unsigned depth; /* of MPI calls */
    bool has_begun;
};

struct result {
    struct mpi_traffic traffic;
    struct tally process; /* the last of traffic.ranks */
    struct usage_table functions, sites;
    struct flow_table messages, transfers;
};

static struct mpi_cost *cost_of(struct usage_table *table, uint32_t function, uint32_t site)
{
    bool is_new;
    uint32_t row = intern(&table->index, (uint32_t[]){function, site}, 2 * sizeof site, &is_new);

    if (is_new)
        *ARRAY_ADD(table->rows) = (struct mpi_usage){.function = function, .site = site};
    return &table->rows.items[row].cost;
}

static struct mpi_flow *flow_of(struct flow_table *table, uint32_t from, uint32_t to)
{
    bool is_new;
    uint32_t row = intern(&table->index, (uint32_t[]){from, to}, 2 * sizeof to, &is_new);

    if (is_new)
        *ARRAY_ADD(table->rows) = (struct mpi_flow){.from = from, .to = to};
    return &table->rows.items[row];
}

static void add_cost(struct mpi_cost *sum, struct mpi_cost cost)
{
    sum->calls += cost.calls;
    sum->ticks += cost.ticks;
    sum->sent += cost.sent;
    sum->received += cost.received;
}

/* A `count` of -1 takes a message back. */
static void add_flow(struct flow_table *table, uint32_t from, uint32_t to, uint64_t bytes,
                     int count)
{
    struct mpi_sizes *class = &table->sizes[bytes > 0 ? 64 - __builtin_clzll(bytes) : 0];

    class->messages += count;
    class->bytes += count * bytes;
    if (from == NONE || to == NONE)
        return;
    struct mpi_flow *flow = flow_of(table, from, to);
    flow->messages += count;
    flow->bytes += count * bytes;
}

/* Counting one thread */

static bool is_mpi(const struct cursor *at, const struct frame *frame)
{
    return at->trace->functions.items[frame->function].paradigm == OTF2_PARADIGM_MPI;
}

static void *begin(void *result, const struct cursor *at)
{
    struct tally *tally = xcalloc(1, sizeof *tally);

    (void)result;
    tally->rank = at->location->rank;
    return tally;
}

static void enter(void *local, const struct cursor *at, const struct frame *frame)
{
    struct tally *tally = local;

    if (!tally->has_begun)
        tally->first = at->time;
    tally->has_begun = true;
    tally->depth += is_mpi(at, frame);
}

/* Another tracer may show an MPI call inside an MPI call; the outer one has the time. */
static void leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct tally *tally = local;

    tally->last = at->time;
    if (!is_mpi(at, frame))
        return;
    struct mpi_cost *cost = cost_of(&tally->usages, frame->function, frame->site);
    cost->calls += frame->calls;
    if (--tally->depth == 0)
        cost->ticks += at->time - frame->enter;
}

/* Counts `end` for the call of `start`, which may be `end` itself. */
static void settle(struct tally *tally, const struct half *start, const struct half *end)
{
    struct mpi_cost *cost = cost_of(&tally->usages, start->function, start->site);

    if (end->event.kind == EVENT_IRECV) {
        cost->received += end->event.mpi.bytes;
    } else if (end->event.kind == EVENT_COLLECTIVE_COMPLETE) {
        cost->sent += end->event.mpi.bytes;
        cost->received += end->event.mpi.received;
    } else if (end->event.kind == EVENT_REQUEST_CANCELLED && start->event.kind == EVENT_ISEND) {
        cost->sent -= start->event.mpi.bytes;
        add_flow(&tally->messages, tally->rank, start->event.mpi.peer, start->event.mpi.bytes, -1);
    }
}

static struct half *take_start(struct tally *tally, uint64_t request)
{
    struct half *start;

    HASH_FIND(hh, tally->starts, &request, sizeof request, start);
    if (start != NULL)
        HASH_DEL(tally->starts, start);
    return start;
}

static void add_start(struct tally *tally, const struct half *half)
{
    struct half *start = xmemdup(half, sizeof *half);

    free(take_start(tally, half->event.mpi.request));
    HASH_ADD(hh, tally->starts, event.mpi.request, sizeof(uint64_t), start);
}

static bool settle_with_start(struct tally *tally, const struct half *end)
{
    struct half *start = take_start(tally, end->event.mpi.request);
    bool is_found = start != NULL;

    if (is_found)
        settle(tally, start, end);
    free(start);
    return is_found;
}

static void count_bytes(struct tally *tally, const struct half *half, uint64_t sent,
                        uint64_t received)
{
    add_cost(cost_of(&tally->usages, half->function, half->site),
             (struct mpi_cost){.sent = sent, .received = received});
}

static void count_transfer(struct tally *tally, const struct half *half)
{
    const struct event *event = &half->event;
    uint64_t sent = event->kind != EVENT_RMA_GET ? event->mpi.bytes : 0;
    uint64_t received = event->kind != EVENT_RMA_PUT ? event->mpi.received : 0;

    count_bytes(tally, half, sent, received);
    if (sent > 0 || received == 0)
        add_flow(&tally->transfers, tally->rank, event->mpi.peer, sent, 1);
    if (received > 0)
        add_flow(&tally->transfers, event->mpi.peer, tally->rank, received, 1);
}

static void count_event(void *local, const struct cursor *at, const struct event *event)
{
    struct tally *tally = local;
    const struct frame *frame = cursor_top(at);

    if (frame == NULL || !is_mpi(at, frame))
        return;
    const struct half half = {.event = *event, .function = frame->function, .site = frame->site};
    switch (event->kind) {
    case EVENT_ISEND:
        add_start(tally, &half);
        /* fall through */
    case EVENT_SEND:
        count_bytes(tally, &half, event->mpi.bytes, 0);
        add_flow(&tally->messages, tally->rank, event->mpi.peer, event->mpi.bytes, 1);
        break;
    case EVENT_RECV:
        count_bytes(tally, &half, 0, event->mpi.bytes);
        break;
    case EVENT_COLLECTIVE_END:
        count_bytes(tally, &half, event->mpi.bytes, event->mpi.received);
        break;
    case EVENT_IRECV_REQUEST:
    case EVENT_COLLECTIVE_REQUEST:
        add_start(tally, &half);
        break;
    case EVENT_ISEND_COMPLETE:
    case EVENT_IRECV:
    case EVENT_REQUEST_CANCELLED:
    case EVENT_COLLECTIVE_COMPLETE:
        if (!settle_with_start(tally, &half))
            *ARRAY_ADD(tally->ends) = half;
        break;
    case EVENT_RMA_PUT:
    case EVENT_RMA_GET:
    case EVENT_RMA_ATOMIC:
        count_transfer(tally, &half);
        break;
    default:
        break;
    }
}

/* Joining threads and processes */

static void join_flows(struct flow_table *sum, const struct flow_table *part)
{
    for (size_t i = 0; i < part->rows.count; i++) {
        struct mpi_flow *flow = flow_of(sum, part->rows.items[i].from, part->rows.items[i].to);

        flow->messages += part->rows.items[i].messages;
        flow->bytes += part->rows.items[i].bytes;
    }
    for (int i = 0; i < MPI_SIZE_CLASSES; i++) {
        sum->sizes[i].messages += part->sizes[i].messages;
        sum->sizes[i].bytes += part->sizes[i].bytes;
    }
}

/* Hands the flows to `result` and empties the tally. */
static void retire(struct result *result, struct tally *tally)
{
    struct half *start = tally->starts, *next;

    join_flows(&result->messages, &tally->messages);
    join_flows(&result->transfers, &tally->transfers);
    HASH_CLEAR(hh, tally->starts);
    for (; start != NULL; start = next) {
        next = start->hh.next;
        free(start);
    }
    intern_free(&tally->usages.index);
    intern_free(&tally->messages.index);
    intern_free(&tally->transfers.index);
    free(tally->usages.rows.items);
    free(tally->messages.rows.items);
    free(tally->transfers.rows.items);
    free(tally->ends.items);
    *tally = (struct tally){0};
}

static int by_time(const void *left, const void *right)
{
    const struct mpi_usage *a = left, *b = right;

    if (a->cost.ticks != b->cost.ticks)
        return a->cost.ticks > b->cost.ticks ? -1 : 1;
    if (a->function != b->function)
        return a->function < b->function ? -1 : 1;
    return (a->site > b->site) - (a->site < b->site);
}

static mpi_usages sorted_usages(struct usage_table *table)
{
    intern_free(&table->index);
    if (table->rows.count > 0)
        qsort(table->rows.items, table->rows.count, sizeof table->rows.items[0], by_time);
    return table->rows;
}

static void end_process(struct result *result)
{
    struct tally *tally = &result->process;
    struct usage_table functions = {0};

    if (result->traffic.ranks.count == 0)
        return;
    for (size_t i = 0; i < tally->ends.count; i++)
        if (!settle_with_start(tally, &tally->ends.items[i]))
            settle(tally, &tally->ends.items[i], &tally->ends.items[i]);

    struct mpi_rank *rank = &result->traffic.ranks.items[result->traffic.ranks.count - 1];
    for (size_t i = 0; i < tally->usages.rows.count; i++) {
        struct mpi_usage usage = tally->usages.rows.items[i];

        add_cost(&rank->total, usage.cost);
        add_cost(cost_of(&functions, usage.function, NONE), usage.cost);
        add_cost(cost_of(&result->functions, usage.function, NONE), usage.cost);
        if (usage.site != NONE)
            add_cost(cost_of(&result->sites, usage.function, usage.site), usage.cost);
    }
    rank->functions = sorted_usages(&functions);
    retire(result, tally);
}

static struct mpi_rank *rank_of(struct result *result, const struct location *location)
{
    __typeof__(result->traffic.ranks) *ranks = &result->traffic.ranks;

    if (ranks->count == 0 || ranks->items[ranks->count - 1].process != location->process) {
        end_process(result);
        *ARRAY_ADD(*ranks) = (struct mpi_rank){.process = location->process};
        result->process.rank = location->rank;
    }
    return &ranks->items[ranks->count - 1];
}

static void merge(void *state, void *local, const struct cursor *at)
{
    struct result *result = state;
    struct tally *thread = local, *process = &result->process;
    const struct location *location = at->location;
    bool is_main = location->thread == 0 && at->trace->processes.items[location->process].is_rank;

    if (is_main || thread->usages.rows.count > 0)
        rank_of(result, location)->span +=
            trace_time_in_view(at->trace, location->process, thread->first, thread->last);
    for (size_t i = 0; i < thread->usages.rows.count; i++) {
        struct mpi_usage usage = thread->usages.rows.items[i];

        add_cost(cost_of(&process->usages, usage.function, usage.site), usage.cost);
    }
    for (const struct half *start = thread->starts; start != NULL; start = start->hh.next)
        add_start(process, start);
    for (size_t i = 0; i < thread->ends.count; i++)
        *ARRAY_ADD(process->ends) = thread->ends.items[i];
    retire(result, thread);
    free(thread);
}

static int by_ranks(const void *left, const void *right)
{
    const struct mpi_flow *a = left, *b = right;

    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static mpi_flows sorted_flows(struct flow_table *table, struct mpi_sizes *sizes)
{
    size_t count = 0;

    for (size_t i = 0; i < table->rows.count; i++)
        if (table->rows.items[i].messages > 0)
            table->rows.items[count++] = table->rows.items[i];
    table->rows.count = count;
    if (count > 0)
        qsort(table->rows.items, count, sizeof table->rows.items[0], by_ranks);
    memcpy(sizes, table->sizes, sizeof table->sizes);
    intern_free(&table->index);
    return table->rows;
}

static void *create(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct result));
}

static void finish(void *state, const struct trace *trace)
{
    struct result *result = state;
    struct mpi_traffic *traffic = &result->traffic;

    (void)trace;
    end_process(result);
    traffic->functions = sorted_usages(&result->functions);
    traffic->sites = sorted_usages(&result->sites);
    traffic->messages = sorted_flows(&result->messages, traffic->message_sizes);
    traffic->transfers = sorted_flows(&result->transfers, traffic->transfer_sizes);
}

static void destroy(void *state)
{
    struct mpi_traffic *traffic = state;

    for (size_t i = 0; i < traffic->ranks.count; i++)
        free(traffic->ranks.items[i].functions.items);
    free(traffic->ranks.items);
    free(traffic->functions.items);
    free(traffic->sites.items);
    free(traffic->messages.items);
    free(traffic->transfers.items);
    free(traffic);
}

const struct analysis mpi_analysis = {
    .events = EVENTS_MPI | EVENTS_RMA,
    .create = create,
    .begin = begin,
    .enter = enter,
    .leave = leave,
    .event = count_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
