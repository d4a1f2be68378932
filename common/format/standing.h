/* Where a thread stands in MPI. The adapter keeps this current in the header of the thread's
 * buffer, so that it is right whenever the process is killed or read, and takes no room among the
 * events. It is stored in spools: add, never renumber. */
#ifndef TPROF_FORMAT_STANDING_H
#define TPROF_FORMAT_STANDING_H
#include <stdint.h>

/* What a rank can wait for. Archives hold these numbers too. */
enum operation_kind {
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_PROBE,
    OPERATION_COLLECTIVE,
    OPERATION_POSTED_COLLECTIVE,
    /* A "meeting" is a collective call on a window or a file. Those of one communicator are
     * numbered together, apart from its other collectives. */
    OPERATION_WINDOW_MEETING,
    OPERATION_FILE_MEETING,
    OPERATION_UNKNOWN, /* a request of which nothing is known */
    OPERATION_KINDS
};

/* The peer is a world rank, and a wildcard is SPOOL_MPI_NONE. A meeting's tag is its number. */
struct spool_awaited {
    uint32_t kind, comm, peer, tag;
};

#define STANDING_AWAITED 3
#define STANDING_REQUESTS 30

/* A "poll" is a test or a probe that does not block and finds nothing. Polls and calls such as
 * MPI_Wtime are no progress. All zeros is a thread that has made no MPI call. */
struct spool_standing {
    uint64_t entered; /* when the latest call began */
    uint64_t left;    /* when the latest call ended that was progress */
    uint64_t longest; /* the most ticks from one such end to the next */
    /* When the polls began between which the thread has done no work, or 0; when the last ended. */
    uint64_t first_poll, last_poll;
    /* The code address to which a blocking call of the C library returns that is open, or 0. */
    uint64_t blocked_at;
    uint32_t region;    /* of the latest call, with its site */
    uint8_t is_shared;  /* other threads may call MPI meanwhile */
    uint8_t needs_all;  /* the call waits for all of its requests, and not for any one */
    uint8_t is_watched; /* the polls have lasted long enough for their requests to be looked up */
    uint8_t unused;
    /* What the open call or the polls wait for. A count beyond its array's length says that the
     * array is not valid. A request is given by the lower half of its id. */
    uint32_t awaited_count, request_count;
    struct spool_awaited awaited[STANDING_AWAITED];
    uint32_t requests[STANDING_REQUESTS];
};

/* The first number of TPROF::STANDING. */
enum standing_state {
    STANDING_OUTSIDE,  /* in the program's own code */
    STANDING_FOR_ALL,  /* in a call that needs all of its operations */
    STANDING_FOR_ANY,  /* in a call that needs one of them */
    STANDING_FOR_SOME, /* in a call that needs all of some of them; which is not known */
    STANDING_POLLING,
    STANDING_UNKNOWN, /* recording was paused */
    STANDING_STATES
};

#endif
