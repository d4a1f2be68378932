module solver
contains
    subroutine step(x)
        x = x + 1
    end subroutine
end module

subroutine binvcrhs(x)
    x = x * 2
end subroutine

subroutine kept(x)
    x = x * 3
end subroutine

program routines
    use solver
    x = 1
    call step(x)
    call binvcrhs(x)
    call kept(x)
end program
