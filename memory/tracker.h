/* Tracks the allocations of all threads, and stores the heap's state in the spool. Nothing here
 * changes errno. */
#ifndef TPROF_MEMORY_TRACKER_H
#define TPROF_MEMORY_TRACKER_H
#include "libtrace/adapter.h"
#include "memory/blocks.h"

/* Returns false, with nothing to end, if the heap is not tracked or the allocator was called by
 * the recorder, by an adapter or by itself. The other functions belong between these two. */
bool tracker_begin(void);
void tracker_end(void);

/* Call this straight from the wrapper, where the recorded stack starts. `address` may be NULL. */
void tracker_allocated(const void *address, size_t size);

/* The address that this thread last passed to tracker_allocated. Anyone may clear it. */
extern TPROF_THREAD_LOCAL const void *tracker_last_block;

/* Call it before the block is released: afterwards another thread may have the address. */
struct heap_block tracker_releasing(const void *address);
/* Puts back a block that was not released after all. */
void tracker_restore(struct heap_block block);

#endif
