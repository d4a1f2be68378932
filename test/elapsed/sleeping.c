/* Tests of the time asleep. On a busy machine a sleep is followed by a wait for a processor, so its
 * time asleep is compared with the time that the program asked for. */
#include "test/elapsed/scenes.h"

static void assert_each_call(const char *launcher)
{
    static const char *const sleepers[] = {"in_usleep",    "in_nanosleep", "in_poll", "in_select",
                                           "in_epoll",     "in_system",    "in_read", "in_recv",
                                           "in_semaphore", "in_condition"};
    json_t *told = play(launcher, "sleeping", "each_call"), *summary = report("summary result");

    for (size_t i = 0; i < sizeof sleepers / sizeof *sleepers; i++) {
        double asleep = sampled_figure(summary, sleepers[i], "asleep_s");
        double wall = number_at(value_at(told, sleepers[i]), "wall");

        cr_assert(asleep > 0.05 && asleep < 1.15 * wall, "%s slept for %g s of %g s", sleepers[i],
                  asleep, wall);
    }
    cr_assert_lt(sampled_figure(summary, "compute", "asleep_s"), 0.02);
    assert_adds_up(number_at(told, "all.wall"));
}

Test(asleep, each_blocking_call_counts_for_its_caller)
{
    assert_each_call(TICKS);
}

Test(asleep, also_with_perf)
{
    assert_each_call(PERF_AND_TICKS);
}

Test(asleep, short_sleeps_get_their_share)
{
    json_t *told = play(TICKS, "sleeping", "short_and_long"), *summary = report("summary result");

    assert_slept(summary, "blink", 0.2, number_at(told, "blink.wall"), 0.1);
    cr_assert_gt(sampled_figure(summary, "doze", "asleep_s"), 0.4);
    cr_assert_lt(sampled_figure(summary, "compute", "asleep_s"), 0.03);
    assert_adds_up(number_at(told, "all.wall"));
}

Test(asleep, a_view_gets_its_part_of_a_long_sleep)
{
    double took = number_at(play(TICKS, "sleeping", "early_and_late"), "sleep.wall");

    /* The second of sleep is spread over the whole call. */
    assert_slept(report("summary --from 0.5 --to 0.8 result"), "early_and_late", 0.3 / took, 0.3,
                 0.05);
}

Test(asleep, a_call_may_be_cancelled_left_by_a_jump_or_made_after_vfork)
{
    json_t *told = play(TICKS, "sleeping", "cut_short");

    cr_assert(flag_at(told, "cancelled"));
    assert_near(sampled_figure(report("summary result"), "in_usleep", "asleep_s"), 0.1, 0.03);
    cr_assert_lt(main_weights().seconds, number_at(report("snapshot result"), "elapsed_s") + 0.005);
}

Test(asleep, in_mpi_or_as_an_idle_worker_is_not_the_program_s)
{
    run_ok("mpicc " FLAGS " -fopenmp -I\"$SRC\" " SCENES "/parallel.c -o parallel;"
           "mpirun -n 1 --bind-to none " TICKS " ./parallel");

    json_t *summary = report("summary result");

    assert_near(sampled_figure(summary, "serial_part", "asleep_s"), 0.5, 0.1);
    cr_assert_lt(sampled_figure(summary, "compute", "asleep_s"), 0.03);
    cr_assert_lt(sampled_figure(summary, "main", "asleep_s"), 0.03);
}

Test(asleep, the_wrappers_pass_through_sanitizers)
{
    run_ok("for kind in address thread; do gcc " FLAGS " -fsanitize=$kind -I\"$SRC\" " SCENES
           "/sleeping.c -o $kind; done");
    cr_assert_eq(count_of(run_ok("for kind in address thread; do "
                                 "tracerun -q -c samples -o $kind-result ./$kind each_call; done"),
                          "\"in_condition\""),
                 2);
}

#if defined(__x86_64__)
Test(asleep, the_old_version_of_condition_variables_still_works)
{
    build_scenes("old_condition");
    cr_assert_str_eq(run_ok(TICKS " ./old_condition"), "woken\n");
    cr_assert_gt(sampled_figure(report("summary result"), "main", "asleep_s"), 0.05);
}
#endif

/* The scenes sleep only once, since a tick between two sleeps would place them more exactly. */
static void assert_gap_is_in(const char *scene, const char *caller)
{
    json_t *told = play(TICKS, "sleeping", scene), *summary = report("summary result");

    assert_slept(summary, caller, 0.3, number_at(told, "nap_directly.wall"), 0.05);
    cr_assert_lt(sampled_figure(summary, "compute", "asleep_s"), 0.02);
    assert_adds_up(number_at(told, "all.wall"));
}

Test(gaps, a_sleep_that_no_wrapper_sees_counts_for_the_common_caller)
{
    assert_gap_is_in("gap", "around_the_gap");
}

Test(gaps, which_may_be_inlined_as_may_its_callees)
{
    assert_gap_is_in("gap_in_inlined_code", "inlined_around_the_gap");
}

Test(gaps, and_may_have_a_cold_part)
{
    assert_gap_is_in("gap_before_cold_code", "gap_before_cold_code");
}

Test(gaps, and_may_call_two_functions_from_one_place)
{
    assert_gap_is_in("gap_between_steps", "gap_between_steps");
}

Test(gaps, or_for_the_recorded_call_in_which_it_was)
{
    json_t *told = play(TICKS " -c locks", "sleeping", "gap_in_a_call");
    json_t *summary = report("summary result");

    cr_assert_lt(sampled_figure(summary, "compute", "asleep_s"), 0.02);
    cr_assert_lt(sampled_figure(summary, "gap_in_a_call", "asleep_s"), 0.1);
    cr_assert_gt(
        number_at(find_row(summary, "functions", "name", "pthread_mutex_lock"), "exclusive_s"),
        0.1);
    assert_adds_up(number_at(told, "all.wall"));
}
