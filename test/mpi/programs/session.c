/* Two ranks use a session in place of MPI_Init, and partitioned communication. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know partitioned requests
#include <mpi.h>

#ifdef MPI_SESSION_NULL
int main(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    int rank, words[2] = {0};

    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Sendrecv_replace(words, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
#ifndef OPEN_MPI /* 5.0 crashes on partitions without MPI_Init */
    MPI_Request request;

    if (rank == 0)
        MPI_Psend_init(words, 2, 1, MPI_INT, 1, 0, comm, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(words, 2, 1, MPI_INT, 0, 0, comm, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    for (int part = 0; part < 2 && rank == 0; part++)
        MPI_Pready(part, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
#endif
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    return MPI_Session_finalize(&session);
}
#endif
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
