/* Counts what a long run's totals have in place of MPI's records. */
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/topics/mpi/call_totals.h"

static void count_flows(struct call_totals *totals, const struct cursor *at,
                        const struct totals_row *row, uint32_t comm)
{
    uint32_t own = totals->rank, peer = cursor_world_rank(at, comm, row->other);
    uint64_t sign = row->kind == TOTALS_CANCELLED ? -(uint64_t)1 : 1;
    bool is_got = row->kind == TOTALS_GOT;

    if (row->variant < TOTALS_SIZE_CLASSES)
        add_flows(is_got || row->kind == TOTALS_PUT ? &totals->transfers : &totals->messages,
                  (struct mpi_flow){.from = is_got ? peer : own,
                                    .to = is_got ? own : peer,
                                    .messages = sign * row->values.count,
                                    .bytes = sign * row->values.bytes},
                  row->variant);
}

/* The communicator of a row, or NONE. */
static uint32_t comm_of(const struct cursor *at, const struct totals_row *row)
{
    bool is_window = row->kind == TOTALS_PUT || row->kind == TOTALS_GOT ||
                     (row->kind == TOTALS_ON_COMM && row->variant == TOTALS_ON_WINDOW);
    uint32_t index = cursor_sum_index(at, is_window ? TOTALS_MAP_WINDOW : TOTALS_MAP_COMM, row->id);

    index = is_window && index != NONE ? at->trace->windows.items[index] : index;
    return index != NONE && at->trace->comms.items[index].paradigm == OTF2_PARADIGM_MPI ? index
                                                                                        : NONE;
}

/* The function of the call that started a row's requests. */
static uint32_t starting_function(const struct cursor *at, const struct totals_row *row)
{
    uint32_t region = cursor_sum_index(at, TOTALS_MAP_REGION, row->other);

    return region != NONE ? at->trace->regions.items[region].function : cursor_top(at)->function;
}

static struct totals_subject subject_of(uint32_t comm, uint32_t function, uint32_t form)
{
    return form >= TOTALS_FIRST_FORM ? (struct totals_subject){comm, function, form}
                                     : (struct totals_subject){.comm = comm};
}

/* A call is summed where it ends, so the first of them may have begun before the view. */
static struct mpi_cost cost_in_view(const struct cursor *at, const struct totals_values *values)
{
    uint64_t ticks = cursor_sum_ticks(at, values->ticks), from = trace_rounding(at->trace).from;
    uint64_t first = values->least != UINT64_MAX ? cursor_sum_time(at, values->least) : from;
    uint64_t before = first < from ? from - first : 0;

    return (struct mpi_cost){values->count, .ticks = ticks > before ? ticks - before : 0};
}

static void count_calls(struct call_totals *totals, const struct cursor *at,
                        const struct totals_row *row, uint32_t comm)
{
    uint32_t function = row->other != 0 ? starting_function(at, row) : cursor_top(at)->function;
    struct totals_subject subject = subject_of(comm, function, row->variant);

    if (row->variant == TOTALS_ON_SEVERAL)
        subject = (struct totals_subject){.form = TOTALS_ON_SEVERAL};
    if (subject.comm != NONE)
        add_cost(&comm_usage_of(&totals->comms, subject)->cost, cost_in_view(at, &row->values));
}

static void count_bytes(struct call_totals *totals, const struct cursor *at,
                        const struct totals_row *row, uint32_t comm)
{
    bool is_request = row->kind == TOTALS_REQUEST;
    uint32_t function = is_request ? starting_function(at, row) : cursor_top(at)->function;
    uint32_t site =
        is_request ? cursor_sum_index(at, TOTALS_MAP_SITE, row->other) : cursor_top(at)->site;
    uint32_t form = is_request                       ? row->variant
                    : row->kind == TOTALS_COLLECTIVE ? row->other
                                                     : TOTALS_NO_FORM;
    struct mpi_cost cost = {.sent = row->values.bytes, .received = row->values.more};
    struct mpi_comm_usage *usage = comm_usage_of(&totals->comms, subject_of(comm, function, form));

    if (row->kind == TOTALS_RECEIVED || row->kind == TOTALS_GOT)
        cost = (struct mpi_cost){.received = row->values.bytes};
    add_cost(cost_of(&totals->usages, function, site), cost);
    add_cost(&usage->cost, cost);
    usage->collectives += form >= TOTALS_FIRST_FORM ? row->values.count : 0;
}

void call_totals_add_sum(struct call_totals *totals, const struct cursor *at,
                         const struct totals_row *row)
{
    uint32_t comm = row->kind <= TOTALS_ON_COMM ? comm_of(at, row) : NONE;

    if (row->kind == TOTALS_ON_COMM)
        count_calls(totals, at, row, comm);
    if (row->kind == TOTALS_ON_COMM || comm == NONE)
        return;
    if (row->kind != TOTALS_CANCELLED)
        count_bytes(totals, at, row, comm);
    if (row->kind <= TOTALS_CANCELLED || row->kind >= TOTALS_PUT)
        count_flows(totals, at, row, comm);
}
