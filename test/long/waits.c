/* Messages keep their partners through gaps, and waits are estimated for the whole run. */
#include "test/long/long.h"

#include <stdio.h>
#include <string.h>

#define BUILD_TRAFFIC "mpicc.openmpi -O1 -pthread " LONG_PROGRAMS "/traffic.c -o app"
#define RUN_APP "mpirun.openmpi -n 2 tracerun -q ./app"
#define HOST "bash \"$SRC/test/mpi/programs/host.sh\""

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

Test(late_messages, keep_their_order_through_pauses)
{
    run_ok("mpicc.openmpi \"$SRC/test/mpi/programs/lossy.c\" -o app");
    record_both_ways(0, 40000, RUN_APP " 1");
    assert_true_arrows();
    cr_assert_gt(number_in(run_ok("wc -l <summed.arrows")), 0);
}

/* Here the recorder cuts the streams of rank 1, and the sender is whole. The hosts' clocks differ.
 */
Test(late_messages, find_a_whole_sender_on_another_clock)
{
    run_ok(BUILD_TRAFFIC);
    run_ok("mpirun.openmpi -n 1 " HOST " node0 0 +0 tracerun -q --detail all -o summed ./app 6000 :"
           " -n 1 " HOST " node1 5000 '+0 x1.1' tracerun -q --detail 1M -o summed ./app 6000");
    assert_valid_partial("summed");
    list_arrows("summed");
    for (int way = 0; way <= 6; way++)
        cr_assert_gt(arrows_in_windows(way, 6000), 0, "way %d has no arrows", way);
    cr_assert_lt(number_in(run_ok("wc -c <summed/traces/1.evt")), 1 << 20);

    /* The sender's n-th call sends way n % 7 of step n / 7. */
    cr_assert_str_eq(
        run_ok("grep -E '\"ph\":\"B\".*\"MPI_(Isend|Send)\"' summed.json |"
               "sed -E 's/.*\"ts\":([0-9.]+).*/\\1/' |"
               "awk 'FNR == NR { at[int((NR - 1) / 7) * 8 + (NR - 1) %% 7] = $1; next }"
               "     at[$1] != $2 || $3 < $2 { print }' - summed.arrows | head"),
        "");
    assert_number(report("info summed"), "clock_violations", 0);
}

#define BUILD_DELAYS                                                                               \
    "TPROF_CC=mpicc.openmpi tracecc --tprof-functions=all -g " LONG_PROGRAMS "/delays.c -o app"
#define RUN_DELAYS "TPROF_THROTTLE=off mpirun.openmpi -n 2 ./app"

static void assert_same_efficiencies(const char *view)
{
    static const char *const keys[] = {"mpi_time_s", "window_s", "efficiency.parallel",
                                       "efficiency.load_balance", "efficiency.communication"};
    json_t *whole = report("snapshot whole %s", view), *summed = report("snapshot summed %s", view);

    cr_assert_not(flag_at(whole, "estimated"));
    cr_assert(flag_at(summed, "estimated"));
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        cr_assert_float_eq(number_at(summed, keys[i]), number_at(whole, keys[i]), 1e-6,
                           "%s %s is %.9f, not %.9f", view, keys[i], number_at(summed, keys[i]),
                           number_at(whole, keys[i]));
}

/* The seconds in the rows of `array` whose `key` is that text. */
static double seconds_of(const json_t *waits, const char *array, const char *key, const char *text)
{
    double sum = 0;
    json_t *row;
    size_t index;

    json_array_foreach (rows_at(waits, array), index, row)
        if (strcmp(json_string_value(value_at(row, key)) ?: "", text) == 0)
            sum += number_at(row, "time_s");
    return sum;
}

/* The margin is for a busy machine, which makes the program anything but steady. The totals cannot
 * tell a rank that the machine holds up in a call from one that waits, so `held_s` adds to it. */
static void assert_near(const char *view, const char *kind, double held_s)
{
    double whole = seconds_of(report("waits whole %s", view), "kinds", "kind", kind);
    double summed = seconds_of(report("waits summed %s", view), "kinds", "kind", kind);

    cr_assert_gt(whole, 0);
    cr_assert_float_eq(summed, whole, whole / 3 + held_s, "%s %s is %f, not %f", view, kind, summed,
                       whole);
}

Test(estimated_waits, cover_a_late_phase_and_a_stall)
{
    run_ok(BUILD_DELAYS);
    record_both_ways(0, 100000, RUN_DELAYS " 2400 stall >held");

    double held_s = number_in(run_ok("sort -g held | tail -n 1"));

    assert_same_efficiencies("");
    assert_same_efficiencies("--ranks 1");
    assert_same_efficiencies("--phase adapt");
    assert_near("", "wait_at_nxn", held_s);
    assert_near("", "late_sender", held_s);
    assert_near("--phase adapt --ranks 1", "late_sender", held_s);

    json_t *waits = report("waits summed");

    cr_assert(flag_at(waits, "estimated"));
    cr_assert_gt(seconds_of(waits, "critical_path", "name", "checkpoint"), 0.2);
    cr_assert_float_eq(number_at(waits, "critical_path_s"),
                       number_at(report("snapshot whole"), "window_s"), 1e-4);
    assert_number(find_row(waits, "waits", "kind", "late_sender"), "cause_rank", 0);
    assert_contains(run_ok("tprof waits summed"), "are estimates");
    assert_contains(run_ok("tprof snapshot summed"), "(estimated)");
}

Test(estimated_waits, need_no_window)
{
    run_ok(BUILD_DELAYS);
    run_ok("TPROF_DETAIL=none TPROF_DIR=summed " RUN_DELAYS " 200 stall");

    json_t *waits = report("waits summed"), *snapshot = report("snapshot summed");
    json_t *stall = find_row(waits, "causes", "function", "checkpoint");

    cr_assert(flag_at(waits, "estimated"));
    cr_assert_not_null(stall);
    assert_number(stall, "rank", 0);
    cr_assert_gt(number_at(stall, "time_s"), 0.2);
    /* Each of the 50 receives waits for 800 us of `refine`. */
    cr_assert_gt(seconds_of(waits, "kinds", "kind", "late_sender"), 0.02);
    cr_assert_not_null(find_row(snapshot, "advice", "function", "checkpoint"));
    cr_assert(json_is_null(value_at(snapshot, "efficiency.transfer")));
}

Test(estimated_waits, are_exact_within_a_window)
{
    char view[80];

    run_ok(BUILD_TRAFFIC);
    record_both_ways(0, 1000000, RUN_APP " 3000");

    /* The end is the one late stretch that is long however busy the machine is. */
    json_t *windows = rows_at(report("info summed"), "windows");
    json_t *last = json_array_get(windows, json_array_size(windows) - 1);
    double from = number_at(last, "from_s"), to = number_at(last, "to_s");

    cr_assert_gt(json_array_size(windows), 1);
    /* MPI_Finalize may fill most of the window, so the view skips an eighth of the messages. */
    list_arrows("whole");
    from = 1e-6 * number_in(run_ok("awk '$2 > %f { print $2 }' whole.arrows | sort -g |"
                                   "awk '{ sent[NR] = $1 } END { print sent[int(NR / 8)] }'",
                                   1e6 * from));
    snprintf(view, sizeof view, "--from %.9f --to %.9f", from, to - 1e-6);
    cr_assert_gt(length_at(report("mpi summed %s", view), "matrix"), 0);
    assert_same_json(report("mpi whole %s", view), report("mpi summed %s", view));
    cr_assert_not(flag_at(report("waits summed %s", view), "estimated"));
    assert_near(view, "wait_at_barrier", 0);
}

Test(estimated_waits, leave_the_efficiencies_of_a_dead_run_exact)
{
    run_ok(BUILD_DELAYS);
    record_both_ways(KILLED, 60000, RUN_DELAYS " 600 kill");
    assert_same_efficiencies("");
    cr_assert(json_is_null(value_at(report("snapshot summed"), "mpi_imbalance_s")));
}

Test(estimated_waits, know_a_pause_from_a_gap)
{
    run_ok(BUILD_DELAYS);
    record_both_ways(0, 60000, RUN_DELAYS " 600 pause");
    cr_assert(json_is_null(value_at(report("snapshot summed"), "efficiency.parallel")));
    assert_same_efficiencies("--phase adapt");
}

Test(estimated_waits, leave_hybrid_efficiencies_exact)
{
    run_ok("tracecc -O1 -fopenmp " LONG_PROGRAMS "/steps.c -o app");
    record_both_ways(0, 300000,
                     "OMP_WAIT_POLICY=passive TPROF_THROTTLE=off mpirun -n 2 ./app 5000");
    assert_same_efficiencies("");
    cr_assert_gt(number_at(report("snapshot summed"), "efficiency.openmp.parallel"), 0);
}
