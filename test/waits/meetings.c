/* Tests scans, neighbourhood and non-blocking collectives, fences and calls on files in seeded
 * random schedules, against a model that applies the definitions by brute force. */
#include "common/base/bounds.h"
#include "test/support/random.h"
#include "test/tprof/support.h"

#include <stdio.h>

enum {
    ROWS = 2,
    COLUMNS = 4,
    RANKS = ROWS * COLUMNS,
    STEPS = 40,
    /* Members that have waited for the same rank leave within this time. */
    SPREAD = 3
};

enum way {
    SCAN,
    GRID,
    IBARRIER,
    IBCAST,
    IREDUCE,
    SPLIT,
    FENCE,
    WRITE,
    WAYS
};

static const struct {
    const char *function, *kind;
    OTF2_CollectiveOp op;
} WAY[WAYS] = {{"MPI_Scan", "early_scan", OTF2_COLLECTIVE_OP_SCAN},
               {"MPI_Neighbor_alltoall", "wait_at_nxn", OTF2_COLLECTIVE_OP_ALLTOALL},
               {"MPI_Ibarrier", "wait_at_barrier", OTF2_COLLECTIVE_OP_BARRIER},
               {"MPI_Ibcast", "late_broadcast", OTF2_COLLECTIVE_OP_BCAST},
               {"MPI_Ireduce", "early_reduce", OTF2_COLLECTIVE_OP_REDUCE},
               {"MPI_Comm_split", "wait_at_create", OTF2_COLLECTIVE_OP_CREATE_HANDLE},
               {"MPI_Win_fence", "wait_at_fence", OTF2_COLLECTIVE_OP_BARRIER},
               {"MPI_File_write_all", "wait_at_file", 0}};

/* Members are numbered as in the communicator, which has the ranks in reverse. */
struct step {
    enum way way;
    uint32_t root;
    uint64_t enter[RANKS], leave[RANKS], waited[RANKS];
};

static bool awaits(const struct step *step, int own, int other)
{
    int rows = abs(own / COLUMNS - other / COLUMNS), columns = abs(own % COLUMNS - other % COLUMNS);

    switch (step->way) {
    case SCAN:
        return other < own;
    case GRID:
        return (rows == 1 && columns == 0) ||
               (rows == 0 && (columns == 1 || columns == COLUMNS - 1));
    case IBCAST:
        return other == (int)step->root;
    case IREDUCE:
        return own == (int)step->root;
    default:
        return true;
    }
}

/* With `all_meet`, only the ways in which every member waits for every other. */
static void invent(struct step *steps, uint64_t seed, bool all_meet)
{
    static const enum way OF_ALL[] = {IBARRIER, SPLIT, FENCE, WRITE};

    for (struct step *step = steps; step < steps + STEPS; step++) {
        step->way =
            all_meet ? OF_ALL[random_below(&seed, COUNT_OF(OF_ALL))] : random_below(&seed, WAYS);
        step->root = random_below(&seed, RANKS);
        for (int own = 0; own < RANKS; own++)
            step->enter[own] =
                (step > steps ? step[-1].leave[own] : 0) + 4 * SPREAD + random_below(&seed, 100);
        for (int own = 0; own < RANKS; own++) {
            uint64_t until = step->enter[own];

            for (int other = 0; other < RANKS; other++)
                until = most_of(until, awaits(step, own, other) ? step->enter[other] : 0);
            step->waited[own] = until - step->enter[own];
            step->leave[own] = until + 1 + random_below(&seed, SPREAD);
        }
    }
}

static void write_step(struct builder *trace, OTF2_EvtWriter *out, OTF2_CommRef comm,
                       const struct step *step, int own)
{
    uint64_t enter = step->enter[own], leave = step->leave[own];
    OTF2_CollectiveOp op = WAY[step->way].op;
    uint32_t root = step->way == IBCAST || step->way == IREDUCE
                        ? build_peer(trace, comm, RANKS - 1 - step->root)
                        : OTF2_COLLECTIVE_ROOT_NONE;

    build_enter(trace, enter, WAY[step->way].function);
    if (step->way >= IBARRIER && step->way <= IREDUCE) {
        OTF2_EvtWriter_NonBlockingCollectiveRequest(out, NULL, enter, enter);
        build_leave(trace, enter);
        build_enter(trace, enter, "MPI_Wait");
        OTF2_EvtWriter_NonBlockingCollectiveComplete(out, NULL, leave, op, comm, root, 0, 0, enter);
    } else if (step->way == FENCE) {
        OTF2_EvtWriter_RmaCollectiveEnd(out, NULL, leave, op, 0, comm, root, 0, 0);
    } else if (step->way == WRITE) {
        OTF2_EvtWriter_IoOperationBegin(out, NULL, enter, comm, OTF2_IO_OPERATION_MODE_WRITE,
                                        OTF2_IO_OPERATION_FLAG_COLLECTIVE, 8, enter);
        OTF2_EvtWriter_IoOperationComplete(out, NULL, leave, comm, 8, enter);
    } else {
        OTF2_EvtWriter_MpiCollectiveEnd(out, NULL, leave, op, comm, root, 0, 0);
    }
    build_leave(trace, leave);
}

/* Member 2 has no record of the step `missing`, unless that is negative. */
static void write_steps(const char *name, const struct step *steps, bool foreign, int missing)
{
    struct builder *trace = start_trace(name, RANKS, (struct build_options){.foreign = foreign});
    OTF2_CommRef comm = build_comm(trace, (uint32_t[RANKS]){7, 6, 5, 4, 3, 2, 1, 0}, RANKS);

    build_comm_uses(trace, comm, ROWS);
    for (int own = RANKS - 1; own >= 0; own--) {
        OTF2_EvtWriter *out = build_thread(trace, RANKS - 1 - own, 0);

        for (int i = 0; i < STEPS; i++) {
            build_call(trace, i > 0 ? steps[i - 1].leave[own] : 0, steps[i].enter[own], "work");
            if (own != 2 || i != missing)
                write_step(trace, out, comm, &steps[i], own);
        }
    }
    build_close(trace);
}

static void check_waits(const json_t *waits, const struct step *steps, int missing)
{
    for (int own = 0; own < RANKS; own++) {
        double ticks[WAYS] = {0};

        for (int i = 0; i < STEPS; i++)
            ticks[steps[i].way] += i != missing ? (double)steps[i].waited[own] : 0;
        for (int way = 0; way < WAYS; way++)
            cr_assert_float_eq(waiting(waits, WAY[way].kind, RANKS - 1 - own), ticks[way] / 1000,
                               1e-9, "%s of member %d", WAY[way].kind, own);
    }
}

Test(meetings, agree_with_a_brute_force_model)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct step steps[STEPS];
        uint64_t end = 0;
        char name[32];

        snprintf(name, sizeof name, "seed-%lu", seed);
        invent(steps, seed, false);
        write_steps(name, steps, seed % 2, -1);

        const json_t *waits = ask("waits %s", name);

        check_waits(waits, steps, -1);
        for (int own = 0; own < RANKS; own++)
            end = most_of(end, steps[STEPS - 1].leave[own]);
        assert_figure(waits, "critical_path_s", (double)end / 1000);
        cr_assert_geq(number_at(row_named(waits, "critical_path", "work"), "time_s"),
                      (double)(end - (uint64_t)STEPS * SPREAD) / 1000);
    }
}

Test(meetings, are_paired_by_time_if_one_is_missing)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct step steps[STEPS];
        char name[32];

        snprintf(name, sizeof name, "seed-%lu", seed);
        invent(steps, seed, true);
        write_steps(name, steps, false, (int)seed * 5);
        check_waits(ask("waits %s", name), steps, (int)seed * 5);
    }
}

/* An ideal network saves all the time in MPI that is not waiting, but none of that on the file. */
Test(meetings, are_replayed_on_an_ideal_network)
{
    struct step steps[STEPS];
    uint64_t clocks[RANKS] = {0}, ideal = 0, end = 0;

    invent(steps, 1, true);
    write_steps("r", steps, false, -1);
    for (const struct step *step = steps; step < steps + STEPS; step++) {
        uint64_t latest = 0;

        for (int own = 0; own < RANKS; own++)
            latest = most_of(latest, clocks[own] + step->enter[own] -
                                         (step > steps ? step[-1].leave[own] : 0));
        for (int own = 0; own < RANKS; own++) {
            uint64_t rest = step->leave[own] - step->enter[own] - step->waited[own];

            clocks[own] = latest + (step->way == WRITE ? rest : 0);
            ideal = most_of(ideal, clocks[own]);
            end = most_of(end, step->leave[own]);
        }
    }
    assert_figure(ask("snapshot r"), "efficiency.transfer", (double)ideal / (double)end);
}
