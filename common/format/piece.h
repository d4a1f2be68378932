/* The files of a stream that has too many events to keep them all.
 *
 * N.spool then has only the stream's beginning, and may end anywhere. Four more files are each a
 * sequence of "pieces":
 *
 *   N.totals           one piece for each finished slice (totals.h), which is its words. Early
 *                      ones are joined from time to time.
 *   N.windows          the events of the windows. A window's first piece has a state.
 *   N.tail0, N.tail1   each has a "checkpoint", and then one piece for each buffer since. They are
 *                      overwritten in turn, so the pieces end where `first_word` does not follow.
 *
 * A "state" is a sequence of events that says where the stream stands: it enters the open calls and
 * scopes, gives the counts of messages and the like, and ends with SPOOL_STATE_END. After it, the
 * events from `first_word` on can be summed or converted without those before them.
 *
 * A checkpoint has a state, and as its words the slice that is not finished yet. With the pieces of
 * N.totals up to its own count of `slices`, it has the sums of all events before `first_word`. So
 * one checkpoint, the pieces after it and the buffer have each event exactly once. */
#ifndef TPROF_FORMAT_PIECE_H
#define TPROF_FORMAT_PIECE_H
#include "common/format/pack.h"

#include <stdbool.h>

#define PIECES_TOTALS "totals"
#define PIECES_WINDOWS "windows"
#define PIECES_TAIL(half) ((half) == 0 ? "tail0" : "tail1")
#define PIECES_DRAFT "draft" /* the next N.windows or N.totals, while it is written */
/* What follows "N." in the names of all of a stream's files but its buffer. */
#define STREAM_SUFFIXES "spool", PIECES_TOTALS, PIECES_WINDOWS, "tail0", "tail1", PIECES_DRAFT

/* The state and the words follow it, each packed (pack.h), and then zeros up to a whole word. */
struct piece {
    uint64_t check; /* of all that follows, so that a piece which is half written is not used */
    uint64_t size;  /* in bytes, with this header */
    uint64_t state_words, words;
    uint64_t first_word; /* the place of its events in the stream */
    uint64_t begin, end; /* of a window: it has all events between these times */
    uint64_t window;     /* the position (schedule.h) at which its window began */
    uint64_t slices;     /* how many its stream has finished, up to this checkpoint or slice */
};

static inline size_t piece_bound(const struct piece *head)
{
    return sizeof *head + PACK_BOUND(head->state_words) + PACK_BOUND(head->words) + 8;
}

/* Writes a piece of at most piece_bound bytes, and returns its size. */
size_t piece_write(const struct piece *head, const uint64_t *state, const uint64_t *words,
                   struct piece *into);

/* What `check` must be for the `size` bytes of a piece. */
uint64_t piece_check(const struct piece *piece);

/* Whether the `size` bytes at `piece` begin with a whole piece. */
bool piece_is_whole(const struct piece *piece, size_t size);

/* Unpacks the state and then the words of a whole piece. `into` has room for both and for
 * PACK_BLOCK more. Returns false if they are damaged. */
bool piece_read(const struct piece *piece, uint64_t *into);

#endif
