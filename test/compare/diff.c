/* Tests tprof diff on known traces. */
#include "test/compare/traces.h"
#include "test/support/random.h"

#include <stdio.h>
#include <string.h>

#define PARALLEL "!$omp parallel "
#define BARRIER "!$omp implicit barrier "

static void assert_pair(const json_t *diff, const char *before, const char *after)
{
    const json_t *row = row_named(diff, "functions", after);

    if (before != NULL)
        cr_assert_str_eq(text_at(row, "before_name"), before);
    else
        assert_unknown(row, "before_name");
}

Test(diff, rows_survive_what_an_edit_or_a_build_changes_in_names)
{
    static const char *const PAIRS[][2] = {
        {PARALLEL "a@app.c:9", PARALLEL "a@app.c:12"},
        {PARALLEL "a@app.c:12", PARALLEL "a@app.c:15"},
        {PARALLEL "@/old/src/io.c:40", PARALLEL "@/new/src/io.c:41"},
        {PARALLEL "inlined@app.c:70", PARALLEL "main@app.c:70"},
        {PARALLEL "moved@app.c:80", PARALLEL "moved@other.c:3"},
        {PARALLEL "b+0xfc", PARALLEL "b+0x10a"},
        {PARALLEL "c._omp_fn.0", PARALLEL "c._omp_fn.1"},
        {PARALLEL "d._omp_fn.2", PARALLEL "d@app.c:90"},
        {".omp_outlined..2", ".omp_outlined..5"},
        {"e.constprop.0", "e.isra.0"},
        {"f(int) [clone .constprop.1]", "f(int)"},
        {"g()::{lambda(int)#1}::operator()(int)", "g()::{lambda(int)#2}::operator()(int)"},
        {"void each<$_9>($_9)", "void each<$_10>($_10)"},
    };

    for (int side = 0; side < 2; side++) {
        struct timed_call calls[COUNT_OF(PAIRS) + 1] = {0};

        for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
            calls[i] = (struct timed_call)CALL(PAIRS[i][side], 10 + i);
        write_calls(side == 0 ? "a" : "b", calls);
    }

    const json_t *diff = ask("diff a b");

    cr_assert_eq(length_at(diff, "functions"), COUNT_OF(PAIRS));
    assert_figure(diff, "functions.0.change_s", 0);
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
        assert_pair(diff, PAIRS[i][0], PAIRS[i][1]);
}

Test(diff, other_functions_stay_apart)
{
    WRITE_CALLS("a", CALL("step1", 10), CALL("app+0x10", 10), CALL("main.init.0", 10),
                CALL(PARALLEL "a@app.c:5", 10));
    WRITE_CALLS("b", CALL("step2", 10), CALL("app+0x20", 10), CALL("main.init.1", 10),
                CALL(PARALLEL "b@app.c:6", 10), CALL(BARRIER "a@app.c:5", 10));
    cr_assert_eq(length_at(ask("diff a b"), "functions"), 9);
}

Test(diff, a_function_keeps_its_row_when_it_gets_a_namesake)
{
    WRITE_CALLS("a", {"helper", 10, "/old/one.c"});
    WRITE_CALLS("b", {"helper", 10, "/new/new.c"}, {"helper", 50, "/new/one.c"});

    const json_t *diff = ask("diff a b");

    assert_pair(diff, "helper", "helper (one.c)");
    assert_pair(diff, NULL, "helper (new.c)");
}

Test(diff, so_it_does_with_brackets_in_its_path)
{
    WRITE_CALLS("a", {"f", 10, "/s/util (1).c"}, {"g<void (int)>", 10, "/s/1) one.c"});
    WRITE_CALLS("b", {"f", 10, "/s/new.c"}, {"f", 50, "/s/util (1).c"},
                {"g<void (int)>", 50, "/s/1) one.c"}, {"g<void (int)>", 10, "/s/two.c"});

    const json_t *diff = ask("diff a b");

    assert_pair(diff, "f", "f (util (1).c)");
    assert_pair(diff, "g<void (int)>", "g<void (int)> (1) one.c)");
}

/* Their times suggest the other pairs. */
Test(diff, files_of_one_name_are_paired_by_their_folders)
{
    WRITE_CALLS("a", {"f", 5, "/old/solver/util.c"}, {"f", 120, "/old/io/util.c"},
                {"g", 15, "/old/solver/x/util.c"});
    WRITE_CALLS("b", {"f", 120, "/new/solver/util.c"}, {"f", 3, "/new/io/util.c"},
                {"g", 90, "/new/solver/x/build/../util.c"}, {"g", 15, "/new/io/x/util.c"});

    const json_t *diff = ask("diff a b");

    assert_pair(diff, "f (solver/util.c)", "f (solver/util.c)");
    assert_pair(diff, "f (io/util.c)", "f (io/util.c)");
    assert_pair(diff, "g", "g (solver/x/util.c)");
    assert_pair(diff, NULL, "g (io/x/util.c)");
}

Test(diff, so_are_their_regions)
{
    WRITE_CALLS("a", {PARALLEL "f@util.c:4", 10, "/old/io/util.c"},
                {PARALLEL "f@util.c:14", 10, "/old/solver/util.c"});
    WRITE_CALLS("b", {PARALLEL "f@util.c:24", 10, "/new/io/util.c"},
                {PARALLEL "f@util.c:14", 10, "/new/solver/util.c"});
    assert_pair(ask("diff a b"), PARALLEL "f@util.c:4", PARALLEL "f@util.c:24");
}

Test(diff, a_new_region_does_not_take_the_row_of_the_one_whose_line_it_has)
{
    WRITE_CALLS("a", CALL(PARALLEL "f@app.c:5", 100), CALL(BARRIER "f@app.c:5", 1));
    WRITE_CALLS("b", CALL(PARALLEL "f@app.c:5", 10), CALL(BARRIER "f@app.c:5", 1),
                CALL(PARALLEL "f@app.c:9", 110), CALL(BARRIER "f@app.c:9", 30));

    const json_t *diff = ask("diff a b");

    assert_pair(diff, PARALLEL "f@app.c:5", PARALLEL "f@app.c:9");
    assert_pair(diff, BARRIER "f@app.c:5", BARRIER "f@app.c:9");
    assert_pair(diff, NULL, PARALLEL "f@app.c:5");
}

Test(diff, instances_of_a_template_on_one_line_follow_their_lambdas)
{
    WRITE_CALLS("a", CALL(PARALLEL "each<$_0>@a.cc:4", 40), CALL(PARALLEL "each<$_1>@a.cc:4", 140));
    WRITE_CALLS("b", CALL(PARALLEL "each<$_0>@a.cc:4", 7), CALL(PARALLEL "each<$_1>@a.cc:4", 40),
                CALL(PARALLEL "each<$_2>@a.cc:4", 140));

    const json_t *diff = ask("diff a b");

    assert_pair(diff, PARALLEL "each<$_0>@a.cc:4", PARALLEL "each<$_1>@a.cc:4");
    assert_pair(diff, PARALLEL "each<$_1>@a.cc:4", PARALLEL "each<$_2>@a.cc:4");
}

/* Each function has regions of unlike times. An edit moves them, and adds or removes one. */
Test(diff, random_edits_change_only_the_row_that_they_add_or_remove)
{
    enum {
        FUNCTIONS = 60,
        REGIONS = 5
    };
    static char names[2][FUNCTIONS * REGIONS][48];
    static struct timed_call calls[2][FUNCTIONS * REGIONS + 1];
    uint64_t seed = 17, ticks[REGIONS] = {1, 4, 16, 64, 256};
    size_t counts[2] = {0}, changed = 0;
    const json_t *row;
    size_t index;

    for (int function = 0; function < FUNCTIONS; function++) {
        uint64_t lacking = random_below(&seed, REGIONS), side_that_lacks = random_below(&seed, 2);
        uint64_t other = random_below(&seed, REGIONS), swapped = ticks[other];

        ticks[other] = ticks[0];
        ticks[0] = swapped;
        for (uint64_t side = 0; side < 2; side++)
            for (uint64_t region = 0, line = 20 * function; region < REGIONS; region++) {
                char *name = names[side][counts[side]];

                if (region == lacking && side == side_that_lacks)
                    continue;
                line += 1 + random_below(&seed, 3);
                sprintf(name, PARALLEL "f%d@app.c:%d", function, (int)line);
                calls[side][counts[side]++] = (struct timed_call)CALL(name, ticks[region]);
            }
    }
    write_calls("a", calls[0]);
    write_calls("b", calls[1]);

    const json_t *rows = array_at(ask("diff a b"), "functions");

    json_array_foreach (rows, index, row)
        changed += number_at(row, "change_s") != 0;
    cr_assert_eq(json_array_size(rows), FUNCTIONS * REGIONS);
    cr_assert_eq(changed, FUNCTIONS);
}

Test(diff, times_compare_between_ranks_and_threads)
{
    write_hybrid("ranks", (struct hybrid_run){2, 1, .prepare = 10, .kernel = 100});
    write_hybrid("threads",
                 (struct hybrid_run){1, 2, .prepare = 20, .kernel = 80, .imbalance = 40});

    const json_t *diff = ask("diff ranks threads"),
                 *kernel = row_named(diff, "functions", "kernel");

    assert_figure(kernel, "ratio", 1);
    assert_figure(kernel, "after_s", 0.1);
    assert_figure(kernel, "after_max_s", 0.12);
    assert_figure(kernel, "after_total_s", 0.2);
    assert_figure(row_named(diff, "functions", "prepare"), "ratio", 2);
    assert_figure(row_named(diff, "functions", BARRIER "@app.c:10"), "after_s", 0.02);
    assert_figure(row_named(ask("diff --from 0.05 --to 0.09 ranks threads"), "functions", "kernel"),
                  "after_s", 0.04);
}

Test(diff, threads_that_follow_one_another_add_up)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){.without_mpi = true});

    build_thread(trace, 0, 0);
    build_call(trace, 0, 100, "main");
    for (uint32_t thread = 1; thread <= 6; thread++) {
        uint64_t step = (thread - 1) / 2;

        build_thread(trace, 0, thread);
        build_call(trace, 30 * step, 30 * step + 25, "kernel");
    }
    build_close(trace);
    assert_figure(row_named(ask("diff r r"), "functions", "kernel"), "after_s", 0.075);
}

/* `steady` takes the same time in every run of a side, and `shaky` has a deviation of 10 ms. */
static void write_side(const char *side, uint64_t steady, uint64_t shaky)
{
    for (int i = 0; i < 3; i++) {
        char name[16];

        sprintf(name, "%s%d", side, i);
        WRITE_CALLS(name, CALL("steady", steady), CALL("shaky", shaky + 10 * (i - 1)),
                    CALL("same", 1));
    }
}

Test(diff, a_change_within_the_spread_is_noise)
{
    write_side("a", 99, 100);
    write_side("b", 104, 120);
    write_side("c", 99, 140);

    const json_t *diff = ask("diff a? --against b? --fail-above 5");
    const json_t *shaky = row_named(diff, "functions", "shaky");

    assert_figure(diff, "elapsed_change", 0.125);
    assert_figure(diff, "noise.elapsed_s", 0.03);
    cr_assert_not(flag_at(diff, "significant"));
    assert_figure(shaky, "change_s", 0.02);
    assert_figure(shaky, "noise_s", 0.03);
    cr_assert_not(flag_at(shaky, "significant"));
    cr_assert(flag_at(row_named(diff, "functions", "steady"), "significant"));
    cr_assert_not(flag_at(row_named(diff, "functions", "same"), "significant"));
    assert_contains(run_ok(TPROF "diff a? --against b?"), "+12.5% (noise)");
    assert_contains(run_expecting(3, TPROF "diff --fail-above 5 a? --against c?").err, "20.0%");
    run_ok(TPROF "diff --fail-above 25 a? --against c?");
}

Test(diff, one_slow_run_does_not_excuse_its_side)
{
    WRITE_CALLS("a", CALL("work", 200));
    WRITE_CALLS("b", CALL("work", 400));
    WRITE_CALLS("c", CALL("work", 1000));
    cr_assert(flag_at(ask("diff a a a --against b b c"), "functions.0.significant"));
    cr_assert(flag_at(ask("diff b c b --against a a a"), "significant"));
    run_expecting(3, TPROF "diff a a a --against b b c --fail-above 5");
    run_ok(TPROF "diff a a a --against a a c --fail-above 5");
}

Test(diff, one_run_a_side_has_no_known_noise)
{
    write_side("a", 99, 100);
    assert_unknown(ask("diff a0 --against a2"), "functions.0.significant");
    cr_assert_null(json_object_get(value_at(ask("diff a0 a2"), "functions.0"), "significant"));
    run_expecting(3, TPROF "diff a0 --against a2 --fail-above 5");
}

Test(diff, options_may_stand_anywhere_among_the_sides)
{
    write_side("a", 99, 100);

    const json_t *diff = ask("diff a0 --top 3 a1 --against=a2 --ranks 0 a1 --against a0");

    cr_assert_eq(length_at(diff, "before_results"), 2);
    cr_assert_eq(length_at(diff, "after_results"), 3);
    run_ok(TPROF "diff a0 -- a1");
    assert_contains(run_expecting(2, TPROF "diff a0 a1 a2").err, "--against");
    assert_contains(run_expecting(2, TPROF "diff --against a0 a1").err, "BEFORE");
    assert_contains(run_expecting(2, TPROF "diff a0 a1 --against").err, "needs a value");
    assert_contains(run_expecting(1, TPROF "diff a0 --against a1 missing").err, "missing");
}

Test(diff, any_incomplete_run_stops_the_judging)
{
    write_hybrid("whole", (struct hybrid_run){1, 1, .kernel = 100});
    write_hybrid("dead", (struct hybrid_run){1, 1, .kernel = 10, .died = true});
    assert_contains(run_expecting(1, TPROF "diff whole --against whole dead --fail-above 5").err,
                    "dead is incomplete");
}

Test(diff, a_run_that_has_newly_failed_is_not_a_fast_one)
{
    write_hybrid("whole", (struct hybrid_run){1, 1, .kernel = 100, .status = "0"});
    write_hybrid("bad", (struct hybrid_run){1, 1, .kernel = 10, .status = "1"});
    assert_contains(run_ok(TPROF "diff whole bad"), "bad has failed with exit status 1");
    assert_lacks(run_ok(TPROF "diff whole whole"), "failed");
    assert_contains(run_expecting(1, TPROF "diff whole --against whole bad --fail-above 5").err,
                    "bad has failed");
    run_ok(TPROF "diff bad bad --fail-above 5");
}

Test(diff, a_time_below_the_resolution_gives_no_ratio)
{
    for (uint64_t i = 0; i < 2; i++) {
        struct builder *trace = start_trace(
            i == 0 ? "a" : "b", 1,
            (struct build_options){.ticks_per_second = 1000000000, .without_mpi = true});

        build_thread(trace, 0, 0);
        build_call(trace, 0, 2000 + 2000 * i, "short");
        build_call(trace, 5000, 5003 + 1000000 * i, "empty");
        build_close(trace);
    }
    assert_unknown(row_named(ask("diff a b"), "functions", "empty"), "ratio");
    assert_figure(row_named(ask("diff a b"), "functions", "short"), "ratio", 2);
}
