/* The streams of definitions that an adapter renews (tprof_define_state in adapter.h). Every
 * function needs the lock. */
#ifndef TPROF_RECORD_RENEWED_H
#define TPROF_RECORD_RENEWED_H

/* stream_flush and stream_forget for the latest stream. */
void renewed_flush(void);
void renewed_forget(void);

/* Deletes the files of the streams. Call it before storage_discard. */
void renewed_discard(void);

#endif
