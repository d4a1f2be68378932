/* Lists the functions of the MPI library that this adapter is built for. */
#ifndef TPROF_MPI_FUNCTIONS_H
#define TPROF_MPI_FUNCTIONS_H
#include <mpi.h>
#include <stdint.h>

enum function {
#define FUNCTION(name) FUNCTION_##name,
#include "functions.inc"
#undef FUNCTION
    FUNCTIONS
};

/* The library's own functions: real.Send is its PMPI_Send. Never call MPI by name in an adapter,
 * since both MPI_Send and PMPI_Send lead back to the stub. */
extern struct real_functions {
#define FUNCTION(name) __typeof__(PMPI_##name) *name; /* NOLINT: a member's name */
#include "functions.inc"
#undef FUNCTION
} real;

extern const char *const function_names[FUNCTIONS];
extern const uint8_t function_roles[FUNCTIONS]; /* enum tprof_role */

#endif
