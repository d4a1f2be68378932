/* late WAY STEPS MICROSECONDS [even]: in each step, one rank spends that long in `extra_work`, and
 * the others wait for it in the given way. The way "all" takes each in turn, and "mixed" all in
 * each step. With "even", every rank does a share of that work. Rank 1 is the late one, but for a
 * scan it is rank 0. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define WORLD MPI_COMM_WORLD

static int rank, size, delay, is_even, value, values[2], other;
static MPI_Comm line, graph;
static MPI_Group partner;
static MPI_Win window;
static MPI_File file;
static MPI_Request request;

static KEEP void extra_work(int microseconds)
{
    usleep(microseconds);
    __asm__ volatile("");
}

static inline __attribute__((always_inline)) void delay_rank(int late)
{
    if (is_even || rank == late)
        extra_work(is_even ? delay / size : delay);
}

/* Returns whether this rank is to receive. The answer keeps the sender in step. */
static int sends_late(void)
{
    delay_rank(1);
    if (rank == 1) {
        MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD);
        MPI_Recv(&value, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    }
    return rank == 0;
}

static void answer(void)
{
    MPI_Send(&value, 1, MPI_INT, 1, 1, WORLD);
}

static KEEP void by_probe(void)
{
    MPI_Status status;

    if (!sends_late())
        return;
    MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, &status);
    MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
    answer();
}

static KEEP void by_mprobe(void)
{
    MPI_Message message;

    if (!sends_late())
        return;
    MPI_Mprobe(1, 0, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    answer();
}

static KEEP void by_iprobe(void)
{
    MPI_Status status;
    int count;

    if (!sends_late())
        return;
    for (int found = 0; !found;)
        MPI_Iprobe(1, 0, WORLD, &found, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    MPI_Recv(&value, count, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    answer();
}

static KEEP void by_test(void)
{
    if (!sends_late())
        return;
    MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    answer();
}

static KEEP void by_iallreduce(void)
{
    delay_rank(1);
    MPI_Iallreduce(&rank, &value, 1, MPI_INT, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static KEEP void by_ibarrier(void)
{
    delay_rank(1);
    MPI_Ibarrier(WORLD, &request);
    for (int done = 0; !done;)
        MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
}

static KEEP void by_grid(void)
{
    delay_rank(1);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, values, 1, MPI_INT, line);
}

static KEEP void by_graph(void)
{
    delay_rank(1);
    MPI_Neighbor_alltoall(&rank, 1, MPI_INT, values, 1, MPI_INT, graph);
}

static KEEP void by_scan(void)
{
    delay_rank(0);
    MPI_Scan(&rank, &value, 1, MPI_INT, MPI_SUM, WORLD);
}

static KEEP void by_split(void)
{
    MPI_Comm made;

    delay_rank(1);
    MPI_Comm_split(WORLD, 0, rank, &made);
    MPI_Comm_free(&made);
}

static KEEP void by_fence(void)
{
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    delay_rank(1);
    MPI_Put(&rank, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
}

static KEEP void by_complete(void)
{
    if (rank == 0) {
        MPI_Win_post(partner, 0, window);
        delay_rank(1);
        MPI_Win_wait(window);
        return;
    }
    MPI_Win_start(partner, 0, window);
    delay_rank(1);
    MPI_Put(&rank, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Win_complete(window);
}

static KEEP void by_post(void)
{
    delay_rank(1);
    MPI_Win_post(partner, 0, window);
    MPI_Win_start(partner, 0, window);
    MPI_Put(&rank, 1, MPI_INT, other, 0, 1, MPI_INT, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
}

/* Both ranks work, and rank 1 does so with the lock that rank 0 needs first. */
static KEEP void by_lock(void)
{
    if (rank == 1) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_flush(0, window);
    }
    MPI_Barrier(WORLD);
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    else if (!is_even)
        extra_work(delay);
    MPI_Win_unlock(0, window);
    if (is_even && rank == 1)
        extra_work(delay);
    MPI_Barrier(WORLD);
}

static KEEP void by_write(void)
{
    delay_rank(1);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
}

static KEEP void by_view(void)
{
    delay_rank(1);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
}

static KEEP void by_bridge(void)
{
    MPI_Comm bridge;

    delay_rank(1);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, other, 5, &bridge);
    MPI_Comm_free(&bridge);
}

static const struct {
    const char *name;
    void (*step)(void);
} WAYS[] = {{"probe", by_probe},
            {"mprobe", by_mprobe},
            {"iprobe", by_iprobe},
            {"test", by_test},
            {"iallreduce", by_iallreduce},
            {"ibarrier", by_ibarrier},
            {"grid", by_grid},
            {"graph", by_graph},
            {"scan", by_scan},
            {"split", by_split},
            {"fence", by_fence},
            {"complete", by_complete},
            {"post", by_post},
            {"lock", by_lock},
            {"write", by_write},
            {"view", by_view},
            {"bridge", by_bridge}};

static void take_steps(const char *way, int steps)
{
    int is_mixed = strcmp(way, "mixed") == 0;

    for (int round = 0; round < (is_mixed ? steps : 1); round++)
        for (size_t i = 0; i < sizeof WAYS / sizeof *WAYS; i++) {
            if (!is_mixed && strcmp(way, "all") != 0 && strcmp(way, WAYS[i].name) != 0)
                continue;
            for (int step = 0; step < (is_mixed ? 1 : steps); step++)
                WAYS[i].step();
            MPI_Barrier(WORLD);
        }
}

/* For two ranks. */
int main(int argc, char **argv)
{
    MPI_Group all;
    int *memory;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    other = 1 - rank;
    delay = atoi(argv[3]);
    is_even = argc > 4;
    MPI_Cart_create(WORLD, 1, &size, &(int){0}, 0, &line);
    MPI_Dist_graph_create_adjacent(WORLD, 1, &other, &(int){1}, 1, &other, &(int){1}, MPI_INFO_NULL,
                                   0, &graph);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &other, &partner);
    MPI_Win_allocate(sizeof *memory, sizeof *memory, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_File_open(WORLD, "late.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    take_steps(argv[1], atoi(argv[2]));
    MPI_File_close(&file);
    MPI_Win_free(&window);
    MPI_Finalize();
}
