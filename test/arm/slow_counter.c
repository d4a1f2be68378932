/* Tests that times are true where the processor's counter is slower than the events. */
#include "common/format/clock.h"
#include "test/support/random.h"
#include "test/support/result.h"

#include <stdio.h>

/* The longest that a step of slow_counter.h or of a real counter takes. */
#define STEP_SECONDS 2e-6

static void assert_burst_is_true(const char *settings, long calls)
{
    double least, most;

    run_ok("mkdir -p lib; ln -sf \"" TEST_LIB_DIR "\"/tprof/tprof-* lib; "
           "cp \"$BUILD/test/arm/.libs/libtrace.so\" lib; "
           "gcc -O2 -finstrument-functions \"$SRC/test/arm/programs/burst.c\" -o burst "
           "lib/libtrace.so \"-Wl,-rpath,$PWD/lib\"");

    const char *bounds =
        run_ok("%s TPROF_THROTTLE=off TPROF_DIR=result ./burst %ld", settings, calls);
    json_t *summary = report("summary result");
    double seconds = number_at(find_row(summary, "functions", "name", "burst"), "inclusive_s");

    cr_assert_eq(sscanf(bounds, "%lf %lf", &least, &most), 2);
    cr_assert_eq(calls_of(summary, "step"), calls);
    cr_assert(seconds > 0.99 * least - STEP_SECONDS && seconds < 1.01 * most + STEP_SECONDS,
              "%g s is not within %s", seconds, bounds);
}

Test(slow_counter, short_calls_keep_their_time_and_distinct_timestamps)
{
    assert_burst_is_true("", 20000);
    assert_valid("result");
    run_ok("otf2-print result/traces.otf2 | awk '$1 ~ /^(ENTER|LEAVE)$/ { print $3 }' >times");
    cr_assert_str_eq(run_ok("uniq times | wc -l"), "40006\n");
#ifdef __x86_64__
    /* The counter was slow indeed: most events have the step of the one before. */
    if (clock_counter_is_usable())
        cr_assert_lt(number_in(run_ok("while read -r time; do echo $((time >> 10)); done <times | "
                                      "uniq | wc -l")),
                     20000);
#endif
}

Test(slow_counter, the_totals_of_a_long_run_are_true_too)
{
    assert_burst_is_true("TPROF_DETAIL=64K", 1000000);
    cr_assert_lt(number_in(run_ok("otf2-print result/traces.otf2 | grep -c ^ENTER")), 500000);
}

Test(slow_counter, a_tick_is_just_shorter_than_a_nanosecond)
{
    uint64_t seed = 25;

    cr_assert_eq(clock_step_bits_for(25000000), 6);
    cr_assert_eq(clock_step_bits_for(100000000), 4);
    cr_assert_eq(clock_step_bits_for(1000000000), 0);
    cr_assert_eq(clock_step_bits_for(UINT32_MAX), 0);
    cr_assert_eq(clock_step_bits_for(0), 0);
    for (int round = 0; round < 1000; round++) {
        uint32_t frequency = 1 + (uint32_t)random_below(&seed, NS_PER_SECOND >> round % 30);
        uint64_t rate = (uint64_t)frequency << clock_step_bits_for(frequency);

        cr_assert(rate >= NS_PER_SECOND && rate / 2 < NS_PER_SECOND, "%u Hz", frequency);
    }
}
