/* Each rank writes 7 blocks to one file, each in another way, and reads 3 and a half. It also
 * writes to a pipe, and one byte to a file of its own from a callback. */
#include "check.h"

#include <mpi.h>
#include <unistd.h>

#define COUNT 1024
#define BLOCK (COUNT * (MPI_Offset)sizeof(double))

static double data[COUNT];
static int rank, size;

static MPI_Offset place(int turn)
{
    return (turn * size + rank) * BLOCK;
}

static void write_blocks(MPI_File file)
{
    MPI_Request request;

    MPI_File_write_ordered(file, data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_write_shared(file, data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_write_at(file, place(2), data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_write_at_all(file, place(3), data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_seek(file, place(4), MPI_SEEK_SET);
    MPI_File_write(file, data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_iwrite_at(file, place(5), data, COUNT, MPI_DOUBLE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    MPI_File_write_at_all_begin(file, place(6), data, COUNT, MPI_DOUBLE);
    MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
}

static void read_blocks(MPI_File file)
{
    MPI_Offset end = 7 * BLOCK * size;
    MPI_Request request;
    int is_done = 0;

    MPI_File_read_at(file, place(0), data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, place(1), data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_iread_at(file, place(2), data, COUNT, MPI_DOUBLE, &request);
    while (!is_done)
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, end - BLOCK / 2, data, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static int say_goodbye(MPI_Comm comm, int key, void *value, void *state)
{
    FILE *file = fopen("goodbye", "a");

    (void)comm, (void)key, (void)value, (void)state;
    fputc('!', file);
    return fclose(file);
}

int main(int count, char **arguments)
{
    MPI_File file;
    int ends[2], key;

    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CHECK(MPI_File_open(MPI_COMM_WORLD, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) !=
          MPI_SUCCESS);
    CHECK(MPI_File_open(MPI_COMM_WORLD, arguments[1], MPI_MODE_CREATE | MPI_MODE_RDWR,
                        MPI_INFO_NULL, &file) == MPI_SUCCESS);
    write_blocks(file);
    read_blocks(file);
    MPI_File_close(&file);
    CHECK(pipe(ends) == 0 && write(ends[1], data, 100) == 100 && read(ends[0], data, 100) == 100);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_goodbye, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Finalize();
    return 0;
}
