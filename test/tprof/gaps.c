/* Tests the reports on results that have gaps or are damaged. */
#include "test/support/random.h"
#include "test/tprof/support.h"

#include <stdio.h>
#include <string.h>

static const char *const REPORTS[] = {"summary", "tree", "info", "waits", "snapshot"};

static void assert_all_note(const char *result, const char *part)
{
    for (size_t i = 0; i < COUNT_OF(REPORTS); i++) {
        char *notes = json_dumps(value_at(ask("%s %s", REPORTS[i], result), "notes"), 0);

        assert_contains(notes, part);
        free(notes);
    }
    assert_contains(run_ok("tprof summary %s", result), part);
    assert_contains(run_expecting(0, "tprof -s %s", result).err, part);
    assert_contains(run_expecting(0, "tprof summary --format csv %s", result).err, part);
    assert_contains(run_expecting(0, "tprof export --to folded -o - %s", result).err, part);
    assert_contains(run_ok("tprof diff %s %s", result, result), part);
}

/* Rank 1 waits 20 ms for rank 0, and then rank 0 dies at 60 ms while rank 1 waits again. */
static void write_dead_run(void)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){.ranks_per_host = 1});

    build_archive_property(trace, "TPROF::COMPLETE", "false");
    build_archive_property(trace, "TPROF::CLOCK_VIOLATIONS", "3");
    build_thread(trace, 0, 0);
    build_rank_property(trace, "TPROF::STATE", "died");
    build_rank_property(trace, "TPROF::THROTTLED", "@tiny");
    build_rank_property(trace, "TPROF::EVENT_COST_NS", "1000000");
    build_rank_property(trace, "TPROF::NOTE", "The program ran on another OpenMP runtime.");
    build_thread_property(trace, "TPROF::LAST_FUNCTION", "@crash");
    build_call(trace, 0, 30, "tiny");
    build_send(trace, 30, 30, (struct message){.peer = 1});
    build_call(trace, 30, 60, "crash");
    build_thread(trace, 1, 0);
    build_rank_property(trace, "TPROF::STATE", "died");
    build_rank_property(trace, "TPROF::LOST::STOPPED", "40");
    build_rank_property(trace, "TPROF::LOST::REENTRY", "2");
    build_rank_property(trace, "TPROF::STOP_REASON", "the disk is full");
    build_rank_property(trace, "TPROF::STOP_SECONDS", "0.1");
    build_thread_property(trace, "TPROF::LAST_MPI_CALL", "@MPI_Recv");
    build_call(trace, 0, 10, "work");
    build_recv(trace, 10, 30, (struct message){.peer = 0});
    build_call(trace, 30, 100, "MPI_Recv");
    build_close(trace);
}

Test(gaps, info_tells_all_of_a_dead_run)
{
    write_dead_run();

    const json_t *info = ask("info r");
    const char *text = run_ok(TPROF "info r");

    cr_assert(json_is_false(value_at(info, "complete")));
    assert_figure(info, "events", 14);
    assert_figure(info, "lost_events", 42);
    assert_figure(info, "clock_violations", 3);
    assert_figure(info, "overhead", 0.07);
    assert_figure(info, "losses.0.stop_s", 0.1);
    cr_assert_str_eq(text_at(info, "ranks.1.host"), "host1");
    cr_assert_str_eq(text_at(info, "positions.0.function"), "crash");
    cr_assert_str_eq(text_at(info, "positions.1.mpi_call"), "MPI_Recv");
    assert_contains(text, "Warning: recording took about 7.0% of the run");
    assert_contains(text, "another OpenMP runtime");
    assert_contains(text, "(the disk is full). Data is missing from 100 ms on");
    assert_contains(text, "clocks could not be fully aligned");
}

Test(gaps, info_has_a_row_for_a_rank_that_died_outside_any_call)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    build_rank_property(trace, "TPROF::STATE", "died");
    build_call(trace, 0, 30, "MPI_Init");
    build_close(trace);

    const json_t *info = ask("info r");

    assert_figure(info, "positions.0.rank", 0);
    cr_assert(json_is_null(value_at(info, "positions.0.mpi_call")));
}

Test(gaps, every_report_marks_a_dead_run_and_keeps_what_holds)
{
    write_dead_run();
    assert_all_note("r", "ranks 0-1 died");
    assert_contains(run_ok(TPROF "-s r"), " tiny [throttled]\n");
    assert_contains(run_ok(TPROF "tree r"), " tiny [throttled]\n");
    assert_contains(run_ok(TPROF "waits r"), "lower bounds");
    cr_assert(
        json_is_true(value_at(row_named(ask("summary r"), "functions", "tiny"), "throttled")));

    const json_t *snapshot = ask("snapshot r"), *waits = ask("waits r");

    cr_assert_float_eq(waiting(waits, "late_sender", 1), 0.02, 1e-9);
    assert_unknown(waits, "critical_path_s");
    assert_figure(snapshot, "mpi_time_s", 0.045);
    assert_figure(snapshot, "efficiency.parallel", 35.0 / 60);
    assert_unknown(snapshot, "mpi_imbalance_s");
    assert_unknown(snapshot, "efficiency.transfer");
    assert_unknown(snapshot, "peak_rss_bytes");
    run_expecting(1, TPROF "diff r r --fail-above 5");
}

Test(gaps, missing_ranks_are_listed_and_left_out_of_means)
{
    struct builder *trace = start_trace("r", 4, (struct build_options){0});

    for (uint32_t rank = 0; rank < 4; rank++) {
        build_thread(trace, rank, 0);
        build_rank_property(trace, "TPROF::STATE", rank == 1 ? "exited" : "unrecorded");
        if (rank == 1) {
            build_recv(trace, 0, 10, (struct message){.peer = 0});
            build_collective(trace, 10, 30, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
            build_call(trace, 30, 40, "work");
        }
    }
    build_close(trace);
    assert_all_note("r", "Not recorded: ranks 0,2-3");

    const json_t *snapshot = ask("snapshot r");

    assert_figure(ask("info r"), "missing_ranks.2", 3);
    assert_figure(ask("info r"), "ranks.0.rank", 1);
    assert_figure(ask("summary r"), "functions.0.mean_s", 0.02);
    assert_figure(ask("waits r"), "unmatched", 2);
    assert_figure(snapshot, "mpi_time_s", 0.03);
    assert_unknown(snapshot, "mpi_imbalance_s");
    assert_unknown(snapshot, "efficiency.load_balance");
    assert_unknown(snapshot, "healthy");
    cr_assert_str_eq(run_ok(TPROF "export --to tau -o tau r && head -qn1 tau/* | cut -c1"),
                     "0\n7\n");
}

/* The first receive is lost in a pause, so the second must not be paired with the first send. */
Test(gaps, a_pause_does_not_shift_the_matching)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    build_thread(trace, 0, 0);
    build_call(trace, 0, 1, "work");
    build_send(trace, 50, 51, (struct message){.peer = 1});
    build_send(trace, 70, 100, (struct message){.peer = 1});

    OTF2_EvtWriter *events = build_thread(trace, 1, 0);

    OTF2_EvtWriter_MeasurementOnOff(events, NULL, 0, OTF2_MEASUREMENT_OFF);
    OTF2_EvtWriter_MeasurementOnOff(events, NULL, 40, OTF2_MEASUREMENT_ON);
    build_recv(trace, 45, 100, (struct message){.peer = 0});
    build_close(trace);
    assert_all_note("r", "paused on rank 1, for up to 40.0 ms");
    cr_assert_eq(length_at(ask("waits r"), "waits"), 0);
    assert_unknown(ask("snapshot r"), "mpi_imbalance_s");
    assert_figure(ask("snapshot r"), "efficiency.communication", 29.0 / 60);
}

/* The trace says nothing more of rank 1's first receive, as in one from another tool. It may have
 * taken the first message with tag 0, but not the one with tag 1, which has its receive. */
Test(gaps, an_open_receive_does_not_shift_the_matching)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){.foreign = true});

    build_thread(trace, 0, 0);
    build_send(trace, 20, 21, (struct message){.peer = 1});
    build_send(trace, 50, 51, (struct message){.peer = 1});
    build_send(trace, 67, 68, (struct message){.peer = 1, .tag = 1});

    OTF2_EvtWriter *events = build_thread(trace, 1, 0);

    build_enter(trace, 0, "MPI_Irecv");
    OTF2_EvtWriter_MpiIrecvRequest(events, NULL, build_time(trace, 0), 1);
    build_leave(trace, 1);
    build_recv(trace, 10, 52, (struct message){.peer = 0});
    build_recv(trace, 60, 70, (struct message){.peer = 0, .tag = 1});
    build_close(trace);

    const json_t *waits = ask("waits r");

    cr_assert_float_eq(waiting(waits, "late_sender", 1), 0.007, 1e-9);
    assert_figure(waits, "unmatched", 1);
}

Test(gaps, efficiencies_need_a_time_without_a_pause)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_EvtWriter *events = build_thread(trace, rank, 0);

        build_enter(trace, 0, ".application");
        build_enter(trace, 0, "main");
        build_collective(trace, 10, 20, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
        OTF2_EvtWriter_MeasurementOnOff(events, NULL, 20, OTF2_MEASUREMENT_OFF);
        OTF2_EvtWriter_MeasurementOnOff(events, NULL, 60, OTF2_MEASUREMENT_ON);
        build_collective(trace, 80 + 20 * rank, 100, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
        build_leave(trace, 100);
        build_leave(trace, 100);
    }
    build_close(trace);
    assert_unknown(ask("snapshot r"), "efficiency.parallel");
    assert_unknown(ask("waits r"), "critical_path_s");
    assert_figure(ask("snapshot r --from 0.06"), "efficiency.parallel", 0.75);
    assert_figure(ask("waits r --from 0.06"), "critical_path_s", 0.04);
}

Test(gaps, a_cut_or_missing_file_leaves_a_marked_part)
{
    enter_test_folder();
    run_ok("\"$BUILD/bench/reading/generate\" r 2 270000 && cp -r r whole && truncate -s 600000 "
           "r/traces/0.evt");

    long calls = calls_of(ask("summary r --ranks 0"), "MPI_Waitall");

    cr_assert(calls > 2000 && calls < 5000, "%ld of 5000 calls", calls);
    cr_assert_eq(calls_of(ask("summary r --ranks 1"), "MPI_Waitall"), 5000);
    cr_assert(json_is_false(value_at(ask("info r"), "complete")));
    assert_contains(run_ok(TPROF "snapshot r"),
                    "Thread 0 of rank 0 has an event file that is cut off");
    assert_contains(run_ok("rm r/traces/0.evt && " TPROF "summary r"),
                    "has no readable event file");
    assert_contains(run_ok(": >r/traces/0.evt && " TPROF "summary r"), "cut off");
    assert_contains(
        run_ok("cp whole/traces/0.evt r/traces && rm r/traces/0.def && " TPROF "summary r"),
        "definition file");
    run_ok("truncate -s -9 r/traces.def");
    assert_contains(run_expecting(1, TPROF "summary r").err, "are cut off");
    run_ok("rm r/traces.def");
    assert_contains(run_expecting(1, TPROF "summary r").err, "are missing");
}

static void corrupt(const char *path, uint64_t *seed)
{
    FILE *file = fopen(path, "r+");

    cr_assert_not_null(file);
    fseek(file, 0, SEEK_END);

    long size = ftell(file);

    for (uint64_t left = 1 + random_below(seed, 4); left > 0; left--) {
        fseek(file, (long)random_below(seed, size), SEEK_SET);
        fputc(random_below(seed, 3) == 0
                  ? 0xff
                  : (int)random_below(seed, random_below(seed, 2) ? 256 : 32),
              file);
    }
    fclose(file);
}

/* Set TPROF_TEST_ROUNDS for a longer run of this test. */
Test(gaps, corrupt_bytes_give_a_report_or_one_line)
{
    static const char *const FILES[] = {"traces.otf2",  "traces.def",   "traces.def",
                                        "traces/0.evt", "traces/1.evt", "traces/2.evt",
                                        "traces/1.def"};
    static const char *const COMMANDS[] = {
        "snapshot", "snapshot", "waits", "info",
        "-x",       "tree -b",  "mpi",   "export --to perfetto -o /dev/null"};
    const char *rounds = getenv("TPROF_TEST_ROUNDS");
    int refused = 0, marked = 0;

    enter_test_folder();
    run_ok("\"$BUILD/bench/reading/generate\" whole 3 700 2");
    for (uint64_t round = 0; round < (rounds != NULL ? strtoull(rounds, NULL, 10) : 60); round++) {
        uint64_t seed = round;
        char *path = xasprintf("r/%s", FILES[random_below(&seed, COUNT_OF(FILES))]);
        const char *command = COMMANDS[random_below(&seed, COUNT_OF(COMMANDS))];

        run_ok("rm -rf r && cp -r whole r");
        corrupt(path, &seed);

        /* The OTF2 library leaks what it cannot parse. */
        struct outcome outcome =
            run("ASAN_OPTIONS=detect_leaks=0 timeout 20 " TPROF "%s r", command);

        cr_assert(outcome.status == 0 || (outcome.status == 1 && count_of(outcome.err, "\n") == 1),
                  "round %lu, %s with %s: status %d\n%s", round, command, path, outcome.status,
                  outcome.err);
        refused += outcome.status == 1;
        marked += count_of(outcome.out, "Incomplete") + count_of(outcome.err, "Incomplete") > 0;
        free(path);
    }
    cr_assert(refused > 0 && marked > 0);
}
