/* Tests each export with the tool that it is meant for, or else against its specification. */
#include "test/tprof/support.h"

#include <string.h>

#define ON_PATH " 0 GROUP=\"TAU_DEFAULT | TAU_CALLPATH\"\n"

Test(export, tau_has_a_file_for_each_thread)
{
    write_recursion("r");
    cr_assert_str_eq(
        run_ok(TPROF "export --to tau -o out r && ls out && sed 's/ # <.*//' out/profile.0.0.0"),
        "profile.0.0.0\nprofile.0.0.1\n"
        "7 templated_functions_MULTI_TIME\n"
        "# Name Calls Subrs Excl Incl ProfileCalls\n"
        "\"main\" 1 2 499750 2000000 0 GROUP=\"TAU_DEFAULT\"\n"
        "\"f\" 3 2 1500000 1500000 0 GROUP=\"TAU_DEFAULT\"\n"
        "\"g\" 1 0 250 250 0 GROUP=\"TAU_DEFAULT\"\n"
        "\"main => f => f => f\" 1 0 400000 400000" ON_PATH
        "\"main => f => f\" 1 1 300000 700000" ON_PATH "\"main => f\" 1 1 800000 1500000" ON_PATH
        "\"main => g\" 1 0 250 250" ON_PATH "0 aggregates\n");
    /* On the first thread, f has a caller. So ParaProf would not show it as a root. */
    cr_assert_str_eq(run_ok("tail -n +3 out/profile.0.0.1"),
                     "\"f\" 1 0 400000 400000 0 GROUP=\"TAU_DEFAULT\"\n"
                     "\".TAU application => f\" 1 0 400000 400000" ON_PATH
                     "\".TAU application\" 1 1 0 400000" ON_PATH "0 aggregates\n");
    assert_contains(run_expecting(2, TPROF "export --to tau -o out r").err,
                    "already holds profiles");
}

static void start_send(struct builder *trace, OTF2_EvtWriter *writer, uint64_t time, uint64_t bytes,
                       uint64_t request)
{
    build_enter(trace, time, "MPI_Isend");
    OTF2_EvtWriter_MpiIsend(writer, NULL, build_time(trace, time), 2, WORLD, 0, bytes, request);
    build_leave(trace, time + 1);
}

static void cancel(struct builder *trace, OTF2_EvtWriter *writer, uint64_t time, uint64_t request)
{
    build_enter(trace, time, "MPI_Wait");
    OTF2_EvtWriter_MpiRequestCancelled(writer, NULL, build_time(trace, time), request);
    build_leave(trace, time + 1);
}

/* Rank 0 sends 10, 30 and 50 bytes to rank 1, and 7 to rank 2. Two more sends are cancelled. */
static void write_senders(void)
{
    static const char name[] = "ns::operator<=>(\"a\")";
    struct builder *trace = start_trace("r", 3, (struct build_options){0});
    OTF2_EvtWriter *writer = build_thread(trace, 0, 0);

    build_rank_property(trace, "TPROF::COMMAND", "./app '<a> & caf\xc3\xa9'");
    build_enter(trace, 0, name);
    build_send(trace, 1, 2, (struct message){.peer = 1, .bytes = 10});
    build_enter(trace, 3, name);
    build_send(trace, 4, 5, (struct message){.peer = 1, .bytes = 30});
    build_leave(trace, 6);
    build_leave(trace, 7);
    start_send(trace, writer, 10, 7, 1);
    start_send(trace, writer, 12, 1000, 2);
    start_send(trace, writer, 14, 2000, 3);
    cancel(trace, writer, 16, 2);
    writer = build_thread(trace, 0, 1);
    cancel(trace, writer, 20, 3);
    build_send(trace, 22, 23, (struct message){.peer = 1, .bytes = 50});
    for (uint32_t rank = 1; rank < 3; rank++) {
        build_thread(trace, rank, 0);
        build_call(trace, 0, 30, "idle");
    }
    build_close(trace);
}

Test(export, tau_has_the_messages_of_all_threads_on_the_first)
{
    write_senders();
    cr_assert_str_eq(
        run_ok(TPROF "export --to tau --ranks 0 -o out r 2>/dev/null; ls out\n"
                     "tail -n1 out/profile.0.0.1; sed '1,/aggregates/d' out/profile.0.0.0"),
        "profile.0.0.0\nprofile.0.0.1\nprofile.1.0.0\nprofile.2.0.0\n0 aggregates\n"
        "6 userevents\n"
        "# eventname numevents max min mean sumsqr\n"
        "\"Message size sent to all nodes\" 4 50 7 24.25 3549\n"
        "\"Message size sent to node 1\" 3 50 10 30 3500\n"
        "\"Message size sent to node 2\" 1 7 7 7 49\n"
        "\"Message size sent to node 1 : .TAU application => MPI_Send\" 1 50 50 50 2500\n"
        "\"Message size sent to node 1 : ns.operator[_]('a') => MPI_Send\" 2 30 10 20 1000\n"
        "\"Message size sent to node 2 : .TAU application => MPI_Isend\" 1 7 7 7 49\n");
}

Test(export, tau_keeps_names_and_metadata_as_text)
{
    write_senders();
    assert_contains(run_ok(TPROF "export --to tau -o out r; cat out/profile.0.0.0"),
                    "\n\"ns::operator<= >('a')\" 2 3 ");
    cr_assert_str_eq(
        run_ok("sed -sn '2s/.* # <m/<m/p' out/* | python3 -c 'import sys\n"
               "from xml.etree.ElementTree import fromstring\n"
               "files = [{a[0].text: a[1].text for a in fromstring(line)} for line in sys.stdin]\n"
               "print(*(f[\"TAU_CALLPATH\"] for f in files), ascii(files[0][\"Command Line\"]))'"),
        "on on on on \"./app '<a> & caf\\xe9'\"\n");
}

Test(export, tau_has_no_line_that_is_too_long_for_pprof)
{
    struct builder *trace = start_trace("r", 1, (struct build_options){0});
    char name[1001] = "";

    build_thread(trace, 0, 0);
    memset(name, 'f', sizeof name - 1);
    for (int depth = 0; depth < 100; depth++)
        build_enter(trace, depth, name);
    build_send(trace, 100, 101, (struct message){.peer = 0, .bytes = 8});
    for (int depth = 0; depth < 100; depth++)
        build_leave(trace, 200 + depth);
    build_close(trace);

    double longest = number_in(run_ok(TPROF "export --to tau -o out r; wc -L <out/profile.0.0.0"));

    cr_assert(longest > 50000 && longest < 65535, "%g", longest);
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
