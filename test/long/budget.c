/* What a run keeps once the recorder is past its budget. */
#include "test/long/wandering.h"
#include "test/support/random.h"

#include <inttypes.h>

/* 100,000 steps of this length take about twelve hours. */
#define LONG_STEP "300000000"

static void assert_takes(const char *path, double least_mib, double most_mib)
{
    double mib = bytes_in(path) / (1 << 20);

    cr_assert(mib >= least_mib && mib <= most_mib, "%s takes %.2f MiB", path, mib);
}

Test(budget, random_programs_have_the_totals_of_their_events)
{
    static const char *const steps[] = {"40", "100000", LONG_STEP};
    const char *wanted = getenv("BUDGET_ROUNDS");
    uint64_t rounds = wanted != NULL ? strtoull(wanted, NULL, 10) : 9;

    build_wander();
    for (uint64_t round = 0, seed = 1; round < rounds; round++) {
        uint64_t count = 5000 + random_below(&seed, 20000), room = random_below(&seed, 100);

        fprintf(stderr, "round %" PRIu64 "\n", round);
        run_ok("rm -rf whole summed; set -- ./wander %" PRIu64 " %" PRIu64 " %s\n"
               "TPROF_DETAIL=all TPROF_DIR=whole \"$@\"\n"
               "%s TPROF_DETAIL=%" PRIu64 "k TPROF_DIR=summed \"$@\"; test -d summed/traces.totals",
               round, count, steps[round % 3], round % 4 != 3 ? SMALL_BUFFERS : "", room + 64);
        cr_assert_eq(calls_of(assert_same_figures("summary"), "leaf"), (long)count);
        assert_same_figures("tree");
        assert_same_figures("tree --phase solve");
        cr_assert_str_eq(run_ok("tprof -a -d whole"), run_ok("tprof -a -d summed"));
        assert_valid_partial("summed");
    }
}

Test(budget, calls_past_the_limits_on_paths_keep_their_sums)
{
    build_wander();
    run_ok("set -- ./wander 1 300 1000 700; TPROF_DETAIL=all TPROF_DIR=whole \"$@\"\n"
           "TPROF_DETAIL=1M TPROF_DIR=summed \"$@\"");
    assert_same_figures("summary");
    assert_contains(run_ok("tprof tree summed"), "leave out some callers");
}

Test(budget, a_run_that_fits_is_whole)
{
    build_wander();
    run_ok("TPROF_DETAIL=2M TPROF_DIR=result ./wander 1 10000 1000");
    cr_assert_str_eq(run_ok("ls result"), "traces\ntraces.def\ntraces.otf2\n");
    assert_number(report("info result"), "detail_share", 1);
    assert_valid("result");
}

Test(budget, a_long_run_keeps_its_beginning_its_end_and_even_windows)
{
    build_wander();

    const char *said =
        run_expecting(0, "TPROF_DETAIL=1M TPROF_DIR=result ./wander 1 100000 " LONG_STEP).err;
    const json_t *info = report("info result"), *window;
    double elapsed = number_at(info, "elapsed_s"), reached = 0, kept = 0;
    size_t i;

    assert_contains(said, "Totals cover the whole run");
    assert_contains(said, "--detail all");
    assert_contains(run_ok("tprof info result"), "--detail all");
    cr_assert(flag_at(info, "complete"));
    assert_number(info, "lost_events", 0);
    assert_number(info, "windows.0.from_s", 0);
    json_array_foreach (rows_at(info, "windows"), i, window) {
        cr_assert_lt(number_at(window, "from_s") - reached, elapsed / 14);
        reached = number_at(window, "to_s");
        kept += number_at(window, "length_s");
    }
    cr_assert_float_eq(reached, elapsed, 1e-3);
    cr_assert_float_eq(number_at(info, "detail_share"), kept / elapsed, 1e-6);
    assert_takes("result/traces", 0.5, 1);
}

Test(budget, ten_times_the_calls_take_the_same_room)
{
    double running[2], finished[2], memory[2];

    build_wander();
    setenv("TPROF_DETAIL", "4M", 1);
    setenv("TPROF_QUIET", "1", 1);
    for (int i = 0; i < 2; i++) {
        /* The kill comes when the recorder has done all but start the converter. */
        run_expecting(KILLED,
                      "rm -rf result; TPROF_DIR=result strace -o /dev/null -e trace=clone3,vfork"
                      " -e inject=clone3,vfork:signal=KILL ./wander 1 %d 1000000",
                      i == 0 ? 100000 : 1000000);
        running[i] = bytes_in("result");
        run_ok("tprof finish result");
        finished[i] = bytes_in("result");
        memory[i] = peak_bytes_of("./wander 1 %d 1000000", i == 0 ? 100000 : 1000000);
    }
    cr_assert_leq(running[1], 1.25 * running[0], "%.0f, then %.0f", running[0], running[1]);
    cr_assert_leq(finished[1], 1.25 * finished[0], "%.0f, then %.0f", finished[0], finished[1]);
    cr_assert_leq(memory[1], 1.25 * memory[0], "%.0f, then %.0f", memory[0], memory[1]);
}

static void build_crowd(void)
{
    run_ok("TPROF_CC=gcc tracecc -O0 -pthread " LONG_PROGRAMS "/crowd.c -o crowd");
    setenv("TPROF_CLOCK", "monotonic", 1);
    setenv("TPROF_THROTTLE", "off", 1);
}

/* Each thread alone has too few paths to get longer slices. */
Test(budget, the_totals_of_many_threads_share_the_room)
{
    build_crowd();
    /* With the first, the recorder sums most events, and with the second the converter. */
    for (int i = 0; i < 2; i++) {
        run_ok("rm -rf result; %s TPROF_DETAIL=4M TPROF_DIR=result ./crowd 40 32 1",
               i == 0 ? SMALL_BUFFERS : "");
        assert_takes("result/traces.totals", 0.5, 6);
        cr_assert_eq(calls_of(report("summary result"), "left"), 40 * 32 * 255);
    }
}

Test(budget, deep_stacks_get_fewer_windows)
{
    build_crowd();
    run_ok("TPROF_DETAIL=2M TPROF_DIR=result ./crowd 1 1000 6000");
    assert_takes("result/traces", 1, 2);
    cr_assert_geq(length_at(report("info result"), "windows"), 4);
    assert_valid_partial("result");
}

Test(budget, a_flush_calls_no_munmap_of_the_program_and_may_meet_a_fork)
{
    run_ok("TPROF_CC=gcc tracecc -O0 -pthread " LONG_PROGRAMS "/hooked.c -ldl -o hooked");
    setenv("TPROF_THROTTLE", "off", 1);
    setenv("TPROF_DETAIL", "32M", 1);
    cr_assert_str_eq(run_ok("TPROF_DIR=result ./hooked"), "0\n");
    cr_assert_str_eq(run_ok("TPROF_DIR=forked ./hooked fork"), "0\n");
}

Test(budget, a_view_is_exact_in_a_window_and_else_says_how_it_was_rounded)
{
    build_wander();
    run_ok("set -- ./wander 2 50000 1000000; TPROF_DETAIL=all TPROF_DIR=whole \"$@\"\n"
           "TPROF_DETAIL=400k TPROF_DIR=summed \"$@\"");

    const json_t *window = value_at(report("info summed"), "windows.10");
    double from = number_at(window, "from_s"), length = number_at(window, "length_s");
    char view[100];

    snprintf(view, sizeof view, "--from %.9f --to %.9f", from + length / 4, from + length / 2);
    assert_same_json(report("tree whole %s", view), report("tree summed %s", view));
    assert_lacks(run_ok("tprof tree summed %s", view), "Rounded");
    assert_lacks(
        run_ok("tprof tree summed --from %.9f --to %.9f", from - length / 2000, from + length),
        "Rounded");
    /* A run of this length has slices of half a second or more. */
    assert_contains(run_ok("tprof tree summed --from 10.1 --to 19.9"), "are for 10 s to 20 s");

    const json_t *exact = report("summary whole --from 10 --to 20");
    const json_t *rounded = report("summary summed --from 10.1 --to 19.9");

    cr_assert_float_eq(number_at(find_row(exact, "functions", "name", "leaf"), "exclusive_s"),
                       number_at(find_row(rounded, "functions", "name", "leaf"), "exclusive_s"),
                       1e-6);
    cr_assert_leq(labs(calls_of(exact, "leaf") - calls_of(rounded, "leaf")), 1);
}

Test(budget, the_user_can_choose_one_stretch)
{
    build_wander();
    run_ok("tracerun -o result --detail 4M --detail-from 30min --detail-for 5s ./wander 1 100000 "
           "30000000");

    const json_t *info = report("info result");

    cr_assert_eq(length_at(info, "windows"), 1, "%s", json_dumps(value_at(info, "windows"), 0));
    cr_assert_float_eq(number_at(info, "windows.0.from_s"), 1800, 1e-3);
    cr_assert_float_eq(number_at(info, "windows.0.length_s"), 5, 1e-3);
    cr_assert_eq(calls_of(report("summary result"), "leaf"), 100000);
    assert_valid_partial("result");
}

Test(budget, a_chosen_stretch_that_never_comes_is_named)
{
    build_wander();
    run_ok("tracerun -o result --detail-from 1h ./wander 1 1000 1000");
    cr_assert_eq(length_at(report("info result"), "windows"), 0);
    assert_contains(run_ok("tprof info result"), "did not last the 3600 s");
}

Test(budget, none_keeps_only_the_totals)
{
    build_wander();
    run_ok("tracerun -o result --detail None ./wander 1 100000 1000");
    cr_assert_eq(calls_of(report("summary result"), "leaf"), 100000);
    cr_assert_lt(number_at(report("info result"), "events"), 20);
    assert_number(report("info result"), "detail_share", 0);
    assert_contains(run_expecting(2, "tracerun --detail none --detail-for 1s true").err,
                    "keeps no stretch");
    assert_valid_partial("result");
}

/* The run has more events than the default has room for. */
Test(budget, older_options_keep_the_detail_that_they_asked_for)
{
    build_wander();
    unsetenv("TPROF_THROTTLE");
    run_ok("set -- ./wander 1 700000 100000; tracerun -o default \"$@\"\n"
           "tracerun -o off --throttle off \"$@\"; tracerun -o sized --max-size 1G \"$@\"");
    cr_assert_lt(number_at(report("info default"), "detail_share"), 1);
    assert_takes("default", 20, 32);
    assert_number(report("info off"), "detail_share", 1);
    assert_number(report("info sized"), "detail_share", 1);
    run_ok("rm -r default off sized");
}
