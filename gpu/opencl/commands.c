#include "gpu/opencl/commands.h"

#include "gpu/opencl/queues.h"

/* A command is wanted even if its thread is not recorded, since a callback on one of the runtime's
 * threads may submit it. */
struct submission submission_begin(cl_command_queue queue, bool is_blocking, cl_event *event)
{
    return (struct submission){
        .queue = queue,
        .program_event = event,
        .is_wanted = !tprof_is_paused() && tprof_collects(TPROF_COLLECT_GPU),
        .is_blocking = is_blocking,
        .called = tprof_now(),
    };
}

cl_event *submission_event(struct submission *submission)
{
    return submission->program_event == NULL && submission->is_wanted ? &submission->own_event
                                                                      : submission->program_event;
}

bool submission_end(struct submission *submission, cl_int error)
{
    submission->returned = tprof_now();
    if (error != CL_SUCCESS || !submission->is_wanted)
        return false;
    if (submission->program_event != NULL &&
        runtime.clRetainEvent(*submission->program_event) == CL_SUCCESS)
        submission->own_event = *submission->program_event;
    return submission->own_event != NULL;
}

static void submit(const struct submission *submission, struct device_command command)
{
    struct device_queue *queue = queue_commands(submission->queue);

    if (queue == NULL) {
        tprof_lose(TPROF_LOSS_LIMIT, 2);
        runtime.clReleaseEvent(submission->own_event);
        return;
    }
    device_submit(queue, &command, submission->own_event, submission->called, submission->returned);
    if (submission->is_blocking)
        device_collect();
}

void submit_kernel(struct submission *submission, const char *name, struct device_work work)
{
    submit(submission, command_of_kernel(TPROF_PARADIGM_OPENCL, name, work));
}

void submit_transfer(struct submission *submission, enum device_operation operation, uint64_t bytes)
{
    submit(submission, command_on_memory(TPROF_PARADIGM_OPENCL, operation, bytes));
}
