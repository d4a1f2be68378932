/* Where the ranks stood when they were killed or read, as the properties TPROF::STANDING… have it.
 * Times are seconds since the first event. Every index is valid, or NONE. */
#ifndef TPROF_DIAGNOSIS_HANG_STANDINGS_H
#define TPROF_DIAGNOSIS_HANG_STANDINGS_H
#include "common/format/standing.h"
#include "tools/tprof/reader/trace.h"

/* One that has not ended. A wildcard is NONE. */
struct operation {
    enum operation_kind kind;
    uint32_t waiter; /* the location of the thread that waits for it */
    uint32_t comm;
    uint32_t peer;       /* or the root */
    uint32_t tag;        /* or its number among the collectives or meetings */
    uint32_t collective; /* enum spool_operation, if all members take part alike */
    bool is_matched;     /* its partner has been posted; see matching.h */
};

/* Messages to a rank that no finished receive has taken. */
struct unreceived {
    uint32_t comm, sender, tag_class, tag;
    uint64_t count;
};

/* How many collectives or meetings a rank has begun on a communicator, or on any other for NONE. */
struct reached {
    uint32_t comm, count, history;
    bool is_of_meetings, is_stale;
};

/* From FATE_FINALIZING on, a rank will never communicate again. */
enum fate {
    FATE_LIVING, /* it is running, or was killed with the others */
    FATE_FINALIZING,
    FATE_FINALIZED,
    FATE_EXITED,
    FATE_DIED, /* well before the others */
    FATE_ABORTED,
    FATE_CRASHED,
};

struct rank_standing {
    enum fate fate;
    int signal; /* that ended it, or 0 */
    bool is_counted;
    double end;           /* when it was last seen, or NAN */
    double cpu_seconds;   /* in all its life, or NAN */
    uint32_t first, stop; /* its threads; there is at least one */
    ARRAY(struct operation) operations;
    ARRAY(struct unreceived) unreceived;
    ARRAY(struct reached) reached;
};

/* A thread that may call MPI. */
struct thread_standing {
    uint32_t rank, location;
    enum standing_state state;
    double since, seen, longest; /* the first two may be NAN */
    uint32_t call, site;         /* of its open or else its latest MPI call */
    uint32_t function;           /* the program's innermost */
};

struct standings {
    const struct trace *trace;
    uint32_t rank_count;
    struct rank_standing *ranks;
    ARRAY(struct thread_standing) threads;
    double end; /* when the first of the living ranks was last seen */
};

/* Whether the trace has any of this, and the view includes the run's end. */
bool has_standings(const struct trace *trace);

/* `sampled` has, for each location, the function of its last samples or NONE, which counts outside
 * MPI. `idle` says whether its thread cannot call MPI of its own accord. Either may be NULL. */
struct standings standings_read(const struct trace *trace, const uint32_t *sampled,
                                const bool *idle);
void standings_free(struct standings *standings);

/* Whether a rank lives, and none of its threads is in MPI. */
bool stands_outside_mpi(const struct standings *standings, uint32_t number);

/* The rank with the most processor time. */
uint32_t busiest_rank(const struct standings *standings);

/* When a location's thread last made progress in MPI, or 0. */
double standing_since(const struct location *location);
/* When it was last seen, or 0. */
double standing_seen(const struct location *location);

static inline bool is_finished(const struct rank_standing *rank)
{
    return rank->fate >= FATE_FINALIZING;
}

static inline bool is_in_mpi(const struct thread_standing *thread)
{
    return thread->state != STANDING_OUTSIDE && thread->state != STANDING_UNKNOWN;
}

static inline bool is_message(const struct operation *operation)
{
    return operation->kind <= OPERATION_PROBE;
}

static inline bool is_meeting(const struct operation *operation)
{
    return operation->kind == OPERATION_WINDOW_MEETING || operation->kind == OPERATION_FILE_MEETING;
}

#endif
