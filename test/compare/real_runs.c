/* Tests tprof diff and tprof scale on programs that really run. */
#include "test/tprof/support.h"

#include <string.h>

#define PROGRAMS "\"$SRC\"/test/compare/programs/"
#define LAUNCH(ranks, threads) "OMP_NUM_THREADS=" #threads " mpirun --bind-to none -n " #ranks " "

static void assert_no_row_is_longer_than_its_run(const json_t *diff, const char *table)
{
    const json_t *row;
    size_t i;

    json_array_foreach (rows_at(diff, table), i, row) {
        cr_assert_leq(number_at(row, "before_max_s"), number_at(diff, "before.elapsed_s"));
        cr_assert_leq(number_at(row, "after_max_s"), number_at(diff, "after.elapsed_s"));
    }
}

Test(real_runs, comment_lines_and_a_new_folder_change_no_row)
{
    static const char *const BUILDS[] = {"gcc -g", "gcc -g0", "clang -g"};

    run_ok("mkdir old new; cp " PROGRAMS "edit.c old; "
           "(printf '/* */\\n%%.0s' 1 2 3 4; cat old/edit.c) >new/edit.c");
    for (size_t build = 0; build < COUNT_OF(BUILDS); build++) {
        const json_t *row;
        size_t i, regions = 0;

        run_ok("set -- %s; for side in old new; do rm -rf $side/r; "
               "TPROF_CC=$1 tracecc -O2 -fopenmp $2 $side/edit.c -o $side/app; "
               "OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive TPROF_DIR=$side/r $side/app; done",
               BUILDS[build]);
        json_array_foreach (rows_at(ask("diff old/r new/r"), "functions"), i, row) {
            const char *name = text_at(row, "name");

            if (strstr(name, "omp ") == name)
                cr_assert_eq(number_at(row, "before_calls"), number_at(row, "after_calls"), "%s",
                             name);
            regions += strstr(name, "omp parallel") == name;
        }
        cr_assert_eq(regions, 2, "%s has %zu regions", BUILDS[build], regions);
    }
}

/* The kernel spins for 0.4 s on each thread. A busy machine can only lengthen that, and by no more
 * than it lengthens the run, so the bounds rest on the run's own times. */
static void assert_kernel_counts_once(const json_t *diff, const char *table, double least)
{
    const json_t *kernel = row_named(diff, table, "kernel");

    cr_assert_geq(number_at(kernel, "before_s"), least);
    cr_assert_geq(number_at(kernel, "after_s"), least);
    cr_assert_float_eq(number_at(kernel, "before_s"), number_at(kernel, "before_total_s") / 2,
                       1e-6);
    cr_assert_float_eq(number_at(kernel, "after_s"), number_at(kernel, "after_total_s") / 2, 1e-6);
    assert_no_row_is_longer_than_its_run(diff, table);
}

Test(real_runs, two_ranks_compare_with_two_threads)
{
    run_ok("tracecc -O2 -g -fopenmp " PROGRAMS "layouts.c -o app");
    run_ok("TPROF_DIR=ranks " LAUNCH(2, 1) "./app");
    run_ok("TPROF_DIR=threads TPROF_DETAIL=none " LAUNCH(1, 2) "./app");

    const json_t *diff = ask("diff ranks threads"), *scale = ask("scale ranks threads");

    assert_kernel_counts_once(diff, "functions", 0.39);
    cr_assert_geq(number_at(row_named(diff, "functions", "prepare"), "after_s"), 0.29);
    cr_assert_gt(number_at(diff, "after.cpu_time_s"), 0);
    cr_assert_str_eq(text_at(find_row(diff, "setup", "what", "OMP_NUM_THREADS"), "after"), "2");
    assert_figure(scale, "runs.0.threads", 2);
    assert_figure(scale, "runs.1.threads", 1);
}

Test(real_runs, samples_name_the_function_that_does_not_scale)
{
    run_ok("mpicc -O2 -g -fopenmp " PROGRAMS "layouts.c -o app");
    run_ok(LAUNCH(1, 1) "tracerun -o one ./app");
    run_ok(LAUNCH(1, 2) "tracerun -o threads ./app");

    const json_t *scale = ask("scale threads one"), *diff = ask("diff threads threads");
    const json_t *prepare = row_named(scale, "functions", "prepare");
    const json_t *kernel = row_named(scale, "functions", "kernel");

    assert_kernel_counts_once(diff, "sampled", 0.2);
    cr_assert(flag_at(prepare, "sampled"));
    cr_assert_gt(number_at(prepare, "loss_s"), number_at(kernel, "loss_s"));
    cr_assert_geq(number_at(scale, "losses.1.serial_s"), 0.14);
}

Test(real_runs, threads_of_each_step_count_once_and_a_joining_thread_not_at_all)
{
    run_ok("tracecc -O2 -g -pthread " PROGRAMS "threads.c -o app; "
           "TPROF_DIR=one ./app 1; TPROF_DIR=two ./app 2");

    const json_t *scale = ask("scale one two");

    assert_figure(scale, "runs.0.threads", 1);
    assert_lacks(run_ok(TPROF "scale one one"), "working threads shared");
    assert_figure(scale, "runs.1.threads", 2);
    cr_assert_geq(number_at(row_named(scale, "functions", "kernel"), "time_s.1"), 0.19);
}
