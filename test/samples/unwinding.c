/* Tests stacks that are hard to follow, and binaries whose functions are hard to name. */
#include "test/samples/sampled.h"

static void build_stacks(void)
{
    run_ok("gcc -O2 -s -shared -fPIC -fno-asynchronous-unwind-tables " PROGRAMS "/bare.c "
           "-o libbare.so && gcc " FLAGS " " PROGRAMS "/stacks.c -o stacks -L. -lbare "
           "'-Wl,-rpath,$ORIGIN' -Wl,-z,now");
}

static double time_in_rows(const json_t *hot, const char *start, int *rows)
{
    const json_t *row;
    double seconds = 0;
    size_t i;

    *rows = 0;
    json_array_foreach (array_at(hot, "functions"), i, row)
        if (strncmp(text_at(row, "name"), start, strlen(start)) == 0) {
            seconds += number_at(row, "self_s");
            *rows += number_at(row, "self_s") > 0.01;
        }
    return seconds;
}

Test(samples_unwinding, no_stack_loses_its_sample)
{
    int rows;

    build_stacks();
    cr_assert_str_eq(run_ok(SAMPLED "./stacks"), "done\n");
    assert_samples_valid("result");

    json_t *hot = report("hotspots --tree top-down result");

    assert_near(time_at(hot, "/main/shallow"), 0.1, 0.04);
    assert_near(of_function(hot, "recurse", "total_s"), 0.2, 0.06);
    assert_near(time_at(hot, "/[unknown callers]/recurse"), 0.1, 0.04);
    assert_near(time_at(hot, "/main/interrupted"), 0.1, 0.04);
    assert_near(time_at(hot, "/coroutine/work"), 0.1, 0.04);
    cr_assert_gt(time_at(hot, "/[unknown callers]/misleading"), 0);
    assert_near(time_in_rows(hot, "libbare.so+0x", &rows), 0.1, 0.04);
}

Test(samples_unwinding, a_stripped_function_is_one_row_named_by_its_start)
{
    build("ratio");

    const char *name = run_ok("nm ratio | awk '$3 == \"heavy\" { sub(/^0+/, \"\", $1); "
                              "printf \"stripped+0x%%s\", $1 }'");

    run_ok("strip ratio -o stripped && " SAMPLED "./stripped threads 0.2");
    assert_near(of_function(report("hotspots result"), name, "share"), 0.75, 0.07);
    assert_contains(run_ok("tprof hotspots result"), "compile it with -g");
}

Test(samples_unwinding, separate_debug_files_give_names_and_lines)
{
    build("ratio");
    run_ok("objcopy --only-keep-debug ratio ratio.debug && strip ratio && "
           "objcopy --add-gnu-debuglink=ratio.debug ratio && " SAMPLED "./ratio lines 0.1");

    json_t *hot = report("hotspots --open-libraries result");

    assert_contains(text_at(function_row(hot, "inner"), "file"), "ratio.c");
    /* Only libc6-dbg has this function's name and file, and only the build id leads to it. */
    assert_contains(text_at(function_row(hot, "__libc_start_call_main"), "file"),
                    "libc_start_call_main.h");
}

Test(samples_unwinding, names_that_differ_after_a_dot_have_rows_of_their_own)
{
    write_text("names", "heavy solver.heavy\nlight solver.light\n");
    build("ratio");
    run_ok("objcopy --redefine-syms=names ratio; " SAMPLED "./ratio threads 0.2");

    json_t *hot = report("hotspots result");

    cr_assert_gt(of_function(hot, "solver.heavy", "total_s"),
                 of_function(hot, "solver.light", "total_s"));
}

Test(samples_unwinding, a_killed_run_keeps_its_samples)
{
    build_stacks();
    run_expecting(KILLED, SAMPLED "./stacks kill");

    json_t *hot = report("hotspots result");

    cr_assert(json_is_false(json_object_get(hot, "complete")));
    assert_near(of_function(hot, "work", "total_s"), 0.2, 0.05);
    assert_samples_valid("result");
}

Test(samples_unwinding, a_damaged_spool_or_archive_is_no_crash)
{
    build_stacks();
    run_expecting(KILLED, SAMPLED "./stacks kill");
    /* The numbers are drawn outside the pipeline, because a subshell seeds RANDOM anew. */
    run_ok("RANDOM=9; for round in 1 2 3 4 5 6; do\n"
           "  rm -rf copy; cp -r result copy; buffer=$(ls copy/traces.spool/processes/*/1.buffer)\n"
           "  for blow in 1 2 3 4 5 6; do\n"
           "    printf -v byte %%x $((RANDOM %% 256)); place=$((512 + RANDOM %% 2500))\n"
           "    printf \"\\\\x$byte\" | dd of=$buffer bs=1 conv=notrunc status=none seek=$place\n"
           "  done\n"
           "  tprof hotspots --tree bottom-up copy\n"
           "done");
    run_ok("tprof finish result && truncate -s 100 result/samples/0.evt");
    assert_contains(run_ok("tprof hotspots result"), "damaged");
}

Test(samples_unwinding, a_thread_from_before_main_is_sampled)
{
    run_ok("gcc " FLAGS " -DEARLY -shared -fPIC " PROGRAMS "/plugin.c -o libearly.so && gcc " FLAGS
           " " PROGRAMS
           "/ratio.c -o ratio -Wl,--no-as-needed -L. -learly '-Wl,-rpath,$ORIGIN' && " SAMPLED
           "./ratio lines 0.01");
    assert_near(of_function(report("hotspots result"), "early_work", "total_s"), 0.25, 0.12);
}

Test(samples_unwinding, an_openmp_body_counts_as_its_function_on_both_runtimes)
{
    static const char *const compilers[] = {"gcc", "clang"};

    for (int i = 0; i < 2; i++) {
        run_ok("rm -rf result && %s " FLAGS " -fopenmp " PROGRAMS
               "/parallel.c -o parallel && " SAMPLED "--omp-swap off ./parallel",
               compilers[i]);

        json_t *hot = report("hotspots result");

        assert_near(of_function(hot, "solve", "self_s"), 0.18, 0.06);
        cr_assert_eq(length_at(hot, "threads"), 2);
    }
}
