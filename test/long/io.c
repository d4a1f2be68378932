/* Tests the totals of file I/O, and the limits on files and handles. */
#include "common/format/io.h"
#include "test/io/files.h"
#include "test/long/long.h"

static void build_files(void)
{
    run_ok("tracecc -g -pthread " LONG_PROGRAMS "/files.c -o files");
}

/* What `steps` of the mode `mixed` do by construction, if that is a multiple of 30. */
static void assert_mixed(const json_t *io, int steps)
{
    const json_t *plain = file_row(io, "plain"), *kept = file_row(io, "kept");

    assert_number(plain, "opens", steps);
    assert_number(plain, "writes", steps);
    assert_number(plain, "bytes_written", steps / 15.0 * ((1 << 15) - 1));
    assert_number(plain, "mapped_bytes", 100 * steps);
    assert_number(plain, "metadata_calls", 9 * steps);
    assert_number(file_row(io, "text"), "writes", 10 * steps);
    assert_number(file_row(io, "text"), "bytes_read", 10 * steps);
    assert_number(kept, "failures", steps);
    assert_number(kept, "bytes_written", steps / 10.0 * 5140);
    assert_number(find_row(io, "metadata_paths", "path", full_path("missing")), "failures", steps);
    cr_assert_null(json_object_get(io, "estimated"));
}

/* The program does little but I/O, so it gets some of this advice. */
static void assert_same_advice(void)
{
    static const char *const kinds[] = {"tiny_reads", "tiny_writes", "file_sync", "file_io",
                                        "file_metadata"};
    const json_t *whole = report("snapshot whole"), *summed = report("snapshot summed");
    int found = 0;

    assert_same_json(value_at(whole, "io"), value_at(summed, "io"));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const json_t *advice = find_row(whole, "advice", "kind", kinds[i]);

        assert_same_json(advice ?: json_null(),
                         find_row(summed, "advice", "kind", kinds[i]) ?: json_null());
        found += advice != NULL;
    }
    cr_assert_gt(found, 0);
}

Test(long_io, totals_give_the_figures_of_all_events)
{
    build_files();
    record_both_ways(0, 200000, "./files mixed 1500");
    assert_mixed(assert_same_figures("io"), 1500);
    assert_same_json(file_row(report("io --phase use_stdio whole"), "text"),
                     file_row(report("io --phase use_stdio summed"), "text"));
    assert_same_advice();
    assert_valid_partial("summed");
}

Test(long_io, totals_give_them_after_a_kill)
{
    build_files();
    record_both_ways(KILLED, 0, "./files mixed 300 kill");
    assert_mixed(assert_same_figures("io"), 300);
}

/* The end of the last slice without I/O that has I/O after it. */
static double time_in_the_sleep(const char *result)
{
    const json_t *slices = value_at(report("course %s", result), "slices");
    size_t index = json_array_size(slices) - 1;

    while (number_at(json_array_get(slices, index), "io_s") == 0)
        index--;
    while (number_at(json_array_get(slices, index), "io_s") > 0)
        index--;
    return number_at(json_array_get(slices, index), "to_s");
}

Test(long_io, two_parts_of_a_run_add_up_to_the_whole)
{
    static const char *const keys[] = {"bytes_read", "bytes_written", "time_s"};

    build_files();
    record_both_ways(0, 0, "./files halves 1500");

    double half = time_in_the_sleep("summed");
    const json_t *all = report("io whole"), *first = report("io --to %.9f summed", half);
    const json_t *second = report("io --from %.9f summed", half);

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double part = number_at(first, keys[i]), sum = number_at(all, keys[i]);

        cr_assert(part > 0 && part < sum, "%s", keys[i]);
        cr_assert_float_eq(part + number_at(second, keys[i]), sum, 1e-7 * sum, "%s", keys[i]);
    }
}

Test(long_io, lines_are_an_estimate_if_another_thread_completes_their_like_operations)
{
    build_files();
    record_both_ways(0, 0, "./files handed 30");

    const json_t *io = report("io summed");
    const json_t *rare = find_row(io, "callers", "function", "hand_over_rarely");

    cr_assert(flag_at(io, "estimated"));
    assert_same_json(file_row(report("io whole"), "kept"), file_row(io, "kept"));
    assert_number(rare, "calls", 10);
    assert_number(rare, "bytes", 10 * 70);
}

Test(long_io, mpi_files_past_the_limit_share_their_handles)
{
    run_ok("mpicc.openmpi " LONG_PROGRAMS "/mpi_files.c -o program\n"
           "TPROF_DETAIL=128K mpirun.openmpi -n 1 tracerun -q -o result ./program 3000");

    const json_t *io = report("io result");

    assert_bytes(io, "data", 0, 3000 * 300);
    assert_number(file_row(io, "data"), "opens", 3000);
    cr_assert_geq(number_at(file_row(io, "data"), "lower_layer.bytes_written"), 3000 * 100);
    /* Each opening has a handle for each of two layers. */
    cr_assert_lt(number_in(run_ok("otf2-print -G result/traces.otf2 | grep -c '^IO_HANDLE '")),
                 5000);
    assert_valid_partial("result");
}

Test(long_io, mpi_io_counts_one_layer_in_totals_too)
{
    run_ok("mpicc.openmpi -g " LONG_PROGRAMS "/mpi_files.c -o program");
    record_both_ways(0, 8000, "mpirun.openmpi -n 2 tracerun -q ./program 20");
    assert_bytes(assert_same_figures("io"), "data", 0, 2 * 20 * 300);
    assert_valid_partial("summed");
}

Test(long_io, totals_know_what_the_calls_of_mpi_io_became)
{
    run_ok("mpicc.mpich -g " PROGRAMS "/layers.c -o program");
    record_both_ways(0, 0, "mpirun.mpich -n 2 tracerun -q ./program scatter 10");

    const json_t *row = find_row(assert_same_figures("io"), "lower_calls", "name", "pwrite");

    assert_number(row, "upper_calls", 20);
    assert_number(row, "calls", 20000);
}

Test(long_io, a_run_that_the_recorder_cuts_is_exact_while_it_runs_and_after_its_death)
{
    build_files();
    run_ok("mkfifo in out\n"
           "TPROF_DETAIL=256K TPROF_DIR=result ./files mixed 4500 wait <in >out & exec 3>in\n"
           "read <out; tprof io --format json result >live.json; kill -9 $!; expect_status 137 "
           "wait $!");
    assert_mixed(json_load_file("live.json", 0, NULL), 4500);
    assert_mixed(report("io result"), 4500);
    assert_valid_partial("result");
}

/* The bytes of the result while the program waits at its end and afterwards, and its memory.
 * The tails are left out, since their size depends on when the checkpoints happen to come. */
static void measure(const char *mode, int steps, double sizes[3])
{
    const char *text =
        run_ok("rm -rf result in out; mkfifo in out\n"
               "TPROF_DETAIL=1M TPROF_DIR=result ./files %s %d wait <in >out & exec 3>in\n"
               "read <out; du -sb --exclude '*.tail?' result | cut -f1\n"
               "awk '/VmRSS/ { print $2 }' /proc/$!/status\n"
               "exec 3>&-; wait $!; du -sb result | cut -f1",
               mode, steps);

    for (int i = 0; i < 3; i++)
        sizes[i] = strtod(text, (char **)&text);
}

static json_t *assert_bounded(const char *mode, int steps)
{
    double few[3], many[3];

    build_files();
    measure(mode, steps / 10, few);
    measure(mode, steps, many);
    for (int i = 0; i < 3; i++)
        cr_assert(few[i] > 0 && many[i] <= 1.25 * few[i], "figure %d grew from %.0f to %.0f", i,
                  few[i], many[i]);
    assert_valid_partial("result");
    return report("io result");
}

Test(long_io, opening_one_file_at_every_step_takes_no_more_room)
{
    const json_t *io = assert_bounded("same", 45000);

    assert_bytes(io, "log", 0, 15 * 45000);
    assert_number(file_row(io, "log"), "opens", 45000);
    cr_assert_null(find_row(io, "files", "path", IO_OTHER_FILES));
}

Test(long_io, new_files_past_the_limit_share_a_row)
{
    const json_t *io = assert_bounded("new", 50000);
    const json_t *others = find_row(io, "files", "path", IO_OTHER_FILES);
    double own_rows = (double)length_at(io, "files") - 3;

    assert_bytes(io, "step-4000", 0, 15);
    assert_bytes(io, "kept", 0, 50000);
    assert_number(others, "opens", 50000 - own_rows);
    assert_number(others, "bytes_written", 15 * (50000 - own_rows));
    assert_contains(run_ok("tprof io result"), "later paths of a long run");
}

Test(long_io, a_run_that_fits_keeps_every_file_apart)
{
    build_files();
    run_ok("TPROF_DIR=result ./files new 4500");
    assert_file_count(report("io result"), 4500 + 2);
    assert_valid("result");
}
