/* Tests MPI-IO on both MPIs. */
#include "test/io/files.h"

#define BLOCK 8192

static void assert_mpi_io(const char *compiler, const char *launcher, const char *name)
{
    json_t *io, *file, *share;
    size_t i, shares = 0;

    run_ok("%s " PROGRAMS "/mpi_file.c -o program && %s -n 2 tracerun -q -o result ./program %s",
           compiler, launcher, name);
    assert_valid("result");
    io = report("io result");
    file = file_row(io, "data");
    assert_file_count(io, 2);
    assert_bytes(io, "goodbye", 0, 2);
    assert_bytes(io, "data", 7 * BLOCK, 14 * BLOCK);
    assert_number(file, "writes", 14);
    assert_number(file, "reads", 8);
    assert_number(file, "opens", 2);
    assert_number(file, "seeks", 2);
    assert_number(file, "flushes", 4);
    assert_number(find_row(io, "metadata", "name", "MPI_File_open"), "failures", 2);
    assert_number(find_row(io, "metadata_paths", "path", full_path("missing")), "failures", 2);
    assert_number(io, "bytes_written", 14 * BLOCK + 2);
    cr_assert_str_eq(text_at(file, "layer"), "MPI-IO");
    cr_assert_geq(number_at(json_object_get(file, "lower_layer"), "bytes_written"), 8 * BLOCK);
    json_array_foreach (array_at(io, "file_ranks"), i, share)
        shares += number_at(share, "bytes_written") == 7 * BLOCK;
    cr_assert_eq(shares, 2);
    assert_bytes(report("io --ranks 1 result"), "data", 3.5 * BLOCK, 7 * BLOCK);
}

Test(io_mpi, open_mpi_counts_one_layer_and_none_of_its_own_files)
{
    assert_mpi_io("mpicc.openmpi", "mpirun.openmpi", "data");
}

Test(io_mpi, mpich_does_too_with_a_file_system_prefix)
{
    assert_mpi_io("mpicc.mpich", "mpirun.mpich", "ufs:data");
}
