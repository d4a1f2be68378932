program arrays
  use mpi
  implicit none
  real(8), allocatable :: field(:, :)
  integer :: rank, error

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  allocate (field(1000, 4000*(rank + 1))) ! /* field */
  field(1, 1) = rank
  call mpi_bcast(field, 1, mpi_double_precision, 0, mpi_comm_world, error)
  deallocate (field)
  call mpi_finalize(error)
end program
