#include "tools/tprof/topics/mpi/traffic.h"
#include "tools/tprof/reader/gaps.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/mpi/call_totals.h"

struct traffic_state {
    struct mpi_traffic traffic;
    const struct trace *trace;
    struct call_totals process; /* the last of traffic.ranks */
    struct usage_table functions, sites;
    struct comm_sums comms;
};

static void *begin(void *result, const struct cursor *at)
{
    struct call_totals *totals = xcalloc(1, sizeof *totals);

    (void)result;
    totals->rank = at->location->rank;
    return totals;
}

/* A pair of ranks may get several rows, which sum_flows joins. An index of all pairs would take
 * more memory than the rows. */
static void append_flows(mpi_flows *flows, struct mpi_sizes *sizes, const struct flow_table *part)
{
    EACH (flow, part->rows)
        *ARRAY_ADD(*flows) = *flow;
    for (int i = 0; i < TOTALS_SIZE_CLASSES; i++) {
        sizes[i].messages += part->sizes[i].messages;
        sizes[i].bytes += part->sizes[i].bytes;
    }
}

/* Hands the flows to `result` and empties the totals. */
static void take_flows(struct traffic_state *result, struct call_totals *totals)
{
    struct mpi_traffic *traffic = &result->traffic;

    append_flows(&traffic->messages, traffic->message_sizes, &totals->messages);
    append_flows(&traffic->transfers, traffic->transfer_sizes, &totals->transfers);
    call_totals_clear(totals);
}

static int by_time(const void *left, const void *right)
{
    const struct mpi_usage *a = left, *b = right;

    if (a->cost.ticks != b->cost.ticks)
        return a->cost.ticks > b->cost.ticks ? -1 : 1;
    if (a->function != b->function)
        return a->function < b->function ? -1 : 1;
    return COMPARE(a->site, b->site);
}

static mpi_usages sorted_usages(struct usage_table *table)
{
    map_free(&table->index);
    SORT(table->rows, by_time);
    return table->rows;
}

static void end_process(struct traffic_state *result)
{
    struct call_totals *totals = &result->process;
    struct usage_table functions = {0};

    if (result->traffic.ranks.count == 0)
        return;
    call_totals_pair_requests(totals);

    struct mpi_rank *rank = &result->traffic.ranks.items[result->traffic.ranks.count - 1];
    for (size_t i = 0; i < totals->usages.rows.count; i++) {
        struct mpi_usage usage = totals->usages.rows.items[i];

        /* If a library such as OpenSHMEM has started MPI, calls are recorded without details. */
        usage.cost.omissions = result->trace->has_mpi
                                   ? omissions_of_function(result->trace, usage.function)
                                   : OMITS_SENT | OMITS_RECEIVED | OMITS_COMM;
        result->traffic.omissions |= usage.cost.omissions;
        add_cost(&rank->total, usage.cost);
        add_cost(cost_of(&functions, usage.function, NONE), usage.cost);
        add_cost(cost_of(&result->functions, usage.function, NONE), usage.cost);
        if (usage.site != NONE)
            add_cost(cost_of(&result->sites, usage.function, usage.site), usage.cost);
    }
    rank->functions = sorted_usages(&functions);
    comm_sums_add_process(&result->comms, &totals->comms);
    take_flows(result, totals);
}

static struct mpi_rank *rank_of(struct traffic_state *result, const struct location *location)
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
    struct traffic_state *result = state;
    struct call_totals *thread = local;
    const struct location *location = at->location;
    bool is_main = location->thread == 0 && at->trace->processes.items[location->process].is_rank;

    if (is_main || thread->usages.rows.count > 0)
        rank_of(result, location)->span += call_totals_span(thread, at);
    call_totals_join(&result->process, thread);
    take_flows(result, thread);
    free(thread);
}

static int by_ranks(const void *left, const void *right)
{
    const struct mpi_flow *a = left, *b = right;

    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return COMPARE(a->to, b->to);
}

/* Leaves one row for each pair that has messages, in the order of the ranks. */
static void sum_flows(mpi_flows *flows)
{
    size_t count = 0;

    SORT(*flows, by_ranks);
    for (size_t next = 0; next < flows->count;) {
        struct mpi_flow sum = flows->items[next++];

        for (; next < flows->count && by_ranks(&sum, &flows->items[next]) == 0; next++) {
            sum.messages += flows->items[next].messages;
            sum.bytes += flows->items[next].bytes;
        }
        if (sum.messages > 0)
            flows->items[count++] = sum;
    }
    flows->count = count;
}

static void *create(const struct trace *trace)
{
    struct traffic_state *result = xcalloc(1, sizeof *result);

    result->trace = trace;
    comm_sums_begin(&result->comms, trace);
    return result;
}

static void finish(void *state, const struct trace *trace)
{
    struct traffic_state *result = state;
    struct mpi_traffic *traffic = &result->traffic;

    (void)trace;
    end_process(result);
    traffic->functions = sorted_usages(&result->functions);
    traffic->sites = sorted_usages(&result->sites);
    comm_sums_end(&result->comms, traffic);
    sum_flows(&traffic->messages);
    sum_flows(&traffic->transfers);
}

static void destroy(void *state)
{
    struct traffic_state *result = state;
    struct mpi_traffic *traffic = &result->traffic;

    free(result->comms.first_alike);
    for (size_t i = 0; i < traffic->ranks.count; i++)
        free(traffic->ranks.items[i].functions.items);
    free(traffic->ranks.items);
    free(traffic->functions.items);
    free(traffic->sites.items);
    free(traffic->messages.items);
    free(traffic->transfers.items);
    free(traffic->comms.items);
    free(traffic->collectives.items);
    free(traffic->collective_sizes.items);
    free(result);
}

const struct analysis mpi_analysis = {
    .events = EVENTS_MPI | EVENTS_RMA | EVENTS_SUMS | EVENTS_THREADS,
    .create = create,
    .begin = begin,
    .enter = call_totals_enter,
    .leave = call_totals_leave,
    .event = call_totals_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
