#include "io/metadata_call.h"

#include "io/descriptors.h"

static void record_subject(struct tprof_thread *thread, uint32_t state)
{
    struct io_subject subject = {handle_of_state(state), path_of_state(state)};

    tprof_record(thread, IO_SUBJECT, &subject, sizeof subject);
}

struct tprof_thread *metadata_begin(const struct io_call *call, uint32_t state)
{
    struct tprof_thread *thread = is_on_disk(state) ? io_enter(call) : NULL;

    if (thread != NULL)
        record_subject(thread, state);
    return thread;
}

static void record_error(struct tprof_thread *thread, uint64_t error)
{
    if (error != 0)
        tprof_record(thread, IO_ERROR, &error, sizeof error);
}

void metadata_end(struct tprof_thread *thread, const struct io_call *call, int error)
{
    if (thread != NULL) {
        record_error(thread, (uint64_t)error);
        io_leave(thread, call);
    }
}

void metadata_record(const struct io_call *call, uint32_t state, int error, uint64_t end)
{
    struct tprof_thread *thread = is_on_disk(state) ? io_enter_batch(call, 1) : NULL;

    if (thread == NULL)
        return;
    record_subject(thread, state);
    record_error(thread, (uint64_t)error);
    tprof_stamp_at(thread, end);
    tprof_leave(thread, io_region(call->function));
}
