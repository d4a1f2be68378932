/* The MPI calls of a whole run, which the steps of waits_analysis keep in memory. A call has an op
 * for each message or collective that it starts or completes. A call takes 16 bytes and an op 8,
 * so that a hundred million events fit in 1 GiB. */
#ifndef TPROF_DIAGNOSIS_WAITS_CALLS_H
#define TPROF_DIAGNOSIS_WAITS_CALLS_H
#include "common/base/map.h"
#include "common/base/sort.h"
#include "common/format/channels.h"
#include "tools/tprof/diagnosis/waits/roles.h"
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/reader/summed.h"

#define MAX_CALLS ((1U << 27) - 1)
#define MAX_PLACES ((1U << 25) - 1)

struct mpi_call {
    uint64_t enter;
    uint32_t duration; /* or, if `is_long`, an index of its thread's long_durations */
    uint32_t place : 25;
    uint32_t is_file : 1;      /* its time is file I/O, as far as it does not wait */
    uint32_t began_in_gap : 1; /* so that `enter` is not its true entry */
    uint32_t ends_in_gap : 1;
    uint32_t is_long : 1;
    uint32_t can_wait : 1;       /* false for a single MPI_Test and the like */
    uint32_t is_synchronous : 1; /* its sends end only once they are received */
    uint32_t is_awaited : 1;     /* used by the replay */
};

enum op_kind {
    OP_VOID,
    /* `link` is a channel of the thread. Matching turns it into the partner's op, or NONE. */
    OP_SEND,
    OP_ISEND,
    OP_RECV,
    OP_IRECV,
    /* `link` is the op that started the request, or NONE. */
    OP_SEND_DONE,
    OP_RECV_DONE,
    OP_FREED_DONE, /* of a receive that the program had freed, so that no call waits for it */
    /* `link` is a channel. Matching turns it into the collective's instance. */
    OP_BARRIER,
    OP_NXN,
    OP_BROADCAST_ROOT,
    OP_BROADCAST,
    OP_REDUCE_ROOT,
    OP_REDUCE,
    OP_IDLE_MEMBER, /* on an inter-communicator, a member of the root's group that is not the root
                     */
    OP_SYNC,        /* `link` is a struct sync */
};

/* A call that can wait, but whose partners the trace does not count as it counts those of messages
 * and blocking collectives. syncs.c collects these, and match_syncs finds what they wait for. */
struct sync {
    uint32_t op;
    uint32_t scope; /* the communicator of a meeting, and else the window; NONE if unknown */
    uint32_t peer; /* a root, a lock's target, an epoch's group, or the function called on a file */
    uint32_t end;  /* the sync that completes it or releases its lock, or NONE */
    uint32_t awaited;   /* the op that it waits for, or NONE */
    uint32_t needed;    /* the op that it would wait for on an ideal network, or NONE */
    uint32_t instance;  /* of the meeting, or NONE */
    uint8_t type, kind; /* enum sync_type and enum wait_kind */
    bool is_known : 1;  /* all that it could wait for is in the trace */
    bool needs_all : 1; /* members of `instance`, on an ideal network */
    bool is_among_neighbours : 1, is_exclusive : 1, moves_data : 1;
};

typedef ARRAY(struct sync) sync_array;

/* Ops are numbered through all threads. */
struct op {
    uint32_t link;
    uint32_t call : 27;
    uint32_t kind : 4;
    uint32_t is_tiny : 1;
};

/* Messages on one channel arrive in the order of their sending. For a collective, `peer` is the
 * root and `tag` is the operation. */
struct channel {
    uint32_t comm, peer, tag;
};

struct mpi_thread {
    uint32_t location, rank;
    uint32_t first_op;
    bool has_holes;
    uint64_t before_init; /* UINT64_MAX without that call, like the next two */
    uint64_t after_init, before_finalize;
    uint64_t resumed; /* the end of a pause that it began with, or 0 */
    uint64_t paused;  /* the start of a pause that it ends with, or UINT64_MAX */
    ARRAY(struct mpi_call) calls;
    ARRAY(uint64_t) long_durations;
    ARRAY(struct op) ops; /* in the order of their calls */
    ARRAY(struct channel) channels;
    ARRAY(uint64_t) bytes; /* for each op that ends a receive, if the messages are visited */
};

/* One call of a collective, by all members of its communicator. */
struct instance {
    uint32_t latest, root; /* ops; `root` is NONE if there is none */
    uint32_t members;      /* 0 if some are missing or disagree */
};

/* A request's start or end whose other half is on another thread, or nowhere. */
struct unpaired_request {
    uint64_t request, time;
    uint32_t rank, op;
    enum event_kind kind;
    struct channel channel;
};

/* Messages or collectives that took place, or may have, but have no ops. They keep their place in
 * the order of their channel. */
struct hole {
    uint64_t time; /* `time` and `op` say where: before that op, in a call that begins then */
    uint32_t op, rank, location;
    uint64_t count, request; /* `request` is 0 for none */
    enum spool_unrecorded_kind kind;
    struct channel channel; /* NONE stands for any */
    /* A restart follows a gap, and has all that its thread has had on a lane (channels.h) so far.
     */
    bool is_restart, is_counted;
    uint64_t tags;
};

/* The indexes of the attributes that describe a hole, and of TPROF::FREED. */
struct hole_attributes {
    uint32_t kind, comm, peer, tag, request, freed, tags, overtaken;
};

/* A time for which all threads have their events. Its `ends` count `weights` times more. */
struct sample_window {
    struct span span, ends[2];
    double weights[2];
};

/* What the calls say of a thread that its call paths do not. Times are those in the window. */
struct thread_notes {
    double file_time, file_wait; /* in MPI's calls on files, and the waiting among that */
    /* Its processor time as a share of the most that a thread of its rank has, and as a share of
     * its own life. They are NAN if unknown, and 0 for a thread that MPI has started. */
    double cpu_share, cpu_use;
    struct spans spins; /* the loops of polls that count as one call each */
    double spin_ratio;  /* their time between polls, for each tick in any poll */
    double summed_spin; /* what that makes of the polls in the totals */
};

struct mpi_run {
    struct waits waits; /* first, so that a pointer to the run is one to the result */
    const struct trace *trace;
    struct call_role *roles; /* for each function */
    uint8_t *activities;     /* for each function: its enum thread_activity */
    bool too_large, only_messages, is_summed;
    message_visitor *visit;
    void *visit_context;
    struct map place_index;
    ARRAY(struct mpi_thread) threads; /* each rank's main thread, and its others that call MPI */
    uint32_t op_count;
    ARRAY(struct unpaired_request) unpaired;
    struct hole_attributes attributes;
    uint32_t handle_attribute;
    ARRAY(struct hole) holes;
    sync_array syncs; /* in the order of their ops */
    ARRAY(struct instance) instances;
    ARRAY(struct wait_sample) samples;
    struct thread_notes *notes;          /* for each location */
    ARRAY(struct sample_window) windows; /* within the window of `waits` */
    struct estimate *estimate;           /* while the waits are estimated, else NULL */
};

/* One of the waits that stand for a cause. The two threads were last in step at `since`. */
struct wait_sample {
    uint32_t cause, waiter, late; /* the last two are locations */
    uint64_t since, waiter_arrives, late_arrives;
    double weight;
};

static inline uint64_t call_leave(const struct mpi_thread *thread, const struct mpi_call *call)
{
    return call->enter +
           (call->is_long ? thread->long_durations.items[call->duration] : call->duration);
}

static inline bool is_collective(const struct op *op)
{
    return op->kind >= OP_BARRIER && op->kind != OP_SYNC;
}

/* An op, with its thread and its call. */
struct op_at {
    struct mpi_thread *thread;
    struct op *op;
    struct mpi_call *call;
};

static inline struct op_at find_op(const struct mpi_run *run, uint32_t number)
{
    struct mpi_thread *thread = run->threads.items;

    for (size_t count = run->threads.count; count > 1; count -= count / 2)
        thread += thread[count / 2].first_op <= number ? count / 2 : 0;

    struct op *op = &thread->ops.items[number - thread->first_op];

    return (struct op_at){thread, op, &thread->calls.items[op->call]};
}

static inline bool ends_request(const struct op *op)
{
    return op->kind == OP_SEND_DONE || op->kind == OP_RECV_DONE || op->kind == OP_FREED_DONE;
}

/* The op on the other side of a message, or NONE. */
static inline uint32_t partner_of(const struct mpi_run *run, const struct op *op)
{
    return ends_request(op) && op->link != NONE ? find_op(run, op->link).op->link : op->link;
}

/* The latest stretch of a location's events that begins by `time`. */
static inline struct span stretch_at(const struct trace *trace, uint32_t location, uint64_t time)
{
    struct stretches all = location_stretches(trace, location);
    struct span found = {0, UINT64_MAX};

    EACH (stretch, all)
        if (stretch->begin <= time)
            found = (struct span){stretch->begin, stretch->end};
    return found;
}

/* How much of a time that has events lies in the view. That is rounded as the totals are, but they
 * do not know when a phase ran. */
static inline uint64_t event_time_in_view(const struct mpi_run *run, uint32_t rank, uint64_t begin,
                                          uint64_t end)
{
    return (run->trace->view.phase != NULL ? trace_event_time_in_view
                                           : trace_time_in_view)(run->trace, rank, begin, end);
}

/* How much of it lies in the window too. */
static inline uint64_t time_in_window(const struct mpi_run *run, uint32_t rank, uint64_t begin,
                                      uint64_t end)
{
    struct span inside = overlap(run->waits.window, (struct span){begin, end});

    return event_time_in_view(run, rank, inside.begin, inside.end);
}

/* windows.c */
void find_windows(struct mpi_run *run);
uint64_t time_in_windows(const struct mpi_run *run, uint32_t rank, struct span span);

/* How much of the run a time with events stands for. */
static inline uint64_t weighted_time(const struct mpi_run *run, uint32_t rank, uint64_t begin,
                                     uint64_t end)
{
    return run->is_summed ? time_in_windows(run, rank, (struct span){begin, end})
                          : time_in_window(run, rank, begin, end);
}

/* Rounded, and 0 where a damaged result gives no such number. */
static inline uint64_t scaled(uint64_t amount, double factor)
{
    double product = (double)amount * factor + 0.5;

    return factor == 1 ? amount : product >= 0 && product < 0x1p63 ? (uint64_t)product : 0;
}

/* calls.c: the first pass. */
bool is_finalize(const struct mpi_run *run, const struct mpi_thread *thread,
                 const struct mpi_call *call);
/* Returns the index of a place, which is added if it is new. */
uint32_t place_at(struct mpi_run *run, uint32_t path, uint32_t site);
void *begin_calls(void *run, const struct cursor *at);
void enter_call(void *local, const struct cursor *at, const struct frame *frame);
void leave_call(void *local, const struct cursor *at, const struct frame *frame);
void see_record(void *local, const struct cursor *at, const struct event *event);
void merge_calls(void *run, void *local, const struct cursor *at);
void free_thread(struct mpi_thread *thread);

/* match.c and the files of match.h */
void match_ops(struct mpi_run *run);
void match_syncs(struct mpi_run *run);
void visit_matches(const struct mpi_run *run);

/* find_wait.c */
struct wait {
    enum wait_kind kind;
    uint64_t end;      /* the call's entry if it does not wait */
    struct op_at late; /* what it waits for */
};

/* The op that `op` must wait for, or NONE. It sets `*kind` for an op that can wait. */
uint32_t awaited_by(const struct mpi_run *run, const struct op *op, enum wait_kind *kind);
/* The wait of the call that has the thread's ops from `first` up to `end`. */
struct wait wait_of(const struct mpi_run *run, const struct mpi_thread *thread, size_t first,
                    size_t end);

/* Whether all that those ops could wait for is in the trace. */
bool has_partners(const struct mpi_run *run, const struct mpi_thread *thread, size_t first,
                  size_t end);

/* Whether the waits of a call with those ops are known, so that it can stand for others. */
static inline bool is_sample(const struct mpi_run *run, const struct mpi_thread *thread,
                             const struct mpi_call *call, size_t first, size_t end)
{
    return !call->began_in_gap && !call->ends_in_gap && has_partners(run, thread, first, end);
}

/* critical_path.c */
void walk_critical_path(struct mpi_run *run);
/* Lists the critical path by call path and by function. `paths` has a row for the time outside any
 * call, then one for each call path, whose `mean` is still the sum over `threads` threads. */
void list_critical_path(struct mpi_run *run, critical_rows paths, size_t threads);

/* ideal_network.c: returns the window's length on an ideal network. It overwrites the calls' times.
 */
double replay_ideally(struct mpi_run *run);

/* workers.c */
void note_processor_times(struct mpi_run *run);
void see_team_event(enum team_part *part, const struct event *event);
/* Completes a thread's times, which so far are those of its call paths, and says whether it works.
 * `recorded` is the part of its busy time that lies in recorded functions. */
void judge_thread(struct mpi_run *run, uint32_t location, uint64_t recorded);

/* blame.c: the second pass. */
struct path_kind {
    bool in_mpi, in_parallel, is_idle, in_io;
};

struct path_kind kind_below(const struct mpi_run *run, struct path_kind caller, uint32_t function);
void blame_functions(struct mpi_run *run, struct trace *trace);

#endif
