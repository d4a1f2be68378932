/* The handlers for command queues. They turn profiling on for every queue, and answer the program's
 * queries as if they had not. */
#include "gpu/opencl/queues.h"

#include "gpu/ranges.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PROPERTIES 32

/* This outlives the program's last reference to the queue, since the queue's events still lead to
 * it. */
struct opencl_queue {
    struct device_queue *commands;
    uint32_t references; /* how many the program holds */
    bool hides_profiling;
    /* The list of properties that the program gave, if the runtime was given another. */
    bool has_other_list;
    size_t list_length;
    cl_queue_properties *list; /* it follows the struct */
};

static struct ranges queues = RANGES_EMPTY;

static struct opencl_queue *find(cl_command_queue handle)
{
    return (struct opencl_queue *)ranges_get(&queues, handle);
}

static struct device_queue *describe(cl_command_queue handle)
{
    cl_command_queue_properties flags = 0;
    cl_device_id device = NULL;
    char name[1024] = "OpenCL device";

    runtime.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    runtime.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    runtime.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    return device_queue_new(&events_api, device, name,
                            !(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
}

/* `list` has `given.list_length` items. */
static struct opencl_queue *add(cl_command_queue handle, struct opencl_queue given,
                                const cl_queue_properties *list)
{
    struct opencl_queue *queue = malloc(sizeof *queue + given.list_length * sizeof *list);
    /* An earlier queue at this address is gone. */
    struct opencl_queue *earlier = (struct opencl_queue *)ranges_take(&queues, handle);

    if (earlier != NULL && earlier->commands != NULL)
        device_queue_free(earlier->commands);
    free(earlier);
    if (queue == NULL)
        return NULL;
    *queue = given;
    queue->commands = describe(handle);
    queue->references = 1;
    queue->list = (cl_queue_properties *)(queue + 1);
    if (given.list_length > 0)
        memcpy(queue->list, list, given.list_length * sizeof *list);
    ranges_put(&queues, handle, 1, (uintptr_t)queue);
    return queue;
}

static const struct opencl_queue *find_alive(cl_command_queue handle)
{
    const struct opencl_queue *queue = find(handle);

    return queue != NULL && __atomic_load_n(&queue->references, __ATOMIC_RELAXED) > 0 ? queue
                                                                                      : NULL;
}

/* A queue that an extension has made is first seen with its first command. */
struct device_queue *queue_commands(cl_command_queue handle)
{
    static pthread_mutex_t adopting = PTHREAD_MUTEX_INITIALIZER;
    const struct opencl_queue *queue = find_alive(handle);

    if (queue == NULL) {
        pthread_mutex_lock(&adopting);
        queue = find_alive(handle) ?: add(handle, (struct opencl_queue){0}, NULL);
        pthread_mutex_unlock(&adopting);
    }
    return queue != NULL ? queue->commands : NULL;
}

bool queue_hides_profiling(cl_command_queue handle)
{
    const struct opencl_queue *queue = find(handle);

    return queue != NULL && queue->hides_profiling;
}

/* If the runtime refuses a queue with profiling, it is called again with the program's own
 * arguments, so that the program gets the error that it would get untraced. */
static cl_command_queue create(cl_context context, cl_device_id device,
                               cl_command_queue_properties flags, cl_int *error)
{
    cl_command_queue handle = NULL;

    if (!(flags & CL_QUEUE_PROFILING_ENABLE))
        handle =
            runtime.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, error);

    struct opencl_queue given = {.hides_profiling = handle != NULL};

    handle = handle ?: runtime.clCreateCommandQueue(context, device, flags, error);
    if (handle != NULL)
        add(handle, given, NULL);
    return handle;
}

/* Copies `list` to `extended` and adds profiling. Returns false if the list has profiling already,
 * is for a queue on the device, or is too long to be valid. */
static bool add_profiling(const cl_queue_properties *list, cl_queue_properties *extended,
                          size_t *length)
{
    size_t count = 0, flags_at = 0;

    for (; list != NULL && list[count] != 0; count += 2) {
        if (count == 2 * MAX_PROPERTIES)
            return false;
        memcpy(&extended[count], &list[count], 2 * sizeof *list);
        flags_at = list[count] == CL_QUEUE_PROPERTIES ? count + 1 : flags_at;
    }
    if (flags_at == 0) {
        extended[count] = CL_QUEUE_PROPERTIES;
        flags_at = count + 1;
    }
    if (extended[flags_at] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))
        return false;
    extended[flags_at] |= CL_QUEUE_PROFILING_ENABLE;
    *length = list != NULL ? count + 1 : 0;
    return true;
}

static cl_command_queue create_with_list(cl_context context, cl_device_id device,
                                         const cl_queue_properties *list, cl_int *error)
{
    cl_queue_properties extended[2 * MAX_PROPERTIES + 3] = {0};
    cl_command_queue handle = NULL;
    struct opencl_queue given = {0};

    if (add_profiling(list, extended, &given.list_length))
        handle = runtime.clCreateCommandQueueWithProperties(context, device, extended, error);
    given.hides_profiling = given.has_other_list = handle != NULL;
    handle = handle ?: runtime.clCreateCommandQueueWithProperties(context, device, list, error);
    if (handle != NULL)
        add(handle, given, list);
    return handle;
}

static cl_int get_list(cl_command_queue handle, const struct opencl_queue *queue, size_t size,
                       void *value, size_t *size_needed)
{
    size_t list_size = queue->list_length * sizeof *queue->list, unused;
    cl_int error =
        runtime.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &unused);

    if (error != CL_SUCCESS)
        return error;
    if (value != NULL && size < list_size)
        return CL_INVALID_VALUE;
    if (value != NULL)
        memcpy(value, queue->list, list_size);
    if (size_needed != NULL)
        *size_needed = list_size;
    return CL_SUCCESS;
}

static cl_int get_info(cl_command_queue handle, cl_command_queue_info name, size_t size,
                       void *value, size_t *size_needed)
{
    const struct opencl_queue *queue = find(handle);
    cl_command_queue_properties flags;

    if (name == CL_QUEUE_REFERENCE_COUNT)
        device_collect_all_queues();
    if (name == CL_QUEUE_PROPERTIES_ARRAY && queue != NULL && queue->has_other_list)
        return get_list(handle, queue, size, value, size_needed);

    cl_int error = runtime.clGetCommandQueueInfo(handle, name, size, value, size_needed);

    if (error == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value != NULL && queue != NULL &&
        queue->hides_profiling) {
        memcpy(&flags, value, sizeof flags);
        flags &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        memcpy(value, &flags, sizeof flags);
    }
    return error;
}

/* OpenCL 1.0 lets a program turn profiling on and off. */
static cl_int set_property(cl_command_queue handle, cl_command_queue_properties flags,
                           cl_bool enable, cl_command_queue_properties *old_flags)
{
    const cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
    struct opencl_queue *queue = find(handle);
    cl_int error = runtime.clSetCommandQueueProperty(
        handle, queue != NULL && !enable ? flags & ~profiling : flags, enable, old_flags);

    if (error != CL_SUCCESS || queue == NULL)
        return error;
    if (old_flags != NULL && queue->hides_profiling)
        *old_flags &= ~profiling;
    if (flags & profiling)
        queue->hides_profiling = !enable;
    return error;
}

static cl_int retain(cl_command_queue handle)
{
    struct opencl_queue *queue = find(handle);

    if (queue != NULL)
        __atomic_add_fetch(&queue->references, 1, __ATOMIC_RELAXED);
    return runtime.clRetainCommandQueue(handle);
}

static cl_int release(cl_command_queue handle)
{
    struct opencl_queue *queue = find(handle);

    if (queue != NULL && __atomic_sub_fetch(&queue->references, 1, __ATOMIC_RELAXED) == 0 &&
        queue->commands != NULL) {
        device_queue_end(queue->commands);
        device_collect();
    }
    return runtime.clReleaseCommandQueue(handle);
}

void handle_queues(cl_icd_dispatch *handlers)
{
    handlers->clCreateCommandQueue = create;
    handlers->clCreateCommandQueueWithProperties = create_with_list;
    handlers->clGetCommandQueueInfo = get_info;
    handlers->clSetCommandQueueProperty = set_property;
    handlers->clRetainCommandQueue = retain;
    handlers->clReleaseCommandQueue = release;
}
