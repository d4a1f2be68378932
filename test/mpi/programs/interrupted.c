/* Rank 0 writes five bytes in a signal handler that interrupts its MPI_Sendrecv_replace. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static void save(int number)
{
    int fd = open("saved", O_WRONLY | O_CREAT, 0600);

    if (write(fd, "state", 5) != 5)
        _exit(number);
    close(fd);
}

int main(void)
{
    int rank, pid = getpid();

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        signal(SIGUSR2, save);
        MPI_Sendrecv_replace(&pid, 1, MPI_INT, 1, 0, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(&pid, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        /* A signal for the whole process may go to a thread of the MPI library. */
        syscall(SYS_tgkill, pid, pid, SIGUSR2);
        while (access("saved", F_OK) != 0)
            usleep(1000);
        MPI_Send(&pid, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
