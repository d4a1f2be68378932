! Spends its time on one line.
program lines
    implicit none
    real(8), volatile :: total
    real(8) :: now
    integer :: i

    now = 0
    total = 0
    do while (now < 0.1)
        do i = 1, 1000000
            total = total + &
                    i * 0.5 ! HEAVY
        end do
        call cpu_time(now)
    end do
end program
