/* The handlers for events, from which a command's times come. The adapter keeps a reference to each
 * event until its command has ended. It hides that reference from the program, and also the times
 * that the program did not ask for. A callback would need no reference, but would delay the next
 * command. */
#include "gpu/opencl/queues.h"

#include <string.h>

static bool read_time(cl_event event, cl_profiling_info name, uint64_t *time)
{
    return runtime.clGetEventProfilingInfo(event, name, sizeof *time, time, NULL) == CL_SUCCESS;
}

static enum event_state poll_event(void *event, struct device_times *times)
{
    cl_int status = CL_INVALID_EVENT;

    runtime.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        return EVENT_PENDING;
    if (status < CL_COMPLETE || !read_time(event, CL_PROFILING_COMMAND_START, &times->start) ||
        !read_time(event, CL_PROFILING_COMMAND_END, &times->end))
        return EVENT_UNTIMED;
    if (!read_time(event, CL_PROFILING_COMMAND_QUEUED, &times->queued))
        times->queued = 0;
    return EVENT_TIMED;
}

static void release_event(void *event)
{
    runtime.clReleaseEvent(event);
}

const struct device_api events_api = {poll_event, release_event};

struct reference_query {
    cl_event event;
    size_t size;
    void *value;
    size_t *size_needed;
    cl_int error;
};

static void count_references(void *data)
{
    struct reference_query *query = data;
    cl_uint count;

    query->error = runtime.clGetEventInfo(query->event, CL_EVENT_REFERENCE_COUNT, query->size,
                                          query->value, query->size_needed);
    if (query->error == CL_SUCCESS && query->value != NULL && device_holds(query->event)) {
        memcpy(&count, query->value, sizeof count);
        count--;
        memcpy(query->value, &count, sizeof count);
    }
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *size_needed)
{
    struct reference_query query = {event, size, value, size_needed, CL_SUCCESS};

    if (name != CL_EVENT_REFERENCE_COUNT)
        return runtime.clGetEventInfo(event, name, size, value, size_needed);
    device_inspect(count_references, &query);
    return query.error;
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

/* An event holds a reference to its context, so the events of ended commands are released first. */
static cl_int get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                               size_t *size_needed)
{
    if (name == CL_CONTEXT_REFERENCE_COUNT)
        device_collect_all_queues();
    return runtime.clGetContextInfo(context, name, size, value, size_needed);
}

static cl_int release_context(cl_context context)
{
    device_collect_all_queues();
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
