/* Scenes for two ranks. */
#include "scenes.h"

#define SMALL 512
#define LARGE (1 << 20)

static double out[LARGE], in[LARGE];

/* One rank does work that the mended program shares. */
static void work_with_late(int late)
{
    advance(8);
    refine(is_fixed ? 20.0 / size : rank == late ? 20 : 0);
}

static void sum_up(void)
{
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD);
}

static void start_exchange(MPI_Request requests[2])
{
    MPI_Irecv(in, SMALL, MPI_DOUBLE, 1 - rank, 0, WORLD, &requests[0]);
    MPI_Isend(out, SMALL, MPI_DOUBLE, 1 - rank, 0, WORLD, &requests[1]);
}

static void exchange(void)
{
    MPI_Request requests[2];

    start_exchange(requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* Rank 0 sends to rank 1. */
static void pass_on(int count)
{
    if (rank == 0)
        MPI_Send(out, count, MPI_DOUBLE, 1, 0, WORLD);
    else
        MPI_Recv(in, count, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void barrier(void)
{
    work_with_late(1);
    MPI_Barrier(WORLD);
}

static void allreduce(void)
{
    work_with_late(0);
    sum_up();
}

static void moving_load(void)
{
    work_with_late(step % 2);
    sum_up();
}

static void slightly_uneven(void)
{
    advance(25);
    refine(rank == 1 ? 5 : 0);
    sum_up();
}

static void receive(void)
{
    work_with_late(0);
    pass_on(SMALL / 2);
}

static void large_send(void)
{
    work_with_late(1);
    pass_on(LARGE / 32);
}

static void halo(void)
{
    work_with_late(1);
    exchange();
}

static void broadcast(void)
{
    work_with_late(0);
    MPI_Bcast(out, SMALL / 2, MPI_DOUBLE, 0, WORLD);
}

static void reduce(void)
{
    work_with_late(1);
    MPI_Reduce(out, in, SMALL / 2, MPI_DOUBLE, MPI_SUM, 0, WORLD);
}

static void probe(void)
{
    work_with_late(0);
    if (rank == 1)
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    pass_on(SMALL / 2);
}

static void polling(void)
{
    MPI_Request requests[2];

    work_with_late(1);
    start_exchange(requests);
    for (int is_done = 0; !is_done;)
        MPI_Testall(2, requests, &is_done, MPI_STATUSES_IGNORE);
}

static void iallreduce(void)
{
    MPI_Request request;

    work_with_late(1);
    MPI_Iallreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void neighbours(void)
{
    static MPI_Comm line;

    if (step == 0)
        MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &line);
    work_with_late(0);
    MPI_Neighbor_alltoall(out, SMALL, MPI_DOUBLE, in, SMALL, MPI_DOUBLE, line);
}

static void scan(void)
{
    work_with_late(0);
    MPI_Scan(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD);
}

static void fence(void)
{
    static MPI_Win window;

    if (step == 0) {
        MPI_Win_create(in, SMALL * sizeof *in, sizeof *in, MPI_INFO_NULL, WORLD, &window);
        MPI_Win_fence(0, window);
    }
    work_with_late(1);
    MPI_Put(out, SMALL, MPI_DOUBLE, 1 - rank, 0, SMALL, MPI_DOUBLE, window);
    MPI_Win_fence(0, window);
}

static void late_writer(void)
{
    static MPI_File file;

    if (step == 0)
        MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    work_with_late(1);
    MPI_File_write_at_all(file, 16 * (MPI_Offset)rank, out, 2, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

/* Each rank works only once it has the other's message. */
static void taking_turns(void)
{
    if (is_fixed) {
        exchange();
        refine(12);
        return;
    }
    if (rank == 1 || step > 0)
        MPI_Recv(in, SMALL / 2, MPI_DOUBLE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    refine(12);
    if (rank == 0 || step < STEPS - 1)
        MPI_Send(out, SMALL / 2, MPI_DOUBLE, 1 - rank, 0, WORLD);
}

KEPT static void send_each_cell(void)
{
    advance(5);
    for (int cell = 0; cell < 15000; cell++)
        MPI_Sendrecv(&out[cell], 1, MPI_DOUBLE, 1 - rank, 0, &in[cell], 1, MPI_DOUBLE, 1 - rank, 0,
                     WORLD, MPI_STATUS_IGNORE);
}

KEPT static void send_everything(void)
{
    advance(5);
    for (int field = 0; field < 12; field++)
        MPI_Sendrecv(out, LARGE, MPI_DOUBLE, 1 - rank, 0, in, LARGE, MPI_DOUBLE, 1 - rank, 0, WORLD,
                     MPI_STATUS_IGNORE);
}

static void sound_sum(void)
{
    advance(30);
    sum_up();
}

static void sound_halo(void)
{
    MPI_Request requests[2];

    start_exchange(requests);
    advance(20);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    refine(10);
}

/* The ranks do different things, which take equally long. */
static void sound_coupled(void)
{
    (rank == 0 ? advance : refine)(30);
    exchange();
}

const struct scene RANK_SCENES[] = {SCENE(barrier),
                                    SCENE(allreduce),
                                    SCENE(moving_load),
                                    SCENE(slightly_uneven),
                                    SCENE(receive),
                                    SCENE(large_send),
                                    SCENE(halo),
                                    SCENE(broadcast),
                                    SCENE(reduce),
                                    SCENE(probe),
                                    SCENE(polling),
                                    SCENE(iallreduce),
                                    SCENE(neighbours),
                                    SCENE(scan),
                                    SCENE(fence),
                                    SCENE(late_writer),
                                    SCENE(taking_turns),
                                    SCENE(send_each_cell),
                                    SCENE(send_everything),
                                    SCENE(sound_sum),
                                    SCENE(sound_halo),
                                    SCENE(sound_coupled),
                                    {0}};
