/* Tests that each run gets a result of its own, and what a result reveals and keeps private. */
#include "test/record/toolchains.h"

static void assert_results(const char *pattern, int count, size_t processes)
{
    cr_assert_eq(count_of(run_ok("ls -d %s", pattern), "\n"), count);
    for (int i = 1; i <= count; i++) {
        const json_t *info = report("info \"$(ls -d %s | sed -n %dp)\"", pattern, i);

        cr_assert(is_complete(info));
        cr_assert_eq(process_count(info), processes);
    }
    cr_assert_str_eq(run_ok("find . -name 'traces.spool*' -o -name '.tprof-*'"), "");
}

Test(results, jobs_at_once_and_in_a_row_stay_apart)
{
    build(toolchains, "ranks");
    run_ok("for i in 1 2; do\n"
           "  mkdir tmp$i; TMPDIR=$PWD/tmp$i mpirun.openmpi -n 3 ./ranks ends & jobs+=($!)\n"
           "done\n"
           "for job in ${jobs[@]}; do wait $job; done; mpirun.openmpi -n 3 ./ranks ends");
    assert_results("tprof-ranks-*", 3, 3);
}

Test(results, an_earlier_result_is_never_overwritten)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "life");
        run_ok("rm -rf 'my results'; export TPROF_DIR='my results/a b/'; ./life floods 7 &&\n"
               "cksum \"$TPROF_DIR\"/traces/* >before");

        struct outcome outcome = run_expecting(
            0, "export TPROF_DIR='my results/a b'; ./life floods 1 & ./life floods 2; wait $!");

        cr_assert_eq(count_of(outcome.err, "holds another run"), 2, "%s", outcome.err);
        run_ok("cksum 'my results/a b/'/traces/* | cmp - before");
        assert_results("'my results'/*", 3, 1);
    }
}

Test(results, a_script_that_starts_two_jobs_gets_two_results)
{
    build(toolchains, "ranks");
    run_ok("tracerun -o result sh -ec 'mpirun.openmpi -n 2 plain/ranks ends;"
           " mpirun.openmpi -n 2 plain/ranks ends; true'");
    assert_results("result*", 2, 2);
    assert_valid("result");
    assert_valid("result-*");
}

/* The launcher's variables give each process a token that names its run. Inside one step of Slurm,
 * every program finds the same token. */
Test(results, ranks_without_mpi_share_a_result_and_a_repeated_token_does_not)
{
    build(toolchains, "life");
    run_ok(
        "export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2\n"
        "for round in 1 2; do for rank in 1 0; do SLURM_PROCID=$rank ./life floods 1; done; done");
    assert_results("tprof-life-*", 2, 2);
}

Test(results, a_helper_that_is_the_whole_run_is_kept)
{
    run_ok(
        "tracerun -o idle true && tracerun -o busy sh -ec 'true; cp /etc/passwd copy; /bin/true'");
    assert_results("idle", 1, 1);
    assert_results("busy", 1, 1);
    assert_valid("idle");
}

Test(results, a_result_follows_the_umask_and_holds_no_environment)
{
    build(toolchains, "life");
    run_ok("mkdir tmp; umask 077; export TMPDIR=$PWD/tmp SECRET=open-sesame\n"
           "TPROF_DIR=whole ./life forks; TPROF_DIR=dead expect_status 137 ./life ends kill");
    cr_assert_str_eq(run_ok("find whole dead -perm /077; ls -A tmp"), "");
    run_expecting(1, "grep -r open-sesame whole dead");
    /* In this scenario the program sets its own umask to 0, which must not affect the result. */
    run_ok("umask 022; TPROF_DIR=open ./life leaves-a-thread");
    cr_assert_str_eq(run_ok("find open ! -perm -044 -o -perm /022"), "");
}

Test(results, the_users_own_files_in_the_directory_are_never_deleted)
{
    run_ok("mkdir -p before/samples; echo mine >before/samples/file\n"
           "tracerun -o before -c samples true\n"
           "tracerun -o during sh -ec 'mkdir during/traces; echo mine >during/traces/file'");
    cr_assert_str_eq(run_ok("cat before/samples/file during/traces.moved/file"), "mine\nmine\n");
    assert_valid("during");
}

Test(results, a_larger_run_does_not_join_a_dead_one_with_its_token)
{
    build(toolchains, "life");
    run_ok("export SLURM_JOB_ID=7 SLURM_STEP_ID=0 TPROF_DIR=result\n"
           "for rank in 0 1; do\n"
           "  SLURM_NTASKS=2 SLURM_PROCID=$rank expect_status 137 ./life ends kill\n"
           "done\n"
           "for rank in 2 1 0; do SLURM_NTASKS=3 SLURM_PROCID=$rank ./life floods 1; done");
    cr_assert_eq(process_count(report("info result")), 2);
    assert_results("result-*", 1, 3);
}

Test(results, names_have_their_files_and_lines)
{
    write_text("shapes.cc",
               "namespace shapes {\n"
               "template <class T> __attribute__((noinline)) T twice(T x) { return 2 * x; }\n"
               "}\n"
               "__attribute__((noinline)) static int area(int x) { return x * x; }\n"
               "__attribute__((noinline)) static int area(double x) { return x * x; }\n"
               "int main(int n, char **) { return shapes::twice(area(n) - area(1.0 * n)); }\n");
    FOR_EACH_TOOLCHAIN (toolchain) {
        if (!toolchain->is_cxx)
            continue;

        const char *regions =
            run_ok("rm -rf result; %s -O2 -g shapes.cc && TPROF_DIR=result ./a.out"
                   " && otf2-print -G result/traces.otf2 | sed -nE"
                   " 's/^REGION.*Name: \"([^\"]*)\".*File: \"(.*)\".*Begin: ([0-9]+).*/"
                   "\\1 \\2:\\3/p' | sed \"s|$PWD/||\"",
                   toolchain->traced);

        assert_contains(regions, "int shapes::twice<int>(int) shapes.cc:2\n");
        assert_contains(regions, "area(int) shapes.cc:4\n");
        assert_contains(regions, "area(double) shapes.cc:5\n");
    }
}

Test(results, times_agree_with_the_systems_clock)
{
    write_text("nap.c",
               "#include <stdio.h>\n#include <time.h>\n"
               "static double now(void) { struct timespec t;"
               " clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + t.tv_nsec / 1e9; }\n"
               "static double inner;\n"
               "void nap(void) { double start = now();\n"
               "  nanosleep(&(struct timespec){2, 200000000}, 0); inner = now() - start; }\n"
               "int main(void) { double start = now(); nap();"
               " printf(\"%f %f\", inner, now() - start); }\n");

    /* The nap lasts longer than the 32 bits of time in a record can express. */
    char *rest;
    double inner = strtod(run_ok("tracecc nap.c && TPROF_DIR=result ./a.out"), &rest);
    double outer = number_in(rest);
    double seconds =
        number_at(find_row(report("summary result"), "functions", "name", "nap"), "inclusive_s");

    cr_assert(seconds > inner - 1e-4 && seconds < outer + 1e-4, "%f is not within %f and %f",
              seconds, inner, outer);
}
