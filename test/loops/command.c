/* The command and the advice, on real runs of one loop. */
#include "test/loops/marks.h"
#include "test/samples/sampled.h"
#include "test/tprof/builder.h"

#define SOURCES LOOP_PROGRAMS "/{single,kernels}.c -lm -o single"

static void record(const char *flags, const char *arguments)
{
    run_ok("gcc %s " SOURCES "; rm -rf result;" SAMPLED "./single %s", flags, arguments);
}

static const char *hottest(const char *options)
{
    return text_at(report("loops %s result", options), "loops.0.function");
}

/* The text of the advice on scalar loops, or NULL. */
static const char *advice(void)
{
    json_t *snapshot = report("snapshot result");
    json_t *row = length_at(snapshot, "advice") > 0
                      ? find_row(snapshot, "advice", "kind", "scalar_loop")
                      : NULL;

    return row != NULL ? text_at(row, "text") : NULL;
}

static void assert_no_figures(const char *why)
{
    json_t *loops = report("loops result");

    cr_assert_eq(length_at(loops, "loops"), 0);
    cr_assert(json_is_null(value_at(loops, "loops_s")));
    assert_contains(json_dumps(array_at(loops, "notes"), 0), why);
    cr_assert_null(advice());
}

Test(loops, time_goes_to_the_loop_in_each_view_and_format)
{
    run_ok("TPROF_CC=gcc tracecc --tprof-functions=none -DWITH_PHASES -O3 -g " SOURCES ";" SAMPLED
           "./single recurrence 0.5 apart 0.25");

    json_t *loops = report("loops result");

    cr_assert_str_eq(text_at(loops, "loops.0.function"), "recurrence");
    assert_near(number_at(loops, "loops.0.self_s"), 0.5, 0.15);
    assert_near(number_at(loops, "loops.1.self_s"), 0.25, 0.1);
    assert_near(number_at(loops, "vector_s"), 0.25, 0.1);
    assert_near(number_at(find_row(loops, "loops", "function", "run"), "total_s"), 0.75, 0.2);
    cr_assert_str_eq(hottest("--phase second"), "may_overlap");
    cr_assert_null(find_row(report("loops --to 0.4 result"), "loops", "function", "may_overlap"));
    cr_assert_str_eq(hottest("--ranks 0"), "recurrence");
    assert_contains(run_ok("tprof loops result"), "kernels.c:");
    assert_contains(run_ok("tprof loops --format csv result"),
                    "function,file,first_line,last_line,self_s,");
}

Test(loops, a_vector_version_that_does_not_run_is_not_credited)
{
    record("-O3 -g", "overlapping 0.6");

    json_t *loop = value_at(report("loops result"), "loops.0");

    cr_assert_str_eq(text_at(loop, "function"), "may_overlap");
    cr_assert(number_at(loop, "vector_share") == 0 && number_at(loop, "versions") > 1);
    assert_number(loop, "vector_bits", 0);
    assert_contains(advice() ?: "", "Its vector version hardly ran");
}

Test(loops, a_call_counts_in_the_total_and_is_named)
{
    record("-O3 -g", "powers 0.6");

    json_t *loop = find_row(report("loops result"), "loops", "function", "powers");

    cr_assert_str_eq(text_at(loop, "callee"), "pow");
    cr_assert_lt(number_at(loop, "self_s"), number_at(loop, "total_s") / 2);
    assert_near(number_at(loop, "total_s"), 0.6, 0.2);
    assert_contains(advice() ?: "", "It calls pow");
}

Test(loops, advice_names_the_flags_and_the_obstacle)
{
    record("-O2 -g", "sum 0.6");

    json_t *row = find_row(report("snapshot result"), "advice", "kind", "scalar_loop");

    cr_assert_not_null(row);
    assert_near(number_at(row, "gain_s"), 0.6 / 4, 0.06);
    cr_assert_str_eq(text_at(row, "function"), "sum");
    assert_contains(text_at(row, "text"), "single.c:");
    assert_contains(text_at(row, "text"), "It has a reduction");
    assert_contains(text_at(row, "text"), "-O2. At that level");
    assert_contains(text_at(row, "text"), "-march=native");
    assert_contains(text_at(row, "text"), "-fopt-info-vec-missed");
    record("-O3 -g -ffast-math", "sum 0.6");
    cr_assert_str_eq(hottest(""), "sum");
    cr_assert_null(advice());
}

Test(loops, a_short_run_or_a_loop_on_one_variable_gets_no_advice)
{
    record("-O2 -g", "sum 0.08");
    cr_assert_str_eq(hottest(""), "sum");
    cr_assert_null(advice());
    record("-O2 -g", "spin 0.6");
    cr_assert_str_eq(hottest(""), "spin");
    cr_assert_null(advice());
}

Test(loops, a_stripped_program_has_loops_without_lines)
{
    record("-O3 -s", "apart 0.2");

    json_t *loop = value_at(report("loops result"), "loops.0");

    cr_assert(json_is_null(value_at(loop, "file")) && json_is_null(value_at(loop, "first_line")));
    assert_contains(text_at(loop, "place"), "single+0x");
    assert_number(loop, "vector_bits", 128);
}

Test(loops, a_changed_or_missing_program_gets_no_figures)
{
    record("-O2 -g", "sum 0.6");
    run_ok("gcc -O3 -g " SOURCES);
    assert_no_figures("has been rebuilt since the run");
    run_ok("rm single");
    assert_no_figures("is missing");
    record("-O2 -g -Wl,--build-id=none", "sum 0.1");
    cr_assert_str_eq(hottest(""), "sum");
    run_ok("touch -d tomorrow single");
    assert_no_figures("is newer than the run");
}

Test(loops, results_without_addresses_say_so)
{
    enter_test_folder();

    struct builder *builder = build_open("result", 1, (struct build_options){0});

    build_thread(builder, 0, 0);
    build_sample(builder, 1, (const char *[]){"main", NULL});
    build_close(builder);
    assert_no_figures("No sample has an address");
    run_ok("rm -r result; cp -r \"$SRC/test/record/fixtures/summed\" result");
    assert_no_figures("not sampled");
}

Test(loops, other_commands_do_not_load_capstone)
{
    record("-O2", "sum 0.05");
    assert_lacks(run_ok("LD_DEBUG=files tprof summary result 2>&1"), "libcapstone");
    assert_contains(run_ok("LD_DEBUG=files tprof loops result 2>&1"), "libcapstone");
}
