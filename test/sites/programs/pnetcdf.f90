! Creates a file through PnetCDF's Fortran interface.
program creates
    use mpi
    implicit none
    integer, external :: nfmpi_create, nfmpi_close
    integer :: file, error

    call MPI_Init(error)
    if (nfmpi_create(MPI_COMM_WORLD, "out.nc", 0, MPI_INFO_NULL, file) /= 0) error stop ! CREATES
    if (nfmpi_close(file) /= 0) error stop
    call MPI_Finalize(error)
end program
