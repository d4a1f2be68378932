/* tprof course, resident memory over time, and the exports of a summed run. */
#include "test/long/long.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BUILD_SEASONS "tracecc -O1 -g -fopenmp " LONG_PROGRAMS "/seasons.c -o seasons"
#define WITH_ALL_CALLS "OMP_WAIT_POLICY=passive TPROF_THROTTLE=off "
#define ROOM 200000
#define RANKS 2
#define NAP_SECONDS 0.4
#define HELD_BYTES (64 << 20)
/* Two readings of one time differ by less. */
#define TICKS 1e-7

static double sum_of(const json_t *rows, const char *key)
{
    double sum = 0;

    for (size_t i = 0; i < json_array_size(rows); i++)
        sum += number_at(json_array_get(rows, i), key);
    return sum;
}

static double total_of(const json_t *course, const char *key)
{
    return sum_of(rows_at(course, "slices"), key);
}

static double length_of(const json_t *slice)
{
    return number_at(slice, "to_s") - number_at(slice, "from_s");
}

static const json_t *slice_with_most(const json_t *course, const char *key)
{
    const json_t *slice, *most = NULL;
    size_t index;

    json_array_foreach (rows_at(course, "slices"), index, slice)
        if (json_is_number(value_at(slice, key)) &&
            (most == NULL || number_at(slice, key) > number_at(most, key)))
            most = slice;
    cr_assert_not_null(most, "no slice has %s", key);
    return most;
}

static const char *const PARTS[] = {"mpi_s", "openmp_s", "io_s", "other_s", "paused_s"};
#define PART_COUNT (sizeof PARTS / sizeof *PARTS)

static double time_of_kind(const json_t *summary, const char *kind)
{
    const json_t *functions = rows_at(summary, "functions");
    double sum = 0;

    for (size_t i = 0; i < json_array_size(functions); i++)
        if (strcmp(text_at(json_array_get(functions, i), "kind"), kind) == 0)
            sum += number_at(json_array_get(functions, i), "inclusive_s");
    return sum;
}

static void assert_agrees_with_reports(const char *result)
{
    const json_t *course = report("course %s", result), *summary = report("summary %s", result);
    const json_t *slice;
    size_t index;
    double life = 0, reached = 0, detail = 0;

    json_array_foreach (rows_at(course, "slices"), index, slice) {
        cr_assert_eq(number_at(slice, "from_s"), reached);
        reached = number_at(slice, "to_s");
        detail += number_at(slice, "detail_share") * length_of(slice);
    }
    for (size_t i = 0; i < PART_COUNT; i++)
        life += total_of(course, PARTS[i]);
    cr_assert_float_eq(RANKS * life, time_of_kind(summary, "root"), TICKS);
    cr_assert_float_eq(RANKS * (total_of(course, "mpi_s") + total_of(course, "mpi_io_s")),
                       time_of_kind(summary, "mpi"), TICKS);
    cr_assert_float_eq(
        total_of(course, "io_s"),
        number_at(report("snapshot whole"), "io.time_s") +
            number_at(find_row(report("waits whole"), "kinds", "kind", "wait_at_file"), "mean_s"),
        TICKS);
    cr_assert_gt(total_of(course, "mpi_io_s"), 0);
    cr_assert_geq(total_of(course, "openmp_s"), NAP_SECONDS / 8);
    cr_assert_float_eq(detail / reached, number_at(report("info %s", result), "detail_share"),
                       1e-6);
}

static void assert_same_parts(const json_t *whole, const json_t *summed)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        cr_assert_float_eq(total_of(whole, PARTS[i]), total_of(summed, PARTS[i]), TICKS, "%s",
                           PARTS[i]);
}

static const char *sorted_export(const char *options, const char *result)
{
    return run_ok("rm -rf out; tprof export %s -o out %s; grep -r '' out | sort", options, result);
}

Test(course, is_the_same_from_totals_as_from_events)
{
    static const char *const VIEWS[] = {"", "--ranks 1", "--phase mix"};

    run_ok(BUILD_SEASONS);
    record_both_ways(0, ROOM, WITH_ALL_CALLS "mpirun -n 2 ./seasons");
    assert_agrees_with_reports("summed");
    for (size_t i = 0; i < sizeof VIEWS / sizeof *VIEWS; i++)
        assert_same_parts(report("course %s whole", VIEWS[i]),
                          report("course %s summed", VIEWS[i]));

    /* A slice has the time that the events have between its edges, which are rank 0's or 1's. */
    const json_t *slice = slice_with_most(report("course summed"), "openmp_s");
    double from = number_at(slice, "from_s"), to = number_at(slice, "to_s");

    cr_assert_float_eq(
        total_of(report("course --from %.12f --to %.12f whole", from, to), "openmp_s"),
        number_at(slice, "openmp_s"), (to - from) / 20);

    /* A view that cuts through slices gets whole ones. */
    const char *rounded = run_ok("tprof course --from 0.001 --to %.9f summed", to + 1);

    assert_contains(rounded, "Rounded:");
    assert_contains(rounded, "Events |");
    assert_lacks(run_ok("tprof course whole"), "Events |");
}

Test(views_of_totals, are_rounded_for_both_sides_of_a_diff)
{
    run_ok(BUILD_SEASONS);
    record_both_ways(0, 0, WITH_ALL_CALLS "mpirun -n 2 ./seasons");

    const json_t *diff = report("diff --from 0.5001 --to 0.5002 --fail-above 0.01 whole summed");

    cr_assert_gt(number_at(diff, "before.elapsed_s"), 0.01);
    cr_assert(flag_at(diff, "estimated"));
    cr_assert_null(json_object_get(report("diff whole whole"), "estimated"));
    assert_contains(run_ok("tprof diff summed whole"), "imbalance of the first run");

    /* This phase has no parallel region, but the run has. */
    assert_same_figures("omp --phase stall");
}

Test(views_of_totals, mark_and_keep_the_shares_of_a_phase)
{
    run_ok("tracecc --tprof-functions=all -fopenmp " LONG_PROGRAMS "/shares.c -o shares");
    record_both_ways(0, 0, WITH_ALL_CALLS "./shares");

    /* Only the slice in which this phase ends is in doubt. */
    long calls = calls_of(report("summary --phase early summed"), "tick");

    cr_assert(calls >= 15 && calls <= 25, "%ld calls", calls);

    /* This one lies within the parallel region, and has a part of each slice. */
    const json_t *summary = report("summary --phase brief summed");

    cr_assert(flag_at(summary, "estimated"));
    cr_assert_gt(calls_of(summary, "tick"), 0);
    cr_assert_lt(calls_of(summary, "tick"), 40);
    assert_contains(run_ok("tprof summary --phase nap --table facts summed"), "estimated,true");
    cr_assert_null(json_object_get(report("summary summed"), "estimated"));
}

Test(course, shows_a_stall_and_the_memory_without_any_event)
{
    run_ok(BUILD_SEASONS "\n" WITH_ALL_CALLS
                         "TPROF_DETAIL=none TPROF_DIR=result mpirun -n 2 ./seasons");
    assert_valid_partial("result");

    const json_t *course = report("course result"), *slice;
    size_t index;
    const json_t *stall = slice_with_most(report("course --phase stall result"), "mpi_max_s");
    const json_t *peak = slice_with_most(course, "rss_bytes");
    double lowest_after = INFINITY;

    assert_number(stall, "mpi_max_rank", 0);
    assert_number(stall, "mpi_min_rank", 1);
    cr_assert_gt(number_at(stall, "mpi_max_s"), 2 * number_at(stall, "mpi_min_s"));
    assert_number(peak, "rss_rank", 1);
    cr_assert_gt(number_at(peak, "rss_bytes"), HELD_BYTES);
    cr_assert_lt(number_at(peak, "rss_mean_bytes"), number_at(peak, "rss_bytes") + 1);
    json_array_foreach (rows_at(course, "slices"), index, slice)
        if (number_at(slice, "from_s") > number_at(peak, "from_s"))
            lowest_after =
                fmin(lowest_after, json_number_value(value_at(slice, "rss_bytes")) ?: INFINITY);
    cr_assert_lt(lowest_after, number_at(peak, "rss_bytes") - 0.9 * HELD_BYTES);
    assert_contains(run_ok("tprof course result"), "Where the ranks differ most");
    assert_contains(run_ok("tprof course --format csv result"),
                    "from_s,to_s,mpi_s,openmp_s,io_s,other_s,");
}

Test(course, has_the_memory_of_a_killed_run)
{
    run_ok(BUILD_SEASONS);
    run_expecting(KILLED,
                  WITH_ALL_CALLS "TPROF_DETAIL=200K TPROF_DIR=result mpirun -n 2 ./seasons kill");

    const json_t *course = report("course --ranks 1 result");

    cr_assert(!flag_at(course, "complete"));
    cr_assert_gt(number_at(slice_with_most(course, "rss_bytes"), "rss_bytes"), HELD_BYTES);
}

/* The first steps of the readings last for two seconds in all. */
Test(course, has_the_memory_of_a_live_run_from_beginning_to_end)
{
    run_ok("tracerun -o live sleep 100 & trap \"kill $!\" EXIT\n"
           "sleep 5; tprof course --format json live >live.json");

    const json_t *course = json_load_file("live.json", 0, NULL), *slice;
    size_t index;
    double end = total_of(course, "other_s"), first = INFINITY, last = 0;

    json_array_foreach (rows_at(course, "slices"), index, slice) {
        if (json_is_null(value_at(slice, "rss_bytes")))
            continue;
        cr_assert_gt(number_at(slice, "rss_bytes"), 0);
        first = fmin(first, number_at(slice, "rss_at_s"));
        last = number_at(slice, "rss_at_s");
    }
    cr_assert(first < end / 2 && last > end / 2, "readings from %g to %g of %g", first, last, end);
}

Test(course, keeps_a_pause_apart_and_has_no_figure_for_what_was_not_recorded)
{
    write_text("pauses.c", "#include <tprof.h>\n#include <unistd.h>\n"
                           "int main(void) { tprof_pause(); usleep(200000); tprof_resume(); }");
    run_ok("tracecc pauses.c -o pauses\n"
           "for detail in all none; do tracerun --detail $detail -c -io -o $detail ./pauses; done");
    for (int i = 0; i < 2; i++) {
        const char *result = i == 0 ? "all" : "none";
        const json_t *course = report("course %s", result);

        cr_assert_float_eq(total_of(course, "paused_s"),
                           number_at(report("info %s", result), "paused_s"), 1e-3);
        cr_assert_geq(total_of(course, "paused_s"), 0.199);
        cr_assert_eq(total_of(course, "mpi_s") + total_of(course, "openmp_s"), 0);
        cr_assert(json_is_null(value_at(course, "slices.0.io_s")));
    }
}

/* The trace has the two ranks of a worked example, whose times in MPI are 42 and 40 ms. */
Test(course, slices_the_events_of_an_archive_without_totals)
{
    run_ok("\"$BUILD/test/web/schedule\" example 40");

    const json_t *course = report("course example"), *slice;
    size_t index;

    cr_assert_eq(length_at(course, "slices"), 50);
    cr_assert_float_eq(total_of(course, "mpi_s"), 0.041, TICKS);
    json_array_foreach (rows_at(course, "slices"), index, slice) {
        cr_assert(json_is_null(value_at(slice, "rss_bytes")));
        assert_number(slice, "detail_share", 1);
    }
    /* From 44 to 46 ms, rank 1 is in MPI for the first half, and rank 0 not at all. */
    cr_assert_float_eq(number_at(course, "slices.22.mpi_max_s"), 0.001, TICKS);
    assert_number(course, "slices.22.mpi_max_rank", 1);
    assert_number(course, "slices.22.mpi_min_s", 0);
    cr_assert_float_eq(total_of(report("course --ranks 0 --from 41ms --to 70ms example"), "mpi_s"),
                       0.011, TICKS);
    assert_contains(run_ok("tprof course example"), "n/a");
}

/* The example now ends with half a slice, and both ranks are in MPI for its last 5 ms. */
Test(course, draws_half_a_slice_half_as_high)
{
    run_ok("\"$BUILD/test/web/schedule\" example 41");

    /* Each row of the chart has a character for each of 50 whole slices, and the lower ones 51. */
    const char *last_column = run_ok("tprof course example | sed -n 2,11p | cut -d'|' -f2 |"
                                     "cut -c51 | tr -d ' \\n'");

    cr_assert_str_eq(last_column, "MMMMM");
}

/* Follows one track of an export for Perfetto. */
struct track {
    int depth, gaps;
    double time, gap_seconds;
    bool is_in_gap;
};

static void follow_track(struct track *track, const json_t *event)
{
    double time = number_at(event, "ts") / 1e6;
    bool is_begin = strcmp(text_at(event, "ph"), "B") == 0;

    cr_assert_geq(time, track->time);
    cr_assert(!is_begin || !track->is_in_gap, "a call lies in a gap at %f", time);
    track->gap_seconds += track->is_in_gap ? time - track->time : 0;
    track->is_in_gap = is_begin && strcmp(text_at(event, "cat"), "summed") == 0;
    cr_assert(!track->is_in_gap || track->depth == 0, "a call crosses a gap at %f", time);
    track->gaps += track->is_in_gap;
    track->depth += is_begin ? 1 : -1;
    track->time = time;
}

/* Returns the track of rank 0's main thread. */
static struct track check_perfetto(const char *options, int least_tracks_with_gaps)
{
    struct track tracks[32] = {0};
    int with_gaps = 0;

    run_ok("tprof export --to perfetto %s -o out.json summed", options);

    const json_t *events = rows_at(json_load_file("out.json", 0, NULL), "traceEvents");

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        size_t id = (size_t)number_at(event, "tid");

        cr_assert_lt(id, sizeof tracks / sizeof *tracks);
        if (strchr("BE", *text_at(event, "ph")) != NULL)
            follow_track(&tracks[id], event);
    }
    for (size_t id = 0; id < sizeof tracks / sizeof *tracks; id++) {
        cr_assert_eq(tracks[id].depth, 0);
        with_gaps += tracks[id].gaps > 0;
    }
    cr_assert_geq(with_gaps, least_tracks_with_gaps);
    return tracks[1];
}

/* No two of its messages have the same size, and the largest are beyond exact squares. */
Test(exports, of_a_summed_run_have_the_true_spread_of_message_sizes)
{
    run_ok("mpicc.openmpi -O1 -pthread " LONG_PROGRAMS "/traffic.c -o app");
    record_both_ways(0, 20000, "mpirun.openmpi -n 2 tracerun -q ./app 3000");
    run_ok("for result in whole summed; do\n"
           "    tprof export --to tau -o $result.tau $result 2>$result.notes\n"
           "    grep 'to node 1\"' $result.tau/profile.0.0.0 | cut -d'\"' -f3 >$result.sizes\n"
           "done\n"
           "paste whole.sizes summed.sizes | awk '{ same = $1 == $6 && $2 == $7 && $3 == $8 &&\n"
           "    $4 == $9 && $2 > 20000 && ($10 / $5 - 1) ^ 2 < 1e-14 } END { exit !same }'");
    assert_lacks(run_ok("ls summed.tau; cat summed.notes"), "estimates of their other figures");
}

Test(exports, of_a_summed_run_equal_the_whole_and_mark_its_gaps)
{
    static const char *const PROFILES[] = {"--to folded", "--to tau"};

    run_ok(BUILD_SEASONS);
    record_both_ways(0, ROOM / 20, WITH_ALL_CALLS "mpirun -n 2 tracerun -c samples ./seasons");
    for (size_t i = 0; i < sizeof PROFILES / sizeof *PROFILES; i++) {
        const char *whole = sorted_export(PROFILES[i], "whole");

        assert_contains(whole, "take_steps");
        cr_assert_str_eq(sorted_export(PROFILES[i], "summed"), whole);
    }
    cr_assert_str_eq(sorted_export("--to folded --stacks samples", "summed"),
                     sorted_export("--to folded --stacks samples", "whole"));
    run_ok("for result in whole summed; do\n"
           "    tprof export --to pprof -o - $result | gunzip >$result.pb\n"
           "done\n"
           "cmp whole.pb summed.pb");

    const json_t *info = report("info summed");
    double from = number_at(info, "windows.0.to_s"), to = number_at(info, "windows.1.from_s");

    cr_assert_leq(check_perfetto("", RANKS).gap_seconds,
                  number_at(info, "elapsed_s") - sum_of(rows_at(info, "windows"), "length_s") +
                      1e-4);

    char view[80];

    snprintf(view, sizeof view, "--from %.9f --until %.9f", (3 * from + to) / 4,
             (from + 3 * to) / 4);
    check_perfetto(view, 1);
}

/* The program runs for a fixed processor time, so its samples overflow the room on any machine. */
Test(exports, mark_the_gaps_among_samples)
{
    write_text("spins.c", "#include <time.h>\n"
                          "int main(void) {\n"
                          "    while (clock() < CLOCKS_PER_SEC)\n"
                          "        for (volatile int i = 0; i < 100000; i++);\n"
                          "}");
    run_ok("gcc spins.c -o spins");
    record_both_ways(0, ROOM / 200, "tracerun -c samples ./spins");
    /* Its few events have no gap, so the one track with gaps is that of the samples. */
    cr_assert_eq(check_perfetto("", 1).gaps, 0);
}
