#include "mpi/stub/identify.h"

/* Returns the name that m4/mpi.m4 has for the module's ABI, or NULL. A name such as libmpi.so.12
 * says little, and each of Cray's builds has another, so this goes by what the module defines. */
static const char *abi_of(const struct module *module)
{
    /* The adapter needs this function of MPI 3. */
    if (module_function(module, "PMPI_Type_size_x") == NULL)
        return NULL;
    /* These two are what mpi.h has for MPI_COMM_WORLD and for MPI_COMM_DUP_FN. */
    if (module_has_object(module, "ompi_mpi_comm_world"))
        return "openmpi";
    if (module_function(module, "MPIR_Dup_fn") != NULL)
        return "mpich";
    /* Every library of MPI 5 has the first, but the standard ABI has no conversions for Fortran. */
    if (module_function(module, "PMPI_Abi_get_version") != NULL &&
        module_function(module, "PMPI_Status_f2c") == NULL)
        return "standard";
    return NULL;
}

bool module_is_library(const struct module *module, const struct library *library)
{
    if (module->path[0] == '\0')
        return false;
    if (library->kind != LIBRARY_MPI)
        return module_function(module, library->mark) != NULL;

    /* An adapter for none of those ABIs is named after its library. */
    const char *abi = is_same_text(library->abi, library->mark) ? NULL : abi_of(module);

    return abi != NULL ? is_same_text(abi, library->abi) : module_has_soname(module, library->mark);
}
