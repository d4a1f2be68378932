/* Tests the waits, the critical path and the efficiencies on schedules with known answers. */
#include "test/tprof/support.h"

static void assert_critical(const json_t *waits, const char *name, double time, double imbalance)
{
    assert_figure(row_named(waits, "critical_path", name), "time_s", time);
    assert_figure(row_named(waits, "critical_path", name), "imbalance_s", imbalance);
}

Test(diagnosis, two_ranks_that_take_turns_being_late)
{
    write_two_ranks("own", (struct build_options){0});
    write_two_ranks("other", (struct build_options){
                                 .ticks_per_second = 1000000000000, .offset = 99, .foreign = true});
    assert_valid("own");
    for (int i = 0; i < 2; i++) {
        const json_t *waits = ask("waits %s", i ? "own" : "other"),
                     *snapshot = ask("snapshot %s", i ? "own" : "other");

        assert_waiting(waits, "late_sender", 1, 0.03);
        assert_waiting(waits, "wait_at_nxn", 0, 0.035);
        cr_assert_eq(length_at(waits, "waits"), 2);
        cr_assert_str_eq(text_at(waits, "waits.0.cause_function"), "b");
        cr_assert_str_eq(text_at(waits, "waits.1.cause_function"), "a");
        cr_assert_str_eq(text_at(waits, "waits.1.site"), "src/app.c:31");
        assert_figure(waits, "waits.1.cause_rank", 0);
        cr_assert_str_eq(text_at(waits, "critical_path.0.name"), "b");
        assert_critical(waits, "a", 0.04, 0.015);
        assert_critical(waits, "b", 0.05, 0.016);
        assert_critical(waits, "MPI_Recv", 0.005, 0.0025);
        assert_critical(waits, "MPI_Allreduce", 0.005, 0);
        assert_figure(snapshot, "elapsed_s", 0.1);
        assert_figure(snapshot, "mpi_time_s", 0.041);
        assert_figure(snapshot, "mpi_imbalance_s", 0.0325);
        assert_figure(snapshot, "efficiency.load_balance", 59.0 / 60);
        assert_figure(snapshot, "efficiency.communication", 0.6);
        assert_figure(snapshot, "efficiency.serialisation", 60.0 / 90);
        assert_figure(snapshot, "efficiency.transfer", 0.9);
        assert_figure(snapshot, "efficiency.parallel", 0.59);
        assert_unknown(snapshot, "openmp_imbalance_s");
    }
    assert_waiting(ask("waits own --to 25ms"), "late_sender", 1, 0.015);
    assert_waiting(ask("waits own --ranks 1"), "late_sender", 1, 0.03);
    assert_waiting(ask("waits own --ranks 1"), "wait_at_nxn", 0, 0);
}

Test(diagnosis, three_ranks_and_their_collectives)
{
    static const uint64_t TIMES[3][6] = {
        {10, 32, 50, 52, 60, 78}, {30, 32, 40, 53, 65, 66}, {20, 32, 55, 56, 75, 76}};
    static const OTF2_CollectiveOp OPS[] = {OTF2_COLLECTIVE_OP_BARRIER, OTF2_COLLECTIVE_OP_BCAST,
                                            OTF2_COLLECTIVE_OP_REDUCE};
    struct builder *trace = start_trace("r", 3, (struct build_options){0});

    for (uint32_t rank = 0; rank < 3; rank++) {
        build_thread(trace, rank, 0);
        for (size_t i = 0; i < 3; i++)
            build_collective(trace, TIMES[rank][2 * i], TIMES[rank][2 * i + 1], OPS[i], WORLD, 0);
        if (rank == 0) {
            build_recv(trace, 90, 94, (struct message){.peer = 1});
            build_recv(trace, 96, 97, (struct message){.peer = 2});
        } else {
            build_send(trace, rank == 1 ? 80 : 82, rank == 1 ? 93 : 83,
                       (struct message){.peer = 0});
        }
    }
    build_close(trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "wait_at_barrier", 0, 0.02);
    assert_waiting(waits, "wait_at_barrier", 2, 0.01);
    assert_waiting(waits, "late_broadcast", 1, 0.01);
    assert_waiting(waits, "early_reduce", 0, 0.015);
    assert_waiting(waits, "late_receiver", 1, 0.01);
    cr_assert_eq(length_at(waits, "waits"), 5);
    assert_figure(ask("snapshot r"), "mpi_imbalance_s", 0.065 / 3);
}

static void write_share(struct builder *trace, OTF2_EvtWriter *events, OTF2_CommRef team,
                        uint64_t done, uint64_t end)
{
    OTF2_EvtWriter_ThreadTeamBegin(events, NULL, 10, team);
    build_enter(trace, 10, "!$omp parallel");
    build_call(trace, done, end, "!$omp implicit barrier");
    build_leave(trace, end);
    OTF2_EvtWriter_ThreadTeamEnd(events, NULL, end, team);
}

Test(diagnosis, two_ranks_of_two_threads)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_EvtWriter *events = build_thread(trace, rank, 0);
        OTF2_CommRef team = build_team(trace, 2);
        uint64_t end = 70 + 20 * rank;

        build_rank_property(trace, "TPROF::PEAK_RSS_BYTES", rank == 0 ? "1000" : "3000");
        build_rank_property(trace, "TPROF::CPU_SECONDS", "0.1");
        build_thread_property(trace, "TPROF::CPUS", rank == 0 ? "0-1" : "2");
        build_call(trace, 0, 10, "alone");
        OTF2_EvtWriter_ThreadFork(events, NULL, 10, OTF2_PARADIGM_OPENMP, 2);
        write_share(trace, events, team, end, end);
        OTF2_EvtWriter_ThreadJoin(events, NULL, end, OTF2_PARADIGM_OPENMP);
        build_collective(trace, end, 100, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
        write_share(trace, build_thread(trace, rank, 1), team, end - 20, end);
        build_thread_property(trace, "TPROF::CPUS", rank == 0 ? "0-1" : "2");
    }
    build_close(trace);
    assert_valid("r");

    const json_t *snapshot = ask("snapshot r");

    assert_figure(snapshot, "mpi_time_s", 0.02);
    assert_figure(snapshot, "mpi_imbalance_s", 0.01);
    assert_figure(snapshot, "openmp_imbalance_s", 0.01);
    assert_figure(snapshot, "serial_s", 0.03);
    assert_figure(snapshot, "serial_outside_mpi_s", 0.01);
    assert_figure(snapshot, "efficiency.load_balance", 65.0 / 90);
    assert_figure(snapshot, "efficiency.communication", 0.9);
    assert_figure(snapshot, "efficiency.parallel", 0.65);
    assert_figure(snapshot, "efficiency.mpi.load_balance", 80.0 / 90);
    assert_figure(snapshot, "efficiency.mpi.parallel", 0.8);
    assert_figure(snapshot, "efficiency.openmp.load_balance", 0.8125);
    assert_figure(snapshot, "efficiency.openmp.communication", 1);
    assert_figure(snapshot, "efficiency.openmp.parallel", 0.8125);
    assert_figure(snapshot, "peak_rss_bytes", 3000);
    assert_figure(snapshot, "memory.rank_resident.max_rank", 1);
    assert_figure(snapshot, "memory.host_resident.max_bytes", 4000);
    assert_figure(snapshot, "cpu_use", 0.5);
    assert_contains(text_at(snapshot, "advice.0.text"),
                    "2 working threads of rank 1 share 1 CPU (2)");
    cr_assert(json_is_false(value_at(ask("snapshot r --ranks 0"), "shares_cores")));
}

Test(diagnosis, a_request_may_end_on_another_thread_and_overlaps_count_once)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});
    OTF2_EvtWriter *events = build_thread(trace, 0, 0);

    build_call(trace, 0, 4, "MPI_Init_thread");
    build_enter(trace, 5, "MPI_Irecv");
    OTF2_EvtWriter_MpiIrecvRequest(events, NULL, 5, 77);
    build_leave(trace, 6);
    build_recv(trace, 20, 61, (struct message){.peer = 1});
    build_call(trace, 70, 99, "MPI_Finalize");
    events = build_thread(trace, 0, 1);
    build_enter(trace, 10, "MPI_Wait");
    OTF2_EvtWriter_MpiIrecv(events, NULL, 41, 1, WORLD, 0, 0, 77);
    build_leave(trace, 41);
    build_thread(trace, 1, 0);
    build_call(trace, 0, 4, "MPI_Init_thread");
    build_send(trace, 40, 40, (struct message){.peer = 0});
    build_send(trace, 60, 60, (struct message){.peer = 0});
    build_call(trace, 65, 99, "MPI_Finalize");
    build_close(trace);
    assert_valid("r");
    assert_figure(row_named(ask("waits r"), "waits", "MPI_Wait"), "time_s", 0.03);
    assert_figure(row_named(ask("waits r"), "waits", "MPI_Recv"), "time_s", 0.04);
    assert_figure(ask("snapshot r --ranks 0"), "mpi_time_s", 0.056);
    assert_figure(ask("snapshot r"), "window_s", 0.066);
}

/* The late rank spends most of its time in `common`, and is in it throughout the wait, but `extra`
 * is what makes it late. Both functions call `spin`. */
Test(diagnosis, blames_the_excess_and_follows_a_chain_to_its_start)
{
    struct builder *trace = start_trace("r", 3, (struct build_options){0});

    for (uint32_t rank = 0; rank < 3; rank++) {
        build_thread(trace, rank, 0);
        for (uint64_t time = 0; time < 5000; time += 100) {
            uint64_t start = time + (rank == 0 ? 30 : 0);

            if (rank == 0) {
                build_enter(trace, time, "extra");
                build_call(trace, time, start, "spin");
                build_leave(trace, start);
            }
            build_enter(trace, start, "common");
            build_call(trace, start, start + 70, "spin");
            build_leave(trace, start + 70);
            if (rank > 0)
                build_recv(trace, time + 70, time + 100, (struct message){.peer = rank - 1});
            if (rank < 2)
                build_send(trace, time + 100, time + 100, (struct message){.peer = rank + 1});
        }
    }
    build_close(trace);

    const json_t *waits = ask("waits r"), *advice = value_at(ask("snapshot r"), "advice");

    cr_assert_str_eq(text_at(waits, "waits.0.cause_path.0"), "extra");
    cr_assert_str_eq(text_at(waits, "waits.1.cause_function"), "MPI_Recv");
    cr_assert_eq(json_array_size(advice), 1);
    assert_contains(text_at(advice, "0.text"), "rank 0 spends longer in extra > spin");
    assert_figure(advice, "0.gain_s", 1);
}

Test(diagnosis, diff_compares_the_mean_rank_and_can_fail)
{
    struct builder *trace = start_trace("four", 4, (struct build_options){0});

    for (uint32_t rank = 0; rank < 4; rank++) {
        build_thread(trace, rank, 0);
        build_call(trace, 0, 20, "a");
        build_call(trace, 20, 110, "new");
    }
    build_close(trace);
    write_two_ranks("two", (struct build_options){0});

    const json_t *diff = ask("diff two four --fail-above 10%%");

    cr_assert_str_eq(text_at(diff, "functions.0.name"), "new");
    assert_figure(diff, "functions.0.before_s", 0);
    assert_figure(diff, "functions.0.after_s", 0.09);
    cr_assert_str_eq(text_at(diff, "functions.1.name"), "b");
    assert_figure(row_named(diff, "functions", "a"), "change_s", -0.005);
    assert_figure(diff, "after.rank_count", 4);

    struct outcome slower = run_expecting(3, TPROF "diff two four --fail-above 9.5");

    assert_contains(slower.err, "four takes 10.0% longer than two");
    run_ok(TPROF "diff four two --fail-above 0");
}

/* Every rank waits once for every other. The trace has 64 bytes for each pair. */
Test(diagnosis, all_pairs_take_memory_like_their_trace)
{
    enum {
        RANKS = 700
    };
    struct builder *trace = start_trace("r", RANKS, (struct build_options){0});

    for (uint32_t rank = 0; rank < RANKS; rank++) {
        build_thread(trace, rank, 0);
        for (uint64_t step = 1; step < RANKS; step++) {
            build_recv(trace, 10 * step, 10 * step + 5,
                       (struct message){.peer = (rank + RANKS - step) % RANKS});
            build_send(trace, 10 * step + 6, 10 * step + 7,
                       (struct message){.peer = (rank + step) % RANKS});
        }
    }
    build_close(trace);

    double bytes = peak_bytes_of("tprof waits r");

    assert_contains(run_ok("cat out"), " 699 ");
    cr_assert_lt(bytes, 170.0 * RANKS * RANKS);
}
