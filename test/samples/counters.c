/* Tests the option --counters, and what tracerun says about the counters that it cannot offer. */
#include "test/samples/sampled.h"

#define COUNTED "tracerun -q -o result --counters "

static void build_with_hooks(void)
{
    run_ok("TPROF_CC=gcc tracecc " FLAGS " " PROGRAMS "/counted.c -o counted");
}

/* A test may be skipped only if tracerun refuses the event. Any other failure fails the test. */
static bool can_count(const char *event)
{
    struct outcome outcome = run("tracerun -q --counters %s true", event);

    cr_assert(outcome.status == 0 || (outcome.status == 2 && count_of(outcome.err, "cannot count")),
              "status %d: %s", outcome.status, outcome.err);
    return outcome.status == 0;
}

Test(samples_counters, software_events_go_to_their_functions_even_without_perf)
{
    build_with_hooks();
    build("forbid_perf");
    run_ok("./forbid_perf " COUNTED "'Faults, context-switches task-clock,page-faults' ./counted");
    assert_valid("result");

    json_t *summary = report("summary result");

    cr_assert_eq(length_at(summary, "counters"), 3);
    assert_near(of_function(summary, "touch", "page-faults"), 4010, 10);
    assert_near(of_function(summary, "nap", "page-faults"), 0, 10);
    assert_near(of_function(summary, "nap", "context-switches"), 60, 10);
    assert_near(of_function(summary, "compute", "task-clock"), 0.105e9, 0.01e9);
    assert_contains(run_ok("tprof summary result"), "page-faults");
}

/* The trace reader Pipit needs one metric class, small member ids, and a metric just before each
 * Enter and Leave. */
Test(samples_counters, each_entry_and_exit_has_its_metric_at_the_same_time)
{
    build_with_hooks();
    run_ok("TPROF_COUNTERS=page-faults,task-clock TPROF_DIR=result ./counted");

    const char *definitions = run_ok("otf2-print -G result/traces.otf2 | grep ^METRIC");

    cr_assert_eq(count_of(definitions, "METRIC_CLASS "), 1);
    cr_assert_eq(count_of(definitions, "SYNCHRONOUS_STRICT"), 1);
    cr_assert_eq(count_of(definitions, "METRIC_MEMBER "), 2);
    cr_assert_eq(count_of(definitions, "ACCUMULATED_START"), 2);
    cr_assert_str_eq(run_ok("otf2-print result/traces.otf2 | awk '"
                            "$1 ~ /^(ENTER|LEAVE)$/ { all++; bad += last[$2] != \"METRIC\" $3 } "
                            "$1 ~ /^[A-Z_]+$/ { last[$2] = $1 $3 } END { print (all > 10), bad }'"),
                     "1 0\n");
}

Test(samples_counters, an_unchanged_program_gets_its_total)
{
    build("counted");
    run_ok(COUNTED "page-faults ./counted");
    assert_valid("result");
    assert_near(of_function(report("summary result"), ".application", "page-faults"), 3200, 200);
}

Test(samples_counters, perf_events_survive_fork_and_lost_descriptors)
{
    build_with_hooks();
    if (!can_count("alignment-faults"))
        cr_skip_test("this machine has no perf events");

    struct outcome outcome =
        run_expecting(0, COUNTED "alignment-faults,page-faults,emulation-faults ./counted +");

    cr_assert_str_eq(outcome.out, "offset 0\n");
    cr_assert_str_eq(outcome.err, "");
    assert_valid("result");
    assert_near(of_function(report("summary result"), "touch", "page-faults"), 5025, 25);
    cr_assert_eq(of_function(report("summary result"), "touch", "alignment-faults"), 0);
    assert_contains(run_ok("tprof info result"), "had to be opened again");
}

Test(samples_counters, papi_counts_beside_the_others)
{
    build_with_hooks();
    if (!can_count("perf::PAGE-FAULTS"))
        cr_skip_test("PAPI has no events on this machine");
    run_ok(COUNTED "task-clock,perf::PAGE-FAULTS ./counted");
    assert_near(of_function(report("summary result"), "touch", "perf::PAGE-FAULTS"), 4010, 10);
}

Test(samples_counters, an_unknown_event_is_refused_before_the_program_starts)
{
    struct outcome unknown = run_expecting(2, COUNTED "page-faults,no-such-event echo started");

    cr_assert_str_eq(unknown.out, "");
    assert_contains(unknown.err, "cannot count no-such-event: there is no such event");
    assert_contains(unknown.err, "context-switches");
    assert_contains(run_expecting(2, COUNTED ", true").err, "names none");
    assert_contains(run_expecting(2, COUNTED "$(printf 'x%%.0s' {1..500}) true").err, "too long");
    run_ok("test ! -e result");

    build_with_hooks();
    unknown = run_expecting(0, "TPROF_COUNTERS=no-such-event ./counted");
    assert_contains(unknown.err, "no counters are recorded: cannot count no-such-event");
}

Test(samples_counters, the_list_gives_the_reason_for_what_cannot_work)
{
    build("forbid_perf");

    const char *list = run_ok("./forbid_perf tracerun --list");
    const char *unavailable =
        strstr(list, "not available: forbidden by kernel.perf_event_paranoid");

    cr_assert_not_null(unavailable, "%s", list);
    assert_contains(list, "  page-faults ");
    cr_assert_lt(strstr(list, "  page-faults "), unavailable);
    assert_contains(unavailable, "  instructions ");
    assert_contains(unavailable, "PAPI's presets");
    assert_contains(run_expecting(2, "./forbid_perf " COUNTED "hardware true").err, "forbidden");
    assert_contains(run_ok("tracerun --list"), "PAPI's presets");
}

Test(samples_counters, the_snapshot_derives_its_figures_or_says_why_not)
{
    run_ok("lib=\"" TEST_LIB_DIR "/tprof\" && gcc -I\"$SRC\" " PROGRAMS
           "/hardware.c -o hardware \"$lib/libtrace.so\" \"-Wl,-rpath,$lib\" && "
           "TPROF_DIR=all ./hardware + && TPROF_DIR=some ./hardware && tracerun -o none true");

    json_t *snapshot = report("snapshot all"), *all = json_object_get(snapshot, "hardware");
    json_t *some = json_object_get(report("snapshot some"), "hardware");
    json_t *none = json_object_get(report("snapshot none"), "hardware");
    double elapsed = number_at(snapshot, "elapsed_s");

    cr_assert_eq(number_at(all, "ipc"), 1.5);
    cr_assert_eq(number_at(all, "cache_misses"), 1e6);
    assert_near(number_at(all, "gflops") * elapsed, 2, 0.01);
    assert_near(number_at(all, "memory_bandwidth") * elapsed, 64e6, 1e5);
    cr_assert(json_is_null(json_object_get(some, "gflops")));
    assert_contains(text_at(some, "reason"), "not recorded");
    cr_assert(json_is_null(json_object_get(none, "ipc")));
    assert_contains(text_at(none, "reason"), "--counters hardware");

    build("forbid_perf");
    run_ok("./forbid_perf " COUNTED "page-faults true");
    assert_contains(run_ok("tprof snapshot result"), "forbidden");
}
