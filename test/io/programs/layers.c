/* layers SCENE ROUNDS: faults of file I/O on two ranks, each in a function of the scene's name. */
#include "check.h"

#include <fcntl.h>
#include <mpi.h>
#include <string.h>
#include <unistd.h>

#define KEPT __attribute__((noinline)) static
#define PIECE 256
#define PIECES 1000

static char data[PIECES * PIECE];
static int rank;

static MPI_File open_data(void)
{
    MPI_File file;

    CHECK(MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                        &file) == MPI_SUCCESS);
    return file;
}

/* The rank sees one piece in every `period`. */
static MPI_File open_pieces(int period, const char *hint, const char *value)
{
    MPI_File file = open_data();
    MPI_Datatype pieces;
    MPI_Info hints;

    MPI_Info_create(&hints);
    MPI_Info_set(hints, hint, value);
    MPI_Type_vector(PIECES, PIECE, period * PIECE, MPI_BYTE, &pieces);
    MPI_Type_commit(&pieces);
    MPI_File_set_view(file, (MPI_Offset)rank * PIECE, MPI_BYTE, pieces, "native", hints);
    MPI_Type_free(&pieces);
    MPI_Info_free(&hints);
    return file;
}

KEPT void scatter(int rounds)
{
    MPI_File file = open_pieces(2, "romio_ds_write", "disable");

    for (int round = 0; round < rounds; round++)
        MPI_File_write_at(file, 0, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

KEPT void scatter_together(int rounds)
{
    MPI_File file = open_pieces(2, "romio_cb_write", "enable");

    for (int round = 0; round < rounds; round++)
        MPI_File_write_at_all(file, 0, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

KEPT void scatter_later(int rounds)
{
    MPI_File file = open_pieces(2, "romio_ds_write", "disable");
    MPI_Request request;

    for (int round = 0; round < rounds; round++) {
        MPI_File_iwrite_at(file, 0, data, sizeof data, MPI_BYTE, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    MPI_File_close(&file);
}

KEPT void sieve(int rounds)
{
    MPI_File file = open_pieces(16, "romio_ds_read", "enable");

    MPI_File_set_size(file, 16 * sizeof data);
    for (int round = 0; round < rounds; round++)
        MPI_File_read_at(file, 0, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

KEPT void reopen(int rounds)
{
    for (int step = 0; step < rounds; step++) {
        MPI_File file;

        MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                      &file);
        MPI_File_set_view(file, (MPI_Offset)(2 * step + rank) * 4096, MPI_BYTE, MPI_BYTE, "native",
                          MPI_INFO_NULL);
        MPI_File_write(file, data, 4096, MPI_BYTE, MPI_STATUS_IGNORE);
        MPI_File_close(&file);
    }
}

KEPT void sync_often(int rounds)
{
    int file = open(rank == 0 ? "first" : "second", O_WRONLY | O_CREAT, 0600);
    double end = MPI_Wtime() + 0.2;

    /* How long a sync takes differs by far between disks. */
    for (int step = 0; step < rounds || MPI_Wtime() < end; step++)
        CHECK(write(file, data, 100) == 100 && fsync(file) == 0);
    close(file);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*play)(int rounds);
    } scenes[] = {{"scatter", scatter},
                  {"scatter_together", scatter_together},
                  {"scatter_later", scatter_later},
                  {"sieve", sieve},
                  {"reopen", reopen},
                  {"sync_often", sync_often}};

    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(arguments[1], scenes[i].name) == 0)
            scenes[i].play(atoi(arguments[2]));
    MPI_Finalize();
    return 0;
}
