/* The table of all families. */
#include "tools/convert/families/family.h"

const struct family *const families[TPROF_FAMILIES] = {
    [TPROF_FAMILY_MPI] = &mpi_family,       [TPROF_FAMILY_THREADS] = &threads_family,
    [TPROF_FAMILY_IO] = &io_family,         [TPROF_FAMILY_SAMPLES] = &samples_family,
    [TPROF_FAMILY_MEMORY] = &memory_family, [TPROF_FAMILY_DEVICES] = &devices_family,
};
