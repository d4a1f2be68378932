/* Tests what `tprof io` says of the layer below MPI-IO, and the advice on file I/O. */
#include "test/io/files.h"

#include <string.h>

/* As in layers.c. */
#define PIECE 256
#define PIECES 1000

#define OMPIO "mpirun.openmpi --mca io ompio"
#define ROMIO "mpirun.openmpi --mca io ^ompio"
#define MPICH "mpirun.mpich"

/* Runs a scene, which is not instrumented, on two ranks. Returns `tprof io`. */
static json_t *play(const char *launcher, const char *flags, const char *scene)
{
    run_ok("mpicc.%s %s " PROGRAMS "/layers.c -o program\n"
           "%s -n 2 tracerun -q -o result ./program %s",
           strcmp(launcher, MPICH) == 0 ? "mpich" : "openmpi", flags, launcher, scene);
    return report("io result");
}

/* The dearest of the calls that `upper` became. */
static const json_t *lower_row(const json_t *io, const char *upper)
{
    const json_t *row = find_row(io, "lower_calls", "upper_name", upper);

    cr_assert_not_null(row, "%s", json_dumps(value_at(io, "lower_calls"), 0));
    return row;
}

static void assert_no_advice(const json_t *snapshot, const char *kind)
{
    const json_t *advice = find_row(snapshot, "advice", "kind", kind);

    cr_assert_null(advice, "%s", json_dumps(advice, 0));
}

/* Returns the text of the advice. No advice on tiny requests may stand beside it. */
static const char *advice_text(const char *kind, const char *function)
{
    const json_t *snapshot = report("snapshot result");
    const json_t *advice = find_row(snapshot, "advice", "kind", kind);

    cr_assert_not_null(advice, "%s", json_dumps(value_at(snapshot, "advice"), 0));
    cr_assert_str_eq(text_at(advice, "function"), function);
    assert_contains(text_at(advice, "text"), xasprintf("%s > ", function));
    assert_no_advice(snapshot, "tiny_writes");
    return text_at(advice, "text");
}

static void assert_scattered(const json_t *io, const char *call, int rounds)
{
    const json_t *row = lower_row(io, call), *file = file_row(io, "data");
    double bytes = 2.0 * rounds * PIECES * PIECE;

    assert_number(row, "upper_calls", 2 * rounds);
    assert_number(row, "upper_bytes", bytes);
    assert_number(row, "calls", 2 * rounds * PIECES);
    assert_number(row, "bytes", bytes);
    assert_number(file, "lower_layer.writes", 2 * rounds * PIECES);
    /* The totals have only the upper layer. */
    assert_number(file, "writes", 2 * rounds);
    assert_number(io, "bytes_written", bytes);
    cr_assert_gt(number_at(row, "time_s"), 0);
    cr_assert_lt(number_at(row, "time_s"), number_at(file, "write_s"));
    cr_assert_float_eq(
        number_at(file, "write_s"),
        number_at(find_row(report("mpi result"), "functions", "name", call), "time_s"), 1e-6);
}

Test(io_layers, a_collective_write_that_ompio_does_not_join)
{
    assert_scattered(play(OMPIO " --mca fcoll individual", "-g", "scatter_together 100"),
                     "MPI_File_write_at_all", 100);

    const char *text = advice_text("file_pieces", "scatter_together");

    assert_contains(text, "200 writes in");
    assert_contains(text, "became 200,000 requests of 256 B");
    assert_contains(text, "Give each rank a contiguous part");
    assert_no_advice(report("snapshot result"), "file_io");
    assert_contains(run_ok("tprof io result"), "200,000");
}

Test(io_layers, a_collective_write_that_romio_joins_is_not_scattered)
{
    const json_t *io = play(ROMIO, "-g", "scatter_together 50");

    assert_number(file_row(io, "data"), "lower_layer.bytes_written", 100 * PIECES * PIECE);
    cr_assert_leq(number_at(file_row(io, "data"), "lower_layer.writes"), 100);
    assert_no_advice(report("snapshot result"), "file_pieces");
    assert_no_advice(report("snapshot result"), "file_sieving");
}

Test(io_layers, independent_writes_get_the_collective_call_without_debug_information)
{
    assert_scattered(play(MPICH, "", "scatter 50"), "MPI_File_write_at", 50);
    assert_contains(advice_text("file_pieces", "scatter"), "collective MPI_File_write_at_all");
}

Test(io_layers, asynchronous_requests_of_the_library_are_counted)
{
    const json_t *io = play(OMPIO, "-g", "scatter_later 2");

    assert_valid("result");
    assert_number(find_row(io, "lower_calls", "name", "aio_write"), "calls", 4 * PIECES);
    assert_number(file_row(io, "data"), "lower_layer.bytes_written", 4 * PIECES * PIECE);
    assert_bytes(io, "data", 0, 4 * PIECES * PIECE);
}

Test(io_layers, sieving_reads_the_holes_too)
{
    const json_t *io = play(MPICH, "-g", "sieve 200");

    assert_bytes(io, "data", 400.0 * PIECES * PIECE, 0);
    assert_number(lower_row(io, "MPI_File_read_at"), "bytes",
                  400.0 * (16 * (PIECES - 1) + 1) * PIECE);
    assert_contains(advice_text("file_sieving", "sieve"), "to read 97.7 MiB");
}

Test(io_layers, opening_at_every_step_names_those_calls)
{
    static const char *const calls[] = {"MPI_File_open", "MPI_File_set_view", "MPI_File_close"};
    const json_t *io = play(OMPIO, "-g", "reopen 300");
    const char *text = advice_text("file_metadata", "reopen");

    assert_valid("result");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_number(find_row(io, "metadata", "name", calls[i]), "calls", 600);
        cr_assert_str_eq(text_at(find_row(io, "callers", "name", calls[i]), "function"), "reopen");
        assert_contains(text, xasprintf("600 of %s", calls[i]));
    }
    assert_number(file_row(io, "data"), "metadata_calls", 1800);
    assert_contains(text, "set its view once");
}

Test(io_layers, frequent_syncs_are_not_tiny_writes)
{
    play(MPICH, "-g", "sync_often 50");

    const json_t *snapshot = report("snapshot result");
    const json_t *sync = find_row(snapshot, "advice", "kind", "file_sync");
    const json_t *tiny = find_row(snapshot, "advice", "kind", "tiny_writes");

    cr_assert_not_null(sync);
    assert_contains(text_at(sync, "text"), "sync_often > fsync (layers.c:");
    cr_assert_leq(number_at(sync, "gain_s") + (tiny != NULL ? number_at(tiny, "gain_s") : 0),
                  number_at(report("io result"), "time_s"));
}
