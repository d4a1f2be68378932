/* Messages keep their partners through gaps, and waits are estimated for the whole run. */
#include "test/long/long.h"

#define BUILD_TRAFFIC "mpicc.openmpi -O1 -pthread " LONG_PROGRAMS "/traffic.c -o app"
#define RUN_APP "mpirun.openmpi -n 2 tracerun -q ./app"

/* Writes RESULT.arrows, with the bytes, the start and the end of each. */
static void list_arrows(const char *result)
{
    run_ok("r=%s; tprof export --to perfetto -o $r.json $r\n"
           "grep '\"ph\":\"[sf]\"' $r.json | sed 's/\"id\":[0-9]*//' | paste - - |\n"
           "sed -E 's/.*\"ts\":([0-9.]+).*\"bytes\":([0-9]+).*\"ts\":([0-9.]+).*/\\2 \\1 \\3/' |\n"
           "sort >$r.arrows",
           result);
}

/* Each arrow of `summed` must be one of `whole`. */
static void assert_true_arrows(void)
{
    assert_valid_partial("summed");
    list_arrows("whole");
    list_arrows("summed");
    cr_assert_str_eq(run_ok("comm -13 whole.arrows summed.arrows | head"), "");
}

/* How many messages of traffic.c have arrows that were sent in that way, in the middle third. */
static double arrows_in_windows(int way, int steps)
{
    return number_in(
        run_ok("awk '$1 %% 8 == %d && $1 / 8 > %d && $1 / 8 < %d' summed.arrows | wc -l", way,
               steps / 3, 2 * steps / 3));
}

Test(late_messages, have_their_true_partners)
{
    run_ok(BUILD_TRAFFIC);
    record_both_ways(0, 800000, RUN_APP " 3000");
    assert_true_arrows();
    for (int way = 0; way <= 6; way++)
        cr_assert_gt(arrows_in_windows(way, 3000), 0, "way %d has no arrows", way);

    /* Other tools get OTF2's records only up to the first gap. */
    cr_assert_str_eq(
        run_ok("otf2-print summed/traces.otf2 | awk '/^MEASUREMENT_ON_OFF/ { gap[$2] = 1 }"
               "/^(MPI_|RMA_COLLECTIVE)/ { count[$2 in gap]++ }"
               "/^RMA_REQUEST_LOCK/ { wrong += held[$2]++ }"
               "/^RMA_RELEASE_LOCK/ { wrong += --held[$2] != 0 }"
               "END { print (count[0] > 100), count[1] + 0, wrong }'"),
        "1 0 0\n");
}

Test(late_messages, may_share_a_channel_between_threads)
{
    run_ok(BUILD_TRAFFIC);
    record_both_ways(0, 1600000, RUN_APP " 3000 threads");
    assert_true_arrows();
    cr_assert_gt(arrows_in_windows(6, 3000), 0);
    cr_assert_gt(arrows_in_windows(7, 3000), 0);
    assert_lacks(run_ok("otf2-print summed/traces.otf2 | cut -d' ' -f1 | sort -u"), "MPI_");
}
