/* The events that adapters record: entries, exits and records. */
#include "libtrace/record/emit.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"

uint64_t tprof_stamp(struct tprof_thread *thread)
{
    return thread->time = recorder_now();
}

void tprof_stamp_at(struct tprof_thread *thread, uint64_t time)
{
    thread->time = time;
}

static inline uint32_t region_from(uint32_t region, const void *site)
{
    uint32_t at_site = site != NULL ? region_of_site(region, site) : region;

    return at_site != TPROF_NO_REGION ? at_site : region;
}

uint32_t tprof_region_from(uint32_t region, const void *site)
{
    uintptr_t outer = guard_enter();
    uint32_t at_site = region_from(region, site);

    guard_leave(outer);
    return at_site;
}

/* This is stack_push for an adapter's region. It is inlined, and takes no struct by value, because
 * loading a struct waits for all earlier stores. After an MPI call those include a slow one to
 * another rank's memory. */
ALWAYS_INLINE void enter(struct tprof_thread *thread, uint32_t region, uint32_t base)
{
    thread->entry_start = thread->stream.header->written;
    thread->time_before_entry = thread->stream.header->time;
    if (LIKELY(thread->top != thread->last_frame) || location_grow_frames(thread)) {
        if (UNLIKELY(metrics_have_counters()))
            metrics_record_counters(thread, thread->time);
        thread->top[1] =
            (struct frame){NULL, thread->top->stack_pointer, NULL, thread->time, region, base};
        thread->top++;
        emit(thread, thread->time, SPOOL_REGION_CODE(SPOOL_ENTER, region), NULL, 0);
    }
    thread->entry_end = thread->stream.header->written;
}

void tprof_enter_from(struct tprof_thread *thread, uint32_t region, uint64_t calls,
                      const void *site)
{
    if (region == TPROF_NO_REGION || !location_is_writable(thread))
        return;

    uintptr_t outer = guard_enter();

    if (UNLIKELY(thread->unrecorded_frames > 0))
        stack_emit_unrecorded(thread, thread->time);
    if (calls != 1)
        emit_record(thread, thread->time, SPOOL_CALLS, &calls, sizeof calls);
    enter(thread, region_from(region, site), region);
    guard_leave(outer);
}

void tprof_enter_counted(struct tprof_thread *thread, uint32_t region, uint64_t calls)
{
    tprof_enter_from(thread, region, calls, NULL);
}

void tprof_enter(struct tprof_thread *thread, uint32_t region)
{
    tprof_enter_from(thread, region, 1, NULL);
}

bool tprof_is_innermost(const struct tprof_thread *thread, uint32_t region)
{
    return frame_is_of_region(thread->top, region);
}

NEVER_INLINE void leave_slowly(struct tprof_thread *thread, uint32_t region)
{
    const struct frame *frame = thread->top;

    while (!frame_is_of_region(frame, region) && frame > thread->frames)
        frame--;
    if (frame > thread->frames) {
        /* A function that ends its caller's phase is closed with that phase. Since nothing went
         * wrong, it is not counted as a repair. */
        while (frame != thread->top && frame->site == FRAME_OUTLIVES)
            stack_pop(thread, thread->time);
        stack_repair(thread, frame, thread->time);
        stack_pop(thread, thread->time);
    }
}

void tprof_leave(struct tprof_thread *thread, uint32_t region)
{
    if (region == TPROF_NO_REGION || !location_is_writable(thread))
        return;

    uintptr_t outer = guard_enter();

    if (LIKELY(frame_is_of_region(thread->top, region) && thread->top > thread->frames &&
               thread->unrecorded_frames == 0 && !metrics_have_counters())) {
        emit(thread, thread->time, SPOOL_REGION_CODE(SPOOL_LEAVE, thread->top->region), NULL, 0);
        thread->top--;
    } else {
        leave_slowly(thread, region);
    }
    guard_leave(outer);
}

void tprof_record(struct tprof_thread *thread, uint16_t kind, const void *payload, size_t size)
{
    if (!location_is_writable(thread))
        return;

    uintptr_t outer = guard_enter();

    /* Most of MPI's records are one word or two, which need no loop. */
    if (size == sizeof(uint64_t))
        emit(thread, thread->time, SPOOL_RECORD_CODE(kind, 1), payload, sizeof(uint64_t));
    else if (size == 2 * sizeof(uint64_t))
        emit(thread, thread->time, SPOOL_RECORD_CODE(kind, 2), payload, 2 * sizeof(uint64_t));
    else if (size <= TPROF_MAX_PAYLOAD)
        emit_record(thread, thread->time, kind, payload, size);
    else
        tprof_lose(TPROF_LOSS_LIMIT, 1);
    guard_leave(outer);
}

struct tprof_thread *tprof_call_begin(uint32_t region, const void *site)
{
    struct tprof_thread *thread = thread_current(2);

    if (thread == NULL || region == TPROF_NO_REGION || UNLIKELY(LOAD(recorder.is_paused)))
        return NULL;

    uintptr_t outer = guard_enter();
    uint32_t at_site = region_from(region, site);

    thread->time = recorder_now();
    if (UNLIKELY(thread->unrecorded_frames > 0))
        stack_emit_unrecorded(thread, thread->time);
    enter(thread, at_site, region);
    guard_leave(outer);
    return thread;
}

void tprof_call_end(struct tprof_thread *thread, uint32_t region)
{
    thread->time = recorder_now();
    tprof_leave(thread, region);
}

struct spool_standing *tprof_standing_enter(struct tprof_thread *thread)
{
    struct spool_standing *standing = &thread->stream.header->standing;

    standing->entered = thread->time;
    standing->region = thread->top->region;
    standing->blocked_at = 0;
    return standing;
}

void tprof_standing_block(const void *site)
{
    struct tprof_thread *thread =
        this_thread.location != NULL && tprof_mpi_context == TPROF_OUTSIDE_MPI ? thread_current(0)
                                                                               : NULL;

    if (thread != NULL && thread->stream.header->standing.entered != 0)
        thread->stream.header->standing.blocked_at = site != NULL ? tprof_code_address(site) : 0;
}

void tprof_lose(enum tprof_loss cause, uint64_t events)
{
    struct spool_process *header = LOAD(recorder.header);

    if (header != NULL && LOAD(epoch.value) != 0)
        __atomic_add_fetch(&header->lost[cause], events, __ATOMIC_RELAXED);
}

static void set_pending(uint32_t region, uint64_t since)
{
    struct tprof_thread *thread = this_thread.location != NULL ? thread_current(0) : NULL;

    if (thread != NULL) {
        thread->stream.header->pending_region = region;
        STORE(thread->stream.header->pending_since, since);
    }
}

void tprof_pending_begin(uint32_t region, uint64_t start)
{
    if (!LOAD(recorder.is_paused))
        set_pending(region, start);
}

void tprof_pending_end(void)
{
    set_pending(TPROF_NO_REGION, 0);
}
