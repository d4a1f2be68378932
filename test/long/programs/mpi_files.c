/* mpi_files STEPS: in each step, each rank opens one file, and writes 3 times 100 bytes. */
#include "../../io/programs/check.h"

#include <mpi.h>

int main(int count, char **arguments)
{
    static char data[100];
    MPI_Request request;
    MPI_File file;

    MPI_Init(&count, &arguments);
    for (int step = 0; step < atoi(arguments[1]); step++) {
        CHECK(MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                            &file) == MPI_SUCCESS);
        MPI_File_write(file, data, 100, MPI_CHAR, MPI_STATUS_IGNORE);
        MPI_File_seek(file, 200, MPI_SEEK_SET);
        MPI_File_iwrite(file, data, 100, MPI_CHAR, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        MPI_File_write_at_all_begin(file, 400, data, 100, MPI_CHAR);
        MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE);
        MPI_File_set_atomicity(file, 0);
        MPI_File_close(&file);
    }
    MPI_Finalize();
    return 0;
}
