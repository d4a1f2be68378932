/* Tests of the time in the kernel and the time kept off a processor, with each kind of timer. */
#include "test/elapsed/scenes.h"

/* Returns the processor time in `call_kernel`, after comparing both functions with their clocks. */
static double assert_turns(const json_t *told, double tolerance)
{
    json_t *hot = report("hotspots result");

    assert_near(of_function(hot, "compute", "total_s"), number_at(told, "compute.cpu"), tolerance);
    assert_near(of_function(hot, "call_kernel", "total_s"), number_at(told, "call_kernel.cpu"),
                tolerance);
    return number_at(told, "call_kernel.cpu");
}

static void assert_kernel_time(const char *launcher, const char *scene, const char *clock)
{
    json_t *told = play(launcher, "running", scene), *summary = report("summary result");
    double in_kernel = assert_turns(told, 0.075);

    assert_contains(text_at(report("hotspots result"), "clock"), clock);
    assert_near(number_at(report("snapshot result"), "time_split.kernel_s"), in_kernel, 0.075);
    cr_assert_lt(sampled_figure(summary, "compute", "kernel_s"), 0.05);
    assert_adds_up(number_at(told, "all.wall"));
}

Test(kernel, time_goes_to_the_caller_by_ticks)
{
    assert_kernel_time(TICKS, "short_calls", "timer");
}

Test(kernel, and_beside_perf)
{
    assert_kernel_time(PERF_AND_TICKS, "short_calls", "perf");
}

Test(kernel, and_where_perf_is_forbidden)
{
    assert_kernel_time(TICKS_FOR_PERF, "short_calls", "timer");
}

Test(kernel, a_call_may_last_for_many_ticks)
{
    assert_kernel_time(PERF_AND_TICKS, "long_calls", "perf");
}

Test(kernel, perf_alone_gives_it_to_the_common_caller)
{
    json_t *told = play(PERF_ALONE, "running", "one_turn");

    assert_contains(text_at(report("hotspots result"), "clock"), "perf");
    assert_near(number_at(report("snapshot result"), "time_split.kernel_s"),
                number_at(told, "call_kernel.cpu"), 0.1);
    cr_assert_lt(sampled_figure(report("summary result"), "compute", "kernel_s"), 0.075);
    assert_adds_up(number_at(told, "all.wall"));
}

Test(kernel, page_faults_and_a_sleep_are_found)
{
    build_scenes("kernel_time");

    double wait = number_in(run_ok(TICKS " ./kernel_time"));
    json_t *summary = report("summary result"), *snapshot = report("snapshot result");

    cr_assert_gt(sampled_figure(summary, "temporaries", "kernel_s"),
                 0.4 * of_function(report("hotspots result"), "temporaries", "self_s"));
    assert_slept(summary, "wait_for_licence", 2, wait, 0.1);
    cr_assert_lt(sampled_figure(summary, "physics", "asleep_s"), 0.02);
    cr_assert_geq(number_at(snapshot, "time_split.asleep_s"), 1.9);
}

Test(starved, three_threads_share_one_core)
{
    json_t *told = play(TICKS, "running", "crowd"), *summary = report("summary result");
    double off = number_at(told, "compete.wall") - number_at(told, "compete.cpu");

    cr_assert_gt(off, 0.2);
    assert_near(sampled_figure(summary, "compete", "starved_s"), off, 0.25 * off);
    cr_assert_lt(sampled_figure(summary, "compete", "asleep_s"), 0.02);
    assert_adds_up(number_at(told, "all.wall"));
}

Test(starved, is_kept_apart_from_asleep_among_threads)
{
    json_t *told = play(TICKS, "running", "napping_in_a_crowd"),
           *summary = report("summary result");
    double starved =
        number_at(told, "compete_and_nap.wall") - number_at(told, "compete_and_nap.cpu") - 0.2;

    assert_near(sampled_figure(summary, "compete_and_nap", "starved_s"), starved,
                0.03 + 0.5 * starved);
    assert_near(sampled_figure(summary, "compete_and_nap", "asleep_s"), 0.2, 0.03 + 0.5 * starved);
}

/* Some of their samples fall into the start and the end of the threads. */
static void assert_brief_threads(const char *launcher)
{
    double spent = number_at(play(launcher, "running", "brief_threads"), "brief_task.cpu");

    assert_near(of_function(report("hotspots result"), "brief_task", "total_s"), spent,
                0.4 * spent);
}

Test(brief_threads, keep_their_time)
{
    assert_brief_threads(TICKS);
}

Test(brief_threads, also_with_perf)
{
    assert_brief_threads(PERF_AND_TICKS);
}

Test(pause, counts_for_no_thread)
{
    json_t *told = play(TICKS, "running", "paused"), *hot = report("hotspots result");
    double life = number_at(report("snapshot result"), "elapsed_s");
    double pause = number_at(told, "pause_both.wall");

    assert_near(of_function(hot, "compute", "total_s"), 0.4, 0.06);
    cr_assert_null(find_row(hot, "functions", "name", "unseen"));
    assert_adds_up(number_at(told, "all.wall") - pause);
    cr_assert_lt(main_weights().seconds, life - 0.29);
}

/* 1.2 s have 60 samples, where a young process would have 300. The starved time of each may take a
 * record of its own. */
static void assert_fallen_rate(const char *launcher)
{
    json_t *told = play(launcher, "running", "old_age");

    cr_assert_lt(main_weights().count, 190);
    assert_near(of_function(report("hotspots result"), "compute", "total_s"), 0.6, 0.1);
    cr_assert_gt(main_weights().seconds, 0.85 * number_at(told, "all.wall"));
}

Test(rate, falls_with_age)
{
    assert_fallen_rate("unshare -r " TICKS);
    assert_near(number_at(report("snapshot result"), "time_split.kernel_s"), 0.6, 0.15);
}

Test(rate, a_fallen_one_sees_long_calls)
{
    json_t *told = play("unshare -r " TICKS, "running", "old_long_calls");

    assert_near(number_at(report("snapshot result"), "time_split.kernel_s"),
                assert_turns(told, 0.15), 0.15);
}

Test(rate, falls_with_perf_alone_too)
{
    assert_fallen_rate("unshare -r " PERF_ALONE);
}

Test(rate, stays_if_samples_were_asked_for)
{
    play("unshare -r " PERF_AND_TICKS, "running", "old_age");
    cr_assert_gt(main_weights().count, 400);
}
