! Each rank waits for a message from the other, after it has written its pid to ready.N.
program stuck
    use mpi
    implicit none
    integer :: rank, word, error
    character(16) :: name

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    write (name, '(a, i0)') 'ready.', rank
    open (10, file=name)
    write (10, '(i0)') getpid()
    close (10)
    call MPI_Recv(word, 1, MPI_INTEGER, 1 - rank, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Finalize(error)
end program
