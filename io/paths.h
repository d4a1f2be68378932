/* Gives an id to each path that a metadata call names. A path is stored as the program wrote it,
 * with the id of the folder that it is relative to; the converter makes it absolute. Only a new
 * path takes the recorder's lock. Nothing here changes errno. */
#ifndef TPROF_IO_PATHS_H
#define TPROF_IO_PATHS_H
#include <stdbool.h>
#include <stdint.h>

/* Whether `path` is /proc, /sys or /dev, or lies in one of them. */
bool is_kernel_path(const char *path);

/* `folder` is IO_NO_PATH for an absolute path. Returns IO_NO_PATH if `path` is too long for the
 * kernel, or if the ids have run out. Call it only while tprof_thread is not NULL. */
uint32_t path_id(uint32_t folder, const char *path);

/* For a forked child, in which the parent's definitions do not exist. */
void paths_forget(void);

#endif
