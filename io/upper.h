/* What the I/O adapter offers to the adapter of a layer above it, such as MPI-IO. */
#ifndef TPROF_IO_UPPER_H
#define TPROF_IO_UPPER_H
#include "libtrace/adapter.h"

struct tprof_io_upper {
    uint32_t handle;
    const char *name; /* as the program gave it, perhaps after a prefix such as "ufs:" */
};

/* Says which file this thread's upper layer is working on, or NULL. If the MPI library opens that
 * file meanwhile, the descriptor is recorded below `upper->handle`; its other files are its own.
 * Weak, so that an upper adapter also loads where this one is absent. */
TPROF_EXPORT void tprof_io_set_upper(const struct tprof_io_upper *upper) __attribute__((weak));

#endif
