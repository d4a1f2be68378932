! The same as imbalance.c.
module work
  use, intrinsic :: iso_c_binding, only: c_int
  use omp_lib
  implicit none
  integer, parameter :: threads = 3, rounds = 4
  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value :: microseconds
    end function
  end interface
contains
  subroutine even()
    !$omp parallel num_threads(threads) ! even
    if (usleep(5000) /= 0) error stop
    !$omp end parallel
  end subroutine

  subroutine uneven(imbalance)
    real(8), intent(inout) :: imbalance
    real(8) :: finished(threads)
    integer :: i

    !$omp parallel do num_threads(threads) schedule(static) ! uneven
    do i = 1, threads
      if (usleep(60000 * i - 50000) /= 0) error stop
      finished(i) = omp_get_wtime()
    end do
    imbalance = imbalance + omp_get_wtime() - sum(finished) / threads
  end subroutine

  subroutine tell(name, seconds)
    character(*), intent(in) :: name
    real(8), intent(in) :: seconds
    integer :: unit

    open (newunit=unit, file=name)
    write (unit, '(f12.6)') seconds
    close (unit)
  end subroutine
end module

program main
  use work
  implicit none
  real(8) :: imbalance = 0, start
  integer :: round

  call even()
  start = omp_get_wtime()
  do round = 1, rounds
    call uneven(imbalance)
  end do
  call tell('time', omp_get_wtime() - start)
  call tell('imbalance', imbalance)
  print '(i0, a)', rounds, ' rounds'
  call exit(3)
end program
