#include "mpi/functions.h"

#include "mpi/stub/adapter.h"

struct real_functions real;

const char *const function_names[FUNCTIONS] = {
#define FUNCTION(name) "MPI_" #name,
#include "functions.inc"
#undef FUNCTION
};

/* A function that the loaded library lacks stays NULL, and no call of it can reach the adapter. */
void tprof_mpi_adapter_start(const struct forwarder *functions)
{
#define FUNCTION(name) real.name = (__typeof__(real.name))functions[FUNCTION_##name].original;
#include "functions.inc"
#undef FUNCTION
}
