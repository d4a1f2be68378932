/* The events that adapters record. */
#include "libtrace/record/emit.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"

/* A polling loop may alternate between so many different calls and still be folded. */
#define MAX_FOLDS 8
#define FOLD_WORDS (1 + SPOOL_WORDS(sizeof(struct spool_fold)))

/* A location from before a fork, which the child must not write to, has no stream. */
static inline bool is_usable(const struct tprof_thread *thread)
{
    return LIKELY(thread->stream.header != NULL && LOAD(epoch.value) != 0);
}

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

/* Inlined, and without a struct passed by value: loading one waits for all earlier stores, which
 * after an MPI call include one to another rank's memory. */
static inline __attribute__((always_inline)) void enter(struct tprof_thread *thread,
                                                        uint32_t region, uint32_t base)
{
    thread->entry_start = thread->stream.header->written;
    thread->time_before_entry = thread->stream.header->time;
    if (LIKELY(thread->top != thread->last_frame) || thread_grow_frames(thread)) {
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
    if (region == TPROF_NO_REGION || !is_usable(thread))
        return;

    uintptr_t outer = guard_enter();

    if (UNLIKELY(thread->unrecorded > 0))
        stack_catch_up(thread, thread->time);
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

static inline bool is_frame_of(const struct frame *frame, uint32_t region)
{
    return frame->function == NULL && frame->base == region;
}

void tprof_outlive_caller(struct tprof_thread *thread)
{
    if (thread->top > thread->frames && thread->top->function == NULL)
        thread->top->site = FRAME_OUTLIVES;
}

bool tprof_is_innermost(const struct tprof_thread *thread, uint32_t region)
{
    return is_frame_of(thread->top, region);
}

static __attribute__((noinline)) void leave_slowly(struct tprof_thread *thread, uint32_t region)
{
    const struct frame *frame = thread->top;

    while (!is_frame_of(frame, region) && frame > thread->frames)
        frame--;
    if (frame > thread->frames) {
        /* The helper that ends a phase cannot go on inside it, which is no fault to report. */
        while (frame != thread->top && frame->site == FRAME_OUTLIVES)
            stack_pop(thread, thread->time);
        stack_repair(thread, frame, thread->time);
        stack_pop(thread, thread->time);
    }
}

void tprof_leave(struct tprof_thread *thread, uint32_t region)
{
    if (region == TPROF_NO_REGION || !is_usable(thread))
        return;

    uintptr_t outer = guard_enter();

    if (LIKELY(is_frame_of(thread->top, region) && thread->top > thread->frames &&
               thread->unrecorded == 0 && !metrics_have_counters())) {
        emit(thread, thread->time, SPOOL_REGION_CODE(SPOOL_LEAVE, thread->top->region), NULL, 0);
        thread->top--;
    } else {
        leave_slowly(thread, region);
    }
    guard_leave(outer);
}

/* The fold record of `region` among those that end the stream's buffer, or NULL. */
static struct spool_fold *open_fold(const struct tprof_thread *thread, uint32_t region)
{
    for (uint64_t at = thread->folds_start; at < thread->folds_end; at += FOLD_WORDS) {
        struct spool_fold *fold = (struct spool_fold *)stream_word(&thread->stream, at + 1);

        if (fold->region == region)
            return fold;
    }
    return NULL;
}

/* Takes the entry back, and counts the call in a fold record instead. */
static void fold_call(struct tprof_thread *thread)
{
    const struct frame *frame = thread->top--;
    struct spool_stream *header = thread->stream.header;
    uint64_t ticks = thread->time > frame->start ? thread->time - frame->start : 0;

    stream_commit(&thread->stream, thread->entry_start);
    thread->stream.header->time = thread->time_before_entry;
    if (thread->folds_end != header->written || thread->folds_start < header->spooled)
        thread->folds_start = thread->folds_end = header->written;

    struct spool_fold *fold = open_fold(thread, frame->region);

    if (fold != NULL) {
        fold->calls++;
        fold->ticks += ticks;
        return;
    }
    emit_record(thread, frame->start, SPOOL_FOLD, &(struct spool_fold){frame->region, 1, ticks},
                sizeof *fold);
    /* A time record may have come between, or the run may be full. */
    if (header->written != thread->folds_end + FOLD_WORDS ||
        header->written - thread->folds_start > MAX_FOLDS * FOLD_WORDS)
        thread->folds_start = header->written - FOLD_WORDS;
    thread->folds_end = header->written;
}

void tprof_leave_folded(struct tprof_thread *thread, uint32_t region)
{
    if (region == TPROF_NO_REGION || !is_usable(thread))
        return;

    uintptr_t outer = guard_enter();
    const struct spool_stream *header = thread->stream.header;

    if (is_frame_of(thread->top, region) && header->written == thread->entry_end &&
        thread->entry_start >= header->spooled && thread->entry_start < thread->entry_end &&
        LOAD(recorder.phase) == PHASE_RECORDING)
        fold_call(thread);
    else
        tprof_leave(thread, region);
    thread->entry_end = 0;
    guard_leave(outer);
}

void tprof_record(struct tprof_thread *thread, uint16_t kind, const void *payload, size_t size)
{
    if (!is_usable(thread))
        return;

    uintptr_t outer = guard_enter();

    /* Most of MPI's records are one word, which needs no call of memcpy. */
    if (size == sizeof(uint64_t))
        emit(thread, thread->time, SPOOL_RECORD_CODE(kind, 1), payload, sizeof(uint64_t));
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
    if (UNLIKELY(thread->unrecorded > 0))
        stack_catch_up(thread, thread->time);
    enter(thread, at_site, region);
    guard_leave(outer);
    return thread;
}

void tprof_call_end(struct tprof_thread *thread, uint32_t region)
{
    thread->time = recorder_now();
    tprof_leave(thread, region);
}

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
        observers_tell(OBSERVE_PAUSE_CHANGE);
    recorder_lock();
    if (paused != recorder.is_paused) {
        struct spool_process *header = recorder.header;
        uint64_t time = tprof_stamp(thread);
        uintptr_t outer = guard_enter();

        header->was_paused = true;
        header->paused_ticks += paused ? 0 : time - header->paused_since;
        header->paused_since = paused ? time : 0;
        STORE(recorder.is_paused, paused);
        recorder_new_epoch();
        emit_record(thread, time, paused ? SPOOL_PAUSE : SPOOL_RESUME, NULL, 0);
        if (!paused)
            stack_catch_up(thread, time);
        guard_leave(outer);
    }
    recorder_unlock();
}

void tprof_lose(enum tprof_loss cause, uint64_t events)
{
    struct spool_process *header = LOAD(recorder.header);

    if (header != NULL && LOAD(epoch.value) != 0)
        __atomic_add_fetch(&header->lost[cause], events, __ATOMIC_RELAXED);
}
