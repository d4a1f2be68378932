/* Tests parallel regions: their imbalance, their teams, and the workers that sleep between them. */
#include "test/omp/common.h"

#include <stdio.h>

static void assert_imbalance(const char *result, const char *source)
{
    json_t *omp = report("omp %s", result);
    json_t *uneven = row_like(omp, "regions", "omp parallel *uneven@%s:%d", source,
                              marked_line(source, "uneven"));
    json_t *even = row_like(omp, "regions", "omp parallel*[ _:]even@%s:*", source);

    assert_valid(result);
    cr_assert_eq(length_at(omp, "regions"), 2);
    cr_assert_eq(number_at(uneven, "calls"), 4);
    cr_assert_eq(number_at(uneven, "team_size"), 3);
    cr_assert_eq(number_at(even, "calls"), 1);
    assert_within_tenth(number_at(uneven, "time_s"), told("time"));
    assert_within_tenth(number_at(uneven, "imbalance_s"), told("imbalance"));
    cr_assert_leq(number_at(uneven, "gain_s"), number_at(uneven, "imbalance_s"));
    cr_assert_gt(number_at(uneven, "gain_s"), 0.7 * told("imbalance"));
    cr_assert_eq(count_events(result, "THREAD_FORK"), 5);
    cr_assert_eq(count_events(result, "THREAD_TEAM_BEGIN"), 15);
    cr_assert_eq(count_events(result, "THREAD_CREATE"), 0);
}

static void check_imbalance(const char *compiler, const char *source, bool is_swapped)
{
    build_plain(compiler, source);
    build_wrapped(compiler, source);
    assert_same_run_expecting(3, "./plain", "tracerun -o run ./plain");
    assert_imbalance("run", source);
    assert_same_run_expecting(3, "./plain", "TPROF_DIR=built ./wrapped");
    assert_imbalance("built", source);
    cr_assert_eq(count_of(run_ok("tprof info run; tprof info built"), "ran on LLVM's libomp"),
                 2 * is_swapped);
}

Test(omp_regions, imbalance_of_c_under_gcc)
{
    check_imbalance("gcc", "imbalance.c", true);
}

Test(omp_regions, imbalance_of_c_under_clang)
{
    check_imbalance("clang", "imbalance.c", false);
}

Test(omp_regions, imbalance_of_fortran)
{
    check_imbalance("gfortran", "imbalance.f90", true);
}

static void check_parked(const char *compiler, const char *end, int status)
{
    char plain[64], traced[64];
    json_t *omp, *summary;

    build_plain(compiler, "parked.c");
    snprintf(plain, sizeof plain, "./plain %s", end);
    snprintf(traced, sizeof traced, "tracerun -o run ./plain %s", end);
    assert_same_run_expecting(status, plain, traced);
    omp = report("omp run");
    summary = report("summary run");
    assert_valid("run");
    /* No thread of the four is in a region for longer than the main thread is. */
    cr_assert_eq(sum_like(summary, "omp parallel*", "calls"), 4 + 2 + 4 + 3);
    cr_assert_leq(sum_like(summary, "omp parallel*", "inclusive_s"), 4 * told("parallel"));
    cr_assert_leq(number_at(omp, "imbalance_s"), told("parallel"));
    cr_assert_geq(number_at(omp, "serial_s"), 0.99);
    cr_assert_eq(number_at(row_like(omp, "regions", "*"), "min_team_size"), 2);
    cr_assert_eq(number_at(row_like(omp, "regions", "*"), "max_team_size"), 4);
}

Test(omp_regions, serial_work_is_no_barrier_wait)
{
    check_parked("clang", "return", 0);
}

Test(omp_regions, parked_workers_at_exit)
{
    check_parked("gcc", "exit", 1);
}

Test(omp_regions, parked_workers_at_immediate_exit)
{
    check_parked("gcc", "_exit", 2);
}

Test(omp_regions, parked_workers_of_a_killed_run)
{
    check_parked("gcc", "kill", KILLED);
}

static void check_teams(const char *compiler)
{
    build_wrapped(compiler, "teams.c");
    for (int seed = 1; seed <= 2; seed++) {
        const char *shares = run_ok("rm -rf run; OMP_WAIT_POLICY=passive TPROF_THROTTLE=off "
                                    "TPROF_DIR=run ./wrapped %d",
                                    seed);

        assert_valid("run");
        cr_assert_gt(number_in(shares), 400);
        cr_assert_str_eq(run_ok("otf2-print -A run/traces.otf2 | awk -f $SRC/test/omp/places.awk"),
                         shares);
        cr_assert_eq(count_events("run", "THREAD_TEAM_BEGIN"), number_in(shares));
    }
}

Test(omp_regions, each_thread_is_in_its_team_under_gcc)
{
    check_teams("gcc");
}

Test(omp_regions, each_thread_is_in_its_team_under_clang)
{
    check_teams("clang");
}

Test(omp_regions, a_pause_leaves_out_whole_regions)
{
    enter_test_folder();
    write_text("pause.c", "#include <omp.h>\n"
                          "#include <tprof.h>\n"
                          "static void region(void (*change)(void)) {\n"
                          "#pragma omp parallel num_threads(3)\n"
                          "  {\n"
                          "#pragma omp barrier\n"
                          "    if (change && omp_get_thread_num() == 1) change();\n"
                          "#pragma omp task\n"
                          "    omp_get_wtime();\n"
                          "  }\n"
                          "}\n"
                          "int main(void) {\n"
                          "  region(0); region(tprof_pause); region(0); region(tprof_resume);\n"
                          "  region(0);\n"
                          "}\n");
    run_ok("TPROF_CC=gcc tracecc -fopenmp pause.c -o pause && TPROF_DIR=run ./pause");
    assert_valid("run");
    cr_assert_eq(count_events("run", "THREAD_FORK"), 3);
    cr_assert_eq(count_events("run", "THREAD_TEAM_END"), 9);
}

Test(omp_regions, a_forked_child_has_teams_of_its_own)
{
    enter_test_folder();
    write_text("fork.c", "#include <omp.h>\n"
                         "#include <sys/wait.h>\n"
                         "#include <unistd.h>\n"
                         "static void region(void) {\n"
                         "#pragma omp parallel num_threads(2)\n"
                         "  omp_get_wtime();\n"
                         "}\n"
                         "int main(void) {\n"
                         "  region();\n"
                         "  if (fork() == 0) { region(); region(); return 0; }\n"
                         "  wait(0); region();\n"
                         "}\n");
    run_ok("clang -fopenmp fork.c -o fork && tracerun -o run ./fork");
    assert_valid("run");
    cr_assert_eq(count_events("run", "THREAD_TEAM_BEGIN"), 8);
}

Test(omp_regions, a_league_is_no_team)
{
    enter_test_folder();
    write_text("league.c", "#include <omp.h>\n"
                           "int main(void) {\n"
                           "  for (int i = 0; i < 3; i++) {\n"
                           "#pragma omp teams num_teams(2) thread_limit(2)\n"
                           "#pragma omp parallel num_threads(2)\n"
                           "    omp_get_wtime();\n"
                           "#pragma omp parallel num_threads(3)\n"
                           "    omp_get_wtime();\n"
                           "  }\n"
                           "}\n");
    run_ok("clang -g -fopenmp league.c -o league && "
           "KMP_TEAMS_THREAD_LIMIT=4 tracerun -o run ./league");
    assert_valid("run");
    cr_assert_eq(count_events("run", "THREAD_FORK"), 3 * (2 + 1));
    cr_assert_eq(count_events("run", "THREAD_TEAM_BEGIN"), 3 * (2 * 2 + 3));
}
