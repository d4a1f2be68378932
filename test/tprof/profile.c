/* Tests `tprof summary` and `tprof tree`, and the views by rank, time and phase that every command
 * offers. */
#include "test/support/random.h"
#include "test/tprof/support.h"

#include <stdio.h>

static void assert_function(const json_t *summary, const char *name, double calls, double exclusive,
                            double inclusive)
{
    const json_t *row = row_named(summary, "functions", name);

    assert_figure(row, "calls", calls);
    assert_figure(row, "exclusive_s", exclusive);
    assert_figure(row, "inclusive_s", inclusive);
}

Test(profile, sums_threads_and_spreads_over_ranks)
{
    write_recursion("r");
    write_two_ranks("two", (struct build_options){0});

    const json_t *summary = ask("summary r"), *b = row_named(ask("summary two"), "functions", "b");

    assert_function(summary, "f", 4, 1.9, 1.9);
    assert_function(summary, "main", 1, 0.49975, 2);
    assert_figure(summary, "functions.0.subrs", 2);
    assert_figure(b, "min_s", 0.018);
    assert_figure(b, "min_rank", 0);
    assert_figure(b, "mean_s", 0.034);
    assert_figure(b, "max_s", 0.05);
    assert_figure(b, "max_rank", 1);
    assert_figure(row_named(ask("summary two"), "functions", "MPI_Send"), "min_s", 0);
    cr_assert_str_eq(run_ok(TPROF "summary r --format CSV | cut -d, -f1,2,5 | sed -n 1,2p"),
                     "name,exclusive_s,calls\nf,1.9,4\n");
}

Test(profile, the_tree_goes_both_ways)
{
    write_recursion("r");

    const json_t *down = ask("tree r"), *up = ask("tree --bottom-up r");

    cr_assert_eq(calls_at(down, "main/f/f/f"), 1);
    cr_assert_eq(calls_at(down, "f"), 1);
    cr_assert_str_eq(text_at(down, "nodes.1.path.1"), "f");
    assert_figure(down, "nodes.1.inclusive_s", 1.5);
    assert_figure(down, "nodes.1.exclusive_s", 0.8);
    cr_assert_eq(calls_at(up, "f"), 4);
    cr_assert_eq(calls_at(up, "f/f"), 2);
    cr_assert_eq(calls_at(up, "f/f/f/main"), 1);
    assert_figure(up, "nodes.0.inclusive_s", 1.9);
    /* The outer of the two calls of f by f lasts as long as both do by themselves. */
    cr_assert_str_eq(run_ok(TPROF "tree -b --format csv r | grep '^f > f,' | cut -d, -f2-4"),
                     "2,0.7,0.7\n");
    cr_assert_eq(length_at(ask("tree --depth 1 r"), "nodes"), 2);
    assert_contains(run_ok(TPROF "tree r"), "1      f\n");
}

Test(profile, another_writers_clock_and_ids_give_the_right_times)
{
    struct build_options foreign = {
        .ticks_per_second = 2095197000, .offset = 7396895680097484, .foreign = true};

    write_two_ranks("other", foreign);
    /* This gives a record without fields an unknown type, such as a later OTF2 might write. */
    run_ok("rm other/traces/*.def && perl -0777 -pi -e 's/\\x16\\x00/\\xf0\\x00/ or die' "
           "other/traces/0.evt &&"
           " otf2-print other/traces.otf2 2>/dev/null | grep UNKNOWN");
    assert_function(ask("summary other"), "b", 2, 0.068, 0.068);
    assert_function(ask("summary other"), "MPI_Recv", 1, 0.035, 0.035);
    cr_assert(json_is_true(value_at(ask("info other"), "complete")));
}

static void write_phases(void)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        build_thread(trace, rank, 0);
        build_enter(trace, 0, "main");
        build_call(trace, 0, 10, "set_up");
        for (uint64_t start = 10; start < 90; start += 40) {
            build_enter(trace, start, "phase:solve");
            build_call(trace, start, start + 20 + rank, "work");
            build_leave(trace, start + 30);
            build_call(trace, start + 30, start + 40, "output");
        }
        build_leave(trace, 100);
    }
    build_thread(trace, 0, 1);
    build_call(trace, 0, 100, "helper");
    build_close(trace);
}

Test(profile, views_cut_calls_at_their_edges)
{
    write_phases();

    const json_t *window = ask("summary r --from 5ms --to 0.02 --ranks 1");
    const json_t *phase = ask("summary r --phase phase:solve");

    assert_function(window, "main", 0, 0, 0.015);
    assert_function(window, "set_up", 0, 0.005, 0.005);
    assert_function(window, "work", 1, 0.01, 0.01);
    cr_assert_null(find_row(window, "functions", "name", "helper"));
    assert_function(phase, "work", 4, 0.082, 0.082);
    assert_function(phase, "phase:solve", 4, 0.038, 0.12);
    assert_function(phase, "helper", 0, 0.06, 0.06);
    cr_assert_null(find_row(phase, "functions", "name", "output"));
    cr_assert_null(find_row(phase, "functions", "name", "set_up"));
    assert_function(ask("summary r --phase phase:solve --from 0.045"), "work", 2, 0.041, 0.041);
    cr_assert_eq(calls_at(ask("tree r --from 0.045"), "main/phase:solve/work"), 2);
    assert_figure(ask("snapshot r --phase phase:solve"), "elapsed_s", 0.06);
}

Test(profile, folded_calls_counters_and_namesakes)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    build_counter(trace, 0, 100);
    build_enter(trace, 0, "main");
    build_counter(trace, 10, 130);
    build_calls(trace, 500);
    build_enter(trace, 10, "MPI_Test");
    build_counter(trace, 30, 330);
    build_leave(trace, 30);
    build_enter_region(trace, 30, build_function(trace, "init", "src/a.c", 3));
    build_leave(trace, 31);
    build_enter_region(trace, 31, build_function(trace, "init", "src/b.c", 9));
    build_leave(trace, 33);
    build_counter(trace, 40, 335);
    build_leave(trace, 40);
    build_close(trace);

    const json_t *summary = ask("summary r");

    assert_function(summary, "MPI_Test", 500, 0.02, 0.02);
    assert_function(summary, "init (b.c)", 1, 0.002, 0.002);
    assert_figure(row_named(summary, "functions", "main"), "subrs", 502);
    assert_figure(row_named(summary, "functions", "main"), "cycles", 35);
    assert_figure(row_named(summary, "functions", "MPI_Test"), "cycles", 200);
}

Test(profile, namesakes_get_as_much_of_their_paths_as_tells_them_apart)
{
    static const struct {
        const char *name, *file;
        uint32_t line;
    } functions[] = {{"init", "/src/io/util.c", 3},
                     {"init", "/src/mesh/old/util.c", 5},
                     {"init", "/src/grid/old/util.c", 7},
                     {"init", "/src/other.c", 3},
                     {"get", "/src/io/..//./get.h", 9},
                     {"get", "/installed/get.h", 4},
                     {"get", "/src/get.h", 4},
                     {"main", "/src/one.c", 1},
                     {"main", "/src/two.c", 2}};
    struct builder *trace = start_trace("r", 1, (struct build_options){0});
    uint64_t time = 0;

    build_thread(trace, 0, 0);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        build_enter_region(
            trace, time,
            build_function(trace, functions[i].name, functions[i].file, functions[i].line));
        build_leave(trace, time += i + 1);
    }
    build_close(trace);

    const json_t *summary = ask("summary r");

    assert_function(summary, "init (io/util.c)", 1, 0.001, 0.001);
    assert_function(summary, "init (mesh/old/util.c)", 1, 0.002, 0.002);
    assert_function(summary, "init (grid/old/util.c)", 1, 0.003, 0.003);
    assert_function(summary, "init (other.c)", 1, 0.004, 0.004);
    assert_function(summary, "get", 3, 0.018, 0.018);
    assert_function(summary, "main", 2, 0.017, 0.017);
}

static void switch_task(struct builder *trace, OTF2_EvtWriter *events, uint64_t time,
                        OTF2_CommRef team, uint32_t task)
{
    OTF2_EvtWriter_ThreadTaskSwitch(events, NULL, build_time(trace, time), team, 0, task);
}

/* A task enters two regions on thread 0, and is resumed twice, there or on thread 1. */
static void write_task(const char *name, bool moves)
{
    struct builder *trace = start_trace(name, 1, (struct build_options){.foreign = moves});
    OTF2_CommRef team = 0;

    for (uint32_t thread = 0; thread < 2; thread++) {
        OTF2_EvtWriter *events = build_thread(trace, 0, thread);

        team = thread == 0 ? build_team(trace, 2) : team;
        OTF2_EvtWriter_ThreadTeamBegin(events, NULL, 0, team);
        build_enter(trace, 0, "!$omp barrier");
        if (thread == 0) {
            OTF2_EvtWriter_ThreadTaskCreate(events, NULL, 5, team, 0, 1);
            switch_task(trace, events, 10, team, 1);
            OTF2_EvtWriter_Enter(events, NULL, 10, build_region(trace, "!$omp task"));
            OTF2_EvtWriter_Enter(events, NULL, 12, build_region(trace, "work"));
            switch_task(trace, events, 20, team, 0);
        }
        if (thread == moves) {
            switch_task(trace, events, 30, team, 1);
            switch_task(trace, events, 35, team, 0);
            switch_task(trace, events, 50, team, 1);
            OTF2_EvtWriter_Leave(events, NULL, 57, build_region(trace, "work"));
            OTF2_EvtWriter_Leave(events, NULL, 60, build_region(trace, "!$omp task"));
            OTF2_EvtWriter_ThreadTaskComplete(events, NULL, 60, team, 0, 1);
            switch_task(trace, events, 60, team, 0);
        }
        build_leave(trace, 100);
        OTF2_EvtWriter_ThreadTeamEnd(events, NULL, 100, team);
    }
    build_close(trace);
}

Test(profile, a_task_takes_its_stack_along)
{
    for (int moves = 0; moves < 2; moves++) {
        const char *name = moves ? "moved" : "tied";

        write_task(name, moves);

        const json_t *summary = ask("summary %s", name);

        assert_function(summary, "work", 1, 0.02, 0.02);
        assert_function(summary, "!$omp task", 1, 0.005, 0.025);
        assert_function(summary, "!$omp barrier", 2, 0.175, 0.2);
        assert_figure(row_named(summary, "functions", "!$omp barrier"), "subrs", 0);
        cr_assert(json_is_true(value_at(summary, "complete")));
    }
}

Test(profile, deep_recursion_stays_exact_and_small)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    for (uint64_t i = 0; i < 100000; i++)
        build_enter(trace, i, "down");
    for (uint64_t i = 100000; i < 200000; i++)
        build_leave(trace, i);
    build_close(trace);
    assert_function(report("summary r"), "down", 100000, 199.999, 199.999);

    const json_t *tree = report("tree r");

    cr_assert_eq(length_at(tree, "nodes"), 513);
    assert_figure(tree, "nodes.512.calls", 100000 - 512);
    assert_contains(text_at(tree, "notes.0"), "512 deep");
}

Test(profile, more_threads_than_descriptors_and_more_events_than_memory)
{
    run_ok("\"$BUILD/bench/reading/generate\" wide 300 30000 && \"$BUILD/bench/reading/generate\" "
           "long 1 6750000");
    assert_contains(run_ok("ulimit -n 24 && tprof summary wide --format csv | cut -d, -f1,5"),
                    "\nMPI_Init,300\n");
    /* The events take about 45 MB. */
    cr_assert_lt(peak_bytes_of("tprof summary long --format csv"), 16 * 1024 * 1024);
    assert_contains(run_ok("cut -d, -f1,5 out; rm -r long"), "\nMPI_Waitall,250000\n");
}

Test(profile, processes_share_the_reading_and_print_the_same)
{
    static const char *const LAUNCHERS[] = {"mpirun.openmpi -n 3", "mpirun.mpich -n 2"};

    enter_test_folder();
    run_ok("\"$BUILD/bench/reading/generate\" r 5 20000 && truncate -s 99 r/traces/1.evt");

    const char *alone = run_ok("tprof summary --by-thread --from 1ms --format json r");

    assert_contains(alone, "MPI_Waitall");
    for (size_t i = 0; i < COUNT_OF(LAUNCHERS); i++)
        cr_assert_str_eq(
            run_ok("%s tprof summary --by-thread --from 1ms --format json r", LAUNCHERS[i]), alone);

    /* The first process reads its own share of the event files and leaves the rest to the other. */
    const char *opened =
        run_ok("mpirun.mpich -n 1 strace -D -f -o calls -e trace=openat tprof -s r :"
               " -n 1 tprof -s r >/dev/null; cat calls");

    assert_contains(opened, ".evt");
    assert_lacks(opened, "/3.evt");
    cr_assert_eq(count_of(run_ok("mpirun.mpich -n 2 tprof info r"), "Recorded by"), 1);
    assert_lacks(run_ok("ldd \"$(command -v tprof)\""), "mpi");
}

/* Each rank calls only some of the functions, and ties are frequent. */
Test(profile, the_least_and_greatest_rank_count_those_that_never_call)
{
    enum {
        RANKS = 5,
        FUNCTIONS = 60
    };
    struct builder *trace = start_trace("r", RANKS, (struct build_options){0});
    uint64_t ticks[FUNCTIONS][RANKS], seed = 1;
    char names[FUNCTIONS][8];

    for (uint32_t rank = 0; rank < RANKS; rank++) {
        build_thread(trace, rank, 0);
        for (uint64_t f = 0; f < FUNCTIONS; f++) {
            snprintf(names[f], sizeof names[f], "f%lu", f);
            ticks[f][rank] = f > 0 ? random_below(&seed, 4) : 0;
            if (ticks[f][rank] > 0 || rank == 3)
                build_call(trace, 4 * f, 4 * f + ticks[f][rank], names[f]);
        }
    }
    build_close(trace);

    const json_t *summary = ask("summary r");

    for (size_t f = 0; f < FUNCTIONS; f++) {
        const json_t *row = row_named(summary, "functions", names[f]);
        uint32_t least = 0, greatest = 0;

        for (uint32_t rank = 0; rank < RANKS; rank++) {
            least = ticks[f][rank] < ticks[f][least] ? rank : least;
            greatest = ticks[f][rank] > ticks[f][greatest] ? rank : greatest;
        }
        assert_figure(row, "min_rank", least);
        assert_figure(row, "max_rank", greatest);
        assert_figure(row, "min_s", (double)ticks[f][least] / 1000);
        assert_figure(row, "max_s", (double)ticks[f][greatest] / 1000);
    }
}
