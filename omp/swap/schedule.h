/* Shares out the iterations of a team's loops after the swap, in the chunks that libgomp would
 * make. libomp takes thirty times as long for a chunk if it was built with assertions, as Debian's
 * is, and it runs no iteration of an unsigned loop that counts down. */
#ifndef TPROF_OMP_SWAP_SCHEDULE_H
#define TPROF_OMP_SWAP_SCHEDULE_H
#include "omp/swap/iterations.h"
#include "omp/swap/waiting.h"

#include <stddef.h>

/* The numbers are those of omp_sched_t. */
enum loop_schedule {
    SCHEDULE_RUNTIME,
    SCHEDULE_STATIC,
    SCHEDULE_DYNAMIC,
    SCHEDULE_GUIDED,
};

struct loop_plan {
    struct iterations iterations;
    uint64_t chunk_size; /* 0 if the program gave none */
    enum loop_schedule schedule;
    bool is_ordered;
};

/* What the members of a team share of one loop. The loops of a team form a ring, which grows when a
 * member is a whole round ahead of another. */
struct shared_loop {
    struct loop_plan plan;
    struct shared_loop *next;
    _Atomic bool is_next_ready; /* `next` holds the team's next loop */
    bool is_in_use;
    _Atomic uint32_t departures; /* the members that have gone on to the next loop */

    /* These two change often, so they have a cache line to themselves. */
    _Alignas(64) _Atomic uint64_t taken; /* chunks if the schedule is dynamic, else iterations */
    struct turns turns;                  /* numbered like the iterations */
};

struct team_loops {
    struct shared_loop first[2]; /* enough for loops that end with a barrier */
    mutex_word lock;             /* guards the ring */
};

/* One thread's view of its team's loops. */
struct member {
    struct team_loops *team;
    struct shared_loop *loop; /* the last that it began; NULL before the first */
    struct loop_plan plan;
    uint32_t index, team_size;
    uint64_t chunk_count;
    uint64_t next_static_chunk;
    struct chunk chunk; /* empty until it has taken one */
};

/* Returns memory that is aligned for a loop. Without it the program ends, as it does in libgomp. */
void *allocate_or_exit(size_t size);

void team_loops_init(struct team_loops *team);
void team_loops_free(struct team_loops *team);

/* Takes the member to its team's next loop. The plan of the first member to get there counts. */
void loop_begin(struct member *member, const struct loop_plan *plan);
/* Sets the member's chunk to its next one. Returns false if there is none. */
bool loop_take_chunk(struct member *member);

#endif
