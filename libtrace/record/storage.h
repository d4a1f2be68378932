/* This process's files in the spool: its header, and a buffer and a spool file for each stream.
 *
 * Normally all of them lie in the process's folder in the result. With --buffer-dir, or if the
 * result is on a network file system, the storage is "node-local": the mapped files, which are the
 * header and the buffers, lie in a private folder on this node instead.
 *
 * A function that returns an int returns minus an errno on failure. */
#ifndef TPROF_RECORD_STORAGE_H
#define TPROF_RECORD_STORAGE_H
#include "common/format/process.h"

#include <stdbool.h>

/* Chooses where the mapped files go, and moves recorder.header into its file. Needs the lock. */
int storage_open(void);

bool storage_is_node_local(void);

/* If the storage is node-local, copies the header into the result, where other nodes can read it.
 * Call it after an important change to the header. */
void storage_copy_header(void);

/* Maps a buffer of space_buffer_size() bytes for a stream. The buffer's header is all zeros. */
int storage_map_buffer(uint32_t stream, struct spool_stream **buffer);

/* Takes back the buffer of a stream that has ended, and with it the buffer's file. */
void storage_return_buffer(uint32_t stream, struct spool_stream *buffer);

/* Opens or creates the file N.`suffix` of a stream, and returns the descriptor. */
int storage_open_file(uint32_t stream, const char *suffix);
int storage_rename_file(uint32_t stream, const char *from, const char *to);

/* Deletes the files of one stream. Needs the lock. */
void storage_discard_stream(uint32_t stream);

/* Deletes all files of this process, which the archive turns out not to need. */
void storage_discard(void);

/* In the child of a fork, unmaps the parent's header and spare buffers. Needs the lock. */
void storage_forget(void);

#endif
