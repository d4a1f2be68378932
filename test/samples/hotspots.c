/* Tests where the samples fall, and how `tprof hotspots` shows them. */
#include "test/samples/sampled.h"

static long marked_line(const char *mark)
{
    return (long)number_in(run_ok("grep -n ' %s ' " PROGRAMS "/ratio.c", mark));
}

static const json_t *row_at(const json_t *object, const char *array, size_t index)
{
    const json_t *row = json_array_get(json_object_get(object, array), index);

    cr_assert_not_null(row, "%s has no row %zu", array, index);
    return row;
}

static void assert_line(const json_t *row, const char *mark, const char *function, double share)
{
    cr_assert_str_eq(basename(text_at(row, "file")), "ratio.c");
    cr_assert_eq(number_at(row, "line"), marked_line(mark));
    cr_assert_str_eq(text_at(row, "function"), function);
    assert_near(number_at(row, "share"), share, 0.05);
}

static void assert_two_lines(const char *compiler)
{
    run_ok("%s " FLAGS " " PROGRAMS "/ratio.c -o ratio && " SAMPLED "./ratio lines 0.6", compiler);
    assert_valid("result");
    assert_samples_valid("result");

    json_t *hot = report("hotspots result"), *folded = report("hotspots --no-inline result");

    assert_line(row_at(hot, "lines", 0), "HEAVY", "lines", 0.75);
    assert_line(row_at(hot, "lines", 1), "LIGHT", "inner", 0.25);
    assert_near(number_at(hot, "sampled_s"), 0.6, 0.15);
    assert_near(number_at(hot, "interval_s"), 0.001, 1e-9);
    assert_near(of_function(hot, "main", "total_s"), number_at(hot, "sampled_s"), 0.02);
    cr_assert(json_is_true(json_object_get(function_row(hot, "inner"), "inlined")));
    assert_line(row_at(folded, "lines", 1), "CALL", "lines", 0.25);
    cr_assert_gt(
        number_at(row_at(report("hotspots --open-libraries --sort total result"), "functions", 3),
                  "total_s"),
        0.9 * number_at(hot, "sampled_s"));
    cr_assert_null(find_row(folded, "functions", "name", "inner"));
    cr_assert_gt(of_function(folded, "lines", "share"), 0.9);
}

Test(samples_hotspots, two_lines_show_three_to_one_with_gcc)
{
    assert_two_lines("gcc");
    assert_contains(run_ok("tprof -s result"), "[SAMPLE] lines");
    cr_assert_str_eq(text_at(row_at(report("snapshot result"), "hotspots", 0), "name"), "lines");
}

Test(samples_hotspots, two_lines_show_three_to_one_with_clang_and_no_pie)
{
    assert_two_lines("clang -fno-pie -no-pie");
}

static void assert_threads_show_three_to_one(const char *launcher)
{
    build("ratio");
    run_ok("%s " SAMPLED "./ratio threads 1", launcher);
    assert_samples_valid("result");

    json_t *hot = report("hotspots result");

    cr_assert_eq(length_at(hot, "threads"), 2);
    for (int thread = 0; thread < 2; thread++) {
        const char *events = "otf2-print -L %d result/samples.otf2 | grep -c 'Context: \"%s@'";
        double heavy = number_in(run_ok(events, thread, "heavy"));
        double light = number_in(run_ok(events, thread, "light"));

        assert_near(heavy / (heavy + light), 0.75, 0.07);
        assert_near(number_at(row_at(hot, "threads", thread), "self_s"), 1, 0.2);
        cr_assert_str_eq(text_at(row_at(hot, "threads", thread), "hottest"), "heavy");
    }
}

Test(samples_hotspots, each_thread_shows_three_to_one_in_both_trees)
{
    assert_threads_show_three_to_one("");

    json_t *down = report("hotspots --open-libraries --tree top-down result");
    json_t *up = report("hotspots --tree bottom-up result");
    double all = number_at(down, "sampled_s");

    assert_near(time_at(down, "/main/both/heavy") / all, 0.375, 0.05);
    assert_near(time_at(down, "/start_thread/both/light") / all, 0.125, 0.05);
    assert_near(time_at(up, "/light/both/main") / all, 0.125, 0.05);
    cr_assert_str_eq(text_at(row_at(up, "nodes", 0), "name"), "heavy");
    cr_assert_str_eq(text_at(row_at(down, "modules", 0), "name"), "ratio");
}

Test(samples_hotspots, a_timer_serves_where_perf_is_forbidden)
{
    build("forbid_perf");
    assert_threads_show_three_to_one("./forbid_perf");
    cr_assert_str_eq(text_at(report("hotspots result"), "clock"), "CPU-time timer");
    assert_contains(run_ok("tprof hotspots result"), "forbidden");
    assert_contains(run_ok("./forbid_perf tracerun --list"), "a CPU-time timer serves");
}

Test(samples_hotspots, source_is_annotated_wherever_it_has_moved)
{
    run_ok("mkdir 'a b' && cp " PROGRAMS "/{ratio.c,spin.h} 'a b' && gcc " FLAGS
           " 'a b/ratio.c' -o ratio && " SAMPLED "--sample-rate 4000 ./ratio lines 0.2");

    json_t *hot = report("hotspots --source lines result");
    const json_t *source = row_at(hot, "sources", 0), *heavy = row_at(source, "lines", 3);

    assert_near(number_at(hot, "samples"), 800, 250);
    assert_contains(text_at(row_at(source, "lines", 0), "text"), "void lines(void)");
    assert_contains(text_at(heavy, "text"), "HEAVY");
    assert_near(number_at(heavy, "self_s") / number_at(hot, "sampled_s"), 0.75, 0.05);
    assert_near(number_at(row_at(source, "lines", 4), "total_s") / number_at(hot, "sampled_s"),
                0.25, 0.05);
    cr_assert_eq(length_at(report("hotspots --source-top 2 result"), "sources"), 2);

    const char *before = run_ok("tprof hotspots --source lines --format csv result");

    assert_contains(before, "HEAVY");
    run_ok("mkdir moved && sed 's/$/\\r/' 'a b/ratio.c' >moved/ratio.c && rm -r 'a b'");
    assert_contains(run_ok("tprof hotspots --source LINE result"), "--source-dir");
    cr_assert_str_eq(run_ok("tprof hotspots --source lines --source-dir moved --format csv result"),
                     before);

    struct outcome unknown = run_expecting(2, "tprof hotspots --source nowhere result");

    assert_contains(unknown.err, "no sampled function is called \"nowhere\"");
}

Test(samples_hotspots, a_run_without_samples_says_why)
{
    build("ratio");
    run_ok("tracerun -q -c -samples -o plain ./ratio lines 0.01 && " SAMPLED
           "--paused ./ratio lines 0.05");
    assert_contains(run_ok("tprof hotspots plain"), "not sampled");
    cr_assert(json_is_null(json_object_get(report("hotspots plain"), "sampled_s")));
    assert_contains(run_ok("tprof hotspots --tree top-down --source-top 3 result"), "No sample");
}

Test(samples_hotspots, a_program_built_with_tracecc_needs_no_tracerun)
{
    run_ok("TPROF_CC=gcc tracecc " FLAGS " " PROGRAMS "/ratio.c -o ratio && "
           "TPROF_COLLECT=samples TPROF_DIR=result ./ratio threads 0.2");
    assert_valid("result");
    assert_near(of_function(report("hotspots result"), "heavy", "share"), 0.75, 0.07);
    cr_assert_eq(calls_of(report("summary result"), "heavy"), 40);
}

Test(samples_hotspots, code_from_a_system_header_counts_for_the_line_that_uses_it)
{
    run_ok("g++ " FLAGS " " PROGRAMS "/sums.cc -o sums; tracerun -q -o result ./sums");

    json_t *hot = report("hotspots result");

    assert_contains(text_at(hot, "functions.0.name"), "total(");
    cr_assert_eq(number_at(hot, "lines.0.line"),
                 number_in(run_ok("grep -n SUM " PROGRAMS "/sums.cc")));
    assert_contains(run_ok("tprof hotspots --open-libraries result"), "std::accumulate");
}
