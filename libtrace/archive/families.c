#include "libtrace/archive/family.h"

#ifndef HAVE_mpi
#pragma weak mpi_family
#endif
#ifndef HAVE_threads
#pragma weak threads_family
#endif
#ifndef HAVE_io
#pragma weak io_family
#endif
#ifndef HAVE_samples
#pragma weak samples_family
#endif
#ifndef HAVE_memory
#pragma weak memory_family
#endif
#ifndef HAVE_devices
#pragma weak devices_family
#endif

const struct family *const families[TPROF_FAMILIES] = {
    [TPROF_FAMILY_MPI] = &mpi_family,       [TPROF_FAMILY_THREADS] = &threads_family,
    [TPROF_FAMILY_IO] = &io_family,         [TPROF_FAMILY_SAMPLES] = &samples_family,
    [TPROF_FAMILY_MEMORY] = &memory_family, [TPROF_FAMILY_DEVICES] = &devices_family,
};
