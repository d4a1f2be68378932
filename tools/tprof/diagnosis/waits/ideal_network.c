/* Replays the run on an ideal network: the time between MPI calls stays, and a call ends as soon as
 * it and all that it awaits have begun. Each call's entry is overwritten with its ideal one. */
#include "tools/tprof/diagnosis/waits/calls.h"

#include <math.h>

struct replay_thread {
    size_t entered; /* calls whose ideal entry is known */
    size_t op;      /* the next one to be satisfied */
    uint64_t clock; /* ideal time since the window's start */
    uint64_t real;  /* when the last entered call really ended */
    uint32_t next;  /* the next thread that sleeps on the same call or collective */
    bool is_done;
};

struct replay_collective {
    uint64_t latest;
    uint32_t arrived;
};

struct replay {
    struct mpi_run *run;
    struct replay_thread *threads;         /* for each thread */
    struct replay_collective *collectives; /* for each instance */
    struct map sleepers; /* from a thread's call, or an instance, to the first of its list */
    ARRAY(uint32_t) ready;
};

static void sleep_on(struct replay *replay, uint32_t replayed, uint64_t key)
{
    replay->threads[replayed].next = map_get(&replay->sleepers, key);
    map_set(&replay->sleepers, key, replayed);
}

static void wake(struct replay *replay, uint64_t key)
{
    for (uint32_t replayed = map_take(&replay->sleepers, key); replayed != NONE;
         replayed = replay->threads[replayed].next)
        *ARRAY_ADD(replay->ready) = replayed;
}

static uint32_t instance_joined_by(const struct mpi_run *run, const struct op *op)
{
    if (op->kind != OP_SYNC)
        return is_collective(op) ? op->link : NONE;
    return run->syncs.items[op->link].type != SYNC_DONE ? run->syncs.items[op->link].instance
                                                        : NONE;
}

static void enter_next_call(struct replay *replay, uint32_t index)
{
    struct mpi_thread *thread = &replay->run->threads.items[index];
    struct replay_thread *replayed = &replay->threads[index];
    size_t number = replayed->entered++, end = replayed->op;
    struct mpi_call *call = &thread->calls.items[number];

    replayed->clock += weighted_time(replay->run, thread->rank, replayed->real, call->enter);
    while (end < thread->ops.count && thread->ops.items[end].call == number)
        end++;
    /* In an estimate, a call whose waits are not known keeps its length. */
    replayed->real =
        replay->run->waits.is_estimated && !is_sample(replay->run, thread, call, replayed->op, end)
            ? call->enter
            : call_leave(thread, call);
    call->enter = replayed->clock;
    if (call->is_awaited)
        wake(replay, map_key(index, number));
    for (size_t i = replayed->op; i < end; i++) {
        const struct op *op = &thread->ops.items[i];
        uint32_t instance = instance_joined_by(replay->run, op);

        if (instance == NONE)
            continue;

        struct replay_collective *collective = &replay->collectives[instance];

        if (op->kind != OP_IDLE_MEMBER && replayed->clock > collective->latest)
            collective->latest = replayed->clock;
        if (++collective->arrived == replay->run->instances.items[instance].members)
            wake(replay, map_key(NONE, instance));
    }
}

/* This and the next two functions return false if they put the thread to sleep. */
static bool await_op(struct replay *replay, uint32_t index, uint32_t number)
{
    if (number == NONE)
        return true;

    struct op_at at = find_op(replay->run, number);
    uint32_t other = at.thread - replay->run->threads.items;

    if (replay->threads[other].entered <= at.op->call) {
        at.call->is_awaited = true;
        sleep_on(replay, index, map_key(other, at.op->call));
        return false;
    }
    if (at.call->enter > replay->threads[index].clock)
        replay->threads[index].clock = at.call->enter;
    return true;
}

static bool await_all(struct replay *replay, uint32_t index, uint32_t instance)
{
    const struct replay_collective *collective = &replay->collectives[instance];

    if (collective->arrived < replay->run->instances.items[instance].members) {
        sleep_on(replay, index, map_key(NONE, instance));
        return false;
    }
    if (collective->latest > replay->threads[index].clock)
        replay->threads[index].clock = collective->latest;
    return true;
}

static bool satisfy(struct replay *replay, uint32_t index, const struct op *op)
{
    const struct mpi_run *run = replay->run;

    switch (op->kind) {
    case OP_SEND:
        return !run->threads.items[index].calls.items[op->call].is_synchronous ||
               await_op(replay, index, op->link);
    case OP_SEND_DONE:
        return op->link == NONE || !find_op(run, op->link).call->is_synchronous ||
               await_op(replay, index, partner_of(run, op));
    case OP_RECV:
    case OP_RECV_DONE:
        return await_op(replay, index, partner_of(run, op));
    case OP_BROADCAST:
        return await_op(replay, index, run->instances.items[op->link].root);
    case OP_BARRIER:
    case OP_NXN:
    case OP_REDUCE_ROOT:
        return await_all(replay, index, op->link);
    case OP_SYNC: {
        const struct sync *sync = &run->syncs.items[op->link];

        return sync->needs_all ? await_all(replay, index, sync->instance)
                               : await_op(replay, index, sync->needed);
    }
    default:
        return true;
    }
}

static void run_until_blocked(struct replay *replay, uint32_t index)
{
    const struct mpi_thread *thread = &replay->run->threads.items[index];
    struct replay_thread *replayed = &replay->threads[index];

    for (;;) {
        for (; replayed->op < thread->ops.count &&
               thread->ops.items[replayed->op].call < replayed->entered;
             replayed->op++)
            if (!satisfy(replay, index, &thread->ops.items[replayed->op]))
                return;
        if (replayed->entered == thread->calls.count)
            break;
        enter_next_call(replay, index);
    }
    replayed->clock +=
        weighted_time(replay->run, thread->rank, replayed->real,
                      replay->run->trace->locations.items[thread->location].found.last);
    replayed->is_done = true;
}

/* No network makes file I/O faster, so a call on a file is cut to its wait and the rest stays. */
static void keep_file_io(const struct mpi_run *run, struct mpi_thread *thread)
{
    size_t end = 0;

    for (uint32_t i = 0; i < thread->calls.count; i++) {
        struct mpi_call *call = &thread->calls.items[i];
        size_t first = end;

        while (end < thread->ops.count && thread->ops.items[end].call == i)
            end++;
        if (!call->is_file)
            continue;

        uint64_t waited = first < end ? wait_of(run, thread, first, end).end - call->enter : 0;

        if (call->is_long)
            thread->long_durations.items[call->duration] = waited;
        else
            call->duration = waited;
    }
}

double replay_ideally(struct mpi_run *run)
{
    struct replay replay = {.run = run,
                            .threads = xcalloc(run->threads.count, sizeof *replay.threads),
                            .collectives =
                                xcalloc(run->instances.count, sizeof *replay.collectives)};
    bool all_done = true;
    double length = 0;

    for (uint32_t i = 0; i < run->threads.count; i++) {
        replay.threads[i].real =
            run->trace->locations.items[run->threads.items[i].location].found.first;
        *ARRAY_ADD(replay.ready) = i;
        keep_file_io(run, &run->threads.items[i]);
    }
    while (replay.ready.count > 0)
        run_until_blocked(&replay, replay.ready.items[--replay.ready.count]);
    for (size_t i = 0; i < run->threads.count; i++) {
        all_done &= replay.threads[i].is_done;
        if (run->trace->locations.items[run->threads.items[i].location].thread == 0)
            length = fmax(length, (double)replay.threads[i].clock);
    }
    map_free(&replay.sleepers);
    free(replay.ready.items);
    free(replay.collectives);
    free(replay.threads);
    return all_done ? length : NAN;
}
