/* Tests the figures that `tprof io` derives from the recorded calls. */
#include "test/io/files.h"

Test(io_report, sizes_time_bandwidth_and_callers)
{
    static const double classes[][3] = {
        {0, 0, 7}, {1024, 4095, 3}, {4096, 16383, 5}, {1 << 20, (4 << 20) - 1, 32}};
    double measured = number_in(run_ok("TPROF_CC=gcc tracecc -g " PROGRAMS "/sizes.c -o program && "
                                       "TPROF_DIR=result ./program && rm large"));
    json_t *io = report("io result"), *large = file_row(io, "large");
    json_t *sizes = json_object_get(io, "sizes");
    double time = number_at(large, "time_s");

    cr_assert_eq(json_array_size(sizes), COUNT_OF(classes));
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        assert_number(json_array_get(sizes, i), "min_bytes", classes[i][0]);
        assert_number(json_array_get(sizes, i), "max_bytes", classes[i][1]);
        assert_number(json_array_get(sizes, i), "writes", classes[i][2]);
    }
    cr_assert(time <= measured * 1.01 && time > measured / 4, "%g of %g", time, measured);
    cr_assert_float_eq(number_at(large, "bytes_per_s") * time, 32 << 20, 1000);
    cr_assert_str_eq(text_at(find_row(io, "callers", "name", "write"), "function"), "checkpoint");
    assert_contains(run_ok("tprof io result"), "32.0 MiB");
    assert_contains(run_ok("tprof io --format csv result"), ",33554432,32,");
}

Test(io_report, what_was_not_collected_is_not_zero)
{
    json_t *io;

    run_ok("gcc " PROGRAMS "/characters.c -o program && tracerun -q -c -io -o result ./program");
    io = report("io result");
    assert_file_count(io, 0);
    cr_assert(json_is_null(json_object_get(io, "bytes_written")));
    assert_contains(run_ok("tprof io result"), "not recorded");
}

Test(io_report, many_files_take_memory_of_the_order_of_the_trace)
{
    double trace_kib;

    run_ok("gcc -D_GNU_SOURCE -pthread " PROGRAMS "/metadata.c -o program && "
           "tracerun -q -o result ./program many_files | cat");
    trace_kib = number_in(run_ok("du -sk --apparent-size result"));
    cr_assert_lt(peak_bytes_of("tprof snapshot result") - peak_bytes_of("tprof summary result"),
                 6 * trace_kib * 1024);
    assert_number(report("snapshot result"), "io.written.max_bytes", 60000);
}
