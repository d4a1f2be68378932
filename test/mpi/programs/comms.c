/* Makes communicators in every way, on four ranks. On each, rank 0 sends to the last rank. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Comm_idup
#include "expect.h"

static int word, tag;

static void created(const char *call)
{
    expect("%s collective CREATE_HANDLE NONE 0 0", call);
}

static void release(MPI_Comm *comm)
{
    MPI_Comm_free(comm);
    expect("Comm_free collective DESTROY_HANDLE NONE 0 0");
}

/* Sends from the first rank of `comm` to its last, whose world ranks are `first` and `last`. */
static void use(MPI_Comm comm, int first, int last)
{
    int count;

    MPI_Comm_size(comm, &count);
    if (rank == first) {
        MPI_Send(&word, 1, MPI_INT, count - 1, tag, comm);
        expect("Send send %d %d 4", last, tag);
    } else if (rank == last) {
        MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, tag, comm, MPI_STATUS_IGNORE);
        expect("Recv recv %d %d 4", first, tag);
    }
}

static void use_once(const char *call, MPI_Comm comm, int first, int last)
{
    created(call);
    if (comm != MPI_COMM_NULL) {
        use(comm, first, last);
        release(&comm);
    }
    tag++;
}

static void duplicates(void)
{
    MPI_Comm comm;
    MPI_Request request;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_name(comm, "first twin");
    use_once("Comm_dup", comm, 0, 3);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_name(comm, "second twin");
    use_once("Comm_dup", comm, 0, 3);
    MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &comm);
    use_once("Comm_dup_with_info", comm, 0, 3);
    MPI_Comm_idup(WORLD, &comm, &request);
    expect("Comm_idup posted");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    use_once("Wait", comm, 0, 3);
    MPI_Sendrecv_replace(&word, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    expect("Sendrecv_replace send %d 0 4\nSendrecv_replace recv %d 0 4", rank, rank);
}

static void subsets(void)
{
    MPI_Group world, odd_order;
    MPI_Comm comm;

    MPI_Comm_split(WORLD, rank == 0 ? MPI_UNDEFINED : 0, -rank, &comm);
    use_once("Comm_split", comm, 3, 1);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
    use_once("Comm_split_type", comm, 3, 0);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 3, (int[]){2, 3, 0}, &odd_order);
    for (int round = 0; round < 2 && rank != 1; round++) {
        MPI_Comm_create_group(WORLD, odd_order, 5, &comm);
        use_once("Comm_create_group", comm, 2, 0);
    }
    tag = 20;
    MPI_Comm_create(WORLD, odd_order, &comm);
    use_once("Comm_create", comm, 2, 0);
    MPI_Group_free(&odd_order);
    MPI_Group_free(&world);
}

static void topologies(void)
{
    MPI_Comm grid, comm;

    MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){0, 1}, 0, &grid);
    MPI_Comm_set_name(grid, "grid");
    created("Cart_create");
    MPI_Cart_sub(grid, (int[]){0, 1}, &comm);
    use_once("Cart_sub", comm, rank & 2, rank | 1);
    MPI_Graph_create(WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &comm);
    use_once("Graph_create", comm, 0, 1);
    MPI_Dist_graph_create(WORLD, 1, &rank, (int[]){1}, (int[]){(rank + 1) % 4}, (int[]){1},
                          MPI_INFO_NULL, 0, &comm);
    use_once("Dist_graph_create", comm, 0, 3);
}

/* `inter` joins the even ranks to the odd ones. World rank 2 is the root, and is rank 1 of its
 * side. */
static void use_inter(MPI_Comm inter)
{
    static const char *const bcast[] = {"THIS_GROUP 0 0", "2 0 4", "SELF 8 0", "2 0 4"};
    int root = rank == 2 ? MPI_ROOT : rank == 0 ? MPI_PROC_NULL : 1, sum;

    MPI_Sendrecv_replace(&word, 1, MPI_INT, 1 - rank / 2, 30, MPI_ANY_SOURCE, 30, inter,
                         MPI_STATUS_IGNORE);
    expect("Sendrecv_replace send %d 30 4\nSendrecv_replace recv %d 30 4", 3 - rank, 3 - rank);
    MPI_Bcast(&word, 1, MPI_INT, root, inter);
    expect("Bcast collective BCAST %s", bcast[rank]);
    MPI_Allreduce(&word, &sum, 1, MPI_INT, MPI_SUM, inter);
    expect("Allreduce collective ALLREDUCE NONE 8 8");
}

static void two_groups(void)
{
    MPI_Comm side, inter, comm;

    MPI_Comm_split(WORLD, rank % 2, rank, &side);
    created("Comm_split");
    use(side, rank % 2, rank % 2 + 2);
    MPI_Intercomm_create(side, 0, WORLD, 1 - rank % 2, 99, &inter);
    created("Intercomm_create");
    use_inter(inter);
    MPI_Comm_dup(inter, &comm);
    created("Comm_dup");
    use_inter(comm);
    MPI_Intercomm_merge(inter, rank % 2 == 0, &comm);
    use_once("Intercomm_merge", comm, 1, 2);
}

int main(void)
{
    begin();
    duplicates();
    subsets();
    topologies();
    two_groups();
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
