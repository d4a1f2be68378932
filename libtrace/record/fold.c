/* Folding: a call that did nothing, such as a failed poll, is added to a count and a sum of time
 * (struct spool_fold) in place of its two events. While no other event comes between, further such
 * calls only update these records in the buffer, so a polling loop takes no room. */
#include "libtrace/record/emit.h"

/* A polling loop may alternate between this many different calls and still be folded. */
#define MAX_FOLDS 8
#define FOLD_WORDS (1 + SPOOL_WORDS(sizeof(struct spool_fold)))

/* Returns the record for `region` in the run of fold records that ends the buffer, or NULL. */
static struct spool_fold *find_fold(const struct tprof_thread *thread, uint32_t region)
{
    for (uint64_t at = thread->folds_start; at < thread->folds_end; at += FOLD_WORDS) {
        struct spool_fold *fold = (struct spool_fold *)stream_word(&thread->stream, at + 1);

        if (fold->region == region)
            return fold;
    }
    return NULL;
}

/* Removes the top frame's entry from the buffer, and counts the call in a fold record instead. */
static void fold_call(struct tprof_thread *thread)
{
    const struct frame *frame = thread->top--;
    struct spool_stream *header = thread->stream.header;
    uint64_t ticks = thread->time > frame->start ? thread->time - frame->start : 0;

    stream_commit(&thread->stream, thread->entry_start);
    thread->stream.header->time = thread->time_before_entry;
    if (thread->folds_end != header->written || thread->folds_start < header->spooled)
        thread->folds_start = thread->folds_end = header->written;

    struct spool_fold *fold = find_fold(thread, frame->region);

    if (fold != NULL) {
        fold->calls++;
        fold->ticks += ticks;
        return;
    }
    emit_record(thread, frame->start, SPOOL_FOLD, &(struct spool_fold){frame->region, 1, ticks},
                sizeof *fold);
    /* The new record starts a new run if a time record came before it, or if the run is full. */
    if (header->written != thread->folds_end + FOLD_WORDS ||
        header->written - thread->folds_start > MAX_FOLDS * FOLD_WORDS)
        thread->folds_start = header->written - FOLD_WORDS;
    thread->folds_end = header->written;
}

void tprof_leave_folded(struct tprof_thread *thread, uint32_t region)
{
    if (region == TPROF_NO_REGION || !location_is_writable(thread))
        return;

    uintptr_t outer = guard_enter();
    const struct spool_stream *header = thread->stream.header;

    /* The entry can be taken back only if it is the last event, and still in the buffer. */
    if (frame_is_of_region(thread->top, region) && header->written == thread->entry_end &&
        thread->entry_start >= header->spooled && thread->entry_start < thread->entry_end &&
        LOAD(recorder.phase) == PHASE_RECORDING)
        fold_call(thread);
    else
        tprof_leave(thread, region);
    thread->entry_end = 0;
    guard_leave(outer);
}
