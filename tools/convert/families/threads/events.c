#include "tools/convert/families/threads/events.h"

#include "tools/convert/families/threads/locks.h"
#include "tools/convert/families/threads/openmp.h"

#include <stdlib.h>

struct threads_converter {
    struct conversion *conversion;
    struct teams teams;
    struct locks locks;
    struct intern tasks;     /* see openmp_convert_task */
    struct intern joined;    /* the numbers of the POSIX threads that someone waits for */
    bool may_be_joined;      /* so may any other */
    struct intern shared;    /* the numbers of the streams that have several threads */
    OTF2_CommRef posix_comm; /* made on first use */
};

/* What a POSIX thread keeps in its scope's data. */
enum {
    THREAD_COMM,
    THREAD_NUMBER
};

static void close_posix_thread(struct timeline *timeline, const struct open_scope *thread)
{
    timeline->has_thread = false;
    OTF2_EvtWriter_ThreadEnd(timeline->writer, NULL, timeline->time, thread->data[THREAD_COMM],
                             thread->data[THREAD_NUMBER]);
}

static void convert_posix_thread(struct threads_converter *converter, struct timeline *timeline,
                                 uint16_t kind, uint64_t number)
{
    OTF2_CommRef comm;
    uint32_t unused;

    if (converter->posix_comm == OTF2_UNDEFINED_COMM)
        converter->posix_comm = converter->conversion->header.ids[TPROF_ID_COMM]++;
    comm = converter->posix_comm;
    if (kind == THREADS_CREATE) {
        OTF2_EvtWriter_ThreadCreate(timeline->writer, NULL, timeline->time, comm, number);
    } else if (kind == THREADS_WAIT) {
        OTF2_EvtWriter_ThreadWait(timeline->writer, NULL, timeline->time, comm, number);
    } else {
        /* The stream's previous thread may have ended in a gap. */
        if (timeline->has_thread)
            timeline_close_to(timeline, 0);
        OTF2_EvtWriter_ThreadBegin(timeline->writer, NULL, timeline->time, comm, number);
        locks_forget_held(&converter->locks);
        if (!converter->may_be_joined &&
            !intern_find(&converter->joined, &number, sizeof number, &unused))
            number = OTF2_UNDEFINED_UINT64;
        timeline->has_thread = timeline->scopes.count == 0;
        timeline_open(timeline, (struct open_scope){close_posix_thread, {comm, number}});
    }
}

static size_t payload_size(uint16_t kind)
{
    switch (kind) {
    case THREADS_JOIN:
    case THREADS_TEAM_END:
    case THREADS_TASK_SUSPEND:
    case THREADS_TASK_FINISH:
        return 0;
    case THREADS_TEAM_BEGIN:
        return sizeof(struct threads_share);
    case THREADS_TASK_CREATE:
    case THREADS_TASK_RUN:
    case THREADS_TASK_DISCARD:
        return sizeof(struct threads_task);
    case THREADS_ACQUIRE:
    case THREADS_RELEASE:
        return sizeof(struct threads_lock);
    default:
        return sizeof(struct threads_number);
    }
}

void threads_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    struct threads_converter *converter = state;

    if (record->size < payload_size(record->kind))
        return;
    switch (record->kind) {
    case THREADS_FORK:
        openmp_begin_fork(timeline, record->data);
        break;
    case THREADS_JOIN:
        openmp_end_fork(timeline);
        break;
    case THREADS_TEAM_BEGIN:
        openmp_begin_team(&converter->teams, timeline, record->data);
        break;
    case THREADS_TEAM_END:
        openmp_end_team(timeline);
        break;
    case THREADS_TASK_CREATE:
    case THREADS_TASK_RUN:
    case THREADS_TASK_DISCARD:
        openmp_convert_task(timeline, converter->conversion->is_summed ? &converter->tasks : NULL,
                            record->kind, record->data);
        break;
    case THREADS_TASK_SUSPEND:
    case THREADS_TASK_FINISH:
        openmp_leave_task(timeline, record->kind == THREADS_TASK_FINISH);
        break;
    case THREADS_ACQUIRE:
        locks_acquire(&converter->locks, timeline, record->data);
        break;
    case THREADS_RELEASE:
        locks_release(&converter->locks, timeline, record->data);
        break;
    case THREADS_CREATE:
    case THREADS_BEGIN:
    case THREADS_WAIT:
        convert_posix_thread(converter, timeline, record->kind,
                             ((const struct threads_number *)record->data)->number);
        break;
    default:
        break;
    }
}

void threads_convert_thread_end(void *state, struct timeline *timeline)
{
    struct threads_converter *converter = state;

    locks_forget_held(&converter->locks);
    openmp_end_idle_worker(timeline, converter->conversion->header.state == SPOOL_EXITED);
}

void threads_convert_sums_end(void *state, struct sums *sums, uint32_t thread)
{
    const struct threads_converter *converter = state;

    openmp_end_idle_sums(&converter->teams, sums, thread,
                         converter->conversion->header.state == SPOOL_EXITED);
}

void threads_convert_slice(void *state, struct totals_slice *slice)
{
    openmp_convert_slice(&((struct threads_converter *)state)->teams, slice);
}

void threads_convert_gap(void *state, struct timeline *timeline)
{
    struct threads_converter *converter = state;
    struct open_scope *thread = timeline_find(timeline, close_posix_thread);
    uint32_t unused;

    locks_forget_held(&converter->locks);
    /* The thread that ends next may be another one. */
    if (thread != NULL &&
        intern_find(&converter->shared, &timeline->thread, sizeof timeline->thread, &unused))
        thread->data[THREAD_NUMBER] = OTF2_UNDEFINED_UINT64;
}

static void read_definition(struct threads_converter *converter, const struct record *record)
{
    const struct threads_number *thread = RECORD_AS(record, struct threads_number);

    if (record->kind == THREADS_JOINED && thread != NULL)
        intern(&converter->joined, thread, sizeof *thread, NULL);
    else if (record->kind == THREADS_ANY_JOINED)
        converter->may_be_joined = true;
    else if (record->kind == SPOOL_SHARED_STREAM && record->size >= sizeof(uint32_t))
        intern(&converter->shared, record->data, sizeof(uint32_t), NULL);
}

void *threads_convert_begin(struct conversion *conversion)
{
    struct threads_converter *converter = xcalloc(1, sizeof *converter);
    struct record record;

    converter->conversion = conversion;
    converter->posix_comm = OTF2_UNDEFINED_COMM;
    teams_build(&converter->teams, conversion);
    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);)
        read_definition(converter, &record);
    return converter;
}

void threads_convert_end(void *state, struct conversion *conversion)
{
    struct threads_converter *converter = state;
    struct threads_comm comm = {converter->posix_comm, TPROF_PARADIGM_PTHREAD};

    if (comm.id != OTF2_UNDEFINED_COMM)
        records_add(&conversion->digest, THREADS_COMM, &comm, sizeof comm, NULL, 0);
    teams_free(&converter->teams);
    intern_free(&converter->joined);
    intern_free(&converter->shared);
    intern_free(&converter->tasks);
    locks_free(&converter->locks);
    free(converter);
}
