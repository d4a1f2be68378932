#include "tools/tprof/topics/mpi/traffic.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/mpi/call_totals.h"

#include <string.h>

struct traffic_state {
    struct mpi_traffic traffic;
    struct call_totals process; /* the last of traffic.ranks */
    struct usage_table functions, sites;
    struct flow_table messages, transfers;
};

static void *begin(void *result, const struct cursor *at)
{
    struct call_totals *totals = xcalloc(1, sizeof *totals);

    (void)result;
    totals->rank = at->location->rank;
    return totals;
}

/* Hands the flows to `result` and empties the totals. */
static void take_flows(struct traffic_state *result, struct call_totals *totals)
{
    add_flows(&result->messages, &totals->messages);
    add_flows(&result->transfers, &totals->transfers);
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

        add_cost(&rank->total, usage.cost);
        add_cost(cost_of(&functions, usage.function, NONE), usage.cost);
        add_cost(cost_of(&result->functions, usage.function, NONE), usage.cost);
        if (usage.site != NONE)
            add_cost(cost_of(&result->sites, usage.function, usage.site), usage.cost);
    }
    rank->functions = sorted_usages(&functions);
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
        rank_of(result, location)->span +=
            trace_time_in_view(at->trace, location->process, thread->first, thread->last);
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

static mpi_flows sorted_flows(struct flow_table *table, struct mpi_sizes *sizes)
{
    size_t count = 0;

    for (size_t i = 0; i < table->rows.count; i++)
        if (table->rows.items[i].messages > 0)
            table->rows.items[count++] = table->rows.items[i];
    table->rows.count = count;
    SORT(table->rows, by_ranks);
    memcpy(sizes, table->sizes, sizeof table->sizes);
    map_free(&table->index);
    return table->rows;
}

static void *create(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct traffic_state));
}

static void finish(void *state, const struct trace *trace)
{
    struct traffic_state *result = state;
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
    .enter = call_totals_enter,
    .leave = call_totals_leave,
    .event = call_totals_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
