/* generate FOLDER RANKS EVENTS [FUNCTIONS]: writes the trace of a halo exchange on a ring, with
 * about this many events. In each step a rank calls FUNCTIONS (default 4) functions, exchanges with
 * both neighbours through non-blocking calls, and every fourth step joins an allreduce. One rank is
 * slower than the others. With 0 functions, nearly every event belongs to MPI. */
#include "test/support/random.h"
#include "test/tprof/builder.h"

#include <stdio.h>
#include <stdlib.h>

/* In nanoseconds. All ranks end each step together. */
#define STEP 100000
#define WORK 60000
#define CALL 200
#define NAMES 64

struct generator {
    struct builder *builder;
    OTF2_EvtWriter *events;
    OTF2_RegionRef work[NAMES], irecv, isend, waitall;
    uint32_t ranks, functions;
    uint64_t time, seed;
};

static uint64_t now(const struct generator *at)
{
    return build_time(at->builder, at->time);
}

static void exchange(struct generator *at, uint32_t rank, uint64_t end)
{
    uint32_t peers[] = {(rank + 1) % at->ranks, (rank + at->ranks - 1) % at->ranks};

    for (uint32_t i = 0; i < 2; i++) {
        build_enter_region(at->builder, at->time, at->irecv);
        OTF2_EvtWriter_MpiIrecvRequest(at->events, NULL, now(at), i);
        build_leave(at->builder, at->time += CALL);
        build_enter_region(at->builder, at->time, at->isend);
        OTF2_EvtWriter_MpiIsend(at->events, NULL, now(at), peers[i], WORLD, i, 8192, 2 + i);
        build_leave(at->builder, at->time += CALL);
    }
    build_enter_region(at->builder, at->time, at->waitall);
    at->time = end;
    for (uint32_t i = 0; i < 2; i++) {
        OTF2_EvtWriter_MpiIrecv(at->events, NULL, now(at), peers[i], WORLD, 1 - i, 8192, i);
        OTF2_EvtWriter_MpiIsendComplete(at->events, NULL, now(at), 2 + i);
    }
    build_leave(at->builder, end);
}

static void write_rank(struct generator *at, uint32_t rank, uint64_t steps)
{
    uint64_t work = rank == at->ranks / 2 ? WORK * 4 / 3 : WORK;

    at->events = build_thread(at->builder, rank, 0);
    build_enter(at->builder, 0, "main");
    build_call(at->builder, 0, STEP, "MPI_Init");
    for (uint64_t step = 1; step <= steps; step++) {
        uint64_t end = (step + 1) * STEP;

        at->time =
            step * STEP + (at->functions == 0 ? work - random_below(&at->seed, work / 8) : 0);
        for (uint32_t i = 0; i < at->functions; i++) {
            uint64_t share = work / at->functions;

            build_enter_region(at->builder, at->time, at->work[(step * at->functions + i) % NAMES]);
            build_leave(at->builder, at->time += share - random_below(&at->seed, share / 8 + 1));
        }
        exchange(at, rank, end - 4000 - random_below(&at->seed, 1000));
        if (step % 4 == 0)
            build_collective(at->builder, at->time, end, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
    }
    build_call(at->builder, (steps + 1) * STEP, (steps + 2) * STEP, "MPI_Finalize");
    build_leave(at->builder, (steps + 2) * STEP);
}

int main(int argc, char **argv)
{
    struct generator at = {.ranks = argc > 3 ? strtoul(argv[2], NULL, 10) : 0,
                           .functions = argc > 4 ? strtoul(argv[4], NULL, 10) : 4};

    if (at.ranks == 0) {
        fputs("usage: generate FOLDER RANKS EVENTS [FUNCTIONS]\n", stderr);
        return 2;
    }
    at.builder =
        build_open(argv[1], at.ranks,
                   (struct build_options){.ticks_per_second = 1000000000, .ranks_per_host = 16});
    for (int i = 0; i < NAMES; i++) {
        char name[16];

        snprintf(name, sizeof name, "kernel_%d", i);
        at.work[i] = build_region(at.builder, name);
    }
    at.irecv = build_region(at.builder, "MPI_Irecv");
    at.isend = build_region(at.builder, "MPI_Isend");
    at.waitall = build_region(at.builder, "MPI_Waitall");
    for (uint32_t rank = 0; rank < at.ranks; rank++)
        write_rank(&at, rank, strtoull(argv[3], NULL, 10) / at.ranks / (19 + 2 * at.functions));
    build_close(at.builder);
    return 0;
}
