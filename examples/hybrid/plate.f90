! Heat spreads over a plate. Each MPI rank has a strip of it, OpenMP threads share the strip's
! columns, and every so often the ranks write one checkpoint file together.
!
!   mpirun -n 2 ./plate [STEPS [balanced]]
!
! The left part of each strip reacts, which costs more than conduction alone. So the threads of the
! static loop in `react` get unequal work, unless `balanced` deals the columns out in turn.
module plate_model
  use mpi_f08
  implicit none
  private
  public :: start, exchange, conduct, react, checkpoint, mean_temperature

  integer, parameter :: rows = 512, columns = 256 ! of one rank's strip
  real(8), allocatable :: heat(:, :), next(:, :)
  integer :: rank, ranks, left, right

contains

  subroutine start()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    left = merge(rank - 1, MPI_PROC_NULL, rank > 0)
    right = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
    allocate (heat(0:rows + 1, 0:columns + 1), source=0d0)
    heat(0, :) = 100
    next = heat
  end subroutine

  subroutine exchange()
    call MPI_Sendrecv(heat(:, columns), rows + 2, MPI_DOUBLE_PRECISION, right, 0, &
                      heat(:, 0), rows + 2, MPI_DOUBLE_PRECISION, left, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Sendrecv(heat(:, 1), rows + 2, MPI_DOUBLE_PRECISION, left, 1, &
                      heat(:, columns + 1), rows + 2, MPI_DOUBLE_PRECISION, right, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  end subroutine

  subroutine conduct()
    integer :: i, j

    !$omp parallel do schedule(static)
    do j = 1, columns
      do i = 1, rows
        next(i, j) = (heat(i - 1, j) + heat(i + 1, j) + heat(i, j - 1) + heat(i, j + 1)) / 4
      end do
    end do
  end subroutine

  ! The threads take `chunk` columns each, in turn.
  subroutine react(balanced)
    logical, intent(in) :: balanced
    integer :: j, chunk

    chunk = merge(4, columns / 2, balanced)
    !$omp parallel do schedule(static, chunk)
    do j = 1, columns
      heat(1:rows, j) = next(1:rows, j)
      if (j <= columns / 2) heat(1:rows, j) = heat(1:rows, j) + released(heat(1:rows, j))
    end do
  end subroutine

  elemental real(8) function released(temperature)
    real(8), intent(in) :: temperature

    released = 0.1d0 * exp(-300 / (temperature + 273)) * (temperature + 273)**(-0.3d0)
  end function

  subroutine checkpoint(path)
    character(*), intent(in) :: path
    real(8), allocatable :: strip(:, :)
    integer(MPI_OFFSET_KIND) :: offset
    type(MPI_File) :: file

    allocate (strip, source=heat(1:rows, 1:columns))
    offset = int(rank, MPI_OFFSET_KIND) * size(strip) * storage_size(strip) / 8
    call MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL)
    call MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_WRONLY + MPI_MODE_CREATE, MPI_INFO_NULL, file)
    call MPI_File_write_at_all(file, offset, strip, size(strip), MPI_DOUBLE_PRECISION, &
                               MPI_STATUS_IGNORE)
    call MPI_File_close(file)
  end subroutine

  real(8) function mean_temperature()
    real(8) :: total

    total = sum(heat(1:rows, 1:columns))
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
    mean_temperature = total / (rows * columns * ranks)
  end function
end module

program plate
  use mpi_f08
  use plate_model
  implicit none
  integer, parameter :: steps_per_checkpoint = 100
  integer :: steps = 500, step, rank, provided
  character(32) :: argument
  real(8) :: mean

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) steps
  call get_command_argument(2, argument)

  call start()
  do step = 1, steps
    call exchange()
    call conduct()
    call react(balanced=argument == 'balanced')
    if (mod(step, steps_per_checkpoint) == 0) call checkpoint('plate.checkpoint')
  end do

  mean = mean_temperature()
  if (rank == 0) print '(a, i0, a, f0.6)', 'mean temperature after ', steps, ' steps: ', mean
  call MPI_Finalize()
end program
