/* Pausing and resuming the recording of the whole process. */
#include "libtrace/record/detail.h"
#include "libtrace/record/emit.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/shadow_stack.h"

bool tprof_is_paused(void)
{
    return LOAD(recorder.is_paused);
}

void tprof_set_paused(bool paused)
{
    struct tprof_thread *thread = tprof_thread();

    if (thread == NULL)
        return;
    if (paused != tprof_is_paused())
        observers_notify(OBSERVE_PAUSE_CHANGE);
    recorder_lock();
    if (paused != recorder.is_paused) {
        struct spool_process *header = recorder.header;
        uint64_t time = tprof_stamp(thread);
        uintptr_t outer = guard_enter();

        thread->has_paused = paused;
        header->was_paused = true;
        header->paused_ticks += paused ? 0 : time - header->paused_since;
        header->paused_since = paused ? time : 0;
        STORE(recorder.is_paused, paused);
        recorder_new_epoch();
        emit_record(thread, time, paused ? SPOOL_PAUSE : SPOOL_RESUME, NULL, 0);
        detail_mark(paused ? EDGE_PAUSE : EDGE_RESUME, time);
        if (!paused)
            stack_emit_unrecorded(thread, time);
        guard_leave(outer);
    }
    recorder_unlock();
}
