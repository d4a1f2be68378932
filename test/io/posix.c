/* Tests the recording of calls on file descriptors. */
#include "test/io/files.h"

static json_t *play(const char *scene)
{
    return trace_program("descriptors", "", scene);
}

static void assert_forms(const char *flags)
{
    json_t *io = trace_program("forms", flags, "");
    json_t *summary = report("summary result"), *posix = file_row(io, "posix");
    static const char *const once[] = {"open",  "openat", "read",    "pread", "pwrite", "lseek",
                                       "fread", "fgets",  "getline", "fopen", "fscanf", "dprintf"};

    assert_file_count(io, 3);
    /* The site is the program's line, not the header from which the fortified form was inlined. */
    assert_contains(text_at(find_row(io, "callers", "name", "read"), "site"), "forms.c:");
    assert_bytes(io, "posix", 800, 700);
    assert_number(posix, "reads", 6);
    assert_number(posix, "writes", 5);
    assert_number(posix, "opens", 3);
    assert_number(posix, "seeks", 1);
    assert_number(posix, "flushes", 2);
    assert_bytes(io, "copy", 0, 200);
    assert_bytes(io, "stdio", 120, 121);
    assert_number(file_row(io, "stdio"), "reads", 4);
    assert_number(file_row(io, "stdio"), "writes", 3);
    for (size_t i = 0; i < COUNT_OF(once); i++)
        cr_assert_eq(calls_of(summary, once[i]), 1, "%s", once[i]);
}

Test(io_posix, fortified_and_64_bit_forms_count_like_the_plain_ones)
{
    const char *imports;

    assert_forms("-O0");
    assert_forms("-O2 -D_FORTIFY_SOURCE=2");
    assert_contains(run_ok("nm -u program"), "__open_2");
    assert_forms("-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64");
    imports = run_ok("nm -u program");
    assert_contains(imports, "__open64_2");
    assert_contains(imports, "__read_chk");
    assert_contains(imports, "__pread64_chk");
    assert_contains(imports, "__fread_chk");
}

Test(io_posix, bytes_follow_duplicates_and_reused_numbers)
{
    json_t *io = play("duplicates");
    const char *events = run_ok("otf2-print result/traces.otf2");

    assert_bytes(io, "first", 0, 4021);
    assert_bytes(io, "second", 0, 5300);
    cr_assert_eq(count_of(events, "IO_DUPLICATE_HANDLE"), 3);
    cr_assert_eq(count_of(events, "IO_DESTROY_HANDLE"), 2);
}

Test(io_posix, short_and_failing_calls_keep_errno_and_mode)
{
    json_t *io = play("results");

    assert_file_count(io, 1);
    assert_bytes(io, "made", 10, 10);
    assert_number(file_row(io, "made"), "failures", 1);
    cr_assert_eq(calls_of(report("summary result"), "open"), 3);
    cr_assert_str_eq(run_ok("stat -c %%a made"), "740\n");
}

Test(io_posix, only_disk_files_count_whatever_was_closed_unseen)
{
    json_t *io = play("no_disk");

    assert_file_count(io, 1);
    assert_bytes(io, "disk", 0, 3);
}

Test(io_posix, files_have_their_real_names)
{
    json_t *io = play("names");

    assert_bytes(io, "a folder/it's, \"odd\"", 0, 1);
    assert_bytes(io, "a folder/gone", 0, 2);
}

Test(io_posix, children_leave_their_parents_files_alone)
{
    json_t *io;

    run_ok("TPROF_CC=gcc tracecc -D_GNU_SOURCE " PROGRAMS "/descriptors.c -o program && "
           "TPROF_DIR=result ./program children");
    assert_valid("result");
    io = report("io result");
    assert_bytes(io, "shared", 0, 4321);
    assert_number(file_row(io, "shared"), "ranks", 2);
    assert_bytes(io, "other", 0, 5);
    assert_bytes(io, "log", 0, 2000);
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "IO_PRE_CREATED_HANDLE_STATE");
}

Test(io_posix, a_child_of_a_parent_with_many_files_keeps_its_own)
{
    run_ok("TPROF_CC=gcc tracecc -D_GNU_SOURCE " PROGRAMS "/descriptors.c -o program && "
           "TPROF_DIR=result ./program late_child");
    assert_valid("result");
    assert_bytes(report("io result"), "child", 0, 300);
}

Test(io_posix, a_signal_handler_may_write)
{
    json_t *io = play("signals");
    double written = number_in(run_ok("stat -c %%s handler"));
    double recorded = number_at(file_row(io, "handler"), "bytes_written");

    assert_bytes(io, "main", 0, 60000);
    cr_assert_leq(recorded, written);
    if (recorded < written)
        cr_assert_gt(number_at(report("info result"), "lost_events"), 0);
}

Test(io_posix, a_cancelled_writer_unlocks_its_stream)
{
    assert_number(file_row(play("cancellation"), "cancelled"), "opens", 1);
}

Test(io_posix, the_loaders_message_survives)
{
    assert_bytes(play("loader_message"), "between", 0, 4);
}

Test(io_posix, calls_before_and_after_main)
{
    assert_bytes(play("outside_main"), "outside main", 0, 4);
}

Test(io_posix, an_inherited_descriptor_is_named)
{
    run_ok("seq 1000 >in && tracerun -q -o result sort -n <in >out && cmp in out");
    assert_valid("result");
    assert_bytes(report("io result"), "in", 3893, 0);
    assert_bytes(report("io result"), "out", 0, 3893);
}
