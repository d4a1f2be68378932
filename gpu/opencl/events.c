/* Events, from which a command's times come. The adapter keeps a reference to each until its
 * command has ended, and the program sees neither that reference nor times that it did not ask
 * for. A callback would do without the reference, but runs in the way of the next command. */
#include "gpu/opencl/queues.h"

#include <string.h>

static bool read_time(cl_event event, cl_profiling_info name, uint64_t *time)
{
    return runtime.clGetEventProfilingInfo(event, name, sizeof *time, time, NULL) == CL_SUCCESS;
}

static enum ticket_state poll_event(void *event, struct device_times *times)
{
    cl_int status = CL_INVALID_EVENT;

    runtime.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        return TICKET_PENDING;
    if (status < CL_COMPLETE || !read_time(event, CL_PROFILING_COMMAND_START, &times->start) ||
        !read_time(event, CL_PROFILING_COMMAND_END, &times->end))
        return TICKET_UNTIMED;
    if (!read_time(event, CL_PROFILING_COMMAND_QUEUED, &times->queued))
        times->queued = 0;
    return TICKET_TIMED;
}

static void release_event(void *event)
{
    runtime.clReleaseEvent(event);
}

const struct device_api events_api = {poll_event, release_event};

struct question {
    cl_event event;
    size_t size;
    void *value;
    size_t *size_needed;
    cl_int error;
};

static void count_references(void *data)
{
    struct question *question = data;
    cl_uint count;

    question->error =
        runtime.clGetEventInfo(question->event, CL_EVENT_REFERENCE_COUNT, question->size,
                               question->value, question->size_needed);
    if (question->error == CL_SUCCESS && question->value != NULL && device_holds(question->event)) {
        memcpy(&count, question->value, sizeof count);
        count--;
        memcpy(question->value, &count, sizeof count);
    }
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *size_needed)
{
    struct question question = {event, size, value, size_needed, CL_SUCCESS};

    if (name != CL_EVENT_REFERENCE_COUNT)
        return runtime.clGetEventInfo(event, name, size, value, size_needed);
    device_inspect(count_references, &question);
    return question.error;
}

static cl_int get_times(cl_event event, cl_profiling_info name, size_t size, void *value,
                        size_t *size_needed)
{
    cl_command_queue queue = NULL;

    if (event != NULL)
        runtime.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                               NULL);
    if (queue != NULL && queue_hides_profiling(queue))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return runtime.clGetEventProfilingInfo(event, name, size, value, size_needed);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    cl_int error = runtime.clWaitForEvents(count, events);

    device_collect();
    return error;
}

static cl_int finish(cl_command_queue queue)
{
    cl_int error = runtime.clFinish(queue);

    device_collect();
    return error;
}

/* An event keeps its context alive, so those that have ended go first. */
static cl_int get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                               size_t *size_needed)
{
    if (name == CL_CONTEXT_REFERENCE_COUNT)
        device_collect();
    return runtime.clGetContextInfo(context, name, size, value, size_needed);
}

static cl_int release_context(cl_context context)
{
    device_collect();
    return runtime.clReleaseContext(context);
}

void handle_events(cl_icd_dispatch *handlers)
{
    handlers->clGetEventInfo = get_event_info;
    handlers->clGetEventProfilingInfo = get_times;
    handlers->clWaitForEvents = wait_for_events;
    handlers->clFinish = finish;
    handlers->clGetContextInfo = get_context_info;
    handlers->clReleaseContext = release_context;
}
