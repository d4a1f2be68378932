#include "test/compare/traces.h"

#include "common/format/names.h"

/* Returns the time after the call. */
static uint64_t call(struct builder *trace, uint64_t time, uint64_t ticks, const char *name)
{
    if (ticks > 0)
        build_call(trace, time, time + ticks, name);
    return time + ticks;
}

static uint64_t collective(struct builder *trace, uint64_t time, uint64_t ticks,
                           OTF2_CollectiveOp op)
{
    build_collective(trace, time, time + ticks, op, WORLD, 0);
    return time + ticks;
}

static uint64_t region(struct builder *trace, OTF2_EvtWriter *writer, OTF2_CommRef team,
                       const struct hybrid_run *run, uint32_t thread)
{
    uint64_t time = run->init + run->input + run->prepare;

    if (thread == 0)
        OTF2_EvtWriter_ThreadFork(writer, NULL, build_time(trace, time), OTF2_PARADIGM_OPENMP,
                                  run->threads);
    OTF2_EvtWriter_ThreadTeamBegin(writer, NULL, build_time(trace, time), team);
    build_enter(trace, time, "!$omp parallel @app.c:10");
    time = call(trace, time, run->kernel + (thread == 0 ? run->imbalance : 0), "kernel");
    time = call(trace, time, thread > 0 ? run->imbalance : 0, "!$omp implicit barrier @app.c:10");
    build_leave(trace, time);
    OTF2_EvtWriter_ThreadTeamEnd(writer, NULL, build_time(trace, time), team);
    if (thread == 0)
        OTF2_EvtWriter_ThreadJoin(writer, NULL, build_time(trace, time), OTF2_PARADIGM_OPENMP);
    return time;
}

static void write_rank(struct builder *trace, const struct hybrid_run *run, uint32_t rank)
{
    OTF2_EvtWriter *writer = build_thread(trace, rank, 0);
    OTF2_CommRef team = build_team(trace, run->threads);
    uint64_t time = call(trace, 0, run->init, "MPI_Init");

    time = call(trace, time, rank == 0 ? run->input : 0, "input");
    time = collective(trace, time, rank > 0 ? run->input : 0, OTF2_COLLECTIVE_OP_BARRIER);
    build_enter(trace, call(trace, time, run->prepare, "prepare"), "solve");
    time = region(trace, writer, team, run, 0);
    build_leave(trace, collective(trace, time, run->exchange, OTF2_COLLECTIVE_OP_ALLREDUCE));
    if (run->lack != NULL)
        build_rank_property(trace, run->lack, "1");
    if (run->status != NULL)
        build_rank_property(trace, PROPERTY_EXIT_STATUS, run->status);
    if (run->died)
        build_rank_property(trace, PROPERTY_STATE, "died");
    for (uint32_t thread = 0; thread < run->threads; thread++) {
        if (thread > 0)
            region(trace, build_thread(trace, rank, thread), team, run, thread);
        if (run->cpus != NULL)
            build_thread_property(trace, PROPERTY_CPUS, run->cpus);
    }
}

void write_hybrid(const char *name, struct hybrid_run run)
{
    struct builder *trace =
        start_trace(name, run.ranks, (struct build_options){.foreign = run.foreign});

    for (uint32_t rank = 0; rank < run.ranks; rank++)
        write_rank(trace, &run, rank);
    build_close(trace);
}

void write_calls(const char *name, const struct timed_call *calls)
{
    struct builder *trace = start_trace(name, 1, (struct build_options){.without_mpi = true});
    uint64_t time = 0;
    uint32_t line = 0;

    build_thread(trace, 0, 0);
    for (; calls->name != NULL; calls++) {
        build_enter_region(trace, time,
                           calls->file != NULL
                               ? build_function(trace, calls->name, calls->file, ++line)
                               : build_region(trace, calls->name));
        build_leave(trace, time += calls->ticks);
    }
    build_close(trace);
}
