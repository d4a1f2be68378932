/* This process's files: where they lie, how much they may take, and what happens when they can't.
 * A failure is minus an errno. */
#ifndef TPROF_RECORD_STORAGE_H
#define TPROF_RECORD_STORAGE_H
#include "common/format/process.h"

#include <stdbool.h>
#include <stddef.h>

/* Chooses the buffers' place and size, and moves recorder.header into its file. */
int storage_open(void);
/* Lets go of the header's file, in the child of a fork. */
void storage_forget(void);

size_t storage_buffer_size(void);

/* Maps a preallocated file, so that storing to it cannot fail later. Its header is zeros. */
int storage_map_buffer(const char *name, struct spool_stream **buffer);
/* Takes the mapping back, and the file from its name. */
void storage_return_buffer(const char *name, struct spool_stream *buffer);
/* Opens a file in the process's folder to write a stream of so many `words`. */
int storage_open_file(const char *name, uint64_t words);
/* Deletes all files of a process that the archive does not need. */
void storage_discard(void);

/* Whether the mapped files lie on this node, apart from the result. */
bool storage_is_split(void);
/* Then the result needs a copy of the header whenever that changes much. */
void storage_share_header(void);

/* Takes room for `size` more bytes of events, or stops the recording. */
bool storage_take(size_t size);
void storage_give_back(size_t size);

/* Stops recording in this process and warns, once for the whole run. */
void storage_stop(enum spool_stop why, int error);

#endif
