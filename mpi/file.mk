MPI_ADAPTER_FILES += mpi/file.c mpi/file.h
MPI_TABLES += mpi/file.table
