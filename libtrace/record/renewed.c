#include "libtrace/record/renewed.h"

#include "common/format/layout.h"
#include "libtrace/adapter.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/stream.h"

static struct stream latest;
static uint32_t renewals;

void tprof_define_state(uint16_t kind, const void *head, size_t head_size, const void *tail,
                        size_t tail_size)
{
    recorder_lock();
    if (renewals == 0)
        tprof_define(kind, head, head_size, tail, tail_size);
    else
        define_in(&latest, kind, head, head_size, tail, tail_size);
    recorder_unlock();
}

/* The stream that ends here stays until the next renewal, so that a death or a reader in the middle
 * of this one still finds a whole state. No number is used twice, so no reader mixes two streams.
 */
static void renew(void *is_done)
{
    if (recorder.phase != PHASE_RECORDING || !tprof_is_over_room())
        return;

    uint64_t now = recorder_now();

    stream_close(&latest, now);
    if (recorder.phase != PHASE_RECORDING)
        return;
    if (renewals >= 2)
        storage_discard_stream(SPOOL_FIRST_RENEWED_STREAM + renewals - 2);
    *(bool *)is_done =
        stream_open(&latest, SPOOL_FIRST_RENEWED_STREAM + renewals++, SPOOL_DEFINITIONS, now);
}

bool tprof_renew_state(void)
{
    bool is_done = false;

    call_locked(renew, &is_done);
    return is_done;
}

void renewed_flush(void)
{
    if (latest.header != NULL && stream_buffered_words(&latest) > 0)
        stream_flush(&latest);
}

void renewed_forget(void)
{
    stream_forget(&latest);
    renewals = 0;
}

void renewed_discard(void)
{
    for (uint32_t back = 1; back <= 2 && back <= renewals; back++)
        storage_discard_stream(SPOOL_FIRST_RENEWED_STREAM + renewals - back);
}
