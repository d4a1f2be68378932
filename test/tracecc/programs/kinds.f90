! The Fortran kinds of procedure, named as in kinds.c.
module cells
    implicit none
contains
    elemental real function tiny_square(x)
        real, intent(in) :: x
        tiny_square = x * x
    end function

    pure real function tiny_length(point)
        real, intent(in) :: point(3)
        tiny_length = sqrt(dot_product(point, point))
    end function

    subroutine work_array_syntax(values)
        real, intent(inout) :: values(:)
        values = tiny_square(values)
    end subroutine
end module

program kinds
    use cells
    implicit none
    real :: values(100), total
    call work_contained(100 - command_argument_count())
    call work_array_syntax(values)
    call work_parallel()
    print '(f12.1)', total
contains
    real function tiny_contained(i)
        integer, intent(in) :: i
        tiny_contained = values(1) + mod(i, 3)
    end function

    subroutine work_contained(n)
        integer, intent(in) :: n
        integer :: i
        values(1) = 1
        do i = 2, n
            values(i) = tiny_contained(i)
        end do
    end subroutine

    ! This is called four times.
    real function work_in_team(first)
        integer, intent(in) :: first
        integer :: i
        work_in_team = 0
        do i = first, 98
            work_in_team = work_in_team + nint(tiny_length(values(i:i + 2)))
        end do
    end function

    subroutine work_parallel()
        integer :: i
        total = 0
        !$omp parallel do num_threads(2) reduction(+:total)
        do i = 1, 4
            total = total + work_in_team(i)
        end do
    end subroutine
end program
