/* The steps of match_ops. Messages are paired by their order on a channel, and collectives by their
 * order on a communicator. A hole takes its place in that order without being paired. Where the
 * order cannot be known, nothing is paired, and `unmatched` counts what is left. */
#ifndef TPROF_DIAGNOSIS_WAITS_MATCH_H
#define TPROF_DIAGNOSIS_WAITS_MATCH_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* How well the order of a rank's messages is known, from best to worst. */
enum order {
    ORDER_EXACT,
    ORDER_UNCOUNTED, /* it was paused or lost events, and its trace has no holes for that */
    ORDER_UNKNOWN,
};

struct rank_order {
    enum order order;
    bool is_cut; /* its last messages may be missing */
    /* If several threads of a summed rank have records: when none of them is in a gap. */
    bool has_shared_order;
    struct spans shared;
};

struct matcher {
    struct mpi_run *run;
    bool is_threaded;         /* some rank calls MPI on several threads */
    struct rank_order *ranks; /* for each rank */
};

/* Numbers of ops. */
struct numbers {
    uint32_t *items;
    size_t count, capacity;
};

/* Some of the run's holes, in the order of their posting. */
struct hole_range {
    const struct hole *next, *end;
};

/* Adds the ops of a rank's threads that `wanted` picks, and moves `*next` past those threads. */
void gather_ops(const struct mpi_run *run, size_t *next, uint32_t rank, struct numbers *numbers,
                bool (*wanted)(const struct op *));
/* `numbers` must be in rising order. */
void sort_by_posting(const struct matcher *matcher, struct numbers *numbers);

/* The holes among the sends to `rank`, among its receives, or among its collectives. The first
 * include the doubtful sends, and the second the open receives. */
struct hole_range holes_of(const struct matcher *matcher, enum spool_unrecorded_kind kind,
                           uint32_t rank);
/* Takes the next hole of the range if it comes before the op `number`, and else returns NULL. */
const struct hole *hole_before(const struct matcher *matcher, struct hole_range *holes,
                               uint32_t number);

/* Whether the events of all the rank's threads are there at `time`, so that its order is known. */
bool has_order_at(const struct matcher *matcher, uint32_t rank, uint64_t time);

/* lane_counts.c: what one side has had on a lane (channels.h), as the sum over its threads. */
struct lane_count {
    uint64_t count, tags;
    uint32_t unknown; /* how many of the threads have not counted it */
};

/* The threads' parts in the counts of some lanes, which the caller numbers. */
struct lane_parts {
    struct map index;
    ARRAY(struct lane_count) all;
};

/* Adds a hole to the count, or lets a restart replace its thread's part. */
void count_in_lane(struct lane_parts *parts, uint32_t lane, struct lane_count *sum,
                   const struct hole *hole);
void free_lane_parts(struct lane_parts *parts);

/* match_lanes.c: pairs the messages to one rank of a summed run. They are in order of posting. */
void match_lanes(const struct matcher *matcher, uint32_t rank, const struct numbers *sends,
                 const struct numbers *receives);

/* requests.c: joins the requests that one thread starts and another completes, and leaves one hole
 * for each receive whose message has no record. */
void pair_requests(struct mpi_run *run);

/* match_messages.c and match_collectives.c */
void match_messages(const struct matcher *matcher);
void match_collectives(const struct matcher *matcher);

#endif
