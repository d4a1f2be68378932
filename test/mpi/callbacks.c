/* Tests that what the program does in a callback from MPI is recorded as its own. */
#include "test/mpi/launch.h"

static long bytes_written(const char *file)
{
    const char *path = run_ok("printf %%s \"$(realpath %s)\"", file);
    json_t *row = find_row(report("io result"), "files", "path", path);

    cr_assert_not_null(row, "%s is missing", file);
    return (long)number_at(row, "bytes_written");
}

TEST_BOTH(calls_in_callbacks)
{
    run_ok("mpicc.%s -g -O2 -fPIC -shared " PROGRAMS "/callbacks.c -o libcallbacks.so", mpi);
    run_ok("cc ./libcallbacks.so -o app");
    trace_app(mpi, 2, "./app");
    cr_assert_eq(assert_matched("result"), 12);
    /* The words are those of one copy, two deletions, two errors and one request. */
    cr_assert_str_eq(matrix_of("result"), "0 1 6 84\n1 0 6 84\n");
    cr_assert_eq(bytes_written("shared.dat"), 131072);
    cr_assert_eq(bytes_written("late.0"), 1000);
    cr_assert_eq(bytes_written("late.1"), 1000);

    json_t *tree = report("tree result"), *mpi_report = report("mpi result");

    cr_assert_eq(calls_at(tree, ".application/MPI_Comm_free/MPI_Barrier"), 4);
    cr_assert_eq(calls_at(tree, ".application/MPI_Comm_free/MPI_Comm_free"), 2);
    cr_assert_eq(calls_at(tree, ".application/MPI_Send/MPI_Sendrecv_replace"), 4);
    cr_assert_eq(calls_at(tree, ".application/MPI_Wait/MPI_Status_set_elements"), 2);
    /* The call that the error handler jumped out of is closed. */
    cr_assert_eq(calls_at(tree, ".application/MPI_Finalize/MPI_File_close"), 2);
    cr_assert_eq(number_at(rank_call(mpi_report, 1, "MPI_Type_size"), "calls"),
                 number_in(run_ok("cat expected.1")));
    cr_assert_gt(number_at(rank_call(mpi_report, 1, "MPI_File_write_at_all"), "time_s"), 0);
    /* The callback has left its frame when it makes this last call. */
    assert_contains(text_at(find_row(mpi_report, "sites", "name", "MPI_File_close"), "file"),
                    "programs/callbacks.c");
}

TEST_BOTH(files_of_a_signal_handler_within_a_call)
{
    build_app(mpi, "interrupted");
    trace_app(mpi, 2, "./app");
    cr_assert_eq(bytes_written("saved"), 5);
    cr_assert_eq(calls_at(report("tree result"), ".application/MPI_Sendrecv_replace/open"), 1);
}

TEST_BOTH(fortran_attributes_and_callbacks)
{
    for (const char **binding = (const char *[]){"USE_MPI", "USE_MPI_F08", NULL}; *binding != NULL;
         binding++) {
        run_ok("rm -rf result deleted.txt");
        run_ok("mpifort.%s -g -w -D%s " PROGRAMS "/attributes.F90 -o app", mpi, *binding);
        cr_assert_str_eq(trace_app(mpi, 1, "./app"), "42\n");
        assert_valid("result");
        cr_assert_str_eq(run_ok("tprof mpi --format csv --table functions result | tail -n +2 | "
                                "cut -d, -f1,2 | LC_ALL=C sort | xargs"),
                         "MPI_Barrier,2 MPI_Comm_call_errhandler,1 MPI_Comm_create_errhandler,1 "
                         "MPI_Comm_create_keyval,1 MPI_Comm_get_attr,1 MPI_Comm_set_attr,1 "
                         "MPI_Comm_set_errhandler,1 MPI_Finalize,1 MPI_Init,1\n");
        assert_contains(
            text_at(find_row(report("mpi result"), "sites", "name", "MPI_Comm_get_attr"), "file"),
            "attributes.F90");
        cr_assert_eq(bytes_written("deleted.txt"), 7);
    }
}
