/* The sites of the MPI and I/O calls that libraries make for a program. */
#include "test/sites/sites.h"

#include <stdlib.h>

/* The calls of an MPI function from a marked line of a program. */
static long mpi_calls_at(const char *function, const char *program, const char *mark)
{
    return (long)number_in(
        run_ok("tprof mpi --format json result | jq '[.sites[] | select(.name == \"%s\" and "
               ".line == %d and (.file | endswith(\"/%s\"))).calls] | add + 0'",
               function, marked_line(program, mark), program));
}

/* The sum of `key` over the calls of an I/O function from a marked line. */
static long io_at(const char *function, const char *key, const char *program, const char *mark)
{
    return (long)number_in(
        run_ok("tprof io --format json result | jq '[.callers[] | select((.name | test(\"^%s\")) "
               "and (.site // \"\" | endswith(\"/%s:%d\"))).%s] | add + 0'",
               function, program, marked_line(program, mark), key));
}

Test(call_sites, writes_through_pnetcdf_have_the_lines_of_the_program)
{
    run_ok("mpicc " FLAGS PROGRAMS "/pnetcdf.c -o app -lpnetcdf; "
           "mpirun -n 2 tracerun -q -o result ./app");
    assert_valid("result");
    cr_assert_eq(mpi_calls_at("MPI_File_open", "pnetcdf.c", "CREATES"), 2);
    cr_assert_eq(mpi_calls_at("MPI_File_write_at_all", "pnetcdf.c", "FIRST"), 2 * 10);
    cr_assert_eq(mpi_calls_at("MPI_File_write_at_all", "pnetcdf.c", "SECOND"), 2 * 20);
    cr_assert_eq(io_at("MPI_File_write", "bytes", "pnetcdf.c", "SECOND"), 2L * 20 * 800);
    assert_lacks(run_ok("tprof mpi --format json result; tprof io --format json result"), "ncmpi");
}

Test(call_sites, a_fortran_interface_is_stepped_over_too)
{
    run_ok("mpif90 -O2 -g " PROGRAMS "/pnetcdf.f90 -o app -lpnetcdf; "
           "mpirun -n 1 tracerun -q -o result ./app");
    cr_assert_eq(mpi_calls_at("MPI_File_open", "pnetcdf.f90", "CREATES"), 1);
}

Test(call_sites, libraries_that_are_loaded_later_are_stepped_over)
{
    run_ok("gcc " FLAGS PROGRAMS "/compresses.c -o app -ldl; tracerun -q -o result ./app");
    cr_assert_eq(io_at("open", "calls", "compresses.c", "OPENS"), 1);
    /* zlib keeps the last few kilobytes until the file is closed. */
    cr_assert_gt(io_at("write", "bytes", "compresses.c", "WRITES"), 900000);
    /* The last third of these are batched. */
    cr_assert_eq(io_at("fwrite", "calls", "compresses.c", "BATCHES"), 1500);
}

Test(call_sites, a_library_of_the_program_itself_keeps_its_lines)
{
    write_text("app.c", "int work(void);\nint main(void) { return 2 * work(); }\n");
    run_ok("gcc " FLAGS "-Dmain=work -shared -fPIC " PROGRAMS "/compresses.c -o libwork.so -ldl; "
           "gcc -g app.c \"$PWD/libwork.so\" -o app; tracerun -q -o result ./app");
    cr_assert_eq(io_at("open", "calls", "compresses.c", "OPENS"), 1);
}

Test(call_sites, under_python_a_call_keeps_its_site_in_the_library)
{
    write_text("app.py", "import ctypes\nctypes.CDLL('libz.so.1').gzopen(b'out.gz', b'w')\n");

    const char *site =
        run_ok("tracerun -q -o result /usr/bin/python3 app.py; "
               "tprof io --format json result | "
               "jq -r '.callers[] | select(.path // \"\" | endswith(\"/out.gz\")).site'");

    cr_assert(count_of(site, "libz.so") + count_of(site, "gz_open") > 0, "%s", site);
}
