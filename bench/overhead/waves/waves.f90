! Fortran with small module procedures: a wave that steepens, with limited slopes.
module scheme
    implicit none
    integer, parameter :: dp = kind(1.0d0)
contains
    elemental real(dp) function flux(u)
        real(dp), intent(in) :: u
        flux = u * u / 2
    end function

    pure real(dp) function limited(left, right)
        real(dp), intent(in) :: left, right
        limited = max(0.0_dp, min(left, right)) + min(0.0_dp, max(left, right))
    end function

    pure real(dp) function upwind(left, right)
        real(dp), intent(in) :: left, right
        upwind = max(flux(max(left, 0.0_dp)), flux(min(right, 0.0_dp)))
    end function

    subroutine reconstruct(n, u, slope)
        integer, intent(in) :: n
        real(dp), intent(in) :: u(0:n + 1)
        real(dp), intent(inout) :: slope(0:n + 1)
        integer :: i
        do i = 1, n
            slope(i) = limited(u(i) - u(i - 1), u(i + 1) - u(i)) / 2
        end do
    end subroutine

    subroutine advance(n, u, slope, through)
        integer, intent(in) :: n
        real(dp), intent(inout) :: u(0:n + 1), through(0:n)
        real(dp), intent(in) :: slope(0:n + 1)
        integer :: i
        do i = 0, n
            through(i) = upwind(u(i) + slope(i), u(i + 1) - slope(i + 1))
        end do
        u(1:n) = u(1:n) - 0.1_dp * (through(1:n) - through(0:n - 1))
    end subroutine
end module

program waves
    use scheme
    implicit none
    integer, parameter :: n = 20000
    real(dp), allocatable :: u(:), slope(:), through(:)
    character(len=16) :: argument
    integer :: steps, i

    call get_command_argument(1, argument)
    read (argument, *) steps
    allocate (u(0:n + 1), slope(0:n + 1), through(0:n))
    do i = 0, n + 1
        u(i) = 2 + sin(i * 20.0_dp / n)
    end do
    slope = 0
    do i = 1, steps
        call reconstruct(n, u, slope)
        call advance(n, u, slope, through)
    end do
    print '(es16.8)', sum(u)
end program
