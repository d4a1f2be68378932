/* Tests POSIX threads and their locks. */
#include "test/omp/common.h"

static void build_threads(void)
{
    build_plain("gcc -D_GNU_SOURCE", "threads.c");
    build_wrapped("gcc -D_GNU_SOURCE", "threads.c");
}

static void assert_threads(int created, int joined)
{
    assert_valid("run");
    cr_assert_str_eq(
        run_ok("otf2-print run/traces.otf2 | awk '{ n[$1]++ } END { "
               "printf \"%%d\", n[\"THREAD_CREATE\"] == %d && n[\"THREAD_BEGIN\"] == %d"
               " && n[\"THREAD_END\"] == %d && n[\"THREAD_WAIT\"] == %d }'",
               created, created, created, joined),
        "1");
}

Test(posix_threads, five_thousand_with_few_descriptors)
{
    json_t *summary;

    build_threads();
    assert_same_run("./plain many", "ulimit -n 1024; TPROF_DIR=run ./wrapped many");
    cr_assert_lt(told("growth"), 2048, "memory grew by %g KiB", told("growth"));
    summary = report("summary run");
    cr_assert_eq(calls_of(summary, "brief"), 5000);
    cr_assert_eq(calls_of(summary, "pthread_create"), 5000);
    cr_assert_eq(calls_of(summary, "pthread_join"), 5000);
    assert_threads(5000, 5000);
    run_ok("rm -r run");
}

Test(posix_threads, detached_thread_outlives_main)
{
    json_t *tree;

    build_threads();
    assert_same_run("./plain detached", "TPROF_DIR=run ./wrapped detached");
    assert_threads(1, 0);
    tree = report("tree run");
    cr_assert_eq(calls_at(tree, "endless"), 1);
    cr_assert_geq(calls_at(tree, "endless/step"), 1);
    assert_contains(run_ok("otf2-print run/traces.otf2 | grep ^THREAD_END"),
                    "18446744073709551615");
}

Test(posix_threads, exit_cancellation_and_failure)
{
    json_t *tree;

    build_threads();
    assert_same_run("./plain endings", "TPROF_DIR=run ./wrapped endings");
    assert_threads(3, 3);
    tree = report("tree run");
    cr_assert_eq(calls_at(tree, "doomed/deep"), 2);
    cr_assert_eq(calls_at(tree, "destroy"), 2);
    cr_assert_eq(calls_at(tree, "standard"), 1);

    assert_same_run("./plain endings", "rm -r run; tracerun -c -threads -o run ./plain endings");
    assert_threads(0, 0);
}

Test(posix_threads, locks_only_when_asked_for)
{
    json_t *omp;

    build_threads();
    assert_same_run("./plain locks", "tracerun -o run ./plain locks");
    assert_threads(2, 2);
    cr_assert_eq(count_events("run", "THREAD_ACQUIRE_LOCK"), 0);
    omp = report("omp run");
    cr_assert(json_is_null(json_object_get(omp, "lock_wait_s")));
    assert_contains(json_dumps(json_object_get(omp, "notes"), 0), "--collect locks");

    assert_same_run("./plain locks", "rm -r run; tracerun --collect locks -o run ./plain locks");
    assert_threads(2, 2);
    /* The mutex is locked three times, and once more when the wait on the condition returns. */
    cr_assert_eq(count_events("run", "THREAD_ACQUIRE_LOCK"), 4);
    cr_assert_eq(count_events("run", "THREAD_RELEASE_LOCK"), 4);
    omp = report("summary run");
    assert_within_tenth(sum_like(omp, "pthread_mutex_lock", "exclusive_s"), told("mutex"));
    assert_within_tenth(sum_like(omp, "pthread_cond_wait", "exclusive_s"), told("condition"));
    cr_assert_geq(sum_like(omp, "pthread_barrier_wait", "exclusive_s"), 0.9 * told("barrier"));
    assert_within_tenth(number_at(report("omp run"), "lock_wait_s"), told("mutex"));
    run_ok("tprof omp run | grep 'pthread_mutex_lock at .*threads.c:%d$'",
           marked_line("threads.c", "mutex"));
}
