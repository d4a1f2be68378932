/* Tests the recording of buffered streams: C's stdio, C++ streams and Fortran units. */
#include "test/io/files.h"

#define MIB (1 << 20)

static double size_of(const char *name)
{
    return number_in(run_ok("stat -c %%s %s", name));
}

Test(io_stdio, cxx_streams_and_fwrite_count_once)
{
    json_t *io;

    run_ok("g++ -g " PROGRAMS "/megabyte.cpp -o program && tracerun -q -o result ./program");
    assert_valid("result");
    io = report("io result");
    assert_file_count(io, 2);
    assert_bytes(io, "stream", MIB, MIB);
    assert_bytes(io, "fwrite", 0, MIB);
    assert_number(file_row(io, "fwrite"), "writes", 4096);
    assert_contains(text_at(find_row(io, "callers", "name", "read"), "site"), "megabyte.cpp:");
}

Test(io_stdio, fortran_units_count_once)
{
    json_t *io;

    run_ok("TPROF_FC=gfortran tracefc -g " PROGRAMS "/megabyte.f90 -o program && "
           "TPROF_DIR=result ./program");
    assert_valid("result");
    io = report("io result");
    assert_file_count(io, 2);
    assert_bytes(io, "numbers", 0, MIB);
    assert_bytes(io, "text", 0, MIB);
    assert_contains(text_at(find_row(io, "callers", "name", "write"), "site"), "megabyte.f90:");
}

Test(io_stdio, any_mixture_of_calls_adds_up_to_the_file)
{
    run_ok("gcc -O2 -D_GNU_SOURCE -pthread " PROGRAMS "/mixture.c -o program");
    for (int seed = 0; seed < 6; seed++) {
        double writes = number_in(
            run_ok("tracerun -q -o result%d ./program %d %d", seed, seed, seed < 4 ? 1 : 3));
        json_t *io = report("io result%d", seed);

        assert_bytes(io, "mixture", size_of("mixture"), size_of("mixture"));
        assert_number(file_row(io, "mixture"), "writes", writes);
    }
    assert_valid("result4");
}

static double kernel_bytes(const char *call)
{
    return number_in(
        run_ok("awk '/^%s.*records>/ { sum += $NF } END { print sum; exit !sum }' calls", call));
}

Test(io_stdio, what_passes_through_the_kernel_agrees_with_strace)
{
    json_t *file = file_row(trace_program("records", "", ""), "records");

    run_ok("strace -y -s0 -e trace=read,write -o calls ./program");
    assert_number(file, "bytes_written", kernel_bytes("write"));
    assert_number(file, "stdio_fetched_bytes", kernel_bytes("read"));
    assert_contains(run_ok("tprof io result"), "from the kernel");
}

Test(io_stdio, a_flush_of_nothing_is_no_use_of_a_file)
{
    run_ok(
        "echo 'int fflush(void *); extern void *stdout; int main() { return fflush(stdout); }' | "
        "gcc -w -x c - -o program && tracerun -q -o result ./program >out");
    assert_file_count(report("io result"), 0);
    assert_number(report("io result"), "bytes_written", 0);
}

Test(io_stdio, batches_keep_counts_sizes_and_lines)
{
    json_t *io = trace_program("characters", "", "");
    json_t *caller = find_row(io, "callers", "name", "fputc");
    json_t *size = json_array_get(json_object_get(io, "sizes"), 0);
    int line = (int)number_in(run_ok("grep -n 'the line that' " PROGRAMS "/characters.c"));

    assert_bytes(io, "characters", 0, 100000);
    assert_number(size, "min_bytes", 1);
    assert_number(size, "writes", 100000);
    assert_number(caller, "calls", 100000);
    assert_contains(text_at(caller, "site"), xasprintf("characters.c:%d", line));
    cr_assert_eq(calls_of(report("summary result"), "fputc"), 100000);
    cr_assert_lt(number_at(report("info result"), "events"), 5000);
    assert_contains(run_ok("tprof io result | tr '\\n' ' '"), "not timed");

    run_ok("tracerun -q -o every --throttle off ./program");
    cr_assert_gt(number_at(report("info every"), "events"), 400000);

    run_ok("tracerun -q -o replaced ./program exec");
    assert_bytes(report("io replaced"), "characters", 0, 100000);

    run_ok("tracerun -q -o inlined ./program inline");
    assert_bytes(report("io inlined"), "characters", 0, 100005);

    run_ok("tracerun -q -o unknown ./program wide");
    assert_contains(run_ok("tprof info unknown"), "wide-character");
}

Test(io_stdio, a_killed_run_keeps_what_reached_the_file)
{
    double recorded;

    run_ok("gcc " PROGRAMS "/characters.c -o program");
    run_expecting(KILLED, "tracerun -q -o result ./program die");
    recorded = number_at(file_row(report("io result"), "characters"), "bytes_written");
    assert_valid_partial("result");
    /* The character that made the buffer overflow was recorded, but never reached the file. */
    cr_assert_eq(recorded, size_of("characters") + 1);
}

Test(io_stdio, a_pause_leaves_out_exactly_its_calls)
{
    json_t *io;

    run_ok("gcc -fPIC " PROGRAMS
           "/characters.c -o program && tracerun -q -o result ./program pause");
    assert_valid_partial("result");
    io = report("io result");
    assert_bytes(io, "characters", 0, 100003);
    assert_bytes(io, "late", 0, 8);
}
