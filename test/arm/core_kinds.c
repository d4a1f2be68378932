/* Tests hardware counters on a processor with two kinds of core, and with too few counters. Few
 * test machines have either, so programs/two_kinds.c stands in for one. */
#include "libtrace/sampler/counter_perf.h"
#include "test/support/result.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#define PROGRAMS "\"$SRC/test/arm/programs\""
#define STAND_IN "LD_PRELOAD=$PWD/two_kinds.so "
#define MS UINT64_C(1000000)

static void prepare(void)
{
    const char *const names[] = {"BIG", "LITTLE"};
    cpu_set_t allowed;
    int found = 0;

    cr_assert_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (int cpu = 0; cpu < CPU_SETSIZE && found < 2; cpu++)
        if (CPU_ISSET(cpu, &allowed)) {
            char number[16];

            snprintf(number, sizeof number, "%d", cpu);
            setenv(names[found++], number, 1);
        }
    cr_assert_eq(found, 2, "this test needs two processors");
    run_ok("mkdir -p devices/{big,little,software}; cd devices; echo 1 >software/type; "
           "echo 100 >big/type; echo $BIG >big/cpus; echo 101 >little/type; "
           "echo $LITTLE >little/cpus; cd ..; "
           "gcc -D_GNU_SOURCE -shared -fPIC " PROGRAMS "/two_kinds.c -o two_kinds.so -ldl; "
           "TPROF_CC=gcc tracecc --tprof-functions=all -D_GNU_SOURCE " PROGRAMS
           "/moving.c -o moving");
}

TestSuite(core_kinds, .init = prepare);

/* Returns what the run has printed. */
static const char *count(const char *events, const char *arguments)
{
    return run_expecting(0,
                         "rm -rf result; taskset -c $BIG env " STAND_IN
                         "TPROF_QUIET=1 TPROF_DIR=result TPROF_COUNTERS=%s ./moving %s",
                         events, arguments)
        .err;
}

static void assert_counted(const char *event)
{
    json_t *summary = report("summary result");

    cr_assert_float_eq(number_at(find_row(summary, "functions", "name", "first"), event), 2010, 10);
    cr_assert_float_eq(number_at(find_row(summary, "functions", "name", "second"), event), 3010,
                       10);
}

static void assert_not_counted(const char *event)
{
    json_t *summary = report("summary result");

    cr_assert(json_is_null(value_at(find_row(summary, "functions", "name", "second"), event)));
    cr_assert(json_is_null(value_at(find_row(summary, "functions", "name", "main"), event)));
}

Test(core_kinds, are_added_up)
{
    cr_assert_str_empty(count("instructions,cycles", "$BIG $LITTLE"));
    assert_counted("instructions");
    assert_counted("cycles");
    cr_assert_float_eq(number_at(report("snapshot result"), "hardware.ipc"), 1, 0.01);
}

Test(core_kinds, a_count_that_misses_one_is_not_given)
{
    setenv("OLD_KERNEL", "1", 1);
    assert_contains(count("instructions,page-faults,cycles", "$BIG $LITTLE"), "only one kind");
    assert_not_counted("instructions");
    assert_counted("page-faults");
    assert_contains(run_ok("tprof info result"), "only part of the time");

    json_t *snapshot = report("snapshot result");

    cr_assert(json_is_null(value_at(snapshot, "hardware.ipc")));
    assert_contains(text_at(snapshot, "hardware.reason"), "only part of the time");
}

Test(core_kinds, a_raw_event_counts_while_the_thread_stays_on_its_kind)
{
    cr_assert_str_empty(count("r01c2", "$BIG $BIG"));
    assert_counted("r01c2");
    assert_contains(count("r01c2", "$BIG $LITTLE"), "only one kind");
    assert_not_counted("r01c2");
}

Test(core_kinds, too_few_counters_give_no_count)
{
    assert_contains(run_expecting(2, STAND_IN "tracerun --counters cycles,instructions,branches "
                                              "./moving $BIG $BIG")
                        .err,
                    "too few free counters");
    assert_contains(count("cycles", "$BIG $BIG displace"), "something else has used");
    assert_not_counted("cycles");
}

Test(perf_times, are_whole_if_some_group_always_ran)
{
    const struct perf_times start[2] = {{7 * MS, 0}, {5 * MS, 5 * MS}};
    const struct {
        struct perf_times end[2];
        uint32_t groups;
        bool is_whole;
    } cases[] = {
        {{{7 * MS, 0}}, 1, true},
        {{{107 * MS, 100 * MS}}, 1, true},
        {{{107 * MS, 99 * MS}}, 1, false},
        {{{107 * MS, 0}}, 1, false},
        {{{107 * MS, 30 * MS}, {105 * MS, 75 * MS}}, 2, true},
        {{{107 * MS, 30 * MS}, {105 * MS, 74 * MS}}, 2, false},
        /* The second group was read 3 ms later, while the thread ran on the first kind. */
        {{{107 * MS, 100 * MS}, {108 * MS, 5 * MS}}, 2, true},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_assert_eq(perf_times_are_whole(start, cases[i].end, cases[i].groups), cases[i].is_whole,
                     "case %zu", i);
}
