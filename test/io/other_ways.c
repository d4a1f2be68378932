/* Tests that bytes which move without read and write are recorded, or else named as missing. */
#include "test/io/files.h"

static json_t *play(const char *scene)
{
    return trace_program("other_ways", "", scene);
}

static const char *notes_of(const json_t *report)
{
    return json_dumps(array_at(report, "notes"), 0);
}

static void assert_noted(const char *part)
{
    assert_contains(notes_of(report("io result")), part);
    assert_contains(notes_of(report("info result")), part);
}

Test(io_other_ways, a_mapped_file_is_named)
{
    json_t *io = play("mapping");

    assert_number(file_row(io, "data"), "mapped_bytes", 8192);
    assert_contains(notes_of(io), "8.00 KiB of data");
    assert_noted("through mmap was not recorded");
    cr_assert_eq(calls_of(report("summary result"), "msync"), 1);

    run_ok("rm -r result && tracerun -q -o result ./program inherited_mapping <data");
    assert_number(file_row(report("io result"), "data"), "mapped_bytes", 8192);
    assert_noted("through mmap was not recorded");

    io = play("memory_only");
    assert_number(file_row(io, "data"), "mapped_bytes", 0);
    cr_assert_eq(length_at(io, "notes"), 0, "%s", notes_of(io));
}

Test(io_other_ways, the_kernels_rings_are_noticed)
{
    assert_lacks(notes_of(play("uring")), "AIO");
    assert_noted("through io_uring was not recorded");
    assert_lacks(notes_of(play("linux_aio")), "io_uring");
    assert_noted("through Linux AIO was not recorded");
}

Test(io_other_ways, posix_aio_is_recorded)
{
    json_t *io = play("posix_aio"), *file = file_row(io, "data");

    assert_bytes(io, "data", 21, number_in(run_ok("stat -c %%s data")));
    assert_number(file, "writes", 5);
    assert_number(file, "reads", 1);
    assert_number(file, "flushes", 1);
    assert_number(file, "failures", 1);
    assert_lacks(notes_of(io), "not recorded");
    /* One request completes on another thread. Its time is no metadata time either. */
    cr_assert_float_eq(number_at(io, "metadata_s"),
                       number_at(find_row(io, "metadata", "name", "open"), "time_s"), 1e-8);

    run_ok("rm -r result && tracerun -q -o result ./program forgotten_aio");
    assert_noted("never asked for the result");
}

Test(io_other_ways, words_and_error_messages_are_recorded)
{
    json_t *io;

    run_ok("gcc -D_GNU_SOURCE " PROGRAMS "/other_ways.c -o program && "
           "tracerun -q -o result ./program words_and_errors 2>errors");
    io = report("io result");
    assert_bytes(io, "data", 8000, 12000);
    assert_number(file_row(io, "data"), "writes", 3000);
    assert_bytes(io, "errors", 0, number_in(run_ok("stat -c %%s errors")));
}

Test(io_other_ways, a_walk_through_folders_is_recorded_or_noticed)
{
    run_ok("mkdir -p top/empty; touch top/file");

    json_t *io = play("walks");

    /* Each folder is met twice, the file once, and the last call finds the end. */
    assert_number(find_row(io, "metadata", "name", "fts_read"), "calls", 6);
    assert_noted("nftw walks through folders was not recorded");
}

Test(io_other_ways, wide_standard_output_is_noticed)
{
    run_ok("gcc -D_GNU_SOURCE " PROGRAMS "/other_ways.c -o program && "
           "tracerun -q -o result ./program wide_output >out");
    assert_noted("wide-character");
}
