/* Tests the diagnosis of seeded random schedules against a model that applies the definitions by
 * brute force. */
#include "test/support/random.h"
#include "test/tprof/support.h"

#include <stdio.h>
#include <string.h>

#define MAX_RANKS 6
#define MAX_CALLS 600
#define MAX_REQUESTS 3
#define FUNCTIONS 3

enum kind {
    LATE_SENDER,
    LATE_RECEIVER,
    BARRIER,
    NXN,
    BROADCAST,
    REDUCE,
    NO_WAIT
};

static const char *const KINDS[] = {"late_sender", "late_receiver",  "wait_at_barrier",
                                    "wait_at_nxn", "late_broadcast", "early_reduce"};
static const char *const WORK[FUNCTIONS] = {"f", "g", "h"};

enum record {
    SEND,
    RECV,
    ISEND,
    IRECV_REQUEST,
    ISEND_COMPLETE,
    IRECV,
    COLLECTIVE
};

/* An MPI call, with the function that runs before it and the other calls that it awaits. */
struct call {
    uint32_t rank;
    const char *name, *work;
    uint64_t start, enter, leave, ideal;
    size_t record_count, awaited_count;
    struct written {
        enum record record;
        struct message message;
        uint64_t request;
        OTF2_CollectiveOp op;
    } records[MAX_REQUESTS];
    struct awaited {
        const struct call *call;
        enum kind kind;
        bool holds_back; /* the call must wait even on an ideal network */
    } awaited[MAX_RANKS];
};

struct schedule {
    uint64_t seed, requests;
    uint32_t ranks, reversed[MAX_RANKS];
    size_t counts[MAX_RANKS];
    struct call calls[MAX_RANKS][MAX_CALLS];
};

static uint32_t pick(struct schedule *schedule, uint32_t bound)
{
    return random_below(&schedule->seed, bound);
}

/* Returns a later time whose remainder by MAX_RANKS is the rank, so that no two ranks ever tie. */
static uint64_t later(struct schedule *schedule, uint32_t rank, uint64_t time, uint32_t most)
{
    return (time / MAX_RANKS + 1 + pick(schedule, most)) * MAX_RANKS + rank;
}

static struct call *add_call(struct schedule *schedule, uint32_t rank, const char *name)
{
    size_t index = schedule->counts[rank]++;
    struct call *call = &schedule->calls[rank][index];

    *call = (struct call){rank, name, WORK[pick(schedule, FUNCTIONS)],
                          .start = index > 0 ? call[-1].leave : 0};
    call->enter = later(schedule, rank, call->start, 40);
    call->leave = later(schedule, rank, call->enter, 15);
    return call;
}

static void add_record(struct call *call, struct written written)
{
    call->records[call->record_count++] = written;
}

static void add_awaited(struct schedule *schedule, struct call *call, struct awaited awaited)
{
    call->awaited[call->awaited_count++] = awaited;
    if (call->leave <= awaited.call->enter && (awaited.holds_back || pick(schedule, 2)))
        call->leave = later(schedule, call->rank, awaited.call->enter, 5);
}

static void add_blocking(struct schedule *schedule, uint32_t from, uint32_t to,
                         struct message message)
{
    bool synchronous = pick(schedule, 3) == 0;
    struct call *send = add_call(schedule, from, synchronous ? "MPI_Ssend" : "MPI_Send");
    struct call *receive = add_call(schedule, to, "MPI_Recv");

    add_record(send, (struct written){SEND, .message = {to, message.tag, message.comm, 8}});
    add_record(receive, (struct written){RECV, .message = {from, message.tag, message.comm, 8}});
    add_awaited(schedule, send, (struct awaited){receive, LATE_RECEIVER, synchronous});
    add_awaited(schedule, receive, (struct awaited){send, LATE_SENDER, true});
}

/* Adds several messages in either direction on one channel. Each side completes all of its requests
 * in one call, in reverse order. */
static void add_exchange(struct schedule *schedule, const uint32_t pair[2], struct message message)
{
    struct call *posts[MAX_REQUESTS][2];
    uint32_t count = 1 + pick(schedule, MAX_REQUESTS);

    for (uint32_t i = 0; i < count; i++)
        for (uint32_t side = 0, sender = pick(schedule, 2); side < 2; side++) {
            message.peer = pair[!side];
            posts[i][side] =
                add_call(schedule, pair[side], side == sender ? "MPI_Isend" : "MPI_Irecv");
            add_record(posts[i][side], (struct written){side == sender ? ISEND : IRECV_REQUEST,
                                                        message, .request = schedule->requests++});
        }
    for (uint32_t side = 0; side < 2; side++) {
        bool tests = pick(schedule, 4) == 0;
        struct call *wait = add_call(schedule, pair[side], tests ? "MPI_Testall" : "MPI_Waitall");

        for (uint32_t i = count; i-- > 0;) {
            struct written end = posts[i][side]->records[0];
            bool sent = end.record == ISEND;

            end.record = sent ? ISEND_COMPLETE : IRECV;
            add_record(wait, end);
            add_awaited(schedule, wait,
                        (struct awaited){posts[i][!side],
                                         tests  ? NO_WAIT
                                         : sent ? LATE_RECEIVER
                                                : LATE_SENDER,
                                         !sent});
        }
    }
}

/* Communicator 1 has all ranks but the first, in reverse. */
static void add_collective(struct schedule *schedule, OTF2_CommRef comm)
{
    static const OTF2_CollectiveOp OPS[] = {OTF2_COLLECTIVE_OP_BARRIER, OTF2_COLLECTIVE_OP_ALLTOALL,
                                            OTF2_COLLECTIVE_OP_SCATTER, OTF2_COLLECTIVE_OP_GATHERV};
    static const char *const NAMES[] = {"MPI_Barrier", "MPI_Alltoall", "MPI_Scatter",
                                        "MPI_Gatherv"};
    enum kind kind = BARRIER + pick(schedule, 4);
    uint32_t root = comm + pick(schedule, schedule->ranks - comm);
    struct call *calls[MAX_RANKS] = {0};

    for (uint32_t rank = comm; rank < schedule->ranks; rank++) {
        calls[rank] = add_call(schedule, rank, NAMES[kind - BARRIER]);
        add_record(calls[rank],
                   (struct written){
                       COLLECTIVE,
                       {.peer = kind >= BROADCAST ? root : OTF2_COLLECTIVE_ROOT_NONE, .comm = comm},
                       .op = OPS[kind - BARRIER]});
    }
    for (uint32_t rank = comm; rank < schedule->ranks; rank++)
        for (uint32_t other = comm; other < schedule->ranks; other++)
            if (other != rank &&
                (kind == BROADCAST ? other == root : kind != REDUCE || rank == root))
                add_awaited(schedule, calls[rank], (struct awaited){calls[other], kind, true});
}

static void invent(struct schedule *schedule)
{
    uint32_t ranks = schedule->ranks = 3 + pick(schedule, MAX_RANKS - 2);

    for (uint32_t rank = 0; rank < ranks; rank++) {
        add_call(schedule, rank, "MPI_Init")->leave = 400 + rank;
        schedule->reversed[rank] = ranks - 1 - rank;
    }
    for (int step = 0; step < 100; step++) {
        uint32_t comm = pick(schedule, 2), size = ranks - comm, first = pick(schedule, size);
        uint32_t pair[] = {comm + first, comm + (first + 1 + pick(schedule, size - 1)) % size};
        struct message message = {.tag = pick(schedule, 2), .comm = comm, .bytes = 8};
        uint32_t choice = pick(schedule, 7);

        if (choice < 3)
            add_blocking(schedule, pair[0], pair[1], message);
        else if (choice < 5)
            add_exchange(schedule, pair, message);
        else if (choice < 6)
            add_collective(schedule, comm);
        else
            add_call(schedule, pair[0], "MPI_Comm_rank");
    }
    for (uint32_t rank = 0; rank < ranks; rank++)
        add_call(schedule, rank, "MPI_Finalize")->leave = 1000000;
}

static void write_record(struct builder *trace, OTF2_EvtWriter *out, const struct call *call,
                         const struct written *written)
{
    struct message is = written->message;
    uint32_t peer = build_peer(trace, is.comm, is.peer);

    if (written->record == SEND)
        OTF2_EvtWriter_MpiSend(out, NULL, call->enter, peer, is.comm, is.tag, is.bytes);
    else if (written->record == RECV)
        OTF2_EvtWriter_MpiRecv(out, NULL, call->leave, peer, is.comm, is.tag, is.bytes);
    else if (written->record == ISEND)
        OTF2_EvtWriter_MpiIsend(out, NULL, call->enter, peer, is.comm, is.tag, is.bytes,
                                written->request);
    else if (written->record == IRECV_REQUEST)
        OTF2_EvtWriter_MpiIrecvRequest(out, NULL, call->enter, written->request);
    else if (written->record == ISEND_COMPLETE)
        OTF2_EvtWriter_MpiIsendComplete(out, NULL, call->leave, written->request);
    else if (written->record == IRECV)
        OTF2_EvtWriter_MpiIrecv(out, NULL, call->leave, peer, is.comm, is.tag, is.bytes,
                                written->request);
    else if (OTF2_EvtWriter_MpiCollectiveBegin(out, NULL, call->enter) == OTF2_SUCCESS)
        OTF2_EvtWriter_MpiCollectiveEnd(out, NULL, call->leave, written->op, is.comm, peer, 0, 0);
}

static void write_schedule(const struct schedule *schedule, const char *name, bool foreign)
{
    struct builder *trace =
        start_trace(name, schedule->ranks, (struct build_options){.foreign = foreign});

    build_comm(trace, schedule->reversed, schedule->ranks - 1);
    for (uint32_t rank = 0; rank < schedule->ranks; rank++) {
        OTF2_EvtWriter *out = build_thread(trace, rank, 0);

        for (size_t i = 0; i < schedule->counts[rank]; i++) {
            const struct call *call = &schedule->calls[rank][i];

            build_call(trace, call->start, call->enter, call->work);
            build_enter(trace, call->enter, call->name);
            for (size_t record = 0; record < call->record_count; record++)
                write_record(trace, out, call, &call->records[record]);
            build_leave(trace, call->leave);
        }
    }
    build_close(trace);
}

/* The rest of this file is the model. */

/* Returns what the call waits for longest, which has no `call` if it does not wait. An awaited call
 * begins after this one's end only if it is a receive that a send did not wait for. */
static struct awaited wait_of(const struct call *call)
{
    struct awaited latest = {0};

    for (int late_receivers = 0; late_receivers < 2 && latest.call == NULL; late_receivers++)
        for (size_t i = 0; i < call->awaited_count; i++) {
            struct awaited next = call->awaited[i];

            if (next.kind != NO_WAIT && (next.kind == LATE_RECEIVER) == late_receivers &&
                next.call->enter < call->leave &&
                next.call->enter > (latest.call != NULL ? latest.call : call)->enter)
                latest = next;
        }
    return latest;
}

static const struct call *last_call(const struct schedule *schedule, uint32_t rank)
{
    return &schedule->calls[rank][schedule->counts[rank] - 1];
}

/* Returns the call in or before which the rank spends the tick that ends at `time`. */
static const struct call *call_at(const struct schedule *schedule, uint32_t rank, uint64_t time)
{
    const struct call *call = schedule->calls[rank];

    while (call->leave < time)
        call++;
    return call;
}

static void check_waits(const struct schedule *schedule, const json_t *waits)
{
    for (uint32_t rank = 0; rank < schedule->ranks; rank++) {
        double ticks[NO_WAIT] = {0};

        for (size_t i = 0; i < schedule->counts[rank]; i++) {
            struct awaited wait = wait_of(&schedule->calls[rank][i]);

            if (wait.call != NULL)
                ticks[wait.kind] += (double)(wait.call->enter - schedule->calls[rank][i].enter);
        }
        for (int kind = 0; kind < NO_WAIT; kind++)
            cr_assert_float_eq(waiting(waits, KINDS[kind], rank), ticks[kind] / 1000, 1e-9,
                               "%s on rank %u", KINDS[kind], rank);
    }
}

/* Follows the critical path backwards from the end, one tick at a time. */
static void check_critical_path(const struct schedule *schedule, const json_t *waits, uint32_t rank,
                                uint64_t begin)
{
    json_t *ticks = json_object(), *count;
    const char *name;

    for (uint64_t time = last_call(schedule, rank)->enter; time > begin;) {
        const struct call *call = call_at(schedule, rank, time), *late = wait_of(call).call;

        if (late != NULL && time > call->enter && time <= late->enter) {
            rank = late->rank;
            continue;
        }
        name = time-- > call->enter ? call->name : call->work;
        json_object_set_new(ticks, name,
                            json_integer(json_integer_value(json_object_get(ticks, name)) + 1));
    }
    cr_assert_eq(length_at(waits, "critical_path"), json_object_size(ticks));
    json_object_foreach (ticks, name, count)
        assert_figure(row_named(waits, "critical_path", name), "time_s",
                      json_number_value(count) / 1000);
    json_decref(ticks);
}

static uint64_t useful_before(const struct call *call, uint64_t begin)
{
    return call->enter <= begin ? 0 : call->enter - (call->start > begin ? call->start : begin);
}

/* Returns the run's length on an ideal network. It passes over all calls until no call's ideal time
 * of entry changes any more. */
static uint64_t ideal_length(struct schedule *schedule, uint64_t begin)
{
    uint64_t length = 0;

    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t rank = 0; rank < schedule->ranks; rank++) {
            uint64_t clock = 0;

            for (struct call *call = schedule->calls[rank]; call <= last_call(schedule, rank);
                 call++) {
                clock += useful_before(call, begin);
                moved |= call->ideal != clock;
                call->ideal = clock;
                for (size_t i = 0; i < call->awaited_count; i++)
                    if (call->awaited[i].holds_back && call->awaited[i].call->ideal > clock)
                        clock = call->awaited[i].call->ideal;
            }
            length = clock > length ? clock : length;
        }
    }
    return length;
}

static void check(struct schedule *schedule, const json_t *waits, const json_t *snapshot)
{
    uint64_t begin = 400 + schedule->ranks - 1;
    double mean = 0, most = 0;
    uint32_t last = 0;

    for (uint32_t rank = 0; rank < schedule->ranks; rank++) {
        double useful = 0;

        for (size_t i = 0; i < schedule->counts[rank]; i++)
            useful += (double)useful_before(&schedule->calls[rank][i], begin);
        mean += useful / schedule->ranks;
        most = fmax(most, useful);
        last = last_call(schedule, rank)->enter > last_call(schedule, last)->enter ? rank : last;
    }

    double length = (double)(last_call(schedule, last)->enter - begin),
           ideal = (double)ideal_length(schedule, begin);

    check_waits(schedule, waits);
    check_critical_path(schedule, waits, last, begin);
    assert_figure(snapshot, "efficiency.parallel", mean / length);
    assert_figure(snapshot, "efficiency.load_balance", mean / most);
    assert_figure(snapshot, "efficiency.serialisation", most / ideal);
    assert_figure(snapshot, "efficiency.transfer", ideal / length);
}

Test(schedules, agree_with_a_brute_force_model)
{
    const char *rounds = getenv("TPROF_TEST_ROUNDS");

    for (uint64_t seed = 0; seed < (rounds != NULL ? strtoull(rounds, NULL, 10) : 20); seed++) {
        struct schedule *schedule = xcalloc(1, sizeof *schedule);
        char name[32];

        schedule->seed = seed;
        snprintf(name, sizeof name, "seed-%lu", seed);
        invent(schedule);
        write_schedule(schedule, name, seed % 2);
        if (seed == 0)
            assert_valid(name);
        check(schedule, ask("waits %s", name), ask("snapshot %s", name));
        free(schedule);
    }
}
