/* Replays the run on an ideal network: the time between MPI calls stays, and a call ends as soon as
 * it and all that it awaits have begun. Each call's entry is overwritten with its ideal one. */
#include "tools/tprof/diagnosis/calls.h"

#include <math.h>

struct runner {
    size_t entered; /* calls whose ideal entry is known */
    size_t op;      /* the next one to be satisfied */
    uint64_t clock; /* ideal time since the window's start */
    uint64_t real;  /* when the last entered call really ended */
    uint32_t next;  /* in the list of runners that sleep on the same thing */
    bool is_done;
};

struct meeting {
    uint64_t latest;
    uint32_t arrived;
};

struct replay {
    struct run *run;
    struct runner *runners;   /* for each thread */
    struct meeting *meetings; /* for each instance */
    struct map sleepers;      /* from a thread's call, or an instance, to the first of its list */
    ARRAY(uint32_t) ready;
};

static void sleep_on(struct replay *replay, uint32_t runner, uint64_t key)
{
    replay->runners[runner].next = map_get(&replay->sleepers, key);
    map_set(&replay->sleepers, key, runner);
}

static void wake(struct replay *replay, uint64_t key)
{
    for (uint32_t runner = map_take(&replay->sleepers, key); runner != NONE;
         runner = replay->runners[runner].next)
        *ARRAY_ADD(replay->ready) = runner;
}

static void enter_next_call(struct replay *replay, uint32_t index)
{
    struct mpi_thread *thread = &replay->run->threads.items[index];
    struct runner *runner = &replay->runners[index];
    size_t number = runner->entered++;
    struct mpi_call *call = &thread->calls.items[number];

    runner->clock += time_in_window(replay->run, thread->rank, runner->real, call->enter);
    runner->real = call_leave(thread, call);
    call->enter = runner->clock;
    if (call->is_awaited)
        wake(replay, map_key(index, number));
    for (size_t i = runner->op; i < thread->ops.count && thread->ops.items[i].call == number; i++) {
        const struct op *op = &thread->ops.items[i];

        if (!is_collective(op))
            continue;

        struct meeting *meeting = &replay->meetings[op->link];

        if (op->kind != OP_ONLOOKER && runner->clock > meeting->latest)
            meeting->latest = runner->clock;
        if (++meeting->arrived == replay->run->instances.items[op->link].members)
            wake(replay, map_key(NONE, op->link));
    }
}

/* These return false after putting the runner to sleep. */
static bool await_op(struct replay *replay, uint32_t index, uint32_t number)
{
    if (number == NONE)
        return true;

    struct op_at at = find_op(replay->run, number);
    uint32_t other = at.thread - replay->run->threads.items;

    if (replay->runners[other].entered <= at.op->call) {
        at.call->is_awaited = true;
        sleep_on(replay, index, map_key(other, at.op->call));
        return false;
    }
    if (at.call->enter > replay->runners[index].clock)
        replay->runners[index].clock = at.call->enter;
    return true;
}

static bool await_all(struct replay *replay, uint32_t index, uint32_t instance)
{
    const struct meeting *meeting = &replay->meetings[instance];

    if (meeting->arrived < replay->run->instances.items[instance].members) {
        sleep_on(replay, index, map_key(NONE, instance));
        return false;
    }
    if (meeting->latest > replay->runners[index].clock)
        replay->runners[index].clock = meeting->latest;
    return true;
}

static bool satisfy(struct replay *replay, uint32_t index, const struct op *op)
{
    const struct run *run = replay->run;

    switch (op->kind) {
    case OP_SEND:
        return !run->threads.items[index].calls.items[op->call].is_synchronous ||
               await_op(replay, index, op->link);
    case OP_SEND_DONE:
        return !find_op(run, op->link).call->is_synchronous ||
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
    default:
        return true;
    }
}

static void run_until_blocked(struct replay *replay, uint32_t index)
{
    const struct mpi_thread *thread = &replay->run->threads.items[index];
    struct runner *runner = &replay->runners[index];

    for (;;) {
        for (;
             runner->op < thread->ops.count && thread->ops.items[runner->op].call < runner->entered;
             runner->op++)
            if (!satisfy(replay, index, &thread->ops.items[runner->op]))
                return;
        if (runner->entered == thread->calls.count)
            break;
        enter_next_call(replay, index);
    }
    runner->clock +=
        time_in_window(replay->run, thread->rank, runner->real,
                       replay->run->trace->locations.items[thread->location].found.last);
    runner->is_done = true;
}

double replay_ideally(struct run *run)
{
    struct replay replay = {.run = run,
                            .runners = xcalloc(run->threads.count, sizeof *replay.runners),
                            .meetings = xcalloc(run->instances.count, sizeof *replay.meetings)};
    bool all_done = true;
    double length = 0;

    for (uint32_t i = 0; i < run->threads.count; i++) {
        replay.runners[i].real =
            run->trace->locations.items[run->threads.items[i].location].found.first;
        *ARRAY_ADD(replay.ready) = i;
    }
    while (replay.ready.count > 0)
        run_until_blocked(&replay, replay.ready.items[--replay.ready.count]);
    for (size_t i = 0; i < run->threads.count; i++) {
        all_done &= replay.runners[i].is_done;
        if (run->trace->locations.items[run->threads.items[i].location].thread == 0)
            length = fmax(length, (double)replay.runners[i].clock);
    }
    map_free(&replay.sleepers);
    free(replay.ready.items);
    free(replay.meetings);
    free(replay.runners);
    return all_done ? length : NAN;
}
