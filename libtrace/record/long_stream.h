/* What is kept of a stream beside its events: the totals of all of them and, once its process is
 * over its room (detail.h), its windows and its end. common/format/piece.h describes the files.
 *
 * A stream is "cut" from the first buffer on that does not go to N.spool. These functions run
 * within a flush, and return 0 or minus an errno. */
#ifndef TPROF_RECORD_LONG_STREAM_H
#define TPROF_RECORD_LONG_STREAM_H
#include "libtrace/record/detail.h"
#include "libtrace/record/stream.h"

/* Returns NULL if there is no memory. */
struct long_stream *long_stream_new(const struct stream *stream);
void long_stream_free(struct long_stream *state);

bool long_stream_is_cut(const struct long_stream *state);

/* Sums the events of N.spool, if they have had no sums because all were to be kept. */
int long_stream_catch_up(struct long_stream *state, const struct stream *stream);

/* Stores the buffered events in the tail, after a checkpoint if one is due. */
int long_stream_store(struct long_stream *state, const struct stream *stream,
                      const struct detail_plan *plan);

/* Sums the buffered events once they are stored, and keeps those of windows. */
int long_stream_sum(struct long_stream *state, const struct stream *stream,
                    const struct detail_plan *plan);

/* Shortens N.spool to the room that the windows and the end leave, and gives up what was held in
 * reserve. Returns whether that has freed any of the disk. */
bool long_stream_trim(struct long_stream *state, const struct stream *stream,
                      const struct detail_plan *plan);

#endif
