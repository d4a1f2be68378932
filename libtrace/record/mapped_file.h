/* The files that this process maps: its header and its streams' buffers. They lie in the header's
 * `local_folder` if it names one, and else in the process's folder in the result.
 * Every function needs the lock. */
#ifndef TPROF_RECORD_MAPPED_FILE_H
#define TPROF_RECORD_MAPPED_FILE_H
#include <stdbool.h>
#include <stddef.h>

/* Creates a file of `size` zeros and maps it. Its disk blocks are allocated now, so that a full
 * disk is an error here and never a SIGBUS later. Returns 0, or minus an errno. */
int mapped_file_create(const char *name, size_t size, void **mapping);

/* Neither of these touches the mapping. */
bool mapped_file_rename(const char *from, const char *to);
void mapped_file_remove(const char *name);

#endif
