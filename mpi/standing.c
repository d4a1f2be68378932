#include "mpi/standing.h"

#include "common/base/bounds.h"

#include <string.h>
#include <sys/resource.h>

/* A loop of polls is first looked at after this part of a second, and then at this interval. */
#define FIRST_LOOK_DIVISOR 50
#define LOOK_DIVISOR 4
#define POLLS_WITH_REQUESTS 4096
/* A loop does no work if it takes no more time than this between two polls, for each sleep, and for
 * each other switch of threads, as when MPI yields the processor. */
#define IDLE_NS_PER_POLL 500
#define IDLE_NS_PER_SLEEP 100000
#define IDLE_NS_PER_SWITCH 10000

/* The polls since the last look at their loop, and the thread's use of the processor until then. */
static TPROF_THREAD_LOCAL struct {
    uint64_t next_look, count, ticks_between;
    uint64_t cpu_us, sleeps, switches;
} polls;

static uint64_t ticks_per_second(void)
{
    static uint64_t rate;

    if (UNLIKELY(LOAD(rate) == 0))
        STORE(rate, most_of(tprof_ticks_per_second(), 1000));
    return LOAD(rate);
}

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

/* A thread that works between its polls is not waiting, so its wait then begins anew. Its work is
 * at most the time between the polls, and at most its processor time. */
__attribute__((cold, noinline)) static void look_at_polls(struct spool_standing *standing)
{
    struct rusage usage = {0};
    bool is_known = getrusage(RUSAGE_THREAD, &usage) == 0;
    uint64_t cpu_us = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
    uint64_t sleeps = (uint64_t)usage.ru_nvcsw, switches = (uint64_t)usage.ru_nivcsw;
    uint64_t work_us =
        least_of(cpu_us - polls.cpu_us, polls.ticks_between * 1000 / (ticks_per_second() / 1000));
    uint64_t idle_ns = polls.count * IDLE_NS_PER_POLL +
                       (sleeps - polls.sleeps) * IDLE_NS_PER_SLEEP +
                       (switches - polls.switches) * IDLE_NS_PER_SWITCH;

    /* Nothing is known of the time before the first look. */
    if (!is_known || !standing->is_watched || work_us > idle_ns / 1000)
        standing->first_poll = standing->last_poll;
    standing->is_watched = true;
    polls.next_look = standing->last_poll + ticks_per_second() / LOOK_DIVISOR;
    polls.count = polls.ticks_between = 0;
    polls.cpu_us = cpu_us;
    polls.sleeps = sleeps;
    polls.switches = switches;
}

void standing_add_poll(struct spool_standing *standing, uint64_t end)
{
    if (standing->first_poll == 0) {
        standing->first_poll = standing->entered;
        polls.next_look = end + ticks_per_second() / FIRST_LOOK_DIVISOR;
    }
    polls.count++;
    polls.ticks_between += standing->entered - standing->last_poll;
    standing->last_poll = end;
    if (UNLIKELY(end >= polls.next_look))
        look_at_polls(standing);
}

bool standing_takes_requests(void)
{
    return polls.count < POLLS_WITH_REQUESTS;
}

enum call_manner manner_of(const char *function)
{
    static const struct {
        const char *name;
        enum call_manner manner;
    } manners[] = {
        {"MPI_Iprobe", MANNER_POLLS},
        {"MPI_Improbe", MANNER_POLLS},
        {"MPI_Test", MANNER_POLLS},
        {"MPI_Testall", MANNER_POLLS},
        {"MPI_Testany", MANNER_POLLS},
        {"MPI_Testsome", MANNER_POLLS},
        {"MPI_Request_get_status", MANNER_POLLS},
        {"MPI_Wtime", MANNER_LOCAL},
        {"MPI_Wtick", MANNER_LOCAL},
        {"MPI_Comm_rank", MANNER_LOCAL},
        {"MPI_Comm_size", MANNER_LOCAL},
        {"MPI_Finalized", MANNER_LOCAL},
        {"MPI_Initialized", MANNER_LOCAL},
    };

    for (size_t i = 0; i < sizeof manners / sizeof *manners; i++)
        if (strcmp(function, manners[i].name) == 0)
            return manners[i].manner;
    return MANNER_ORDINARY;
}

/* Probes for more things than there is room for become one with wildcards. */
void await_probe(const struct mpi_call *call, MPI_Comm comm, int peer, int tag)
{
    struct spool_standing *standing = call->standing;
    struct spool_awaited probe, *same_comm = NULL;

    if (standing == NULL || standing->awaited_count > STANDING_AWAITED ||
        !describe_message(OPERATION_PROBE, comm, peer, tag, &probe))
        return;
    for (uint32_t i = 0; i < standing->awaited_count; i++) {
        struct spool_awaited *known = &standing->awaited[i];

        if (known->comm != probe.comm)
            continue;
        if ((known->peer == probe.peer || known->peer == SPOOL_MPI_NONE) &&
            (known->tag == probe.tag || known->tag == SPOOL_MPI_NONE))
            return;
        same_comm = known;
    }
    if (standing->awaited_count < STANDING_AWAITED) {
        standing->awaited[standing->awaited_count++] = probe;
    } else if (same_comm != NULL) {
        same_comm->peer = same_comm->peer == probe.peer ? probe.peer : SPOOL_MPI_NONE;
        same_comm->tag = same_comm->tag == probe.tag ? probe.tag : SPOOL_MPI_NONE;
    } else {
        standing->awaited_count++;
    }
}
