/* Saving a process's node-local files in the result, which other hosts can reach and which outlasts
 * the job. common/format/watch.h describes the copy. */
#ifndef TPROF_WATCH_BUFFERS_H
#define TPROF_WATCH_BUFFERS_H
#include "common/base/alloc.h"
#include "common/format/watch.h"

#include <stdbool.h>

/* A slot of the copy. Its buffer is held open, so that it outlasts the emptying of its folder. */
struct saved_buffer {
    int fd; /* -1 if the slot is free */
    uint32_t stream;
    uint64_t begin_time;         /* tells the stream from a later one that takes over its file */
    struct spool_stream in_copy; /* its header as the slot has it */
    uint64_t *words;             /* those that `in_copy` counts */
};

struct buffers {
    int copy; /* the file `process` in the result; 0 until it is opened */
    uint32_t slot_size;
    uint32_t streams_seen; /* how many the process had begun when its folder was last listed */
    ARRAY(struct saved_buffer) slots;
};

/* Brings the copy in the process's `folder` up to date. `header_fd` is its node-local header, and
 * `file` has the same with the pulse. Call buffers_save_pulse afterwards. Returns whether the
 * program has ended and the copy has all of it. */
bool buffers_save(struct buffers *buffers, const char *folder, int header_fd,
                  const struct spool_process_file *file, bool is_gone);

/* The header is written too if the process is gone. Until then, that is the process's own task. */
void buffers_save_pulse(const struct buffers *buffers, const struct spool_process_file *file,
                        bool is_gone);

void buffers_free(struct buffers *buffers);

#endif
