# What each MPI's adapter is built from.
MPI_ADAPTER_SOURCES =
include mpi/file.mk

if HAVE_MPI
LINT_CPPFLAGS += -isystem $(MPI_INCLUDE)
endif
