/* Keeping the heap's books for all threads, and storing them. Nothing here changes errno. */
#ifndef TPROF_MEMORY_TRACKER_H
#define TPROF_MEMORY_TRACKER_H
#include "memory/blocks.h"

/* Returns false, with nothing to end, if the heap is not tracked or the allocator was called by
 * the recorder, by an adapter or by itself. The other functions belong between these two. */
bool tracker_begin(void);
void tracker_end(void);

/* Call it straight from the wrapper. `address` may be NULL. */
void tracker_allocated(const void *address, size_t size);

/* Call it before the block is released: afterwards another thread may have the address. */
struct block tracker_releasing(const void *address);
/* For a block that stays after all. */
void tracker_restore(struct block block);

#endif
