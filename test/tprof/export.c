/* Tests each export with the tool that it is meant for, or else against its specification. */
#include "test/tprof/support.h"

#include <string.h>

Test(export, tau_has_a_file_for_each_thread)
{
    write_recursion("r");
    cr_assert_str_eq(run_ok(TPROF "export --to tau -o out r && ls out && cat out/profile.0.0.0"),
                     "profile.0.0.0\nprofile.0.0.1\n"
                     "3 templated_functions_MULTI_TIME\n"
                     "# Name Calls Subrs Excl Incl ProfileCalls\n"
                     "\"main\" 1 2 499750 2000000 0 GROUP=\"TAU_DEFAULT\"\n"
                     "\"f\" 3 2 1500000 1500000 0 GROUP=\"TAU_DEFAULT\"\n"
                     "\"g\" 1 0 250 250 0 GROUP=\"TAU_DEFAULT\"\n"
                     "0 aggregates\n");
    assert_contains(run_expecting(2, TPROF "export --to tau -o out r").err,
                    "already holds profiles");
}

Test(export, flamegraph_draws_the_folded_stacks)
{
    write_recursion("r");
    cr_assert_str_eq(
        run_ok(TPROF "export --to folded -o out.gz r && zcat out.gz"),
        "main 499750\nmain;f 800000\nmain;f;f 300000\nmain;f;f;f 400000\nmain;g 250\nf 400000\n");
    assert_contains(run_ok("zcat out.gz | perl \"$(find /usr/share /usr/lib/*/perl5 -name "
                           "flamegraph.pl -print -quit)\" --countname us"),
                    "main (2,000,000 us, 83.33%)");
}

Test(export, pprof_reads_its_profile)
{
    write_recursion("r");
    run_ok(TPROF "export --to pprof -o out.pb.gz r");

    const char *times =
        run_ok("HOME=$PWD go tool pprof -top -unit ms -nodefraction 0 out.pb.gz | tr -s ' '");

    assert_contains(times, " 1900ms 79.17% 79.17% 1900ms 79.17% f\n");
    assert_contains(times, " 499.75ms 20.82% 100% 2000ms 83.33% main\n");
    assert_contains(
        run_ok("HOME=$PWD go tool pprof -top -lines -sample_index calls out.pb.gz | tr -s ' '"),
        " 5 83.33% main app.c:12\n");
}

/* Returns the slice that encloses a flow event on its thread. A viewer binds the arrow to it. */
static const char *slice_around(const json_t *events, const json_t *flow)
{
    const char *open[8] = {0};
    const json_t *event;
    size_t depth = 0, i;

    json_array_foreach (events, i, event) {
        if (number_at(event, "tid") != number_at(flow, "tid") ||
            number_at(event, "ts") > number_at(flow, "ts"))
            continue;
        if (*text_at(event, "ph") == 'B')
            open[depth++] = text_at(event, "name");
        depth -= *text_at(event, "ph") == 'E';
    }
    cr_assert_gt(depth, 0);
    return open[depth - 1];
}

Test(export, perfetto_has_slices_and_an_arrow_between_the_calls)
{
    write_two_ranks("r", (struct build_options){0});

    const char *text = run_ok(TPROF "export --to perfetto -o - r");
    json_t *file = json_loads(text, 0, NULL);
    const json_t *events = rows_at(file, "traceEvents");
    const json_t *start = find_row(file, "traceEvents", "ph", "s"),
                 *end = find_row(file, "traceEvents", "ph", "f");

    cr_assert_eq(count_of(text, "\"ph\":\"B\""), 8);
    cr_assert_eq(count_of(text, "\"ph\":\"E\""), 8);
    assert_contains(text, "\"name\":\"process_name\",\"args\":{\"name\":\"Rank 1\"}");
    assert_figure(row_named(file, "traceEvents", "MPI_Recv"), "ts", 10000);
    assert_figure(start, "id", number_at(end, "id"));
    assert_figure(start, "args.bytes", 4096);
    assert_figure(end, "pid", 1);
    cr_assert_str_eq(text_at(end, "bp"), "e");
    cr_assert_str_eq(slice_around(events, start), "MPI_Send");
    cr_assert_str_eq(slice_around(events, end), "MPI_Recv");
    assert_contains(text, "\"message\"");
    assert_lacks(run_ok(TPROF "export --to perfetto -o - --until 41ms r"), "\"message\"");
    json_decref(file);
}

Test(export, carries_samples)
{
    struct builder *samples;

    write_two_ranks("r", (struct build_options){0});
    assert_contains(run_expecting(1, TPROF "export --to folded --stacks samples -o - r").err,
                    "has no samples");
    samples = start_trace("r", 2, (struct build_options){.name = "samples"});
    for (uint32_t rank = 0; rank < 2; rank++) {
        build_thread(samples, rank, 0);
        for (uint64_t time = 1; time <= 8; time++)
            build_sample(samples, time, (const char *[]){"main", time <= 6 ? "hot" : "cold", NULL});
    }
    build_close(samples);
    cr_assert_str_eq(run_ok(TPROF "export --to folded --stacks samples --ranks 1 -o - r | sort"),
                     "main;cold 2000\nmain;hot 6000\n");
    assert_contains(run_ok(TPROF "export --to pprof --stacks samples -o out r && HOME=$PWD go tool "
                                 "pprof -top out | tr -s ' '"),
                    " 12ms 75.00% hot\n");
    cr_assert_eq(count_of(run_ok(TPROF "export --to perfetto -o - r"), "\"name\":\"hot\""), 2);
}

Test(export, flamegraph_keeps_names_that_end_in_numbers_and_short_calls_add_up)
{
    struct builder *trace =
        start_trace("r", 1, (struct build_options){.ticks_per_second = 10000000});

    build_thread(trace, 0, 0);
    build_call(trace, 0, 1000, "level 1");
    build_enter(trace, 1000, "level 2.5");
    build_call(trace, 1000, 2000, "f");
    build_leave(trace, 3000);
    for (uint64_t i = 0; i < 1000; i++) {
        char *name = xasprintf("short%lu", i);

        build_call(trace, 3000 + i, 3001 + i, name);
        free(name);
    }
    build_close(trace);

    const char *graph =
        run_ok(TPROF "export --to folded -o - r | perl \"$(find /usr/share "
                     "/usr/lib/*/perl5 -name flamegraph.pl -print -quit)\" --countname us");

    assert_contains(graph, "all (400 us, 100%)");
    assert_contains(graph, "level 1  (100 us, 25.00%)");
    assert_contains(graph, "level 2.5  (200 us, 50.00%)");
}

#define DEEP 600

Test(export, deep_calls_are_all_there_and_are_said_to_be_deep)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    for (uint64_t i = 0; i < DEEP; i++)
        build_enter(trace, i, "deep");
    for (uint64_t i = 1; i <= DEEP; i++)
        build_leave(trace, DEEP + i);
    build_close(trace);

    json_t *file = json_loads(run_ok(TPROF "export --to perfetto -o - r"), 0, NULL);
    int open[4] = {0}, begun = 0;
    const json_t *event;
    size_t i;

    json_array_foreach (rows_at(file, "traceEvents"), i, event) {
        size_t track = (size_t)number_at(event, "tid");
        char phase = *text_at(event, "ph");

        cr_assert_lt(track, COUNT_OF(open));
        begun += phase == 'B';
        open[track] += (phase == 'B') - (phase == 'E');
        cr_assert(open[track] >= 0 && open[track] <= 255);
    }
    cr_assert_eq(begun, DEEP);
    cr_assert_eq(open[1] + open[2] + open[3], 0);
    json_decref(file);

    struct outcome folded = run_expecting(
        0, TPROF "export --to folded -o - r | awk '{ sum += $NF } END { print sum }'");

    cr_assert_eq(number_in(folded.out), 2 * DEEP * 1000);
    assert_contains(folded.err, "Calls more than 512 deep");
    assert_contains(run_expecting(0, TPROF "export --to pprof -o out r").err, "512 deep");
    assert_contains(run_ok("HOME=$PWD go tool pprof -top -sample_index calls out"), "600 total");
    assert_figure(ask("tree r --depth 1"), "nodes.0.inclusive_s", 2 * DEEP / 1000.0);
}

Test(export, calls_that_are_open_when_the_view_begins_have_their_rows)
{
    write_recursion("r");
    assert_contains(run_ok(TPROF "export --to tau --from 1 -o out r && cat out/profile.0.0.0"),
                    "\"main\" 1 1 399750 1000000 0 GROUP=\"TAU_DEFAULT\"\n"
                    "\"f\" 1 0 600000 600000 0 GROUP=\"TAU_DEFAULT\"\n");
    cr_assert_str_eq(run_ok(TPROF "export --to folded --from 1 -o - r"),
                     "main 399750\nmain;f 600000\nmain;g 250\n");
    assert_contains(run_ok(TPROF "export --to pprof --from 1 -o out.pb r && HOME=$PWD go tool "
                                 "pprof -top -unit ms out.pb | tr -s ' '"),
                    " 600ms 60.00% f\n");
}

Test(export, tau_says_that_omitted_ranks_count_in_its_means)
{
    write_two_ranks("r", (struct build_options){0});
    assert_contains(run_expecting(0, TPROF "export --to tau --ranks 1 -o out r").err,
                    "1 omitted rank in their means");
}
