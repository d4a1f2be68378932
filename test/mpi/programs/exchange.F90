! The same calls as exchange.c, through the binding that a macro names. The bindings add calls of
! their own to MPI_Allgatherv, to MPI_Cart_rank and to the send of a strided array.
#ifdef USE_MPI_F08
#define HANDLE(name) type(name)
#define ERR
#define ONLY_ERR
#else
#define HANDLE(name) integer
#define ERR , error
#define ONLY_ERR error
#endif

program exchange
#ifdef USE_MPI_F08
  use mpi_f08
#elif defined USE_MPI
  use mpi
#endif
  implicit none
#ifdef MPIF_H
  include 'mpif.h'
#endif
  integer :: rank, size, total, strided(6), in(3), place, i, error
  integer, volatile :: gathered(2), bottom
  integer(kind=MPI_ADDRESS_KIND) :: address(1)
  HANDLE(MPI_Comm) :: grid
  HANDLE(MPI_Datatype) :: absolute
  HANDLE(MPI_Request) :: requests(2)

  strided = [1, 2, 3, 4, 5, 6]
  call MPI_Init(ONLY_ERR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank ERR)
  call MPI_Comm_size(MPI_COMM_WORLD, size ERR)
  total = rank + 1
  do i = 1, 3
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD ERR)
  end do
  call MPI_Allgatherv(rank, 1, MPI_INTEGER, gathered, [1, 1], [0, 1], MPI_INTEGER, &
                      MPI_COMM_WORLD ERR)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [size], [.true.], .false., grid ERR)
  call MPI_Cart_rank(grid, [1 - rank], place ERR)
  call MPI_Sendrecv(strided(1:5:2), 3, MPI_INTEGER, place, 1, in, 3, MPI_INTEGER, place, 1, grid, &
                    MPI_STATUS_IGNORE ERR)
  call MPI_Irecv(gathered, 2, MPI_INTEGER, MPI_ANY_SOURCE, 2, grid, requests(1) ERR)
  call MPI_Isend(total, 1, MPI_INTEGER, place, 2, grid, requests(2) ERR)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE ERR)
  bottom = rank
  call MPI_Get_address(bottom, address(1) ERR)
  call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute ERR)
  call MPI_Type_commit(absolute ERR)
  call MPI_Sendrecv_replace(MPI_BOTTOM, 1, absolute, place, 3, place, 3, grid, &
                            MPI_STATUS_IGNORE ERR)
  call MPI_Type_free(absolute ERR)
  call MPI_Comm_free(grid ERR)
  if (rank == 0 .and. total == 12 .and. gathered(1) == 12 .and. in(3) == 5 .and. bottom == 1) &
    print '(a)', 'right'
  call MPI_Finalize(ONLY_ERR)
end program
