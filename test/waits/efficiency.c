/* Which threads work, what file I/O costs, and when there are no efficiencies. */
#include "test/tprof/support.h"

/* Both ranks work for 20 ms and write for 50 ms. Rank 1 is 30 ms late for that. */
Test(efficiency, file_io_is_a_factor_of_its_own_and_counts_once)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    build_comm_uses(trace, WORLD, 1);
    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_EvtWriter *events = build_thread(trace, rank, 0);
        uint64_t enter = 20 + 30 * rank;

        build_call(trace, 0, 20, "work");
        build_call(trace, 20, enter, "extra");
        build_enter(trace, enter, "MPI_File_write_all");
        OTF2_EvtWriter_IoOperationBegin(events, NULL, enter, WORLD, OTF2_IO_OPERATION_MODE_WRITE,
                                        OTF2_IO_OPERATION_FLAG_COLLECTIVE, 1 << 24, 1);
        OTF2_EvtWriter_IoOperationComplete(events, NULL, 100, WORLD, 1 << 24, 1);
        build_leave(trace, 100);
    }
    build_close(trace);

    const json_t *snapshot = ask("snapshot r");

    assert_figure(snapshot, "mpi_time_s", 0.015);
    assert_figure(snapshot, "mpi_imbalance_s", 0.015);
    assert_figure(snapshot, "io.time_s", 0.05);
    assert_figure(snapshot, "efficiency.load_balance", 0.85);
    assert_figure(snapshot, "efficiency.communication", 1);
    assert_figure(snapshot, "efficiency.transfer", 1);
    assert_figure(snapshot, "efficiency.io", 70.0 / 170);
    assert_figure(snapshot, "efficiency.parallel", 0.35);
    assert_figure(find_row(snapshot, "advice", "kind", "file_io"), "gain_s", 0.05);
    assert_figure(find_row(snapshot, "advice", "function", "extra"), "gain_s", 0.015);
}

static void write_thread(struct builder *trace, uint32_t thread, uint64_t from, uint64_t to,
                         const char *cpu_seconds)
{
    build_thread(trace, 0, thread);
    build_thread_property(trace, "TPROF::CPU_SECONDS", cpu_seconds);
    build_thread_property(trace, "TPROF::CPUS", "0-7");
    if (thread == 0)
        build_call(trace, 0, from, "MPI_Init");
    build_call(trace, from, to, "run");
}

/* The machine is so busy that a thread runs for only 40% of the time. */
Test(efficiency, counts_working_threads_but_no_sleeper_and_no_helper_of_mpi)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    write_thread(trace, 0, 100, 1100, "0.4");
    write_thread(trace, 1, 50, 1100, "0.9");
    write_thread(trace, 2, 100, 1100, "0.01");
    write_thread(trace, 3, 100, 600, "0.2");
    build_close(trace);

    const json_t *snapshot = ask("snapshot r");

    cr_assert_eq(length_at(snapshot, "binding"), 2);
    assert_figure(snapshot, "binding.1.thread", 3);
    assert_figure(snapshot, "efficiency.parallel", 0.75);
    assert_lacks(run_ok("tprof snapshot r"), "Serial section");
}

Test(efficiency, the_critical_path_leaves_a_sleeper_without_calls_out_of_its_mean)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    write_thread(trace, 0, 100, 1100, "1");

    OTF2_EvtWriter *events = build_thread(trace, 0, 1);
    OTF2_CommRef threads = build_team(trace, 2);

    build_thread_property(trace, "TPROF::CPU_SECONDS", "0.001");
    OTF2_EvtWriter_ThreadBegin(events, NULL, 200, threads, 1);
    OTF2_EvtWriter_ThreadEnd(events, NULL, 1100, threads, 1);
    build_close(trace);
    assert_figure(row_named(ask("waits r"), "critical_path", "run"), "mean_s", 1);
}

Test(efficiency, leaves_out_a_main_thread_that_only_waits_for_the_others)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    for (uint32_t thread = 0; thread < 3; thread++)
        write_thread(trace, thread, 0, 1000, thread == 0 ? "0.002" : "1");
    build_close(trace);
    assert_figure(ask("snapshot r"), "efficiency.parallel", 1);
    cr_assert_eq(length_at(ask("snapshot r"), "binding"), 2);
}

Test(efficiency, is_unknown_if_the_first_thread_is_empty)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){.foreign = true});

    build_thread(trace, 0, 0);
    build_thread(trace, 0, 1);
    build_call(trace, 0, 100, "work");
    build_call(trace, 100, 110, "MPI_Barrier");
    build_close(trace);

    const json_t *snapshot = ask("snapshot r");

    assert_unknown(snapshot, "efficiency.parallel");
    assert_unknown(snapshot, "efficiency.io");
    assert_unknown(snapshot, "mpi_time_s");
}

Test(efficiency, one_function_that_delays_from_many_places_is_one_fault)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        build_thread(trace, rank, 0);
        for (uint64_t step = 0; step < 20; step++) {
            build_enter(trace, 10 * step, (char[]){(char)('a' + step), '\0'});
            build_call(trace, 10 * step, 10 * (step + rank), "extra");
            build_collective(trace, 10 * (step + rank), 10 * step + 10, OTF2_COLLECTIVE_OP_BARRIER,
                             WORLD, 0);
            build_leave(trace, 10 * step + 10);
        }
    }
    build_close(trace);

    const json_t *advice = value_at(ask("snapshot r"), "advice.0");

    cr_assert_str_eq(text_at(advice, "function"), "extra");
    assert_figure(advice, "gain_s", 0.1);
}
