/* Two ranks communicate one-sidedly, over a communicator that has them in reverse order. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know these requests
#include "expect.h"

static int out[8] = {5}, in[8], *memory, peer, target;
static MPI_Comm reversed;
static MPI_Win window;

static void fence(int completed)
{
    MPI_Win_fence(0, window);
    for (int i = 0; i < completed; i++)
        expect("Win_fence completed");
    expect("Win_fence synchronised BARRIER");
}

static void active_target(void)
{
    MPI_Group all, other;

    fence(0);
    MPI_Put(out, 2, MPI_INT, target, 0, 2, MPI_INT, window);
    expect("Put put %d 8", peer);
    MPI_Put(out, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, window);
    MPI_Get(in, 3, MPI_INT, target, 4, 3, MPI_INT, window);
    expect("Get get %d 12", peer);
    fence(2);
    check(memory[0] == 5);

    MPI_Comm_group(reversed, &all);
    MPI_Group_incl(all, 1, &target, &other);
    MPI_Win_post(other, 0, window);
    expect("Win_post epoch");
    MPI_Win_start(other, 0, window);
    expect("Win_start epoch");
    MPI_Accumulate(out, 1, MPI_INT, target, 0, 1, MPI_INT, MPI_SUM, window);
    expect("Accumulate atomic %d ACCUMULATE 4 0", peer);
    MPI_Win_complete(window);
    expect("Win_complete completed\nWin_complete epoch");
    MPI_Win_wait(window);
    expect("Win_wait epoch");
    check(memory[0] == 10);
    MPI_Group_free(&other);
    MPI_Group_free(&all);
}

static void passive_target(void)
{
    MPI_Request request;

    MPI_Barrier(WORLD);
    expect("Barrier collective BARRIER NONE 0 0");
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window);
    expect("Win_lock lock %d EXCLUSIVE", peer);
    MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, target, 0, 2, MPI_INT, MPI_NO_OP,
                       window);
    expect("Get_accumulate atomic %d FETCH_AND_ACCUMULATE 0 8", peer);
    MPI_Win_unlock(target, window);
    expect("Win_unlock completed\nWin_unlock unlock %d", peer);
    check(in[0] == 10);

    MPI_Win_lock_all(0, window);
    expect("Win_lock_all lock UNDEFINED SHARED");
    MPI_Fetch_and_op(out, &in[0], MPI_INT, target, 2, MPI_SUM, window);
    expect("Fetch_and_op atomic %d FETCH_AND_ACCUMULATE 4 4", peer);
    MPI_Compare_and_swap(out, &out[1], &in[1], MPI_INT, 1 - target, 3, window);
    expect("Compare_and_swap atomic %d COMPARE_AND_SWAP 8 4", rank);
    MPI_Win_flush(target, window);
    expect("Win_flush completed");
    MPI_Rget(&in[2], 4, MPI_INT, target, 4, 4, MPI_INT, window, &request);
    expect("Rget get %d 16", peer);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("Wait completed");
    MPI_Win_sync(window);
    expect("Win_sync sync %d", rank);
    MPI_Win_unlock_all(window);
    expect("Win_unlock_all completed\nWin_unlock_all unlock UNDEFINED");
}

static void created(const char *call)
{
    expect("%s created\n%s synchronised CREATE_HANDLE", call, call);
}

static void release(void)
{
    MPI_Win_free(&window);
    expect("Win_free destroyed\nWin_free synchronised DESTROY_HANDLE");
}

int main(void)
{
    begin();
    peer = 1 - rank;
    target = rank;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    expect("Comm_split collective CREATE_HANDLE NONE 0 0");
    MPI_Win_allocate(sizeof in, sizeof *in, MPI_INFO_NULL, reversed, &memory, &window);
    created("Win_allocate");
    active_target();
    passive_target();
    release();
    MPI_Win_allocate_shared(sizeof in, sizeof *in, MPI_INFO_NULL, WORLD, &memory, &window);
    created("Win_allocate_shared");
    release();
    MPI_Win_create(in, sizeof in, sizeof *in, MPI_INFO_NULL, WORLD, &window);
    created("Win_create");
    release();
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
