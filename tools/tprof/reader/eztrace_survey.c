/* Finds what the definitions of EZTrace's archive do not say, or say wrongly.
 *
 * Each rank counts its time from its own start, and rank 0 starts tens of milliseconds after the
 * others. The ranks leave a barrier or an all-to-all operation at nearly the same moment, which
 * shows how far apart their clocks are. */
#include "common/base/text.h"
#include "tools/tprof/reader/eztrace.h"
#include "tools/tprof/reader/gaps.h"

#define MAX_MEETINGS 255

typedef ARRAY(int64_t) times;

struct survey {
    bool *is_called; /* for each function */
    times *meetings; /* for each process, when it left the first collectives of all ranks */
};

struct thread_survey {
    struct map called;
    times meetings;
};

static void *begin(void *result, const struct cursor *at)
{
    (void)result;
    (void)at;
    return xcalloc(1, sizeof(struct thread_survey));
}

static void enter(void *local, const struct cursor *at, const struct frame *frame)
{
    (void)at;
    map_number(&((struct thread_survey *)local)->called, frame->function);
}

static void event(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_survey *thread = local;

    if (event->kind != EVENT_COLLECTIVE_END || thread->meetings.count == MAX_MEETINGS ||
        comm_size(&at->trace->comms.items[event->mpi.comm]) != at->trace->rank_count)
        return;
    if (event->mpi.op == OTF2_COLLECTIVE_OP_BARRIER ||
        event->mpi.op == OTF2_COLLECTIVE_OP_ALLREDUCE ||
        event->mpi.op == OTF2_COLLECTIVE_OP_ALLGATHER ||
        event->mpi.op == OTF2_COLLECTIVE_OP_ALLTOALL)
        *ARRAY_ADD(thread->meetings) = (int64_t)at->time;
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct survey *survey = result;
    struct thread_survey *thread = local;

    for (size_t i = 0; thread->called.count > 0 && i <= thread->called.mask; i++)
        if (thread->called.slots[i].stored != 0)
            survey->is_called[thread->called.slots[i].key] = true;
    if (at->location->thread == 0)
        survey->meetings[at->location->process] = thread->meetings;
    else
        free(thread->meetings.items);
    map_free(&thread->called);
    free(thread);
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

/* The median, since a rank that is kept off its processor leaves late. */
static int64_t lag_behind(const times *first, const times *own)
{
    times lags = {0};

    for (size_t i = 0; i < own->count; i++)
        *ARRAY_ADD(lags) = first->items[i] - own->items[i];
    SORT(lags, by_value);

    int64_t lag = lags.items[lags.count / 2];

    free(lags.items);
    return lag;
}

static bool align_ranks(struct trace *trace, const times *meetings)
{
    int64_t least = 0;

    for (uint32_t rank = 0; rank < trace->rank_count; rank++)
        if (meetings[rank].count == 0 || meetings[rank].count != meetings->count)
            return false;

    uint64_t *shifts = trace->reader->shifts = xcalloc(trace->processes.count, sizeof *shifts);

    for (uint32_t rank = 1; rank < trace->rank_count; rank++) {
        int64_t lag = lag_behind(meetings, &meetings[rank]);

        shifts[rank] = (uint64_t)lag;
        least = lag < least ? lag : least;
    }
    for (uint32_t rank = 0; rank < trace->rank_count; rank++)
        shifts[rank] -= (uint64_t)least;
    return true;
}

static void find_length(struct trace *trace)
{
    const uint64_t *shifts = trace->reader->shifts;

    trace->length = 0;
    EACH (location, trace->locations) {
        uint64_t shift = shifts != NULL ? shifts[location->process] : 0;

        location->events = location->found.events;
        location->found.first += shift;
        location->found.last += shift;
        if (location->found.last > trace->length)
            trace->length = location->found.last;
    }
}

static void find_gaps(struct trace *trace, const bool *is_called)
{
    bool has_openmp = false, has_windows = false;

    for (uint32_t i = 0; i < trace->functions.count; i++) {
        if (!is_called[i])
            continue;
        if (omissions_of_function(trace, i) & OMITS_COMM)
            trace->reader->gaps |= GAP_MESSAGES_MISSING;
        has_openmp |= starts_with(trace->functions.items[i].name, "OpenMP ");
        has_windows |= trace->functions.items[i].role == OTF2_REGION_ROLE_RMA;
    }
    EACH (process, trace->processes) {
        if (has_windows)
            process->mpi_unseen = "EZTrace leaves out the calls that synchronise windows";
        if (has_openmp)
            *ARRAY_ADD(process->properties) =
                (struct property){PROPERTY_OPENMP_MISSING,
                                  "EZTrace does not say which regions ran, or who waited", NONE};
    }
}

void eztrace_survey(struct trace *trace)
{
    static const struct analysis analysis = {
        .events = EVENTS_MPI, .begin = begin, .enter = enter, .event = event, .merge = merge};
    struct survey survey = {xcalloc(trace->functions.count, sizeof(bool)),
                            xcalloc(trace->processes.count, sizeof(times))};

    trace_want_into(trace, &analysis, &survey);
    trace_read(trace);
    if (trace->rank_count > 1 && !align_ranks(trace, survey.meetings))
        trace->reader->gaps |= GAP_CLOCK_APART;
    find_length(trace);
    find_gaps(trace, survey.is_called);
    for (size_t i = 0; i < trace->processes.count; i++)
        free(survey.meetings[i].items);
    free(survey.meetings);
    free(survey.is_called);
}
