#include "mpi/functions.h"

#include <dlfcn.h>

struct real_functions real;

const char *const function_names[FUNCTIONS] = {
#define FUNCTION(name) "MPI_" #name,
#include "functions.inc"
#undef FUNCTION
};

/* The next library in the adapter's own scope is the MPI that it was linked with. A function that
 * is missing there stays NULL; the stub never forwards it. */
__attribute__((constructor)) static void find_real_functions(void)
{
#define FUNCTION(name) real.name = (__typeof__(real.name))dlsym(RTLD_NEXT, "PMPI_" #name);
#include "functions.inc"
#undef FUNCTION
}
