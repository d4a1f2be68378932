/* The mpi.h of the adapter's ABI, made fit for every library with that ABI. */
#ifndef TPROF_MPI_ABI_H
#define TPROF_MPI_ABI_H
#include <mpi.h>
#include <stdbool.h>

#ifdef OMPI_PREDEFINED_GLOBAL
#define HAS_OPEN_MPI_ABI 1

/* Open MPI's handles are addresses in the library. The adapter is not linked with that, since it
 * may have any name, so it looks up those that it uses. */
#define EACH_PREDEFINED(HANDLE)                                                                    \
    HANDLE(ompi_mpi_byte)                                                                          \
    HANDLE(ompi_mpi_comm_null)                                                                     \
    HANDLE(ompi_mpi_comm_self)                                                                     \
    HANDLE(ompi_mpi_comm_world)                                                                    \
    HANDLE(ompi_mpi_datatype_null)                                                                 \
    HANDLE(ompi_mpi_group_null)                                                                    \
    HANDLE(ompi_mpi_op_no_op)                                                                      \
    HANDLE(ompi_request_null)

extern __attribute__((visibility("hidden"))) struct predefined {
#define HANDLE(name) void *name; /* NOLINT: a member's name */
    EACH_PREDEFINED(HANDLE)
#undef HANDLE
} predefined;

#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)predefined.global)
#endif

/* The types that newer.table needs, as the later releases define them. */
#ifndef MPI_SESSION_NULL
#ifdef HAS_OPEN_MPI_ABI
typedef struct ompi_instance_t *MPI_Session;
#else
typedef int MPI_Session;
#endif
typedef void MPI_Session_errhandler_function(MPI_Session *, int *, ...);
#endif

/* Finds the predefined handles of `library`, which is from dlopen. False if one is missing. */
bool abi_start(void *library);

#endif
