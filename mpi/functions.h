/* Lists the MPI functions that this adapter knows. The running library may have fewer, or more. */
#ifndef TPROF_MPI_FUNCTIONS_H
#define TPROF_MPI_FUNCTIONS_H
#include "mpi/abi.h"
#include "mpi/stub/adapter.h"

#include <stdint.h>

enum function {
#define FUNCTION(name, result, parameters) FUNCTION_##name,
#include "functions.inc"
#undef FUNCTION
    KNOWN_FUNCTIONS, /* the others, which only the library has, follow */
    FUNCTIONS = KNOWN_FUNCTIONS + MAX_OTHER_FUNCTIONS
};

/* The library's own functions: real.Send is its PMPI_Send. Never call MPI by name in an adapter,
 * since both MPI_Send and PMPI_Send lead back to the stub. */
extern struct real_functions {
#define FUNCTION(name, result, parameters) result(*name) parameters; /* NOLINT: a declaration */
#include "functions.inc"
#undef FUNCTION
} real;

/* Whether the program has called a function that the adapter does not know. */
extern bool has_called_other_function;

extern const char *function_names[FUNCTIONS];
extern const uint8_t function_roles[FUNCTIONS]; /* enum tprof_role */

#endif
