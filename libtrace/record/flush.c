#include "libtrace/record/flush.h"

#include "common/format/watch.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/renewed.h"
#include "libtrace/record/storage.h"

struct cost {
    uint64_t ticks, words;
};

/* Brings up to date what the converter needs besides the events, should the process be killed. */
static void flush_process_state(void)
{
    recorder.header->last = clock_anchor(recorder.is_monotonic);
    /* Mapped files in the result are always current, but node-local ones may be out of reach. */
    if (storage_is_node_local()) {
        definitions_flush();
        renewed_flush();
        storage_copy_header();
    }
}

static void count_flush(void *argument)
{
    const struct cost *cost = argument;

    recorder.header->flush_ticks += cost->ticks;
    recorder.header->flushed_words += cost->words;
    flush_process_state();
}

bool flush_location(struct tprof_thread *location)
{
    uint64_t words = stream_buffered_words(&location->stream), start = recorder_now();

    if (!stream_flush(&location->stream))
        return false;
    call_locked(count_flush, &(struct cost){recorder_now() - start, words});
    return true;
}

void flush_first_definitions(void)
{
    recorder.header->last = clock_anchor(recorder.is_monotonic);
    if (storage_is_node_local() &&
        ((struct spool_process_file *)recorder.header)->pulse.watcher_pid == 0)
        definitions_flush();
}
