/* Prints every answer from which a program could tell that its queues are watched. */
#include "device.h"

static void show_queue(const char *label, cl_command_queue queue)
{
    cl_queue_properties list[8] = {0}, flags;
    size_t size = 99;
    cl_event event;
    cl_ulong time;

    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
    printf("%s: flags %lu, list of %zu: %lx %lu %lu", label, flags, size, list[0], list[1],
           list[2]);
    printf(", short %d", clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 8, list, NULL));
    fill(queue, 1, NULL, &event);
    OK(clFinish(queue));
    OK(clReleaseCommandQueue(queue));
    printf(", times %d\n",
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    OK(clReleaseEvent(event));
}

static cl_command_queue from_list(const cl_queue_properties *list)
{
    return clCreateCommandQueueWithProperties(context, device, list, NULL);
}

static cl_uint references_of(cl_event event)
{
    cl_uint count;

    OK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static cl_uint references_of_queue(cl_command_queue queue)
{
    cl_uint count;

    OK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

/* The runtime drops its own references a moment after the next command has come. */
static void show_references(cl_command_queue queue)
{
    cl_event gate = clCreateUserEvent(context, NULL), event;
    cl_ulong time;

    fill(queue, 1, gate, &event);
    printf("waiting: event %u, gate %u, queue %u\n", references_of(event), references_of(gate),
           references_of_queue(queue));
    printf("gate's times %d\n",
           clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    fill(queue, 1, NULL, NULL);
    OK(clFinish(queue));
    for (int i = 0; i < 5000 && references_of(event) > 1; i++)
        usleep(1000);
    printf("ended: event %u\n", references_of(event));
    OK(clReleaseEvent(event));
    OK(clReleaseEvent(gate));
    printf("released: queue %u\n", references_of_queue(queue));
}

static void show_errors(cl_command_queue queue)
{
    cl_event untouched = (cl_event)&device;
    cl_int error;
    char byte;

    clCreateCommandQueue(context, device, 1 << 20, &error);
    printf("errors %d", error);
    clCreateCommandQueueWithProperties(context, device, (cl_queue_properties[]){1, 1, 0}, &error);
    printf(" %d", error);
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, BUFFER_BYTES, 1, NO_EVENTS, &error);
    printf(" %d", error);
    printf(" %d",
           clEnqueueReadBuffer(queue, buffer, 1, BUFFER_BYTES, 1, &byte, 0, NULL, &untouched));
    printf(" %d", clEnqueueReadBuffer(NULL, buffer, CL_TRUE, 0, 1, &byte, NO_EVENTS));
    printf(" %d", clEnqueueReadBufferRect(queue, buffer, CL_TRUE, NULL, NULL, NULL, 0, 0, 0, 0,
                                          &byte, NO_EVENTS));
    printf(" %d", clEnqueueNDRangeKernel(NULL, NULL, 9, NULL, NULL, NULL, NO_EVENTS));
    printf(" %d", clGetEventProfilingInfo(NULL, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
    printf(" %d, event untouched %d\n", clReleaseCommandQueue(NULL),
           untouched == (cl_event)&device);
}

static _Atomic int is_destroyed;

static void on_destruction(cl_context gone, void *data)
{
    (void)gone;
    (void)data;
    is_destroyed = 1;
}

int main(void)
{
    const cl_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
    const cl_queue_properties any_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    open_device();
    show_queue("plain", new_queue(0));
    show_queue("profiled", new_queue(profiling));
    show_queue("no list", from_list(NULL));
    show_queue("empty list", from_list((cl_queue_properties[]){0}));
    show_queue("any order", from_list((cl_queue_properties[]){CL_QUEUE_PROPERTIES, any_order, 0}));
    show_queue("listed", from_list((cl_queue_properties[]){CL_QUEUE_PROPERTIES, profiling, 0}));

    cl_command_queue queue = new_queue(0);

    show_references(queue);
    show_errors(queue);
    OK(clSetContextDestructorCallback(context, on_destruction, NULL));
    fill(queue, BUFFER_BYTES, NULL, NULL);
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseContext(context));
    for (int i = 0; i < 5000 && !is_destroyed; i++)
        usleep(1000);
    printf("context destroyed %d\n", is_destroyed);
    return 0;
}
