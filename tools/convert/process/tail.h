/* The tail of a stream that the recorder has cut (common/format/piece.h): a checkpoint, and all
 * events since. A live process overwrites its tail all the time, so that is copied first of all. */
#ifndef TPROF_CONVERT_TAIL_H
#define TPROF_CONVERT_TAIL_H
#include "tools/convert/process/pieces.h"
#include "tools/convert/process/spool_files.h"

struct tail {
    struct spool_stream header;
    piece_list checkpoint; /* one piece; none if both are damaged */
    ARRAY(uint64_t) events;
    bool is_damaged; /* the events end before the stream does */
};

/* Whether the stream has a tail by now. */
bool tail_exists(const struct spool_files *files, uint32_t stream);

/* Returns NULL if the stream is whole. */
struct tail *tail_read(const struct spool_files *files, uint32_t stream);
void tail_free(struct tail *tail);

static inline const struct piece *tail_checkpoint(const struct tail *tail)
{
    return tail != NULL && tail->checkpoint.count > 0 ? (const void *)tail->checkpoint.items : NULL;
}

#endif
