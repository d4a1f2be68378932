"""Calls Open MPI through the addresses that dlsym gives."""
import ctypes

mpi = ctypes.CDLL("libmpi.so.40", ctypes.RTLD_GLOBAL)
world = ctypes.byref(ctypes.c_char.in_dll(mpi, "ompi_mpi_comm_world"))
mpi.MPI_Init(None, None)
mpi.MPI_Barrier(world)
mpi.MPI_Finalize()
print(hasattr(mpi, "MPI_Bcast_c"))
