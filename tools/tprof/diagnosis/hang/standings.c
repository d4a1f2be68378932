#include "tools/tprof/diagnosis/hang/standings.h"

#include "common/base/sort.h"
#include "common/format/mpi.h"

#include <math.h>
#include <signal.h>
#include <string.h>

/* A launcher takes up to two seconds to end all ranks, and a death is seen within half a second. */
#define LAUNCHER_SECONDS 3.0
#define MAX_NUMBERS 6

/* Reads the first `count` numbers of a list. */
static bool read_numbers(const char *text, uint64_t numbers[MAX_NUMBERS], size_t count)
{
    for (size_t i = 0; text != NULL && i < count; i++) {
        char *end;

        numbers[i] = strtoull(text, &end, 10);
        text = end != text ? end : NULL;
    }
    return text != NULL;
}

static uint32_t below(uint64_t number, size_t limit)
{
    return number < limit ? (uint32_t)number : NONE;
}

static uint32_t property_index(const struct location *location, const char *name, size_t limit)
{
    EACH (property, location->properties)
        if (strcmp(property->name, name) == 0)
            return below(property->index, limit);
    return NONE;
}

static uint32_t function_in(const struct trace *trace, const struct location *location,
                            const char *name)
{
    uint32_t region = property_index(location, name, trace->regions.count);

    return region != NONE ? trace->regions.items[region].function : NONE;
}

double standing_since(const struct location *location)
{
    uint64_t numbers[MAX_NUMBERS];

    return read_numbers(property_text(&location->properties, PROPERTY_STANDING), numbers, 2)
               ? (double)numbers[1] / 1e6
               : 0;
}

double standing_seen(const struct location *location)
{
    uint64_t numbers[MAX_NUMBERS];

    return read_numbers(property_text(&location->properties, PROPERTY_STANDING), numbers, 3)
               ? (double)numbers[2] / 1e6
               : 0;
}

bool has_standings(const struct trace *trace)
{
    const struct view *view = &trace->view;

    if (view->phase != NULL || (view->to > 0 && trace_ticks(trace, view->to) < trace->length))
        return false;
    EACH (location, trace->locations)
        if (location->rank < trace->rank_count &&
            property_text(&location->properties, PROPERTY_STANDING) != NULL)
            return true;
    return false;
}

static uint32_t comm_in(const struct trace *trace, uint64_t number)
{
    uint32_t comm = below(number, trace->comms.count);

    return comm != NONE && trace->comms.items[comm].paradigm == OTF2_PARADIGM_MPI ? comm : NONE;
}

static void read_operation(const struct trace *trace, const struct process *process,
                           const uint64_t *numbers, struct rank_standing *rank)
{
    uint32_t thread = below(numbers[1], process->end - process->first);
    struct operation operation = {.kind =
                                      numbers[0] < OPERATION_KINDS ? numbers[0] : OPERATION_UNKNOWN,
                                  .waiter = thread != NONE ? process->first + thread : NONE,
                                  .comm = comm_in(trace, numbers[2]),
                                  .peer = below(numbers[3], trace->rank_count),
                                  .tag = below(numbers[4], NONE),
                                  .collective = below(numbers[5], SPOOL_OPERATIONS)};

    if (operation.kind == OPERATION_SEND && operation.peer == NONE)
        operation.kind = OPERATION_UNKNOWN;
    *ARRAY_ADD(rank->operations) = operation;
}

static void read_property(const struct trace *trace, const struct process *process,
                          const struct property *property, struct rank_standing *rank)
{
    uint64_t n[MAX_NUMBERS];

    if (strcmp(property->name, PROPERTY_STANDING_OPERATION) == 0 &&
        read_numbers(property->text, n, 6)) {
        read_operation(trace, process, n, rank);
    } else if (strcmp(property->name, PROPERTY_STANDING_UNRECEIVED) == 0 &&
               read_numbers(property->text, n, 5) && comm_in(trace, n[0]) != NONE &&
               n[1] < trace->rank_count) {
        *ARRAY_ADD(rank->unreceived) =
            (struct unreceived){n[0], n[1], below(n[2], NONE), below(n[3], NONE), n[4]};
    } else if (strcmp(property->name, PROPERTY_STANDING_REACHED) == 0 &&
               read_numbers(property->text, n, 5)) {
        *ARRAY_ADD(rank->reached) = (struct reached){comm_in(trace, n[0]), (uint32_t)n[2],
                                                     (uint32_t)n[4], n[1] != 0, n[3] != 0};
    } else if (strcmp(property->name, PROPERTY_STANDING_SIGNAL) == 0 &&
               read_numbers(property->text, n, 1) && n[0] < NSIG) {
        rank->signal = (int)n[0];
    }
    rank->is_counted |= strcmp(property->name, PROPERTY_STANDING_COUNTED) == 0;
}

static struct thread_standing unknown_thread(uint32_t rank)
{
    return (struct thread_standing){rank, NONE, STANDING_UNKNOWN, NAN, NAN, 0, NONE, NONE, NONE};
}

/* A thread that has not called MPI has no `call`. */
static struct thread_standing read_thread(const struct trace *trace, uint32_t index,
                                          const uint32_t *sampled, bool *is_shared)
{
    const struct location *location = &trace->locations.items[index];
    struct thread_standing thread = unknown_thread(location->rank);
    uint64_t n[MAX_NUMBERS];

    thread.location = index;
    thread.state = STANDING_OUTSIDE;
    thread.function = function_in(trace, location, PROPERTY_LAST_FUNCTION);

    bool has_called = read_numbers(property_text(&location->properties, PROPERTY_STANDING), n, 5);

    if (has_called)
        thread.state = n[0] < STANDING_STATES ? n[0] : STANDING_UNKNOWN;
    if (thread.function == NONE && sampled != NULL && !is_in_mpi(&thread))
        thread.function = sampled[index];
    if (!has_called)
        return thread;
    thread.since = (double)n[1] / 1e6;
    thread.seen = (double)n[2] / 1e6;
    thread.longest = (double)n[3] / 1e6;
    thread.call = function_in(trace, location, PROPERTY_STANDING_CALL);
    thread.site = property_index(location, PROPERTY_STANDING_SITE, trace->sites.count);
    *is_shared |= n[4] != 0;
    return thread;
}

/* Unless threads may call MPI side by side, the one that called it last stands for all. If they
 * may, so does each that is not idle. */
static void read_threads(struct standings *standings, uint32_t number, const uint32_t *sampled,
                         const bool *idle)
{
    const struct process *process = &standings->trace->processes.items[number];
    struct rank_standing *rank = &standings->ranks[number];
    struct thread_standing latest = unknown_thread(number);
    bool is_shared = false;

    rank->first = standings->threads.count;
    rank->end = NAN;
    for (uint32_t i = process->first; i < process->end; i++) {
        struct thread_standing thread = read_thread(standings->trace, i, sampled, &is_shared);

        rank->end = fmax(rank->end, thread.seen);
        if (thread.call != NONE && (latest.call == NONE || thread.since > latest.since))
            latest = thread;
    }
    *ARRAY_ADD(standings->threads) = latest;
    for (uint32_t i = process->first; is_shared && i < process->end; i++) {
        struct thread_standing thread = read_thread(standings->trace, i, sampled, &is_shared);

        if (i != latest.location && standings->trace->locations.items[i].kind == LOCATION_THREAD &&
            (is_in_mpi(&thread) || idle == NULL || !idle[i]))
            *ARRAY_ADD(standings->threads) = thread;
    }
    rank->stop = standings->threads.count;
}

static bool is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT;
}

/* `last` is when any rank was last seen. */
static enum fate fate_of(const struct standings *standings, uint32_t number, double last)
{
    const struct trace *trace = standings->trace;
    const struct rank_standing *rank = &standings->ranks[number];
    const struct thread_standing *thread = &standings->threads.items[rank->first];
    const char *call = thread->call != NONE ? trace->functions.items[thread->call].name : "";
    const char *state =
        property_text(&trace->processes.items[number].properties, PROPERTY_STATE) ?: "";
    bool has_died = strcmp(state, "died") == 0;
    bool is_early = rank->end + LAUNCHER_SECONDS < last;

    if (strcmp(call, "MPI_Abort") == 0)
        return FATE_ABORTED;
    if (strcmp(state, "exited") == 0)
        return FATE_EXITED;
    /* To get core files, users abort ranks that have long been waiting. */
    if (has_died && is_crash(rank->signal) &&
        (is_early || !is_in_mpi(thread) || thread->seen - thread->since < 1))
        return FATE_CRASHED;
    if (strcmp(call, "MPI_Finalize") == 0)
        return is_in_mpi(thread) ? FATE_FINALIZING : FATE_FINALIZED;
    return has_died && is_early ? FATE_DIED : FATE_LIVING;
}

struct standings standings_read(const struct trace *trace, const uint32_t *sampled,
                                const bool *idle)
{
    struct standings standings = {trace, trace->rank_count,
                                  xcalloc(trace->rank_count, sizeof *standings.ranks), .end = NAN};
    double last = NAN;

    for (uint32_t number = 0; number < trace->rank_count; number++) {
        const struct process *process = &trace->processes.items[number];
        const char *cpu_seconds = property_text(&process->properties, PROPERTY_CPU_SECONDS);

        standings.ranks[number].cpu_seconds = cpu_seconds != NULL ? strtod(cpu_seconds, NULL) : NAN;
        EACH (property, process->properties)
            read_property(trace, process, property, &standings.ranks[number]);
        read_threads(&standings, number, sampled, idle);
        last = fmax(last, standings.ranks[number].end);
    }
    for (uint32_t number = 0; number < trace->rank_count; number++) {
        struct rank_standing *rank = &standings.ranks[number];

        rank->fate = fate_of(&standings, number, last);
        if (rank->fate == FATE_LIVING &&
            standings.threads.items[rank->first].state != STANDING_POLLING)
            standings.end = fmin(standings.end, rank->end);
    }
    standings.end = fmin(standings.end, last);
    return standings;
}

bool stands_outside_mpi(const struct standings *standings, uint32_t number)
{
    const struct rank_standing *rank = &standings->ranks[number];

    for (uint32_t i = rank->first; i < rank->stop; i++)
        if (is_in_mpi(&standings->threads.items[i]))
            return false;
    return !is_finished(rank);
}

uint32_t busiest_rank(const struct standings *standings)
{
    uint32_t busiest = 0;

    for (uint32_t number = 1; number < standings->rank_count; number++)
        if (standings->ranks[number].cpu_seconds > fmax(0, standings->ranks[busiest].cpu_seconds))
            busiest = number;
    return busiest;
}

void standings_free(struct standings *standings)
{
    for (uint32_t number = 0; number < standings->rank_count; number++) {
        free(standings->ranks[number].operations.items);
        free(standings->ranks[number].unreceived.items);
        free(standings->ranks[number].reached.items);
    }
    free(standings->ranks);
    free(standings->threads.items);
}
