/* Ranks and threads that are kept off a processor. */
#include "common/base/alloc.h"
#include "test/advice/scenes.h"

static const json_t *assert_contention(const char *view, const char *cause, const char *remedy)
{
    const json_t *snapshot = report("snapshot result %s", view);

    cr_assert_str_eq(text_at(snapshot, "advice.0.kind"), "cpu_contention");
    assert_contains(text_at(snapshot, "advice.0.text"), cause);
    assert_contains(text_at(snapshot, "advice.0.text"), remedy);
    cr_assert_not(flag_at(snapshot, "healthy"));
    return snapshot;
}

static double share_lost(const json_t *snapshot)
{
    return number_at(snapshot, "contention.time_s") / number_at(snapshot, "window_s");
}

Test(advice_contention, two_threads_bound_to_one_core_lose_half_and_get_the_launchers_option)
{
    build_scenes();
    play("", "-n 1 --bind-to hwthread", UNCHANGED, "sound_loop");

    const json_t *snapshot = assert_contention("", "2 working threads of rank 0 share 1 CPU",
                                               "mpirun --bind-to core --map-by slot:PE=2");

    cr_assert_float_eq(share_lost(snapshot), 0.5, 0.15);
    cr_assert_eq(length_at(snapshot, "advice"), 1);

    run_ok("rm -r result; mpicc.mpich -O2 -fopenmp \"$SRC\"/test/advice/programs/*.c -o plain\n"
           "mpiexec.mpich -n 1 -bind-to hwthread " UNCHANGED " sound_loop");
    assert_contention("", "share 1 CPU", "mpiexec -bind-to core:2");
}

Test(advice_contention, ranks_on_one_core_are_not_blamed_for_their_waits)
{
    build_scenes();
    play("", "-n 2 taskset -c ${cpus%,*}", BUILT, "sound_halo");
    cr_assert_eq(length_at(assert_contention("", "2 working threads of ranks 0-1 share 1 CPU",
                                             "--map-by core"),
                           "advice"),
                 1);
}

static bool is_rank_1_held_up(const json_t *snapshot)
{
    const json_t *advice = find_row(snapshot, "advice", "kind", "cpu_contention");

    return advice != NULL && count_of(text_at(advice, "text"), "rank 0 was kept off") == 0;
}

/* Rank 0 shares its core, but has so little to do that it still waits for rank 1. Only a run in
 * which the machine has disturbed rank 1 too gets another try. */
Test(advice_contention, a_rank_that_waits_anyway_loses_nothing)
{
    const json_t *snapshot = NULL;

    build_scenes();
    for (int try = 0; try < 6 && (try == 0 || is_rank_1_held_up(snapshot)); try++) {
        play("taskset -c ${cpus%,*} sha256sum /dev/zero &", launch_of(2), UNCHANGED, "reduce");
        snapshot = report("snapshot result");
    }
    cr_assert_gt(share_lost(snapshot), 0.3);
    cr_assert_not_null(find_row(snapshot, "advice", "function", "refine"));
}

/* An intruder takes a little of the late rank's core, enough to explain a small imbalance. */
Test(advice_contention, a_little_of_it_never_makes_a_faulty_run_healthy)
{
    build_scenes();
    for (int nice = 9; nice <= 13; nice += 2) {
        char *intruder = xasprintf("nice -n %d taskset -c ${cpus#*,} sha256sum /dev/zero &", nice);

        play(intruder, launch_of(2), BUILT, "slightly_uneven");
        cr_assert_gt(length_at(report("snapshot result"), "advice"), 0, "%s", intruder);
        free(intruder);
    }
}

/* The example of scripts/demo. */
Test(advice_contention, more_ranks_than_processors_do_not_get_the_network_blamed)
{
    run_ok("tracecc -O2 -g \"$SRC/examples/halo/halo.c\" -o halo -lm");
    run_alone();
    run_ok("cpus=$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')\n"
           "TPROF_DIR=result mpirun -n 3 taskset -c $cpus ./halo");
    cr_assert_eq(length_at(assert_contention("", "3 working threads of ranks 0-2",
                                             "no fault of the program"),
                           "advice"),
                 1);
}

Test(advice_contention, another_process_shows_only_in_the_time_in_which_it_ran)
{
    run_ok("mpicc -O2 \"$SRC/test/advice/programs/spin/spin.c\" -o spin");
    run_alone();
    /* The program is killed, so that its figures come from the watcher alone. */
    run_ok("cpu=$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')\n"
           "taskset -c $cpu tracerun -o result ./spin & sleep 0.7\n"
           "expect_status 124 timeout 0.9 taskset -c $cpu sha256sum /dev/zero\n"
           "kill -9 $!; expect_status 137 wait $!");
    cr_assert_float_eq(share_lost(assert_contention("--from 0.9", "other processes", "Stop them")),
                       0.5, 0.15);
    cr_assert_lt(share_lost(report("snapshot result --to 0.5")), 0.2);
}

Test(advice_contention, a_binding_comes_before_the_imbalance_that_it_makes_pointless_to_mend)
{
    run_ok("cp \"$SRC\"/examples/hybrid/{Makefile,plate.f90} .; make");
    run_alone();
    run_ok("OMP_NUM_THREADS=2 TPROF_DIR=result mpirun -n 1 --bind-to hwthread ./plate 300");
    assert_contention("", "2 working threads of rank 0 share 1 CPU", "slot:PE=2");
}
