#include "libtrace/record/flush.h"

#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/storage.h"

bool flush_location(struct tprof_thread *location)
{
    uint64_t words = stream_buffered_words(&location->stream), start = recorder_now();

    if (!stream_flush(&location->stream))
        return false;

    uint64_t took = recorder_now() - start;

    recorder_lock();
    recorder.header->flush_ticks += took;
    recorder.header->flushed_words += words;
    flush_process_state();
    recorder_unlock();
    return true;
}

void flush_process_state(void)
{
    recorder.header->last = clock_anchor(recorder.is_monotonic);
    /* Mapped files in the result are always current, but node-local ones may be out of reach. */
    if (storage_is_node_local()) {
        definitions_flush();
        storage_copy_header();
    }
}
