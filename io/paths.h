/* Tells the kernel's own files from those on a disk. */
#ifndef TPROF_IO_PATHS_H
#define TPROF_IO_PATHS_H
#include <stdbool.h>

/* Whether `path` is /proc, /sys or /dev, or lies in one of them. */
bool is_kernel_path(const char *path);

#endif
