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
