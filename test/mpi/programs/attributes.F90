! Uses attributes and an error handler, whose callbacks call MPI and write a file of 7 bytes.
module callbacks
#ifdef USE_MPI_F08
    use mpi_f08
#define HANDLE(name) type(name)
#else
    use mpi
#define HANDLE(name) integer
#endif
    implicit none
contains
    subroutine on_delete(comm, key, value, extra, error)
        HANDLE(MPI_Comm) :: comm
        integer :: key, error
        integer(kind=MPI_ADDRESS_KIND) :: value, extra

        open (10, file='deleted.txt')
        write (10, '(a)') 'delete'
        close (10)
        call MPI_Barrier(MPI_COMM_WORLD, error)
    end subroutine

    subroutine on_error(comm, code)
        HANDLE(MPI_Comm) :: comm
        integer :: code, error

        call MPI_Barrier(MPI_COMM_WORLD, error)
    end subroutine
end module

program attributes
    use callbacks
    implicit none
    HANDLE(MPI_Errhandler) :: handler
    integer :: key, error
    integer(kind=MPI_ADDRESS_KIND) :: value = 42, extra = 0, found = 0
    logical :: flag

    call MPI_Init(error)
    call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, key, extra, error)
    call MPI_Comm_set_attr(MPI_COMM_SELF, key, value, error)
    call MPI_Comm_get_attr(MPI_COMM_SELF, key, found, flag, error)
    call MPI_Comm_create_errhandler(on_error, handler, error)
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler, error)
    call MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER, error)
    call MPI_Finalize(error)
    print '(i0)', found
end program
