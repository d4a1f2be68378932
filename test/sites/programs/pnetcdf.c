/* Writes records through PnetCDF from two lines, the second at many depths of the stack. */
#include <alloca.h>
#include <mpi.h>
#include <pnetcdf.h>

#define COLUMNS 100

static int file, variable, failures;
static double row[COLUMNS];
static MPI_Offset start[2], count[2] = {1, COLUMNS};

__attribute__((noinline)) static void write_deeper(int depth)
{
    volatile char *room = alloca(16 * depth + 1);

    *room = 0;
    failures += ncmpi_put_vara_double_all(file, variable, start, count, row) != 0; /* SECOND */
}

int main(int argc, char **argv)
{
    int dimensions[2], rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    failures += ncmpi_create(MPI_COMM_WORLD, "out.nc", 0, MPI_INFO_NULL, &file) != 0; /* CREATES */
    ncmpi_def_dim(file, "rows", 64, &dimensions[0]);
    ncmpi_def_dim(file, "columns", COLUMNS, &dimensions[1]);
    ncmpi_def_var(file, "field", NC_DOUBLE, 2, dimensions, &variable);
    ncmpi_enddef(file);
    for (int step = 0; step < 30; step++) {
        start[0] = 2 * step + rank;
        if (step % 3 == 0)
            failures += ncmpi_put_vara_double_all(file, variable, start, count, row); /* FIRST */
        else
            write_deeper(step % 5);
    }
    failures += ncmpi_close(file) != 0;
    MPI_Finalize();
    return failures;
}
