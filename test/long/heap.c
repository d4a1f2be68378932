/* The heap of a long run. */
#include "test/long/long.h"

#define MIB (1 << 20)
#define BUILD_HEAP "tracecc -O1 -g " LONG_PROGRAMS "/heap.c -o heap"
#define TRACK "TPROF_THROTTLE=off tracerun -q --collect memory "
/* Starts a command that makes the file `waiting`, and goes on when that is there. */
#define UNTIL_WAITING(command)                                                                     \
    "rm -f waiting\n" command " & program=$!\n"                                                    \
    "until [ -e waiting ]; do kill -0 $program; sleep 0.02; done\n"

static void assert_peak(const json_t *memory, double mib)
{
    cr_assert_float_eq(number_at(memory, "peak_bytes"), mib * MIB, 0.1 * MIB,
                       "%.0f is not %.0f MiB", number_at(memory, "peak_bytes"), mib);
}

static void assert_phase_peak(const char *result, const char *phase, double mib)
{
    assert_peak(report("memory --phase %s %s", phase, result), mib);
}

Test(heap, has_the_figures_of_all_events)
{
    run_ok(BUILD_HEAP);
    record_both_ways(0, 50000, TRACK "./heap 1000");
    assert_peak(assert_same_figures("memory"), 110);
    assert_peak(assert_same_figures("memory --from 0.001"), 110);
    assert_same_figures("memory --from 0.0513 --to 0.1234");
    assert_lacks(run_ok("tprof memory --from 0.0513 --to 0.1234 summed"), "Rounded");
    assert_same_json(value_at(report("snapshot whole"), "memory"),
                     value_at(report("snapshot summed"), "memory"));
    assert_phase_peak("summed", "solve", 10);
    assert_phase_peak("summed", "assembly", 11);
}

Test(heap, has_the_figures_of_all_events_after_a_kill)
{
    run_ok(BUILD_HEAP);
    record_both_ways(KILLED, 50000,
                     UNTIL_WAITING(TRACK "./heap 1000 wait") "kill -9 $program; wait $program");
    assert_peak(assert_same_figures("memory"), 110);
}

Test(heap, of_a_phase_comes_from_totals_alone)
{
    run_ok(BUILD_HEAP "; " TRACK "--detail none -o result ./heap 1000");
    assert_phase_peak("result", "assembly", 11);
    assert_phase_peak("result", "allocates", 110);
    assert_phase_peak("result", "lasts", 40);

    /* It neither changes the heap nor fills a slice, so it gets the peak of its slice. */
    assert_phase_peak("result", "brief", 60);
    assert_contains(run_ok("tprof memory --phase brief result"), "and 60.0 MiB.");
}

static void assert_steps(const json_t *memory, double steps)
{
    double seconds = 0;
    json_t *point;
    size_t i;

    assert_peak(memory, 110);
    assert_number(find_row(memory, "objects", "function", "assemble"), "count", steps);
    assert_number(find_row(memory, "objects", "function", "main"), "never_freed_bytes", 10 * MIB);
    json_array_foreach (rows_at(memory, "heap"), i, point)
        if (number_at(point, "bytes") >= 40 * MIB && i + 1 < length_at(memory, "heap"))
            seconds += number_at(json_array_get(array_at(memory, "heap"), i + 1), "time_s") -
                       number_at(point, "time_s");
    cr_assert_geq(seconds, 0.2);
}

Test(heap, is_exact_after_its_figures_have_replaced_each_other)
{
    run_ok(BUILD_HEAP "; mkdir local\n"
                      "TPROF_BUFFER_DIR=$PWD/local " TRACK "--detail none -o result ./heap 50000\n"
                      "rmdir local");
    assert_steps(report("memory result"), 50000);
}

/* Each pause saves the heap, whatever the rate limit says. Returns the bytes of the live spool. */
static double run_with_pauses(int steps)
{
    double bytes = number_in(run_ok(
        "rm -rf result\n" UNTIL_WAITING(
            TRACK "--detail 3M -o result ./heap %d pauses") "trap 'kill -9 $program' EXIT; "
                                                            "du -sb result/traces.spool/processes\n"
                                                            "tprof memory --format json "
                                                            "result >live.json",
        steps));

    assert_steps(json_load_file("live.json", 0, NULL), steps);
    run_ok("until [ ! -e result/traces.spool ]; do tprof finish result || sleep 0.1; done");
    assert_steps(report("memory result"), steps);
    return bytes;
}

Test(heap, takes_no_more_room_in_a_longer_run)
{
    run_ok(BUILD_HEAP);

    double shorter = run_with_pauses(10000), longer = run_with_pauses(100000);

    cr_assert_leq(longer, 1.25 * shorter, "%.0f bytes after %.0f", longer, shorter);
}
