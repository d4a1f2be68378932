/* What the name of an MPI function says of how its calls wait. */
#ifndef TPROF_DIAGNOSIS_WAITS_ROLES_H
#define TPROF_DIAGNOSIS_WAITS_ROLES_H
#include "tools/tprof/diagnosis/waits/waits.h"

enum role {
    ROLE_MPI = 1 << 0,
    ROLE_INIT = 1 << 1,
    ROLE_FINALIZE = 1 << 2,
    ROLE_TEST = 1 << 3, /* a single call never waits */
    ROLE_SYNCHRONOUS = 1 << 4,
    ROLE_NEIGHBOURS = 1 << 5,
    ROLE_FILE = 1 << 6,
    ROLE_POLL = 1 << 7,         /* a loop of such calls waits */
    ROLE_PROBE = 1 << 8,        /* a poll that finds a message and leaves it to a later receive */
    ROLE_CLOCK = 1 << 9,        /* it may stand between the polls of a loop */
    ROLE_OFTEN_WAITS = 1 << 10, /* whenever it takes longer than it must */
};

enum sync_type {
    SYNC_NONE,
    SYNC_PROBE,
    /* Meetings of a communicator's members. Each type has an order of its own. */
    SYNC_POSTED,     /* a non-blocking collective */
    SYNC_COLLECTIVE, /* a blocking one that has no op of its own kind */
    SYNC_WINDOW,
    SYNC_FILE,
    SYNC_BRIDGE, /* it makes an inter-communicator, which its records do not name */
    SYNC_DONE,   /* the end of a non-blocking one */
    /* Epochs, named after their functions MPI_Win_… */
    SYNC_POST,
    SYNC_START,
    SYNC_COMPLETE,
    SYNC_WAIT,
    SYNC_LOCK,
    SYNC_FLUSH,
    SYNC_UNLOCK,
};

struct call_role {
    uint16_t flags; /* of enum role; 0 if the function is not of MPI */
    uint8_t sync;   /* the enum sync_type that the name implies */
    uint8_t kind;   /* its usual enum wait_kind, or WAIT_KINDS */
};

/* The name must be that of a function of MPI. The role lacks ROLE_MPI. */
struct call_role role_of(const char *name);

/* One for each function, to free. */
struct call_role *mpi_roles(const struct trace *trace);

/* How the calls of an MPI function wait, for those that have no ops. */
struct usual_wait {
    enum wait_kind kind;
    bool can_wait;
    bool is_likely; /* whenever it takes longer than it must */
};

/* The flags say whether its calls at that place complete receives, or else collectives. */
struct usual_wait usual_wait_of(struct call_role role, bool receives, bool ends_collectives);

#endif
